//! The words under which a definition can stand in the code: its own name, and those that imports and
//! exports give it.

use std::collections::VecDeque;

use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::Relations;
use super::subject::Subject;
use crate::outline::Span;
use crate::paths;
use crate::search::Damaged;
use crate::syntax::candidates::{Found, Sought, files_with, take_batch};
use crate::syntax::name::{kebab_case, pascal_case};
use crate::syntax::resolve::{ACCESSOR_VERBS, File, Meaning, Symbol};
use crate::word_bounds::{is_word_char, occurrences};

/// The most that is parsed of the files that may import one default export.
const MAX_IMPORTER_BYTES: usize = 8 << 20;

/// How much is read of the line that an import is on.
const MAX_IMPORT_BYTES: usize = 2000;

/// A word to look for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Spelling {
    pub word: String,
    pub reach: Reach,
}

/// Where a word may mean the subject.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    Anywhere,
    Templates,
    Only(File),
}

/// The spellings that remain to be looked for. Each comes once, so a cycle of exports ends.
#[derive(Default)]
pub(super) struct Spellings {
    pending: VecDeque<Spelling>,
    seen: FxHashSet<Spelling>,
    /// The files whose default export has been looked at.
    exporters: FxHashSet<File>,
}

impl Spellings {
    pub fn add(&mut self, word: &str, reach: Reach) {
        let anywhere = Spelling { word: word.into(), reach: Reach::Anywhere };
        let spelling = Spelling { reach, ..anywhere.clone() };
        if !self.seen.contains(&anywhere) && self.seen.insert(spelling.clone()) {
            self.pending.push_back(spelling);
        }
    }

    /// Adds the spellings that follow from `word` by a rule: a tag's, and those of a field's accessors.
    pub fn add_derived(&mut self, subject: &Subject, word: &str) {
        if word.contains('-') {
            let reach = if subject.symbols.iter().any(Symbol::is_component) {
                Reach::Anywhere
            } else {
                Reach::Templates
            };
            self.add(&pascal_case(word), reach);
        } else if word.starts_with(char::is_uppercase) {
            self.add(&kebab_case(word), Reach::Templates);
        }
        if subject.symbols.iter().any(Symbol::may_have_generated_accessors) {
            for verb in ACCESSOR_VERBS {
                self.add(&format!("{verb}{}", pascal_case(word)), Reach::Anywhere);
            }
        }
    }

    pub fn take(&mut self) -> Option<Spelling> {
        self.pending.pop_front()
    }
}

impl Relations<'_> {
    /// Adds the names that follow from one place where the subject is named. Returns the files that
    /// may import it under yet another, and were too many to parse.
    pub(super) fn follow_renaming(
        &self,
        subject: &Subject,
        (file, name): (&File, Span),
        scopes: &Scopes,
        spellings: &mut Spellings,
    ) -> Result<Vec<String>, Damaged> {
        for other in self.resolver.other_names(file, name) {
            if other.name != "default" {
                let reach =
                    if other.is_exported { Reach::Anywhere } else { Reach::Only(file.clone()) };
                spellings.add(&other.name, reach);
            }
        }
        let is_default = spellings.exporters.insert(file.clone())
            && self.resolver.default_export(file).iter().any(|it| subject.has(it));
        if !is_default {
            return Ok(Vec::new());
        }
        // A default export has whatever name each importer likes, so look for the module's name.
        let module = paths::subject(&file.path);
        let found = files_with(
            self.snapshot,
            Sought { word: module, qualifier: None },
            scopes,
            |it| !paths::has_no_code(&it.path),
            is_in_import,
            self.clock,
        )?;
        let mut rest: &[Found] = &found;
        for importer in self.parse(take_batch(&mut rest, MAX_IMPORTER_BYTES)) {
            for name in words_of_imports(&importer, module) {
                if let Meaning::Definitions(meant) = self.resolver.meaning(&importer, name.clone())
                    && meant.iter().any(|it| subject.has(it))
                {
                    let word = importer.cut(&name);
                    spellings.add(word, Reach::Only(importer.clone()));
                    if paths::is_component(&importer.path) {
                        spellings.add(&kebab_case(word), Reach::Only(importer.clone()));
                    }
                }
            }
        }
        Ok(rest.iter().map(|it| it.holder.path.clone()).collect())
    }
}

fn is_in_import(text: &str, offset: usize) -> bool {
    let near = &text[text.ceil_char_boundary(offset.saturating_sub(MAX_IMPORT_BYTES))..offset];
    let before = near.rsplit('\n').next().unwrap_or_default();
    ["from", "import", "require"].iter().any(|word| before.contains(word))
}

/// The words before the module's name, in each statement that imports a module with the word `module`.
fn words_of_imports(file: &File, module: &str) -> Vec<Span> {
    let mut words = Vec::new();
    for import in &file.parsed.imports {
        let Some(path) = import.module.last() else { continue };
        if occurrences(file.cut(path), module).next().is_none() {
            continue;
        }
        // The variable of `const a = require("b")` may stand before the statement.
        let before = &file.text[..import.statement.start.min(path.start) as usize];
        let earliest = before.ceil_char_boundary(before.len().saturating_sub(MAX_IMPORT_BYTES));
        let mut at = before[earliest..].rfind('\n').map_or(earliest, |it| earliest + it + 1);
        for piece in file.text[at..path.start as usize].split_inclusive(|c| !is_word_char(c)) {
            let length = piece.trim_end_matches(|c| !is_word_char(c)).len();
            words.extend((length > 0).then_some(at as u32..(at + length) as u32));
            at += piece.len();
        }
    }
    words
}
