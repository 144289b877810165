//! Finds the files that use a file without importing it, by the names that it defines.
//!
//! Names are matched as text. So [`names`] picks those that say where they come from, and [`sight`]
//! drops the lines that mean something else by them.

mod names;
mod sight;

use std::collections::BTreeMap;

use names::Name;
use proagent_sdk::{Project, Result, Role, Usage};
use sight::Sight;

use crate::file_walk::Start;
use crate::imports::{Imported, Link};
use crate::language::{self, Language};
use crate::tree::{FileId, Tree};
use crate::{lists, paths};

/// The most files whose names are read, and the most names that are looked for. Each name is a
/// search of the project.
const MAX_FILES: usize = 300;
const MAX_NAMES: usize = 300;

/// The most lines that are read for one name.
const MAX_REFERENCES: u32 = 20_000;

/// The most namesakes that the host gives.
const MAX_DEFINITIONS: u32 = 1000;

/// A name that more other files define says nothing about where it comes from.
const MAX_RIVALS: usize = 3;

/// A file that uses some of the names.
pub struct User {
    /// The first line that does.
    pub line: u32,
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Users {
    pub files: BTreeMap<FileId, User>,
    /// Whether any of the files can be used without an import of it.
    pub was_needed: bool,
    /// What was not looked for.
    pub warnings: Vec<String>,
}

/// The files outside `start` that use a name that it defines.
pub fn users(project: &Project, tree: &Tree, links: &[Link], start: &Start) -> Result<Users> {
    let mut users = Users::default();
    let definers = definers(tree, links, start);
    users.was_needed = !definers.is_empty();

    let mut names = Vec::new();
    for outline in project.outlines(&definers[..definers.len().min(MAX_FILES)])? {
        names.extend(names::offered(&outline));
    }
    let subject = paths::display(start.path);
    if definers.len() > MAX_FILES || names.len() > MAX_NAMES {
        users.warnings.push(format!(
            "`{subject}` defines too many names to look for them all; ask about a part of it"
        ));
        names.sort_by_key(|name| !name.is_type);
        names.truncate(MAX_NAMES);
    }

    let (mut sight, mut passed_over) = (Sight::new(project, tree, links), Vec::new());
    for name in &names {
        if name.is_too_plain() {
            passed_over.push(&name.text);
            continue;
        }
        let usage = project.references(&name.text, &name.scopes(), MAX_REFERENCES, false)?;
        let rivals = rivals(project, tree, name, &usage)?;
        let is_ambiguous = rivals.len() > MAX_RIVALS && !name.has_package();
        let is_cut = usage.references.len() == MAX_REFERENCES as usize
            || usage.files.iter().any(|it| it.unsorted > 0 && name.language.may_stand_in(&it.path));
        if is_ambiguous || is_cut {
            passed_over.push(&name.text);
        }
        for reference in usage.references.iter().filter(|_| !is_ambiguous) {
            let Some(file) = tree.file(&reference.path) else { continue };
            let is_known = users.files.get(&file).is_some_and(|it| it.names.contains(&name.text));
            if !is_known
                && matches!(reference.role, Role::Call | Role::Import | Role::Use)
                && start.files.binary_search(&file).is_err()
                && sight.means(name, reference, file, &rivals)
            {
                let user =
                    users.files.entry(file).or_insert(User { line: u32::MAX, names: Vec::new() });
                user.line = user.line.min(reference.line);
                user.names.push(name.text.clone());
            }
        }
    }
    if !passed_over.is_empty() {
        let names = lists::some_of(&lists::distinct(passed_over));
        users
            .warnings
            .push(format!("`{subject}` defines names too common to find all their users: {names}"));
    }
    Ok(users)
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

/// The other files that define the same name, as the same sort of thing.
fn rivals(project: &Project, tree: &Tree, name: &Name, usage: &Usage) -> Result<Vec<String>> {
    let is_other = |path: &str| {
        // A C++ class is defined in a header, and its methods elsewhere.
        let is_own_header = name.is_type && language::is_header(path);
        path != name.path
            && Language::of(path) == Some(name.language)
            && tree.file(path).is_some()
            && !is_own_header
    };
    let defining = usage.files.iter().filter(|it| it.definitions > 0 && is_other(&it.path));
    let scopes: Vec<String> = defining.map(|it| it.path.clone()).collect();
    if scopes.is_empty() || name.is_partial {
        return Ok(Vec::new());
    }
    let mut namesakes = project.definitions(&name.text, &scopes, MAX_DEFINITIONS)?;
    namesakes.retain(|it| name.is_same_sort(it));
    Ok(lists::distinct(namesakes.into_iter().map(|it| it.path).collect()))
}
