//! Our entries in JSON settings, which may have comments and trailing commas.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use super::{File, added_or_removed};
use crate::error::Result;
use crate::frontend::agents::NAME;

const SERVERS: &str = "mcpServers";
const HOOKS: &str = "hooks";

/// A hook takes milliseconds. This only bounds the wait on a stalled disk.
const HOOK_SECONDS: u32 = 10;

/// An entry that is already there stays as the user has adjusted it.
pub fn set_server(file: &mut File, wanted: Option<&Value>) -> Result<()> {
    let (root, top) = parse(file)?;
    let servers = object_at(file, &top, SERVERS)?;
    match (servers.as_ref().and_then(|servers| property(servers, NAME)), wanted) {
        (None, Some(entry)) => match servers {
            Some(servers) => add_property(&servers, NAME, entry),
            None => add_property(&top, SERVERS, &json!({NAME: entry})),
        },
        (Some(ours), None) => {
            ours.remove();
            remove_if_empty(&top, SERVERS);
        }
        _ => return Ok(()),
    }
    file.replace(text(&root), &added_or_removed(wanted.is_some(), "the MCP server"));
    Ok(())
}

/// `tools` is the matcher for the pre-tool hook.
pub fn set_hooks(file: &mut File, command: Option<&str>, tools: &str) -> Result<()> {
    let before = file.text.clone();
    for (event, matcher) in [("SessionStart", None), ("PreToolUse", Some(tools))] {
        let is_there = remove_hooks_except(file, event, command)?;
        if let Some(command) = command.filter(|_| !is_there) {
            let hooks = json!([{"type": "command", "command": command, "timeout": HOOK_SECONDS}]);
            add_hook_group(
                file,
                event,
                match matcher {
                    Some(matcher) => json!({"matcher": matcher, "hooks": hooks}),
                    None => json!({"hooks": hooks}),
                },
            )?;
        }
    }
    if file.text != before {
        file.changes.push(added_or_removed(command.is_some(), "the EDC hooks"));
    }
    Ok(())
}

/// Removes our hooks but one that runs `command`, and returns whether there is such a one.
fn remove_hooks_except(file: &mut File, event: &str, command: Option<&str>) -> Result<bool> {
    let (root, top) = parse(file)?;
    let Some(events) = object_at(file, &top, HOOKS)? else { return Ok(false) };
    let groups = property(&events, event).and_then(|it| it.array_value());
    let (mut is_there, mut has_removed) = (false, false);
    for group in groups.iter().flat_map(CstArray::elements).filter_map(|it| it.as_object()) {
        let hooks = group.array_value(HOOKS).map(|it| it.elements()).unwrap_or_default();
        let mut left = hooks.len();
        for (found, hook) in hooks.into_iter().filter_map(|it| Some((our_command(&it)?, it))) {
            if Some(found.as_str()) == command && !is_there {
                is_there = true;
                continue;
            }
            (left, has_removed) = (left - 1, true);
            if left == 0 { group.clone().remove() } else { hook.remove() }
        }
    }
    if has_removed {
        remove_if_empty(&events, event);
        remove_if_empty(&top, HOOKS);
        file.text = text(&root);
    }
    Ok(is_there)
}

fn add_hook_group(file: &mut File, event: &str, group: Value) -> Result<()> {
    let (root, top) = parse(file)?;
    match object_at(file, &top, HOOKS)?.map(|events| (property(&events, event), events)) {
        None => add_property(&top, HOOKS, &json!({event: [group]})),
        Some((None, events)) => add_property(&events, event, &json!([group])),
        Some((Some(groups), _)) => {
            let misshapen = || file.misshapen(&format!("`hooks.{event}`"), "a list");
            add_element(&groups.array_value().ok_or_else(misshapen)?, &group);
        }
    }
    file.text = text(&root);
    Ok(())
}

/// The parser's `append` spreads a one-line container over many, which nothing could undo. There
/// the last value's text is extended instead, so the tree must be parsed again before more edits.
fn add_property(object: &CstObject, name: &str, value: &Value) {
    let last = object.properties().pop().filter(|_| is_plain_line(&object.clone().into()));
    let Some((last, old)) = last.and_then(|last| Some((last.clone(), last.value()?))) else {
        return drop(object.append(name, input(value)));
    };
    let extended = format!("{old}, {}: {value}", json!(name));
    last.set_value("".into());
    set_text(last.value(), extended);
}

fn add_element(list: &CstArray, value: &Value) {
    match list.elements().pop().and_then(|last| last.as_object()) {
        Some(last) if is_plain_line(&list.clone().into()) => {
            let extended = format!("{last}, {value}");
            set_text(last.replace_with("".into()), extended);
        }
        _ => drop(list.append(input(value))),
    }
}

/// A comment after the last value would end up after ours, and go when that does.
fn is_plain_line(container: &CstNode) -> bool {
    !container.to_string().contains('\n') && !container.children().iter().any(CstNode::is_comment)
}

fn set_text(string: Option<CstNode>, text: String) {
    string
        .and_then(|it| it.as_string_lit())
        .expect("it was just made a string")
        .set_raw_value(text);
}

fn our_command(hook: &CstNode) -> Option<String> {
    let command = hook.to_serde_value()?.get("command")?.as_str()?.to_owned();
    command.starts_with(&format!("{NAME} hook ")).then_some(command)
}

fn parse(file: &File) -> Result<(CstRootNode, CstObject)> {
    // What no agent accepts must not be taken for sound, and written back.
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let text = if file.text.trim().is_empty() { "{}\n" } else { &file.text };
    let root = CstRootNode::parse(text, &options).map_err(|error| {
        file.damaged((error.line_display(), error.column_display()), &error.kind().to_string())
    })?;
    let top =
        root.object_value_or_create().ok_or_else(|| file.misshapen("its content", "an object"))?;
    Ok((root, top))
}

/// Blank if nothing is left in it.
fn text(root: &CstRootNode) -> String {
    let text = root.to_string();
    if text.split_whitespace().collect::<String>() == "{}" { String::new() } else { text }
}

/// Of repeated keys, agents take the last.
fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|it| it.decoded_name().as_deref() == Some(name))
}

fn object_at(file: &File, parent: &CstObject, name: &str) -> Result<Option<CstObject>> {
    let misshapen = || file.misshapen(&format!("`{name}`"), "an object");
    property(parent, name).map(|entry| entry.object_value().ok_or_else(misshapen)).transpose()
}

/// One that has a comment in it or beside it is not empty.
fn remove_if_empty(parent: &CstObject, name: &str) {
    let is_empty = |entry: &CstObjectProp| {
        let text = entry.value().map(|value| value.to_string()).unwrap_or_default();
        let node = CstNode::from(entry.clone());
        node.trailing_comments_same_line().chain(node.leading_comments_same_line()).next().is_none()
            && matches!(text.split_whitespace().collect::<String>().as_str(), "{}" | "[]")
    };
    property(parent, name).into_iter().filter(is_empty).for_each(CstObjectProp::remove);
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(entries) => CstInputValue::Object(
            entries.iter().map(|(key, it)| (key.clone(), input(it))).collect(),
        ),
    }
}
