//! Finds the files that use the names which some files define.
//!
//! The resolver says what each occurrence means. Where it cannot, as in a template, a name that is
//! distinctive enough is taken for the nearest of its definitions.

use std::collections::{BTreeMap, BTreeSet};

use proagent_base::text::first_few;
use proagent_view::Scopes;
use rayon::prelude::*;

use super::offered::{Offered, offered};
use super::{imports, is_in_code};
use crate::paths::{has_extension, parent, shared_names};
use crate::search::{Damaged, FileKind, Holder};
use crate::syntax::modules::{Ecosystem, Module, Modules, is_header};
use crate::syntax::resolve::{File, Meaning, Resolver};
use crate::syntax::tidy::span_at;
use crate::word_bounds::occurrences;
use crate::{Clock, Snapshot};

/// The most files whose names are read, and the most names that are looked for.
const MAX_FILES: usize = 300;
const MAX_NAMES: usize = 300;

/// The most files that are parsed for one name.
const MAX_HOLDERS: usize = 2000;

/// A name that more other files define says nothing about where it comes from.
const MAX_RIVALS: usize = 3;

/// The fields are those of `user` in the WIT package.
pub struct User {
    pub path: String,
    pub line: u32,
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Users {
    pub files: Vec<User>,
    pub problems: Vec<String>,
}

/// The files, other than `paths`, that use a name which one of those defines.
pub fn users(snapshot: &Snapshot, paths: &[&str], clock: &dyn Clock) -> Result<Users, Damaged> {
    let search =
        Search { resolver: Resolver::new(snapshot, clock), modules: Modules::new(&snapshot.view) };
    let definers = search.resolver.files(&paths[..paths.len().min(MAX_FILES)]);
    let mut names = Vec::from_iter(definers.iter().flat_map(|file| offered(file)));
    let mut problems = Vec::new();
    if paths.len() > MAX_FILES || names.len() > MAX_NAMES {
        problems.push("defines too many names to look for them all; ask about a part of it".into());
        names.sort_by_key(|name| !name.is_type);
        names.truncate(MAX_NAMES);
    }

    let own = BTreeSet::from_iter(paths.iter().copied());
    let (mut files, mut too_common) = (BTreeMap::new(), BTreeSet::new());
    for name in names.iter().take_while(|_| !clock.is_up()) {
        let mut holders = snapshot.search.holders(&name.text, None, &Scopes::default())?;
        holders.retain(|it| name.may_stand_in(&it.path) && !own.contains(&*it.path));
        // The index knows only words, in any case.
        let is_in = |(_, text): (String, String)| occurrences(&text, &name.text).next().is_some();
        let has_name = |it: &Holder| snapshot.source(&it.path).is_some_and(is_in);
        let holders: Vec<Holder> = holders.into_par_iter().filter(has_name).collect();
        let (found, is_whole) = search.lines_using(name, &holders);
        if !is_whole {
            too_common.insert(format!("`{}`", name.text));
        }
        for (path, line) in found {
            let new = User { path: path.clone(), line, names: Vec::new() };
            let user = files.entry(path).or_insert(new);
            user.line = user.line.min(line);
            if !user.names.contains(&name.text) {
                user.names.push(name.text.clone());
            }
        }
    }
    if !too_common.is_empty() {
        let names = first_few(too_common.into_iter());
        problems.push(format!("defines names too common to find all their users: {names}"));
    }
    Ok(Users { files: files.into_values().collect(), problems })
}

struct Search<'a> {
    resolver: Resolver<'a>,
    modules: Modules<'a>,
}

