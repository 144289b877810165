//! The attributes of a start tag, and the code that each dialect allows in them.

use proagent_language::Span;

use super::elements::Contents;
use super::{Dialect, Scanner};

impl<'a> Scanner<'a> {
    /// Reads up to the `>` of a start tag, or else to the end of the file.
    pub(super) fn attributes(&mut self) -> Contents<'a> {
        let mut contents = Contents::default();
        loop {
            self.take_until(|it| !it.is_whitespace() && it != '/');
            if self.rest().is_empty() || self.rest().starts_with('>') {
                return contents;
            } else if self.is_at_braces() {
                self.block_or_expression();
                continue;
            }
            let name = self.take_until(|it| it.is_whitespace() || "=>/".contains(it));
            if self.dialect == Dialect::Svelte {
                self.svelte_directive(name);
            }
            self.take_until(|it| !it.is_whitespace());
            let value = self.rest().starts_with('=').then(|| self.attribute_value(name));
            let written = value.map_or("", |it| it.of(self.text));
            match name.of(self.text) {
                "type" | "TYPE" => contents.media_type = written,
                "lang" => contents.language = written,
                "v-pre" | "is:raw" => contents.is_verbatim = true,
                _ => {}
            }
        }
    }

    /// Reads a `=` and the value after it, and returns that without its quotes.
    fn attribute_value(&mut self, name: Span) -> Span {
        self.at += 1;
        self.take_until(|it| !it.is_whitespace());
        let is_quote =
            |it: &char| "\"'".contains(*it) || (*it == '`' && self.dialect == Dialect::Astro);
        let quote = self.rest().chars().next().filter(is_quote);
        self.at += usize::from(quote.is_some());
        let start = self.at;
        let is_end = |it: char| quote.map_or(it.is_whitespace() || it == '>', |quote| it == quote);
        loop {
            // Svelte has expressions inside quotes too.
            let has_braces =
                self.has_braces() && (quote.is_none() || self.dialect == Dialect::Svelte);
            self.take_until(|it| is_end(it) || (has_braces && it == '{'));
            if !self.rest().starts_with('{') {
                break;
            } else if !name.of(self.text).starts_with("let:") {
                self.block_or_expression();
            } else if let Some((pattern, _)) = self.braces() {
                self.pattern(pattern, None);
            }
        }
        let value = Span::new(start, self.at);
        // Code needs a quote on each side, since the program's brackets go there.
        if quote.is_some() && !self.rest().is_empty() {
            self.at += 1;
            match self.dialect {
                Dialect::Vue => self.vue_directive(name.of(self.text), value),
                Dialect::Html if is_handler(name.of(self.text), value.of(self.text)) => {
                    self.statements(value);
                }
                Dialect::Astro if quote == Some('`') => {
                    self.template_string(Span::new(start - 1, self.at));
                }
                _ => {}
            }
        }
        value
    }

    fn vue_directive(&mut self, name: &str, value: Span) {
        let code = value.of(self.text);
        if name == "v-for" {
            let mut separators = code.match_indices([' ', '\t', '\n', ')']).map(|(at, _)| at + 1);
            let is_separator = |at: &usize| matches!(code.as_bytes()[*at..], [b'i', b'n', next, ..] | [b'o', b'f', next, ..] if next.is_ascii_whitespace());
            let Some(at) = separators.find(is_separator) else { return };
            let list = Span::new(value.start + at + "in ".len(), value.end);
            self.pattern(Span::new(value.start, value.start + at), Some(list));
            self.expression(list);
        } else if name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope" {
            self.pattern(value, None);
        } else if name.starts_with('@') || name.starts_with("v-on:") {
            if code.contains(';') || code.trim_start().starts_with("if") {
                self.statements(value);
            } else {
                self.expression(value);
            }
        } else if name.starts_with([':', '.']) || name.starts_with("v-") {
            self.expression(value);
        } else if name == "generic" {
            self.set_apart(value);
        }
    }

    /// Reads the name in `use:tooltip`, or in a short form such as `bind:value`, which is code.
    fn svelte_directive(&mut self, attribute: Span) {
        let Some((directive, rest)) = attribute.of(self.text).split_once(':') else { return };
        let start = attribute.end - rest.len();
        let name = Span::new(start, start + rest.find('|').unwrap_or(rest.len()));
        let is_short = !self.rest().starts_with('=');
        match directive {
            _ if name.is_empty() => {}
            "use" | "transition" | "in" | "out" | "animate" => {
                self.set_apart(name);
                self.found.calls.push(name);
            }
            "bind" | "class" | "style" if is_short => self.set_apart(name),
            "let" if is_short => self.pattern(name, None),
            _ => {}
        }
    }

    /// Adds a handler's statements, as a block. The `="` before them becomes `;{`.
    fn statements(&mut self, value: Span) {
        self.enclosed(value, ";{", "}");
    }

    /// Adds Astro's ``a=`b ${c}` ``, whose quotes are part of the code.
    fn template_string(&mut self, string: Span) {
        // After another expression it reads as a tagged template, which needs no brackets.
        self.code(string);
        self.found.expressions.push(string);
    }

    pub(super) fn pattern(&mut self, pattern: Span, list: Option<Span>) {
        self.set_apart(pattern);
        self.local(pattern, list);
    }

    fn has_braces(&self) -> bool {
        matches!(self.dialect, Dialect::Svelte | Dialect::Astro) && !self.has_unclosed_brace
    }

    fn is_at_braces(&self) -> bool {
        self.has_braces() && self.rest().starts_with('{')
    }
}

/// Whether an attribute of HTML is code, as `onclick` is, with nothing in it for a server to fill in.
fn is_handler(name: &str, value: &str) -> bool {
    let is_event = name.starts_with("on") && name.bytes().all(|it| it.is_ascii_alphabetic());
    is_event && !["{{", "{%", "<%", "<?", "&quot;", "&#", "//"].iter().any(|it| value.contains(it))
}
