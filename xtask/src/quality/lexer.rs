//! Tells code from comments and strings, without the parsers that are being measured. What it is
//! unsure of is not code, so that it seldom blames proagent for leaving out a mention.

use std::ops::Range;

use super::language::Language::{self, *};

pub struct Lexed {
    /// The text with spaces in place of all that is not code. Lines keep their numbers.
    pub code: String,
    /// What stands between the quotes of each ordinary string.
    pub strings: Vec<Range<usize>>,
}

pub fn lex(text: &str, language: Language) -> Lexed {
    let lexer = Lexer { text: text.as_bytes(), language };
    let mut code = text.as_bytes().to_vec();
    let mut strings = Vec::new();
    let mut at = 0;
    while at < code.len() {
        let end = if let Some(end) = lexer.comment(at).or_else(|| lexer.unusual_literal(at)) {
            end
        } else if let Some((inside, end)) = lexer.string(at) {
            strings.extend(inside);
            end
        } else {
            at += 1;
            continue;
        };
        code[at..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        at = end;
    }
    Lexed { code: String::from_utf8_lossy(&code).into_owned(), strings }
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Each method that is named for a token returns where it ends, if one starts at `at`.
struct Lexer<'a> {
    text: &'a [u8],
    language: Language,
}

impl Lexer<'_> {
    fn comment(&self, at: usize) -> Option<usize> {
        let has_slashes = !matches!(self.language, Python | Ruby | Shell);
        let is_line_comment = match self.language {
            Python | Ruby => self.has(at, "#"),
            Shell => self.has(at, "#") && self.before(at).is_ascii_whitespace(),
            Php => self.has(at, "//") || (self.has(at, "#") && !self.has(at, "#[")),
            // These directives hold paths or prose.
            C | CSharp => {
                ["//", "#include", "#error", "#warning", "#pragma", "#region", "#endregion"]
                    .iter()
                    .any(|mark| self.has(at, mark))
            }
            _ => self.has(at, "//"),
        };
        if is_line_comment {
            Some(self.line_end(at))
        } else if has_slashes && self.has(at, "/*") {
            Some(match self.language {
                Kotlin | Rust | Swift => self.past_nested(at + 2, "/*", "*/"),
                _ => self.past(at + 2, "*/"),
            })
        } else if self.language == Ruby && self.before(at) == b'\n' && self.has(at, "=begin") {
            Some(self.past(at, "\n=end"))
        } else if self.language == Php && (at == 0 || self.has(at, "?>")) {
            // The page around the code.
            Some(self.past(at, "<?"))
        } else {
            None
        }
    }

    fn unusual_literal(&self, at: usize) -> Option<usize> {
        match (self.language, self.text[at]) {
            (Rust, b'r') if !self.follows_word(at) || self.before(at) == b'b' => {
                self.raw_string(at + 1)
            }
            (Swift, b'#') => self.raw_string(at),
            (Go, b'`') => Some(self.past(at + 1, "`")),
            (C, b'R') if self.has(at, "R\"") => {
                let open = self.past(at, "(");
                let mark = String::from_utf8_lossy(self.text.get(at + 2..open - 1)?);
                Some(self.past(open, &format!("){mark}\"")))
            }
            (CSharp, b'@') if self.has(at, "@\"") || self.has(at, "@$\"") => {
                // A quote is escaped by doubling it.
                let mut end = self.past(self.past(at, "\""), "\"");
                while self.has(end, "\"") {
                    end = self.past(end + 1, "\"");
                }
                Some(end)
            }
            // A lifetime has no closing quote.
            (Rust, b'\'') if self.has(at + 1, "\\") => Some(self.past(at + 3, "'")),
            (Rust, b'\'') if self.has(at + 2, "'") => Some(at + 3),
            (Php | Ruby | Shell, b'<') => self.here_document(at),
            (Ruby, b'%') => self.percent_literal(at),
            (JavaScript | TypeScript | Ruby, b'/') if self.may_start_pattern(at) => {
                // A pattern can hold quotes and slashes, so the whole line is in doubt.
                Some(self.line_end(at))
            }
            _ => None,
        }
    }

    /// From the hashes, if any, of `#"text"#`.
    fn raw_string(&self, at: usize) -> Option<usize> {
        let hashes = self.run_of(at, |byte| byte == b'#');
        let close = format!("\"{}", "#".repeat(hashes));
        self.has(at + hashes, "\"").then(|| self.past(at + hashes + 1, &close))
    }

    /// From `<<END` to the line that starts with `END`.
    fn here_document(&self, at: usize) -> Option<usize> {
        if !self.has(at, "<<") {
            return None;
        }
        let is_mark = |byte| b"<~-'\"".contains(&byte) || (byte == b' ' && self.language != Ruby);
        let start = at + self.run_of(at, is_mark);
        let length = self.run_of(start, |byte| is_word_character(byte.into()));
        let name = &self.text[start..start + length];
        if !name.first()?.is_ascii_alphabetic() {
            return None;
        }
        let mut line = self.past(start, "\n");
        while line < self.text.len() {
            let first = line + self.run_of(line, |byte| byte == b' ' || byte == b'\t');
            let end = first + self.run_of(first, |byte| is_word_character(byte.into()));
            if &self.text[first..end] == name {
                return Some(end);
            }
            line = self.past(line, "\n");
        }
        None
    }

    /// Ruby's `%w[one two]` and its relatives.
    fn percent_literal(&self, at: usize) -> Option<usize> {
        let open = at + 1 + self.run_of(at + 1, |byte| b"iIqQrwWx".contains(&byte));
        let pairs = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")];
        let (opener, closer) = pairs.into_iter().find(|(opener, _)| self.has(open, opener))?;
        Some(self.past_nested(open + 1, opener, closer))
    }

    /// A slash divides only after a value.
    fn may_start_pattern(&self, at: usize) -> bool {
        let before = self.text[..at].trim_ascii_end();
        let is_argument = self.before(at) == b' ' && !self.has(at + 1, " ");
        is_argument || before.last().is_none_or(|byte| b"(,=:[!&|?{;>~".contains(byte))
    }

    /// Also returns the inside, unless the string is never closed.
    fn string(&self, at: usize) -> Option<(Option<Range<usize>>, usize)> {
        let language = self.language;
        let has_triples = matches!(language, CSharp | Java | Kotlin | Python | Swift);
        let quote = match self.text[at] {
            b'"' if has_triples && self.has(at, "\"\"\"") => "\"\"\"",
            b'\'' if language == Python && self.has(at, "'''") => "'''",
            b'"' => "\"",
            b'\'' if language != Rust => "'",
            b'`' if language != Swift => "`",
            _ => return None,
        };
        let spans_lines =
            quote.len() == 3 || quote == "`" || matches!(language, Php | Ruby | Rust | Shell);
        let has_escapes = !matches!((language, quote), (CSharp | Kotlin, "\"\"\"") | (Shell, "'"));
        let start = at + quote.len();
        let mut end = start;
        while end < self.text.len() && (spans_lines || self.text[end] != b'\n') {
            if self.has(end, quote) {
                return Some((Some(start..end), end + quote.len()));
            }
            let step = if has_escapes && self.text[end] == b'\\' { 2 } else { 1 };
            end = self.interpolation(end, quote).unwrap_or(end + step);
        }
        Some((None, end.min(self.text.len())))
    }

    /// Code within a string. It is skipped whole, since it may hold quotes of its own.
    fn interpolation(&self, at: usize, quote: &str) -> Option<usize> {
        let (mark, opener, closer) = match (self.language, quote) {
            (JavaScript | TypeScript, "`") | (Kotlin, "\"") => ("${", "{", "}"),
            (Ruby, "\"") => ("#{", "{", "}"),
            (Shell, "\"") => ("$(", "(", ")"),
            (Swift, "\"") => ("\\(", "(", ")"),
            _ => return None,
        };
        self.has(at, mark).then(|| self.past_nested(at + 2, opener, closer))
    }

    fn has(&self, at: usize, mark: &str) -> bool {
        self.text.get(at..).is_some_and(|rest| rest.starts_with(mark.as_bytes()))
    }

    /// The byte before `at`. A file starts as a line does.
    fn before(&self, at: usize) -> u8 {
        self.text[..at].last().copied().unwrap_or(b'\n')
    }

    fn follows_word(&self, at: usize) -> bool {
        is_word_character(self.before(at).into())
    }

    fn run_of(&self, at: usize, belongs: impl Fn(u8) -> bool) -> usize {
        self.text[at..].iter().take_while(|&&byte| belongs(byte)).count()
    }

    fn line_end(&self, at: usize) -> usize {
        at + self.run_of(at, |byte| byte != b'\n')
    }

    /// Just after the next `mark`, or else the end of the text.
    fn past(&self, from: usize, mark: &str) -> usize {
        let found = (from..self.text.len()).find(|&at| self.has(at, mark));
        found.map_or(self.text.len(), |at| at + mark.len())
    }

    /// Just after the `closer` that matches an `opener` before `from`.
    fn past_nested(&self, from: usize, opener: &str, closer: &str) -> usize {
        let mut at = from;
        let mut depth = 1;
        while depth > 0 && at < self.text.len() {
            if self.has(at, closer) {
                at += closer.len();
                depth -= 1;
            } else if self.has(at, opener) {
                at += opener.len();
                depth += 1;
            } else {
                at += 1;
            }
        }
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In each, every `yes` is code and no `no` is.
    const SAMPLES: [(Language, &str); 20] = [
        (C, "#include <no.h>\nyes('\"', yes); /* no\nno */ yes // no"),
        (C, "yes(R\"x(no )\" no)x\", yes, \"no \\\" no\", yes)"),
        (CSharp, "#region no\nyes(@\"no \"\" no\\\", yes, \"\"\"\nno\\\"\"\", yes)"),
        (Go, "yes(`no\nno\\`, yes)"),
        (Java, "yes(\"\"\"\nno \" no\n\"\"\", yes) /* /* no */ yes"),
        (JavaScript, "yes(`no ${f(`no`)}\nno`, yes / yes)"),
        (JavaScript, "yes = /no[/\"`]no/\nyes"),
        (JavaScript, "yes 'no, and never closed\nyes"),
        (Kotlin, "yes(\"no ${f(\"no\")}\", yes) /* /* no */ no */ yes"),
        (Php, "no <?php yes(<<<'END'\nno's\n  END); # no\n#[yes] ?> no <?= yes"),
        (Python, "yes('''no\n' no''', yes // yes) # no"),
        (Ruby, "yes <<~END\n no's\n END\nyes << yes"),
        (Ruby, "yes %w[no [no] no], \"no #{f(\"no\")}\", yes % yes"),
        (Ruby, "=begin\nno\n=end\nyes.match /no'/\nyes"),
        (Rust, "fn yes<'a>(yes: &'a str) { yes('\"', '\\'', 'é', yes) }"),
        (Rust, "yes(r#\"no \" no\"#, br\"no\\\", r#yes, \"no\nnö\", yes)"),
        (Shell, "yes $# yes 'no\\' yes # no\ncat << END\nno\nEND\nyes"),
        (Swift, "yes(#\"no \" no\"#, \"no \\(f(\"no\"))\", yes)\n#if yes"),
        (TypeScript, "yes('no // no', yes) // no's\nyes"),
        (TypeScript, "yes(\"no\\"),
    ];

    fn count(text: &str, word: &str) -> usize {
        text.split(|character| !is_word_character(character)).filter(|it| *it == word).count()
    }

    #[test]
    fn only_code_is_kept() {
        for (language, text) in SAMPLES {
            let code = lex(text, language).code;
            assert_eq!(count(&code, "yes"), count(text, "yes"), "{text:?} gave {code:?}");
            assert_eq!(count(&code, "no"), 0, "{text:?} gave {code:?}");
            assert_eq!(code.matches('\n').count(), text.matches('\n').count());
        }
    }

    #[test]
    fn text_may_stop_anywhere() {
        for (language, text) in SAMPLES {
            for (end, _) in text.char_indices() {
                assert_eq!(lex(&text[..end], language).code.len(), end);
            }
        }
    }

    #[test]
    fn strings_are_listed_without_their_quotes() {
        let text = "f('één', \"two\") # 'comment'\n'never closed";
        let strings: Vec<_> = lex(text, Python).strings.into_iter().map(|it| &text[it]).collect();
        assert_eq!(strings, ["één", "two"]);
    }
}
