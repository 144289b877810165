//! The default framework: the passages that the host's search ranks best, fitted to the budget.

mod window;

use proagent_sdk::{Framework, Hit, Info, Project, Query, Result, Retrieval, Snippet};

/// The fewest bytes of a snippet that are of use. When the budget is tighter, fewer files share it.
const MIN_SHARE: usize = 600;

/// A file's further passages must come this close to its best one.
const MIN_RELATIVE_SCORE: f64 = 0.6;

/// The most words that a reason names. A pasted report matches dozens.
const MAX_NAMED_TERMS: usize = 6;

struct Filesystem;

/// How much a depth asks for.
struct Breadth {
    files: u32,
    passages_per_file: usize,
    /// Only this many of the best files show more than one passage.
    files_in_detail: usize,
    lines_around: u32,
}

impl Breadth {
    fn at(depth: u32) -> Self {
        let depth = depth.min(4);
        Self {
            files: 10 + 10 * depth,
            passages_per_file: 2 + depth as usize,
            files_in_detail: 3 + 7 * depth as usize,
            lines_around: 5 * depth,
        }
    }
}

impl Framework for Filesystem {
    fn describe() -> Info {
        Info::new("filesystem", "1.0.0", "ranked search over the project's files")
            .with_capabilities(["search", "lookup", "context"])
    }

    fn discover(_: &Project) -> Result<Self> {
        Ok(Self)
    }

    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        let breadth = Breadth::at(query.depth.unwrap_or(0));
        let hits = project.search(&query.task, &query.scopes, breadth.files)?;
        let mut files: Vec<&[Hit]> = hits.chunk_by(|a, b| a.path == b.path).collect();
        let Some(best) = hits.first() else {
            return Ok(Retrieval::default().with_warnings(["no file matches the task"]));
        };

        let mut answer = Retrieval::default();
        let affordable = (query.max_bytes / MIN_SHARE).max(1);
        answer.truncated = files.len() > affordable;
        files.truncate(affordable);

        // Every file shows its best passage before any shows a second, so that a cut from the
        // end costs detail and not breadth.
        let further = files.iter().take(breadth.files_in_detail).flat_map(|hits| {
            let rest = hits.iter().take(breadth.passages_per_file).skip(1);
            rest.filter(|hit| hit.score >= hits[0].score * MIN_RELATIVE_SCORE)
        });
        let mut left = query.max_bytes;
        for (rank, hit) in files.iter().map(|hits| &hits[0]).chain(further).enumerate() {
            let waiting = files.len().saturating_sub(rank + 1);
            // A passage may take twice an even share, because most need less than theirs.
            let share = (left.saturating_mul(2) / (waiting + 2))
                .min(left.saturating_sub(waiting * MIN_SHARE));
            if rank >= files.len() && share < MIN_SHARE {
                answer.truncated = true;
                break;
            }
            let text = match project.text(&hit.path) {
                Ok(text) => text,
                Err(error) => {
                    answer.warnings.push(error.to_string());
                    continue;
                }
            };
            let shown = answer.snippets.iter().filter(|snippet| snippet.path == hit.path);
            let Some(wanted) = window::widen(hit, breadth.lines_around, shown) else { continue };
            let (snippet, whole) = window::fit(hit, &text, wanted, share);
            answer.truncated |= !whole;
            if !snippet.text.is_empty() {
                left -= snippet.text.len();
                answer.snippets.push(explain(snippet, hit, best));
            }
        }
        Ok(answer)
    }
}

fn explain(snippet: Snippet, hit: &Hit, best: &Hit) -> Snippet {
    let terms = hit.terms[..hit.terms.len().min(MAX_NAMED_TERMS)].join(", ");
    let reason = match &hit.defines {
        Some(name) if *name == terms => format!("defines {name}"),
        Some(name) => format!("defines {name}; matched: {terms}"),
        None => format!("matched: {terms}"),
    };
    // Words alone never make a match certain, hence the ceiling.
    let confidence = 0.95 * hit.coverage * (hit.score / best.score).sqrt();
    snippet.because(reason).with_confidence((confidence * 100.0).round() / 100.0)
}

proagent_sdk::export!(Filesystem);

#[cfg(test)]
mod tests;
