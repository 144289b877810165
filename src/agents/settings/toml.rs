//! Our entry in Codex's `config.toml`.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{File, added_or_removed};
use crate::agents::NAME;
use crate::error::Result;
use crate::project::stored;

const SERVERS: &str = "mcp_servers";

/// Codex passes a server only the variables that it names. These say where the approvals and the
/// cache are.
const VARIABLES: [&str; 7] = [
    "PROAGENT_CACHE_DIR",
    "PROAGENT_CACHE_MAX_MIB",
    "PROAGENT_REGISTRY",
    "PROAGENT_STATE_DIR",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
];

/// An entry that is already there stays as the user has adjusted it.
pub fn set_server(file: &mut File, is_wanted: bool) -> Result<()> {
    let mut document: DocumentMut = file.text.parse().map_err(|error: toml_edit::TomlError| {
        file.damaged(
            stored::place(&file.text, error.span().map_or(0, |it| it.start)),
            error.message(),
        )
    })?;
    let servers = document.entry(SERVERS).or_insert_with(|| {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        implicit.into()
    });
    let servers =
        servers.as_table_like_mut().ok_or_else(|| file.misshapen("`mcp_servers`", "a table"))?;
    if servers.contains_key(NAME) == is_wanted {
        return Ok(());
    }
    // Comments above a header belong to its table, and those at the end of the file to none.
    let text = if is_wanted {
        servers.insert(NAME, entry().into());
        if document[SERVERS].as_table().is_some_and(|servers| !servers.is_dotted()) {
            let ending = document.trailing().as_str().unwrap_or_default().to_owned();
            let gap = if file.text.is_empty() { "" } else { "\n" };
            let ours = document[SERVERS][NAME].as_table_mut().expect("it was just inserted");
            ours.decor_mut().set_prefix(ending + gap);
            ours.set_position(Some(isize::MAX));
            document.set_trailing("");
        }
        document.to_string()
    } else {
        let removed = servers.remove(NAME);
        let above =
            removed.as_ref().and_then(Item::as_table).and_then(|it| it.decor().prefix()?.as_str());
        let above = above.unwrap_or_default();
        let above = above
            .strip_suffix('\n')
            .filter(|it| it.is_empty() || it.ends_with('\n'))
            .unwrap_or(above);
        let ending = [above, document.trailing().as_str().unwrap_or_default()].concat();
        document.set_trailing(ending);
        document.to_string()
    };
    let lacks_line_end = !file.text.is_empty() && !file.text.ends_with('\n');
    let text =
        text.strip_suffix('\n').filter(|_| lacks_line_end).map_or(text.clone(), String::from);
    file.replace(text, &added_or_removed(is_wanted, "the MCP server"));
    Ok(())
}

fn entry() -> Table {
    Table::from_iter([
        ("command", value(NAME)),
        ("args", value(Array::from_iter(["mcp"]))),
        ("env_vars", value(Array::from_iter(VARIABLES))),
    ])
}
