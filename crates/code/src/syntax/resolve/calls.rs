//! What a call returns, and what it passes to a lambda.

use std::rc::Rc;

use super::evaluate::{generic_instance, substitution_for};
use super::file::Wanted;
use super::value::{COLLECTION, Substitution, Value};
use super::{File, Resolver, Symbol, library};
use crate::outline::Kind;
use crate::outline::statements::{Expression, Id};

/// A function, with what its type parameters stand for so far.
struct Callable {
    file: File,
    parameters: Vec<Id>,
    result: Id,
    given: Substitution,
}

impl Resolver<'_> {
    /// The `arguments` are expressions of `file`, and are evaluated only if the result depends on them.
    pub(super) fn call(&self, callee: &Value, file: &File, arguments: &[Id]) -> Value {
        let argument = |position: usize| arguments.get(position).map(|id| self.plain(file, *id));
        callee.map(|callee| {
            if let Value::LibraryMember(of, name) = callee {
                let returned = |position| Some(self.call(&argument(position)?, file, &[]));
                return library::call_member(of, name, returned);
            }
            let is_field = callee.symbols().iter().any(|it| !it.is_callable() && !it.is_type());
            self.force(callee).map(|value| match value {
                Value::Named(symbols, _) if symbols.iter().any(Symbol::is_type) => {
                    self.construct(value, file, arguments)
                }
                // A record's accessor, or a generated getter, stands for its field.
                _ if is_field && file.is_in(&["java"]) => value.clone(),
                Value::Outside(path) | Value::Package(path) => {
                    self.call_library(path, file, arguments)
                }
                Value::Module(_) => match self.force(&self.default_of(value)) {
                    Value::Module(_) => Value::Unknown,
                    exported => self.result_of(&exported, file, arguments),
                },
                // `cls()`, or a class that was passed in.
                Value::Parameter(..) => value.clone(),
                Value::Container(..) => library::call_container(value),
                _ => self.result_of(value, file, arguments),
            })
        })
    }

    /// What the library's function at `path` returns.
    fn call_library(&self, path: &str, file: &File, arguments: &[Id]) -> Value {
        let given =
            |at: usize| arguments.get(at).map_or(Value::Unknown, |id| self.plain(file, *id));
        let is_type = |value: &Value| value.symbols().iter().any(Symbol::is_type);
        if library::collects(path) && matches!(given(0), Value::Instance(..)) {
            // The new collection has an object's items, and none of its methods.
            return Value::collection_of(self.element(&given(0)));
        } else if library::finds_by_type(path) && is_type(&given(0)) {
            return self.instance_of(&given(0), [].into());
        }
        library::call(path, arguments.len(), |at| match given(at) {
            function @ Value::Function(..) if library::calls_argument(path) => {
                self.call(&function, file, &[])
            }
            named @ Value::Named(..) => self.instance_of(&named, [].into()),
            other => other,
        })
    }

    /// An instance of a type, whose type arguments follow from what its constructor is given.
    fn construct(&self, named: &Value, file: &File, arguments: &[Id]) -> Value {
        self.instance_of(named, [].into()).map(|instance| {
            let Value::Instance(of, _) = instance else { return instance.clone() };
            let generic = generic_instance(of);
            let constructors = (generic.is_generic()).then(|| Value::named(self.constructors(of)));
            match constructors
                .and_then(|it| self.callables(&it, Some(arguments.len())).into_iter().next())
            {
                Some(constructor) => self.inferred(&constructor, file, arguments).apply(&generic),
                None => instance.clone(),
            }
        })
    }

    fn result_of(&self, function: &Value, file: &File, arguments: &[Id]) -> Value {
        let result = |callable: &Callable| {
            let stated = callable.given.apply(&self.plain(&callable.file, callable.result));
            let result = match stated.is_generic() {
                true => self.inferred(callable, file, arguments).apply(&stated),
                false => stated,
            };
            result.known()
        };
        let callables = self.callables(function, Some(arguments.len()));
        let known = callables.iter().find_map(result);
        known.unwrap_or(if *function == Value::Other { Value::Other } else { Value::Unknown })
    }

    /// The overloads that calling `value` may run. Those that take `count` arguments come first.
    fn callables(&self, value: &Value, count: Option<usize>) -> Vec<Callable> {
        let of = |file: &File, id, given: &Substitution| match file.expression(id) {
            Expression::Function { parameters, result } => Some(Callable {
                file: file.clone(),
                parameters: parameters.clone(),
                result: *result,
                given: given.clone(),
            }),
            _ => None,
        };
        let mut all = Vec::new();
        for choice in self.underlying(&self.force(value)).choices() {
            let called = match choice {
                Value::Instance(own_type, _) => self.only_method(choice, own_type),
                _ => choice.clone(),
            };
            for called in called.choices() {
                match called {
                    Value::Function(file, id, given) => all.extend(of(file, *id, given)),
                    Value::Named(symbols, given) => {
                        let stated = |it: &Symbol| of(&it.file, it.detail()?.value?, given);
                        all.extend(symbols.iter().filter_map(stated));
                    }
                    _ => {}
                }
            }
        }
        all.sort_by_key(|it| {
            count.map(|count| (it.parameters.len() < count, it.parameters.len().abs_diff(count)))
        });
        all
    }

    /// What calling an instance runs, or what a lambda for a Java interface stands for.
    fn only_method(&self, instance: &Value, own_type: &Symbol) -> Value {
        // An interface of TypeScript may state how it is called.
        let stated = own_type.detail().and_then(|it| it.value);
        if let (Some(id), Kind::Interface, Value::Instance(_, arguments)) =
            (stated, own_type.kind(), instance)
        {
            return substitution_for(own_type, arguments, Some(instance))
                .apply(&self.plain(&own_type.file, id));
        }
        let mut declared =
            own_type.children().filter(|it| it.is_callable() && it.raw().is_declaration);
        let only = declared
            .next()
            .filter(|_| own_type.kind() == Kind::Interface && declared.next().is_none());
        let name = only.as_ref().map_or("__call__", Symbol::name);
        self.declared_member(instance, instance, name, Wanted::Callable).unwrap_or(Value::Unknown)
    }

    /// What a function's type parameters stand for, given these arguments.
    fn inferred(&self, callable: &Callable, file: &File, arguments: &[Id]) -> Substitution {
        let mut found = Vec::new();
        for (parameter, argument) in callable.parameters.iter().zip(arguments) {
            let declared = callable.given.apply(&self.plain(&callable.file, *parameter));
            if declared.is_generic() || matches!(declared, Value::Function(..)) {
                self.match_up(&declared, &self.plain(file, *argument), &mut found, 0);
            }
        }
        Substitution(found.into())
    }

    /// Notes which part of `actual` stands where `declared` has a type parameter.
    fn match_up(
        &self,
        declared: &Value,
        actual: &Value,
        found: &mut Vec<(Rc<str>, Value)>,
        depth: usize,
    ) {
        const MAX_DEPTH: usize = 5;
        let mut go_on =
            |declared: &Value, actual: &Value| self.match_up(declared, actual, found, depth + 1);
        let is_type = actual.symbols().iter().any(Symbol::is_type);
        match (declared, actual) {
            _ if depth == MAX_DEPTH || *actual == Value::Unknown => {}
            (Value::Parameter(name, _), _) if is_type => {
                found.push((name.clone(), self.instance_of(actual, [].into())))
            }
            (Value::Parameter(name, _), _) => found.push((name.clone(), actual.clone())),
            (Value::Either(choices), _) => choices.iter().for_each(|it| go_on(it, actual)),
            (Value::Container(..), _) if let Some(target) = self.aliased(actual) => {
                go_on(declared, &target);
            }
            // As in `Class<T>`.
            (Value::Instance(_, wanted) | Value::Container(_, wanted), _) if is_type => {
                wanted.iter().take(1).for_each(|it| go_on(it, actual));
            }
            (
                Value::Instance(_, wanted) | Value::Container(_, wanted),
                Value::Instance(_, given) | Value::Container(_, given),
            ) => wanted.iter().zip(given.iter()).for_each(|(wanted, given)| go_on(wanted, given)),
            (Value::Function(file, ..), _) => {
                go_on(&self.result_of(declared, file, &[]), &self.call(actual, file, &[]));
            }
            (Value::Container(_, wanted), Value::Function(file, ..)) => {
                wanted.last().into_iter().for_each(|it| go_on(it, &self.call(actual, file, &[])));
            }
            _ => {}
        }
    }

    /// The parameter at `position` of a lambda that is the `argument` of `callee`.
    pub(super) fn callback_parameter(
        &self,
        callee: &Value,
        argument: usize,
        position: usize,
        from: &File,
    ) -> Value {
        callee.map(|callee| {
            if let Value::LibraryMember(of, name) = callee {
                return library::callback_parameter(
                    of,
                    name,
                    position,
                    from.statements().has_implicit_receiver,
                );
            }
            let callables = self.callables(&self.or_constructors(callee), Some(argument + 1));
            // The last parameter may take all the further arguments.
            let declared = callables.iter().filter_map(|it| {
                let rest =
                    || self.parameter(it, it.parameters.len().checked_sub(1)?).filter(is_list);
                self.parameter(it, argument).or_else(rest)
            });
            let items = declared.map(|it| if is_list(&it) { library::element(&it) } else { it });
            let mut choices = items.flat_map(|it| self.underlying(&it).choices().to_vec());
            choices.find_map(|it| self.parameter_of_lambda(&it, position)).unwrap_or(Value::Unknown)
        })
    }

    /// What a lambda of the `declared` type gets at `position`.
    fn parameter_of_lambda(&self, declared: &Value, position: usize) -> Option<Value> {
        if let Value::Container(_, arguments) = declared {
            return arguments.get(position)?.clone().known();
        }
        let callables = self.callables(&self.or_constructors(declared), None);
        callables.iter().find_map(|it| self.parameter(it, position)?.known())
    }

    fn parameter(&self, callable: &Callable, position: usize) -> Option<Value> {
        let id = callable.parameters.get(position)?;
        Some(callable.given.apply(&self.plain(&callable.file, *id)))
    }

    /// The constructors of a type that is named, and any other value as it is.
    fn or_constructors(&self, callee: &Value) -> Value {
        match self.force(callee).symbols().iter().find(|it| it.kind() == Kind::Class) {
            Some(class) => Value::named(self.constructors(class)),
            None => callee.clone(),
        }
    }
}

fn is_list(value: &Value) -> bool {
    matches!(value, Value::Tuple(_))
        || matches!(value, Value::Container(name, _) if &**name == COLLECTION)
}
