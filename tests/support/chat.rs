//! Chat servers on loopback: one that follows a script, and the real `llama-server`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::checks::eventually;
use super::tools::Tool;

/// What a [`ScriptedServer`] does with one request.
pub enum Answer {
    /// The model's reply, in a well-formed chat completion.
    Reply(&'static str),
    /// A status such as `404 Not Found`, with a body.
    Status(&'static str, Value),
    /// The status 429, which allows a retry at once, with a body.
    RateLimit(Value),
    /// The connection stays open, and nothing is sent.
    Silence,
}

/// A request that a [`ScriptedServer`] received.
#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, one to a line.
    pub head: String,
    pub body: Value,
}

/// A chat server that gives prepared answers in turn. The last one repeats.
pub struct ScriptedServer {
    pub endpoint: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl ScriptedServer {
    pub fn start(answers: Vec<Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            endpoint: format!("http://{}/v1", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = Arc::clone(&server.requests);
        std::thread::spawn(move || serve(&listener, &answers, &requests));
        server
    }

    /// Returns the requests so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(listener: &TcpListener, answers: &[Answer], requests: &Mutex<Vec<Request>>) {
    let mut held_open = Vec::new();
    for (turn, connection) in listener.incoming().enumerate() {
        let connection = connection.unwrap();
        let request = read_request(&connection);
        requests.lock().unwrap().push(request);
        match &answers[turn.min(answers.len() - 1)] {
            Answer::Reply(text) => {
                let message = json!({"role": "assistant", "content": text});
                let completion = json!({"choices": [{"message": message}]});
                respond(connection, "200 OK", &completion);
            }
            Answer::Status(status, body) => respond(connection, status, body),
            Answer::RateLimit(body) => {
                respond(connection, "429 Too Many Requests\r\nretry-after: 0", body);
            }
            Answer::Silence => held_open.push(connection),
        }
    }
}

fn read_request(connection: &TcpStream) -> Request {
    let mut reader = BufReader::new(connection);
    let head: Vec<String> = reader
        .by_ref()
        .lines()
        .map(Result::unwrap)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: "))
        .unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    Request {
        head: head.join("\n"),
        body: serde_json::from_slice(&body).unwrap(),
    }
}

fn respond(mut connection: TcpStream, status_and_headers: &str, body: &Value) {
    let response = format!("HTTP/1.1 {status_and_headers}\r\nconnection: close\r\n\r\n{body}");
    connection.write_all(response.as_bytes()).unwrap();
}

/// llama.cpp's server with a small model. Dropping this ends it.
pub struct LlamaServer {
    pub endpoint: String,
    child: Child,
}

impl LlamaServer {
    /// Starts a server that demands this key, and waits until it has loaded the model.
    pub fn start(api_key: &str) -> Self {
        let mut command = Command::new(Tool::Llama.path("llama/bin/llama-server"));
        command.args(["--model", &Tool::Llama.path("chat.gguf")]);
        let port = free_port();
        command
            .args(["--host", "127.0.0.1", "--port", &port.to_string()])
            .args(["--api-key", api_key])
            .args(["--ctx-size", "2048", "--parallel", "1"])
            // Several threads would wait for each other on a busy machine.
            .args(["--threads", "1"])
            .env("OMP_NUM_THREADS", "1")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let server = Self {
            endpoint: format!("http://127.0.0.1:{port}"),
            child: command.spawn().unwrap(),
        };
        let config = ureq::Agent::config_builder().proxy(None).build();
        let client = config.new_agent();
        let health = format!("{}/health", server.endpoint);
        assert!(eventually(|| client.get(&health).call().is_ok()));
        server
    }
}

impl Drop for LlamaServer {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}
