//! Reads the files out of a package's tarball. It yields regular files alone, at paths that stay inside
//! the package and mean the same on every system.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use proagent_base::error::{Error, Result};
use proagent_base::storage::MIB;
use proagent_base::text::one_line;
use tar::EntryType;

use crate::quota::Quota;

pub(crate) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// What may come between two files. Long names and other headers are read into memory.
const MAX_HEADER_BYTES: u64 = MIB;

const MAX_PATH_BYTES: usize = 1024;
const MAX_PATH_DEPTH: usize = 64;

/// Calls `visit` with the path and the contents of each file.
pub fn read(
    tarball: &[u8],
    quota: &Quota,
    mut visit: impl FnMut(&str, &[u8]) -> Result<()>,
) -> Result<()> {
    let inner: Box<dyn Read> = match tarball.starts_with(GZIP_MAGIC) {
        true => Box::new(io::BufReader::with_capacity(64 * 1024, MultiGzDecoder::new(tarball))),
        false => Box::new(tarball),
    };
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut archive = tar::Archive::new(Metered { inner, allowance: &allowance });
    let mut seen = Seen::default();
    let mut contents = Vec::new();
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let written = entry.path_bytes().into_owned();
        let refuse = |problem: &str| {
            let path = one_line(&String::from_utf8_lossy(&written), 200);
            Error::plugin(format!("its tarball holds `{path}`, which {problem}"))
        };
        let is_file = match entry.header().entry_type() {
            // Old archives mark a folder only by its slash.
            EntryType::Regular | EntryType::Continuous => !written.ends_with(b"/"),
            EntryType::Directory | EntryType::XGlobalHeader => false,
            EntryType::Symlink | EntryType::Link => return Err(refuse("is a link")),
            _ => return Err(refuse("is not a regular file")),
        };
        let size = entry.size();
        quota.take(1, size)?;
        allowance.set(size.saturating_add(MAX_HEADER_BYTES));
        contents.clear();
        if entry.read_to_end(&mut contents).map_err(damaged)? as u64 != size {
            return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
        }
        allowance.set(MAX_HEADER_BYTES);
        if !is_file {
            continue;
        }
        let path = path_in_package(&written).ok_or_else(|| refuse("is not a safe path"))?;
        let folders_before = seen.folders.len();
        if !path.is_empty() && seen.is_new(&path, &contents).map_err(refuse)? {
            quota.take((seen.folders.len() - folders_before) as u64, 0)?;
            visit(&path, &contents)?;
        }
    }
    Ok(())
}

fn damaged(error: io::Error) -> Error {
    Error::plugin(format!("its tarball is damaged: {}", one_line(&error.to_string(), 200)))
}

/// The path below the tarball's one top folder, whatever that is called. Empty for a file beside it.
fn path_in_package(written: &[u8]) -> Option<String> {
    let text = std::str::from_utf8(written).ok()?;
    let names = Vec::from_iter(text.split('/').filter(|name| !name.is_empty()));
    let is_safe = !text.starts_with('/')
        && text.len() <= MAX_PATH_BYTES
        && names.len() <= MAX_PATH_DEPTH
        && names.iter().all(|name| *name == "." || is_safe_name(name));
    let below_top = names.into_iter().skip(1).filter(|name| *name != ".");
    is_safe.then(|| Vec::from_iter(below_top).join("/"))
}

fn is_safe_name(name: &str) -> bool {
    name != ".."
        && name.len() <= 255
        && !name.contains(['\\', '\0'])
        && (!cfg!(windows) || is_plain_on_windows(name))
}

/// There a name can also mean a drive, a stream or a device, and loses its last dots and spaces.
fn is_plain_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_port = (stem.starts_with("com") || stem.starts_with("lpt"))
        && stem.chars().count() == 4
        && stem.ends_with(char::is_numeric);
    let is_device = is_port || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem);
    !is_device && !name.contains(':') && !name.ends_with(['.', ' '])
}

/// The paths so far, in lower case, since many disks ignore case.
#[derive(Default)]
struct Seen {
    /// Each file's path as it was written, and a checksum of its contents.
    files: HashMap<String, (String, u32)>,
    folders: HashSet<String>,
}

