//! Makes one fuzz target of a group of checks. The first byte of an input picks the check.

use proagent_checks::Check;

/// How many mutations there are for each that starts again from a seed.
const MUTATIONS_PER_SEED: usize = 200;

/// Defines the fuzz target for a group of checks.
#[macro_export]
macro_rules! target {
    ($group:expr) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| $crate::run($group, data));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, random: u32| {
            $crate::write_seed($group, &mut data[..max], random as usize)
                .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, max))
        });
    };
}

/// Runs the check that `data` picks on the rest of `data`.
pub fn run(group: &[Check], data: &[u8]) {
    if let Some((&choice, input)) = data.split_first() {
        (group[usize::from(choice) % group.len()].run)(input);
    }
}

/// Now and then, overwrites `data` with a check's seed and returns the new length. That is why no
/// corpus has to be kept.
pub fn write_seed(group: &[Check], data: &mut [u8], random: usize) -> Option<usize> {
    if !random.is_multiple_of(MUTATIONS_PER_SEED) {
        return None;
    }
    let random = random / MUTATIONS_PER_SEED;
    let choice = random % group.len();
    let seeds = group[choice].seeds;
    let input = [&[choice as u8], seeds[random / group.len() % seeds.len()].as_bytes()].concat();
    data.get_mut(..input.len())?.copy_from_slice(&input);
    Some(input.len())
}
