//! Which of a package's programs may be a server: the one that `npx` would start.

use proagent_base::text::one_line;
use proagent_npm::unscoped;
use serde_json::Value;

use super::entry::{self, Tree};

/// The programs that a `#!` line may name for JavaScript.
const INTERPRETERS: [&str; 6] = ["node", "nodejs", "bun", "deno", "tsx", "ts-node"];

/// None if the package has no program. `module` is the file that it exports, if it has one. An error
/// completes a sentence that begins with the package's name.
pub fn find(
    tree: &dyn Tree,
    manifest: &Value,
    module: Option<&str>,
) -> Result<Option<String>, String> {
    let Some(named) = choose(manifest, module)? else { return Ok(None) };
    let path = entry::path_in_package(named)?;
    let shown = one_line(&path, 200);
    if !tree.has_file(&path) {
        return Err(format!("lacks `{shown}`, which its `package.json` names as its program"));
    } else if !is_javascript(tree, &path) {
        return Err(format!(
            "has the program `{shown}`, which is not JavaScript and cannot run in the sandbox"
        ));
    }
    Ok(Some(path))
}

fn choose<'a>(manifest: &'a Value, module: Option<&str>) -> Result<Option<&'a str>, String> {
    let Some(listed) = manifest["bin"].as_object().filter(|it| !it.is_empty()) else {
        return Ok(manifest["bin"].as_str());
    };
    let own_name = unscoped(manifest["name"].as_str().unwrap_or_default());
    // Several names for one file are one program.
    let only_one = |is_wanted: &dyn Fn(&str, &str) -> bool| {
        let programs = listed.iter().filter_map(|(name, path)| Some((name, path.as_str()?)));
        let mut paths = programs.filter(|(name, path)| is_wanted(name, path)).map(|(_, path)| path);
        let first = paths.next()?;
        paths
            .all(|path| entry::path_in_package(path) == entry::path_in_package(first))
            .then_some(first)
    };
    let chosen = only_one(&|_, _| true)
        .or_else(|| only_one(&|name, _| unscoped(name) == own_name))
        .or_else(|| only_one(&|name, _| name.to_ascii_lowercase().contains("mcp")))
        .or_else(|| {
            only_one(&|_, path| {
                module.is_some() && entry::path_in_package(path).ok().as_deref() == module
            })
        });
    chosen.map(Some).ok_or_else(|| {
        let names = Vec::from_iter(listed.keys().map(|name| format!("`{name}`"))).join(", ");
        format!(
            "has several programs, and nothing says which is the server: {}",
            one_line(&names, 500)
        )
    })
}

/// A program often has no extension. Its first line then says what runs it.
fn is_javascript(tree: &dyn Tree, path: &str) -> bool {
    if entry::is_script(path) {
        return true;
    }
    let bytes = tree.read(path).unwrap_or_default();
    let first_line = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    match String::from_utf8_lossy(first_line).strip_prefix("#!") {
        Some(command) => command.split(['/', ' ', '\t', '\r']).any(|it| INTERPRETERS.contains(&it)),
        None => {
            let name = path.rsplit('/').next().unwrap_or(path);
            !name.contains('.')
                && !bytes.is_empty()
                && !bytes.iter().take(1024).any(|byte| *byte == 0)
        }
    }
}
