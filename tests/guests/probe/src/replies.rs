//! Replies made to order: the task `reply` followed by a JSON [`Order`], or `query` for an echo.

use proagent_sdk::{Command, Fact, FollowUp, Query, Result, Retrieval, Role, Snippet};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Order {
    snippets: Vec<SnippetOrder>,
    warnings: Vec<String>,
    /// Each is what is missing, and the target to `read`.
    follow_ups: Vec<[String; 2]>,
    /// How many times to repeat the snippets and the warnings.
    copies: Option<usize>,
    /// How many times to repeat the text within each reason, provenance item and warning.
    stretch: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SnippetOrder {
    path: String,
    text: String,
    reason: String,
    /// Text, because JSON has no NaN.
    confidence: Option<String>,
    provenance: Vec<String>,
    lines: Option<[u32; 2]>,
    /// `definition`, `runner-up`, or the role of a reference.
    fact: Option<String>,
    holder: Option<String>,
}

pub fn requested(query: &Query) -> Result<Option<Retrieval>> {
    if query.task == "query" {
        return Ok(Some(Retrieval::fill(
            [Snippet::new("probe:outcome", format!("{query:?}"))],
            usize::MAX,
        )));
    }
    let Some(json) = query.task.strip_prefix("reply ") else { return Ok(None) };
    let order: Order = serde_json::from_str(json)?;
    let stretched = |text: &String| text.repeat(order.stretch.unwrap_or(1));
    let mut retrieval = Retrieval::default();
    for _ in 0..order.copies.unwrap_or(1) {
        retrieval.warnings.extend(order.warnings.iter().map(stretched));
        for wanted in &order.snippets {
            let mut snippet =
                Snippet::new(&wanted.path, &wanted.text).because(stretched(&wanted.reason));
            snippet.confidence = wanted.confidence.as_deref().map_or(Ok(0.5), str::parse)?;
            snippet.provenance = wanted.provenance.iter().map(stretched).collect();
            snippet.lines = wanted.lines.map(|[first, last]| first..=last);
            snippet.fact =
                wanted.fact.as_deref().map(|name| fact(name, &wanted.holder)).transpose()?;
            retrieval.snippets.push(snippet);
        }
    }
    for [missing, target] in order.follow_ups {
        retrieval.follow_ups.push(FollowUp::new(missing, Command::Read, target));
    }
    Ok(Some(retrieval))
}

fn fact(name: &str, holder: &Option<String>) -> Result<Fact> {
    let role = match name {
        "definition" => return Ok(Fact::Definition),
        "runner-up" => return Ok(Fact::RunnerUp),
        "call" => Role::Call,
        "implementation" => Role::Implementation,
        "string" => Role::String,
        _ => return Err(format!("there is no fact `{name}`").into()),
    };
    Ok(Fact::Reference { role, holder: holder.clone() })
}
