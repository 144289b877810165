//! Finds where a name is defined, parsing as few files as it can.

use indexmap::IndexSet;
use proagent_base::storage::MIB;
use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::candidates::{Found, files_with, take_batch};
use super::file::Fit;
use super::modules::Ecosystem;
use super::name::{Name, names_component};
use super::relations::{Located, Relations, locate};
use super::resolve::{File, Symbol};
use crate::outline::{Kind, is_comment};
use crate::paths::{has_keys, has_no_code};
use crate::search::{Damaged, FileKind, Holder};
use crate::{Clock, Snapshot};

/// How much is parsed of the files that seem to define the name, and of the others.
const MAX_DEFINER_BYTES: usize = 8 * MIB as usize;
const MAX_OTHER_BYTES: usize = 4 * MIB as usize;
const MAX_DATA_BYTES: usize = 16 * MIB as usize;
const MAX_COMPONENTS: usize = 200;

/// How much of the others is parsed once a definition is known.
const USUAL_OTHER_BYTES: usize = MIB as usize / 2;

/// No person writes a definition on a longer line.
const MINIFIED_LINE_BYTES: usize = 1000;

pub struct Definitions {
    /// The likeliest to be meant comes first.
    pub found: Vec<Located>,
    /// How many files may well define the name, and were not parsed.
    pub unparsed_files: usize,
}

/// The same, before any is described.
pub(super) struct Named {
    pub symbols: Vec<Symbol>,
    fit: Fit,
    unparsed_files: usize,
}

/// A definition that a name may mean.
struct Fitting {
    fit: Fit,
    is_as_typed: bool,
    is_minified: bool,
    place: Place,
    is_test: bool,
    symbol: Symbol,
}

/// Where a definition stands among others of its name: the lower, the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    of_file: u8,
    is_declaration: bool,
    is_value: bool,
    is_member: bool,
}

pub fn definitions(
    snapshot: &Snapshot,
    name: &Name,
    scopes: &Scopes,
    clock: &dyn Clock,
) -> Result<Definitions, Damaged> {
    let Named { symbols, unparsed_files, .. } =
        Relations::new(snapshot, clock).definitions(name, scopes)?;
    Ok(Definitions { found: locate(&symbols), unparsed_files })
}

impl Relations<'_> {
    /// The definitions that `name` fits exactly. Failing those, it means what a type of its qualifier's
    /// name inherits, then a key in a file of data, then what it fits loosely, and last what is exported as it.
    pub(super) fn definitions(&self, name: &Name, scopes: &Scopes) -> Result<Named, Damaged> {
        let _span = tracing::debug_span!("definitions").entered();
        let mut own = self.in_code(name, scopes)?;
        if own.fit <= Fit::Exact {
            return Ok(own);
        }
        let mut types = match name.outer() {
            Some(outer) => self.in_code(&outer, scopes)?.symbols,
            None => Vec::new(),
        };
        types.retain(Symbol::is_type);
        let inherited = types.iter().flat_map(|it| self.resolver.members(it, &name.bare));
        let inherited = Vec::from_iter(IndexSet::<Symbol>::from_iter(inherited));
        if inherited.is_empty() {
            let keys = self.in_data(name, scopes)?;
            if keys.fit == Fit::SpelledOut || keys.fit == Fit::Exact && own.fit == Fit::None {
                return Ok(keys);
            }
        }
        // `Store.open` is not the function `open` of a package `store`, if there is a type `Store`.
        if !inherited.is_empty() || !types.is_empty() && own.fit == Fit::InAnyCase {
            own.symbols = inherited;
        } else if own.symbols.is_empty() && types.is_empty() {
            own.symbols = self.exported_as(name, scopes)?;
        }
        Ok(own)
    }

    /// What JavaScript exports as `name` and defines as something else, as in `exports.a = b`.
    fn exported_as(&self, name: &Name, scopes: &Scopes) -> Result<Vec<Symbol>, Damaged> {
        let is_script = |it: &Holder| {
            it.has_qualifier && Ecosystem::of(&it.path) == Some(Ecosystem::JavaScript)
        };
        let is_alias =
            |text: &str, at: usize| ["exports.", " as "].iter().any(|it| text[..at].ends_with(it));
        let files =
            files_with(self.snapshot, name.into(), scopes, is_script, is_alias, self.clock)?;
        let files = self.parse(take_batch(&mut &files[..], USUAL_OTHER_BYTES));
        let found = files.iter().flat_map(|file| self.resolver.exported_as(file, &name.bare));
        Ok(Vec::from_iter(IndexSet::<Symbol>::from_iter(found)))
    }

    fn in_code(&self, name: &Name, scopes: &Scopes) -> Result<Named, Damaged> {
        let has_code = |it: &Holder| {
            // Terraform's `var.size` is defined by a `variable`.
            let may_fit = it.has_qualifier || Ecosystem::of(&it.path) == Some(Ecosystem::Terraform);
            may_fit && !has_no_code(&it.path) && !has_keys(&it.path)
        };
        let files =
            files_with(self.snapshot, name.into(), scopes, has_code, may_define, self.clock)?;
        let (definers, others): (Vec<Found>, Vec<Found>) =
            files.into_iter().partition(|it| it.holder.seems_to_define);
        let mut definers = &definers[..];
        let mut others = &others[..];
        let mut parsed = FxHashSet::default();
        let mut search = |mut files: Vec<File>| {
            files.retain(|file| parsed.insert(file.clone()));
            fitting(&files, name)
        };
        let mut found = search(self.components_named(name, scopes));
        found.extend(search(self.parse(take_batch(&mut definers, MAX_DEFINER_BYTES))));
        let known_to_index = found.len();
        found.extend(search(self.parse(take_batch(&mut others, USUAL_OTHER_BYTES))));
        // The index knows functions and types. Where it has missed one definition, or the name is a
        // value's, the other files may well have more.
        let is_open = !found.iter().any(|it| it.fit <= Fit::Exact)
            || found.len() > known_to_index
            || found.iter().any(|it| it.place.is_value);
        if is_open || found.iter().all(|it| it.place.is_declaration || it.is_test) {
            found.extend(search(self.parse(take_batch(&mut others, MAX_OTHER_BYTES))));
        }
        Ok(best_of(found, definers.len() + if is_open { others.len() } else { 0 }))
    }

    fn in_data(&self, name: &Name, scopes: &Scopes) -> Result<Named, Damaged> {
        // A lock file has thousands of keys, and nobody edits them.
        let is_data =
            |it: &Holder| it.has_qualifier && has_keys(&it.path) && it.kind != FileKind::Generated;
        let is_key = |text: &str, offset: usize| {
            let after = text[offset + name.bare.len()..].trim_start_matches(['"', '\'', ' ']);
            after.starts_with([':', '=', '.', ']']) || name.qualifier().is_some()
        };
        let mut files =
            files_with(self.snapshot, name.into(), scopes, is_data, is_key, self.clock)?;
        files.sort_by_key(|it| it.bytes > MIB as usize / 8);
        let mut rest = &files[..];
        let found = fitting(&self.parse(take_batch(&mut rest, MAX_DATA_BYTES)), name);
        Ok(best_of(found, rest.len()))
    }

    /// A component's name is that of its file, and need not stand in it.
    fn components_named(&self, name: &Name, scopes: &Scopes) -> Vec<File> {
        let paths = self.snapshot.syntax.components().iter().map(String::as_str);
        let paths = paths.filter(|path| names_component(path, &name.bare) && scopes.contains(path));
        self.resolver.files(&Vec::from_iter(paths.take(MAX_COMPONENTS)))
    }
}

