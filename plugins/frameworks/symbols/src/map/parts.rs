//! Divides a folder into the parts that a newcomer should know of, and says what each holds.

use std::cmp::Reverse;
use std::collections::HashSet;

use proagent_sdk::{Kind, Project, Purpose, Result};

use super::about;
use super::entry::Entry;
use crate::words::{count, list};

/// About what one part's line takes.
const BYTES_PER_PART: usize = 115;
const MAX_ABOUT_BYTES: usize = 75;

/// A folder, with its slash, or one file.
struct Part<'a> {
    path: &'a str,
    /// In path order.
    files: &'a [Entry],
    weight: u64,
}

impl<'a> Part<'a> {
    fn new(path: &'a str, files: &'a [Entry]) -> Self {
        Self { path, files, weight: files.iter().map(|it| it.weight).sum() }
    }

    fn is_folder(&self) -> bool {
        self.path.is_empty() || self.path.ends_with('/')
    }

    /// Its folders and files, the weightiest first. A folder that holds only one other stands for it.
    fn children(&self) -> Vec<Self> {
        let mut children = Vec::new();
        let mut rest = self.files;
        while let Some(Entry { path, .. }) = rest.first() {
            let folder = path[self.path.len()..].find('/').map(|at| &path[..=self.path.len() + at]);
            let count =
                folder.map_or(1, |it| rest.partition_point(|file| file.path.starts_with(it)));
            let (files, after) = rest.split_at(count);
            children.push(Self::new(folder.map_or(path, |_| shared_folder(files)), files));
            rest = after;
        }
        children.sort_by_key(|child| Reverse(child.weight));
        children
    }

    /// What most of its files are for, unless that is source.
    fn purpose(&self) -> Option<&'static str> {
        let share = |purpose| {
            self.files.iter().filter(|it| it.purpose == purpose).count() * 100 / self.files.len()
        };
        let kinds = [
            (Purpose::Test, "tests"),
            (Purpose::Prose, "docs"),
            (Purpose::Example, "examples"),
            (Purpose::Generated, "generated or vendored"),
            (Purpose::Data, "data"),
        ];
        let main = kinds.into_iter().find(|(purpose, _)| share(*purpose) >= 60);
        // Many small fixtures can outnumber the source that they test.
        let bytes = |only_source: bool| -> u64 {
            let files =
                self.files.iter().filter(|it| !only_source || it.purpose == Purpose::Source);
            files.map(|it| it.size).sum()
        };
        let has_little_source = share(Purpose::Source) < 15 && bytes(true) * 4 <= bytes(false);
        main.filter(|_| has_little_source).map(|(_, name)| name)
    }
}

/// The longest folder that holds all of `files`, which are in path order.
fn shared_folder(files: &[Entry]) -> &str {
    let (first, last) = (&files[0].path, &files[files.len() - 1].path);
    let shared = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
    &first
        [..first.as_bytes()[..shared].iter().rposition(|byte| *byte == b'/').map_or(0, |at| at + 1)]
}

/// One line for each of the weightiest parts of the folder `top`, and one for the rest.
pub fn describe(project: &Project, top: &str, files: &[Entry], max_bytes: usize) -> Result<String> {
    let whole = Part::new(top, files);
    let wanted = (max_bytes / BYTES_PER_PART).max(1);
    let mut parts = divide(&whole, wanted);
    let mut lines = Vec::<(&str, String)>::new();
    let mut said = HashSet::new();
    // The last line names some of the rest.
    let mut left = max_bytes.saturating_sub(max_bytes / 10 + 30);
    for part in parts.iter().take(wanted) {
        let line = line(project, part, &mut said)?;
        let Some(rest) = left.checked_sub(line.len() + 1) else { break };
        lines.push((part.path, line));
        left = rest;
    }
    let rest = parts.split_off(lines.len());
    lines.sort();
    let mut lines: Vec<String> = lines.into_iter().map(|(_, line)| line).collect();
    if !rest.is_empty() {
        lines.push(format!(
            "also {}",
            list(rest.iter().map(|it| it.path.to_owned()), max_bytes / 10)
        ));
    }
    Ok(lines.join("\n"))
}

/// Opens up any folder that has more than its share of the work. The weightiest part comes first.
fn divide<'a>(whole: &Part<'a>, wanted: usize) -> Vec<Part<'a>> {
    /// Bounds the work where folders are nested without end.
    const MAX_OPENED: usize = 20;
    let mut parts = whole.children();
    let total = whole.weight;
    for _ in 0..MAX_OPENED {
        let weighty = parts.iter().filter(|it| it.weight * 100 > total).count();
        let is_worth_opening = |part: &Part| {
            let is_vast = part.weight * 2 > total;
            part.is_folder() && (is_vast || part.weight * 5 > total && weighty < wanted * 2 / 3)
        };
        let Some(position) = parts.iter().position(is_worth_opening) else { break };
        let opened = parts.remove(position);
        parts.extend(opened.children());
        parts.sort_by_key(|part| Reverse(part.weight));
    }
    // Loose files that are not source belong to the guides and the build, which have their own place.
    let has_source = whole.files.iter().any(|it| it.purpose == Purpose::Source);
    parts.retain(|it| {
        it.is_folder()
            || !has_source
            || it.files[0].purpose == Purpose::Source && it.weight * 200 > total
    });
    // Each folder at the top is worth a line before the files of one that was opened.
    parts.sort_by_key(|it| {
        let is_large_at_top = it.files.len() * 20 > whole.files.len()
            && it.path[whole.path.len()..].matches('/').count() == 1;
        (!is_large_at_top, !(it.is_folder() && it.weight * 300 > total))
    });
    parts
}

/// `said` are the descriptions so far. One that several parts share says nothing of any.
fn line<'a>(project: &Project, part: &Part<'a>, said: &mut HashSet<String>) -> Result<String> {
    if !part.is_folder() {
        let about = about::file(project, part.path, MAX_ABOUT_BYTES);
        let about = about.map_or_else(|| main_names(project, part.path), Ok)?;
        return Ok(format!("{} {about}", part.path).trim_end().into());
    }
    let purpose = part.purpose().map(|purpose| format!(", {purpose}")).unwrap_or_default();
    let about = about::folder(project, part.path, part.files, MAX_ABOUT_BYTES);
    let about = about.filter(|it| said.insert(it.clone())).unwrap_or_else(|| {
        // Every package has a `src/`, and only what is in that tells them apart.
        let opened = |child: Part<'a>| {
            if child.path.ends_with("/src/") { child.children() } else { vec![child] }
        };
        let children = part.children().into_iter().flat_map(opened);
        let name = |child: Part| child.path[part.path.len()..].to_owned();
        let names = list(children.map(name), MAX_ABOUT_BYTES - 10);
        format!("has {names}")
    });
    Ok(format!("{} ({}{purpose}) {about}", part.path, count(part.files.len(), "file")))
}

/// The longest of a file's own definitions, but for the one that it is named after.
fn main_names(project: &Project, path: &str) -> Result<String> {
    let mut definitions = project.outline(path)?.definitions;
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next());
    definitions.retain(|it| {
        !it.is_test
            && Some(it.name.as_str()) != stem
            && !it.qualified_name.contains('.')
            && !matches!(it.kind, Kind::Module | Kind::Extension)
    });
    definitions.sort_by_key(|it| Reverse(it.lines.end() - it.lines.start()));
    let names = list(definitions.into_iter().map(|it| it.name), MAX_ABOUT_BYTES - 20);
    Ok(if names.is_empty() { names } else { format!("defines {names}") })
}
