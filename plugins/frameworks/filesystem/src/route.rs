//! A request such as `PUT /api/posts/{id}`. Most routers have the verb as a function or a decorator beside
//! the path, have only the end of the path there, and spell a parameter in their own way.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use proagent_sdk::{Purpose, Quote, Result};

use crate::draft::Draft;
use crate::outcome::Outcome;
use crate::quoted::{self, MAX_PLACES, MAX_SHOWN, MAX_TEXT_BYTES};

const VERBS: [&str; 7] = ["DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"];

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The most different spellings of the path that are shown or listed.
const MAX_SPELLINGS: usize = 4;

/// A string that fits the request. The likelier is the lesser.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Route {
    lacks_verb: bool,
    shared_steps: Reverse<usize>,
    path: String,
}

pub fn answer(draft: &mut Draft) -> Result<Outcome> {
    let text = draft.unquoted();
    let [verb, path] = text.split_whitespace().collect::<Vec<_>>()[..] else {
        return Ok(Outcome::NotMine);
    };
    let is_request = VERBS.contains(&verb) && path.contains('/') && text.len() <= MAX_TEXT_BYTES;
    let Some(word) = steps(path).flatten().next().filter(|_| is_request) else {
        return Ok(Outcome::NotMine);
    };
    let mut routes = BTreeMap::<Route, Vec<Quote>>::new();
    for sought in
        [format!("/{word}"), format!("{word}/"), format!("('{word}'"), format!("(\"{word}\"")]
    {
        let all = draft.project.quotes(&sought, &draft.query.scopes, MAX_PLACES)?;
        let purposes =
            draft.project.purposes(&Vec::from_iter(all.iter().map(|it| it.path.clone())))?;
        let is_exact_source = |it: &(Quote, Purpose)| it.0.share == 1.0 && it.1 == Purpose::Source;
        for (place, _) in all.into_iter().zip(purposes).filter(is_exact_source) {
            let Some(route) = route_at(draft, &place, verb, path) else { continue };
            let places = routes.entry(route).or_default();
            if !places.iter().any(|it| (&it.path, &it.lines) == (&place.path, &place.lines)) {
                places.push(place);
            }
        }
    }
    // A client has the whole path where the server has its end, so the best is not the only one shown.
    for (route, places) in routes.into_iter().take(MAX_SPELLINGS) {
        if route.lacks_verb && !draft.is_empty() {
            quoted::list(draft, &route.path, &places, MAX_SHOWN);
        } else {
            quoted::show(draft, &route.path, &places)?;
        }
    }
    Ok(if draft.is_empty() { Outcome::NotMine } else { Outcome::Answered })
}

/// The steps of a path, the last first. A parameter is none, and so is a number, which is its value.
fn steps(path: &str) -> impl Iterator<Item = Option<&str>> {
    let all = path.split('?').next().unwrap_or_default().rsplit('/').filter(|it| !it.is_empty());
    all.map(|step| Some(step).filter(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '_')))
}

/// The string at `place` that ends as `wanted` does, unless it is for another verb. A verb may stand on its
/// line, or on the line above if that opens its call.
fn route_at(draft: &mut Draft, place: &Quote, verb: &str, wanted: &str) -> Option<Route> {
    let source = draft.source(&place.path)?;
    let line = source.line(*place.lines.start());
    // Only a decorator has a path of one bare word, as in `@Controller('posts')`.
    let is_decorator = line.trim_start().starts_with(['@', '[']);
    let fits = |path: &&str| {
        let pairs = || steps(path).zip(steps(wanted));
        (is_decorator || path.contains('/'))
            && pairs().all(|(a, b)| a == b)
            && pairs().any(|it| it.0.is_some())
    };
    let path =
        line.split(QUOTES).skip(1).step_by(2).filter_map(|it| it.rsplit(' ').next()).find(fits)?;
    let (before, after) = line.split_once(path)?;
    // A path to which something is added has more steps than it shows.
    if after.trim_start_matches(QUOTES).trim_start().starts_with('+') {
        return None;
    }
    let above = source.line(place.lines.start().saturating_sub(1));
    let before = format!("{}{before}", if above.trim_end().ends_with('(') { above } else { "" });
    let (head, arguments) = before.rsplit_once('(').unwrap_or(("", &before));
    // In `postRouter.get(…, getPost)`, only the called name may have the verb in any case.
    let head = head.split('<').next().unwrap_or_default();
    let called = head.rsplit(['.', ' ']).next().unwrap_or_default().to_uppercase();
    let has = |verb: &str| [&called, arguments, after].iter().any(|it| it.contains(verb));
    let shared_steps = Reverse(steps(path).zip(steps(wanted)).count());
    let route = Route { lacks_verb: !has(verb), shared_steps, path: path.into() };
    (has(verb) || !VERBS.into_iter().any(has)).then_some(route)
}
