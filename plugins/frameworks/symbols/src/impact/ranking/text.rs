//! What the text says: which tests have the words and the strings of the changed code. A test that
//! goes through HTTP or a command line has nothing else in common with it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proagent_sdk::{Lines, Project, Purpose, Quote, Result};

use super::{Candidates, Evidence, Signal, either};
use crate::impact::callers::Callers;
use crate::impact::change::{Change, ChangedFile};
use crate::words::shortened;

const MAX_SEARCHED_BYTES: usize = 3000;
const MIN_WORD_BYTES: usize = 3;
const MAX_FOUND_FILES: u32 = 30;

/// A file with less of the best one's score is not run for its words alone.
const MIN_WORDS_SHARE: f64 = 0.5;

const MAX_STRINGS: usize = 24;
const STRING_BYTES: std::ops::RangeInclusive<usize> = 4..=200;
const MAX_CONSTANTS: usize = 8;
const MAX_CONSTANTS_PER_STRING: usize = 3;
const MAX_QUOTES: u32 = 300;

/// A route or a message is found with other values filled into it.
const MIN_QUOTED_SHARE: f64 = 0.7;

/// How far from a changed line a string still counts.
const LINES_AROUND: u32 = 15;

fn sources(change: &Change) -> impl Iterator<Item = &ChangedFile> {
    change.files.iter().filter(|it| matches!(it.purpose, Purpose::Source | Purpose::Data))
}

/// Searches the tests for the changed lines, and for the names of what holds them.
pub fn add_words(
    candidates: &mut Candidates,
    project: &Project,
    change: &Change,
    scopes: &[String],
) -> Result<()> {
    let names = change.definitions().map(|it| &*it.definition.qualified_name);
    let names = names.chain(change.removed.iter().map(|it| &*it.definition.name));
    let lines = sources(change).flat_map(|file| file.lines.iter().map(|it| file.text.line(*it)));
    let words =
        names.chain(lines).flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut text = String::new();
    for word in words.filter(|it| it.len() >= MIN_WORD_BYTES) {
        if text.len() + word.len() > MAX_SEARCHED_BYTES {
            break;
        }
        text.extend([word, " "]);
    }
    if text.is_empty() {
        return Ok(());
    }
    let mut hits = project.search(&text, scopes, MAX_FOUND_FILES)?;
    hits.retain(|hit| candidates.files.contains_key(&hit.path));
    hits.dedup_by(|a, b| a.path == b.path);
    let best = hits.iter().map(|hit| hit.score).fold(f64::MIN_POSITIVE, f64::max);
    for hit in hits {
        let share = hit.score / best;
        let terms = Vec::from_iter(hit.terms.iter().take(3).map(|it| shortened(it, 30))).join(", ");
        let reason = (share >= MIN_WORDS_SHARE && !terms.is_empty())
            .then(|| format!("has the words {terms}"));
        let evidence = Evidence { strength: share * share, reason, line: Some(hit.focus) };
        candidates.add(&hit.path, Signal::Words, evidence);
    }
    Ok(())
}

