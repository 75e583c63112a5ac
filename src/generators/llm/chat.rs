//! Speaks the OpenAI-compatible chat API, and tries again where that may help. No message that is
//! made here holds the key.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use ureq::http::StatusCode;

use super::endpoint::Endpoint;
use super::http::{HttpClient, HttpResponse};
use crate::config;
use crate::domain::text::clipped;
use crate::domain::{Error, Job, Result};
use crate::process::{KEY_VARIABLE, POLL_INTERVAL};

/// A busy server is asked no more often than this.
const MOST_ATTEMPTS: u32 = 5;

/// Some hosted models refuse one of these fields. They name it, and we ask again without it.
const OPTIONAL_FIELDS: [&str; 4] = [OLD_LIMIT_FIELD, NEW_LIMIT_FIELD, "temperature", "seed"];
/// Most servers know the limit on a reply by the first name. Newer models take only the second.
const OLD_LIMIT_FIELD: &str = "max_tokens";
const NEW_LIMIT_FIELD: &str = "max_completion_tokens";

/// No tokenizer makes longer tokens of code. A server that counts fewer has cut the prompt short.
const MOST_BYTES_PER_TOKEN: u64 = 8;

/// Servers say in one of these ways that the prompt is too long.
const CONTEXT_PHRASES: [&str; 3] = ["context size", "context length", "context window"];

/// How much of a server's complaint is quoted.
const QUOTED_COLUMNS: usize = 300;

/// How often a wait looks whether the job was cancelled.
const WAIT_INTERVAL: Duration = POLL_INTERVAL.saturating_mul(5);

const ENDPOINT_HINT: &str =
    "set it in your own config to an OpenAI-compatible API, such as http://localhost:11434/v1";

/// Sends one prompt at a time to the configured model.
pub struct ChatClient {
    http: HttpClient,
    origin: String,
    model: Option<String>,
    key: Option<String>,
    reply_tokens: u32,
    /// The longest wait for one reply.
    timeout: Duration,
}

/// What came of sending a prompt, unless it was an error.
pub enum Reply {
    /// The model's answer, which may have been cut off.
    Text(String),
    PromptTooLong,
}

impl ChatClient {
    pub fn new(settings: &config::Generate) -> Result<Self> {
        let Some(endpoint) = &settings.endpoint else {
            let error = Error::input("the LLM generator needs generate.endpoint");
            return Err(error.hint(ENDPOINT_HINT));
        };
        let Some(endpoint) = Endpoint::parse(endpoint) else {
            let error = Error::input("generate.endpoint is not an http or https address");
            return Err(error.hint(ENDPOINT_HINT));
        };
        let key = api_key(settings);
        Ok(Self {
            http: HttpClient::new(&endpoint, key.clone()),
            origin: endpoint.origin,
            model: settings.model.clone(),
            key,
            reply_tokens: settings.reply_tokens,
            timeout: settings.timeout,
        })
    }

