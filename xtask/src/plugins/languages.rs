//! Lists the language components: the bundled ones, and the Lua example that the tests load.

use std::fs;

use anyhow::{Context, Result};

use super::guest::Guest;
use crate::{repository, sorted_children};

/// What every language is built from, besides its own package and the interface.
const INPUTS: [&str; 4] = [
    "sdk/language",
    "plugins/languages/.cargo",
    "plugins/languages/Cargo.toml",
    "plugins/languages/Cargo.lock",
];

pub fn guests() -> Result<Vec<Guest>> {
    let root = repository();
    let interface = language_world(&fs::read_to_string(root.join("wit/plugin.wit"))?)?;
    let guest = |package: &str, own_inputs: &[&str], output: &str| Guest {
        package: package.into(),
        example: None,
        workspace: "plugins/languages",
        inputs: INPUTS.iter().chain(own_inputs).map(|input| root.join(input)).collect(),
        excerpts: interface.clone(),
        output: root.join(output),
    };
    let mut guests = vec![guest("lua", &["example-plugins/lua"], "tests/guests/lua.wasm")];
    for source in sorted_children(&root.join("plugins/languages/bundled/components"))? {
        let name = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let inputs = ["plugins/languages/bundled", "assets/languages/languages.toml"];
        let output = format!("assets/languages/{name}.wasm.gz");
        guests.push(Guest { example: Some(name), ..guest("bundled", &inputs, &output) });
    }
    Ok(guests)
}

/// The lines of the interface that reach a language. The languages weigh megabytes in git's
/// history, so a change to a comment or to the frameworks' part must not make them stale.
fn language_world(wit: &str) -> Result<String> {
    let mut world = String::new();
    for (start, end) in [
        ("\npackage ", ";"),
        ("\ninterface code {", "\n}"),
        ("\ninterface parser {", "\n}"),
        ("\ninterface names {", "\n}"),
        ("\nworld language {", "\n}"),
        ("\nworld language-with-names {", "\n}"),
    ] {
        let item = wit.split_once(start).and_then(|(_, rest)| rest.split_once(end));
        let (item, _) = item.with_context(|| format!("`plugin.wit` has no `{}`", start.trim()))?;
        world.extend(item.lines().map(str::trim).filter(|line| !line.starts_with("//")));
    }
    Ok(world)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_languages_own_part_of_the_interface_counts() {
        let wit = fs::read_to_string(repository().join("wit/plugin.wit")).unwrap();
        let counts = |old: &str, new: &str| {
            assert!(wit.contains(old), "{old}");
            language_world(&wit.replace(old, new)).unwrap() != language_world(&wit).unwrap()
        };
        assert!(counts("record span {", "record range {"));
        assert!(counts("enum kind {", "enum kind { label,"));
        assert!(!counts("record snippet {", "record excerpt {"));
        assert!(!counts("/// ", "/// Reworded: "));
    }
}
