//! The paths that a tool call touches.

use std::borrow::Cow;
use std::path::Path;

use serde_json::Value;

use super::markers::{hinted, patched};
use super::named_path::{Certainty, MAX_PATHS, Touched, count_names, join};
use super::shell;

/// The most names in all the paths of one call. Resolving and routing take time for each.
const MAX_NAMES: usize = 20_000;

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

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::PathBuf;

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
