//! What a script may hold that TSX's grammar cannot parse, and how it is hidden for a second try.

use proagent_language::{Result, Span};

use crate::common::with_spaces_for;

/// Hides each `<T>` in a cast such as `a = <T>b`, which the grammar takes for an element.
pub fn without_casts(program: &str) -> Result<String> {
    /// A longer type is rare, and the bound keeps a run of `<` cheap.
    const MAX_TYPE_BYTES: usize = 200;
    let cast_at = |(start, _): (usize, &str)| {
        let before = program[..start].trim_end();
        if !["=", "(", ",", ":", "[", "=>", "return"].iter().any(|it| before.ends_with(it)) {
            return None;
        }
        let mut depth = 0;
        let length = program[start..].bytes().take(MAX_TYPE_BYTES).position(|byte| {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            depth == 0
        })?;
        Some(Span::new(start, start + length + 1))
    };
    with_spaces_for(&Vec::from_iter(program.match_indices('<').filter_map(cast_at)), program)
}

/// Hides the tags that a server fills in before a page's scripts run. One that gives a value reads as `0`.
pub fn without_server_tags(program: &str) -> Result<String> {
    const TAGS: [(&str, &str, u8); 6] = [
        ("{#", "#}", b' '),
        ("{%", "%}", b' '),
        ("{{", "}}", b'0'),
        ("<%=", "%>", b'0'),
        ("<%", "%>", b' '),
        ("<?", "?>", b'0'),
    ];
    let mut plain = program.to_owned();
    for (opener, closer, first) in TAGS {
        let mut bytes = plain.clone().into_bytes();
        let mut end = 0;
        while let Some(start) = plain[end..].find(opener).map(|it| end + it)
            && let Some(length) = plain[start..].find(closer)
        {
            end = start + length + closer.len();
            bytes[start..end].fill(b' ');
            bytes[start] = first;
        }
        plain = String::from_utf8(bytes)?;
    }
    Ok(plain)
}
