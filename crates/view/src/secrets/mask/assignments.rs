//! Finds the value that is given to a key such as `password`, in each way that formats write it.

use std::ops::Range;

use super::addresses::is_in_token;
use super::bytes::{
    byte_at, byte_before, is_among, is_blank, is_line_end, is_quote, is_word, line_before,
    line_end, lines, mentions, skip, skip_back, skip_up_to, start_among, trim_end,
};
use super::keys::Key;
use super::syntax::{Format, Syntax};
use super::values::{is_description, is_literal, is_number, looks_real};
use super::{Form, Span, lists, push_pieces, yaml};

/// The most that a name, or the blanks around a separator, may take.
const MAX_NAME: usize = 100;

/// How much of a bare value is read before it is judged, which bounds the work for each key.
const FIRST_BYTES: usize = 256;

/// What shows `password=` to be part of a connection string.
const CONNECTION_PARTS: &[&str] = &[
    "server=",
    "host=",
    "source=",
    "user id=",
    "uid=",
    "user=",
    "username=",
    "database=",
    "dbname=",
    "jdbc:",
    "accountname=",
    "endpoint=",
];

/// Checks the name around `clue`, and returns how far the text is dealt with.
pub fn find(text: &[u8], clue: Range<usize>, format: Format, found: &mut Vec<Span>) -> usize {
    let Format { syntax, is_template, .. } = format;
    let end = skip(text, clue.end - 1, is_word);
    let name_start = || skip_back(text, end, MAX_NAME, |byte| is_word(byte) || byte == b'.');
    let link = link_after(text, end, syntax);
    let is_paired = link.is_some_and(|link| link.joint == Joint::Pair);
    let before = (!is_paired && syntax.holds_settings()).then(|| pair_before(text, name_start()));
    let Some(link) = before.flatten().or(link) else { return end };
    let first = byte_at(text, link.value);
    let is_assigned =
        matches!(link.joint, Joint::Equals | Joint::Colon) && syntax != Syntax::Labels;
    if is_assigned && (first == b'[' || is_line_end(first) && syntax == Syntax::Yaml) {
        lists::find_after(text, name_start()..end, link.value, syntax, found);
    }
    // Most keys in code are given an expression, so the name is read only after this.
    let is_tight = link.value == end + 1
        && match link.joint {
            Joint::Equals | Joint::Colon | Joint::Tag => true,
            Joint::Blank => text[skip_back(text, end, MAX_NAME, is_word)] == b'-',
            _ => false,
        };
    let is_directive = matches!(syntax, Syntax::Ini | Syntax::Shell | Syntax::Prose);
    let may_be_literal = is_tight
        || opening_quote(text, link.value).is_some()
        || !matches!(syntax, Syntax::Source | Syntax::SettingsCode)
            && (link.joint != Joint::Blank || is_directive);
    if !may_be_literal {
        return end;
    }
    let mut start = name_start();
    let last_part = skip_back(text, end, MAX_NAME, is_word);
    // People write "API key" as two words.
    let is_text = matches!(syntax, Syntax::Document | Syntax::Prose);
    if is_text && is_among(&text[start..end], "key") && byte_before(text, start) == b' ' {
        start = skip_back(text, start - 1, 10, is_word);
    }
    let name = &text[start..end];
    let Some(key) = Key::of(name) else { return end };
    // In code, what stands before a dot is no part of the name.
    if key == Key::Vague && is_among(&text[last_part..end], "key") && syntax != Syntax::Ini {
        return end;
    }
    let assignment = Assignment { text, syntax, is_template, key, name: start..end, link };
    assignment.find(found).unwrap_or(end).max(end)
}

/// What joins a name to its value.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Equals,
    Colon,
    Blank,
    /// Another operator, after which only a quoted value is a literal: `=>`, `||`.
    Operator,
    /// `setPassword(` or `("password",`.
    Argument,
    /// The end of an XML tag.
    Tag,
    /// More than a sign, as from `name: PASSWORD` to the `value:` on the next line.
    Pair,
}

#[derive(Clone, Copy)]
struct Link {
    joint: Joint,
    /// Where the value starts.
    value: usize,
}

