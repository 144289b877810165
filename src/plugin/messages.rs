//! What the host and a plugin say to each other. These mirror the records of the WIT package, so that
//! its generated types stay inside the sandbox and a new version of it changes nothing outside.

use proagent_base::facts::{FollowUp, ReferenceKind, SnippetKind};

/// What a plugin says of itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    pub name: String,
    pub version: String,
    pub description: String,
    pub capabilities: Vec<String>,
}

impl Info {
    /// Whether it has tools and nothing else.
    pub fn is_server(&self) -> bool {
        self.capabilities == [super::TOOLS_CAPABILITY]
    }
}

/// A query as a plugin gets it, with its scopes resolved.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub task: String,
    pub scopes: Vec<String>,
    pub max_bytes: u32,
    pub depth: Option<u32>,
    pub capability: Option<String>,
    /// The only roles that are wanted. Empty means any.
    pub roles: Vec<ReferenceKind>,
}

/// A plugin's reply, before anything in it has been checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Retrieval {
    pub snippets: Vec<RawSnippet>,
    pub truncated: bool,
    pub warnings: Vec<String>,
    pub follow_ups: Vec<FollowUp>,
}

impl Retrieval {
    /// Leaves out each snippet that is stated to have another role, since a framework need not ask
    /// which are wanted. No roles means any.
    pub fn with_only(mut self, roles: &[ReferenceKind]) -> Self {
        let is_wanted = |role| roles.is_empty() || roles.contains(&role);
        self.snippets
            .retain(|it| it.fact.as_ref().and_then(|fact| fact.role).is_none_or(is_wanted));
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RawSnippet {
    pub path: String,
    pub text: String,
    pub reason: String,
    pub confidence: f64,
    pub stale: bool,
    pub provenance: Vec<String>,
    /// The first and the last.
    pub lines: Option<[u32; 2]>,
    pub fact: Option<Fact>,
}

/// What a plugin has stated of one snippet.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub kind: SnippetKind,
    /// These two are for a reference.
    pub role: Option<ReferenceKind>,
    pub holder: Option<String>,
}
