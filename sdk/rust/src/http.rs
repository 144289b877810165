//! A small HTTP client, for a framework that the user has granted the network.
//!
//! ```no_run
//! # use proagent_sdk::{Project, Result, http::Request};
//! # fn titles(project: &Project) -> Result<Vec<String>> {
//! let request = Request::get("https://wiki.example/api/titles").with_query("q", "failover");
//! project.send(request)?.json()
//! # }
//! ```

use std::fmt::Write;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;

const MAX_REDIRECTS: usize = 10;

/// A request. The headers of the user's grant are added by the host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// `GET`, `HEAD` or `POST`.
    pub method: String,
    /// A whole URL, with anything but ASCII percent-encoded.
    pub url: String,
    /// Each name and value.
    pub headers: Vec<(String, String)>,
    /// Empty, except for `POST`.
    pub body: Vec<u8>,
}

/// A whole response, whatever its status.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response {
    /// Such as 200.
    pub status: u16,
    /// Each name and value.
    pub headers: Vec<(String, String)>,
    /// As the server sent it, but decompressed.
    pub body: Vec<u8>,
}

impl Request {
    /// A `GET` request.
    pub fn get(url: impl Into<String>) -> Self {
        Self { method: "GET".into(), url: url.into(), headers: Vec::new(), body: Vec::new() }
    }

    /// A `POST` request, which needs a grant that allows it.
    pub fn post(url: impl Into<String>, body: impl Into<Vec<u8>>) -> Self {
        Self { method: "POST".into(), body: body.into(), ..Self::get(url) }
    }

    /// A `POST` request whose body is JSON.
    pub fn post_json(url: impl Into<String>, body: &impl Serialize) -> Result<Self> {
        Ok(Self::post(url, serde_json::to_vec(body)?)
            .with_header("content-type", "application/json"))
    }

    /// Adds a header.
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Adds a parameter to the URL's query, and encodes it.
    pub fn with_query(mut self, name: &str, value: &str) -> Self {
        let separator = if self.url.contains('?') { '&' } else { '?' };
        self.url = format!("{}{separator}{}={}", self.url, encode(name), encode(value));
        self
    }
}

impl Response {
    /// A response with no headers, for a test's stand-in to return.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: Vec::new(), body: body.into() }
    }

    /// Adds a header.
    pub fn with_header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Whether the status is from 200 to 299.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The first header of this name, in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The body as UTF-8, or as UTF-16 if a byte order mark says so.
    pub fn text(&self) -> String {
        crate::text::decode(&self.body).into()
    }

    /// The body as JSON. Fails unless the request succeeded.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        if !self.is_success() {
            return Err(format!("the server answered with status {}", self.status).into());
        }
        serde_json::from_str(&self.text()).map_err(|error| {
            format!("the server's answer is not the expected JSON: {error}").into()
        })
    }
}

fn encode(text: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
            encoded.push(byte.into());
        } else {
            write!(encoded, "%{byte:02X}").expect("a string can grow");
        }
    }
    encoded
}

/// A URL's scheme, its host and port, and its path and query.
pub(crate) fn split(url: &str) -> Result<(&str, &str, &str)> {
    let url = url.split('#').next().unwrap_or_default();
    let (scheme, rest) = url.split_once("://").ok_or_else(|| format!("`{url}` is no whole URL"))?;
    let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    Ok((scheme, authority, path))
}

/// Sends `request`, and then one to each place that a response redirects to.
pub(crate) fn follow_redirects(
    mut request: Request,
    send: impl Fn(&Request) -> Result<Response>,
) -> Result<Response> {
    for _ in 0..=MAX_REDIRECTS {
        let response = send(&request)?;
        let is_redirect = matches!(response.status, 301..=303 | 307 | 308);
        let Some(location) = response.header("location").filter(|_| is_redirect) else {
            return Ok(response);
        };
        let url = join(&request.url, location)?;
        if split(&url)?.1 != split(&request.url)?.1 {
            request.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("authorization"));
        }
        if response.status < 307 && request.method == "POST" {
            (request.method, request.body) = ("GET".into(), Vec::new());
        }
        request.url = url;
    }
    Err(format!("there were over {MAX_REDIRECTS} redirects").into())
}

/// The URL that `location` stands for in a response from `base`. The host resolves any `..` in it.
fn join(base: &str, location: &str) -> Result<String> {
    let (scheme, authority, rest) = split(base)?;
    let path = rest.split('?').next().unwrap_or_default();
    let has_scheme = location.split(['/', '?', '#']).next().is_some_and(|it| it.ends_with(':'));
    let start = match location.as_bytes() {
        _ if has_scheme => String::new(),
        [b'/', b'/', ..] => format!("{scheme}:"),
        [b'/', ..] => format!("{scheme}://{authority}"),
        [b'?', ..] => format!("{scheme}://{authority}{path}"),
        _ => format!("{scheme}://{authority}{}/", path.rsplit_once('/').map_or("", |it| it.0)),
    };
    Ok(start + location)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_may_be_relative_in_any_way() {
        for (location, expected) in [
            ("https://b.test/x", "https://b.test/x"),
            ("//b.test/x", "https://b.test/x"),
            ("/x?u=http://c", "https://a.test/x?u=http://c"),
            ("?page=2", "https://a.test/one/two?page=2"),
            ("x", "https://a.test/one/x"),
        ] {
            assert_eq!(join("https://a.test/one/two?q=a/b", location).unwrap(), expected);
        }
    }

    #[test]
    fn a_parameter_stays_one_value() {
        let request =
            Request::get("https://a.test/").with_query("q", "é &b=#").with_query("n", "1");
        assert_eq!(request.url, "https://a.test/?q=%C3%A9%20%26b%3D%23&n=1");
    }

    #[test]
    fn only_a_307_or_308_repeats_a_post() {
        for (status, expected) in [(302, "GET "), (303, "GET "), (307, "POST hi"), (308, "POST hi")]
        {
            let serve = |it: &Request| match it.url.ends_with("/new") {
                true => Ok(Response::new(200, [it.method.as_bytes(), b" ", &it.body].concat())),
                false => Ok(Response::new(status, "").with_header("Location", "/new")),
            };
            let response = follow_redirects(Request::post("https://a.test", "hi"), serve);
            assert_eq!(response.unwrap().text(), expected);
        }
        let again = |_: &Request| Ok(Response::new(302, "").with_header("location", "/"));
        assert!(follow_redirects(Request::get("https://a.test"), again).is_err());
    }
}
