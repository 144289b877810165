//! Joins what a grammar finds with what recovery finds, for C, C++ and SQL.
//!
//! Around an error a grammar also misjudges where statements start, and takes local variables for
//! global ones. So recovery goes from one statement to the next, and leaves to the grammar each one
//! that it has parsed soundly from that very place.

use std::collections::BTreeMap;

use proagent_language::{Parsed, Scope, Span};

use crate::common::starts_within;

/// What a grammar has made of a file. It is empty if the grammar gave up.
#[derive(Default)]
pub struct Statements {
    /// All that it found, also in statements that are not sound.
    found: Parsed,
    /// The statements without errors, by their starts.
    sound: BTreeMap<usize, (Span, Scope)>,
    /// Those that recovery has left to the grammar.
    taken: Vec<Span>,
}

impl Statements {
    /// `statements` are sound unless one of the errors in `found` starts in them.
    pub fn new(mut found: Parsed, statements: Vec<(Span, Scope)>) -> Self {
        found.errors.sort_unstable();
        let is_sound = |span: Span| {
            let next = found.errors.partition_point(|error| error.start < span.start);
            found.errors.get(next).is_none_or(|error| error.start >= span.end)
        };
        let sound = statements.into_iter().filter(|(span, _)| is_sound(*span));
        let sound = sound.map(|(span, scope)| (span.start, (span, scope))).collect();
        Self { found, sound, taken: Vec::new() }
    }

    /// Takes the sound statement that starts where `room` does, if it fits there and stands in
    /// `scope`. Returns its end.
    pub fn take(&mut self, room: Span, scope: Scope) -> Option<usize> {
        let &(span, its_scope) = self.sound.get(&room.start)?;
        if its_scope != scope || !room.contains(span) {
            return None;
        }
        self.taken.push(span);
        Some(span.end)
    }

    /// Puts what the grammar found in the statements taken in place of what recovery found there.
    /// `shown` is the text that the grammar was given: what is blank in it stays with recovery.
    pub fn merge_into(mut self, parsed: &mut Parsed, shown: &str) {
        self.taken.sort_unstable();
        let is_taken = |name: &Span| {
            starts_within(*name, &self.taken) && shown.as_bytes().get(name.start) != Some(&b' ')
        };
        parsed.calls.retain(|name| !is_taken(name));
        parsed.calls.extend(self.found.calls.into_iter().filter(is_taken));
        let definitions = self.found.definitions.into_iter();
        parsed.definitions.extend(definitions.filter(|it| is_taken(&it.name)));
        parsed.statements = self.found.statements;
    }
}
