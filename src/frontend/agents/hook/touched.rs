//! The paths that a tool call touches.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use memchr::memmem;
use proagent_base::storage::{canonical_or_planned, path_below};
use proagent_view::MAX_PATH_BYTES;
use serde_json::Value;

use super::shell;

/// The most paths that are taken from a patch, from a command's comments, or from its words. Each
/// costs a look at the disk, and a command may hold a whole file.
pub const MAX_PATHS: usize = 500;

/// The most names in all the paths of one call. Resolving and routing take time for each.
const MAX_NAMES: usize = 20_000;

const PATCH_HEADERS: [&str; 4] =
    ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// A path that a call names, as it spells it.
pub struct Touched {
    pub path: PathBuf,
    pub certainty: Certainty,
}

/// How sure it is that a call reads or writes a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    /// A file that exists, or that the call would create.
    File,
    /// A word in a command that only looks like a path, as `origin/main` does.
    Guess,
    /// A folder, or a path in a message or a script. It can earn a doc, but never a denial.
    Mention,
}

/// The paths that the call in `event` touches, or none for a tool that is not guarded. `current`
/// is where relative paths start.
pub fn by(event: &Value, current: &Path) -> Option<Vec<Touched>> {
    let input = &event["tool_input"];
    let file = |path: &str| Some(Touched::at(join(current, path)?, Certainty::File));
    let touched = match event["tool_name"].as_str()?.to_lowercase().as_str() {
        // With some models, Copilot CLI's edit is a bare patch.
        "edit" if let Some(patch) = input.as_str() => {
            patched(patch).take(MAX_PATHS).filter_map(file).collect()
        }
        "edit"
        | "multiedit"
        | "write"
        | "notebookedit"
        | "create_file"
        | "replace_string_in_file" => {
            // Copilot CLI and VS Code run Claude Code's hooks too, with names of their own.
            let keys = ["file_path", "notebook_path", "path", "filePath"];
            let paths = keys.iter().filter_map(|key| input[key].as_str());
            paths.filter_map(file).collect()
        }
        "apply_patch" => patched(&command(input)).take(MAX_PATHS).filter_map(file).collect(),
        "bash" | "powershell" => {
            let command = command(input);
            let named = hinted(&command).take(MAX_PATHS).filter_map(file);
            named.chain(shell::paths(&command, current)).collect()
        }
        _ => return None,
    };
    Some(within_name_limit(touched))
}

/// A tool's command, which an agent gives as one string or as a list of words.
fn command(input: &Value) -> Cow<'_, str> {
    match &input["command"] {
        Value::Array(words) => {
            words.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ").into()
        }
        command => command.as_str().unwrap_or_default().into(),
    }
}

/// Leaves out the paths that would exceed [`MAX_NAMES`]. One path may take at most half of what is
/// left, so that deep ones leave room for the others.
fn within_name_limit(all: Vec<Touched>) -> Vec<Touched> {
    let mut names_left = MAX_NAMES;
    let mut kept = Vec::new();
    for touched in all {
        let names = count_names(&touched.path);
        if names <= names_left / 2 {
            names_left -= names;
            kept.push(touched);
        }
    }
    kept
}

/// The number of names that the system looks up for `path`. Unlike [`Path::components`], this
/// counts each `.`.
pub fn count_names(path: &Path) -> usize {
    let bytes = path.as_os_str().as_encoded_bytes();
    1 + bytes.iter().filter(|byte| matches!(byte, b'/' | b'\\')).count()
}

/// `path` as seen from `folder`. None if that is too long to name anything.
pub fn join(folder: &Path, path: &str) -> Option<PathBuf> {
    if Path::new(path).is_absolute() {
        return (path.len() <= MAX_PATH_BYTES).then(|| path.into());
    }
    (folder.as_os_str().len() + 1 + path.len() <= MAX_PATH_BYTES).then(|| folder.join(path))
}

/// The paths in the headers of a patch in Codex's format.
pub fn patched(patch: &str) -> impl Iterator<Item = &str> {
    // Searching for the marker is far quicker than looking at each of many short lines.
    memmem::find_iter(patch.as_bytes(), "*** ").filter_map(|at| {
        let (before, line) = patch.split_at(at);
        let rest = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))?;
        is_line_start(before).then(|| first_line(rest))
    })
}

/// The paths in comments of the form `# edc-context-path: PATH`, which EDC defines.
fn hinted(command: &str) -> impl Iterator<Item = &str> {
    const MARKER: &str = "edc-context-path:";
    let is_blank = |c: char| c.is_whitespace() && c != '\n';
    memmem::find_iter(command.as_bytes(), MARKER).filter_map(move |at| {
        let before = command[..at].trim_end_matches(is_blank).strip_suffix('#')?;
        let rest = &command[at + MARKER.len()..];
        is_line_start(before.trim_end_matches(is_blank)).then(|| first_line(rest))
    })
}

/// Whether a line starts after the text `before`.
fn is_line_start(before: &str) -> bool {
    before.is_empty() || before.ends_with('\n')
}

/// The first line of `text`, trimmed.
fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim()
}

