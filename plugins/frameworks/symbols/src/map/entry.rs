//! One file of a map.

use proagent_sdk::{File, Project, Purpose, Result};

/// What is asked of each of many thousands of files several times is worked out once.
pub struct Entry {
    pub path: String,
    pub size: u64,
    pub purpose: Purpose,
    /// How much of the work is here. Source counts most, and one vast file is not many files' worth.
    pub weight: u64,
    /// Whether it is below a folder of programs, such as `bin`.
    pub is_in_programs: bool,
    name_start: usize,
    extension_start: usize,
}

impl Entry {
    pub fn all(project: &Project, files: Vec<File>) -> Result<Vec<Self>> {
        let (paths, sizes): (Vec<_>, Vec<_>) =
            files.into_iter().map(|it| (it.path, it.size)).unzip();
        let purposes = project.purposes(&paths)?;
        let mut all: Vec<Self> = Vec::with_capacity(paths.len());
        for ((path, size), purpose) in paths.into_iter().zip(sizes).zip(purposes) {
            all.push(Self::new(path, size, purpose, all.last()));
        }
        Ok(all)
    }

    fn new(path: String, size: u64, purpose: Purpose, previous: Option<&Self>) -> Self {
        let name_start = path.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1);
        let (folder, name) = path.split_at(name_start);
        // The dot that begins a name marks no extension.
        let dot = name.bytes().rposition(|byte| byte == b'.').filter(|&at| at > 0);
        let extension_start = dot.map_or(path.len(), |at| name_start + at + 1);
        let is_in_programs = match previous.filter(|it| it.path[..it.name_start] == *folder) {
            Some(neighbour) => neighbour.is_in_programs,
            None => folder.split('/').any(|it| matches!(it, "bin" | "exe")),
        };
        let weight = match purpose {
            Purpose::Source if !path.starts_with('.') => 50 * size.isqrt(),
            Purpose::Generated | Purpose::Other => 1,
            _ => size.min(10_000).isqrt(),
        };
        Self { path, size, purpose, weight, is_in_programs, name_start, extension_start }
    }

    pub fn name(&self) -> &str {
        &self.path[self.name_start..]
    }

    /// Whether it stands directly in `folder`, which holds it and is empty or ends with a slash.
    pub fn is_directly_in(&self, folder: &str) -> bool {
        self.name_start == folder.len()
    }

    pub fn extension(&self) -> &str {
        &self.path[self.extension_start..]
    }

    pub fn depth(&self) -> usize {
        self.path.matches('/').count()
    }
}
