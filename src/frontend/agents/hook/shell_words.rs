//! Splits a shell command into words and operators. shlex knows no operators, and gives nothing
//! for a command that it finds malformed.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, PartialEq)]
pub enum Token {
    /// Without its quotes.
    Word(String),
    /// The target of a `>`.
    Output(String),
    /// A here-document.
    Text(String),
    /// Ends a command.
    Separator,
    Open,
    Close,
}

pub fn tokens(command: &str) -> Vec<Token> {
    let (mut chars, mut tokens) = (command.chars().peekable(), Vec::new());
    let (mut endings, mut is_in_test) = (Vec::new(), false);
    while let Some(&c) = chars.peek() {
        if !ends_word(c) && c != '#' {
            let word = word(&mut chars);
            is_in_test = word == "[[" || is_in_test && word != "]]";
            let is_descriptor = chars.peek() == Some(&'>') && word.parse::<u8>().is_ok();
            tokens.extend((!is_descriptor).then_some(Token::Word(word)));
            continue;
        }
        chars.next();
        match c {
            '#' => while chars.next_if(|&c| c != '\n').is_some() {},
            '>' if !is_in_test => {
                while chars.next_if(|c| ">|& ".contains(*c)).is_some() {}
                tokens.push(Token::Output(word(&mut chars)));
            }
            '<' if chars.next_if_eq(&'<').is_some() && chars.next_if_eq(&'<').is_none() => {
                while chars.next_if(|c| "- ".contains(*c)).is_some() {}
                endings.push(word(&mut chars));
            }
            '\n' => {
                tokens
                    .extend(endings.drain(..).map(|it| Token::Text(lines_until(&mut chars, &it))));
                tokens.push(Token::Separator);
            }
            ';' | '|' | '&' | '`' => tokens.push(Token::Separator),
            // Arithmetic names no file, and its `>` compares.
            '(' if chars.peek() == Some(&'(') => drop(substitution(&mut chars)),
            '(' => tokens.push(Token::Open),
            ')' => tokens.push(Token::Close),
            _ => {}
        }
    }
    tokens
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || ";|&<>()`".contains(c)
}

fn word(chars: &mut Peekable<Chars>) -> String {
    let (mut text, mut quote) = (String::new(), None);
    while let Some(c) = chars.next_if(|&c| quote.is_some() || !ends_word(c)) {
        match c {
            '\'' | '"' if quote.is_none_or(|open| open == c) => quote = quote.xor(Some(c)),
            '$' if quote == Some('"') && chars.next_if_eq(&'(').is_some() => {
                text.extend(["$( ", &substitution(chars)]);
            }
            '\\' if quote.is_none() && chars.next_if_eq(&'\n').is_some() => {}
            // Before anything else it is part of a Windows path.
            '\\' if quote != Some('\'') => {
                text.push(chars.next_if(|it| " \"'()".contains(*it)).unwrap_or(c))
            }
            c => text.push(c),
        }
    }
    text
}

/// What stands before the `)` that closes an open `(`. A here-document in it may hold anything.
fn substitution(chars: &mut Peekable<Chars>) -> String {
    let (mut text, mut depth) = (String::new(), 1);
    while let Some(c) = chars.next() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 {
            break;
        }
        let line = (c == '\n').then(|| text.rsplit('\n').next()).flatten();
        let ending = line
            .and_then(|line| line.split_once("<<"))
            .map(|(_, it)| it.trim_matches(['-', ' ', '\'', '"']).to_owned());
        text.push(c);
        text.extend(ending.map(|ending| lines_until(chars, &ending)));
    }
    text
}

fn lines_until(chars: &mut Peekable<Chars>, ending: &str) -> String {
    let mut text = String::new();
    while chars.peek().is_some() {
        let line: String = chars.by_ref().take_while(|&c| c != '\n').collect();
        if line.trim() == ending {
            break;
        }
        text.extend([&line, "\n"]);
    }
    text
}
