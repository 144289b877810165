//! Decides whether one name is hidden, by all the rules that stand in its folder.

use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proagent_base::storage::is_too_wide;

use super::ignore::{Findings, FolderFiles, IgnoreRules, Matches};
use super::paths::is_same_name;
use super::secrets::{self, Certainty};
use super::{AdapterFilter, Hidden};
use crate::repository::{self, MARKERS};

/// What the user and the host add to the rules that the files themselves give. All paths are
/// canonical.
#[derive(Clone, Default, Hash)]
pub struct Policy {
    /// Ignore rules do not apply at and below these. If one is a file, its credentials are not masked.
    pub allow_read: Vec<PathBuf>,
    /// Files that are no secrets, although they are taken for some.
    pub not_secret: Vec<PathBuf>,
    /// Git's ignore rules do not apply at and below these. All other rules do.
    pub dependencies: Vec<PathBuf>,
    /// Folders to hide.
    pub excluded: Vec<PathBuf>,
    /// One file to hide besides.
    pub excluded_file: Option<PathBuf>,
    /// If set, everything else is hidden.
    pub only: Option<PathBuf>,
    /// If set, only what is at or below these is visible, and the folders that lead there.
    pub shared: Option<Vec<PathBuf>>,
    pub adapter_filters: Arc<[AdapterFilter]>,
    /// Whether the files are a plugin's own, so that none of the user's credentials is in them.
    pub is_plugins_own: bool,
    /// Whether the files are packages that proagent has unpacked. Nothing of the user's is among them, so
    /// no rule applies and nothing is masked.
    pub is_published: bool,
}

impl Policy {
    /// Whether the user has lifted the mask from the file `name` in `folder`.
    pub(super) fn shows_credentials(&self, folder: &Path, name: &str) -> bool {
        !self.allow_read.is_empty() && self.allow_read.contains(&folder.join(name))
    }
}

/// The rules that stand in one folder.
#[derive(Clone)]
pub struct Rules {
    /// The folder's real path.
    pub folder: PathBuf,
    policy: Arc<Policy>,
    pub ignore: IgnoreRules,
    /// The way here from a folder such as `.aws`, if this is inside one.
    in_credentials_folder: Option<Arc<str>>,
    /// Stands for all the files and settings that the rules were made from, apart from git's index.
    digest: u64,
    /// Why the rules of a folder above the root are unknown, if they are.
    failure: Option<Arc<str>>,
}

/// What a name is judged as.
#[derive(Clone, Copy, PartialEq)]
pub enum JudgedAs {
    File,
    Folder,
    /// A folder such as `.aws` that also holds the project's own files.
    SharedCredentialsFolder,
}

/// The decision on one name.
pub struct Verdict {
    pub hidden: Option<Hidden>,
    matches: Matches,
}

/// What the folders above a mount mean for it.
pub struct Above {
    pub rules: Rules,
    /// The rule that ignores the mount's own folder, if one does.
    pub hidden: Option<Hidden>,
    pub notices: Vec<String>,
}

impl Rules {
    /// The rules that reach `root` from the top of its work tree. Outside one they come from every
    /// folder above it, short of the home folder, since nothing marks the top of an unpacked archive.
    pub fn above(root: &Path, policy: Policy) -> Above {
        if policy.is_published {
            return Above { rules: Self::none(root, policy), hidden: None, notices: Vec::new() };
        }
        let has_marker = |folder: &&Path| MARKERS.iter().any(|name| folder.join(name).exists());
        let marked = || root.ancestors().filter(has_marker);
        let top = marked().find(|it| repository::is_work_tree(it)).or_else(|| marked().last());
        let plain_root = top.is_none().then_some(root);
        let top = top.unwrap_or_else(|| {
            let above = root.ancestors().skip(1).take_while(|it| !is_too_wide(it));
            above.filter(|it| !FolderFiles::probe(it).is_empty()).last().unwrap_or(root)
        });
        let probe =
            if plain_root.is_some() { FolderFiles::probe_plain } else { FolderFiles::probe };

        let mut findings = Findings::default();
        (top, &policy).hash(&mut findings.digest);
        let mut ignore = IgnoreRules::new(&policy.allow_read, &policy.dependencies, plain_root);
        let mut folder = top.to_owned();
        let mut hidden = None;
        let mut failure = None;
        for name in root.strip_prefix(top).into_iter().flatten() {
            let handle = cap_std::fs::Dir::open_ambient_dir(&folder, cap_std::ambient_authority());
            let added = handle.and_then(|handle| {
                let found = probe(&folder);
                let entries = &Vec::from_iter(found.iter().map(|(name, it)| (name.as_str(), *it)));
                let files = FolderFiles { handle: Some(&handle), path: &folder, entries };
                ignore.add_files(&files, &mut findings)
            });
            failure = failure.or(added.err().map(|error| error.to_string().into()));
            let text = name.to_string_lossy();
            let matches = ignore.matches(&text, true);
            hidden = ignore.hides(&matches, &folder, &text, true).map(Hidden::from);
            ignore = ignore.enter(&text, matches);
            folder.push(name);
        }
        failure.hash(&mut findings.digest);
        let policy = Arc::new(policy);
        let digest = findings.digest.digest();
        let rules = Self { folder, policy, ignore, in_credentials_folder: None, digest, failure };
        Above { rules, hidden, notices: findings.notices }
    }

