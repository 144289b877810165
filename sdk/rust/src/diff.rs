//! What the uncommitted changes, or some commits, did to the files. It holds no old text.

use std::ops::RangeInclusive;

use crate::Kind;

/// The visible files that a change touched.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// At most 20,000.
    pub files: Vec<FileDiff>,
    /// Each reason why that may not be all, such as a submodule.
    pub gaps: Vec<String>,
}

/// What became of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is new.
    Added,
    /// It has the same path, and other content.
    #[default]
    Modified,
    /// It has another path, and perhaps other content.
    Renamed,
    /// It is gone.
    Removed,
}

/// What a change did to one file. Lines are numbered as in the working tree, however old the change.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FileDiff {
    /// Where it is now, or else where it was.
    pub path: String,
    /// What the change did to it as a whole.
    pub status: Status,
    /// Its path before it was renamed, by the change or since.
    pub earlier_path: Option<String>,
    /// The lines that the change wrote, in order.
    pub written: Vec<RangeInclusive<u32>>,
    /// The places where lines are gone.
    pub cuts: Vec<Cut>,
    /// The definitions that it had before the change, and not after. None where that is not known.
    pub removed: Option<Vec<RemovedDefinition>>,
    /// Why its lines are not all given. It completes a sentence that begins with the path.
    pub problem: Option<String>,
}

/// A place where lines are gone: the change removed them, or wrote them and they were replaced since.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cut {
    /// The line above the place, or 0 at the top of the file.
    pub after: u32,
    /// The qualified name of the innermost definition that held them, unless the change removed it.
    pub holder: Option<String>,
}

/// A definition that a change took out of a file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RemovedDefinition {
    /// Its bare name.
    pub name: String,
    /// With the names of what held it, such as `Charge.settle`.
    pub qualified_name: String,
    /// What it defined.
    pub kind: Kind,
}
