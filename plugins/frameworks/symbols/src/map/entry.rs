//! One file of a map.

use proagent_sdk::Purpose;

pub struct Entry {
    pub path: String,
    pub size: u64,
    pub purpose: Purpose,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    pub fn depth(&self) -> usize {
        self.path.matches('/').count()
    }
}
