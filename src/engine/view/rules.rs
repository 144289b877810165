//! The rules that hide a name, as they stand in one folder.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::bstr::{BString, ByteSlice};
use gix::glob::pattern::Case;

use super::Bounds;
use super::git::{self, WorkTree};
use super::patterns::{Match, Patterns};
use super::secrets::is_secret_name;

/// Each has a stack of its own, apart from git's, so that a `!` in one reveals nothing that
/// another hides. The first is meant for plugins, and holds even where a script loads its code.
const OWN_IGNORE_FILES: [&str; 2] = [".proagentignore", ".ignore"];

/// Why something does not exist for a guest.
#[derive(Clone)]
pub enum Hidden {
    Secret,
    PrivateKey,
    HardLinkToSecret,
    /// `is_firm` if the rule also binds a script that is loading its code.
    Ignored {
        line: Match,
        is_firm: bool,
    },
    Adapter {
        reason: Arc<str>,
        is_firm: bool,
    },
    Worktree,
    Special,
    Excluded,
}

impl Hidden {
    /// A stable name for scripts.
    pub fn rule(&self) -> &'static str {
        match self {
            Self::Secret | Self::PrivateKey | Self::HardLinkToSecret => "secret",
            Self::Ignored { .. } => "ignored",
            Self::Adapter { .. } => "project-adapter",
            Self::Worktree => "worktree",
            Self::Special => "special",
            Self::Excluded => "excluded",
        }
    }
}

impl fmt::Display for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Secret => f.write_str("has the name of a secret or a private folder"),
            Self::PrivateKey => f.write_str("holds a private key"),
            Self::HardLinkToSecret => f.write_str("is a hard link to a secret"),
            Self::Ignored { line, .. } => write!(f, "is ignored by {line}"),
            Self::Adapter { reason, .. } => f.write_str(reason),
            Self::Worktree => f.write_str("is a nested git worktree"),
            Self::Special => f.write_str("is a special file, such as a pipe or a socket"),
            Self::Excluded => f.write_str("is proagent's own, or is mounted elsewhere"),
        }
    }
}

/// What the user and the host add to the rules that the files themselves give. All paths are
/// canonical.
#[derive(Clone, Default)]
pub struct Policy {
    /// Ignore rules do not apply at and below these.
    pub allow_read: Vec<PathBuf>,
    /// Folders to hide.
    pub excluded: Vec<PathBuf>,
    /// If set, everything else is hidden.
    pub only: Option<PathBuf>,
    pub bounds: Arc<[Bounds]>,
}

#[derive(Clone)]
pub struct Rules {
    pub folder: PathBuf,
    /// The way here from the highest folder whose ignore files count, with a final slash.
    trail: BString,
    policy: Arc<Policy>,
    work_tree: Option<Arc<WorkTree>>,
    git: Patterns,
    own: [Patterns; 2],
    /// Nothing below an ignored folder can be revealed by a later pattern.
    inherited: Ignored,
    /// Why the rules of a folder above the root are unknown, if they are.
    failure: Option<String>,
}

#[derive(Clone, Default)]
struct Ignored {
    by_git: Option<Match>,
    by_own: Option<Match>,
    firmly: Option<Match>,
}

/// The decision on one name.
pub struct Ruling {
    pub hidden: Option<Hidden>,
    ignored: Ignored,
    is_tracked: bool,
}

impl Rules {
    /// The rules that reach `root` from the folders above it in its work tree, and the one that
    /// ignores `root` itself, if any does.
    pub fn above(root: &Path, policy: Policy) -> (Self, Option<Hidden>) {
        let marked = || root.ancestors().filter(|folder| folder.join(".git").exists());
        let top = marked()
            .find(|folder| git::is_work_tree(folder))
            .or_else(|| marked().last())
            .unwrap_or(root);
        let mut rules = Self {
            folder: top.into(),
            trail: BString::default(),
            policy: Arc::new(policy),
            work_tree: None,
            git: Patterns::default(),
            own: Default::default(),
            inherited: Ignored::default(),
            failure: None,
        };
        let mut hidden = None;
        for name in root.strip_prefix(top).into_iter().flatten() {
            match rules.with_own_files(|file| rules.folder.join(file).symlink_metadata().is_ok()) {
                Ok(loaded) => rules = loaded,
                Err(error) => drop(rules.failure.get_or_insert(error.to_string())),
            }
            let text = name.to_string_lossy();
            let ruling = rules.apply_ignore_files(&text, true);
            rules = Self { folder: rules.folder.join(name), ..rules.enter(&text, &ruling) };
            hidden = ruling.hidden;
        }
        (rules, hidden)
    }

