//! `outline` of a folder: a short map for someone who has never seen it.

mod about;
mod entry;
mod entry_points;
mod parts;

use std::collections::BTreeMap;

use entry::Entry;
use proagent_sdk::{Budget, Fact, File, Kind, Project, Purpose, Query, Result, Retrieval, Snippet};

use crate::answer::{nothing, stated};
use crate::words::{count, list, places};

/// The text of a map at depth 0. With its headings it prints in under 6 kB.
const USUAL_BYTES: usize = 5200;

/// How a project is built and tested is in these.
const BUILD_FILES: [&str; 20] = [
    "Makefile",
    "justfile",
    "Rakefile",
    "CMakeLists.txt",
    "meson.build",
    "package.json",
    "Cargo.toml",
    "go.mod",
    "pyproject.toml",
    "setup.py",
    "tox.ini",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
    "composer.json",
    "Package.swift",
    "Dockerfile",
    "BUILD.bazel",
    "mix.exs",
];

/// The starts of the names of a project's own guides, the most useful first.
const GUIDES: [&str; 9] = [
    "agents",
    "claude",
    "readme",
    "architecture",
    "design",
    "contributing",
    "hacking",
    "develop",
    "testing",
];

pub fn answer(
    project: &Project,
    query: &Query,
    scopes: &[String],
    files: Vec<File>,
) -> Result<Retrieval> {
    if files.is_empty() {
        return Ok(nothing("there are no visible files here"));
    }
    let files = Entry::all(project, files)?;
    let top = match scopes {
        [folder] if folder != "." => format!("{folder}/"),
        _ => String::new(),
    };
    let top = if files.iter().all(|it| it.path.starts_with(&top)) { top } else { String::new() };
    let bytes =
        query.max_bytes.min(USUAL_BYTES * (1 + 2 * query.depth.unwrap_or(0).min(10) as usize));
    let share = |percent: usize| bytes * percent / 100;

    let mut kinds: BTreeMap<&str, usize> = BTreeMap::new();
    let sources = Vec::from_iter(files.iter().filter(|it| it.purpose == Purpose::Source));
    for run in sources.chunk_by(|a, b| a.extension() == b.extension()) {
        *kinds.entry(run[0].extension()).or_default() += run.len();
    }
    let starts = entry_points::describe(project, scopes, &files, &kinds, share(8))?;

    let sections = [
        ("about", "what this is", summary(project, &top, &files, &kinds)),
        ("parts", "where the files are", parts::describe(project, &top, &files, share(45))?),
        ("names", "what the most files use, by name", landmarks(project, scopes, share(24))?),
        ("entry-points", "where it starts", starts),
        ("tests", "where the tests are", tests(project, &top, &files, share(6))?),
        ("guides", "what to read", guides(&top, &files, share(7))),
    ];
    let mut budget = Budget::new(bytes);
    let mut snippets = Vec::new();
    let mut warnings = Vec::new();
    for (label, reason, text) in sections.into_iter().filter(|(.., text)| !text.is_empty()) {
        let section = Snippet::new(format!("map:{label}"), text).because(reason);
        match budget.take(stated(section, Fact::Passage)) {
            Some(section) => snippets.push(section),
            None => warnings.push(format!("`map:{label}` does not fit the budget")),
        }
    }
    Ok(budget.answer(snippets).with_warnings(warnings))
}

fn summary(project: &Project, top: &str, files: &[Entry], kinds: &BTreeMap<&str, usize>) -> String {
    let mut kinds = Vec::from_iter(kinds.iter().filter(|(extension, _)| !extension.is_empty()));
    kinds.sort_by_key(|(_, number)| std::cmp::Reverse(**number));
    let kinds = kinds.iter().take(4).map(|(extension, number)| format!("{number} .{extension}"));
    let mut text = count(files.len(), "file");
    if kinds.len() > 0 {
        text += &format!("; the source is mostly {}", list(kinds, 80));
    }
    about::folder(project, top, files, 240).map_or(text.clone(), |about| format!("{about}\n{text}"))
}

