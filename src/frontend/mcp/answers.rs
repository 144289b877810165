//! Puts a query to each of the client's projects, and makes one result of their answers.

use std::path::Path;

use proagent_base::answer::{Answer, Snippet};
use proagent_base::error::Result;
use proagent_base::storage::canonical_or_planned;

use super::denials;
use super::projects::Workspace;
use super::tools::REMOTE_CONTEXT;
use crate::frontend::page::{Page, is_on_page, is_silent};
use crate::frontend::text_output::TextBuffer;
use crate::frontend::wording::Reader;
use crate::host::{Host, Navigation, Query, Remote};

/// How often a query is put with a smaller budget, to make its result fit.
const MAX_RETRIES: usize = 4;

/// A project is shown only if its best snippet has this share of the best one's confidence.
const MIN_SHARE: f64 = 0.6;

pub struct Asking {
    pub query: Query,
    pub max_result_bytes: Option<usize>,
    /// What to say after the answer.
    pub note: Option<String>,
}

/// One project's answers.
struct Part<'a> {
    host: &'a Host,
    /// The query's scopes that are for this project.
    scopes: Vec<String>,
    answers: Vec<Answer>,
}

pub fn ask(workspace: &Workspace, asking: &Asking) -> Result<String> {
    let mut query = asking.query.clone();
    let wanted = asking.query.max_bytes as usize;
    if let Some(limit) = asking.max_result_bytes {
        // Headings and line numbers add about a third.
        query.max_bytes = wanted.min(limit * 7 / 10) as u32;
    }
    let (mut parts, mut notes) = ask_each(workspace, &query)?;
    notes.extend(asking.note.clone());
    let has_headings = workspace.hosts.len() > 1;
    let mut text = write(&parts, asking, has_headings, &notes);
    // A service is asked only once.
    let retries = if query.remote == Remote::Only { 0 } else { MAX_RETRIES };
    for _ in 0..retries {
        let answers = parts.iter().flat_map(|part| &part.answers);
        let used: usize = answers.map(|answer| answer.total_bytes).sum();
        let limit = asking.max_result_bytes.unwrap_or(usize::MAX);
        let budget = if used > wanted {
            wanted / parts.len()
        } else if text.len() > limit {
            used.min(query.max_bytes as usize) * (limit * 9 / 10) / text.len()
        } else {
            break;
        };
        query.max_bytes = budget as u32;
        for part in &mut parts {
            part.answers =
                part.host.retrieve(&Query { scopes: part.scopes.clone(), ..query.clone() })?;
        }
        text = write(&parts, asking, has_headings, &notes);
    }
    Ok(text)
}

/// The parts that are worth showing, the best first, and a note on each project that has none.
fn ask_each<'a>(workspace: &'a Workspace, query: &Query) -> Result<(Vec<Part<'a>>, Vec<String>)> {
    let mut parts = Vec::new();
    let mut failures = Vec::new();
    let asked = projects_to_ask(workspace, query);
    let is_for_all = asked.len() == workspace.hosts.len();
    for (host, scopes) in asked {
        match denials::retrieve(host, &Query { scopes: scopes.clone(), ..query.clone() }) {
            Ok(answers) => parts.push(Part { host, scopes, answers }),
            Err(error) => failures.push((host, error)),
        }
    }
    if parts.is_empty() {
        return Err(failures.remove(0).1);
    }
    let mut notes = if is_for_all { workspace.unsearched.clone() } else { Vec::new() };
    for (host, error) in failures {
        notes.push(format!("`{}` was not searched: {error}", host.root().display()));
    }
    parts.sort_by(|a, b| b.confidence().total_cmp(&a.confidence()));
    let least = if query.navigation.is_some() { 0.0 } else { parts[0].confidence() * MIN_SHARE };
    let shown =
        1 + parts[1..].iter().take_while(|part| part.confidence() >= least.max(0.0)).count();
    notes.extend(parts.split_off(shown).iter().map(Part::summary));
    Ok((parts, notes))
}

