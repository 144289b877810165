//! The newest commits, each with the paths that it changed and the terms of its message.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use gix::revision::walk::Sorting;
use gix::traverse::commit::simple::CommitTimeOrder;
use gix::{ObjectId, Repository};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use super::commit::{self, PATH_OVERHEAD_BYTES};
use super::gaps;
use super::record::{CommitKind, CommitRecord};
use crate::search::words::Analyzer;

/// Bounds the time and memory that a very long history takes.
pub(super) const MAX_COMMITS: usize = 100_000;

/// Enough for a plugin that wants only recent commits. Each further step reads four times as many.
const FIRST_STEP: usize = 256;

/// The most that the paths of a log's commits may take while they are read. It is room for three
/// million changes, and the log ends where it is used up.
const MAX_PATHS_BYTES: usize = 384 * 1024 * 1024;

/// Each commit's trees are read twice, as its own and as a parent's.
pub(super) const OBJECT_CACHE_BYTES: usize = 16 * 1024 * 1024;

/// Neighbouring commits share most of their trees, so a thread takes a run of them.
const COMMITS_PER_TASK: usize = 128;

/// The newest commits from one head. It still has hidden paths, which `VisibleLog` leaves out.
#[derive(Serialize, Deserialize)]
pub struct Log {
    pub(super) key: LogKey,
    /// Newest first.
    pub(super) commits: Vec<CommitRecord>,
    pub(super) paths: Vec<String>,
    /// Whether there is no more to read.
    pub is_whole: bool,
    /// Each reason why it is less than the whole history, other than that there is more to read.
    pub gaps: Vec<String>,
}

/// All that a log depends on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LogKey {
    head: Option<Vec<u8>>,
    /// Where a shallow clone ends, and which commits are replaced.
    clone_state: Vec<String>,
    /// Stands for the objects that a partial clone has. Only unread commits depend on it.
    fetched: Option<u64>,
    /// Leads from the top of the work tree to the project root.
    prefix: Vec<u8>,
}

impl LogKey {
    pub fn new(repository: &Repository, head: Option<ObjectId>, prefix: Vec<u8>) -> Result<Self> {
        let shallow = repository.shallow_commits()?;
        let mut clone_state =
            Vec::from_iter(shallow.iter().flat_map(|it| it.iter()).map(ObjectId::to_string));
        let replacements = repository.objects.store_ref().replacements();
        clone_state.extend(replacements.map(|(old, new)| format!("{old} {new}")));
        clone_state.sort();
        let fetched = gaps::fetched_objects(repository);
        Ok(Self { head: head.map(|id| id.as_bytes().into()), clone_state, fetched, prefix })
    }
}

/// Commits by their ids, each with the log whose paths it numbers.
type Known<'a> = IndexMap<&'a [u8], (&'a CommitRecord, &'a Log), FxBuildHasher>;

/// Numbers the paths of a new log.
#[derive(Default)]
struct PathTable(IndexSet<String, FxBuildHasher>);

impl PathTable {
    fn add<'a>(
        &mut self,
        record: &CommitRecord,
        paths: impl Iterator<Item = &'a String>,
    ) -> CommitRecord {
        let mut number = |path: &String| {
            self.0.get_index_of(path).unwrap_or_else(|| self.0.insert_full(path.clone()).0) as u32
        };
        CommitRecord { paths: paths.map(&mut number).collect(), ..record.clone() }
    }
}

impl Log {
    pub(super) fn is_ahead_of(&self, other: &Self) -> bool {
        self.is_whole || self.commits.len() > other.commits.len()
    }

    /// Whether a log from the cache can be used without further checks.
    pub(super) fn is_valid(&self) -> bool {
        self.commits.iter().all(|record| {
            gix::oid::try_from_bytes(&record.id).is_ok()
                && record.paths.iter().all(|&path| (path as usize) < self.paths.len())
        })
    }

    fn paths_of<'a>(&'a self, record: &'a CommitRecord) -> impl Iterator<Item = &'a String> {
        record.paths.iter().map(|&path| &self.paths[path as usize])
    }