    /// Adds what this folder itself says. `holds` tells whether it has an entry of some name.
    pub fn with_own_files(&self, holds: impl Fn(&str) -> bool) -> io::Result<Self> {
        if let Some(failure) = &self.failure {
            return Err(io::Error::other(failure.clone()));
        }
        let mut rules = self.clone();
        let base = self.trail.len();
        // A repository inside an ignored folder must not reveal itself by tracking its files.
        // Nor does a stray `.git` end the rules from above.
        let is_top =
            || holds(".git") && (self.work_tree.is_none() || git::is_work_tree(&self.folder));
        if self.inherited.by_git.is_none() && is_top() {
            let (work_tree, patterns) = WorkTree::open(&self.folder, base);
            (rules.work_tree, rules.git) = (Some(Arc::new(work_tree)), patterns);
        }
        if rules.work_tree.is_some() && holds(".gitignore") {
            let source = self.folder.join(".gitignore");
            // Git does not follow a link here, so a linked file's `!` must reveal nothing.
            if !source.is_symlink() {
                rules.git.push(&source, base)?;
            }
        }
        for (patterns, name) in rules.own.iter_mut().zip(OWN_IGNORE_FILES) {
            if holds(name) {
                patterns.push_leniently(&self.folder.join(name), base)?;
            }
        }
        Ok(rules)
    }

    pub fn judge(&self, name: &str, is_folder: bool) -> Ruling {
        let mut ruling = self.apply_ignore_files(name, is_folder);
        let parent = self.folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        if is_secret_name(parent, name, is_folder) {
            ruling.hidden = Some(Hidden::Secret);
        } else if self.policy.only.as_ref().is_some_and(|only| *only != self.folder.join(name)) {
            ruling.hidden = Some(Hidden::Excluded);
        } else if is_folder {
            let path = self.folder.join(name);
            if self.policy.excluded.contains(&path) {
                ruling.hidden = Some(Hidden::Excluded);
            } else if ruling.hidden.is_none() && git::is_linked_worktree(&path) {
                ruling.hidden = Some(Hidden::Worktree);
            }
        }
        // More can lift an ignore rule than an adapter's, so the adapter's is the one to keep.
        if matches!(ruling.hidden, None | Some(Hidden::Ignored { is_firm: false, .. })) {
            let hidden =
                self.policy.bounds.iter().filter_map(|it| it.hides(&self.folder, name, is_folder));
            let is_firm = |hidden: &Hidden| matches!(hidden, Hidden::Adapter { is_firm: true, .. });
            ruling.hidden = hidden.max_by_key(is_firm).or(ruling.hidden);
        }
        ruling
    }

    fn apply_ignore_files(&self, name: &str, is_folder: bool) -> Ruling {
        let is_unruled = self.git.is_empty() && self.own.iter().all(Patterns::is_empty);
        if is_unruled && self.inherited.by_git.is_none() {
            return Ruling { hidden: None, ignored: Ignored::default(), is_tracked: false };
        }
        let path = [&self.trail, name.as_bytes()].concat();
        let path = path.as_bstr();
        let work_tree = self.work_tree.as_deref();
        let case = work_tree.map_or(Case::Sensitive, |tree| tree.case);

        let own = |index: usize| self.own[index].ignoring(path, is_folder, case);
        // Naming `node_modules` keeps it out of results. It is not meant to break every script.
        let firmly =
            self.inherited.firmly.clone().or_else(|| own(0).filter(|_| name != "node_modules"));
        let by_own = self.inherited.by_own.clone().or_else(|| own(0)).or_else(|| own(1));
        let by_git = self.inherited.by_git.clone().or_else(|| {
            let tracked = !self.git.is_empty() && !is_folder && work_tree?.is_known_to_track(path);
            if tracked { None } else { self.git.ignoring(path, is_folder, case) }
        });
        let is_tracked = by_git.is_some() && work_tree.is_some_and(|it| it.tracks(path, is_folder));
        let line = firmly.as_ref().or(by_own.as_ref()).or(by_git.as_ref().filter(|_| !is_tracked));
        let line = line.filter(|_| !self.is_allowed(name, is_folder)).cloned();
        let hidden = line.map(|line| Hidden::Ignored { line, is_firm: firmly.is_some() });
        Ruling { hidden, ignored: Ignored { by_git, by_own, firmly }, is_tracked }
    }

    /// A folder on the way to an allowed path is visible, but its other contents stay ignored.
    fn is_allowed(&self, name: &str, is_folder: bool) -> bool {
        self.policy.allow_read.iter().any(|allowed| {
            let path = self.folder.join(name);
            path.starts_with(allowed) || is_folder && allowed.starts_with(&path)
        })
    }

    /// The rules that reach the subfolder `name`, on which `ruling` was given.
    pub fn enter(&self, name: &str, ruling: &Ruling) -> Self {
        let folder = self.folder.join(name);
        let mut inherited = ruling.ignored.clone();
        if ruling.is_tracked && folder.join(".git").exists() {
            // A submodule is tracked as a whole, and has ignore rules of its own.
            inherited.by_git = None;
        }
        Self {
            folder,
            trail: [&self.trail, name.as_bytes(), b"/"].concat().into(),
            policy: self.policy.clone(),
            work_tree: self.work_tree.clone(),
            git: self.git.clone(),
            own: self.own.clone(),
            inherited,
            failure: self.failure.clone(),
        }
    }

    /// The repository, and the way from the top of its work tree to this folder.
    pub fn repository(&self) -> anyhow::Result<(gix::Repository, Vec<u8>)> {
        let Some(work_tree) = &self.work_tree else {
            anyhow::bail!("the project is not in a git repository");
        };
        match &work_tree.repository {
            Ok(repository) => {
                Ok((repository.to_thread_local(), self.trail[work_tree.base..].into()))
            }
            Err(error) => anyhow::bail!("cannot open the git repository: {error}"),
        }
    }
}
