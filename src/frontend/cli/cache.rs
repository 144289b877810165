//! `proagent cache`.

use std::path::PathBuf;
use std::process::ExitCode;

use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, Cache, MIB};
use proagent_base::text::count;
use serde_json::json;

use super::context::show_diagnostics;
use super::exit_status;
use super::output::Output;
use crate::frontend::wording::Reader;
use crate::host::Host;

pub fn dir(output: &Output) -> Result<()> {
    let shown = folder()?.display().to_string();
    output.data(&json!({"path": shown}), |out| out.line(&shown))
}

pub fn clean(output: &Output) -> Result<()> {
    let folder = folder()?;
    let freed = Cache::clean().map_err(|error| Error::io("clean", &folder, &error))?;
    let shown = folder.display().to_string();
    let summary = format!("Removed {:.1} MiB from {shown}", freed as f64 / MIB as f64);
    output.data(&json!({"path": shown, "removedBytes": freed}), |out| out.line(&summary))
}

/// Fails if a framework does, or if the cache cannot keep the work.
pub fn warm(host: &Host, only_accepted: bool, output: &Output) -> Result<ExitCode> {
    let mut warmed = host.warm(only_accepted)?;
    for framework in &mut warmed.frameworks {
        Reader::Person.reword(&mut framework.diagnostics);
    }
    output.data(&warmed, |out| {
        out.line(&format!("Indexed {}", count(warmed.files, "file")));
        for framework in &warmed.frameworks {
            out.field(&framework.name, if framework.ready { "ready" } else { "failed" });
        }
    })?;
    for framework in warmed.frameworks.iter().filter(|_| !output.is_json) {
        show_diagnostics(output, &framework.name, &framework.diagnostics);
    }
    Ok(exit_status(warmed.frameworks.iter().all(|it| it.ready) && host.warnings().is_empty()))
}

fn folder() -> Result<PathBuf> {
    storage::cache_folder().ok_or_else(|| {
        Error::system("place the cache", &std::io::Error::other("there is no home folder"))
            .with_hint("set PROAGENT_CACHE_DIR")
    })
}
