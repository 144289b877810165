//! Tells which added files are removed ones under a new path.

use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::{Comparison, Pair, Side};
use crate::history::versions::{Origin, Version, Versions};
use crate::paths::file_name;

/// With more pairs of an added and a removed file than this, only namesakes are compared.
const MAX_COMPARISONS: usize = 2500;
const MAX_NAMESAKES: usize = 8;

impl Comparison<'_> {
    pub(super) fn join_renames(&self, pairs: Vec<Pair>) -> Vec<Pair> {
        let (removed, mut pairs): (Vec<_>, Vec<_>) =
            pairs.into_iter().partition(|pair| pair.after.is_none());
        let mut removed = Removed::new(removed);
        let mut added: Vec<&mut Pair> = pairs.iter_mut().filter(|it| it.before.is_none()).collect();
        for pair in &mut added {
            if !removed.sides.is_empty() && !self.clock.is_up() {
                let blob = pair.after.as_ref().and_then(|side| self.blob_of(side));
                pair.before = blob.and_then(|blob| removed.take_same(blob));
            }
        }
        added.retain(|pair| pair.before.is_none());
        let compares_all = added.len() * removed.sides.len() <= MAX_COMPARISONS;
        for pair in added {
            let Some(after) = &pair.after else { continue };
            let candidates =
                if compares_all { removed.all() } else { removed.named_as(&after.path) };
            let source = self.likeliest(candidates, after);
            pair.before = source.and_then(|path| removed.sides.remove(&path));
        }
        pairs.extend(removed.sides.into_values().map(|it| Pair { before: Some(it), after: None }));
        pairs
    }

    /// Where the file of an old commit is in the working tree. One that has moved since is looked
    /// for among the files of its name.
    pub(super) fn path_today(&self, side: &Side) -> Option<String> {
        if self.view.find(&side.path).is_ok_and(|found| found.path == side.path) {
            return Some(side.path.clone());
        }
        let ending = format!("/{}", file_name(&side.path));
        let files = self.view.listing().files.iter();
        let namesakes = files.filter(|it| it.path.ends_with(&ending) || *it.path == ending[1..]);
        let mut namesakes = namesakes.take(MAX_NAMESAKES).map(|it| it.path.to_string());
        namesakes.find(|path| {
            self.likeliest(vec![side], &Side { path: path.clone(), blob: None }).is_some()
        })
    }

    fn blob_of(&self, side: &Side) -> Option<ObjectId> {
        let (hash, kind) = (self.repository.object_hash(), gix::objs::Kind::Blob);
        side.blob.or_else(|| gix::objs::compute_hash(hash, kind, &self.bytes(side).ok()?).ok())
    }

    /// The path of the candidate that became `after`.
    fn likeliest(&self, candidates: Vec<&Side>, after: &Side) -> Option<String> {
        if candidates.is_empty() || self.clock.is_up() {
            return None;
        }
        let null = self.repository.object_hash().null();
        let version = |side: &Side| Version {
            path: side.path.as_str().into(),
            blob: side.blob.unwrap_or(null),
        };
        let candidates = candidates.into_iter().map(version).collect();
        let versions = Versions::new(self.repository, self.clock);
        match versions.likeliest(candidates, &version(after), &self.text(after)?).ok()? {
            Origin::Renamed(source) => Some(source.path.to_string()),
            Origin::New | Origin::Rewritten(_) => None,
        }
    }
}

/// The removed files that no added one has been matched with yet.
struct Removed {
    sides: std::collections::BTreeMap<String, Side>,
    by_blob: FxHashMap<Option<ObjectId>, Vec<String>>,
    by_name: FxHashMap<String, Vec<String>>,
}

impl Removed {
    fn new(pairs: Vec<Pair>) -> Self {
        let sides = pairs.into_iter().filter_map(|pair| pair.before);
        let sides = sides.map(|side| (side.path.clone(), side)).collect();
        let mut removed =
            Self { sides, by_blob: FxHashMap::default(), by_name: FxHashMap::default() };
        for (path, side) in removed.sides.iter().rev() {
            removed.by_blob.entry(side.blob).or_default().push(path.clone());
            removed.by_name.entry(file_name(path).into()).or_default().push(path.clone());
        }
        removed
    }

    fn take_same(&mut self, blob: ObjectId) -> Option<Side> {
        self.sides.remove(&self.by_blob.get_mut(&Some(blob))?.pop()?)
    }

    fn all(&self) -> Vec<&Side> {
        self.sides.values().collect()
    }

    fn named_as(&self, path: &str) -> Vec<&Side> {
        let paths = self.by_name.get(file_name(path)).into_iter().flatten();
        paths.filter_map(|it| self.sides.get(it)).take(MAX_NAMESAKES).collect()
    }
}
