//! Types that have fields but no name, such as the rows of a table in a Go test.
//!
//! Their fields are no definitions, so the host cannot look them up. Where one is used near its
//! declaration, its value is filled in here.

use super::{Expression, Id, Names};
use crate::Span;

/// The most steps from an expression, through variables and lists, to a record.
const MAX_STEPS: usize = 6;

impl Names<'_> {
    /// A value with these fields, each with its name and its value.
    pub fn record(&self, fields: impl IntoIterator<Item = (Span, Id)>) -> Id {
        let fields = fields.into_iter().map(|(name, value)| (self.text(name), value)).collect();
        let id = self.add(Expression::Unknown);
        self.state.borrow_mut().records.insert(id, fields);
        id
    }

    /// The value of `of.name`, if `of` is evidently a record that has this field.
    pub(super) fn field_of_record(&self, mut of: Id, name: Span) -> Option<Id> {
        if self.state.borrow().records.is_empty() {
            return None;
        }
        let mut lists_to_enter = 0;
        for _ in 0..MAX_STEPS {
            of = match self.expression(of) {
                Expression::Name(variable) => self.value_of_variable(variable)?,
                Expression::Element(list) => {
                    lists_to_enter += 1;
                    list
                }
                Expression::Collection(items) if lists_to_enter > 0 => {
                    lists_to_enter -= 1;
                    *items.last()?
                }
                _ => break,
            };
        }
        let state = self.state.borrow();
        state.records.get(&of).filter(|_| lists_to_enter == 0)?.get(self.text(name)).copied()
    }
}
