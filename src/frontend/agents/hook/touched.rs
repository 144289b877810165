//! The paths that a tool call touches.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::shell;
use crate::storage::{canonical_or_planned, path_below};

/// Each costs a look at the disk, and a command may hold a whole file.
pub const MAX_PATHS: usize = 500;

const PATCH_HEADERS: [&str; 4] =
    ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

pub struct Touched {
    pub path: PathBuf,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    File,
    /// A word in a command that only looks like a path, as `origin/main` does.
    Guess,
    /// A folder, or a path in a message or a script. It can earn a doc, but never a denial.
    Mention,
}

/// None for a tool that is not guarded. `current` is where relative paths start.
pub fn by(event: &Value, current: &Path) -> Option<Vec<Touched>> {
    let input = &event["tool_input"];
    let file = |path: &str| Touched::at(current.join(path), Certainty::File);
    let command = match &input["command"] {
        Value::Array(words) => Vec::from_iter(words.iter().filter_map(Value::as_str)).join(" "),
        command => command.as_str().unwrap_or_default().into(),
    };
    match event["tool_name"].as_str()?.to_lowercase().as_str() {
        "edit" | "multiedit" | "write" | "notebookedit" => {
            let paths = ["file_path", "notebook_path"].iter().filter_map(|key| input[key].as_str());
            Some(paths.map(file).collect())
        }
        "apply_patch" => Some(patched(&command).take(MAX_PATHS).map(file).collect()),
        "bash" | "powershell" => {
            let named = hinted(&command).take(MAX_PATHS).map(file);
            Some(named.chain(shell::paths(&command, current)).collect())
        }
        _ => None,
    }
}

pub fn patched(patch: &str) -> impl Iterator<Item = &str> {
    let path = |line| PATCH_HEADERS.iter().find_map(|header| str::strip_prefix(line, header));
    patch.lines().filter_map(path).map(str::trim)
}

/// EDC lets a command name its files in comments.
fn hinted(command: &str) -> impl Iterator<Item = &str> {
    let comments = command.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    comments.filter_map(|text| text.trim_start().strip_prefix("edc-context-path:")).map(str::trim)
}

impl Touched {
    pub fn at(path: PathBuf, certainty: Certainty) -> Self {
        let typed = path.to_string_lossy();
        let is_from_windows = typed.contains('\\') && !path.exists();
        Self {
            path: if is_from_windows { typed.replace('\\', "/").into() } else { path },
            certainty,
        }
    }

    /// The real path from `root`, with a final slash for a folder. None if it is not below it.
    pub fn relative_to(&self, root: &Path) -> Option<String> {
        let mut real = PathBuf::new();
        for part in canonical_or_planned(&self.path).components() {
            match part {
                Component::ParentDir => drop(real.pop()),
                part => real.push(part),
            }
        }
        let path = path_below(root, &real)?;
        (!path.is_empty()).then(|| if real.is_dir() { path + "/" } else { path })
    }
}
