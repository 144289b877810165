//! Works out which change is meant: the uncommitted one, a range of commits, or some targets.

use proagent_sdk::{Diff, Project, Query, Result, Retrieval};

use super::change::Change;
use crate::MAX_TARGET_BYTES;
use crate::answer::nothing;
use crate::target::{self, Target};
use crate::words::{range, shortened};

const MAX_TARGETS: usize = 100;

/// The change, or else the answer that says why there is none.
type Asked = std::result::Result<Change, Retrieval>;

pub fn change(project: &Project, query: &Query) -> Result<Asked> {
    let words = words_of(project, &query.task);
    if words.is_empty() {
        let hint = "give a definition or a file instead";
        let diff = project.diff(None).map_err(|error| format!("{error}; {hint}"))?;
        let none = "nothing is uncommitted; give a commit such as `HEAD`, a range, or a definition";
        return of_diff(project, query, diff.unwrap_or_default(), none);
    } else if words.len() > MAX_TARGETS {
        return Err(format!("give at most {MAX_TARGETS} targets").into());
    } else if words.iter().any(|word| word.len() > MAX_TARGET_BYTES) {
        return Err("that is no range, name or path; `context` searches for text".into());
    }
    let mut targets = Vec::new();
    for word in &words {
        let mut part = query.clone();
        part.task = (*word).into();
        // The scopes say where to look for callers and tests. They only choose among a target's namesakes.
        if !query.scopes.is_empty() && target::resolve(project, &part)?.is_err() {
            part.scopes.clear();
        }
        let is_range = word.contains("..") && !word.contains("../") && project.text(word).is_err();
        let diff = match project.diff(Some(word)) {
            Ok(diff) => diff,
            Err(error) if is_range => return Err(error),
            // Without a history, the word can still be a target.
            Err(error) => match target::resolve(project, &part)? {
                Ok(target) => {
                    targets.push(target);
                    continue;
                }
                Err(answer) => return Ok(Err(answer.with_warnings([error.to_string()]))),
            },
        };
        match diff {
            Some(_) if words.len() > 1 => {
                let word = shortened(word, 100);
                return Err(
                    format!("`{word}` names commits; give one range, or only targets").into()
                );
            }
            Some(diff) => {
                refuse_if_also_target(project, &part)?;
                let none = format!("`{}` changes no visible file", shortened(word, 100));
                return of_diff(project, query, diff, &none);
            }
            None => match target::resolve(project, &part)? {
                Ok(target) => targets.push(target),
                Err(_) if word.contains(['~', '^']) && !word.contains("::") => {
                    return Err(format!("there is no commit `{}`", shortened(word, 100)).into());
                }
                Err(answer) if !answer.snippets.is_empty() => return Ok(Err(answer)),
                Err(answer) => {
                    let note = format!("`{}` is no commit either", shortened(word, 100));
                    return Ok(Err(answer.with_warnings([note])));
                }
            },
        }
    }
    Ok(Ok(Change::of_targets(project, targets)?))
}

/// The targets stand one to a line. A model may put several on one.
fn words_of<'a>(project: &Project, task: &'a str) -> Vec<&'a str> {
    let mut words = Vec::new();
    for line in task.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let path = line.split(':').next().unwrap_or(line);
        if path.contains(' ') && project.text(path).is_ok() {
            words.push(line);
        } else {
            words.extend(line.split_whitespace());
        }
    }
    words
}

fn of_diff(project: &Project, query: &Query, mut diff: Diff, if_empty: &str) -> Result<Asked> {
    let all = diff.files.len();
    diff.files.retain(|file| query.covers(&file.path));
    if diff.files.len() < all {
        diff.gaps.push(format!(
            "{} of {all} changed files are outside the scopes",
            all - diff.files.len()
        ));
    }
    Ok(match (all, diff.files.len()) {
        (0, _) => Err(nothing(if_empty).with_warnings(diff.gaps)),
        (_, 0) => Err(Retrieval::default().with_warnings(diff.gaps)),
        _ => Ok(Change::of_diff(project, diff)?),
    })
}

/// Fails if the commit that `query` names is a definition or a file too.
fn refuse_if_also_target(project: &Project, query: &Query) -> Result<()> {
    let word = &query.task;
    if word.contains(['~', '^', '@']) || word.contains("..") {
        return Ok(());
    }
    let mut definitions = project.definitions(word, &query.scopes, 10)?.into_iter();
    let is_named = |name: &str| name == word || name.ends_with(&format!(".{word}"));
    let (what, spelling) = match definitions.find(|it| is_named(&it.qualified_name)) {
        Some(it) => ("definition", format!("{}:{}", it.path, it.qualified_name)),
        None if project.text(word).is_ok() => match target::resolve(project, query)? {
            Ok(Target { path, pieces, .. }) => {
                ("file", format!("{path}:{}", range(&pieces[0].lines)))
            }
            Err(_) => return Ok(()),
        },
        None => return Ok(()),
    };
    Err(format!(
        "`{word}` is both a commit and a {what}; write `{word}~0` for the commit, or `{spelling}` for the {what}"
    )
    .into())
}
