//! What a user lets one framework do on the network. A framework with a grant sees none of the
//! project, except what the grant shares.

use std::collections::BTreeSet;
use std::fmt;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::text::one_line;

pub const HTTPS_PORT: u16 = 443;

/// A server is given text with this word in it where it wants a token.
pub const PLACEHOLDER: &str = "placeholder";

const MAX_HEADER_BYTES: usize = 500;

/// A header with one of these in its name is taken to carry a credential.
const CREDENTIAL_WORDS: [&str; 9] =
    ["auth", "cookie", "credential", "jwt", "key", "pass", "secret", "session", "token"];

/// So is one whose text begins with one of these.
const CREDENTIAL_SCHEMES: [&str; 3] = ["basic ", "bearer ", "token "];

/// A header with one of these in its name describes the request, often at length.
const DESCRIPTIVE_WORDS: [&str; 9] = [
    "accept",
    "cache",
    "content",
    "language",
    "origin",
    "prefer",
    "referer",
    "user-agent",
    "version",
];

/// Services make their tokens at least this long.
const MIN_TOKEN_BYTES: usize = 16;

/// The headers that steer a request or its connection. Only the host sets them.
const RESERVED_HEADERS: [&str; 14] = [
    "connection",
    "content-length",
    "host",
    "http2-settings",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
    "x-forwarded-host",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Grant {
    pub hosts: Vec<GrantedHost>,
    pub allows_post: bool,
    /// The files and folders that it may read, from the project's root. `.` is the root itself.
    pub shared: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GrantedHost {
    #[serde(rename = "host")]
    pub endpoint: Endpoint,
    /// Added to each request to this host, and to no other.
    #[serde(default)]
    pub headers: Vec<Header>,
}

/// `HOST` or `HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Endpoint {
    pub host: url::Host,
    /// None stands for the usual port of the request's scheme.
    pub port: Option<u16>,
}

/// `NAME: TEXT`, where each `${VARIABLE}` in the text is filled in at each request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Header {
    pub name: String,
    text: String,
}

impl Grant {
    /// The entry that covers a URL's host and port.
    pub fn host_for(&self, url: &url::Url) -> Option<&GrantedHost> {
        self.hosts.iter().find(|it| it.endpoint.covers(url))
    }

    pub fn variables(&self) -> BTreeSet<&str> {
        self.hosts.iter().flat_map(GrantedHost::variables).collect()
    }

    /// In words: each host, the variables whose values it gets, and whether POST is allowed.
    pub fn destinations(&self) -> String {
        let describe = |host: &GrantedHost| match Vec::from_iter(host.variables()).join(" and ") {
            none if none.is_empty() => host.endpoint.to_string(),
            variables => format!("{} (which is sent your {variables})", host.endpoint),
        };
        let hosts = Vec::from_iter(self.hosts.iter().map(describe)).join(", ");
        hosts + if self.allows_post { ", with POST" } else { "" }
    }
}

impl GrantedHost {
    pub fn has_header(&self, name: &str) -> bool {
        self.headers.iter().any(|header| header.name.eq_ignore_ascii_case(name))
    }

    pub fn variables(&self) -> BTreeSet<&str> {
        self.headers.iter().flat_map(Header::variables).collect()
    }
}

impl Endpoint {
    pub fn parse(typed: &str) -> Result<Self, String> {
        let refuse = |problem: &str| {
            // What stands before an `@` may be a password.
            let shown = one_line(typed.rsplit('@').next().unwrap_or_default(), 100);
            format!("`{shown}` is not HOST or HOST:PORT: {problem}")
        };
        if typed.contains(['/', '@', '?', '#']) {
            return Err(refuse("leave out the scheme, the user and the path"));
        } else if typed.contains(',') {
            return Err(refuse("name one host at a time"));
        }
        let (name, port) = match typed.rsplit_once(':').filter(|_| !typed.ends_with(']')) {
            Some((name, _)) if name.contains(':') && !name.starts_with('[') => {
                return Err(refuse("put an IPv6 address in brackets"));
            }
            Some((name, port)) => {
                let port = port.parse().ok().filter(|port| *port > 0);
                (name, Some(port.ok_or_else(|| refuse("a port is from 1 to 65535"))?))
            }
            None => (typed, None),
        };
        let host = url::Host::parse(name).map_err(|error| refuse(&error.to_string()))?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._".contains(c);
        let is_name =
            |it: &str| it.len() <= 253 && !it.starts_with('-') && it.chars().all(is_plain);
        if matches!(&host, url::Host::Domain(name) if !is_name(name)) {
            return Err(refuse("name each host in full, without wildcards"));
        }
        Ok(Self { host, port })
    }

    pub fn covers(&self, url: &url::Url) -> bool {
        url.host().is_some_and(|host| host.to_owned() == self.host) && self.has_port_of(url)
    }

    /// Whether both are one host and port, with the port of https written or not.
    pub fn is_same(&self, other: &Self) -> bool {
        self.host == other.host
            && self.port.unwrap_or(HTTPS_PORT) == other.port.unwrap_or(HTTPS_PORT)
    }

