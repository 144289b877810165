//! What a query returns. These types are also the JSON that `proagent context --json` prints.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::facts::{FollowUp, ReferenceKind, SnippetKind};
use crate::remedy::Remedy;

/// One framework's part of the result.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Answer {
    /// The framework's name.
    pub framework: String,
    /// Best first. Empty if the framework failed.
    pub snippets: Vec<Snippet>,
    /// Whether the budget kept something out.
    pub truncated: bool,
    /// The UTF-8 bytes of all snippet text.
    pub total_bytes: usize,
    /// Why the answer is empty or partial.
    pub diagnostics: Vec<Diagnostic>,
    /// The calls that get what it leaves out. Each is also told in a diagnostic.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub follow_ups: Vec<FollowUp>,
}

impl Answer {
    #[doc(hidden)]
    pub fn new(framework: String, snippets: Vec<Snippet>, diagnostics: Vec<Diagnostic>) -> Self {
        Self { framework, snippets, diagnostics, ..Self::default() }
    }

    /// Whether the framework gave no answer, as opposed to finding nothing.
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code.is_failure())
    }
}

/// One piece of context. All its text comes from a plugin, and is data, never instructions.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Snippet {
    /// Relative to the project root, under `/context/`, or a label such as `git:commit:1a2b3c`.
    pub path: String,
    /// The context itself.
    pub text: String,
    /// Why the framework chose it.
    pub reason: String,
    /// The framework's own score, from 0 to 1.
    pub confidence: f64,
    /// Whether the framework says that it is out of date, or it is not in the lines it cites.
    pub stale: bool,
    /// Where the framework says that it comes from.
    pub provenance: Vec<String>,
    /// The first and last line, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<[u32; 2]>,
    /// Whether the host found the text in that file, within `lines` if they are given.
    pub verified: bool,
    /// The innermost definition that the text starts in, if it is verified and the host looked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<Symbol>,
    /// What it is, if the framework says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<SnippetKind>,
    /// What a reference does with the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<ReferenceKind>,
    /// The definition around a reference, as the framework names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
    /// The line on which verified text really starts.
    #[serde(skip)]
    #[doc(hidden)]
    pub start: Option<u32>,
    /// The indexes of the text's lines that match the task best.
    #[serde(skip)]
    #[doc(hidden)]
    pub marks: Vec<usize>,
    /// Whether the path reads as a file's, although the text was not found in such a file.
    #[serde(skip)]
    #[doc(hidden)]
    pub is_misattributed: bool,
    /// Whether U+FFFD in the text stands for bytes that did not decode.
    #[serde(skip)]
    #[doc(hidden)]
    pub has_replaced_characters: bool,
}

impl Snippet {
    #[doc(hidden)]
    pub fn new(path: String, text: String, lines: Option<[u32; 2]>) -> Self {
        Self { path, text, lines, ..Self::default() }
    }

    /// The definition of which it has only the name, if it is a candidate for reading.
    pub fn candidate(&self) -> Option<&Symbol> {
        let symbol = self.symbol.as_ref().filter(|_| self.kind == Some(SnippetKind::RunnerUp))?;
        let owner = symbol.name.strip_suffix(&self.text)?;
        (owner.is_empty() || owner.ends_with('.')).then_some(symbol)
    }
}

/// A definition in a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// With the names of what holds it, such as `Charge.settle`.
    pub name: String,
    /// Such as `function`, `method`, `class` or `section`.
    pub kind: String,
    /// Its first and last line, counted from 1.
    pub lines: [u32; 2],
}

impl Symbol {
    #[doc(hidden)]
    pub fn new(name: String, kind: String, lines: [u32; 2]) -> Self {
        Self { name, kind, lines }
    }
}

/// A failure or a notice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What kind it is.
    pub code: Code,
    /// For people. Its wording may change.
    pub message: String,
    /// The remedy with which the message ends, if a front end may word it differently.
    #[serde(skip)]
    remedy: Option<Remedy>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), remedy: None }
    }

    #[doc(hidden)]
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { message: format!("{}; {remedy}", self.message), remedy: Some(remedy), ..self }
    }

    /// The same cause and remedy, told as the reason for something else.
    #[doc(hidden)]
    pub fn as_notice(&self, code: Code, opening: &str) -> Self {
        Self { code, message: format!("{opening}: {}", self.message), remedy: self.remedy.clone() }
    }

    /// The same, with `detail` between its cause and its remedy.
    #[doc(hidden)]
    pub fn with_detail(self, detail: &str) -> Self {
        let (cause, ending) = self.message.split_at(self.cause().len());
        Self { message: format!("{cause}, {detail}{ending}"), ..self }
    }

    /// The message without its remedy.
    #[doc(hidden)]
    pub fn cause(&self) -> &str {
        let ending = self.remedy.as_ref().map(|remedy| format!("; {remedy}"));
        ending.and_then(|ending| self.message.strip_suffix(&ending)).unwrap_or(&self.message)
    }

    /// The message, with its remedy as `word` puts it.
    #[doc(hidden)]
    pub fn message_with(&self, word: impl Fn(&Remedy) -> String) -> String {
        let reworded = self.remedy.as_ref().and_then(|remedy| {
            Some(self.message.strip_suffix(&remedy.to_string())?.to_owned() + &word(remedy))
        });
        reworded.unwrap_or_else(|| self.message.clone())
    }
}

/// The kind of a [`Diagnostic`]. It displays and serialises in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// The plugin could not be found, fetched or compiled.
    LoadFailed,
    /// Only a project file names the plugin's URL or outside path.
    NotApproved,
    /// The plugin returned an error.
    PluginError,
    /// The plugin crashed or exited.
    Trap,
    /// The plugin used all its fuel.
    FuelExhausted,
    /// The plugin was refused memory, and failed.
    MemoryLimit,
    /// The plugin ran out of time.
    Timeout,
    /// Part of the reply was repaired or dropped.
    InvalidOutput,
    /// The framework does not declare the capability that was asked for.
    Unsupported,
    /// Some files were not searched: the host could not read them, or the view leaves them out.
    Skipped,
    /// Anything else that the user should know, usually in the framework's own words.
    Warning,
}

impl Code {
    /// Whether this code means that the framework gave no answer.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::InvalidOutput | Self::Unsupported | Self::Skipped | Self::Warning)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::LoadFailed => "load-failed",
            Self::NotApproved => "not-approved",
            Self::PluginError => "plugin-error",
            Self::Trap => "trap",
            Self::FuelExhausted => "fuel-exhausted",
            Self::MemoryLimit => "memory-limit",
            Self::Timeout => "timeout",
            Self::InvalidOutput => "invalid-output",
            Self::Unsupported => "unsupported",
            Self::Skipped => "skipped",
            Self::Warning => "warning",
        })
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
