//! Gathers the licences of all that the binary contains.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{output, repository, sorted_children};

/// The licences of the crates in the binary and in its plugins, each text once.
pub fn notices(platform: &str) -> Result<String> {
    let mut users: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (workspace, target) in [
        (".", platform),
        ("plugins/frameworks", "wasm32-wasip2"),
        ("plugins/javascript", "wasm32-wasip2"),
    ] {
        let cargo = |arguments: &[&str]| {
            let folder = repository().join(workspace);
            output(
                Command::new("cargo")
                    .current_dir(folder)
                    .args(arguments)
                    .args([target, "--locked"]),
            )
        };
        let linked = cargo(&["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--target"])?;
        let metadata: Value = serde_json::from_str(&cargo(&[
            "metadata",
            "--format-version=1",
            "--filter-platform",
        ])?)?;
        for package in metadata["packages"].as_array().into_iter().flatten() {
            let field = |key: &str| package[key].as_str().unwrap_or_default();
            let name = format!("{} v{}", field("name"), field("version"));
            if !package["source"].is_null() && linked.lines().any(|line| line.starts_with(&name)) {
                let texts = licence_texts(Path::new(field("manifest_path")))?;
                let stated = || format!("{}; see {}", field("license"), field("repository"));
                for text in if texts.is_empty() { vec![stated()] } else { texts } {
                    users.entry(text).or_default().insert(name.clone());
                }
            }
        }
    }
    let mut notices =
        fs::read_to_string(repository().join("plugins/javascript/THIRD-PARTY-NOTICES.md"))?;
    notices.push('\n');
    notices += &fs::read_to_string(repository().join("assets/languages/THIRD-PARTY-NOTICES.md"))?;
    notices.push_str("\n# Rust crates\n");
    for (text, crates) in users {
        writeln!(notices, "\n## {}\n\n````\n{text}\n````", Vec::from_iter(crates).join(", "))?;
    }
    Ok(notices)
}

fn licence_texts(manifest: &Path) -> Result<Vec<String>> {
    let mut files = sorted_children(manifest.parent().context("a manifest has no folder")?)?;
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        file.is_file() && ["LICEN", "COPYING", "NOTICE"].iter().any(|it| name.starts_with(it))
    });
    files.iter().map(|file| Ok(String::from_utf8_lossy(&fs::read(file)?).trim().into())).collect()
}
