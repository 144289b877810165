//! Asks the host which files use a target's names, where its users need not import it.

use std::collections::BTreeMap;

use proagent_sdk::{Project, Result, User};

use crate::file_walk::Start;
use crate::language::{self, Language};
use crate::links::{Imported, Link};
use crate::paths;
use crate::tree::{FileId, Tree};

#[derive(Default)]
pub struct Users {
    pub files: BTreeMap<FileId, User>,
    /// Whether any of the files can be used without an import of it.
    pub was_needed: bool,
    /// What was not looked for.
    pub warnings: Vec<String>,
}

/// The files outside `start` that use a name that it defines.
pub fn find(project: &Project, tree: &Tree, links: &[Link], start: &Start) -> Result<Users> {
    let definers = definers(tree, links, start);
    if definers.is_empty() {
        return Ok(Users::default());
    }
    let (found, subject) = (project.users(&definers)?, paths::display(start.path));
    let files = found.files.into_iter().filter_map(|user| Some((tree.file(&user.path)?, user)));
    Ok(Users {
        files: files.filter(|(file, _)| start.files.binary_search(file).is_err()).collect(),
        was_needed: true,
        warnings: found.problems.iter().map(|it| format!("`{subject}` {it}")).collect(),
    })
}

/// The paths of those files in `start` whose users do not all import them.
fn definers(tree: &Tree, links: &[Link], start: &Start) -> Vec<String> {
    let is_file = tree.file(start.path).is_some();
    let is_in_imported_folder = |path: &str| {
        links
            .iter()
            .any(|it| matches!(&it.to, Imported::Folder(folder) if paths::is_within(path, folder)))
    };
    let needs_names = |path: &&str| match Language::of(path) {
        None => false,
        _ if !is_file && tree.is_for_tests(path) => false,
        // A whole package is always imported, and a header is always included.
        Some(Language::Go) => is_file,
        Some(Language::C) => !language::is_header(path),
        Some(language) if language.imports_all_it_uses() => is_file && is_in_imported_folder(path),
        Some(_) => true,
    };
    start.files.iter().map(|&file| tree.path(file)).filter(needs_names).map(String::from).collect()
}
