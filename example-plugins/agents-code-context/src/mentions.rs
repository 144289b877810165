//! Finds the files and folders that a task names.

use crate::tree::Tree;
use crate::words::is_unspaced;
use crate::{lists, paths};

/// The most words of a task that are taken for paths. A pasted log can hold thousands.
const MAX_CANDIDATES: usize = 200;

/// The most spellings of those words that are looked up. Each costs a pass over the tree.
const MAX_LOOKUPS: usize = 600;

/// The most trailing names of an absolute path that are compared with the project's paths.
const MAX_PATH_NAMES: usize = 32;

const PUNCTUATION: &str = "\"'`,;<>|?!=*“”‘’«»，。、：？！（）";

#[derive(Default)]
pub struct Mentions {
    /// The files and folders, in the task's order.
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
        let mut lookups_left = MAX_LOOKUPS;
        for word in words().take(MAX_CANDIDATES) {
            // Brackets and Chinese may be part of a name, or may just stand beside one.
            let pieces = word.split(|c| "()[]".contains(c) || is_unspaced(c));
            let pieces = pieces.filter(|piece| looks_like_path(piece) && *piece != word);
            let mut resolved = None;
            for spelling in std::iter::once(word).chain(pieces).take(lookups_left) {
                lookups_left -= 1;
                resolved = resolve(without_position(spelling), tree);
                if resolved.is_some() {
                    break;
                }
            }
            match resolved {
                Some(path) => found.paths.push(path),
                None => found.is_outside |= word == task && leaves_project(word),
            }
        }
    }
    found.paths = lists::distinct(found.paths);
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
        return resolve_absolute(&path, tree);
    }
    let is_to_be_written = || {
        let folder = paths::parent(&path);
        let is_plausible = folder.contains('/') || !paths::extension(&path).is_empty();
        (is_plausible && !folder.is_empty() && tree.is_folder(folder)).then(|| path.clone())
    };
    tree.actual_case(&path)
        .or_else(|| only_ending_in(&path, tree.paths()))
        .or_else(is_to_be_written)
}

/// What an absolute path ends with. A traceback or a link spells it from wherever the checkout was.
fn resolve_absolute(path: &str, tree: &Tree) -> Option<String> {
    let starts = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
    let mut ends: Vec<&str> = starts.map(|start| &path[start..]).collect();
    ends.drain(..ends.len().saturating_sub(MAX_PATH_NAMES));
    // A bare name is too weak a sign.
    ends.pop();
    if let Some(end) = ends.iter().find(|end| tree.exists(end)) {
        return Some((*end).into());
    }
    // An installed package lacks the `src` that its repository has.
    let shortest = ends.last()?;
    let candidates: Vec<&str> = tree.paths().filter(|path| path.ends_with(shortest)).collect();
    ends.iter().find_map(|end| only_ending_in(end, candidates.iter().copied()))
}

/// The one path that ends with the names in `end`, unless there are several.
fn only_ending_in<'a>(end: &str, paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let end = format!("/{end}");
    let mut files = paths.filter(|path| path.ends_with(&end));
    match (files.next(), files.next()) {
        (Some(only), None) => Some(only.into()),
        _ => None,
    }
}