fn link_after(text: &[u8], name_end: usize, syntax: Syntax) -> Option<Link> {
    let blanks = |at| skip_up_to(text, at, MAX_NAME, is_blank);
    // Markdown puts stars around a name, and C puts the size of an array after it.
    let is_text = matches!(syntax, Syntax::Document | Syntax::Prose);
    let stars = |at| skip_up_to(text, at, 2, |byte| is_text && byte == b'*');
    let size = skip_up_to(text, name_end, 4, |byte| byte == b'[' || byte.is_ascii_digit());
    let from = if byte_at(text, size) == b']' { size } else { stars(name_end) };
    let closed = skip_up_to(text, from, 3, |byte| is_quote(byte) || b"\\]".contains(&byte));
    let at = blanks(closed);
    if (closed > name_end || matches!(byte_at(text, at), b'\n' | b'\r' | b'<' | b','))
        && let Some(link) = pair_after(text, at)
    {
        return Some(link);
    }
    if syntax == Syntax::Data && closed > name_end && byte_at(text, at) == b'{' {
        return default_after(text, at);
    }
    let (joint, length) = match &text[at..] {
        [b'=', b'=', ..] | [b':', b':', ..] => return None,
        [b'=', b'>', ..] | [b'|', b'|', ..] | [b'?', b'?' | b':', ..] | [b'<', b'-', ..] => {
            (Joint::Operator, 2)
        }
        // Ruby's `ENV.fetch("PASSWORD") { "default" }`.
        [b')', b' ', b'{', ..] if closed > name_end => (Joint::Operator, 3),
        [b':' | b'?', b'=', ..] => (Joint::Equals, 2),
        [b'=', ..] => (Joint::Equals, 1),
        [b':', ..] => (Joint::Colon, 1),
        [b',', ..] if closed > name_end => (Joint::Argument, 1),
        [b'(', ..] if at == name_end => (Joint::Argument, 1),
        [b'>', ..] => return Some(Link { joint: Joint::Tag, value: at + 1 }),
        _ if at > closed && closed == name_end => (Joint::Blank, 0),
        _ => return None,
    };
    let value = blanks(stars(at + length));
    // Formatters put a long string on a line of its own.
    if matches!(joint, Joint::Equals | Joint::Colon) && !syntax.has_bare_values() {
        let inside = value + usize::from(byte_at(text, value) == b'(');
        let next = skip_up_to(text, inside, MAX_NAME, |byte| byte.is_ascii_whitespace());
        if is_line_end(byte_at(text, inside)) && is_quote(byte_at(text, next)) {
            return Some(Link { joint: Joint::Pair, value: next });
        }
    }
    // A type may stand between: `password: &str = "…"`.
    if matches!(joint, Joint::Colon | Joint::Blank)
        && !matches!(syntax, Syntax::Yaml | Syntax::Ini | Syntax::Shell)
    {
        let sign = blanks(skip_up_to(text, value, 24, |it| is_word(it) || b"&[]?".contains(&it)));
        if sign > value && text[sign..].starts_with(b"= ") {
            return Some(Link { joint: Joint::Equals, value: blanks(sign + 1) });
        }
    }
    Some(Link { joint, value })
}

/// The `value` that follows a name which is itself a value, in YAML, JSON, HCL or XML.
fn pair_after(text: &[u8], at: usize) -> Option<Link> {
    let at = at + start_among(&text[at..], &["</key>", "</name>", ",", ">"]).map_or(0, str::len);
    let at = skip_up_to(text, at, MAX_NAME, |byte| byte.is_ascii_whitespace());
    if let Some(tag) = start_among(&text[at..], &["<string>", "<value>"]) {
        return Some(Link { joint: Joint::Pair, value: at + tag.len() });
    }
    let names =
        ["value", "\"value\"", "'value'", "ParameterValue", "\"ParameterValue\"", "android:value"];
    let sign = skip_up_to(text, at + start_among(&text[at..], &names)?.len(), MAX_NAME, is_blank);
    matches!(byte_at(text, sign), b':' | b'=')
        .then(|| Link { joint: Joint::Pair, value: skip_up_to(text, sign + 1, MAX_NAME, is_blank) })
}

