//! Finds the files that a text's paths mean. A traceback's paths begin on another machine, and
//! people type only the end of one, so it is the ends that are compared.

use proagent_view::{Scopes, View};
use rustc_hash::FxHashMap;

use super::frames::{Frame, frames};
use super::origin::{InLibrary, compiled_from, is_built};
use crate::paths::file_name;

const MAX_CITATIONS: usize = 100;

/// How sure a match is where the text gives folders, and they differ from the file's.
const OTHER_FOLDERS: f32 = 0.2;

/// The fields are those of `citation` in the WIT package.
#[derive(PartialEq)]
pub struct Citation {
    pub path: String,
    pub lines: Option<[u32; 2]>,
    pub function: Option<String>,
    pub certainty: f32,
}

pub fn citations(view: &View, text: &str, scopes: &Scopes) -> Vec<Citation> {
    let frames = frames(text);
    let mut by_stem: FxHashMap<&str, Vec<&str>> =
        frames.iter().map(|frame| (stem(&frame.path), Vec::new())).collect();
    if by_stem.is_empty() {
        return Vec::new();
    }
    for file in &view.listing().files {
        if let Some(paths) = by_stem.get_mut(stem(&file.path)) {
            paths.extend(Some(&*file.path).filter(|path| scopes.contains(path)));
        }
    }
    let mut found: Vec<Citation> = Vec::new();
    for frame in &frames {
        for citation in resolve(view, frame, &by_stem[stem(&frame.path)]) {
            if found.len() == MAX_CITATIONS {
                return found;
            } else if !found.contains(&citation) {
                found.push(citation);
            }
        }
    }
    found
}

/// A file's name without its extension.
fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Those of `paths`, which have the frame's stem, that it may mean.
fn resolve(view: &View, frame: &Frame, paths: &[&str]) -> Vec<Citation> {
    let library = InLibrary::of(&frame.path);
    let mut paths = paths.to_vec();
    paths.retain(|path| library.as_ref().is_none_or(|it| it.may_be(view, path)));
    let of_that_name = paths.iter().copied().filter(|it| file_name(it) == file_name(&frame.path));
    let found = best_agreeing(frame, &Vec::from_iter(of_that_name));
    let is_in_source = found.iter().any(|it| it.certainty > OTHER_FOLDERS && !is_built(&it.path));
    // A path that is typed alone means just that file.
    if is_in_source || frame.function.is_none() && (!found.is_empty() || frame.lines.is_none()) {
        return found;
    }
    // The lines of compiled code are not those of its source.
    let sources = compiled_from(&frame.path, &paths);
    let certainty = 1.0 / sources.len() as f32;
    let cite = |path: &str| Citation {
        path: path.into(),
        lines: None,
        function: frame.function.clone(),
        certainty,
    };
    if sources.is_empty() { found } else { sources.into_iter().map(cite).collect() }
}

/// Those of `paths`, which have the frame's file name, that agree furthest with its folders.
fn best_agreeing(frame: &Frame, paths: &[&str]) -> Vec<Citation> {
    let typed = || frame.path.rsplit('/').filter(|name| !matches!(*name, "" | "." | ".."));
    let agreement = |path: &str| {
        let agreed = path.rsplit('/').zip(typed()).take_while(|(own, typed)| own == typed).count();
        let is_whole = agreed == path.split('/').count();
        // A bare file name may well mean the one at the top, but as well any other.
        (agreed, is_whole && typed().nth(1).is_some())
    };
    let Some((agreed, is_whole)) = paths.iter().map(|path| agreement(path)).max() else {
        return Vec::new();
    };
    let best: Vec<&&str> = paths.iter().filter(|it| agreement(it) == (agreed, is_whole)).collect();
    let is_contradicted = agreed == 1 && !is_whole && typed().count() > 1;
    let certainty = if is_contradicted { OTHER_FOLDERS } else { 1.0 } / best.len() as f32;
    let cite = |path: &&str| Citation {
        path: (*path).into(),
        lines: frame.lines,
        function: frame.function.clone(),
        certainty,
    };
    best.into_iter().take(MAX_CITATIONS).map(cite).collect()
}
