//! Tells what each occurrence of a word does, from its own file alone.

use proagent_base::facts::ReferenceKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::statements::{Detail, Expression};
use crate::outline::{Kind, Span};
use crate::paths::{has_keys, has_no_code, is_translation};
use crate::search::FileKind;
use crate::syntax::ParsedFile;
use crate::syntax::tidy::span_at;
use crate::word_bounds::occurrences;

/// The roles of one word in one file.
pub(super) struct Roles<'a> {
    file: &'a ParsedFile,
    word: &'a str,
    kind: FileKind,
    /// The position of each definition of the word, by the offset of its name.
    definitions: FxHashMap<u32, usize>,
    imports: Vec<Span>,
    /// Where the name of each declared base starts.
    bases: FxHashSet<u32>,
}

impl<'a> Roles<'a> {
    /// A key in a file of data is a use of its name, unless `keys_define`.
    pub fn new(file: &'a ParsedFile, kind: FileKind, word: &'a str, keys_define: bool) -> Self {
        let word_at = |position: usize| {
            let name = &file.parsed.definitions[position].name;
            Some((name.start + file.cut(name).rfind(word)? as u32, position))
        };
        let defining = file.defining(word).filter(|_| keys_define || !has_keys(&file.path));
        Self {
            file,
            word,
            kind,
            definitions: defining.filter_map(word_at).collect(),
            imports: file.import_statements(),
            bases: base_names(file, |_| true),
        }
    }

    /// The offset and the role of each occurrence.
    pub fn all(&self) -> impl Iterator<Item = (usize, ReferenceKind)> {
        let has_marks = matches!(self.file.language.as_deref(), Some("ruby" | "elixir"));
        // There, `save!` and `valid?` are other names than `save` and `valid`.
        let runs_on = move |at: &usize| {
            let after = &self.file.text[at + self.word.len()..];
            has_marks && after.starts_with(['!', '?']) && !after.starts_with("!=")
        };
        occurrences(&self.file.text, self.word)
            .filter(move |at| !runs_on(at))
            .map(|at| (at, self.of(at)))
    }

    /// The position of the definition that has its name at `offset`, or else of the innermost around it.
    /// A base belongs to its subtype, even where it is also a field of that.
    pub fn holder(&self, offset: usize) -> Option<usize> {
        let offset = offset as u32;
        let position =
            self.definitions.get(&offset).copied().or_else(|| self.file.position_at(offset))?;
        let is_embedded = self.bases.contains(&offset)
            && self.file.parsed.statements.as_ref().is_some_and(|it| it.has_implicit_interfaces)
            && self.file.parsed.definitions[position].kind == Kind::Field;
        if is_embedded { self.file.parent_of(position) } else { Some(position) }
    }

    /// Whether the word is in a translation. Of one that is a script, only the keys count as that here.
    fn is_translated(&self, offset: usize) -> bool {
        let is_key =
            || self.file.text[offset + self.word.len()..].trim_start_matches(' ').starts_with(':');
        is_translation(&self.file.path) && (self.file.parsed.statements.is_none() || is_key())
    }

