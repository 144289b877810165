//! Tells the paths and names of code in a text from its ordinary words.

use super::spans::spans;

/// Each holds a slice of the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention<'a> {
    /// A file with a folder, and any line number after it.
    Path(&'a str),
    /// A word that is spelled like code, as `GitHub` and a file's name are too.
    Name(&'a str),
}

/// In the order of the text. A number, a web address or an agent's `/command` is none.
pub fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    text.lines().flat_map(|line| {
        spans(line).into_iter().filter_map(move |span| {
            let end = span.as_ptr().addr() - line.as_ptr().addr() + span.len();
            let word = span.trim_start_matches(['-', '+', ':', '#']);
            mention(word.trim_end_matches(['.', ':', '-']), &line[end..])
        })
    })
}

/// `after` is the rest of the word's line.
fn mention<'a>(word: &'a str, after: &str) -> Option<Mention<'a>> {
    let is_dotted = word.split('.').filter(|piece| piece.len() > 1).count() > 1
        || word.rsplit_once('.').is_some_and(|(stem, _)| stem.len() > 2);
    if word.contains("://") || !word.contains(char::is_alphabetic) {
        return None;
    } else if word.contains(['/', '\\']) {
        return is_dotted.then_some(Mention::Path(word));
    }
    let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let is_code = word.contains('_') || word.contains("::") || after.starts_with("()");
    (is_code || is_dotted || word.as_bytes().windows(2).any(is_hump)).then_some(Mention::Name(word))
}

#[cfg(test)]
mod tests {
    use super::Mention::*;
    use super::*;

    #[test]
    fn paths_and_names_stand_out_from_prose() {
        let text = "/review app/[id]/pay.ts:12, e.g. lateFee or tax() in a::b.\nSee https://a.dev/x.html, 1.25 and/or add_up.";
        let expected = [
            Path("app/[id]/pay.ts:12"),
            Name("lateFee"),
            Name("tax"),
            Name("a::b"),
            Name("add_up"),
        ];
        assert_eq!(Vec::from_iter(mentions(text)), expected);
    }
}
