//! Walks the three containers, and accepts or rejects each of their entries.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use proagent_base::storage::MIB;

use super::layout::{self, Entry};
use super::manifest::Manifest;
use super::{Problem, Report, document};

/// The folders that may hold adapters.
pub const CONTAINERS: [&str; 3] =
    [".coding-agent/adapters", "coding-agent/adapters", "adapters/coding-agent"];

/// The most entries in one container. There are only twelve skills to write adapters for.
pub const MAX_ENTRIES: usize = 100;

/// The bytes of manifests after which no further one is opened.
const MAX_TOTAL_BYTES: u64 = 2 * MIB;

/// The listed problems after which no further manifest is opened.
pub const MAX_TOTAL_PROBLEMS: usize = 300;

#[derive(Default)]
pub struct Discovery {
    /// The valid manifests, each with its container.
    pub accepted: Vec<(&'static str, Manifest)>,
    pub rejected: usize,
    pub problems: Vec<Problem>,
    bytes_read: u64,
}

pub fn discover(root: &Path) -> Discovery {
    let mut discovery = Discovery::default();
    for container in CONTAINERS {
        if let Err(problem) = discovery.scan(root, container) {
            discovery.reject([problem]);
        }
    }
    discovery
}

impl Discovery {
    pub fn into_report(self) -> Report {
        let adapters = self.accepted.iter().map(|(_, manifest)| manifest.to_adapter());
        Report::new(adapters.collect(), self.rejected, self.problems)
    }

    fn scan(&mut self, root: &Path, container: &'static str) -> Result<(), Problem> {
        for name in entry_names(root, container)? {
            self.check_allowance(container)?;
            let folder = format!("{container}/{}", name.to_string_lossy());
            match self.examine(&root.join(container).join(name), &folder) {
                Ok(manifest) => self.accepted.push((container, manifest)),
                Err(problems) => self.reject(problems),
            }
        }
        Ok(())
    }

    fn check_allowance(&self, container: &str) -> Result<(), Problem> {
        let reason = if self.bytes_read >= MAX_TOTAL_BYTES {
            format!("{} MiB of manifests: shorten or remove some", MAX_TOTAL_BYTES / MIB)
        } else if self.problems.len() >= MAX_TOTAL_PROBLEMS {
            format!("{MAX_TOTAL_PROBLEMS} problems: correct those first")
        } else {
            return Ok(());
        };
        let message = format!("validation stopped in this folder after {reason}");
        Err(Problem::at(container, "adapter-limit-exceeded", message))
    }

    fn examine(&mut self, path: &Path, folder: &str) -> Result<Manifest, Vec<Problem>> {
        let manifest = path.join("adapter.json");
        let file = format!("{folder}/adapter.json");
        let alone = |problem| vec![problem];
        check_folder(path, folder).map_err(alone)?;
        self.bytes_read += manifest_size(&manifest, &file).map_err(alone)?.min(document::MAX_BYTES);
        Manifest::check(&file, document::read(&manifest, &file).map_err(alone)?)
    }

    fn reject(&mut self, problems: impl IntoIterator<Item = Problem>) {
        self.rejected += 1;
        self.problems.extend(problems);
    }
}

/// The names in a container, sorted so that a report does not depend on the file system.
fn entry_names(root: &Path, container: &str) -> Result<Vec<OsString>, Problem> {
    match layout::descend(root, container)? {
        (Entry::Folder, _) => {}
        (Entry::Absent, _) => return Ok(Vec::new()),
        (Entry::Link | Entry::BrokenLink, link) => return Err(Problem::link(link)),
        (Entry::File { .. } | Entry::Special, _) => {
            let message = "this is not a folder: remove it, or make it a folder of adapters";
            return Err(Problem::at(container, "adapter-container-not-directory", message));
        }
    }
    let list = || -> io::Result<Vec<_>> {
        let entries = fs::read_dir(root.join(container))?.take(MAX_ENTRIES + 1);
        entries.map(|entry| Ok(entry?.file_name())).collect()
    };
    let mut names = list().map_err(|error| Problem::unreadable(container, &error))?;
    if names.len() > MAX_ENTRIES {
        let message = format!("this folder has over {MAX_ENTRIES} entries: remove some");
        return Err(Problem::at(container, "adapter-limit-exceeded", message));
    }
    names.sort();
    Ok(names)
}

fn check_folder(path: &Path, folder: &str) -> Result<(), Problem> {
    match Entry::at(path).map_err(|error| Problem::unreadable(folder, &error))? {
        Entry::Folder => Ok(()),
        Entry::Link | Entry::BrokenLink => Err(Problem::link(folder)),
        _ => {
            let message = "only adapters' folders belong here: move this away or remove it";
            Err(Problem::at(folder, "unexpected-adapter-entry", message))
        }
    }
}

fn manifest_size(path: &Path, file: &str) -> Result<u64, Problem> {
    match Entry::at(path).map_err(|error| Problem::unreadable(file, &error))? {
        Entry::File { size } => Ok(size),
        Entry::Link => Err(Problem::link(file)),
        Entry::Absent | Entry::BrokenLink => {
            let message = "the file is missing: write it, or remove the adapter's folder";
            Err(Problem::at(file, "missing-adapter-manifest", message))
        }
        Entry::Folder | Entry::Special => {
            let message = "this is not a regular file: replace it with one";
            Err(Problem::at(file, "manifest-not-regular-file", message))
        }
    }
}
