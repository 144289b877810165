//! `require`, `require_relative`, `load` and `autoload` in Ruby.

use proagent_view::join;

use super::Module;
use super::files::Files;
use crate::paths::{ancestors, follow, parent};

/// The folders that gems and test runners put on the load path.
const LOAD_PATHS: [&str; 3] = ["lib", "spec", "test"];

/// `written` starts with `./` if it is known to lead from the file's folder.
pub fn find(files: &Files, from: &str, written: &str) -> Vec<Module> {
    if written.starts_with('.') {
        let below = |folder: &str| files.with_ending(&follow(folder, written)?, &[".rb", ""]);
        return Vec::from_iter(below(parent(from)).or_else(|| below("")).map(Module::File));
    }
    let path = format!("{}.rb", written.trim_end_matches(".rb"));
    // Elsewhere than at the root, a file beside the importer is not on the load path.
    let folders = ancestors(parent(from)).flat_map(|it| LOAD_PATHS.map(|name| join(it, name)));
    match folders.chain([String::new()]).map(|it| join(&it, &path)).find(|it| files.has(it)) {
        Some(found) => vec![Module::File(found)],
        None => files.files_ending(&format!("lib/{path}"), from),
    }
}
