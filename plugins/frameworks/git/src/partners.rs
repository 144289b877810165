//! Finds the files that change together with given ones.

use std::collections::{BTreeMap, BTreeSet};

use proagent_sdk::{Commit, Project, Query, Result, Retrieval, Snippet};

use crate::log::{MAX_SUBJECT_BYTES, headline, nothing, recent_commits, rounded, wanted};

/// How many of the newest commits are read. Recent habits say more than old ones.
const MAX_COMMITS: u32 = 1000;

/// The most files in a commit that counts. A larger one is a reformatting or an import.
const MAX_FILES: usize = 50;

/// The most files and folders from the task that are asked about.
const MAX_SUBJECTS: usize = 100;

/// A file that has changed together with those asked about.
struct Partner<'a> {
    commits: usize,
    /// The shared commits, weighted so that small ones count for more.
    strength: f64,
    latest: &'a Commit,
}

pub fn find(project: &Project, query: &Query) -> Result<Retrieval> {
    let mut subjects = named(project, query)?;
    let mut warnings = Vec::new();
    // Scopes bound the partners of a named file, and are otherwise what is asked about.
    let bounds = if subjects.is_empty() { &[] } else { &query.scopes[..] };
    if subjects.is_empty() {
        subjects.clone_from(&query.scopes);
    }
    if subjects.is_empty() {
        let Some(best) = project.search(&query.task, &[], 1)?.into_iter().next() else {
            return Ok(nothing("the task names no file; give one in the task or as a scope"));
        };
        warnings.push(format!(
            "the task names no file, so this is about its best match, {}",
            best.path
        ));
        subjects.push(best.path);
    }
    let mut commits = recent_commits(project, &subjects, MAX_COMMITS, MAX_SUBJECT_BYTES + 1)?;
    let all = commits.len();
    commits.retain(|commit| commit.paths.len() <= MAX_FILES);
    let mut candidates: BTreeSet<String> =
        project.files(bounds)?.into_iter().map(|it| it.path).collect();
    for file in project.files(&subjects)? {
        candidates.remove(&file.path);
    }

    let mut partners: BTreeMap<&str, Partner> = BTreeMap::new();
    for commit in &commits {
        for path in commit.paths.iter().filter(|path| candidates.contains(*path)) {
            let new = Partner { commits: 0, strength: 0.0, latest: commit };
            let partner = partners.entry(path).or_insert(new);
            partner.commits += 1;
            partner.strength += 1.0 / (commit.paths.len() as f64).sqrt();
        }
    }
    let subject = subjects.join(", ");
    if partners.is_empty() {
        let except = if commits.len() < all {
            format!(", except in commits of over {MAX_FILES} files")
        } else {
            String::new()
        };
        warnings.push(format!("no other file has changed together with {subject}{except}"));
    }
    let mut partners = Vec::from_iter(partners);
    partners.sort_by(|a, b| b.1.strength.total_cmp(&a.1.strength));
    let show = |(path, partner): (&str, Partner)| {
        let together = partner.commits;
        let all = commits.len();
        let latest = headline(partner.latest);
        let text = format!("changed in {together} of {all} commits to {subject}\nlast in {latest}");
        // One shared commit of one proves little.
        let confidence = rounded(together as f64 / (all + 1) as f64);
        Snippet::new(path, text)
            .because(format!("changes with {subject}"))
            .with_confidence(confidence)
    };
    let snippets = partners.into_iter().take(wanted(query) as usize).map(show);
    Ok(Retrieval::fill(snippets, query.max_bytes).with_warnings(warnings))
}

/// The files and folders that the task spells out.
fn named(project: &Project, query: &Query) -> Result<Vec<String>> {
    let is_folder =
        |path: &String| !path.starts_with(['/', '.']) && project.roots()[0].join(path).is_dir();
    let named = project.paths_named(query)?;
    let folders = named.others.into_iter().filter(is_folder);
    Ok(named.files.into_iter().chain(folders).take(MAX_SUBJECTS).collect())
}
