//! The `search` answer: the sections of contracts, standards and skills that match the task, best
//! first, and then the source that does.

use super::reply::{Relevance, Reply};
use crate::focus::Target;
use crate::rank;

const MAX_CONTRACTS: usize = 20;
const SECTIONS_FOR_EACH_DEPTH: usize = 5;
const SOURCES_FOR_EACH_DEPTH: usize = 3;

/// A section must come this close to the best one.
const MIN_RELATIVE_SCORE: f64 = 0.4;

pub fn write(reply: &mut Reply, _: &[Target]) {
    let model = reply.model;
    let focus = reply.focus;
    let breadth = 1 + reply.depth().min(20) as usize;
    let ranked = focus.ranked();
    let contracts =
        ranked.iter().filter_map(|it| model.boundaries.all[it.boundary].contract.clone());
    let guides = reply.all_guides();
    let guides = guides.iter().map(|guide| guide.path.clone());
    let paths = contracts.take(MAX_CONTRACTS).chain(guides.filter(|path| reply.query.covers(path)));
    let documents: Vec<_> = paths.collect::<Vec<_>>().iter().map(|it| reply.document(it)).collect();

    let mut found = Vec::new();
    for document in &documents {
        let matches = reply.section_matches(document);
        for (section, (score, words)) in document.sections.iter().zip(matches.iter()) {
            if *score > 0.0 {
                found.push((*score, words.clone(), document, section));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let close = found.iter().take_while(|it| it.0 >= found[0].0 * MIN_RELATIVE_SCORE);
    for (score, words, document, section) in close.take(SECTIONS_FOR_EACH_DEPTH * breadth) {
        reply.quote(document, section, &Relevance::new(rank::matched(words), *score));
    }

    let files = focus.hits().chunk_by(|a, b| a.path == b.path).map(|passages| &passages[0]);
    // Agents each keep their own copy of a skill.
    let files = files.filter(|hit| !hit.path.to_ascii_lowercase().ends_with("/skill.md"));
    let files: Vec<_> = files.take(SOURCES_FOR_EACH_DEPTH * breadth).collect();
    for hit in &files {
        reply.quote_hit(hit, 0.6 * hit.coverage);
    }
    if found.is_empty() && files.is_empty() {
        reply.warnings.push("no contract, standard, skill or source matches the task".into());
    }
}
