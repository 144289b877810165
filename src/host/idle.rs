//! Keeps instances between the queries of a long-lived host.

use parking_lot::Mutex;

use crate::plugin::Info;
use crate::plugin::sandbox::Instance;

/// Enough for a few frameworks under a few overlapping queries. Each may hold much memory.
const MAX_IDLE: usize = 16;

/// An instance whose `discover` has run.
pub struct IdleInstance {
    pub info: Info,
    pub instance: Instance,
}

/// Each under its framework's spec, the most recently used last.
#[derive(Default)]
pub struct IdleInstances(Mutex<Vec<(String, IdleInstance)>>);

impl IdleInstances {
    pub fn take(&self, spec: &str) -> Option<IdleInstance> {
        let mut idle = self.0.lock();
        let position = idle.iter().rposition(|(own, _)| own == spec)?;
        Some(idle.remove(position).1)
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }

    pub fn put(&self, spec: &str, ready: IdleInstance) {
        let mut idle = self.0.lock();
        idle.push((spec.into(), ready));
        if idle.len() > MAX_IDLE {
            idle.remove(0);
        }
    }
}
