//! Gives a variable, or a path such as `this.store`, a narrower value where a test has shown its type.

use super::{FILE, Id, Names, Reach};
use crate::Span;

/// The most that hold at one time. A longer run of early exits forgets its first.
const MAX_NARROWINGS: usize = 32;

/// What an expression is known to be in some part of the file.
pub(super) struct Narrowing<'a> {
    text: &'a str,
    within: Span,
    value: Id,
    /// Its position among the bindings, if the expression is a local variable.
    binding: Option<usize>,
}

impl Names<'_> {
    /// States that the expression `tested` has this value `within` a part of the file that the walk
    /// has yet to reach. An expression there is the same one if it is written the same.
    pub fn narrow(&self, tested: impl Into<Span>, within: Span, value: Id) {
        let tested = tested.into();
        // A binding gives way to an inner variable of its name, but would hide a definition of the file.
        let is_local = self.scope_of(tested).is_some_and(|scope| scope.end != FILE.end);
        let binding = is_local.then(|| self.add_binding(tested, Reach::Within(within), value));
        let narrowings = &mut self.state.borrow_mut().narrowings;
        narrowings.retain(|it| it.within.end > tested.start);
        if narrowings.len() == MAX_NARROWINGS {
            narrowings.remove(0);
        }
        narrowings.push(Narrowing { text: self.text(tested), within, value, binding });
    }

    /// States that what was known of `target` ends with an assignment to it.
    pub fn end_narrowing(&self, target: impl Into<Span>, assignment: impl Into<Span>) {
        let (text, assignment) = (self.text(target), assignment.into());
        let state = &mut *self.state.borrow_mut();
        let is_ended = |it: &&mut Narrowing| it.text == text && it.within.contains(assignment);
        for narrowing in state.narrowings.iter_mut().filter(is_ended) {
            narrowing.within.end = assignment.end;
            if let Some(position) = narrowing.binding {
                state.statements.bindings[position].reach = Reach::Within(narrowing.within);
            }
        }
    }

    /// The narrower value of the expression at `span`. That of a local variable is left to its binding.
    pub(super) fn narrowed(&self, span: Span) -> Option<Id> {
        let state = self.state.borrow();
        let holds = |it: &&Narrowing| it.within.contains(span) && it.text == self.text(span);
        state.narrowings.iter().rfind(holds).filter(|it| it.binding.is_none()).map(|it| it.value)
    }
}