    fn none(root: &Path, policy: Policy) -> Self {
        Self {
            folder: root.into(),
            policy: policy.into(),
            ignore: IgnoreRules::new(&[], &[], None),
            in_credentials_folder: None,
            digest: 0,
            failure: None,
        }
    }

    /// These rules with what the folder's own files say.
    pub fn with_files(&self, files: &FolderFiles) -> io::Result<(Self, Findings)> {
        if let Some(failure) = &self.failure {
            return Err(io::Error::other(failure.to_string()));
        }
        let mut rules = self.clone();
        let mut findings = Findings::default();
        self.digest.hash(&mut findings.digest);
        if !self.policy.is_published {
            rules.ignore.add_files(files, &mut findings)?;
        }
        rules.digest = findings.digest.digest();
        Ok((rules, findings))
    }

    /// Whether these rules, which were read earlier, are the same as those that were read `now`.
    pub fn still_hold(&self, now: &Self) -> bool {
        self.digest == now.digest && self.ignore.is_index_current()
    }

    /// Whether both come from one reading of the rules.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        self.digest == other.digest && self.ignore.has_work_tree_of(&other.ignore)
    }

    /// Judges one entry of this folder. The first rule that applies is the one reported, so those
    /// that nothing can lift come first.
    pub fn judge(&self, name: &str, judged_as: JudgedAs) -> Verdict {
        let is_folder = judged_as != JudgedAs::File;
        let matches = self.ignore.matches(name, is_folder);
        if self.policy.is_published {
            return Verdict { hidden: None, matches };
        }
        let ignored = self.ignore.hides(&matches, &self.folder, name, is_folder).map(Hidden::from);
        let hidden = self.as_secret(name, judged_as).or_else(|| self.as_excluded(name, is_folder));
        // An adapter's rule is reported before an ignore rule, since fewer things lift it.
        let by_ignore_or_adapter = || {
            let by_adapters = self.policy.adapter_filters.iter();
            let by_adapters = by_adapters.filter_map(|it| {
                it.hides(&self.folder, name, is_folder, self.ignore.ignores_case())
            });
            match ignored {
                Some(rule) if rule.blocks_module_loading() => Some(rule),
                ignored => by_adapters.max_by_key(Hidden::blocks_module_loading).or(ignored),
            }
        };
        let mut hidden = hidden.or_else(by_ignore_or_adapter);
        if hidden.is_none() && is_folder && self.is_worktree(name) {
            hidden = Some(Hidden::Worktree);
        }
        Verdict { hidden, matches }
    }

    /// Whether an ignore file names this folder's file `name`.
    pub fn ignores_file(&self, name: &str) -> bool {
        self.ignore.hides(&self.ignore.matches(name, false), &self.folder, name, false).is_some()
    }

    /// Whether the user has lifted the mask from this folder's file `name`.
    pub fn shows_credentials(&self, name: &str) -> bool {
        self.policy.shows_credentials(&self.folder, name)
    }

    /// Whether the subfolder `name` is a second checkout of some repository.
    pub fn is_worktree(&self, name: &str) -> bool {
        let folder = self.folder.join(name);
        // This is asked of every folder, so Jujutsu's are looked for only where it is in use.
        repository::is_git_worktree(&folder)
            || self.ignore.is_jujutsu() && repository::is_linked_worktree(&folder)
    }

    fn as_secret(&self, name: &str, judged_as: JudgedAs) -> Option<Hidden> {
        let certainty = match judged_as {
            JudgedAs::SharedCredentialsFolder => None,
            JudgedAs::Folder => secrets::folder_secrecy(self.folder_name(), name),
            JudgedAs::File => secrets::file_secrecy(self.folder_name(), name).or_else(|| {
                let way = self.in_credentials_folder.as_ref()?;
                secrets::secrecy_in_credentials_folder(&format!("{way}/{name}"))
            }),
        }?;
        if certainty == Certainty::Likely
            && self.policy.not_secret.contains(&self.folder.join(name))
        {
            return None;
        }
        Some(Hidden::SecretName(certainty))
    }

    fn as_excluded(&self, name: &str, is_folder: bool) -> Option<Hidden> {
        let path = || self.folder.join(name);
        let is_another = self.policy.only.as_ref().is_some_and(|only| *only != path())
            || self.policy.excluded_file.as_ref().is_some_and(|file| *file == path());
        let is_shared =
            |it: &PathBuf| path().starts_with(it) || is_folder && it.starts_with(path());
        let is_withheld = self.policy.shared.as_ref().is_some_and(|it| !it.iter().any(is_shared));
        let is_this = |it: &PathBuf| {
            is_same_name(
                &it.to_string_lossy(),
                &path().to_string_lossy(),
                self.ignore.ignores_case(),
            )
        };
        if is_another || is_withheld || is_folder && self.policy.excluded.iter().any(is_this) {
            return Some(Hidden::Excluded);
        }
        (is_folder && secrets::is_tool_cache(self.folder_name(), name)).then_some(Hidden::ToolCache)
    }

    /// The rules that reach the subfolder `name`, on which `verdict` was given.
    pub fn enter(&self, name: &str, verdict: &Verdict) -> Self {
        let in_credentials_folder = match &self.in_credentials_folder {
            Some(way) => Some(format!("{way}/{name}").into()),
            None => secrets::is_credentials_folder(name).then(|| name.into()),
        };
        Self {
            folder: self.folder.join(name),
            policy: self.policy.clone(),
            ignore: self.ignore.enter(name, verdict.matches.clone()),
            in_credentials_folder,
            digest: self.digest,
            failure: self.failure.clone(),
        }
    }

    /// Whether the user has said of some file below the subfolder `name` that it is no secret.
    pub fn allows_file_below(&self, name: &str) -> bool {
        self.policy.not_secret.iter().any(|file| file.starts_with(self.folder.join(name)))
    }

    fn folder_name(&self) -> &str {
        self.folder.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Absent, View};

    /// The rule that hides each path in a plain folder that has these files.
    fn rules(files: &[(&str, &str)], policy: fn(&Path) -> Policy, paths: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        for (path, text) in files {
            std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            std::fs::write(root.join(path), text).unwrap();
        }
        let view = View::new(&root, &[], policy(&root));
        let rule = |path| match view.hides(path) {
            Some(Absent::Hidden { by, .. }) => by.rule(),
            _ => "none",
        };
        paths.split(' ').map(rule).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_secret_comes_before_an_adapter_and_that_before_an_ignore_file() {
        let policy = |root: &Path| {
            let mut filter = AdapterFilter::new(root);
            ["a.pem", "b", "c"].into_iter().for_each(|path| filter.exclude(path, "adapter.json"));
            Policy { adapter_filters: [filter].into(), ..Policy::default() }
        };
        let files = [(".gitignore", "a.pem\nb\nd"), (".proagentignore", "c")];
        let found = rules(&files, policy, "a.pem b c d e");
        assert_eq!(found, "secret project-adapter ignored ignored none");
    }

    #[test]
    fn nothing_below_an_ignored_folder_is_revealed_by_a_later_line() {
        let files = [(".gitignore", "out/\n!out/a\n*.log\n!b.log"), ("out/.gitignore", "!*")];
        let found = rules(&files, |_| Policy::default(), "out/a out/b a.log b.log");
        assert_eq!(found, "ignored ignored ignored none");
    }

    #[test]
    fn allowing_lifts_ignore_rules_for_a_path_and_a_guessed_secret_for_a_file() {
        let policy = |root: &Path| Policy {
            allow_read: vec![root.join("out/docs")],
            not_secret: vec![root.join("a.key"), root.join(".env")],
            ..Policy::default()
        };
        let files = [(".gitignore", "out/"), ("out/docs/a", "")];
        let found = rules(&files, policy, "out/docs/a out/docs/b.key out/b a.key b.key .env");
        assert_eq!(found, "none secret ignored none secret secret");
    }
}
