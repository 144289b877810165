//! A limit on the work of classifying, which grows with the rules times the paths.

/// How many more comparisons may be made.
pub struct WorkLimit(u64);

impl WorkLimit {
    pub fn new(comparisons: u64) -> Self {
        Self(comparisons)
    }

    pub fn spend(&mut self, comparisons: usize) {
        self.0 = self.0.saturating_sub(comparisons as u64);
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}
