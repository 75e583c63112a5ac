//! The OpenAI-compatible chat API. No message made here holds the key.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{StatusCode, Uri, header};
use ureq::tls::{RootCerts, TlsConfig};

use crate::config;
use crate::domain::text::clipped;
use crate::domain::{Error, Job, Result};
use crate::process::{KEY_VARIABLE, POLL_INTERVAL};

const ATTEMPTS: u32 = 5;
/// Some hosted models refuse these, and name the one.
const OPTIONAL_FIELDS: [&str; 3] = ["temperature", "max_tokens", "seed"];

pub struct Chat {
    agent: Agent,
    url: String,
    /// The scheme, host and port, which unlike the whole address hold no secret.
    origin: String,
    model: Option<String>,
    key: Option<String>,
    reply_tokens: u32,
    timeout: Duration,
}

pub enum Reply {
    /// It may be cut off.
    Text(String),
    PromptTooLong,
}

struct Response {
    status: StatusCode,
    retry_after: Option<Duration>,
    body: String,
}

impl Chat {
    pub fn new(settings: &config::Generate) -> Result<Self> {
        let example = "set it in your own config to an OpenAI-compatible API, such as http://localhost:11434/v1";
        let endpoint = settings.endpoint.as_deref().ok_or_else(|| {
            Error::input("the LLM generator needs generate.endpoint").hint(example)
        })?;
        let bad_address =
            || Error::input("generate.endpoint is not an http or https address").hint(example);
        let address: Uri = endpoint.trim().parse().map_err(|_| bad_address())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (address.scheme_str(), address.authority())
        else {
            return Err(bad_address());
        };
        let base = match address.path() {
            "/" => "/v1",
            path => path
                .trim_end_matches('/')
                .trim_end_matches("/chat/completions"),
        };
        let query = address
            .query()
            .map(|query| format!("?{query}"))
            .unwrap_or_default();
        let port = authority
            .port()
            .map(|port| format!(":{port}"))
            .unwrap_or_default();

        let key = std::env::var(KEY_VARIABLE)
            .ok()
            .filter(|key| !key.is_empty())
            .or(settings.api_key.clone().map(|key| key.0));
        Ok(Self {
            agent: agent_for(authority.host()),
            url: format!("{scheme}://{authority}{base}/chat/completions{query}"),
            origin: format!("{scheme}://{}{port}", authority.host()),
            model: settings.model.clone(),
            key: key
                .map(|key| key.trim().to_owned())
                .filter(|key| !key.is_empty()),
            reply_tokens: settings.reply_tokens,
            timeout: settings.timeout,
        })
    }

    pub fn host(&self) -> String {
        self.origin.clone()
    }

