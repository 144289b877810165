//! Decides what to ask about a prompt, and which answers are strong enough to be passed on.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

use super::words::{is_chore, subject_words};
use crate::answer::{Answer, Snippet};
use crate::engine::search::is_prose;
use crate::frontend::agents::Agent;
use crate::query::{Accepted, Query};

/// A longer prompt is read only this far. What is asked comes before what is pasted.
const MAX_PROMPT_BYTES: usize = 8000;

/// The most names, paths and quotations of one prompt that are looked up by themselves.
const MAX_POINTERS: usize = 4;

/// A prompt without those needs this many words that are neither filler nor chores.
const MIN_SUBJECT_WORDS: usize = 2;

/// A report has more words than a question, and this many of them are of that kind.
const MAX_QUESTION_WORDS: usize = 30;
const MIN_REPORT_WORDS: usize = 15;

/// The text that one task may bring. Headings and line numbers add about a third.
const TASK_BYTES: u32 = 2500;

/// The search's confidence in a definition, a file or a text that it found word for word.
const SURE: f64 = 0.85;

/// The least confidence in a ranked answer, which is mostly the share of the prompt's words that its best
/// file has. Some file has two or three words by chance, and none has all those of a report.
const MIN_FOR_PHRASE: f64 = 0.7;
const MIN_FOR_QUESTION: f64 = 0.55;
const MIN_FOR_REPORT: f64 = 0.3;
const MAX_PHRASE_WORDS: usize = 3;

/// The least confidence in a snippet of any other framework.
const MIN_FOR_OTHERS: f64 = 0.5;

