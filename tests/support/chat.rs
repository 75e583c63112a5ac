//! Chat servers on loopback: one that follows a script, and the real `llama-server`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::checks::eventually;
use super::tools::Tool;

pub struct Scripted {
    pub endpoint: String,
    /// The head and the body of each request.
    pub heard: Arc<Mutex<Vec<(String, Value)>>>,
}

/// A status with any headers after it, and a body. An empty status never answers.
pub type Answer = (&'static str, Value);

pub fn reply(text: &str) -> Answer {
    (
        "200 OK",
        json!({"choices": [{"message": {"role": "assistant", "content": text}}]}),
    )
}

impl Scripted {
    /// The last answer repeats.
    pub fn start(answers: Vec<Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            endpoint: format!("http://{}/v1", listener.local_addr().unwrap()),
            heard: Arc::default(),
        };
        let heard = server.heard.clone();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for (turn, stream) in listener.incoming().enumerate() {
                let mut stream = BufReader::new(stream.unwrap());
                let head: Vec<_> = stream
                    .by_ref()
                    .lines()
                    .map(Result::unwrap)
                    .take_while(|line| !line.is_empty())
                    .collect();
                let mut body = vec![
                    0;
                    head.iter()
                        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok())
                        .unwrap()
                ];
                stream.read_exact(&mut body).unwrap();
                heard
                    .lock()
                    .unwrap()
                    .push((head.join("\n"), serde_json::from_slice(&body).unwrap()));
                match &answers[turn.min(answers.len() - 1)] {
                    ("", _) => unanswered.push(stream),
                    (status, body) => write!(
                        stream.get_mut(),
                        "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}"
                    )
                    .unwrap(),
                }
            }
        });
        server
    }
}

pub struct Llama {
    pub endpoint: String,
    child: Child,
}

impl Llama {
    pub fn start(key: &str) -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port()
            .to_string();
        let mut server = Command::new(Tool::Llama.path("llama/bin/llama-server"));
        server.args([
            "--model",
            &Tool::Llama.path("chat.gguf"),
            "--host",
            "127.0.0.1",
            "--port",
            &port,
            "--api-key",
            key,
        ]);
        // One thread, since several wait for each other on a busy machine.
        server
            .args(["--ctx-size", "2048", "--parallel", "1", "--threads", "1"])
            .env("OMP_NUM_THREADS", "1");
        let child = server
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let llama = Self {
            endpoint: format!("http://127.0.0.1:{port}"),
            child,
        };
        let client = ureq::Agent::config_builder()
            .proxy(None)
            .build()
            .new_agent();
        assert!(eventually(|| client
            .get(format!("{}/health", llama.endpoint))
            .call()
            .is_ok()));
        llama
    }
}

impl Drop for Llama {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
