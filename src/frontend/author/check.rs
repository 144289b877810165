//! `proagent plugin check`: tests the contract's six rules on a real folder.

use std::collections::BTreeSet;
use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::Result;
use proagent_base::grant::Grant;
use proagent_base::storage::MIB;
use proagent_base::text::one_line;
use proagent_code::Snapshot;
use serde::Serialize;

use super::scores::{self, Cases, Scores};
use super::warnings::{self, Warning};
use crate::frontend::wording::Reader;
use crate::host::review::{Reply, review};
use crate::host::{Host, Job, Outcome, Permit, SelectedPlugin, Settings, trial_request};
use crate::plugin::sandbox::{Phase, Purpose, Trace};
use crate::plugin::{Request, Retrieval};
use crate::project::Project;

/// Small enough that nearly any real answer has to be cut.
const TIGHT_BUDGETS: [u32; 2] = [1000, 64];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Loads,
    Capabilities,
    Metadata,
    Budget,
    Agreement,
    NoWrites,
}

const RULES: [(Rule, &str); 6] = [
    (Rule::Loads, "it loads"),
    (Rule::Capabilities, "declared capabilities answer"),
    (Rule::Metadata, "metadata is sound"),
    (Rule::Budget, "the budget is kept"),
    (Rule::Agreement, "cold and warm runs agree"),
    (Rule::NoWrites, "nothing tries to write"),
];

pub struct CheckRequest {
    pub spec: String,
    /// Without any, some are made up.
    pub tasks: Vec<String>,
    pub cases: Option<Cases>,
    /// Whether a warning fails the check.
    pub is_strict: bool,
    /// These two hold for this check alone.
    pub settings: Settings,
    pub grant: Option<Grant>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub ok: bool,
    pub framework: String,
    pub tasks: Vec<String>,
    /// With none, the rules on metadata and the budget had nothing to judge.
    pub snippets: usize,
    pub rules: Vec<Verdict>,
    pub warnings: Vec<Warning>,
    /// None without cases, or if the plugin does not load.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<Scores>,
    pub calls: Vec<Usage>,
    pub memory_bytes: u64,
    pub memory_limit_bytes: u64,
    /// The first run, and the first that failed.
    #[serde(skip)]
    pub traces: Vec<Trace>,
}

#[derive(Serialize)]
pub struct Verdict {
    pub rule: Rule,
    pub description: &'static str,
    /// None if an earlier failure kept it from being tested.
    pub ok: Option<bool>,
    pub problems: Vec<String>,
}

/// The most that one export used in any run.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub call: &'static str,
    pub seconds: f64,
    pub seconds_limit: f64,
    pub fuel: u64,
    pub fuel_limit: u64,
}

struct Checker<'a> {
    host: &'a Host,
    selected: SelectedPlugin,
    snapshot: Arc<Snapshot>,
    problems: BTreeSet<(Rule, String)>,
    /// Each with whether its run failed.
    traces: Vec<(Trace, bool)>,
    snippets: usize,
    has_given_tasks: bool,
    warnings: Vec<Warning>,
}

/// How many cases the rules are tried with, where no task is given.
const CASES_AS_TASKS: usize = 4;

pub fn check(host: &Host, request: CheckRequest) -> Result<Report> {
    let CheckRequest { spec, mut tasks, cases, is_strict, settings, grant } = request;
    let project = Project::load(host.root())?;
    let mut selected = host.resolve_user_spec(&host.configured(&project), &spec)?;
    // A search would find each task in the file of cases.
    let snapshot = host.snapshot_without(&project, cases.as_ref().map(|it| it.file.clone()))?;
    selected.permit = grant.map(Permit::typed).or(selected.permit);
    selected.add_settings(&settings);
    let described = host.describe(std::slice::from_ref(&selected), &snapshot).remove(0);
    let framework =
        host.name_of(&selected, described.as_ref().ok().map(|it| it.info.name.as_str()));
    if let Ok(described) = &described {
        // Every run must test the same bytes, and need fetch nothing.
        selected.location = Ok(described.location.clone());
        selected.entry.pin.clone_from(&described.pin);
    }

    let mut checker = Checker {
        host,
        selected,
        snapshot,
        problems: BTreeSet::new(),
        traces: Vec::new(),
        snippets: 0,
        has_given_tasks: !tasks.is_empty(),
        warnings: Vec::new(),
    };
    let mut scores = None;
    match described {
        Ok(described) => {
            let info = described.info;
            if let Some(cases) = cases.as_ref().filter(|_| tasks.is_empty()) {
                tasks.extend(cases.all.iter().take(CASES_AS_TASKS).map(|it| it.query.clone()));
            }
            if tasks.is_empty() {
                // The words of a task come from files, so they must be ones that it may read.
                let shared = checker.selected.permit.as_ref().map(|permit| &permit.grant.shared);
                let shared = shared.map(|it| host.shared_snapshot(&checker.snapshot.view, it));
                tasks =
                    sample_tasks(shared.as_ref().unwrap_or(&checker.snapshot), &info.description);
            }
            if let Err(problem) = described.needs.check() {
                checker.note(Rule::Metadata, format!("its needs cannot be shown: {problem}"));
            }
            for problem in described.problems.iter().filter(|it| !it.code.is_failure()) {
                checker.note(Rule::Metadata, Reader::Person.message(problem));
            }
            if info.name.is_empty() || info.version.is_empty() || info.capabilities.is_empty() {
                checker.note(
                    Rule::Metadata,
                    "`describe` must give a name, a version and a capability",
                );
            }
            checker.test(&tasks, &info.capabilities);
            let Checker { snapshot, selected, .. } = &checker;
            scores = cases.map(|it| scores::score(host, &project, snapshot, selected, &it));
        }
        Err(failure) => {
            // Only a query's run leaves a trace for `--verbose`.
            checker.run(Purpose::Query, trial_request("overview")).ok();
            checker.note(Rule::Loads, explain(&failure));
        }
    }
    let mut report = Report { cases: scores.transpose()?, ..checker.report(framework, tasks) };
    report.ok &= report.cases.as_ref().is_none_or(|cases| cases.ok);
    report.ok &= !is_strict || report.warnings.is_empty();
    Ok(report)
}

