//! The ignore rules that stand in one folder: git's, and those of our own two kinds of file.

mod files;
mod patterns;
mod work_tree;

use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use files::FolderFiles;
use files::{GITIGNORE, MAX_FILE_BYTES, OWN_FILES};
use gix::bstr::{BStr, BString, ByteSlice};
use gix::glob::pattern::Case;
pub use patterns::IgnoreLine;
use patterns::{Lines, Patterns};
use proagent_base::storage;
use work_tree::WorkTree;
use xxhash_rust::xxh3::Xxh3Default;

use super::paths::{composed, folded};
use crate::repository;

#[derive(Clone, Default)]
pub struct IgnoreRules {
    /// Path from the ignore root, ending in `/`. That root is the highest folder whose ignore files count.
    relative_dir: BString,
    /// None until the highest folder's files are added.
    work_tree: Option<Arc<WorkTree>>,
    /// For git's files, which follow its `core.ignoreCase`.
    case: Case,
    /// For our own, which also follow the disk. A repository that was copied from Linux keeps the
    /// setting that it had there.
    own_case: Case,
    git: Patterns,
    /// In the order of [`OWN_FILES`].
    own: [Patterns; 2],
    /// Stands in for git's rules if some cannot be read. It ignores all that is not tracked.
    unknown: Option<IgnoreLine>,
    /// What ignores this folder. Nothing below an ignored folder is revealed by a later pattern.
    inherited: Matches,
    /// The rules do not apply at and below these canonical paths.
    allowed: Arc<[PathBuf]>,
    /// Git's rules alone do not apply at and below these.
    dependencies: Arc<[PathBuf]>,
    /// The mount's folder, if that is in no repository.
    plain_root: Option<Arc<Path>>,
}

/// The lines that match one path.
#[derive(Clone, Default)]
pub struct Matches {
    git: Option<IgnoreLine>,
    /// From either of our own files.
    own: Option<IgnoreLine>,
    /// From `.proagentignore`, which is meant for plugins and so also holds for their modules.
    for_plugins: Option<IgnoreLine>,
    /// Whether git tracks the path although a line of its own matches.
    is_tracked: bool,
}

/// The line that hides a path.
pub struct Ignored {
    pub line: IgnoreLine,
    pub blocks_module_loading: bool,
}

/// What reading a folder's ignore files showed, besides the rules.
#[derive(Default)]
pub struct Findings {
    /// Takes in all that was read. If it is the same another time, so are the rules.
    pub digest: Xxh3Default,
    /// Whether the rules can change while nothing in the folder does.
    pub needs_polling: bool,
    /// What the user should know of them.
    pub notices: Vec<String>,
}

impl IgnoreRules {
    pub fn new(allowed: &[PathBuf], dependencies: &[PathBuf], plain_root: Option<&Path>) -> Self {
        Self {
            allowed: allowed.into(),
            dependencies: dependencies.into(),
            plain_root: plain_root.map(Arc::from),
            ..Self::default()
        }
    }

