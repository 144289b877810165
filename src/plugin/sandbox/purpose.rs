//! The reasons for starting an instance.

/// What an instance is for, which decides what its `/cache` starts with.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It is only asked what it is and needs, so there is no `/cache`.
    Describe,
    Query,
    /// A query that starts with an empty `/cache`.
    ColdQuery,
    /// A query in which a script keeps its `/cache` but not its saved state, so `discover` runs.
    Rediscovery,
    /// A query whose `/cache` is a temporary folder, because the cache's disk is full or because
    /// it sees installed dependencies.
    QueryWithoutCache,
}
