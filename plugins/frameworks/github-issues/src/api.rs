//! The calls of GitHub's REST API that this framework makes, and what their errors mean.

use std::time::{SystemTime, UNIX_EPOCH};

use proagent_sdk::http::{Request, Response};
use proagent_sdk::{Project, Result};
use serde::Deserialize;

const API_VERSION: &str = "2022-11-28";

/// GitHub allows a hundred, but whole bodies make such a page slow.
const MAX_PER_PAGE: usize = 30;

pub struct Api {
    address: String,
    pub repository: String,
    /// What the repository is called now, if a search has found that it was renamed.
    pub new_name: Option<String>,
}

#[derive(Deserialize)]
struct Repository {
    full_name: String,
}

/// An issue or a pull request.
#[derive(Deserialize)]
pub struct Issue {
    pub number: u32,
    pub title: String,
    pub body: Option<String>,
    pub html_url: String,
    state: String,
    updated_at: Option<String>,
    #[serde(default)]
    labels: Vec<Label>,
    pull_request: Option<PullRequest>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Label {
    Name(String),
    Whole { name: Option<String> },
}

#[derive(Deserialize)]
struct PullRequest {
    merged_at: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct Found {
    pub total_count: usize,
    #[serde(default)]
    pub incomplete_results: bool,
    pub items: Vec<Issue>,
}

impl Api {
    pub fn new(address: &str, repository: &str) -> Result<Self> {
        let repository = repository.trim();
        if !is_full_name(repository) {
            return Err(
                format!("the setting `repository` is `{repository}`, not OWNER/NAME").into()
            );
        } else if !address.contains("://") {
            return Err(format!("the setting `api` is `{address}`, not a whole URL").into());
        }
        Ok(Self { address: address.into(), repository: repository.into(), new_name: None })
    }

    /// None if it does not exist, was deleted, or is not for this token to see.
    pub fn issue(&self, project: &Project, number: u32) -> Result<Option<Issue>> {
        let url = format!("{}/repos/{}/issues/{number}", self.address, self.repository);
        let response = send(project, Request::get(url))?;
        if matches!(response.status, 404 | 410) {
            return Ok(None);
        }
        checked(response)?.json()
    }

    /// The best `wanted` results, from as many pages as that takes.
    pub fn search(&mut self, project: &Project, terms: &str, wanted: usize) -> Result<Found> {
        let mut response = self.first_page(project, terms, wanted)?;
        // Unlike the other calls, a search is refused under a repository's former name.
        if response.status == 422 && self.new_name.is_none() {
            self.new_name = self.look_up_new_name(project)?;
            if self.new_name.is_some() {
                response = self.first_page(project, terms, wanted)?;
            }
        }
        let mut found = Found::default();
        loop {
            response = checked(response)?;
            let page: Found = response.json()?;
            let next = next_page(&response).filter(|_| !page.items.is_empty());
            found.total_count = page.total_count;
            found.incomplete_results |= page.incomplete_results;
            found.items.extend(page.items);
            match next.filter(|_| found.items.len() < wanted) {
                Some(url) => response = send(project, Request::get(url))?,
                None => break,
            }
        }
        found.items.truncate(wanted);
        Ok(found)
    }

    fn first_page(&self, project: &Project, terms: &str, wanted: usize) -> Result<Response> {
        let repository = self.new_name.as_ref().unwrap_or(&self.repository);
        let request = Request::get(format!("{}/search/issues", self.address))
            .with_query("q", &format!("repo:{repository} {terms}"))
            .with_query("per_page", &wanted.min(MAX_PER_PAGE).to_string());
        send(project, request)
    }

    /// A repository's own address redirects after a rename or a transfer.
    fn look_up_new_name(&self, project: &Project) -> Result<Option<String>> {
        let url = format!("{}/repos/{}", self.address, self.repository);
        let response = send(project, Request::get(url))?;
        if response.status == 404 {
            return Err(format!(
                "GitHub has no repository `{}` that the token may read; if it was renamed or moved, \
                 change the setting `repository`",
                self.repository
            )
            .into());
        }
        let Repository { full_name } = checked(response)?.json()?;
        let is_new = is_full_name(&full_name) && !full_name.eq_ignore_ascii_case(&self.repository);
        Ok(is_new.then_some(full_name))
    }
}

/// Whether `text` is OWNER/NAME, and so safe in a path and in a search.
fn is_full_name(text: &str) -> bool {
    let is_name = |name: &str| {
        !name.trim_matches('.').is_empty()
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    text.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
}

impl Issue {
    /// Such as `merged pull request, updated 2024-05-01, labels: bug`.
    pub fn standing(&self) -> String {
        let mut parts = vec![match &self.pull_request {
            None => format!("{} issue", self.state),
            Some(PullRequest { merged_at: Some(_) }) => "merged pull request".into(),
            Some(_) => format!("{} pull request", self.state),
        }];
        let day = self.updated_at.as_deref().and_then(|time| time.split('T').next());
        parts.extend(day.map(|day| format!("updated {day}")));
        let labels = Vec::from_iter(self.labels.iter().filter_map(|label| match label {
            Label::Name(name) => Some(name.as_str()),
            Label::Whole { name } => name.as_deref(),
        }));
        parts.extend((!labels.is_empty()).then(|| format!("labels: {}", labels.join(", "))));
        parts.join(", ")
    }
}

fn send(project: &Project, request: Request) -> Result<Response> {
    let request = request.with_header("accept", "application/vnd.github+json");
    project.send(request.with_header("x-github-api-version", API_VERSION))
}

/// The URL that the `link` header marks as `next`.
fn next_page(response: &Response) -> Option<&str> {
    let links = response.header("link")?.split('<').filter_map(|link| link.split_once('>'));
    links.into_iter().find(|(_, rest)| rest.contains("rel=\"next\"")).map(|(url, _)| url)
}

/// A successful response, or else an error that says what to do. A spent rate limit is not waited for.
fn checked(response: Response) -> Result<Response> {
    if response.is_success() {
        return Ok(response);
    }
    let body: serde_json::Value = serde_json::from_str(&response.text()).unwrap_or_default();
    let said = body["errors"][0]["message"].as_str().or(body["message"].as_str());
    let said = said.unwrap_or("it gave no reason");
    let number = |name| response.header(name)?.trim().parse::<u64>().ok();
    let is_spent = number("x-ratelimit-remaining") == Some(0);
    let is_limited = response.status == 429
        || response.status == 403
            && (is_spent || number("retry-after").is_some() || said.contains("rate limit"));
    if is_limited {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let until_reset =
            number("x-ratelimit-reset").filter(|_| is_spent).map(|it| it.saturating_sub(now));
        // Where it names no time, GitHub asks for a minute.
        let seconds = number("retry-after").or(until_reset).unwrap_or(60).max(1);
        return Err(format!("GitHub's rate limit is reached; try again in {seconds} s").into());
    }
    let advice = match response.status {
        401 => "; check the token in the grant's header",
        403 | 404 | 422 => {
            "; check the settings, and that the token may read the repository's issues"
        }
        _ => "",
    };
    Err(format!("GitHub answered {} ({said}){advice}", response.status).into())
}
