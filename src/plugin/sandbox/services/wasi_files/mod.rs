//! The guest's `wasi:filesystem`, which replaces wasmtime's.
//!
//! No project folder is ever opened for a guest: its handles hold paths in the view, and every
//! name is looked up there. Only `/cache` is a real preopen, behind a quota.

mod descriptor;
mod quota;

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use proagent_view::{
    Absent, FileMeta, Found, IgnoreOverride, Mount, Node, Resolver, join, normalise,
};
use quota::Quota;
use wasmtime::component::{HasSelf, Linker, Resource, ResourceTable};
use wasmtime_wasi::filesystem::{Descriptor, WasiFilesystemCtxView};
use wasmtime_wasi::p2::bindings::filesystem::preopens;
use wasmtime_wasi::p2::bindings::filesystem::types::{self, DirectoryEntry, ErrorCode};
use wasmtime_wasi::p2::{FsError, FsResult};

use super::path_reads::PathReads;
use super::{ChangeLog, Guest, MountChanges};
use crate::plugin::Plugin;
use crate::plugin::sandbox::{Phase, RunContext};

pub const CACHE: &str = "/cache";

/// Each holds a real descriptor, of which some systems give a whole process only 256.
const MAX_OPEN_FILES: usize = 100;

pub fn replace_in(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    types::add_to_linker::<_, HasSelf<_>>(linker, |guest| guest)?;
    preopens::add_to_linker::<_, HasSelf<_>>(linker, |guest| guest)
}

/// The folders that one guest is given, and what it has opened in them.
pub struct WasiFiles {
    /// The handles that a guest starts with, besides `/cache`.
    roots: Vec<ViewFolder>,
    /// The JavaScript runtime has to load the module before it can describe it.
    is_readable_in_describe: bool,
    quota: Option<Arc<Quota>>,
    /// The project files that are open, by handle.
    view_files: HashMap<u32, FileMeta>,
    /// A stream keeps its file open after the handle is dropped, so handles cannot be counted.
    open: Vec<Weak<dyn Any + Send + Sync>>,
    has_met_open_limit: bool,
    reads: PathReads,
    /// The real paths of the files that it opened while it could still save them in `/cache`.
    pub opened: BTreeSet<PathBuf>,
    /// Those of the files and folders that it found then.
    pub found: BTreeSet<PathBuf>,
    /// Those that it has opened for the current call of a tool.
    pub opened_for_call: BTreeSet<PathBuf>,
}

/// A guest's handle on a folder of the view.
#[derive(Clone)]
struct ViewFolder {
    mount: Arc<Mount>,
    ignore_override: IgnoreOverride,
    /// The real path within the mount.
    path: Arc<str>,
}

/// A guest's handle on a folder's entries.
struct Entries {
    rest: std::vec::IntoIter<DirectoryEntry>,
    _counted_as_open: Arc<()>,
}

impl WasiFiles {
    pub fn new(context: &RunContext, plugin: &Plugin, scratch: Option<&Path>) -> Self {
        Self {
            roots: roots(context, plugin),
            is_readable_in_describe: plugin.script.is_some(),
            quota: scratch.map(Quota::new),
            view_files: HashMap::new(),
            open: Vec::new(),
            has_met_open_limit: false,
            reads: PathReads::default(),
            opened: BTreeSet::new(),
            found: BTreeSet::new(),
            opened_for_call: BTreeSet::new(),
        }
    }

    /// What differs between the guest's mounts and those that `context` would give it. None if they
    /// are not the same mounts.
    pub fn changes(&self, context: &RunContext, plugin: &Plugin) -> Option<ChangeLog> {
        let roots = roots(context, plugin);
        if roots.len() != self.roots.len() {
            return None;
        }
        let compare = |(now, then): (ViewFolder, &ViewFolder)| {
            let ViewFolder { mount, ignore_override, .. } = now;
            let is_same = mount.guest_path == then.mount.guest_path
                && ignore_override == then.ignore_override;
            is_same.then(|| MountChanges {
                changes: mount.changes_since(&then.mount),
                mount,
                ignore_override,
            })
        };
        roots.into_iter().zip(&self.roots).map(compare).collect::<Option<_>>().map(ChangeLog)
    }

    pub fn has_read_any_of(&self, changes: &ChangeLog) -> bool {
        self.reads.are_touched_by(changes)
    }

    /// Points every handle into the later view.
    pub fn follow(&mut self, changes: &ChangeLog, table: &mut ResourceTable) {
        let handles = table.iter_mut().filter_map(|handle| handle.downcast_mut::<ViewFolder>());
        for folder in handles.chain(&mut self.roots) {
            let later = changes.0.iter().find(|it| it.mount.guest_path == folder.mount.guest_path);
            folder.mount = later.expect("every handle comes from a root").mount.clone();
        }
        self.has_met_open_limit = false;
        self.opened_for_call.clear();
    }

