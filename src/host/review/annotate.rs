//! Adds what the host knows of each verified snippet: the definition that it starts in, and which of
//! its lines match the task.

use std::time::Duration;

use indexmap::IndexMap;
use proagent_base::answer::{Answer, Code, Diagnostic, Snippet, Symbol};
use proagent_base::facts::SnippetKind;
use proagent_base::text::one_line;
use proagent_code::Snapshot;
use proagent_code::search::marks;
use proagent_code::syntax::ParsedFile;
use proagent_view::Scopes;

use crate::host::Query;
use crate::plugin::sandbox::Deadline;

/// The most that is parsed for one query's answers, beyond which snippets go without a symbol.
const MAX_BYTES: usize = 24 << 20;
const MAX_NAME_BYTES: usize = 200;

pub fn annotate(answers: &mut [Answer], snapshot: &Snapshot, query: &Query, timeout: Duration) {
    let _span = tracing::debug_span!("annotate").entered();
    let is_search = query.navigation.is_none();
    let snippets = answers.iter_mut().flat_map(|answer| &mut answer.snippets);
    let mut verified: Vec<&mut Snippet> = snippets.filter(|snippet| snippet.verified).collect();
    if is_search && !verified.is_empty() {
        mark_lines(&mut verified, snapshot, &query.task);
    }

    let mut by_file: IndexMap<String, Vec<&mut Snippet>> = IndexMap::new();
    for snippet in verified {
        by_file.entry(snippet.path.clone()).or_default().push(snippet);
    }
    // A search's lists of lines need no names, and would double the files to parse.
    let needs_name = |it: &&mut Snippet| it.text.contains('\n') || may_be_candidate(it);
    by_file.retain(|_, snippets| !is_search || snippets.iter().any(needs_name));
    let mut sources = Vec::new();
    let mut bytes = 0;
    for path in by_file.keys() {
        let Some(text) = snapshot.search.text(path) else { continue };
        bytes += text.len();
        if bytes > MAX_BYTES {
            break;
        }
        sources.push((path.clone(), text));
    }
    if sources.is_empty() {
        return;
    }
    let deadline = Deadline::default();
    let _running = deadline.start(timeout, Diagnostic::new(Code::Timeout, "parsing took too long"));
    let files = match is_search {
        true => snapshot.syntax.parse_skeletons(sources, &deadline),
        false => snapshot.syntax.parse(sources, &deadline),
    };
    for file in files {
        name_definitions(&file, &mut by_file[&file.path]);
    }
}

/// Whether a snippet may be just the name of a definition, which is offered for reading.
fn may_be_candidate(snippet: &Snippet) -> bool {
    snippet.kind == Some(SnippetKind::RunnerUp)
}

/// Marks the lines that the task points to, or else those that have its words.
fn mark_lines(snippets: &mut [&mut Snippet], snapshot: &Snapshot, task: &str) {
    // Listing the files would be the slowest part of a query that has not needed to.
    let cited =
        snapshot.view.is_listed().then(|| snapshot.search.citations(task, &Scopes::default()));
    let cited = cited.unwrap_or_default();
    let is_one_word = !task.trim().contains(char::is_whitespace);
    let texts: Vec<&str> = snippets.iter().map(|snippet| snippet.text.as_str()).collect();
    let by_words = marks::matching_lines(task, &texts);
    for (snippet, by_words) in snippets.iter_mut().zip(by_words) {
        let of_file: Vec<_> = cited.iter().filter(|it| it.path == snippet.path).collect();
        let is_cited = |line: u32| of_file.iter().any(|it| it.lines == Some([line, line]));
        let indexes = (0..snippet.text.lines().count()).zip(snippet.start.unwrap_or(1)..);
        let marks: Vec<usize> =
            indexes.filter(|(_, line)| is_cited(*line)).map(|it| it.0).collect();
        let is_only_a_place = is_one_word && !of_file.is_empty();
        snippet.marks = if marks.is_empty() && !is_only_a_place { by_words } else { marks };
    }
}

fn name_definitions(file: &ParsedFile, snippets: &mut [&mut Snippet]) {
    let lines = file.lines();
    for snippet in snippets {
        let text = snippet.text.trim_start();
        let blank_lines = snippet.text[..snippet.text.len() - text.len()].matches('\n').count();
        let number = snippet.start.unwrap_or(1) + blank_lines as u32;
        let named = may_be_candidate(snippet).then(|| file.definitions_at(&[number]));
        let named = named.into_iter().flatten().rfind(|it| it.name == snippet.text);
        // A skeleton has only a blank where the line is inside a function.
        let column = lines.text(number).find(text.lines().next().unwrap_or_default());
        let offset = lines.start(number) + column.unwrap_or(0);
        let definition = named.or_else(|| file.definition_from(offset, &lines));
        snippet.symbol = definition.map(|it| {
            let name = one_line(&it.qualified_name, MAX_NAME_BYTES);
            Symbol::new(name, it.kind.name(), [it.first, it.last])
        });
    }
}
