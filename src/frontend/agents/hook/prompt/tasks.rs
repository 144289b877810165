//! Decides what to ask about a prompt, and which answers are strong enough to be passed on.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use proagent_base::answer::{Answer, Snippet};
use proagent_base::facts::SnippetKind;
use proagent_code::paths::is_prose;
use proagent_code::search::citations::{Mention, mentions};
use proagent_code::search::task::classify;
use proagent_code::search::words;
use regex::Regex;

use super::words::{is_chore, is_errand, subject_words};
use crate::frontend::agents::Agent;
use crate::host::{Accepted, Query};

/// A longer prompt is read only this far. What is asked comes before what is pasted.
const MAX_PROMPT_BYTES: usize = 8000;

/// The most names, paths and quotations of one prompt that are looked up by themselves.
const MAX_POINTERS: usize = 4;

/// A prompt without those needs this many words that are neither filler nor chores.
const MIN_SUBJECT_WORDS: usize = 2;

/// The text that one task may bring. Headings and line numbers add about a third.
const TASK_BYTES: u32 = 2500;

/// The confidence in a definition, a file or a text that it found word for word.
const SURE: f64 = 0.85;

/// The confidence from which a ranked answer's passages are given. Below it, only their names are.
const SURE_OF_RANKING: f64 = 0.6;

/// Prose has any two or three words by chance.
const MAX_PHRASE_WORDS: usize = 3;

/// The least confidence in a snippet of a framework that states no facts.
const MIN_FOR_OTHERS: f64 = 0.5;

/// Text in backticks or quotes.
static MARKED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"`([^`\n]{2,200})`|["“]([^"”\n]{8,300})["”]"#).expect("the pattern is valid")
});

/// What an agent puts into a prompt itself, such as the report of a task that ran in the background.
static NOTICE: LazyLock<Regex> = LazyLock::new(|| {
    let tag = r"(?:[a-z]+[-_](?:notification|reminder|message)|(?:local-command|bash)-[a-z]+|turn_aborted|environment_context)";
    Regex::new(&format!(r"(?s)<{tag}(?: [^>]*)?>.*?(?:</{tag}>|$)")).expect("the pattern is valid")
});

/// A prompt that may be about the project's code.
pub struct Prompt {
    text: String,
    pointers: Vec<Task>,
    /// How many different words it has that are neither filler nor chores.
    subject_words: usize,
}

#[derive(Clone)]
pub struct Task {
    text: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A word that is spelled like code, as `GitHub` is too. Only its definition counts.
    Name,
    /// A path, or text that the user marked as code or quoted.
    Marked,
    /// The prompt as a question or a report.
    Ranked,
    /// The prompt, for a framework that a clone may have listed. Some answer every task with the
    /// project's rules, so a snippet must also have the prompt's words.
    Listed,
}

impl Prompt {
    /// None for a prompt that only steers the agent.
    pub fn read(text: &str, agent: Agent) -> Option<Self> {
        // Gemini CLI puts what other hooks have added before the user's words.
        let text = text.rsplit_once("</hook_context>").map_or(text, |(_, own)| own).trim();
        let unquoted = if agent == Agent::Opencode { as_typed_for_opencode(text) } else { None };
        let text = unquoted.as_deref().unwrap_or(text);
        let text = NOTICE.replace_all(text, "");
        let text = text[..text.floor_char_boundary(MAX_PROMPT_BYTES)].trim();
        let pointers = pointers(text);
        let subject_words = if is_errand(text) { 0 } else { subject_words(text).len() };
        let is_about_something = subject_words >= MIN_SUBJECT_WORDS || !pointers.is_empty();
        is_about_something.then(|| Self { text: text.into(), pointers, subject_words })
    }

    /// What to ask a framework, the surest first.
    pub fn tasks_for(&self, framework: &Accepted) -> Vec<Task> {
        if framework.is_listed() && !framework.is_default() {
            return vec![Task { text: self.text.clone(), kind: Kind::Listed }];
        }
        let question = if framework.is_default() {
            (self.subject_words >= MIN_SUBJECT_WORDS).then(|| self.question())
        } else {
            // It may make sense of words that the built-in search would only be misled by.
            Some(Task { text: self.text.clone(), ..self.question() })
        };
        self.pointers.iter().cloned().chain(question).collect()
    }

