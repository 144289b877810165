//! Lets the best passages lift those that they lead to. A report describes a symptom, and the fault
//! is often beside the code that matches it, or in what that code uses.

use rustc_hash::FxHashMap;

use super::scored::{File, Scored, neighbours};
use super::weights::Signal;
use crate::search::words::Term;

/// A passage that is less likely than this, where the best is 1, lifts nothing.
const MIN_STRENGTH: f32 = 0.003;

/// A name that this many passages use says half as much about any one of them.
const COMMON_USERS: f32 = 20.0;

/// What is known of a name that one of the files defines.
#[derive(Default)]
struct Defined {
    definitions: f32,
    users: f32,
    /// The strength of its best user.
    strength: f32,
}

/// Adds the signals that depend on the first scores, and scores each passage again.
pub fn spread(files: &[File], all: &mut [Scored]) {
    let best = all.iter().map(|it| it.score).fold(f32::MIN, f32::max);
    let strength = |it: &Scored| (it.score - best).exp();
    let mut defined: FxHashMap<Term, Defined> = FxHashMap::default();
    for unit in files.iter().flat_map(|file| &file.reading.units) {
        defined.entry(unit.term).or_default().definitions += 1.0;
    }
    for it in all.iter() {
        let own = it.function().map(|unit| unit.term);
        let strength = strength(it);
        for name in &it.passage.names {
            let Some(known) = defined.get_mut(name) else { continue };
            known.users += 1.0;
            if strength > MIN_STRENGTH && Some(*name) != own {
                known.strength = known.strength.max(strength);
            }
        }
    }
    let lift = |term: Term| {
        let Defined { definitions, users, strength } = defined[&term];
        (strength / definitions / (1.0 + users / COMMON_USERS)).sqrt()
    };

    for of_file in all.chunk_by_mut(Scored::is_beside) {
        let strengths: Vec<f32> = of_file.iter().map(strength).collect();
        let units = &of_file[0].file.reading.units;
        let mut by_unit = vec![0.0f32; units.len()];
        for (it, strength) in of_file.iter().zip(&strengths) {
            if let Some(function) = it.passage.function {
                by_unit[function] = by_unit[function].max(*strength);
            }
        }
        for (position, it) in of_file.iter_mut().enumerate() {
            let lifts = it.units_begun().chain(it.function()).map(|unit| lift(unit.term));
            let in_function = it.passage.function.map_or(strengths[position], |it| by_unit[it]);
            let [before, after] = neighbours(&strengths, position);
            it.set(Signal::UsedByBest, lifts.fold(0.0, f32::max));
            it.set(Signal::BestInFunction, in_function.sqrt());
            it.set(Signal::BestBeside, before.max(after));
            it.add_up();
        }
    }
}
