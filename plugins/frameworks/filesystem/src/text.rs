//! A task that stands word for word in the project, such as a message, a key, a flag or a version.

use proagent_sdk::{Quote, Result};

use crate::absent;
use crate::draft::Draft;
use crate::message::{self, SURE_SHARE};
use crate::outcome::Outcome;
use crate::quoted::{self, MAX_PLACES, MAX_SHOWN, MAX_TEXT_BYTES};

/// A text of no more plain words than this may be a topic, which any comment could have.
const MAX_TOPIC_WORDS: usize = 3;

/// Where a text of several words stands.
struct Places {
    exact: Vec<Quote>,
    /// Whether `exact` has the text as a text, and not just a topic's words by chance.
    is_literal: bool,
    /// The strings that give the text once values are filled in.
    templates: Vec<Quote>,
}

/// How well those places account for the text.
#[derive(PartialEq)]
enum Match {
    /// The source has all or nearly all of it in one place.
    Whole,
    /// They come first, unless the text is a chain of messages. A template that has only the start
    /// of a chain takes the cause for one of its values.
    Likely,
    /// They are worth showing only if they have the very text.
    Weak,
}

pub fn answer(draft: &mut Draft) -> Result<Outcome> {
    let text = &draft.unquoted();
    if text.len() > MAX_TEXT_BYTES {
        return Ok(Outcome::NotMine);
    }
    let all = draft.project.quotes(text, &draft.query.scopes, MAX_PLACES)?;
    let (mut exact, partial): (Vec<Quote>, Vec<Quote>) =
        all.into_iter().partition(|it| it.share == 1.0);
    if text.split_whitespace().count() == 1 {
        return one_word(draft, text, &exact);
    }
    quoted::put_code_first(draft, text, &mut exact)?;
    let places = Places::sort_out(draft, text, exact, partial);
    let found = places.classify(draft, text)?;
    if found != Match::Whole {
        let outcome = message::show_causes(draft, text)?;
        if !draft.is_empty() {
            quoted::list(draft, text, &places.exact, MAX_SHOWN);
            return Ok(outcome);
        }
    }
    // A string that only shares some words with a question is left to the ranking.
    if found != Match::Weak || places.is_literal || draft.task.quotation.is_some() {
        places.show(draft, text)?;
    }
    let is_certain = found == Match::Whole || found == Match::Likely && places.is_literal;
    Ok(if is_certain { Outcome::Answered } else { Outcome::NotMine })
}

/// A key, a flag or a version. Whichever spelling the source has comes first.
fn one_word(draft: &mut Draft, text: &str, exact: &[Quote]) -> Result<Outcome> {
    if quoted::is_in_source(draft, exact)? {
        quoted::show(draft, text, exact)?;
        quoted::add_other_spellings(draft, text)?;
    } else {
        quoted::add_other_spellings(draft, text)?;
        quoted::show(draft, text, exact)?;
    }
    if draft.is_empty() { absent::answer(draft, text) } else { Ok(Outcome::Answered) }
}

impl Places {
    fn sort_out(draft: &mut Draft, text: &str, exact: Vec<Quote>, partial: Vec<Quote>) -> Self {
        let words = text.split_whitespace().count();
        let has_marks = text.contains(|c: char| !c.is_alphabetic() && !" ?".contains(c));
        let may_be_topic = draft.task.quotation.is_none() && words <= MAX_TOPIC_WORDS && !has_marks;
        let is_literal = exact.first().is_some_and(|first| {
            let is_rare = words > 2 || exact.len() <= MAX_SHOWN;
            !may_be_topic || is_rare && message::is_string(draft, first, text)
        });
        let templates = if words > MAX_TOPIC_WORDS {
            message::templates(draft, text, partial, is_literal)
        } else {
            Vec::new()
        };
        Self { exact, is_literal, templates }
    }

    fn classify(&self, draft: &mut Draft, text: &str) -> Result<Match> {
        if self.is_literal && quoted::is_in_source(draft, &self.exact)? {
            return Ok(Match::Whole);
        }
        if message::is_sure(draft, &self.templates, text, self.is_literal)? {
            return Ok(if self.templates[0].share >= SURE_SHARE {
                Match::Whole
            } else {
                Match::Likely
            });
        }
        let is_wanted = draft.task.quotation.is_some() || self.exact.len() == 1;
        Ok(if self.is_literal && is_wanted { Match::Likely } else { Match::Weak })
    }

    fn show(&self, draft: &mut Draft, text: &str) -> Result<()> {
        let Self { exact, is_literal, templates } = self;
        if !is_literal {
            if draft.task.quotation.is_some() && templates.is_empty() {
                draft.warnings.push("the text stands nowhere word for word".into());
            }
            quoted::show(draft, text, templates)
        } else if exact.len() == 1 || templates.is_empty() {
            quoted::show(draft, text, exact)?;
            quoted::show(draft, text, templates)
        } else {
            // Several exact places that are not source are only tests of the template.
            quoted::show(draft, text, templates)?;
            quoted::list(draft, text, exact, MAX_SHOWN);
            Ok(())
        }
    }
}
