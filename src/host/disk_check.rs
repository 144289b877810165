//! Asks again if a look at the disk shows that an answer came from files that were out of date.

use proagent_base::answer::Answer;
use proagent_base::error::Result;

use super::{Host, Query};
use crate::project::Project;

impl Host {
    /// Like [`retrieve`](Self::retrieve), but an outcome that `needs_proof` is checked against the
    /// disk, which takes about as long as reading the files.
    pub(crate) fn retrieve_checked(
        &self,
        query: &Query,
        needs_proof: impl FnOnce(&Result<Vec<Answer>>) -> bool,
    ) -> Result<Vec<Answer>> {
        let corrections = self.engine.corrections();
        let outcome = self.retrieve(query);
        if !needs_proof(&outcome) {
            return outcome;
        }
        let snapshot = self.snapshot(&Project::load(&self.root)?)?;
        self.engine.check_disk(&snapshot, || self.idle.iter().for_each(|idle| idle.clear()));
        // Another call's check may have been the one that found the write.
        if self.engine.corrections() == corrections { outcome } else { self.retrieve(query) }
    }
}
