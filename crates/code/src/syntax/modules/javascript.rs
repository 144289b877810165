//! Imports in JavaScript and TypeScript.
//!
//! Unlike a runtime, this wants a module's source. So where a manifest names a built file, which
//! is seldom in the project, it looks for the file from which that is built.

use proagent_view::join;

use super::Module;
use super::files::Files;
use super::npm::{Package, Packages, split_name};
use super::tsconfig::Configs;
use crate::paths::{ancestors, follow, parent};

const EXTENSIONS: [&str; 12] = [
    ".ts", ".js", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json", ".vue",
    ".svelte",
];

/// TypeScript has its files imported by the names that they compile to.
const COMPILED: [&str; 7] = [".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"];

/// The usual names of the folders that a build writes to.
const BUILT: [&str; 9] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types", "typings"];

#[derive(Default)]
pub struct Manifests {
    packages: Packages,
    configs: Configs,
}

impl Manifests {
    pub fn find(&self, files: &Files, from: &str, written: &str) -> Option<Module> {
        let written = written.split('?').next()?;
        if matches!(written.split('/').next(), Some("." | "..")) {
            return self.relative(files, from, written).map(Module::File);
        }
        // Such as `node:fs`, or an address.
        if written.contains(':') {
            return Some(Module::Outside);
        }
        if let Some(file) = self.aliased(files, from, written) {
            return Some(Module::File(file));
        }
        let around = self.packages.around(files, from);
        if written.starts_with('#') {
            let mut in_tables = around.iter().flat_map(|package| {
                package.imports.targets(written).into_iter().map(move |target| (package, target))
            });
            return in_tables.find_map(|(package, target)| match target.starts_with('.') {
                true => self.source_of(files, package, &target).map(Module::File),
                false => self.in_package(files, from, &target),
            });
        }
        if let Some(module) = self.in_package(files, from, written) {
            return Some(module);
        }
        let (name, inner) = split_name(written);
        if around.iter().any(|package| package.dependencies.contains(name)) {
            return Some(Module::Outside);
        }
        // A bundler's settings are a program, and so are not read. These are the usual ones.
        let own = around.first().map_or("", |package| &package.folder);
        let in_own = |path: &str| {
            let bases = [join(own, "src"), own.into(), String::new()];
            bases.iter().find_map(|base| file_at(files, &follow(base, path)?)).map(Module::File)
        };
        if let Some(path) = ["@/", "~/", "/"].iter().find_map(|it| written.strip_prefix(it)) {
            return in_own(path);
        }
        if let Some(path) = written.strip_prefix('$') {
            return in_own(path);
        }
        if inner.is_empty() {
            return Some(Module::Outside);
        }
        // If a folder has the package's name, the import may mean a file that is generated there.
        in_own(written).or((!files.is_folder(name)).then_some(Module::Outside))
    }

    pub fn read_above(&self, files: &Files, from: &str) {
        self.packages.around(files, from);
        for folder in ancestors(parent(from)) {
            self.configs.in_folder(files, &self.packages, folder);
        }
    }

    fn relative(&self, files: &Files, from: &str, written: &str) -> Option<String> {
        let path = follow(parent(from), written)?;
        let names_folder = written.ends_with(['/', '.']);
        let file = file_at(files, &if names_folder { join(&path, "index") } else { path.clone() });
        file.or_else(|| {
            // It may be a package's folder, or lead into what a package builds.
            let manifest = files.above(&join(&path, "index"), "package.json").next()?;
            let package = self.packages.at(files, &manifest);
            match path[package.folder.len()..].trim_start_matches('/') {
                "" => self.entry(files, &package, ""),
                inner => self.source_of(files, &package, inner),
            }
        })
    }

    /// What `paths` or `baseUrl` make of a name, by the nearest configuration first.
    fn aliased(&self, files: &Files, from: &str, written: &str) -> Option<String> {
        ancestors(parent(from)).find_map(|folder| {
            let options = self.configs.in_folder(files, &self.packages, folder);
            options.iter().flat_map(|it| it.expand(written)).find_map(|it| file_at(files, &it))
        })
    }

    /// A module of one of the project's packages, or that package's folder if it cannot be found.
    fn in_package(&self, files: &Files, from: &str, written: &str) -> Option<Module> {
        let (name, inner) = split_name(written);
        let package = self.packages.named(files, from, name)?;
        let file = self.entry(files, &package, inner);
        Some(file.map_or_else(|| Module::Folder(package.folder.clone()), Module::File))
    }

    /// The source of what a package offers at the path `inner`, which is empty for its main module.
    fn entry(&self, files: &Files, package: &Package, inner: &str) -> Option<String> {
        let mut targets;
        if inner.is_empty() {
            targets = package.exports.targets(".");
            targets.extend(package.entries.iter().cloned());
            targets.extend(["src/index".into(), "index".into()]);
        } else {
            targets = package.exports.targets(&format!("./{inner}"));
            targets.extend([join("src", inner), inner.into()]);
        }
        let sources = targets.iter().filter_map(|target| self.source_of(files, package, target));
        sources.min_by_key(|path| path.ends_with(".d.ts"))
    }

    /// The file from which `target`, a path in a package, is built. Failing that, itself.
    fn source_of(&self, files: &Files, package: &Package, target: &str) -> Option<String> {
        let (path, src) = (follow(&package.folder, target)?, join(&package.folder, "src"));
        let mut sources = Vec::new();
        for options in self.configs.in_folder(files, &self.packages, &package.folder).iter() {
            let inside = options.out_dir.as_ref().and_then(|it| path.strip_prefix(&join(it, "")));
            sources.extend(inside.map(|it| join(options.root_dir.as_ref().unwrap_or(&src), it)));
        }
        let mut inside = target.trim_start_matches("./");
        while let Some((_, rest)) = inside.split_once('/').filter(|it| BUILT.contains(&it.0)) {
            inside = rest;
            sources.push(join(&src, inside));
        }
        sources.push(path);
        // Some packages have no `src`.
        sources.push(join(&package.folder, inside));
        sources.iter().find_map(|path| file_at(files, path))
    }
}

/// The file that a path means, with or without its extension.
fn file_at(files: &Files, path: &str) -> Option<String> {
    if files.has(path) {
        return Some(path.into());
    }
    let stem = COMPILED.iter().find_map(|it| path.strip_suffix(it)).unwrap_or(path);
    let file = files.with_ending(stem, &EXTENSIONS);
    file.or_else(|| files.with_ending(&join(stem, "index"), &EXTENSIONS))
}
