//! Everything that the command prints. Data goes to stdout and the rest to stderr, and no text,
//! whoever wrote it, can drive the terminal.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use indicatif::ProgressBar;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::text::{is_hazard, without_hazards};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const PATH: Style = AnsiColor::Cyan.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub struct Output {
    pub is_json: bool,
    /// Hidden unless work is slow and stderr is a terminal.
    pub spinner: ProgressBar,
}

/// Text for people. Its styles are dropped on the way out unless that is to a terminal.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, text: &str) {
        self.styled(&[(PLAIN, text)]);
    }

    /// One line, whatever line breaks the parts hold.
    pub fn styled(&mut self, parts: &[(Style, &str)]) {
        for (style, text) in parts {
            let text = without_hazards(text).replace('\n', " ");
            write!(self.0, "{style}{text}{style:#}").expect("a string can grow");
        }
        self.0.push('\n');
    }
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, spinner: ProgressBar::hidden() }
    }

    /// Prints a command's result: `value` as JSON, or the page that `render` writes.
    pub fn data(&self, value: &impl Serialize, render: impl FnOnce(&mut Page)) -> Result<()> {
        self.spinner.finish_and_clear();
        let written = if self.is_json {
            io::stdout().write_all(to_json(value).as_bytes())
        } else {
            let mut page = Page::default();
            render(&mut page);
            // Styles are dropped into a buffer first, or each line would be a write of its own.
            let mut adapted = AutoStream::new(Vec::new(), AutoStream::choice(&io::stdout()));
            adapted
                .write_all(page.0.as_bytes())
                .and_then(|()| io::stdout().write_all(&adapted.into_inner()))
        };
        match written.and_then(|()| io::stdout().flush()) {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(format!("cannot write the output: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub fn aside(&self, style: Style, label: &str, message: &str) {
        let mut page = Page::default();
        page.styled(&[(style, label), (PLAIN, ": "), (PLAIN, message)]);
        // There is nowhere left to report a failure to write here.
        self.spinner.suspend(|| anstream::stderr().write_all(page.0.as_bytes()).ok());
    }

    pub fn note(&self, message: &str) {
        self.aside(BOLD, "note", message);
    }

    pub fn warning(&self, message: &str) {
        self.aside(CAUTION, "warning", message);
    }

    pub fn error(&self, error: &Error) {
        self.aside(BAD, "error", &error.to_string());
        error.hint().iter().for_each(|hint| self.aside(BOLD, "hint", hint));
    }
}

/// serde_json escapes only the first 32 characters. The others can occur only inside strings.
fn to_json(value: &impl Serialize) -> String {
    let mut json = String::new();
    for c in serde_json::to_string_pretty(value).expect("our types always serialise").chars() {
        match is_hazard(c) {
            true => write!(json, "\\u{:04x}", c as u32).expect("a string can grow"),
            false => json.push(c),
        }
    }
    json + "\n"
}
