//! The ignored files that one guest may read after all. No reach ever reveals a secret, and what
//! it reveals is never listed by the `files` service or indexed.

use gix::glob::wildmatch;

use super::Hidden;

/// How far a guest may look.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Visible,
    /// A bundled framework's own files, which projects often keep out of git.
    Globs(&'static [String]),
    /// JavaScript also needs the packages in an ignored `node_modules`.
    Modules,
    /// A plugin's own code may well be a build product that git ignores.
    Ignored,
}

impl Reach {
    pub(super) fn lifts(self, hidden: &Hidden, path: &str) -> bool {
        let is_ignored = matches!(hidden, Hidden::Ignored { is_firm: false, .. });
        match self {
            Self::Visible => false,
            Self::Globs(globs) => is_ignored && globs.iter().any(|glob| leads_to(path, glob)),
            Self::Modules => {
                (is_ignored || matches!(hidden, Hidden::Adapter { is_firm: false, .. }))
                    && path.split('/').any(|name| name == "node_modules")
            }
            Self::Ignored => is_ignored,
        }
    }

    /// Whether a hidden entry appears in the listing of `folder`.
    pub(super) fn lists(self, hidden: &Hidden, folder: &str, name: &str) -> bool {
        match self {
            // A package may list its own folders, but nothing lists the packages.
            Self::Modules => !folder.ends_with("node_modules") && self.lifts(hidden, folder),
            _ => self.lifts(hidden, format!("{folder}/{name}").trim_start_matches('/')),
        }
    }
}

/// Whether `path` matches `glob`, or is one of the folders that it begins with.
fn leads_to(path: &str, glob: &str) -> bool {
    glob.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'))
        || wildmatch(glob.into(), path.into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
}
