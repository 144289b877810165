//! Which characters make up a word, and where a text stands as whole words.

/// Whether a byte can be in a word: an ASCII letter or digit, `_`, or anything beyond ASCII.
pub const fn is_word_byte(byte: u8) -> bool {
    // Written without branches, so that a loop over it is vectorised.
    ((byte | 0x20).wrapping_sub(b'a') < 26)
        | (byte.wrapping_sub(b'0') < 10)
        | (byte == b'_')
        | (byte > 127)
}

/// Whether a character's script has no spaces between words: Chinese, Japanese and the South-East
/// Asian scripts, and Korean, which joins particles on.
pub fn is_unspaced(c: char) -> bool {
    matches!(c as u32,
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005..=0x3007 | 0x3040..=0x30ff
        | 0x3400..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff | 0xff66..=0xff9f | 0x20000..=0x323af)
}

pub fn is_word_char(c: char) -> bool {
    (c.is_alphanumeric() || c == '_') && !is_unspaced(c)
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
    fn only_whole_words_count() {
        assert!(occurrences("ab abc _ab éab ab.ab 用ab", "ab").eq([0, 16, 19, 25]));
    }
}
