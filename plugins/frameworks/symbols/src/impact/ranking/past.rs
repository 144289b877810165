//! What the history says: which tests change together with the changed files.

use std::collections::{BTreeMap, BTreeSet};

use proagent_sdk::{Project, Purpose, Result};

use super::{Candidates, Evidence, Signal};
use crate::impact::change::Change;
use crate::words::count;

const MAX_COMMITS: u32 = 4000;

/// A commit of more files than this is a reformatting or a move, and ties none to another.
const MAX_PATHS: usize = 60;

/// Of the commits that changed a file and some test, each counts this much of the one after it.
const PER_OLDER_COMMIT: f64 = 0.9;

/// A test's activity counts half after this many commits.
const ACTIVITY_HALF_LIFE: f64 = 100.0;

/// The tests that changed with one file.
#[derive(Default)]
struct Company<'a> {
    commits: i32,
    total: f64,
    /// Each test's weight, and its number of commits.
    tests: BTreeMap<&'a str, (f64, usize)>,
}

pub fn add_history(candidates: &mut Candidates, project: &Project, change: &Change) -> Result<()> {
    let commits = project.log(&[], 0, MAX_COMMITS)?;
    let changed = change
        .paths
        .iter()
        .filter(|it| matches!(it.1, Purpose::Source | Purpose::Data | Purpose::Other));
    let changed = BTreeSet::from_iter(changed.map(|it| &*it.0));
    let mut companies: BTreeMap<&str, Company> = BTreeMap::new();
    let mut activity: BTreeMap<&str, f64> = BTreeMap::new();
    for (age, commit) in commits.iter().enumerate().filter(|it| it.1.paths.len() <= MAX_PATHS) {
        let paths = commit.paths.iter().map(String::as_str);
        let tests = Vec::from_iter(paths.clone().filter(|it| candidates.files.contains_key(*it)));
        if tests.is_empty() {
            continue;
        }
        let focus = 1.0 / ((commit.paths.len() - 1).max(1) as f64).sqrt();
        for test in &tests {
            *activity.entry(test).or_default() +=
                focus * 0.5_f64.powf(age as f64 / ACTIVITY_HALF_LIFE);
        }
        for path in paths.filter(|it| changed.contains(it)) {
            let company = companies.entry(path).or_default();
            let weight = focus * PER_OLDER_COMMIT.powi(company.commits);
            company.commits += 1;
            company.total += weight;
            for test in tests.iter().filter(|it| **it != path) {
                let known = company.tests.entry(test).or_default();
                *known = (known.0 + weight, known.1 + 1);
            }
        }
    }
    for (path, company) in companies {
        let name = path.rsplit('/').next().unwrap_or(path);
        for (test, (weight, commits)) in company.tests {
            // The constant keeps a single commit from passing for a rule.
            let strength = (weight / (company.total + 0.5)).sqrt();
            let reason = format!("changed with {name} in {}", count(commits, "commit"));
            candidates.add(test, Signal::ChangedTogether, Evidence::new(strength, reason, None));
        }
    }
    let most = activity.values().copied().fold(f64::MIN_POSITIVE, f64::max);
    for (test, weight) in activity {
        candidates.add(test, Signal::Activity, Evidence::supporting((weight / most).sqrt()));
    }
    Ok(())
}
