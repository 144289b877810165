//! Packs what `proagent plugin new` writes into one file for each language. The binary cannot
//! embed `sdk/` itself, because `cargo package` leaves out folders that have a `Cargo.toml`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{repository, sorted_children};

/// What each language's project gets besides its template: where from, and where to.
const ADDITIONS: [(&str, &[(&str, &str)]); 4] = [
    (
        "rust",
        &[("wit", "wit"), ("sdk/rust/src", "sdk/rust/src"), (RUST_SDK_MANIFEST, RUST_SDK_MANIFEST)],
    ),
    ("js", FOR_SCRIPTS),
    ("ts", FOR_SCRIPTS),
    ("python", &[("wit", "wit"), ("sdk/python/proagent_sdk", "proagent_sdk")]),
];

const FOR_SCRIPTS: &[(&str, &str)] =
    &[("sdk/js/proagent.d.ts", "proagent.d.ts"), ("sdk/js/testing", "testing")];

const RUST_SDK_MANIFEST: &str = "sdk/rust/Cargo.toml";

/// Each packed file's path, and what it should hold.
fn packed() -> Result<Vec<(PathBuf, String)>> {
    let pack = |(language, additions): (&str, &[(&str, &str)])| {
        let mut files = BTreeMap::new();
        let template = format!("sdk/{language}/template");
        for (from, to) in [(template.as_str(), "")].iter().chain(additions) {
            add(&mut files, &repository().join(from), to)
                .with_context(|| format!("cannot read `{from}`"))?;
        }
        if let Some(manifest) = files.get_mut(RUST_SDK_MANIFEST) {
            // The copy is in no workspace of ours.
            *manifest = manifest
                .split_inclusive('\n')
                .filter(|line| !line.starts_with("workspace ="))
                .collect();
        }
        let path = repository().join(format!("assets/templates/{language}.json"));
        Ok((path, serde_json::to_string_pretty(&files)? + "\n"))
    };
    ADDITIONS.into_iter().map(pack).collect()
}

fn add(files: &mut BTreeMap<String, String>, from: &Path, to: &str) -> Result<()> {
    if !from.is_dir() {
        files.insert(to.trim_start_matches('/').into(), fs::read_to_string(from)?);
        return Ok(());
    }
    for child in sorted_children(from)? {
        let name = child.file_name().unwrap_or_default().to_string_lossy();
        if name != "__pycache__" && !name.ends_with("_cache") {
            add(files, &child, &format!("{to}/{name}"))?;
        }
    }
    Ok(())
}

pub fn pack() -> Result<()> {
    fs::create_dir_all(repository().join("assets/templates"))?;
    for (path, text) in outdated()? {
        fs::write(&path, text)?;
        println!("packed {}", path.strip_prefix(repository())?.display());
    }
    Ok(())
}

/// Each packed file that does not hold what it should, and what that is.
pub fn outdated() -> Result<Vec<(PathBuf, String)>> {
    let mut files = packed()?;
    files.retain(|(path, text)| !fs::read_to_string(path).is_ok_and(|stored| stored == *text));
    Ok(files)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_packed_template_matches_its_sources() {
        let paths: Vec<_> = super::outdated().unwrap().into_iter().map(|(path, _)| path).collect();
        assert!(paths.is_empty(), "{paths:?} out of date: run `cargo xtask plugins`");
    }
}
