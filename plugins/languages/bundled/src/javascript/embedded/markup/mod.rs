//! Finds the code in a file of markup, in one pass and without recursion.
//!
//! The code is copied into a program of the same length, which is otherwise blank. The delimiters of
//! an expression become brackets there, so `<a :b="c">{{ d }}<br>` reads as `[c]; [ d ];`.

mod attributes;
mod blocks;
mod code;
mod elements;
mod native;
mod program;

use proagent_language::{Result, Span};

use self::code::{Code, Stop};
use self::program::Program;
use super::Dialect;

/// What was found in a file.
#[derive(Default)]
pub struct Markup {
    pub program: String,
    /// The contents of each script, in order.
    pub scripts: Vec<Span>,
    /// The code in the template.
    pub expressions: Vec<Span>,
    /// A Vue file's outermost `<template>`.
    pub template: Option<Span>,
    pub locals: Vec<Local>,
    /// The names of components' tags, and of Svelte's actions.
    pub calls: Vec<Span>,
    pub comments: Vec<Span>,
    pub strings: Vec<Span>,
    pub errors: Vec<Span>,
}

/// Variables that a template introduces.
pub struct Local {
    /// Their names, written as a function's parameters are.
    pub pattern: Span,
    /// What a loop goes through.
    pub list: Option<Span>,
    pub within: Span,
}

/// Something that has started and not yet ended.
enum Open<'a> {
    /// An element, or one of Svelte's blocks.
    Element {
        name: &'a str,
        start: usize,
        /// The positions of the locals that end with it.
        locals: Vec<usize>,
    },
    /// An expression of Astro's, which goes on after the element that is written in it.
    Expression(Code),
}

struct Scanner<'a> {
    text: &'a str,
    dialect: Dialect,
    at: usize,
    open: Vec<Open<'a>>,
    /// How many of those are expressions.
    open_expressions: usize,
    /// After a brace that is never closed, the others count as text. Otherwise each of them would
    /// start a search to the end of the file.
    has_unclosed_brace: bool,
    /// The markup before this has been put in the strings or the comments, or is code.
    sorted_until: usize,
    program: Program<'a>,
    found: Markup,
}

pub fn scan(text: &str, dialect: Dialect) -> Result<Markup> {
    let mut scanner = Scanner {
        text,
        dialect,
        at: 0,
        open: Vec::new(),
        open_expressions: 0,
        has_unclosed_brace: false,
        sorted_until: 0,
        program: Program::new(text),
        found: Markup::default(),
    };
    if dialect == Dialect::Astro {
        scanner.front_matter();
    }
    while scanner.at < text.len() {
        scanner.step();
    }
    scanner.close_down_to(0, text.len());
    scanner.set_apart(Span::new(text.len(), text.len()));
    Ok(Markup { program: scanner.program.finish()?, ..scanner.found })
}

impl<'a> Scanner<'a> {
    fn step(&mut self) {
        let rest = self.rest();
        if matches!(self.open.last(), Some(Open::Expression(_))) {
            self.go_on_with_expression();
        } else if rest.starts_with("<!--") {
            self.markup_comment();
        } else if rest.starts_with("</") {
            self.end_tag();
        } else if self.is_at_start_tag() {
            self.start_tag();
        } else if rest.starts_with('{') && !self.has_unclosed_brace {
            self.brace();
        } else {
            self.plain_text();
        }
    }

    fn markup_comment(&mut self) {
        let close = self.find("-->", self.at + "<!".len());
        if close.is_none() {
            self.found.errors.push(Span::new(self.at, self.at + "<!--".len()));
        }
        let end = close.map_or(self.text.len(), |at| at + "-->".len());
        self.comment(Span::new(self.at, end));
        self.at = end;
    }

    fn plain_text(&mut self) {
        let from = self.text.ceil_char_boundary(self.at + 1);
        let end = self.text[from..].find(['<', '{']).map_or(self.text.len(), |it| from + it);
        // A page's text is prose, where a component's is part of a program.
        let text = self.trimmed(Span::new(self.at, end));
        if self.dialect == Dialect::Html && !text.is_empty() && !self.rest().starts_with('<') {
            self.comment(text);
        }
        self.at = end;
    }

    fn front_matter(&mut self) {
        let Some(inside) =
            self.text.trim_start_matches('\u{feff}').trim_start().strip_prefix("---")
        else {
            return;
        };
        let start = self.text.len() - inside.len();
        let end = self.find("\n---", start).unwrap_or_else(|| {
            self.found.errors.push(Span::new(start - "---".len(), start));
            self.text.len()
        });
        self.script(Span::new(start, end));
        self.program.write(end, "\n;");
        self.at = end;
    }

    /// Reads what a `{` in the text starts.
    fn brace(&mut self) {
        let start = self.at;
        match (self.dialect, self.text.as_bytes().get(start + 1)) {
            (Dialect::Vue | Dialect::Html, Some(b'{')) => self.mustache("}}"),
            (Dialect::Html, Some(b'%')) => self.mustache("%}"),
            (Dialect::Vue | Dialect::Html, _) => self.plain_text(),
            (Dialect::Svelte, _) => self.block_or_expression(),
            (Dialect::Astro, _) => {
                self.open.push(Open::Expression(Code::new(start, true)));
                self.open_expressions += 1;
                self.at += 1;
            }
        }
    }

