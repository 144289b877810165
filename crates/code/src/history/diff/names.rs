//! Names the definitions that a change removed, and those that it took lines from.

use std::ops::Range;

use proagent_base::text::decode;
use proagent_view::secrets::{Origin, mask};
use rustc_hash::FxHashSet;

use super::lines::{Compared, CutLines};
use super::{Comparison, Cut, RemovedDefinition, Side};
use crate::paths::{has_keys, has_no_code};
use crate::syntax::{Definition, ParsedFile, Source, Syntax};

/// Parsing takes far longer than comparing, so it stops after this many files, or this much text.
const MAX_FILES: usize = 200;
const MAX_BYTES: usize = 8 << 20;
const FILES_AT_ONCE: usize = 16;

/// Anything longer is hardly a name, and might be a sentence of the old text.
const MAX_NAME_BYTES: usize = 200;

impl Comparison<'_> {
    pub(super) fn name_definitions(&self, syntax: &Syntax, all: &mut [Compared]) {
        let needs_names = |it: &&mut Compared| {
            // In data, an item of a list is named for a value, which is old text.
            let is_code = !has_no_code(&it.file.path) && !has_keys(&it.file.path);
            (it.file.removed.is_none() || !it.cut_lines.is_empty()) && is_code
        };
        let mut wanted: Vec<&mut Compared> = all.iter_mut().filter(needs_names).collect();
        wanted.truncate(MAX_FILES);
        let mut bytes = 0;
        for group in wanted.chunks_mut(FILES_AT_ONCE) {
            if bytes > MAX_BYTES || self.clock.is_up() {
                break;
            }
            let mut sources = Vec::new();
            let mut readable = Vec::new();
            for compared in group {
                let path = compared.pair.path();
                let [before, after] =
                    [&compared.pair.before, &compared.pair.after].map(|it| self.masked(it, path));
                if let (Some(before), Some(after)) = (before, after) {
                    bytes += before.1.len() + after.1.len();
                    sources.extend([before, after]);
                    readable.push(compared);
                }
            }
            let parsed = syntax.parse_old(sources, self.clock);
            for (compared, sides) in readable.into_iter().zip(parsed.chunks(2)) {
                if sides.iter().all(|it| it.language.is_some() || it.text.is_empty()) {
                    compared.name(&Version::of(&sides[0]), &Version::of(&sides[1]));
                }
            }
        }
    }

    /// A side as a language may see it. One that does not exist is an empty file at `path`.
    fn masked(&self, side: &Option<Side>, path: &str) -> Option<Source> {
        let Some(side) = side else { return Some((path.into(), String::new())) };
        let text = self.text(side)?.into_bytes();
        Some((side.path.clone(), decode(mask(&text, Origin::File(&side.path)).unwrap_or(text))?))
    }
}

/// The named definitions of one side of a file.
struct Version<'a> {
    lines: Vec<&'a str>,
    definitions: Vec<Definition>,
}

impl<'a> Version<'a> {
    fn of(file: &'a ParsedFile) -> Self {
        // A test's title and a heading are text, and a guess may be any word.
        let is_named = |it: &Definition| {
            it.kind.defines_name()
                && !it.is_guess
                && it.qualified_name.len() <= MAX_NAME_BYTES
                && !it.qualified_name.contains(char::is_whitespace)
        };
        let definitions = file.definitions(&file.lines()).filter(is_named).collect();
        Self { lines: file.text.lines().collect(), definitions }
    }

    /// The innermost definitions around some lines, which are counted from 0.
    fn holders(&self, lines: &Range<u32>) -> Vec<&str> {
        let overlaps = |it: &&Definition| it.comment_first <= lines.end && lines.start < it.last;
        let mut innermost = vec![None; lines.len()];
        for definition in self.definitions.iter().filter(overlaps) {
            let first = (definition.comment_first - 1).max(lines.start) - lines.start;
            let end = definition.last.min(lines.end) - lines.start;
            innermost[first as usize..end as usize].fill(Some(&*definition.qualified_name));
        }
        let texts = self.lines.iter().skip(lines.start as usize);
        let filled = innermost.into_iter().zip(texts).filter(|(_, text)| !text.trim().is_empty());
        let mut holders: Vec<&str> = filled.filter_map(|(holder, _)| holder).collect();
        holders.dedup();
        holders
    }
}

impl Compared<'_> {
    fn name(&mut self, before: &Version, after: &Version) {
        let kept: FxHashSet<&str> =
            after.definitions.iter().map(|it| &*it.qualified_name).collect();
        let mut seen = kept.clone();
        let removed = before.definitions.iter().filter(|it| seen.insert(&it.qualified_name));
        let removed = removed.map(|it| RemovedDefinition {
            name: it.name.clone(),
            qualified_name: it.qualified_name.clone(),
            kind: it.kind,
        });
        self.file.removed = Some(removed.collect());

        let mut cuts = Vec::new();
        for (cut, lines) in self.file.cuts.iter().zip(&self.cut_lines) {
            let mut holders = match lines {
                CutLines::Removed(lines) => before.holders(lines),
                CutLines::Replaced(lines) => after.holders(lines),
            };
            holders.retain(|name| kept.contains(name));
            cuts.extend(holders.is_empty().then_some(Cut { after: cut.after, holder: None }));
            cuts.extend(
                holders.iter().map(|&it| Cut { after: cut.after, holder: Some(it.into()) }),
            );
        }
        cuts.dedup();
        self.file.cuts = cuts;
    }
}