impl Search<'_> {
    /// The first line of each file that uses `name`, and whether every occurrence could be judged.
    fn lines_using(&self, name: &Offered, holders: &[Holder]) -> (Vec<(String, u32)>, bool) {
        let paths = Vec::from_iter(holders.iter().take(MAX_HOLDERS).map(|it| it.path.as_str()));
        let files = self.resolver.files(&paths);
        let rivals =
            Vec::from_iter(files.iter().filter(|it| name.has_rival_in(it)).map(|it| &*it.path));
        let mut is_whole = holders.len() <= MAX_HOLDERS;
        let mut found = Vec::new();
        for file in &files {
            let mut is_in_doubt = false;
            let in_code = occurrences(&file.text, &name.text).filter(|&at| {
                file.language.is_none()
                    || is_in_code(file, at) && file.definition_named_at(at as u32).is_none()
            });
            let mut uses = in_code.filter(|&at| {
                let verdict =
                    self.resolved(name, file, at).or_else(|| guessed(name, file, at, &rivals));
                is_in_doubt |= verdict.is_none();
                verdict == Some(true)
            });
            match uses.next() {
                Some(at) => found.push((file.path.clone(), file.lines().number_at(at))),
                None => is_whole &= !is_in_doubt,
            }
        }
        (found, is_whole)
    }

    /// Whether the word at `at` means `name`. None if the source does not tell.
    fn resolved(&self, name: &Offered, file: &File, at: usize) -> Option<bool> {
        match self.resolver.meaning(file, at as u32..(at + name.text.len()) as u32) {
            Meaning::Definitions(all) if all.iter().any(|it| it.file.path == name.path) => {
                Some(true)
            }
            // A header only announces what some other file defines.
            Meaning::Definitions(all) if all.iter().all(|it| is_header(&it.file.path)) => None,
            Meaning::Definitions(_) => Some(false),
            // Here only an import that leads to a whole folder leaves a name in doubt.
            _ if name.ecosystem.imports_all_it_uses() => {
                let holds_it = |folder: &String| name.path.starts_with(&format!("{folder}/"));
                let (imports, _) = imports::of(&self.modules, file);
                Some(imports.iter().any(|it| matches!(&it.on, Module::Folder(it) if holds_it(it))))
            }
            // An extension adds to a type that may well be a library's.
            Meaning::Other if file.parsed.statements.is_some() && !name.is_extension => Some(false),
            Meaning::Other | Meaning::Unknown => None,
        }
    }
}

/// Whether a word that was not resolved is taken for `name`. None if nothing would tell.
fn guessed(name: &Offered, file: &File, at: usize, rivals: &[&str]) -> Option<bool> {
    let before = &file.text[..at];
    let is_call = span_at(&file.parsed.calls, at as u32).is_some()
        || file.text[at + name.text.len()..].starts_with('(');
    let is_member = before.ends_with('.') || before.ends_with("->");
    let scope =
        before.strip_suffix("::").map(|it| it.rsplit(|c: char| !c.is_alphanumeric()).next());
    let is_spelled_out = name.qualifier.is_some() && scope == Some(name.qualifier.as_deref());
    let is_another = match name.ecosystem {
        Ecosystem::C => is_member && !name.is_type,
        Ecosystem::Go => name.is_member && !is_member,
        Ecosystem::Ruby => {
            name.is_type && !is_spelled_out && scope.is_some_and(|it| it != Some(""))
        }
        _ => false,
    };
    if is_another || name.is_plain() && name.is_callable && !is_call {
        return Some(false);
    }
    if rivals.len() > MAX_RIVALS || name.is_plain() && (name.is_member || !name.is_callable) {
        return None;
    }
    // A definition in a test is no rival outside tests.
    let is_test = |path: &str| FileKind::of(path, "") == FileKind::Test;
    let mut in_sight = rivals.iter().filter(|rival| !is_test(rival) || is_test(&file.path));
    let nearness = |path: &str| shared_names(path, &file.path);
    Some(is_spelled_out || in_sight.all(|rival| nearness(rival) <= nearness(&name.path)))
}

impl Offered {
    /// Whether a file is in the name's language, or is a template or a script that holds code in it.
    fn may_stand_in(&self, path: &str) -> bool {
        let others: &[&str] = match self.ecosystem {
            // A name in lower case stays in its package.
            Ecosystem::Go if !self.text.starts_with(char::is_uppercase) => {
                return parent(path) == parent(&self.path) && has_extension(path, &["go"]);
            }
            Ecosystem::C => &["def", "inc", "l", "y"],
            Ecosystem::CSharp => &["cshtml", "razor"],
            Ecosystem::Jvm => &["gradle", "jsp"],
            Ecosystem::Ruby => &["erb", "haml", "slim", ""],
            Ecosystem::Shell => &[""],
            _ => &[],
        };
        Ecosystem::of(path) == Some(self.ecosystem) || has_extension(path, others)
    }

    /// Whether another file defines the same name, as the same sort of thing.
    fn has_rival_in(&self, file: &File) -> bool {
        // A C++ class is defined in a header, and its methods elsewhere.
        let is_own_header = self.is_type && is_header(&file.path);
        let mut namesakes = file.definitions_of(&self.text).into_iter();
        !self.is_partial && !is_own_header && namesakes.any(|it| self.is_same_sort(&it))
    }
}
