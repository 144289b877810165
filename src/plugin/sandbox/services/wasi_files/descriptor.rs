//! Each operation on a file or folder handle. Reads of a project folder go to the view, writes go
//! past the quota, and the rest to wasmtime's own implementation.

use std::sync::Arc;

use proagent_view::{Absent, FileMeta, Found, Node};
use wasmtime::component::Resource;
use wasmtime_wasi::filesystem::{Descriptor, File};
use wasmtime_wasi::p2::bindings::clocks::wall_clock::Datetime;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    Advice, DescriptorFlags, DescriptorStat, DescriptorType, DirectoryEntry, DirectoryEntryStream,
    ErrorCode, HostDescriptor, MetadataHashValue, NewTimestamp, OpenFlags, PathFlags,
};
use wasmtime_wasi::p2::{DynInputStream, DynOutputStream, FsError, FsResult};
use wasmtime_wasi::{FsPerms, OpenMode};

use super::quota::{FOLDER_COST, Writer};
use super::{Entries, ViewFolder};
use crate::plugin::sandbox::Phase;
use crate::plugin::sandbox::services::Guest;

type Handle = Resource<Descriptor>;

fn borrow(handle: &Handle) -> Handle {
    Resource::new_borrow(handle.rep())
}

fn type_of(node: &Node) -> DescriptorType {
    match node {
        Node::File(_) => DescriptorType::RegularFile,
        Node::Folder(_) => DescriptorType::Directory,
        Node::Link(_) => DescriptorType::SymbolicLink,
    }
}

/// A folder has no size or times here: they would tell of the hidden files in it.
fn stat_of(node: &Node) -> DescriptorStat {
    let meta = if let Node::File(meta) = node { *meta } else { FileMeta::default() };
    let time = |nanos: i64| {
        let nanos = nanos.max(0) as u64;
        Some(Datetime {
            seconds: nanos / 1_000_000_000,
            nanoseconds: (nanos % 1_000_000_000) as u32,
        })
    };
    DescriptorStat {
        type_: type_of(node),
        link_count: 1,
        size: meta.size,
        data_access_timestamp: time(meta.modified),
        data_modification_timestamp: time(meta.modified),
        status_change_timestamp: time(meta.changed),
    }
}

/// C libraries make their inode numbers from this.
fn identity(folder: &ViewFolder, found: &Found) -> MetadataHashValue {
    let lower = match &found.node {
        Node::File(meta) => meta.stamp(),
        _ => xxhash_rust::xxh3::xxh3_64(folder.mount.display_path(&found.path).as_bytes()),
    };
    MetadataHashValue { lower, upper: 0 }
}

impl Guest {
    fn view_file(&self, handle: &Handle) -> Option<FileMeta> {
        self.wasi_files.view_files.get(&handle.rep()).copied()
    }

    /// Fails for a folder of the view, which wasmtime's implementation does not know.
    fn not_a_view_folder(&mut self, handle: &Handle) -> FsResult<()> {
        self.view_folder(handle)?.map_or(Ok(()), |_| Err(ErrorCode::IsDirectory.into()))
    }

    fn writer(&mut self, handle: &Handle, position: Option<u64>) -> FsResult<Writer> {
        let quota = self.check_writable(handle, "")?;
        match self.table.get(handle)? {
            Descriptor::File(file) => Ok(Writer { quota, file: file.file.clone(), position }),
            Descriptor::Dir(_) => Err(ErrorCode::IsDirectory.into()),
        }
    }

    fn open_in_view(
        &mut self,
        folder: ViewFolder,
        found: Found,
        open: OpenFlags,
    ) -> FsResult<Handle> {
        match found.node {
            Node::Link(_) => Err(ErrorCode::Loop.into()),
            Node::Folder(_) => self
                .push_as(ViewFolder { path: found.path.into(), ..folder })
                .map_err(FsError::trap),
            Node::File(_) if open.contains(OpenFlags::DIRECTORY) => {
                Err(ErrorCode::NotDirectory.into())
            }
            Node::File(meta) => {
                self.wasi_files.check_room_to_open()?;
                let opened = folder.mount.open(&found.path);
                if opened.as_ref().map_or(true, |it| it.as_ref().is_ok_and(|it| it.meta != meta)) {
                    self.wasi_files.reads.note_surprise();
                }
                let opened = opened.map_err(|error| super::error_code(error.kind()))?;
                let opened = opened.map_err(|by| {
                    self.refuse_read(
                        &folder,
                        &found.path,
                        &Absent::Hidden { path: String::new(), by },
                    )
                })?;
                let real = || folder.mount.real_path().join(&found.path);
                if !self.phase.is_answering() {
                    self.wasi_files.opened.insert(real());
                } else if self.phase == Phase::Call {
                    self.wasi_files.opened_for_call.insert(real());
                }
                let (file, size) =
                    opened.into_file().map_err(|error| super::error_code(error.kind()))?;
                let may_block = true;
                let file = File::new(file, FsPerms::ReadOnly, OpenMode::READ, may_block);
                self.wasi_files.count_as_open(&file.file);
                let handle = self.table.push(Descriptor::File(file))?;
                self.wasi_files.view_files.insert(handle.rep(), FileMeta { size, ..meta });
                Ok(handle)
            }
        }
    }
}

