//! Checks what guests return before anyone sees it: repairs each reply, verifies its text against
//! the files, and fits all replies into one budget.

mod budget;
mod repair;
mod verify;

use std::time::Duration;

use crate::answer::{Answer, Code, Diagnostic};
use crate::engine::view::{Reach, View};
use crate::plugin::sandbox::Retrieval;

/// What running one framework came to.
pub struct Reply {
    pub framework: String,
    pub outcome: Result<Retrieval, Diagnostic>,
    /// The host's own.
    pub notices: Vec<Diagnostic>,
    /// What it could read, it may cite.
    pub reach: Reach,
}

/// A reply on its way to being an answer.
#[derive(Default)]
struct Draft {
    answer: Answer,
    /// For each snippet, the line on which its text really starts, where that is known.
    starts: Vec<Option<u32>>,
    /// The framework's own. They count against the budget for metadata.
    warnings: Vec<String>,
}

pub fn review(
    replies: Vec<Reply>,
    view: &View,
    max_bytes: usize,
    timeout: Duration,
) -> Vec<Answer> {
    let mut drafts: Vec<Draft> = Vec::new();
    for Reply { framework, outcome, notices, reach } in replies {
        let mut draft = match outcome {
            Ok(retrieval) => repair::repair(retrieval, view, reach, max_bytes, timeout),
            Err(failure) => Draft {
                answer: Answer { diagnostics: vec![failure], ..Answer::default() },
                ..Draft::default()
            },
        };
        draft.answer.framework = framework;
        draft.answer.diagnostics.extend(notices);
        drafts.push(draft);
    }
    budget::fit(&mut drafts, max_bytes);
    drafts.into_iter().map(finish).collect()
}

fn finish(Draft { mut answer, mut warnings, .. }: Draft) -> Answer {
    answer.total_bytes = answer.snippets.iter().map(|snippet| snippet.text.len()).sum();
    let is_explained = answer.diagnostics.iter().any(|it| it.code != Code::Skipped);
    if answer.snippets.is_empty() && warnings.is_empty() && !is_explained {
        warnings.push(match answer.truncated {
            true => "nothing fits in the budget; raise it with `--max-bytes N`".into(),
            false => "found nothing for this task".into(),
        });
    }
    answer
        .diagnostics
        .extend(warnings.into_iter().map(|warning| Diagnostic::new(Code::Warning, warning)));
    answer
}
