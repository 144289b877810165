//! What one reading of a task comes to.

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// The draft has the answer, or says why there is none.
    Answered,
    /// The next reading is to be tried, though this one may have added something.
    NotMine,
}