/// The most used names, gathered by their files.
fn landmarks(project: &Project, scopes: &[String], max_bytes: usize) -> Result<String> {
    /// So that one file of helpers cannot fill the list.
    const MAX_PER_FILE: usize = 4;
    let mut by_file: Vec<(String, Vec<String>)> = Vec::new();
    for landmark in project.landmarks(scopes, (max_bytes / 30) as u32)? {
        let it = landmark.definition;
        let users = landmark.users;
        let call = if it.kind == Kind::Function { "()" } else { "" };
        let name = format!("{}{call} ({users})", it.name);
        match by_file.iter_mut().find(|(path, _)| *path == it.path) {
            Some((_, names)) => names.extend((names.len() < MAX_PER_FILE).then_some(name)),
            None => by_file.push((it.path, vec![name])),
        }
    }
    Ok(lines_within(
        by_file.iter().map(|(path, names)| format!("{}: {path}", names.join(", "))),
        max_bytes,
    ))
}

fn lines_within(lines: impl Iterator<Item = String>, max_bytes: usize) -> String {
    let mut used = 0;
    let fits = |line: &String| {
        used += line.len() + 1;
        used <= max_bytes
    };
    lines.take_while(fits).collect::<Vec<_>>().join("\n")
}

fn tests(project: &Project, top: &str, files: &[Entry], max_bytes: usize) -> Result<String> {
    /// Tests often have a tree of their own, whose folders are those of the source.
    const MIRRORS: [(&str, &str); 7] = [
        ("src/main/", "src/test/"),
        ("src/", "test/"),
        ("src/", "tests/"),
        ("lib/", "test/"),
        ("lib/", "spec/"),
        ("app/", "test/"),
        ("app/", "spec/"),
    ];
    let tests = files.iter().filter(|it| it.purpose == Purpose::Test);
    let mut paths = Vec::from_iter(tests.map(|it| it.path.clone()));
    let mirrors = MIRRORS.iter().filter(|(source, _)| top.contains(source));
    let mirrors = Vec::from_iter(mirrors.map(|(source, tests)| top.replacen(source, tests, 1)));
    if paths.is_empty() && !mirrors.is_empty() {
        paths.extend(project.files(&mirrors)?.into_iter().map(|it| it.path));
    }
    if paths.is_empty() {
        return Ok("no file in this folder is named as a test; its tests may be inside its files, or elsewhere".into());
    }
    let tests = Vec::from_iter(paths.iter().map(|path| (path.as_str(), 1)));
    Ok(format!("{}: {}", count(tests.len(), "file"), places(&tests, max_bytes)))
}

fn guides(top: &str, files: &[Entry], max_bytes: usize) -> String {
    let rank = |file: &Entry| {
        let name =
            Some(file).filter(|it| it.purpose == Purpose::Prose)?.name().to_ascii_lowercase();
        let is_near_top = file.is_directly_in(top) || file.depth() <= top.matches('/').count() + 1;
        let rank = GUIDES.iter().position(|guide| name.starts_with(guide))?;
        (is_near_top || rank < 2).then_some(rank)
    };
    let mut found: Vec<(usize, usize, &Entry)> =
        files.iter().filter_map(|file| Some((file.depth(), rank(file)?, file))).collect();
    // A folder's own README is about that folder, and the parts already quote it.
    found.sort_by_key(|(depth, rank, _)| {
        (*depth > top.matches('/').count() && GUIDES[*rank] == "readme", *depth, *rank)
    });
    let is_build = |it: &&Entry| BUILD_FILES.contains(&&it.path[top.len()..]);
    let lines = [
        ("", list(found.into_iter().map(|(.., file)| file.path.clone()), max_bytes * 2 / 3)),
        (
            "to build: ",
            list(files.iter().filter(is_build).map(|it| it.path.clone()), max_bytes / 3),
        ),
    ];
    let lines = lines
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(label, list)| format!("{label}{list}"));
    lines.collect::<Vec<_>>().join("\n")
}
