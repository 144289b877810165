//! What `Cargo.toml` files say of crates: their names, their roots and what they depend on.

use std::rc::Rc;

use proagent_view::join;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Module;
use super::files::{Files, is_sample};
use super::memo::Memo;
use crate::paths::{follow, parent};

pub struct Manifest {
    folder: String,
    package: Option<String>,
    /// The name by which code knows its library.
    library_name: Option<String>,
    library: String,
    /// The crate roots whose paths it spells out.
    pub roots: Vec<String>,
    dependencies: FxHashMap<String, Dependency>,
    workspace_dependencies: FxHashMap<String, Dependency>,
}

#[derive(Clone)]
struct Dependency {
    package: String,
    folder: Option<String>,
    is_inherited: bool,
}

#[derive(Default)]
pub struct Manifests(Memo<Manifest>);

impl Manifests {
    /// The manifest of the package that holds `from`.
    pub fn of(&self, files: &Files, from: &str) -> Option<Rc<Manifest>> {
        files.above(from, "Cargo.toml").next().map(|path| self.at(files, &path))
    }

    /// The root of the crate that `from` knows as `name`.
    pub fn find_crate(&self, files: &Files, from: &str, name: &str) -> Option<Module> {
        let own = self.of(files, from)?;
        let library = match own.dependencies.get(name) {
            Some(dependency) => match self.package_of(files, from, name, dependency) {
                Some(package) => package,
                None => return Some(Module::Outside),
            },
            None if own.library_name.as_deref() == Some(name) => own,
            // A library may be called otherwise than its package.
            None => {
                let local =
                    own.dependencies.iter().filter(|it| it.1.folder.is_some() || it.1.is_inherited);
                let packages = local.filter_map(|(key, it)| self.package_of(files, from, key, it));
                packages
                    .filter(|it| it.library_name.as_deref() == Some(name))
                    .min_by_key(|it| it.folder.clone())?
            }
        };
        Some(match files.has(&library.library) {
            true => Module::File(library.library.clone()),
            false => Module::Folder(join(&library.folder, "src")),
        })
    }

    /// The manifest of a dependency that is in the project.
    fn package_of(
        &self,
        files: &Files,
        from: &str,
        key: &str,
        dependency: &Dependency,
    ) -> Option<Rc<Manifest>> {
        let mut above = files.above(from, "Cargo.toml").map(|path| self.at(files, &path));
        let inherited = match dependency.is_inherited {
            true => above.find_map(|it| it.workspace_dependencies.get(key).cloned()),
            false => None,
        };
        let dependency = inherited.as_ref().unwrap_or(dependency);
        if let Some(folder) = &dependency.folder {
            let path = join(folder, "Cargo.toml");
            return files.has(&path).then(|| self.at(files, &path));
        }
        // A `[patch]` can put a package of the project in place of a published one.
        let all = files.named("Cargo.toml").iter().filter(|path| !is_sample(path));
        all.map(|path| self.at(files, path))
            .find(|it| it.package.as_ref() == Some(&dependency.package))
    }

    pub fn at(&self, files: &Files, path: &str) -> Rc<Manifest> {
        self.0.get(path, || {
            let toml = toml_edit::de::from_str(&files.text(path)).unwrap_or_else(|_| {
                files.report(path, format!("`{path}` was not analysed: it is not valid TOML"));
                Value::Null
            });
            Manifest::new(parent(path), &toml)
        })
    }
}

impl Manifest {
    fn new(folder: &str, toml: &Value) -> Self {
        let path_of = |target: &Value| follow(folder, target["path"].as_str()?);
        let library = path_of(&toml["lib"]).unwrap_or_else(|| join(folder, "src/lib.rs"));
        let targets = ["bin", "test", "example", "bench"];
        let targets = targets.iter().filter_map(|kind| toml[kind].as_array()).flatten();
        let roots = targets.filter_map(path_of).chain([library.clone(), join(folder, "build.rs")]);

        let platforms = toml["target"].as_object().into_iter().flat_map(|it| it.values());
        let all = platforms.chain([toml]).flat_map(|table| dependencies(folder, table));
        let package = toml["package"]["name"].as_str();
        Self {
            folder: folder.into(),
            package: package.map(String::from),
            library_name: toml["lib"]["name"].as_str().or(package).map(|it| it.replace('-', "_")),
            roots: roots.collect(),
            library,
            dependencies: all.collect(),
            workspace_dependencies: dependencies(folder, &toml["workspace"]).collect(),
        }
    }
}

/// The dependencies of every kind in a table, by the names that code has for them.
fn dependencies(folder: &str, table: &Value) -> impl Iterator<Item = (String, Dependency)> {
    let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
    kinds.into_iter().filter_map(|kind| table[kind].as_object()).flatten().map(move |(key, it)| {
        let dependency = Dependency {
            package: it["package"].as_str().unwrap_or(key).into(),
            folder: it["path"].as_str().and_then(|path| follow(folder, path)),
            is_inherited: it["workspace"] == true,
        };
        (key.replace('-', "_"), dependency)
    })
}
