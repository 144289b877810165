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
use crate::syntax::candidates::{Found, files_with, take_batch};
use crate::syntax::resolve::{File, Meaning};
use crate::word_bounds::{is_word_char, occurrences};

/// The most that is parsed of the files that may import one default export.
const MAX_IMPORTER_BYTES: usize = 8 << 20;

/// How much is read of the line that an import is on.
const MAX_IMPORT_BYTES: usize = 2000;

/// A word to look for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Spelling {
    pub word: String,
    /// The one file in which it means the subject, unless it may in any.
    pub only_in: Option<File>,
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
    pub fn add(&mut self, word: &str, only_in: Option<&File>) {
        let anywhere = Spelling { word: word.into(), only_in: None };
        let spelling = Spelling { only_in: only_in.cloned(), ..anywhere.clone() };
        if !self.seen.contains(&anywhere) && self.seen.insert(spelling.clone()) {
            self.pending.push_back(spelling);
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
                spellings.add(&other.name, Some(file).filter(|_| !other.is_exported));
            }
        }
        let is_default = spellings.exporters.insert(file.clone())
            && self.resolver.default_export(file).iter().any(|it| subject.has(it));
        if !is_default {
            return Ok(Vec::new());
        }
        // A default export has whatever name each importer likes, so look for the module's name.
        let module = paths::subject(&file.path);
        let found = files_with(self.snapshot, module, None, scopes, is_in_import, self.clock)?;
        let mut rest: &[Found] = &found;
        for importer in self.parse(take_batch(&mut rest, MAX_IMPORTER_BYTES)) {
            for name in words_of_imports(&importer, module) {
                if let Meaning::Definitions(meant) = self.resolver.meaning(&importer, name.clone())
                    && meant.iter().any(|it| subject.has(it))
                {
                    spellings.add(importer.cut(&name), Some(&importer));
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
