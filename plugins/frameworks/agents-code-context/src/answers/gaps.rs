//! Words what an answer about edges could not see, so that silence is never taken for "none".

use std::collections::BTreeSet;

use proagent_sdk::Purpose;

use super::extent::{files_of, is_boundary};
use super::files::Linked;
use super::reply::Reply;
use crate::focus::Target;
use crate::graph::Direction;
use crate::language::Language;
use crate::links::Imported;
use crate::lists;
use crate::tree::FileId;

/// More files with gaps than this share one warning, so that they do not crowd out the others.
const MAX_SINGLE_WARNINGS: usize = 3;

/// The warnings about a target's edges in one direction. None if nothing can be missing.
pub fn of_target(reply: &Reply, target: &Target, way: Direction, linked: &Linked) -> Vec<String> {
    let tree = &reply.model.tree;
    let files: Vec<_> = files_of(reply, target).collect();
    if files.len() == tree.files.len() {
        return Vec::new();
    }
    let languages: BTreeSet<_> =
        files.iter().filter_map(|&it| Language::of(tree.path(it))).collect();
    let mut warnings = linked.users.warnings.clone();
    if way == Direction::Dependents {
        // A walk between boundaries can pass through any language.
        let is_boundary = is_boundary(reply, target);
        warnings.extend(unread_imports(reply, |file| {
            is_boundary || Language::of(tree.path(file)).is_some_and(|it| languages.contains(&it))
        }));
    } else {
        let reached = linked.imports.iter().filter_map(|(link, _)| match link.to {
            Imported::File(file) => Some(file),
            Imported::Folder(_) => None,
        });
        let read: BTreeSet<_> = files.iter().copied().chain(reached).collect();
        warnings.extend(unread_imports(reply, |file| read.contains(&file)));
        warnings.extend(unlisted_uses(languages));
    }
    match files[..] {
        [] => warnings.push(format!("`{}` does not exist, so nothing was analysed", target.path)),
        [only] if Language::of(tree.path(only)).is_none() && tree.path(only) == target.path => {
            warnings
                .push(format!("`{}` is in no language whose imports are followed", target.path));
        }
        _ => warnings.extend(other_languages(reply, &files)),
    }
    warnings
}

/// The warnings for an answer that shows the edges between boundaries, and no files.
pub fn of_boundaries(reply: &Reply) -> Vec<String> {
    let tree = &reply.model.tree;
    if reply.model.boundaries.all.len() == 1 {
        return Vec::new();
    }
    let mut warnings = unread_imports(reply, |_| true);
    // In these, a file needs no import even for one in another folder.
    let is_loose =
        |it: &Language| matches!(it, Language::CSharp | Language::Ruby | Language::Swift);
    warnings
        .extend(unlisted_uses(tree.paths().filter_map(Language::of).filter(is_loose).collect()));
    warnings.extend(other_languages(reply, &Vec::from_iter(0..tree.files.len())));
    warnings
}

/// The warnings about those files that `matter` whose imports were not all read.
pub fn unread_imports(reply: &Reply, matters: impl Fn(FileId) -> bool) -> Vec<String> {
    let gaps: Vec<_> =
        reply.graph().imports.gaps.iter().filter(|(file, _)| matters(*file)).collect();
    if gaps.len() <= MAX_SINGLE_WARNINGS {
        return gaps.into_iter().map(|(_, gap)| gap.warning.clone()).collect();
    }
    // A file that was not parsed at all matters more than one with a syntax error somewhere.
    let worst = gaps.iter().find(|(_, gap)| gap.failure.is_some()).unwrap_or(&gaps[0]);
    vec![format!(
        "{} source files were not parsed in full, so some imports may be missing; for one, {}",
        gaps.len(),
        worst.1.warning
    )]
}

fn unlisted_uses(languages: BTreeSet<Language>) -> Option<String> {
    let loose = languages.into_iter().filter(|it| !it.imports_all_it_uses());
    let names: Vec<_> = loose.map(Language::name).collect();
    (!names.is_empty()).then(|| {
        format!("what {} code uses without importing it was not analysed", names.join(", "))
    })
}

/// The warning about the source among `files` whose imports are not followed at all.
fn other_languages(reply: &Reply, files: &[FileId]) -> Option<String> {
    let tree = &reply.model.tree;
    let paths =
        files.iter().filter(|&&file| tree.files[file].size > 0).map(|&file| tree.path(file));
    let paths: Vec<String> =
        paths.filter(|it| Language::of(it).is_none()).map(String::from).collect();
    let purposes = match reply.project.purposes(&paths) {
        Ok(purposes) => purposes,
        Err(error) => return Some(format!("cannot tell which files are source: {error}")),
    };
    let sources = paths.iter().zip(purposes).filter(|(_, purpose)| *purpose == Purpose::Source);
    let sources: Vec<_> = sources.map(|(path, _)| path).collect();
    (!sources.is_empty()).then(|| {
        format!("source in other languages was not analysed: {}", lists::some_of(&sources))
    })
}
