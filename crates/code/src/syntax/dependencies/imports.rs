//! Follows each import of a file to the nearest module that the project has.
//!
//! An import may name something inside a module, or a file that is generated and so absent. Then
//! the module or the folder around it stands in.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Dependency;
use crate::outline::Kind;
use crate::paths::{follow, parent};
use crate::syntax::modules::{Ecosystem, MAX_NAME_BYTES, Module, Modules};
use crate::syntax::{Definition, Import, ParsedFile};

/// The most that one file's imports may spell in all. A grouped import repeats its module for each
/// name, so they can be far longer than the file.
const MAX_IMPORTS_BYTES: usize = 256 << 10;

/// One for each file or folder, in their order, and whether all the imports were followed.
pub fn of(modules: &Modules, file: &ParsedFile) -> (Vec<Dependency>, bool) {
    let Some(ecosystem) = Ecosystem::of(&file.path) else { return (Vec::new(), true) };
    let (lines, from) = (file.lines(), file.path.as_str());
    let (mut imports, mut bytes) = (file.imports(&lines), 0);
    let all = imports.len();
    imports.retain(|import| {
        let lengths = members(import).map(|name| import.module.len() + name.len());
        let (longest, sum) = lengths.fold((0, 0), |(max, sum), it| (it.max(max), sum + it));
        let fits = longest <= MAX_NAME_BYTES && bytes + sum <= MAX_IMPORTS_BYTES;
        bytes += if fits { sum } else { 0 };
        fits
    });

    let mut firsts = BTreeMap::new();
    let mut add = |module: Module, line: u32, is_declaration: bool| {
        firsts.entry(module).or_insert((line, is_declaration));
    };
    if ecosystem == Ecosystem::Rust {
        in_rust(modules, file, &imports, &mut add);
    } else {
        for import in &imports {
            let found = imported(modules, ecosystem, from, import);
            found.into_iter().for_each(|module| add(module, import.line, false));
        }
    }
    firsts.remove(&Module::File(from.into()));
    firsts.remove(&Module::Outside);
    let dependency =
        |(on, (line, is_declaration))| Dependency { on, line, is_declaration, names: Vec::new() };
    (firsts.into_iter().map(dependency).collect(), imports.len() == all)
}

/// The names that an import takes, or one that is empty if it takes none.
fn members(import: &Import) -> impl Iterator<Item = &str> {
    import.names.iter().map(String::as_str).chain(import.names.is_empty().then_some(""))
}

fn imported(modules: &Modules, ecosystem: Ecosystem, from: &str, import: &Import) -> Vec<Module> {
    let Import { module, statement, .. } = import;
    let after = |prefix: &str| modules.candidates(from, &format!("{prefix}{module}"));
    let in_full = |name: &str| {
        let has_both = !module.is_empty() && !name.is_empty();
        [module.as_str(), if has_both { "::" } else { "" }, name].concat()
    };
    let each_member = || members(import).flat_map(|it| modules.candidates(from, &in_full(it)));
    match ecosystem {
        Ecosystem::C if !statement.contains(&format!("\"{module}")) => after("<"),
        Ecosystem::JavaScript => Vec::from_iter(in_javascript(modules, from, module)),
        Ecosystem::Jvm => each_member().collect(),
        Ecosystem::Php if statement.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("use")) => {
            each_member().collect()
        }
        Ecosystem::Php => after("/"),
        Ecosystem::Python => {
            members(import).filter_map(|name| in_python(modules, from, &in_full(name))).collect()
        }
        Ecosystem::Ruby
            if ["require_relative", "__dir__"].iter().any(|it| statement.contains(it)) =>
        {
            after("./")
        }
        _ if module.is_empty() => Vec::new(),
        _ => after(""),
    }
}

fn in_javascript(modules: &Modules, from: &str, written: &str) -> Option<Module> {
    modules.find(from, written).or_else(|| {
        let path = follow(if written.starts_with('.') { parent(from) } else { "" }, written)?;
        let folder = [&path, parent(&path)].into_iter().find(|it| modules.is_folder(it))?;
        (!folder.is_empty()).then(|| Module::Folder(folder.into()))
    })
}

/// The longest start of a dotted name that is a module.
fn in_python(modules: &Modules, from: &str, written: &str) -> Option<Module> {
    let written = written.replace(".::", ".").replace("::", ".");
    let dots = written.len() - written.trim_start_matches('.').len();
    let ends = written.rmatch_indices('.').map(|(at, _)| at.max(dots));
    [written.len()].into_iter().chain(ends).find_map(|end| {
        match modules.find(from, &written[..end])? {
            file @ Module::File(_) => Some(file),
            // One bare name is too weak a sign, since a folder is often called after a library.
            folder @ Module::Folder(_) if end > dots && written[..end].contains('.') => {
                Some(folder)
            }
            _ => None,
        }
    })
}

/// Follows `use` trees and the paths that are written out in code, and then each `mod a;`.
fn in_rust(
    modules: &Modules,
    file: &ParsedFile,
    imports: &[Import],
    add: &mut dyn FnMut(Module, u32, bool),
) {
    let lines = file.lines();
    let positions =
        file.parsed.definitions.iter().enumerate().filter(|it| it.1.kind == Kind::Module);
    let own = positions.map(|(position, _)| file.definition(position, &lines));
    let (declared, inline): (Vec<Definition>, Vec<_>) = own.partition(|it| it.is_declaration);
    // The inline modules around a line. One that is all on that line is taken to hold it.
    let around = |line: u32| inline.iter().filter(move |it| (it.first..=it.last).contains(&line));

    // The names that `use` has brought in. A path that starts with one says nothing new.
    let mut in_scope = FxHashSet::default();
    for import in imports {
        let prefix = Vec::from_iter(import.module.split("::").filter(|it| !it.is_empty()));
        let is_written_out = import.statement == import.module;
        if is_written_out && prefix.first().is_some_and(|first| in_scope.contains(first)) {
            continue;
        }
        let depth = around(import.line).count();
        for leaf in members(import) {
            let mut names = prefix.clone();
            names.extend(Some(leaf).filter(|leaf| !matches!(*leaf, "" | "self" | "*")));
            if let ([_, .., last], false) = (&names[..], is_written_out) {
                in_scope.insert(*last);
            }
            // Each `super` first climbs out of an inline module.
            let ups = names.iter().take_while(|name| **name == "super").count();
            if let Some(module) = deepest(modules, &file.path, &names[ups.min(depth)..]) {
                add(module, import.line, false);
            }
        }
    }
    for module in &declared {
        let outer = around(module.signature_first).map(|it| it.name.as_str());
        let names = Vec::from_iter(["self"].into_iter().chain(outer).chain([&*module.name]));
        if let Some(found) = deepest(modules, &file.path, &names) {
            add(found, module.signature_first, true);
        }
    }
}

/// The last module on a Rust path.
fn deepest(modules: &Modules, from: &str, names: &[&str]) -> Option<Module> {
    let mut names = names.iter().take_while(|name| !name.starts_with(char::is_uppercase));
    let mut module = modules.find(from, names.next()?)?;
    while let Some(inner) = names.next().and_then(|name| modules.child(&module, name)) {
        module = inner;
    }
    Some(module)
}
