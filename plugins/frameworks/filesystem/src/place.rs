//! A task that points to a place: a file's name or path, with or without lines.

use proagent_sdk::{Citation, Command, Definition, FollowUp, Kind, Result};

use crate::draft::{ANY_SIZE, Draft, Pick};
use crate::outcome::Outcome;
use crate::window::{Span, widened};

/// A file of up to this size is shown whole. Of a larger one, the definitions are listed.
const MAX_WHOLE_FILE_BYTES: usize = 4000;
const MAX_LISTED: usize = 40;

/// Of a long function, this much is shown around the line that is pointed to.
const LINE_BYTES: usize = 3000;

/// Answers a task that is one path.
pub fn file(draft: &mut Draft) -> Result<Outcome> {
    let task = &draft.unquoted();
    let project = draft.project;
    let scopes = &draft.query.scopes;
    let is_one_word = !task.contains(char::is_whitespace);
    let is_path = task.contains(['.', '/']) && task.len() < 1000 && draft.query.covers(task);
    if is_path && (!is_one_word || task.contains('/')) && project.text(task).is_ok() {
        draft.named_files.push(task.clone());
        whole_file(draft, task)?;
        return Ok(Outcome::Answered);
    } else if !is_one_word {
        return Ok(Outcome::NotMine);
    }
    let mut cited = project.citations(task, scopes)?;
    cited.sort_by_key(|it| it.path.matches('/').count());
    let Some(first) = cited.first() else { return Ok(Outcome::NotMine) };
    // A script may have the name of a function, and a link may end with a file's.
    let is_word = !task.contains(['.', '/', ':']);
    if is_word && !task.starts_with(char::is_uppercase)
        || first.certainty * (cited.len() as f64) < 0.9
    {
        return Ok(Outcome::NotMine);
    }
    let name = task
        .split_once(':')
        .map(|(_, rest)| rest.trim_start_matches(':'))
        .filter(|_| first.lines.is_none());
    match (&cited[..], name) {
        ([only], Some(name)) if !name.contains(['/', '\\']) => {
            let Some(found) = project.definitions(name, std::slice::from_ref(&only.path), 1)?.pop()
            else {
                return Ok(Outcome::NotMine);
            };
            let pick = Pick::new(
                &only.path,
                found.comment_first..=*found.lines.end(),
                format!("defines {name}"),
                1.0,
            );
            draft.add_around(Pick { focus: found.signature_first, ..pick }, ANY_SIZE);
        }
        ([only], _) if only.lines.is_none() => whole_file(draft, &only.path)?,
        ([only], _) => show_lines(draft, only, LINE_BYTES, 1.0)?,
        _ => list_files(draft, &cited),
    }
    draft.named_files.extend(cited.into_iter().map(|it| it.path));
    Ok(Outcome::Answered)
}

fn whole_file(draft: &mut Draft, path: &str) -> Result<()> {
    let widening = draft.widening();
    let Some(source) = draft.source(path) else { return Ok(()) };
    let whole = Pick::new(path, 1..=source.count(), "the file that was named", 1.0);
    if source.trim(&whole.lines).is_none() {
        draft.warnings.push(format!("`{path}` is empty"));
        return Ok(());
    } else if draft.add_whole(whole.clone(), MAX_WHOLE_FILE_BYTES * widening) {
        return Ok(());
    }
    let mut definitions = draft.project.outline(path)?.definitions;
    definitions.retain(|it| !matches!(it.kind, Kind::Field | Kind::Variable | Kind::Constant));
    let all = definitions.len();
    if all > MAX_LISTED * widening {
        let top = definitions.iter().filter(|it| it.kind != Kind::Module).map(|it| it.depth).min();
        definitions
            .retain(|it| Some(it.depth) <= top.map(|top| top + u32::from(all < 2 * MAX_LISTED)));
    }
    let row = |it: &Definition| {
        let reason = format!("to line {}", it.lines.end());
        Pick::new(path, it.signature_first..=it.signature_first, reason, 0.9)
    };
    let listed = definitions
        .iter()
        .take(MAX_LISTED * widening)
        .take_while(|it| draft.add_row(row(it)))
        .count();
    let lines = source.count();
    let follow_up = if listed == 0 {
        let focus = source.trim(&whole.lines).map_or(1, |lines| *lines.start());
        draft.add_around(Pick { focus, ..whole }, MAX_WHOLE_FILE_BYTES * widening);
        let next = (focus..=lines).find(|line| !draft.has_line(path, *line)).unwrap_or(focus);
        let missing = format!("the file has {lines} lines, and this is its start");
        FollowUp::new(missing, Command::Read, format!("{path}:{next}-{lines}"))
    } else {
        let missing = format!(
            "the file has {lines} lines, and these are {listed} of its {all} functions, types and sections"
        );
        FollowUp::new(missing, if listed < all { Command::Outline } else { Command::Read }, path)
    };
    draft.follow_ups.push(follow_up);
    Ok(())
}

