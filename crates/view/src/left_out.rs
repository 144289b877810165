//! Finds what the view leaves out and a person might have expected to be searched. A thin answer
//! names these, so that "not searched" is never taken for "not there".

use std::path::{Path, PathBuf};

use proagent_base::storage;

use super::listing::Unlisted;
use super::scopes::Scopes;
use super::{Absent, Hidden, View};
use crate::repository::MARKERS;

/// The most folders to look into for ignored repositories, and the most links or files to check.
const MAX_PROBES: usize = 500;

/// How far below an ignored folder a repository is looked for, as in `src/team/service`.
const MAX_REPOSITORY_DEPTH: usize = 2;

/// Folders that tools fill. What is in them is not the user's own work.
const TOOL_FOLDERS: &[&str] =
    &["_deps", "bower_components", "build", "node_modules", "target", "venv"];

/// A link into one of these leads to a program or its settings, and not to source.
const SYSTEM_FOLDERS: &[&str] = &["/bin", "/dev", "/etc", "/nix", "/proc", "/sys", "/usr"];

/// All paths are spelled as in results.
#[derive(Default)]
pub struct LeftOut {
    /// Each with the ignored folder that holds it, or is it.
    pub ignored_repositories: Vec<(String, String)>,
    /// Each with the real folder that it leads into.
    pub links_out: Vec<(String, PathBuf)>,
    pub worktrees: Vec<String>,
    /// Files with the name of a secret, but nothing else to show that they are one.
    pub guessed_secrets: Vec<String>,
}

impl View {
    pub fn left_out(&self, scopes: &Scopes) -> LeftOut {
        let of_kind = |wanted: Unlisted| {
            let unlisted = self.listing().unlisted.iter();
            let paths = unlisted.filter(move |(_, kind)| *kind == wanted).map(|(path, _)| path);
            paths.filter(|path| scopes.overlaps(path)).take(MAX_PROBES)
        };
        let mut left_out = LeftOut {
            links_out: of_kind(Unlisted::Link).filter_map(|it| self.link_out(it)).collect(),
            worktrees: of_kind(Unlisted::Worktree).cloned().collect(),
            ..LeftOut::default()
        };
        // One that holds a key is no guess.
        let is_no_key = |path: &&String| matches!(self.open(path), Ok(Ok(_)));
        left_out.guessed_secrets =
            of_kind(Unlisted::GuessedSecret).filter(is_no_key).cloned().collect();
        let listed = self.listing().files.iter().map(|file| &*file.path);
        let suspects = listed.filter(|path| path.contains("env") && scopes.contains(path));
        let suspects = suspects.filter(|path| super::secrets::is_suspect(path)).take(MAX_PROBES);
        let is_guessed = |path: &&str| matches!(self.open(path), Ok(Err(Hidden::Credentials)));
        left_out.guessed_secrets.extend(suspects.filter(is_guessed).map(String::from));

        let mut pending: std::collections::VecDeque<_> =
            of_kind(Unlisted::IgnoredFolder).map(|path| (path.clone(), path, 0)).collect();
        for _ in 0..MAX_PROBES {
            let Some((path, ignored, depth)) = pending.pop_front() else { break };
            let name = path.rsplit('/').next().unwrap_or_default();
            let Some(real) = self.real_path(&path) else { continue };
            if crate::repository::is_linked_worktree(&real) {
                left_out.worktrees.push(path);
            } else if MARKERS.iter().any(|marker| real.join(marker).exists()) {
                left_out.ignored_repositories.push((path, ignored.clone()));
            } else if depth < MAX_REPOSITORY_DEPTH && !is_tool_folder(name) {
                let below = subfolders(&real).into_iter();
                pending.extend(below.map(|name| (format!("{path}/{name}"), ignored, depth + 1)));
            }
        }
        left_out
    }

    /// The link and the folder to add, if it leads out to something that no mount shows.
    fn link_out(&self, link: &str) -> Option<(String, PathBuf)> {
        let is_left_out = matches!(self.find(link), Err(Absent::Outside | Absent::Hidden { .. }));
        if !is_left_out || link.split('/').any(is_tool_folder) {
            return None;
        }
        let target = dunce::canonicalize(self.real_path(link)?).ok()?;
        let folder = if target.is_dir() { target } else { target.parent()?.into() };
        // A clone must not get a user to open their home folder, or their keys, to plugins.
        let is_advisable = !self.root().starts_with(&folder)
            && !SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system))
            && !storage::is_too_wide(&folder)
            && !super::is_in_secret_folder(&folder);
        (is_advisable && self.display_path(&folder).is_none()).then(|| (link.into(), folder))
    }
}

fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name)
        || name.starts_with("bazel-")
        || name.starts_with('.') && !name.contains("worktrees")
}

fn subfolders(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(10 * MAX_PROBES);
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut names: Vec<_> = folders.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names.truncate(MAX_PROBES);
    names
}
