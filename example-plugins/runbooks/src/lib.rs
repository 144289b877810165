//! The tutorial plugin: finds the Markdown sections that share words with a task.
//!
//! It reads with plain `std::fs`, which in the sandbox sees a read-only project without secrets.

use std::fs;
use std::path::Path;

use proagent_sdk::{Framework, Info, Lines, Project, Query, Result, Retrieval, Snippet};
use pulldown_cmark::{Event, Options, Parser, Tag};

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
        let mut words = query.words();
        let mut warnings = self.warnings.clone();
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

/// Splits at each heading.
fn sections(path: &str, text: &str) -> Result<Vec<Snippet>> {
    let file = Lines::of_raw(text);
    let parser = Parser::new_ext(file.text(), Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let mut starts = vec![1];
    for (event, bytes) in parser.into_offset_iter() {
        if let Event::Start(Tag::Heading { .. }) = event {
            starts.push(file.number_at(bytes.start));
        }
    }
    starts.dedup();
    if starts.len() > MAX_SECTIONS {
        return Err(format!("it has over {MAX_SECTIONS} sections").into());
    }
    starts.push(file.count() + 1);
    Ok(starts.windows(2).map(|it| Snippet::of_lines(path, &file, it[0]..=it[1] - 1)).collect())
}

proagent_sdk::export!(Runbooks);

#[cfg(test)]
mod tests;
