//! Removes credentials from what a server sends back, in the spellings that servers repeat them in.

use std::collections::BTreeSet;
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use proagent_base::grant::has_random_word;

/// What stands in a secret's place. It needs no escaping in JSON, a URL or a header.
pub const REDACTED: &str = "REDACTED";

/// Anything shorter is in every text by chance.
const MIN_BYTES: usize = 4;

/// A shorter secret is removed only where it is a word by itself.
const MIN_BYTES_INSIDE_WORD: usize = 8;

/// A token is sought in pieces, so that it is also found where a server has cut it short. They never
/// overlap, or a plugin could have guesses echoed, and learn one character after another.
const PIECE_BYTES: usize = 12;

/// The most bytes of padding between two characters of a secret.
const MAX_PADDING: usize = 8;

/// The names of HTML's entities that escaping functions write.
const ENTITIES: [(&str, u8); 5] =
    [("&amp;", b'&'), ("&apos;", b'\''), ("&gt;", b'>'), ("&lt;", b'<'), ("&quot;", b'"')];

pub struct Redactor {
    /// The folded forms of the secrets, by their first byte and then in order. Empty if there are none.
    forms: Vec<Vec<Vec<u8>>>,
}

impl Redactor {
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let parts: BTreeSet<String> = secrets.into_iter().flat_map(|it| parts_of(&it)).collect();
        let pieces = parts.iter().flat_map(|part| pieces_of(part));
        let mut forms: Vec<Vec<Vec<u8>>> = Vec::new();
        for mut form in pieces.flat_map(encodings_of) {
            form.retain(|byte| !is_padding(u32::from(*byte)));
            if form.len() >= MIN_BYTES {
                form.iter_mut().for_each(|byte| *byte = fold(*byte));
                forms.resize(256, Vec::new());
                forms[usize::from(form[0])].push(form);
            }
        }
        forms.iter_mut().for_each(|it| it.sort());
        Self { forms }
    }

    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// None if `text` holds no secret.
    pub fn redact(&self, text: &[u8]) -> Option<Vec<u8>> {
        let found = self.find(text);
        if found.is_empty() {
            return None;
        }
        let mut clean = Vec::with_capacity(text.len());
        let mut kept_from = 0;
        for secret in found {
            clean.extend(&text[kept_from..secret.start]);
            clean.extend(REDACTED.as_bytes());
            kept_from = secret.end;
        }
        clean.extend(&text[kept_from..]);
        Some(clean)
    }

    pub fn redact_text(&self, text: &str) -> String {
        match self.redact(text.as_bytes()) {
            Some(clean) => String::from_utf8_lossy(&clean).into_owned(),
            None => text.into(),
        }
    }

    /// The forms that `text` may spell from its start on, if that stands for the byte `first`.
    fn candidates(&self, first: u8, text: &[u8]) -> &[Vec<u8>] {
        let forms = &self.forms[usize::from(fold(first))];
        match text {
            // Most text has no escape, and its second byte rules out nearly all of them.
            [a, b, ..] if is_plain(*a) && is_plain(*b) => {
                let forms = &forms[forms.partition_point(|it| it[1] < fold(*b))..];
                &forms[..forms.partition_point(|it| it[1] == fold(*b))]
            }
            _ => forms,
        }
    }

    /// The places of the secrets in order, with those that touch or overlap joined.
    fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::<Range<usize>>::new();
        let mut pending = Vec::new();
        if self.is_empty() {
            return found;
        }
        for start in 0..text.len() {
            let escaped = unescape(&text[start..]).map(|(code, _)| first_byte(code));
            let firsts = [Some(text[start]), escaped.filter(|it| *it != text[start])];
            for form in firsts.iter().flatten().flat_map(|it| self.candidates(*it, &text[start..]))
            {
                let Some(end) = end_of(form, text, start, &mut pending) else { continue };
                if form.len() < MIN_BYTES_INSIDE_WORD && !is_word(text, start..end) {
                    continue;
                }
                match found.last_mut() {
                    Some(last) if start <= last.end => last.end = last.end.max(end),
                    _ => found.push(start..end),
                }
            }
        }
        found
    }
}

/// A secret, and what a server may take out of it: the token after a scheme, the password in `Basic`,
/// and each token in a list such as a cookie's.
fn parts_of(secret: &str) -> Vec<String> {
    let mut parts = vec![secret.to_owned()];
    let is_scheme = |word: &str| word.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    let token = match secret.split_once(' ') {
        Some((scheme, token)) if is_scheme(scheme) && !token.trim().contains(' ') => {
            parts.push(token.trim().into());
            token.trim()
        }
        _ => secret,
    };
    let words = token.split([' ', ',', ';', '&', '=', ':', '"']);
    parts.extend(words.filter(|it| has_random_word(it)).map(String::from));
    let decoded = BASE64_STANDARD_NO_PAD.decode(token.trim_end_matches('=')).unwrap_or_default();
    if let Ok(both) = String::from_utf8(decoded)
        && let Some((user, password)) = both.split_once(':')
    {
        // Some services take the token as the user's name. Any other name is all over their replies.
        if password.len() < MIN_BYTES || has_random_word(user) && !user.contains('@') {
            parts.push(user.into());
        }
        parts.extend([password.into(), both.clone()]);
    }
    parts
}