    fn question(&self) -> Task {
        let is_report = classify(&self.text).is_report;
        let mut text = self.text.clone();
        if !is_report && !text.contains('\n') {
            // "Fix this and run the tests" would otherwise lead to the files that run tests.
            let is_kept =
                |word: &&str| !is_chore(word.trim_matches(|c: char| !c.is_alphanumeric()));
            text = text.split_whitespace().filter(is_kept).collect::<Vec<_>>().join(" ");
        }
        Task { text, kind: Kind::Ranked }
    }
}

/// `opencode run` puts the whole prompt in quotes, and a backslash before each quote within it. None
/// for a prompt that did not come that way.
fn as_typed_for_opencode(text: &str) -> Option<String> {
    let inner = text.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.replace("\\\"", "").contains('"')).then(|| inner.replace("\\\"", "\""))
}

/// The names, paths and quotations in a prompt that are likeliest to be the project's, in its order.
fn pointers(text: &str) -> Vec<Task> {
    let mut found = IndexMap::new();
    for (text, kind) in candidates(text) {
        if !subject_words(text).is_empty() {
            found.entry(text).or_insert(kind);
        }
    }
    // A short word with only a capital inside it is often a brand, such as `macOS`.
    let may_be_brand =
        |text: &str| found[text] == Kind::Name && text.chars().all(char::is_alphanumeric);
    let mut likeliest: Vec<&str> = found.keys().copied().collect();
    likeliest.sort_by_key(|text| may_be_brand(text).then_some(Reverse(text.len())));
    likeliest.truncate(MAX_POINTERS);
    found.retain(|text, _| likeliest.contains(text));
    found.into_iter().map(|(text, kind)| Task { text: text.into(), kind }).collect()
}

/// What the user has marked, and the paths and names that stand between.
fn candidates(text: &str) -> Vec<(&str, Kind)> {
    let with_kind = |mention| match mention {
        Mention::Path(path) => (path, Kind::Marked),
        Mention::Name(name) => (name, Kind::Name),
    };
    let mut found = Vec::new();
    let mut done = 0;
    for captures in MARKED.captures_iter(text) {
        let (_, [marked]) = captures.extract();
        found.extend(mentions(&text[done..captures.get_match().start()]).map(with_kind));
        found.push((marked.trim(), Kind::Marked));
        done = captures.get_match().end();
    }
    found.extend(mentions(&text[done..]).map(with_kind));
    found
}

impl Task {
    pub fn to_query(&self) -> Query {
        Query { max_bytes: TASK_BYTES, ..Query::new(&self.text) }
    }

    /// `answer` with only the snippets that are worth the model's attention.
    pub fn keep_strong(&self, mut answer: Answer) -> Answer {
        let best = answer.snippets.first().map_or(0.0, |snippet| snippet.confidence);
        let words = subject_words(&self.text);
        // A long file has the words apart by chance, and prose has any two or three.
        let has_words_together = answer.snippets.iter().any(|it| {
            count_words(it, &words) >= MIN_SUBJECT_WORDS
                && (words.len() > MAX_PHRASE_WORDS || !is_prose(&it.path))
        });
        answer.snippets.retain(|it| match self.kind {
            _ if it.text.trim().is_empty() => false,
            Kind::Listed => {
                it.confidence >= MIN_FOR_OTHERS
                    && count_words(it, &words) >= MIN_SUBJECT_WORDS.min(words.len())
            }
            // Without facts, only its own confidence in an answer to the whole prompt tells anything.
            Kind::Ranked if it.kind.is_none() => it.confidence >= MIN_FOR_OTHERS,
            Kind::Ranked => has_words_together,
            Kind::Name => it.confidence >= SURE && it.kind == Some(SnippetKind::Definition),
            Kind::Marked => it.confidence >= SURE && it.kind.is_some(),
        });
        if self.kind == Kind::Ranked {
            answer.snippets = quoted_or_named(answer.snippets, best);
        }
        answer
    }
}

