//! What relations are asked of, and whether a name in the code means that.

use proagent_base::facts::ReferenceKind;
use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::{Relations, Tie};
use crate::outline::{Kind, Span};
use crate::paths;
use crate::search::Damaged;
use crate::syntax::file::Fit;
use crate::syntax::name::qualifier_before;
use crate::syntax::resolve::{File, Meaning, Symbol};
use crate::syntax::tidy::span_at;
use crate::syntax::{Definition, Name};

/// The WIT package explains each.
pub enum Target {
    Name(Name),
    Place { path: String, name: Name, line: u32 },
}

/// The definitions that a target stands for.
pub(super) struct Subject {
    pub word: String,
    /// The type or the module that a file is likely to name if it uses the subject.
    pub qualifier: Option<String>,
    /// Whether it is all that has this name.
    pub is_bare: bool,
    pub symbols: Vec<Symbol>,
    set: FxHashSet<Symbol>,
    /// The types that its qualifier names, if it has no definition. Python's `self.a = b` makes none.
    owners: Vec<Symbol>,
    /// The folder of the one file that has it, if it is private to that.
    private_to: Option<String>,
}

impl Subject {
    pub fn new(word: &str, qualifier: Option<&str>, symbols: Vec<Symbol>) -> Self {
        let are_all_private = |first: &&Symbol| {
            qualifier.is_some() && symbols.iter().all(|it| it.file == first.file && is_private(it))
        };
        let private_to =
            symbols.first().filter(are_all_private).map(|it| paths::parent(&it.file.path));
        Self {
            private_to: private_to.map(String::from),
            owners: Vec::new(),
            word: word.into(),
            qualifier: qualifier.map(String::from),
            is_bare: qualifier.is_none(),
            set: symbols.iter().cloned().collect(),
            symbols,
        }
    }

    pub fn of(symbol: &Symbol) -> Self {
        Self::new(symbol.name(), Some(paths::subject(&symbol.file.path)), vec![symbol.clone()])
    }

    /// Whether it is a key in files of data. Those count only where no code has the name.
    pub fn is_of_keys(&self) -> bool {
        self.symbols.first().is_some_and(|it| paths::has_keys(&it.file.path))
    }

    /// Whether code at `path` can hardly mean the subject, which is `static` in a source file of C. Only a
    /// file that is compiled with that one can, and such a file nearly always is beside it or `names_it`.
    pub fn is_hidden_from(&self, path: &str, names_it: bool) -> bool {
        let is_outside = |folder: &String| paths::ancestors(path).all(|it| it != folder);
        !names_it && self.private_to.as_ref().is_some_and(is_outside)
    }

    /// Whether it is a key that is written with its table at `offset`, as in `"${mail.host}"`.
    pub fn is_written_key(&self, file: &File, offset: usize) -> bool {
        self.is_of_keys() && !self.is_bare && self.is_written(file, offset)
    }

    fn is_written(&self, file: &File, offset: usize) -> bool {
        let written = qualifier_before(&file.text, offset);
        written.is_some() && written == self.qualifier.as_deref()
    }

    pub fn has(&self, symbol: &Symbol) -> bool {
        self.set.contains(symbol) || self.is_bare && symbol.name() == self.word
    }
}

