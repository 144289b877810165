//! What the resolver can know of an expression.

use std::rc::Rc;

use super::{File, Symbol};
use crate::outline::statements::Id;
use crate::syntax::modules::Module;

/// The name of the type parameter that stands for a method's receiver, so that a method which returns
/// `this` returns whatever it was called on.
pub const RECEIVER: &str = "this";

/// The name of a built-in list or map.
pub const COLLECTION: &str = "[]";

/// The name of the container that a type guard returns, which holds the type that it tests for.
pub const GUARD: &str = "is";

/// The most values that one may be made of. Generic types can double in size with each step.
const MAX_PARTS: usize = 200;

#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    /// Something that has nothing of the project in it, such as a number.
    Other,
    /// A local variable, with its value.
    Local(Rc<Value>),
    /// Definitions of one name, before it is asked what they stand for.
    Named(Rc<[Symbol]>, Substitution),
    /// A value of one of the project's types, with the type arguments.
    Instance(Symbol, Rc<[Value]>),
    /// A value of a library's generic type, by that type's bare name.
    Container(Rc<str>, Rc<[Value]>),
    /// A member of a container.
    LibraryMember(Rc<Value>, Rc<str>),
    /// The dotted path of something outside the project.
    Outside(Rc<str>),
    /// The same, for a path that may yet lead into one of the project's packages.
    Package(Rc<str>),
    Module(Module),
    /// A `function` expression. Its parts are evaluated only when they are needed.
    Function(File, Id, Substitution),
    /// A `fields` expression, likewise.
    Record(File, Id, Substitution),
    /// A type parameter, with its bound.
    Parameter(Rc<str>, Rc<Value>),
    /// `super`: the first of these that has a member.
    Bases(Rc<[Value]>),
    Tuple(Rc<[Value]>),
    Either(Rc<[Value]>),
}

/// The values of some type parameters, by name. The first of a name counts.
#[derive(Clone, Default, PartialEq)]
pub struct Substitution(pub Rc<[(Rc<str>, Value)]>);

impl Value {
    /// Unknown if there are none.
    pub fn named(symbols: Vec<Symbol>) -> Self {
        if symbols.is_empty() {
            Self::Unknown
        } else {
            Self::Named(symbols.into(), Substitution::default())
        }
    }

    pub fn collection_of(item: Self) -> Self {
        Self::Container(COLLECTION.into(), [item].into())
    }

    /// Any of `values`. Those that tell nothing count only if all do.
    pub fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let mut known = Vec::new();
        let mut rest = None;
        for value in values {
            for choice in value.choices() {
                match choice {
                    Self::Unknown => rest = Some(Self::Unknown),
                    Self::Other => rest = rest.or(Some(Self::Other)),
                    _ if known.contains(choice) || known.len() == MAX_PARTS => {}
                    _ => known.push(choice.clone()),
                }
            }
        }
        match known.len() {
            0 => rest.unwrap_or(Self::Unknown),
            1 => known.remove(0),
            _ => Self::Either(known.into()),
        }
    }

    pub fn choices(&self) -> &[Self] {
        match self {
            Self::Either(choices) => choices,
            one => std::slice::from_ref(one),
        }
    }

    pub fn map(&self, change: impl FnMut(&Self) -> Self) -> Self {
        Self::either(self.choices().iter().map(change))
    }

    pub fn known(self) -> Option<Self> {
        Some(self).filter(|value| *value != Self::Unknown)
    }

    /// The definitions that it names.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut all = Vec::new();
        for choice in self.choices() {
            let Self::Named(symbols, _) = choice else { continue };
            for symbol in symbols.iter() {
                if !all.contains(symbol) {
                    all.push(symbol.clone());
                }
            }
        }
        all
    }

    /// The same, or unknown if it has grown too large.
    pub fn bounded(self) -> Self {
        if self.fits(&mut { MAX_PARTS }) { self } else { Self::Unknown }
    }

    fn fits(&self, room: &mut usize) -> bool {
        let Some(left) = room.checked_sub(1) else { return false };
        *room = left;
        match self {
            Self::Instance(_, parts)
            | Self::Container(_, parts)
            | Self::Tuple(parts)
            | Self::Either(parts) => parts.iter().all(|part| part.fits(room)),
            Self::Local(part) | Self::LibraryMember(part, _) | Self::Parameter(_, part) => {
                part.fits(room)
            }
            Self::Named(_, given) | Self::Function(_, _, given) | Self::Record(_, _, given) => {
                given.0.iter().all(|it| it.1.fits(room))
            }
            _ => true,
        }
    }

    /// Whether a type parameter other than the receiver stands in it.
    pub fn is_generic(&self) -> bool {
        match self {
            Self::Parameter(name, _) => &**name != RECEIVER,
            Self::Instance(_, parts)
            | Self::Container(_, parts)
            | Self::Tuple(parts)
            | Self::Either(parts) => parts.iter().any(Self::is_generic),
            _ => false,
        }
    }
}

impl Substitution {
    pub fn apply(&self, value: &Value) -> Value {
        let each = |parts: &[Value]| parts.iter().map(|part| self.apply(part)).collect();
        match value {
            _ if self.0.is_empty() => value.clone(),
            Value::Parameter(name, bound) => match self.0.iter().find(|it| it.0 == *name) {
                Some((_, given)) if *given != Value::Unknown => given.clone(),
                _ => Value::Parameter(name.clone(), self.apply(bound).into()),
            },
            Value::Instance(of, arguments) => Value::Instance(of.clone(), each(arguments)),
            Value::Container(name, arguments) => Value::Container(name.clone(), each(arguments)),
            Value::Tuple(parts) => Value::Tuple(each(parts)),
            Value::Either(_) => value.map(|choice| self.apply(choice)),
            Value::Local(inner) => Value::Local(self.apply(inner).into()),
            Value::Named(symbols, inner) => Value::Named(symbols.clone(), self.after(inner)),
            Value::Function(file, id, inner) => {
                Value::Function(file.clone(), *id, self.after(inner))
            }
            Value::Record(file, id, inner) => Value::Record(file.clone(), *id, self.after(inner)),
            _ => value.clone(),
        }
    }

    /// What comes of applying `first`, and then this.
    fn after(&self, first: &Self) -> Self {
        let changed = first.0.iter().map(|(name, value)| (name.clone(), self.apply(value)));
        let added = self.0.iter().filter(|(name, _)| first.0.iter().all(|it| it.0 != *name));
        Self(changed.chain(added.cloned()).collect())
    }
}
