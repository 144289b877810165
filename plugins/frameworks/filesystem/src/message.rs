//! A message as a program prints it: a *template* from the source with values filled in, and often
//! behind other messages, as in `cannot start: port 80 is taken`.

use proagent_sdk::{Purpose, Quote, Result};

use crate::draft::Draft;
use crate::outcome::Outcome;
use crate::quoted::{self, MAX_PLACES, MAX_TEXT_BYTES, is_comment, is_in_source};

/// The share of a text that must stand in a place for that to be the answer, and to be worth showing.
pub const SURE_SHARE: f64 = 0.8;
const MIN_SHARE: f64 = 0.55;

/// The fewest words by which a message is known: at its start, and between all its values.
const MIN_OPENING_WORDS: usize = 3;
const MIN_FIXED_WORDS: usize = 4;

/// The most messages of one chain that are looked for.
const MAX_CAUSES: usize = 6;

/// Shows the source of each message in a chain, the last first, since that is the cause. A
/// cause that the source lacks may be the system's own, or a question about the rest.
pub fn show_causes(draft: &mut Draft, chain: &str) -> Result<Outcome> {
    let Some((start, last)) = chain.rsplit_once(": ") else { return Ok(Outcome::NotMine) };
    if chain.contains('\n') || chain.len() > MAX_TEXT_BYTES {
        return Ok(Outcome::NotMine);
    }
    // A shorter piece is a value, or a label such as `Error`. Two words will do if the source has
    // their colon too, as in `duplicate key: {key}`.
    let mut messages =
        Vec::from_iter((count_words(last) >= MIN_OPENING_WORDS).then(|| last.into()));
    for piece in start.rsplit(": ") {
        match count_words(piece) {
            MIN_OPENING_WORDS.. => messages.push(piece.to_owned()),
            2 => messages.push(format!("{piece}:")),
            _ => {}
        }
    }
    let mut outcome = Outcome::NotMine;
    for (position, message) in messages.iter().take(MAX_CAUSES).enumerate() {
        let mut places = sources_of(draft, message)?;
        places.retain(|it| it.share == 1.0 || !message.ends_with(':'));
        if position == 0 && !places.is_empty() {
            outcome = Outcome::Answered;
        }
        quoted::show(draft, message, &places)?;
    }
    Ok(outcome)
}

/// The strings in the source that surely gave `message`.
fn sources_of(draft: &mut Draft, message: &str) -> Result<Vec<Quote>> {
    let all = draft.project.quotes(message, &draft.query.scopes, MAX_PLACES)?;
    let is_known_message = false;
    let mut places = templates(draft, message, all, is_known_message);
    places.retain(|it| is_sure_place(draft, it, message) || fits_whole(draft, it, message));
    Ok(if is_in_source(draft, &places)? { places } else { Vec::new() })
}

/// The strings among `partial` that have most of `text`. Less will do if a test shows that the text
/// is a message of this project.
pub fn templates(
    draft: &mut Draft,
    text: &str,
    mut partial: Vec<Quote>,
    is_message: bool,
) -> Vec<Quote> {
    partial.retain(|it| {
        (is_message || it.share >= MIN_SHARE || has_opening(draft, it, text))
            && is_string(draft, it, text)
    });
    let paths = Vec::from_iter(partial.iter().map(|it| it.path.clone()));
    let purposes = draft.project.purposes(&paths).unwrap_or_default();
    let sources = partial.iter().zip(purposes).filter(|(_, purpose)| *purpose == Purpose::Source);
    let sources: Vec<Quote> = sources.map(|(place, _)| place.clone()).collect();
    let mut places = if sources.is_empty() {
        // The title of a test has many of the words of a question about the same thing.
        partial.retain(|it| is_message || is_sure_place(draft, it, text));
        partial
    } else {
        sources
    };
    let best = places.first().map_or(0.0, |it| it.share);
    places.retain(|place| place.share >= best * 0.9);
    // Of templates that have as much of the text, one with no other words is the right one.
    if places.iter().any(|it| fits_whole(draft, it, text)) {
        places.retain(|it| it.share == 1.0 || fits_whole(draft, it, text));
    }
    places
}

/// Whether the best of `templates` is the source of `text`. If only a test has the template, the
/// source builds the message in some other way.
pub fn is_sure(
    draft: &mut Draft,
    templates: &[Quote],
    text: &str,
    is_message: bool,
) -> Result<bool> {
    let Some(best) = templates.first() else { return Ok(false) };
    Ok((is_message || is_sure_place(draft, best, text)) && is_in_source(draft, templates)?)
}

fn is_sure_place(draft: &mut Draft, place: &Quote, text: &str) -> bool {
    place.share >= SURE_SHARE || has_opening(draft, place, text)
}

/// Whether `text` has all that a string at `place` says before its first placeholder. What else it has
/// is then the values, and a prefix such as `Error:`.
fn has_opening(draft: &mut Draft, place: &Quote, text: &str) -> bool {
    any_string(draft, place, |string| {
        let opening = fixed_parts(string).next().unwrap_or_default();
        opening.split(' ').count() >= MIN_OPENING_WORDS && text.contains(opening)
    })
}

/// Whether `text` has all that a string at `place` says, apart from its placeholders.
fn fits_whole(draft: &mut Draft, place: &Quote, text: &str) -> bool {
    any_string(draft, place, |string| {
        fixed_parts(string).map(count_words).sum::<usize>() >= MIN_FIXED_WORDS
            && fixed_parts(string).all(|part| text.contains(part.trim_end_matches('.')))
    })
}

/// Counts the plain words, and no numbers, flags, quoted values or placeholders.
fn count_words(text: &str) -> usize {
    text.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic)).count()
}

/// Whether any string on the lines of `place` passes a test.
fn any_string(draft: &mut Draft, place: &Quote, test: impl Fn(&str) -> bool) -> bool {
    let Some(source) = draft.source(&place.path) else { return false };
    let lines = source.cut(&place.lines);
    // Within other quotes, a single one is mostly an apostrophe.
    let marks: &[char] = if lines.contains(['"', '`']) { &['"', '`'] } else { &['\''] };
    lines.split(marks).skip(1).step_by(2).any(test)
}

/// The text of a template before, between and after its placeholders and escapes.
fn fixed_parts(template: &str) -> impl Iterator<Item = &str> {
    template.split(['{', '%', '$', '\\']).enumerate().map(|(index, piece)| {
        let rest = match piece.split_once('}') {
            _ if index == 0 => piece,
            Some((_, rest)) => rest,
            None => piece.trim_start_matches(|c| c != ' '),
        };
        rest.trim()
    })
}

/// Whether a place, which holds much of `text`, seems to hold it in a string, and not in code or a
/// comment.
pub fn is_string(draft: &mut Draft, place: &Quote, text: &str) -> bool {
    let Some(source) = draft.source(&place.path) else { return false };
    let lines = source.cut(&place.lines);
    let before = lines.split_once(text).map_or(lines, |(before, _)| before);
    let opens_string = before.lines().next().is_some_and(|it| it.contains(['"', '\'', '`']));
    opens_string && !is_comment(lines) && !lines.contains("\"\"\"")
}
