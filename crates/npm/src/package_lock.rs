//! Reads npm's own lock file, for the packages that a repository needs at run time. Its addresses are
//! ignored, so every package comes from the user's registry.

use std::collections::BTreeMap;

use proagent_base::text::one_line;
use serde::Deserialize;
use serde_json::Value;

use crate::integrity::Integrity;
use crate::name::{is_from_registry, not_from_registry, target_of};
use crate::tree::{self, PACKAGES, Package, Places};

/// In the order in which npm prefers them.
pub const FILE_NAMES: [&str; 2] = ["npm-shrinkwrap.json", "package-lock.json"];

#[derive(Deserialize)]
struct File {
    /// By their places, from version 2 of the format on.
    packages: Option<BTreeMap<String, Entry>>,
    /// By their names, each with those nested in it, in version 1.
    #[serde(default)]
    dependencies: BTreeMap<String, OldEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    name: Option<String>,
    version: String,
    resolved: Value,
    integrity: String,
    link: bool,
    dev: bool,
    optional: bool,
    dev_optional: bool,
    extraneous: bool,
    in_bundle: bool,
    os: Value,
    cpu: Value,
    dependencies: BTreeMap<String, String>,
    optional_dependencies: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldEntry {
    /// An alias or an address, for a package that is one.
    version: String,
    integrity: String,
    dev: bool,
    optional: bool,
    bundled: bool,
    dependencies: BTreeMap<String, OldEntry>,
}

/// An error completes a sentence that begins with the file's name.
pub fn parse(text: &str) -> Result<Places, String> {
    let file: File = serde_json::from_str(text)
        .map_err(|error| format!("is damaged: {}", one_line(&error.to_string(), 200)))?;
    let entries = file.packages.unwrap_or_else(|| {
        let mut entries = BTreeMap::new();
        flatten("", file.dependencies, &mut entries);
        entries
    });
    let mut places = Places::new();
    for (place, entry) in &entries {
        // The others are the repository's own folders.
        let Some(rest) = place.strip_prefix("node_modules/") else { continue };
        let (holder, key) = place.rsplit_once("/node_modules/").unwrap_or(("", rest));
        let is_optional = entry.optional || entry.dev_optional;
        let is_native = !entry.os.is_null() || !entry.cpu.is_null();
        let comes_with_holder = entry.in_bundle && entry.integrity.is_empty();
        let has_no_holder = !holder.is_empty() && !places.contains_key(holder);
        if entry.dev
            || entry.extraneous
            || is_optional && is_native
            || comes_with_holder
            || has_no_holder
        {
            continue;
        }
        match foreign_source(&entries, holder, key, entry) {
            Some(_) if is_optional => continue,
            Some(source) => {
                let problem = not_from_registry(key, source);
                return Err(format!("needs a package that proagent cannot get: {problem}"));
            }
            None => {}
        }
        let integrity = Integrity::parse(&entry.integrity)
            .ok_or_else(|| format!("has no `integrity` for `{}`", one_line(key, 200)))?;
        let name = entry.name.as_deref().unwrap_or(key).into();
        places.insert(place.clone(), Package { name, version: entry.version.clone(), integrity });
    }
    tree::check(&places).map_err(|problem| format!("cannot be used: {problem}"))?;
    Ok(places)
}

/// Where the package `key` in `holder` comes from, unless that is a registry.
fn foreign_source<'a>(
    entries: &'a BTreeMap<String, Entry>,
    holder: &str,
    key: &str,
    entry: &'a Entry,
) -> Option<&'a str> {
    if entry.link {
        return Some("link:");
    }
    let resolved =
        entry.resolved.as_str().filter(|it| it.starts_with("git") || it.starts_with("file:"));
    // A tarball's URL looks like a registry's. Only what asked for it shows the difference.
    let asker = entries.get(holder);
    let asked = asker.and_then(|it| it.optional_dependencies.get(key).or(it.dependencies.get(key)));
    let sources = [resolved, asked.map(String::as_str), Some(&entry.version)];
    sources.into_iter().flatten().find(|source| !is_from_registry(key, source))
}

