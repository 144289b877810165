//! What a project's manifests say about names: its packages, its crates and its path aliases.

use std::collections::{BTreeMap, BTreeSet};

use jsonc_parser::{JsonObject, JsonValue};
use proagent_sdk::Project;

use crate::paths;
use crate::tree::Tree;

/// Ends a cycle of `extends`.
const MAX_EXTENDS: usize = 8;

/// The maps of packages lead from a name to a folder.
#[derive(Default)]
pub struct Manifests {
    pub npm_packages: BTreeMap<String, String>,
    pub npm_dependencies: BTreeSet<String>,
    pub python_packages: BTreeMap<String, String>,
    crates: BTreeMap<String, String>,
    /// The words of each `Cargo.toml`, by folder. They include every crate that it may use.
    cargo_words: BTreeMap<String, BTreeSet<String>>,
    /// By the folder in which they apply: patterns and the paths that they stand for.
    aliases: BTreeMap<String, Vec<(String, String)>>,
}

/// The `baseUrl` and `paths` of a `tsconfig.json`.
#[derive(Default)]
struct CompilerOptions {
    base: Option<String>,
    /// The folder of the file that gives `paths`, and their entries.
    paths: Option<(String, Vec<(String, String)>)>,
}

impl Manifests {
    pub fn read(project: &Project, tree: &Tree) -> Self {
        let mut manifests = Self::default();
        for path in tree.paths() {
            let (folder, text) = (paths::parent(path), || project.text(path).unwrap_or_default());
            match paths::name(path) {
                "package.json" => manifests.add_npm_package(folder, &text()),
                "Cargo.toml" => manifests.add_crate(folder, &text()),
                "tsconfig.json" | "tsconfig.app.json" | "tsconfig.base.json" | "jsconfig.json" => {
                    manifests.add_aliases(folder, CompilerOptions::read(project, path, 0));
                }
                "__init__.py" if !paths::is_test(path) => {
                    // Only a distribution's own packages can be imported from elsewhere.
                    let home = paths::parent(folder);
                    let is_installable = paths::name(home) == "src"
                        || tree
                            .with_ending(&paths::child(home, ""), &["pyproject.toml", "setup.py"])
                            .is_some();
                    if is_installable {
                        claim(&mut manifests.python_packages, paths::name(folder), folder);
                    }
                }
                _ => {}
            }
        }
        manifests
    }

    /// The folder of a package or crate of the project.
    pub fn folder_of(&self, name: &str) -> Option<&str> {
        let identifier = name.replace('-', "_");
        let folder = self.npm_packages.get(name).or(self.crates.get(&identifier));
        folder.or(self.python_packages.get(&identifier)).map(String::as_str)
    }

    /// The folder of a crate of the project, if the crate of `file` depends on it.
    pub fn crate_used_by(&self, name: &str, file: &str) -> Option<&str> {
        let folder = self.crates.get(name)?;
        let words = paths::ancestors(file).find_map(|folder| self.cargo_words.get(folder))?;
        words.contains(name).then_some(folder)
    }

    /// The paths that `name` may stand for in `file`, by the nearest configuration first.
    pub fn expand_alias(&self, name: &str, file: &str) -> Vec<String> {
        let expand = |(pattern, target): &(String, String)| match pattern.split_once('*') {
            Some((start, end)) => {
                paths::join("", &target.replace('*', name.strip_prefix(start)?.strip_suffix(end)?))
            }
            None => (pattern == name).then(|| target.clone()),
        };
        let aliases = paths::ancestors(file).filter_map(|folder| self.aliases.get(folder));
        aliases.flatten().filter_map(expand).collect()
    }

    fn add_npm_package(&mut self, folder: &str, text: &str) {
        let Some(mut package) = json_object(text) else { return };
        if let Some(name) = package.get_string("name").filter(|_| !is_fixture(folder)) {
            claim(&mut self.npm_packages, name, folder);
        }
        for key in ["dependencies", "devDependencies", "peerDependencies"] {
            let names = package.take_object(key).into_iter().flatten();
            self.npm_dependencies.extend(names.map(|(name, _)| name.to_string()));
        }
        let paths = package.take_object("imports").map(|it| (folder.into(), entries(it)));
        self.add_aliases(folder, CompilerOptions { base: None, paths });
    }

