//! Finds the definitions that the most files use, which are what a newcomer should meet first.

use proagent_base::storage::MIB;
use proagent_view::{ListedFile, Scopes};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{Definition, Source};
use super::name::{package, qualifier_before};
use crate::outline::{Kind, is_comment};
use crate::paths::{self, extension, file_name, subject};
use crate::search::words::{each_word, parts};
use crate::search::{Damaged, FileKind};
use crate::word_bounds::occurrences;
use crate::{Clock, Snapshot};

/// How much source is read inside the scopes, and how much outside them. Of more, a sample is.
const SAMPLE_BYTES: u64 = 12 * MIB;

/// The most words that are looked up in the index, and the most files that are parsed.
const MAX_LOOKUPS: usize = 3000;
const MAX_CANDIDATES: usize = 120;

/// A name that more files than this define says nothing of any one of them, unless one is named for it.
const MAX_DEFINERS: usize = 3;

/// A name that the index has a definition of.
struct Candidate<'a> {
    name: &'a str,
    path: String,
    users: usize,
}

/// Each definition with its path and how many files use it, the most used first.
pub fn landmarks(
    snapshot: &Snapshot,
    scopes: &Scopes,
    limit: usize,
    clock: &dyn Clock,
) -> Result<Vec<(String, Definition, usize)>, Damaged> {
    let _span = tracing::debug_span!("landmarks").entered();
    let sources = sample(snapshot, scopes, clock);
    let words: Vec<FxHashSet<&str>> = sources.par_iter().map(|(_, text)| words_of(text)).collect();
    let mut users: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (file, words) in words.iter().enumerate() {
        words.iter().for_each(|word| users.entry(word).or_default().push(file));
    }
    let is_in_scope = |&file: &usize| scopes.contains(&sources[file].0);
    let mut common: Vec<(&str, Vec<usize>)> = users.into_iter().collect();
    common.retain(|(_, files)| files.len() > 1 && files.iter().any(is_in_scope));
    common.sort_by_key(|(word, files)| (std::cmp::Reverse(files.len()), *word));

    let mut candidates = Vec::new();
    // One file defines many names, and is read only once.
    let mut go_packages: FxHashMap<String, Option<String>> = FxHashMap::default();
    for (name, files) in common.iter().take(MAX_LOOKUPS).take_while(|_| !clock.is_up()) {
        let mut definers = snapshot.search.definers(name)?;
        if definers.len() > MAX_DEFINERS {
            definers.retain(|path| is_named_for(name, path));
        }
        for path in
            definers.iter().filter(|it| definers.len() <= MAX_DEFINERS && scopes.contains(it))
        {
            let go_package =
                &*go_packages.entry(path.clone()).or_insert_with(|| go_package(snapshot, path));
            let uses = |&&file: &&usize| match go_package {
                Some(package) => uses_in_go(name, path, package, &sources[file]),
                None => {
                    is_nearest(path, &definers, &sources[file].0)
                        && uses(name, path, &sources[file])
                }
            };
            candidates.push(Candidate {
                name,
                path: path.clone(),
                users: files.iter().filter(uses).count(),
            });
        }
    }
    candidates.retain(|candidate| candidate.users > 0);
    candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.users));
    candidates.truncate(MAX_CANDIDATES.max(2 * limit));

    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    for batch in candidates.chunks(limit.max(1)) {
        let paths: FxHashSet<&str> = batch.iter().map(|it| it.path.as_str()).collect();
        let files = snapshot.parse_paths(&Vec::from_iter(paths), clock);
        for Candidate { name, path, users } in batch {
            let file = files.iter().find(|file| file.path == *path);
            let mut named = file.into_iter().flat_map(|file| file.definitions_of(name));
            if let Some(definition) =
                named.find(|it| is_landmark(it, path)).filter(|_| seen.insert(*name))
            {
                found.push((path.clone(), definition, *users));
            }
        }
        if found.len() >= limit {
            break;
        }
    }
    found.truncate(limit);
    Ok(found)
}

/// A member's name means nothing without its type, which matching by name cannot tell.
fn is_landmark(definition: &Definition, path: &str) -> bool {
    !is_private(definition, path)
        && !definition.is_member
        && !definition.is_test
        && (definition.kind != Kind::Variable || !definition.is_guess)
        && !definition.is_declaration
        && !matches!(definition.kind, Kind::Module | Kind::Field | Kind::Method)
}

/// Whether other modules cannot use a definition, so that their word of that name is something else.
fn is_private(Definition { name, signature, .. }: &Definition, path: &str) -> bool {
    match extension(path) {
        "go" => !name.starts_with(char::is_uppercase),
        "rs" => !signature.starts_with("pub") && !signature.starts_with("macro_rules"),
        "ts" | "tsx" | "mts" | "mjs" => !signature.starts_with("export"),
        "c" | "cc" | "cpp" => signature.starts_with("static") || signature.starts_with('#'),
        _ => signature.starts_with("private") || signature.starts_with("local "),
    }
}

