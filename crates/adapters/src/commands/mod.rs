//! The format's policy on the commands that a manifest names.
//!
//! It is a lint, not a sandbox: `sed -i` passes. The rules compare words rather than use regular
//! expressions, since most manifests have commands and every query of their project checks them.

mod allowed;
mod forbidden;
mod shell;
mod words;

/// A command line, cut into the simple commands that it chains.
pub struct Command {
    /// The simple commands, with single spaces between their tokens.
    segments: Vec<String>,
    syntax_complaint: Option<&'static str>,
}

impl Command {
    pub fn parse(line: &str) -> Self {
        let line = shell::fill_placeholders(line.trim());
        let (segments, has_open_quote) = shell::split(&line);
        let syntax_complaint = if has_open_quote {
            Some("has an open quote: close it")
        } else if segments.is_empty() {
            Some("is empty: give a command")
        } else {
            shell::complaint(&words::single_spaced(&line))
        };
        Self { segments, syntax_complaint }
    }

    /// What the first segment runs.
    pub fn program(&self) -> &str {
        self.segments.first().map_or("", |segment| shell::program(segment))
    }

    /// Why the command is unsafe, and what to do about it.
    pub fn complaint(&self) -> Option<&'static str> {
        let unknown = "is not known to be read-only: use an inspection such as `rg` or `git \
                       status`, or a check such as `npm test`";
        let of_segment = |segment: &String| {
            forbidden::complaint(segment).or_else(|| (!allowed::fits(segment)).then_some(unknown))
        };
        self.syntax_complaint.or_else(|| self.segments.iter().find_map(of_segment))
    }
}

/// Why a line is not a safe way to ask what is running.
pub fn status_complaint(line: &str) -> Option<&'static str> {
    let start = words::single_spaced(line);
    let asks_for_status = allowed::is_manager_status(&start)
        || words::starts_with_word(&start, &["ps", "pgrep", "ss"]);
    if !asks_for_status || line.starts_with(char::is_whitespace) {
        return Some(
            "must begin with `systemctl status`, `systemctl --user status`, `pm2 list`, `pm2 \
             status`, `docker ps`, `docker inspect`, `ps`, `pgrep` or `ss`",
        );
    }
    Command::parse(line).complaint()
}
