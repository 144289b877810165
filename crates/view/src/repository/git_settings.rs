//! Reads git's settings files without opening a repository. That is needed to check that they are
//! safe to open, and to find the user's ignore file where the repository cannot say.

use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use gix::bstr::BString;
use gix::config::{File, Source};
use proagent_base::storage::{self, MIB};

const MAX_FILE_BYTES: u64 = MIB;

/// Files can include each other, and one file many times.
const MAX_FILES: usize = 64;

/// What some settings files say, with every include followed whatever its condition.
#[derive(Default)]
pub struct GitSettings {
    /// Each value of `core.excludesFile`.
    pub ignore_files: Vec<PathBuf>,
    /// The first file that exists but could not be read, such as a pipe or one with a typo, with the cause.
    pub unreadable: Option<(PathBuf, io::Error)>,
    files_read: usize,
}

impl GitSettings {
    /// The system's and the user's settings.
    pub fn of_user() -> Self {
        let mut settings = Self::default();
        for source in [Source::System, Source::Git, Source::User] {
            if let Some(file) = source.storage_location(&mut gix::path::env::var) {
                settings.read(&file);
            }
        }
        if settings.ignore_files.is_empty() {
            settings.ignore_files.extend(default_ignore_file());
        }
        settings
    }

    pub fn read(&mut self, file: &Path) {
        // Git also goes on without a file in a folder that it may not enter.
        if self.unreadable.is_some() || !file.exists() || is_null_device(file) {
            return;
        }
        self.files_read += 1;
        let read = if self.files_read > MAX_FILES {
            Err(io::Error::other(format!("over {MAX_FILES} files are included")))
        } else {
            storage::read_regular(file, MAX_FILE_BYTES)
        };
        match read.and_then(|bytes| parse(&bytes)) {
            Ok(parsed) => self.add(file, &parsed),
            Err(error) => self.unreadable = Some((file.into(), error)),
        }
    }

    fn add(&mut self, file: &Path, parsed: &File) {
        self.ignore_files.extend(paths(parsed, "core", "excludesFile"));
        for section in ["include", "includeIf"] {
            for include in paths(parsed, section, "path") {
                self.read(&file.with_file_name(include));
            }
        }
    }
}

/// The ignore file of a user who has set none.
pub fn default_ignore_file() -> Option<PathBuf> {
    Some(etcetera::base_strategy::Xdg::new().ok()?.config_dir().join("git/ignore"))
}

/// People name it to turn a file off.
pub fn is_null_device(path: &Path) -> bool {
    path == Path::new("/dev/null")
}

fn parse(text: &[u8]) -> io::Result<File> {
    File::from_bytes_no_includes(text, gix::config::file::Metadata::api(), Default::default())
        .map_err(|_| io::Error::other("it is not valid as git's settings"))
}

fn paths(file: &File, section: &str, key: &str) -> Vec<PathBuf> {
    let sections = file.sections_by_name(section).into_iter().flatten();
    sections.flat_map(|section| section.values(key)).filter_map(expand).collect()
}

/// Replaces `~`, as git does.
pub fn expand(value: BString) -> Option<PathBuf> {
    let home = std::env::home_dir();
    let context =
        gix::config::path::interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
    gix::config::Path::from(value).interpolate(context).ok()
}