    pub fn allows_scheme(&self, scheme: &str) -> bool {
        scheme == "https" || scheme == "http" && self.is_loopback()
    }

    pub fn has_port_of(&self, url: &url::Url) -> bool {
        match self.port {
            Some(port) => url.port_or_known_default() == Some(port),
            None => url.port().is_none(),
        }
    }

    /// The address, if it was given as one and not as a name.
    pub fn address(&self) -> Option<IpAddr> {
        match self.host {
            url::Host::Domain(_) => None,
            url::Host::Ipv4(address) => Some(address.into()),
            url::Host::Ipv6(address) => Some(address.to_canonical()),
        }
    }

    pub fn is_localhost(&self) -> bool {
        matches!(&self.host, url::Host::Domain(name) if name == "localhost")
    }

    pub fn is_loopback(&self) -> bool {
        self.is_localhost() || self.address().is_some_and(|address| address.is_loopback())
    }
}

impl Header {
    /// An error never quotes the text, which may be a secret that a shell has filled in.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let is_name = |name: &str| {
            name.len() <= 64
                && name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let parts = typed.split_once(':').map(|(name, text)| (name.trim(), text.trim()));
        let Some((name, text)) = parts.filter(|(name, _)| is_name(name)) else {
            return Err("a header is written as `NAME: TEXT`".into());
        };
        let refuse = |problem: &str| Err(format!("the header `{name}` {problem}"));
        let mut references = text.split("${").skip(1);
        if is_reserved_header(name) {
            return refuse("is one that only proagent may set");
        } else if text.is_empty() || text.len() > MAX_HEADER_BYTES {
            return refuse(&format!("needs a text of 1 to {MAX_HEADER_BYTES} bytes"));
        } else if !text.chars().all(|c| c.is_ascii_graphic() || c == ' ') {
            return refuse("may hold only printable ASCII");
        } else if !references.all(|it| it.split_once('}').is_some_and(|it| is_variable(it.0))) {
            return refuse("has a `${` that does not begin a `${VARIABLE}`");
        } else if text.split('$').skip(1).any(|it| it.starts_with(|c: char| c.is_ascii_uppercase()))
        {
            return refuse("has a `$VARIABLE` without braces; write `${VARIABLE}`");
        }
        Ok(Self { name: name.into(), text: text.into() })
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
    }

    /// Whether its own text, apart from its variables, may be a credential. Any name can carry one, so
    /// the text must look ordinary.
    pub fn may_hold_credential(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        let text = self.text.to_ascii_lowercase();
        let has_in_name = |words: &[&str]| words.iter().any(|it| name.contains(it));
        if self.variables().next().is_some() {
            has_random_word(&self.text_around_variables())
        } else if has_in_name(&CREDENTIAL_WORDS)
            || CREDENTIAL_SCHEMES.iter().any(|it| text.starts_with(it))
            || has_random_word(&self.text)
        {
            true
        } else {
            // A token can also be made of short groups, and a passphrase of many words.
            let is_few_words =
                words(&text).count() <= 3 && !text.contains(|c: char| c.is_ascii_digit());
            text.len() >= MIN_TOKEN_BYTES && !is_few_words && !has_in_name(&DESCRIPTIVE_WORDS)
        }
    }

    /// What no response may repeat: each variable's value, the filled text, and whatever of its own
    /// text may be a credential. An ordinary literal header has nothing of the kind.
    pub fn secrets(&self, value_of: impl Fn(&str) -> Option<String>) -> Vec<String> {
        let mut secrets: Vec<String> = self.variables().filter_map(&value_of).collect();
        if !secrets.is_empty() || self.may_hold_credential() {
            secrets.extend(self.fill(value_of).ok());
        }
        secrets
    }

    /// With a space for each variable, and without a scheme such as `SharedAccessSignature`.
    fn text_around_variables(&self) -> String {
        let text = self.fill(|_| Some(" ".into())).unwrap_or_default();
        match self.text.split_once(' ') {
            Some((scheme, _))
                if self.name.eq_ignore_ascii_case("authorization")
                    && scheme.chars().all(|c| c.is_ascii_alphabetic()) =>
            {
                text[scheme.len()..].into()
            }
            _ => text,
        }
    }

    /// The text with its variables filled in, or else the name of one that has no value.
    pub fn fill(&self, value_of: impl Fn(&str) -> Option<String>) -> Result<String, &str> {
        let mut pieces = self.text.split("${");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for (variable, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            filled += &value_of(variable).ok_or(variable)?;
            filled += rest;
        }
        Ok(filled)
    }
}

/// A variable's value, without the line end that one read from a file often has.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?.trim().to_owned();
    // An agent that lacks the variable may pass on the reference to it in its settings.
    Some(value).filter(|value| !value.is_empty() && !value.starts_with("${"))
}

pub fn is_placeholder(text: &str) -> bool {
    text.to_ascii_lowercase().contains(PLACEHOLDER)
}

