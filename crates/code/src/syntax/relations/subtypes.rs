//! Finds what extends or implements a type, and what overrides a member.

use std::collections::BTreeMap;

use proagent_base::facts::ReferenceKind;
use proagent_base::storage::MIB;
use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::links::{Scan, Wish};
use super::rows::FileRows;
use super::subject::{Subject, Target};
use super::{Located, MAX_PARSED_BYTES, Relations, locate};
use crate::outline::Kind;
use crate::paths::{has_keys, has_no_code};
use crate::search::{Damaged, Holder};
use crate::syntax::candidates::{Sought, files_with, take_batch};
use crate::syntax::definitions::may_define;
use crate::syntax::resolve::Symbol;

/// The most that is parsed to find every definition of one member's name.
const MAX_DEFINER_BYTES: usize = 12 * MIB as usize;

/// The most types whose own subtypes are looked for.
const MAX_SEARCHED_TYPES: usize = 5000;

/// The fields are those of `subtypes` in the WIT package.
pub struct Subtypes {
    pub definitions: Vec<Located>,
    pub is_complete: bool,
}

#[derive(Default)]
pub(super) struct Heirs {
    /// The nearest come first.
    pub symbols: Vec<Symbol>,
    /// The files that may hold more, each with a count of lines.
    pub unanalysed: BTreeMap<String, u32>,
}

impl Relations<'_> {
    pub fn implementations(&self, target: &Target, scopes: &Scopes) -> Result<Subtypes, Damaged> {
        let subject = self.subject(target)?;
        let mut all = self.subtypes(&subject, scopes)?;
        if !subject.symbols.iter().all(Symbol::is_type) {
            let overrides = self.overriders(&subject, scopes)?;
            all.symbols.extend(overrides.symbols);
            all.unanalysed.extend(overrides.unanalysed);
        }
        let is_complete = all.unanalysed.is_empty() && !self.clock.is_up();
        Ok(Subtypes { definitions: locate(&all.symbols), is_complete })
    }

    pub(super) fn overriders(&self, subject: &Subject, scopes: &Scopes) -> Result<Heirs, Damaged> {
        let mut found = self.all_named(&subject.word, scopes)?;
        found.symbols.retain(|it| self.overrides_subject(it, subject));
        Ok(found)
    }

    /// The subtypes, at any remove, of the types among the subject. The way to one may leave the scopes.
    pub(super) fn subtypes(&self, subject: &Subject, scopes: &Scopes) -> Result<Heirs, Damaged> {
        let everywhere = Scopes::default();
        let mut types = Vec::from_iter(subject.symbols.iter().filter(|it| it.is_type()).cloned());
        let own_count = types.len();
        // Of several namesakes, one may well be another's subtype.
        let mut seen = FxHashSet::from_iter(types.iter().filter(|_| own_count == 1).cloned());
        let mut found = self.implicit_subtypes(subject, &everywhere)?;
        types.extend(found.symbols.drain(..).filter(|it| seen.insert(it.clone())));
        let bytes_before = self.searched_bytes.get();
        let mut position = 0;
        while let Some(base) = types.get(position).cloned() {
            position += 1;
            let is_spent = self.searched_bytes.get() - bytes_before > MAX_PARSED_BYTES;
            if position > MAX_SEARCHED_TYPES || is_spent || self.clock.is_up() {
                *found.unanalysed.entry(base.file.path.clone()).or_default() += 1;
            } else if base.is_type() {
                let of_base = Subject::of(&base);
                let roles = &[ReferenceKind::Implementation];
                let wish =
                    Wish { scopes: &everywhere, roles, limit: usize::MAX, is_literal: false };
                let mut scan = Scan::new(self, &of_base, &wish);
                scan.is_for_bases = true;
                scan.look_for(base.name())?;
                let direct = scan.files.iter().flat_map(FileRows::subtypes);
                types.extend(direct.filter(|it| seen.insert(it.clone())));
                found.unanalysed.extend(scan.unanalysed);
            }
        }
        found.symbols = types.split_off(own_count);
        found.symbols.retain(|it| scopes.contains(&it.file.path));
        Ok(found)
    }

    /// The types that implement an interface of the subject just by having its methods, as in Go.
    pub(super) fn implicit_subtypes(
        &self,
        subject: &Subject,
        scopes: &Scopes,
    ) -> Result<Heirs, Damaged> {
        let is_implicit = |it: &&Symbol| {
            let statements = it.file.parsed.statements.as_ref();
            it.kind() == Kind::Interface && statements.is_some_and(|it| it.has_implicit_interfaces)
        };
        let mut found = Heirs::default();
        let mut seen = FxHashSet::default();
        for interface in subject.symbols.iter().filter(is_implicit) {
            // Each has them all, and a long name is likely to be a rare one.
            let Some(method) =
                self.methods_of(interface).into_iter().max_by_key(|it| it.name().len())
            else {
                continue;
            };
            let namesakes = self.all_named(method.name(), &Scopes::default())?;
            found.unanalysed.extend(namesakes.unanalysed);
            let owners = namesakes.symbols.iter().filter_map(|it| self.resolver.owner(it));
            found.symbols.extend(owners.filter(|it| {
                scopes.contains(&it.file.path)
                    && self.resolver.is_subtype(it, interface)
                    && seen.insert(it.clone())
            }));
        }
        Ok(found)
    }

    /// An interface's own methods, or else those of the nearest that it embeds.
    fn methods_of(&self, interface: &Symbol) -> Vec<Symbol> {
        const MAX_EMBEDDED: usize = 100;
        let mut pending = vec![interface.clone()];
        for _ in 0..MAX_EMBEDDED {
            let Some(next) = pending.pop() else { break };
            let own = Vec::from_iter(next.children().filter(Symbol::is_callable));
            if !own.is_empty() {
                return own;
            }
            pending.extend(self.resolver.bases(&next));
        }
        Vec::new()
    }

    /// Every definition of a bare name.
    fn all_named(&self, word: &str, scopes: &Scopes) -> Result<Heirs, Damaged> {
        let has_code = |it: &Holder| !has_no_code(&it.path) && !has_keys(&it.path);
        let sought = Sought { word, qualifier: None };
        let mut files =
            files_with(self.snapshot, sought, scopes, has_code, may_define, self.clock)?;
        files.sort_by_key(|it| !it.holder.seems_to_define);
        let mut rest = &files[..];
        let parsed = self.parse(take_batch(&mut rest, MAX_DEFINER_BYTES));
        let symbols = parsed.iter().flat_map(|file| file.defining(word).map(|it| file.symbol(it)));
        Ok(Heirs {
            symbols: symbols.collect(),
            unanalysed: rest.iter().map(|it| (it.holder.path.clone(), it.lines)).collect(),
        })
    }
}
