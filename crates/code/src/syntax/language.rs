//! What the engine needs of a language. The `plugin` layer supplies them, as sandboxed components.

use proagent_base::answer::Diagnostic;
use proagent_view::View;
use serde::{Deserialize, Serialize};

use crate::outline::Parsed;

/// The languages that a project has.
pub trait Languages: Send + Sync {
    /// Changes whenever a language does. Working it out loads none of them.
    fn fingerprint(&self) -> String;

    /// Finds out which files each language parses. That may fetch and compile a project's own.
    fn catalogue(&self, view: &View) -> Catalogue;
}

#[derive(Default)]
pub struct Catalogue {
    /// The first one that fits a file parses it.
    pub languages: Vec<Language>,
    /// Why some of the project's own are missing.
    pub problems: Vec<Diagnostic>,
}

pub struct Language {
    pub info: LanguageInfo,
    /// The hash of its code, under which its results are cached.
    pub hash: String,
    /// Only a language that comes with proagent is shown text from the history.
    pub is_bundled: bool,
    pub parser: Box<dyn Parser>,
}

/// A language's name, and how its files are known.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct LanguageInfo {
    pub name: String,
    pub extensions: Vec<String>,
    pub file_names: Vec<String>,
    /// The programs that a `#!` line may name.
    pub interpreters: Vec<String>,
}

pub trait Parser: Send + Sync {
    /// Whether `prepare` has nothing left to do.
    fn is_prepared(&self) -> bool;

    /// Does the slow work that the first file needs. It must come before `parse`.
    fn prepare(&self);

    fn parse(&self, text: &str, extension: &str) -> Result<Parsed, ParseFailure>;
}

/// Why a language gave nothing for a file.
#[derive(Clone, Serialize, Deserialize)]
pub struct ParseFailure {
    /// Completes a sentence that begins with the language's name.
    pub cause: String,
    /// Whether trying the same text again must fail too.
    pub is_certain: bool,
}

impl LanguageInfo {
    pub fn fits_name(&self, file_name: &str, extension: &str) -> bool {
        self.file_names.iter().any(|own| own.eq_ignore_ascii_case(file_name))
            || self.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension))
    }

    /// Whether a script's first line names one of its interpreters, as `#!/usr/bin/env python3` does.
    pub fn fits_script(&self, text: &str) -> bool {
        let Some(command) = text.strip_prefix("#!") else { return false };
        let words = command.lines().next().unwrap_or_default().split([' ', '\t', '/']);
        let mut programs =
            words.map(|it| it.trim_end_matches(|c: char| c.is_numeric() || c == '.'));
        programs.any(|program| self.interpreters.iter().any(|own| own == program))
    }
}
