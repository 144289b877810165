//! Finds the files and folders that a task names. The host cites the files, and this adds what it
//! does not know: folders, files that are yet to be written, and paths in the wrong case.

use proagent_sdk::{Project, Query, Result};

use crate::tree::Tree;
use crate::{lists, paths};

/// The most words of a task that are looked up. A pasted log can hold thousands, and each costs a
/// pass over the tree.
const MAX_CANDIDATES: usize = 200;

/// The most trailing names of an absolute path that are compared with the project's paths.
const MAX_PATH_NAMES: usize = 32;

pub struct Mentions {
    /// What the task sets apart, then the files, then the rest.
    pub paths: Vec<String>,
    /// Whether the whole task is a path that leads out of the project. Within a sentence, `/login`
    /// is more often a route, and `../util` an import.
    pub is_outside: bool,
}

pub fn find(project: &Project, query: &Query, tree: &Tree) -> Result<Mentions> {
    let task = query.task.trim().replace('\\', "/");
    // A plain word is taken for a folder only when it is set apart.
    let set_apart = std::iter::once(task.as_str()).chain(task.split('`').skip(1).step_by(2));
    let mut found = Vec::from_iter(set_apart.take(MAX_CANDIDATES).filter_map(|text| {
        let path = paths::join("", text).filter(|path| !path.is_empty() || text == ".")?;
        tree.actual_case(&path).filter(|_| !text.starts_with('/'))
    }));
    if found.is_empty() || task.contains('`') {
        let named = project.paths_named(query)?;
        found.extend(named.files.into_iter().filter(|path| tree.exists(path)));
        found.extend(named.others.iter().take(MAX_CANDIDATES).filter_map(|word| {
            // Chinese may be part of a name, or may just stand beside one.
            let mut pieces = word.split(|c: char| !c.is_ascii()).filter(|it| it != word);
            resolve(word, tree)
                .or_else(|| resolve(pieces.find(|it| it.contains(['/', '.']))?, tree))
        }));
    }
    let is_outside =
        found.is_empty() && !task.contains(char::is_whitespace) && leaves_project(&task);
    Ok(Mentions { paths: lists::distinct(found), is_outside })
}

fn leaves_project(word: &str) -> bool {
    let is_absolute =
        word.starts_with('/') || word.starts_with("~/") || word.get(1..3) == Some(":/");
    is_absolute || paths::join("", word).is_none()
}

fn resolve(word: &str, tree: &Tree) -> Option<String> {
    let word = word.strip_prefix("/workspace/").unwrap_or(word);
    let path = paths::join("", word).filter(|path| !path.is_empty())?;
    if word.starts_with('/') {
        // It is spelled from wherever the checkout was. A bare name is too weak a sign.
        let ends = path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([&*path]);
        return ends
            .take(MAX_PATH_NAMES)
            .skip(1)
            .filter(|end| tree.exists(end))
            .last()
            .map(String::from);
    }
    // The host also counts the namesakes that this framework ignores.
    let only_file = || {
        let mut files = tree.paths().filter(|file| paths::ends_with(file, &path));
        files.next().filter(|_| files.next().is_none()).map(String::from)
    };
    let folder = paths::parent(&path);
    let is_plausible = folder.contains('/') || !paths::extension(&path).is_empty();
    let is_to_be_written = is_plausible && !folder.is_empty() && tree.is_folder(folder);
    tree.actual_case(&path).or_else(only_file).or_else(|| is_to_be_written.then(|| path.clone()))
}
