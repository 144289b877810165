//! Reads the places that a text points to: paths, with the lines and the function that a traceback
//! or a link gives. It knows nothing of the project, so most of what it finds names no file.

use super::spans::{SUFFIX_MARKS, spans};

/// The most places that are taken from one text.
const MAX_FRAMES: usize = 2000;

/// What stands between a path and its line, in one traceback or another.
const BEFORE_LINE: [&str; 9] =
    ["\", line ", "', line ", ", line ", ":line ", ": line ", " on line ", "#L", ":", "("];

/// Words of a frame that are not its function.
const NOT_FUNCTIONS: [&str; 12] = [
    "at",
    "in",
    "from",
    "file",
    "async",
    "new",
    "closure",
    "anonymous",
    "module",
    "block",
    "lambda",
    "panicked",
];

#[derive(Debug, PartialEq)]
pub struct Frame {
    /// With `/`, and as far up as the text gives it.
    pub path: String,
    pub lines: Option<[u32; 2]>,
    /// Its bare name.
    pub function: Option<String>,
}

/// In the order of the text, except that a traceback's innermost frame always comes first.
pub fn frames(text: &str) -> Vec<Frame> {
    let mut found = Vec::new();
    let mut above = "";
    let is_one_word = !text.trim().contains(char::is_whitespace);
    for line in text.lines() {
        for token in spans(line).into_iter().flat_map(|span| span.split(SUFFIX_MARKS)) {
            let token = token.trim_end_matches('.');
            if token.is_empty() || !is_one_word && !token.contains(['.', '/']) {
                continue;
            }
            let start = token.as_ptr().addr() - line.as_ptr().addr();
            let end = start + token.len();
            found.push(frame(&line[..start], token, &line[end..], above));
            if found.len() == MAX_FRAMES {
                return found;
            }
        }
        above = line;
    }
    if text.contains("most recent call last") || text.trim_start().starts_with("File \"") {
        found.reverse();
    }
    found
}

/// `before` and `after` are the rest of the path's line, and `above` is the line before that.
fn frame(before: &str, path: &str, after: &str, above: &str) -> Frame {
    let mut frame = Frame { path: path.replace('\\', "/"), lines: None, function: None };
    let numbered = BEFORE_LINE.iter().find_map(|it| take_number(after.strip_prefix(it)?));
    let Some((first, rest)) = numbered.filter(|(first, _)| *first > 0) else { return frame };
    let range_end = rest.strip_prefix('-').and_then(|it| take_number(it.trim_start_matches('L')));
    frame.lines = Some([first, range_end.map_or(first, |(last, _)| last.max(first))]);

    // What comes first in a line of prose is no function.
    let opening = before.trim_start();
    let is_frame =
        opening.starts_with(['#']) || opening.starts_with("at ") || before.ends_with('@');
    let named_after = [", in ", ":in ", ": in "].iter().find_map(|it| rest.strip_prefix(it));
    let is_alone = matches!(opening, "" | "at ") && (above.contains("::") || above.ends_with(')'));
    frame.function = match named_after {
        Some(name) => last_name(name),
        None if is_alone && !above.trim_start().starts_with("at ") => last_name(above),
        None if is_frame => last_name(before),
        None => None,
    };
    // The JVM gives a file's name alone, and its folders as the package of the method.
    if let Some(method) = before.strip_suffix('(').and_then(|it| it.rsplit([' ', '/']).next())
        && !path.contains('/')
    {
        let package = method.rsplitn(3, '.').nth(2).unwrap_or_default();
        frame.path = format!("{}/{path}", package.replace('.', "/")).trim_start_matches('/').into();
    }
    frame
}

fn take_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// The last name in `text` that a person wrote, leaving out arguments and what compilers add.
fn last_name(text: &str) -> Option<String> {
    /// A function is named near its path, and a line may be very long.
    const REACH: usize = 400;
    let mut text = &text[text.ceil_char_boundary(text.len().saturating_sub(REACH))..];
    if let Some((call, _)) = text.rsplit_once('(') {
        text = call;
    }
    let is_generated = |word: &str| {
        let digits = word.trim_start_matches("func").trim_start_matches(['h', 'b', '_']);
        digits.contains(|c: char| c.is_ascii_digit())
            && digits.chars().all(|c| c.is_ascii_hexdigit())
            || word.starts_with(|c: char| c.is_ascii_digit())
    };
    let words = text.rsplit(|c: char| !c.is_alphanumeric() && !"_?!".contains(c));
    let mut names = words.filter(|word| !word.is_empty() && !is_generated(word));
    names.find(|word| !NOT_FUNCTIONS.contains(&word.to_lowercase().as_str())).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_of_any_language_gives_its_path_line_and_function() {
        let cases = [
            ("  File \"C:\\app\\pay.py\", line 12, in settle", "/app/pay.py"),
            ("app/pay.py:12: in settle", "app/pay.py"),
            ("    at Charge.settle (/srv/pay.js:12:7)", "/srv/pay.js"),
            ("    at settle (/srv/(shop)/[id]/pay.js:12:7)", "/srv/(shop)/[id]/pay.js"),
            ("  File \"my app/pay day.py\", line 12, in settle", "my app/pay day.py"),
            ("settle@pay.js:12:7", "pay.js"),
            ("\tat com.shop.Charge.lambda$settle$0(Charge.java:12)", "com/shop/Charge.java"),
            ("shop/pay.(*Charge).settle.func1(0xc0, {0x1})\n\t/src/pay.go:12 +0x1d", "/src/pay.go"),
            ("  3: shop::Charge::settle::{{closure}}\n     at ./src/pay.rs:12:5", "./src/pay.rs"),
            ("\tfrom app/pay.rb:12:in 'block in Charge#settle'", "app/pay.rb"),
            ("   at Shop.Charge.settle(Int32 id) in /src/Pay.cs:line 12", "/src/Pay.cs"),
            ("#2  0x55d0 in settle (id=3) at pay.c:12", "pay.c"),
            ("    #1 0x4f1 in shop::settle(int) /src/pay.cc:12:3", "/src/pay.cc"),
        ];
        for (text, path) in cases {
            let lines = Some([12, 12]);
            let function = Some("settle".into());
            let found = frames(text).into_iter().find(|frame| frame.lines.is_some());
            assert_eq!(found, Some(Frame { path: path.into(), lines, function }), "{text}");
        }
    }

    #[test]
    fn a_link_or_a_message_gives_lines_and_no_function() {
        for text in ["see a/b.py#L3-L9.", "look at a/b.py:3-9"] {
            let expected = Frame { path: "a/b.py".into(), lines: Some([3, 9]), function: None };
            assert_eq!(frames(text), [expected]);
        }
        for text in ["run.sh: line 3: oops", "Fatal error in run.sh on line 3", "#0 run.sh(3): a()"]
        {
            assert_eq!(
                (frames(text)[0].lines, frames(text)[0].function.clone()),
                (Some([3, 3]), None)
            );
        }
    }
}
