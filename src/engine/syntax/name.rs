//! A name as someone types it, and where it stands in a text.

use super::file::{Definition, ParsedFile};

/// What stands between the pieces of a qualified name, in one language or another.
const SEPARATORS: [&str; 5] = ["::", "->", ".", "#", "\\"];

/// Qualifiers that say nothing of where a name is defined.
const RELATIVE: [&str; 6] = ["self", "Self", "this", "crate", "super", "prototype"];

/// `Charge::settle()` has the qualifier `Charge`, and is `settle` when bare.
pub struct Name {
    pub bare: String,
    pub qualifiers: Vec<String>,
}

impl Name {
    pub fn parse(typed: &str) -> Self {
        let typed = without_parameters(typed.trim().trim_matches('`'));
        let mut pieces = pieces(typed);
        let bare = pieces.pop().unwrap_or_else(|| typed.into());
        pieces.retain(|piece| !RELATIVE.contains(&piece.as_str()));
        Self { bare, qualifiers: pieces }
    }

    /// The qualifier that is nearest to the name.
    pub fn qualifier(&self) -> Option<&str> {
        self.qualifiers.last().map(String::as_str)
    }

    /// Whether the qualifiers lead to `definition`, through its file's path or package and what
    /// holds it.
    pub fn leads_to(&self, definition: &Definition, file: &ParsedFile) -> bool {
        let Some(nearest) = self.qualifier() else { return true };
        let owners = &definition.owners;
        // A member is reached through its own type, and not through the module alone.
        if owners.last().is_some_and(|owner| definition.is_member && owner != nearest) {
            return false;
        }
        let stem = file.path.rsplit_once('.').map_or(&*file.path, |(stem, _)| stem);
        let package = package(&file.text);
        let mut way = stem.split('/').chain(package.iter().chain(owners).map(String::as_str));
        let is_same = |a: &str, b: &str| a.replace('-', "_").eq_ignore_ascii_case(b);
        // An outer qualifier may be a package's name, which no folder has.
        let known = if owners.last().is_some_and(|owner| owner == nearest) { 0 } else { 1 };
        let required = self.qualifiers.len().saturating_sub(1 + known).min(1);
        self.qualifiers[required..].iter().all(|wanted| way.any(|step| is_same(step, wanted)))
    }
}

/// A name without the list that follows it in `settle()` or `Charge#settle(Bank, int)`.
fn without_parameters(name: &str) -> &str {
    let split = name.strip_suffix(')').and_then(|open| open.rsplit_once('('));
    let is_call = |(before, _): &(&str, &str)| before.ends_with(is_word_char);
    split.filter(is_call).map_or(name.trim_end_matches("()"), |(before, _)| before)
}

/// The pieces of the package or namespace that a whole file says it is in. Its folder may have
/// another name, as at the top of a Go module.
pub fn package(text: &str) -> Vec<String> {
    /// It comes first, after the licence and the package's own documentation.
    const MAX_LINES: usize = 300;
    let declared = text.lines().take(MAX_LINES).find_map(|line| {
        let line = line.trim_start_matches("<?php ");
        line.strip_prefix("package ").or(line.strip_prefix("namespace "))
    });
    pieces(declared.and_then(|rest| rest.split([';', ' ']).next()).unwrap_or_default())
}

/// The pieces of a qualified name, without the brackets that SQL and Go put around them.
pub fn pieces(name: &str) -> Vec<String> {
    let dotted = SEPARATORS.iter().fold(name.to_owned(), |name, it| name.replace(it, "."));
    let bare = dotted.split('.').map(|it| it.trim_matches(['[', ']', '(', ')', '*', '"', ' ']));
    bare.filter(|piece| !piece.is_empty()).map(String::from).collect()
}

/// The qualifier that is written just before the name at `offset`, as `Charge` is in `Charge.settle`.
pub fn qualifier_before(text: &str, offset: usize) -> Option<&str> {
    let before = SEPARATORS.iter().find_map(|it| text[..offset].strip_suffix(it))?;
    let word = &before[before.trim_end_matches(is_word_char).len()..];
    (!word.is_empty() && !RELATIVE.contains(&word)).then_some(word)
}

fn is_word_char(c: char) -> bool {
    (c.is_alphanumeric() || c == '_') && !crate::engine::search::words::is_unspaced(c)
}

/// The offset of each place where `name` stands as a whole word.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let found = memchr::memmem::find_iter(text.as_bytes(), name.as_bytes());
    found.filter(move |&at| {
        let runs_on = |before: &str, after: &str| {
            before.ends_with(is_word_char) && after.starts_with(is_word_char)
        };
        // The letter of an escape is no part of the word after it.
        let follows_escape = text[..at].ends_with(r"\n") || text[..at].ends_with(r"\t");
        let starts_word = follows_escape || !runs_on(&text[..at], name);
        !name.is_empty() && starts_word && !runs_on(name, &text[at + name.len()..])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_qualifying_gives_the_same_name() {
        for typed in
            ["A.b", "A::b()", "`A#b`", "(*A).b", "crate::A::b", "A->b", "[A].[b]", "A#b(c.D, int)"]
        {
            let name = Name::parse(typed);
            assert_eq!((name.bare, name.qualifiers), ("b".into(), vec!["A".into()]), "{typed}");
        }
    }

    #[test]
    fn only_whole_words_count() {
        assert!(occurrences("ab abc _ab éab ab.ab 用ab", "ab").eq([0, 16, 19, 25]));
    }
}
