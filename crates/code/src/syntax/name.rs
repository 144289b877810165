//! A name as someone types it, and the qualifiers that are written in a text.

use crate::search::words::parts;
use crate::word_bounds::is_word_char;

/// What stands between the pieces of a qualified name, in one language or another.
const SEPARATORS: [&str; 5] = ["::", "->", ".", "#", "\\"];

/// Qualifiers that say nothing of where a name is defined.
const RELATIVE: [&str; 6] = ["self", "Self", "this", "crate", "super", "prototype"];

/// `Charge::settle()` has the qualifier `Charge`, and is `settle` when bare.
pub struct Name {
    pub bare: String,
    pub qualifiers: Vec<String>,
    /// All of it, since a name such as `operator[]` loses something in being taken apart.
    pub typed: String,
}

impl Name {
    pub fn parse(typed: &str) -> Self {
        let typed = typed.trim().trim_matches('`');
        let name = without_parameters(typed);
        let mut pieces = pieces(name);
        // An operator such as Ruby's `[]` has nothing left once its brackets are gone.
        let last = name.rsplit(['.', '#', ':']).next().unwrap_or(name);
        let is_operator = !last.is_empty() && last.chars().all(|c| "[]*".contains(c));
        let bare =
            if is_operator { last.into() } else { pieces.pop().unwrap_or_else(|| name.into()) };
        pieces.retain(|piece| !RELATIVE.contains(&piece.as_str()));
        Self { bare, qualifiers: pieces, typed: typed.into() }
    }

    /// The name of what holds it, if that is given.
    pub fn outer(&self) -> Option<Self> {
        let (bare, qualifiers) = self.qualifiers.split_last()?;
        Some(Self { bare: bare.clone(), qualifiers: qualifiers.to_vec(), typed: bare.clone() })
    }

    /// The qualifier that is nearest to the name.
    pub fn qualifier(&self) -> Option<&str> {
        self.qualifiers.last().map(String::as_str)
    }
}

/// A name without the list that follows it in `settle()` or `Charge#settle(Bank, int)`.
fn without_parameters(name: &str) -> &str {
    // Objective-C's `boil:forSeconds:` has its parameters' names in it.
    if name.ends_with(':') && !name.contains("::") {
        return name.split(':').next().unwrap_or(name);
    }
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
    let bare = dotted
        .split(['.', ':'])
        .map(|it| it.trim_matches(['[', ']', '(', ')', '*', '"', '\'', ' ']));
    bare.filter(|piece| !piece.is_empty()).map(String::from).collect()
}

/// Whether `bare` is what [`Name::parse`] leaves of a definition's `name`.
pub fn ends_with_piece(name: &str, bare: &str) -> bool {
    name == bare
        || name.contains(bare)
            && pieces(without_parameters(name)).last().is_some_and(|it| it == bare)
}

/// `PriceBadge`, for `price-badge` or `priceBadge`.
pub fn pascal_case(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    name.split('-').map(capitalised).collect()
}

/// `price-badge`, for `PriceBadge`.
pub fn kebab_case(name: &str) -> String {
    Vec::from_iter(parts(name)).join("-").to_lowercase()
}

/// Whether two names are those of one component. A plain word in lower case is rather a variable.
pub fn is_same_tag(own: &str, typed: &str) -> bool {
    let may_be_tag = typed.contains('-') || typed.starts_with(char::is_uppercase);
    own == typed || may_be_tag && pascal_case(own) == pascal_case(typed)
}

/// Whether `bare` is what [`Name::parse`] leaves of the name of the component in the file `path`.
pub fn names_component(path: &str, bare: &str) -> bool {
    let own = crate::paths::subject(path);
    is_same_tag(own, bare) || ends_with_piece(own, bare)
}

/// The qualifier that is written just before the name at `offset`, as `Charge` is in `Charge.settle`.
pub fn qualifier_before(text: &str, offset: usize) -> Option<&str> {
    let before = SEPARATORS.iter().find_map(|it| text[..offset].strip_suffix(it))?;
    let word = &before[before.trim_end_matches(is_word_char).len()..];
    (!word.is_empty() && !RELATIVE.contains(&word)).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_qualifying_gives_the_same_name() {
        for typed in [
            "A.b",
            "A::b()",
            "`A#b`",
            "(*A).b",
            "crate::A::b",
            "A->b",
            "A:b",
            "A.b:c:",
            "[A].[b]",
            "A#b(c.D, int)",
        ] {
            let name = Name::parse(typed);
            assert_eq!((name.bare, name.qualifiers), ("b".into(), vec!["A".into()]), "{typed}");
        }
    }
}
