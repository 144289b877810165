//! What every kind of fetch needs to know of a URL: its credentials, and whether it is local.

use std::net::IpAddr;

/// A URL's scheme, user information and the rest.
pub fn split(spec: &str) -> Option<(String, Option<&str>, &str)> {
    let (scheme, rest) = spec.split_once("://")?;
    let scheme = scheme.to_ascii_lowercase();
    let authority = rest.split('/').next().unwrap_or_default();
    // A password with a slash in it is not a valid URL, but must still be known as a password.
    let has_port = |host: &str| {
        host.rsplit_once(':')
            .is_none_or(|(_, port)| port.ends_with(']') || port.parse::<u16>().is_ok())
    };
    let searched = if authority.contains('@') || has_port(authority) { authority } else { rest };
    let user = searched.rsplit_once('@').map(|(user, _)| user);
    Some((
        scheme.trim_start_matches("git+").into(),
        user,
        &rest[user.map_or(0, |user| user.len() + 1)..],
    ))
}

/// `spec` without its password and its query, which may hold a token. The user name goes too, since
/// it may be a token, except over ssh, where it is needed.
pub fn without_credentials(spec: &str) -> String {
    let Some((scheme, user, rest)) = split(spec) else {
        // A slip in the scheme must not get a password printed.
        let has_password = |(login, _): &(&str, &str)| {
            login.contains(':') && !login.contains(['\\', '#']) && !login.starts_with(['.', '/'])
        };
        return spec
            .split_once('@')
            .filter(has_password)
            .map_or(spec.into(), |(_, rest)| format!("…@{rest}"));
    };
    let login = user.filter(|_| scheme == "ssh").and_then(|user| user.split(':').next());
    let (address, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let address = address.split('?').next().unwrap_or_default();
    format!(
        "{scheme}://{}{address}{fragment}",
        login.map(|login| format!("{login}@")).unwrap_or_default()
    )
}

pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}
