//! `proagent context` and `proagent context frameworks`.

use std::process::ExitCode;

use super::output::{BAD, BOLD, CAUTION, DIM, Output, PATH, PLAIN, Page};
use crate::answer::{Answer, Diagnostic, Snippet};
use crate::error::Result;
use crate::host::{Framework, Host, Query};
use crate::project::Project;
use crate::sandbox::Trace;
use crate::storage::MIB;
use crate::text::count;

pub fn answer(
    host: &Host,
    query: &Query,
    is_strict: bool,
    is_verbose: bool,
    output: &Output,
) -> Result<ExitCode> {
    let (answers, traces): (Vec<Answer>, Vec<Trace>) =
        host.retrieve_traced(query)?.into_iter().unzip();
    output.data(&answers, |page| {
        for (index, answer) in answers.iter().enumerate() {
            if index > 0 {
                page.line("");
            }
            show_answer(page, answer);
        }
    })?;
    for (answer, trace) in answers.iter().zip(&traces) {
        if is_verbose {
            show_trace(output, &answer.framework, trace);
        }
        if !output.is_json {
            show_diagnostics(output, &answer.framework, &answer.diagnostics);
        }
    }
    Ok(if is_strict && answers.iter().any(Answer::failed) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn show_answer(page: &mut Page, answer: &Answer) {
    let summary = match answer.failed() {
        true => "failed".into(),
        false => format!(
            "{}, {}",
            count(answer.snippets.len(), "snippet"),
            count(answer.total_bytes, "byte")
        ),
    };
    let truncated = if answer.truncated { ", truncated" } else { "" };
    page.styled(&[(BOLD, &answer.framework), (PLAIN, &format!(": {summary}{truncated}"))]);
    answer.snippets.iter().for_each(|snippet| show_snippet(page, snippet));
}

/// Every line of text has a margin, so that none can pass for a heading of ours.
fn show_snippet(page: &mut Page, snippet: &Snippet) {
    let lines = match snippet.lines {
        Some([first, last]) if first == last => format!(":{first}"),
        Some([first, last]) => format!(":{first}-{last}"),
        None => String::new(),
    };
    let about = format!("  {:.0}%  {}", snippet.confidence * 100.0, snippet.reason);
    let stale = if snippet.stale { "  [stale]" } else { "" };
    page.line("");
    page.styled(&[
        (PATH, &snippet.path),
        (PATH, &lines),
        (CAUTION, stale),
        (DIM, about.trim_end()),
    ]);
    for line in snippet.text.lines() {
        page.styled(&[(DIM, if line.is_empty() { "|" } else { "| " }), (PLAIN, line)]);
    }
}

pub fn show_diagnostics(output: &Output, framework: &str, diagnostics: &[Diagnostic]) {
    for Diagnostic { code, message } in diagnostics {
        output.aside(
            if code.is_failure() { BAD } else { CAUTION },
            &code.to_string(),
            &format!("{framework}: {message}"),
        );
    }
}

pub fn show_trace(output: &Output, framework: &str, trace: &Trace) {
    let show = |message: &str| output.aside(DIM, framework, message);
    trace.output.lines().for_each(|line| show(&format!("| {line}")));
    trace.backtrace.iter().flat_map(|backtrace| backtrace.lines()).for_each(show);
    trace.refused_reads.iter().for_each(|path| show(&format!("was refused reading `{path}`")));
    trace.refused_writes.iter().for_each(|path| show(&format!("was refused writing `{path}`")));
    for call in &trace.calls {
        show(&format!("`{}` took {:.1?} and {} fuel", call.phase.name(), call.time, call.fuel));
    }
    show(&format!("used {:.1} MiB of memory", trace.memory_bytes as f64 / MIB as f64));
}

pub fn frameworks(host: &Host, specs: &[String], output: &Output) -> Result<()> {
    let frameworks = match specs {
        [] => host.frameworks()?,
        specs => host.frameworks_named(&Project::load(host.root())?, specs)?,
    };
    output.data(&frameworks, |page| {
        frameworks.iter().for_each(|framework| show_framework(page, framework))
    })
}

pub fn show_framework(page: &mut Page, framework: &Framework) {
    let standing = match (framework.in_use, framework.applies) {
        (true, true) => "in use",
        (true, false) => "in use, but finds none of its files here",
        (false, true) => "applies here",
        (false, false) => "does not apply here",
    };
    let about =
        format!(" {} ({}, {standing})", framework.version, framework.origin).replace("  ", " ");
    page.styled(&[(BOLD, &framework.name), (PLAIN, &about)]);
    if !framework.description.is_empty() {
        page.line(&format!("  {}", framework.description));
    }
    let capabilities = Some(framework.capabilities.join(", ")).filter(|names| !names.is_empty());
    for (label, value) in [
        ("capabilities", &capabilities),
        ("from", &framework.module),
        ("commit", &framework.commit),
    ] {
        value
            .iter()
            .for_each(|value| page.styled(&[(DIM, &format!("  {label}: ")), (PLAIN, value)]));
    }
    for Diagnostic { code, message } in &framework.diagnostics {
        page.styled(&[(BAD, &format!("  {code}")), (PLAIN, ": "), (PLAIN, message)]);
    }
}
