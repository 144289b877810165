//! Finds the version of one file that a commit has, under its own name or an earlier one.

use anyhow::{Result, ensure};
use gix::bstr::{BStr, BString, ByteSlice};
use gix::diff::tree::recorder::Change;
use gix::{ObjectId, Repository};
use proagent_base::storage::MIB;
use rustc_hash::FxHashMap;

use super::commit::compare_trees;
use crate::Clock;
use crate::paths::is_entry_stem;

const MAX_BYTES: u64 = 16 * MIB;

/// The most removed files that are compared with a new one, and how alike a rename is. Git's own
/// threshold is the same.
const MAX_RENAME_CANDIDATES: usize = 400;
const MIN_LIKENESS: f64 = 0.5;

#[derive(Debug, thiserror::Error)]
#[error("an earlier version of the file is over {} MiB", MAX_BYTES / MIB)]
pub struct TooLarge;

/// The error of a search among many files that the clock ended.
#[derive(Debug, thiserror::Error)]
#[error("the time ran out, so older commits were not read")]
pub struct OutOfTime;

/// A file in one commit.
#[derive(Clone, PartialEq)]
pub struct Version {
    /// From the top of the work tree.
    pub path: BString,
    pub blob: ObjectId,
}

/// Where a file came from, in the commit that first has its path.
pub enum Origin {
    New,
    Renamed(Version),
    /// A file of its name was removed, but the two are too unlike to follow lines between them.
    Rewritten(Version),
}

pub struct Versions<'a> {
    repository: &'a Repository,
    clock: &'a dyn Clock,
    /// What a path leads to from a subfolder's tree. Most commits change none of the folders on the way.
    known: FxHashMap<(ObjectId, BString), Option<ObjectId>>,
}

impl<'a> Versions<'a> {
    pub fn new(repository: &'a Repository, clock: &'a dyn Clock) -> Self {
        Self { repository, clock, known: FxHashMap::default() }
    }

    pub fn at(&mut self, tree: ObjectId, path: &BStr) -> Result<Option<Version>> {
        let mut id = Some(tree);
        let mut rest = Some(path);
        let mut passed = Vec::new();
        while let Some(tree) = id
            && let Some(way) = rest
        {
            if way.len() < path.len() {
                let key = (tree, way.to_owned());
                if let Some(known) = self.known.get(&key) {
                    id = *known;
                    break;
                }
                passed.push(key);
            }
            let (name, below) =
                way.split_once_str("/").map_or((&**way, None), |it| (it.0, Some(it.1)));
            let tree = self.repository.find_tree(tree)?;
            let entry = tree.iter().flatten().find(|entry| entry.filename() == name);
            let fits = |mode: gix::objs::tree::EntryMode| {
                if below.is_some() { mode.is_tree() } else { mode.is_blob() }
            };
            id = entry.filter(|entry| fits(entry.mode())).map(|entry| entry.object_id());
            rest = below.map(ByteSlice::as_bstr);
        }
        self.known.extend(passed.into_iter().map(|key| (key, id)));
        Ok(id.map(|blob| Version { path: path.into(), blob }))
    }

    /// A version's text. One that is not text has no lines.
    pub fn text(&self, blob: ObjectId) -> Result<String> {
        Ok(proagent_base::text::decode(self.bytes(blob)?).unwrap_or_default())
    }

    pub fn bytes(&self, blob: ObjectId) -> Result<Vec<u8>> {
        ensure!(self.repository.find_header(blob)?.size() <= MAX_BYTES, TooLarge);
        Ok(self.repository.find_blob(blob)?.take_data())
    }

    /// The file of the tree `before` that became `version` in `after`.
    pub fn before_rename(
        &self,
        before: ObjectId,
        after: ObjectId,
        version: &Version,
    ) -> Result<Origin> {
        self.likeliest(self.removed(before, after)?, version, &self.text(version.blob)?)
    }

    /// The files of the tree `before` that `after` removes.
    pub fn removed(&self, before: ObjectId, after: ObjectId) -> Result<Vec<Version>> {
        let changed = self.changed(before, after)?.into_iter();
        Ok(changed.filter(|(_, now)| now.is_none()).map(|it| it.0).collect())
    }