/// The projects that a query is for, each with its scopes. An absolute path is for the one that holds it.
fn projects_to_ask<'a>(workspace: &'a Workspace, query: &Query) -> Vec<(&'a Host, Vec<String>)> {
    let holder = |path: &str| {
        let real = Path::new(path).is_absolute().then(|| canonical_or_planned(Path::new(path)))?;
        let holders = workspace.hosts.iter().filter(|host| real.starts_with(host.root()));
        holders.max_by_key(|host| host.root().as_os_str().len())
    };
    if let Some(host) = holder(&query.task).filter(|_| query.navigation.is_some()) {
        return vec![(host, query.scopes.clone())];
    }
    if query.remote == Remote::Only && workspace.hosts.iter().any(Host::has_remote_frameworks) {
        let granted = workspace.hosts.iter().filter(|host| host.has_remote_frameworks());
        return granted.map(|host| (host, Vec::new())).collect();
    }
    let mut asked = Vec::new();
    for host in &workspace.hosts {
        let mut scopes = query.scopes.clone();
        scopes.retain(|scope| holder(scope).is_none_or(|it| it.root() == host.root()));
        if query.scopes.is_empty() || !scopes.is_empty() {
            asked.push((host, scopes));
        }
    }
    asked
}

impl Part<'_> {
    fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        self.answers.iter().flat_map(|answer| &answer.snippets)
    }

    /// That of its best snippet, and below zero if it has none.
    fn confidence(&self) -> f64 {
        self.snippets().map(|snippet| snippet.confidence).fold(-1.0, f64::max)
    }

    /// What to say of a part that is not shown.
    fn summary(&self) -> String {
        let root = self.host.root().display();
        if self.snippets().next().is_some() {
            format!("`{root}` has weaker matches; give that path in `scopes` to see them")
        } else if self.answers.iter().any(Answer::failed) {
            format!("`{root}` was not fully searched; give that path in `scopes` to see why")
        } else {
            format!("nothing was found in `{root}`")
        }
    }
}

fn write(parts: &[Part], asking: &Asking, has_headings: bool, notes: &[String]) -> String {
    let mut out = TextBuffer::default();
    let query = &asking.query;
    for part in parts {
        if has_headings {
            out.line("");
            out.line(&format!("In `{}`:", part.host.root().display()));
        }
        let mut page = Page::new(&mut out, query.navigation);
        for mut answer in part.answers.iter().filter(|it| !is_silent(it, &part.answers)).cloned() {
            Reader::Model.reword(&mut answer.diagnostics);
            page.show(&answer);
            for rest in answer.diagnostics.iter().filter(|it| !is_on_page(query.navigation, it)) {
                page.remark(&rest.code.to_string(), &rest.message);
            }
        }
    }
    for note in notes.iter().chain(&calls_for_the_rest(parts, asking)) {
        out.field("note", note);
    }
    out.to_plain().trim().into()
}

/// How to get what a partial answer leaves out.
fn calls_for_the_rest(parts: &[Part], asking: &Asking) -> Vec<String> {
    let mut notes = Vec::new();
    let query = &asking.query;
    let is_search = query.navigation.is_none();
    let mut snippets =
        parts.iter().flat_map(Part::snippets).filter(|it| is_search && it.text.contains('\n'));
    if let Some(target) = snippets.find_map(rest_of_definition) {
        notes.push(format!("`read` gives the rest of a definition, as with the target `{target}`"));
    }
    // A framework that says how to read the rest has said it better.
    let is_open = |answer: &Answer| {
        answer.truncated && answer.follow_ups.iter().all(|it| it.command != "read")
    };
    if parts.iter().flat_map(|part| &part.answers).any(is_open) {
        let search = if query.remote == Remote::Only { REMOTE_CONTEXT } else { "context" };
        let tool = query.navigation.map_or(search, Navigation::command);
        let depth = query.depth.unwrap_or(0);
        let max_bytes = query.max_bytes;
        // These also stop at a number of entries, which depth raises.
        let is_counted = query.remote == Remote::Only
            || matches!(
                query.navigation,
                Some(Navigation::Read | Navigation::History | Navigation::Impact)
            );
        let how = match asking.max_result_bytes {
            None if is_counted => format!("`depth` above {depth} and `maxBytes` above {max_bytes}"),
            None => format!("narrower `scopes`, or with `maxBytes` above {max_bytes}"),
            // This client would not pass on a longer result.
            Some(_) if is_counted => format!("`depth` above {depth}, or a narrower target"),
            Some(_) => "narrower `scopes`".into(),
        };
        notes.push(format!("this is not all; call `{tool}` again with {how}"));
    }
    notes
}

/// The target that reads all of the definition of which `snippet` is only a part.
fn rest_of_definition(snippet: &Snippet) -> Option<String> {
    let ([first, last], [start, end]) = (snippet.symbol.as_ref()?.lines, snippet.lines?);
    (start > first || end < last).then(|| format!("{}:{first}-{last}", snippet.path))
}
