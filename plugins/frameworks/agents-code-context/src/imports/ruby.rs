//! `require`, `require_relative`, `load` and `autoload` in Ruby.

use proagent_sdk::Outline;

use super::found::Found;
use super::{Endings, Imported};
use crate::paths;
use crate::tree::Tree;

/// The folders that gems and test runners put on the load path.
const LOAD_PATHS: [&str; 4] = ["lib", "spec", "test", ""];

/// Each path, after `./` if it starts from the file's folder.
pub fn scan(outline: &Outline, found: &mut Found) {
    for import in &outline.imports {
        let is_relative =
            ["require_relative", "__dir__"].iter().any(|it| import.statement.contains(it));
        found.add(&[if is_relative { "./" } else { "" }, &import.module], import.line);
    }
}

pub fn resolve(name: &str, file: &str, tree: &Tree, endings: &Endings) -> Vec<Imported> {
    let below = |folder: &str| tree.with_ending(&paths::join(folder, name)?, &[".rb", ""]);
    if name.starts_with('.') {
        return Vec::from_iter(
            below(paths::parent(file)).or_else(|| below("")).map(Imported::File),
        );
    }
    let path = format!("{}.rb", name.trim_end_matches(".rb"));
    // Elsewhere than at the root, a file beside the importer is not on the load path.
    let folders = paths::ancestors(paths::parent(file)).flat_map(|folder| {
        let names = LOAD_PATHS.iter().filter(move |name| !name.is_empty() || folder.is_empty());
        names.filter_map(move |name| paths::join(folder, name))
    });
    match folders.into_iter().find_map(|folder| tree.file(&paths::child(&folder, &path))) {
        Some(found) => vec![Imported::File(found)],
        None => endings.files(&format!("lib/{path}"), file),
    }
}
