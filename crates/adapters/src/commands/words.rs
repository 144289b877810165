//! Finds words, which are runs of ASCII letters, digits and `_`.

pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Each word, with all the text after it.
pub fn words(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let start = &text[text.find(is_word_char)?..];
        let (word, rest) = start.split_at(start.find(|c| !is_word_char(c)).unwrap_or(start.len()));
        text = rest;
        Some((word, rest))
    })
}

/// The text after the first word that is one of `wanted`.
pub fn after_word<'a>(text: &'a str, wanted: &[&str]) -> Option<&'a str> {
    words(text).find(|(word, _)| wanted.contains(word)).map(|(_, rest)| rest)
}

/// Whether `text` begins with one of `phrases`, and a word ends there.
pub fn starts_with_word(text: &str, phrases: &[&str]) -> bool {
    let mut rests = phrases.iter().filter_map(|phrase| text.strip_prefix(phrase));
    rests.any(|rest| !rest.starts_with(is_word_char))
}

pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

pub fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// The text after each occurrence of `part`.
pub fn after_each<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(part).map(move |(start, _)| &text[start + part.len()..])
}

pub fn first_token(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
