//! Properties that the parsers and the view must have on any input.
//!
//! The fuzz targets explore them without end, and this crate's tests do so briefly.

mod adapters;
mod edc;
mod hook;
mod mask;
mod network;
mod npm;
mod project;
mod reftable;
mod rules;
mod search;
mod settings;
mod text;
mod view;

use std::fs;
use std::path::PathBuf;

/// A property, and some inputs from which to explore it.
pub struct Check {
    /// Panics if the property fails for the input.
    pub run: fn(&[u8]),
    pub seeds: &'static [&'static str],
}

/// The checks of events and shell commands.
pub const HOOK: &[Check] = &[hook::TOKENS, hook::PATHS, hook::EVENT];

/// The checks that read and edit a file.
pub const FILES: &[Check] = &[
    project::CONFIG,
    project::SESSION,
    settings::JSON,
    settings::TOML,
    settings::MARKDOWN,
    adapters::MANIFEST,
    adapters::DECLARATION,
];

/// The checks that need no disk.
pub const STRINGS: &[Check] = &[
    text::DECODING,
    text::GIT_SPEC,
    mask::CREDENTIALS,
    network::NETRC,
    network::REDACTION,
    npm::LOCK,
    npm::TARBALL,
    adapters::JSON,
    adapters::VERSIONS,
    adapters::COMMAND,
    edc::MANIFEST,
    edc::GLOB,
    reftable::TABLE,
    search::WORDS,
    search::TASK,
    search::PASSAGES,
];

/// The checks of the view: path resolution, and the files that its rules come from.
pub const VIEW: &[Check] =
    &[view::RESOLUTION, rules::IGNORE_FILES, rules::GIT_SETTINGS, rules::SECRETS];

/// A temporary folder, which is removed when this is dropped.
struct Scratch {
    /// The folder's canonical path.
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder }
    }

    fn with_file(path: &str, content: &[u8]) -> Self {
        let scratch = Self::new();
        scratch.write(path, content);
        scratch
    }

    fn write(&self, path: &str, content: &[u8]) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Runs each check on its seeds, and on `rounds` mutations of each, the same each time.
    fn explore(group: &[Check], rounds: usize) {
        for check in group {
            let mut random = Rng::with_seed(1);
            for seed in check.seeds {
                (check.run)(seed.as_bytes());
                for _ in 0..rounds {
                    let input = mutated(seed, check.seeds, &mut random);
                    let outcome = std::panic::catch_unwind(|| (check.run)(&input));
                    assert!(outcome.is_ok(), "the input was b\"{}\"", input.escape_ascii());
                }
            }
        }
    }

    /// `seed` after a few edits: a cut, a random byte, or a piece of one of `seeds`.
    fn mutated(seed: &str, seeds: &[&str], random: &mut Rng) -> Vec<u8> {
        let mut bytes = seed.as_bytes().to_vec();
        for _ in 0..random.usize(1..=3) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + random.usize(..4));
            let donor = seeds[random.usize(..seeds.len())].as_bytes();
            let piece = &donor[random.usize(..=donor.len())..];
            let replacement = match random.u8(..4) {
                0 => Vec::new(),
                1 => vec![random.u8(..)],
                _ => piece[..piece.len().min(random.usize(1..16))].to_vec(),
            };
            bytes.splice(start..end, replacement);
        }
        bytes
    }

    #[test]
    fn hook() {
        explore(HOOK, 200);
    }

    #[test]
    fn files() {
        explore(FILES, 50);
    }

    #[test]
    fn strings() {
        explore(STRINGS, 500);
    }

    #[test]
    fn view() {
        explore(VIEW, 100);
    }
}
