//! What a project's manifests say about names: its packages, crates, modules and path aliases.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use jsonc_parser::{JsonObject, JsonValue};
use proagent_sdk::Project;

use super::MAX_NAME_BYTES;
use super::aliases::{AliasTable, Aliases};
use crate::tree::Tree;
use crate::{paths, reading};

/// The most `extends` that are followed from one file. This also ends a cycle.
const MAX_EXTENDS: usize = 8;

/// The names that the project's manifests define. The maps of packages lead to their folders.
#[derive(Default)]
pub struct Manifests {
    pub npm_packages: BTreeMap<String, String>,
    pub npm_dependencies: BTreeSet<String>,
    pub python_packages: BTreeMap<String, String>,
    /// The folders of each Go module path.
    pub go_modules: BTreeMap<String, Vec<String>>,
    /// The folders from which Composer loads each namespace, which is spelled with `/`.
    pub php_namespaces: BTreeMap<String, Vec<String>>,
    crates: BTreeMap<String, String>,
    /// The words of each `Cargo.toml`, by folder. They include every crate that it may use.
    cargo_words: BTreeMap<String, BTreeSet<String>>,
    /// The path aliases, by the folder in which they apply.
    aliases: BTreeMap<String, Vec<Aliases>>,
}

impl Manifests {
    /// Reads every manifest, and adds a warning for each that cannot be used in full.
    pub fn read(project: &Project, tree: &Tree, warnings: &mut Vec<String>) -> Self {
        let mut manifests = Self::default();
        let mut reader = Reader { project, tree, warnings, tsconfigs: HashMap::new() };
        for path in tree.paths() {
            let folder = paths::parent(path);
            match paths::name(path) {
                "package.json" => manifests.add_npm_package(path, &mut reader),
                "Cargo.toml" => manifests.add_crate(folder, &reader.text(path)),
                "go.mod" => manifests.add_go_module(folder, &reader.text(path)),
                "composer.json" => manifests.add_php_namespaces(path, &mut reader),
                "tsconfig.json" | "tsconfig.app.json" | "tsconfig.base.json" | "jsconfig.json" => {
                    manifests.add_aliases(folder, reader.inherited_aliases(path));
                }
                "__init__.py" if !tree.is_for_tests(path) => {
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
        let aliases = paths::ancestors(file).filter_map(|folder| self.aliases.get(folder));
        aliases.flatten().flat_map(|aliases| aliases.expand(name)).collect()
    }

    fn add_npm_package(&mut self, path: &str, reader: &mut Reader) {
        let (folder, text) = (paths::parent(path), reader.text(path));
        let Some(mut package) = reader.json_object(path, &text) else { return };
        if let Some(name) = package.get_string("name").filter(|_| !is_fixture(folder)) {
            claim(&mut self.npm_packages, name, folder);
        }
        for key in ["dependencies", "devDependencies", "peerDependencies"] {
            let names = package.take_object(key).into_iter().flatten();
            self.npm_dependencies.extend(names.map(|(name, _)| name.to_string()));
        }
        let table = package.take_object("imports").map(|it| reader.alias_table(path, it));
        self.add_aliases(folder, Aliases { base: None, table });
    }

    /// Reads the names in a `Cargo.toml`. They alone would not repay a whole TOML parser.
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

    fn add_go_module(&mut self, folder: &str, text: &str) {
        let module = text.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            words.next().filter(|word| *word == "module").and(words.next())
        });
        if let Some(module) = module {
            self.go_modules.entry(module.trim_matches('"').into()).or_default().push(folder.into());
        }
    }

    fn add_php_namespaces(&mut self, path: &str, reader: &mut Reader) {
        let text = reader.text(path);
        let Some(mut package) = reader.json_object(path, &text) else { return };
        for key in ["autoload", "autoload-dev"] {
            let table = package.take_object(key).and_then(|mut it| it.take_object("psr-4"));
            for (namespace, folders) in table.into_iter().flatten() {
                let folders = match folders {
                    JsonValue::Array(folders) => folders.take_inner(),
                    folder => vec![folder],
                };
                let namespace = namespace.trim_matches('\\').replace('\\', "/");
                let known = self.php_namespaces.entry(namespace).or_default();
                for folder in folders {
                    if let JsonValue::String(folder) = folder {
                        known.extend(reader.path_in(path, &folder));
                    }
                }
            }
        }
    }

    fn add_aliases(&mut self, folder: &str, aliases: Aliases) {
        self.aliases.entry(folder.into()).or_default().push(aliases);
    }
}

/// What one `tsconfig.json` says itself.
#[derive(Default)]
struct TsConfig {
    /// The path of the file that it extends.
    extends: Option<String>,
    aliases: Aliases,
}

/// Reads manifests. One that is unusable counts as empty, with a warning.
struct Reader<'a> {
    project: &'a Project,
    tree: &'a Tree,
    warnings: &'a mut Vec<String>,
    /// The files read so far, since many may extend one.
    tsconfigs: HashMap<String, Rc<TsConfig>>,
}

