//! What an adapter can ask, in a form that can be stored and asked again.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

use super::store;
use crate::services::Request;
use crate::vfs::{self, Kind, Stat};

/// Something that the adapter asked. Paths are normalised.
#[derive(Clone, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Question {
    File(String, Aspect),
    Service(Request),
}

/// What was asked about a path.
#[derive(Clone, Copy, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Aspect {
    Content,
    Listing,
    Target,
    Kind { follow: bool },
    Stat { follow: bool },
    Identity { follow: bool },
}

impl Aspect {
    /// Whether, for a link, it concerns what the link leads to.
    pub fn follows_link(self) -> bool {
        match self {
            Self::Content | Self::Listing => true,
            Self::Target => false,
            Self::Kind { follow } | Self::Stat { follow } | Self::Identity { follow } => follow,
        }
    }
}

impl Question {
    /// Asks again, and returns a digest of the answer.
    pub fn ask(&self, stats: &mut LastStat) -> u64 {
        match self {
            Self::Service(request) => digest(&request.send()),
            Self::File(path, aspect) => match *aspect {
                Aspect::Content => digest(&vfs::read(path)),
                Aspect::Listing => digest(&list_for_adapter(path)),
                Aspect::Target => digest(&vfs::read_link(path)),
                Aspect::Kind { follow } => digest(&stats.get(path, follow).map(|stat| stat.kind)),
                Aspect::Stat { follow } => digest(&stats.get(path, follow)),
                Aspect::Identity { follow } => digest(&vfs::identity(path, follow)),
            },
        }
    }

    /// Describes the file whose content alone decides the answer, if there is one.
    pub fn source(&self, stats: &mut LastStat) -> Option<Stat> {
        match self {
            Self::File(path, Aspect::Content) => stats.get(path, true).ok(),
            Self::Service(Request::Text(path)) => stats.get(&vfs::normalize(path), true).ok(),
            _ => None,
        }
    }
}

/// Spares the host a second call when several questions in a row concern one path.
#[derive(Default)]
pub struct LastStat(Option<(String, bool, vfs::Result<Stat>)>);

impl LastStat {
    fn get(&mut self, path: &str, follow: bool) -> vfs::Result<Stat> {
        match &self.0 {
            Some((known, followed, stat)) if known == path && *followed == follow => *stat,
            _ => self.0.insert((path.to_owned(), follow, vfs::stat(path, follow))).2,
        }
    }
}

/// Reduces an answer to a number.
pub fn digest(answer: &impl Hash) -> u64 {
    let mut hasher = Xxh64::new(0);
    answer.hash(&mut hasher);
    hasher.finish()
}

/// Lists a folder, without the runtime's own files.
pub fn list_for_adapter(path: &str) -> vfs::Result<Vec<(String, Kind)>> {
    if path == vfs::CACHE { store::adapter_entries() } else { vfs::list(path) }
}
