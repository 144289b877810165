//! The record of one guest's requests, from which its user learns what went wrong and what to grant.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::{HeaderMap, Method};
use proagent_base::answer::Diagnostic;
use proagent_base::grant::{self, Endpoint, Grant};
use url::Url;

/// How many requests are described, and how many different failures and lacking grants are kept.
const MAX_LINES: usize = 101;
const MAX_NOTICES: usize = 3;
const MAX_WANTED: usize = 4;

#[derive(Clone, Default)]
pub struct Requests {
    /// A line for each, with what came of it.
    pub lines: Vec<String>,
    /// Why some got no response.
    pub notices: Vec<Diagnostic>,
    /// Whether any got a response that is no error.
    pub has_succeeded: bool,
    /// Whether any failed for want of a grant, or of something in it.
    pub lacks_grant: bool,
    /// What those needed. It is not recorded for a guest with no grant at all.
    pub wanted: Vec<Wanted>,
}

/// What a grant must have for one request. The guest chose all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    pub endpoint: Endpoint,
    pub is_post: bool,
    /// The name and the text of each header in which a placeholder stands for a token. What `Basic`
    /// encodes is decoded.
    pub placeholders: Vec<(String, String)>,
}

impl Requests {
    pub fn add_line(&mut self, line: String) {
        if self.lines.len() < MAX_LINES {
            self.lines.push(line);
        }
    }

    pub fn add_notice(&mut self, notice: &Diagnostic) {
        if self.notices.len() < MAX_NOTICES && !self.notices.contains(notice) {
            self.notices.push(notice.clone());
        }
    }

    pub fn add_wanted(&mut self, wanted: Wanted) {
        self.lacks_grant = true;
        if self.wanted.len() < MAX_WANTED && !self.wanted.contains(&wanted) {
            self.wanted.push(wanted);
        }
    }
}

impl Wanted {
    /// None if no grant could allow the request.
    pub fn of(method: &Method, url: &str, headers: &HeaderMap) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let endpoint = Endpoint::parse(&url[url::Position::BeforeHost..url::Position::AfterPort]);
        let endpoint = endpoint.ok().filter(|it| it.allows_scheme(url.scheme()))?;
        let texts = headers.iter().filter_map(|(name, text)| Some((name, text.to_str().ok()?)));
        let placeholders = texts.filter(|(_, text)| grant::is_placeholder(&decoded(text)));
        let placeholders =
            placeholders.map(|(name, text)| (name.to_string(), decoded(text))).collect();
        let wanted = Self { endpoint, is_post: method == Method::POST, placeholders };
        [Method::GET, Method::HEAD, Method::POST].contains(method).then_some(wanted)
    }

    /// Whether `grant` lets the request through, and replaces each placeholder.
    pub fn is_in(&self, grant: &Grant) -> bool {
        grant.hosts.iter().find(|host| host.endpoint.is_same(&self.endpoint)).is_some_and(|host| {
            (grant.allows_post || !self.is_post)
                && self.placeholders.iter().all(|(name, _)| host.has_header(name))
        })
    }
}

fn decoded(header: &str) -> String {
    match header.strip_prefix("Basic ").and_then(|it| BASE64_STANDARD.decode(it).ok()) {
        Some(login) => format!("Basic {}", String::from_utf8_lossy(&login)),
        None => header.into(),
    }
}