    pub fn ask(
        &self,
        prompt: &str,
        seed: u32,
        deadline: Option<Instant>,
        job: &Job,
    ) -> Result<Reply> {
        let messages = [json!({"role": "user", "content": prompt})];
        let mut request = json!({"messages": messages, "temperature": 0, "max_tokens": self.reply_tokens, "seed": seed});
        let fields = request.as_object_mut().expect("it is an object");
        fields.extend(
            self.model
                .clone()
                .map(|model| ("model".into(), model.into())),
        );
        let time_left = || {
            deadline.map_or(Duration::MAX, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            })
        };
        let mut attempt = 0;
        loop {
            attempt += 1;
            let Response {
                status,
                retry_after,
                body,
            } = self.send(fields, self.timeout.min(time_left()), job)?;
            let json: Value = serde_json::from_str(&body).unwrap_or_default();
            if status.is_success() {
                let message = json
                    .pointer("/choices/0/message")
                    .ok_or_else(|| self.complaint("sent no chat completion", &body))?;
                return Ok(Reply::Text(
                    message["content"].as_str().unwrap_or_default().into(),
                ));
            }
            let said = json
                .pointer("/error/message")
                .or(json.get("error"))
                .and_then(Value::as_str)
                .unwrap_or(&body);
            let is_busy = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
            let pause = retry_after.unwrap_or(Duration::from_secs(1 << (attempt - 1)));
            match json.pointer("/error/param").and_then(Value::as_str) {
                _ if ["context size", "context length", "context window"]
                    .iter()
                    .any(|mark| said.contains(mark)) =>
                {
                    return Ok(Reply::PromptTooLong);
                }
                Some(field)
                    if OPTIONAL_FIELDS.contains(&field) && fields.remove(field).is_some() => {}
                _ if is_busy && attempt < ATTEMPTS && pause < time_left() => {
                    let until = Instant::now() + pause;
                    wait(
                        job,
                        &format!("waiting to ask again, after {status}"),
                        || (Instant::now() >= until).then_some(()),
                    )?;
                }
                _ if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                    // Servers quote parts of a wrong key.
                    let refusal = Error::environment(format!("{} answered {status}", self.host()));
                    return Err(refusal.hint(format!(
                        "set generate.api_key in your own config, or {KEY_VARIABLE}"
                    )));
                }
                _ => return Err(self.complaint(&format!("answered {status}"), said)),
            }
        }
    }

    /// On another thread, so that a cancelled job need not wait for the model.
    fn send(&self, body: &impl serde::Serialize, timeout: Duration, job: &Job) -> Result<Response> {
        let body = serde_json::to_vec(body).expect("plain values serialize");
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header(header::AUTHORIZATION, format!("Bearer {key}"));
        }
        let request = request.config().timeout_global(Some(timeout)).build();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let response = request.send(&body[..]).and_then(|mut response| {
                let header = response.headers().get(header::RETRY_AFTER);
                let retry_after = header.and_then(|seconds| {
                    Duration::try_from_secs_f64(seconds.to_str().ok()?.parse().ok()?).ok()
                });
                let body = response
                    .body_mut()
                    .with_config()
                    .lossy_utf8(true)
                    .read_to_string()?;
                Ok(Response {
                    status: response.status(),
                    retry_after,
                    body,
                })
            });
            sender.send(response).is_ok()
        });
        wait(job, "waiting for the model", || receiver.try_recv().ok())?.map_err(
            |error| match error {
                ureq::Error::Timeout(_) => Error::environment(format!(
                    "{} did not answer within {:.0}s",
                    self.host(),
                    timeout.as_secs_f32()
                ))
                .hint("generate.timeout and --budget allow longer"),
                ureq::Error::Io(cause) => self.complaint("cannot be reached", &cause.to_string()),
                other => self.complaint("cannot be reached", &other.to_string()),
            },
        )
    }

    fn complaint(&self, what: &str, said: &str) -> Error {
        let said = self
            .key
            .as_ref()
            .map_or(said.into(), |key| said.replace(key, "[key]"));
        Error::environment(format!(
            "{} {what}: {}",
            self.host(),
            clipped(said.trim(), 300)
        ))
        .hint("check generate.endpoint and generate.model")
    }
}

/// Builds a client that trusts the system's certificates. It follows no redirect, which could lead the key elsewhere.
#[expect(
    deprecated,
    reason = "the other provider, aws-lc, takes minutes to build"
)]
fn agent_for(host: &str) -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    let mut config = Agent::config_builder()
        .tls_config(tls)
        .max_redirects(0)
        .http_status_as_error(false);
    if matches!(host, "localhost" | "127.0.0.1" | "[::1]") {
        config = config.proxy(None);
    }
    config.build().new_agent()
}

fn wait<T>(job: &Job, activity: &str, ready: impl Fn() -> Option<T>) -> Result<T> {
    loop {
        job.check_cancelled()?;
        job.report(activity, 0, 0);
        match ready() {
            Some(value) => return Ok(value),
            None => std::thread::sleep(5 * POLL_INTERVAL),
        }
    }
}
