//! Which of the project's files each file depends on, by its imports and by the names that it uses.

mod imports;
mod offered;
mod users;

use std::collections::BTreeMap;

pub use users::{User, Users, users};

use super::modules::{Ecosystem, Module, Modules};
use super::resolve::{File, Meaning, Resolver};
use super::tidy::span_at;
use super::{ParsedFile, Source};
use crate::word_bounds::is_word_char;
use crate::{Clock, Snapshot};

/// The fields are those of `dependency` in the WIT package.
pub struct Dependency {
    /// Never `Outside`.
    pub on: Module,
    pub line: u32,
    pub is_declaration: bool,
    pub names: Vec<String>,
}

/// The fields are those of `file-dependencies` in the WIT package.
#[derive(Default)]
pub struct FileDependencies {
    pub path: String,
    pub is_parsed: bool,
    pub problem: Option<String>,
    pub manifest_problems: Vec<String>,
    pub dependencies: Vec<Dependency>,
}

/// Finds the dependencies of many files, which share what is read of manifests.
pub struct Finder<'a> {
    snapshot: &'a Snapshot,
    clock: &'a dyn Clock,
    modules: Modules<'a>,
}

impl<'a> Finder<'a> {
    pub fn new(snapshot: &'a Snapshot, clock: &'a dyn Clock) -> Self {
        Self { snapshot, clock, modules: Modules::new(&snapshot.view) }
    }

    /// One for each source, in order. Going `by_name` too needs the index.
    pub fn of(&self, sources: Vec<Source>, by_name: bool) -> Vec<FileDependencies> {
        let resolver = Resolver::new(self.snapshot, self.clock);
        let of_file = |file: ParsedFile| {
            let mut found = self.by_imports(&file);
            if by_name && Ecosystem::of(&file.path).is_some_and(|it| !it.imports_all_it_uses()) {
                for file in resolver.files(&[&file.path]) {
                    add_by_name(&resolver, &file, &mut found.dependencies);
                }
            }
            found
        };
        self.snapshot.syntax.parse(sources, self.clock).into_iter().map(of_file).collect()
    }

    fn by_imports(&self, file: &ParsedFile) -> FileDependencies {
        let (dependencies, is_whole) = imports::of(&self.modules, file);
        let problem = if file.language.is_some() && Ecosystem::of(&file.path).is_none() {
            Some("is in no language whose imports are followed".into())
        } else if !is_whole {
            Some("has imports that were not followed: too long or too many".into())
        } else {
            file.problem.clone()
        };
        FileDependencies {
            path: file.path.clone(),
            is_parsed: file.language.is_some(),
            problem,
            manifest_problems: self.modules.problems(&file.path),
            dependencies,
        }
    }
}

/// Adds the files that define the names in `file`, unless it imports those very files.
fn add_by_name(resolver: &Resolver, file: &File, dependencies: &mut Vec<Dependency>) {
    let (lines, mut found, mut at) = (file.lines(), BTreeMap::new(), 0);
    for piece in file.text.split_inclusive(|c| !is_word_char(c)) {
        let (start, word) = (at, piece.trim_end_matches(|c| !is_word_char(c)));
        at += piece.len();
        if word.is_empty() || !is_in_code(file, start) {
            continue;
        }
        let meaning = resolver.meaning(file, start as u32..(start + word.len()) as u32);
        let Meaning::Definitions(symbols) = meaning else { continue };
        for symbol in symbols.iter().filter(|symbol| symbol.file != *file) {
            let (_, names): &mut (u32, Vec<String>) = found
                .entry(symbol.file.path.clone())
                .or_insert((lines.number_at(start), Vec::new()));
            if !names.iter().any(|name| name == word) {
                names.push(word.into());
            }
        }
    }
    for (path, (line, names)) in found {
        let on = Module::File(path);
        if dependencies.iter().all(|known| known.on != on) {
            dependencies.push(Dependency { on, line, is_declaration: false, names });
        }
    }
}

fn is_in_code(file: &ParsedFile, offset: usize) -> bool {
    [&file.parsed.comments, &file.parsed.strings]
        .iter()
        .all(|it| span_at(it, offset as u32).is_none())
}
