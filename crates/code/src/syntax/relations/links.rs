//! Finds the lines that mean a definition.
//!
//! The lines are found as text, so none depends on a parser's success. The language and the resolver
//! only sort them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use proagent_base::facts::ReferenceKind;
use proagent_base::storage::MIB;
use proagent_view::Scopes;
use rustc_hash::{FxHashMap, FxHashSet};

use super::roles::{Roles, base_names};
use super::spellings::{Spelling, Spellings};
use super::subject::{Subject, Target};
use super::{Located, MAX_PARSED_BYTES, Relations, Tie, excerpt, locate};
use crate::outline::Span;
use crate::paths::{extension, has_no_code};
use crate::search::words::parts;
use crate::search::{Damaged, FileKind};
use crate::syntax::Definition;
use crate::syntax::candidates::{Found, files_with, take_batch};
use crate::syntax::name::qualifier_before;
use crate::syntax::resolve::{File, Symbol};

/// This much text is parsed even when enough lines are listed, so that most totals are exact.
const USUAL_PARSED_BYTES: usize = 4 * MIB as usize;
const BATCH_BYTES: usize = 2 * MIB as usize;
const NAMES_PER_CLOCK_CHECK: usize = 64;

/// The confidence of a line, in hundredths. An unresolved one is below both.
const SURE: u8 = 100;
const DISPATCHED: u8 = 45;

/// The most for an unresolved line: its receiver is named for the subject's type.
const NAMED_FOR_IT: u8 = 40;

/// Which lines to list.
pub struct Wish<'a> {
    pub scopes: &'a Scopes,
    pub roles: &'a [ReferenceKind],
    pub limit: usize,
    /// Whether to keep to the lines that have the very name, and then to list those that mean something
    /// else too. A bare name is then not resolved.
    pub is_literal: bool,
}

/// The fields of these three are those of the records of the same names in the WIT package.
pub struct Link {
    pub path: String,
    pub line: u32,
    pub text: String,
    pub role: ReferenceKind,
    pub holder: Option<Definition>,
    pub is_test: bool,
    pub tie: Tie,
    pub confidence: f64,
}

impl Link {
    /// Whether anything ties the line to the subject, if only the name of its receiver.
    pub fn is_likely(&self) -> bool {
        self.confidence >= f64::from(NAMED_FOR_IT) / 100.0
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkCount {
    pub path: String,
    pub role: ReferenceKind,
    pub tie: Tie,
    pub is_test: bool,
    pub lines: u32,
}

#[derive(Default)]
pub struct Linkage {
    pub definitions: Vec<Located>,
    pub links: Vec<Link>,
    pub counts: Vec<LinkCount>,
    pub unanalysed: Vec<(String, u32)>,
    pub guessed: Vec<String>,
}

/// The occurrence that stands for a line.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub offset: usize,
    pub role: ReferenceKind,
    pub tie: Tie,
    confidence: u8,
    /// Its position among the file's definitions.
    pub holder: Option<usize>,
}

pub(super) struct FileRows {
    pub file: File,
    kind: FileKind,
    /// By the line's number.
    pub rows: BTreeMap<u32, Row>,
}

/// A search for one subject.
pub(super) struct Scan<'a, 'snapshot> {
    relations: &'a Relations<'snapshot>,
    subject: &'a Subject,
    wish: &'a Wish<'a>,
    spellings: Spellings,
    /// In the order in which they were met, with the position of each.
    pub files: Vec<FileRows>,
    positions: FxHashMap<File, usize>,
    pub unanalysed: BTreeMap<String, u32>,
    /// The lines of the files of prose that were not read again.
    unread_mentions: Vec<(String, u32)>,
    parsed_bytes: usize,
    sure_lines: usize,
    /// Whether to resolve only what may declare a subtype.
    pub is_for_bases: bool,
}

impl Relations<'_> {
    pub fn links(&self, target: &Target, wish: &Wish) -> Result<Linkage, Damaged> {
        let _span = tracing::debug_span!("links").entered();
        let subject = match target {
            Target::Name(name) if wish.is_literal && name.qualifier().is_none() => {
                Subject::new(&name.bare, None, Vec::new())
            }
            _ => self.subject(target)?,
        };
        let mut scan = Scan::new(self, &subject, wish);
        scan.look_for(&subject.word)?;
        if !wish.is_literal {
            scan.add_calls_of_types()?;
            scan.add_unnamed_subtypes()?;
        }
        Ok(scan.finish())
    }
}

