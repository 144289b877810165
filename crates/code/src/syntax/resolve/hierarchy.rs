//! How types and their members relate: owners, bases, subtypes and overrides.

use rustc_hash::FxHashSet;

use super::file::Wanted;
use super::members::MAX_ANCESTORS;
use super::value::Value;
use super::{Question, Resolver, Symbol};
use crate::outline::statements::{Expression, Mark};
use crate::outline::{Kind, Span};

/// What constructors are called, besides after their type.
const CONSTRUCTORS: [&str; 6] =
    ["__construct", "__init__", "__new__", "constructor", "init", "initialize"];

impl Resolver<'_> {
    /// The type that a member belongs to.
    pub fn owner(&self, member: &Symbol) -> Option<Symbol> {
        let find = || match (&member.raw().owner, member.parent()) {
            (Some(written), _) => self.type_named(member, written),
            (None, Some(parent)) if parent.kind() == Kind::Extension => self.extended_type(&parent),
            (None, Some(parent)) if parent.kind() == Kind::Module => {
                Some(parent).filter(|_| member.kind() == Kind::Method)
            }
            (None, parent) => parent.filter(|it| !it.is_callable() && !it.kind().is_titled()),
        };
        let found =
            self.answer(Question::Owner(member.clone()), || Value::named(Vec::from_iter(find())));
        found.symbols().pop()
    }

    /// The type that a block such as Rust's `impl` adds to.
    pub(super) fn extended_type(&self, extension: &Symbol) -> Option<Symbol> {
        let find =
            || Value::named(Vec::from_iter(self.type_named(extension, &extension.raw().name)));
        self.answer(Question::Extended(extension.clone()), find).symbols().pop()
    }

    /// The type whose name, which may be qualified, is `written` in the head of a definition.
    fn type_named(&self, user: &Symbol, written: &Span) -> Option<Symbol> {
        let file = &user.file;
        let found = match file.access_at(written.start) {
            Some(access) => self.evaluate(file, access),
            None => {
                let mut path = crate::syntax::name::pieces(file.cut(written)).into_iter();
                // The name is looked up from outside the definition, which may itself have it.
                let before = user.raw().whole.start.saturating_sub(1);
                let first = self.look_up(file, before, &path.next()?, Wanted::Type);
                path.fold(first, |outer, name| self.member(&outer, &name, Wanted::Type, file))
            }
        };
        let symbols = found.symbols();
        symbols.iter().find(|it| it.is_type()).or(symbols.first()).cloned()
    }

    /// The types that it names as its bases. For a block such as `impl Trait for T`, that is the trait.
    pub fn bases(&self, of: &Symbol) -> Vec<Symbol> {
        let bases = self.declared_bases(of).into_iter().map(|base| self.through_alias(base));
        let choices = bases.flat_map(|base| base.choices().to_vec());
        choices
            .filter_map(|it| if let Value::Instance(base, _) = it { Some(base) } else { None })
            .collect()
    }

    /// A base that is only another name for a class stands for that class.
    fn through_alias(&self, base: Value) -> Value {
        let target = self.underlying(&base);
        if target.choices().iter().any(|it| matches!(it, Value::Instance(..))) {
            target
        } else {
            base
        }
    }

    /// An instance of each base, with those that blocks in the same file add.
    pub(super) fn declared_bases(&self, of: &Symbol) -> Vec<Value> {
        let mut parts = vec![of.clone()];
        if of.is_type() {
            let blocks = of.file.definitions_named(of.name()).into_iter();
            parts.extend(blocks.filter(|it| {
                it.kind() == Kind::Extension && it.parent() == of.parent() || it.is_merged_with(of)
            }));
        }
        let ids = parts.iter().filter_map(Symbol::detail).flat_map(|detail| &detail.bases);
        ids.map(|id| self.instance_of(&self.plain(&of.file, *id), [].into())).collect()
    }

    /// Whether `of` extends or implements `base`, at any remove.
    pub fn is_subtype(&self, of: &Symbol, base: &Symbol) -> bool {
        if of == base {
            return false;
        }
        self.ancestors(of).contains(base)
            || self.is_implemented_elsewhere(of, base)
            || self.has_methods_of(of, base)
    }

    /// The type itself comes first.
    fn ancestors(&self, of: &Symbol) -> Vec<Symbol> {
        let mut all = vec![of.clone()];
        let mut seen = FxHashSet::from_iter(all.clone());
        for position in 0..MAX_ANCESTORS {
            let Some(next) = all.get(position) else { break };
            let bases = self.bases(next);
            all.extend(bases.into_iter().filter(|base| seen.insert(base.clone())));
        }
        all
    }

    /// Whether a block such as `impl Trait for T`, in another file than the type, joins the two.
    fn is_implemented_elsewhere(&self, of: &Symbol, base: &Symbol) -> bool {
        if !of.file.is_in(&["rust", "swift"]) {
            return false;
        }
        let with_base = self.holders_of(base.name());
        self.definitions_where(of.name(), |it| it.is_among(&with_base)).iter().any(|block| {
            block.kind() == Kind::Extension
                && self.bases(block).contains(base)
                && self.extended_type(block).as_ref() == Some(of)
        })
    }

    /// Whether `of` has every method of an interface that needs no declaration, as in Go.
    fn has_methods_of(&self, of: &Symbol, interface: &Symbol) -> bool {
        let is_implicit = |it: &Symbol| it.file.statements().has_implicit_interfaces;
        if interface.kind() != Kind::Interface || !is_implicit(interface) || !is_implicit(of) {
            return false;
        }
        let parts = self.ancestors(interface);
        let mut methods =
            parts.iter().flat_map(Symbol::children).filter(Symbol::is_callable).peekable();
        methods.peek().is_some()
            && methods.all(|wanted| {
                let own = self.members(of, wanted.name());
                own.iter().any(|it| it.is_callable() && self.has_same_shape(it, &wanted))
            })
    }

    /// Whether two functions take and give the same types, as far as those are known.
    fn has_same_shape(&self, one: &Symbol, other: &Symbol) -> bool {
        let shape = |it: &Symbol| match it.file.expression(it.detail()?.value?) {
            Expression::Function { parameters, result } => Some(Vec::from_iter(
                parameters.iter().chain([result]).map(|id| self.plain(&it.file, *id)),
            )),
            _ => None,
        };
        let Some((one, other)) = shape(one).zip(shape(other)) else { return true };
        one.len() == other.len() && one.iter().zip(&other).all(|(a, b)| self.may_be_same(a, b))
    }

    fn may_be_same(&self, one: &Value, other: &Value) -> bool {
        match (&self.underlying(one), &self.underlying(other)) {
            (Value::Instance(a, _), Value::Instance(b, _)) => a == b,
            (Value::Instance(..), Value::Other | Value::Container(..) | Value::Tuple(_)) => false,
            (Value::Other | Value::Container(..) | Value::Tuple(_), Value::Instance(..)) => false,
            (Value::Tuple(a), Value::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| self.may_be_same(a, b))
            }
            (Value::Tuple(_), one) | (one, Value::Tuple(_)) => *one == Value::Unknown,
            _ => true,
        }
    }

    /// Whether `member` overrides or implements `other`.
    pub fn overrides(&self, member: &Symbol, other: &Symbol) -> bool {
        let Some(base) =
            self.owner(other).filter(|_| member.name() == other.name() && member != other)
        else {
            return false;
        };
        // Rust has a block for each trait, and a method outside it is another of the same name.
        if let Some(block) =
            member.parent().filter(|it| it.kind() == Kind::Extension && it.file.is_in(&["rust"]))
        {
            return self.bases(&block).contains(&base);
        }
        let may_overload = member.file.statements().has_implicit_receiver;
        let counts = member.parameter_count().zip(other.parameter_count());
        if may_overload && counts.is_some_and(|(a, b)| a != b) {
            return false;
        }
        match &self.bases_of_unnamed_owner(member)[..] {
            [] => self.owner(member).is_some_and(|own| self.is_subtype(&own, &base)),
            bases => bases.iter().any(|it| *it == base || self.is_subtype(it, &base)),
        }
    }

    /// The bases of the type that a member belongs to, whether or not that type has a name.
    pub fn bases_of_owner(&self, member: &Symbol) -> Vec<Symbol> {
        let mut bases = self.bases_of_unnamed_owner(member);
        bases.extend(self.owner(member).iter().flat_map(|owner| self.bases(owner)));
        bases
    }

    /// An anonymous class is no definition, so each of its methods states the bases.
    fn bases_of_unnamed_owner(&self, member: &Symbol) -> Vec<Symbol> {
        if member.is_callable() { self.bases(member) } else { Vec::new() }
    }

    /// What runs when the type is called: its own constructors, or else those that it inherits.
    pub fn constructors(&self, of: &Symbol) -> Vec<Symbol> {
        let own = |of: &Symbol| {
            // `init` is an ordinary name anywhere but in Swift, and `initialize` anywhere but in Ruby.
            let is_used = |name: &&str| match *name {
                "init" => of.file.is_in(&["swift"]),
                "initialize" => of.file.is_in(&["ruby"]),
                _ => true,
            };
            let own_name = Some(of.name()).filter(|_| of.file.statements().has_implicit_receiver);
            let names = CONSTRUCTORS.into_iter().filter(is_used).chain(own_name);
            let all = names.flat_map(|name| self.own_member(of, name).symbols());
            Vec::from_iter(all.filter(Symbol::is_callable))
        };
        self.ancestors(of).iter().map(own).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

impl Symbol {
    /// False for a method of Java that cannot be called with `count` arguments.
    pub(super) fn may_take(&self, count: usize) -> bool {
        let Some(own) = self.parameter_count().filter(|_| self.file.is_in(&["java"])) else {
            return true;
        };
        own == count || own <= count + 1 && self.has_mark(Mark::Variadic)
    }

    /// None unless it is a function whose language states its parameters.
    pub fn parameter_count(&self) -> Option<usize> {
        match self.file.expression(self.detail()?.value?) {
            Expression::Function { parameters, .. } => Some(parameters.len()),
            _ => None,
        }
    }
}
