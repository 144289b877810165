//! Finds where a name is defined, parsing as few files as it can.

use proagent_base::storage::MIB;
use proagent_view::Scopes;

use super::candidates::{Found, files_with, take_batch};
use super::file::{Definition, Fit};
use super::name::Name;
use super::relations::{Located, Relations, locate};
use super::resolve::Symbol;
use crate::outline::{Kind, is_comment};
use crate::paths::has_no_code;
use crate::search::{Damaged, FileKind};
use crate::{Clock, Snapshot};

/// How much is parsed of the files that seem to define the name, and of the others.
const MAX_DEFINER_BYTES: usize = 8 * MIB as usize;
const MAX_OTHER_BYTES: usize = 4 * MIB as usize;

/// How much of the others is parsed once a definition is known.
const USUAL_OTHER_BYTES: usize = MIB as usize / 2;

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
    /// name inherits, and only then what it fits loosely.
    pub(super) fn definitions(&self, name: &Name, scopes: &Scopes) -> Result<Named, Damaged> {
        let _span = tracing::debug_span!("definitions").entered();
        let mut own = self.best_fitting(name, scopes)?;
        let Some(outer) = name.outer().filter(|_| own.fit != Fit::Exact) else { return Ok(own) };
        let mut types = self.best_fitting(&outer, scopes)?.symbols;
        types.retain(Symbol::is_type);
        let mut inherited = Vec::new();
        for member in types.iter().flat_map(|it| self.resolver.members(it, &name.bare)) {
            if !inherited.contains(&member) {
                inherited.push(member);
            }
        }
        // `Store.open` is not the function `open` of a package `store`, if there is a type `Store`.
        if !inherited.is_empty() || !types.is_empty() && own.fit == Fit::InAnyCase {
            own.symbols = inherited;
        }
        Ok(own)
    }

    fn best_fitting(&self, name: &Name, scopes: &Scopes) -> Result<Named, Damaged> {
        let mut files = files_with(
            self.snapshot,
            &name.bare,
            name.qualifier(),
            scopes,
            may_define,
            self.clock,
        )?;
        files.retain(|it| it.holder.has_qualifier && !has_no_code(&it.holder.path));
        let (definers, others): (Vec<Found>, Vec<Found>) =
            files.into_iter().partition(|it| it.holder.seems_to_define);
        let search = |files: &[Found]| {
            let mut found = Vec::new();
            for file in self.parse(files) {
                let (lines, kind) = (file.lines(), FileKind::of(&file.path, &file.text));
                for position in file.defining(&name.bare) {
                    let mut definition = file.definition(position, &lines);
                    definition.is_test |= kind == FileKind::Test;
                    let fit = file.fit(&definition, name);
                    if fit != Fit::None {
                        found.push((
                            (fit, place(&definition, kind)),
                            file.symbol(position),
                            definition,
                        ));
                    }
                }
            }
            found
        };

        let mut definers = &definers[..];
        let mut others = &others[..];
        let mut found = search(take_batch(&mut definers, MAX_DEFINER_BYTES));
        let known_to_index = found.len();
        found.extend(search(take_batch(&mut others, USUAL_OTHER_BYTES)));
        // The index knows functions and types. Where it has missed one definition, or the name is a
        // value's, the other files may well have more.
        let is_open = !found.iter().any(|((fit, _), ..)| *fit == Fit::Exact)
            || found.len() > known_to_index
            || found.iter().any(|(_, _, it)| is_value(it));
        if is_open || found.iter().all(|(_, _, it)| it.is_declaration || it.is_test) {
            found.extend(search(take_batch(&mut others, MAX_OTHER_BYTES)));
        }
        found.sort_by_key(|(place, ..)| *place);
        let fit = found.first().map_or(Fit::None, |((fit, _), ..)| *fit);
        found.retain(|((own, _), ..)| *own == fit);
        let is_spelled_out =
            |(_, symbol, it): &(_, Symbol, Definition)| symbol.file.is_spelled_out(it, name);
        if found.iter().any(is_spelled_out) {
            found.retain(is_spelled_out);
        }
        Ok(Named {
            symbols: found.into_iter().map(|(_, symbol, _)| symbol).collect(),
            fit,
            unparsed_files: definers.len() + if is_open { others.len() } else { 0 },
        })
    }
}

/// Where a definition stands among others of its name: the lower, the earlier.
fn place(definition: &Definition, kind: FileKind) -> (u8, bool, bool, bool) {
    let kind = if definition.is_test { FileKind::Test } else { kind };
    (kind.order(), definition.is_declaration, is_value(definition), definition.is_member)
}

fn is_value(definition: &Definition) -> bool {
    matches!(definition.kind, Kind::Field | Kind::Variable)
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