/// The `value` that comes first in `{"value": "…", "name": "PASSWORD"}`.
fn pair_before(text: &[u8], name_start: usize) -> Option<Link> {
    if !is_quote(byte_before(text, name_start)) {
        return None;
    }
    let is_filler = |byte: u8| byte.is_ascii_whitespace() || is_quote(byte) || byte == b':';
    let label = skip_back(text, name_start, 4, is_filler);
    is_among(&text[skip_back(text, label, 5, is_word)..label], "name key").then_some(())?;
    let open = skip_back(text, label, FIRST_BYTES, |byte| !b"{}".contains(&byte));
    let link = pair_after(text, open).filter(|_| byte_before(text, open) == b'{')?;
    (link.value < label && is_quote(text[link.value])).then_some(link)
}

/// The `default` in the block of a Terraform variable.
fn default_after(text: &[u8], at: usize) -> Option<Link> {
    let block = &text[..skip_up_to(text, at + 1, 2 * FIRST_BYTES, |byte| !b"{}".contains(&byte))];
    let (_, line) =
        lines(block, at).find(|(_, line)| block[line.clone()].starts_with(b"default "))?;
    let value = skip(block, line.start + "default".len(), |byte| b" =".contains(&byte));
    Some(Link { joint: Joint::Pair, value })
}

/// The quote that opens a string at `at`, after any prefix such as `b` or `@`.
fn opening_quote(text: &[u8], at: usize) -> Option<Range<usize>> {
    let rest = &text[at..];
    match *rest {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => Some(at..at + 3),
        [quote, ..] if is_quote(quote) => Some(at..at + 1),
        [b'\\', b'"', ..] => Some(at..at + 2),
        [b'b' | b'r' | b'u' | b'@' | b'L', b'"' | b'\'', ..] => Some(at + 1..at + 2),
        _ => None,
    }
}

#[derive(Clone)]
struct Assignment<'a> {
    text: &'a [u8],
    syntax: Syntax,
    is_template: bool,
    key: Key,
    name: Range<usize>,
    link: Link,
}