/// The passages that are sure, and then all the rest as candidates, grouped by file.
fn quoted_or_named(snippets: Vec<Snippet>, best: f64) -> Vec<Snippet> {
    let (mut kept, mut named) = (Vec::new(), IndexMap::<String, Vec<Snippet>>::new());
    for snippet in snippets {
        let is_close = best >= SURE_OF_RANKING && snippet.confidence >= 0.8 * best;
        let is_passage = snippet.kind != Some(SnippetKind::RunnerUp) && snippet.text.contains('\n');
        if snippet.kind.is_none() || snippet.confidence >= SURE || is_passage && is_close {
            kept.push(snippet);
        } else if let Some(candidate) = as_candidate(snippet) {
            let of_file = named.entry(candidate.path.clone()).or_default();
            if of_file.iter().all(|it| it.symbol != candidate.symbol) {
                of_file.push(candidate);
            }
        }
    }
    kept.extend(named.into_values().flatten());
    kept
}

/// Only the name of the definition that a snippet is in.
fn as_candidate(mut snippet: Snippet) -> Option<Snippet> {
    let symbol = snippet.symbol.as_ref()?;
    (snippet.text, snippet.start) = (symbol.name.clone(), Some(symbol.lines[0]));
    snippet.kind = Some(SnippetKind::RunnerUp);
    Some(snippet)
}

/// How many of `wanted` stand in a snippet or its path, in any of their forms.
fn count_words(snippet: &Snippet, wanted: &BTreeSet<String>) -> usize {
    let stems = |text: &str| words::split(text).into_iter().map(|word| word.stem);
    let present = BTreeSet::from_iter(stems(&snippet.path).chain(stems(&snippet.text)));
    wanted.iter().filter(|word| stems(word).all(|stem| present.contains(&stem))).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn searches_of(prompt: &Prompt) -> Vec<Task> {
        let question = (prompt.subject_words >= MIN_SUBJECT_WORDS).then(|| prompt.question());
        prompt.pointers.iter().cloned().chain(question).collect()
    }

    fn searches(prompt: &str) -> Vec<String> {
        searches_for(Agent::Claude, prompt)
    }

    fn searches_for(agent: Agent, prompt: &str) -> Vec<String> {
        let tasks = Prompt::read(prompt, agent).map(|it| searches_of(&it)).unwrap_or_default();
        tasks.into_iter().map(|task| task.text).collect()
    }

    #[test]
    fn steering_is_not_searched_for() {
        for prompt in ["y", "OK, go ahead", "Commit this.", "run `git status` again", "/review 12"]
        {
            assert_eq!(searches(prompt), [""; 0], "{prompt}");
        }
    }

    #[test]
    fn quotations_at_both_ends_stay_quotations() {
        let typed = r#""card was declined" appears instead of "card has expired""#;
        let wrapped = format!("{typed:?}");
        for (agent, prompt) in
            [(Agent::Claude, typed), (Agent::Opencode, typed), (Agent::Opencode, &wrapped)]
        {
            assert_eq!(searches_for(agent, prompt)[..2], ["card was declined", "card has expired"]);
        }
    }

    #[test]
    fn brands_do_not_crowd_out_names() {
        let found = searches("On GitHub, macOS, iOS and iPadOS, lateFees calls `tax` and add_up");
        assert_eq!(found[..4], ["GitHub", "lateFees", "tax", "add_up"]);
    }

    #[test]
    fn names_paths_and_quotations_are_looked_up_by_themselves() {
        let found =
            searches("Does src/pay.py:12 call Charge.settle, e.g. for \"card was declined\"?");
        assert_eq!(found[..3], ["src/pay.py:12", "Charge.settle", "card was declined"]);
        assert_eq!(
            searches("fix the invoice rounding and run tests"),
            ["the invoice rounding and"]
        );
    }
}
