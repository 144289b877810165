//! The newest commits, each with the paths that it changed and the terms of its message.

use anyhow::{Context, Result};
use gix::bstr::ByteSlice;
use gix::diff::tree::recorder::Change;
use gix::objs::TreeRefIter;
use gix::revision::walk::Sorting;
use gix::traverse::commit::simple::CommitTimeOrder;
use gix::{ObjectId, Repository};
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use crate::engine::search::words::{Analyzer, Term, each_word};
use crate::storage;

/// Bounds the time and memory that a very long history takes.
const MAX_COMMITS: usize = 100_000;

/// Enough for a plugin that wants only recent commits. Each further step reads four times as many.
const FIRST_STEP: usize = 256;

/// What follows in a longer message is a pasted log, or a list of squashed commits.
const MAX_SEARCHED_BYTES: usize = 4096;

const MAX_MERGE_PATHS: usize = 100;

const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// Each commit's trees are read twice, as its own and as a parent's.
const OBJECT_CACHE_BYTES: usize = 16 * 1024 * 1024;

/// Neighbouring commits share most of their trees, so a thread takes a run of them.
const COMMITS_PER_TASK: usize = 128;

/// Hidden paths are still in it.
#[derive(Serialize, Deserialize)]
pub struct Log {
    pub(super) start: Start,
    /// Newest first.
    pub(super) commits: Vec<Record>,
    pub(super) paths: Vec<String>,
    /// Whether there is no more to read.
    pub is_whole: bool,
}

/// All that a log depends on.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Start {
    head: Option<Vec<u8>>,
    /// Where a shallow clone ends, which commits are replaced, and what a partial clone has fetched.
    shape: Vec<String>,
    /// Leads from the top of the work tree to the project root.
    prefix: Vec<u8>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub id: Vec<u8>,
    /// Positions in the log's paths.
    pub paths: Vec<u32>,
    pub kind: Kind,
    pub terms: Vec<ShortTerm>,
    /// How many of the terms are in the first line.
    pub subject_terms: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    Ordinary,
    /// Its paths repeat its branch's. A few are kept, only to judge whether it is visible.
    Merge,
    /// It changes nothing, or the clone lacks what it would take to tell.
    Bare,
}

/// Half a term's hash, which halves the file. A project's words are too few to collide.
pub(super) type ShortTerm = [u8; 4];

pub(super) fn short(term: Term) -> ShortTerm {
    (term.0 as u32).to_le_bytes()
}

impl Record {
    /// The paths that a guest may be told of, once they are judged.
    pub fn own_paths(&self) -> &[u32] {
        if self.kind == Kind::Ordinary { &self.paths } else { &[] }
    }
}

impl Start {
    pub fn new(repository: &Repository, head: Option<ObjectId>, prefix: Vec<u8>) -> Result<Self> {
        let shallow = repository.shallow_commits()?;
        let mut shape =
            Vec::from_iter(shallow.iter().flat_map(|it| it.iter()).map(ObjectId::to_string));
        for replacement in repository.references()?.prefixed("refs/replace/")?.flatten() {
            shape.push(format!("{} {:?}", replacement.name(), replacement.try_id()));
        }
        let packs = storage::children(&repository.common_dir().join("objects/pack"));
        let promised = packs.filter(|file| file.extension().is_some_and(|it| it == "promisor"));
        shape.extend(promised.filter_map(|file| Some(file.file_name()?.display().to_string())));
        shape.sort();
        Ok(Self { head: head.map(|id| id.as_bytes().into()), shape, prefix })
    }
}

impl Log {
    pub(super) fn is_ahead_of(&self, other: &Self) -> bool {
        self.is_whole || self.commits.len() > other.commits.len()
    }

