//! Works out which definition a name means, with no compiler.
//!
//! Each language [states](crate::outline::statements) what one file says. The resolver evaluates those
//! expressions, and parses another file only when one leads there. It never guesses: where the source does
//! not tell, the meaning is unknown.

mod calls;
mod evaluate;
mod file;
mod hierarchy;
mod imports;
mod library;
mod lookup;
mod members;
mod value;
mod written;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use evaluate::JAVASCRIPT;
pub use file::{File, Symbol};
pub use imports::OtherName;
pub use members::ACCESSOR_VERBS;
use proagent_base::storage::MIB;
use proagent_view::Scopes;
use rustc_hash::FxHashMap;
use value::Value;

use super::modules::Modules;
use crate::outline::Span;
use crate::outline::statements::{Expression, Id};
use crate::paths::{has_keys, has_no_code};
use crate::search::Holder;
use crate::{Clock, Snapshot};

/// The most text that is parsed only to resolve names.
const MAX_FOLLOWED_BYTES: usize = 48 * MIB as usize;

/// The most files that are parsed in the search for one definition.
const MAX_CANDIDATES: usize = 200;

/// The longest chain of questions and look-ups, each of which takes some of the stack.
const MAX_DEPTH: usize = 500;

pub struct Resolver<'a> {
    snapshot: &'a Snapshot,
    clock: &'a dyn Clock,
    modules: Modules<'a>,
    /// None for one that cannot be read.
    files: RefCell<FxHashMap<String, Option<File>>>,
    followed_bytes: Cell<usize>,
    /// The files that have the words of each name.
    holders: RefCell<FxHashMap<String, Rc<[Holder]>>>,
    /// None for a question that is being answered, so that a cycle ends there.
    answers: RefCell<FxHashMap<Question, Option<Value>>>,
    depth: Cell<usize>,
    /// Whether the work under way has met a chain that is too long.
    is_too_deep: Cell<bool>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Expression(File, Id),
    OwnMember(Symbol, String),
    Assigned(Symbol, String),
    ModuleMember(File, String),
    Owner(Symbol),
    Extended(Symbol),
    InPackage(String, String),
}

pub enum Meaning {
    /// Several if they are overloads, or the receiver may be of several types.
    Definitions(Vec<Symbol>),
    /// A local, or something that is built in or comes from outside the project.
    Other,
    Unknown,
}

impl<'a> Resolver<'a> {
    pub fn new(snapshot: &'a Snapshot, clock: &'a dyn Clock) -> Self {
        Self {
            snapshot,
            clock,
            modules: Modules::new(&snapshot.view),
            files: RefCell::default(),
            followed_bytes: Cell::new(0),
            holders: RefCell::default(),
            answers: RefCell::default(),
            depth: Cell::new(0),
            is_too_deep: Cell::new(false),
        }
    }

    /// Parses files side by side, each only once. Those that cannot be read are left out.
    pub fn files(&self, paths: &[&str]) -> Vec<File> {
        let mut new = paths.to_vec();
        new.retain(|path| {
            let mut known = self.files.borrow_mut();
            !known.contains_key(*path) && known.insert((*path).into(), None).is_none()
        });
        if !new.is_empty() {
            for parsed in self.snapshot.parse_paths(&new, self.clock) {
                self.files.borrow_mut().insert(parsed.path.clone(), Some(File::new(parsed)));
            }
        }
        let known = self.files.borrow();
        paths.iter().filter_map(|path| known.get(*path)?.clone()).collect()
    }

    /// What the word at `name` means.
    pub fn meaning(&self, file: &File, name: Span) -> Meaning {
        if let Some(own) = file.definition_named_at(name.start)
            && own.kind().defines_name()
            && file.import_named_at(name.start).is_none()
        {
            return Meaning::Definitions(vec![own]);
        }
        let value = self.value_at(file, &name);
        let mut symbols = value.symbols();
        if let Some(count) = file.argument_count_at(name.start)
            && symbols.iter().any(|it| it.may_take(count))
        {
            symbols.retain(|it| it.may_take(count));
        }
        if !symbols.is_empty() {
            Meaning::Definitions(symbols)
        } else if value == Value::Unknown {
            Meaning::Unknown
        } else {
            Meaning::Other
        }
    }