impl Reader<'_> {
    /// The aliases of a `tsconfig.json`, with what it leaves to the files that it extends.
    fn inherited_aliases(&mut self, path: &str) -> Aliases {
        let mut config = self.tsconfig(path);
        let mut aliases = config.aliases.clone();
        for _ in 0..MAX_EXTENDS {
            let Some(extended) = &config.extends else { return aliases };
            config = self.tsconfig(extended);
            aliases.base = aliases.base.or_else(|| config.aliases.base.clone());
            aliases.table = aliases.table.or_else(|| config.aliases.table.clone());
        }
        if config.extends.is_some() {
            self.warn(path, format!("only {MAX_EXTENDS} `extends` were followed from `{path}`"));
        }
        aliases
    }

    fn tsconfig(&mut self, path: &str) -> Rc<TsConfig> {
        if !self.tsconfigs.contains_key(path) {
            let config = self.read_tsconfig(path).unwrap_or_default();
            self.tsconfigs.insert(path.into(), Rc::new(config));
        }
        self.tsconfigs[path].clone()
    }

    fn read_tsconfig(&mut self, path: &str) -> Option<TsConfig> {
        let text = self.text(path);
        let mut json = self.json_object(path, &text)?;
        let mut config = TsConfig::default();
        if let Some(extended) = json.get_string("extends").filter(|it| it.starts_with('.')) {
            let stem = self.path_in(path, extended.trim_end_matches(".json"));
            config.extends = stem.map(|stem| format!("{stem}.json"));
        }
        if let Some(mut options) = json.take_object("compilerOptions") {
            let base = options.get_string("baseUrl").and_then(|base| self.path_in(path, base));
            let table = options.take_object("paths").map(|it| self.alias_table(path, it));
            config.aliases = Aliases { base, table };
        }
        Some(config)
    }

    /// Where a path that stands in `manifest` leads, from the root.
    fn path_in(&mut self, manifest: &str, relative: &str) -> Option<String> {
        if relative.len() > MAX_NAME_BYTES {
            self.warn(manifest, format!("a path in `{manifest}` was not followed: too long"));
            return None;
        }
        paths::join(paths::parent(manifest), relative)
    }

    fn alias_table(&mut self, path: &str, object: JsonObject) -> Rc<AliasTable> {
        let table = AliasTable::new(paths::parent(path), object);
        if table.is_incomplete {
            self.warn(
                path,
                format!("some aliases in `{path}` were not used: too long or too many"),
            );
        }
        Rc::new(table)
    }

    fn text(&mut self, path: &str) -> String {
        reading::source(self.project, path).unwrap_or_else(|warning| {
            self.warn(path, warning);
            String::new()
        })
    }

    fn json_object<'t>(&mut self, path: &str, text: &'t str) -> Option<JsonObject<'t>> {
        let problem = match jsonc_parser::parse_to_value(text, &Default::default()) {
            Ok(Some(JsonValue::Object(object))) => return Some(object),
            Ok(None) => return None,
            Ok(Some(_)) => "it is not a JSON object".into(),
            Err(error) => format!("it is not valid JSON: {error}"),
        };
        self.warn(path, format!("`{path}` was not analysed: {problem}"));
        None
    }

    /// Adds a warning about a file of the project. An extended file is often generated and so
    /// absent, and a test's sample is often broken on purpose.
    fn warn(&mut self, path: &str, warning: String) {
        if self.tree.file(path).is_some() && !is_fixture(paths::parent(path)) {
            self.warnings.push(warning);
        }
    }
}

/// Records a package's folder. Of two with one name, the one nearer to the root keeps it.
fn claim(packages: &mut BTreeMap<String, String>, name: &str, folder: &str) {
    let depth = |folder| paths::ancestors(folder).count();
    if packages.get(name).is_none_or(|known| depth(folder) < depth(known)) {
        packages.insert(name.into(), folder.into());
    }
}

/// Whether a folder holds a test's samples, which often borrow the names of real packages.
fn is_fixture(folder: &str) -> bool {
    folder.split('/').any(|name| matches!(name, "fixtures" | "__fixtures__" | "testdata"))
}
