//! What `proagent.toml` says of one framework or language.

use std::sync::Arc;

use super::ServerFlags;

/// One of the file's two lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Framework,
    Language,
}

impl Section {
    /// Its key in the file, which is also the word for one of its entries.
    pub fn key(self) -> &'static str {
        match self {
            Self::Framework => "framework",
            Self::Language => "language",
        }
    }
}

/// One `[[framework]]` or `[[language]]`.
#[derive(Clone, PartialEq)]
pub struct Configured {
    pub name: Option<String>,
    pub spec: String,
    pub pin: Option<Pin>,
    /// A JSON object.
    pub settings: String,
    /// Whether it is known to be a server, so that a query need not load it to learn that.
    pub is_server: bool,
    pub flags: ServerFlags,
}

/// The exact plugin that a URL stands for.
#[derive(Clone, Debug)]
pub struct Pin {
    /// None unless it is from git.
    pub commit: Option<String>,
    pub sha256: String,
    /// What `sha256` is the hash of, if the plugin has just been fetched from npm. `proagent.lock` may not
    /// list those packages yet.
    pub packages: Option<Arc<proagent_npm::Tree>>,
}

impl Pin {
    pub fn new(commit: Option<String>, sha256: String) -> Self {
        Self { commit, sha256, packages: None }
    }
}

impl PartialEq for Pin {
    fn eq(&self, other: &Self) -> bool {
        self.commit == other.commit && self.sha256 == other.sha256
    }
}

impl std::fmt::Display for Pin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.commit {
            Some(commit) => write!(f, "commit {commit}"),
            None => write!(f, "SHA-256 {}", self.sha256),
        }
    }
}

impl Configured {
    pub fn from_spec(spec: impl Into<String>) -> Self {
        Self {
            name: None,
            spec: spec.into(),
            pin: None,
            settings: "{}".into(),
            is_server: false,
            flags: ServerFlags::default(),
        }
    }

    /// All that it is given besides its code, as text.
    pub fn configuration(&self) -> String {
        if self.flags.is_empty() {
            return self.settings.clone();
        }
        self.settings.clone() + &serde_json::to_string(&self.flags).expect("flags are plain data")
    }

    pub(super) fn has_replaced_character(&self) -> bool {
        let configuration = self.configuration();
        let mut values = self.name.iter().chain([&self.spec, &configuration]);
        values.any(|value| value.contains(char::REPLACEMENT_CHARACTER))
    }
}
