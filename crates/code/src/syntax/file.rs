//! One file with what its language said of it, turned from byte ranges into names and lines.

use std::collections::BTreeSet;
use std::sync::Arc;

use proagent_base::text::Lines;

use super::name::{Name, ends_with_piece, names_component, package, pieces};
use super::tidy::{disjoint, span_at};
use crate::outline::{Kind, Parsed, RawDefinition, Span};
use crate::paths;
use crate::word_bounds::is_word_char;

/// The most definitions around one that go into its name. Nesting has no other limit.
const MAX_OWNERS: usize = 8;

/// The most definitions around one that are looked at.
const MAX_DEPTH: usize = 100;
const MAX_SIGNATURE_BYTES: usize = 600;
const MAX_STATEMENT_BYTES: usize = 200;

/// The most names that are listed of all of a file's imports together.
const MAX_IMPORTED_NAMES: usize = 100_000;

/// The longest comment that counts as a definition's own.
const MAX_COMMENT_LINES: u32 = 200;

/// A file's path and text.
pub type Source = (String, String);

pub struct ParsedFile {
    pub path: String,
    pub text: String,
    /// None if all that is known of it was guessed.
    pub language: Option<String>,
    /// Why that may be incomplete. It completes a sentence that begins with the path.
    pub problem: Option<String>,
    pub(super) parsed: Arc<Parsed>,
    /// For each definition, the position of the one that holds it.
    parents: Vec<Option<u32>>,
}

/// The first fields are those of `definition` in the WIT package.
#[derive(Clone)]
pub struct Definition {
    pub name: String,
    pub qualified_name: String,
    pub kind: Kind,
    pub first: u32,
    pub last: u32,
    pub comment_first: u32,
    pub signature: String,
    pub signature_first: u32,
    pub depth: u32,
    pub is_declaration: bool,
    pub is_test: bool,
    pub is_guess: bool,
    /// The names of all that holds it, the outermost first.
    pub owners: Vec<String>,
    /// Whether it belongs to a type or a function, and not straight to a module.
    pub is_member: bool,
}

/// How well a qualified name fits a definition, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// Its qualifiers are the very last steps on the way to the definition. So `store.Memo` is spelled out
    /// for `store/memo.go`, and not for `store/cache/memo.go`.
    SpelledOut,
    Exact,
    /// It gives a member's module and not its type, as `sqlite.open` does.
    WithoutItsType,
    /// A qualifier is in another case than its folder or its file.
    InAnyCase,
    None,
}

/// The fields are those of `import` in the WIT package.
pub struct Import {
    pub line: u32,
    pub module: String,
    pub names: Vec<String>,
    pub statement: String,
}

impl ParsedFile {
    /// `parsed` has been tidied.
    pub(super) fn new(path: String, text: String, parsed: Arc<Parsed>) -> Self {
        let mut parents = Vec::new();
        let mut open = Vec::<u32>::new();
        for (position, definition) in (0..).zip(&parsed.definitions) {
            // The two names of `int a, b;` have the same span, and neither holds the other.
            let holds = |outer: &u32| {
                let outer = &parsed.definitions[*outer as usize].whole;
                outer.end >= definition.whole.end && *outer != definition.whole
            };
            while open.pop_if(|outer| !holds(outer)).is_some() {}
            // A component has members, but what its script defines is still the module's own.
            let is_member = matches!(definition.kind, Kind::Method | Kind::Field | Kind::Section);
            let is_parent =
                |outer: &u32| is_member || !parsed.definitions[*outer as usize].is_component();
            parents.push(open.last().copied().filter(is_parent));
            open.push(position);
        }
        Self { path, text, language: None, problem: None, parsed, parents }
    }

