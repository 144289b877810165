//! Tells code from comments and imports, line by line, by habits that most languages share.

const IMPORT_STARTS: [&str; 9] = [
    "import ",
    "use ",
    "pub use ",
    "#include",
    "using ",
    "require ",
    "require_relative ",
    "package ",
    "extern crate ",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Blank,
    Code,
    /// Also a line of a docstring.
    Comment,
    Import,
}

/// What ends the comment, string or import that a line has left open.
#[derive(Clone, Copy)]
struct Open {
    kind: LineKind,
    closer: &'static str,
}

pub fn line_kinds(lines: &[&str]) -> Vec<LineKind> {
    let mut open: Option<Open> = None;
    let kind_of = |line: &&str| {
        let code = line.trim_ascii();
        if code.is_empty() {
            // No import has a blank line, so one that was misjudged ends here.
            open.take_if(|it| it.kind == LineKind::Import);
            return LineKind::Blank;
        }
        if let Some(Open { kind, closer }) = open {
            open.take_if(|_| code.contains(closer));
            return kind;
        }
        let (kind, left_open) = begin(code);
        open = left_open;
        kind
    };
    lines.iter().map(kind_of).collect()
}

/// The kind of a line that starts afresh, and what it leaves open.
fn begin(code: &str) -> (LineKind, Option<Open>) {
    if let Some(rest) = code.strip_prefix("/*") {
        let open = Open { kind: LineKind::Comment, closer: "*/" };
        return (LineKind::Comment, (!rest.contains("*/")).then_some(open));
    } else if is_comment(code) {
        return (LineKind::Comment, None);
    } else if is_import(code) {
        let closer = match code.as_bytes().last() {
            Some(b'(') => Some(")"),
            Some(b'{') => Some("}"),
            _ => None,
        };
        return (LineKind::Import, closer.map(|closer| Open { kind: LineKind::Import, closer }));
    }
    let has_quotes = memchr::memchr2(b'"', b'\'', code.as_bytes()).is_some();
    for closer in ["\"\"\"", "'''"].into_iter().filter(|it| has_quotes && code.contains(it)) {
        let is_docstring = code.trim_start_matches(['r', 'u']).starts_with(closer);
        let kind = if is_docstring { LineKind::Comment } else { LineKind::Code };
        if is_docstring || code.matches(closer).count() % 2 == 1 {
            return (
                kind,
                (code.matches(closer).count() % 2 == 1).then_some(Open { kind, closer }),
            );
        }
    }
    (LineKind::Code, None)
}

/// Whether a line without its indentation is a comment in any usual language.
pub fn is_comment(code: &str) -> bool {
    matches!(
        code.as_bytes(),
        [b'/', b'/' | b'*', ..]
            | [b'*' | b'#']
            | [b'*', b' ' | b'/' | b'\t', ..]
            | [b'#', b' ' | b'#' | b':' | b'\t', ..]
            | [b'-', b'-', b' ' | b'-', ..]
            | [b';', b';', ..]
            | [b'<', b'!', b'-', b'-', ..]
    )
}

fn is_import(code: &str) -> bool {
    match code.as_bytes()[0] {
        b'f' => code.starts_with("from ") && code.contains(" import "),
        b'e' if code.starts_with("export ") => {
            code.contains(" from '") || code.contains(" from \"")
        }
        b'c' | b'v' | b'l' => code.ends_with([';', ')']) && code.contains("= require("),
        _ => {
            IMPORT_STARTS.iter().any(|start| code.starts_with(start))
                && !code.starts_with("using (")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LineKind::*;
    use super::*;

    #[test]
    fn what_a_line_opens_holds_for_those_below() {
        let text = "from a import (\n b,\n)\ndef c():\n \"\"\"One.\n\n two\n \"\"\"\n d = '''\n'''\n/* e\nf */";
        assert_eq!(
            line_kinds(&Vec::from_iter(text.lines())),
            [
                Import, Import, Import, Code, Comment, Blank, Comment, Comment, Code, Code,
                Comment, Comment
            ]
        );
    }
}