/// Text in backticks or quotes, or a run of the characters that names and paths have.
static POINTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"`([^`\n]{2,200})`|["“]([^"”\n]{8,300})["”]|[\w$./\\][\w$./\\:#-]*(?:\(\))?"#)
        .expect("the pattern is valid")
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
    /// The prompt as a question or a report, with the least confidence that its answer needs.
    Ranked(f64),
    /// The whole prompt, for a framework that this user has accepted. Its own confidence decides.
    Accepted,
    /// The same, for one that a clone may have listed. Some answer every task with the project's rules,
    /// so a snippet must also have the prompt's words.
    Listed,
}

impl Prompt {
    /// None for a prompt that only steers the agent.
    pub fn read(text: &str, agent: Agent) -> Option<Self> {
        // Gemini CLI puts what other hooks have added before the user's words.
        let text = text.rsplit_once("</hook_context>").map_or(text, |(_, own)| own).trim();
        let unquoted = if agent == Agent::Opencode { as_typed_for_opencode(text) } else { None };
        let text = unquoted.as_deref().unwrap_or(text);
        let text = &text[..text.floor_char_boundary(MAX_PROMPT_BYTES)];
        let (pointers, subject_words) = (pointers(text), subject_words(text).len());
        let is_about_something = subject_words >= MIN_SUBJECT_WORDS || !pointers.is_empty();
        is_about_something.then(|| Self { text: text.into(), pointers, subject_words })
    }

    /// The tasks for the built-in search, the surest first.
    pub fn searches(&self) -> Vec<Task> {
        let is_report = self.text.split_whitespace().nth(MAX_QUESTION_WORDS).is_some();
        let least = match self.subject_words {
            ..MIN_SUBJECT_WORDS => return self.pointers.clone(),
            MIN_SUBJECT_WORDS..=MAX_PHRASE_WORDS => MIN_FOR_PHRASE,
            _ if is_report && self.subject_words >= MIN_REPORT_WORDS => MIN_FOR_REPORT,
            _ => MIN_FOR_QUESTION,
        };
        let mut text = self.text.clone();
        if !is_report && !text.contains('\n') {
            // "Fix this and run the tests" would otherwise lead to the files that run tests.
            let is_kept =
                |word: &&str| !is_chore(word.trim_matches(|c: char| !c.is_alphanumeric()));
            text = text.split_whitespace().filter(is_kept).collect::<Vec<_>>().join(" ");
        }
        self.pointers.iter().cloned().chain([Task { text, kind: Kind::Ranked(least) }]).collect()
    }

    /// The task for any other framework.
    pub fn whole(&self, framework: &Accepted) -> Task {
        let kind = if framework.is_listed() { Kind::Listed } else { Kind::Accepted };
        Task { text: self.text.clone(), kind }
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
    for captures in POINTER.captures_iter(text) {
        let (text, kind) = match captures.get(1).or(captures.get(2)) {
            Some(marked) => (marked.as_str().trim(), Some(Kind::Marked)),
            None => {
                let word = captures.get_match().as_str().trim_end_matches(['.', ':', '-']);
                (word, kind_of_word(word))
            }
        };
        let has_subject = !subject_words(text).is_empty();
        if let Some(kind) = kind.filter(|_| has_subject) {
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

/// None for an ordinary word, a number, a web address or an agent's `/command`.
fn kind_of_word(word: &str) -> Option<Kind> {
    let has_hump = word
        .as_bytes()
        .windows(2)
        .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
    let is_dotted = word.split('.').filter(|piece| piece.len() > 1).count() > 1
        || word.rsplit_once('.').is_some_and(|(stem, _)| stem.len() > 2);
    if word.contains("://") || !word.contains(char::is_alphabetic) {
        None
    } else if word.contains(['/', '\\']) {
        is_dotted.then_some(Kind::Marked)
    } else {
        let is_code = word.contains('_') || word.contains("::") || word.ends_with("()");
        (is_code || has_hump || is_dotted).then_some(Kind::Name)
    }
}

impl Task {
    pub fn to_query(&self) -> Query {
        Query { max_bytes: TASK_BYTES, ..Query::new(&self.text) }
    }

    /// `answer` with only the snippets that are worth the model's attention.
    pub fn keep_strong(&self, mut answer: Answer) -> Answer {
        let best = answer.snippets.first().map_or(0.0, |snippet| snippet.confidence);
        let is_passage = |snippet: &Snippet| snippet.text.contains('\n');
        let is_close =
            |it: &Snippet| it.confidence >= SURE || is_passage(it) && it.confidence >= 0.8 * best;
        let words = subject_words(&self.text);
        // A long file has the words apart by chance, and prose has any two or three.
        let has_words_together = answer.snippets.iter().any(|it| {
            count_words(it, &words) >= MIN_SUBJECT_WORDS
                && (words.len() > MAX_PHRASE_WORDS || !is_prose(&it.path))
        });
        answer.snippets.retain(|it| match self.kind {
            _ if it.text.trim().is_empty() => false,
            Kind::Name => it.confidence >= SURE && self.is_defined_by(it),
            Kind::Marked => it.confidence >= SURE,
            Kind::Ranked(least) => best >= least && has_words_together && is_close(it),
            Kind::Accepted => it.confidence >= MIN_FOR_OTHERS,
            Kind::Listed => {
                it.confidence >= MIN_FOR_OTHERS
                    && count_words(it, &words) >= MIN_SUBJECT_WORDS.min(words.len())
            }
        });
        answer
    }

    /// Whether a snippet is the definition or the file that this task names.
    fn is_defined_by(&self, snippet: &Snippet) -> bool {
        let file = self.text.split(':').next().unwrap_or_default();
        snippet.reason.starts_with("defines ") || snippet.path.rsplit('/').next() == Some(file)
    }
}

/// How many of `words`, which are in lower case, stand in a snippet or its path.
fn count_words(snippet: &Snippet, words: &BTreeSet<String>) -> usize {
    /// The start of a word is the same in most of its forms.
    const STEM_BYTES: usize = 5;
    let text = format!("{} {}", snippet.path, snippet.text).to_lowercase();
    words.iter().filter(|word| text.contains(&word[..word.floor_char_boundary(STEM_BYTES)])).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn searches(prompt: &str) -> Vec<String> {
        searches_for(Agent::Claude, prompt)
    }

    fn searches_for(agent: Agent, prompt: &str) -> Vec<String> {
        let tasks = Prompt::read(prompt, agent).map(|it| it.searches()).unwrap_or_default();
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
