//! Finds the files at which a project's programs and libraries begin.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use proagent_sdk::{Definition, Kind, Project, Purpose, Result};

use super::entry::Entry;
use crate::words::list;

/// Files at which a program or a library begins, whatever they define.
const ENTRY_FILES: [&str; 16] = [
    "__main__.py",
    "manage.py",
    "wsgi.py",
    "asgi.py",
    "config.ru",
    "routes.rb",
    "Program.cs",
    "main.swift",
    "main.ts",
    "main.js",
    "cli.ts",
    "cli.js",
    "server.ts",
    "server.js",
    "index.php",
    "artisan",
];
const LIBRARY_FILES: [&str; 4] = ["src/lib.rs", "src/index.ts", "src/index.js", "src/index.tsx"];

/// What starts in these helps with the project, and is not the project.
const TOOL_FOLDERS: [&str; 7] =
    ["script", "scripts", "tools", "utils", "deps", "playground", "hooks"];

/// The languages in which a program begins at `Main`.
const DOTNET: [&str; 3] = ["cs", "fs", "vb"];

/// Among more source files than this, parsing all that have the word `main` would take seconds.
const MAX_SEARCHED_FILES: usize = 10_000;

/// About what one path takes in the list. Only as many files as can be listed are parsed.
const MIN_BYTES_PER_PATH: usize = 16;

/// `kinds` counts the source files by their extension.
pub fn describe(
    project: &Project,
    scopes: &[String],
    files: &[Entry],
    kinds: &BTreeMap<&str, usize>,
    max_bytes: usize,
) -> Result<String> {
    let source_count: usize = kinds.values().sum();
    let mut mains = project.defining_files("main", scopes)?;
    // The index misses some ways to write it, which only parsing finds.
    if source_count <= MAX_SEARCHED_FILES {
        let is_dotnet = DOTNET.iter().any(|it| kinds.contains_key(it));
        for name in ["main"].into_iter().chain(is_dotnet.then_some("Main")) {
            mains.extend(project.definitions(name, scopes, 1000)?.into_iter().map(|it| it.path));
        }
        mains.sort_unstable();
    }
    // A `main` in a language that the project hardly uses is a helper's. A launcher often is in one.
    let is_common_language = |file: &Entry| {
        file.path.split('/').any(|it| it == "bin") || kinds[file.extension()] * 10 >= source_count
    };
    let rank = |file: &Entry, has_main: bool| {
        let is_named = has_main || ENTRY_FILES.contains(&file.name());
        let is_library = || LIBRARY_FILES.iter().any(|end| file.path.ends_with(end));
        match (is_named, file.is_in_programs) {
            (false, false) => is_library().then(|| if is_tool(file) { 4 } else { 3 }),
            _ if is_tool(file) || !is_common_language(file) => Some(4),
            (true, true) => Some(0),
            (true, false) => Some(1),
            (false, true) => Some(2),
        }
    };
    let sort = |found: &mut Vec<(u8, &Entry)>| {
        found.sort_by_key(|(rank, file)| (*rank, file.depth(), Reverse(file.size)));
    };

    // Both lists are in path order.
    let mut guessed = mains.iter().peekable();
    let mut found = Vec::new();
    for file in files {
        while guessed.next_if(|path| **path < file.path).is_some() {}
        let has_main = guessed.peek() == Some(&&file.path);
        if file.purpose == Purpose::Source {
            found.extend(rank(file, has_main).map(|rank| (rank, file)));
        }
    }
    sort(&mut found);

    let first = found.iter().take(max_bytes / MIN_BYTES_PER_PATH).map(|(_, it)| it.path.clone());
    let unconfirmed = Vec::from_iter(first.filter(|path| mains.binary_search(path).is_ok()));
    let outlines = project.outlines(&unconfirmed)?;
    let wrong = Vec::from_iter(outlines.iter().filter(|it| !it.definitions.iter().any(is_main)));
    let corrected = |(own, file): (u8, _)| {
        let file: &Entry = file;
        let is_wrong = wrong.iter().any(|it| it.path == file.path);
        Some((if is_wrong { rank(file, false)? } else { own }, file))
    };
    let mut found = Vec::from_iter(found.into_iter().filter_map(corrected));
    sort(&mut found);
    Ok(list(found.into_iter().map(|(_, file)| file.path.clone()), max_bytes))
}

fn is_main(definition: &Definition) -> bool {
    let Definition { name, path, kind, is_test, is_declaration, .. } = definition;
    let is_dotnet = path.rsplit_once('.').is_some_and(|(_, it)| DOTNET.contains(&it));
    (name == "main" || name == "Main" && is_dotnet)
        && !is_test
        && !is_declaration
        && matches!(kind, Kind::Function | Kind::Method)
}

fn is_tool(file: &Entry) -> bool {
    file.path.split('/').rev().skip(1).any(|it| TOOL_FOLDERS.contains(&it))
        || file.path.starts_with('.')
        || file.name() == "build.rs"
        || file.path.split('/').any(|it| it.starts_with("template"))
}
