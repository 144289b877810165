//! Reads the `#` lines: macros, includes, and which branches of an `#if` can stand together.

use proagent_language::{Definition, Kind, Parsed, Span};

use super::tokens::Token;

/// Adds the macros and includes, and returns the code between the directives.
///
/// Every branch of an `#if` is kept, since each may define something. But after a branch that
/// leaves a statement unfinished, such as one of two heads for a function, the others are left out.
pub fn read<'a>(text: &str, tokens: &[Token<'a>], parsed: &mut Parsed) -> Vec<Token<'a>> {
    let mut code = Branches::default();
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        match line {
            [hash, directive, rest @ ..] if hash.text == "#" => {
                let whole = hash.span().through(line[line.len() - 1].span());
                match directive.text {
                    "define" => parsed.definitions.extend(definition(whole, rest, text)),
                    "include" | "include_next" | "import" => include(whole, rest, parsed),
                    "if" | "ifdef" | "ifndef" => code.open(matches!(rest, [it] if it.text == "0")),
                    "else" | "elif" | "elifdef" | "elifndef" => code.end_branch(),
                    "endif" => code.close(),
                    _ => {}
                }
            }
            [hash] if hash.text == "#" => {}
            _ => code.add(line),
        }
    }
    code.tokens
}

fn definition(whole: Span, rest: &[Token], text: &str) -> Option<Definition> {
    let name = rest.first().filter(|name| name.is_word())?.span();
    let has_parameters = text[name.end..].starts_with('(');
    let signature = match rest.iter().find(|token| has_parameters && token.text == ")") {
        Some(close) => whole.through(close.span()),
        None => whole.through(name.through(whole).first_line(text)).trimmed(text, &['\\']),
    };
    Some(Definition::new(Kind::Macro, name, whole, signature))
}

fn include(statement: Span, rest: &[Token], parsed: &mut Parsed) {
    let path = match rest {
        [quoted, ..] if quoted.text.starts_with('"') => quoted.span(),
        [open, .., close] if open.text == "<" && close.text == ">" => {
            open.span().through(close.span())
        }
        _ => return,
    };
    parsed.import(statement, Span::new(path.start + 1, path.end - 1), Vec::new());
}

/// The code so far, and the `#if`s that are open.
#[derive(Default)]
struct Branches<'a> {
    tokens: Vec<Token<'a>>,
    /// How many brackets are open.
    depth: isize,
    open: Vec<Branch>,
}

struct Branch {
    /// The number of tokens and the depth at its start.
    first: usize,
    depth: isize,
    /// Whether it is under `#if 0`, and so may hold anything.
    is_disabled: bool,
    /// Whether an earlier branch left a statement unfinished.
    is_left_out: bool,
}

impl<'a> Branches<'a> {
    fn add(&mut self, line: &[Token<'a>]) {
        for token in line {
            match token.text {
                "{" | "(" => self.depth += 1,
                "}" | ")" => self.depth -= 1,
                _ => {}
            }
        }
        self.tokens.extend(line);
    }

    fn open(&mut self, is_disabled: bool) {
        let first = self.tokens.len();
        let depth = self.depth;
        self.open.push(Branch { first, depth, is_disabled, is_left_out: false });
    }

    fn end_branch(&mut self) {
        let Some(branch) = self.open.last_mut() else { return };
        let last = self.tokens[branch.first..].last();
        let is_finished =
            self.depth == branch.depth && last.is_none_or(|it| matches!(it.text, ";" | "}" | ","));
        if branch.is_left_out || (branch.is_disabled && !is_finished) {
            self.tokens.truncate(branch.first);
            self.depth = branch.depth;
        } else {
            branch.is_left_out = !is_finished;
        }
        (branch.first, branch.depth, branch.is_disabled) = (self.tokens.len(), self.depth, false);
    }

    fn close(&mut self) {
        self.end_branch();
        self.open.pop();
    }
}