impl<'a, 'snapshot> Scan<'a, 'snapshot> {
    pub fn new(
        relations: &'a Relations<'snapshot>,
        subject: &'a Subject,
        wish: &'a Wish<'a>,
    ) -> Self {
        Self {
            relations,
            subject,
            wish,
            spellings: Spellings::default(),
            files: Vec::new(),
            positions: FxHashMap::default(),
            unanalysed: BTreeMap::new(),
            unread_mentions: Vec::new(),
            parsed_bytes: 0,
            sure_lines: 0,
            is_for_bases: false,
        }
    }

    /// Looks for a word, and for all that it is renamed to.
    pub fn look_for(&mut self, word: &str) -> Result<(), Damaged> {
        self.spellings.add(word, None);
        if !self.wish.is_literal {
            // Where the subject is defined may be out of scope, and still say how it is exported.
            for symbol in &self.subject.symbols {
                let name = symbol.file.parsed.definitions[symbol.position].name.clone();
                self.follow(&symbol.file, name)?;
            }
        }
        let Relations { snapshot, clock, .. } = *self.relations;
        while let Some(Spelling { word, only_in }) = self.spellings.take() {
            if let Some(file) = only_in {
                if self.wish.scopes.contains(&file.path) {
                    self.sort_file(&file, FileKind::of(&file.path, &file.text), true, &word)?;
                }
                continue;
            }
            let qualifier = self.subject.qualifier.as_deref();
            let found =
                files_with(snapshot, &word, qualifier, self.wish.scopes, |_, _| true, clock)?;
            self.sort_files(&found, &word)?;
        }
        Ok(())
    }

    fn follow(&mut self, file: &File, name: Span) -> Result<(), Damaged> {
        let Self { relations, subject, wish, spellings, .. } = self;
        for path in relations.follow_renaming(subject, (file, name), wish.scopes, spellings)? {
            self.unanalysed.entry(path).or_insert(1);
        }
        Ok(())
    }

    fn has_room(&self) -> bool {
        let wants_more = self.sure_lines < self.wish.limit && self.parsed_bytes < MAX_PARSED_BYTES;
        (self.parsed_bytes < USUAL_PARSED_BYTES || wants_more) && !self.relations.clock.is_up()
    }

    fn sort_files(&mut self, found: &[Found], word: &str) -> Result<(), Damaged> {
        let mut rest = found;
        while !rest.is_empty() && self.has_room() {
            let batch = take_batch(&mut rest, BATCH_BYTES);
            let files = self.relations.parse(batch);
            let by_path =
                FxHashMap::from_iter(batch.iter().map(|it| (it.holder.path.as_str(), it)));
            for file in &files {
                let found = by_path[file.path.as_str()];
                self.parsed_bytes += if has_no_code(&file.path) { 0 } else { found.bytes };
                self.sort_file(file, found.holder.kind, found.holder.has_qualifier, word)?;
            }
        }
        for Found { holder, lines, .. } in rest {
            if !has_no_code(&holder.path) {
                *self.unanalysed.entry(holder.path.clone()).or_default() += lines;
            } else if word == self.subject.word {
                self.unread_mentions.push((holder.path.clone(), *lines));
            }
        }
        Ok(())
    }