impl Seen {
    /// False for an exact repeat, which some versions of npm pack. An error completes "which ".
    fn is_new(&mut self, path: &str, contents: &[u8]) -> Result<bool, &'static str> {
        let folded = path.to_lowercase();
        let checksum = crc32fast::hash(contents);
        match self.files.get(&folded) {
            Some((first, _)) if first != path => return Err("differs from another only in case"),
            Some((_, first)) if *first != checksum => return Err("is there twice"),
            Some(_) => return Ok(false),
            None if self.folders.contains(&folded) => return Err("is also a folder"),
            None => {}
        }
        for folder in folded.rmatch_indices('/').map(|(at, _)| &folded[..at]) {
            if self.files.contains_key(folder) {
                return Err("lies inside a file");
            } else if !self.folders.insert(folder.into()) {
                break;
            }
        }
        self.files.insert(folded, (path.into(), checksum));
        Ok(true)
    }
}

/// Fails once more has been read than is allowed.
struct Metered<'a> {
    inner: Box<dyn Read + 'a>,
    allowance: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        let left = self.allowance.get().checked_sub(read as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header is too long"))?);
        Ok(read)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proagent_base::limits::Limits;

    use super::*;

    /// A tar archive with these paths exactly, however unsafe.
    pub fn archive(entries: &[(&str, EntryType, &[u8])]) -> Vec<u8> {
        let mut builder = tar::Builder::new(Vec::new());
        for (path, kind, contents) in entries {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_entry_type(*kind);
            header.set_size(contents.len() as u64);
            header.set_cksum();
            builder.append(&header, *contents).unwrap();
        }
        builder.into_inner().unwrap()
    }

    fn paths_in(tarball: &[u8]) -> Result<Vec<String>, String> {
        let mut limits = Limits::default();
        limits.max_clone_mib = 1;
        let mut paths = Vec::new();
        let outcome = read(tarball, &Quota::new(&limits), |path, _| {
            paths.push(path.to_owned());
            Ok(())
        });
        outcome.map(|()| paths).map_err(|error| error.to_string())
    }

    fn files(paths: &[&str]) -> Result<Vec<String>, String> {
        let entries = paths.iter().map(|path| (*path, EntryType::Regular, path.as_bytes()));
        paths_in(&archive(&Vec::from_iter(entries)))
    }

    #[test]
    fn the_top_folder_is_dropped_whatever_its_name() {
        let paths =
            files(&["package/a", "node/b//c", "package/./d", "./e", "beside", "package/f/"]);
        assert_eq!(paths.unwrap(), ["a", "b/c", "d", "e"]);
    }

    #[test]
    fn a_path_cannot_leave_the_package() {
        for path in ["package/../a", "../a", "/etc/a", "package/a/../../b", "package/..\\a"] {
            assert!(files(&[path]).unwrap_err().ends_with("is not a safe path"), "{path}");
        }
        for name in ["c:", "a:stream", "NUL", "com1.js", "a.", "a "] {
            assert!(!is_plain_on_windows(name), "{name}");
        }
        assert!(["common.js", "null.js", "coma"].into_iter().all(is_plain_on_windows));
    }

    #[test]
    fn only_regular_files_are_unpacked() {
        use EntryType::{Block, Char, Fifo, Link, Symlink};
        for kind in [Symlink, Link, Char, Block, Fifo] {
            let error = paths_in(&archive(&[("package/a", kind, b"")])).unwrap_err();
            assert!(error.starts_with("its tarball holds `package/a`, which is"), "{error}");
        }
    }

    #[test]
    fn no_file_can_take_the_place_of_another() {
        for (paths, problem) in [
            (["package/a", "other/a"], "is there twice"),
            (["package/a", "package/A"], "only in case"),
            (["package/a/b", "package/A"], "is also a folder"),
            (["package/a", "package/a/b/c"], "lies inside a file"),
        ] {
            assert!(files(&paths).unwrap_err().ends_with(problem), "{problem}");
        }
        let repeated =
            ["package/a", "package/./a"].map(|it| (it, EntryType::Regular, &b"same"[..]));
        assert_eq!(paths_in(&archive(&repeated)).unwrap(), ["a"]);
    }

    #[test]
    fn a_bomb_is_stopped_in_a_file_and_in_a_header() {
        let flood = vec![b'a'; 5 << 20];
        let in_file = archive(&[("package/a", EntryType::Regular, &flood)]);
        assert!(paths_in(&in_file).unwrap_err().ends_with("over the size limit of 4 MiB"));
        let in_name = archive(&[("name", EntryType::GNULongName, &flood)]);
        assert!(paths_in(&in_name).unwrap_err().ends_with("a header is too long"));
    }

    #[test]
    fn a_tarball_that_is_cut_short_is_damaged() {
        let whole = archive(&[("package/a", EntryType::Regular, &[b'a'; 2000])]);
        assert!(paths_in(&whole[..1500]).unwrap_err().contains("is damaged"));
    }
}