/// Lists each of several files that fit, by the line asked for or else by its first line of code.
fn list_files(draft: &mut Draft, cited: &[Citation]) {
    let mut listed = 0;
    for Citation { path, lines, .. } in cited.iter().take(MAX_LISTED) {
        let Some(source) = draft.source(path) else { continue };
        let from = lines.as_ref().map_or(1, |lines| *lines.start());
        let is_code = |line: &u32| source.line(*line).trim_start().starts_with(char::is_alphabetic);
        let line = (from..=source.count()).find(is_code).unwrap_or(1);
        listed += usize::from(draft.add_row(Pick::new(path, line..=line, "has that name", 0.6)));
    }
    let more = if listed < cited.len() {
        format!(", of which {listed} are listed")
    } else {
        String::new()
    };
    draft.warnings.push(format!("{} files fit{more}; give more of the path", cited.len()));
}

/// Shows a range as it is, and one line with the definition that holds it.
pub fn show_lines(
    draft: &mut Draft,
    cited: &Citation,
    max_bytes: usize,
    confidence: f64,
) -> Result<()> {
    let path = &cited.path;
    let lines = cited.lines.clone().unwrap_or(1..=1);
    let Some(source) = draft.source(path) else { return Ok(()) };
    let line = *lines.start();
    let is_range = line < *lines.end();
    let (wanted, focus) = if is_range {
        (lines, line)
    } else {
        function_at(draft.project.outline(path)?.definitions, cited, line)
    };
    let reason = if is_range {
        "the lines that were named".into()
    } else if focus == line {
        format!("holds line {line}")
    } else {
        format!("is named for line {line}, and has moved")
    };
    let max_bytes = if is_range { ANY_SIZE } else { max_bytes * draft.widening() };
    let Some(wanted) = source.trim(&wanted).filter(|_| focus <= source.count()) else {
        draft
            .warnings
            .push(format!("`{path}` has {} lines, and no text at line {line}", source.count()));
        return Ok(());
    };
    let focus = focus.clamp(*wanted.start(), *wanted.end());
    draft.add_around(Pick { focus, ..Pick::new(path, wanted, reason, confidence) }, max_bytes);
    Ok(())
}

/// The lines of the function that a frame means, and the line in it. A traceback may come from
/// another version, so its function's name counts for more than its line.
fn function_at(definitions: Vec<Definition>, cited: &Citation, line: u32) -> (Span, u32) {
    let is_named =
        |it: &&Definition| Some(&it.name) == cited.function.as_ref() && !it.is_declaration;
    let distance = |it: &&Definition| {
        it.lines.start().saturating_sub(line).max(line.saturating_sub(*it.lines.end()))
    };
    let holds = |it: &&Definition| it.lines.contains(&line) && it.lines.start() < it.lines.end();
    match definitions
        .iter()
        .filter(is_named)
        .min_by_key(distance)
        .or(definitions.iter().rfind(holds))
    {
        Some(it) if it.lines.contains(&line) => (it.lines.clone(), line),
        Some(it) => (it.lines.clone(), it.signature_first),
        None => (widened(&(line..=line), 8), line),
    }
}
