//! What paths say: which tests are named after the changed code, and which stand near it.

use std::collections::{BTreeMap, BTreeSet};

use proagent_sdk::{Project, Purpose, Result};

use super::{Candidates, Evidence, Signal};
use crate::impact::change::Change;

/// The most changed files, and the most changed definitions, that each test is compared with.
pub const MAX_SUBJECTS: usize = 50;

/// The least likeness of names that is a cause to run a test.
const MIN_LIKENESS: f64 = 0.3;

/// The words that mark a path as a test's, or that only arrange a project.
const LAYOUT_WORDS: &[&str] =
    &["test", "tests", "spec", "specs", "it", "src", "main", "lib", "unit"];

/// What is kept beside tests, and is none.
const DATA_EXTENSIONS: &[&str] = &[
    "",
    "csv",
    "css",
    "golden",
    "htm",
    "html",
    "ini",
    "json",
    "lock",
    "md",
    "out",
    "pem",
    "properties",
    "rst",
    "snap",
    "svg",
    "toml",
    "txt",
    "xml",
    "yaml",
    "yml",
];

type Stems = BTreeSet<String>;

pub fn may_be_code(path: &str) -> bool {
    let (_, stem, extension) = split(path);
    !stem.is_empty() && !DATA_EXTENSIONS.contains(&extension)
}

/// Whether a test runner would pick the file up by its name.
pub fn is_named_as_test(path: &str) -> bool {
    let (folder, stem, _) = split(path);
    let lower = stem.to_ascii_lowercase();
    let has_mark = |mark: &&str| lower.ends_with(mark) || lower.split('.').any(|it| it == *mark);
    lower != "conftest"
        && (lower.starts_with("test")
            || ["test", "tests", "spec", "testcase"].iter().any(has_mark)
            || stem.ends_with("IT")
            || folder.ends_with("__tests__"))
}

/// What a file is named for: its stem or, where that only marks a module's entry, its folder.
pub fn subject(path: &str) -> &str {
    match split(path) {
        (folder, stem, _) if !folder.is_empty() && is_entry(stem) => {
            folder.rsplit('/').next().unwrap_or(folder)
        }
        (_, stem, _) => stem,
    }
}

fn is_entry(stem: &str) -> bool {
    matches!(stem.split('.').next(), Some("__init__" | "index" | "mod" | "tests"))
}

/// A path's folder, stem and extension.
fn split(path: &str) -> (&str, &str, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (folder, stem, extension)
}

/// Something of the change that a test may be named after.
struct Subject<'a> {
    name: &'a str,
    path: &'a str,
    /// A definition's name is a weaker sign than its file's.
    worth: f64,
}

pub fn add_names(candidates: &mut Candidates, project: &Project, change: &Change) -> Result<()> {
    let mut files = Vec::from_iter(change.paths.iter().filter(|it| it.1 != Purpose::Test));
    files.sort_by_key(|it| it.1);
    let files = files.into_iter().take(MAX_SUBJECTS).map(|(path, purpose)| Subject {
        name: subject(path),
        path,
        worth: if matches!(purpose, Purpose::Source | Purpose::Other) { 1.0 } else { 0.4 },
    });
    let definitions = change.definitions().take(MAX_SUBJECTS).map(|it| &it.definition);
    let definitions = definitions.map(|it| Subject { name: &it.name, path: &it.path, worth: 0.7 });
    let subjects = Vec::from_iter(files.chain(definitions));
    let tests = Vec::from_iter(candidates.files.keys().cloned());

    let own_names = stems(project, subjects.iter().map(|it| it.name))?;
    let own_folders = stems(project, subjects.iter().map(|it| split(it.path).0))?;
    let names = stems(project, tests.iter().map(|it| subject(it)))?;
    let folders = stems(project, tests.iter().map(|it| split(it).0))?;
    let rarity = Rarity::among(names.iter().zip(&folders));
    for (test, (name, folder)) in tests.iter().zip(names.iter().zip(&folders)) {
        let (mut best_name, mut nearness) = ((0.0, ""), 0.0_f64);
        for (own, (own_name, own_folder)) in subjects.iter().zip(own_names.iter().zip(&own_folders))
        {
            // Tests may have folders where the source has none, or say in their name what its folder does.
            let likeness = rarity.share(own_name, name, folder)
                * rarity.share(name, own_name, own_folder).sqrt();
            let is_same_language = language(test) == language(own.path);
            let worth = own.worth * if is_same_language { 1.0 } else { 0.5 };
            if likeness * worth > best_name.0 {
                best_name = (likeness * worth, own.name);
            }
            let near = if split(test).0 == split(own.path).0 {
                1.0
            } else {
                0.4 * (rarity.share(own_folder, folder, name)
                    + rarity.share(folder, own_folder, own_name))
            };
            nearness = nearness
                .max(if is_same_language { 0.2 + 0.8 * near } else { 0.3 * near } * own.worth);
        }
        let reason = (best_name.0 >= MIN_LIKENESS).then(|| format!("named like {}", best_name.1));
        candidates.add(test, Signal::Name, Evidence { strength: best_name.0, reason, line: None });
        let reason = (nearness >= 1.0).then(|| "in the same folder".into());
        candidates.add(test, Signal::Nearness, Evidence { strength: nearness, reason, line: None });
    }
    Ok(())
}

/// The extension that stands for a file's language, and those that it is mixed with.
pub fn language(path: &str) -> &str {
    match split(path).2 {
        "js" | "jsx" | "mjs" | "cjs" | "tsx" | "mts" | "cts" | "vue" | "svelte" => "ts",
        "kt" | "groovy" | "scala" => "java",
        "h" | "cc" | "cpp" | "hpp" => "c",
        other => other,
    }
}

fn stems<'a>(project: &Project, texts: impl Iterator<Item = &'a str>) -> Result<Vec<Stems>> {
    let telling = |words: Vec<proagent_sdk::Word>| {
        words
            .into_iter()
            .filter(|it| !LAYOUT_WORDS.contains(&&*it.text))
            .map(|it| it.stem)
            .collect()
    };
    Ok(project.words(&Vec::from_iter(texts))?.into_iter().map(telling).collect())
}

/// How much each word tells, by how few of the tests' paths have it.
struct Rarity<'a> {
    weights: BTreeMap<&'a str, f64>,
    of_unknown: f64,
}

impl<'a> Rarity<'a> {
    fn among(paths: impl ExactSizeIterator<Item = (&'a Stems, &'a Stems)>) -> Self {
        let all = paths.len() as f64;
        let mut weights: BTreeMap<&str, f64> = BTreeMap::new();
        for stem in paths.flat_map(|(name, folder)| name.union(folder)) {
            *weights.entry(stem).or_default() += 1.0;
        }
        weights.values_mut().for_each(|it| *it = ((all + 1.0) / *it).ln());
        Self { weights, of_unknown: (all + 1.0).ln() / 2.0 }
    }

    /// How much of `wanted` is in `near`. What is only in `far` counts for a part.
    fn share(&self, wanted: &Stems, near: &Stems, far: &Stems) -> f64 {
        let (mut found, mut all) = (0.0, 0.0);
        for stem in wanted {
            let weight = self.weights.get(stem.as_str()).copied().unwrap_or(self.of_unknown);
            all += weight;
            if near.contains(stem) {
                found += weight;
            } else if far.contains(stem) {
                found += 0.6 * weight;
            }
        }
        if all > 0.0 { found / all } else { 0.0 }
    }
}
