//! What the services have to tell the user about one guest.

use std::collections::BTreeSet;

use proagent_base::text::one_line;
use proagent_view::Skipped;

use super::network::Requests;

const MAX_REFUSALS: usize = 50;

#[derive(Clone, Default)]
pub struct ServiceReport {
    /// What the host could not read for the guest.
    pub skipped: Skipped,
    /// Whether the guest searched or listed files, so that what is left out of those may be missed.
    pub has_browsed: bool,
    /// Whether it listed one of the project's folders, or used a service that reads the project.
    pub may_know_any_name: bool,
    /// Whether a service ran out of time, and gave the guest only what it had by then.
    pub is_cut_short: bool,
    /// The limits that it met and survived.
    pub warnings: BTreeSet<String>,
    /// Why the history that it asked for could not be read.
    pub unreadable_history: Option<String>,
    pub requests: Requests,
    /// The first of the paths that it was refused, for its author.
    pub refused_reads: BTreeSet<String>,
    pub refused_writes: BTreeSet<String>,
    /// Whether there were more paths than those hold.
    pub has_more_refusals: bool,
}

impl ServiceReport {
    pub fn refuse_read(&mut self, path: &str) {
        self.has_more_refusals |= !add_refusal(&mut self.refused_reads, path);
    }

    pub fn refuse_write(&mut self, path: &str) {
        self.has_more_refusals |= !add_refusal(&mut self.refused_writes, path);
    }
}

/// Returns whether `paths` now holds it.
fn add_refusal(paths: &mut BTreeSet<String>, path: &str) -> bool {
    let path = one_line(path, 300);
    let fits = paths.len() < MAX_REFUSALS || paths.contains(&path);
    if fits {
        paths.insert(path);
    }
    fits
}
