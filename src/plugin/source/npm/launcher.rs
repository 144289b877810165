//! Recognises a package that only starts a native program, which it has in one optional package for each
//! platform. Those are never fetched, and the sandbox starts no programs.

use std::path::Path;

use memchr::memmem;
use proagent_base::storage;
use proagent_npm::{Fetched, PACKAGES, is_from_registry};

use crate::plugin::source::entry;

/// Completes a sentence that begins with the spec.
pub const PROBLEM: &str = "only starts a native program, which cannot run in the sandbox";

/// A package with more JavaScript than this does work of its own.
const MAX_CODE_BYTES: u64 = 64 * 1024;

/// `folder` holds the package that is at `place` among `packages`.
pub fn is_one(folder: &Path, place: &str, packages: &Fetched) -> bool {
    let Ok(Some(manifest)) = entry::manifest(&folder.to_owned()) else { return false };
    let names = |list: &str| manifest[list].as_object().into_iter().flatten();
    let is_installed = |name: &str| {
        let places = [format!("{PACKAGES}/{name}"), format!("{place}/{PACKAGES}/{name}")];
        places.iter().any(|it| packages.tree.places().contains_key(it))
    };
    let left_out = names("optionalDependencies").filter(|(name, range)| {
        range.as_str().is_some_and(|range| is_from_registry(name, range)) && !is_installed(name)
    });
    // One such package among others is more often an aid on one system, such as a file watcher.
    let has_platforms = match left_out.count() {
        0 => false,
        1 => packages.tree.places().len() == 1,
        _ => true,
    };
    if !has_platforms {
        return false;
    }
    let is_code = |path: &&str| entry::is_javascript(path) || path.starts_with("bin/");
    let mut code = Vec::new();
    for path in packages.paths_at(place).filter(is_code) {
        match storage::read_regular(&folder.join(path), MAX_CODE_BYTES - code.len() as u64) {
            Ok(bytes) => code.extend(bytes),
            Err(_) => return false,
        }
    }
    memmem::find(&code, b"child_process").is_some()
}
