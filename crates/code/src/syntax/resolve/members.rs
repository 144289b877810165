//! Finds a member of a value: its type's own, an inherited one, or one that is added elsewhere.

use rustc_hash::FxHashSet;

use super::evaluate::substitution_for;
use super::file::Wanted;
use super::imports::outer_module;
use super::lookup::picked;
use super::value::Value;
use super::{File, Question, Resolver, Symbol, library};
use crate::outline::Kind;
use crate::outline::statements::{Expression, Id, Mark, Reach, Sight};
use crate::paths::parent;
use crate::search::Holder;

/// The most types that are searched for one member.
pub const MAX_ANCESTORS: usize = 5000;

pub const ACCESSOR_VERBS: [&str; 3] = ["get", "is", "set"];

/// The languages in which a member may be defined in another file than its type.
const WITH_OUTSIDE_MEMBERS: [&str; 10] =
    ["cpp", "csharp", "dart", "go", "kotlin", "objc", "scala", "ruby", "rust", "swift"];

/// Those in which it may even be added to a library's type.
const WITH_EXTENSIONS: [&str; 7] = ["csharp", "dart", "kotlin", "objc", "rust", "scala", "swift"];

/// What is known of a member that no type in the project declares.
#[derive(Default)]
pub struct Undeclared {
    /// The first base that is a library's.
    library_base: Option<Value>,
    has_unknown_base: bool,
}

