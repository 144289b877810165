//! Reads a receiver straight from the text, where no language has stated one: in a file that is only
//! guessed at, or inside a Rust macro.

use super::file::Wanted;
use super::value::Value;
use super::{File, Resolver};
use crate::outline::Span;
use crate::word_bounds::is_word_char;

/// How far back a chain such as `a.b().c` is read.
const MAX_LINKS: usize = 8;
const MAX_ARGUMENT_BYTES: usize = 400;

impl Resolver<'_> {
    /// None if the word at `name` does not follow a dot or the like.
    pub(super) fn written_member(&self, file: &File, name: &Span) -> Option<Value> {
        let is_called = file.text[name.end as usize..].starts_with('(');
        let wanted = if is_called { Wanted::Callable } else { Wanted::Anything };
        let receiver = self.written_receiver(file, name.start as usize, MAX_LINKS)?;
        Some(self.member(&receiver, file.cut(name), wanted, file))
    }

    /// The value before the separator that ends at `offset`, if one does.
    fn written_receiver(&self, file: &File, offset: usize, links: usize) -> Option<Value> {
        let before = &file.text[..offset];
        let before = ["?.", "::", "->", "."].iter().find_map(|it| before.strip_suffix(it))?;
        // A range, or a spread.
        if before.ends_with('.') {
            return None;
        }
        Some(self.written_value(file, before.trim_end(), links).unwrap_or(Value::Unknown))
    }

    /// The value of the word or the call with which `text`, the start of the file, ends.
    fn written_value(&self, file: &File, text: &str, links: usize) -> Option<Value> {
        let is_called = text.ends_with(')');
        let text = if is_called { without_arguments(text)? } else { text };
        let start = text.trim_end_matches(is_word_char).len();
        let word = Some(&text[start..]).filter(|word| !word.is_empty() && links > 0)?;
        let wanted = if is_called { Wanted::Callable } else { Wanted::Anything };
        let value = match (self.written_receiver(file, start, links - 1), word) {
            (Some(receiver), _) => self.member(&receiver, word, wanted, file),
            (None, "self" | "Self" | "this") => self.own(file, start as u32),
            (None, _) => self.look_up(file, start as u32, word, wanted),
        };
        Some(if is_called { self.call(&value, file, &[]) } else { value })
    }
}

fn without_arguments(text: &str) -> Option<&str> {
    let mut depth = 0;
    for (at, c) in text.char_indices().rev().take(MAX_ARGUMENT_BYTES) {
        depth += i32::from(c == ')') - i32::from(c == '(');
        if depth == 0 {
            return Some(&text[..at]);
        }
    }
    None
}
