//! Short ways to state what a name stands for.

use super::{Binding, Detail, Expression, FILE, Id, Mark, NULL, Names, Opened, Reach};
use crate::Span;

/// What a later assignment needs to know of a variable.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    /// Its position among the bindings.
    binding: Option<usize>,
    within: Span,
    has_declared_type: bool,
}

impl Names<'_> {
    /// Introduces a name in a scope. If the name turns out to be a definition's, this gives that
    /// definition its value instead.
    pub fn bind(&self, name: impl Into<Span>, within: impl Into<Span>, value: Id) {
        self.add_variable(name.into(), within.into(), value, false);
    }

    /// Like [`bind`](Self::bind), for a name with a declared type, which no assignment changes.
    pub fn bind_declared(&self, name: impl Into<Span>, within: impl Into<Span>, value: Id) {
        self.add_variable(name.into(), within.into(), value, true);
    }

    /// States an assignment, in a language where that can change a variable's type. It gives a
    /// value to a variable that had none, and binds the name anew `within` a scope, if one is given.
    pub fn assign(&self, name: impl Into<Span>, within: Option<Span>, value: Id) {
        let name = name.into();
        if let Some(variable) = self.variable(name) {
            let is_same_scope = variable.within.end != FILE.end || within.is_none();
            if is_same_scope && (variable.has_declared_type || value == NULL) {
                return;
            }
            let bindings = &mut self.state.borrow_mut().statements.bindings;
            if let Some(earlier) = variable.binding.map(|position| &mut bindings[position])
                && is_same_scope
                && earlier.value == NULL
            {
                earlier.value = value;
            }
        }
        if let Some(within) = within {
            self.bind(name, within, value);
        }
    }

    /// The scope of the variable that a name means, among those bound so far.
    pub fn scope_of(&self, name: impl Into<Span>) -> Option<Span> {
        self.variable(name.into()).map(|variable| variable.within)
    }

    /// The value of the variable that a name means, among those bound so far.
    pub fn value_of_variable(&self, name: impl Into<Span>) -> Option<Id> {
        let name = name.into();
        let binding = self.variable(name).filter(|it| it.within.contains(name))?.binding?;
        Some(self.state.borrow().statements.bindings[binding].value)
    }

    /// Says that assignments to a name in a scope bind nothing, as after Python's `global`.
    pub fn keep_outer(&self, name: impl Into<Span>, within: Span) {
        self.remember(name.into(), Variable { binding: None, within, has_declared_type: true });
    }

    /// Introduces a member of the type around it, as `self.name = value` does.
    pub fn bind_member(&self, name: impl Into<Span>, value: Id) {
        self.add_binding(name.into(), Reach::Member, value);
    }

    /// Introduces a name for other files only.
    pub fn export(&self, name: impl Into<Span>, value: Id) {
        self.add_binding(name.into(), Reach::Exported, value);
    }

    /// Sets the file's default export.
    pub fn export_default(&self, value: Id) {
        self.state.borrow_mut().statements.default_export = Some(value);
    }

    /// Lets all the members of a module or a type be used by their bare names.
    pub fn open(&self, of: Id, within: impl Into<Span>) {
        self.state.borrow_mut().statements.opened.push(Opened { within: within.into(), of });
    }

    /// Sets the package that the whole file is in.
    pub fn set_package(&self, name: impl Into<Span>) {
        self.state.borrow_mut().statements.package = Some(name.into());
    }

    /// Gives the definition with this name its value.
    pub fn define(&self, name: impl Into<Span>, value: Id) {
        self.with_detail(name.into(), |detail| detail.value = Some(value));
    }

    /// Adds to the types that the definition with this name extends.
    pub fn add_bases(&self, name: impl Into<Span>, bases: Vec<Id>) {
        if !bases.is_empty() {
            self.with_detail(name.into(), |detail| detail.bases.extend(bases));
        }
    }

    /// Adds to the type parameters of the definition with the name `owner`.
    pub fn add_type_parameter(&self, owner: impl Into<Span>, name: impl Into<Span>) {
        self.with_detail(owner.into(), |detail| detail.type_parameters.push(name.into()));
    }

    /// Says what is special about the definition with this name.
    pub fn mark(&self, name: impl Into<Span>, mark: Mark) {
        self.with_detail(name.into(), |detail| detail.marks.push(mark));
    }

    /// Introduces a type parameter, which may have several bounds.
    pub fn bind_type_parameter(
        &self,
        name: impl Into<Span>,
        within: impl Into<Span>,
        bounds: Vec<Id>,
    ) {
        let name = name.into();
        let bound = Some(self.either(bounds)).filter(|&bound| bound != NULL);
        self.bind(name, within, self.add(Expression::TypeParameter { name, bound }));
    }

    fn with_detail(&self, name: Span, change: impl FnOnce(&mut Detail)) {
        let new = || Detail {
            name,
            value: None,
            bases: Vec::new(),
            type_parameters: Vec::new(),
            marks: Vec::new(),
        };
        change(self.state.borrow_mut().details.entry(name).or_insert_with(new));
    }

    pub(super) fn add_binding(&self, name: Span, reach: Reach, value: Id) -> usize {
        let bindings = &mut self.state.borrow_mut().statements.bindings;
        bindings.push(Binding { name, reach, value });
        bindings.len() - 1
    }

    fn add_variable(&self, name: Span, within: Span, value: Id, has_declared_type: bool) {
        let binding = Some(self.add_binding(name, Reach::Within(within), value));
        self.remember(name, Variable { binding, within, has_declared_type });
    }

    fn remember(&self, name: Span, variable: Variable) {
        self.state.borrow_mut().variables.entry(self.text(name)).or_default().push(variable);
    }

    /// The walk only moves on, so a variable whose scope has ended is forgotten.
    fn variable(&self, name: Span) -> Option<Variable> {
        let mut state = self.state.borrow_mut();
        let variables = state.variables.get_mut(self.text(name))?;
        while variables.pop_if(|it| it.within.end <= name.start).is_some() {}
        variables.last().copied()
    }
}
