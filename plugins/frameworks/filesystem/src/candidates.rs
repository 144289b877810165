//! The likeliest functions that an answer has not shown. A reader picks the right one from a list of
//! names far more often than the ranking does.

use proagent_sdk::{Definition, Hit, Kind, Purpose, Result};

use crate::draft::{Draft, Pick, SURE};

/// How many of the best passages are looked up, and in how many files. Each file must be parsed.
const MAX_PASSAGES: usize = 400;
const MAX_FILES: usize = 14;

/// What a list prints besides its paths and names: a heading, and each row's lines and margin.
const HEADING_BYTES: usize = 70;
const ROW_BYTES: usize = 3;

/// A function whose sum is less than this is not worth a row.
const MIN_SHARE: f64 = 0.003;

/// Shares are raised to this power before they are summed, since a function with several fair
/// passages is changed more often than one with a single good one.
const FLATTENING: f64 = 0.6;

struct Candidate {
    definition: Definition,
    /// The sum of its passages' flattened shares.
    share: f64,
}

/// Adds as many as print in `max_bytes`, grouped by file. `confidence` is that of the whole answer.
pub fn list(draft: &mut Draft, hits: &[Hit], max_bytes: usize, confidence: f64) -> Result<()> {
    let mut left = max_bytes.saturating_sub(HEADING_BYTES);
    let mut by_file: Vec<Vec<Pick>> = Vec::new();
    let mut trial = draft.budget.clone();
    for Candidate { definition, share } in find(draft, hits, confidence >= SURE)? {
        let Some(pick) = pick(draft, &definition, share.min(confidence)) else { continue };
        let Definition { path, qualified_name, lines, .. } = &definition;
        let of_file = by_file.iter().position(|it| it[0].path == *path);
        let row = ROW_BYTES + format!("{}-{}{qualified_name}", lines.start(), lines.end()).len();
        let bytes = row + if of_file.is_none() { path.len() + 1 } else { 0 };
        if bytes > left || trial.take(pick.as_candidate()).is_none() {
            continue;
        }
        left -= bytes;
        match of_file {
            Some(at) => by_file[at].push(pick),
            None => by_file.push(vec![pick]),
        }
    }
    by_file.into_iter().flatten().for_each(|pick| draft.add_candidate(pick));
    Ok(())
}

/// The likeliest first.
fn find(draft: &Draft, hits: &[Hit], is_sure: bool) -> Result<Vec<Candidate>> {
    let mut best = Vec::from_iter(hits.iter().filter(|hit| !draft.has_line(&hit.path, hit.focus)));
    // A function that is only near what matches is no candidate beside a sure answer.
    best.retain(|hit| !is_sure || !hit.terms.is_empty());
    let purposes =
        draft.project.purposes(&Vec::from_iter(best.iter().map(|it| it.path.clone())))?;
    let mut purposes = purposes.into_iter();
    best.retain(|_| purposes.next() != Some(Purpose::Generated));
    best.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut paths: Vec<&str> = Vec::new();
    best.retain(|hit| {
        if !paths.contains(&hit.path.as_str()) && paths.len() < MAX_FILES * draft.widening() {
            paths.push(&hit.path);
        }
        paths.contains(&hit.path.as_str())
    });
    best.truncate(MAX_PASSAGES * draft.widening());
    let lines_of = |hit: &Hit| [hit.focus, *hit.lines.end()].map(|line| (hit.path.clone(), line));
    let definitions =
        draft.project.definitions_at(&Vec::from_iter(best.iter().flat_map(|it| lines_of(it))))?;

    let mut all = Vec::from_iter(
        definitions.into_iter().map(|definition| Candidate { definition, share: 0.0 }),
    );
    for hit in best {
        let of_file = all.iter_mut().filter(|it| it.definition.path == hit.path);
        if let Some(holder) = of_file
            .filter(|it| overlap(&it.definition, hit) > 0)
            .max_by_key(|it| claim(&it.definition, hit))
        {
            holder.share += hit.score.powf(FLATTENING);
        }
    }
    all.retain(|Candidate { definition, share }| {
        let is_shown = definition.lines.clone().any(|line| draft.has_line(&definition.path, line));
        *share >= MIN_SHARE && !is_shown && !definition.is_declaration
    });
    all.sort_by(|a, b| b.share.total_cmp(&a.share));
    Ok(all)
}

/// How many lines of a passage are a definition's, or its comment's.
fn overlap(definition: &Definition, hit: &Hit) -> usize {
    let first = definition.comment_first.max(*hit.lines.start());
    (first..=*definition.lines.end().min(hit.lines.end())).count()
}

/// A passage goes to the greatest: a function before all else, then what has most of it, then the innermost.
fn claim(definition: &Definition, hit: &Hit) -> (bool, usize, u32) {
    let is_function = matches!(definition.kind, Kind::Function | Kind::Method | Kind::Macro);
    (is_function, overlap(definition, hit), definition.depth)
}

/// The line that has the definition's name. None if it has none, as a component does not.
fn pick(draft: &mut Draft, definition: &Definition, confidence: f64) -> Option<Pick> {
    /// A name comes after at most some lines of attributes and of its result's type.
    const MAX_HEAD_LINES: usize = 20;
    let Definition { path, name, signature, signature_first, lines, kind, .. } = definition;
    let mut head = (*signature_first..=*lines.end()).take(MAX_HEAD_LINES);
    // The signature nearly always has it, which saves reading the file.
    let line = match head.clone().zip(signature.lines()).find(|(_, text)| text.contains(name)) {
        Some((line, _)) => line,
        None => {
            let source = draft.source(path)?;
            head.find(|line| source.line(*line).contains(name))?
        }
    };
    Some(Pick {
        terms: vec![name.clone()],
        ..Pick::new(path, line..=line, kind.as_str(), confidence)
    })
}
