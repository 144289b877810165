//! A parsed file with the tables that the resolver looks names up in, and one definition in it.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::statements::{Binding, Detail, Expression, Id, Mark, Reach};
use crate::outline::{Kind, RawDefinition, Span, Statements, indentation};
use crate::paths;
use crate::syntax::name::pieces;
use crate::syntax::tidy::span_at;
use crate::syntax::{Definition, ParsedFile};

/// What is assumed of a file whose language states nothing.
static NOTHING_STATED: LazyLock<Statements> =
    LazyLock::new(|| Statements { has_implicit_receiver: true, ..Statements::default() });

/// Two are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct File(Arc<(ParsedFile, OnceLock<Tables>)>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub file: File,
    /// Among the file's definitions.
    pub position: usize,
}

/// What the place of a name says that it must be.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Anything,
    Callable,
    /// Or the module or the type that holds one.
    Type,
}

#[derive(Default)]
struct Tables {
    /// Positions, in the order of their names' text.
    definitions: Vec<usize>,
    bindings: Vec<usize>,
    /// These four are by the offset of a name.
    definition_at: FxHashMap<u32, usize>,
    binding_at: FxHashMap<u32, usize>,
    detail_at: FxHashMap<u32, usize>,
    access_at: FxHashMap<u32, Id>,
    type_names: FxHashSet<u32>,
    /// How many arguments each call in Java has, by where the called name starts. Only there do they
    /// rule overloads out, since it has no optional parameters.
    argument_counts: FxHashMap<u32, usize>,
    /// Where a word is both a member and a bare name.
    names_of_members: FxHashSet<u32>,
    import_statements: Vec<Span>,
}

impl File {
    pub(super) fn new(parsed: ParsedFile) -> Self {
        Self(Arc::new((parsed, OnceLock::new())))
    }

    fn tables(&self) -> &Tables {
        self.0.1.get_or_init(|| Tables::of(self))
    }

    pub fn statements(&self) -> &Statements {
        self.parsed.statements.as_ref().unwrap_or(&NOTHING_STATED)
    }

    pub(super) fn expression(&self, id: Id) -> &Expression {
        self.statements().expressions.get(id as usize).unwrap_or(&Expression::Unknown)
    }

    pub(super) fn is_in(&self, languages: &[&str]) -> bool {
        self.language.as_deref().is_some_and(|own| languages.contains(&own))
    }

    pub(super) fn folder(&self) -> &str {
        paths::parent(&self.path)
    }

    pub fn symbol(&self, position: usize) -> Symbol {
        Symbol { file: self.clone(), position }
    }

    /// In the order of the file.
    pub(super) fn definitions_named(&self, name: &str) -> Vec<Symbol> {
        let name_of = |position: usize| self.name_of(&self.parsed.definitions[position]);
        with_name(&self.tables().definitions, name, name_of)
            .iter()
            .map(|it| self.symbol(*it))
            .collect()
    }

    pub(super) fn bindings_named(&self, name: &str) -> impl Iterator<Item = &Binding> {
        let all = &self.statements().bindings;
        let found = with_name(&self.tables().bindings, name, |it| self.cut(&all[it].name));
        found.iter().map(|position| &all[*position])
    }

    pub fn definition_named_at(&self, offset: u32) -> Option<Symbol> {
        Some(self.symbol(*self.tables().definition_at.get(&offset)?))
    }

    pub(super) fn binding_named_at(&self, offset: u32) -> Option<&Binding> {
        Some(&self.statements().bindings[*self.tables().binding_at.get(&offset)?])
    }

    pub(super) fn import_named_at(&self, offset: u32) -> Option<&Binding> {
        self.binding_named_at(offset).filter(|binding| self.is_import(binding))
    }

    /// The `member` expression whose name starts at `offset`.
    pub(super) fn access_at(&self, offset: u32) -> Option<Id> {
        self.tables().access_at.get(&offset).copied()
    }

    /// How many arguments the name at `offset` is called with, if that chooses among overloads.
    pub(super) fn argument_count_at(&self, offset: u32) -> Option<usize> {
        self.tables().argument_counts.get(&offset).copied()
    }

