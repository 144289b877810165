//! Which file of a folder or a clone is the plugin.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::bin;

pub const NO_ENTRY: &str = "it needs a `plugin.wasm`, a `package.json` that names a module or a `bin`, an `index.mjs` or `index.ts`, \
                            or exactly one `.wasm` or `.mjs` file at its top";

/// The conditions of `exports` that Node matches for an `import`.
const CONDITIONS: [&str; 3] = ["node", "import", "default"];

/// Paths within the plugin's folder.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Entry {
    /// A component, a module, or else the same as `bin`.
    pub file: String,
    /// The package's program, which is a server unless `file` exports an adapter.
    pub bin: Option<String>,
    /// Why none of the package's programs is `bin`, as the end of a sentence.
    pub bin_problem: Option<String>,
}

impl Entry {
    pub fn of_file(file: String) -> Self {
        Self { file, ..Self::default() }
    }

    pub fn is_script(&self) -> bool {
        self.bin.is_some() || is_script(&self.file)
    }
}

/// A folder on disk, or a tree in a commit. Paths are relative to it and use `/`.
pub trait Tree {
    /// What is at its top, folders left out.
    fn file_names(&self) -> Vec<String>;
    fn has_file(&self, path: &str) -> bool;
    fn read(&self, path: &str) -> Option<Vec<u8>>;
}

pub fn is_script(path: &str) -> bool {
    is_javascript(path) || ["mts", "ts", "cts"].iter().any(|it| has_extension(path, it))
}

pub fn is_javascript(path: &str) -> bool {
    ["mjs", "js", "cjs"].iter().any(|extension| has_extension(path, extension))
}

/// `a.data`, for the component `a.wasm`.
pub fn data_folder(component: &str) -> String {
    let has_ending = has_extension(component, "wasm");
    format!("{}.data", &component[..component.len() - if has_ending { ".wasm".len() } else { 0 }])
}

