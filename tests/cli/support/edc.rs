//! A small EDC project.

use serde_json::{Value, json};

use super::Scene;

pub const MANIFEST: &str = "edc-context/manifest.json";

/// Its docs are ignored by git, so that it is fresh. `left` and `right` both claim `tie/`.
pub fn project() -> Scene {
    let scene = Scene::with_files(&[
        (".gitignore", "edc-context/\nbuild/\n"),
        ("AGENTS.md", "Entry text\n"),
        ("api/routes.rs", "fn list_invoices() {}\n"),
        ("store/disk.rs", "fn flush_journal() {}\n"),
        ("edc-context/index.md", "# Index\n\n## Routes\nIndex text\n"),
    ])
    .in_git();
    let module = |name: &str, prefix: &str| {
        let doc = format!("edc-context/modules/{name}.md");
        scene.write(&doc, format!("# {name}\nDoc of {name}\n"));
        json!({"name": name, "doc": doc, "summary": "A module.", "priority": 1, "match": {"prefixes": [prefix]}})
    };
    let manifest = json!({
        "schemaVersion": 2,
        "edcVersion": "2.0.0",
        "generatedAt": "2026-01-31T12:00:00Z",
        "sourceCommit": scene.commit(".", "first"),
        "repoContextFile": "edc-context/index.md",
        "reports": {"issues": "edc-context/reports/issues.md", "complexity": "c.md", "extra": "e.md"},
        "build": {"buildInfoFile": "edc-context/build/build.json"},
        "policy": {"defaultMode": "inject", "unmatchedPathPolicy": "warn-allow"},
        "modules": [module("api", "api/"), module("store", "store/"), module("left", "tie/"), module("right", "tie/")],
        "unmapped": {"allowedGlobs": [".gitignore", "*.md"]},
        "coverage": {},
    });
    scene.write(MANIFEST, manifest.to_string());
    scene
}

impl Scene {
    /// Sets the value at a JSON pointer in a file. Its parent must exist.
    pub fn set_json(&self, file: &str, pointer: &str, value: Value) {
        let mut json: Value = serde_json::from_str(&self.read(file)).unwrap();
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        json.pointer_mut(parent).unwrap()[key] = value;
        self.write(file, json.to_string());
    }
}
