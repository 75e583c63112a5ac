//! Posts JSON to the model's endpoint. This is the only place where forewarn itself sends anything
//! over a network.

use std::sync::Arc;
use std::time::Duration;

use ureq::http::{StatusCode, header};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::endpoint::Endpoint;
use super::proxy::proxy_for;

/// A client for one endpoint. Its clones share their connections.
#[derive(Clone)]
pub struct HttpClient {
    agent: Agent,
    url: String,
    key: Option<String>,
}

/// The server's answer, whatever its status.
pub struct HttpResponse {
    pub status: StatusCode,
    /// How long the server asks us to wait before we try again.
    pub retry_after: Option<Duration>,
    pub body: String,
}

impl HttpClient {
    /// The client follows no redirect, since one could lead the key elsewhere.
    pub fn new(endpoint: &Endpoint, key: Option<String>) -> Self {
        let proxy = proxy_for(endpoint, |name| std::env::var(name).ok());
        let config = Agent::config_builder()
            .tls_config(tls_with_system_certificates())
            .proxy(proxy.and_then(|address| Proxy::new(&address).ok()))
            .max_redirects(0)
            .http_status_as_error(false)
            .build();
        Self {
            agent: config.new_agent(),
            url: endpoint.url.clone(),
            key,
        }
    }

    /// Blocks until the whole answer has arrived, or the time is up.
    pub fn post(&self, json: &[u8], timeout: Duration) -> Result<HttpResponse, ureq::Error> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header(header::AUTHORIZATION, format!("Bearer {key}"));
        }
        let request = request.config().timeout_global(Some(timeout)).build();
        let mut response = request.send(json)?;
        let body = response.body_mut().with_config().read_to_vec()?;
        Ok(HttpResponse {
            status: response.status(),
            retry_after: retry_after(response.headers()),
            body: String::from_utf8_lossy(&body).into(),
        })
    }
}

#[expect(
    deprecated,
    reason = "the other provider, aws-lc, takes minutes to build"
)]
fn tls_with_system_certificates() -> TlsConfig {
    let provider = rustls::crypto::ring::default_provider();
    TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .build()
}

/// Reads the header only if it gives seconds. It may also give a date.
fn retry_after(headers: &header::HeaderMap) -> Option<Duration> {
    let text = headers.get(header::RETRY_AFTER)?.to_str().ok()?;
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}