    fn sort_file(
        &mut self,
        file: &File,
        kind: FileKind,
        has_qualifier: bool,
        word: &str,
    ) -> Result<(), Damaged> {
        let Self { relations, subject, wish, .. } = *self;
        let is_own_name = word == subject.word;
        let roles = Roles::new(file, kind, word);
        let lines = file.lines();
        let mut all = roles.all().enumerate();
        while let Some((done, (offset, role))) = all.next() {
            if done % NAMES_PER_CLOCK_CHECK == 0 && relations.clock.is_up() {
                let mut rest = Vec::from_iter(all.map(|(_, (offset, _))| lines.number_at(offset)));
                rest.dedup();
                *self.unanalysed.entry(file.path.clone()).or_default() += 1 + rest.len() as u32;
                break;
            }
            let name = offset as u32..(offset + word.len()) as u32;
            let (tie, role) = match role {
                ReferenceKind::String | ReferenceKind::Mention if !is_own_name => continue,
                ReferenceKind::String | ReferenceKind::Mention => (Tie::Unresolved, role),
                ReferenceKind::Call | ReferenceKind::Use if self.is_for_bases => continue,
                _ if wish.is_literal && subject.is_bare => (Tie::Unresolved, role),
                _ => relations.tie(subject, file, name.clone(), role),
            };
            // A call renames nothing.
            if tie == Tie::Resolved && !wish.is_literal && role != ReferenceKind::Call {
                self.follow(file, name)?;
            }
            let is_call = role == ReferenceKind::Call;
            if !is_own_name && (tie == Tie::Other || tie == Tie::Unresolved && !is_call) {
                continue;
            }
            let confidence = match tie {
                Tie::Resolved => SURE,
                _ if subject.is_bare && is_own_name => SURE,
                Tie::Dispatched => DISPATCHED,
                Tie::Unresolved => self.likelihood(file, offset, role, has_qualifier),
                Tie::Other => 0,
            };
            let row = Row { offset, role, tie, confidence, holder: roles.holder(offset) };
            self.add(file, kind, lines.number_at(offset), row);
        }
        Ok(())
    }

    /// How likely an unresolved name is to mean the subject. The evidence is in names alone.
    fn likelihood(
        &self,
        file: &File,
        offset: usize,
        role: ReferenceKind,
        has_qualifier: bool,
    ) -> u8 {
        let qualifier = self.subject.qualifier.as_deref().unwrap_or_default();
        // A variable called `reader` is probably a `CsvReader`.
        let noun = qualifier_before(&file.text, offset).and_then(|it| parts(it).last());
        let is_named_for_it =
            noun.is_some_and(|noun| parts(qualifier).any(|it| it.eq_ignore_ascii_case(noun)));
        let symbols = &self.subject.symbols;
        let is_same_language = symbols.first().is_none_or(|it| {
            it.file.language == file.language
                || extension(&it.file.path).get(..2) == extension(&file.path).get(..2)
        });
        let is_used_alike =
            symbols.first().is_none_or(|it| it.is_callable() == (role == ReferenceKind::Call));
        match role {
            ReferenceKind::Mention => 2,
            _ if is_named_for_it && is_same_language => NAMED_FOR_IT,
            ReferenceKind::String => 5,
            _ if is_same_language && is_used_alike => {
                if has_qualifier {
                    30
                } else {
                    20
                }
            }
            _ => 10,
        }
    }

    /// Where a line has several occurrences, the surest counts, and then the first of the wanted roles.
    fn add(&mut self, file: &File, kind: FileKind, line: u32, row: Row) {
        let position = *self.positions.entry(file.clone()).or_insert(self.files.len());
        if position == self.files.len() {
            self.files.push(FileRows { file: file.clone(), kind, rows: BTreeMap::new() });
        }
        let is_counted = row.confidence == SURE && self.is_wanted(&row);
        // A comment after the code does not make that code's line one that is still in doubt.
        let wanted_roles = self.wish.roles;
        let rank = |it: &Row| {
            let role = (!wanted_roles.contains(&it.role), it.role);
            (it.role == ReferenceKind::Mention, Reverse(it.confidence), role, it.tie)
        };
        let rows = &mut self.files[position].rows;
        self.sure_lines += usize::from(is_counted && !rows.contains_key(&line));
        let kept = rows.entry(line).or_insert(row);
        if rank(&row) < rank(kept) {
            *kept = row;
        }
    }

