//! Everything that the command prints. Data goes to stdout and the rest to stderr, and no text,
//! whoever wrote it, can drive the terminal.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstream::AutoStream;
use anstyle::Style;
use indicatif::ProgressBar;
use proagent_base::error::{Error, Result};
use proagent_base::text::is_unsafe_control;
use serde::Serialize;

use crate::frontend::text_output::{BAD, BOLD, CAUTION, PLAIN, TextBuffer};
use crate::frontend::wording::Reader;

pub struct Output {
    pub is_json: bool,
    /// Hidden unless work is slow and stderr is a terminal.
    pub spinner: ProgressBar,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, spinner: ProgressBar::hidden() }
    }

    /// Prints a command's result: `value` as JSON, or the page that `render` writes.
    pub fn data(&self, value: &impl Serialize, render: impl FnOnce(&mut TextBuffer)) -> Result<()> {
        self.spinner.finish_and_clear();
        let written = if self.is_json {
            io::stdout().write_all(to_json(value).as_bytes())
        } else {
            let mut out = TextBuffer::default();
            render(&mut out);
            // Styles are dropped into a buffer first, or each line would be a write of its own.
            let mut adapted = AutoStream::new(Vec::new(), AutoStream::choice(&io::stdout()));
            adapted
                .write_all(out.as_styled().as_bytes())
                .and_then(|()| io::stdout().write_all(&adapted.into_inner()))
        };
        quiet_if_closed(written.and_then(|()| io::stdout().flush()))
    }

    /// A line on stderr whose exact words others depend on.
    pub fn verbatim(&self, line: &str) {
        writeln!(io::stderr(), "{line}").ok();
    }

    pub fn aside(&self, style: Style, label: &str, message: &str) {
        let mut out = TextBuffer::default();
        out.styled(&[(style, label), (PLAIN, ": "), (PLAIN, message)]);
        // There is nowhere left to report a failure to write here.
        self.spinner.suspend(|| anstream::stderr().write_all(out.as_styled().as_bytes()).ok());
    }

    pub fn note(&self, message: &str) {
        self.aside(BOLD, "note", message);
    }

    pub fn warning(&self, message: &str) {
        self.aside(CAUTION, "warning", message);
    }

    pub fn error(&self, error: &Error) {
        self.aside(BAD, "error", &error.to_string());
        if let Some(hint) = Reader::Person.hint(error) {
            self.aside(BOLD, "hint", &hint);
        }
    }
}

/// A reader that has gone, such as `head`, has all that it wants.
pub fn quiet_if_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::system("write the output", &error))
        }
        _ => Ok(()),
    }
}

/// serde_json escapes only the first 32 characters. The others can occur only inside strings.
fn to_json(value: &impl Serialize) -> String {
    let mut json = String::new();
    for c in serde_json::to_string_pretty(value).expect("our types always serialise").chars() {
        if is_unsafe_control(c) {
            write!(json, "\\u{:04x}", c as u32).expect("a string can grow");
        } else {
            json.push(c);
        }
    }
    json + "\n"
}