fn explain(failure: &Diagnostic) -> String {
    format!("{}: {}", failure.code, Reader::Person.message(failure))
}

/// The plugin's own description, then the name and first words of a few files.
fn sample_tasks(snapshot: &Snapshot, description: &str) -> Vec<String> {
    const FILES: usize = 3;
    let files = &snapshot.view.listing().files;
    let spread = files.iter().rev().step_by(files.len().div_ceil(FILES).max(1));
    let from_files = spread.map(|file| {
        let text = format!(
            "{} {}",
            file.path,
            snapshot.view.text(snapshot.view.find(&file.path)).unwrap_or_default()
        );
        let words =
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| (3..40).contains(&word.len()));
        words.take(8).collect::<Vec<_>>().join(" ")
    });
    let tasks: Vec<_> = [description.to_owned()]
        .into_iter()
        .chain(from_files)
        .filter(|it| !it.is_empty())
        .collect();
    if tasks.is_empty() { vec!["overview".into()] } else { tasks }
}

impl Checker<'_> {
    fn note(&mut self, rule: Rule, problem: impl Into<String>) {
        self.problems.insert((rule, problem.into()));
    }

    fn test(&mut self, tasks: &[String], capabilities: &[String]) {
        for (index, task) in tasks.iter().enumerate() {
            let plain = trial_request(task);
            // One cold run is enough, and may take minutes.
            let first = match self
                .run(if index == 0 { Purpose::ColdQuery } else { Purpose::Query }, plain.clone())
            {
                Ok(first) => first,
                Err((rule, problem)) => return self.note(rule, problem),
            };
            self.snippets += first.snippets.len();
            let repeats =
                [Purpose::Query].into_iter().chain((index == 0).then_some(Purpose::Rediscovery));
            for purpose in repeats {
                // Compared as text, because a NaN is not equal to itself.
                if format!("{:?}", self.run(purpose, plain.clone()).ok())
                    != format!("{:?}", Some(&first))
                {
                    self.note(
                        Rule::Agreement,
                        format!("a later run gave another answer to `{}`", one_line(task, 100)),
                    );
                }
            }
            for capability in capabilities {
                let problem = match self.run(
                    Purpose::Query,
                    Request { capability: Some(capability.clone()), ..plain.clone() },
                ) {
                    Ok(it)
                        if it.snippets.is_empty()
                            && it.warnings.is_empty()
                            && !first.snippets.is_empty() =>
                    {
                        "nothing came back, and no warning says why".into()
                    }
                    Ok(_) => continue,
                    Err((_, problem)) => problem,
                };
                self.note(Rule::Capabilities, format!("`{capability}`: {problem}"));
            }
            for budget in TIGHT_BUDGETS {
                if let Err((_, problem)) =
                    self.run(Purpose::Query, Request { max_bytes: budget, ..plain.clone() })
                {
                    self.note(Rule::Budget, format!("with a budget of {budget} bytes: {problem}"));
                }
            }
            let warning = warnings::about(
                self.host,
                &self.snapshot,
                &self.selected,
                task,
                &first,
                self.has_given_tasks,
            );
            self.warnings.extend(warning);
        }
    }

    /// Runs one query, and notes what its reply breaks. A failure comes with the rule it breaks.
    fn run(&mut self, purpose: Purpose, query: Request) -> Result<Retrieval, (Rule, String)> {
        let budget = query.max_bytes as usize;
        let Outcome { reply, trace, report } = self
            .host
            .start(self.selected.clone(), &self.snapshot, Job::new(query, purpose))
            .finish();
        for path in &trace.refused_writes {
            self.note(
                Rule::NoWrites,
                format!("it tried to write `{path}`; only `/cache` is writable, in `discover`"),
            );
        }
        for failure in &report.requests.notices {
            self.note(Rule::Capabilities, Reader::Person.message(failure));
        }
        let has_loaded = trace.calls.iter().any(|call| call.phase == Phase::Retrieve);
        self.traces.push((trace, reply.outcome.is_err()));
        let retrieval = reply.outcome.map_err(|failure| match failure.code {
            Code::InvalidOutput => (Rule::Budget, explain(&failure)),
            _ => (if has_loaded { Rule::Capabilities } else { Rule::Loads }, explain(&failure)),
        })?;

        if retrieval.snippets.iter().map(|snippet| snippet.text.len()).sum::<usize>() > budget {
            self.note(
                Rule::Budget,
                format!("it returned more than the {budget} bytes of text that it was asked for"),
            );
        }
        self.judge_metadata(&retrieval);
        Ok(retrieval)
    }

    fn judge_metadata(&mut self, retrieval: &Retrieval) {
        for snippet in &retrieval.snippets {
            if snippet.reason.trim().is_empty() || snippet.provenance.is_empty() {
                self.note(Rule::Metadata, "a snippet has no `reason` or no `provenance`");
            }
        }
        let reply = Reply {
            framework: String::new(),
            outcome: Ok(retrieval.clone()),
            ignore_override: self.selected.ignore_override(),
        };
        let answer = review(
            vec![reply],
            &self.snapshot.view,
            u32::MAX as usize,
            self.host.limits().timeout,
            |_, _| Vec::new(),
        )
        .remove(0);
        for notice in answer.diagnostics.iter().filter(|notice| notice.code == Code::InvalidOutput)
        {
            self.note(
                Rule::Metadata,
                format!("the host had to repair a reply: {}", notice.message),
            );
        }
        let admitted = retrieval.snippets.iter().filter(|snippet| snippet.stale).count();
        if answer.snippets.iter().filter(|snippet| snippet.stale).count() > admitted {
            self.note(
                Rule::Metadata,
                "a snippet's text is not in the `lines` that it cites, and it is not marked stale",
            );
        }
    }

    fn report(self, framework: String, tasks: Vec<String>) -> Report {
        let has_answered = self.traces.iter().any(|(_, has_failed)| !has_failed);
        let has_loaded = !self.problems.iter().any(|(rule, _)| *rule == Rule::Loads);
        let verdict = |(rule, words): (Rule, &'static str)| {
            let problems: Vec<String> =
                self.problems.iter().filter(|it| it.0 == rule).map(|it| it.1.clone()).collect();
            let is_judged =
                has_answered || !problems.is_empty() || rule == Rule::Loads && has_loaded;
            Verdict {
                rule,
                description: words,
                ok: is_judged.then_some(problems.is_empty()),
                problems,
            }
        };
        let usage = |phase: Phase| {
            let calls = || {
                self.traces
                    .iter()
                    .flat_map(|(trace, _)| &trace.calls)
                    .filter(|call| call.phase == phase)
            };
            let limits = phase.limits(self.host.limits());
            Some(Usage {
                call: phase.name(),
                seconds: calls().map(|call| call.time).max()?.as_secs_f64(),
                seconds_limit: limits.timeout.as_secs_f64(),
                fuel: calls().map(|call| call.fuel).max()?,
                fuel_limit: limits.fuel,
            })
        };
        let first_failure = self.traces.iter().position(|(_, has_failed)| *has_failed);
        let shown = self
            .traces
            .iter()
            .enumerate()
            .filter(|(index, _)| *index == 0 || Some(*index) == first_failure);
        Report {
            ok: self.problems.is_empty(),
            framework,
            tasks,
            snippets: self.snippets,
            rules: RULES.map(verdict).into(),
            calls: [Phase::Describe, Phase::Discover, Phase::Retrieve]
                .into_iter()
                .filter_map(usage)
                .collect(),
            memory_bytes: self
                .traces
                .iter()
                .map(|(trace, _)| trace.memory_bytes as u64)
                .max()
                .unwrap_or(0),
            memory_limit_bytes: self.host.limits().max_memory_mib.saturating_mul(MIB),
            traces: shown.map(|(_, (trace, _))| trace.clone()).collect(),
            warnings: self.warnings,
            cases: None,
        }
    }
}
