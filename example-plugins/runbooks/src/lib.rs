//! The tutorial plugin: finds the Markdown sections that share words with a task.
//!
//! It reads with plain `std::fs`, which in the sandbox sees a read-only project without secrets.

use std::{fs, path::Path};

use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval, Snippet};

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
            None => roots.iter().for_each(|root| runbooks.visit(project, root)),
        }
        Ok(runbooks)
    }

    fn retrieve(&mut self, _: &Project, query: &Query) -> Result<Retrieval> {
        let words = query.words();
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
        Ok(Retrieval::fill(found, query.max_bytes).with_warnings(&self.warnings))
    }
}

impl Runbooks {
    fn visit(&mut self, project: &Project, path: &Path) {
        if let Err(error) = self.read(project, path) {
            self.warnings.push(format!("skipped {}: {error}", project.cite(path)));
        }
    }

    fn read(&mut self, project: &Project, path: &Path) -> Result<()> {
        let kind = fs::symlink_metadata(path)?;
        if kind.is_dir() {
            fs::read_dir(path)?.flatten().for_each(|entry| self.visit(project, &entry.path()));
        } else if kind.is_file() && path.extension().is_some_and(|e| e.eq_ignore_ascii_case("md")) {
            self.sections.extend(sections(&project.cite(path), &fs::read_to_string(path)?));
        }
        Ok(())
    }
}

/// Splits at each heading. A `#` inside a code fence is a comment, and starts nothing.
fn sections(path: &str, text: &str) -> Vec<Snippet> {
    let (mut starts, mut fenced) = (vec![1], false);
    for (number, line) in (1..).zip(text.lines()) {
        fenced ^= line.trim_start().starts_with("```");
        if line.starts_with('#') && !fenced && number > 1 {
            starts.push(number);
        }
    }
    starts.push(u32::MAX);
    starts.windows(2).map(|pair| Snippet::excerpt(path, text, pair[0]..=pair[1] - 1)).collect()
}

proagent_sdk::export!(Runbooks);

#[cfg(test)]
mod tests;
