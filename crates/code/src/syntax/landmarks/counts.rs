//! Counts how many files use each defined name. A long-lived host keeps the counts until something
//! that they came from changes.

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::Arc;

use proagent_base::storage::MIB;
use proagent_view::Scopes;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::uses::{is_named_for, is_nearest, uses, uses_in_go};
use crate::outline::is_comment;
use crate::paths::extension;
use crate::search::words::each_word;
use crate::search::{Damaged, FileKind, SourceFile};
use crate::syntax::Source;
use crate::syntax::name::package;
use crate::{Clock, Snapshot};

/// How much source is read inside the scopes, and how much outside them. Of more, a sample is.
const SAMPLE_BYTES: u64 = 12 * MIB;

/// The most words that are looked up in the index, and how many are between checks for having enough.
const MAX_LOOKUPS: usize = 3000;
const LOOKUPS_AT_ONCE: usize = 128;

/// A name that more files than this define says nothing of any one of them, unless one is named for it.
const MAX_DEFINERS: usize = 3;

pub struct Counts {
    /// The most used first.
    pub(super) candidates: Vec<Candidate>,
    /// The files of Go that were read for their package, in path order.
    also_read: Vec<String>,
    fingerprint: u128,
}

/// A name that the index has a definition of.
pub(super) struct Candidate {
    pub name: String,
    pub path: String,
    pub users: usize,
}

/// A word, and the positions of the sampled files that have it.
type Word<'a> = (&'a str, Vec<usize>);

impl Counts {
    /// The `limit` most used names that are defined within `scopes`.
    pub(super) fn of(
        snapshot: &Snapshot,
        scopes: &Scopes,
        limit: usize,
        clock: &dyn Clock,
    ) -> Result<Arc<Self>, Damaged> {
        let kept = &snapshot.syntax.store.counts;
        snapshot.search.with_sources(|all| {
            let sample = sample(all, scopes);
            let fingerprint = |also_read: &[String]| {
                let mut hash = Xxh3::new();
                (scopes, limit).hash(&mut hash);
                for file in all {
                    let is_read = also_read.binary_search_by(|it| (**it).cmp(file.path)).is_ok();
                    (file.path, file.definitions, is_read.then_some(file.content)).hash(&mut hash);
                }
                sample.iter().for_each(|it| (it.path, it.content).hash(&mut hash));
                hash.digest128()
            };
            let earlier = kept.lock().clone();
            if let Some(counts) = earlier.filter(|it| it.fingerprint == fingerprint(&it.also_read))
            {
                return Ok(counts);
            }
            let in_time = sample.par_iter().filter(|_| !clock.is_up());
            let sources: Vec<Source> = in_time.filter_map(|it| snapshot.source(it.path)).collect();
            let (candidates, also_read) = count(snapshot, &sources, scopes, limit, clock)?;
            let counts =
                Arc::new(Self { candidates, fingerprint: fingerprint(&also_read), also_read });
            if sources.len() == sample.len() && !clock.is_up() {
                *kept.lock() = Some(counts.clone());
            }
            Ok(counts)
        })
    }
}

/// The source files, or an even sample of them.
fn sample<'a>(all: &'a [SourceFile<'a>], scopes: &Scopes) -> Vec<&'a SourceFile<'a>> {
    let (inside, outside): (Vec<_>, Vec<_>) = all.iter().partition(|it| scopes.contains(it.path));
    let mut sample = Vec::new();
    for files in [inside, outside] {
        let bytes: u64 = files.iter().map(|file| file.size).sum();
        sample.extend(files.into_iter().step_by(bytes.div_ceil(SAMPLE_BYTES).max(1) as usize));
    }
    sample
}

/// Returns the candidates, and the files besides `sources` that were read.
fn count(
    snapshot: &Snapshot,
    sources: &[Source],
    scopes: &Scopes,
    limit: usize,
    clock: &dyn Clock,
) -> Result<(Vec<Candidate>, Vec<String>), Damaged> {
    let mut words = common_words(sources, scopes);
    if !scopes.is_everything() {
        snapshot.search.keep_defined(&mut words, scopes)?;
    }
    let mut candidates: Vec<Candidate> = Vec::new();
    // One file defines many names, and is read only once.
    let mut go_packages: FxHashMap<String, Option<String>> = FxHashMap::default();
    for batch in words.chunks(LOOKUPS_AT_ONCE).take_while(|_| !clock.is_up()) {
        // No word has more users than files that hold it.
        if candidates.get(limit - 1).is_some_and(|last| last.users >= batch[0].1.len()) {
            break;
        }
        let names = Vec::from_iter(batch.iter().map(|(name, _)| *name));
        let definers = snapshot.search.definers(&names, |kind| kind == FileKind::Source)?;
        let definers = definers.into_iter().zip(names);
        let definers = Vec::from_iter(definers.map(|(all, name)| telling_definers(all, name)));
        let is_in_scope = |path: &&String| scopes.contains(path);
        for path in definers.iter().flatten().filter(is_in_scope).filter(|it| extension(it) == "go")
        {
            let read = || package(&snapshot.source(path)?.1).pop();
            go_packages.entry(path.clone()).or_insert_with(read);
        }
        let found = batch.par_iter().zip(&definers).flat_map_iter(|((name, files), definers)| {
            definers.iter().filter(is_in_scope).map(|path| {
                let go_package = go_packages.get(path).and_then(Option::as_deref);
                let is_user = |source: &&Source| match go_package {
                    Some(package) => uses_in_go(name, path, package, source),
                    None => is_nearest(path, definers, &source.0) && uses(name, path, source),
                };
                let users = files.iter().map(|&file| &sources[file]).filter(is_user).count();
                Candidate { name: (*name).into(), path: path.clone(), users }
            })
        });
        candidates.par_extend(found.filter(|candidate| candidate.users > 0));
        candidates.sort_by_key(|candidate| Reverse(candidate.users));
        candidates.truncate(limit);
    }
    let mut also_read = Vec::from_iter(go_packages.into_keys());
    also_read.sort_unstable();
    Ok((candidates, also_read))
}

/// The words that several files have, one of them within `scopes`. The commonest comes first.
fn common_words<'a>(sources: &'a [Source], scopes: &Scopes) -> Vec<Word<'a>> {
    let words: Vec<FxHashSet<&str>> = sources.par_iter().map(|(_, text)| words_of(text)).collect();
    let mut holders: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    // The files within the scopes come first.
    for (file, ((path, _), words)) in sources.iter().zip(words).enumerate() {
        let is_in_scope = scopes.contains(path);
        for word in words {
            if is_in_scope {
                holders.entry(word).or_default().push(file);
            } else if let Some(files) = holders.get_mut(word) {
                files.push(file);
            }
        }
    }
    let mut common = Vec::from_iter(holders.into_iter().filter(|(_, files)| files.len() > 1));
    common.sort_unstable_by_key(|(word, files)| (Reverse(files.len()), *word));
    common.truncate(MAX_LOOKUPS);
    common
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

/// Those of the files that seem to define `name` which may be meant. None if they are too many to tell apart.
fn telling_definers(mut definers: Vec<String>, name: &str) -> Vec<String> {
    if definers.len() > MAX_DEFINERS {
        definers.retain(|path| is_named_for(name, path));
    }
    if definers.len() > MAX_DEFINERS { Vec::new() } else { definers }
}
