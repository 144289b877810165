//! Finds the credentials that have no key: in addresses, and after words such as `Bearer`.

use std::ops::Range;

use super::Span;
use super::bytes::{
    byte_at, byte_before, is_among, is_quote, is_word, line_before, mentions, skip, skip_back,
    skip_up_to, string_at,
};
use super::keys::Key;
use super::values::{is_number, is_random, looks_real, stands_for_one};

/// How much of an address is looked at.
const MAX_BYTES: usize = 600;

/// What manuals write in a password's place in an address.
const STAND_INS: &str =
    "bar baz mypass mypassword x-oauth-basic api_key apikey api_token access_token port";

fn is_in_address(byte: u8) -> bool {
    byte > b' ' && !is_quote(byte) && !b"<>\\".contains(&byte)
}

pub fn push_password(text: &[u8], password: Range<usize>, found: &mut Vec<Span>) {
    let value = &text[password.clone()];
    let is_variable =
        value.contains(&b'_') && value.iter().all(|&it| it.is_ascii_uppercase() || it == b'_');
    if !stands_for_one(value) && !is_among(value, STAND_INS) && !is_variable {
        found.push(password.into());
    }
}

/// `start` follows `://`. Returns how far the text is dealt with, as the others here do.
pub fn find_in_url(text: &[u8], start: usize, found: &mut Vec<Span>) -> usize {
    let user_end =
        skip_up_to(text, start, MAX_BYTES, |it| is_in_address(it) && !b":/[,".contains(&it));
    if byte_at(text, user_end) != b':' {
        // A token can stand alone in the user's place.
        let user = start..skip(&text[..user_end], start, |byte| byte.is_ascii_alphanumeric());
        if byte_at(text, user.end) == b'@'
            && user.len() >= 32
            && looks_real(&text[user.clone()], Key::Vague)
        {
            found.push(user.into());
        }
        return start;
    }
    // People leave `@`, `#` and `/` in a password unescaped. The host follows the last `@`.
    let from = user_end + 1;
    let mut end = skip_up_to(text, from, MAX_BYTES, |it| is_in_address(it) && it != b'/');
    let port = from..skip(&text[..end], from, |byte| byte.is_ascii_digit());
    let has_port = !port.is_empty() && (port.end == end || b"?,;)".contains(&text[port.end]));
    if has_port {
        return start;
    }
    if !text[from..end].contains(&b'@') {
        let further = skip_up_to(text, from, 64, |byte| is_word(byte) || b"/+=".contains(&byte));
        if byte_at(text, further) != b'@' || !is_random(&text[from..further]) {
            return start;
        }
        end = further + 1;
    }
    if let Some(length) = text[from..end].iter().rposition(|&byte| byte == b'@') {
        push_password(text, from..from + length, found);
    }
    start
}

/// `user:password@tcp(host)/database`.
pub fn find_in_go_dsn(text: &[u8], clue: Range<usize>, found: &mut Vec<Span>) -> usize {
    let start = skip_back(text, clue.start, 128, |byte| is_in_address(byte) && byte != b'(');
    let account = &text[start..clue.start];
    let user = account.windows(3).position(|it| it == b"://").map_or(0, |at| at + 3);
    if let Some(colon) = account[user..].iter().position(|&byte| byte == b':') {
        push_password(text, start + user + colon + 1..clue.start, found);
    }
    clue.end
}

/// `jdbc:oracle:thin:user/password@host`. `start` is where the user's name begins.
pub fn find_in_oracle_dsn(text: &[u8], start: usize, found: &mut Vec<Span>) -> usize {
    let slash = skip_up_to(text, start, 128, is_word);
    let end = skip_up_to(text, slash, 128, |byte| is_in_address(byte) && byte != b'@');
    if byte_at(text, slash) == b'/' && byte_at(text, end) == b'@' {
        push_password(text, slash + 1..end, found);
    }
    start
}

/// SQL's `IDENTIFIED BY '…'` and PowerShell's `ConvertTo-SecureString '…'`.
pub fn find_in_string(text: &[u8], quote: usize, found: &mut Vec<Span>) -> usize {
    if let Some(password) = string_at(text, quote) {
        push_password(text, password, found);
    }
    quote
}

/// `Bearer …` and `Basic …`.
pub fn find_after_scheme(text: &[u8], scheme: Range<usize>, found: &mut Vec<Span>) -> usize {
    let token = scheme.end..skip(text, scheme.end, is_in_token);
    let value = &text[token.clone()];
    let is_header = || mentions(line_before(text, scheme.start, 30), &["authorization"]);
    let is_encoded =
        || value.len() >= 8 && !is_number(value) && is_random(value) && !stands_for_one(value);
    if !is_word(byte_before(text, scheme.start))
        && (looks_real(value, Key::Vague)
            || is_header() && (looks_real(value, Key::Secret) || is_encoded()))
    {
        found.push(token.into());
    }
    scheme.end
}

/// A byte of what HTTP calls a `token68`.
pub fn is_in_token(byte: u8) -> bool {
    is_word(byte) || b".~+/=".contains(&byte)
}