    /// Whether the member at `offset` is a bare name too, as the `a` of `{ a }` is.
    pub(super) fn is_also_a_name(&self, offset: u32) -> bool {
        self.tables().names_of_members.contains(&offset)
    }

    /// Whether a binding is another name for a definition, where any other is a variable of its own.
    pub(super) fn is_import(&self, binding: &Binding) -> bool {
        let mut root = self.expression(binding.value);
        while let Expression::Member { of, .. } | Expression::DefaultExport(of) = root {
            root = self.expression(*of);
        }
        binding.reach == Reach::Exported
            || matches!(root, Expression::Module(_))
            || span_at(&self.tables().import_statements, binding.name.start).is_some()
    }

    pub(super) fn wanted_at(&self, offset: u32) -> Wanted {
        if self.tables().type_names.contains(&offset) {
            Wanted::Type
        } else if span_at(&self.parsed.calls, offset).is_some() {
            Wanted::Callable
        } else {
            Wanted::Anything
        }
    }

    /// The definitions that hold the byte at `offset`, the innermost first.
    pub(super) fn around(&self, offset: u32) -> impl Iterator<Item = Symbol> {
        std::iter::successors(self.position_at(offset).map(|it| self.symbol(it)), Symbol::holder)
    }

    /// The dotted name of the package that the code at `offset` is in.
    pub(super) fn package_at(&self, offset: u32) -> String {
        let modules = self.around(offset).filter(|it| it.kind() == Kind::Module);
        let with_owner = |it: Symbol| [Some(it.raw().name.clone()), it.raw().owner.clone()];
        let mut names = Vec::from_iter(modules.flat_map(with_owner).flatten());
        names.extend(self.statements().package.clone());
        Vec::from_iter(names.iter().rev().flat_map(|name| pieces(self.cut(name)))).join(".")
    }
}

/// The part of some `sorted` positions that has this name.
fn with_name<'a, 'b>(
    sorted: &'a [usize],
    name: &str,
    name_of: impl Fn(usize) -> &'b str,
) -> &'a [usize] {
    let rest = &sorted[sorted.partition_point(|it| name_of(*it) < name)..];
    &rest[..rest.partition_point(|it| name_of(*it) == name)]
}

impl Tables {
    fn of(file: &File) -> Self {
        let Statements { expressions, bindings, details, .. } = file.statements();
        let definitions = &file.parsed.definitions;
        let mut tables = Self {
            definitions: (0..definitions.len())
                .filter(|it| !definitions[*it].kind.is_titled())
                .collect(),
            bindings: (0..bindings.len()).collect(),
            definition_at: definitions.iter().map(|it| it.name.start).zip(0..).collect(),
            binding_at: bindings.iter().map(|it| it.name.start).zip(0..).collect(),
            detail_at: details.iter().map(|it| it.name.start).zip(0..).collect(),
            import_statements: file.import_statements(),
            ..Self::default()
        };
        tables.definitions.sort_by_key(|it| file.name_of(&definitions[*it]));
        tables.bindings.sort_by_key(|it| file.cut(&bindings[*it].name));
        // An expression comes after its parts, so going backwards marks a whole path as a type's.
        let mut is_type = vec![false; expressions.len()];
        for (position, expression) in expressions.iter().enumerate().rev() {
            let (name, inner) = match expression {
                Expression::Instance { of, .. } => (None, Some(of)),
                Expression::Member { of, name } => (Some(name), is_type[position].then_some(of)),
                Expression::Name(name) => (Some(name), None),
                _ => continue,
            };
            tables.type_names.extend(name.filter(|_| is_type[position]).map(|name| name.start));
            if let Some(marked) = inner.and_then(|id| is_type.get_mut(*id as usize)) {
                *marked = true;
            }
            if let Expression::Member { name, .. } = expression {
                tables.access_at.insert(name.start, position as Id);
            }
        }
        if file.is_in(&["java"]) {
            for expression in expressions {
                if let Expression::Call { of, arguments } = expression
                    && let Expression::Name(name) | Expression::Member { name, .. } =
                        file.expression(*of)
                {
                    tables.argument_counts.insert(name.start, arguments.len());
                }
            }
        }
        let starts = expressions.iter().filter_map(|it| match it {
            Expression::Name(name) => Some(name.start),
            _ => None,
        });
        tables.names_of_members = starts.filter(|it| tables.access_at.contains_key(it)).collect();
        tables
    }
}

