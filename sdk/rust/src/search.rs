//! What the host's searches return.

use std::ops::RangeInclusive;

/// A place where a text, or a run of its words, stands in a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quote {
    /// The path to read or cite.
    pub path: String,
    /// The lines that hold the words.
    pub lines: RangeInclusive<u32>,
    /// 1 if the whole text stands there exactly. Otherwise the share of it that does, apart from
    /// case and punctuation, and always under 1.
    pub share: f64,
}

/// A file that a text points to, by its path or in a traceback.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Citation {
    /// The path to read or cite.
    pub path: String,
    /// The lines that the text names, if any.
    pub lines: Option<RangeInclusive<u32>>,
    /// The function that a traceback's frame names.
    pub function: Option<String>,
    /// From 0 to 1. It is lower where several files fit.
    pub certainty: f64,
}

/// What a file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// The project's own code.
    Source,
    /// A test, or what tests need.
    Test,
    /// An example.
    Example,
    /// A document.
    Prose,
    /// Data or configuration.
    Data,
    /// What a program wrote.
    Generated,
    /// A file that is not indexed, such as a picture.
    #[default]
    Other,
}

impl Purpose {
    /// The purpose's name, in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Test => "test",
            Self::Example => "example",
            Self::Prose => "prose",
            Self::Data => "data",
            Self::Generated => "generated",
            Self::Other => "other",
        }
    }
}

/// A passage that matches a search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The path to read or cite.
    pub path: String,
    /// A whole function or section, where that is short enough.
    pub lines: RangeInclusive<u32>,
    /// The line that matches best.
    pub focus: u32,
    /// Higher is better. Comparable only within one result.
    pub score: f64,
    /// How much of the task the file accounts for, from 0 to 1.
    pub coverage: f64,
    /// The task's words that stand in the passage or the path, the most telling first.
    pub terms: Vec<String>,
    /// The name from the task that the passage defines, if any.
    pub defines: Option<String>,
}

/// A word, or a part of a name such as `lateFee`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Word {
    /// In lower case.
    pub text: String,
    /// What its other inflections have in common with it.
    pub stem: String,
    /// Whether it is one of the common English words that the search drops from a task.
    pub is_filler: bool,
}

/// How the host's search reads a task.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Task {
    /// The name that the task is, if it is just one: `Charge.settle` for `Charge.settle()`.
    pub name: Option<String>,
    /// The text between the quotes, if the task is one quotation.
    pub quotation: Option<String>,
    /// Whether it is too long for a question, as a bug report is.
    pub is_report: bool,
}