/// Whether `text` has a run of letters and digits that is neither a word nor a short number.
pub fn has_random_word(text: &str) -> bool {
    words(text).any(|word| !is_ordinary(word))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Such as `k8s`, `20240620`, `staging2` and `XMLHttpRequest`.
fn is_ordinary(word: &str) -> bool {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit()).as_bytes();
    if word.len() <= 4 || letters.is_empty() {
        return word.len() <= 10;
    }
    let vowels = letters.iter().filter(|it| b"aeiouy".contains(&it.to_ascii_lowercase())).count();
    let humps =
        letters.windows(2).filter(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
    word.len() < MIN_TOKEN_BYTES
        && word.len() - letters.len() <= 4
        && letters.iter().all(u8::is_ascii_alphabetic)
        && (letters.len() < 8 || vowels * 5 >= letters.len())
        && humps.count() <= 2
}

pub fn is_reserved_header(name: &str) -> bool {
    RESERVED_HEADERS.iter().any(|reserved| reserved.eq_ignore_ascii_case(name))
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.port {
            Some(port) => write!(f, "{}:{port}", self.host),
            None => self.host.fmt(f),
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.text)
    }
}

impl TryFrom<String> for Endpoint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl From<Endpoint> for String {
    fn from(endpoint: Endpoint) -> Self {
        endpoint.to_string()
    }
}

impl TryFrom<String> for Header {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl From<Header> for String {
    fn from(header: Header) -> Self {
        header.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_covers_its_own_name_and_port_alone() {
        let covers =
            |typed, url: &str| Endpoint::parse(typed).unwrap().covers(&url.parse().unwrap());
        assert!(covers("Wiki.Example", "https://wiki.example:443/a"));
        assert!(covers("wiki.example:443", "https://WIKI.example/"));
        assert!(covers("[::1]:81", "http://[0:0::1]:81/"));
        for url in [
            "https://wiki.example:444/",
            "https://a.wiki.example/",
            "https://wiki.example.test/",
            "https://wiki.example@other.test/",
        ] {
            assert!(!covers("wiki.example", url), "{url}");
        }
    }

    #[test]
    fn what_is_no_host_is_refused() {
        for typed in ["", "*.example", "https://a.example", "a.example:0", "a b", "::1", "a;id"] {
            assert!(Endpoint::parse(typed).is_err(), "{typed}");
        }
        assert!(!Endpoint::parse("me:hunter2@a.example").unwrap_err().contains("hunter2"));
    }

    #[test]
    fn a_value_is_filled_in_once_and_never_read_as_a_reference() {
        let header = Header::parse("X-Pair: ${A}:${B}!").unwrap();
        let value_of = |name: &str| Some(if name == "A" { "${B}" } else { "b" }.to_owned());
        assert_eq!(header.fill(value_of).unwrap(), "${B}:b!");
        assert_eq!(header.fill(|name| (name == "A").then(String::new)), Err("B"));
    }

    #[test]
    fn a_credential_is_known_by_its_headers_name_or_its_scheme() {
        let holds_one = |typed| Header::parse(typed).unwrap().may_hold_credential();
        assert!(holds_one("X-Session: a") && holds_one("X-Wiki: Bearer a"));
        assert!(!holds_one("X-Wiki: Bearer ${A}") && !holds_one("Accept: text/plain"));
    }

    #[test]
    fn a_random_token_is_known_under_any_name_and_beside_a_variable() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        for alphabet in ["0123456789", "0123456789abcdef", &letters[..26], letters] {
            for length in 16..=64 {
                let pick = |_| char::from(random.choice(alphabet.as_bytes().to_vec()).unwrap());
                let token: String = (0..length).map(pick).collect();
                for form in ["X-Honeycomb-Team: #", "Accept: a/b; c=#", "Cookie: a=#; b=${B}"] {
                    let typed = form.replace('#', &token);
                    assert!(Header::parse(&typed).unwrap().may_hold_credential(), "{typed}");
                }
            }
        }
        for text in ["a1b2-c3d4-e5f6-a7b8", "correct horse battery staple", "S3cr3t!x"] {
            assert!(Header::parse(&format!("X-Team: {text}")).unwrap().may_hold_credential());
        }
    }

    #[test]
    fn ordinary_text_is_no_credential() {
        for typed in [
            "Accept: application/vnd.github.v3.text-match+json, */*;q=0.8",
            "Content-Type: application/x-www-form-urlencoded; charset=utf-8",
            "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)",
            "Notion-Version: 2022-06-28",
            "Api-Version: 2024-02-15-preview",
            "X-Requested-With: XMLHttpRequest",
            "X-Scope-OrgID: platform-engineering",
            "X-Region: us-east-1",
            "X-Tenant: 1048576",
            "Authorization: SharedAccessSignature ${SIGNATURE}",
            "Authorization: Token token=${A1B2C3D4E5F6G7H8I9}",
            "Cookie: JSESSIONID=${A}; csrftoken=${B}",
        ] {
            assert!(!Header::parse(typed).unwrap().may_hold_credential(), "{typed}");
        }
    }

    #[test]
    fn a_bad_header_is_refused_without_its_text() {
        for typed in ["hunter2", "Host: hunter2", "A: hunter2\nB: c", "A: hunter2 ${", "A: ${}"] {
            assert!(!Header::parse(typed).unwrap_err().contains("hunter2"), "{typed}");
        }
    }
}
