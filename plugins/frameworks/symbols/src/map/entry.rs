//! One file of a map.

use proagent_sdk::{File, Purpose};

pub struct Entry {
    pub path: String,
    pub size: u64,
    pub purpose: Purpose,
    /// Where its name starts. Each of many thousands of files is asked for that several times.
    name_start: usize,
}

impl Entry {
    pub fn new(file: File, purpose: Purpose) -> Self {
        let name_start = file.path.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1);
        Self { path: file.path, size: file.size, purpose, name_start }
    }

    pub fn name(&self) -> &str {
        &self.path[self.name_start..]
    }

    /// Whether it stands directly in `folder`, which holds it and is empty or ends with a slash.
    pub fn is_directly_in(&self, folder: &str) -> bool {
        self.name_start == folder.len()
    }

    pub fn extension(&self) -> &str {
        let name = self.name();
        name.bytes().rposition(|byte| byte == b'.').map_or("", |at| &name[at + 1..])
    }

    pub fn depth(&self) -> usize {
        self.path.matches('/').count()
    }
}
