//! Runs what people come to proagent for, with a build that the tests cannot reach: one that was
//! installed from a package, or one for another system.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{output, repository};

const SCRIPT: &str = "import fs from 'node:fs';\n\
    export default { name: 'listing', retrieve: () =>\n\
    ({ snippets: [{ path: 'listing:src', confidence: 1, text: `src holds ${fs.readdirSync('src')}` }] }) };";

const FILES: [(&str, &str); 5] = [
    ("src/billing.py", "def settle_invoice(invoice):\n    return invoice.total\n"),
    ("src/jobs.py", "def nightly(invoice):\n    settle_invoice(invoice)\n"),
    ("src/.env", "INVOICE_KEY=hunter2\n"),
    ("docs/failover.md", "# Database failover\n\nPromote the replica.\n"),
    ("listing.mjs", SCRIPT),
];

/// Each command, and a part of what it must print.
const STEPS: [(&str, &str); 6] = [
    ("context --strict settle_invoice", "return invoice.total"),
    ("references --strict settle_invoice", "src/jobs.py"),
    ("status --why src/.env", "is hidden"),
    ("init --context-framework ./plugin.wasm", "runbooks"),
    ("context --strict database failover", "Promote the replica."),
    ("context --strict --context-framework ./listing.mjs files", "src holds billing.py,jobs.py"),
];

/// Makes a small project in `folder`, and runs the steps there. `start` gives the command that starts
/// proagent, and `build` says which one that is.
pub fn check(build: &str, folder: &Path, start: &dyn Fn() -> Command) -> Result<()> {
    let project = folder.join("project");
    for (path, text) in FILES {
        fs::create_dir_all(project.join(path).with_file_name(""))?;
        fs::write(project.join(path), text)?;
    }
    fs::copy(repository().join("tests/guests/runbooks.wasm"), project.join("plugin.wasm"))?;

    for (line, wanted) in STEPS {
        let mut command = start();
        command.current_dir(&project).args(line.split(' '));
        command.env("PROAGENT_CACHE_DIR", folder.join("cache"));
        command.env("PROAGENT_STATE_DIR", folder.join("state"));
        let printed = output(&mut command).with_context(|| format!("{build}: `{line}`"))?;
        ensure!(printed.contains(wanted), "{build}: `{line}` lacks `{wanted}`:\n{printed}");
    }
    println!("ok: {build}");
    Ok(())
}
