//! Commits, and the history of a range of lines.

/// A git commit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Commit {
    /// The full hash.
    pub id: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// The whole message.
    pub message: String,
    /// The visible files that it changed.
    pub paths: Vec<String>,
}

/// A commit that matches a search.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommitMatch {
    /// The commit itself.
    pub commit: Commit,
    /// Higher is better. Comparable only within one result.
    pub score: f64,
    /// How much of the task the commit accounts for, from 0 to 1.
    pub coverage: f64,
    /// The task's words that stand in the message, a path or the id, the most telling first.
    pub terms: Vec<String>,
}

/// How some lines came to be.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lineage {
    /// Newest first.
    pub changes: Vec<Change>,
    /// The lines that differ from the checked-out commit.
    pub uncommitted: Vec<u32>,
    /// Why the last change may not be the one that added the lines, as in a shallow clone.
    pub cut_short: Option<String>,
}

/// What one commit did to some lines. It holds none of their old text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Its `paths` hold only the name that the file had then, if that is visible.
    pub commit: Commit,
    /// How many of the lines it added.
    pub added: u32,
    /// How many lines it removed from among them.
    pub removed: u32,
    /// The lines, as numbered today, that stand as this commit left them.
    pub surviving: Vec<u32>,
}
