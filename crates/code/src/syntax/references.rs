//! Finds every line on which a name stands, and says what each does with it.
//!
//! The lines are found as text, so none depends on a parser's success. The language only sorts them.

use std::collections::BTreeMap;

use proagent_base::facts::ReferenceKind;
use proagent_base::storage::MIB;
use proagent_base::text::Lines;
use proagent_view::Scopes;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::file::ParsedFile;
use super::name::Name;
use super::qualifier::Qualifier;
use super::tidy::{disjoint, span_at};
use crate::outline::Span;
use crate::paths::has_no_code;
use crate::search::{Damaged, FileKind, Holder};
use crate::word_bounds::occurrences;
use crate::{Clock, Snapshot};

/// This much text is parsed even when enough references are listed, so that most totals are exact.
const USUAL_PARSED_BYTES: usize = 4 * MIB as usize;

/// The most that is parsed for one name. It takes about a third of a plugin's time.
const MAX_PARSED_BYTES: usize = 24 * MIB as usize;
const BATCH_BYTES: usize = 2 * MIB as usize;

/// A longer line is cut around the name.
const MAX_LINE_BYTES: usize = 160;

/// The fields are those of `reference` in the WIT package.
pub struct Reference {
    pub path: String,
    pub line: u32,
    pub text: String,
    pub kind: ReferenceKind,
    pub holder: Option<String>,
    pub is_test: bool,
    pub is_likely: bool,
}

/// How many lines of one file hold the name.
#[derive(Default)]
pub struct Tally {
    pub path: String,
    by_kind: BTreeMap<ReferenceKind, u32>,
    pub in_tests: u32,
    pub unsorted: u32,
    pub is_guess: bool,
}

impl Tally {
    pub fn with_kind(&self, kind: ReferenceKind) -> u32 {
        self.by_kind.get(&kind).copied().unwrap_or(0)
    }
}

/// A file that does hold the name.
pub(super) struct Found {
    pub holder: Holder,
    pub bytes: usize,
    pub lines: u32,
}

/// The first `limit` references, and a tally for every file.
pub fn references(
    snapshot: &Snapshot,
    name: &Name,
    scopes: &Scopes,
    limit: usize,
    with_mentions: bool,
    clock: &dyn Clock,
) -> Result<(Vec<Reference>, Vec<Tally>), Damaged> {
    let _span = tracing::debug_span!("references").entered();
    let found = files_with(snapshot, name, scopes, |_, _| true, clock)?;
    let qualifier = Qualifier::of(name, snapshot, clock)?;
    // Each file's references, after the place that the file has in the list.
    let mut by_file: Vec<((bool, u8), Vec<Reference>)> = Vec::new();
    let mut tallies = Vec::new();
    let mut rest = &found[..];
    let mut parsed_bytes = 0;
    let mut listed = 0;
    while !rest.is_empty()
        && (parsed_bytes < USUAL_PARSED_BYTES || listed < limit && parsed_bytes < MAX_PARSED_BYTES)
    {
        let batch = take_batch(&mut rest, BATCH_BYTES);
        let with_code = batch.iter().filter(|it| !has_no_code(&it.holder.path));
        parsed_bytes += with_code.map(|it| it.bytes).sum::<usize>();
        let holders: FxHashMap<&str, &Holder> =
            batch.iter().map(|it| (it.holder.path.as_str(), &it.holder)).collect();
        let paths: Vec<&str> = batch.iter().map(|it| it.holder.path.as_str()).collect();
        let files = snapshot.syntax.parse_paths(&paths, clock);
        let sort = |file: &ParsedFile| {
            sort_lines(file, holders[file.path.as_str()], name, qualifier.as_ref())
        };
        for (mut references, tally) in files.par_iter().map(sort).collect::<Vec<_>>() {
            let kind = holders[tally.path.as_str()].kind;
            let is_definition =
                |it: &Reference| it.kind == ReferenceKind::Definition && it.is_likely;
            let is_first = kind.order() == 0 && references.iter().any(is_definition);
            references.retain(|it| with_mentions || is_in_code(it.kind));
            listed += references.iter().filter(|it| it.is_likely).count();
            by_file.push(((!is_first, kind.order()), references));
            tallies.push(tally);
        }
    }
    tallies.extend(rest.iter().map(unparsed_tally));

    by_file.sort_by_key(|(place, _)| *place);
    let mut references: Vec<Reference> = by_file.into_iter().flat_map(|(_, it)| it).collect();
    references.sort_by_key(|reference| !reference.is_likely);
    references.truncate(limit);
    Ok((references, tallies))
}

fn is_in_code(kind: ReferenceKind) -> bool {
    !matches!(kind, ReferenceKind::String | ReferenceKind::Mention)
}

/// The files in which the name stands at some offset that `counts`, the likeliest to matter first.
pub(super) fn files_with(
    snapshot: &Snapshot,
    name: &Name,
    scopes: &Scopes,
    counts: impl Fn(&str, usize) -> bool + Sync,
    clock: &dyn Clock,
) -> Result<Vec<Found>, Damaged> {
    let check = |holder: Holder| {
        if clock.is_up() {
            return None;
        }
        let (_, text) = snapshot.syntax.read(&holder.path)?;
        let mut lines = 0;
        let mut end_of_line = 0;
        for at in occurrences(&text, &name.bare) {
            if at >= end_of_line && (holder.seems_to_define || counts(&text, at)) {
                lines += 1;
                end_of_line = text[at..].find('\n').map_or(text.len(), |end| at + end);
            }
        }
        (lines > 0).then_some(Found { holder, bytes: text.len(), lines })
    };
    let mut holders = snapshot.search.holders(&name.bare, name.qualifier(), scopes)?;
    holders.sort_by_key(|it| (!it.has_qualifier, it.kind.order(), !it.seems_to_define));
    Ok(holders.into_par_iter().filter_map(check).collect())
}

