//! `callees`: the definitions that a target calls, and at more depth those that they call.

use std::collections::BTreeSet;

use proagent_sdk::{
    Callee, Calls, Command, Definition, Fact, Kind, Project, Query, Result, Retrieval, Role,
    Snippet, Target, Tie,
};

use crate::answer::{ask_instead, budget, cited};
use crate::target;
use crate::words::{count, list, shortened};

/// No more definitions than this are followed, whatever the depth and the scopes.
const MAX_FOLLOWED: usize = 1500;
const MAX_HEAD_BYTES: usize = 100;

/// Every callee that resolved calls lead to has more than the first, and any other has the second.
const LEAST_SURE: f64 = 0.5;
const UNSURE: f64 = 0.3;

/// Something whose calls are to be listed.
struct Caller {
    target: Target,
    name: String,
    is_test: bool,
}

/// What has been found so far.
#[derive(Default)]
struct Walk {
    snippets: Vec<Snippet>,
    /// The path and the line of each definition that resolved calls have led to.
    seen: BTreeSet<(String, u32)>,
    /// For each unresolved call, the only definition of its name.
    guesses: Vec<Snippet>,
    unresolved: Vec<String>,
    outside: Vec<String>,
    test_doubles: usize,
    problems: BTreeSet<String>,
}

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let mut callers = match first_caller(project, query)? {
        Ok(caller) => vec![caller],
        Err(answer) => return Ok(answer),
    };
    let name = callers[0].name.clone();
    let mut walk = Walk::default();
    let mut unfollowed = 0;
    for level in 0..=query.depth.unwrap_or(0) {
        let shown = walk.snippets.iter().filter(|it| query.covers(&it.path));
        let is_full = shown.map(|it| it.text.len()).sum::<usize>() > query.max_bytes;
        if callers.is_empty() || is_full || walk.seen.len() > MAX_FOLLOWED {
            unfollowed += callers.len();
            break;
        }
        let mut next = Vec::new();
        for part in callers.chunks(100) {
            let all = project.callees(&Vec::from_iter(part.iter().map(|it| it.target.clone())))?;
            unfollowed += part.len() - all.len();
            for (caller, calls) in part.iter().zip(all) {
                next.extend(walk.add(caller, calls, level));
            }
        }
        callers = next;
    }
    Ok(walk.into_answer(query, &name, unfollowed))
}

/// The definition that the task names, or else the statement at the line that it gives.
fn first_caller(
    project: &Project,
    query: &Query,
) -> Result<std::result::Result<Caller, Retrieval>> {
    // The scopes say which callees to list, so the target may be outside them.
    let mut anywhere = query.clone();
    anywhere.scopes.clear();
    let found = match target::resolve(project, query)? {
        Err(_) if !query.scopes.is_empty() => target::resolve(project, &anywhere)?,
        found => found,
    };
    Ok(found.and_then(|found| match (found.place(), &found.pieces[0].definition, found.line) {
        (Some(mut target), Some(it), typed_line) => {
            // The very line matters if it registers a handler.
            if let (Target::Place { line, .. }, Some(typed)) = (&mut target, typed_line) {
                *line = typed;
            }
            Ok(Caller { target, name: it.qualified_name.clone(), is_test: it.is_test })
        }
        (_, definition, line) if line.is_some() || definition.is_some() => {
            let line = line.or(definition.as_ref().map(|it| it.signature_first)).unwrap_or(1);
            let target = Target::Place { path: found.path, name: String::new(), line };
            Ok(Caller { target, name: format!("line {line}"), is_test: false })
        }
        _ => Err(ask_instead(
            "`callees` takes a definition or one line",
            Command::Outline,
            &found.path,
        )),
    }))
}

