//! The reasons for which a path does not exist for a guest.

use std::fmt;
use std::sync::Arc;

use super::ignore::{IgnoreLine, Ignored};
use super::secrets::Certainty;

/// The rule that hides a file or a folder. It displays as the rest of a sentence about that path.
#[derive(Clone)]
pub enum Hidden {
    SecretName(Certainty),
    PrivateKey,
    Credentials,
    HardLinkToSecret,
    Ignored { line: IgnoreLine, blocks_module_loading: bool },
    Adapter { reason: Arc<str>, blocks_module_loading: bool },
    Worktree,
    Special,
    ToolCache,
    Excluded,
}

impl Hidden {
    /// A stable name for scripts.
    pub fn rule(&self) -> &'static str {
        match self {
            Self::SecretName(_) | Self::PrivateKey | Self::Credentials | Self::HardLinkToSecret => {
                "secret"
            }
            Self::Ignored { .. } => "ignored",
            Self::Adapter { .. } => "project-adapter",
            Self::Worktree => "worktree",
            Self::Special => "special",
            Self::ToolCache | Self::Excluded => "excluded",
        }
    }

    /// Whether the file is only taken for a secret, so that the user may say that it is none.
    pub fn is_guessed_secret(&self) -> bool {
        matches!(self, Self::SecretName(Certainty::Likely) | Self::Credentials)
    }

    /// Whether the rule also holds for a JavaScript plugin that is loading its packages.
    pub fn blocks_module_loading(&self) -> bool {
        match self {
            Self::Ignored { blocks_module_loading, .. }
            | Self::Adapter { blocks_module_loading, .. } => *blocks_module_loading,
            _ => true,
        }
    }

    /// Whether both hide a path from the same guests.
    pub(super) fn has_same_effect(&self, other: &Self) -> bool {
        self.rule() == other.rule() && self.blocks_module_loading() == other.blocks_module_loading()
    }
}

impl From<Ignored> for Hidden {
    fn from(Ignored { line, blocks_module_loading }: Ignored) -> Self {
        Self::Ignored { line, blocks_module_loading }
    }
}

impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SecretName(_) => f.write_str("has the name of a secret or a private folder"),
            Self::PrivateKey => f.write_str("holds a private key"),
            Self::Credentials => f.write_str("looks like a file of credentials"),
            Self::HardLinkToSecret => f.write_str("is a hard link to a secret"),
            Self::Ignored { line, .. } => write!(f, "is ignored by {line}"),
            Self::Adapter { reason, .. } => f.write_str(reason),
            Self::Worktree => f.write_str("is a nested worktree"),
            Self::Special => f.write_str("is a special file, such as a pipe or a socket"),
            Self::ToolCache => f.write_str("is a build tool's cache, which may hold secrets"),
            Self::Excluded => f.write_str("is proagent's own, or is mounted elsewhere"),
        }
    }
}
