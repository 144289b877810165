//! Has the disk checked before an answer says that something is not there. The system does not
//! report every write, and a model that hears "no references" may delete the code.
//!
//! A denial is known by what the answer lacks, and not by its wording, which is a plugin's own.

use proagent_base::answer::{Answer, Code, Snippet};
use proagent_base::error::Result;
use proagent_base::facts::ReferenceKind;

use crate::host::{Host, Navigation, Query, Remote};

/// A search is less sure than this of anything but a definition, a file or text word for word.
const SURE: f64 = 0.85;

pub fn retrieve(host: &Host, query: &Query) -> Result<Vec<Answer>> {
    // Of uncommitted changes, any edit that was missed would be passed off as none.
    if query.navigation == Some(Navigation::Impact) && query.task.trim().is_empty() {
        return host.retrieve_while_checking(query);
    }
    host.retrieve_checked(query, |outcome| match outcome {
        // A service is asked only once.
        _ if query.remote == Remote::Only => false,
        Ok(answers) => {
            // One framework may well have nothing on what another has found.
            let is_found = |it: &Answer| !denies(it, query) && shows(it, &query.task);
            answers.iter().any(|it| denies(it, query)) && !answers.iter().any(is_found)
        }
        // A scope may be said not to exist.
        Err(_) => !query.scopes.is_empty(),
    })
}

fn denies(answer: &Answer, query: &Query) -> bool {
    let snippets = &answer.snippets;
    let has = |code| answer.diagnostics.iter().any(|it| it.code == code);
    match query.navigation {
        // A plugin may refuse a path that it cannot find. No other failure is about the files.
        _ if snippets.is_empty() => !answer.failed() || has(Code::PluginError),
        // A definition that stands alone says that nothing uses it.
        Some(Navigation::References) => {
            let name = last_word(&query.task);
            snippets.len() == 1 || snippets.iter().all(|it| is_in_definition_of(it, name))
        }
        // A change without a caller may be taken to affect nothing.
        Some(Navigation::Impact) => !snippets
            .iter()
            .any(|it| matches!(it.role, Some(ReferenceKind::Call | ReferenceKind::Use))),
        // Its snippets are other definitions than the one that was asked for.
        Some(Navigation::Callees) => false,
        // What is offered in place of the thing asked for comes with a warning.
        Some(_) => has(Code::Warning) && is_about_another(snippets, &query.task),
        None => {
            let is_sure = snippets.iter().any(|it| it.confidence >= SURE);
            // An unsure answer to a question warns too, and denies nothing.
            let task = query.task.trim();
            let is_literal =
                !task.contains(char::is_whitespace) || task.starts_with(['"', '`', '\'']);
            is_literal && has(Code::Warning) && !(is_sure && shows(answer, &query.task))
        }
    }
}

/// Whether an answer has the very name or text that was asked for, in a real file.
fn shows(answer: &Answer, task: &str) -> bool {
    let task = task.trim();
    let has_it = |text: &str| {
        if task.contains(char::is_whitespace) {
            text.contains(task.trim_matches(['"', '`']))
        } else {
            words(text).any(|word| word == last_word(task))
        }
    };
    answer.snippets.iter().any(|it| it.verified && (has_it(&it.text) || has_it(&it.path)))
}

/// Whether code was found for only part of a target, as when `Cart.total` brings `Order.total`.
fn is_about_another(snippets: &[Snippet], target: &str) -> bool {
    let has_word = |it: &Snippet, word: &str| {
        let name = it.symbol.as_ref().map_or("", |symbol| &symbol.name);
        [name, &it.path, &it.text].into_iter().flat_map(words).any(|own| own == word)
    };
    // A path's folders may lie above the project, and a line's number need not be in its text.
    let file_or_name = target.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut names = words(file_or_name).filter(|word| !word.starts_with(char::is_numeric));
    snippets.iter().all(|it| it.verified)
        && names.any(|word| !snippets.iter().any(|it| has_word(it, word)))
}

fn is_in_definition_of(snippet: &Snippet, name: &str) -> bool {
    snippet.symbol.as_ref().is_some_and(|symbol| last_word(&symbol.name) == name)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A name without what qualifies it.
fn last_word(name: &str) -> &str {
    words(name).next_back().unwrap_or_default()
}
