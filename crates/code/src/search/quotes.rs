//! Finds where a text stands word for word: exactly, or else with values filled into it, as a
//! message has when it is printed.

use proagent_base::text::Lines;
use proagent_view::{Scopes, View};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::corpus::Corpus;
use super::holders::with_all_words;
use super::index::Index;
use super::shard::{Damaged, Field};
use super::words::{Analyzer, each_word, name_term};
use crate::Clock;
use crate::document::Document;
use crate::word_bounds::occurrences;

/// The fewest and the most words of a text that is looked for in part.
const MIN_WORDS: usize = 2;
const MAX_WORDS: usize = 80;

/// A text that opens with one of these is a question, and is not looked for in part.
const QUESTION_WORDS: [&str; 6] = ["how", "where", "what", "why", "which", "who"];

/// How many of the likeliest files are read for a part of the text.
const MAX_PARTIAL_FILES: usize = 40;
const MIN_SHARE: f32 = 0.4;

/// The most words that a filled-in value may have, and that its placeholder may.
const MAX_VALUE_WORDS: usize = 8;
const MAX_PLACEHOLDER_WORDS: usize = 4;

/// What each gap takes off a match, in letters.
const GAP_COST: f32 = 2.0;

/// What words count for where the file has a placeholder in their place.
const FILLED_IN: f32 = 0.5;

/// The fields are those of `quote` in the WIT package.
pub struct Quote {
    pub path: String,
    pub first: u32,
    pub last: u32,
    pub share: f64,
}

pub fn quotes(
    index: &Index,
    view: &View,
    text: &str,
    scopes: &Scopes,
    limit: usize,
    clock: &dyn Clock,
) -> Result<Vec<Quote>, Damaged> {
    /// Files are read this many at a time, until enough is found.
    const BATCH: usize = 512;
    let corpus = index.corpus();
    let _span = tracing::debug_span!("find_quotes").entered();
    let text = proagent_base::text::unix_line_ends(text.trim());
    let mut files = with_all_words(corpus, &text, &[Field::Body])?;
    files.retain(|&file| !text.is_empty() && scopes.contains(corpus.path(file)));
    files.sort_by_key(|&file| corpus.kind(file).order());
    let read = |file: &usize| (!clock.is_up()).then(|| index.read(view, corpus.path(*file)))?;
    let mut found = Vec::new();
    for batch in files.chunks(BATCH) {
        found.par_extend(
            batch.par_iter().filter_map(read).flat_map_iter(|it| exact(&it, &text, limit)),
        );
        if found.len() >= limit {
            break;
        }
    }
    let mut words = Vec::new();
    each_word(&text, |word| words.push(word));
    // A test or a page may quote a message whole, where the source has only its template.
    let is_source = |file: &usize| corpus.kind(*file).order() == 0;
    let is_in_source = |first: &Quote| {
        files.iter().take_while(|it| is_source(it)).any(|&file| corpus.path(file) == first.path)
    };
    let may_be_message = (MIN_WORDS..=MAX_WORDS).contains(&words.len())
        && !QUESTION_WORDS.iter().any(|it| it.eq_ignore_ascii_case(words[0]));
    if may_be_message && !found.first().is_some_and(is_in_source) {
        let (mut files, weights) = likely_files(corpus, &words, scopes)?;
        files.retain(|file| found.is_empty() || is_source(file));
        let documents = files.par_iter().filter_map(read);
        found.par_extend(documents.flat_map_iter(|it| best_parts(&it, &words, &weights)));
        found.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
    found.truncate(limit);
    Ok(found)
}

/// The lines on which `text` stands, and is not part of a longer word or number.
fn exact(document: &Document, text: &str, limit: usize) -> Vec<Quote> {
    let offsets = occurrences(&document.text, text);
    let mut offsets = offsets.filter(|&at| !is_part_of_longer(&document.text, at, text)).peekable();
    if offsets.peek().is_none() {
        return Vec::new();
    }
    let lines = Lines::new(&document.text);
    let mut found = Vec::<Quote>::new();
    for at in offsets {
        let (first, last) = (lines.number_at(at), lines.number_at(at + text.len() - 1));
        if found.len() == limit {
            break;
        } else if found.last().is_none_or(|earlier| earlier.first != first) {
            found.push(Quote { path: document.path.into(), first, last, share: 1.0 });
        }
    }
    found
}

/// Whether the version or flag at `offset` runs on, as `1.2.3` does in `1.2.3.4`, and `--dry-run` in
/// `--dry-run-all`.
fn is_part_of_longer(whole: &str, offset: usize, text: &str) -> bool {
    let (before, after) = (&whole[..offset], &whole[offset + text.len()..]);
    let is_digit = |c: char| c.is_ascii_digit();
    if text.contains('.') && text.chars().all(|c| is_digit(c) || c == '.') {
        return before.strip_suffix('.').is_some_and(|it| it.ends_with(is_digit))
            || after.strip_prefix('.').is_some_and(|it| it.starts_with(is_digit));
    }
    let is_flag = text.starts_with("--") && !text.contains(' ');
    is_flag && after.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphanumeric))
}

