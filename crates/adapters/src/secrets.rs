//! Screens the raw text of a file for credentials and for traces of a private machine.

use std::sync::OnceLock;

use regex::Regex;

/// A sign of a secret: a phrase for its kind, and its line number.
pub struct Found {
    pub kind: &'static str,
    pub line: usize,
}

pub fn find(text: &str) -> Option<Found> {
    let lower = text.to_ascii_lowercase();
    SIGNS.iter().chain([&URL_WITH_PASSWORD]).find_map(|sign| {
        let start = sign.find(if sign.ignores_case { &lower } else { text })?;
        Some(Found { kind: sign.kind, line: text[..start].matches('\n').count() + 1 })
    })
}

pub fn starts_with_password_url(text: &str) -> bool {
    URL_WITH_PASSWORD.find(text) == Some(0)
}

/// The pattern for one kind of secret.
struct Sign {
    kind: &'static str,
    /// Strings of which every match holds one. Compiling all patterns would take longer than the
    /// rest of a validation, and a clean manifest seldom holds a cue.
    cues: &'static [&'static str],
    pattern: &'static str,
    /// Whether it is matched with the text in lower case, as the cues and the pattern then are.
    ignores_case: bool,
    compiled: OnceLock<Regex>,
}

impl Sign {
    const fn new(kind: &'static str, cues: &'static [&str], pattern: &'static str) -> Self {
        Self { kind, cues, pattern, ignores_case: false, compiled: OnceLock::new() }
    }

    const fn in_any_case(mut self) -> Self {
        self.ignores_case = true;
        self
    }

    fn find(&self, text: &str) -> Option<usize> {
        if !self.cues.iter().any(|cue| text.contains(cue)) {
            return None;
        }
        // Only ASCII word boundaries keep the fast engine in use on all text.
        let compile = || Regex::new(&self.pattern.replace(r"\b", r"(?-u:\b)"));
        let regex = self.compiled.get_or_init(|| compile().expect("the pattern is valid"));
        regex.find(text).map(|found| found.start())
    }
}

static URL_WITH_PASSWORD: Sign =
    Sign::new("a URL with a password", &["@"], r"[A-Za-z][A-Za-z0-9+.-]*://[^/:@\s]+:[^/@\s]+@\S");

static SIGNS: [Sign; 8] = [
    Sign::new(
        "a private key",
        &["PRIVATE KEY-----"],
        concat!(
            "-----BEGIN (?:RSA |EC |OPENSSH )?PRIVATE KEY-----",
            "(?s:.*?)",
            "-----END (?:RSA |EC |OPENSSH )?PRIVATE KEY-----",
        ),
    ),
    Sign::new("a bearer token", &["authorization:"], r"authorization:\s*bearer\s+[a-z0-9._-]{8}")
        .in_any_case(),
    Sign::new(
        "a GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"],
        r"\bgh[pousr]_[A-Za-z0-9_]{16}",
    ),
    Sign::new("a GitHub token", &["github_pat_"], r"\bgithub_pat_[a-z0-9_]{16}").in_any_case(),
    Sign::new(
        "a JSON Web Token",
        &[".eyJ"],
        r"\beyJ[A-Za-z0-9_-]{8,}\.eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\b",
    ),
    Sign::new(
        "a variable set to a secret",
        &["TOKEN=", "SECRET=", "PASSWORD=", "_KEY=", "DATABASE_URL="],
        r"(?mR)^[A-Z][A-Z0-9_]*(?:TOKEN|SECRET|PASSWORD|PRIVATE_KEY|DATABASE_URL|API_KEY)=\S",
    ),
    Sign::new("a path in a home folder", &["/home/"], r#"/home/[^/\s]+/[^\s"'`]"#),
    Sign::new(
        "a private host, or a file named like one (with `.local` or `.internal`)",
        &[".internal", ".local", ".corp.example.invalid"],
        r"\b(?:[a-z0-9-]+\.)+(?:internal|local|corp\.example\.invalid)\b",
    )
    .in_any_case(),
];
