//! What the host is busy with, for a front end to show while it waits.

use std::sync::Arc;

use indexmap::IndexSet;
use parking_lot::Mutex;

/// The slow steps now under way, on any thread.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Vec<Option<String>>>>);

impl Progress {
    /// Reports a step until the guard is dropped.
    pub fn begin(&self, text: impl Into<String>) -> Step<'_> {
        let mut steps = self.0.lock();
        let slot = steps.iter().position(Option::is_none).unwrap_or_else(|| {
            steps.push(None);
            steps.len() - 1
        });
        steps[slot] = Some(text.into());
        Step { progress: self, slot }
    }

    /// One line on everything under way, if anything is. A step that several threads are at is named once.
    pub fn current(&self) -> Option<String> {
        let steps: IndexSet<String> = self.0.lock().iter().flatten().cloned().collect();
        (!steps.is_empty()).then(|| Vec::from_iter(steps).join(", "))
    }
}

pub struct Step<'a> {
    progress: &'a Progress,
    slot: usize,
}

impl Step<'_> {
    pub fn update(&self, text: String) {
        self.progress.0.lock()[self.slot] = Some(text);
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.progress.0.lock()[self.slot] = None;
    }
}