impl Resolver<'_> {
    /// The definitions of a type's own member, or else of the one that it inherits.
    pub fn members(&self, of: &Symbol, name: &str) -> Vec<Symbol> {
        let instance = Value::Instance(of.clone(), [].into());
        self.instance_member(&instance, &instance, name, Wanted::Callable, &of.file).symbols()
    }

    /// `from` is the file that asks.
    pub(super) fn member(&self, of: &Value, name: &str, wanted: Wanted, from: &File) -> Value {
        let find =
            || self.force(of).map(|choice| self.member_of_one(choice, choice, name, wanted, from));
        self.nested(find).unwrap_or(Value::Unknown)
    }

    fn member_of_one(
        &self,
        of: &Value,
        receiver: &Value,
        name: &str,
        wanted: Wanted,
        from: &File,
    ) -> Value {
        match of {
            Value::Unknown | Value::Local(_) | Value::Either(_) => Value::Unknown,
            // A call of a constructor by `this(…)` or `super(…)` is stated as a member of that name.
            Value::Instance(own_type, _) if name == "this" && from.is_in(&["java"]) => {
                Value::named(self.constructors(own_type))
            }
            Value::Instance(..) => self.instance_member(of, receiver, name, wanted, from),
            Value::Parameter(_, bound) => {
                bound.map(|it| self.member_of_one(it, receiver, name, wanted, from))
            }
            Value::Bases(bases) if name == "super" => {
                let types = bases.iter().flat_map(Value::choices).filter_map(|it| match it {
                    Value::Instance(base, _) => Some(self.constructors(base)),
                    _ => None,
                });
                Value::named(types.flatten().collect()).known().unwrap_or(Value::Other)
            }
            Value::Bases(bases) => {
                let found =
                    bases.iter().map(|base| self.member_of_one(base, base, name, wanted, from));
                found.reduce(|first, later| self.nearer(first, later)).unwrap_or(Value::Other)
            }
            Value::Named(symbols, _) => {
                let each = symbols.iter().map(|it| self.static_member(it, name, wanted, from));
                Value::either(each)
            }
            Value::Record(file, id, given) => given.apply(&self.field(file, *id, name)),
            Value::Module(module) => self.module_member(module, name, wanted),
            Value::Package(path) => {
                let deeper = || Value::Package(format!("{path}.{name}").into());
                self.in_package(path, name).known().unwrap_or_else(deeper)
            }
            Value::Outside(path) => Value::Outside(format!("{path}.{name}").into()),
            Value::Container(..)
            | Value::Tuple(_)
            | Value::LibraryMember(..)
            | Value::Function(..)
            | Value::Other => {
                self.extension(of, name, wanted, from).unwrap_or_else(|| library::member(of, name))
            }
        }
    }

    /// A field of the object or the type that the expression `id` writes out.
    fn field(&self, file: &File, id: Id, name: &str) -> Value {
        let Expression::Fields(fields) = file.expression(id) else { return Value::Unknown };
        let Some((own, value)) = fields.iter().rfind(|(own, _)| file.cut(own) == name) else {
            return Value::Unknown;
        };
        if let Some(definition) = file.definition_named_at(own.start) {
            return Value::named(vec![definition]);
        }
        // `{ save }` only passes on the function of that name.
        let value = self.evaluate(file, *value);
        let is_passed_on = value.symbols().iter().any(|it| it.name() == name);
        if is_passed_on { value } else { Value::Local(value.into()) }
    }

    /// A member that is reached through the name of a type, a function or a module.
    fn static_member(&self, of: &Symbol, name: &str, wanted: Wanted, from: &File) -> Value {
        if of.kind() == Kind::Module && name == "super" {
            return outer_module(of);
        } else if of.kind() == Kind::Module {
            let found = self.inside(&of.file, Some(of), name);
            // In Elixir, `A.B` is named after `A` and need not stand inside it.
            let named_after = || {
                let own = of.file.package_at(of.raw().name.start);
                let package = Value::Package(own.into());
                let is_module = of.file.is_in(&["elixir"]) && name.starts_with(char::is_uppercase);
                is_module.then(|| self.member(&package, name, wanted, from))
            };
            let found = found.or_else(|| self.own_member(of, name).known());
            return found.or_else(named_after).unwrap_or(Value::Unknown);
        } else if library::NAMES_ITS_TYPE.contains(&name) {
            return Value::Local(Value::named(vec![of.clone()]).into());
        }
        let instance = Value::Instance(of.clone(), [].into());
        match self.instance_member(&instance, &instance, name, wanted, from) {
            // Ruby constructs with `new`, and Lombok writes `builder`.
            Value::Unknown | Value::Other => library::generated(&instance, name, of.is_callable()),
            found => found,
        }
    }

    fn instance_member(
        &self,
        of: &Value,
        receiver: &Value,
        name: &str,
        wanted: Wanted,
        from: &File,
    ) -> Value {
        let undeclared = match self.declared_member(of, receiver, name, wanted) {
            Ok(found) => return found,
            Err(undeclared) => undeclared,
        };
        if let Some(target) = self.aliased(of) {
            let find = || {
                self.underlying(&target).map(|it| self.member_of_one(it, it, name, wanted, from))
            };
            return self.nested(find).unwrap_or(Value::Unknown);
        }
        let field =
            || self.declared_member(of, receiver, &field_of_accessor(name)?, Wanted::Anything).ok();
        let added = (wanted == Wanted::Callable && from.is_in(&["java"])).then(field).flatten();
        let added = added.or_else(|| self.provided_by_trait(of, receiver, name));
        added.or_else(|| self.extension(of, name, wanted, from)).unwrap_or_else(|| match undeclared
        {
            Undeclared { has_unknown_base: true, .. } => Value::Unknown,
            Undeclared { library_base: Some(base), .. } => library::member(&base, name),
            _ => library::member_of_wrapper(receiver, name),
        })
    }

    /// Of two members that different bases lead to, the one that counts.
    fn nearer(&self, first: Value, later: Value) -> Value {
        match (first.symbols().first(), later.symbols().first()) {
            (None, Some(_)) => later,
            (Some(base), Some(member)) if self.overrides(member, base) => later,
            _ => first,
        }
    }

    /// The first of a value's bases, at any remove, that is a library's.
    pub(super) fn library_base(&self, of: &Value) -> Option<Value> {
        // No member has an empty name, so the search for one passes every base.
        self.declared_member(of, of, "", Wanted::Callable).err()?.library_base
    }

    /// A member that the type of `of` or one of its bases declares. The first base is searched to its end
    /// before the next, without recursion, since a hierarchy may be of any depth. A later base still wins
    /// if it overrides what the first only inherits, or in Go if its member is less deeply embedded.
    pub(super) fn declared_member(
        &self,
        of: &Value,
        receiver: &Value,
        name: &str,
        wanted: Wanted,
    ) -> Result<Value, Undeclared> {
        let mut undeclared = Undeclared::default();
        // Each with how far it is from `of`.
        let mut pending = vec![(of.clone(), 0)];
        let mut best: Option<(Value, usize)> = None;
        let mut seen = FxHashSet::default();
        while let Some((next, distance)) = pending.pop().filter(|_| seen.len() < MAX_ANCESTORS) {
            let Value::Instance(own_type, arguments) = &next else {
                undeclared.has_unknown_base |=
                    matches!(next, Value::Unknown | Value::Parameter(..));
                undeclared.library_base = undeclared.library_base.or(Some(next));
                continue;
            };
            if !seen.insert(own_type.clone()) {
                continue;
            }
            let is_in_go = own_type.file.statements().has_implicit_interfaces;
            let given = substitution_for(own_type, arguments, Some(receiver));
            let own =
                Value::named(picked(self.own_member(own_type, name).symbols(), wanted)).known();
            let assigned =
                || self.assigned_member(own_type, name).map(|it| Value::Local(it.into()));
            if let Some(found) = own.or_else(|| assigned().filter(|_| wanted != Wanted::Type)) {
                let found = given.apply(&found);
                best = Some(match best {
                    None if distance <= 1 => return Ok(found),
                    Some(first) if is_in_go && first.1 <= distance => first,
                    Some(first) if !is_in_go => (self.nearer(first.0, found), distance),
                    _ => (found, distance),
                });
                continue;
            }
            let bases = self.declared_bases(own_type);
            // Go's embedded type is also a field, of that type's name.
            let is_field = |base: &&Value| {
                is_in_go && matches!(base, Value::Instance(embedded, _) if embedded.name() == name)
            };
            if let Some(embedded) = bases.iter().find(is_field).filter(|_| best.is_none()) {
                return Ok(Value::Local(given.apply(embedded).into()));
            }
            let bases = bases.iter().rev().flat_map(Value::choices);
            pending.extend(bases.map(|base| (given.apply(base).bounded(), distance + 1)));
            // A base may be another name for a type.
            let target = self.aliased(&next).filter(|it| seen.len() > 1 && it.choices().len() == 1);
            pending.extend(target.map(|it| (it, distance)));
        }
        best.map(|it| it.0).ok_or(undeclared)
    }

    /// The members of this name that are defined inside the type, or else elsewhere for it.
    pub(super) fn own_member(&self, of: &Symbol, name: &str) -> Value {
        self.answer(Question::OwnMember(of.clone(), name.into()), || {
            let belongs = |it: &Symbol| match it.parent() {
                Some(parent) if parent == *of || parent.is_merged_with(of) => {
                    it.kind().defines_name()
                }
                _ => {
                    written_owner(it).as_deref() == Some(of.name())
                        && self.is_same_type(self.owner(it), of)
                }
            };
            let mut found = of.file.definitions_named(name);
            found.retain(belongs);
            if found.iter().all(|it| it.raw().is_declaration)
                && of.file.is_in(&WITH_OUTSIDE_MEMBERS)
            {
                let with_type = self.holders_of(of.name());
                let may_add = |it: &Holder| match of.file.statements().sight {
                    _ if it.path == of.file.path => false,
                    Sight::Folder => parent(&it.path) == of.file.folder(),
                    _ => it.seems_to_define && it.is_among(&with_type),
                };
                found.extend(self.definitions_where(name, may_add).into_iter().filter(belongs));
            }
            Value::named(found)
        })
    }

    /// A class may be written in parts, as in C# and Ruby.
    fn is_same_type(&self, one: Option<Symbol>, other: &Symbol) -> bool {
        let full_name =
            |it: &Symbol| (it.file.package_at(it.raw().name.start), it.definition().qualified_name);
        one.is_some_and(|one| {
            one == *other
                || other.file.is_in(&["csharp", "ruby"]) && full_name(&one) == full_name(other)
        })
    }

    /// What a type's methods assign to a field that it does not declare.
    pub(super) fn assigned_member(&self, of: &Symbol, name: &str) -> Option<Value> {
        let file = &of.file;
        let is_its_own = |offset| file.around(offset).find(Symbol::is_type).as_ref() == Some(of);
        let bindings = file
            .bindings_named(name)
            .filter(|it| it.reach == Reach::Member && is_its_own(it.name.start));
        let values = Vec::from_iter(bindings.map(|binding| binding.value));
        // A field may be given its own value, as when one that was saved is put back.
        let any = || Value::either(values.iter().map(|id| self.plain(file, *id)));
        (!values.is_empty()).then(|| self.answer(Question::Assigned(of.clone(), name.into()), any))
    }

    /// A method that a trait or a protocol provides, where the type's block for it may be in any file.
    fn provided_by_trait(&self, of: &Value, receiver: &Value, name: &str) -> Option<Value> {
        let Value::Instance(own_type, _) = of else { return None };
        if !own_type.file.is_in(&["rust", "swift"]) {
            return None;
        }
        let mut provided = self.definitions_where(name, |it| it.seems_to_define);
        provided.retain(|it| {
            self.owner(it).is_some_and(|owner| {
                owner.kind() == Kind::Interface && self.is_subtype(own_type, &owner)
            })
        });
        Some(
            substitution_for(own_type, &[], Some(receiver)).apply(&Value::named(provided).known()?),
        )
    }

    /// What the project may have added to a type that is not its own, or to any type.
    fn extension(&self, of: &Value, name: &str, wanted: Wanted, from: &File) -> Option<Value> {
        if wanted != Wanted::Callable || !from.is_in(&WITH_EXTENSIONS) {
            return None;
        }
        let mut added = self.definitions_where(name, |it| it.seems_to_define);
        added.retain(|it| {
            let takes_receiver = it.has_mark(Mark::Extends);
            let is_outside_type = it.raw().owner.is_some()
                || it.parent().is_some_and(|it| it.kind() == Kind::Extension);
            it.file.language == from.language
                && (takes_receiver || is_outside_type && self.owner(it).is_none())
        });
        let is_for_it = |it: &Symbol| matches!(of, Value::Container(own, _) if written_owner(it).as_deref() == Some(own));
        let is_only_one =
            added.iter().all(|it| it.parent() == added[0].parent() && it.file == added[0].file);
        // In Rust a library's own method comes first, and its methods are not known here.
        let is_sure = !from.is_in(&["rust"]) && (is_only_one || added.iter().all(is_for_it));
        (!added.is_empty()).then(|| if is_sure { Value::named(added) } else { Value::Unknown })
    }
}

/// The bare name of the type that a member says it belongs to.
fn written_owner(member: &Symbol) -> Option<String> {
    match &member.raw().owner {
        Some(owner) => crate::syntax::name::pieces(member.file.cut(owner)).pop(),
        None => Some(member.parent()?.name().into()),
    }
}

/// `total`, for `getTotal`. Java's accessors are often generated.
fn field_of_accessor(name: &str) -> Option<String> {
    let mut rest = ACCESSOR_VERBS.iter().find_map(|verb| name.strip_prefix(verb))?.chars();
    Some(rest.next().filter(|first| first.is_uppercase())?.to_lowercase().chain(rest).collect())
}
