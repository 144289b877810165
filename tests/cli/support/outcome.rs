//! How a command ended, and ways to read its JSON.

use std::process::{Command, Output};

use serde_json::Value;

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self
    }

    /// Exit status 1, nothing on stdout, and `cause` on stderr.
    #[track_caller]
    pub fn fails_with(self, cause: &str) -> Self {
        assert!(self.status == Some(1) && self.stdout.is_empty(), "{self:#?}");
        super::assert_has(&self.stderr, cause);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().stdout).unwrap()
    }
}

fn column(answer: &Value, list: &str, key: &str) -> Vec<String> {
    answer[list].as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().into()).collect()
}

pub fn paths(answer: &Value) -> Vec<String> {
    column(answer, "snippets", "path")
}

pub fn texts(answer: &Value) -> Vec<String> {
    column(answer, "snippets", "text")
}

pub fn codes(answer: &Value) -> Vec<String> {
    column(answer, "diagnostics", "code")
}

pub fn messages(answer: &Value) -> String {
    column(answer, "diagnostics", "message").join("\n")
}
