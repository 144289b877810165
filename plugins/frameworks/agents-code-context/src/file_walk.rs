//! Follows the imports between files, nearest first.

use std::collections::{HashMap, HashSet};

use crate::language::Language;
use crate::links::{Imported, Link};
use crate::paths;
use crate::tree::{FileId, Tree};

/// A link that a walk took, and its distance from the start, from 1.
pub type Hop<'a> = (&'a Link, u32);

/// Where a walk starts.
pub struct Start<'a> {
    /// The file or folder.
    pub path: &'a str,
    /// Its files, in order.
    pub files: &'a [FileId],
}

/// The first link from each file that imports `start`, directly or within `hops`. `users` are known
/// to depend on it without an import, so the walk goes on from them too.
pub fn importers<'a>(
    links: &'a [Link],
    tree: &Tree,
    start: &Start,
    users: &[FileId],
    hops: u32,
) -> Vec<Hop<'a>> {
    let mut arriving: HashMap<&Imported, Vec<usize>> = HashMap::new();
    for (position, link) in links.iter().enumerate() {
        arriving.entry(&link.to).or_default().push(position);
    }
    let is_start = |file: FileId| start.files.binary_search(&file).is_ok();
    let leads_to_start = |to: &Imported| match to {
        Imported::File(file) => is_start(*file),
        Imported::Folder(folder) => {
            paths::is_within(folder, start.path) && tree.at(folder).any(is_start)
        }
    };
    let mut next: Vec<usize> =
        arriving.extract_if(|to, _| leads_to_start(to)).flat_map(|(_, it)| it).collect();
    let mut reached: HashSet<FileId> = start.files.iter().copied().collect();

    let mut taken = Vec::new();
    for hop in 1..=hops {
        next.sort_unstable();
        let mut files = Vec::new();
        for link in next.drain(..).map(|position| &links[position]) {
            if reached.insert(link.from) {
                taken.push((link, hop));
            }
            files.extend((!link.is_declaration).then_some(link.from));
        }
        if hop == 1 {
            reached.extend(users);
            files.extend(users);
        }
        for file in files {
            let package = go_package(tree.path(file)).map(|it| Imported::Folder(it.into()));
            for imported in package.into_iter().chain([Imported::File(file)]) {
                next.extend(arriving.remove(&imported).unwrap_or_default());
            }
        }
        if next.is_empty() {
            break;
        }
    }
    taken
}

/// The first link to each file or package that `start` imports, directly or within `hops`.
pub fn imported<'a>(links: &'a [Link], tree: &Tree, start: &Start, hops: u32) -> Vec<Hop<'a>> {
    let is_inside = |to: &Imported| match to {
        Imported::File(file) => start.files.binary_search(file).is_ok(),
        Imported::Folder(folder) => paths::is_within(folder, start.path),
    };
    let mut files = start.files.to_vec();
    let mut reached = HashSet::new();
    let mut taken = Vec::new();
    for hop in 1..=hops {
        files.sort_unstable();
        for file in std::mem::take(&mut files) {
            let first = links.partition_point(|link| link.from < file);
            for link in links[first..].iter().take_while(|link| link.from == file) {
                if is_inside(&link.to) || !reached.insert(&link.to) {
                    continue;
                }
                taken.push((link, hop));
                match &link.to {
                    Imported::File(file) => files.push(*file),
                    Imported::Folder(folder) => {
                        let is_member =
                            |&file: &FileId| go_package(tree.path(file)) == Some(folder);
                        files.extend(tree.at(folder).filter(is_member));
                    }
                }
            }
        }
        if files.is_empty() {
            break;
        }
    }
    taken
}

/// The folder whose importers get this file. Only Go imports a folder as a whole.
fn go_package(path: &str) -> Option<&str> {
    let is_built_in = Language::of(path) == Some(Language::Go) && !path.ends_with("_test.go");
    is_built_in.then(|| paths::parent(path))
}