    /// The files of the tree `before` that `after` changes or removes, each with its new content.
    pub fn changed(
        &self,
        before: ObjectId,
        after: ObjectId,
    ) -> Result<Vec<(Version, Option<ObjectId>)>> {
        let trees = [self.repository.find_tree(before)?, self.repository.find_tree(after)?];
        let changed = |change: Change| match change {
            Change::Deletion { entry_mode, oid, path, .. } if entry_mode.is_blob() => {
                Some((Version { path, blob: oid }, None))
            }
            Change::Modification { previous_entry_mode, previous_oid, oid, path, .. }
                if previous_entry_mode.is_blob() =>
            {
                Some((Version { path, blob: previous_oid }, Some(oid)))
            }
            _ => None,
        };
        let changes = compare_trees(self.repository, &trees[0], &trees[1])?;
        Ok(changes.into_iter().filter_map(changed).collect())
    }

    /// The file of `tree` that became the uncommitted one at `path`, among those that are `gone`.
    pub fn before_uncommitted_rename(
        &self,
        tree: ObjectId,
        path: &BStr,
        text: &str,
        is_gone: impl Fn(&BStr) -> bool,
    ) -> Result<Origin> {
        let entries = self.repository.find_tree(tree)?.traverse().breadthfirst.files()?;
        let gone =
            entries.into_iter().filter(|it| it.mode.is_blob() && is_gone(it.filepath.as_bstr()));
        let candidates = gone.map(|it| Version { path: it.filepath, blob: it.oid }).collect();
        let version = Version { path: path.into(), blob: self.repository.object_hash().null() };
        self.likeliest(candidates, &version, text)
    }

    /// The one of some removed files that is most like `version`, which holds `text`.
    pub fn likeliest(
        &self,
        mut candidates: Vec<Version>,
        version: &Version,
        text: &str,
    ) -> Result<Origin> {
        // A moved file keeps the end of its path, and a converted one its stem.
        let stem = |path: &BString| {
            let name = path.rsplit_str("/").next().unwrap_or_default();
            let stem = name.split_str(".").next().unwrap_or_default();
            // Every folder may have one of these, so its folder is part of its name.
            let is_entry = stem.to_str().is_ok_and(is_entry_stem);
            let folder = if is_entry { &path[..path.len() - name.len()] } else { &[] };
            [folder, stem].concat()
        };
        candidates.sort_by_cached_key(|it| {
            let same_end =
                it.path.iter().rev().zip(version.path.iter().rev()).take_while(|(a, b)| a == b);
            (
                it.blob != version.blob,
                stem(&it.path) != stem(&version.path),
                std::cmp::Reverse(same_end.count()),
            )
        });
        let mut best = (MIN_LIKENESS, None);
        let namesake =
            candidates.first().filter(|it| stem(&it.path) == stem(&version.path)).cloned();
        for candidate in candidates.into_iter().take(MAX_RENAME_CANDIDATES) {
            if candidate.blob == version.blob {
                return Ok(Origin::Renamed(candidate));
            }
            ensure!(!self.clock.is_up(), OutOfTime);
            let size = self.repository.find_header(candidate.blob)?.size() as f64;
            let sizes = [size, text.len() as f64];
            if sizes[0].min(sizes[1]) / sizes[0].max(sizes[1]) >= best.0 * 0.9
                && size <= MAX_BYTES as f64
            {
                let likeness = likeness(&self.text(candidate.blob)?, text);
                if likeness > best.0 || likeness == best.0 && best.1.is_none() {
                    best = (likeness, Some(candidate));
                }
            }
        }
        Ok(best.1.map(Origin::Renamed).or(namesake.map(Origin::Rewritten)).unwrap_or(Origin::New))
    }
}

/// The share of the longer text's bytes that are in lines which the other has too.
fn likeness(a: &str, b: &str) -> f64 {
    let mut unmatched: FxHashMap<&str, usize> = FxHashMap::default();
    a.split_inclusive('\n').for_each(|line| *unmatched.entry(line).or_default() += 1);
    let mut shared = 0;
    for line in b.split_inclusive('\n') {
        if let Some(count @ 1..) = unmatched.get_mut(line) {
            *count -= 1;
            shared += line.len();
        }
    }
    shared as f64 / a.len().max(b.len()).max(1) as f64
}
