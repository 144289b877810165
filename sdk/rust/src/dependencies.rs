//! How the project's files depend on each other.

use crate::host::Services;
use crate::{Project, Result};

/// The host takes no more paths in one call, so passing more would only cost time.
const PATHS_PER_CALL: usize = 4096;

/// A file or a folder of the project that a file depends on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Dependency {
    /// What is depended on.
    pub path: String,
    /// Whether that is a whole package, as in Go, or the folder of a file that is missing.
    pub is_folder: bool,
    /// The first line that shows it.
    pub line: u32,
    /// Whether that line only makes the file part of the program, as Rust's `mod a;` does.
    pub is_declaration: bool,
    /// Its names that are used with no import of this very file. Empty for an import.
    pub names: Vec<String>,
}

/// What one file depends on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FileDependencies {
    /// The file.
    pub path: String,
    /// If no language parsed the file, its dependencies are unknown, although the list is empty.
    pub is_parsed: bool,
    /// Why the list may be incomplete. It completes a sentence that begins with the path.
    pub problem: Option<String>,
    /// A sentence for each manifest above the file that is not all usable.
    pub manifest_problems: Vec<String>,
    /// One for each file or folder.
    pub dependencies: Vec<Dependency>,
}

/// A file that uses names which other files define.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct User {
    /// The file.
    pub path: String,
    /// The first line that uses one.
    pub line: u32,
    /// The names.
    pub names: Vec<String>,
}

/// The users of some files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Users {
    /// In path order.
    pub files: Vec<User>,
    /// Why the list may be incomplete. Each completes a sentence about what was asked of.
    pub problems: Vec<String>,
}

impl Project {
    /// What each of `paths` imports, in the same order. With `by_name` the host also resolves the
    /// names in languages that can use a file without importing it, which is far slower.
    pub fn dependencies(&self, paths: &[String], by_name: bool) -> Result<Vec<FileDependencies>> {
        let mut found = Vec::with_capacity(paths.len());
        while found.len() < paths.len() {
            let rest = &paths[found.len()..];
            let page =
                self.services.dependencies(&rest[..rest.len().min(PATHS_PER_CALL)], by_name)?;
            if page.is_empty() {
                return Err(format!("the host gave no dependencies of `{}`", rest[0]).into());
            }
            found.extend(page);
        }
        Ok(found)
    }

    /// The other files that use the names which `paths` define, imported or not.
    pub fn users(&self, paths: &[String]) -> Result<Users> {
        self.services.users(paths)
    }
}