impl Assignment<'_> {
    /// Masks the value if it is a credential, and then returns where it ends.
    fn find(&self, found: &mut Vec<Span>) -> Option<usize> {
        let text = self.text;
        let at = self.link.value;
        let (value, may_be_weak) = if byte_before(text, at) == b'>'
            && self.link.joint != Joint::Operator
        {
            (self.element_text()?, self.syntax == Syntax::Xml || self.syntax == Syntax::Prose)
        } else if let Some(quote) = opening_quote(text, at) {
            let starts_line = is_line_end(byte_at(text, quote.end));
            if quote.len() == 3 && starts_line {
                return self.push_lines(self.long_string(quote)?, found);
            }
            self.quoted(quote)?
        } else if self.syntax == Syntax::Data && self.is_number() {
            let range = at..skip(text, at, |byte| byte.is_ascii_digit());
            let is_credential = self.is_credential(&text[range.clone()], true) && range.len() >= 4;
            found.extend(is_credential.then_some(Span { range, form: Form::Quoted }));
            return None;
        } else if let Some(block) = self.block() {
            return self.push_lines(block, found);
        } else {
            let start = Self { text: &text[..text.len().min(at + FIRST_BYTES)], ..self.clone() };
            let (value, may_be_weak) = start.bare()?;
            let is_cut = start.text.len() < text.len() && value.end + 1 >= start.text.len();
            if is_cut && self.is_credential(&text[value.clone()], may_be_weak) {
                let word = || value.start..skip(text, value.end, |it| it > b' ' && !is_quote(it));
                let whole = self.bare().map_or_else(word, |(whole, _)| whole);
                found.push(whole.clone().into());
                return Some(whole.end);
            }
            (value, may_be_weak)
        };
        let value = self.without_scheme(value);
        self.is_credential(&text[value.clone()], may_be_weak).then(|| {
            found.push(value.clone().into());
            value.end
        })
    }

    fn is_credential(&self, value: &[u8], may_be_weak: bool) -> bool {
        match self.syntax {
            Syntax::Labels => looks_real(value, Key::Vague),
            _ if may_be_weak => {
                let is_example = || self.is_template || self.is_in_comment();
                is_literal(value, self.key, self.name()) && !(is_description(value) && is_example())
            }
            _ => looks_real(value, self.key),
        }
    }

    fn is_in_comment(&self) -> bool {
        start_among(self.lead().trim_ascii_start(), &["#", ";", "//", "*", "<!--"]).is_some()
    }

    fn name(&self) -> &[u8] {
        &self.text[self.name.clone()]
    }

    /// What stands before the name on its line.
    fn lead(&self) -> &[u8] {
        line_before(self.text, self.name.start, 2 * MAX_NAME)
    }

    /// Whether the name is the first thing on its line, list marks, comment marks and commands aside.
    fn starts_line(&self) -> bool {
        let lead = self.lead();
        let lead = lead.strip_prefix("\u{feff}".as_bytes()).unwrap_or(lead);
        let mut words = lead.split(|&it| is_blank(it) || is_quote(it) || b"-#;+".contains(&it));
        words.all(|word| word.is_empty() || is_among(word, "export env arg set local readonly"))
    }

    /// `#define PASSWORD …`, `fastcgi_param PASSWORD …`.
    fn follows_directive(&self) -> bool {
        let directive = self.lead().trim_ascii_start().strip_suffix(b" ").unwrap_or_default();
        let directive = directive.strip_prefix(b"#").unwrap_or(directive).trim_ascii();
        is_among(directive, "define fastcgi_param scgi_param setenv uwsgi_param")
    }

    /// Whether the name is in capitals or has several parts, as in settings and unlike in a sentence.
    fn is_setting_name(&self) -> bool {
        self.name().iter().all(|byte| !byte.is_ascii_lowercase())
            || self.name().iter().any(|byte| b"_.".contains(byte))
    }

    fn is_number(&self) -> bool {
        let text = self.text;
        let at = self.link.value;
        let end = skip_up_to(text, at, MAX_NAME, |byte| byte.is_ascii_digit());
        let next = byte_at(text, end);
        let is_member =
            self.starts_line() || is_quote(byte_at(text, self.name.end)) && self.is_in_map();
        end > at
            && (next.is_ascii_whitespace() || b",}".contains(&next))
            && matches!(self.link.joint, Joint::Colon | Joint::Equals)
            && is_member
            && (self.text[self.link.value - 1] != b'='
                || !self.lead().iter().any(|&it| is_quote(it)))
    }

    /// Whether the name follows the `{` or `,` of a mapping on one line.
    fn is_in_map(&self) -> bool {
        let before = self.lead().iter().rfind(|&&byte| !is_blank(byte) && !is_quote(byte));
        (matches!(before, Some(b'{' | b',')) || self.link.joint == Joint::Pair)
            && self.lead().contains(&b'{')
    }

    /// `Token abc` in a header holds only `abc`.
    fn without_scheme(&self, value: Range<usize>) -> Range<usize> {
        let schemes = ["bearer ", "basic ", "token ", "bot ", "apikey ", "base64:"];
        let scheme = start_among(&self.text[value.clone()], &schemes);
        value.start + scheme.map_or(0, str::len)..value.end
    }

    fn element_text(&self) -> Option<Range<usize>> {
        let text = self.text;
        let mut start = self.link.value;
        let before =
            byte_before(text, skip_back(text, self.name.start, 20, |it| is_word(it) || it == b':'));
        if self.link.joint == Joint::Tag && before != b'<' && !is_quote(before) {
            return None;
        }
        start = skip_up_to(text, start, MAX_NAME, |byte| byte.is_ascii_whitespace());
        let is_cdata = text[start..].starts_with(b"<![CDATA[");
        start += if is_cdata { 9 } else { 0 };
        let stop = if is_cdata { b']' } else { b'<' };
        let end = skip_up_to(text, start, 8 * FIRST_BYTES, |it| {
            it != stop && it != b'<' && !is_line_end(it)
        });
        let next = skip_up_to(text, end, MAX_NAME, |byte| byte.is_ascii_whitespace());
        start_among(&text[next..], &["</", "]]>"]).map(|_| trim_end(text, start..end))
    }

    /// The inside of the string that `quote` opens, and whether a weak value counts there.
    fn quoted(&self, quote: Range<usize>) -> Option<(Range<usize>, bool)> {
        let text = self.text;
        let mark = &self.text[quote.clone()];
        let mut end = quote.end;
        loop {
            if end >= text.len() || is_line_end(text[end]) {
                return None;
            }
            let is_closed = text[end..].starts_with(mark);
            // YAML and SQL double a quote to escape it.
            let is_doubled = is_closed && mark == b"'" && byte_at(text, end + 1) == b'\'';
            if is_closed && !is_doubled {
                break;
            }
            let is_escape = text[end] == b'\\' && !is_line_end(byte_at(text, end + 1));
            end += if is_doubled || is_escape { 2 } else { 1 };
        }
        // In `"password: " + x + "…"` the quote ends a string.
        let is_inside_string = !is_quote(byte_at(text, self.name.end))
            && self.link.joint != Joint::Pair
            && mark.len() == 1
            && self.lead().iter().filter(|&&byte| byte == mark[0]).count() % 2 == 1;
        if is_inside_string || mark == b"`" && self.syntax == Syntax::Shell {
            return None;
        }
        let lead = self.lead();
        let may_be_weak = match self.link.joint {
            // A function that makes a key is given an algorithm, and a route is given its handler.
            Joint::Argument if byte_at(text, self.name.end) == b'(' => {
                let is_generated = || looks_real(&text[quote.end..end], Key::Vague);
                (self.key == Key::Password || end - quote.end >= 24 && is_generated())
                    .then_some(false)?
            }
            _ if lead.ends_with(b"/") => false,
            Joint::Argument if self.name().starts_with(b"--") => false,
            Joint::Argument => {
                // Only the first argument names a setting. A list of names is none.
                let call = lead[..lead.len().saturating_sub(1)].trim_ascii_end();
                let is_call = call
                    .strip_suffix(b"(")
                    .and_then(|it| it.trim_ascii_end().last())
                    .is_some_and(|&it| is_word(it));
                is_call.then_some(())?;
                self.syntax.holds_settings() && self.is_setting_name()
            }
            Joint::Blank => {
                let is_setting = self.starts_line()
                    || self.follows_directive()
                    || self.name().starts_with(b"--")
                    || self.name() == b"PASSWORD";
                is_setting.then_some(self.syntax.holds_settings())?
            }
            _ if self.syntax == Syntax::Prose => {
                self.key == Key::Password || self.is_setting_name()
            }
            // The first branch of `a ? "password" : "text"`.
            Joint::Colon if lead.ends_with(b"? \"") || lead.ends_with(b"? '") => return None,
            _ => self.syntax.holds_settings(),
        };
        Some((quote.end..end, may_be_weak))
    }

    /// The lines of a string in triple quotes.
    fn long_string(&self, quote: Range<usize>) -> Option<impl Iterator<Item = Range<usize>>> {
        let end =
            quote.end + memchr::memmem::find(&self.text[quote.end..], &self.text[quote.clone()])?;
        Some(lines(&self.text[..end], quote.end).map(|(_, line)| line))
    }

    /// The lines of a YAML block scalar.
    fn block(&self) -> Option<impl Iterator<Item = Range<usize>>> {
        let text = self.text;
        let at = self.link.value;
        let end = skip_up_to(text, at, 4, |byte| !byte.is_ascii_whitespace());
        let next = byte_at(text, skip_up_to(text, end, MAX_NAME, is_blank));
        let is_block = matches!(self.syntax, Syntax::Yaml | Syntax::Prose)
            && yaml::is_block_header(&text[at..end])
            && (is_line_end(next) || next == b'#' && self.starts_line())
            && self.link.joint != Joint::Tag;
        let indent = || {
            line_before(text, at, 2 * MAX_NAME).iter().take_while(|it| b" -".contains(it)).count()
        };
        is_block.then(|| yaml::block(text, line_end(text, end), indent()))
    }

    /// Masks a value of several lines, which is judged by its first.
    fn push_lines(
        &self,
        lines: impl Iterator<Item = Range<usize>>,
        found: &mut Vec<Span>,
    ) -> Option<usize> {
        let mut lines = lines.peekable();
        let first = &self.text[lines.peek()?.clone()];
        if !self.is_credential(first, self.syntax.holds_settings() || self.syntax == Syntax::Prose)
        {
            return None;
        }
        push_pieces(found, lines);
        found.last().map(|last| last.range.end)
    }

    /// A value without quotes, and whether a weak one counts there.
    fn bare(&self) -> Option<(Range<usize>, bool)> {
        let (text, Link { joint, value: at }) = (self.text, self.link);
        let until = |stops: &[u8]| {
            let is_inside =
                |it: u8| it > b' ' && !is_quote(it) && it != b'\\' && !stops.contains(&it);
            at..skip(text, at, is_inside)
        };
        let before = byte_before(text, self.name.start);
        let is_tight = at == self.name.end + 1;
        let is_flag = self.name().starts_with(b"--") || self.name().starts_with(b"-D");
        let is_settings = self.syntax.holds_settings();
        let is_prose = self.syntax == Syntax::Prose;

        // A default: `${PASSWORD:-x}`.
        if joint == Joint::Colon && text[..self.name.start].ends_with(b"${") {
            let value = until(b"}");
            let start = at + usize::from(byte_at(text, at) == b'-');
            let is_default = byte_at(text, value.end) == b'}' && !b"?+".contains(&text[at]);
            return is_default.then_some((start..value.end, is_settings));
        }
        if joint == Joint::Equals && is_tight {
            if b"?&".contains(&before)
                && mentions(self.lead(), &["/"])
                && mentions(self.lead(), &["?"])
            {
                let value = at..skip(text, at, |it| is_in_token(it) || b"%!@$*{}".contains(&it));
                return Some((value, self.key == Key::Password));
            }
            if (b"; ".contains(&before) || is_quote(before)) && self.is_in_connection_string() {
                return Some((until(b";<"), true));
            }
            // An item of a list of variables: `"PASSWORD=a b"`.
            if is_quote(before) && matches!(self.syntax, Syntax::Yaml | Syntax::Data) {
                let end = skip(text, at, |it| it != before && it != b'\\' && !is_line_end(it));
                return Some((at..end, true));
            }
        }
        if !self.syntax.has_bare_values() {
            // Inside a string or a comment: `"PASSWORD=x"`, `--password=x`.
            let is_in_text =
                is_flag || is_quote(before) || before == b' ' && self.is_setting_name();
            let value = until(b";&,<()");
            let is_whole = byte_at(text, value.end) != b'(';
            let is_assigned = joint == Joint::Equals || is_flag && joint == Joint::Blank;
            let is_data = matches!(self.syntax, Syntax::Data | Syntax::Xml);
            let is_literal = is_flag || is_quote(before) || is_data;
            return (is_tight && is_assigned && is_in_text && is_whole && is_literal)
                .then_some((value, is_data && joint == Joint::Equals));
        }

        let starts_line = self.starts_line() && !is_flag;
        let (value, may_be_weak) = match joint {
            Joint::Operator | Joint::Argument | Joint::Tag => return None,
            Joint::Blank if is_flag => (until(b";&|)"), is_settings && self.key == Key::Password),
            Joint::Blank if is_prose => return self.in_sentence(),
            Joint::Blank => {
                let value = until(b";");
                let rest = byte_at(text, skip_up_to(text, value.end, MAX_NAME, is_blank));
                let is_directive = self.syntax == Syntax::Ini && !self.lead().contains(&b'#')
                    || self.lead().starts_with(b"ENV ");
                ((starts_line || self.follows_directive())
                    && is_directive
                    && (is_line_end(rest) || rest == b';'))
                    .then_some((value, true))?
            }
            Joint::Colon | Joint::Pair if self.is_in_map() => (until(b",}"), is_settings),
            Joint::Colon if is_tight && self.syntax != Syntax::Ini => return None,
            Joint::Colon | Joint::Pair
                if self.syntax == Syntax::Yaml && (starts_line || joint == Joint::Pair) =>
            {
                (self.rest_of_line()?, true)
            }
            _ if self.syntax == Syntax::Ini && starts_line => (self.rest_of_line()?, true),
            Joint::Equals if is_tight => {
                // Generated passwords hold operators, which end a value only where they end the word.
                let word = until(if self.is_setting_name() { b";" } else { b";&|," });
                let end = skip_back(text, word.end, word.len(), |byte| b"&|),]".contains(&byte));
                let value =
                    if starts_line && self.syntax != Syntax::Shell { until(b"") } else { at..end };
                let is_setting = is_settings || is_prose && (self.is_setting_name() || is_flag);
                (value, is_setting && (starts_line || is_flag || self.is_setting_name()))
            }
            _ => {
                let value = until(b",;");
                let is_last = is_line_end(byte_at(text, value.end));
                let is_pasted = is_prose
                    && (joint != Joint::Equals && self.key == Key::Password
                        || self.is_setting_name());
                let is_alone = (starts_line || joint == Joint::Pair) && is_last;
                (value, is_alone && (is_settings || is_pasted))
            }
        };
        let is_expression = is_expression(&text[value.clone()])
            && !matches!(self.syntax, Syntax::Ini | Syntax::Yaml);
        (!is_expression && !b"`<".contains(&byte_at(text, at))).then_some((value, may_be_weak))
    }

    fn is_in_connection_string(&self) -> bool {
        let rest = &self.text[self.link.value..];
        let rest = &rest[..skip_up_to(rest, 0, MAX_NAME, |byte| !is_line_end(byte))];
        let is_code = !self.syntax.has_bare_values() && !self.lead().iter().any(|&it| is_quote(it));
        // Arguments of a call have commas between them.
        let is_argument = self.lead().ends_with(b", ");
        !is_code
            && !is_argument
            && (mentions(self.lead(), CONNECTION_PARTS) || mentions(rest, CONNECTION_PARTS))
    }

    /// A bare value in YAML or INI.
    fn rest_of_line(&self) -> Option<Range<usize>> {
        let text = self.text;
        let mut at = self.link.value;
        let is_yaml = self.syntax == Syntax::Yaml;
        // An anchor names the value that follows it.
        if is_yaml && byte_at(text, at) == b'&' {
            at = skip(text, skip(text, at + 1, is_word), is_blank);
        }
        let mut end = yaml::plain_end(text, at, line_end(text, at));
        let mut quotes = self.lead().iter().filter(|&&byte| is_quote(byte));
        if let (Some(&quote), false) = (quotes.next(), is_quote(byte_at(text, self.name.end))) {
            end = skip(&text[..end], at, |byte| byte != quote);
        }
        if let Some(quote) = opening_quote(text, at).filter(|quote| quote.end < end) {
            return Some(quote.end..skip_back(text, end, 1, is_quote));
        }
        let is_sentence = self.is_in_comment() && text[at..end].contains(&b' ');
        let is_structure = matches!(byte_at(text, at), b'#' | b'{' | b'[')
            || is_yaml && b"!*|>".contains(&byte_at(text, at));
        (!is_sentence && !is_structure).then_some(at..end)
    }

    /// "the password is hunter2", "with token 5f3a…".
    fn in_sentence(&self) -> Option<(Range<usize>, bool)> {
        let text = self.text;
        let at = self.link.value;
        let at = at + start_among(&text[at..], &["is ", "was ", "to "]).map_or(0, str::len);
        let start = skip_up_to(text, at, 1, is_quote);
        let end = skip(text, start, |byte| byte > b' ' && !is_quote(byte));
        let end = skip_back(text, end, end - start, |byte| b".,;:?)".contains(&byte));
        let value = &text[start..end];
        // Without a verb, the word is as likely a version or an algorithm: "password sha256".
        let is_likely =
            at > self.link.value && self.key == Key::Password || looks_real(value, Key::Vague);
        (is_likely && !is_expression(value) && !is_number(value)).then_some((start..end, false))
    }
}

/// `lexer.next()`, `self.password`, `args[0]`.
fn is_expression(value: &[u8]) -> bool {
    let name = skip(value, 0, |byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    let is_path = value[..name].contains(&b'.') && !value.iter().any(u8::is_ascii_digit);
    name > 0
        && (matches!(value.get(name), Some(b'(' | b'[' | b'<'))
            || is_path && matches!(&value[name..], b"" | b"!"))
}
