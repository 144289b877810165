//! Judges whether a use of `settle` is likely to mean `Charge.settle`. No types are inferred, so
//! the evidence is in names: what is written before the use, what encloses it, and what else has a
//! `settle`.

use super::file::{Definition, ParsedFile};
use super::name::{Name, qualifier_before};
use crate::search::words::parts;
use crate::search::{Damaged, Holder};
use crate::word_bounds::occurrences;
use crate::{Clock, Snapshot};

/// The most files that are parsed to learn which types have a member of the name, and the most
/// such types that each use is compared with.
const MAX_DEFINERS: usize = 100;

/// How much is read of a class's signature, and of a line before a use. A line may be a megabyte long.
const REACH_BYTES: usize = 160;

/// The ways in which a method reaches a member of its own object, and one of its base class.
const OWN_RECEIVERS: [&str; 4] = ["self.", "self->", "this.", "this->"];
const BASE_RECEIVERS: [&str; 2] = ["super.", "super()."];

/// The `Charge` of `Charge.settle`.
pub struct Qualifier<'a> {
    wanted: &'a str,
    /// A type's member is reached through any value, and a module's only through the module.
    is_type: bool,
    /// The other types that have a member of the same name.
    other_types: Vec<String>,
}

impl<'a> Qualifier<'a> {
    /// None for a bare name.
    pub fn of(
        name: &'a Name,
        snapshot: &Snapshot,
        clock: &dyn Clock,
    ) -> Result<Option<Self>, Damaged> {
        let Some(wanted) = name.qualifier() else { return Ok(None) };
        let definers = snapshot.search.definers(&name.bare)?;
        let paths: Vec<&str> = definers.iter().take(MAX_DEFINERS).map(String::as_str).collect();
        let files = snapshot.syntax.parse_paths(&paths, clock);
        let definitions = files.iter().flat_map(|file| file.definitions_of(&name.bare));
        let members = definitions.filter(|it| it.is_member);
        let (own, mut other_types): (Vec<String>, _) =
            members.filter_map(|mut it| it.owners.pop()).partition(|owner| owner == wanted);
        let is_type = wanted.starts_with(char::is_uppercase) || !own.is_empty();
        other_types.sort();
        other_types.dedup();
        other_types.truncate(MAX_DEFINERS);
        Ok(Some(Self { wanted, is_type, other_types }))
    }

    /// Whether anything ties the name at `offset` to this qualifier. `around` is the definition
    /// that holds that place.
    pub fn is_tied(
        &self,
        file: &ParsedFile,
        offset: usize,
        holder: &Holder,
        around: Option<&Definition>,
    ) -> bool {
        let owners = around.map_or(&[][..], |it| &it.owners);
        let is_inside = owners.iter().any(|owner| owner == self.wanted);
        let before = &file.text[..offset];
        let [is_own, is_inherited] = [&OWN_RECEIVERS[..], &BASE_RECEIVERS]
            .map(|receivers| receivers.iter().any(|it| before.ends_with(it)));
        match qualifier_before(&file.text, offset) {
            Some(written) if written.eq_ignore_ascii_case(self.wanted) => true,
            Some(_) if !self.is_type || before.ends_with("::") => false,
            // A type that has such a member itself means that one.
            None if is_own && owners.iter().any(|it| self.other_types.contains(it)) => is_inside,
            None if (is_own || is_inherited) && self.has_other_base(file, offset, owners) => false,
            _ if before.ends_with(['.', '>']) => {
                (is_inside || self.is_type && holder.has_qualifier)
                    && !self.has_other_receiver(file, offset)
            }
            _ => is_inside || !self.is_type && holder.has_qualifier,
        }
    }

    /// Whether the class around `offset`, which is among the `owners` of that place, inherits the
    /// member straight from one of the other types.
    fn has_other_base(&self, file: &ParsedFile, offset: usize, owners: &[String]) -> bool {
        let Some(signature) = file.class_signature_at(offset as u32) else { return false };
        let signature = &signature[..signature.floor_char_boundary(REACH_BYTES)];
        let is_named = |name: &str| occurrences(signature, name).next().is_some();
        !is_named(self.wanted)
            && self.other_types.iter().any(|other| !owners.contains(other) && is_named(other))
    }

    /// Whether the member at `offset` is reached through a variable that is named for another type.
    /// Or else, on a line that does not name the wanted type, through a call's result, another type
    /// or an imported module. Any other variable could be of any type.
    fn has_other_receiver(&self, file: &ParsedFile, offset: usize) -> bool {
        let near = file.text.ceil_char_boundary(offset.saturating_sub(REACH_BYTES));
        let before = file.text[near..offset].rsplit('\n').next().unwrap_or_default();
        let is_imported = |word| {
            let mut statements = file.parsed.imports.iter().map(|it| file.cut(&it.statement));
            statements.any(|statement| occurrences(statement, word).next().is_some())
        };
        let is_other = match qualifier_before(&file.text, offset) {
            Some(word) if self.is_named_for_other_type(word) => return true,
            Some(word) => word.starts_with(char::is_uppercase) || is_imported(word),
            None => {
                before.trim_end_matches(['.', '-', '>']).ends_with(')')
                    && !before.ends_with("super().")
            }
        };
        is_other && !before.to_lowercase().contains(&self.wanted.to_lowercase())
    }

    /// Whether a variable is called after one of the other types, as `reader` is after `CsvReader`.
    fn is_named_for_other_type(&self, variable: &str) -> bool {
        let Some(noun) = parts(variable).last() else { return false };
        let is_noun = |part: &str| part.eq_ignore_ascii_case(noun);
        !parts(self.wanted).any(is_noun)
            && self.other_types.iter().any(|other| parts(other).last().is_some_and(is_noun))
    }
}
