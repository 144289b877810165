//! Finds the files whose bytes have changed although their stamps have not.

use std::time::SystemTime;

use proagent_base::text::decode;
use rayon::prelude::*;

use super::manifest::FileState;
use super::store::Discard;
use super::{Search, build};

impl Search {
    /// Compares the index with the bytes of all files, or of those that have changed `since` a time,
    /// and mends it. Returns whether it was wrong.
    pub fn index_rewritten_files(&self, since: Option<SystemTime>) -> bool {
        let mut was_wrong = false;
        // Mending starts from the stored index, in which another process may have left the same fault.
        for _ in 0..2 {
            let mut stale = self.find_rewritten(since);
            while let Some(discard) = stale.pop() {
                stale.retain(|other| *other != discard && discard != Discard::All);
                self.index(discard);
                was_wrong = true;
            }
            if !was_wrong {
                break;
            }
        }
        was_wrong
    }

    /// What must be built again for each such file.
    fn find_rewritten(&self, since: Option<SystemTime>) -> Vec<Discard> {
        let index = self.index(Discard::None);
        let files = index.listing.files.par_iter().zip(&index.files);
        let stale = files.filter_map(|(file, record)| {
            let record = record.as_ref().filter(|it| it.stamp.is_some())?;
            if since.is_some_and(|time| file.meta.was_settled_at(time)) {
                return None;
            }
            let (fresh, bytes) = build::read(&self.view, file, Some(record));
            // A file with a new stamp is indexed again anyway.
            if fresh.content == record.content || fresh.stamp != record.stamp {
                return None;
            }
            match record.state {
                FileState::Indexed(place) => Some(Discard::Shard(place.shard)),
                // A database is written this way all the time, and stays binary.
                _ => bytes.and_then(decode).map(|_| Discard::All),
            }
        });
        stale.collect()
    }
}