    /// Adds the files of the folder that these rules have reached. It fails if one cannot be read.
    pub fn add_files(&mut self, folder: &FolderFiles, findings: &mut Findings) -> io::Result<()> {
        let is_highest = self.work_tree.is_none();
        findings.needs_polling |= is_highest || folder.has_marker();
        if is_highest || folder.has_marker() && self.starts_work_tree(folder.path) {
            self.enter_work_tree(folder, findings);
        }
        if let Some(bytes) = self.read(folder, GITIGNORE, findings)? {
            let mut lines = Lines::of_git(&bytes);
            if self.plain_root.as_ref().is_some_and(|root| root.starts_with(folder.path)) {
                lines = lines.map(|it| self.without_hiding_everything(it, folder, findings));
            }
            self.git = self.stack(&self.git, folder, GITIGNORE, lines)?;
        }
        for (position, kind) in OWN_FILES.into_iter().enumerate() {
            // These files only hide, so they count in any letter case on any disk.
            let mut names: Vec<&str> = folder.spellings_of(kind).collect();
            if names.is_empty() {
                names.push(kind);
            }
            for name in names {
                if let Some(bytes) = self.read(folder, name, findings)? {
                    let lines = Lines::of_own(&bytes, self.own_case);
                    self.own[position] = self.stack(&self.own[position], folder, name, lines)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a nested folder with a `.git` has rules of its own. One that is ignored must not
    /// reveal itself by tracking its files, unless it is a submodule or the user has allowed it.
    fn starts_work_tree(&self, folder: &Path) -> bool {
        let is_ignored = self.inherited.git.is_some() && !self.inherited.is_tracked;
        (!is_ignored || self.is_within_allowed(folder)) && repository::is_work_tree(folder)
    }

    fn enter_work_tree(&mut self, folder: &FolderFiles, findings: &mut Findings) {
        if self.work_tree.is_some() && self.is_within_allowed(folder.path) {
            // Allowing a folder of repositories lifts the rules above them, and not their own.
            let is_below = |path: &&PathBuf| path.starts_with(folder.path) && *path != folder.path;
            self.allowed = self.allowed.iter().filter(is_below).cloned().collect();
            self.own = [Patterns::default(), Patterns::default()];
            self.inherited = Matches::default();
        }
        let tree = WorkTree::open(folder.path, self.relative_dir.len());
        tree.hash_settings(&mut findings.digest);
        let case_of = |ignores_case| if ignores_case { Case::Fold } else { Case::Sensitive };
        let by_git = tree.ignores_case;
        let by_disk = folder.ignores_case();
        by_disk.hash(&mut findings.digest);
        self.case = case_of(by_git.unwrap_or(by_disk));
        self.own_case = case_of(by_disk || by_git == Some(true));
        self.git = Patterns::default();
        self.unknown = None;
        self.inherited.git = None;

        if let Some(failure) = &tree.failure {
            findings.notices.push(format!(
                "the git repository in `{}` cannot be opened ({failure}), so every ignore file \
                 that git's settings mention is applied",
                folder.path.display()
            ));
        }
        if let Some((file, error)) = &tree.unreadable_settings {
            self.lose_rules(file, error, findings);
        }
        let files = tree.user_files.iter().chain(&tree.exclude_file);
        for file in files.map(|file| folder.path.join(file)) {
            let may_reveal =
                tree.user_files.len() == 1 || Some(&file) == tree.exclude_file.as_ref();
            if let Err(error) = self.add_outside_file(&file, may_reveal, findings) {
                self.lose_rules(&file, &error, findings);
            }
        }
        self.work_tree = Some(Arc::new(tree));
    }

    fn add_outside_file(
        &mut self,
        file: &Path,
        may_reveal: bool,
        findings: &mut Findings,
    ) -> io::Result<()> {
        if !file.is_file() {
            return Ok(());
        }
        let bytes = storage::read_regular(file, MAX_FILE_BYTES)?;
        (file, &bytes, may_reveal).hash(&mut findings.digest);
        let lines = Lines::of_git(&bytes)?;
        let lines = if may_reveal { lines } else { lines.without_negations() };
        self.git = self.git.with(file, self.relative_dir.len(), lines)?;
        Ok(())
    }

    /// Hides whatever an unreadable file of git's might have hidden.
    fn lose_rules(&mut self, file: &Path, error: &io::Error, findings: &mut Findings) {
        self.unknown = Some(IgnoreLine::Unknown(file.into()));
        file.hash(&mut findings.digest);
        findings.notices.push(format!(
            "`{}` cannot be read ({error}), so every file that git does not track is hidden",
            file.display()
        ));
    }

    /// The bytes of one ignore file, from the disk or else from a sparse checkout's index.
    fn read(
        &self,
        folder: &FolderFiles,
        name: &str,
        findings: &mut Findings,
    ) -> io::Result<Option<Vec<u8>>> {
        let sparse_tree = self.work_tree.as_ref().filter(|tree| tree.is_sparse);
        let read = if folder.spellings_of(name).next().is_none() {
            sparse_tree.map_or(Ok(None), |tree| tree.read_skipped(self.path_of(name).as_bstr()))
        } else if name != GITIGNORE && folder.is_link(name) {
            // Git follows no link to its own file. Ours may be shared, and then a link that leads
            // nowhere is an error, because its rules were meant to apply.
            findings.needs_polling = true;
            let target = folder.path.join(name);
            let is_special = target.exists() && !target.is_file();
            (!is_special).then(|| storage::read_regular(&target, MAX_FILE_BYTES)).transpose()
        } else {
            folder.read(name)
        };
        let bytes = read.map_err(|error| unreadable(name, &error))?;
        if let Some(bytes) = &bytes {
            (name, bytes).hash(&mut findings.digest);
        }
        Ok(bytes)
    }

    fn stack(
        &self,
        below: &Patterns,
        folder: &FolderFiles,
        name: &str,
        lines: io::Result<Lines>,
    ) -> io::Result<Patterns> {
        let stacked =
            lines.and_then(|it| below.with(&folder.path.join(name), self.relative_dir.len(), it));
        stacked.map_err(|error| unreadable(name, &error))
    }

    /// Outside a repository, a `*` at or above the root is left over from packaging, or keeps the folder out
    /// of some other repository. Obeying it would leave nothing to search.
    fn without_hiding_everything(
        &self,
        lines: Lines,
        folder: &FolderFiles,
        findings: &mut Findings,
    ) -> Lines {
        let Some(others) = lines.without_catch_alls() else { return lines };
        let Ok(all) = Patterns::default().with(folder.path, 0, lines.clone()) else { return lines };
        let mut entries = folder.entries.iter().filter(|(name, _)| !name.starts_with('.'));
        let is_shown = |&(name, is_folder): &(&str, bool)| {
            all.ignoring(name.into(), is_folder, self.case).is_none()
        };
        if entries.any(is_shown) && !lines.ignore_every_file() {
            return lines;
        }
        findings.digest.write_u8(1);
        findings.notices.push(format!(
            "`{}` would hide the whole tree, which is not a repository, so its lines that match \
             everything are passed over",
            folder.path.join(GITIGNORE).display()
        ));
        others
    }

    /// The lines that match the entry `name`.
    pub fn matches(&self, name: &str, is_folder: bool) -> Matches {
        let mut matches = Matches { is_tracked: false, ..self.inherited.clone() };
        matches.git = matches.git.or_else(|| self.unknown.clone());
        let has_patterns = !self.git.is_empty() || self.own.iter().any(|own| !own.is_empty());
        if !has_patterns && matches.git.is_none() {
            return matches;
        }
        let path = self.path_of(name);
        let path = path.as_bstr();
        if matches.for_plugins.is_none() {
            let [for_plugins, for_tools] = &self.own;
            let line = self.own_line(for_plugins, path, is_folder);
            matches.own = matches.own.or_else(|| line.clone());
            matches.own = matches.own.or_else(|| self.own_line(for_tools, path, is_folder));
            // Naming `node_modules` keeps it out of results. It is not meant to break every plugin.
            matches.for_plugins = line.filter(|_| name != "node_modules");
        }
        matches.git = matches.git.or_else(|| self.git_line(path, is_folder));
        if matches.git.is_some()
            && let Some(tree) = &self.work_tree
        {
            matches.is_tracked = tree.tracks(path, is_folder);
        }
        matches
    }

    fn own_line(&self, patterns: &Patterns, path: &BStr, is_folder: bool) -> Option<IgnoreLine> {
        let line = patterns.ignoring(path, is_folder, self.own_case);
        if line.is_some() || !self.ignores_case() || path.is_ascii() {
            return line;
        }
        // The matcher folds only ASCII letters.
        patterns.ignoring(folded(&path.to_str_lossy()).as_str().into(), is_folder, self.own_case)
    }

    fn git_line(&self, path: &BStr, is_folder: bool) -> Option<IgnoreLine> {
        let is_tracked = || self.work_tree.as_ref().is_some_and(|it| it.is_known_to_track(path));
        if self.git.is_empty() || !is_folder && is_tracked() {
            return None;
        }
        self.git.ignoring(path, is_folder, self.case)
    }

    /// Whether `matches` hide the entry `name` of the real folder `folder`.
    pub fn hides(
        &self,
        matches: &Matches,
        folder: &Path,
        name: &str,
        is_folder: bool,
    ) -> Option<Ignored> {
        // A folder on the way to a lifted path is visible, but its other contents are not.
        let is_lifted_by = |lifted: &[PathBuf]| {
            !lifted.is_empty() && {
                let path = folder.join(name);
                lifted.iter().any(|it| path.starts_with(it) || is_folder && it.starts_with(&path))
            }
        };
        let by_git = matches.git.as_ref();
        let by_git = by_git.filter(|_| !matches.is_tracked && !is_lifted_by(&self.dependencies));
        let line = matches.for_plugins.as_ref().or(matches.own.as_ref()).or(by_git)?;
        if is_lifted_by(&self.allowed) {
            return None;
        }
        let blocks_module_loading = matches.for_plugins.is_some();
        Some(Ignored { line: line.clone(), blocks_module_loading })
    }

    /// The rules that reach the subfolder `name`, which has these `matches`.
    pub fn enter(&self, name: &str, matches: Matches) -> Self {
        let mut relative_dir = self.path_of(name);
        relative_dir.push(b'/');
        Self { relative_dir, inherited: matches, ..self.clone() }
    }

    /// The top of the git work tree, and the way from there to this folder.
    pub fn git_location(&self) -> Option<(&Path, &[u8])> {
        let tree = self.work_tree.as_ref()?;
        Some((tree.git_top.as_ref()?, &self.relative_dir[tree.base..]))
    }

    /// Whether a folder that is not on the disk can have ignore files.
    pub fn is_sparse(&self) -> bool {
        self.work_tree.as_ref().is_some_and(|tree| tree.is_sparse)
    }

    /// Whether git tracks what it did when these rules asked.
    pub fn is_index_current(&self) -> bool {
        self.work_tree.as_ref().is_none_or(|tree| tree.is_index_current())
    }

    pub fn has_work_tree_of(&self, other: &Self) -> bool {
        self.work_tree.as_ref().map(Arc::as_ptr) == other.work_tree.as_ref().map(Arc::as_ptr)
    }

    /// Whether names that differ only in case are the same name here.
    pub fn ignores_case(&self) -> bool {
        self.own_case == Case::Fold
    }

    pub fn is_jujutsu(&self) -> bool {
        self.work_tree.as_ref().is_some_and(|tree| tree.is_jujutsu)
    }

    fn is_within_allowed(&self, path: &Path) -> bool {
        self.allowed.iter().any(|allowed| path.starts_with(allowed))
    }

    /// The path of an entry, as patterns and git's index spell it.
    fn path_of(&self, name: &str) -> BString {
        let composes = self.work_tree.as_ref().is_some_and(|tree| tree.composes_accents);
        let name = if composes { composed(name) } else { name.into() };
        [&self.relative_dir, name.as_bytes()].concat().into()
    }
}

/// Never "not found", which would pass for a folder that has vanished.
fn unreadable(name: &str, error: &io::Error) -> io::Error {
    io::Error::other(format!("cannot read the `{name}` that applies to it: {error}"))
}
