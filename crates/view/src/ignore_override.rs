//! The ignored files that one guest may read after all. No override reveals a secret, and what it
//! reveals is never listed by the `files` service or indexed.

use gix::glob::wildmatch;

use super::Hidden;

/// An exception to the ignore rules, for one guest and one mount.
#[derive(Clone, Copy, PartialEq)]
pub enum IgnoreOverride {
    None,
    /// A bundled framework's own files, which projects often keep out of git.
    Globs(&'static [String]),
    /// The packages in an ignored `node_modules`, which JavaScript needs.
    NodeModules,
    /// Everything, for a plugin's own folder. Its code may well be a build product.
    All,
}

impl IgnoreOverride {
    /// Whether the guest may open `path`, which `hidden` hides from others.
    pub(super) fn overrides(self, hidden: &Hidden, path: &str) -> bool {
        if hidden.blocks_module_loading() {
            return false;
        }
        let is_ignored = matches!(hidden, Hidden::Ignored { .. });
        match self {
            Self::None => false,
            Self::Globs(globs) => is_ignored && globs.iter().any(|glob| leads_to(path, glob)),
            Self::NodeModules => is_package_path(path),
            Self::All => is_ignored,
        }
    }

    /// Whether the hidden entry `name` appears in the guest's listing of `folder`.
    pub fn lists(self, hidden: &Hidden, folder: &str, name: &str) -> bool {
        let path = super::join(folder, name);
        match self {
            // A package may list its own folders, but nothing lists the packages.
            Self::NodeModules => {
                !folder.ends_with("node_modules")
                    && self.overrides(hidden, folder)
                    && self.overrides(hidden, &path)
            }
            _ => self.overrides(hidden, &path),
        }
    }
}

/// Whether a path is in `node_modules`, and is not a cache that a tool left inside a package.
fn is_package_path(path: &str) -> bool {
    let mut names = path.split('/');
    names.any(|name| name == "node_modules") && names.all(|name| name != ".cache")
}

/// Whether `path` matches `glob`, or is one of the folders that it begins with.
fn leads_to(path: &str, glob: &str) -> bool {
    glob.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'))
        || wildmatch(glob.into(), path.into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
}