impl Walk {
    /// Lists what one caller calls. Returns those of them that have calls of their own to follow.
    fn add(&mut self, caller: &Caller, calls: Calls, level: u32) -> Vec<Caller> {
        self.problems.extend(calls.problem);
        let confidence = LEAST_SURE + (1.0 - LEAST_SURE) * 0.8_f64.powi(level.min(100) as i32);
        let confidence = (confidence * 100.0).round() / 100.0;
        let called_by = format!("called by {}", shortened(&caller.name, 60));
        let mut next = Vec::new();
        // What the following implementations implement.
        let mut base = caller.name.clone();
        let (mut called, mut implementations) = (Vec::new(), Vec::new());
        for Callee { name, tie, definition, .. } in calls.callees {
            let Some(definition) = definition else {
                let names =
                    if tie == Tie::Other { &mut self.outside } else { &mut self.unresolved };
                if !names.contains(&name) {
                    names.push(name);
                }
                continue;
            };
            if tie == Tie::Resolved {
                base = definition.qualified_name.clone();
            }
            if tie == Tie::Unresolved {
                self.guesses.push(row(&definition, format!("? {called_by}"), UNSURE));
            } else if tie == Tie::Dispatched && definition.is_test && !caller.is_test {
                self.test_doubles += 1;
            } else if self.seen.insert((definition.path.clone(), definition.signature_first)) {
                if tie == Tie::Resolved {
                    called.push(row(&definition, called_by.clone(), confidence));
                } else {
                    let reason = format!("implements {}", shortened(&base, 60));
                    implementations.push(row(&definition, reason, confidence));
                }
                // Constructing a type runs none of its methods.
                if !matches!(
                    definition.kind,
                    Kind::Class | Kind::Struct | Kind::Enum | Kind::Interface | Kind::Type
                ) {
                    let Definition { qualified_name, is_test, .. } = definition.clone();
                    next.push(Caller {
                        target: Target::from(&definition),
                        name: qualified_name,
                        is_test,
                    });
                }
            }
        }
        // A file's callees stand together, since its path is then printed once.
        let order = Vec::from_iter(called.iter().map(|it| it.path.clone()));
        called.sort_by_cached_key(|it| order.iter().position(|path| *path == it.path));
        self.snippets.extend(called.into_iter().chain(implementations));
        next
    }

    fn into_answer(mut self, query: &Query, name: &str, unfollowed: usize) -> Retrieval {
        for guess in self.guesses {
            let line = guess.lines.as_ref().map_or(0, |it| *it.start());
            if self.seen.insert((guess.path.clone(), line)) {
                self.snippets.push(guess);
            }
        }
        let (wanted, elsewhere): (Vec<_>, Vec<_>) =
            self.snippets.into_iter().partition(|it| query.covers(&it.path));
        let total = wanted.len();
        let mut answer = budget(query).fill_whole(wanted);
        let mut notes = Vec::new();
        if total == 0 && elsewhere.is_empty() {
            notes.push(format!(
                "no call in `{}` was resolved to a definition in the project",
                shortened(name, 100)
            ));
        }
        if answer.snippets.iter().any(|it| it.confidence < LEAST_SURE) {
            notes.push(
                "those marked `?` only have the name of a call that could not be resolved".into(),
            );
        }
        if !self.unresolved.is_empty() {
            let calls = count(self.unresolved.len(), "name");
            notes.push(format!("{calls} could not be resolved: {}", list(self.unresolved, 250)));
        }
        if !self.outside.is_empty() {
            notes.push(format!("local, built in or from outside: {}", list(self.outside, 150)));
        }
        if self.test_doubles > 0 {
            notes.push(format!(
                "not listed: {} in tests",
                count(self.test_doubles, "implementation")
            ));
        }
        if !elsewhere.is_empty() {
            notes.push(format!(
                "not listed: {} outside the scopes",
                count(elsewhere.len(), "callee")
            ));
        }
        if total > answer.snippets.len() {
            notes.push(format!(
                "{} more are not listed; give a scope or a larger budget",
                total - answer.snippets.len()
            ));
        }
        if unfollowed > 0 {
            answer.truncated = true;
            notes.push(format!(
                "the calls of {} were not followed; start from one of those",
                count(unfollowed, "callee")
            ));
        }
        notes.extend(self.problems.into_iter().take(3));
        answer.with_warnings(notes)
    }
}

/// The line on which a definition has its name.
fn row(definition: &Definition, reason: String, confidence: f64) -> Snippet {
    let mut lines = (definition.signature_first..).zip(definition.signature.lines());
    let first = lines.clone().next().unwrap_or((definition.signature_first, ""));
    let (line, head) = lines.find(|(_, text)| text.contains(&definition.name)).unwrap_or(first);
    let head = head.trim();
    // Its type is worth saying, unless its path or its head does.
    let owner = definition.qualified_name.rsplit_once('.').map(|(owner, _)| owner);
    let holder = owner.filter(|it| !head.contains(it) && !definition.path.contains(it));
    let fact =
        Fact::Reference { role: Role::Definition, holder: holder.map(|it| shortened(it, 60)) };
    cited(&definition.path, line..=line, &head[..head.floor_char_boundary(MAX_HEAD_BYTES)], fact)
        .because(reason)
        .with_confidence(confidence)
}