impl Relations<'_> {
    pub(super) fn subject(&self, target: &Target) -> Result<Subject, Damaged> {
        let (path, name, line) = match target {
            Target::Name(name) => {
                let symbols = self.definitions(name, &Scopes::default())?.symbols;
                let mut subject = Subject::new(&name.bare, name.qualifier(), symbols);
                if let Some(outer) = name.outer().filter(|_| subject.symbols.is_empty()) {
                    subject.owners = self.definitions(&outer, &Scopes::default())?.symbols;
                    subject.owners.retain(Symbol::is_type);
                }
                return Ok(subject);
            }
            Target::Place { path, name, line } => (path, name, *line),
        };
        let file = self.resolver.files(&[path]).pop();
        let mut symbols = file.map(|file| defined_at(&file, name, line)).unwrap_or_default();
        let owner = symbols.first().and_then(|it| it.definition().owners.pop());
        if let Some(first) = symbols.first().cloned() {
            symbols.extend(self.counterparts(&first)?);
        }
        Ok(Subject::new(
            &name.bare,
            Some(owner.as_deref().unwrap_or(paths::subject(path))),
            symbols,
        ))
    }

    /// In the family of C, a definition's prototypes or a prototype's definition.
    fn counterparts(&self, symbol: &Symbol) -> Result<Vec<Symbol>, Damaged> {
        let is_c = |it: &Symbol| matches!(it.file.language.as_deref(), Some("c" | "cpp" | "objc"));
        if !is_c(symbol) {
            return Ok(Vec::new());
        }
        let own = symbol.definition();
        let scopes = match is_private(symbol) {
            true => Scopes::new(std::slice::from_ref(&symbol.file.path)).unwrap_or_default(),
            false => Scopes::default(),
        };
        let mut all = self.definitions(&Name::parse(&own.qualified_name), &scopes)?.symbols;
        all.retain(|it| {
            let other = it.definition();
            let is_either_static = is_static(&own) || is_static(&other);
            is_c(it)
                && other.is_declaration != own.is_declaration
                && other.qualified_name == own.qualified_name
                && (it.file == symbol.file || !is_either_static)
        });
        Ok(all)
    }

    /// How the word at `name` is tied to the subject, and its role now that more is known of it.
    pub(super) fn tie(
        &self,
        subject: &Subject,
        file: &File,
        name: Span,
        role: ReferenceKind,
    ) -> (Tie, ReferenceKind) {
        let Span { start, end } = name;
        let is_defining = matches!(role, ReferenceKind::Definition | ReferenceKind::Declaration);
        // Only a library knows what a key stands for in the code, or the code in a key.
        if subject.is_of_keys() != paths::has_keys(&file.path)
            || subject.is_of_keys() && !is_defining
        {
            let is_written = subject.is_written_key(file, start as usize);
            return (if is_written { Tie::Resolved } else { Tie::Unresolved }, role);
        }
        // What the project does not define, such as `os.getenv`, is known only by how it is written.
        let is_undefined = subject.symbols.is_empty() && !subject.is_bare;
        if is_undefined && subject.is_written(file, start as usize) {
            return (Tie::Resolved, role);
        }
        let meant = match self.resolver.meaning(file, name) {
            Meaning::Definitions(symbols) => symbols,
            _ if is_undefined => return (self.tie_by_receiver(subject, file, start..end), role),
            Meaning::Other => return (Tie::Other, role),
            Meaning::Unknown if self.is_no_member(subject, file, start..end) => {
                return (Tie::Other, role);
            }
            Meaning::Unknown => return (Tie::Unresolved, role),
        };
        if is_defining && meant.iter().any(|it| self.overrides_subject(it, subject)) {
            return (Tie::Resolved, ReferenceKind::Implementation);
        }
        // A type and its constructor stand for each other, where they have one name.
        let stands_for = |it: &Symbol| {
            subject.has(it)
                || it.is_type()
                    && span_at(&file.parsed.calls, start).is_some()
                    && self.resolver.constructors(it).iter().any(|it| subject.has(it))
                || it.is_callable()
                    && it.parent().is_some_and(|own| own.name() == it.name() && subject.has(&own))
        };
        let may_run = |base: &Symbol| {
            subject.symbols.iter().any(|it| self.resolver.overrides(it, base))
                && self.constructed_by(base).is_none()
        };
        // A field that embeds a type has that type's name.
        let embeds = || {
            let mut around = std::iter::successors(
                file.position_at(start).map(|it| file.symbol(it)),
                Symbol::parent,
            );
            around
                .find(Symbol::is_type)
                .is_some_and(|it| self.resolver.bases(&it).iter().any(|it| subject.has(it)))
        };
        if meant.iter().any(stands_for)
            || role == ReferenceKind::Implementation && meant[0].kind() == Kind::Field && embeds()
        {
            return (Tie::Resolved, role);
        }
        let is_override = !is_defining
            && !subject.is_bare
            && meant.iter().any(|it| self.overrides_subject(it, subject));
        // A method that is only declared is called wherever a declared implementation is.
        let is_only_declared = |it: &Symbol| {
            it.is_callable() && it.is_abstract() && !it.file.statements().has_implicit_interfaces
        };
        if is_override && subject.symbols.iter().all(is_only_declared) {
            (Tie::Resolved, role)
        } else if meant.iter().any(may_run) {
            (Tie::Dispatched, role)
        } else if is_override {
            (Tie::Overriding, role)
        } else {
            (Tie::Other, role)
        }
    }

    /// Whether the subject is a member and the word at `name` is built in, as Python's `all` is.
    fn is_no_member(&self, subject: &Subject, file: &File, name: Span) -> bool {
        let is_member = |it: &Symbol| it.parent().is_some_and(|owner| owner.is_type());
        // A component's template has its members by their bare names.
        let needs_receiver =
            !file.statements().has_implicit_receiver && !paths::is_component(&file.path);
        needs_receiver
            && !subject.is_bare
            && subject.symbols.iter().all(is_member)
            && self.resolver.is_built_in(file, &name)
    }

    /// How the word at `name` is tied to a subject that has no definition.
    fn tie_by_receiver(&self, subject: &Subject, file: &File, name: Span) -> Tie {
        let receivers = (!subject.owners.is_empty()).then(|| self.resolver.receivers(file, name));
        let Some(receivers) = receivers.flatten() else { return Tie::Unresolved };
        let mut pairs =
            receivers.iter().flat_map(|it| subject.owners.iter().map(move |own| (it, own)));
        if pairs.clone().any(|(it, own)| it == own || self.resolver.is_subtype(it, own)) {
            Tie::Resolved
        } else if pairs.any(|(it, own)| self.resolver.is_subtype(own, it)) {
            Tie::Unresolved
        } else {
            Tie::Other
        }
    }

    /// The type of which `symbol` is a constructor, if it is one.
    pub(super) fn constructed_by(&self, symbol: &Symbol) -> Option<Symbol> {
        let owner = symbol.parent().filter(|it| it.is_type() && symbol.is_callable())?;
        self.resolver.constructors(&owner).contains(symbol).then_some(owner)
    }

    /// Whether `member` overrides or implements any of the subject's definitions.
    pub(super) fn overrides_subject(&self, member: &Symbol, subject: &Subject) -> bool {
        let overrides = |base: &Symbol| {
            !member.is_type()
                && self.resolver.overrides(member, base)
                && self.constructed_by(member).is_none()
        };
        if !subject.is_bare {
            return subject.symbols.iter().any(overrides);
        }
        // A bare name may have a thousand definitions. Only an interface need not be declared as a base.
        let is_in_interface =
            |it: &&Symbol| it.parent().is_some_and(|it| it.kind() == Kind::Interface);
        let mut inherited = self
            .resolver
            .bases_of_owner(member)
            .into_iter()
            .flat_map(|it| self.resolver.members(&it, member.name()));
        inherited.any(|it| overrides(&it))
            || subject.symbols.iter().filter(is_in_interface).any(overrides)
    }
}

