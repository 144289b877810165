//! Finds the lines that mean a definition.
//!
//! The lines are found as text, so none depends on a parser's success. The language and the resolver
//! only sort them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use proagent_base::facts::ReferenceKind;
use proagent_base::storage::MIB;
use proagent_view::Scopes;
use rustc_hash::FxHashMap;

use super::roles::Roles;
use super::rows::{FileRows, Row, SURE};
use super::spellings::{Reach, Spelling, Spellings};
use super::subject::{Subject, Target};
use super::{Located, MAX_PARSED_BYTES, Relations, Tie, locate};
use crate::outline::Span;
use crate::paths::{extension, has_keys, has_no_code, is_component, is_prose};
use crate::search::words::parts;
use crate::search::{Damaged, FileKind, Holder};
use crate::syntax::Definition;
use crate::syntax::candidates::{Found, Sought, files_with};
use crate::syntax::name::{is_same_tag, qualifier_before};
use crate::syntax::resolve::File;

/// This much text is parsed even when enough lines are listed, so that most totals are exact.
const USUAL_PARSED_BYTES: usize = 4 * MIB as usize;

/// Of a bare name with more lines than can be listed or parsed, this share of the list is filled. The
/// first hundreds of many thousand lines tell a reader no more than the first dozens.
const SAMPLE_DIVISOR: usize = 16;
const MIN_SAMPLE_LINES: usize = 50;

const BATCH_BYTES: usize = MIB as usize / 2;
const NAMES_PER_CLOCK_CHECK: usize = 64;

/// The confidence of a line that reaches the subject through a base, or means an override, in hundredths.
const DISPATCHED: u8 = 45;

/// The most for an unresolved line: its receiver is named for the subject's type.
const NAMED_FOR_IT: u8 = 40;

/// That of an unresolved line in a bundle or the like, which never names the subject's type.
const IN_GENERATED: u8 = 3;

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

