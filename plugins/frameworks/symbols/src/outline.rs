//! `outline`: each definition of a file, as its signature and its lines.

use proagent_sdk::{
    Command, Definition, Fact, FollowUp, Kind, Project, Query, Result, Retrieval, Snippet,
};

use crate::answer::{budget, cited};
use crate::words::count;
use crate::{map, target};

/// The most of a constant's or a field's line that is shown. The rest is its value.
const MAX_VALUE_BYTES: usize = 100;

/// Says which definitions are listed.
type Filter<'a> = &'a dyn Fn(&Definition) -> bool;

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let folder = query.task.trim().trim_end_matches('/');
    let scopes = if folder == "." && !query.scopes.is_empty() {
        query.scopes.clone()
    } else {
        vec![folder.into()]
    };
    let mut files = project.files(&scopes)?;
    if folder == "." || files.iter().any(|file| file.path != folder) {
        if scopes != query.scopes && !query.scopes.is_empty() {
            // A glob can stand for too many scopes to compare each file with each.
            let within = project.files(&query.scopes)?;
            files.retain(|file| within.binary_search_by(|it| it.path.cmp(&file.path)).is_ok());
        }
        return map::answer(project, query, &scopes, files);
    }
    let target = match target::resolve(project, query)? {
        Ok(target) => target,
        Err(answer) => return Ok(answer),
    };
    let outline = project.outline(&target.path)?;
    let is_wanted = |it: &&Definition| {
        target.pieces.iter().any(|piece| piece.lines.contains(&it.signature_first))
    };
    let all: Vec<&Definition> = outline.definitions.iter().filter(is_wanted).collect();

    let mut answer = fill(query, &all, &target.path);
    let lines = count(target.text.count() as usize, "line");
    let found =
        if all.is_empty() { "no definitions found".into() } else { count(all.len(), "definition") };
    answer.warnings.insert(0, format!("{found}; the file has {lines}"));
    Ok(answer.with_warnings(outline.problem.map(|problem| format!("the file {problem}"))))
}

/// Lists all definitions if they fit. Otherwise fields go first, then what is nested, then the end.
fn fill(query: &Query, all: &[&Definition], path: &str) -> Retrieval {
    let top = all.iter().map(|it| it.depth).min().unwrap_or(0);
    let is_value =
        |it: &Definition| matches!(it.kind, Kind::Field | Kind::Variable | Kind::Constant);
    let levels: [(Filter, &str); 3] = [
        (&|_| true, ""),
        (&|it| !is_value(it), "fields and constants"),
        (&|it| !is_value(it) && it.depth <= top + 1, "fields, constants and nested definitions"),
    ];
    let list =
        |some: &[&Definition]| budget(query).fill_whole(some.iter().map(|it| to_snippet(it)));
    let outline_of = |missing: String, first: u32, last: u32| {
        FollowUp::new(missing, Command::Outline, format!("{path}:{first}-{last}"))
    };
    let mut answer = Retrieval::default();
    for (level, (is_kept, what)) in levels.iter().enumerate() {
        let kept: Vec<&Definition> = all.iter().copied().filter(|it| is_kept(it)).collect();
        // A file of nothing but values is better cut at its end.
        let kept = if kept.is_empty() { all } else { &kept };
        answer = list(kept);
        let listed = answer.snippets.len();
        if listed < kept.len() && level + 1 < levels.len() {
            continue;
        }
        if kept.len() < all.len() {
            answer.truncated = true;
            // The first part that has any of them, and whose whole outline fits.
            let rest = &all[all.iter().take_while(|it| is_kept(it)).count()..];
            let last = rest[list(rest).snippets.len().saturating_sub(1)];
            let left = all.len() - kept.len();
            let missing = format!("{left} {what} are left out, which the outline of a part has");
            answer.follow_ups.push(outline_of(
                missing,
                rest[0].signature_first,
                last.signature_first,
            ));
        }
        if let Some(next) = kept.get(listed) {
            let last = all.iter().map(|it| *it.lines.end()).fold(0, u32::max);
            let missing = format!("{} more follow", kept.len() - listed);
            answer.follow_ups.push(outline_of(missing, next.signature_first, last));
        }
        break;
    }
    answer
}

fn to_snippet(definition: &Definition) -> Snippet {
    let Definition { path, lines, signature, kind, .. } = definition;
    let text = match kind {
        Kind::Field | Kind::Variable | Kind::Constant | Kind::Macro => {
            &signature[..signature.floor_char_boundary(MAX_VALUE_BYTES)]
        }
        _ => signature,
    };
    let confidence = if definition.is_guess { 0.6 } else { 1.0 };
    cited(path, lines.clone(), text, Fact::Definition)
        .because(kind.as_str())
        .with_confidence(confidence)
}