    /// Whether the word at `name` follows a receiver, as the `b` of `a.b` does.
    pub fn has_receiver(&self, file: &File, name: &Span) -> bool {
        file.access_at(name.start).is_some()
    }

    /// The project's types that the word at `name` is a member of. None if that is not known. There are
    /// none if it is no member, or one of a library's type.
    pub fn receivers(&self, file: &File, name: Span) -> Option<Vec<Symbol>> {
        let Some(Expression::Member { of, .. }) =
            file.access_at(name.start).map(|it| file.expression(it))
        else {
            let needs_receiver = file.is_in(&JAVASCRIPT) || file.is_in(&["python"]);
            return needs_receiver.then(Vec::new);
        };
        let receiver = self.underlying(&self.plain(file, *of)).known()?;
        let mut types = receiver.symbols();
        for choice in receiver.choices() {
            let instances = match choice {
                Value::Parameter(_, bound) if **bound == Value::Unknown => return None,
                Value::Parameter(_, bound) => bound.choices(),
                Value::Bases(bases) => bases,
                other => other.choices(),
            };
            for instance in instances {
                if let Value::Instance(own_type, _) = instance {
                    types.push(own_type.clone());
                }
            }
        }
        Some(types)
    }

    /// The files that resolving a name leads to, for as long as the limits allow.
    fn follow(&self, paths: &[&str]) -> Vec<File> {
        let is_new = |path: &&str| !self.files.borrow().contains_key(*path);
        let (new, mut wanted): (Vec<&str>, Vec<&str>) = paths.iter().copied().partition(is_new);
        if !new.is_empty() && self.followed_bytes.get() < MAX_FOLLOWED_BYTES && !self.clock.is_up()
        {
            let bytes: usize = self.files(&new).iter().map(|file| file.text.len()).sum();
            self.followed_bytes.set(self.followed_bytes.get() + bytes);
            wanted = paths.to_vec();
        }
        self.files(&wanted)
    }

    /// The definitions of `name` in the files that have the word, and that `may_define` it.
    fn definitions_where(&self, name: &str, may_define: impl Fn(&Holder) -> bool) -> Vec<Symbol> {
        let holders = self.holders_of(name);
        let paths = holders.iter().filter(|it| may_define(it)).map(|it| it.path.as_str());
        let files = self.follow(&Vec::from_iter(paths.take(MAX_CANDIDATES)));
        files.iter().flat_map(|file| file.definitions_named(name)).collect()
    }

    fn holders_of(&self, name: &str) -> Rc<[Holder]> {
        let find = || {
            // A damaged index is met, and mended, by the search for the references themselves.
            let found = self.snapshot.search.holders(name, None, &Scopes::default());
            found
                .unwrap_or_default()
                .into_iter()
                .filter(|it| !has_no_code(&it.path) && !has_keys(&it.path))
                .collect()
        };
        self.holders.borrow_mut().entry(name.into()).or_insert_with(find).clone()
    }

    /// Answers each question once. One that depends on itself, or on too long a chain, is unknown.
    fn answer(&self, question: Question, work: impl FnOnce() -> Value) -> Value {
        if let Some(known) = self.answers.borrow().get(&question) {
            return known.clone().unwrap_or(Value::Unknown);
        } else if self.is_too_deep.get() {
            return Value::Unknown;
        }
        self.answers.borrow_mut().insert(question.clone(), None);
        let value = self.nested(work).unwrap_or(Value::Unknown).bounded();
        self.answers.borrow_mut().insert(question, Some(value.clone()));
        value
    }

    /// Does work that may lead back to itself, whatever a language has stated. None if the chain is too long.
    /// All the work that led to that chain is then given up, since a cycle that branches would never end.
    fn nested<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        if depth == MAX_DEPTH || self.is_too_deep.get() {
            self.is_too_deep.set(true);
            return None;
        }
        self.depth.set(depth + 1);
        let done = work();
        self.depth.set(depth);
        let is_too_deep = self.is_too_deep.replace(self.is_too_deep.get() && depth > 0);
        (!is_too_deep).then_some(done)
    }
}