fn has_extension(path: &str, wanted: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

/// An error completes a sentence that begins with the folder's name.
pub fn find(tree: &dyn Tree) -> Result<Entry, String> {
    if tree.has_file("plugin.wasm") {
        return Ok(Entry::of_file("plugin.wasm".into()));
    }
    let Some(manifest) = manifest(tree)? else { return find_file(tree, None).map(Entry::of_file) };
    let file = find_file(tree, Some(&manifest));
    match (bin::find(tree, &manifest, file.as_deref().ok()), file) {
        (_, Ok(file)) if has_extension(&file, "wasm") => Ok(Entry::of_file(file)),
        (Ok(None), file) => file.map(Entry::of_file),
        (Ok(Some(bin)), file) => {
            let module = file.ok().filter(|file| is_script(file) && !is_tools_settings(file));
            Ok(Entry {
                file: module.unwrap_or_else(|| bin.clone()),
                bin: Some(bin),
                bin_problem: None,
            })
        }
        // An adapter may come with programs that are of no use here.
        (Err(problem), Ok(file)) if !is_tools_settings(&file) => {
            Ok(Entry { file, bin: None, bin_problem: Some(problem) })
        }
        (Err(problem), _) => Err(problem),
    }
}

/// The folder's `package.json`, if it has one.
pub fn manifest(tree: &dyn Tree) -> Result<Option<Value>, String> {
    let Some(bytes) = tree.read("package.json") else { return Ok(None) };
    serde_json::from_str(&proagent_base::text::decode(bytes).unwrap_or_default())
        .map(Some)
        .map_err(|error| format!("has a damaged `package.json`: {error}"))
}

/// A path that a `package.json` gives, in its plainest form.
pub fn path_in_package(named: &str) -> Result<String, String> {
    let path = proagent_view::normalise(named).filter(|path| !path.starts_with('/'));
    // On Windows these would lead elsewhere too.
    let path = path
        .filter(|path| !path.contains(':') && !path.contains("..\\") && !path.starts_with('\\'));
    path.ok_or("has a `package.json` that names a file outside the folder".into())
}

fn is_tools_settings(path: &str) -> bool {
    path.contains(".config.") && !path.contains('/')
}

fn find_file(tree: &dyn Tree, manifest: Option<&Value>) -> Result<String, String> {
    let is_package = manifest.is_some();
    if let Some(named) = manifest.and_then(named_in_package) {
        let path = path_in_package(named)?;
        // Node tries these for `main`.
        let spellings =
            [format!("{path}.js"), format!("{path}/index.js").trim_start_matches('/').into()];
        let missing = format!(
            "lacks `{}`, which its `package.json` names",
            proagent_base::text::one_line(&path, 200)
        );
        return [path].into_iter().chain(spellings).find(|path| tree.has_file(path)).ok_or(missing);
    }
    let defaults = ["index.mjs"].into_iter().chain(is_package.then_some("index.js"));
    if let Some(default) = defaults.into_iter().find(|name| tree.has_file(name)) {
        return Ok(default.into());
    }
    let mut candidates = tree.file_names();
    candidates.retain(|name| has_extension(name, "wasm") || has_extension(name, "mjs"));
    // A linter's settings often are the only `.mjs` file of a TypeScript package.
    if candidates.iter().all(|name| is_tools_settings(name))
        && let Some(default) = ["index.ts", "index.mts"].into_iter().find(|it| tree.has_file(it))
    {
        return Ok(default.into());
    }
    let is_source = ["Cargo.toml", "pyproject.toml"].into_iter().any(|name| tree.has_file(name));
    let remedy = if is_source { "; if it is a plugin's source, build it first" } else { "" };
    <[String; 1]>::try_from(candidates)
        .map(|[only]| only)
        .map_err(|_| format!("has no entry file: {NO_ENTRY}{remedy}"))
}

fn named_in_package(package: &Value) -> Option<&str> {
    exported(&package["exports"]).or(package["main"].as_str()).or(package["module"].as_str())
}

fn exported(exports: &Value) -> Option<&str> {
    match exports {
        Value::String(path) => Some(path),
        Value::Array(choices) => choices.iter().find_map(exported),
        Value::Object(choices) => {
            let matching =
                choices.iter().filter(|(key, _)| *key == "." || CONDITIONS.contains(&key.as_str()));
            matching.map(|(_, choice)| choice).chain(choices.get("require")).find_map(exported)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Tree for &[(&str, &str)] {
        fn file_names(&self) -> Vec<String> {
            self.iter().map(|file| file.0.to_owned()).filter(|path| !path.contains('/')).collect()
        }

        fn has_file(&self, path: &str) -> bool {
            self.read(path).is_some()
        }

        fn read(&self, path: &str) -> Option<Vec<u8>> {
            self.iter().find(|file| file.0 == path).map(|file| file.1.into())
        }
    }

    fn entry(files: &[(&str, &str)]) -> Result<String, String> {
        find(&files).map(|entry| entry.file)
    }

    /// The entry and the program of a package with this manifest.
    fn with_bin(manifest: &str) -> Result<String, String> {
        let files = [
            ("package.json", manifest),
            ("a.js", ""),
            ("b.js", ""),
            ("lint.config.mjs", ""),
            ("bin/plain", "#!/usr/bin/env -S node --no-warnings\r\n"),
            ("bin/shell", "#!/bin/sh\nnode a.js"),
            ("bin/native", "\x7fELF\0\0\0"),
        ];
        find(&&files[..]).map(|it| format!("{} {}", it.file, it.bin.unwrap_or_default()))
    }

    #[test]
    fn a_program_is_chosen_as_npx_chooses() {
        for (manifest, expected) in [
            (r#"{"bin": "./bin/plain"}"#, "bin/plain bin/plain"),
            (r#"{"main": "a", "bin": {"x": "b.js"}}"#, "a.js b.js"),
            (r#"{"main": "gone.js", "bin": {"x": "./b.js", "y": "b.js"}}"#, "b.js b.js"),
            (r#"{"name": "@s/y", "bin": {"x-mcp": "a.js", "y": "b.js"}}"#, "b.js b.js"),
            (r#"{"name": "z", "bin": {"x-mcp": "a.js", "y": "b.js"}}"#, "a.js a.js"),
            (r#"{"main": "b.js", "bin": {"x": "a.js", "y": "b.js"}}"#, "b.js b.js"),
            (r#"{"main": "a.js", "bin": "bin/shell"}"#, "a.js "),
        ] {
            assert_eq!(with_bin(manifest).unwrap(), expected, "{manifest}");
        }
    }

    #[test]
    fn a_program_that_cannot_be_a_server_is_explained() {
        for (manifest, problem) in [
            (r#"{"bin": {"x": "a.js", "y": "b.js"}}"#, "which is the server: `x`, `y`"),
            (r#"{"bin": "bin/shell"}"#, "`bin/shell`, which is not JavaScript"),
            (r#"{"bin": "bin/native"}"#, "`bin/native`, which is not JavaScript"),
            (r#"{"bin": "gone.js"}"#, "lacks `gone.js`"),
            (r#"{"bin": "../a.js"}"#, "outside the folder"),
        ] {
            assert!(with_bin(manifest).unwrap_err().contains(problem), "{manifest}");
        }
    }

    #[test]
    fn each_rule_yields_to_the_one_before() {
        let package =
            "\u{feff}{\"exports\": {\".\": {\"types\": \"./a.d.ts\", \"import\": \"./lib/a.js\"}}}";
        let files = [
            ("plugin.wasm", ""),
            ("package.json", package),
            ("index.mjs", ""),
            ("b.wasm", ""),
            ("lib/a.js", ""),
        ];
        let found: Vec<_> = (0..4).map(|skipped| entry(&files[skipped..]).unwrap()).collect();
        assert_eq!(found, ["plugin.wasm", "lib/a.js", "index.mjs", "b.wasm"]);
    }

    #[test]
    fn a_package_cannot_name_a_file_outside_itself() {
        for main in ["../a.js", "/etc/a.js"] {
            let error =
                entry(&[("package.json", &format!("{{\"main\": \"{main}\"}}"))]).unwrap_err();
            assert!(error.contains("outside the folder"), "{error}");
        }
    }

    #[test]
    fn two_candidates_are_no_entry() {
        assert!(entry(&[("a.wasm", ""), ("b.mjs", "")]).unwrap_err().contains("no entry file"));
    }
}
