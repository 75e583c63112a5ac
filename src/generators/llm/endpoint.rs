//! Turns the configured endpoint into the address of its chat completions.

use ureq::http::Uri;
use ureq::http::uri::Authority;

const COMPLETIONS_PATH: &str = "/chat/completions";
/// The path of the API where the endpoint names only a server.
const DEFAULT_API_PATH: &str = "/v1";

/// Where requests for chat completions are sent.
pub struct Endpoint {
    /// The whole address, which may hold a password or a key.
    pub url: String,
    /// The scheme, host and port. These hold no secret, so messages can show them.
    pub origin: String,
    /// The host's name or address, in lower case.
    pub host: String,
    pub is_https: bool,
}

impl Endpoint {
    /// Gives `None` unless the text is an http or https address. It may name a server, the root of
    /// an API, or the completions themselves.
    pub fn parse(text: &str) -> Option<Self> {
        let address: Uri = text.trim().parse().ok()?;
        let scheme = address.scheme_str()?;
        let default_port = match scheme {
            "http" => 80,
            "https" => 443,
            _ => return None,
        };
        let authority = address.authority()?;
        if authority.host().is_empty() || has_invalid_port(authority) {
            return None;
        }
        let host = authority.host().to_ascii_lowercase();
        let origin = match authority.port_u16() {
            Some(port) if port != default_port => format!("{scheme}://{host}:{port}"),
            _ => format!("{scheme}://{host}"),
        };
        let api_path = match address.path() {
            "/" => DEFAULT_API_PATH,
            path => path
                .trim_end_matches('/')
                .trim_end_matches(COMPLETIONS_PATH),
        };
        let mut url = format!("{scheme}://{authority}{api_path}{COMPLETIONS_PATH}");
        if let Some(query) = address.query() {
            url += &format!("?{query}");
        }
        Some(Self {
            url,
            origin,
            host,
            is_https: scheme == "https",
        })
    }
}

/// The parser takes a port that it cannot read for no port, and the key would then go to another.
fn has_invalid_port(authority: &Authority) -> bool {
    let text = authority.as_str().trim_end_matches(':');
    authority.port().is_none() && !text.ends_with(authority.host())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_part_of_the_path_may_be_left_out() {
        for (configured, expected) in [
            ("http://box:8080", "http://box:8080/v1/chat/completions"),
            ("http://box/api/v2/", "http://box/api/v2/chat/completions"),
            (
                "http://box/v1/chat/completions",
                "http://box/v1/chat/completions",
            ),
            (
                "https://box/v1?version=2",
                "https://box/v1/chat/completions?version=2",
            ),
        ] {
            assert_eq!(Endpoint::parse(configured).unwrap().url, expected);
        }
    }

    #[test]
    fn the_origin_shows_no_secret() {
        for (configured, expected) in [
            ("https://user:secret@Box:443/v1?key=secret", "https://box"),
            ("HTTP://[::1]:8080/v1", "http://[::1]:8080"),
        ] {
            assert_eq!(Endpoint::parse(configured).unwrap().origin, expected);
        }
    }

    #[test]
    fn other_addresses_are_refused() {
        for configured in [
            "",
            "box:8080",
            "ftp://box",
            "http://:80",
            "http://box:99999",
        ] {
            assert!(Endpoint::parse(configured).is_none(), "{configured}");
        }
    }
}