    pub fn set_cache_writable(&self, is_writable: bool) {
        if let Some(quota) = &self.quota {
            quota.set_writable(is_writable);
        }
    }

    /// Whether a write to `/cache` failed because its disk is full.
    pub fn has_met_full_disk(&self) -> bool {
        self.quota.as_ref().is_some_and(|quota| quota.has_met_full_disk())
    }

    pub fn was_cache_written(&self) -> bool {
        self.quota.as_ref().is_some_and(|quota| quota.was_written())
    }

    /// WASI's error codes cannot name a limit, so the user is told here.
    pub fn limits_met(&self) -> impl Iterator<Item = String> {
        let open = format!("the plugin was refused a file: it may have only {MAX_OPEN_FILES} open");
        let full = self.quota.as_ref().and_then(|quota| quota.limit_met());
        self.has_met_open_limit.then_some(open).into_iter().chain(full)
    }

    fn check_room_to_open(&mut self) -> FsResult<()> {
        self.open.retain(|file| file.strong_count() > 0);
        if self.open.len() < MAX_OPEN_FILES {
            return Ok(());
        }
        self.has_met_open_limit = true;
        Err(ErrorCode::Quota.into())
    }

    fn count_as_open<T: Any + Send + Sync>(&mut self, file: &Arc<T>) {
        self.open.push(Arc::downgrade(file) as Weak<T>);
    }
}

fn roots(context: &RunContext, plugin: &Plugin) -> Vec<ViewFolder> {
    let root = |mount: &Arc<Mount>, ignore_override| ViewFolder {
        mount: mount.clone(),
        ignore_override,
        path: "".into(),
    };
    let mounts = context.snapshot.view.mounts();
    let script = &plugin.script;
    let mut roots: Vec<_> = mounts.iter().map(|mount| root(mount, IgnoreOverride::None)).collect();
    roots[0].ignore_override = match script {
        Some(_) if context.grant.is_none() => IgnoreOverride::NodeModules,
        _ => context.ignore_override,
    };
    roots.extend(
        script
            .iter()
            .flat_map(|it| &it.mounts)
            .map(|(mount, ignore_override)| root(mount, *ignore_override)),
    );
    roots.extend(plugin.data.iter().map(|data| ViewFolder {
        path: data.path.as_str().into(),
        ..root(&data.mount, data.ignore_override)
    }));
    roots
}

impl ViewFolder {
    fn join(&self, path: &str) -> String {
        join(&self.path, path)
    }

    /// How a message names `path`, which may lead out of the mount.
    fn display_path(&self, path: &str) -> String {
        let whole = format!("{}/{}", self.mount.guest_path, self.join(path));
        normalise(&whole).filter(|path| !path.is_empty()).unwrap_or(whole)
    }
}

