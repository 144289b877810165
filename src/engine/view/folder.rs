//! One folder of the real tree, read and judged the first time that it is needed.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use super::rules::{Hidden, Rules};

pub struct Folder {
    inherited: Rules,
    contents: OnceLock<io::Result<Contents>>,
}

pub struct Contents {
    pub rules: Rules,
    /// Sorted by name, and including what is hidden.
    pub entries: Vec<Entry>,
    /// What would be visible but cannot be offered, and why.
    pub skipped: Vec<(String, String)>,
    pub read_at: SystemTime,
}

pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub hidden: Option<Hidden>,
}

pub enum Kind {
    File(Meta),
    Folder(Arc<Folder>),
    Link(Meta),
    Special,
}

/// What tells one state of a file from another. Times are nanoseconds since 1970.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Meta {
    pub size: u64,
    pub modified: i64,
    /// Unlike the modification time, programs cannot set this one back.
    pub changed: i64,
    pub inode: u64,
}

impl Meta {
    #[cfg(unix)]
    pub fn of(metadata: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;

        let nanos = |seconds: i64, rest| seconds.saturating_mul(1_000_000_000).saturating_add(rest);
        Self {
            size: metadata.len(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &fs::Metadata) -> Self {
        let age =
            metadata.modified().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
        let modified = age.map_or(0, |age| age.as_nanos() as i64);
        Self { size: metadata.len(), modified, changed: modified, inode: 0 }
    }

    pub fn stamp(&self) -> u64 {
        let fields = [self.size, self.modified as u64, self.changed as u64, self.inode];
        xxhash_rust::xxh3::xxh3_64(fields.map(u64::to_le_bytes).as_flattened())
    }

    /// File times advance in ticks, so a second edit within the same tick would keep the stamp.
    pub fn was_settled_at(&self, time: SystemTime) -> bool {
        let counts_whole_seconds = self.changed % 10_000_000 == 0;
        let tick = Duration::from_millis(if counts_whole_seconds { 2100 } else { 50 });
        let changed = SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed.max(0) as u64);
        time.duration_since(changed).is_ok_and(|age| age > tick)
    }
}

impl Folder {
    pub fn new(inherited: Rules) -> Arc<Self> {
        Arc::new(Self { inherited, contents: OnceLock::new() })
    }

    pub fn path(&self) -> &Path {
        &self.inherited.folder
    }

    /// A folder whose ignore file cannot be read fails too, so that it shows nothing by mistake.
    pub fn contents(&self) -> Result<&Contents, &io::Error> {
        self.contents.get_or_init(|| self.read()).as_ref()
    }

    pub fn contents_if_read(&self) -> Option<Result<&Contents, &io::Error>> {
        self.contents.get().map(Result::as_ref)
    }

    fn read(&self) -> io::Result<Contents> {
        let read_at = SystemTime::now();
        let found = fs::read_dir(self.path())?.map(|entry| entry.map(|it| (it.file_name(), it)));
        let mut found = found.collect::<io::Result<Vec<_>>>()?;
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let holds = |name: &str| found.binary_search_by(|it| (*it.0).cmp(name.as_ref())).is_ok();
        let rules = self.inherited.with_own_files(holds)?;

        let (mut entries, mut skipped) = (Vec::with_capacity(found.len()), Vec::new());
        for (name, found) in found {
            let Ok(file_type) = found.file_type() else { continue };
            let (name, is_unicode) = match name.into_string() {
                Ok(name) => (name, true),
                Err(name) => (name.to_string_lossy().into_owned(), false),
            };
            let mut ruling = rules.judge(&name, file_type.is_dir());
            let kind = if !is_unicode {
                Err(io::Error::other("its name is not Unicode"))
            } else if file_type.is_dir() {
                Ok(Kind::Folder(Self::new(rules.enter(&name, &ruling))))
            } else if file_type.is_file() {
                found.metadata().map(|metadata| Kind::File(Meta::of(&metadata)))
            } else if file_type.is_symlink() {
                found.metadata().map(|metadata| Kind::Link(Meta::of(&metadata)))
            } else {
                ruling.hidden = Some(Hidden::Special);
                Ok(Kind::Special)
            };
            match kind {
                Ok(kind) => entries.push(Entry { name, kind, hidden: ruling.hidden }),
                Err(error)
                    if error.kind() == io::ErrorKind::NotFound || ruling.hidden.is_some() => {}
                Err(error) => skipped.push((name, error.to_string())),
            }
        }
        Ok(Contents { rules, entries, skipped, read_at })
    }
}

impl Contents {
    pub fn get(&self, name: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name));
        index.ok().map(|index| &self.entries[index])
    }
}
