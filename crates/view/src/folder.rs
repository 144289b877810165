//! One folder of the real tree, read and judged the first time that it is needed.
//!
//! A folder never changes once it is read. A later view shares it for as long as it is still true.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use cap_std::fs::Dir;

use super::disk::Disk;
use super::entries::{RawEntry, RawKind, read_entries};
use super::ignore::FolderFiles;
use super::rules::{JudgedAs, Rules};
use super::{FileMeta, Hidden, join, secrets};
use crate::watch::{Watch, Watcher};

/// The deepest nesting of folders. It keeps every recursion over the tree within a small stack.
pub const MAX_DEPTH: usize = 128;

pub struct Folder {
    pub(super) disk: Arc<Disk>,
    /// Its path within the mount.
    pub(super) path: String,
    /// The rules that reach it from above.
    pub(super) inherited: Rules,
    /// None if changes here cannot be reported.
    pub(super) watcher: Option<Arc<Watcher>>,
    /// Set just before the entries are read, so that no change falls between the two.
    pub(super) watch: OnceLock<Option<Arc<Watch>>>,
    pub(super) contents: OnceLock<io::Result<Contents>>,
}

#[derive(Clone)]
pub struct Contents {
    pub rules: Rules,
    /// Sorted by name, and including what is hidden.
    pub entries: Vec<Entry>,
    /// The positions of the folders among them.
    pub subfolders: Vec<usize>,
    /// The names that would be visible but cannot be offered, each with the cause.
    pub skipped: Vec<(String, String)>,
    /// What the user should know of this folder's rules.
    pub notices: Vec<String>,
    pub read_at: SystemTime,
    /// Whether the rules can change without any report on this folder.
    pub rules_need_polling: bool,
    /// Whether the entries can. A file may be edited by another of its names, for one.
    pub entries_need_polling: bool,
}

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub hidden: Option<Hidden>,
}

#[derive(Clone)]
pub enum Kind {
    File(FileMeta),
    Folder(Arc<Folder>),
    /// Holds the link's target.
    Link(Box<Path>),
    Special,
}

impl Folder {
    pub(super) fn new(
        disk: Arc<Disk>,
        path: String,
        inherited: Rules,
        watcher: Option<Arc<Watcher>>,
    ) -> Self {
        Self { disk, path, inherited, watcher, watch: OnceLock::new(), contents: OnceLock::new() }
    }

    /// A folder whose ignore file cannot be read fails too, so that it shows nothing by mistake.
    pub fn contents(&self) -> Result<&Contents, &io::Error> {
        self.contents.get_or_init(|| self.read(None)).as_ref()
    }

    /// None if nothing has begun to read the folder.
    pub(super) fn contents_if_read(&self) -> Option<Result<&Contents, &io::Error>> {
        self.watch.get().map(|_| self.contents())
    }

    /// `earlier` rules are used again if they prove the same, since they may hold git's index.
    pub(super) fn read(&self, earlier: Option<&Rules>) -> io::Result<Contents> {
        let handle = self.open();
        let watched = self.watcher.as_ref().zip(handle.as_ref().ok());
        let watch = self.watch.get_or_init(|| watched.and_then(|(it, handle)| it.watch(handle)));
        let handle = handle?;
        let read_at = SystemTime::now();
        let found = read_entries(&handle)?;

        let names: Vec<_> = found.iter().map(|it| (&*it.name, it.is_folder())).collect();
        let files = FolderFiles { handle: Some(&handle), path: self.real_path(), entries: &names };
        let (rules, findings) = self.inherited.with_files(&files)?;
        let mut contents = Contents {
            rules: earlier.filter(|it| it.still_hold(&rules)).cloned().unwrap_or(rules),
            entries: Vec::with_capacity(found.len()),
            subfolders: Vec::new(),
            skipped: Vec::new(),
            notices: findings.notices,
            read_at,
            rules_need_polling: findings.needs_polling,
            entries_need_polling: watch.is_none(),
        };
        for entry in found {
            self.add(&mut contents, &handle, entry);
        }
        Ok(contents)
    }

