//! Finds the defined names that are nearest to one that is misspelled, or only begun.

use proagent_view::{Scopes, View};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::corpus::Corpus;
use super::file_kind::FileKind;
use super::index::Index;
use super::shard::{Damaged, Field};
use super::words::{Analyzer, each_fragment, folded, name_term, parts};
use crate::outline;

/// The index holds no names, only their hashes. So this many of the likeliest files are read.
const MAX_FILES: usize = 60;

/// A name that is less near than this is no help.
const MIN_NEARNESS: f64 = 0.5;

/// What a name loses for being defined outside the source, as in a test.
const NOT_SOURCE: f64 = 0.08;

/// The nearest comes first.
pub fn names(
    index: &Index,
    view: &View,
    typed: &str,
    scopes: &Scopes,
) -> Result<Vec<String>, Damaged> {
    let corpus = index.corpus();
    let near_names = |&file: &usize| {
        let Some(document) = index.read(view, corpus.path(file)) else { return Vec::new() };
        if document.is_prose() {
            return Vec::new();
        }
        let penalty = if corpus.kind(file) == FileKind::Source { 0.0 } else { NOT_SOURCE };
        let names =
            outline::heads(&document).into_iter().map(|(_, name)| (nearness(typed, name), name));
        let near = names.filter(|(nearness, name)| *nearness >= MIN_NEARNESS && *name != typed);
        near.map(|(nearness, name)| (nearness - penalty, name.to_owned())).collect()
    };
    let files = likely_files(corpus, typed, scopes)?;
    let mut found: Vec<(f64, String)> = files.par_iter().flat_map_iter(near_names).collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    let mut seen = FxHashSet::default();
    Ok(found.into_iter().map(|(_, name)| name).filter(|name| seen.insert(name.clone())).collect())
}

/// The files whose definitions share the rarest fragments with `typed`.
fn likely_files(corpus: &Corpus, typed: &str, scopes: &Scopes) -> Result<Vec<usize>, Damaged> {
    let mut wanted = vec![(name_term(typed), Field::Defines)];
    wanted.extend(slips(typed).iter().map(|it| (name_term(it), Field::Defines)));
    each_fragment(typed, |fragment| wanted.push((fragment, Field::Defines)));
    Analyzer::new().each_term(typed, |term| wanted.push((term, Field::Body)));
    let mut scores: FxHashMap<usize, f32> = FxHashMap::default();
    for (term, field) in wanted {
        let holders = &corpus.postings_in(term, field)?;
        let weight = if matches!(field, Field::Body) { 0.3 } else { 1.0 };
        for (file, _) in holders {
            *scores.entry(*file).or_default() += weight * corpus.rarity(holders.len());
        }
    }
    let has_code = |file: usize| !matches!(corpus.kind(file), FileKind::Prose | FileKind::Changes);
    let mut files: Vec<(usize, f32)> = scores.into_iter().collect();
    files.retain(|&(file, _)| has_code(file) && scopes.contains(corpus.path(file)));
    let place = |file: usize| (corpus.kind(file).order(), file);
    files.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| place(a.0).cmp(&place(b.0))));
    Ok(files.into_iter().take(MAX_FILES).map(|(file, _)| file).collect())
}

/// The spellings that are one slip from a short name. A slip can spoil all of its few fragments.
fn slips(typed: &str) -> Vec<String> {
    const MAX_LENGTH: usize = 8;
    let typed = folded(typed);
    let mut slips = Vec::new();
    if !typed.is_ascii() || typed.len() > MAX_LENGTH {
        return slips;
    }
    for (before, rest) in (0..typed.len()).map(|at| typed.split_at(at)) {
        let (own, after) = rest.split_at(1);
        slips.push(format!("{before}{after}"));
        slips.extend(
            after.split_at_checked(1).map(|(next, end)| format!("{before}{next}{own}{end}")),
        );
        for letter in 'a'..='z' {
            slips.extend([format!("{before}{letter}{after}"), format!("{before}{letter}{rest}")]);
        }
    }
    slips
}

/// From 0 to 1, where 1 is the same name in another case or style.
fn nearness(typed: &str, name: &str) -> f64 {
    let short = folded(typed);
    let long = folded(name);
    let share = short.len() as f64 / long.len().max(1) as f64;
    if short.is_empty() {
        return 0.0;
    } else if long.starts_with(&short) {
        return 0.8 + 0.2 * share;
    } else if long.contains(&short) {
        return 0.65 + 0.2 * share;
    }
    let [own, other] = [typed, name].map(|it| Vec::from_iter(parts(it).map(str::to_lowercase)));
    let shared = own.iter().filter(|part| other.contains(part)).count();
    let by_parts = 0.8 * (2 * shared) as f64 / (own.len() + other.len()) as f64;
    if !(0.6..1.6).contains(&share) {
        return by_parts;
    }
    // Half the letters agree between many names that have nothing to do with each other.
    let by_letters = strsim::normalized_damerau_levenshtein(&short, &long);
    by_parts.max(if by_letters >= 0.7 { by_letters } else { 0.0 })
}