    fn of(&self, offset: usize) -> ReferenceKind {
        let parsed = &self.file.parsed;
        let is_in = |spans: &[Span]| span_at(spans, offset as u32).is_some();
        let has_language = self.file.language.is_some();
        let is_text = has_no_code(&self.file.path) || is_translation(&self.file.path);
        let is_unparsed = !has_language || is_in(&parsed.errors);
        match self.definitions.get(&(offset as u32)) {
            _ if self.bases.contains(&(offset as u32)) && !is_in(&parsed.comments) => {
                ReferenceKind::Implementation
            }
            _ if self.is_translated(offset) => ReferenceKind::Mention,
            Some(&it) if parsed.definitions[it].is_declaration => ReferenceKind::Declaration,
            Some(_) => ReferenceKind::Definition,
            None if is_in(&parsed.comments) => ReferenceKind::Mention,
            // Settings put names in strings, or leave the quotes out, as they please.
            None if has_keys(&self.file.path) => match is_text || self.is_in_sentence(offset) {
                true => ReferenceKind::Mention,
                false => ReferenceKind::Use,
            },
            None if is_in(&self.imports) => ReferenceKind::Import,
            None if is_in(&parsed.strings)
                && !is_text
                && (has_language || self.kind != FileKind::Data) =>
            {
                ReferenceKind::String
            }
            None if is_in(&parsed.strings) => ReferenceKind::Mention,
            None if parsed.statements.is_none() && self.seems_a_base(offset) => {
                ReferenceKind::Implementation
            }
            None if is_in(&parsed.calls) => ReferenceKind::Call,
            None if is_unparsed && self.file.text[offset + self.word.len()..].starts_with('(') => {
                ReferenceKind::Call
            }
            None if !has_language && self.is_hyphenated(offset) => ReferenceKind::Mention,
            None if !has_language
                && self.kind != FileKind::Source
                && self.is_in_sentence(offset) =>
            {
                ReferenceKind::Mention
            }
            None => ReferenceKind::Use,
        }
    }

    /// Where no language states bases: whether the word follows a class's name, and is no type argument.
    fn seems_a_base(&self, offset: usize) -> bool {
        let Some(around) = self.file.position_at(offset as u32) else { return false };
        let around = &self.file.parsed.definitions[around];
        let is_in_head = (around.name.end..around.signature.end).contains(&(offset as u32));
        matches!(around.kind, Kind::Class | Kind::Interface) && is_in_head && {
            let between = self.file.cut(&(around.name.end..offset as u32)).trim();
            let is_led_in =
                [":", "<", "extends", "implements", "with"].iter().any(|it| between.ends_with(it));
            is_led_in && (between == "<" || !between.ends_with('<') && !between.contains('('))
                || between.ends_with(',') && !between.contains(['<', '('])
        }
    }

    /// Whether the word is only a part of a name such as `btn-delete`.
    fn is_hyphenated(&self, offset: usize) -> bool {
        let (before, after) =
            (&self.file.text[..offset], &self.file.text[offset + self.word.len()..]);
        before.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_alphabetic))
            || after.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic))
    }

    /// Whether the word stands among plain words, as in a description in a file of settings.
    fn is_in_sentence(&self, offset: usize) -> bool {
        const NEIGHBOURS: usize = 3;
        const REACH: usize = 120;
        let text = &self.file.text;
        let before = &text[text.ceil_char_boundary(offset.saturating_sub(REACH))..offset];
        let after = &text[offset..text.floor_char_boundary(offset + REACH)];
        let is_plain = |word: &&str| {
            let word = word.trim_end_matches(['.', ',', '?']);
            !word.is_empty() && word.chars().all(char::is_alphabetic)
        };
        let before = before.rsplit('\n').next().unwrap_or_default().rsplit(' ').skip(1);
        let after = after.lines().next().unwrap_or_default().split(' ').skip(1);
        before.take_while(is_plain).count() + after.take_while(is_plain).count() >= NEIGHBOURS
    }
}

/// Where the names of the bases start, for the definitions whose details are wanted.
pub(super) fn base_names(file: &ParsedFile, is_wanted: impl Fn(&Detail) -> bool) -> FxHashSet<u32> {
    let Some(statements) = &file.parsed.statements else { return FxHashSet::default() };
    let name_of = |mut id: u32| loop {
        match statements.expressions.get(id as usize)? {
            Expression::Instance { of, .. } if *of < id => id = *of,
            Expression::Name(name) | Expression::Member { name, .. } => return Some(name.start),
            _ => return None,
        }
    };
    let details = statements.details.iter().filter(|it| is_wanted(it));
    details.flat_map(|it| &it.bases).filter_map(|id| name_of(*id)).collect()
}
