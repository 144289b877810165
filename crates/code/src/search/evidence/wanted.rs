//! How much each of a task's terms says about the lines to show. A report's point comes early, and
//! its logs and version lists late.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::task::Task;
use crate::search::words::{Analyzer, Term, each_word, name_term};

/// After this many words, a term counts for about 0.7 of what it would at the start.
const FADE_WORDS: f32 = 50.0;
const TITLE: f32 = 2.0;
const ONLY_FENCED: f32 = 0.5;

/// A phrase is this many words in a row.
pub const PHRASE_WORDS: usize = 3;
pub type Phrase = [Term; PHRASE_WORDS];

pub struct Wanted<'a> {
    pub task: &'a Task,
    /// One for each of the task's terms.
    pub terms: Vec<WantedTerm>,
    pub phrases: FxHashSet<Phrase>,
    pub phrase_ends: FxHashSet<Term>,
}

#[derive(Clone, Copy, Default)]
pub struct WantedTerm {
    pub weight: f32,
    pub is_in_title: bool,
    /// Whether it stands between backticks, within a sentence.
    pub is_quoted: bool,
}

#[derive(Default)]
struct Sighting {
    count: u32,
    first_position: usize,
    is_outside_fences: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(task: &'a Task) -> Self {
        let mut terms = vec![WantedTerm::default(); task.terms.len()];
        let mut analyzer = Analyzer::new();
        let mut words = Vec::new();
        let mut sightings: FxHashMap<usize, Sighting> = FxHashMap::default();
        let mut is_fenced = false;
        for (number, line) in task.text.lines().enumerate() {
            is_fenced ^= line.trim_start().starts_with("```");
            for (piece, text) in line.split('`').enumerate() {
                each_word(text, |word| {
                    analyzer.each_term(word, |term| {
                        let Some(index) = task.terms.get_index_of(&term) else { return };
                        let first =
                            || Sighting { first_position: words.len(), ..Sighting::default() };
                        let sighting = sightings.entry(index).or_insert_with(first);
                        sighting.count += 1;
                        sighting.is_outside_fences |= !is_fenced;
                        terms[index].is_in_title |= number == 0;
                        terms[index].is_quoted |= piece % 2 == 1 && !is_fenced;
                    });
                    words.push(name_term(word));
                });
            }
        }
        for (index, term) in terms.iter_mut().enumerate() {
            term.weight = match sightings.get(&index) {
                Some(it) => {
                    let title = if term.is_in_title { TITLE } else { 0.0 };
                    let fade = (1.0 + it.first_position as f32 / FADE_WORDS).sqrt();
                    let place = if it.is_outside_fences { 1.0 } else { ONLY_FENCED };
                    (1.0 + (it.count as f32).ln() + title) / fade * place
                }
                // Two neighbours in the title, joined.
                None => TITLE,
            };
        }
        let phrases = words.windows(PHRASE_WORDS).filter_map(|it| it.try_into().ok()).collect();
        Self {
            task,
            terms,
            phrases,
            phrase_ends: words.into_iter().skip(PHRASE_WORDS - 1).collect(),
        }
    }
}