/// Looks in the tests for the strings in and around the change.
pub fn add_strings(
    candidates: &mut Candidates,
    project: &Project,
    change: &Change,
    callers: &Callers,
    scopes: &[String],
) -> Result<()> {
    let mut found: BTreeMap<String, (f64, Evidence)> = BTreeMap::new();
    let mut wanted = VecDeque::from(strings_near(project, change, callers));
    let mut constants = BTreeSet::new();
    while let Some((string, weight)) = wanted.pop_front() {
        let mut quotes = project.quotes(&string, scopes, MAX_QUOTES)?;
        quotes.retain(|it| it.share >= MIN_QUOTED_SHARE && candidates.files.contains_key(&it.path));
        // Tests may know a route only by a constant in one of their helpers.
        let is_in_helper = |it: &&Quote| it.share == 1.0 && !candidates.files[&it.path].has_tests;
        for quote in quotes.iter().filter(is_in_helper).take(MAX_CONSTANTS_PER_STRING) {
            if constants.len() < MAX_CONSTANTS
                && let Some(name) = constant_at(project, quote).filter(|it| *it != string)
                && constants.insert(name.clone())
            {
                wanted.push_back((name, weight));
            }
        }
        let mut files = BTreeSet::new();
        quotes.retain(|it| files.insert(it.path.clone()));
        // A lone word is in many strings by chance.
        let is_word = string.chars().all(char::is_alphabetic);
        let weight = weight * if is_word { 0.4 } else { 0.8 } / (files.len() as f64).sqrt();
        for quote in quotes {
            let strength = weight * quote.share;
            let reason = format!("has \"{}\"", shortened(&string, 40));
            let evidence = Evidence::new(strength, reason, Some(*quote.lines.start()));
            let (sum, best) = found.entry(quote.path).or_insert((0.0, Evidence::supporting(0.0)));
            *sum = either(*sum, strength);
            if strength > best.strength {
                *best = evidence;
            }
        }
    }
    for (path, (strength, best)) in found {
        candidates.add(&path, Signal::Strings, Evidence { strength, ..best });
    }
    Ok(())
}

/// The name to which the quoted line gives a string.
fn constant_at(project: &Project, quote: &Quote) -> Option<String> {
    let text = Lines::new(project.text(&quote.path).ok()?);
    let (left, right) = text.line(*quote.lines.start()).split_once('=')?;
    let name = left.split(':').next()?.split_whitespace().last()?;
    let is_name = name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let is_string = right.trim_start().starts_with(['"', '\'', '`']);
    (is_name && is_string && STRING_BYTES.contains(&name.len())).then(|| name.into())
}

/// The strings that a test may share with the change, each with how closely it is tied to that.
fn strings_near(project: &Project, change: &Change, callers: &Callers) -> Vec<(String, f64)> {
    let mut all: Vec<(String, f64)> = Vec::new();
    let mut add =
        |line: &str, weight: f64| all.extend(strings_in(line).map(|it| (it.into(), weight)));
    for file in sources(change) {
        let in_definitions = file.definitions.iter().flat_map(|it| &it.lines);
        for line in file.class_decorators.iter().chain(in_definitions).chain(&file.loose_lines) {
            add(file.text.line(*line), 1.0);
        }
        for touched in &file.definitions {
            let definition = &touched.definition;
            for line in definition.lines.clone() {
                let next = touched.lines.partition_point(|it| it + LINES_AROUND < line);
                let is_near = touched.lines.get(next).is_some_and(|it| *it <= line + LINES_AROUND);
                if line <= definition.signature_first {
                    add(file.text.line(line), 0.9);
                } else if is_near {
                    add(file.text.line(line), 0.5);
                }
            }
        }
    }
    // A route or a command's name stands where its handler is registered, or in the handler's decorators.
    let mut outside =
        Vec::from_iter(callers.lines.iter().filter(|it| it.is_sure && !it.link.is_test));
    outside.truncate(MAX_STRINGS);
    for caller in outside {
        add(&caller.link.text, 0.7 * caller.weight);
        let decorated =
            caller.link.holder.as_ref().filter(|it| *it.lines.start() < it.signature_first);
        if let Some(holder) = decorated
            && let Ok(text) = project.text(&holder.path)
        {
            let head = text.lines().take(holder.signature_first as usize - 1);
            head.skip(*holder.lines.start() as usize - 1).for_each(|line| add(line, caller.weight));
        }
    }
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut seen = BTreeSet::new();
    all.into_iter().filter(|it| seen.insert(it.0.clone())).take(MAX_STRINGS).collect()
}

/// What stands between quotes on one line, if it is long enough to tell something.
fn strings_in(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    let next = move || {
        let start = rest.find(['"', '\'', '`'])?;
        let (string, after) = rest[start + 1..].split_once(&rest[start..=start])?;
        rest = after;
        Some(string.trim())
    };
    let is_telling =
        |it: &&str| STRING_BYTES.contains(&it.len()) && it.contains(char::is_alphabetic);
    std::iter::from_fn(next).filter(is_telling)
}