fn is_static(definition: &Definition) -> bool {
    !definition.is_member && definition.signature.starts_with("static ")
}

/// Whether it is `static` in a file of C's family that is no header.
fn is_private(symbol: &Symbol) -> bool {
    paths::has_extension(&symbol.file.path, &["c", "cc", "cpp", "cxx", "m", "mm"])
        && is_static(&symbol.definition())
}

/// What `place` in the WIT package means.
fn defined_at(file: &File, name: &Name, line: u32) -> Vec<Symbol> {
    let all = file.defining(&name.bare).map(|position| file.symbol(position));
    let lines = file.lines();
    let all = Vec::from_iter(all.map(|it| (file.definition(it.position, &lines), it)));
    let meant: Vec<&Definition> = if line == 0 {
        let named = all.iter().map(|it| &it.0).filter(|it| file.fit(it, name) <= Fit::Exact);
        // `settle` is the function, where the file has `Charge.settle` too.
        let fewest = named.clone().map(|it| it.owners.len()).min();
        named.filter(|it| Some(it.owners.len()) == fewest).collect()
    } else {
        let holds = |it: &&Definition| (it.comment_first..=it.last).contains(&line);
        all.iter().map(|it| &it.0).rfind(holds).into_iter().collect()
    };
    // Where arguments do not choose among definitions, those of one name are all one function.
    let has_overloads = file.parsed.statements.as_ref().is_some_and(|it| it.has_implicit_receiver);
    let is_meant = |it: &Definition| {
        meant.iter().any(|own| {
            own.owners == it.owners
                && (own.first == it.first
                    || !has_overloads && it.kind == own.kind && !is_in_rust(file))
        })
    };
    all.iter().filter(|it| is_meant(&it.0)).map(|it| it.1.clone()).collect()
}

/// There a type has a method of one name for each trait.
fn is_in_rust(file: &File) -> bool {
    file.language.as_deref() == Some("rust")
}
