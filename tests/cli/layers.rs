//! The layers of `docs/architecture.md`: which folder of `src` may use which.

use std::path::Path;

use crate::support::files_below;

/// Each may use those after it, and none before.
const LAYERS: [&str; 7] = ["frontend", "query", "plugin", "project", "compat", "engine", "storage"];

/// Each source file's path below `src`, and its lines other than comments and tests.
fn sources() -> Vec<(String, Vec<String>)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |file: std::path::PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {");
        let code = code.filter(|line| !line.trim_start().starts_with("//")).map(String::from);
        (file.strip_prefix(&src).unwrap().to_str().unwrap().replace('\\', "/"), code.collect())
    };
    let files = files_below(&src).into_iter().map(read);
    files
        .filter(|(path, _)| path != "lib.rs" && path != "main.rs" && !path.contains("/tests/"))
        .collect()
}

/// The lines that hold any of `words`, in the files outside the `allowed` folder.
fn uses_outside(allowed: &str, words: &[&str]) -> Vec<String> {
    let (mut inside, mut outside) = (0, Vec::new());
    for (path, lines) in sources() {
        for line in lines.iter().filter(|line| words.iter().any(|word| line.contains(word))) {
            if path.starts_with(allowed) {
                inside += 1;
            } else {
                outside.push(format!("{path}: {line}"));
            }
        }
    }
    assert!(inside > 0, "{words:?} no longer mark anything in `{allowed}`");
    outside
}

#[test]
fn no_layer_uses_one_above_it() {
    let mut faults = Vec::new();
    for (path, lines) in sources() {
        let folder = path.split_once('/').map(|(folder, _)| folder);
        // The files at the top, and the `text` folder, are below all layers.
        let own = LAYERS.iter().position(|layer| Some(*layer) == folder).unwrap_or(LAYERS.len());
        assert!(
            own < LAYERS.len() || matches!(folder, None | Some("text")),
            "`{path}` has no layer"
        );
        for line in &lines {
            let grouped = line.split_once("crate::{").map_or("", |(_, names)| names);
            let is_used =
                |layer: &&str| line.contains(&format!("crate::{layer}")) || grouped.contains(layer);
            if LAYERS[..own].iter().any(is_used) {
                faults.push(format!("{path}: {line}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn only_plugins_know_wasm_and_only_the_sandbox_knows_its_generated_types() {
    assert_eq!(uses_outside("plugin/", &["wasmtime", "wasmparser"]), [""; 0]);
    assert_eq!(uses_outside("plugin/sandbox/", &["bindings::"]), [""; 0]);
}

#[test]
fn only_the_front_ends_know_flags_or_print() {
    let flags = ["`--", "`proagent init -", "`proagent status", "`proagent plugin"];
    assert_eq!(uses_outside("frontend/", &flags), [""; 0]);
    assert_eq!(uses_outside("frontend/", &["println!", "io::stderr()"]), [""; 0]);
}
