//! Imports that are little more than a path: those of Dart, Lua, Protocol Buffers, GraphQL and Terraform.

use proagent_view::join;

use super::Module;
use super::files::Files;
use crate::paths::{follow, parent};

/// `package:shop/cart.dart` is `lib/cart.dart` beside the `pubspec.yaml` that has the name `shop`.
pub fn dart(files: &Files, from: &str, written: &str) -> Vec<Module> {
    let Some((package, path)) = written.strip_prefix("package:").and_then(|it| it.split_once('/'))
    else {
        return if written.starts_with("dart:") {
            vec![Module::Outside]
        } else {
            beside(files, from, written)
        };
    };
    let found = files.named("pubspec.yaml").iter().filter(|manifest| {
        let text = files.text(manifest);
        let name = text.lines().find_map(|line| line.strip_prefix("name:"));
        name.is_some_and(|it| it.trim().trim_matches(['"', '\'']) == package)
    });
    let paths = Vec::from_iter(found.map(|manifest| join(&join(parent(manifest), "lib"), path)));
    if paths.is_empty() {
        // A package's folder usually has its name too.
        let found = files.files_ending(&format!("{package}/lib/{path}"), from);
        return if found.is_empty() { vec![Module::Outside] } else { found };
    }
    paths.into_iter().filter(|it| files.has(it)).map(Module::File).collect()
}

/// The search path is set when the program runs, so any folder may be on it.
pub fn lua(files: &Files, from: &str, written: &str) -> Vec<Module> {
    let stem = written.replace('.', "/");
    let found = [".lua", "/init.lua"].map(|end| files.files_ending(&format!("{stem}{end}"), from));
    found.into_iter().find(|it| !it.is_empty()).unwrap_or(vec![Module::Outside])
}

/// A schema imports from its own folder, or from one that the compiler is given.
pub fn schema(files: &Files, from: &str, written: &str) -> Vec<Module> {
    let found = beside(files, from, written);
    if found.is_empty() { files.files_ending(written, from) } else { found }
}

/// A module that is not given by a relative path comes from a registry or a repository.
pub fn terraform(files: &Files, from: &str, written: &str) -> Vec<Module> {
    if !written.starts_with('.') {
        return vec![Module::Outside];
    }
    let folder = follow(parent(from), written).filter(|it| it.is_empty() || files.is_folder(it));
    Vec::from_iter(folder.map(Module::Folder))
}

fn beside(files: &Files, from: &str, written: &str) -> Vec<Module> {
    Vec::from_iter(follow(parent(from), written).filter(|it| files.has(it)).map(Module::File))
}
