//! `proagent plugin new` and `proagent plugin check`.

use std::path::PathBuf;
use std::process::ExitCode;

use proagent_base::error::{Error, Result};
use proagent_base::storage::{MIB, canonical_or_planned};
use proagent_base::text::{count, one_line};
use serde_json::json;

use super::author_args::CheckArgs;
use super::context::show_trace;
use super::output::Output;
use crate::frontend::author::{self, Cases, CheckRequest, Language, Report, Scores};
use crate::frontend::text_output::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, TextBuffer};
use crate::host::Host;

pub fn new(name: &str, language: Language, output: &Output) -> Result<()> {
    let files = author::scaffold(name, language)?;
    output.data(&json!({"path": name, "files": files}), |out| {
        out.line(&format!("Created `{name}`. Its README.md says how to test, build and use it."));
        if gix::discover(name).is_err() {
            out.line("Run `git init` in it, so that plugins skip its build folders.");
        }
    })
}

pub fn check(host: &Host, args: &CheckArgs, is_verbose: bool, output: &Output) -> Result<ExitCode> {
    let read_cases = |file: &PathBuf| {
        let all = author::read_cases(file)?;
        let file = canonical_or_planned(&host.working_folder().join(file));
        Ok::<_, Error>(Cases { file, all, max_bytes: args.max_bytes, min_hit: args.min_hit })
    };
    let request = CheckRequest {
        spec: args.spec.clone(),
        tasks: args.tasks.clone(),
        cases: args.cases.as_ref().map(read_cases).transpose()?,
        is_strict: args.strict,
        settings: args.settings.to_settings(1)?,
        grant: args.grant.to_request(1)?.map(|typed| typed.resolve(host)).transpose()?,
    };
    let report = author::check(host, request)?;
    output.data(&report, |out| show_report(out, &report))?;
    for trace in report.traces.iter().filter(|_| is_verbose) {
        show_trace(output, &report.framework, trace);
    }
    if report.ok && report.snippets == 0 {
        output.warning("no task got a snippet, so little was tested; give one that it answers with `--task TEXT`");
    }
    if report.ok {
        return Ok(ExitCode::SUCCESS);
    }
    for failure in failures(&report, args.strict) {
        output.aside(BAD, "error", &failure);
    }
    Ok(ExitCode::FAILURE)
}

fn failures(report: &Report, is_strict: bool) -> Vec<String> {
    let mut failures = Vec::new();
    let broken: Vec<&str> =
        report.rules.iter().filter(|it| it.ok == Some(false)).map(|it| it.description).collect();
    if !broken.is_empty() {
        failures.push(format!("{} broken: {}", count(broken.len(), "rule"), broken.join("; ")));
    }
    if is_strict && !report.warnings.is_empty() {
        failures.push(format!("{}, under `--strict`", count(report.warnings.len(), "warning")));
    }
    if let Some(Scores { ok: false, results, .. }) = &report.cases {
        let misses = results.iter().filter(|it| it.score.hit == 0.0).count();
        let cases = count(results.len(), "case");
        failures.push(format!(
            "{misses} of {cases} missed; use `--min-hit SHARE` to allow some misses"
        ));
    }
    failures
}

fn show_report(out: &mut TextBuffer, report: &Report) {
    let extent =
        format!(": {}, {}", count(report.tasks.len(), "task"), count(report.snippets, "snippet"));
    out.styled(&[(BOLD, &report.framework), (PLAIN, &extent)]);
    for verdict in &report.rules {
        let (style, mark) = match verdict.ok {
            Some(true) => (GOOD, "ok      "),
            Some(false) => (BAD, "broken  "),
            None => (DIM, "untested"),
        };
        out.styled(&[(PLAIN, "  "), (style, mark), (PLAIN, " "), (PLAIN, verdict.description)]);
        for problem in &verdict.problems {
            out.line(&format!("           - {problem}"));
        }
    }
    for warning in &report.warnings {
        out.styled(&[
            (PLAIN, "  "),
            (CAUTION, "warning "),
            (PLAIN, " "),
            (PLAIN, &warning.message),
        ]);
    }
    out.line("");
    for usage in &report.calls {
        let time = format!("time {:.3} s of {} s", usage.seconds, usage.seconds_limit);
        let fuel = format!("fuel {:.1e} of {:.1e}", usage.fuel as f64, usage.fuel_limit as f64);
        out.line(&format!("  {:<8} {time}, {fuel}", usage.call));
    }
    let used = report.memory_bytes as f64 / MIB as f64;
    let limit = report.memory_limit_bytes / MIB;
    out.line(&format!("  memory   {used:.1} MiB of {limit} MiB"));
    if let Some(scores) = &report.cases {
        show_scores(out, scores);
    }
}

fn show_scores(out: &mut TextBuffer, Scores { mean, results, .. }: &Scores) {
    let figures = format!(
        ": file@5 {:.3}, hit {:.3}, recall {:.3}, lines {:.3}, {:.0} bytes",
        mean.file_at_5, mean.hit, mean.recall, mean.lines, mean.bytes
    );
    out.line("");
    out.styled(&[(BOLD, &count(results.len(), "case")), (PLAIN, &figures)]);
    for result in results.iter().filter(|it| !it.missed.is_empty()) {
        let (style, mark) =
            if result.score.hit == 0.0 { (BAD, "missed  ") } else { (CAUTION, "in part ") };
        let case = format!(" line {}: {}", result.line, one_line(&result.query, 80));
        out.styled(&[(PLAIN, "  "), (style, mark), (PLAIN, &case)]);
        let missed = result.missed.iter().map(|it| format!("{}:{}-{}", it.path, it.first, it.last));
        let shown =
            if result.shown.is_empty() { "nothing".into() } else { result.shown.join(", ") };
        let places =
            [format!("lacks {}", Vec::from_iter(missed).join(", ")), format!("shows {shown}")];
        for detail in places.iter().chain(&result.notes) {
            out.line(&format!("           - {}", one_line(detail, 1000)));
        }
    }
}
