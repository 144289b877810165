//! Shows the commits that the host ranks best.

use proagent_sdk::{Commit, CommitMatch, Project, Query, Result, Retrieval, Snippet, Task};

use crate::log::{headline, nothing, recent_commits, rounded, short_id, wanted};

/// The fewest bytes for a commit: its subject and a few paths. When the budget is tighter, fewer
/// commits share it.
const MIN_SHARE: usize = 300;

/// The bytes for one commit at depth 0, so that a long message cannot crowd out the others.
const USUAL_BYTES: usize = 900;

/// More of a message than any depth shows.
const MAX_MESSAGE_BYTES: usize = 64 << 10;

/// The files listed for one commit at depth 0.
const USUAL_FILES: usize = 8;

/// The most files that the host lists for one commit.
const MAX_LISTED_FILES: usize = 1000;

/// The share of the best score that a match needs. Anything weaker is noise.
const MIN_RELATIVE_SCORE: f64 = 0.35;

/// The share of a question's words, and of a report's, that a commit must account for. The best of
/// some commits that each share one word with the task is still no evidence.
const MIN_COVERAGE_OF_QUESTION: f64 = 0.4;
const MIN_COVERAGE_OF_REPORT: f64 = 0.15;

const MAX_NAMED_TERMS: usize = 6;

pub fn find(project: &Project, query: &Query) -> Result<Retrieval> {
    let mut found = project.search_commits(&query.task, &query.scopes, wanted(query))?;
    let task = project.classify(&query.task)?;
    found.retain(|it| is_supported(it, &task));
    let best = found.first().map_or(0.0, |best| best.score);
    let explain = |it: &CommitMatch| {
        let reason =
            format!("matched: {}", it.terms[..it.terms.len().min(MAX_NAMED_TERMS)].join(", "));
        // A commit tells of the past, so it is never as sure as the code itself.
        let confidence = rounded(0.85 * it.coverage * (it.score / best).sqrt());
        show(&it.commit, &it.terms, query).because(reason).with_confidence(confidence)
    };
    let strong = found.iter().filter(|it| it.score >= best * MIN_RELATIVE_SCORE);
    let mut snippets: Vec<Snippet> = strong.map(explain).collect();
    if snippets.is_empty() && !query.scopes.is_empty() {
        let recent = |commit: &Commit| {
            show(commit, &[], query).because("a recent change in scope").with_confidence(0.1)
        };
        let commits = recent_commits(project, &query.scopes, wanted(query), MAX_MESSAGE_BYTES)?;
        snippets = commits.iter().map(recent).collect();
    }
    if snippets.is_empty() {
        return Ok(nothing("no commit matches the task"));
    }
    let all = snippets.len();
    let affordable = (query.max_bytes / MIN_SHARE).max(1);
    snippets.truncate(affordable);
    let mut answer = Retrieval::share(snippets, query.max_bytes);
    answer.truncated |= all > affordable;
    Ok(answer)
}

/// Whether a commit has enough of the task. It must have a name of several parts whole, though in any style.
fn is_supported(found: &CommitMatch, task: &Task) -> bool {
    let folded = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let bare = task.name.as_ref().and_then(|it| it.rsplit(['.', ':', '#']).next());
    let has_parts = |it: &&str| it.contains('_') || it.chars().skip(1).any(char::is_uppercase);
    if let Some(name) = bare.filter(has_parts).map(folded) {
        let Commit { message, paths, .. } = &found.commit;
        return paths.iter().chain([message]).any(|it| folded(it).contains(&name));
    }
    found.coverage >= if task.is_report { MIN_COVERAGE_OF_REPORT } else { MIN_COVERAGE_OF_QUESTION }
}

/// A commit as a snippet. The files come before the body, so that a cut from the end keeps them.
fn show(commit: &Commit, terms: &[String], query: &Query) -> Snippet {
    let detail = 1 + query.depth.unwrap_or(0).min(9) as usize;
    let mut paths: Vec<&String> = commit.paths.iter().collect();
    let terms: Vec<String> = terms.iter().map(|term| term.to_lowercase()).collect();
    paths.sort_by_cached_key(|path| {
        let folded = path.to_lowercase();
        (!query.covers(path), !terms.iter().any(|term| folded.contains(term)))
    });
    let mut lines = vec![headline(commit)];
    lines.extend(paths.iter().take(USUAL_FILES * detail).map(|path| format!("  {path}")));
    if let Some(more @ 1..) = paths.len().checked_sub(USUAL_FILES * detail) {
        let is_cut = paths.len() == MAX_LISTED_FILES;
        lines.push(format!("  and {}{more} more", if is_cut { "at least " } else { "" }));
    }
    let mut snippet = Snippet::new(format!("git:commit:{}", short_id(commit)), lines.join("\n"));
    let head_bytes = snippet.text.len();
    if let Some((_, body)) = commit.message.split_once('\n') {
        snippet.text = format!("{}\n\n{}", snippet.text, body.trim());
    }
    snippet.truncate(head_bytes.max(USUAL_BYTES * detail));
    snippet.provenance = vec!["git".into(), commit.id.clone()];
    snippet
}
