//! Styled lines of text, for a person's terminal and for a model alike.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use proagent_base::answer::Diagnostic;
use proagent_base::text::without_controls;

use crate::host::{Framework, NeedKind};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const PATH: Style = AnsiColor::Cyan.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Lines in which no text, whoever wrote it, can drive a terminal.
#[derive(Default)]
pub struct TextBuffer(String);

impl TextBuffer {
    pub fn line(&mut self, text: &str) {
        self.styled(&[(PLAIN, text)]);
    }

    /// One line, whatever line breaks the parts hold.
    pub fn styled(&mut self, parts: &[(Style, &str)]) {
        for (style, text) in parts {
            let text = without_controls(text).replace('\n', " ");
            write!(self.0, "{style}{text}{style:#}").expect("a string can grow");
        }
        self.0.push('\n');
    }

    pub fn field(&mut self, label: &str, value: &str) {
        self.styled(&[(DIM, label), (DIM, ": "), (PLAIN, value)]);
    }

    pub fn as_styled(&self) -> &str {
        &self.0
    }

    pub fn to_plain(&self) -> String {
        anstream::adapter::strip_str(&self.0).to_string()
    }
}

pub fn show_framework(out: &mut TextBuffer, framework: &Framework) {
    let wants_network = framework.needs.iter().any(|need| need.kind == NeedKind::Network);
    let standing = match (framework.in_use, framework.applies) {
        (true, true) => "in use",
        (true, false) if framework.remote || wants_network => "in use",
        (true, false) => "in use, but finds none of its files here",
        (false, true) => "applies here",
        (false, false) => "does not apply here",
    };
    let about = format!(
        " {} ({}, {standing})",
        framework.version,
        format!("{:?}", framework.origin).to_lowercase()
    )
    .replace("  ", " ");
    out.styled(&[(BOLD, &framework.name), (PLAIN, &about)]);
    if !framework.description.is_empty() {
        out.line(&format!("  {}", framework.description));
    }
    let capabilities = Some(framework.capabilities.join(", ")).filter(|names| !names.is_empty());
    for (label, value) in [
        ("capabilities", &capabilities),
        ("from", &framework.spec),
        ("commit", &framework.commit),
        ("sha256", &framework.sha256),
    ] {
        if let Some(value) = value {
            out.styled(&[(DIM, &format!("  {label}: ")), (PLAIN, value)]);
        }
    }
    if framework.remote {
        out.styled(&[
            (DIM, "  has: "),
            (PLAIN, "a grant for the network, in place of the project"),
        ]);
    }
    for need in &framework.needs {
        // What is not in use is not missing anything yet.
        let style = if need.met || !framework.in_use { DIM } else { CAUTION };
        out.styled(&[
            (style, if need.met { "  takes: " } else { "  needs: " }),
            (PLAIN, &need.description),
        ]);
        if let Some(command) = &need.command {
            out.styled(&[(DIM, "    given by: "), (PLAIN, command)]);
        }
    }
    show_problems(out, framework);
}

pub fn show_problems(out: &mut TextBuffer, framework: &Framework) {
    for Diagnostic { code, message, .. } in &framework.diagnostics {
        out.styled(&[(BAD, &format!("  {code}")), (PLAIN, ": "), (PLAIN, message)]);
    }
}
