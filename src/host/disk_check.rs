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
        self.check_disk()?;
        // Another call's check may have been the one that found the write.
        if self.engine.corrections() == corrections { outcome } else { self.retrieve(query) }
    }

    /// The same for a query whose every outcome needs proof, so that the check can run meanwhile.
    pub(crate) fn retrieve_while_checking(&self, query: &Query) -> Result<Vec<Answer>> {
        let corrections = self.engine.corrections();
        let (outcome, checked) = std::thread::scope(|scope| {
            let check = scope.spawn(|| self.check_disk());
            (self.retrieve(query), check.join())
        });
        checked.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        if self.engine.corrections() == corrections { outcome } else { self.retrieve(query) }
    }

    fn check_disk(&self) -> Result<()> {
        let snapshot = self.snapshot(&Project::load(&self.root)?)?;
        self.engine.check_disk(&snapshot, || self.idle.iter().for_each(|idle| idle.clear()));
        Ok(())
    }
}