    pub fn lines(&self) -> Lines<'_> {
        Lines::new(&self.text)
    }

    pub(super) fn cut(&self, span: &Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }

    pub(super) fn name_of(&self, definition: &RawDefinition) -> &str {
        if definition.is_component() {
            paths::subject(&self.path)
        } else {
            self.cut(&definition.name)
        }
    }

    /// In the order of the file. `lines` are this file's.
    pub fn definitions(&self, lines: &Lines) -> impl Iterator<Item = Definition> {
        (0..self.parents.len()).map(|position| self.definition(position, lines))
    }

    /// The definitions that bring the bare `name` into being.
    pub fn definitions_of(&self, name: &str) -> Vec<Definition> {
        let lines = self.lines();
        self.defining(name).map(|position| self.definition(position, &lines)).collect()
    }

    /// The positions of those.
    pub(super) fn defining(&self, name: &str) -> impl Iterator<Item = usize> {
        let all = self.parsed.definitions.iter().enumerate();
        let is_named = move |it: &RawDefinition| match it.is_component() {
            true => names_component(&self.path, name),
            false => ends_with_piece(self.cut(&it.name), name),
        };
        all.filter(move |(_, it)| it.kind.defines_name() && is_named(it)).map(|it| it.0)
    }

    /// How well the qualifiers of `name` lead to `definition`, through this file's path or package and
    /// what holds the definition.
    pub(super) fn fit(&self, definition: &Definition, name: &Name) -> Fit {
        let Some(nearest) = name.qualifier() else { return Fit::SpelledOut };
        let owners = &definition.owners;
        let names_owner = owners.last().is_some_and(|owner| owner == nearest);
        let stem = self.path.rsplit_once('.').map_or(&*self.path, |(stem, _)| stem);
        let package = package(&self.text);
        // An outer qualifier may be a package's name, which no folder has.
        let may_be_package = name.qualifiers.len() + usize::from(names_owner) > 2;
        let required = usize::from(may_be_package && !paths::has_keys(&self.path));
        let leads_here = |owners: &[String], is_same: fn(&str, &str) -> bool| {
            let way =
                stem.split(['/', '.']).chain(package.iter().chain(owners).map(String::as_str));
            let mut way = way.map(|step| step.replace('-', "_"));
            let mut wanted = name.qualifiers[required..].iter().map(|it| it.replace('-', "_"));
            wanted.all(|wanted| way.any(|step| is_same(&step, &wanted)))
        };
        let is_same = |a: &str, b: &str| a == b;
        if definition.is_member && !names_owner {
            // `Charge.java` is the type's file, and is no module of its own.
            let is_module = !nearest.starts_with(char::is_uppercase) && leads_here(&[], is_same);
            if is_module { Fit::WithoutItsType } else { Fit::None }
        } else if leads_here(owners, is_same) {
            let steps = |path: &str| Vec::from_iter(path.split('/').map(String::from));
            let ways = [steps(stem), steps(paths::parent(&self.path)), package.clone()];
            let is_spelled_out = match name.qualifiers.strip_suffix(&owners[..]) {
                Some(outer) => ways.iter().any(|way| way.ends_with(outer)),
                None => owners.ends_with(&name.qualifiers),
            };
            if is_spelled_out { Fit::SpelledOut } else { Fit::Exact }
        } else if leads_here(owners, str::eq_ignore_ascii_case) {
            Fit::InAnyCase
        } else {
            Fit::None
        }
    }

    /// Whether a definition is a test, or inside one.
    pub(super) fn is_in_test(&self, position: usize) -> bool {
        let mut around =
            self.ancestors(position).chain([position]).map(|it| &self.parsed.definitions[it]);
        around.any(|it| it.is_test || it.kind == Kind::Test)
    }

    /// The position of the innermost definition that holds the byte at `offset`.
    pub(super) fn position_at(&self, offset: u32) -> Option<usize> {
        let all = &self.parsed.definitions;
        let latest = all.partition_point(|it| it.whole.start <= offset).checked_sub(1)?;
        let around = std::iter::successors(Some(latest), |&it| self.holder_of(it));
        around.take(MAX_DEPTH + 1).find(|&it| offset < all[it].whole.end)
    }

    /// The innermost definition that a text from `offset` on starts in. The comment above a
    /// definition counts as part of it, and so do any words before it on its first line.
    pub fn definition_from(&self, offset: usize, lines: &Lines) -> Option<Definition> {
        Some(self.definition(self.position_from(offset, lines)?, lines))
    }

    fn position_from(&self, offset: usize, lines: &Lines) -> Option<usize> {
        let all = &self.parsed.definitions;
        let line = lines.number_at(offset);
        let around = self.position_at(offset as u32);
        let next = all.partition_point(|it| it.whole.start as usize <= offset);
        let starts_on_line = |it: usize| lines.number_at(all[it].whole.start as usize) == line;
        let leads_to_next = all.get(next).is_some_and(|it| {
            let is_comment = span_at(&self.parsed.comments, offset as u32).is_some();
            let is_own_comment = is_comment && self.comment_first(it, lines) <= line;
            is_own_comment || around.is_none() && starts_on_line(next)
        });
        if leads_to_next { Some(next) } else { around }
    }

    /// The definitions that hold any of some lines, in the order of the file. The comment above a
    /// definition counts as part of it.
    pub fn definitions_at(&self, numbers: &[u32]) -> Vec<Definition> {
        let lines = self.lines();
        let mut positions = BTreeSet::new();
        for &number in numbers.iter().filter(|it| (1..=lines.count() as u32).contains(it)) {
            let end = lines.start(number) + lines.text(number).trim_end().len();
            let indented = lines.end(number) - lines.text(number).trim_start().len();
            for offset in [indented, end.saturating_sub(1).max(indented)] {
                let innermost = self.position_from(offset, &lines);
                positions
                    .extend(innermost.into_iter().flat_map(|it| self.ancestors(it).chain([it])));
            }
        }
        positions.into_iter().map(|position| self.definition(position, &lines)).collect()
    }

    /// The position of the definition whose text holds another.
    pub(super) fn holder_of(&self, position: usize) -> Option<usize> {
        self.parents[position].map(|it| it as usize)
    }

    /// The position of the definition that another belongs to. That is its holder, but for a field that a
    /// constructor's parameter declares, as in TypeScript and PHP.
    pub(super) fn parent_of(&self, position: usize) -> Option<usize> {
        let holder = self.holder_of(position)?;
        let [own, outer] = [position, holder].map(|it| &self.parsed.definitions[it]);
        let is_parameter = own.kind == Kind::Field
            && outer.kind == Kind::Method
            && outer.signature.contains(&own.name.start);
        if is_parameter { self.holder_of(holder) } else { Some(holder) }
    }

    /// The positions of the definitions that one belongs to, the innermost first.
    fn ancestors(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent_of(position), |&it| self.parent_of(it)).take(MAX_DEPTH)
    }

    pub(super) fn definition(&self, position: usize, lines: &Lines) -> Definition {
        let raw = &self.parsed.definitions[position];
        let around = || self.ancestors(position).map(|it| &self.parsed.definitions[it]);
        let (mut owners, shown_owners, is_member) = self.owners(raw, around());
        let name = proagent_base::text::one_line(self.name_of(raw), usize::MAX);
        let shown = owners[owners.len() - shown_owners..].iter().map(String::as_str);
        let qualified_name = shown.chain([name.as_str()]).collect::<Vec<_>>().join(".");
        // Whoever types a name such as `test:unit` seems to give a qualifier.
        if raw.kind.defines_name() && name.contains(|c| !is_word_char(c)) {
            owners.extend(Name::parse(&name).qualifiers);
        }
        let signature = self.cut(&raw.signature);
        let indentation = signature.len() - signature.trim_start().len();
        let signature = signature.trim();
        let last_byte = raw.whole.start as usize + self.cut(&raw.whole).trim_end().len().max(1) - 1;
        Definition {
            qualified_name,
            name,
            kind: raw.kind,
            first: lines.number_at(raw.whole.start as usize),
            last: lines.number_at(last_byte),
            comment_first: self.comment_first(raw, lines),
            signature: signature[..signature.floor_char_boundary(MAX_SIGNATURE_BYTES)].into(),
            signature_first: lines.number_at(raw.signature.start as usize + indentation),
            depth: around().count() as u32,
            is_declaration: raw.is_declaration,
            is_test: self.is_in_test(position),
            is_guess: raw.is_guess,
            owners,
            is_member,
        }
    }

    /// The names of what holds a definition, how many of the last are part of its qualified name,
    /// and whether it is a member. Namespaces are long and alike, so they are mostly left out.
    fn owners<'a>(
        &self,
        raw: &RawDefinition,
        around: impl Iterator<Item = &'a RawDefinition>,
    ) -> (Vec<String>, usize, bool) {
        if raw.kind.is_titled() {
            return (Vec::new(), 0, false);
        }
        let mut holders = Vec::from_iter(raw.owner.iter().map(|it| (self.cut(it), false)));
        for outer in around.filter(|it| !it.kind.is_titled()).take(MAX_OWNERS) {
            holders.push((self.name_of(outer), outer.kind == Kind::Module));
            holders.extend(outer.owner.iter().map(|owner| (self.cut(owner), false)));
        }
        let names_of = |(name, _): &(&str, bool)| pieces(name);
        let members = holders.iter().take_while(|(_, is_module)| !is_module);
        let members: usize = members.map(|it| names_of(it).len()).sum();
        let owners: Vec<String> = holders.iter().rev().flat_map(names_of).collect();
        let is_module_method = raw.kind == Kind::Method && !owners.is_empty();
        (owners, members.max(usize::from(is_module_method)), members > 0)
    }

    /// The first of the lines of comment that stand directly above a definition, or else its own.
    fn comment_first(&self, raw: &RawDefinition, lines: &Lines) -> u32 {
        let own = lines.number_at(raw.whole.start as usize);
        let is_comment = |line: &u32| {
            let text = lines.text(*line);
            let end = lines.end(*line);
            let edges = [end - text.trim_start().len(), lines.start(*line) + text.trim_end().len()];
            // A blank line counts only inside a comment that goes on after it.
            let edges = if text.trim().is_empty() { [end, end + 1] } else { edges };
            // A docstring is about what holds it, and not what follows it.
            let is_plain = |comment: &Span| {
                !self.cut(comment).trim_start_matches('r').starts_with(['"', '\''])
            };
            [edges[0], edges[1] - 1]
                .iter()
                .all(|&at| span_at(&self.parsed.comments, at as u32).is_some_and(is_plain))
        };
        let above = (own.saturating_sub(MAX_COMMENT_LINES).max(1)..own).rev();
        above.take_while(is_comment).last().unwrap_or(own)
    }

    /// Where the import statements are, in order. A path that is written out in code is listed as an
    /// import, but is no statement.
    pub(super) fn import_statements(&self) -> Vec<Span> {
        let imports = self.parsed.imports.iter().filter(|it| it.module != [it.statement.clone()]);
        disjoint(imports.map(|it| it.statement.clone()).collect())
    }

    pub fn imports(&self, lines: &Lines) -> Vec<Import> {
        let mut names_left = MAX_IMPORTED_NAMES;
        let mut imports = Vec::new();
        for import in &self.parsed.imports {
            let statement = self.cut(&import.statement);
            let names = import.names.iter().take(names_left);
            names_left -= names.len();
            imports.push(Import {
                line: lines.number_at(import.statement.start as usize),
                module: Vec::from_iter(import.module.iter().map(|it| self.cut(it))).join("::"),
                names: names.map(|name| self.cut(name).into()).collect(),
                statement: statement[..statement.floor_char_boundary(MAX_STATEMENT_BYTES)].into(),
            });
        }
        imports
    }
}