/// The whole, and if it is a token, also its pieces, except a known start such as `github_pat_1`. The
/// last takes in what is left over.
fn pieces_of(part: &str) -> Vec<&[u8]> {
    let mut pieces = vec![part.as_bytes()];
    let count = part.len() / PIECE_BYTES;
    if count > 1 && part.chars().all(|c| c.is_ascii_alphanumeric() || "+-./_~".contains(c)) {
        let end =
            |number| if number + 1 == count { part.len() } else { (number + 1) * PIECE_BYTES };
        let all = (0..count).map(|number| &part[number * PIECE_BYTES..end(number)]);
        pieces.extend(all.filter(|it| has_random_word(it)).map(str::as_bytes));
    }
    pieces
}

/// The bytes as they are, in hexadecimal, and in Base64 wherever they stand in what was encoded.
fn encodings_of(piece: &[u8]) -> Vec<Vec<u8>> {
    let mut encoded = vec![hex::encode(piece), BASE64_STANDARD_NO_PAD.encode(piece)];
    for before in 0..3 {
        let shifted = [&[0; 2][..before], piece].concat();
        // The characters at the ends also depend on the bytes around.
        let own = (before * 4).div_ceil(3)..shifted.len() * 4 / 3;
        encoded.extend(BASE64_STANDARD_NO_PAD.encode(&shifted).get(own).map(String::from));
    }
    encoded.retain(|it| piece.len() >= MIN_BYTES && it.len() >= MIN_BYTES);
    encoded.into_iter().map(String::into_bytes).chain([piece.to_vec()]).collect()
}

/// Where `form` ends, if `text` spells it from `start` on. A `%` may be itself or begin an escape, so
/// both readings are followed. `pending` holds what is left to try: bytes matched, place and padding.
fn end_of(
    form: &[u8],
    text: &[u8],
    start: usize,
    pending: &mut Vec<(usize, usize, usize)>,
) -> Option<usize> {
    pending.clear();
    pending.push((0, start, 0));
    while let Some((matched, at, padding)) = pending.pop() {
        let Some(&wanted) = form.get(matched) else { return Some(at) };
        let Some(&byte) = text.get(at) else { continue };
        let mut follow = |code: u32, length: usize| {
            if is_padding(code) {
                if matched > 0 && padding < MAX_PADDING {
                    pending.push((matched, at + length, padding + 1));
                }
            } else if u8::try_from(code).is_ok_and(|it| fold(it) == wanted) {
                pending.push((matched + 1, at + length, 0));
            } else if let Some(wide) = char::from_u32(code).filter(|it| !it.is_ascii())
                && form[matched..].starts_with(wide.encode_utf8(&mut [0; 4]).as_bytes())
            {
                pending.push((matched + wide.len_utf8(), at + length, 0));
            }
        };
        follow(byte.into(), 1);
        if let Some((code, length)) = unescape(&text[at..]) {
            follow(code, length);
            // What was percent-encoded twice has `%25` for each `%`.
            if code == u32::from(b'%')
                && let Some(code) = number(text.get(at + length..at + length + 2), 16)
            {
                follow(code, length + 2);
            }
        }
    }
    None
}

/// The character that an escape of JSON, a URL or HTML at the start of `text` stands for, and its length.
fn unescape(text: &[u8]) -> Option<(u32, usize)> {
    let until_semicolon = |from: usize, radix| {
        let end = text.iter().take(12).position(|it| *it == b';')?;
        Some((number(text.get(from..end), radix)?, end + 1))
    };
    match text {
        [b'%', ..] => Some((number(text.get(1..3), 16)?, 3)),
        [b'\\', b'u', ..] => Some((number(text.get(2..6), 16)?, 6)),
        [b'\\', b'x', ..] => Some((number(text.get(2..4), 16)?, 4)),
        [b'\\', b'n' | b'r', ..] => Some((b'\n'.into(), 2)),
        [b'\\', b't', ..] => Some((b'\t'.into(), 2)),
        [b'\\', sign @ (b'/' | b'"'), ..] => Some(((*sign).into(), 2)),
        [b'&', b'#', b'x' | b'X', ..] => until_semicolon(3, 16),
        [b'&', b'#', ..] => until_semicolon(2, 10),
        [b'&', ..] => {
            let (name, sign) = ENTITIES.iter().find(|it| text.starts_with(it.0.as_bytes()))?;
            Some(((*sign).into(), name.len()))
        }
        _ => None,
    }
}

fn number(digits: Option<&[u8]>, radix: u32) -> Option<u32> {
    u32::from_str_radix(std::str::from_utf8(digits?).ok()?, radix).ok()
}