impl Symbol {
    pub(super) fn raw(&self) -> &RawDefinition {
        &self.file.parsed.definitions[self.position]
    }

    pub fn name(&self) -> &str {
        self.file.name_of(self.raw())
    }

    pub fn kind(&self) -> Kind {
        self.raw().kind
    }

    pub fn definition(&self) -> Definition {
        self.file.definition(self.position, &self.file.lines())
    }

    /// The definition that it stands inside.
    pub(super) fn holder(&self) -> Option<Self> {
        Some(self.file.symbol(self.file.holder_of(self.position)?))
    }

    /// The definition that it belongs to, which is nearly always the same.
    pub fn parent(&self) -> Option<Self> {
        Some(self.file.symbol(self.file.parent_of(self.position)?))
    }

    pub fn is_type(&self) -> bool {
        matches!(
            self.kind(),
            Kind::Class | Kind::Interface | Kind::Struct | Kind::Enum | Kind::Type
        )
    }

    /// Whether it is a member that leaves its work to what implements it.
    pub fn is_abstract(&self) -> bool {
        let Some(owner) = self.parent().filter(Symbol::is_type) else { return false };
        !self.is_type()
            && (self.raw().is_declaration
                || owner.kind() == Kind::Interface
                || self.is_placeholder())
    }

    /// Whether it is what Python has for a method without a body.
    fn is_placeholder(&self) -> bool {
        let RawDefinition { whole, name, signature, .. } = self.raw();
        let body = self.file.cut(&(signature.end..whole.end)).trim_end();
        let lines = body.lines().skip(1).filter(|line| !line.trim().is_empty());
        let outermost = lines.clone().map(indentation).min();
        let mut statements = lines.filter(|line| Some(indentation(line)) == outermost);
        body.ends_with("...")
            || self.file.cut(&(whole.start..name.start)).contains("abstractmethod")
            || statements.any(|line| line.trim_start().starts_with("raise NotImplementedError"))
    }

    /// Whether this declares more of the type `other`, as an interface of its name does in TypeScript.
    pub(super) fn is_merged_with(&self, other: &Self) -> bool {
        self.kind() == Kind::Interface
            && self != other
            && (&self.file, self.name(), self.parent())
                == (&other.file, other.name(), other.parent())
            && self.file.is_in(&["typescript", "tsx"])
    }

    pub(super) fn has_mark(&self, mark: Mark) -> bool {
        self.detail().is_some_and(|it| it.marks.contains(&mark))
    }

    pub fn is_component(&self) -> bool {
        self.raw().is_component()
    }

    /// Whether Java can reach it as `getName()` although nothing defines that, as with Lombok or Kotlin.
    pub fn may_have_generated_accessors(&self) -> bool {
        self.kind() == Kind::Field && self.file.is_in(&["java", "kotlin"])
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.kind(), Kind::Function | Kind::Method | Kind::Macro)
    }

    /// Whether it is in no type and no function.
    pub(super) fn is_top_level(&self) -> bool {
        self.kind().defines_name()
            && self.raw().owner.is_none()
            && self.parent().is_none_or(|parent| parent.kind() == Kind::Module)
    }

    pub(super) fn detail(&self) -> Option<&Detail> {
        let position = self.file.tables().detail_at.get(&self.raw().name.start)?;
        Some(&self.file.statements().details[*position])
    }

    /// The definitions that stand directly inside it.
    pub fn children(&self) -> impl Iterator<Item = Self> {
        let later =
            (self.position + 1..self.file.parsed.definitions.len()).map(|it| self.file.symbol(it));
        let inside = later.take_while(|it| it.raw().whole.start < self.raw().whole.end);
        inside.filter(|it| it.parent().as_ref() == Some(self))
    }
}

impl Deref for File {
    type Target = ParsedFile;

    fn deref(&self) -> &ParsedFile {
        &self.0.0
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for File {}

impl Hash for File {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}