/// Whether `path` is the file of the type `name`.
fn is_named_for(name: &str, path: &str) -> bool {
    name.starts_with(char::is_uppercase) && subject(path).eq_ignore_ascii_case(name)
}

/// Whether none of the `definers` shares more folders with `user` than `definer` does.
fn is_nearest(definer: &str, definers: &[String], user: &str) -> bool {
    let shared =
        |path: &str| path.split('/').zip(user.split('/')).take_while(|(a, b)| a == b).count();
    definers.iter().all(|other| shared(other) <= shared(definer))
}

/// Whether a file that has the word `name` may be taken to use the one that `definer` has.
fn uses(name: &str, definer: &str, (user, text): &Source) -> bool {
    let (folders, _) = paths::split(definer);
    let modules = [subject(definer), file_name(folders)];
    // One plain word could be anything, unless the user takes it from its module.
    let is_taken_from = |module: &&str| {
        let ways =
            [format!("{module}.{name}"), format!("{module}::{name}"), format!("{module} import")];
        !module.is_empty() && ways.iter().any(|way| text.contains(way))
    };
    let is_distinctive = parts(name).nth(1).is_some() || is_named_for(name, definer);
    user != definer
        && (is_distinctive || modules.iter().any(is_taken_from))
        && !is_of_another_crate(name, definer, user, text)
}

/// The package of a Go file. None for any other file.
fn go_package(snapshot: &Snapshot, path: &str) -> Option<String> {
    if extension(path) != "go" {
        return None;
    }
    package(&snapshot.source(path)?.1).pop()
}

/// The same as [`uses`], for a name in Go. It stands bare within its folder, and behind its `package`
/// elsewhere.
fn uses_in_go(name: &str, definer: &str, package: &str, (user, text): &Source) -> bool {
    let [own_folder, users_folder] = [definer, user].map(|it| it.rsplit_once('/').map(|it| it.0));
    let is_use = |at: usize| {
        if own_folder != users_folder {
            return qualifier_before(text, at) == Some(package);
        }
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_field = before.ends_with('\t') && after.starts_with([' ', ':']);
        let is_method = before.ends_with(") ") && after.starts_with('(');
        !before.ends_with('.') && !before.ends_with("// ") && !is_field && !is_method
    };
    user != definer && extension(user) == "go" && occurrences(text, name).any(is_use)
}

/// Whether Rust code has `name` only behind modules that do not lead to `definer`, as in `io::ErrorKind`.
fn is_of_another_crate(name: &str, definer: &str, user: &str, text: &str) -> bool {
    if extension(definer) != "rs" {
        return false;
    }
    let definer = definer.replace('-', "_");
    // A program takes from its own library by the package's name, which may be in no path.
    let is_program = user.ends_with("src/main.rs") || user.contains("src/bin/");
    let may_be_own_library =
        |module: &str| is_program && module != "std" && text.contains(&format!("use {module}::"));
    let is_foreign = |module: &str| {
        !["crate", "super"].contains(&module)
            && !definer.contains(module)
            && !may_be_own_library(module)
    };
    let mut modules =
        occurrences(text, name).filter_map(|at| qualifier_before(text, at)).peekable();
    modules.peek().is_some() && modules.all(is_foreign)
}

/// The words of a file that may be names, outside its comments.
fn words_of(text: &str) -> FxHashSet<&str> {
    let mut words = FxHashSet::default();
    for line in text.lines().filter(|line| !is_comment(line.trim_ascii())) {
        each_word(line, |word| {
            if word.len() > 1 && !word.starts_with(|c: char| c.is_ascii_digit()) {
                words.insert(word);
            }
        });
    }
    words
}

/// The source files, or an even sample of them.
fn sample(snapshot: &Snapshot, scopes: &Scopes, clock: &dyn Clock) -> Vec<Source> {
    let files = snapshot.view.listing().files.iter().zip(snapshot.search.file_kinds());
    let sources = files.filter(|(_, kind)| *kind == Some(FileKind::Source)).map(|(file, _)| file);
    let (inside, outside): (Vec<&ListedFile>, _) =
        sources.partition(|it| scopes.contains(&it.path));
    let mut paths: Vec<&str> = Vec::new();
    for files in [inside, outside] {
        let bytes: u64 = files.iter().map(|file| file.meta.size).sum();
        let step = bytes.div_ceil(SAMPLE_BYTES).max(1) as usize;
        paths.extend(files.iter().step_by(step).map(|file| &*file.path));
    }
    let in_time = paths.par_iter().filter(|_| !clock.is_up());
    in_time.filter_map(|path| snapshot.source(path)).collect()
}
