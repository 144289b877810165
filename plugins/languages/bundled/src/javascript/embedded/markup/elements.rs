//! Start tags and end tags, and the elements whose contents are no markup.

use proagent_language::Span;

use super::{Dialect, Open, Scanner, native};
use crate::common::split_last;

/// What a start tag's attributes say about the contents of its element.
#[derive(Default)]
pub struct Contents<'a> {
    pub media_type: &'a str,
    pub language: &'a str,
    /// Whether they are text even where they look like code, as under `v-pre`.
    pub is_verbatim: bool,
}

impl Scanner<'_> {
    pub(super) fn is_at_start_tag(&self) -> bool {
        match *self.rest().as_bytes() {
            [b'<', b'>', ..] => self.dialect == Dialect::Astro,
            [b'<', first, ..] => first.is_ascii_alphabetic(),
            _ => false,
        }
    }

    pub(super) fn start_tag(&mut self) {
        let start = self.at;
        self.end_statement();
        self.at += 1;
        let written = self.tag_name();
        let name = written.of(self.text);
        if self.may_be_component(name) {
            self.set_apart(written);
            self.found.calls.push(split_last(written, '.', self.text).1);
        }
        let depth = self.open.len();
        self.open.push(Open::Element { name, start, locals: Vec::new() });
        let contents = self.attributes();
        if !self.rest().starts_with('>') {
            return self.found.errors.push(Span::new(start, written.end));
        }
        let is_self_closing = self.text[..self.at].ends_with('/');
        self.end_statement();
        self.at += 1;

        // In a component, `<Link>` and `<Script>` are not the native elements.
        let is_html = self.dialect == Dialect::Html;
        let name = if is_html { name.to_ascii_lowercase() } else { name.to_owned() };
        let is_vue_block = self.dialect == Dialect::Vue && depth == 0;
        if is_self_closing || native::is_void(&name) {
            self.close_down_to(depth, self.at);
        } else if name == "script" && is_code(&contents) {
            self.script_element(start);
        } else if is_vue_block && name == "template" && !matches!(contents.language, "" | "html") {
            // Pug and its like are not read.
            let contents = self.skip_contents(&name);
            self.set_apart(contents);
            self.found.errors.push(contents);
        } else if matches!(name.as_str(), "script" | "style")
            || contents.is_verbatim
            || (is_vue_block && name != "template")
            || (is_html && name == "textarea")
        {
            self.skip_contents(&name);
        }
    }

    pub(super) fn end_tag(&mut self) {
        let start = self.at;
        self.at += "</".len();
        let name = self.tag_name();
        self.take_until(|it| !it.is_whitespace());
        self.at += usize::from(self.rest().starts_with('>'));
        self.close(name.of(self.text), start);
        if self.may_be_component(name.of(self.text)) {
            self.set_apart(name);
        }
    }

    fn script_element(&mut self, start: usize) {
        let contents = self.skip_contents("script");
        self.script(contents);
        // The line break ends a comment on the script's last line.
        if self.open_expressions == 0 {
            self.program.write(start, ";");
            self.program.write(contents.end, "\n;");
        } else {
            self.program.write(start + 1, "[()=>{");
            self.program.write(contents.end, "\n}]");
        }
    }

    /// Goes on to the end tag of this name, and returns what was before it.
    fn skip_contents(&mut self, name: &str) -> Span {
        let start = self.at;
        let is_its_end = |(at, _): &(usize, &str)| {
            let after = &self.text.as_bytes()[start + at + "</".len()..];
            after.split_at_checked(name.len()).is_some_and(|(written, rest)| {
                written.eq_ignore_ascii_case(name.as_bytes())
                    && rest.first().is_none_or(|&it| it == b'>' || it.is_ascii_whitespace())
            })
        };
        match self.rest().match_indices("</").find(is_its_end) {
            Some((length, _)) => self.at += length,
            None => {
                self.found.errors.push(Span::new(start - 1, start));
                self.at = self.text.len();
            }
        }
        Span::new(start, self.at)
    }

    fn tag_name(&mut self) -> Span {
        self.take_until(|it| !it.is_alphanumeric() && !"-_.:$".contains(it))
    }

    fn end_statement(&mut self) {
        if self.open_expressions == 0 {
            self.program.end_statement(self.at);
        }
    }

    fn may_be_component(&self, name: &str) -> bool {
        if name.is_empty() || name.contains(':') || name.ends_with('.') || native::is_tag(name) {
            return false;
        }
        let is_custom_element = name.contains('-');
        match self.dialect {
            Dialect::Html => is_custom_element,
            // Outside its template, a Vue file has blocks such as `<i18n>`.
            Dialect::Vue => !self.open.is_empty(),
            Dialect::Svelte | Dialect::Astro => {
                is_custom_element || name.contains('.') || name.starts_with(char::is_uppercase)
            }
        }
    }
}

/// Whether a script holds JavaScript or TypeScript, and not data, a template or a shader.
fn is_code(contents: &Contents) -> bool {
    let media_type = contents.media_type.to_ascii_lowercase();
    let endings = ["javascript", "ecmascript", "typescript", "babel", "jsx", "partytown", "module"];
    (media_type.is_empty() || endings.iter().any(|it| media_type.ends_with(it)))
        && matches!(
            contents.language,
            "" | "js" | "jsx" | "ts" | "tsx" | "javascript" | "typescript"
        )
}
