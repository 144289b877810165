//! Finds the issues and pull requests of one GitHub repository that bear on a task.
//!
//! It is also the example of a framework with the network. It never sees the project or the token.

mod api;
mod task;

use api::{Api, Issue};
use proagent_sdk::{Framework, Info, Needs, Project, Query, Result, Retrieval, Snippet};

const PUBLIC_API: &str = "https://api.github.com";

/// How many issues, and how many pull requests, each level of depth brings.
const RESULTS_PER_LEVEL: usize = 5;

/// The most of a body at depth 0. One that the task names by its number gets four times this.
const BODY_BYTES: usize = 1200;

struct GithubIssues(Api);

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    repository: Option<String>,
    api: Option<String>,
}

impl Settings {
    fn address(&self) -> &str {
        self.api.as_deref().unwrap_or(PUBLIC_API).trim().trim_end_matches('/')
    }
}

impl Framework for GithubIssues {
    fn describe() -> Info {
        let description = "the GitHub issues and pull requests that bear on a task";
        Info::new("github-issues", "1.0.0", description).with_capabilities(["search", "context"])
    }

    fn needs(settings: &str) -> Needs {
        let settings: Settings = serde_json::from_str(settings).unwrap_or_default();
        let after_scheme = settings.address().rsplit("://").next().unwrap_or_default();
        let host = after_scheme.split('/').next().unwrap_or_default();
        Needs::default()
            .with_host(host, ["Authorization: Bearer ${GITHUB_TOKEN}"])
            .with_setting("repository", "OWNER/NAME")
            .with_optional_setting("api", "the address of the REST API, if it is not GitHub's own")
    }

    fn discover(project: &Project) -> Result<Self> {
        let settings: Settings = project.settings()?;
        let repository = settings.repository.as_deref().ok_or(
            "set `repository = \"OWNER/NAME\"` in this framework's `settings` in proagent.toml",
        )?;
        Ok(Self(Api::new(settings.address(), repository)?))
    }

    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        let mut findings = Findings::default();
        let outcome = self.find(project, query, &mut findings);
        // It is forgotten, so that no answer depends on the queries before it.
        if let Some(name) = self.0.new_name.take() {
            findings.warnings.push(format!(
                "`{}` is now `{name}`; change the setting `repository` to that",
                self.0.repository
            ));
        }
        match outcome {
            Err(error) if findings.snippets.is_empty() => return Err(error),
            Err(error) => findings.warnings.push(format!("the search was cut short: {error}")),
            Ok(()) => {}
        }
        findings.snippets.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        Ok(Retrieval::fill(findings.snippets, query.max_bytes).with_warnings(findings.warnings))
    }
}

#[derive(Default)]
struct Findings {
    snippets: Vec<Snippet>,
    warnings: Vec<String>,
}

impl Findings {
    fn add(&mut self, snippet: Snippet) {
        if !self.snippets.iter().any(|earlier| earlier.path == snippet.path) {
            self.snippets.push(snippet);
        }
    }
}

impl GithubIssues {
    fn find(&mut self, project: &Project, query: &Query, findings: &mut Findings) -> Result<()> {
        let levels = 1 + query.depth.unwrap_or(0).min(20) as usize;
        let numbers = task::numbers(&query.task);
        for &number in &numbers {
            match self.0.issue(project, number)? {
                Some(issue) => {
                    let snippet = self.snippet(&issue, 4 * BODY_BYTES * levels);
                    findings.add(snippet.because("the task names it").with_confidence(1.0));
                }
                None => findings.warnings.push(format!("there is no #{number} that it may read")),
            }
        }

        // GitHub finds only what has every word, so fewer are tried until something does.
        let words = task::telling_words(project, query)?;
        let mut tried = &words[..];
        while !tried.is_empty() {
            if self.search(project, tried, &words, levels, findings)? {
                return Ok(());
            }
            tried = &tried[..tried.len() / 2];
        }
        match words.first() {
            Some(word) => findings.warnings.push(format!("no issue or pull request has `{word}`")),
            None if numbers.is_empty() => {
                findings.warnings.push("the task has no word to search for".into())
            }
            None => {}
        }
        Ok(())
    }

    /// Adds what has all of `tried`, scored by all of `words`. Returns whether there was any.
    fn search(
        &mut self,
        project: &Project,
        tried: &[String],
        words: &[String],
        levels: usize,
        findings: &mut Findings,
    ) -> Result<bool> {
        let mut has_found = false;
        // Some kinds of token may not search for both at once.
        for (kind, plural) in [("is:issue", "issues"), ("is:pull-request", "pull requests")] {
            let terms = tried.join(" ");
            let found =
                self.0.search(project, &format!("{kind} {terms}"), RESULTS_PER_LEVEL * levels)?;
            for issue in &found.items {
                let snippet = self.snippet(issue, BODY_BYTES * levels);
                let snippet = snippet.because(format!("matched: {}", tried.join(", ")));
                findings.add(snippet.with_confidence(confidence(issue, tried, words)));
            }
            if found.total_count > found.items.len() {
                let shown = found.items.len();
                let total = found.total_count;
                findings
                    .warnings
                    .push(format!("these are {shown} of the {total} {plural} with `{terms}`"));
            }
            if found.incomplete_results {
                findings
                    .warnings
                    .push(format!("GitHub ran out of time, and may have missed some {plural}"));
            }
            has_found |= !found.items.is_empty();
        }
        Ok(has_found)
    }

    fn snippet(&self, issue: &Issue, max_body_bytes: usize) -> Snippet {
        let Issue { number, title, html_url, .. } = issue;
        let body = issue.body.as_deref().unwrap_or_default().replace("\r\n", "\n");
        let kept = &body[..body.floor_char_boundary(max_body_bytes)];
        let rest = if kept.len() < body.len() { " […]" } else { "" };
        let text =
            format!("#{number} {title}\n{}\n{html_url}\n\n{}{rest}", issue.standing(), kept.trim());
        let mut snippet =
            Snippet::new(format!("github:{}#{number}", self.0.repository), text.trim_end());
        snippet.provenance = vec!["github-issues".into(), html_url.clone()];
        snippet
    }
}

/// The share of `words` that an issue has, where one in its title counts double. GitHub also searches
/// comments, so it has all that were `tried`.
fn confidence(issue: &Issue, tried: &[String], words: &[String]) -> f64 {
    let title = issue.title.to_lowercase();
    let body = issue.body.as_deref().unwrap_or_default().to_lowercase();
    let weight =
        |word: &String| match (title.contains(word), body.contains(word) || tried.contains(word)) {
            (true, _) => 0.9,
            (false, true) => 0.45,
            (false, false) => 0.0,
        };
    words.iter().map(weight).sum::<f64>() / words.len() as f64
}

proagent_sdk::export!(GithubIssues);

#[cfg(test)]
mod tests;