    /// A constructor runs where its type is called, or a subtype that has none of its own.
    fn add_calls_of_types(&mut self) -> Result<(), Damaged> {
        let Self { relations, subject, wish, .. } = *self;
        // A bare `__init__` would stand for every class.
        if subject.is_bare && subject.symbols.len() > 1 {
            return Ok(());
        }
        let Some(own) = subject.symbols.iter().find_map(|it| relations.constructed_by(it)) else {
            return Ok(());
        };
        let heirs = relations.subtypes(&Subject::of(&own), &Scopes::default())?;
        self.unanalysed
            .extend(heirs.unanalysed.into_iter().filter(|(path, _)| wish.scopes.contains(path)));
        for heir in std::iter::once(own).chain(heirs.symbols) {
            if relations.resolver.constructors(&heir).iter().any(|it| subject.has(it)) {
                self.add_calls_of(&heir)?;
            }
        }
        Ok(())
    }

    fn add_calls_of(&mut self, called: &Symbol) -> Result<(), Damaged> {
        let of_type = Subject::of(called);
        let wish = Wish { roles: &[ReferenceKind::Call], ..*self.wish };
        let mut scan = Scan::new(self.relations, &of_type, &wish);
        scan.parsed_bytes = self.parsed_bytes;
        scan.look_for(called.name())?;
        self.parsed_bytes = scan.parsed_bytes;
        self.unanalysed.extend(scan.unanalysed);
        for FileRows { file, kind, rows } in scan.files {
            for (line, row) in rows {
                // Where the two share a name, the line was judged already, and by its arguments too.
                let word = &self.subject.word;
                let is_new = called.name() != word || !file.text[row.offset..].starts_with(word);
                if is_new && row.role == ReferenceKind::Call && row.tie != Tie::Other {
                    self.add(&file, kind, line, row);
                }
            }
        }
        Ok(())
    }

    /// Adds the subtypes that do not name the subject. Those at a remove may be thousands, so they are
    /// sought only where no uses are.
    fn add_unnamed_subtypes(&mut self) -> Result<(), Damaged> {
        let Self { relations, subject, wish, .. } = *self;
        if !wish.roles.contains(&ReferenceKind::Implementation) {
            return Ok(());
        }
        let found = if wish.roles.contains(&ReferenceKind::Use) {
            relations.implicit_subtypes(subject, wish.scopes)?
        } else {
            relations.subtypes(subject, wish.scopes)?
        };
        self.unanalysed.extend(found.unanalysed);
        let named = self.files.iter().flat_map(FileRows::subtypes);
        let named = FxHashSet::from_iter(named);
        for of_file in found.symbols.chunk_by(|a, b| a.file == b.file) {
            let file = &of_file[0].file;
            let (lines, kind) = (file.lines(), FileKind::of(&file.path, &file.text));
            for symbol in of_file.iter().filter(|it| !named.contains(it)) {
                let offset = file.parsed.definitions[symbol.position].name.start as usize;
                let role = ReferenceKind::Implementation;
                let row = Row {
                    offset,
                    role,
                    tie: Tie::Resolved,
                    confidence: SURE,
                    holder: Some(symbol.position),
                };
                self.add(file, kind, lines.number_at(offset), row);
            }
        }
        Ok(())
    }

    fn is_wanted(&self, row: &Row) -> bool {
        let Wish { roles, is_literal, .. } = *self.wish;
        roles.contains(&row.role) && (row.tie != Tie::Other || self.subject.is_bare || is_literal)
    }

