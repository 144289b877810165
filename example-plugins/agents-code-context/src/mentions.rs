//! Finds the files and folders that a task names.

use crate::paths;
use crate::tree::Tree;
use crate::words::is_unspaced;

/// A pasted log can hold thousands of would-be paths, and each costs a pass over the tree.
const MAX_CANDIDATES: usize = 200;

const PUNCTUATION: &str = "\"'`,;<>|?!=*“”‘’«»，。、：？！（）";

#[derive(Default)]
pub struct Mentions {
    /// In the task's order.
    pub paths: Vec<String>,
    /// Whether the whole task is a path that leads out of the project. Within a sentence, `/login`
    /// is more often a route, and `../util` an import.
    pub is_outside: bool,
}

pub fn find(task: &str, tree: &Tree) -> Mentions {
    let task = task.trim().replace('\\', "/");
    let separates = |c: char| c.is_whitespace() || PUNCTUATION.contains(c);
    let looks_like_path =
        |word: &&str| word.trim_end_matches('.').contains(['/', '.']) || *word == "..";
    let words = || task.split(separates).filter(looks_like_path);
    // A plain word is taken for a folder only when it is set apart.
    let set_apart = std::iter::once(task.as_str()).chain(task.split('`').skip(1).step_by(2));

    let mut found = Mentions::default();
    found.paths.extend(set_apart.take(MAX_CANDIDATES).filter_map(|text| {
        let path = paths::join("", text).filter(|path| !path.is_empty() || text == ".")?;
        tree.actual_case(&path).filter(|_| !text.starts_with('/'))
    }));
    if found.paths.is_empty() || task.contains('`') {
        for word in words().take(MAX_CANDIDATES) {
            // Brackets and Chinese may be part of a name, or may just stand beside one.
            let pieces = word.split(|c| "()[]".contains(c) || is_unspaced(c));
            let mut spellings = std::iter::once(word).chain(pieces.filter(looks_like_path));
            match spellings.find_map(|word| resolve(without_position(word), tree)) {
                Some(path) => found.paths.push(path),
                None => found.is_outside |= word == task && leaves_project(word),
            }
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    found.paths.retain(|path| seen.insert(path.clone()));
    found
}

/// Drops a line number, an anchor or the full stop of a sentence.
fn without_position(word: &str) -> &str {
    let word = word.rsplit_once(":/").map_or(word, |(start, _)| &word[start.len() + 1..]);
    word.split([':', '#']).next().unwrap_or(word).trim_end_matches('.')
}

fn leaves_project(word: &str) -> bool {
    let is_absolute = word.starts_with(['/', '~']) || word.get(1..3) == Some(":/");
    is_absolute || paths::join("", word).is_none()
}

fn resolve(word: &str, tree: &Tree) -> Option<String> {
    let word = word.strip_prefix("/workspace/").unwrap_or(word);
    let path = paths::join("", word).filter(|path| !path.is_empty())?;
    if word.starts_with('/') {
        // A traceback or a link spells the path from wherever the checkout was.
        let ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let ends = std::iter::once(path.as_str()).chain(ends).filter(|end| end.contains('/'));
        // An installed package lacks the `src` that its repository has.
        let below = || ends.clone().find_map(|end| only_ending_in(end, tree));
        return ends.clone().find(|end| tree.exists(end)).map(String::from).or_else(below);
    }
    let is_to_be_written = || {
        let folder = paths::parent(&path);
        let is_plausible = folder.contains('/') || !paths::extension(&path).is_empty();
        (is_plausible && !folder.is_empty() && tree.is_folder(folder)).then(|| path.clone())
    };
    tree.actual_case(&path).or_else(|| only_ending_in(&path, tree)).or_else(is_to_be_written)
}

fn only_ending_in(end: &str, tree: &Tree) -> Option<String> {
    let end = format!("/{end}");
    let mut files = tree.paths().filter(|path| path.ends_with(&end));
    files.next().filter(|_| files.next().is_none()).map(String::from)
}
