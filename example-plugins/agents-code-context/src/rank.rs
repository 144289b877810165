//! Ranks boundaries for a task: by the words of their contracts and file names, and by what the
//! host's search finds in their files.

use proagent_sdk::Hit;

use crate::boundaries::{BoundaryId, ROOT, is_contract};
use crate::document::{Document, Kind};
use crate::model::ProjectModel;
use crate::paths;
use crate::words::{Analyzer, Term, Vocabulary, words};

/// What one use of a word counts for, where a use in ordinary text counts for 1.
const IN_OWN_NAME: f32 = 8.0;
const IN_PARENT_NAME: f32 = 0.5;
const IN_FILE_NAME: f32 = 1.5;
const ABBREVIATED_BY_NAME: f32 = 3.0;

/// The usual sizes of texts and lists of files. Longer ones count for less by the word, or they
/// would match everything.
const USUAL_SECTION_TERMS: f32 = 40.0;
const USUAL_CONTRACT_TERMS: f32 = 150.0;
const USUAL_FILES: f32 = 20.0;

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

pub fn vocabulary(
    analyzer: &mut Analyzer,
    path: &str,
    contract: &Document,
    files: &[&str],
) -> Vocabulary {
    let damping = |count: usize, usual: f32| (usual / count as f32).sqrt().min(1.0);
    let mut texts = vec![
        (analyzer.terms(paths::name(path)), IN_OWN_NAME),
        (analyzer.terms(paths::parent(path)), IN_PARENT_NAME),
    ];
    let sections: Vec<_> = contract
        .sections
        .iter()
        .map(|it| (it.kind, analyzer.terms(contract.text_of(it))))
        .collect();
    let length = sections.iter().map(|(_, terms)| terms.len()).sum();
    for (kind, terms) in sections {
        let weight = match kind {
            Kind::Purpose | Kind::Responsibilities => {
                3.0 * damping(terms.len(), USUAL_SECTION_TERMS)
            }
            // These are the names of other boundaries.
            Kind::Dependencies => 0.1,
            _ => damping(length, USUAL_CONTRACT_TERMS),
        };
        texts.push((terms, weight));
    }
    let mut names: Vec<&str> = Vec::new();
    for file in files.iter().filter(|file| !is_contract(file)) {
        names.push(paths::subject(file));
        names.extend(paths::parent(file)[path.len()..].split('/'));
    }
    names.sort_unstable();
    names.dedup();
    texts
        .push((analyzer.terms(&names.join(" ")), IN_FILE_NAME * damping(names.len(), USUAL_FILES)));
    let weighted =
        |(terms, weight): (Vec<Term>, f32)| terms.into_iter().map(move |it| (it, weight));
    Vocabulary::new(texts.into_iter().flat_map(weighted))
}

/// The task's distinct words, the rarest among the boundaries first.
pub fn keywords(task: &str, model: &ProjectModel) -> Vec<Keyword> {
    // The end of a long report is mostly logs.
    const MAX_KEYWORDS: usize = 200;
    let (all, mut analyzer) = (&model.boundaries.all, Analyzer::new());
    let mut keywords: Vec<Keyword> = Vec::new();
    for word in words(task) {
        if keywords.len() < MAX_KEYWORDS
            && let Some(term) = analyzer.term(word.clone())
            && keywords.iter().all(|known| known.term != term)
        {
            let users = all.iter().filter(|it| it.vocabulary.weight(term) > 0.0).count().max(1);
            let rarity = (1.0 + (all.len() - users) as f64 / users as f64).ln() + 0.1;
            keywords.push(Keyword { word, term, rarity });
        }
    }
    keywords.sort_by(|a, b| b.rarity.total_cmp(&a.rarity));
    keywords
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

/// How much of the task a text accounts for, from 0 to 1, and with which words.
pub fn text(analyzer: &mut Analyzer, text: &str, keywords: &[Keyword]) -> (f64, Vec<String>) {
    let terms = analyzer.terms(text);
    let weight = 3.0 * (USUAL_SECTION_TERMS / terms.len() as f32).sqrt().min(1.0);
    let vocabulary = Vocabulary::new(terms.into_iter().map(|term| (term, weight)));
    coverage(keywords, |keyword| vocabulary.weight(keyword.term))
}

fn coverage(keywords: &[Keyword], weight: impl Fn(&Keyword) -> f32) -> (f64, Vec<String>) {
    let (mut matched, mut words) = (0.0, Vec::new());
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
