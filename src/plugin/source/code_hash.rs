//! Hashes all the code of a plugin on this machine, without running any.
//!
//! A component's code is its file and its data. A script's is its module and its package's program,
//! whatever those import by a literal name at any remove, and every module in its folder if the spec names one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use oxc_resolver::{ResolveOptions, Resolver, TsconfigDiscovery};
use proagent_base::storage;
use regex::bytes::Regex;

use super::files::MAX_ENTRIES;
use super::{Local, data, entry, relative_spec};
use crate::plugin::MAX_COMPONENT_BYTES;

/// It also matches in comments and strings, which can only add files to the hash.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let gap = r"(?:\s|/\*[^*]*\*/)*";
    let pattern = format!(r#"(?-u)\b(?:from|import|require){gap}\(?{gap}["'`]([^"'`\r\n]+)["'`]"#);
    Regex::new(&pattern).expect("the pattern is valid")
});

/// None if the plugin has too many files, or one cannot be read.
pub fn of(local: &Local, root: &Path) -> Option<String> {
    let mut files = BTreeSet::from([local.entry.clone()]);
    if local.is_script() {
        files.extend(local.bin.clone());
        add_imported(&mut files)?;
        // A folder that holds the project is no plugin's own, and changes with every edit.
        if local.path.is_dir() && !root.starts_with(&local.path) {
            add_folder(&mut files, &local.path, is_script)?;
        }
    } else if let Some(folder) = data::folder_of(local) {
        add_folder(&mut files, &folder, |_| true)?;
    }
    // Paths start at the plugin, so that its copy in another worktree has the same hash.
    let mut hashes = BTreeMap::new();
    for file in &files {
        let bytes = storage::read_regular(file, MAX_COMPONENT_BYTES).ok()?;
        hashes.insert(relative_spec(file, &local.entry), storage::sha256(&bytes));
    }
    // Which file is the program is written in `package.json`, which is not among these.
    if let Some(bin) = &local.bin {
        hashes.insert("bin".into(), relative_spec(bin, &local.entry));
    }
    Some(storage::sha256(&serde_json::to_vec(&hashes).ok()?))
}

fn is_script(file: &Path) -> bool {
    entry::is_script(&file.to_string_lossy())
}

fn add_imported(files: &mut BTreeSet<PathBuf>) -> Option<()> {
    let resolvers = resolvers();
    let mut pending = Vec::from_iter(files.iter().cloned());
    while let Some(module) = pending.pop() {
        let text = storage::read_regular(&module, MAX_COMPONENT_BYTES).ok()?;
        let text = proagent_base::text::Decoded::new(&text).text;
        for import in IMPORT.captures_iter(text.as_bytes()) {
            let specifier = String::from_utf8_lossy(&import[1]);
            for found in resolvers.iter().filter_map(|it| it.resolve_file(&module, &specifier).ok())
            {
                let file = found.into_path_buf();
                if files.insert(file.clone()) && file.extension().is_none_or(|it| it != "json") {
                    pending.push(file);
                }
            }
        }
        if files.len() > MAX_ENTRIES {
            return None;
        }
    }
    Some(())
}

/// Between them they find whatever the runtime would: by `import`, by `require`, and from TypeScript.
fn resolvers() -> [Resolver; 3] {
    let for_node = |condition: &str| ResolveOptions {
        condition_names: ["node", "module-sync", condition].map(String::from).into(),
        builtin_modules: true,
        node_path: false,
        ..ResolveOptions::default()
    };
    let alias = |ending: &str| (ending.into(), vec![ending.replace('j', "t"), ending.into()]);
    let for_typescript = ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        extensions: [".ts", ".js", ".json"].map(String::from).into(),
        extension_alias: [".js", ".mjs", ".cjs"].map(alias).into(),
        ..for_node("import")
    };
    let first = Resolver::new(for_node("import"));
    [first.clone_with_options(for_node("require")), first.clone_with_options(for_typescript), first]
}

/// Its `node_modules` is left out, since that also holds the tools that built it.
fn add_folder(
    files: &mut BTreeSet<PathBuf>,
    folder: &Path,
    is_wanted: fn(&Path) -> bool,
) -> Option<()> {
    let mut pending = vec![folder.to_owned()];
    for _ in 0..MAX_ENTRIES {
        let Some(folder) = pending.pop() else { return Some(()) };
        for child in storage::children(&folder) {
            if storage::is_real_folder(&child) {
                let is_tools = child.ends_with("node_modules") || child.ends_with(".git");
                pending.extend((!is_tools).then_some(child));
            } else if is_wanted(&child) && child.is_file() {
                files.insert(child);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plugin::source::local;

    #[test]
    fn a_packages_program_and_what_it_imports_are_part_of_its_code() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let hash_after = |path: &str, text: &str| {
            let path = root.join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
            of(&local::locate("./server", &root, &root).ok()??, &root)
        };
        hash_after("server/package.json", r#"{"main": "a.js", "bin": "start"}"#);
        hash_after("server/a.js", "");
        hash_after("node_modules/b/index.js", "");
        let hashes = [
            hash_after("server/start", "#!/usr/bin/env node"),
            hash_after("server/start", "#!/usr/bin/env node\nrequire('b');"),
            hash_after("node_modules/b/index.js", "changed();"),
            hash_after("server/package.json", r#"{"main": "a.js", "bin": "a.js"}"#),
        ];
        assert_eq!(BTreeSet::from(hashes.map(Option::unwrap)).len(), 4);
    }
}