/// The files that have most of the words, and what each word weighs. One that no file has is
/// probably a value, so it weighs little.
fn likely_files(
    corpus: &Corpus,
    words: &[&str],
    scopes: &Scopes,
) -> Result<(Vec<usize>, Vec<f32>), Damaged> {
    let mut analyzer = Analyzer::new();
    let mut scores = vec![0.0; corpus.len()];
    let mut weights = Vec::new();
    for word in words {
        let holders = &corpus.postings_in(analyzer.term(word), Field::Body)?;
        let is_value = holders.is_empty() || word.contains(|c: char| c.is_ascii_digit());
        let weight = if is_value { 1.0 } else { word.len().min(8) as f32 + 1.0 };
        holders.iter().for_each(|(file, _)| scores[*file] += weight);
        weights.push(weight);
    }
    let needed = MIN_SHARE * weights.iter().sum::<f32>();
    let mut files: Vec<usize> = (0..corpus.len()).collect();
    files.retain(|&file| scores[file] >= needed && scopes.contains(corpus.path(file)));
    // A long file has every word, so it must have more of them to come first.
    let promise = |file: usize| {
        let by_kind = if corpus.kind(file).order() == 0 { 1.0 } else { 0.7 };
        scores[file] * by_kind / (1.0 + corpus.relative_length(file)).powf(0.08)
    };
    let mut ranked: Vec<(f32, usize)> =
        files.into_iter().map(|file| (promise(file), file)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(MAX_PARTIAL_FILES);
    ranked.sort_by_key(|(_, file)| corpus.kind(*file).order());
    Ok((ranked.into_iter().map(|(_, file)| file).collect(), weights))
}

/// A run of the text's words in a file, up to one of those words.
#[derive(Clone, Copy)]
struct Run {
    weight: f32,
    /// The offsets of its first and last word in the file.
    start: usize,
    end: usize,
    /// How many of the file's words come before its last one.
    position: usize,
}

/// The places in a file that have the most of `words`, in order and close together.
fn best_parts(document: &Document, words: &[&str], weights: &[f32]) -> Vec<Quote> {
    const MAX_PLACES: usize = 10;
    let mut places: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, word) in words.iter().enumerate().rev() {
        places.entry(name_term(word)).or_default().push(index);
    }
    let mut runs: Vec<Option<Run>> = vec![None; words.len()];
    let mut best = Vec::<Run>::new();
    let mut position = 0;
    each_word(&document.text, |word| {
        position += 1;
        let end = word.as_ptr().addr() - document.text.as_ptr().addr();
        for &index in places.get(&name_term(word)).into_iter().flatten() {
            let mut run = Run { weight: weights[index], start: end, end, position };
            for (skipped, earlier) in
                runs[..index].iter().rev().take(MAX_VALUE_WORDS + 1).enumerate()
            {
                let is_near = |it: &Run| position - it.position <= MAX_PLACEHOLDER_WORDS + 1;
                let Some(earlier) = earlier.filter(is_near) else { continue };
                let for_gap = if skipped > 0 && has_placeholder(&document.text[earlier.end..end]) {
                    FILLED_IN * weights[index - skipped..index].iter().sum::<f32>()
                } else if skipped > 0 || earlier.position + 1 < position {
                    -GAP_COST
                } else {
                    0.0
                };
                let weight = earlier.weight + weights[index] + for_gap;
                if weight > run.weight {
                    run = Run { weight, start: earlier.start, ..run };
                }
            }
            runs[index] = Some(run);
            if run.start < run.end && best.first().is_none_or(|it| run.weight >= it.weight) {
                best.retain(|it| it.weight == run.weight && it.start != run.start);
                best.extend((best.len() < MAX_PLACES).then_some(run));
            }
        }
    });
    let lines = Lines::new(&document.text);
    let all = weights.iter().sum::<f32>();
    let quote = |run: Run| Quote {
        path: document.path.into(),
        first: lines.number_at(run.start),
        last: lines.number_at(run.end),
        share: (run.weight / all).min(0.99).into(),
    };
    best.into_iter().filter(|run| run.weight / all >= MIN_SHARE).map(quote).collect()
}

/// Whether the text between two words of a message has a value filled into it.
fn has_placeholder(between: &str) -> bool {
    const MAX_BYTES: usize = 100;
    between.len() <= MAX_BYTES
        && !between.contains('\n')
        && ["{", "%", "$", "\" +", "' +", "\\(", "<<"].iter().any(|mark| between.contains(mark))
}
