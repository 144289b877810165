//! Which file of a folder or a clone is the plugin.

use serde_json::Value;

pub const NO_ENTRY: &str = "it needs a `plugin.wasm`, a `package.json` that names a module, an `index.mjs` or `index.ts`, \
                            or exactly one `.wasm` or `.mjs` file at its top";

/// The conditions of `exports` that Node matches for an `import`.
const CONDITIONS: [&str; 3] = ["node", "import", "default"];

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
pub fn find(tree: &dyn Tree) -> Result<String, String> {
    if tree.has_file("plugin.wasm") {
        return Ok("plugin.wasm".into());
    }
    let manifest = tree.read("package.json");
    let is_package = manifest.is_some();
    if let Some(named) = manifest.map(named_in_package).transpose()?.flatten() {
        let path = proagent_view::normalise(&named).filter(|path| !path.starts_with('/'));
        let path = path.ok_or("has a `package.json` that names a file outside the folder")?;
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
    if candidates.iter().all(|name| name.contains(".config."))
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

fn named_in_package(bytes: Vec<u8>) -> Result<Option<String>, String> {
    let package: Value =
        serde_json::from_str(&proagent_base::text::decode(bytes).unwrap_or_default())
            .map_err(|error| format!("has a damaged `package.json`: {error}"))?;
    let main = || package["main"].as_str().or(package["module"].as_str());
    Ok(exported(&package["exports"]).or_else(main).map(String::from))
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
        find(&files)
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