fn first_byte(code: u32) -> u8 {
    char::from_u32(code).unwrap_or_default().encode_utf8(&mut [0; 4]).as_bytes()[0]
}

/// What may stand between a secret's characters: backslashes, the ends of wrapped lines, and the
/// zeros of UTF-16.
fn is_padding(code: u32) -> bool {
    matches!(u8::try_from(code), Ok(b'\\' | b'\r' | b'\n' | 0))
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii() && !matches!(byte, b'%' | b'&') && !is_padding(byte.into())
}

/// One byte for all that stand in for each other: in the two letter cases, in the two alphabets of
/// Base64, and as a space in a query.
fn fold(byte: u8) -> u8 {
    match byte {
        b' ' | b'+' => b'-',
        b'/' => b'_',
        _ => byte.to_ascii_lowercase(),
    }
}

/// An escape before a word, such as `%20`, ends in a digit or a letter but is no part of it.
fn is_word(text: &[u8], place: Range<usize>) -> bool {
    let follows_escape = (place.start.saturating_sub(6)..place.start)
        .any(|at| unescape(&text[at..]).is_some_and(|(_, length)| at + length == place.start));
    let before = text[..place.start].last().filter(|_| !follows_escape);
    !before.into_iter().chain(text.get(place.end)).any(u8::is_ascii_alphanumeric)
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};

    use super::*;

    const TOKEN: &str = "q7/Zk+4Rw9?>xT2mB8vLc5Yh3NdG6p";

    fn redact(secret: &str, text: &str) -> String {
        Redactor::new([secret.to_owned()]).redact_text(text)
    }

    fn each_byte(spell: fn(u8) -> String) -> String {
        TOKEN.bytes().map(spell).collect()
    }

    #[test]
    fn every_spelling_of_a_secret_is_removed() {
        let in_url = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect();
        for spelling in [
            TOKEN.to_owned(),
            TOKEN.to_uppercase(),
            TOKEN.replace('/', "\\/").replace('>', "\\u003e"),
            TOKEN.replace('/', "\\\\\\/"),
            TOKEN.replace('/', "&#x2F;").replace('+', "&#43;").replace('>', "&gt;"),
            TOKEN.replace('+', " "),
            in_url(TOKEN),
            in_url(&in_url(TOKEN)),
            each_byte(|it| format!("%{it:02x}")),
            each_byte(|it| format!("\\u{it:04X}")),
            hex::encode(TOKEN),
            BASE64_STANDARD.encode(TOKEN),
            BASE64_URL_SAFE.encode(TOKEN),
            in_url(&BASE64_STANDARD.encode(TOKEN)),
        ] {
            let clean = redact(&format!("Bearer {TOKEN}"), &format!("a%{spelling}b"));
            assert_eq!(clean, "a%REDACTEDb", "{spelling}");
        }
        let wide = each_byte(|it| format!("{}\0", char::from(it)));
        assert_eq!(redact(TOKEN, &wide), "REDACTED\0");
        assert_eq!(
            redact("grüße-4711", r"gr\u00fc\u00dfe-4711 gr%C3%BC%C3%9Fe-4711"),
            "REDACTED REDACTED"
        );
    }

    #[test]
    fn a_secret_is_found_wherever_it_stands_in_wrapped_base64() {
        for before in ["abc", "abcd", "abcde"] {
            let mut text = BASE64_STANDARD.encode(format!("{before}{TOKEN}xyz"));
            text.insert_str(20, "\r\n");
            let clean = redact(TOKEN, &text);
            assert!(clean.starts_with("YWJj") && clean.len() <= 22, "{clean}");
        }
    }

    #[test]
    fn what_a_server_takes_out_of_a_secret_is_removed() {
        let basic = |both: &str| format!("Basic {}", BASE64_STANDARD.encode(both));
        let text = "ann@a.example:open sesame, open sesame, by ann@a.example";
        assert_eq!(
            redact(&basic("ann@a.example:open sesame"), text),
            "REDACTED, REDACTED, by ann@a.example"
        );
        assert_eq!(redact(&basic("walruskey:"), "no key walruskey"), "no key REDACTED");
        assert_eq!(redact("theme=dark; id=8f3k2j9x7q", "dark 8f3k2j9x7q"), "dark REDACTED");
        let long = "8f3k2j9x7q1w5e6r4t0y2u8i3o7p9a1s5d6f4g0h";
        assert_eq!(redact(long, &format!("{}...", &long[..26])), "REDACTED3o...");
    }

    #[test]
    fn ordinary_text_stays() {
        let text = "Bearer tokens, 2 acmes, 100% \\u12 &#; &";
        for secret in [format!("Bearer {TOKEN}"), "2".into(), "acme".into(), String::new()] {
            assert_eq!(redact(&secret, text), text);
        }
        assert_eq!(
            redact("SharedAccessSignature t0k3n", "SharedAccessSignature"),
            "SharedAccessSignature"
        );
        assert_eq!(redact("t0k3n", "Bearer%20t0k3n, t0k3n"), "Bearer%20REDACTED, REDACTED");
    }
}