/// A search for one subject.
pub(super) struct Scan<'a, 'snapshot> {
    pub relations: &'a Relations<'snapshot>,
    pub subject: &'a Subject,
    pub wish: &'a Wish<'a>,
    spellings: Spellings,
    /// In the order in which they were met, with the position of each.
    pub files: Vec<FileRows>,
    positions: FxHashMap<File, usize>,
    pub unanalysed: BTreeMap<String, u32>,
    /// The lines of the files of prose that were not read again.
    unread_mentions: Vec<(String, u32)>,
    pub parsed_bytes: usize,
    sure_lines: usize,
    doubtful_lines: usize,
    /// Whether only a sample is listed.
    is_sampled: bool,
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
            scan.add_components();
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
            doubtful_lines: 0,
            is_sampled: false,
            is_for_bases: false,
        }
    }

    /// Looks for a word, and for all that it is renamed to.
    pub fn look_for(&mut self, word: &str) -> Result<(), Damaged> {
        self.spellings.add(word, Reach::Anywhere);
        if !self.wish.is_literal {
            self.spellings.add_derived(self.subject, word);
            // Where the subject is defined may be out of scope, and still say how it is exported.
            for symbol in &self.subject.symbols {
                let name = symbol.file.parsed.definitions[symbol.position].name.clone();
                self.follow(&symbol.file, name)?;
            }
        }
        let Relations { snapshot, clock, .. } = *self.relations;
        let wants_text = self.wish.roles.iter().any(|role| *role >= ReferenceKind::String);
        while let Some(Spelling { word, reach }) = self.spellings.take() {
            if let Reach::Only(file) = reach {
                if self.wish.scopes.contains(&file.path) {
                    self.sort_file(&file, FileKind::of(&file.path, &file.text), true, &word)?;
                }
                continue;
            }
            let sought = Sought { word: &word, qualifier: self.subject.qualifier.as_deref() };
            let is_reached = |it: &Holder| {
                (reach == Reach::Anywhere || is_component(&it.path))
                    && (wants_text || !self.subject.is_hidden_from(&it.path, it.has_qualifier))
            };
            let found =
                files_with(snapshot, sought, self.wish.scopes, is_reached, |_, _| true, clock)?;
            self.sort_files(found, &word)?;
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
        let limit = self.wish.limit;
        let wants_more = match self.is_sampled {
            true => self.sure_lines < (limit / SAMPLE_DIVISOR).max(MIN_SAMPLE_LINES).min(limit),
            false => self.sure_lines < limit || self.parsed_bytes < USUAL_PARSED_BYTES,
        };
        wants_more && self.parsed_bytes < MAX_PARSED_BYTES && !self.relations.clock.is_up()
    }

    /// Whether parsing a file can add to the list.
    fn is_worth_parsing(&self, found: &Found) -> bool {
        if has_no_code(&found.holder.path) {
            return self.wish.roles.contains(&ReferenceKind::Mention)
                || self.subject.is_of_keys() && has_keys(&found.holder.path);
        }
        // Where hardly any line resolves, a test that never names the type would only add more in doubt.
        let is_swamped = self.parsed_bytes > BATCH_BYTES
            && self.doubtful_lines > (self.wish.limit / 4).max(10 * self.sure_lines);
        !(is_swamped && found.is_unrelated_test())
    }

    fn sort_files(&mut self, mut found: Vec<Found>, word: &str) -> Result<(), Damaged> {
        found.sort_by_key(Found::is_unrelated_test);
        let code = || found.iter().filter(|it| !has_no_code(&it.holder.path));
        self.is_sampled |= self.subject.is_bare
            && !self.wish.is_literal
            && code().map(|it| it.bytes).sum::<usize>() > MAX_PARSED_BYTES
            && code().map(|it| it.lines as usize).sum::<usize>() > self.wish.limit;
        let mut rest = found.into_iter().peekable();
        let mut unparsed = Vec::new();
        while rest.peek().is_some() && self.has_room() {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while let Some(found) = rest.next_if(|_| bytes < BATCH_BYTES) {
                if self.is_worth_parsing(&found) {
                    bytes += found.bytes;
                    batch.push(found);
                } else {
                    unparsed.push(found);
                }
            }
            let by_path =
                FxHashMap::from_iter(batch.iter().map(|it| (it.holder.path.as_str(), it)));
            for file in &self.relations.parse(&batch) {
                let found = by_path[file.path.as_str()];
                self.parsed_bytes += if is_prose(&file.path) { 0 } else { found.bytes };
                self.sort_file(file, found.holder.kind, found.holder.has_qualifier, word)?;
            }
        }
        for Found { holder, lines, .. } in unparsed.into_iter().chain(rest) {
            if !has_no_code(&holder.path) {
                *self.unanalysed.entry(holder.path).or_default() += lines;
            } else if word == self.subject.word {
                self.unread_mentions.push((holder.path, lines));
            }
        }
        Ok(())
    }

    pub fn sort_file(
        &mut self,
        file: &File,
        kind: FileKind,
        has_qualifier: bool,
        word: &str,
    ) -> Result<(), Damaged> {
        let Self { relations, subject, wish, .. } = *self;
        let is_own_name = word == subject.word;
        let is_tag = |offset: usize| {
            is_component(&file.path)
                && file.text[..offset].ends_with('<')
                && is_same_tag(word, &subject.word)
        };
        let roles = Roles::new(file, kind, word, subject.is_of_keys());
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
                ReferenceKind::String if subject.is_written_key(file, offset) => {
                    (Tie::Resolved, role)
                }
                ReferenceKind::String | ReferenceKind::Mention => (Tie::Unresolved, role),
                ReferenceKind::Call | ReferenceKind::Use if self.is_for_bases => continue,
                _ if wish.is_literal && subject.is_bare => (Tie::Unresolved, role),
                // Only a build that joins many files into one could make it mean that.
                _ if subject.is_hidden_from(&file.path, has_qualifier) => {
                    let is_in_doubt =
                        relations.tie(subject, file, name.clone(), role).0 == Tie::Resolved;
                    (if is_in_doubt { Tie::Unresolved } else { Tie::Other }, role)
                }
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
                _ if subject.is_bare && (is_own_name || is_tag(offset)) => SURE,
                Tie::Dispatched | Tie::Overriding => DISPATCHED,
                Tie::Unresolved if kind == FileKind::Generated && !has_qualifier => IN_GENERATED,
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
        // As in `spyOn(store, "load")` or `patch("shop.Store.load")`.
        let ends_string = || {
            let after = file.text.get(offset + self.subject.word.len()..).unwrap_or_default();
            after.starts_with(['"', '\'']) && file.text[..offset].ends_with(['"', '\'', '.'])
        };
        match role {
            ReferenceKind::Mention => 2,
            _ if is_named_for_it && is_same_language => NAMED_FOR_IT,
            ReferenceKind::String if is_same_language && ends_string() => 12,
            ReferenceKind::String => 5,
            _ if !is_same_language => 10,
            _ if !is_used_alike => 15,
            _ if has_qualifier => 30,
            _ => 20,
        }
    }

    /// Where a line has several occurrences, the surest counts, and then the first of the wanted roles.
    pub fn add(&mut self, file: &File, kind: FileKind, line: u32, row: Row) {
        let position = *self.positions.entry(file.clone()).or_insert(self.files.len());
        if position == self.files.len() {
            self.files.push(FileRows { file: file.clone(), kind, rows: BTreeMap::new() });
        }
        let is_wanted = self.is_wanted(&row);
        // A comment after the code does not make that code's line one that is still in doubt.
        let wanted_roles = self.wish.roles;
        let rank = |it: &Row| {
            let role = (!wanted_roles.contains(&it.role), it.role);
            (it.role == ReferenceKind::Mention, Reverse(it.confidence), role, it.tie)
        };
        let rows = &mut self.files[position].rows;
        if is_wanted && !rows.contains_key(&line) {
            self.sure_lines += usize::from(row.confidence == SURE);
            self.doubtful_lines +=
                usize::from(row.confidence < SURE && row.role < ReferenceKind::String);
        }
        let kept = rows.entry(line).or_insert(row);
        if rank(&row) < rank(kept) {
            *kept = row;
        }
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
