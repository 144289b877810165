//! Finds the passwords that only their place marks, among the arguments of a command or of a call.

use std::ops::Range;

use super::Span;
use super::addresses::push_password;
use super::bytes::{
    byte_at, is_among, is_blank, is_line_end, is_quote, is_word, line_before, skip, skip_back,
    skip_up_to, string_at,
};
use super::keys::Key;
use super::values::looks_real;

/// How much of a command or a call is looked at.
const MAX_BYTES: usize = 600;

/// How a program is given its password.
#[derive(Clone, Copy)]
pub enum Flag {
    /// `-pPASSWORD`. After a blank comes the name of a database.
    Joined(&'static str),
    /// `-p PASSWORD` or `-pPASSWORD`.
    Separate(&'static str),
    /// `-u user:PASSWORD`.
    Account,
}

/// The programs whose `login` takes `-p`.
const LOGINS: &str = "az buildah cf docker nerdctl oc podman registry skopeo";

/// Reads the arguments after `program`, in a shell's form or as a list of strings.
pub fn find_in_command(
    text: &[u8],
    program: Range<usize>,
    flag: Flag,
    found: &mut Vec<Span>,
) -> usize {
    let parent = skip_back(text, program.start, 10, is_word)..program.start;
    let mut at = skip_up_to(text, program.end, 8, |it| it.is_ascii_lowercase());
    let is_command = byte_at(text, at) == b' ' || is_quote(byte_at(text, at));
    if !is_command || text[program.start] == b' ' && !is_among(&text[parent], LOGINS) {
        return program.end;
    }
    let limit = at + MAX_BYTES;
    let text = &text[..text.len().min(limit)];
    let mut follows_flag = false;
    loop {
        at = skip(text, at, |it| is_blank(it) || is_quote(it) || it == b',');
        if byte_at(text, at) == b'\\' && is_line_end(byte_at(text, at + 1)) {
            at = skip(text, at + 1, |byte| byte.is_ascii_whitespace());
        }
        let end = skip(text, at, |it| it > b' ' && !is_quote(it) && it != b'\\');
        let word = &text[at..end];
        // Another command gets a look of its own.
        let is_over = is_line_end(byte_at(text, at)) || word == &text[program.clone()];
        if is_over || matches!(word, b"|" | b"&&" | b"]") {
            return program.end;
        }
        let offset = match flag {
            Flag::Account if follows_flag => {
                word.iter().position(|&it| it == b':').map(|it| it + 1)
            }
            Flag::Account => None,
            _ if follows_flag => Some(0),
            Flag::Joined(name) | Flag::Separate(name) => {
                word.starts_with(name.as_bytes()).then_some(name.len())
            }
        };
        if let Some(offset) = offset.filter(|_| end < limit) {
            let password = if offset == word.len() { opened_at(text, end) } else { None };
            push_password(text, password.unwrap_or(at + offset..end), found);
            // What follows belongs to the command that `sshpass` runs.
            if matches!(flag, Flag::Separate(_)) && offset < word.len() {
                return program.end;
            }
        }
        follows_flag = match flag {
            Flag::Account => matches!(word, b"-u" | b"--user" | b"-su" | b"--proxy-user"),
            Flag::Separate(name) => word == name.as_bytes(),
            Flag::Joined(_) => false,
        };
        at = end.max(at + 1);
    }
}

/// The inside of the string at `at`, unless the quote there ends one.
fn opened_at(text: &[u8], at: usize) -> Option<Range<usize>> {
    string_at(text, at).filter(|inside| !b" ,]".contains(&text[inside.start]))
}

/// `echo user:PASSWORD | chpasswd`.
pub fn find_in_pipe(text: &[u8], program: Range<usize>, found: &mut Vec<Span>) -> usize {
    let lead = line_before(text, program.start, MAX_BYTES);
    if let Some(echo) = memchr::memmem::rfind(lead, b"echo ") {
        let text = &text[..program.start];
        let colon = skip(text, text.len() - lead.len() + echo, |it| it != b':' && it != b'|');
        if byte_at(text, colon) == b':' {
            let end = skip(text, colon, |it| it > b' ' && !is_quote(it) && it != b'|');
            push_password(text, colon + 1..end, found);
        }
    }
    program.end
}

/// `login(user, "PASSWORD")`, where `before` arguments come first. `open` follows the bracket.
pub fn find_in_call(text: &[u8], open: usize, before: usize, found: &mut Vec<Span>) -> usize {
    let text = &text[..text.len().min(open + MAX_BYTES)];
    let next = |at| skip(text, at, |byte| byte.is_ascii_whitespace());
    let mut at = next(open);
    for _ in 0..before {
        let plain = || skip(text, at, |byte| !b",()".contains(&byte));
        let end = string_at(text, at).map_or_else(plain, |inside| inside.end + 1);
        if byte_at(text, end) != b',' {
            return open;
        }
        at = next(end + 1);
    }
    let password = string_at(text, at).filter(|it| looks_real(&text[it.clone()], Key::Password));
    found.extend(password.map(Span::from));
    open
}