impl HostDescriptor for Guest {
    async fn open_at(
        &mut self,
        handle: Handle,
        follow: PathFlags,
        path: String,
        open: OpenFlags,
        flags: DescriptorFlags,
    ) -> FsResult<Handle> {
        if open.intersects(OpenFlags::CREATE | OpenFlags::TRUNCATE)
            || flags.contains(DescriptorFlags::WRITE)
        {
            let quota = self.check_writable(&handle, &path)?;
            let is_new =
                self.native().stat_at(borrow(&handle), follow, path.clone()).await.is_err();
            quota.charge(0, usize::from(is_new))?;
        }
        if let Some(folder) = self.view_folder(&handle)? {
            let found = self.look_up(&folder, &path, follow)?;
            return self.open_in_view(folder, found, open);
        }
        self.check_readable()?;
        self.wasi_files.check_room_to_open()?;
        let opened = self.native().open_at(handle, follow, path, open, flags).await?;
        let (Descriptor::File(File { file, .. })
        | Descriptor::Dir(wasmtime_wasi::filesystem::Dir { dir: file, .. })) =
            self.table.get(&opened)?;
        self.wasi_files.count_as_open(file);
        Ok(opened)
    }

    fn drop(&mut self, handle: Handle) -> wasmtime::Result<()> {
        self.wasi_files.view_files.remove(&handle.rep());
        if self.table.get_any_mut(handle.rep())?.is::<ViewFolder>() {
            self.table.delete(Resource::<ViewFolder>::new_own(handle.rep()))?;
            return Ok(());
        }
        HostDescriptor::drop(&mut self.native(), handle)
    }

    async fn read_directory(&mut self, handle: Handle) -> FsResult<Resource<DirectoryEntryStream>> {
        self.check_readable()?;
        self.wasi_files.check_room_to_open()?;
        let entries: Vec<DirectoryEntry> = if let Some(folder) = self.view_folder(&handle)? {
            let listed =
                self.resolve(&folder, &folder.path, |resolver, path| resolver.list(path))?;
            self.wasi_files.reads.note_listing(&folder.mount, &folder.path);
            self.report.has_browsed = true;
            self.report.may_know_any_name |= self.shows_project(&folder);
            listed
                .into_iter()
                .map(|(name, node)| DirectoryEntry { type_: type_of(&node), name })
                .collect()
        } else {
            let stream = self.native().read_directory(handle).await?;
            let mut entries: Vec<_> = self.table.delete(stream)?.into_iter().flatten().collect();
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            entries
        };
        let entries = Entries { rest: entries.into_iter(), _counted_as_open: Arc::new(()) };
        self.wasi_files.count_as_open(&entries._counted_as_open);
        self.push_as(entries).map_err(FsError::trap)
    }

    async fn stat_at(
        &mut self,
        handle: Handle,
        follow: PathFlags,
        path: String,
    ) -> FsResult<DescriptorStat> {
        match self.view_folder(&handle)? {
            Some(folder) => Ok(stat_of(&self.look_up(&folder, &path, follow)?.node)),
            None => self.native().stat_at(handle, follow, path).await,
        }
    }

    async fn stat(&mut self, handle: Handle) -> FsResult<DescriptorStat> {
        match (self.view_folder(&handle)?, self.view_file(&handle)) {
            (Some(_), _) => self.stat_at(handle, PathFlags::empty(), ".".into()).await,
            (None, Some(meta)) => Ok(stat_of(&Node::File(meta))),
            (None, None) => self.native().stat(handle).await,
        }
    }

    async fn metadata_hash_at(
        &mut self,
        handle: Handle,
        follow: PathFlags,
        path: String,
    ) -> FsResult<MetadataHashValue> {
        match self.view_folder(&handle)? {
            Some(folder) => Ok(identity(&folder, &self.look_up(&folder, &path, follow)?)),
            None => self.native().metadata_hash_at(handle, follow, path).await,
        }
    }

    async fn metadata_hash(&mut self, handle: Handle) -> FsResult<MetadataHashValue> {
        match (self.view_folder(&handle)?, self.view_file(&handle)) {
            (Some(_), _) => self.metadata_hash_at(handle, PathFlags::empty(), ".".into()).await,
            (None, Some(meta)) => Ok(MetadataHashValue { lower: meta.stamp(), upper: 0 }),
            (None, None) => self.native().metadata_hash(handle).await,
        }
    }

    async fn is_same_object(&mut self, a: Handle, b: Handle) -> wasmtime::Result<bool> {
        let (a, b) = (self.metadata_hash(a).await, self.metadata_hash(b).await);
        Ok(matches!((a, b), (Ok(a), Ok(b)) if (a.lower, a.upper) == (b.lower, b.upper)))
    }

