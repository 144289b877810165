//! Checks what guests return before anyone sees it: repairs each reply, verifies its text against
//! the files, and fits all replies into one budget.

mod annotate;
pub mod budget;
mod repair;
mod verify;

use std::time::Duration;

pub use annotate::annotate;
use proagent_base::answer::{Answer, Code, Diagnostic};
use proagent_base::facts::FollowUp;
use proagent_base::remedy::Remedy;
use proagent_view::{IgnoreOverride, View};

use crate::plugin::Retrieval;

/// One framework's reply, or why there is none.
pub struct Reply {
    pub framework: String,
    pub outcome: Result<Retrieval, Diagnostic>,
    /// The ignored files that it could read, and so may cite.
    pub ignore_override: IgnoreOverride,
}

/// A reply on its way to being an answer.
#[derive(Default)]
struct Draft {
    answer: Answer,
    /// The framework's own. They count against the budget for metadata.
    warnings: Vec<String>,
}

/// `notices_for` gives the host's own notices for each answer, by its position.
pub fn review(
    replies: Vec<Reply>,
    view: &View,
    max_bytes: usize,
    timeout: Duration,
    notices_for: impl Fn(usize, &Answer) -> Vec<Diagnostic>,
) -> Vec<Answer> {
    let _span = tracing::debug_span!("review").entered();
    let mut drafts: Vec<Draft> = Vec::new();
    for Reply { framework, outcome, ignore_override } in replies {
        let mut draft = match outcome {
            Ok(retrieval) => repair::repair(retrieval, view, ignore_override, max_bytes, timeout),
            Err(failure) => Draft {
                answer: Answer::new(String::new(), Vec::new(), vec![failure]),
                ..Draft::default()
            },
        };
        draft.answer.framework = framework;
        let notices = notices_for(drafts.len(), &draft.answer);
        draft.answer.diagnostics.extend(notices);
        drafts.push(draft);
    }
    budget::fit(&mut drafts, max_bytes);
    drafts.into_iter().map(finish).collect()
}

fn finish(Draft { mut answer, warnings, .. }: Draft) -> Answer {
    answer.total_bytes = answer.snippets.iter().map(|snippet| snippet.text.len()).sum();
    let is_explained = !answer.follow_ups.is_empty()
        || answer.diagnostics.iter().any(|it| it.code != Code::Skipped);
    if answer.snippets.is_empty() && warnings.is_empty() && !is_explained {
        answer.diagnostics.push(if answer.truncated {
            Diagnostic::new(Code::Warning, "nothing fits in the budget")
                .with_remedy(Remedy::RaiseBudget)
        } else {
            Diagnostic::new(Code::Warning, "found nothing for this task")
        });
    }
    answer
        .diagnostics
        .extend(warnings.into_iter().map(|warning| Diagnostic::new(Code::Warning, warning)));
    for FollowUp { missing, command, target, .. } in &answer.follow_ups {
        let remedy = Remedy::Call(command, target.clone());
        answer.diagnostics.push(Diagnostic::new(Code::Warning, missing).with_remedy(remedy));
    }
    answer
}
