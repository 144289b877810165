//! Our entries in Codex's `config.toml`.

use std::ops::Range;

use proagent_base::error::Result;
use serde::Deserialize;
use serde_json::{Map, Value};
use toml_edit::{Array, Document, Item, Key, Table, value};

use super::{File, MAX_OWN_ENTRIES, added_or_removed, server_in_words};
use crate::frontend::agents::NAME;
use crate::project::stored;

const SERVERS: &str = "mcp_servers";

/// The variables that say where the approvals and the cache are. Codex passes a server only those
/// that its entry names.
const OWN_VARIABLES: [&str; 7] = [
    "PROAGENT_CACHE_DIR",
    "PROAGENT_CACHE_MAX_MIB",
    "PROAGENT_REGISTRY",
    "PROAGENT_STATE_DIR",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
];

/// The variables that say how to reach a server, and how to sign in to it.
const NETWORK_VARIABLES: [&str; 22] = [
    "ALL_PROXY",
    "all_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
    "DOCKER_CONFIG",
    "GIT_CONFIG_GLOBAL",
    "GIT_SSH",
    "GIT_SSH_COMMAND",
    "GIT_SSL_CAINFO",
    "GIT_SSL_CAPATH",
    "GIT_SSL_CERT",
    "GIT_SSL_KEY",
    "NPM_CONFIG_REGISTRY",
    "npm_config_registry",
    "NPM_CONFIG_USERCONFIG",
    "SSH_AUTH_SOCK",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
];

const VARIABLES_KEY: &str = "env_vars";

/// The entries of the servers.
pub fn servers(file: &File) -> Result<Map<String, Value>> {
    #[derive(Default, Deserialize)]
    struct Settings {
        #[serde(default)]
        mcp_servers: Map<String, Value>,
    }
    let settings = toml_edit::de::from_document::<Settings>(parse(file)?);
    Ok(settings.unwrap_or_default().mcp_servers)
}

/// Adds the entry `name`, which starts us with `args`, or removes it if there are none. One that is
/// already there stays as the user has adjusted it.
///
/// Our table is added and cut as text, since printing a document may move comments and keys.
pub fn set_server(file: &mut File, name: &str, args: Option<&[&str]>) -> Result<()> {
    let is_wanted = args.is_some();
    let entry = entry(args.unwrap_or_default());
    let document = parse(file)?;
    let servers = document.get(SERVERS);
    if servers.is_some_and(|servers| !servers.is_table_like()) {
        return Err(file.misshapen("`mcp_servers`", "a table"));
    }
    let text = match (servers.and_then(|servers| servers.get(name)), is_wanted) {
        (None, false) => return Ok(()),
        (Some(ours), true) => {
            let names = ours.get(VARIABLES_KEY).and_then(Item::as_array).into_iter().flatten();
            let names: Vec<&str> = names.filter_map(|name| name.as_str()).collect();
            // A list that the user has cut down is theirs.
            let is_ours = OWN_VARIABLES.iter().all(|name| names.contains(name));
            if is_ours
                && !add_variables(file, name, NETWORK_VARIABLES.into_iter().rev())?.is_empty()
            {
                file.changes
                    .push(format!("passed the network's settings on to {}", server_in_words(name)));
            }
            return Ok(());
        }
        (None, true) if !servers.is_some_and(Item::is_inline_table) => {
            appended(&file.text, name, &entry)
        }
        (Some(Item::Table(ours)), false) if !ours.is_dotted() => without(file, ours)?,
        _ => {
            let mut document = document.into_mut();
            let servers = document[SERVERS].as_table_like_mut().expect("that was checked");
            if is_wanted {
                servers.insert(name, entry.into());
            } else {
                servers.remove(name);
            }
            document.to_string()
        }
    };
    file.replace(text, &added_or_removed(is_wanted, &server_in_words(name)));
    Ok(())
}

