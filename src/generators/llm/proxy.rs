//! Chooses the proxy for an endpoint from the usual environment variables.
//!
//! ureq's own choice would take the proxy for https also for http, and so could show the key to a
//! proxy that was never meant to see it.

use std::net::IpAddr;

use super::endpoint::Endpoint;

/// A model on this machine is always reached directly.
const LOCAL_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// The address of the proxy to use, if any. `variable` reads the environment.
pub fn proxy_for(endpoint: &Endpoint, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let in_either_case = |name: &str| variable(name).or_else(|| variable(&name.to_lowercase()));
    let exemptions = in_either_case("NO_PROXY").unwrap_or_default();
    let host = endpoint.host.as_str();
    let is_exempt = exemptions
        .split(',')
        .any(|entry| exempts(entry.trim(), host));
    if is_exempt || LOCAL_HOSTS.contains(&host) {
        return None;
    }
    let for_scheme = if endpoint.is_https {
        "HTTPS_PROXY"
    } else {
        "HTTP_PROXY"
    };
    [for_scheme, "ALL_PROXY"]
        .into_iter()
        .filter_map(in_either_case)
        .find(|proxy| !proxy.is_empty())
}

/// An entry of `NO_PROXY` is `*`, an address, a network, or a domain along with its subdomains.
fn exempts(entry: &str, host: &str) -> bool {
    if entry == "*" {
        return true;
    }
    if let Ok(address) = host.trim_matches(['[', ']']).parse() {
        return is_in_network(address, entry).unwrap_or(false);
    }
    let domain = entry.trim_start_matches('.').to_ascii_lowercase();
    !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}")))
}

/// Gives `None` unless the text is one address, or a network such as `10.0.0.0/8`.
fn is_in_network(address: IpAddr, network: &str) -> Option<bool> {
    let Some((base, prefix_length)) = network.split_once('/') else {
        return Some(network.parse::<IpAddr>().ok()? == address);
    };
    let shared_bits = match (address, base.parse().ok()?) {
        (IpAddr::V4(address), IpAddr::V4(base)) => {
            (address.to_bits() ^ base.to_bits()).leading_zeros()
        }
        (IpAddr::V6(address), IpAddr::V6(base)) => {
            (address.to_bits() ^ base.to_bits()).leading_zeros()
        }
        _ => return Some(false),
    };
    Some(shared_bits >= prefix_length.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The environment is written as in a shell, with spaces between the variables.
    fn choose(endpoint: &str, environment: &str) -> Option<String> {
        let variable = |wanted: &str| {
            let mut variables = environment.split(' ').filter_map(|one| one.split_once('='));
            let (_, value) = variables.find(|(name, _)| *name == wanted)?;
            Some(value.to_owned())
        };
        proxy_for(&Endpoint::parse(endpoint).unwrap(), variable)
    }

    #[test]
    fn a_proxy_serves_only_its_own_scheme() {
        for (endpoint, environment, expected) in [
            (
                "https://box",
                "HTTPS_PROXY=secure ALL_PROXY=any",
                Some("secure"),
            ),
            ("http://box", "HTTPS_PROXY=secure", None),
            ("http://box", "http_proxy=plain", Some("plain")),
            ("http://box", "HTTP_PROXY= ALL_PROXY=any", Some("any")),
            ("http://LOCALHOST:8080", "ALL_PROXY=any", None),
        ] {
            let chosen = choose(endpoint, environment);
            assert_eq!(chosen.as_deref(), expected, "{endpoint} with {environment}");
        }
    }

    #[test]
    fn exemptions_cover_subdomains_and_networks() {
        for (endpoint, no_proxy, is_direct) in [
            ("http://box", "*", true),
            ("http://box.corp.test", "other,corp.test", true),
            ("http://corp.test", ".corp.test", true),
            ("http://othercorp.test", "corp.test", false),
            ("http://192.0.2.7", "192.0.2.7", true),
            ("http://192.0.2.7", "192.0.2.0/24", true),
            ("http://192.0.2.7", "192.0.2.128/25", false),
            ("http://[2001:db8::7]", "2001:db8::/32", true),
        ] {
            let chosen = choose(endpoint, &format!("ALL_PROXY=any NO_PROXY={no_proxy}"));
            assert_eq!(chosen.is_none(), is_direct, "{endpoint} with {no_proxy}");
        }
    }
}
