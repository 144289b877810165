//! Reads a file of cases: tasks, each with the lines that its answer should show.

use std::path::Path;

use proagent_base::error::{Error, Result};
use proagent_base::limits::MAX_TASK_BYTES;
use proagent_base::storage::{self, MIB};
use proagent_base::text::decode;
use serde::{Deserialize, Serialize};

const MAX_FILE_BYTES: u64 = 16 * MIB;
const MAX_CASES: usize = 10_000;

/// Other keys are left alone, so a benchmark's own file can be used as it is.
#[derive(Deserialize)]
pub struct Case {
    /// Its line in the file.
    #[serde(skip)]
    pub line: usize,
    pub query: String,
    pub spans: Vec<Span>,
    #[serde(default)]
    pub scopes: Vec<String>,
}

/// Lines of one file, counted from 1, with both ends included.
#[derive(Clone, Deserialize, Serialize)]
pub struct Span {
    pub path: String,
    pub first: u32,
    pub last: u32,
}

pub fn read(path: &Path) -> Result<Vec<Case>> {
    let refuse = |problem: &str| {
        Error::invalid_input(format!("cannot use the cases in `{}`: {problem}", path.display()))
            .with_hint(r#"write each on one line, as {"query": "TASK", "spans": [{"path": "a.py", "first": 1, "last": 9}]}"#)
    };
    let bytes =
        storage::read_regular(path, MAX_FILE_BYTES).map_err(|error| match error.kind() {
            std::io::ErrorKind::FileTooLarge => {
                refuse(&format!("the file is over {} MiB", MAX_FILE_BYTES / MIB))
            }
            _ => Error::io("read", path, &error),
        })?;
    let text = decode(bytes).ok_or_else(|| refuse("the file is not text"))?;
    let mut cases = Vec::new();
    for (line, json) in (1..).zip(text.lines()).filter(|(_, json)| !json.trim().is_empty()) {
        let case = parse(json).map_err(|problem| refuse(&format!("line {line}: {problem}")))?;
        cases.push(Case { line, ..case });
        if cases.len() > MAX_CASES {
            return Err(refuse(&format!("there are over {MAX_CASES}")));
        }
    }
    if cases.is_empty() { Err(refuse("there are none")) } else { Ok(cases) }
}

fn parse(json: &str) -> Result<Case, String> {
    let case: Case = serde_json::from_str(json)
        .map_err(|error| error.to_string().replace(" at line 1 column", " at column"))?;
    if case.query.trim().is_empty() || case.query.len() > MAX_TASK_BYTES {
        return Err(format!("`query` must have 1 to {MAX_TASK_BYTES} bytes"));
    } else if case.spans.is_empty() {
        return Err("`spans` is empty".into());
    } else if case.spans.iter().any(|span| span.first == 0 || span.last < span.first) {
        return Err("a span's `first` must be 1 or more, and its `last` no less".into());
    }
    Ok(case)
}
