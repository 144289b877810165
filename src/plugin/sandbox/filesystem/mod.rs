//! The guest's `wasi:filesystem`, which replaces wasmtime's.
//!
//! No project folder is ever opened for a guest: its handles hold paths in the view, and every
//! name is looked up there. Only `/cache` is a real preopen, behind a quota.

mod descriptor;
mod quota;

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;
use std::sync::{Arc, Weak};

use wasmtime::component::{HasSelf, Linker, Resource, ResourceTable};
use wasmtime_wasi::filesystem::{Descriptor, WasiFilesystemCtxView};
use wasmtime_wasi::p2::bindings::filesystem::preopens;
use wasmtime_wasi::p2::bindings::filesystem::types::{self, DirectoryEntry, ErrorCode};
use wasmtime_wasi::p2::{FsError, FsResult};

use super::state::{Phase, State};
use super::{Grant, Script};
use crate::engine::view::{Absent, Found, Meta, Mount, Reach, normalise};
use crate::text::one_line;
use quota::Quota;

pub const CACHE: &str = "/cache";

/// Each holds a real descriptor, of which some systems give a whole process only 256.
const MAX_OPEN_FILES: usize = 100;

pub fn replace_in(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    types::add_to_linker::<_, HasSelf<_>>(linker, |state| state)?;
    preopens::add_to_linker::<_, HasSelf<_>>(linker, |state| state)
}

pub struct Filesystem {
    /// The handles that a guest starts with, besides `/cache`.
    roots: Vec<ViewFolder>,
    /// The JavaScript runtime has to load the module before it can describe it.
    is_readable_in_describe: bool,
    quota: Option<Arc<Quota>>,
    /// The project files that are open, by handle.
    view_files: HashMap<u32, Meta>,
    /// A stream keeps its file open after the handle is dropped, so handles cannot be counted.
    open: Vec<Weak<dyn Any + Send + Sync>>,
    has_met_open_limit: bool,
    /// The folder of the last look-up: its mount, its path as given, and what that led to.
    last_folder: Option<(Arc<Mount>, String, Found)>,
    pub refusals: Refusals,
}

/// A guest's handle on a folder of the view.
#[derive(Clone)]
struct ViewFolder {
    mount: Arc<Mount>,
    reach: Reach,
    /// The real path within the mount.
    path: Arc<str>,
}

/// A guest's handle on a folder's entries.
struct Entries {
    rest: std::vec::IntoIter<DirectoryEntry>,
    _counted_as_open: Arc<()>,
}

/// The first of the paths that a guest was refused.
#[derive(Default)]
pub struct Refusals {
    reads: BTreeSet<String>,
    writes: BTreeSet<String>,
}

impl Refusals {
    fn note(paths: &mut BTreeSet<String>, path: &str) {
        if paths.len() < 50 {
            paths.insert(one_line(path, 300));
        }
    }

    pub fn read(&mut self, path: &str) {
        Self::note(&mut self.reads, path);
    }

    pub fn reads(&self) -> Vec<String> {
        self.reads.iter().cloned().collect()
    }

    pub fn writes(&self) -> Vec<String> {
        self.writes.iter().cloned().collect()
    }
}

impl Filesystem {
    pub fn new(grant: &Grant, script: Option<&Script>, scratch: Option<&Path>) -> Self {
        Self {
            roots: roots(grant, script),
            is_readable_in_describe: script.is_some(),
            quota: scratch.map(Quota::new),
            view_files: HashMap::new(),
            open: Vec::new(),
            has_met_open_limit: false,
            last_folder: None,
            refusals: Refusals::default(),
        }
    }

    /// Points every handle into the view of `grant`, unless that differs in what the guest saw.
    pub fn renew(
        &mut self,
        grant: &Grant,
        script: Option<&Script>,
        table: &mut ResourceTable,
    ) -> bool {
        let roots = roots(grant, script);
        let agrees = |(now, then): (&ViewFolder, &ViewFolder)| {
            now.reach == then.reach && now.mount.agrees_with(&then.mount, now.reach)
        };
        if roots.len() != self.roots.len() || !roots.iter().zip(&self.roots).all(agrees) {
            return false;
        }
        for folder in table.iter_mut().filter_map(|handle| handle.downcast_mut::<ViewFolder>()) {
            let root = self.roots.iter().position(|root| Arc::ptr_eq(&root.mount, &folder.mount));
            folder.mount = roots[root.expect("every handle comes from a root")].mount.clone();
        }
        (self.roots, self.last_folder, self.has_met_open_limit) = (roots, None, false);
        true
    }