/// Adds each variable to those that the server's entry names, unless it is there.
pub fn pass_variables(file: &mut File, server: &str, variables: &[String]) -> Result<()> {
    for name in add_variables(file, server, variables.iter().map(String::as_str))? {
        file.changes.push(format!("passed {name} on to {}", server_in_words(server)));
    }
    Ok(())
}

/// Returns those that were missing.
fn add_variables<'a>(
    file: &mut File,
    server: &str,
    variables: impl Iterator<Item = &'a str>,
) -> Result<Vec<&'a str>> {
    let mut added = Vec::new();
    for name in variables {
        let document = parse(file)?;
        let misshapen = || file.misshapen("proagent's `env_vars`", "a list");
        let ours = document.get(SERVERS).and_then(|servers| servers.get(server));
        let ours = ours.filter(|it| it.is_table_like()).ok_or_else(misshapen)?;
        let text = match ours.get(VARIABLES_KEY) {
            Some(list) => {
                let (list, span) = list.as_array().zip(list.span()).ok_or_else(misshapen)?;
                if list.iter().any(|it| it.as_str() == Some(name)) {
                    continue;
                }
                // The new name goes first, so that the rest of the list stays as it was written.
                let (head, rest) = file.text.split_at(span.start + 1);
                let comma = if list.is_empty() { "" } else { ", " };
                format!("{head}\"{name}\"{comma}{rest}")
            }
            None => {
                let mut document = document.into_mut();
                document[SERVERS][server][VARIABLES_KEY] = value(Array::from_iter([name]));
                document.to_string()
            }
        };
        file.text = text;
        added.push(name);
    }
    Ok(added)
}

fn parse(file: &File) -> Result<Document<String>> {
    file.check_size()?;
    Document::parse(file.text.clone()).map_err(|error| {
        let place = stored::place(&file.text, error.span().map_or(0, |it| it.start));
        file.damaged(place, error.message())
    })
}

/// `text` with our table at its end. A file that lacks a final line end goes on lacking it.
fn appended(text: &str, name: &str, entry: &Table) -> String {
    let table = format!("[{SERVERS}.{}]\n{entry}", Key::new(name));
    match text {
        "" => table,
        _ if text.ends_with('\n') => format!("{text}\n{table}"),
        _ => format!("{text}\n\n{}", table.trim_end()),
    }
}

/// The file's text without the lines of `table` and its subtables, or the blank line above each.
fn without(file: &File, table: &Table) -> Result<String> {
    let mut spans = Vec::new();
    add_spans(table, &mut spans);
    if spans.len() > MAX_OWN_ENTRIES {
        return Err(file.over_limit(MAX_OWN_ENTRIES, "proagent tables"));
    }
    spans.sort_by_key(|span| std::cmp::Reverse(span.start));
    let mut text = file.text.clone();
    for span in spans {
        let before = text[..span.start].trim_end_matches([' ', '\t']);
        let end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
        match before.strip_suffix("\n\n") {
            Some(kept) => text.replace_range(kept.len()..end, ""),
            None => text.replace_range(before.len()..text.len().min(end + 1), ""),
        }
    }
    Ok(text)
}

/// Adds the bytes from each table's header to its last value, for `table` and those below it.
fn add_spans(table: &Table, spans: &mut Vec<Range<usize>>) {
    let has_header = !table.is_implicit() && !table.is_dotted();
    if has_header && let Some(header) = table.span() {
        let values = table.get_values().into_iter().filter_map(|(_, value)| value.span());
        spans.push(header.start..values.map(|it| it.end).fold(header.end, usize::max));
    }
    for inner in table.iter().filter_map(|(_, item)| item.as_table()) {
        add_spans(inner, spans);
    }
}

fn entry(args: &[&str]) -> Table {
    Table::from_iter([
        ("command", value(NAME)),
        ("args", value(Array::from_iter(args.iter().copied()))),
        (
            VARIABLES_KEY,
            value(Array::from_iter(OWN_VARIABLES.into_iter().chain(NETWORK_VARIABLES))),
        ),
    ])
}
