//! `source` in shell scripts.

use super::Module;
use super::files::{Files, without_dots};
use crate::paths::{ancestors, follow, parent};

/// Takes what follows the last variable or command, as in `$(dirname "$0")/lib.sh`, from the
/// script's folder or one above it. Failing that, it is the end of a path.
pub fn find(files: &Files, from: &str, written: &str) -> Vec<Module> {
    let written = written.replace(['"', '\''], "");
    if written.starts_with(['/', '~']) || written.starts_with("$HOME/") {
        return vec![Module::Outside];
    }
    let path = match written.rfind(['$', ')', '}', '`']) {
        Some(computed) => written[computed..].split_once('/').map_or("", |(_, path)| path),
        None => &written,
    };
    match ancestors(parent(from)).filter_map(|it| follow(it, path)).find(|it| files.has(it)) {
        Some(found) => vec![Module::File(found)],
        None => files.files_ending(without_dots(path), from),
    }
}
