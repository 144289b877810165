//! `proagent adapters validate`, and the adapters' part of `proagent status`.

use std::path::Path;
use std::process::ExitCode;

use proagent_adapters::{Adapter, Report};
use proagent_base::error::Result;
use proagent_base::text::count;
use serde_json::{Value, json};

use super::exit_status;
use super::output::Output;
use crate::frontend::text_output::{BAD, BOLD, GOOD, PLAIN, TextBuffer};
use crate::host::bounding_paths;

pub fn validate(root: &Path, is_installation: bool, output: &Output) -> Result<ExitCode> {
    let report = if is_installation {
        proagent_adapters::validate_installation(root)
    } else {
        proagent_adapters::validate(root)
    };
    output.data(&report, |out| {
        show_problems(out, &report);
        let (style, verdict) = if report.ok { (GOOD, "valid") } else { (BAD, "invalid") };
        let counts = match (report.accepted, report.rejected) {
            (0, 0) if report.ok => "0 adapters discovered".into(),
            (accepted, rejected) => {
                format!("{} accepted, {rejected} rejected", count(accepted, "adapter"))
            }
        };
        out.styled(&[(style, verdict), (PLAIN, ": "), (PLAIN, &counts)]);
    })?;
    Ok(exit_status(report.ok))
}

fn show_problems(out: &mut TextBuffer, report: &Report) {
    // One fault may have several codes.
    for fault in report.problems.chunk_by(|a, b| a.file == b.file && a.message == b.message) {
        let codes = Vec::from_iter(fault.iter().map(|problem| problem.code)).join(", ");
        out.styled(&[
            (BAD, &codes),
            (PLAIN, &format!(": {}: {}", fault[0].file, fault[0].message)),
        ]);
    }
}

pub fn status_json(adapters: &Result<Vec<Adapter>, Report>) -> Value {
    match adapters {
        Ok(adapters) => json!({"ok": true, "adapters": adapters, "problems": []}),
        Err(report) => json!({"ok": false, "adapters": [], "problems": report.problems}),
    }
}

pub fn show_status(out: &mut TextBuffer, adapters: &Result<Vec<Adapter>, Report>) {
    match adapters {
        Ok(adapters) => {
            for adapter in adapters {
                show_adapter(out, adapter);
            }
        }
        Err(report) => {
            out.line("");
            out.line(
                "The project's adapters are invalid, so queries need `--no-project-adapters`:",
            );
            show_problems(out, report);
        }
    }
}

fn show_adapter(out: &mut TextBuffer, adapter: &Adapter) {
    out.line("");
    out.styled(&[(BOLD, &adapter.id), (PLAIN, &format!(" (project adapter, {})", adapter.file))]);
    for (label, items) in [
        ("  skills", &adapter.skills[..]),
        ("  hides", &adapter.ignored_paths),
        ("  bounds reading to", bounding_paths(adapter)),
        ("  prefers", &adapter.documentation_precedence),
        ("  requires evidence", &adapter.required_evidence),
    ] {
        if !items.is_empty() {
            out.field(label, &items.join(", "));
        }
    }
    let paths = adapter.ignored_paths.iter().chain(bounding_paths(adapter));
    for path in paths.filter(|path| path.contains(['*', '?'])) {
        out.field("  warning", &format!("`{path}` is taken literally, and not as a glob"));
    }
    for approval in &adapter.approval_requirements {
        out.field("  requires approval", &format!("{} ({})", approval.operation, approval.reason));
    }
}
