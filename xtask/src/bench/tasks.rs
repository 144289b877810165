//! Draws tasks from a project's own code, so that the benchmark never asks the same thing twice.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Bench, git, timed};

const SOURCE_EXTENSIONS: [&str; 7] = [".c", ".go", ".java", ".js", ".py", ".rs", ".ts"];

/// A function that is long enough to be asked about.
const MIN_LINES: u64 = 12;

/// The words of a bug report.
const REPORT_WORDS: usize = 120;

/// A function, and what a user might ask about it.
pub struct Subject {
    pub path: String,
    /// Qualified.
    pub name: String,
    pub first: u64,
    pub question: String,
    pub report: String,
}

/// One function from each of `count` files, picked with a fixed seed.
pub fn draw(bench: &Bench, project: &Path, count: usize) -> Result<Vec<Subject>> {
    let listed = git(project, "ls-files")?;
    let is_source = |path: &&str| SOURCE_EXTENSIONS.iter().any(|it| path.ends_with(it));
    let mut paths = Vec::from_iter(listed.lines().filter(is_source));
    let mut random = fastrand::Rng::with_seed(1);
    random.shuffle(&mut paths);
    let mut subjects = Vec::new();
    for path in paths {
        if subjects.len() == count {
            break;
        }
        let mut functions = functions_of(bench, project, path)?;
        random.shuffle(&mut functions);
        let Some((name, first)) = functions.pop() else { continue };
        let text = fs::read(project.join(path))?;
        let text = String::from_utf8_lossy(&text);
        let from_there = Vec::from_iter(text.lines().skip(first as usize)).join(" ");
        let question = format!("why does {} fail", words(&name).join(" "));
        let details = Vec::from_iter(words(&from_there).into_iter().take(REPORT_WORDS));
        let report = format!("{question}\n\n{}", details.join(" "));
        subjects.push(Subject { path: path.into(), name, first, question, report });
    }
    ensure!(subjects.len() == count, "{project:?} has under {count} files with a function");
    Ok(subjects)
}

/// The name and the first line of each. A cache of its own keeps the timed calls from finding the file parsed.
fn functions_of(bench: &Bench, project: &Path, path: &str) -> Result<Vec<(String, u64)>> {
    let mut outline = bench.proagent(&[], project);
    outline.env("PROAGENT_CACHE_DIR", bench.path("other-cache")).args(["outline", "--json", path]);
    let answers: Value = serde_json::from_str(&timed(&mut outline)?.1)?;
    let snippets = answers[0]["snippets"].as_array().into_iter().flatten();
    let function = |snippet: &Value| {
        let symbol = &snippet["symbol"];
        let (first, last) = (symbol["lines"][0].as_u64()?, symbol["lines"][1].as_u64()?);
        let is_function = matches!(symbol["kind"].as_str()?, "function" | "method");
        (is_function && last - first >= MIN_LINES)
            .then_some((symbol["name"].as_str()?.into(), first))
    };
    Ok(snippets.filter_map(function).collect())
}

/// The words of some code, with its names taken apart.
fn words(code: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(code.chars()).zip(code.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().filter(|it| it.len() > 1).map(str::to_lowercase).collect()
}
