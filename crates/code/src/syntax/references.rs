//! Every line on which a name stands as a whole word, in the shape that version 1.0 of the `syntax`
//! service gave them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use proagent_base::facts::ReferenceKind;
use proagent_view::Scopes;

use super::name::Name;
use super::relations::{Link, Relations, Target, Wish};
use crate::search::Damaged;
use crate::{Clock, Snapshot};

/// How many lines of one file hold the name.
#[derive(Default)]
pub struct Tally {
    pub path: String,
    by_kind: BTreeMap<ReferenceKind, u32>,
    pub in_tests: u32,
    pub unsorted: u32,
    pub is_guess: bool,
}

impl Tally {
    pub fn with_kind(&self, kind: ReferenceKind) -> u32 {
        self.by_kind.get(&kind).copied().unwrap_or(0)
    }
}

/// The first `limit` references, and a tally for every file. A string counts as a mention.
pub fn references(
    snapshot: &Snapshot,
    name: Name,
    scopes: &Scopes,
    limit: usize,
    with_mentions: bool,
    clock: &dyn Clock,
) -> Result<(Vec<Link>, Vec<Tally>), Damaged> {
    let is_in_code = |role: &ReferenceKind| *role < ReferenceKind::String;
    let roles =
        Vec::from_iter(ReferenceKind::ALL.into_iter().filter(|it| with_mentions || is_in_code(it)));
    let wish = Wish { scopes, roles: &roles, limit, is_literal: true };
    let found = Relations::new(snapshot, clock).links(&Target::Name(name), &wish)?;

    let mut tallies = IndexMap::<String, Tally>::new();
    for count in found.counts {
        let tally = tallies.entry(count.path).or_default();
        *tally.by_kind.entry(count.role).or_default() += count.lines;
        tally.in_tests += if count.is_test && is_in_code(&count.role) { count.lines } else { 0 };
    }
    for (path, lines) in found.unanalysed {
        tallies.entry(path).or_default().unsorted = lines;
    }
    for path in found.guessed {
        tallies.entry(path).or_default().is_guess = true;
    }
    Ok((found.links, tallies.into_iter().map(|(path, tally)| Tally { path, ..tally }).collect()))
}