    async fn readlink_at(&mut self, handle: Handle, path: String) -> FsResult<String> {
        match self.view_folder(&handle)? {
            Some(folder) => match self.look_up(&folder, &path, PathFlags::empty())?.node {
                Node::Link(target) => Ok(target),
                Node::File(_) | Node::Folder(_) => Err(ErrorCode::Invalid.into()),
            },
            None => self.native().readlink_at(handle, path).await,
        }
    }

    async fn get_type(&mut self, handle: Handle) -> FsResult<DescriptorType> {
        match self.view_folder(&handle)? {
            Some(_) => Ok(DescriptorType::Directory),
            None => Ok(self.stat(handle).await?.type_),
        }
    }

    async fn get_flags(&mut self, handle: Handle) -> FsResult<DescriptorFlags> {
        if self.view_folder(&handle)?.is_some() || self.view_file(&handle).is_some() {
            return Ok(DescriptorFlags::READ);
        }
        self.native().get_flags(handle).await
    }

    async fn read(
        &mut self,
        handle: Handle,
        length: u64,
        offset: u64,
    ) -> FsResult<(Vec<u8>, bool)> {
        self.not_a_view_folder(&handle)?;
        self.native().read(handle, length, offset).await
    }

    fn read_via_stream(
        &mut self,
        handle: Handle,
        offset: u64,
    ) -> FsResult<Resource<DynInputStream>> {
        self.not_a_view_folder(&handle)?;
        self.native().read_via_stream(handle, offset)
    }

    async fn write(&mut self, handle: Handle, bytes: Vec<u8>, offset: u64) -> FsResult<u64> {
        self.writer(&handle, Some(offset))?.write_all(&bytes)?;
        Ok(bytes.len() as u64)
    }

    fn write_via_stream(
        &mut self,
        handle: Handle,
        offset: u64,
    ) -> FsResult<Resource<DynOutputStream>> {
        let stream: DynOutputStream = Box::new(self.writer(&handle, Some(offset))?);
        Ok(self.table.push(stream)?)
    }

    fn append_via_stream(&mut self, handle: Handle) -> FsResult<Resource<DynOutputStream>> {
        let stream: DynOutputStream = Box::new(self.writer(&handle, None)?);
        Ok(self.table.push(stream)?)
    }

    async fn set_size(&mut self, handle: Handle, size: u64) -> FsResult<()> {
        let writer = self.writer(&handle, None)?;
        writer.quota.charge_growth(&writer.file, size)?;
        Ok(writer.file.set_len(size)?)
    }

    async fn set_times(
        &mut self,
        handle: Handle,
        accessed: NewTimestamp,
        modified: NewTimestamp,
    ) -> FsResult<()> {
        self.check_writable(&handle, "")?;
        self.native().set_times(handle, accessed, modified).await
    }

    async fn set_times_at(
        &mut self,
        handle: Handle,
        follow: PathFlags,
        path: String,
        accessed: NewTimestamp,
        modified: NewTimestamp,
    ) -> FsResult<()> {
        self.check_writable(&handle, &path)?;
        self.native().set_times_at(handle, follow, path, accessed, modified).await
    }

    async fn create_directory_at(&mut self, handle: Handle, path: String) -> FsResult<()> {
        // `mkdir -p /cache/a` tries every level, and is no attempt to change the project.
        if self.stat_at(borrow(&handle), PathFlags::empty(), path.clone()).await.is_ok() {
            return Err(ErrorCode::Exist.into());
        }
        self.check_writable(&handle, &path)?.charge(0, FOLDER_COST)?;
        self.native().create_directory_at(handle, path).await
    }

    async fn remove_directory_at(&mut self, handle: Handle, path: String) -> FsResult<()> {
        self.check_writable(&handle, &path)?;
        self.native().remove_directory_at(handle, path).await
    }

    async fn unlink_file_at(&mut self, handle: Handle, path: String) -> FsResult<()> {
        self.check_writable(&handle, &path)?;
        self.native().unlink_file_at(handle, path).await
    }

    async fn rename_at(
        &mut self,
        from: Handle,
        old: String,
        to: Handle,
        new: String,
    ) -> FsResult<()> {
        self.check_writable(&from, &old)?;
        self.check_writable(&to, &new)?;
        self.native().rename_at(from, old, to, new).await
    }

    /// No links even in `/cache`: the host measures and removes that folder.
    async fn link_at(
        &mut self,
        _: Handle,
        _: PathFlags,
        _: String,
        to: Handle,
        new: String,
    ) -> FsResult<()> {
        self.check_writable(&to, &new)?;
        Err(ErrorCode::NotPermitted.into())
    }

    async fn symlink_at(&mut self, handle: Handle, _: String, path: String) -> FsResult<()> {
        self.check_writable(&handle, &path)?;
        Err(ErrorCode::NotPermitted.into())
    }

    // Hints and flushes change nothing that a guest can see, and a cache need not be durable.

    async fn advise(&mut self, _: Handle, _: u64, _: u64, _: Advice) -> FsResult<()> {
        Ok(())
    }

    async fn sync(&mut self, _: Handle) -> FsResult<()> {
        Ok(())
    }

    async fn sync_data(&mut self, _: Handle) -> FsResult<()> {
        Ok(())
    }
}
