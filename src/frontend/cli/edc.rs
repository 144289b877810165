//! `proagent edc classify`, `status` and `doctor`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use proagent_base::error::{Error, Result};
use proagent_base::storage;
use proagent_base::text::{Decoded, count, decode};
use proagent_edc::{Classifier, MANIFEST, Manifest};

use super::exit_status;
use super::output::Output;
use crate::edc::{self, Docs, MAX_FILE_BYTES};
use crate::frontend::text_output::{BAD, CAUTION, GOOD, PLAIN};

/// EDC's own classifier exits with this for wrong usage and for a manifest that it cannot read.
pub const USAGE: u8 = 64;

/// A text report shows this many problems of each kind.
const MAX_EXAMPLES: usize = 20;

pub fn classify(path: &Path, ignored: &[String], output: &Output) -> Result<ExitCode> {
    let manifest = match read_manifest(path) {
        Ok(manifest) => manifest,
        Err(error) => {
            output.error(&error);
            return Ok(USAGE.into());
        }
    };
    let classifier = Classifier::new(&manifest, ignored).map_err(Error::invalid_input)?;
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).map_err(|error| Error::system("read the paths", &error))?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    let written = (Decoded::new(&input).text.lines())
        .filter(|path| !path.is_empty())
        .try_for_each(|path| writeln!(stdout, "{path}\t{}", classifier.classify(path)));
    super::output::quiet_if_closed(written.and_then(|()| stdout.flush()))?;
    Ok(ExitCode::SUCCESS)
}

/// The user named it, so it may be a pipe.
fn read_manifest(path: &Path) -> Result<Manifest> {
    let bytes = File::open(path).and_then(|file| storage::read_bounded(file, 0, MAX_FILE_BYTES));
    let text = decode(bytes.map_err(|error| Error::io("read", path, &error))?).unwrap_or_default();
    Manifest::parse(&text)
        .map_err(|it| Error::invalid_input(it.replace(MANIFEST, &path.to_string_lossy())))
}

pub fn status(docs: &Docs, is_strict: bool, output: &Output) -> Result<ExitCode> {
    let status = edc::status(docs);
    output.data(&status, |out| {
        match &status.message {
            Some(message) => {
                out.styled(&[(CAUTION, status.state), (PLAIN, ": "), (PLAIN, message)])
            }
            None => {
                out.styled(&[(GOOD, status.state), (PLAIN, ": built from the checked-out commit")])
            }
        }
        if let Some(mode) = status.mode {
            out.field("mode", mode.name());
        }
        for (name, path) in &status.reports {
            out.field(&format!("{name} report"), path.as_str().unwrap_or("not a path"));
        }
    })?;
    Ok(exit_status(!is_strict || status.state == "fresh"))
}

pub fn doctor(docs: &Docs, ignored: &[String], output: &Output) -> Result<ExitCode> {
    let checkup = edc::doctor(docs, ignored);
    output.data(&checkup, |out| {
        let mut kinds = indexmap::IndexMap::<_, Vec<_>>::new();
        for it in &checkup.problems {
            kinds.entry(it.code).or_default().push(&it.message);
        }
        for (code, messages) in kinds {
            let more = messages.len().checked_sub(MAX_EXAMPLES).filter(|more| *more > 0);
            let more = more.map(|more| format!("and {more} more, which `--json` lists"));
            for message in messages.into_iter().take(MAX_EXAMPLES).chain(&more) {
                out.styled(&[(BAD, code), (PLAIN, ": "), (PLAIN, message)]);
            }
        }
        out.line(&format!("Found {}", count(checkup.problems.len(), "problem")));
    })?;
    Ok(exit_status(checkup.ok))
}