    /// Only names are wanted, which a whole TOML parser would not repay.
    fn add_crate(&mut self, folder: &str, text: &str) {
        let text = text.replace('-', "_");
        let (mut table, mut words) = ("", BTreeSet::new());
        for line in text.lines().map(|line| line.split('#').next().unwrap_or(line).trim()) {
            if line.starts_with('[') {
                table = line;
            } else if let Some((key, value)) = line.split_once('=')
                && key.trim() == "name"
                && matches!(table, "[package]" | "[lib]")
                && !is_fixture(folder)
            {
                claim(&mut self.crates, value.trim_matches([' ', '"', '\'']), folder);
            }
            words.extend(line.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from));
        }
        self.cargo_words.insert(folder.into(), words);
    }

    fn add_aliases(&mut self, folder: &str, options: CompilerOptions) {
        let (home, entries) = options.paths.unwrap_or_default();
        let base = options.base.as_ref().unwrap_or(&home);
        let anywhere = options.base.as_ref().map(|_| ("*".into(), "*".into()));
        let aliases = entries.into_iter().chain(anywhere);
        let aliases = aliases.filter_map(|(pattern, to)| Some((pattern, paths::join(base, &to)?)));
        self.aliases.entry(folder.into()).or_default().extend(aliases);
    }
}

impl CompilerOptions {
    fn read(project: &Project, path: &str, depth: usize) -> Self {
        let (folder, text) = (paths::parent(path), project.text(path).unwrap_or_default());
        let Some(mut config) = json_object(&text) else { return Self::default() };
        let extended = config.get_string("extends").filter(|it| it.starts_with('.'));
        let extended = extended.and_then(|it| paths::join(folder, it.trim_end_matches(".json")));
        let mut options = match extended.filter(|_| depth < MAX_EXTENDS) {
            Some(stem) => Self::read(project, &format!("{stem}.json"), depth + 1),
            None => Self::default(),
        };
        if let Some(mut own) = config.take_object("compilerOptions") {
            let base = own.get_string("baseUrl").and_then(|base| paths::join(folder, base));
            options.base = base.or(options.base);
            let paths = own.take_object("paths").map(|it| (folder.into(), entries(it)));
            options.paths = paths.or(options.paths);
        }
        options
    }
}

fn json_object(text: &str) -> Option<JsonObject<'_>> {
    match jsonc_parser::parse_to_value(text, &Default::default()) {
        Ok(Some(JsonValue::Object(object))) => Some(object),
        _ => None,
    }
}

/// Each pattern with each of its targets, the most specific pattern first.
fn entries(object: JsonObject) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    for (pattern, value) in object {
        let targets = match value {
            JsonValue::Array(targets) => targets.take_inner(),
            target => vec![target],
        };
        for target in targets {
            if let JsonValue::String(target) = target {
                entries.push((pattern.to_string(), target.to_string()));
            }
        }
    }
    entries.sort_by_key(|(pattern, _)| {
        std::cmp::Reverse((pattern.find('*').unwrap_or(usize::MAX), pattern.clone()))
    });
    entries
}

/// Of two packages with one name, the one nearer to the root keeps it.
fn claim(packages: &mut BTreeMap<String, String>, name: &str, folder: &str) {
    let depth = |folder| paths::ancestors(folder).count();
    if packages.get(name).is_none_or(|known| depth(folder) < depth(known)) {
        packages.insert(name.into(), folder.into());
    }
}

/// A test's sample packages often borrow the names of real ones.
fn is_fixture(folder: &str) -> bool {
    folder.split('/').any(|name| matches!(name, "fixtures" | "__fixtures__" | "testdata"))
}
