//! What tells one state of a file from another, without reading it.

use std::fs::File;
use std::time::{Duration, SystemTime};

use cap_std::fs::Metadata;

/// Times are nanoseconds since 1970.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FileMeta {
    pub size: u64,
    pub modified: i64,
    /// When the file or its attributes last changed. Copying tools and editors never set this back.
    pub changed: i64,
    pub inode: u64,
    /// Whether the user has lifted the mask. That changes what is read, as an edit does.
    pub shows_credentials: bool,
}

impl FileMeta {
    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use cap_std::fs::MetadataExt;

        Self {
            size: metadata.len(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
            shows_credentials: false,
        }
    }

    #[cfg(target_os = "linux")]
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between processors")]
    pub fn of_stat(stat: &rustix::fs::Stat) -> Self {
        Self {
            size: stat.st_size as u64,
            modified: nanos(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: nanos(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            inode: stat.st_ino as u64,
            shows_credentials: false,
        }
    }

    /// Windows tells the change time and the file's number only for an open file.
    #[cfg(windows)]
    pub fn of(metadata: &Metadata) -> Self {
        let time = metadata.modified().map_or(SystemTime::UNIX_EPOCH, |time| time.into_std());
        let age = time.duration_since(SystemTime::UNIX_EPOCH);
        let modified = age.map_or(0, |age| age.as_nanos() as i64);
        Self { size: metadata.len(), modified, changed: modified, ..Self::default() }
    }

    /// All that the system knows of an open file. `metadata` was read from that file.
    #[cfg(unix)]
    pub fn of_open(_: &File, metadata: &Metadata) -> Self {
        Self::of(metadata)
    }

    #[cfg(windows)]
    pub fn of_open(file: &File, metadata: &Metadata) -> Self {
        let known = Self::of(metadata);
        let changed = proagent_base::storage::windows::change_time(file).unwrap_or(known.modified);
        Self { changed, inode: cap_fs_ext::MetadataExt::ino(metadata), ..known }
    }

    /// A number that changes when the file does, once the file has settled.
    pub fn stamp(&self) -> u64 {
        let fields = [self.size, self.modified as u64, self.changed as u64, self.inode];
        let seed = self.shows_credentials.into();
        xxhash_rust::xxh3::xxh3_64_with_seed(fields.map(u64::to_le_bytes).as_flattened(), seed)
    }

    /// Whether any edit after `time` must change the stamp. File times advance in ticks, so a
    /// second edit within the same tick could keep it.
    pub fn was_settled_at(&self, time: SystemTime) -> bool {
        let counts_whole_seconds = self.changed % 10_000_000 == 0;
        let tick = Duration::from_millis(if counts_whole_seconds { 2100 } else { 50 });
        let changed = SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed.max(0) as u64);
        time.duration_since(changed).is_ok_and(|age| age > tick)
    }
}

#[cfg(unix)]
fn nanos(seconds: i64, rest: i64) -> i64 {
    seconds.saturating_mul(1_000_000_000).saturating_add(rest)
}

/// Whether a file has other names too. On Windows, `metadata` must be that of an open file.
pub fn is_hard_linked(metadata: &Metadata) -> bool {
    cap_fs_ext::MetadataExt::nlink(metadata) > 1
}
