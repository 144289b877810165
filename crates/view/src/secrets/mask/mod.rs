//! Replaces the credentials inside a text, and leaves every other byte and every line end as it is.
//!
//! This runs on every file that is read. So [`scan`] finds the few places worth a look, and the other
//! modules each check one way of writing a credential there, looking no further than they must.

mod addresses;
mod assignments;
mod bytes;
mod commands;
mod keys;
mod lists;
mod private_keys;
mod providers;
mod scan;
mod syntax;
#[cfg(test)]
mod tests;
mod values;
mod yaml;

use std::ops::Range;

use scan::Clue;
use syntax::{Format, Syntax};

/// What stands in a credential's place. As one word it is valid in any string, comment, URL or bare value.
pub const MASK: &str = "SECRET_HIDDEN_BY_PROAGENT__THE_FILE_HAS_THE_REAL_VALUE";

/// What stands for each later line of a credential. [`MASK`] begins with it.
const SHORT_MASK: &str = "SECRET_HIDDEN";

/// A mask can change how the text around it reads, so the result is searched again, this often at most.
const MAX_PASSES: usize = 8;

/// Where a text comes from, which decides what counts as a literal value in it.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// A file, with its relative path.
    File(&'a str),
    /// A commit message or a task, into which anything may have been pasted.
    Prose,
}

/// `text` with its credentials masked, or `None` if it has none. It may be in any encoding that extends ASCII.
pub fn mask(text: &[u8], origin: Origin) -> Option<Vec<u8>> {
    let format = Format::of(origin);
    mask_all(text, |text| find_credentials(text, format))
}

/// Like [`mask`], for a file that the user has allowed: only private keys are masked.
pub fn mask_private_keys(text: &[u8]) -> Option<Vec<u8>> {
    mask_all(text, |text| {
        let mut found = Vec::new();
        private_keys::find_all(text, &mut found);
        found
    })
}

/// The bytes of a credential, or of one line of it.
struct Span {
    range: Range<usize>,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    Full,
    Short,
    /// For a number in a format that has no bare words.
    Quoted,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { range, form: Form::Full }
    }
}

/// Adds a credential that comes in several pieces.
fn push_pieces(found: &mut Vec<Span>, pieces: impl IntoIterator<Item = Range<usize>>) {
    let forms = std::iter::once(Form::Full).chain(std::iter::repeat(Form::Short));
    found.extend(pieces.into_iter().zip(forms).map(|(range, form)| Span { range, form }));
}

fn find_credentials(text: &[u8], format: Format) -> Vec<Span> {
    let mut found = Vec::new();
    let mut has_private_key = false;
    let mut has_secret_object = false;
    scan::long_words(text, |word| {
        has_private_key |= private_keys::is_bare_key(&text[word.clone()]);
        providers::find(text, word, &mut found)
    });
    // Each check returns how far it has dealt with the text, which keeps the whole linear.
    scan::clues(text, |clue, at| match clue {
        Clue::Key => {
            has_private_key |= private_keys::is_in_header(text, at.start);
            has_secret_object |= yaml::is_secret_kind(text, at.start);
            assignments::find(text, at, format, &mut found)
        }
        Clue::PrivateKey => {
            has_private_key = true;
            at.end
        }
        Clue::Url => addresses::find_in_url(text, at.end, &mut found),
        Clue::GoDsn => addresses::find_in_go_dsn(text, at, &mut found),
        Clue::OracleDsn => addresses::find_in_oracle_dsn(text, at.end, &mut found),
        Clue::String => addresses::find_in_string(text, at.end, &mut found),
        Clue::Command(flag) => commands::find_in_command(text, at, flag, &mut found),
        Clue::Pipe => commands::find_in_pipe(text, at, &mut found),
        Clue::Call(before) => commands::find_in_call(text, at.end, before, &mut found),
        Clue::Scheme => addresses::find_after_scheme(text, at, &mut found),
    });
    if matches!(format.syntax, Syntax::Document | Syntax::Prose) {
        lists::find_in_tables(text, &mut found);
    }
    found.extend(format.named_for.and_then(|key| values::whole_file(text, key)).map(Span::from));
    if has_private_key {
        private_keys::find_all(text, &mut found);
    }
    if has_secret_object && matches!(format.syntax, Syntax::Yaml | Syntax::Data | Syntax::Prose) {
        yaml::find_in_secret_objects(text, format.syntax, &mut found);
    }
    found
}

fn mask_all(text: &[u8], find: impl Fn(&[u8]) -> Vec<Span>) -> Option<Vec<u8>> {
    let mut masked: Option<Vec<u8>> = None;
    for _ in 0..MAX_PASSES {
        let text = masked.as_deref().unwrap_or(text);
        let spans = find(text);
        if spans.is_empty() {
            break;
        }
        masked = Some(replace(text, spans));
    }
    masked
}

/// Spans that overlap get one mask.
fn replace(text: &[u8], mut spans: Vec<Span>) -> Vec<u8> {
    spans.sort_by_key(|span| span.range.start);
    let mut masked = Vec::with_capacity(text.len() + MASK.len());
    let mut done = 0;
    for Span { range, form } in spans {
        if range.start >= done {
            masked.extend_from_slice(&text[done..range.start]);
            let parts = match form {
                Form::Full => ["", MASK, ""],
                Form::Short => ["", SHORT_MASK, ""],
                Form::Quoted => ["\"", MASK, "\""],
            };
            masked.extend(parts.into_iter().flat_map(str::bytes));
        }
        done = done.max(range.end);
    }
    masked.extend_from_slice(&text[done..]);
    masked
}
