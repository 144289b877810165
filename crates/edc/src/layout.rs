//! Where EDC's files are. They come with a clone, so none may lead out of its folder.

use std::fs;
use std::path::Path;

pub const FOLDER: &str = "edc-context";
pub const MANIFEST: &str = "edc-context/manifest.json";
pub const INDEX: &str = "edc-context/index.md";
pub const MODULES: &str = "edc-context/modules";
pub const IGNORE_FILE: &str = ".edcignore";

/// Checks that `path` is a regular file within `folder`, which is not reached through a link.
/// `root` is canonical, and the other two start from it.
pub fn check_inside(root: &Path, folder: &str, path: &str) -> Result<(), String> {
    let real = fs::canonicalize(root.join(path)).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => format!("`{path}` is missing"),
        _ => format!("cannot read `{path}`: {error}"),
    })?;
    if !fs::canonicalize(root).is_ok_and(|root| real.starts_with(root.join(folder))) {
        return Err(format!("`{path}` leads out of `{folder}` by a link"));
    }
    if !real.is_file() {
        return Err(format!("`{path}` is not a regular file"));
    }
    Ok(())
}
