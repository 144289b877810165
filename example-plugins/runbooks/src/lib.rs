//! The tutorial plugin: finds the Markdown sections that share words with a task.
//!
//! It reads with plain `std::fs`, which in the sandbox sees a read-only project without secrets.

use std::{fs, path::Path};

use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval, Snippet};

/// The largest file that is read, and the most sections that it may have.
const MAX_FILE_BYTES: u64 = 2 << 20;
const MAX_SECTIONS: usize = 10_000;

/// The deepest path that is visited, in names. The walk recurses for each.
const MAX_DEPTH: usize = 100;

/// The most words of a task that count. Each is searched for in every section.
const MAX_WORDS: usize = 500;

#[derive(Default)]
struct Runbooks {
    sections: Vec<Snippet>,
    warnings: Vec<String>,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// The folder that holds the runbooks. Without it, every Markdown file is one.
    folder: Option<String>,
}

impl Framework for Runbooks {
    fn describe() -> Info {
        Info::new("runbooks", "1.0.0", "sections of the team's Markdown runbooks")
            .with_capabilities(["search", "context"])
    }

    fn discover(project: &Project) -> Result<Self> {
        let mut runbooks = Self::default();
        let roots = project.roots();
        match project.settings::<Settings>()?.folder {
            Some(folder) => runbooks.visit(project, &roots[0].join(folder)),
            None => {
                for root in roots {
                    runbooks.visit(project, root);
                }
            }
        }
        Ok(runbooks)
    }

    fn retrieve(&mut self, _: &Project, query: &Query) -> Result<Retrieval> {
        let (mut words, mut warnings) = (query.words(), self.warnings.clone());
        if words.len() > MAX_WORDS {
            words.truncate(MAX_WORDS);
            warnings.insert(0, format!("only the task's first {MAX_WORDS} words were used"));
        }
        let mut found = Vec::new();
        for section in self.sections.iter().filter(|section| query.covers(&section.path)) {
            let text = section.text.to_lowercase();
            let matched: Vec<_> =
                words.iter().filter(|word| text.contains(*word)).cloned().collect();
            if !matched.is_empty() {
                let snippet = section.clone().because(format!("matched: {}", matched.join(", ")));
                found.push(snippet.with_confidence(matched.len() as f64 / words.len() as f64));
            }
        }
        found.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        found.truncate(10 + 10 * query.depth.unwrap_or(0).min(3) as usize);
        Ok(Retrieval::fill(found, query.max_bytes).with_warnings(warnings))
    }
}

impl Runbooks {
    /// Reads a file or a folder. What cannot be read costs only a warning.
    fn visit(&mut self, project: &Project, path: &Path) {
        if let Err(error) = self.read(project, path) {
            self.warnings.push(format!("skipped {}: {error}", project.cite(path)));
        }
    }

    fn read(&mut self, project: &Project, path: &Path) -> Result<()> {
        let kind = fs::symlink_metadata(path)?;
        if kind.is_dir() {
            if path.components().count() > MAX_DEPTH {
                return Err(format!("it is over {MAX_DEPTH} folders deep").into());
            }
            for entry in fs::read_dir(path)? {
                self.visit(project, &entry?.path());
            }
        } else if kind.is_file() && path.extension().is_some_and(|e| e.eq_ignore_ascii_case("md")) {
            if kind.len() > MAX_FILE_BYTES {
                return Err(format!("it is over {} MiB", MAX_FILE_BYTES >> 20).into());
            }
            self.sections.extend(sections(&project.cite(path), &fs::read_to_string(path)?)?);
        }
        Ok(())
    }
}

/// Splits at each heading. A `#` inside a code fence is a comment, and starts nothing.
fn sections(path: &str, text: &str) -> Result<Vec<Snippet>> {
    // The line number and the offset at which each section starts.
    let mut starts = vec![(1, 0)];
    let (mut offset, mut fenced) = (0, false);
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        fenced ^= line.trim_start().starts_with("```");
        if line.starts_with('#') && !fenced && number > 1 {
            starts.push((number, offset));
        }
        offset += line.len();
    }
    if starts.len() > MAX_SECTIONS {
        return Err(format!("it has over {MAX_SECTIONS} sections").into());
    }
    let ends = starts.iter().skip(1).map(|&(_, offset)| offset).chain([text.len()]);
    let mut sections = Vec::new();
    for (&(first, start), end) in starts.iter().zip(ends) {
        let mut section = Snippet::excerpt(path, &text[start..end], 1..=u32::MAX);
        section.lines = section.lines.map(|it| first + it.start() - 1..=first + it.end() - 1);
        sections.push(section);
    }
    Ok(sections)
}

proagent_sdk::export!(Runbooks);

#[cfg(test)]
mod tests;
