//! Finds the files that a text's paths mean. A traceback's paths begin on another machine, and
//! people type only the end of one, so it is the ends that are compared.

use proagent_view::{Listing, Scopes};
use rustc_hash::FxHashMap;

use super::frames::{Frame, frames};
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

pub fn citations(listing: &Listing, text: &str, scopes: &Scopes) -> Vec<Citation> {
    let frames = frames(text);
    let mut by_name: FxHashMap<&str, Vec<&str>> =
        frames.iter().map(|frame| (file_name(&frame.path), Vec::new())).collect();
    if by_name.is_empty() {
        return Vec::new();
    }
    for file in &listing.files {
        if let Some(paths) = by_name.get_mut(file_name(&file.path)) {
            paths.extend(Some(&*file.path).filter(|path| scopes.contains(path)));
        }
    }
    let mut found: Vec<Citation> = Vec::new();
    for frame in &frames {
        for citation in resolve(frame, &by_name[file_name(&frame.path)]) {
            if found.len() == MAX_CITATIONS {
                return found;
            } else if !found.contains(&citation) {
                found.push(citation);
            }
        }
    }
    found
}

/// Those of `paths`, which have the frame's file name, that agree furthest with its folders.
fn resolve(frame: &Frame, paths: &[&str]) -> Vec<Citation> {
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
