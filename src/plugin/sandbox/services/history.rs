//! The `history` service: the project's commits, without hidden paths.

use std::sync::Arc;

use proagent_base::text::one_line;
use proagent_code::Clock;
use proagent_code::history::diff::{self, FileDiff, Status};
use proagent_code::history::{Commit, LineChange, Lineage, Log, Match, NoHistory};
use proagent_view::{MAX_PATH_BYTES, Scopes};
use wasmtime::component::Linker;

use super::syntax::kind_to_wire;
use super::{
    Call, ChangeLog, Guest, HasCall, MAX_FOUND, MAX_PAGE, Served, Service, bounded,
    check_task_length, size_of_strings,
};
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::history;

#[derive(Default)]
pub struct HistoryService {
    has_read_head: bool,
    /// Which commits and paths are shown depends on the view's rules too.
    has_read_commits: bool,
    /// The history of lines depends on the files as they are now.
    has_traced: bool,
    /// No snapshot tells when another repository's commits change, or when a branch moves.
    has_read_unwatched: bool,
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    history::add_to_linker::<_, HasCall<HistoryService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.history)
    })
}

impl Service for HistoryService {
    fn try_reuse(&mut self, earlier: &RunContext, now: &RunContext, changes: &ChangeLog) -> bool {
        if self.has_read_unwatched
            || self.has_read_commits && changes.changes_project_rules()
            || self.has_traced && changes.touches_files_in(&Scopes::default())
        {
            return false;
        }
        let has_read = self.has_read_head || self.has_read_commits;
        !has_read || now.snapshot.history.is_same_as(&earlier.snapshot.history)
    }
}

impl history::Host for Call<'_, HistoryService> {
    fn head(&mut self) -> Served<Option<String>> {
        self.serve(|call| {
            call.service.has_read_head = true;
            let head = call.context.snapshot.history.head().map_err(|it| call.describe(it))?;
            Ok(head.map(|id| id.to_string()))
        })
    }

    fn log(&mut self, scopes: Vec<String>, skip: u32, limit: u32) -> Served<Vec<history::Commit>> {
        self.serve(|call| {
            let scopes = Scopes::new(&scopes)?;
            let history = &call.context.snapshot.history;
            let skip = skip as usize;
            let limit = limit.min(MAX_PAGE) as usize;
            let log = call.read_until(|log| {
                history.visible(log, &scopes).positions().nth(skip + limit).is_some()
            })?;
            let visible = history.visible(&log, &scopes);
            let page = visible.commits(visible.positions().skip(skip).take(limit));
            let page = page.map_err(|it| call.describe(it))?;
            call.collect(page.map(|it| it.map(commit_to_wire)), size_of_commit)
        })
    }

    fn find(
        &mut self,
        text: String,
        scopes: Vec<String>,
        limit: u32,
    ) -> Served<Vec<history::Match>> {
        self.serve(|call| {
            check_task_length(&text)?;
            let scopes = Scopes::new(&scopes)?;
            let log = call.read_until(|_| false)?;
            let visible = call.context.snapshot.history.visible(&log, &scopes);
            let found =
                proagent_code::history::find(&visible, &text, limit.min(MAX_FOUND) as usize);
            let found = found.map_err(|it| call.describe(it))?.map(|it| it.map(match_to_wire));
            call.collect(found, |it| size_of_commit(&it.commit) + size_of_strings(&it.terms))
        })
    }

    fn trace(&mut self, path: String, first: u32, last: u32) -> Served<history::Lineage> {
        self.serve(|call| {
            call.service.has_read_commits = true;
            call.service.has_traced = true;
            let RunContext { snapshot, deadline, .. } = call.context;
            let unreadable = || format!("cannot read `{}` as text", one_line(&path, 300));
            let found = (path.len() <= MAX_PATH_BYTES).then(|| snapshot.view.find(&path).ok());
            let found = found.flatten().ok_or_else(unreadable)?;
            let path = found.path;
            // The commits are not masked either, and the guest gets only numbers.
            let text = snapshot.view.unmasked_text(&path).ok_or_else(unreadable)?;
            let Lineage { changes, uncommitted, mut cut_short, nested } = snapshot
                .history
                .trace(&path, &text, [first, last], &**deadline)
                .map_err(|it| call.describe(it))?;
            call.service.has_read_unwatched |= nested.is_some();
            call.report.warnings.extend(nested.map(|folder| {
                format!("the commits are those of the repository in `{}`", one_line(&folder, 300))
            }));
            let all = changes.len();
            let changes = changes.into_iter().map(|change| Ok(change_to_wire(change)));
            let changes = bounded(changes, |change| size_of_commit(&change.commit))?;
            if changes.len() < all {
                cut_short = Some("the messages of the older changes are too long to list".into());
            }
            Ok(history::Lineage { changes, uncommitted, cut_short })
        })
    }

    fn diff(&mut self, range: Option<String>) -> Served<Option<history::Difference>> {
        self.serve(|call| {
            call.service.has_read_unwatched = true;
            let RunContext { snapshot, deadline, .. } = call.context;
            call.list_files();
            let found = diff::diff(snapshot, range.as_deref(), &**deadline);
            let Some(diff::Diff { files, mut gaps }) = found.map_err(|it| call.describe(it))?
            else {
                return Ok(None);
            };
            let all = files.len();
            let files = bounded(files.into_iter().map(|it| Ok(file_to_wire(it))), size_of_file)?;
            if files.len() < all {
                gaps.push(format!("only {} of {all} changed files fit in a reply", files.len()));
            }
            Ok(Some(history::Difference { files, gaps }))
        })
    }
}