impl Guest {
    /// wasmtime's own implementation, for open files and for `/cache`.
    fn native(&mut self) -> WasiFilesystemCtxView<'_> {
        WasiFilesystemCtxView { ctx: self.wasi.filesystem(), table: &mut self.table }
    }

    /// Puts one of our own types in the table, under the type that the bindings expect.
    fn push_as<Wire: 'static>(
        &mut self,
        value: impl Send + 'static,
    ) -> wasmtime::Result<Resource<Wire>> {
        Ok(Resource::new_own(self.table.push(value)?.rep()))
    }

    /// The folder of the view that a handle stands for, if it is not a file or in `/cache`.
    ///
    /// Nearly every call comes through here, and costs little fuel, so the deadline is checked.
    fn view_folder(&mut self, handle: &Resource<Descriptor>) -> FsResult<Option<ViewFolder>> {
        self.context.deadline.check().map_err(FsError::trap)?;
        Ok(self.table.get_any_mut(handle.rep())?.downcast_ref::<ViewFolder>().cloned())
    }

    fn check_readable(&self) -> FsResult<()> {
        if self.phase == Phase::Describe && !self.wasi_files.is_readable_in_describe {
            return Err(ErrorCode::Access.into());
        }
        Ok(())
    }

    /// Asks the view on the guest's behalf, and records which paths the outcome depends on.
    fn resolve<T>(
        &mut self,
        folder: &ViewFolder,
        path: &str,
        ask: impl FnOnce(&mut Resolver, &str) -> Result<T, Absent>,
    ) -> FsResult<T> {
        let mut resolver = Resolver::new(&folder.mount, folder.ignore_override);
        let outcome = ask(&mut resolver, path);
        if self.context.may_be_kept {
            self.wasi_files.reads.note_lookup(&folder.mount, resolver.visited);
        }
        outcome.map_err(|absent| self.refuse_read(folder, path, &absent))
    }

    fn look_up(
        &mut self,
        folder: &ViewFolder,
        path: &str,
        flags: types::PathFlags,
    ) -> FsResult<Found> {
        self.check_readable()?;
        if path.starts_with('/') {
            return Err(ErrorCode::NotPermitted.into());
        }
        let follows = flags.contains(types::PathFlags::SYMLINK_FOLLOW);
        let wants_folder = path.ends_with('/') || path.ends_with("/.");
        let found = self.resolve(folder, &folder.join(path), |resolver, path| {
            if follows || wants_folder { resolver.find(path) } else { resolver.find_link(path) }
        })?;
        if wants_folder && matches!(found.node, Node::File(_)) {
            return Err(ErrorCode::NotDirectory.into());
        }
        if !self.phase.is_answering() && !found.path.is_empty() && self.shows_project(folder) {
            self.wasi_files.found.insert(folder.mount.real_path().join(&found.path));
        }
        Ok(found)
    }

    /// False for a mount of the plugin's own that has nothing of the view in it.
    fn shows_project(&self, folder: &ViewFolder) -> bool {
        let own = folder.mount.real_path();
        let overlaps = |other: &Path| other.starts_with(own) || own.starts_with(other);
        self.context.snapshot.view.mounts().iter().any(|mount| overlaps(mount.real_path()))
    }

    fn refuse_read(&mut self, folder: &ViewFolder, path: &str, absent: &Absent) -> FsError {
        // Looking for a module tries many paths that would be hidden, if only they existed.
        let exists = || folder.mount.real_path().join(path).symlink_metadata().is_ok();
        if matches!(absent, Absent::Outside) || matches!(absent, Absent::Hidden { .. }) && exists()
        {
            self.report.refuse_read(&folder.mount.display_path(path));
        }
        match absent {
            Absent::Loop => ErrorCode::Loop.into(),
            _ => error_code(absent.io_kind()).into(),
        }
    }

    /// The quota, if `handle` may be written through now. A refusal comes before any look-up, so
    /// that it is the same for a hidden file and a missing one.
    fn check_writable(
        &mut self,
        handle: &Resource<Descriptor>,
        path: &str,
    ) -> FsResult<Arc<Quota>> {
        let target = match self.view_folder(handle)? {
            Some(folder) => folder.display_path(path),
            None if self.wasi_files.view_files.contains_key(&handle.rep()) => "an open file".into(),
            None => match self.wasi_files.quota.as_ref().filter(|quota| quota.begin_write()) {
                Some(quota) => return Ok(quota.clone()),
                None => format!("{CACHE}/{path}"),
            },
        };
        self.report.refuse_write(&target);
        Err(ErrorCode::ReadOnly.into())
    }
}

fn error_code(kind: io::ErrorKind) -> ErrorCode {
    match kind {
        io::ErrorKind::NotFound => ErrorCode::NoEntry,
        io::ErrorKind::NotADirectory => ErrorCode::NotDirectory,
        io::ErrorKind::PermissionDenied => ErrorCode::Access,
        _ => ErrorCode::Io,
    }
}

impl preopens::Host for Guest {
    fn get_directories(&mut self) -> wasmtime::Result<Vec<(Resource<Descriptor>, String)>> {
        let mut folders = Vec::new();
        for root in self.wasi_files.roots.clone() {
            let guest_path = root.mount.guest_path.clone();
            folders.push((self.push_as(root)?, guest_path));
        }
        // Each call opens nothing new: these share one descriptor.
        folders.splice(1..1, preopens::Host::get_directories(&mut self.native())?);
        Ok(folders)
    }
}

impl types::Host for Guest {
    fn convert_error_code(&mut self, error: FsError) -> wasmtime::Result<ErrorCode> {
        let code = error.downcast()?;
        if let Some(quota) = &self.wasi_files.quota {
            quota.note_error(code);
        }
        Ok(code)
    }

    fn filesystem_error_code(
        &mut self,
        error: Resource<wasmtime::Error>,
    ) -> wasmtime::Result<Option<ErrorCode>> {
        match self.table.get(&error)?.downcast_ref::<ErrorCode>() {
            Some(code) => Ok(Some(*code)),
            None => self.native().filesystem_error_code(error),
        }
    }
}

impl types::HostDirectoryEntryStream for Guest {
    async fn read_directory_entry(
        &mut self,
        stream: Resource<types::DirectoryEntryStream>,
    ) -> FsResult<Option<DirectoryEntry>> {
        Ok(self.table.get_mut(&Resource::<Entries>::new_borrow(stream.rep()))?.rest.next())
    }

    fn drop(&mut self, stream: Resource<types::DirectoryEntryStream>) -> wasmtime::Result<()> {
        self.table.delete(Resource::<Entries>::new_own(stream.rep()))?;
        Ok(())
    }
}
