//! Gives each kind of expression its value.

use std::rc::Rc;

use super::file::Wanted;
use super::value::{COLLECTION, GUARD, RECEIVER, Substitution, Value};
use super::{File, Question, Resolver, Symbol, library};
use crate::outline::statements::{Expression, Id, Mark};
use crate::outline::{Kind, Span};
use crate::paths::is_component;
use crate::syntax::name::pascal_case;

/// The most steps from a name, through variables, to its value.
const MAX_STEPS: usize = 20;

/// The most aliases of types that are looked into for one value.
const MAX_ALIASES: usize = 100;

pub(super) const JAVASCRIPT: [&str; 3] = ["javascript", "typescript", "tsx"];

impl Resolver<'_> {
    /// The value of the word at `name`, which stays [named](Value::Named) if it means definitions.
    pub(super) fn value_at(&self, file: &File, name: &Span) -> Value {
        if let Some(access) = file.access_at(name.start) {
            let bare = || self.look_up(file, name.start, file.cut(name), Wanted::Anything);
            let bare = file.is_also_a_name(name.start).then(bare);
            return Value::either([self.evaluate(file, access)].into_iter().chain(bare));
        } else if let Some(binding) = file.binding_named_at(name.start) {
            return self.bound(file, binding);
        } else if is_component(&file.path) && file.text[..name.start as usize].ends_with('<') {
            return self.look_up(file, name.start, &pascal_case(file.cut(name)), Wanted::Anything);
        }
        self.written_member(file, name).unwrap_or_else(|| {
            self.look_up(file, name.start, file.cut(name), file.wanted_at(name.start))
        })
    }

    pub(super) fn evaluate(&self, file: &File, id: Id) -> Value {
        self.answer(Question::Expression(file.clone(), id), || self.evaluate_anew(file, id))
    }

    /// The value of an expression, with each name replaced by what it stands for.
    pub(super) fn plain(&self, file: &File, id: Id) -> Value {
        self.force(&self.evaluate(file, id))
    }

    fn evaluate_anew(&self, file: &File, id: Id) -> Value {
        let all = |ids: &[Id]| ids.iter().map(|id| self.plain(file, *id)).collect::<Rc<[Value]>>();
        match file.expression(id) {
            Expression::Unknown => Value::Unknown,
            Expression::Literal => Value::Other,
            Expression::Name(name) => self.name_or_outside(file, name),
            Expression::Member { of, name } => {
                let wanted = file.wanted_at(name.start);
                self.block_of_kind(file, *of, file.cut(name)).unwrap_or_else(|| {
                    self.member(&self.evaluate(file, *of), file.cut(name), wanted, file)
                })
            }
            Expression::Call { of, arguments } => {
                self.call(&self.evaluate(file, *of), file, arguments)
            }
            Expression::Instance { of, arguments } => {
                self.instance_of(&self.evaluate(file, *of), all(arguments))
            }
            Expression::Specialised { of, arguments } => {
                specialised(&self.evaluate(file, *of), &all(arguments))
            }
            Expression::Fields(_) => Value::Record(file.clone(), id, Substitution::default()),
            // A type and its instances have the same members.
            Expression::Own(place) | Expression::OwnType(place) => self.own(file, place.start),
            Expression::Base(place) => self.base(file, place.start),
            Expression::Collection(items) => Value::Container(COLLECTION.into(), all(items)),
            Expression::Element(of) => self.plain(file, *of).map(|of| match of {
                // JavaScript takes no item from one of these but by going through it.
                Value::Container(name, entry)
                    if matches!(&**name, "Map" | "ReadonlyMap") && file.is_in(&JAVASCRIPT) =>
                {
                    Value::Tuple(entry.clone())
                }
                _ => self.element(of),
            }),
            Expression::Unwrapped(of) => self.unwrapped(file, *of),
            Expression::Tuple(parts) => Value::Tuple(all(parts)),
            Expression::Nth { of, position } => {
                self.underlying(&self.plain(file, *of)).map(|it| self.nth(it, *position as usize))
            }
            Expression::Either(choices) => Value::either(all(choices).iter().cloned()),
            Expression::Module(pieces) => self.module(file, pieces),
            Expression::DefaultExport(of) => self.default_of(&self.evaluate(file, *of)),
            Expression::Function { .. } => {
                Value::Function(file.clone(), id, Substitution::default())
            }
            Expression::TypeParameter { name, bound } => {
                let bound = bound.map_or(Value::Unknown, |bound| self.plain(file, bound));
                Value::Parameter(file.cut(name).into(), bound.into())
            }
            Expression::CallbackParameter { callee, argument, position } => {
                let callee = self.evaluate(file, *callee);
                self.callback_parameter(&callee, *argument as usize, *position as usize, file)
            }
            Expression::Injected(name) => self.injected(file, name),
            Expression::Guard(of) => Value::Container(GUARD.into(), all(&[*of])),
            Expression::Guarded { of, test, outcome } => self.guarded(file, *of, *test, *outcome),
        }
    }

    /// The expression `of`, where the expression `test` has said yes or no of it.
    fn guarded(&self, file: &File, of: Id, test: Id, outcome: bool) -> Value {
        let own = self.evaluate(file, of);
        let whole = self.underlying(&self.force(&own));
        // A function or a type still means its definition, and a no only tells a union's members apart.
        if !whole.symbols().is_empty() || !outcome && whole.choices().len() == 1 {
            return own;
        }
        let Value::Container(name, tested) = self.plain(file, test) else { return own };
        let Some(tested) = tested.first().filter(|_| &*name == GUARD) else { return own };
        let types = self.underlying(tested);
        let passes = |choice: &Value| {
            types.choices().iter().any(|it| match (choice, it) {
                (Value::Instance(a, _), Value::Instance(b, _)) => a == b || self.is_subtype(a, b),
                _ => false,
            })
        };
        let mut left = whole.choices().to_vec();
        left.retain(|choice| passes(choice) == outcome);
        // A type that does not declare the tested one as a base may have its members all the same.
        if left.is_empty() {
            left = vec![tested.clone(), whole];
        }
        Value::Local(Value::either(left).into())
    }

    /// Replaces a variable with its value. Types and functions stay named.
    pub(super) fn force(&self, value: &Value) -> Value {
        let mut value = value.clone();
        for _ in 0..MAX_STEPS {
            let next = value.map(|choice| self.force_once(choice));
            if next == value {
                return value;
            }
            value = next.bounded();
        }
        Value::Unknown
    }

    fn force_once(&self, value: &Value) -> Value {
        match value {
            Value::Local(inner) => Value::clone(inner),
            Value::LibraryMember(of, name) => library::property(of, name),
            Value::Named(symbols, given) => {
                let stated = symbols.iter().filter_map(|symbol| self.stated_value(symbol));
                let stated = Vec::from_iter(stated.map(|it| given.apply(&it)));
                if stated.is_empty() { value.clone() } else { Value::either(stated) }
            }
            _ => value.clone(),
        }
    }

    /// None for a definition that stands for itself, as a type and a function do.
    fn stated_value(&self, symbol: &Symbol) -> Option<Value> {
        let file = &symbol.file;
        let stated = symbol.detail().and_then(|detail| detail.value);
        match symbol.kind() {
            Kind::Module => return self.declared_module(symbol),
            _ if symbol.is_type() => return None,
            // A property is a method that has a value.
            _ if symbol.is_callable() => {
                let id = stated
                    .filter(|id| !matches!(file.expression(*id), Expression::Function { .. }));
                return id.map(|id| self.evaluate(file, id));
            }
            _ => {}
        }
        let value = stated.map_or(Value::Unknown, |id| self.evaluate(file, id));
        let is_evident = !matches!(value, Value::Unknown | Value::Other);
        if symbol.children().next().is_some() && (!is_evident || matches!(value, Value::Record(..)))
        {
            // An object that is written out, with functions in it.
            return Some(Value::either([Value::Instance(symbol.clone(), [].into()), value]));
        } else if is_evident {
            return Some(value);
        }
        let assigned = symbol.parent().map(|owner| self.assigned_member(&owner, symbol.name()));
        Some(Value::either([value].into_iter().chain(assigned.flatten())))
    }

    /// A value of the type that `named` names.
    pub(super) fn instance_of(&self, named: &Value, arguments: Rc<[Value]>) -> Value {
        named.map(|choice| {
            // An interface of a class's name only adds to that class.
            let types = choice.symbols().into_iter().filter(Symbol::is_type);
            let own_type = types.min_by_key(|it| it.kind() == Kind::Interface);
            match own_type.map_or_else(|| self.force(choice), |it| Value::named(vec![it])) {
                // A function that is used with `new` is a type too.
                Value::Named(symbols, _) => Value::Instance(symbols[0].clone(), arguments.clone()),
                Value::Outside(path) | Value::Package(path) => {
                    library::instance(&path, arguments.clone())
                }
                // In CommonJS a module may be the class that it exports.
                module @ Value::Module(_) => match self.default_of(&module) {
                    Value::Module(_) => Value::Unknown,
                    exported => {
                        let instance = || self.instance_of(&exported, arguments.clone());
                        self.nested(instance).unwrap_or(Value::Unknown)
                    }
                },
                // A variable may hold a type, as an alias in Python does.
                other => other,
            }
        })
    }

    /// What a value is, if its type is only another name. An alias that leads back to itself adds nothing.
    pub(super) fn underlying(&self, value: &Value) -> Value {
        let mut pending = Vec::from_iter(value.choices().iter().rev().cloned());
        let (mut expanded, mut found) = (Vec::new(), Vec::new());
        while let Some(choice) = pending.pop() {
            match self.aliased(&choice) {
                None => found.push(choice),
                Some(_) if expanded.len() == MAX_ALIASES || expanded.contains(&choice) => {}
                Some(target) => {
                    pending.extend(target.bounded().choices().iter().rev().cloned());
                    expanded.push(choice);
                }
            }
        }
        Value::either(found)
    }

    /// One step of [`underlying`](Self::underlying).
    pub(super) fn aliased(&self, value: &Value) -> Option<Value> {
        let Value::Instance(of, arguments) = value else { return None };
        let target = of.detail()?.value.filter(|_| of.kind() == Kind::Type)?;
        Some(substitution_for(of, arguments, None).apply(&self.plain(&of.file, target)))
    }

    /// An item of a collection, which may be of one of the project's own types.
    pub(super) fn element(&self, value: &Value) -> Value {
        self.underlying(value).map(|choice| match choice {
            Value::Instance(of, _) => {
                let result_of = |method| self.result_of_method(choice, of, method);
                let iterated =
                    ["__iter__", "iterator", "GetEnumerator"].into_iter().find_map(result_of);
                let item = iterated.and_then(|it| library::element(&it).known());
                // As in `class Rows(list[Row])`.
                let of_base = || library::element(&self.library_base(choice)?).known();
                item.or_else(|| result_of("__getitem__")).or_else(of_base).unwrap_or(Value::Unknown)
            }
            // Going through an enum gives its members.
            Value::Named(..) => self.instance_of(choice, [].into()),
            _ => library::element(choice),
        })
    }

    /// What awaiting or entering the expression `id` gives. A class of Python says that in its methods.
    fn unwrapped(&self, file: &File, id: Id) -> Value {
        let is_unwrapped = || match file.expression(id) {
            Expression::Call { of, .. } => {
                self.evaluate(file, *of).symbols().iter().any(|it| it.has_mark(Mark::Unwraps))
            }
            _ => false,
        };
        self.underlying(&self.plain(file, id)).map(|choice| match choice {
            Value::Instance(of, _) if of.file.is_in(&["python"]) && !is_unwrapped() => {
                let result_of = |method| self.result_of_method(choice, of, method);
                let awaited = || library::call_container(&result_of("__await__")?).known();
                let entered = ["__aenter__", "__enter__"].into_iter().find_map(result_of);
                entered.or_else(awaited).unwrap_or_else(|| choice.clone())
            }
            _ => library::unwrapped(choice),
        })
    }

    /// What a method of `instance`, which is of the type `of`, returns without arguments. None unless
    /// the project defines it.
    fn result_of_method(&self, instance: &Value, of: &Symbol, method: &str) -> Option<Value> {
        let method = self.member(instance, method, Wanted::Callable, &of.file);
        method.symbols().first()?;
        self.call(&method, &of.file, &[]).known()
    }

    /// One of the values that `value` is taken apart into.
    fn nth(&self, value: &Value, position: usize) -> Value {
        match value {
            Value::Instance(of, _) if of.has_mark(Mark::Positional) => {
                let field =
                    of.children().filter(|it| !it.is_callable() && !it.is_type()).nth(position);
                let member = |it: Symbol| self.member(value, it.name(), Wanted::Anything, &of.file);
                field.map_or(Value::Unknown, |it| self.force(&member(it)))
            }
            Value::Instance(of, _) if of.file.is_in(&["python"]) => self.element(value),
            _ => library::nth(value, position),
        }
    }

    /// `this`, at `offset`.
    pub(super) fn own(&self, file: &File, offset: u32) -> Value {
        let Some(own_type) = self.type_around(file, offset) else {
            return Value::Unknown;
        };
        Value::Parameter(RECEIVER.into(), generic_instance(&own_type).into())
    }

    pub(super) fn base(&self, file: &File, offset: u32) -> Value {
        let own_type = self.type_around(file, offset);
        let bases = own_type.map(|it| self.declared_bases(&it)).unwrap_or_default();
        Value::Bases(bases.into())
    }

    fn type_around(&self, file: &File, offset: u32) -> Option<Symbol> {
        file.around(offset).find_map(|it| match it.kind() {
            Kind::Extension => self.extended_type(&it),
            _ if it.is_type() => Some(it),
            Kind::Method => self.owner(&it),
            _ => None,
        })
    }
}