impl Call<'_, HistoryService> {
    /// Reads older commits until `is_enough` or the history ends. That time does not count against
    /// the guest's deadline, which is safe because a query reads each commit only once.
    fn read_until(&mut self, is_enough: impl Fn(&Log) -> bool) -> Result<Arc<Log>, String> {
        self.service.has_read_commits = true;
        let history = &self.context.snapshot.history;
        let mut known = history.known();
        loop {
            match known {
                Some(log) if is_enough(&log) => return Ok(log),
                Some(log) if log.is_whole => {
                    self.report.warnings.extend(log.gaps.iter().cloned());
                    return Ok(log);
                }
                _ => {}
            }
            let read_more = || history.read_more(known.as_deref());
            let log = self.context.deadline.excluding("reading the history", read_more);
            known = Some(log.map_err(|it| self.describe(it))?);
        }
    }

    /// Reads commits for as long as they fit in a reply and there is time. The first is read in any
    /// case, unless the guest has been cut off before: an empty page tells it to stop asking.
    fn collect<T>(
        &mut self,
        commits: impl Iterator<Item = anyhow::Result<T>>,
        size_of: impl Fn(&T) -> usize,
    ) -> Result<Vec<T>, String> {
        let commits = commits.enumerate().map_while(|(at, commit)| {
            let deadline = &self.context.deadline;
            let is_cut_off = (at > 0 || deadline.has_cut_short()) && deadline.is_up();
            (!is_cut_off).then(|| commit.map_err(|it| self.describe(it)))
        });
        bounded(commits, size_of)
    }

    /// Words an error for the guest. The user is told too if a history could not be read, since the
    /// guest may pass that off as there being none.
    fn describe(&mut self, error: anyhow::Error) -> String {
        let message = format!("{error:#}");
        if !error.is::<NoHistory>() {
            self.report.unreadable_history = Some(one_line(&message, 1000));
        }
        message
    }
}

fn commit_to_wire(Commit { id, time, message, paths }: Commit) -> history::Commit {
    history::Commit { id, time, message, paths }
}

fn change_to_wire(LineChange { commit, added, removed, surviving }: LineChange) -> history::Change {
    history::Change { commit: commit_to_wire(commit), added, removed, surviving }
}

fn match_to_wire(Match { commit, score, coverage, terms }: Match) -> history::Match {
    history::Match { commit: commit_to_wire(commit), score, coverage, terms }
}

fn size_of_commit(commit: &history::Commit) -> usize {
    size_of_strings(commit.paths.iter().chain([&commit.id, &commit.message]))
}

fn file_to_wire(file: FileDiff) -> history::FileDiff {
    let FileDiff { path, status, earlier_path, written, cuts, removed, problem } = file;
    let status = match status {
        Status::Added => history::Status::Added,
        Status::Modified => history::Status::Modified,
        Status::Renamed => history::Status::Renamed,
        Status::Removed => history::Status::Removed,
    };
    let cut = |diff::Cut { after, holder }| history::Cut { after, holder };
    let definition = |diff::RemovedDefinition { name, qualified_name, kind }| {
        history::RemovedDefinition { name, qualified_name, kind: kind_to_wire(kind) }
    };
    history::FileDiff {
        path,
        status,
        earlier_path,
        written: written.into_iter().map(Into::into).collect(),
        cuts: cuts.into_iter().map(cut).collect(),
        removed: removed.map(|all| all.into_iter().map(definition).collect()),
        problem,
    }
}

fn size_of_file(file: &history::FileDiff) -> usize {
    let holders = file.cuts.iter().flat_map(|it| &it.holder);
    let names = file.removed.iter().flatten().flat_map(|it| [&it.name, &it.qualified_name]);
    let about = file.earlier_path.iter().chain(&file.problem).chain([&file.path]);
    size_of_strings(about.chain(holders).chain(names))
        + size_of_val(&file.written[..])
        + size_of_val(&file.cuts[..])
}