    pub fn set_cache_writable(&self, is_writable: bool) {
        self.quota.iter().for_each(|quota| quota.set_writable(is_writable));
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

    /// C libraries look each file up several times by its whole path, and guests work through one
    /// folder at a time. None means only that the look-up has to be done in full.
    fn find_near_last(&mut self, from: &ViewFolder, path: &str) -> Option<Found> {
        let (parent, name) = path.rsplit_once('/')?;
        let is_same =
            |(mount, asked, _): &(_, String, _)| Arc::ptr_eq(mount, &from.mount) && asked == parent;
        if !self.last_folder.as_ref().is_some_and(is_same) {
            let found = from.mount.find(parent, from.reach).ok()?;
            self.last_folder = Some((from.mount.clone(), parent.into(), found));
        }
        self.last_folder.as_ref()?.2.plain_child(name)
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

fn roots(grant: &Grant, script: Option<&Script>) -> Vec<ViewFolder> {
    let root =
        |mount: &Arc<Mount>, reach| ViewFolder { mount: mount.clone(), reach, path: "".into() };
    let mounts = grant.workspace.view.mounts();
    let mut roots: Vec<_> = mounts.iter().map(|mount| root(mount, Reach::Visible)).collect();
    roots[0].reach = if script.is_some() { Reach::Modules } else { grant.reach };
    roots.extend(script.iter().flat_map(|it| &it.mounts).map(|(mount, reach)| root(mount, *reach)));
    roots
}

impl ViewFolder {
    fn join(&self, path: &str) -> String {
        if self.path.is_empty() { path.into() } else { [&self.path, "/", path].concat() }
    }

    /// How a message names `path`, which may lead out of the mount.
    fn cite(&self, path: &str) -> String {
        let whole = format!("{}/{}", self.mount.guest_path, self.join(path));
        normalise(&whole).filter(|path| !path.is_empty()).unwrap_or(whole)
    }
}

impl State {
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
        self.grant.clock.check().map_err(FsError::trap)?;
        Ok(self.table.get_any_mut(handle.rep())?.downcast_ref::<ViewFolder>().cloned())
    }

    fn check_readable(&self) -> FsResult<()> {
        match self.phase != Phase::Describe || self.filesystem.is_readable_in_describe {
            true => Ok(()),
            false => Err(ErrorCode::Access.into()),
        }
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
        let path = folder.join(path);
        if let Some(found) = self.filesystem.find_near_last(folder, &path) {
            return Ok(found);
        }
        let found = match flags.contains(types::PathFlags::SYMLINK_FOLLOW) {
            true => folder.mount.find(&path, folder.reach),
            false => folder.mount.find_link(&path, folder.reach),
        };
        found.map_err(|absent| self.refuse_read(folder, &path, &absent))
    }

    fn refuse_read(&mut self, folder: &ViewFolder, path: &str, absent: &Absent) -> FsError {
        if matches!(absent, Absent::Hidden { .. } | Absent::Outside) {
            self.filesystem.refusals.read(&folder.mount.cite(path));
        }
        error_code(absent.io_kind()).into()
    }

    /// The quota, if `handle` may be written through now. A refusal comes before any look-up, so
    /// that it is the same for a hidden file and a missing one.
    fn check_writable(
        &mut self,
        handle: &Resource<Descriptor>,
        path: &str,
    ) -> FsResult<Arc<Quota>> {
        let target = match self.view_folder(handle)? {
            Some(folder) => folder.cite(path),
            None if self.filesystem.view_files.contains_key(&handle.rep()) => "an open file".into(),
            None => match self.filesystem.quota.as_ref().filter(|quota| quota.begin_write()) {
                Some(quota) => return Ok(quota.clone()),
                None => format!("{CACHE}/{path}"),
            },
        };
        Refusals::note(&mut self.filesystem.refusals.writes, &target);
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

impl preopens::Host for State {
    fn get_directories(&mut self) -> wasmtime::Result<Vec<(Resource<Descriptor>, String)>> {
        let mut folders = Vec::new();
        for root in self.filesystem.roots.clone() {
            let guest_path = root.mount.guest_path.clone();
            folders.push((self.push_as(root)?, guest_path));
        }
        // Each call opens nothing new: these share one descriptor.
        folders.splice(1..1, preopens::Host::get_directories(&mut self.native())?);
        Ok(folders)
    }
}

impl types::Host for State {
    fn convert_error_code(&mut self, error: FsError) -> wasmtime::Result<ErrorCode> {
        error.downcast()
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

impl types::HostDirectoryEntryStream for State {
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
