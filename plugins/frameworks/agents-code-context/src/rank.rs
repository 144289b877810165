//! Ranks boundaries for a task: by the words of their contracts and file names, and by what the
//! host's search finds in their files.

use proagent_sdk::{Hit, Project, Result};

use crate::boundaries::{BoundaryId, ROOT};
use crate::document::Document;
use crate::model::ProjectModel;
use crate::paths;
use crate::vocabulary::{Term, Vocabulary};

/// What a word counts for if a boundary's name is short for it.
const ABBREVIATED_BY_NAME: f32 = 3.0;

/// The weight at which a word counts as half matched.
const HALF_MATCH: f32 = 1.5;

/// The weight of code that merely uses a name, where a contract or a definition has 1.
const WEIGHT_OF_USE: f64 = 0.6;

/// The factor on the root's score. The root describes everything, and is inherited in any case.
const WEIGHT_OF_ROOT: f64 = 0.7;

/// A word of the task that can tell boundaries apart.
pub struct Keyword {
    pub word: String,
    term: Term,
    rarity: f64,
}

pub struct Ranked {
    pub boundary: BoundaryId,
    /// Near 1 when either the contract or the code accounts for the whole task.
    pub score: f64,
    pub words: Vec<String>,
}

/// The task's distinct words, the rarest among the boundaries first.
pub fn keywords(project: &Project, task: &str, model: &ProjectModel) -> Result<Vec<Keyword>> {
    // The end of a long report is mostly logs.
    const MAX_KEYWORDS: usize = 200;
    let all = &model.boundaries.all;
    let mut keywords: Vec<Keyword> = Vec::new();
    for word in project.words(&[task])?.into_iter().flatten() {
        if keywords.len() < MAX_KEYWORDS
            && let Some(term) = Term::of(&word)
            && keywords.iter().all(|known| known.term != term)
        {
            let users = all.iter().filter(|it| it.vocabulary.weight(term) > 0.0).count().max(1);
            let rarity = (1.0 + (all.len() - users) as f64 / users as f64).ln() + 0.1;
            keywords.push(Keyword { word: word.text, term, rarity });
        }
    }
    keywords.sort_by(|a, b| b.rarity.total_cmp(&a.rarity));
    Ok(keywords)
}

/// The boundaries that match at all, best first.
pub fn boundaries(model: &ProjectModel, keywords: &[Keyword], hits: &[Hit]) -> Vec<Ranked> {
    let mut ranked = Vec::new();
    for (id, boundary) in model.boundaries.all.iter().enumerate() {
        let name = paths::name(&boundary.path).to_lowercase();
        let (score, words) = coverage(keywords, |keyword| {
            // `auth` stands for authentication.
            let is_abbreviated = name.len() >= 4 && keyword.word.starts_with(&name);
            let weight = boundary.vocabulary.weight(keyword.term);
            if is_abbreviated { weight.max(ABBREVIATED_BY_NAME) } else { weight }
        });
        ranked.push(Ranked { boundary: id, score, words });
    }

    let mut files_counted = vec![0; ranked.len()];
    for hit in hits.chunk_by(|a, b| a.path == b.path).map(|passages| &passages[0]) {
        let id = model.boundaries.nearest(&hit.path);
        let weight = if hit.defines.is_some() { 1.0 } else { WEIGHT_OF_USE };
        // Each further file adds a quarter as much, so that size alone does not win.
        let share = (hit.score / hits[0].score).powi(2) / 4f64.powi(files_counted[id]);
        files_counted[id] += 1;
        ranked[id].score += weight * hit.coverage * share;
        if ranked[id].words.is_empty() {
            ranked[id].words.clone_from(&hit.terms);
        }
    }
    ranked[ROOT].score *= WEIGHT_OF_ROOT;
    ranked.retain(|it| it.score > 0.0);
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// How much of the task each section accounts for, from 0 to 1, and with which words.
pub fn sections(
    project: &Project,
    document: &Document,
    keywords: &[Keyword],
) -> Result<Vec<(f64, Vec<String>)>> {
    let judge = |vocabulary: &Vocabulary| coverage(keywords, |it| vocabulary.weight(it.term));
    Ok(Vocabulary::of_sections(project, document)?.iter().map(judge).collect())
}

fn coverage(keywords: &[Keyword], weight: impl Fn(&Keyword) -> f32) -> (f64, Vec<String>) {
    let mut matched = 0.0;
    let mut words = Vec::new();
    for keyword in keywords {
        let weight = weight(keyword);
        if weight > 0.0 {
            matched += keyword.rarity * f64::from(weight / (weight + HALF_MATCH));
            words.push(keyword.word.clone());
        }
    }
    let all: f64 = keywords.iter().map(|keyword| keyword.rarity).sum();
    (if words.is_empty() { 0.0 } else { matched / all }, words)
}

/// A reason that names the first few words.
pub fn matched(words: &[String]) -> String {
    format!("matched: {}", words[..words.len().min(4)].join(", "))
}
