//! The commands that run no plugin, and that stand where a Node script would.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Bench, against_node, git, timed};
use crate::repository;

/// Each turn is a new session, so each reads, fits and injects the doc.
pub fn hook(bench: &Bench) -> Result<()> {
    let project = bench.path("edc");
    fs::create_dir_all(project.join("edc-context/modules"))?;
    git(&project, "init")?;
    git(&project, "commit --allow-empty --message first")?;
    let module = |number| {
        let name = format!("m{number}");
        let rules = json!({"prefixes": [format!("src/m{number}/")], "globs": [format!("tests/**m{number}*")]});
        let doc = "## Section\n\nA line of about eighty characters, which says what the module is for.\n\n";
        fs::write(project.join(format!("edc-context/modules/{name}.md")), doc.repeat(100))?;
        Ok(json!({"name": name, "match": rules}))
    };
    let manifest = json!({
        "sourceCommit": git(&project, "rev-parse HEAD")?.trim(),
        "policy": {"defaultMode": "inject"},
        "modules": (0..6).map(module).collect::<Result<Vec<_>>>()?,
    });
    fs::write(project.join("edc-context/manifest.json"), manifest.to_string())?;
    let mut session = 0;
    against_node("A pre-tool hook that injects an 8 kB doc", "0.1", || {
        session += 1;
        let event = json!({
            "session_id": session.to_string(), "cwd": project, "hook_event_name": "PreToolUse",
            "tool_name": "Edit", "tool_input": {"file_path": "src/m3/a.rs"},
        });
        fs::write(bench.path("event"), event.to_string())?;
        let input = fs::File::open(bench.path("event"))?;
        let (seconds, printed) =
            timed(bench.proagent(&[], &project).args(["hook", "claude"]).stdin(input))?;
        ensure!(printed.len() > 8000, "the hook injected nothing: {printed}");
        Ok(seconds)
    })
}

pub fn validation(bench: &Bench) -> Result<()> {
    let (project, fixtures) =
        (bench.path("adapters"), repository().join("tests/fixtures/project-adapters"));
    fs::create_dir_all(project.join(".coding-agent/adapters/a"))?;
    fs::copy(fixtures.join("adapter.json"), project.join(".coding-agent/adapters/a/adapter.json"))?;
    fs::copy(fixtures.join("skills.json"), project.join(".coding-agent/skills.json"))?;
    against_node("Validating an installed adapter", "0.1", || {
        Ok(timed(bench.proagent(&[], &project).args(["adapters", "validate", "--installation"]))?.0)
    })
}
