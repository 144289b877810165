//! Shows and lists the places where a text stands word for word.

use proagent_sdk::{Purpose, Quote, Result, Role};

use crate::draft::{Draft, Pick};
use crate::roles::Roles;
use crate::window::widened;
use crate::{definition, setting};

/// No message is longer.
pub const MAX_TEXT_BYTES: usize = 600;
pub const MAX_PLACES: u32 = 2000;

/// At depth 0, how many places are shown with the lines around them, and how many more are listed.
pub const MAX_SHOWN: usize = 2;
const MAX_SHOWN_OF_MESSAGE: usize = 3;
const MAX_LISTED: usize = 12;

/// A place comes with its whole definition if that is no longer than this, or else with a few lines.
const MAX_WHOLE_LINES: u32 = 20;
const LINES_AROUND: u32 = 5;
const MAX_PLACE_BYTES: usize = 1200;

pub fn is_in_source(draft: &Draft, places: &[Quote]) -> Result<bool> {
    let first = Vec::from_iter(places.first().map(|it| it.path.clone()));
    Ok(draft.project.purposes(&first)? == [Purpose::Source])
}

/// Shows where the source has a flag without its dashes, a key as an identifier, or a name in another style.
pub fn add_other_spellings(draft: &mut Draft, typed: &str) -> Result<()> {
    let (project, scopes) = (draft.project, &draft.query.scopes);
    let bare = typed.trim_start_matches('-');
    if !bare.starts_with(char::is_alphabetic) || bare.contains('/') {
        return Ok(());
    }
    // Code reaches a nested setting from partway down.
    let inner = bare.split_once('.').map(|it| it.1).filter(|rest| rest.contains('.'));
    let mut spellings = Vec::new();
    for text in [bare].into_iter().chain(inner).filter(|it| *it != typed) {
        spellings.push((text.to_owned(), project.quotes(text, scopes, MAX_PLACES)?));
    }
    let others = project.spellings(bare, scopes, MAX_PLACES)?.into_iter();
    spellings.extend(others.map(|it| (it.text, it.places)));
    // One plain word stands anywhere.
    spellings.retain(|(it, _)| {
        it.contains(['-', '_', '.'])
            || it.chars().skip(1).any(char::is_uppercase) && it.contains(char::is_lowercase)
    });
    for (spelling, mut places) in spellings {
        let spelling = &spelling;
        places.retain(|it| it.share == 1.0 && !draft.has_line(&it.path, *it.lines.start()));
        let purposes =
            draft.project.purposes(&Vec::from_iter(places.iter().map(|it| it.path.clone())))?;
        places.truncate(purposes.iter().take_while(|it| **it == Purpose::Source).count());
        if draft.is_empty() {
            show(draft, spelling, &places)?;
        } else {
            put_code_first(draft, spelling, &mut places)?;
            list(draft, spelling, &places, MAX_LISTED / 2);
        }
    }
    if !draft.has_source()?
        && let Some(field) = setting::field_behind(draft, bare)?
    {
        definition::show(draft, &field, 0.8)?;
    }
    Ok(())
}

/// Whether a mention is in a comment. The host's roles do not tell that from one in a string.
pub fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "# ", "-- "].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Orders the first places that are in files of one purpose, and returns how many those are. Code
/// comes before a comment that quotes it, and a line that is little else before one that says more.
pub fn put_code_first(draft: &mut Draft, text: &str, places: &mut [Quote]) -> Result<usize> {
    let paths = Vec::from_iter(places.iter().take(2 * MAX_LISTED).map(|it| it.path.clone()));
    let purposes = draft.project.purposes(&paths)?;
    let peers = purposes.iter().take_while(|it| **it == purposes[0]).count();
    // Several words can only be a mention.
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let name =
        words.filter(|word| word.starts_with(|c: char| !c.is_numeric())).max_by_key(|it| it.len());
    let roles = match name {
        Some(name) if peers > 1 && !text.contains(' ') => {
            Roles::find(draft, name, &places[..peers])?
        }
        _ => Roles::default(),
    };
    places[..peers].sort_by_cached_key(|place| {
        let source = draft.source(&place.path)?;
        let line = source.line(*place.lines.start());
        let says_little = match roles.of(place) {
            Some(Role::Import) => true,
            Some(Role::Mention) | None => is_comment(line),
            Some(_) => line.trim().trim_end_matches(',') == text,
        };
        Some((says_little, line.trim().len() > text.len() + 50))
    });
    Ok(peers)
}

/// Shows the first places with what is around them, and lists the rest.
pub fn show(draft: &mut Draft, text: &str, places: &[Quote]) -> Result<()> {
    let widening = draft.widening();
    let mut places = places.to_vec();
    let peers = put_code_first(draft, text, &mut places)?;
    // Any of the few places that give a message may be the one that gave it.
    let is_rare_message = text.contains(' ') && peers <= MAX_SHOWN_OF_MESSAGE;
    let shown = if places.len() <= MAX_SHOWN || is_rare_message { peers } else { 1 } * widening;
    for place in places.iter().take(shown) {
        let outline = draft.project.outline(&place.path)?;
        let holder =
            outline.definitions.iter().rev().find(|it| {
                it.lines.contains(place.lines.start()) && it.lines.start() < it.lines.end()
            });
        let around = widened(&place.lines, LINES_AROUND * widening as u32);
        let lines = match holder.map(|it| &it.lines) {
            Some(whole) if whole.end() - whole.start() < MAX_WHOLE_LINES => whole.clone(),
            Some(whole) => *around.start().max(whole.start())..=*around.end().min(whole.end()),
            None => widened(&place.lines, 2 * widening as u32),
        };
        draft.add_around(Pick { lines, ..pick(place, text, 0.95) }, MAX_PLACE_BYTES * widening);
    }
    list(draft, text, &places, MAX_LISTED);
    Ok(())
}

/// Lists up to `limit` of the places that are not shown yet, and says how many that leaves.
pub fn list(draft: &mut Draft, text: &str, places: &[Quote], limit: usize) {
    let is_new = |place: &&Quote| !draft.has_line(&place.path, *place.lines.start());
    let rest: Vec<&Quote> = places.iter().filter(is_new).collect();
    let listed = rest.iter().take(limit * draft.widening());
    let listed = listed.take_while(|place| draft.add_row(pick(place, text, 0.8))).count();
    if let Some(next) = rest.get(listed) {
        let more = if places.len() >= MAX_PLACES as usize { " or more" } else { "" };
        let lines = rest.len() - listed;
        let path = &next.path;
        let text = &text[..text.floor_char_boundary(40)];
        draft.warnings.push(format!(
            "other lines with `{text}`: {lines}{more}, as in `{path}`; more depth or a scope lists them"
        ));
    }
}

fn pick(place: &Quote, text: &str, confidence: f64) -> Pick {
    let reason = if place.share == 1.0 { "has the text" } else { "has most of the text" };
    let pick = Pick::new(&place.path, place.lines.clone(), reason, confidence * place.share);
    let terms = std::iter::once(text).chain(text.split_whitespace().filter(|word| word.len() > 3));
    Pick { terms: terms.map(String::from).collect(), ..pick }
}