fn flatten(
    holder: &str,
    nested: BTreeMap<String, OldEntry>,
    entries: &mut BTreeMap<String, Entry>,
) {
    for (key, old) in nested {
        let place = format!("{holder}{PACKAGES}/{key}");
        flatten(&format!("{place}/"), old.dependencies, entries);
        let (name, version) = target_of(&key, &old.version);
        let entry = Entry {
            name: Some(name.into()),
            version: version.into(),
            integrity: old.integrity,
            // This version does not say which optional packages are for one platform, so all are left out.
            dev: old.dev || old.optional,
            in_bundle: old.bundled,
            ..Entry::default()
        };
        entries.insert(place, entry);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `HASH` stands for an integrity.
    fn packages(file: Value) -> Result<Vec<String>, String> {
        let places = parse(&file.to_string().replace("HASH", &Integrity::of(b"").to_string()))?;
        let line = |(place, package): (&String, &Package)| {
            format!("{} {package}", place.replace("node_modules/", ""))
        };
        Ok(places.iter().map(line).collect())
    }

    #[test]
    fn only_what_runs_everywhere_in_production_is_taken() {
        let found = packages(json!({"lockfileVersion": 3, "packages": {
            "": {"name": "plugin", "optionalDependencies": {"far": "https://example.com/far.tgz"}},
            "node_modules/a": {"version": "1.0.0", "integrity": "HASH", "resolved": "https://example.com/a"},
            "node_modules/a/node_modules/b": {"name": "@s/c", "version": "2.0.0", "integrity": "HASH"},
            "node_modules/a/node_modules/inside": {"version": "1.0.0", "inBundle": true},
            "node_modules/far": {"version": "1.0.0", "integrity": "HASH", "optional": true},
            "node_modules/native": {"version": "1.0.0", "optional": true, "os": ["linux"]},
            "node_modules/native/node_modules/a": {"version": "2.0.0", "integrity": "HASH"},
            "node_modules/tool": {"version": "1.0.0", "dev": true, "resolved": "git+ssh://example.com/t"},
            "packages/own": {"version": "1.0.0"},
        }}));
        assert_eq!(found.unwrap(), ["a a@1.0.0", "a/b @s/c@2.0.0"]);
    }

    #[test]
    fn the_first_version_of_the_format_is_read_too() {
        let found = packages(json!({"lockfileVersion": 1, "dependencies": {
            "a": {"version": "1.0.0", "integrity": "HASH", "dependencies": {
                "b": {"version": "npm:@s/c@2.0.0", "integrity": "HASH"},
            }},
            "tool": {"version": "1.0.0", "dev": true},
        }}));
        assert_eq!(found.unwrap(), ["a a@1.0.0", "a/b @s/c@2.0.0"]);
    }

    #[test]
    fn what_cannot_be_fetched_and_checked_is_named() {
        for (place, entry, problem) in [
            (
                "a",
                json!({"version": "1.0.0", "resolved": "git+ssh://example.com/a"}),
                "`a` comes from git",
            ),
            ("a", json!({"link": true, "resolved": "packages/a"}), "`a` comes from a file"),
            ("a", json!({"version": "1.0.0"}), "has no `integrity` for `a`"),
            (
                "../a",
                json!({"version": "1.0.0", "integrity": "HASH"}),
                "`../a` is not a package's name",
            ),
            (
                "a",
                json!({"name": "../b", "version": "1.0.0", "integrity": "HASH"}),
                "`../b` is not",
            ),
        ] {
            let error = packages(json!({"packages": {format!("node_modules/{place}"): entry}}));
            assert!(error.as_ref().unwrap_err().contains(problem), "{error:?}");
        }
    }
}