    /// The server's scheme, host and port.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn ask(
        &self,
        prompt: &str,
        seed: u32,
        deadline: Option<Instant>,
        job: &Job,
    ) -> Result<Reply> {
        let mut request = self.request_body(prompt, seed);
        let mut attempts = 0;
        loop {
            let response = self.send(&request, self.timeout.min(time_until(deadline)), job)?;
            let status = response.status;
            if status.is_success() {
                return self.read_completion(&response.body, prompt, job);
            }
            let complaint = complaint_in(&response.body);
            if CONTEXT_PHRASES.iter().any(|it| complaint.contains(it)) {
                return Ok(Reply::PromptTooLong);
            }
            let is_rejected = matches!(
                status,
                StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY
            );
            if is_rejected && drop_rejected_field(&mut request, &response.body) {
                continue;
            }
            attempts += 1;
            let is_busy = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
            let doubling_pause = Duration::from_secs(1 << (attempts - 1));
            let pause = response.retry_after.unwrap_or(doubling_pause);
            if !is_busy || attempts >= MOST_ATTEMPTS || pause >= time_until(deadline) {
                return Err(self.refusal(status, &complaint));
            }
            let resume_at = Instant::now() + pause;
            let activity = format!("waiting to ask again, after {status}");
            while Instant::now() < resume_at {
                wait_a_moment(&activity, job)?;
            }
        }
    }

    fn request_body(&self, prompt: &str, seed: u32) -> Map<String, Value> {
        let mut body = Map::new();
        body.insert(
            "messages".into(),
            json!([{"role": "user", "content": prompt}]),
        );
        body.insert("temperature".into(), json!(0));
        body.insert(OLD_LIMIT_FIELD.into(), json!(self.reply_tokens));
        body.insert("seed".into(), json!(seed));
        if let Some(model) = &self.model {
            body.insert("model".into(), json!(model));
        }
        body
    }

    /// Sends on another thread, so that a cancelled job need not wait for the model.
    fn send(
        &self,
        request: &Map<String, Value>,
        timeout: Duration,
        job: &Job,
    ) -> Result<HttpResponse> {
        job.check_cancelled()?;
        let json = serde_json::to_vec(request).expect("plain values serialize");
        let http = self.http.clone();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            // Nobody receives the response if the job was cancelled.
            let _ = sender.send(http.post(&json, timeout));
        });
        loop {
            wait_a_moment("waiting for the model", job)?;
            if let Ok(response) = receiver.try_recv() {
                return response.map_err(|error| self.transport_failure(error, timeout));
            }
        }
    }

    fn read_completion(&self, body: &str, prompt: &str, job: &Job) -> Result<Reply> {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let Some(message) = json.pointer("/choices/0/message") else {
            return Err(self.failure("sent no chat completion", body));
        };
        let text = message["content"].as_str().unwrap_or_default();
        if json["choices"][0]["finish_reason"] == "length" {
            let problem = format!("the reply was cut off at {} tokens", self.reply_tokens);
            let advice = "raise generate.reply_tokens; a model that reasons needs many thousands";
            if text.trim().is_empty() {
                return Err(Error::environment(problem).hint(advice));
            }
            job.announce(&format!("{problem}: {advice}"));
        }
        let prompt_tokens = json["usage"]["prompt_tokens"].as_u64().unwrap_or(0);
        if prompt_tokens > 0 && prompt.len() as u64 > prompt_tokens * MOST_BYTES_PER_TOKEN {
            job.announce(&format!(
                "the server read only {prompt_tokens} tokens, and so has likely cut the prompt off: \
                 give the model a larger context"
            ));
        }
        Ok(Reply::Text(text.into()))
    }

    fn refusal(&self, status: StatusCode, complaint: &str) -> Error {
        if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            // The server's message is left out, since servers quote parts of a wrong key.
            let hint = format!("set generate.api_key in your own config, or {KEY_VARIABLE}");
            return Error::environment(format!("{} answered {status}", self.origin)).hint(hint);
        }
        self.failure(&format!("answered {status}"), complaint)
    }

    fn transport_failure(&self, error: ureq::Error, timeout: Duration) -> Error {
        match error {
            ureq::Error::Timeout(_) => {
                let seconds = timeout.as_secs_f32();
                Error::environment(format!(
                    "{} did not answer within {seconds:.0}s",
                    self.origin
                ))
                .hint("generate.timeout and --budget allow longer")
            }
            ureq::Error::Io(cause) => self.failure("cannot be reached", &cause.to_string()),
            other => self.failure("cannot be reached", &other.to_string()),
        }
    }

    /// Says what the server did, and quotes the details without the key.
    fn failure(&self, what_it_did: &str, details: &str) -> Error {
        let details = match &self.key {
            Some(key) => details.replace(key, "[key]"),
            None => details.into(),
        };
        let details = clipped(details.trim(), QUOTED_COLUMNS);
        Error::environment(format!("{} {what_it_did}: {details}", self.origin))
            .hint("check generate.endpoint and generate.model")
    }
}

/// `error` may be an object or a plain string. Without either, the whole body is the complaint.
fn complaint_in(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let message = json.pointer("/error/message").or(json.get("error"));
    message.and_then(Value::as_str).unwrap_or(body).into()
}

/// Takes out an optional field that the error names, and says whether there was one. Each server
/// has its own shape of error, so the whole body is searched.
fn drop_rejected_field(request: &mut Map<String, Value>, error_body: &str) -> bool {
    for field in OPTIONAL_FIELDS {
        if error_body.contains(field)
            && let Some(value) = request.remove(field)
        {
            if field == OLD_LIMIT_FIELD {
                request.insert(NEW_LIMIT_FIELD.into(), value);
            }
            return true;
        }
    }
    false
}

/// The environment's key comes before the configured one.
fn api_key(settings: &config::Generate) -> Option<String> {
    let key = match std::env::var(KEY_VARIABLE) {
        Ok(key) if !key.is_empty() => key,
        _ => settings.api_key.as_ref()?.0.clone(),
    };
    let key = key.trim();
    if key.is_empty() {
        None
    } else {
        Some(key.into())
    }
}

fn time_until(deadline: Option<Instant>) -> Duration {
    match deadline {
        Some(deadline) => deadline.saturating_duration_since(Instant::now()),
        None => Duration::MAX,
    }
}

fn wait_a_moment(activity: &str, job: &Job) -> Result<()> {
    job.check_cancelled()?;
    job.report(activity, 0, 0);
    std::thread::sleep(WAIT_INTERVAL);
    Ok(())
}