    fn finish(mut self) -> Linkage {
        let mut found =
            Linkage { definitions: locate(&self.subject.symbols), ..Linkage::default() };
        let mut files = std::mem::take(&mut self.files);
        // An override is one more definition of a bare name.
        if self.subject.is_bare && !self.wish.roles.contains(&ReferenceKind::Implementation)
            || self.wish.is_literal
        {
            files.iter_mut().for_each(FileRows::take_overrides_for_definitions);
        }
        files.sort_by_key(FileRows::place);
        let mut listed = Vec::new();
        for (position, of_file) in files.iter().enumerate() {
            let file = &of_file.file;
            let mut counts = BTreeMap::new();
            for row in of_file.rows.values() {
                *counts.entry((row.role, row.tie, of_file.is_test(row))).or_default() += 1;
                listed.extend(self.is_wanted(row).then_some((position, row)));
            }
            found.counts.extend(counts.into_iter().map(|((role, tie, is_test), lines)| {
                LinkCount { path: file.path.clone(), role, tie, is_test, lines }
            }));
            if file.language.is_none()
                && of_file.rows.values().any(|it| it.role < ReferenceKind::String)
            {
                found.guessed.push(file.path.clone());
            }
        }
        listed.sort_by_key(|(_, row)| Reverse(row.confidence));
        listed.truncate(self.wish.limit);
        for run in listed.chunk_by(|a, b| a.0 == b.0) {
            found.links.extend(files[run[0].0].links(run.iter().map(|it| it.1)));
        }
        let (role, tie) = (ReferenceKind::Mention, Tie::Unresolved);
        found.counts.extend(self.unread_mentions.into_iter().map(|(path, lines)| LinkCount {
            path,
            role,
            tie,
            is_test: false,
            lines,
        }));
        found.unanalysed = self.unanalysed.into_iter().collect();
        found
    }
}

impl FileRows {
    /// The definitions whose heads were resolved to implement the subject.
    pub fn subtypes(&self) -> impl Iterator<Item = Symbol> {
        let file = &self.file;
        // What holds an anonymous class is no subtype for that.
        let of_anonymous_classes = base_names(file, |detail| {
            file.definition_named_at(detail.name.start).is_some_and(|it| it.is_callable())
        });
        let heads = self.rows.values().filter(move |it| {
            it.role == ReferenceKind::Implementation
                && it.tie == Tie::Resolved
                && !of_anonymous_classes.contains(&(it.offset as u32))
        });
        heads.filter_map(|it| Some(self.file.symbol(it.holder?)))
    }

    fn take_overrides_for_definitions(&mut self) {
        for row in self.rows.values_mut().filter(|it| it.role == ReferenceKind::Implementation) {
            let holder = row.holder.map(|it| &self.file.parsed.definitions[it]);
            if let Some(own) =
                holder.filter(|it| it.name.start as usize == row.offset && it.kind.defines_name())
            {
                row.role = if own.is_declaration {
                    ReferenceKind::Declaration
                } else {
                    ReferenceKind::Definition
                };
            }
        }
    }

    /// Where the file stands in the list: the lower, the earlier.
    fn place(&self) -> (bool, u8) {
        let defines = |it: &Row| it.role <= ReferenceKind::Declaration && it.confidence == SURE;
        (!(self.kind.order() == 0 && self.rows.values().any(defines)), self.kind.order())
    }

    fn is_test(&self, row: &Row) -> bool {
        self.kind == FileKind::Test || row.holder.is_some_and(|it| self.file.is_in_test(it))
    }

    fn links<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Vec<Link> {
        let file = &self.file;
        let lines = file.lines();
        let link = |row: &Row| {
            let is_test = self.is_test(row);
            Link {
                path: file.path.clone(),
                line: lines.number_at(row.offset),
                text: excerpt(&file.text, row.offset, &lines).into(),
                role: row.role,
                holder: row.holder.map(|it| Definition { is_test, ..file.definition(it, &lines) }),
                is_test,
                tie: row.tie,
                confidence: f64::from(row.confidence) / 100.0,
            }
        };
        rows.map(link).collect()
    }
}
