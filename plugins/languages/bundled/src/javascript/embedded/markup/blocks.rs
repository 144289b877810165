//! What stands in braces in Svelte: an expression, or a block's tag such as `{#each a as b}`.

use proagent_language::Span;

use super::{Dialect, Open, Scanner};

impl Scanner<'_> {
    /// Reads the `{ … }` here.
    pub(super) fn block_or_expression(&mut self) {
        let start = self.at;
        let inside = self.rest()[1..].trim_start();
        let is_svelte = self.dialect == Dialect::Svelte;
        // The `/` of `{/if}` would be taken for the start of a regex.
        if is_svelte && inside.starts_with('/') && inside[1..].starts_with(char::is_alphabetic) {
            self.at = self.text.len() - inside.len() + 1;
            let name = self.take_until(|it| !it.is_alphabetic());
            return self.close(name.of(self.text), start);
        }
        let Some((inside, code)) = self.braces() else { return };
        let tag = self.trimmed(inside);
        if is_svelte && tag.of(self.text).starts_with(['#', ':', '@']) {
            self.block(start, Span::new(tag.start, inside.end));
        } else if code.has_code {
            self.expression(inside);
        } else {
            self.comment(inside);
        }
    }

    /// `tag` runs from the sign before the block's keyword up to the closing brace.
    fn block(&mut self, start: usize, tag: Span) {
        let written = tag.of(self.text);
        let length = written[1..].find(|it: char| !it.is_ascii_alphabetic());
        let keyword = &written[..length.map_or(written.len(), |it| it + 1)];
        let rest = Span::new(tag.start + keyword.len(), tag.end);
        if let Some(name) = keyword.strip_prefix('#') {
            if name == "snippet" {
                // Its name can be used beside it, and its parameters only in it.
                self.pattern(self.split(rest, "(").0, None);
            }
            self.open.push(Open::Element { name, start, locals: Vec::new() });
        }
        self.program.end_statement(start);
        match keyword {
            "#each" => self.each(rest),
            "#await" => {
                let (promise, result) = match self.split(rest, " then ") {
                    (_, None) => self.split(rest, " catch "),
                    found => found,
                };
                self.expression(promise);
                result.into_iter().for_each(|it| self.pattern(it, None));
            }
            "#snippet" => self.split(rest, "(").1.into_iter().for_each(|it| self.pattern(it, None)),
            ":then" | ":catch" => self.pattern(rest, None),
            ":else" => self.split(rest, "if").1.into_iter().for_each(|it| self.expression(it)),
            "@const" => {
                // A pattern may have a `=` of its own, as `{ a = 1 }` has.
                let (pattern, value) = match self.split(rest, "} =") {
                    (_, None) => self.split(rest, "="),
                    (front, _) if !front.of(self.text).trim_start().starts_with('{') => {
                        self.split(rest, "=")
                    }
                    found => found,
                };
                self.pattern(pattern, None);
                value.into_iter().for_each(|it| self.expression(it));
            }
            _ => self.expression(rest),
        }
    }

    /// Reads `items as item, index (key)`.
    fn each(&mut self, head: Span) {
        let written = head.of(self.text);
        let is_word = |(at, _): &(usize, &str)| {
            written[..*at].ends_with(char::is_whitespace)
                && written[at + 2..].starts_with(char::is_whitespace)
        };
        // The list may have an `as` of its own, as in `a as const as b`.
        let Some((at, _)) = written.rmatch_indices("as").find(is_word) else {
            return self.expression(head);
        };
        let list = Span::new(head.start, head.start + at);
        self.expression(list);
        let (pattern, key) = self.split(Span::new(list.end + "as".len(), head.end), "(");
        self.pattern(pattern, Some(list));
        if let Some(key) = key.map(|it| self.trimmed(it))
            && key.of(self.text).ends_with(')')
        {
            self.expression(Span::new(key.start, key.end - 1));
        }
    }

    /// What is before the first `separator` in a span, and what is after it.
    fn split(&self, span: Span, separator: &str) -> (Span, Option<Span>) {
        match span.of(self.text).find(separator).map(|length| span.start + length) {
            Some(at) => {
                (Span::new(span.start, at), Some(Span::new(at + separator.len(), span.end)))
            }
            None => (span, None),
        }
    }
}
