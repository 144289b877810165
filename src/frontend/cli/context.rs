//! `proagent context`, `proagent context frameworks`, and the commands of navigation.

use std::process::ExitCode;

use proagent_base::answer::{Answer, Diagnostic};
use proagent_base::error::Result;
use proagent_base::storage::MIB;

use super::exit_status;
use super::output::Output;
use crate::frontend::page::{Page, is_on_page, is_silent};
use crate::frontend::text_output::{BAD, CAUTION, DIM, show_framework};
use crate::frontend::wording::Reader;
use crate::host::{Host, Query};
use crate::plugin::sandbox::Trace;
use crate::project::Project;

pub fn answer(
    host: &Host,
    query: &Query,
    is_strict: bool,
    is_verbose: bool,
    output: &Output,
) -> Result<ExitCode> {
    let (mut answers, traces): (Vec<Answer>, Vec<Trace>) =
        host.retrieve_traced(query)?.into_iter().unzip();
    for answer in &mut answers {
        Reader::Person.reword(&mut answer.diagnostics);
    }
    output.data(&answers, |out| {
        let mut page = Page::new(out, query.navigation);
        answers.iter().filter(|it| !is_silent(it, &answers)).for_each(|answer| page.show(answer));
    })?;
    for (answer, trace) in answers.iter().zip(&traces) {
        if is_verbose {
            show_trace(output, &answer.framework, trace);
        }
        if !output.is_json && (is_verbose || !is_silent(answer, &answers)) {
            let rest = answer.diagnostics.iter().filter(|it| !is_on_page(query.navigation, it));
            show_diagnostics(output, &answer.framework, &Vec::from_iter(rest.cloned()));
        }
    }
    Ok(exit_status(!is_strict || !answers.iter().any(Answer::failed)))
}

pub fn show_diagnostics(output: &Output, framework: &str, diagnostics: &[Diagnostic]) {
    for Diagnostic { code, message, .. } in diagnostics {
        output.aside(
            if code.is_failure() { BAD } else { CAUTION },
            &code.to_string(),
            &format!("{framework}: {message}"),
        );
    }
}

pub fn show_trace(output: &Output, framework: &str, trace: &Trace) {
    let show = |message: &str| output.aside(DIM, framework, message);
    if trace.was_restored {
        show("took up its saved state, so `discover` did not run; `context --cold` runs it");
    }
    for line in trace.output.lines() {
        show(&format!("| {line}"));
    }
    for line in trace.backtrace.as_deref().unwrap_or_default().lines() {
        show(line);
    }
    for path in &trace.refused_reads {
        show(&format!("was refused reading `{path}`"));
    }
    for path in &trace.refused_writes {
        show(&format!("was refused writing `{path}`"));
    }
    if trace.has_more_refusals {
        show("was refused more paths than are listed");
    }
    for request in &trace.requests {
        show(request);
    }
    for call in &trace.calls {
        show(&format!("`{}` took {:.1?} and {} fuel", call.phase.name(), call.time, call.fuel));
    }
    show(&format!("used {:.1} MiB of memory", trace.memory_bytes as f64 / MIB as f64));
}

pub fn frameworks(host: &Host, specs: &[String], output: &Output) -> Result<()> {
    let frameworks = match specs {
        [] => host.frameworks()?,
        specs => host.patient().frameworks_named(&Project::load(host.root())?, specs)?,
    };
    let frameworks = Reader::Person.reword_frameworks(frameworks);
    output.data(&frameworks, |out| {
        for framework in &frameworks {
            show_framework(out, framework);
        }
    })
}