/// The definitions in `files` that `name` may mean.
fn fitting(files: &[File], name: &Name) -> Vec<Fitting> {
    let mut found = Vec::new();
    for file in files {
        let (lines, kind) = (file.lines(), FileKind::of(&file.path, &file.text));
        for position in file.defining(&name.bare) {
            let definition = file.definition(position, &lines);
            let is_test = definition.is_test || kind == FileKind::Test;
            let fit = file.fit(&definition, name);
            let place = Place {
                of_file: if is_test { FileKind::Test } else { kind }.order(),
                is_declaration: definition.is_declaration,
                is_value: matches!(definition.kind, Kind::Field | Kind::Variable),
                is_member: definition.is_member,
            };
            let is_as_typed = name.typed.ends_with(&definition.name);
            let is_minified = lines.text(definition.first).len() > MINIFIED_LINE_BYTES;
            let symbol = file.symbol(position);
            found.extend((fit != Fit::None).then_some(Fitting {
                fit,
                is_as_typed,
                is_minified,
                place,
                is_test,
                symbol,
            }));
        }
    }
    found
}

fn best_of(mut found: Vec<Fitting>, unparsed_files: usize) -> Named {
    // A bundle only repeats the source.
    if found.iter().any(|it| it.fit <= Fit::Exact && !it.is_minified) {
        found.retain(|it| !it.is_minified);
    }
    // A component is the same under any of its spellings.
    let rank = |it: &Fitting| (it.fit, !it.is_as_typed && !it.symbol.is_component());
    let best = found.iter().map(rank).min();
    found.retain(|it| Some(rank(it)) == best);
    found.sort_by_key(|it| it.place);
    let symbols = found.into_iter().map(|it| it.symbol).collect();
    Named { symbols, fit: best.map_or(Fit::None, |it| it.0), unparsed_files }
}

/// False where what stands before the name at `offset` shows that it is only used.
pub(super) fn may_define(text: &str, offset: usize) -> bool {
    /// Only the nearest bytes matter, and a line may be a megabyte long.
    const REACH: usize = 200;
    let near = &text[text.ceil_char_boundary(offset.saturating_sub(REACH))..offset];
    let line = near.rsplit('\n').next().unwrap_or_default();
    let before = line.rsplit("*/").next().unwrap_or_default().trim();
    // These only look like a comment or a statement: a generator or a pointer, a macro, a closure.
    if near.ends_with('*') || before.ends_with("define") || before.ends_with("function") {
        return true;
    }
    let is_statement = |word: &str| matches!(word, "return" | "import" | "from" | "if" | "await");
    !is_comment(before)
        && !before.split(' ').next().is_some_and(is_statement)
        && !before.ends_with(['=', '!', '+', '<', '|'])
        && !before.ends_with(" new")
}
