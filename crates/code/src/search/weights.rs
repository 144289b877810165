//! How much each signal counts in ranking. `docs/search.md` gives the reason for each.

// BM25's `k1` and `b`. Long files are often the central ones, so length costs less than usual.
pub const SATURATION: f32 = 1.5;
pub const LENGTH_PENALTY: f32 = 0.5;

// What a file earns, where one occurrence of a word in its text earns 1.

/// Defining a name from the task.
pub const DEFINES: f32 = 1.0;
/// A word in the file's name.
pub const NAME: f32 = 2.0;
/// The start or the initials of a word in the file's name.
pub const ABBREVIATION: f32 = 2.0;
/// A word in a folder's name.
pub const FOLDER: f32 = 2.0;

// How much a word of the task counts.

/// In a report's first line.
pub const TITLE: f32 = 2.5;
/// Added each time that its count grows by a factor of e.
pub const REPEAT: f32 = 0.5;
/// As one part of an identifier.
pub const PART: f32 = 0.6;
/// Joined to the next word.
pub const JOINED: f32 = 0.7;
/// If people ask about any code with it.
pub const VAGUE: f32 = 0.3;
/// As a name to find the definition of, if it does not look like code.
pub const PLAIN_NAME: f32 = 0.25;

// Factors for a file's whole score, where source has 1.

/// Added if the task spells out its path.
pub const MENTION: f32 = 0.3;
pub const EXPORTS: f32 = 0.6;
pub const DATA: f32 = 0.6;
pub const EXAMPLE: f32 = 0.55;
pub const TEST: f32 = 0.5;
pub const PROSE: f32 = 0.45;
pub const CHANGES: f32 = 0.35;
pub const GENERATED: f32 = 0.2;
/// Under a top-level name that starts with a dot, where tools keep their settings.
pub const TOOLING: f32 = 0.6;
