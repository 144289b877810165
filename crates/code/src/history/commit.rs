//! Reads one commit: its message, and the paths that it changed.

use std::ops::ControlFlow;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};
use gix::bstr::{BStr, ByteSlice};
use gix::diff::tree::recorder::Change;
use gix::diff::tree::{Recorder, Visit, visit};
use gix::objs::TreeRefIter;
use gix::{ObjectId, Repository};
use proagent_base::text::unix_line_ends;
use proagent_view::{MAX_PATH_BYTES, mask_prose};

use super::record::{CommitKind, CommitRecord, short};
use crate::search::words::{Analyzer, each_word};

/// What follows in a longer message is a pasted log, or a list of squashed commits.
const MAX_SEARCHED_BYTES: usize = 4096;

const MAX_MESSAGE_BYTES: usize = 64 * 1024;

const MAX_MERGE_PATHS: usize = 100;

/// The most that the changes of one commit may take, which is room for some 200,000. A few small
/// trees that repeat each other can hold billions of paths.
const MAX_CHANGES_BYTES: usize = 32 * 1024 * 1024;

/// What a path takes in memory, besides its text.
pub(super) const PATH_OVERHEAD_BYTES: usize = 96;

/// The start of a commit's message, as text and with its credentials masked.
pub(super) fn message(commit: &gix::Commit) -> String {
    // It is cut only once it is masked, since half of a token would not be recognised.
    let message = commit.message_raw_sloppy();
    let message = &message[..message.len().min(2 * MAX_MESSAGE_BYTES)];
    let label = commit.decode().ok().and_then(|commit| commit.encoding);
    let encoding = label.and_then(|label| Encoding::for_label(label)).unwrap_or(UTF_8);
    let mut message = mask_prose(&unix_line_ends(&encoding.decode(message).0));
    message.truncate(message.floor_char_boundary(MAX_MESSAGE_BYTES));
    // Git lists a merge's conflicts at the end of its message, hidden paths and all.
    let conflicts =
        ["\n# Conflicts:\n#\t", "\nConflicts:\n\t"].iter().find_map(|it| message.find(it));
    message[..conflicts.unwrap_or(message.len())].trim_end().into()
}

/// Returns a record without its paths, and those paths in order.
pub(super) fn read(
    repository: &Repository,
    analyzer: &mut Analyzer,
    prefix: &[u8],
    id: ObjectId,
) -> Result<(CommitRecord, Vec<String>)> {
    let commit = repository.find_commit(id)?;
    let (changes, is_unread) = match changes(repository, &commit) {
        Err(_) if super::gaps::is_partial(repository) => (Vec::new(), true),
        changes => (changes?, false),
    };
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
        _ if is_unread => CommitKind::Unread,
        _ if changes.is_empty() => CommitKind::Bare,
        0 | 1 => CommitKind::Ordinary,
        _ => CommitKind::Merge,
    };
    if kind == CommitKind::Merge {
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
    Ok((
        CommitRecord { id: id.as_bytes().into(), paths: Vec::new(), kind, terms, subject_terms },
        paths,
    ))
}

fn changes(repository: &Repository, commit: &gix::Commit) -> Result<Vec<Change>> {
    let before = match commit.parent_ids().next() {
        None => repository.empty_tree(),
        Some(parent) if repository.has_object(parent) => repository.find_commit(parent)?.tree()?,
        // A shallow clone lacks the parent.
        Some(_) => return Ok(Vec::new()),
    };
    compare_trees(repository, &before, &commit.tree()?)
}

/// What differs between two trees, as far as the limit allows.
pub(super) fn compare_trees(
    repository: &Repository,
    before: &gix::Tree,
    after: &gix::Tree,
) -> Result<Vec<Change>> {
    Ok(compare_trees_up_to(repository, before, after, MAX_CHANGES_BYTES)?.0)
}

/// The changes that fit in `max_bytes`, and whether those are all.
pub(super) fn compare_trees_up_to(
    repository: &Repository,
    before: &gix::Tree,
    after: &gix::Tree,
    max_bytes: usize,
) -> Result<(Vec<Change>, bool)> {
    let mut bounded = BoundedRecorder { recorder: Recorder::default(), bytes: 0, max_bytes };
    let compared = gix::diff::tree(
        TreeRefIter::from_bytes(&before.data, repository.object_hash()),
        TreeRefIter::from_bytes(&after.data, repository.object_hash()),
        gix::diff::tree::State::default(),
        &repository.objects,
        &mut bounded,
    );
    let is_whole = bounded.bytes <= max_bytes;
    if is_whole {
        compared?;
    }
    Ok((bounded.recorder.records, is_whole))
}

/// Records changes until they pass the limit.
struct BoundedRecorder {
    recorder: Recorder,
    bytes: usize,
    max_bytes: usize,
}

impl Visit for BoundedRecorder {
    fn pop_front_tracked_path_and_set_current(&mut self) {
        self.recorder.pop_front_tracked_path_and_set_current();
    }

    fn push_back_tracked_path_component(&mut self, name: &BStr) {
        self.recorder.push_back_tracked_path_component(shortened(name));
    }

    fn push_path_component(&mut self, name: &BStr) {
        self.recorder.push_path_component(shortened(name));
    }

    fn pop_path_component(&mut self) {
        self.recorder.pop_path_component();
    }

    fn visit(&mut self, change: visit::Change) -> visit::Action {
        self.bytes += self.recorder.path().len() + PATH_OVERHEAD_BYTES;
        if self.bytes > self.max_bytes {
            return ControlFlow::Break(());
        }
        self.recorder.visit(change)
    }
}

/// A name of any length can stand in a tree. The view hides a path that is this long.
fn shortened(name: &BStr) -> &BStr {
    &name[..name.len().min(MAX_PATH_BYTES + 1)]
}
