//! Splits a shell command into words and operators, in one pass and without recursion. shlex knows
//! no operators, and gives nothing for a command that it finds malformed.

#[derive(Debug, PartialEq)]
pub enum Token {
    /// A program or an argument, without its quotes.
    Word(String),
    /// The target of a `>`.
    Output(String),
    /// The body of a here-document.
    Text(String),
    /// The end of a command: `;`, `|`, `&`, a backtick or a line end.
    Separator,
    /// The `(` that starts a subshell.
    Open,
    /// The `)` that ends one.
    Close,
}

/// The first tokens of `command`, at most `max_tokens` of them.
pub fn tokens(command: &str, max_tokens: usize) -> Vec<Token> {
    let mut input = Input { rest: command };
    let mut tokens = Vec::new();
    // The delimiters of the here-documents whose bodies begin on the next line.
    let mut delimiters: Vec<String> = Vec::new();
    // Between `[[` and `]]`, a `>` compares.
    let mut is_in_test = false;
    while tokens.len() + delimiters.len() < max_tokens
        && let Some(c) = input.peek()
    {
        if !ends_word(c) && c != '#' {
            let word = input.word();
            is_in_test = word == "[[" || is_in_test && word != "]]";
            let is_descriptor = input.peek() == Some('>') && word.parse::<u8>().is_ok();
            if !is_descriptor {
                tokens.push(Token::Word(word));
            }
            continue;
        }
        input.next_char();
        match c {
            '#' => input.skip_while(|c| c != '\n'),
            '>' if !is_in_test => {
                input.skip_while(|c| matches!(c, '>' | '|' | '&' | ' '));
                tokens.push(Token::Output(input.word()));
            }
            // A here-string is an ordinary word.
            '<' if input.rest.starts_with("<<") => input.rest = &input.rest[2..],
            '<' if input.peek() == Some('<') => {
                input.next_char();
                input.skip_while(|c| matches!(c, '-' | ' '));
                delimiters.push(input.word());
            }
            '\n' => {
                for delimiter in delimiters.drain(..) {
                    tokens.push(Token::Text(input.here_document(&delimiter).into()));
                }
                tokens.push(Token::Separator);
            }
            ';' | '|' | '&' | '`' => tokens.push(Token::Separator),
            // Arithmetic names no file, and its `>` compares.
            '(' if input.peek() == Some('(') => {
                input.parenthesised();
            }
            '(' => tokens.push(Token::Open),
            ')' => tokens.push(Token::Close),
            _ => {}
        }
    }
    tokens
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, ';' | '|' | '&' | '<' | '>' | '(' | ')' | '`')
}

/// The part of a command that has not been read yet.
struct Input<'a> {
    rest: &'a str,
}

impl<'a> Input<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next_char(&mut self) -> Option<char> {
        self.next_if(|_| true)
    }

    fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let c = self.peek().filter(|&c| is_wanted(c))?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.rest = self.rest.trim_start_matches(is_skipped);
    }

    /// Reads one word, and returns it without its quotes and escapes.
    fn word(&mut self) -> String {
        let mut text = String::new();
        let mut quote = None;
        while let Some(c) = self.next_if(|c| quote.is_some() || !ends_word(c)) {
            match c {
                '\'' | '"' if quote.is_none() => quote = Some(c),
                '\'' | '"' if quote == Some(c) => quote = None,
                '$' if quote == Some('"') && self.peek() == Some('(') => {
                    self.next_char();
                    text.push_str("$( ");
                    text.push_str(&self.parenthesised());
                }
                // The word goes on in the next line.
                '\\' if quote.is_none() && self.peek() == Some('\n') => {
                    self.next_char();
                }
                '\\' if quote != Some('\'') => {
                    // Before anything else, a backslash is part of a Windows path.
                    let escaped = self.next_if(|c| "\\ \"'()<>;|&`$".contains(c));
                    text.push(escaped.unwrap_or('\\'));
                }
                // In `$'…'`, a backslash escapes even the closing quote.
                '$' if quote.is_none() && self.peek() == Some('\'') => {
                    self.next_char();
                    while let Some(c) = self.next_char().filter(|&c| c != '\'') {
                        let escaped = self.next_if(|next| c == '\\' && matches!(next, '\\' | '\''));
                        text.push(escaped.unwrap_or(c));
                    }
                }
                _ => text.push(c),
            }
        }
        text
    }

    /// Reads through the `)` that closes an open `(`, and returns what stands before it.
    /// Parentheses in a here-document do not count.
    fn parenthesised(&mut self) -> String {
        let mut text = String::new();
        let mut line_start = 0;
        let mut depth = 1_usize;
        while let Some(c) = self.next_char() {
            match c {
                '(' => depth += 1,
                ')' if depth == 1 => break,
                ')' => depth -= 1,
                _ => {}
            }
            text.push(c);
            if c == '\n' {
                if let Some(delimiter) = delimiter_in(&text[line_start..text.len() - 1]) {
                    let body = self.here_document(delimiter);
                    text.push_str(body);
                }
                line_start = text.len();
            }
        }
        text
    }

    /// Reads through the line that holds only `delimiter`, and returns the lines before it.
    fn here_document(&mut self, delimiter: &str) -> &'a str {
        let text = self.rest;
        let mut length = 0;
        for line in text.split_inclusive('\n') {
            if line.trim() == delimiter {
                self.rest = &text[length + line.len()..];
                return &text[..length];
            }
            length += line.len();
        }
        self.rest = "";
        text
    }
}

/// The delimiter of the here-document that `line` ends by opening.
fn delimiter_in(line: &str) -> Option<&str> {
    let start = line.as_bytes().windows(2).position(|pair| pair == b"<<")?;
    Some(line[start + 2..].trim_matches(['-', ' ', '\'', '"']))
}
