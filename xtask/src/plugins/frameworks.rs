//! Lists the framework components: the bundled ones, the JavaScript runtime, and those of the tests.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::guest::Guest;
use crate::{repository, sorted_children};

const WORKSPACE: &str = "plugins/frameworks";
const RUNTIME: &str = "plugins/javascript";

/// The members of the workspace that only the tests load.
const FOR_TESTS: [&str; 3] =
    ["example-plugins/runbooks", "tests/guests/probe", "tests/guests/toolbox"];

/// What every Rust framework is built from, besides its own folder.
const INPUTS: [&str; 4] =
    ["wit", "sdk/rust", "plugins/frameworks/Cargo.toml", "plugins/frameworks/Cargo.lock"];

/// What the JavaScript runtime is built from in its own folder.
const RUNTIME_INPUTS: [&str; 9] = [
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "build.rs",
    "js",
    "package-lock.json",
    "package.json",
    "scripts",
    "src",
];

pub fn guests() -> Result<Vec<Guest>> {
    let root = repository();
    let mut guests = Vec::new();
    for folder in sorted_children(&root.join(WORKSPACE))? {
        if folder.join("Cargo.toml").exists() {
            guests.push(rust_framework(&folder, "assets/plugins")?);
        }
    }
    for folder in FOR_TESTS {
        guests.push(rust_framework(&root.join(folder), "tests/guests")?);
    }
    let own_inputs = RUNTIME_INPUTS.iter().map(|input| root.join(RUNTIME).join(input));
    guests.push(Guest {
        package: "proagent-js".into(),
        workspace: RUNTIME,
        inputs: own_inputs.chain([root.join("wit")]).collect(),
        output: root.join("assets/plugins/javascript.wasm"),
        ..Guest::default()
    });
    Ok(guests)
}

fn rust_framework(folder: &Path, output_folder: &str) -> Result<Guest> {
    let root = repository();
    let package = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut guest = Guest {
        workspace: WORKSPACE,
        inputs: INPUTS.iter().map(|input| root.join(input)).chain([folder.into()]).collect(),
        output: root.join(output_folder).join(&package).with_extension("wasm"),
        package,
        ..Guest::default()
    };
    if guest.package == "edc" {
        guest.inputs.extend(["crates/edc/Cargo.toml", "crates/edc/src"].map(|it| root.join(it)));
        guest.excerpts = inherited_by_edc(&fs::read_to_string(root.join("Cargo.toml"))?);
    }
    Ok(guest)
}

/// The lines of the root manifest that `crates/edc` inherits. The host's other dependencies must
/// not make the plugin stale.
fn inherited_by_edc(manifest: &str) -> String {
    let keys = ["version =", "edition =", "serde_json ="];
    manifest.lines().filter(|line| keys.iter().any(|key| line.starts_with(key))).collect()
}