    /// Reads `{{ a }}`. In HTML that is in some server's language, so its words are plain uses.
    fn mustache(&mut self, closer: &str) {
        let start = self.at + 2;
        let Some(end) = self.find(closer, start) else { return self.unclosed_brace(self.at) };
        match self.dialect {
            Dialect::Html => self.set_apart(Span::new(start, end)),
            _ => self.expression(Span::new(start, end)),
        }
        self.at = end + closer.len();
    }

    /// Reads on in Astro's `{ … }`, up to its end or to the next element in it.
    fn go_on_with_expression(&mut self) {
        let Some(Open::Expression(code)) = self.open.last_mut() else { return };
        let (brace, follows_element) = (code.brace, code.follows_element);
        let stop = code.read(self.text, self.at);
        let has_code = code.has_code;
        let (Stop::End(end) | Stop::Element(end)) = stop else {
            self.has_unclosed_brace = true;
            // The expressions around it cannot be closed either.
            return self.close_down_to(0, self.at);
        };
        let piece = Span::new(self.at, end);
        self.code(piece);
        self.found.expressions.push(piece);
        self.at = end;
        if let Stop::Element(_) = stop {
            // An element reads as `0`, and the expressions in it as its subscripts: `0[a][b]`.
            if !follows_element || !self.program.is_blank(piece) {
                self.program.write(end, "0");
            }
            return if self.is_at_start_tag() { self.start_tag() } else { self.markup_comment() };
        }
        self.open.pop();
        self.open_expressions -= 1;
        if has_code {
            self.program.enclose(Span::new(brace + 1, end), "[", "]");
        }
        self.at += 1;
    }

    /// Passes the `{ … }` here, in which there is no markup, and returns what is in it.
    fn braces(&mut self) -> Option<(Span, Code)> {
        let mut code = Code::new(self.at, false);
        let Stop::End(end) = code.read(self.text, self.at + 1) else {
            self.unclosed_brace(self.at);
            return None;
        };
        let inside = Span::new(self.at + 1, end);
        self.at = end + 1;
        Some((inside, code))
    }

    fn unclosed_brace(&mut self, brace: usize) {
        self.has_unclosed_brace = true;
        if self.dialect != Dialect::Html {
            self.found.errors.push(Span::new(brace, brace + 1));
        }
        self.at = self.at.max(brace + 1);
    }

    fn script(&mut self, contents: Span) {
        self.code(contents);
        self.found.scripts.push(contents);
    }

    /// Adds an expression. The byte on each side of it must be markup.
    fn expression(&mut self, span: Span) {
        self.enclosed(span, "[", "]");
    }

    fn enclosed(&mut self, span: Span, before: &str, after: &str) {
        if !self.trimmed(span).is_empty() {
            self.code(span);
            self.program.enclose(span, before, after);
            self.found.expressions.push(span);
        }
    }

    fn code(&mut self, span: Span) {
        self.set_apart(span);
        self.program.show(span);
    }

    fn comment(&mut self, span: Span) {
        self.set_apart(span);
        self.found.comments.push(span);
    }

    /// Keeps a span out of the strings, and puts the markup before it in them.
    fn set_apart(&mut self, span: Span) {
        let before = self.trimmed(Span::new(self.sorted_until, span.start));
        // Only words are looked up, so mere punctuation needs no span.
        if before.of(self.text).contains(char::is_alphanumeric) {
            self.found.strings.push(before);
        }
        self.sorted_until = self.sorted_until.max(span.end);
    }

    /// Introduces variables for the rest of the innermost element or block.
    fn local(&mut self, pattern: Span, list: Option<Span>) {
        let mut within = Span::new(pattern.start, self.text.len());
        if let Some(Open::Element { start, locals, .. }) = self.open.last_mut() {
            within.start = *start;
            locals.push(self.found.locals.len());
        }
        let list = list.map(|list| self.trimmed(list));
        self.found.locals.push(Local { pattern, list, within });
    }

    /// Ends the innermost element or block of this name at `end`, with all that was left open in it.
    fn close(&mut self, wanted: &str, end: usize) {
        /// How many elements one end tag may close, so that stray ones stay cheap.
        const MOST: usize = 64;
        for (position, open) in self.open.iter().enumerate().rev().take(MOST) {
            let Open::Element { name, .. } = open else { return };
            if name.eq_ignore_ascii_case(wanted) {
                return self.close_down_to(position, end);
            }
        }
    }

    fn close_down_to(&mut self, length: usize, end: usize) {
        for (position, open) in self.open.split_off(length).into_iter().enumerate() {
            match open {
                Open::Element { name, start, locals } => {
                    locals.iter().for_each(|&it| self.found.locals[it].within.end = end);
                    let is_outermost = length + position == 0 && end < self.text.len();
                    if self.dialect == Dialect::Vue && is_outermost && name == "template" {
                        self.found.template = Some(Span::new(start, end));
                    }
                }
                Open::Expression(code) => {
                    self.open_expressions -= 1;
                    self.found.errors.push(Span::new(code.brace, code.brace + 1));
                }
            }
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn find(&self, wanted: &str, from: usize) -> Option<usize> {
        Some(from + self.text[from..].find(wanted)?)
    }

    /// Passes the characters here up to the first that `is_end`, and returns them.
    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().find(is_end).unwrap_or(self.rest().len());
        Span::new(start, self.at)
    }

    fn trimmed(&self, span: Span) -> Span {
        span.trimmed(self.text, &[' ', '\t', '\r', '\n'])
    }
}