    /// Reads a step further than the `earlier` logs did, reusing what they know.
    pub(super) fn read(repository: Repository, key: &LogKey, earlier: &[&Self]) -> Result<Self> {
        let known = known_commits(key, earlier);
        let wanted = (known.len() * 4).clamp(FIRST_STEP, MAX_COMMITS);
        let head = key.head.as_deref().map(ObjectId::from_bytes_or_panic);
        let newest_first = Sorting::ByCommitTime(CommitTimeOrder::NewestFirst);
        // Git's graph of commits has the parents that they had before any was replaced.
        let has_replacements = repository.objects.store_ref().replacements().next().is_some();
        let walk = repository.rev_walk(head).use_commit_graph(has_replacements.then_some(false));
        let walk = walk.sorting(newest_first).all()?;
        let mut ids = walk.take(wanted + 1).map(|info| Ok(info?.id)).collect::<Result<Vec<_>>>()?;
        let has_more = ids.len() > wanted;
        ids.truncate(wanted);

        let unknown: Vec<_> = ids.iter().filter(|id| !known.contains_key(id.as_bytes())).collect();
        let mut fresh = read_commits(repository.clone(), &key.prefix, &unknown)?.into_iter();
        let mut commits = Vec::new();
        let mut table = PathTable::default();
        let mut bytes = 0;
        for id in &ids {
            let record = if let Some(&(record, log)) = known.get(id.as_bytes()) {
                table.add(record, log.paths_of(record))
            } else if let Some((record, paths)) = fresh.next() {
                table.add(&record, paths.iter())
            } else {
                break;
            };
            bytes += size_of_paths(record.paths.iter().map(|&path| &table.0[path as usize]));
            commits.push(record);
            if bytes > MAX_PATHS_BYTES {
                break;
            }
        }
        let is_cut = commits.len() < ids.len() || has_more && wanted == MAX_COMMITS;
        let mut gaps = gaps_in_clone(&repository, &commits);
        gaps.extend(is_cut.then(|| format!("only the newest {} commits were read", commits.len())));
        let key = key.clone();
        let paths = table.0.into_iter().collect();
        Ok(Self { key, commits, paths, is_whole: is_cut || !has_more, gaps })
    }

    /// The commits of the `earlier` logs that this one lacks, as many as a log may have.
    pub(super) fn commits_only_in(&self, earlier: &[&Self]) -> Self {
        let own: FxHashSet<&[u8]> = self.commits.iter().map(|record| &record.id[..]).collect();
        let mut commits = Vec::new();
        let mut table = PathTable::default();
        let mut bytes = 0;
        for (id, (record, log)) in known_commits(&self.key, earlier) {
            if !own.contains(id) && commits.len() < MAX_COMMITS && bytes <= MAX_PATHS_BYTES {
                bytes += size_of_paths(log.paths_of(record));
                commits.push(table.add(record, log.paths_of(record)));
            }
        }
        let key = self.key.clone();
        let paths = table.0.into_iter().collect();
        Self { key, commits, paths, is_whole: false, gaps: Vec::new() }
    }
}

/// What the clone lacks of these commits, or of the ones before them.
fn gaps_in_clone(repository: &Repository, commits: &[CommitRecord]) -> Vec<String> {
    let mut bare = commits.iter().filter(|record| record.kind == CommitKind::Bare);
    let is_shallow =
        bare.any(|it| gaps::is_shallow_end(repository, ObjectId::from_bytes_or_panic(&it.id)));
    let lacks_trees = commits.iter().any(|record| record.kind == CommitKind::Unread);
    let found = [(is_shallow, gaps::SHALLOW), (lacks_trees, gaps::NO_OLD_TREES)];
    found.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect()
}

/// The commits of `logs` that would be read the same from `key`.
fn known_commits<'a>(key: &LogKey, logs: &[&'a Log]) -> Known<'a> {
    let is_alike =
        |log: &&&Log| log.key.clone_state == key.clone_state && log.key.prefix == key.prefix;
    let mut known = Known::default();
    for &log in logs.iter().filter(is_alike) {
        let has_fetched = log.key.fetched != key.fetched;
        let records = log.commits.iter().filter(|it| !has_fetched || it.kind != CommitKind::Unread);
        known.extend(records.map(|record| (&record.id[..], (record, log))));
    }
    known
}

fn size_of_paths<'a>(paths: impl Iterator<Item = &'a String>) -> usize {
    paths.map(|path| path.len() + PATH_OVERHEAD_BYTES).sum()
}

/// Reads `ids` in order, each with its paths, for as long as those fit in memory.
fn read_commits(
    repository: Repository,
    prefix: &[u8],
    ids: &[&ObjectId],
) -> Result<Vec<(CommitRecord, Vec<String>)>> {
    let shared = repository.into_sync();
    let bytes = AtomicUsize::new(0);
    let read_run = |run: &[&ObjectId]| -> Result<Vec<_>> {
        let mut repository = shared.to_thread_local();
        let mut analyzer = Analyzer::new();
        repository.object_cache_size_if_unset(OBJECT_CACHE_BYTES);
        let mut commits = Vec::new();
        for id in run.iter().take_while(|_| bytes.load(Ordering::Relaxed) <= MAX_PATHS_BYTES) {
            let (record, paths) = commit::read(&repository, &mut analyzer, prefix, **id)
                .with_context(|| format!("cannot read commit {id}"))?;
            bytes.fetch_add(size_of_paths(paths.iter()), Ordering::Relaxed);
            commits.push((record, paths));
        }
        Ok(commits)
    };
    // The runs are begun in order, so that it is the oldest commits that a limit leaves out.
    let runs = ids.chunks(COMMITS_PER_TASK).enumerate().par_bridge();
    let mut runs: Vec<_> = runs.map(|(at, run)| Ok((at, read_run(run)?))).collect::<Result<_>>()?;
    runs.sort_by_key(|(at, _)| *at);
    let read = runs.into_iter().flat_map(|(_, commits)| commits).zip(ids);
    Ok(read.take_while(|((record, _), id)| record.id == id.as_bytes()).map(|it| it.0).collect())
}
