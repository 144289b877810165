//! A request such as `PUT /api/posts/{id}`. Most routers have the verb as a function or a decorator beside
//! the path, and have only the end of the path there.

use proagent_sdk::{Purpose, Quote, Result};

use crate::draft::Draft;
use crate::outcome::Outcome;
use crate::quoted::{self, MAX_PLACES, MAX_SHOWN, MAX_TEXT_BYTES};

const VERBS: [&str; 7] = ["DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"];

/// The most leading steps of a path that a prefix elsewhere may stand for.
const MAX_PREFIX_STEPS: usize = 5;

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub fn answer(draft: &mut Draft) -> Result<Outcome> {
    let text = draft.unquoted();
    let [verb, path] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return Ok(Outcome::NotMine);
    };
    if !VERBS.contains(&verb) || !path.contains('/') || text.len() > MAX_TEXT_BYTES {
        return Ok(Outcome::NotMine);
    }
    let steps = path.match_indices('/').flat_map(|(at, _)| [&path[at..], &path[at + 1..]]);
    let ends = [path].into_iter().chain(steps.filter(|end| *end != path));
    // A lone word, or an end with nothing but parameters, fits too many strings.
    let is_telling = |end: &&str| {
        end.contains('/') && end.split('/').any(|step| step.starts_with(char::is_alphabetic))
    };
    let mut without_verb = Vec::new();
    // A client has the whole path where the server has its end, so every end is looked for.
    for end in ends.take(2 * MAX_PREFIX_STEPS).filter(is_telling) {
        let all = draft.project.quotes(end, &draft.query.scopes, MAX_PLACES)?;
        let paths = Vec::from_iter(all.iter().map(|it| it.path.clone()));
        let purposes = draft.project.purposes(&paths)?;
        let in_source = all.into_iter().zip(purposes).filter(|it| it.1 == Purpose::Source);
        let (mut sure, mut unsure) = (Vec::new(), Vec::new());
        for (place, _) in in_source.filter(|it| it.0.share == 1.0) {
            match verbs_at(draft, &place, verb, end) {
                Some(verbs) if verbs.is_empty() => unsure.push(place),
                Some(verbs) if verbs.contains(&verb) => sure.push(place),
                _ => {}
            }
        }
        quoted::show(draft, end, &sure)?;
        without_verb.push((end, unsure));
    }
    let has_sure = !draft.is_empty();
    for (end, places) in without_verb {
        match has_sure {
            true => quoted::list(draft, end, &places, MAX_SHOWN),
            false => quoted::show(draft, end, &places)?,
        }
    }
    Ok(if draft.is_empty() { Outcome::NotMine } else { Outcome::Answered })
}

/// The verbs that stand with `path`: on its line, or on the line above if that opens its call. None unless
/// a string there is the whole path, with or without `verb` before it.
fn verbs_at(draft: &mut Draft, place: &Quote, verb: &str, path: &str) -> Option<Vec<&'static str>> {
    let source = draft.source(&place.path)?;
    let line = source.line(*place.lines.start());
    let (start, _) = line.match_indices(path).find(|(at, _)| {
        let before = line[..*at].trim_end_matches(' ').trim_end_matches(verb);
        before.ends_with(QUOTES) && line[at + path.len()..].starts_with(QUOTES)
    })?;
    let above = source.line(place.lines.start().saturating_sub(1));
    let opener = if above.trim_end().ends_with('(') { above } else { "" };
    let before = format!("{opener}{}", &line[..start]);
    let (head, arguments) = before.rsplit_once('(').unwrap_or(("", &before));
    // In `postRouter.get(…, getPost)`, only the called name may have the verb in any case.
    let called = head.rsplit(['.', ' ']).next().unwrap_or_default().to_uppercase();
    let around = [&called, arguments, &line[start + path.len()..]];
    Some(Vec::from_iter(VERBS.into_iter().filter(|verb| around.iter().any(|it| it.contains(verb)))))
}