impl Touched {
    /// Takes backslashes for separators, unless a file has them in its name.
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
        let real = real_path(&self.path);
        let path = path_below(root, &real)?;
        if path.is_empty() {
            return None;
        }
        Some(if real.is_dir() { path + "/" } else { path })
    }
}

/// `path` without `..`, and without links in the part of it that exists.
fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for name in canonical_or_planned(path).components() {
        if name == Component::ParentDir {
            real.pop();
        } else {
            real.push(name);
        }
    }
    real
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    /// A project that holds `api/a.py`.
    struct Project {
        root: PathBuf,
        _folder: tempfile::TempDir,
    }

    impl Project {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let root = dunce::canonicalize(folder.path()).unwrap();
            fs::create_dir(root.join("api")).unwrap();
            fs::write(root.join("api/a.py"), "").unwrap();
            Self { root, _folder: folder }
        }

        fn touched(&self, tool: &str, input: Value) -> Vec<String> {
            let event = json!({"tool_name": tool, "tool_input": input});
            let touched = by(&event, &self.root).unwrap();
            touched.iter().filter_map(|it| it.relative_to(&self.root)).collect()
        }

        fn shell(&self, command: &str) -> Vec<String> {
            self.touched("Bash", json!({"command": command}))
        }

        fn add_files(&self, count: usize, name: impl Fn(usize) -> String) {
            for number in 0..count {
                fs::write(self.root.join("api").join(name(number)), "").unwrap();
            }
        }
    }

    #[test]
    fn shells_are_entered_to_a_limited_depth() {
        let project = Project::new();
        let nested =
            |depth| format!("{}cat api/a.py{}", "sh -c \"$(".repeat(depth), ")\"".repeat(depth));
        assert_eq!(project.shell(&nested(8)), ["api/a.py"]);
        assert!(project.shell(&nested(9)).is_empty());
        assert_eq!(project.shell(&format!("{}; touch b", nested(100_000))), ["b"]);
    }

    #[test]
    fn what_precedes_a_flood_of_tokens_is_kept() {
        let project = Project::new();
        for flood in ["( ", ";", "<<E ", "x ", "cd api/..;", "cd .;( ", "sh -c x;", ">$x "] {
            let command = format!("cat api/a.py; {}\ntouch b", flood.repeat(300_000));
            assert_eq!(project.shell(&command), ["api/a.py"], "{flood}");
        }
    }

    #[test]
    fn commands_around_a_vast_here_document_are_read() {
        let body = "self.a = b.c(d.e, f)\n".repeat(250_000);
        let command = format!("cat >b <<E\n{body}E\ntool --file=api/a.py");
        assert_eq!(Project::new().shell(&command), ["b", "api/a.py"]);
    }

    #[test]
    fn wildcards_are_compared_with_a_limited_number_of_entries() {
        let project = Project::new();
        project.add_files(1000, |number| number.to_string());
        let command = format!("cd api; ls *.py {} a.p? a.py", "*.zz ".repeat(10_000));
        assert_eq!(project.shell(&command), ["api/a.py", "api/a.py"]);
    }

    #[test]
    fn a_costly_wildcard_is_given_up() {
        let project = Project::new();
        project.add_files(100, |number| format!("{number:0>100}"));
        let costly = format!("*[{}x]y ", "[:".repeat(400));
        let command = format!("cd api; ls {} a.py", costly.repeat(1000));
        assert_eq!(project.shell(&command), ["api/a.py"]);
    }

    #[test]
    fn a_path_too_long_to_open_names_nothing() {
        let project = Project::new();
        let path = |depth| format!("api/{}x", "a/".repeat(depth));
        assert_eq!(project.touched("Write", json!({"file_path": path(1500)})), [path(1500)]);
        let long = path(1_000_000);
        assert!(project.touched("Write", json!({"file_path": long})).is_empty());
        let patch = format!("*** Add File: {long}\n*** Add File: b");
        assert_eq!(project.touched("apply_patch", json!({"command": patch})), ["b"]);
        assert_eq!(project.shell(&format!("# edc-context-path: {long}\ntouch b")), ["b"]);

        let event =
            json!({"tool_name": "Bash", "tool_input": {"command": "cat a/b;".repeat(9000)}});
        assert!(by(&event, &project.root.join(long)).unwrap().is_empty());
    }

    #[test]
    fn deep_paths_in_a_patch_leave_room_for_a_plain_one() {
        let deep = format!("*** Add File: {}{}x\n", "api/../".repeat(280), "a/".repeat(900));
        let patch = deep.repeat(MAX_PATHS - 1) + "*** Add File: b";
        let touched = Project::new().touched("apply_patch", json!({"command": patch}));
        assert!(touched.len() < 20);
        assert_eq!(touched.last().unwrap(), "b");
    }

    #[test]
    fn only_the_first_headers_of_a_patch_count() {
        let project = Project::new();
        let patch = format!("*** Begin Patch\n{}", "*** Add File: b\n".repeat(100_000));
        assert_eq!(project.touched("apply_patch", json!({"command": patch})).len(), MAX_PATHS);
        assert_eq!(project.shell(&format!("apply_patch <<E\n{patch}E")).len(), MAX_PATHS);
    }
}