/// A function with its type arguments.
fn specialised(function: &Value, arguments: &[Value]) -> Value {
    function.map(|function| match function {
        Value::Named(symbols, given) => {
            let own =
                symbols.iter().flat_map(|it| substitution_for(it, arguments, None).0.to_vec());
            Value::Named(symbols.clone(), Substitution(own.chain(given.0.to_vec()).collect()))
        }
        Value::Outside(path) => library::specialised(path, arguments).unwrap_or(function.clone()),
        _ => function.clone(),
    })
}

/// An instance of a type as its own code sees it, with its type parameters for arguments.
pub(super) fn generic_instance(of: &Symbol) -> Value {
    let names = of.detail().into_iter().flat_map(|detail| &detail.type_parameters);
    let parameter = |name| Value::Parameter(of.file.cut(name).into(), Value::Unknown.into());
    Value::Instance(of.clone(), names.map(parameter).collect())
}

/// What a type's parameters, and `this`, stand for in one of its instances.
pub(super) fn substitution_for(
    of: &Symbol,
    arguments: &[Value],
    receiver: Option<&Value>,
) -> Substitution {
    let names = of.detail().into_iter().flat_map(|detail| &detail.type_parameters);
    let given =
        names.zip(arguments).map(|(name, value)| (Rc::from(of.file.cut(name)), value.clone()));
    // A parameter that stands for itself would only lose its bound.
    let given = given.filter(|(name, value)| {
        !matches!(value, Value::Parameter(own, bound) if own == name && **bound == Value::Unknown)
    });
    Substitution(given.chain(receiver.map(|it| (RECEIVER.into(), it.clone()))).collect())
}