    /// Reads a step further than `earlier` did, reusing what that knows.
    pub(super) fn read(
        repository: Repository,
        start: Start,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let earlier =
            earlier.filter(|it| it.start.shape == start.shape && it.start.prefix == start.prefix);
        let wanted = earlier.map_or(0, |it| it.commits.len() * 4).clamp(FIRST_STEP, MAX_COMMITS);
        let head = start.head.as_deref().map(ObjectId::from_bytes_or_panic);
        let newest_first = Sorting::ByCommitTime(CommitTimeOrder::NewestFirst);
        let walk = repository.rev_walk(head).sorting(newest_first).all()?;
        let ids = walk.take(wanted).map(|info| Ok(info?.id)).collect::<Result<Vec<_>>>()?;

        let known: FxHashMap<&[u8], &Record> =
            earlier.iter().flat_map(|it| &it.commits).map(|it| (&it.id[..], it)).collect();
        let unknown: Vec<_> = ids.iter().filter(|id| !known.contains_key(id.as_bytes())).collect();
        let shared = repository.into_sync();
        let read_run = |run: &[&ObjectId]| {
            let (mut repository, mut analyzer) = (shared.to_thread_local(), Analyzer::new());
            repository.object_cache_size_if_unset(OBJECT_CACHE_BYTES);
            let read = |id: &&ObjectId| {
                read_commit(&repository, &mut analyzer, &start.prefix, **id)
                    .with_context(|| format!("cannot read commit {id}"))
            };
            run.iter().map(read).collect::<Result<Vec<_>>>()
        };
        let runs =
            unknown.par_chunks(COMMITS_PER_TASK).map(read_run).collect::<Result<Vec<_>>>()?;

        let (mut fresh, mut paths) =
            (runs.into_iter().flatten(), IndexSet::<_, FxBuildHasher>::default());
        let mut number = |path: String| paths.insert_full(path).0 as u32;
        let record = |id: &ObjectId| match known.get(id.as_bytes()).zip(earlier) {
            Some((&record, earlier)) => {
                let names = record.paths.iter().map(|&path| earlier.paths[path as usize].clone());
                Record { paths: names.map(&mut number).collect(), ..record.clone() }
            }
            None => {
                let (record, names) = fresh.next().expect("each unknown commit was read");
                Record { paths: names.into_iter().map(&mut number).collect(), ..record }
            }
        };
        let commits = ids.iter().map(record).collect();
        let is_whole = ids.len() < wanted || wanted == MAX_COMMITS;
        Ok(Self { start, commits, paths: paths.into_iter().collect(), is_whole })
    }
}

pub(super) fn message(commit: &gix::Commit) -> String {
    let message = commit.message_raw_sloppy();
    let message = message[..message.len().min(MAX_MESSAGE_BYTES)].to_vec();
    let message = crate::text::decode(message).unwrap_or_default();
    // Git lists a merge's conflicts at the end of its message, hidden paths and all.
    let conflicts =
        ["\n# Conflicts:\n#\t", "\nConflicts:\n\t"].iter().find_map(|it| message.find(it));
    message[..conflicts.unwrap_or(message.len())].trim_end().into()
}

/// The record still lacks its paths, which come beside it in order.
fn read_commit(
    repository: &Repository,
    analyzer: &mut Analyzer,
    prefix: &[u8],
    id: ObjectId,
) -> Result<(Record, Vec<String>)> {
    let commit = repository.find_commit(id)?;
    let is_partial = || {
        repository
            .config_snapshot()
            .sections_by_name("remote")
            .into_iter()
            .flatten()
            .any(|it| it.value("promisor").is_some())
    };
    let changes = changes(repository, &commit)
        .or_else(|it| if is_partial() { Ok(Vec::new()) } else { Err(it) })?;
    let in_project = |change: &Change| {
        let (Change::Addition { path, entry_mode, .. }
        | Change::Deletion { path, entry_mode, .. }
        | Change::Modification { path, entry_mode, .. }) = change;
        let path = path.strip_prefix(prefix)?.to_str().ok()?;
        entry_mode.is_no_tree().then(|| path.to_owned())
    };
    let mut paths: Vec<String> = changes.iter().filter_map(in_project).collect();
    paths.sort();
    paths.dedup();
    let kind = match commit.parent_ids().count() {
        _ if changes.is_empty() => Kind::Bare,
        0 | 1 => Kind::Ordinary,
        _ => Kind::Merge,
    };
    if kind == Kind::Merge {
        paths =
            paths.iter().step_by(paths.len().div_ceil(MAX_MERGE_PATHS).max(1)).cloned().collect();
    }

    let message = message(&commit);
    let searched = &message[..message.floor_char_boundary(MAX_SEARCHED_BYTES)];
    let (subject, body) = searched.split_once('\n').unwrap_or((searched, ""));
    let mut terms = Vec::new();
    let mut add = |text| {
        each_word(text, |word| analyzer.each_term(word, |term| terms.push(short(term))));
        terms.len()
    };
    let subject_terms = add(subject);
    add(body);
    Ok((Record { id: id.as_bytes().into(), paths: Vec::new(), kind, terms, subject_terms }, paths))
}

fn changes(repository: &Repository, commit: &gix::Commit) -> Result<Vec<Change>> {
    let before = match commit.parent_ids().next() {
        None => repository.empty_tree(),
        Some(parent) if repository.has_object(parent) => repository.find_commit(parent)?.tree()?,
        // A shallow clone lacks the parent.
        Some(_) => return Ok(Vec::new()),
    };
    let after = commit.tree()?;
    let mut recorder = gix::diff::tree::Recorder::default();
    gix::diff::tree(
        TreeRefIter::from_bytes(&before.data, repository.object_hash()),
        TreeRefIter::from_bytes(&after.data, repository.object_hash()),
        gix::diff::tree::State::default(),
        &repository.objects,
        &mut recorder,
    )?;
    Ok(recorder.records)
}