    pub(super) fn open(&self) -> io::Result<Dir> {
        if self.path.bytes().filter(|&byte| byte == b'/').count() >= MAX_DEPTH {
            return Err(io::Error::other(format!("it is over {MAX_DEPTH} folders deep")));
        }
        self.disk.open_folder(&self.path)
    }

    pub(super) fn real_path(&self) -> &Path {
        &self.inherited.folder
    }

    fn add(&self, contents: &mut Contents, handle: &Dir, found: RawEntry) {
        let mut judged_as = if found.is_folder() { JudgedAs::Folder } else { JudgedAs::File };
        let name = found.name;
        if judged_as == JudgedAs::Folder && secrets::is_credentials_folder(&name) {
            contents.entries_need_polling = true;
            if contents.rules.allows_file_below(&name) || self.holds_project_files(&name) {
                judged_as = JudgedAs::SharedCredentialsFolder;
            }
        }
        let mut verdict = contents.rules.judge(&name, judged_as);
        let kind = match found.kind {
            _ if !found.is_unicode => Err(io::Error::other("its name is not Unicode")),
            RawKind::Folder => {
                contents.subfolders.push(contents.entries.len());
                Ok(Kind::Folder(self.subfolder(&name, contents.rules.enter(&name, &verdict))))
            }
            RawKind::File { meta, is_hard_linked } => {
                if let Some(watcher) = self.watcher.as_ref().filter(|_| is_hard_linked) {
                    contents.entries_need_polling = true;
                    watcher.note_hard_link(meta.stamp());
                }
                let shows_credentials = contents.rules.shows_credentials(&name);
                Ok(Kind::File(FileMeta { shows_credentials, ..meta }))
            }
            RawKind::Link => {
                handle.read_link_contents(&name).map(|target| Kind::Link(target.into()))
            }
            RawKind::Special => {
                verdict.hidden = Some(Hidden::Special);
                Ok(Kind::Special)
            }
            RawKind::Unknown(error) => Err(error),
        };
        match kind {
            Ok(kind) => contents.entries.push(Entry { name, kind, hidden: verdict.hidden }),
            Err(error) if error.kind() == io::ErrorKind::NotFound || verdict.hidden.is_some() => {}
            Err(error) => contents.skipped.push((name, error.to_string())),
        }
    }

    fn subfolder(&self, name: &str, rules: Rules) -> Arc<Self> {
        // A folder that is replaced is reported by its parent, so the parent must be watched too.
        let watcher = self.watcher.clone().filter(|_| matches!(self.watch.get(), Some(Some(_))));
        Arc::new(Self::new(self.disk.clone(), join(&self.path, name), rules, watcher))
    }

    /// Whether a subfolder such as `.aws` holds source or CI definitions near its top.
    fn holds_project_files(&self, name: &str) -> bool {
        const MAX_FOLDERS: usize = 20;
        let mut pending = std::collections::VecDeque::from([name.to_owned()]);
        for _ in 0..MAX_FOLDERS {
            let Some(way) = pending.pop_front() else { break };
            let handle = self.disk.open_folder(&join(&self.path, &way));
            for entry in handle.and_then(|it| read_entries(&it)).unwrap_or_default() {
                let path = join(&way, &entry.name);
                if entry.is_folder() {
                    pending.push_back(path);
                } else if secrets::is_project_file(&path) {
                    return true;
                }
            }
        }
        false
    }
}

impl Contents {
    /// Each subfolder, with its position and its entry.
    pub fn folders(&self) -> impl Iterator<Item = (usize, &Entry, &Arc<Folder>)> {
        let with_folder = |&at: &usize| Some((at, &self.entries[at], self.entries[at].folder()?));
        self.subfolders.iter().filter_map(with_folder)
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name));
        index.ok().map(|index| &self.entries[index])
    }
}

impl Entry {
    pub fn folder(&self) -> Option<&Arc<Folder>> {
        match &self.kind {
            Kind::Folder(folder) => Some(folder),
            _ => None,
        }
    }
}