/// Takes files from the start of `rest` until they come to `bytes`.
pub(super) fn take_batch<'a>(rest: &mut &'a [Found], bytes: usize) -> &'a [Found] {
    let mut total = 0;
    let has_room = |file: &&Found| {
        total += file.bytes;
        total - file.bytes < bytes
    };
    let (batch, after) = rest.split_at(rest.iter().take_while(has_room).count());
    *rest = after;
    batch
}

fn unparsed_tally(Found { holder, lines, .. }: &Found) -> Tally {
    let mut tally = Tally { path: holder.path.clone(), ..Tally::default() };
    if has_no_code(&holder.path) {
        tally.by_kind.insert(ReferenceKind::Mention, *lines);
    } else {
        tally.unsorted = *lines;
    }
    tally
}

/// A reference for each line of `file` that holds the name.
fn sort_lines(
    file: &ParsedFile,
    holder: &Holder,
    name: &Name,
    qualifier: Option<&Qualifier>,
) -> (Vec<Reference>, Tally) {
    let lines = file.lines();
    let sorter = Sorter::new(file, &name.bare);
    let offsets: Vec<usize> = occurrences(&file.text, &name.bare).collect();
    let is_guess = file.language.is_none() && !has_no_code(&file.path);
    let mut tally = Tally { path: file.path.clone(), is_guess, ..Tally::default() };
    let mut references = Vec::new();
    for on_line in offsets.chunk_by(|a, b| lines.number_at(*a) == lines.number_at(*b)) {
        let kinds = on_line.iter().map(|&at| (sorter.kind(at), at));
        let (kind, at) = kinds.min().expect("a chunk is never empty");
        let own = sorter.definitions.get(&(at as u32)).copied();
        let around = own.or_else(|| file.position_at(at as u32));
        let around = around.map(|position| file.definition(position, &lines));
        let is_likely = match (qualifier, &around) {
            (None, _) => true,
            (Some(_), Some(defined)) if own.is_some() => file.is_named(defined, name),
            (Some(qualifier), _) => {
                on_line.iter().any(|&at| qualifier.is_tied(file, at, holder, around.as_ref()))
            }
        };
        let is_test = holder.kind == FileKind::Test || around.as_ref().is_some_and(|it| it.is_test);
        *tally.by_kind.entry(kind).or_default() += 1;
        tally.in_tests += u32::from(is_test && is_in_code(kind));
        references.push(Reference {
            path: file.path.clone(),
            line: lines.number_at(at),
            text: excerpt(&file.text, at, &lines).into(),
            kind,
            holder: around.map(|definition| definition.qualified_name),
            is_test,
            is_likely,
        });
    }
    (references, tally)
}

/// The line around `offset`, without its indentation.
fn excerpt<'a>(text: &'a str, offset: usize, lines: &Lines) -> &'a str {
    let line = lines.number_at(offset);
    let end = lines.end(line);
    let mut start = end - lines.text(line).trim_start().len();
    if end - start > MAX_LINE_BYTES {
        let latest = offset.saturating_sub(MAX_LINE_BYTES / 3).min(end - MAX_LINE_BYTES);
        start = text.ceil_char_boundary(start.max(latest));
    }
    text[start..text.floor_char_boundary(end.min(start + MAX_LINE_BYTES))].trim()
}

/// Tells the kind of each occurrence of one name in one file.
struct Sorter<'a> {
    file: &'a ParsedFile,
    name: &'a str,
    /// The position of each definition of the name, by the offset of that name.
    definitions: FxHashMap<u32, usize>,
    imports: Vec<Span>,
}

impl<'a> Sorter<'a> {
    fn new(file: &'a ParsedFile, name: &'a str) -> Self {
        let all = file.parsed.definitions.iter().enumerate();
        let named = all.filter(|(_, it)| it.kind.defines_name() && file.cut(&it.name) == name);
        // A path that is written out in code is listed as an import, but is no statement.
        let statements =
            file.parsed.imports.iter().filter(|it| it.module != [it.statement.clone()]);
        Self {
            file,
            name,
            definitions: named.map(|(position, it)| (it.name.start, position)).collect(),
            imports: disjoint(statements.map(|it| it.statement.clone()).collect()),
        }
    }

    fn kind(&self, offset: usize) -> ReferenceKind {
        let parsed = &self.file.parsed;
        let is_in = |spans: &[Span]| span_at(spans, offset as u32).is_some();
        let is_source = self.file.language.is_some() && !has_no_code(&self.file.path);
        let is_unparsed = self.file.language.is_none() || is_in(&parsed.errors);
        match self.definitions.get(&(offset as u32)) {
            Some(&it) if parsed.definitions[it].is_declaration => ReferenceKind::Declaration,
            Some(_) => ReferenceKind::Definition,
            None if is_in(&parsed.comments) => ReferenceKind::Mention,
            None if is_in(&self.imports) => ReferenceKind::Import,
            None if is_in(&parsed.strings) && is_source => ReferenceKind::String,
            None if is_in(&parsed.strings) => ReferenceKind::Mention,
            None if is_in(&parsed.calls) => ReferenceKind::Call,
            None if is_unparsed && self.file.text[offset + self.name.len()..].starts_with('(') => {
                ReferenceKind::Call
            }
            None => ReferenceKind::Use,
        }
    }
}
