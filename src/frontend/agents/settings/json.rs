//! Our entries in JSON settings, which may have comments and trailing commas.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use proagent_base::error::Result;
use serde_json::{Map, Value, json};

use super::{File, MAX_OWN_ENTRIES, added_or_removed, server_in_words};
use crate::frontend::agents::NAME;

const HOOKS: &str = "hooks";
const VERSION: &str = "version";

/// How long an agent waits for our hook. It takes at most two seconds, unless the disk stalls.
pub const HOOK_SECONDS: u32 = 10;

/// Sets the prompt hook's command for the start of a session apart from EDC's.
pub const FORGET_FLAG: &str = " --forget";

/// The most values, commas, comments, spaces and line ends directly in a container that we add to.
/// The parser's `append` can take time for the square of their number.
const MAX_CHILDREN: usize = 5000;

/// One of our hooks.
pub struct HookEntry {
    pub event: &'static str,
    pub command: String,
    /// What goes into the event's list: the hook, or a group that holds it.
    pub entry: Value,
    /// Whether the file has to say `"version": 1`.
    pub needs_version: bool,
}

impl HookEntry {
    /// A hook in the form that Claude Code and Codex take.
    pub fn grouped(event: &'static str, matcher: Option<&str>, command: &str) -> Self {
        let hooks = json!([{"type": "command", "command": command, "timeout": HOOK_SECONDS}]);
        let entry = match matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": hooks}),
            None => json!({"hooks": hooks}),
        };
        Self { event, command: command.into(), entry, needs_version: false }
    }
}

/// The entries of the object at `key`.
pub fn servers(file: &File, key: &str) -> Result<Map<String, Value>> {
    let (_root, top) = parse(file)?;
    let servers = object_at(file, &top, key)?.and_then(|servers| servers.to_serde_value());
    Ok(servers.and_then(|servers| servers.as_object().cloned()).unwrap_or_default())
}

/// Adds the entry `name` to the object at `key`, or removes it if none is `wanted`. An entry that is
/// already there stays as the user has adjusted it.
pub fn set_server(file: &mut File, key: &str, name: &str, wanted: Option<&Value>) -> Result<()> {
    let (root, top) = parse(file)?;
    let servers = object_at(file, &top, key)?;
    match (servers.as_ref().and_then(|servers| property(servers, name)), wanted) {
        (None, Some(entry)) => match servers {
            Some(servers) => add_property(file, &servers, name, entry)?,
            None => add_property(file, &top, key, &json!({name: entry}))?,
        },
        (Some(ours), None) => {
            ours.remove();
            remove_if_empty(&top, key);
        }
        _ => return Ok(()),
    }
    file.replace(text(&root), &added_or_removed(wanted.is_some(), &server_in_words(name)));
    Ok(())
}

/// Adds each name and value to the `env` of a server's entry, unless it has that name.
pub fn pass_variables(
    file: &mut File,
    key: &str,
    server: &str,
    variables: impl Iterator<Item = (String, String)>,
) -> Result<()> {
    for (name, value) in variables {
        let (root, top) = parse(file)?;
        let Some(servers) = object_at(file, &top, key)? else { break };
        let Some(ours) = object_at(file, &servers, server)? else { break };
        match object_at(file, &ours, "env")? {
            Some(env) if property(&env, &name).is_some() => continue,
            Some(env) => add_property(file, &env, &name, &json!(value))?,
            None => add_property(file, &ours, "env", &json!({&name: value}))?,
        }
        file.replace(text(&root), &format!("passed {name} on to {}", server_in_words(server)));
    }
    Ok(())
}

/// Makes `hooks` our only ones for their events, or removes ours. `what` is their name for the user.
pub fn set_hooks(file: &mut File, hooks: &[HookEntry], is_wanted: bool, what: &str) -> Result<()> {
    let before = file.text.clone();
    let mut has_replaced = false;
    for hook in hooks {
        let length = file.text.len();
        let is_there = remove_others(file, hook, is_wanted)?;
        has_replaced |= is_wanted && file.text.len() != length;
        if is_wanted && hook.needs_version {
            add_version(file)?;
        }
        if is_wanted && !is_there {
            add_to_event(file, hook.event, &hook.entry)?;
        }
    }
    if file.text == before {
        return Ok(());
    }
    let has_only_version = file.text.split_whitespace().collect::<String>() == r#"{"version":1}"#;
    if has_only_version && hooks.iter().any(|hook| hook.needs_version) {
        file.text.clear();
    }
    let change = added_or_removed(is_wanted, what);
    file.changes.push(if has_replaced { format!("updated {what}") } else { change });
    Ok(())
}

/// Whether the hook's event has its command.
pub fn has_hook(file: &File, hook: &HookEntry) -> Result<bool> {
    let (_root, top) = parse(file)?;
    let groups = object_at(file, &top, HOOKS)?.and_then(|events| property(&events, hook.event));
    Ok(groups.is_some_and(|it| it.to_string().contains(&json!(hook.command).to_string())))
}

fn add_version(file: &mut File) -> Result<()> {
    let (root, top) = parse(file)?;
    if property(&top, VERSION).is_none() {
        add_property(file, &top, VERSION, &json!(1))?;
        file.text = text(&root);
    }
    Ok(())
}

/// Removes our hooks of the kind of `entry`, but for one with its command if that `is_wanted`. Returns
/// whether one was kept.
fn remove_others(file: &mut File, entry: &HookEntry, is_wanted: bool) -> Result<bool> {
    let event = entry.event;
    let forgets = entry.command.contains(FORGET_FLAG);
    let (root, top) = parse(file)?;
    let Some(events) = object_at(file, &top, HOOKS)? else { return Ok(false) };
    let groups = property(&events, event).and_then(|it| it.array_value());
    let mut is_there = false;
    let mut removed = 0;
    for group in groups.iter().flat_map(CstArray::elements).filter_map(|it| it.as_object()) {
        // Some agents list their hooks without groups.
        let alone = || vec![group.clone().into()];
        let hooks = group.array_value(HOOKS).map_or_else(alone, |it| it.elements());
        let mut left_in_group = hooks.len();
        for hook in hooks {
            let found = our_command(&hook).filter(|it| it.contains(FORGET_FLAG) == forgets);
            let Some(found) = found else { continue };
            if is_wanted && found == entry.command && !is_there {
                is_there = true;
                continue;
            }
            if removed == MAX_OWN_ENTRIES {
                return Err(file.over_limit(MAX_OWN_ENTRIES, "proagent hooks"));
            }
            removed += 1;
            left_in_group -= 1;
            if left_in_group == 0 {
                group.clone().remove();
            } else {
                hook.remove();
            }
        }
    }
    if removed > 0 {
        remove_if_empty(&events, event);
        remove_if_empty(&top, HOOKS);
        file.text = text(&root);
    }
    Ok(is_there)
}

fn add_to_event(file: &mut File, event: &str, entry: &Value) -> Result<()> {
    let (root, top) = parse(file)?;
    match object_at(file, &top, HOOKS)?.map(|events| (property(&events, event), events)) {
        None => add_property(file, &top, HOOKS, &json!({event: [entry]}))?,
        Some((None, events)) => add_property(file, &events, event, &json!([entry]))?,
        Some((Some(groups), _)) => {
            let misshapen = || file.misshapen(&format!("`hooks.{event}`"), "a list");
            add_element(file, &groups.array_value().ok_or_else(misshapen)?, entry)?;
        }
    }
    file.text = text(&root);
    Ok(())
}

/// Adds a property at the end of `object`. The tree must be parsed again before more edits.
///
/// The parser's `append` spreads a one-line container over many lines, which nothing could undo.
/// In such a container the last value's text is extended instead.
fn add_property(file: &File, object: &CstObject, name: &str, value: &Value) -> Result<()> {
    check_children(file, &object.children())?;
    if is_plain_line(&object.clone().into())
        && let Some(last) = object.properties().pop()
        && let Some(old) = last.value()
    {
        let extended = format!("{old}, {}: {value}", json!(name));
        last.set_value("".into());
        set_text(last.value(), extended);
    } else {
        object.append(name, input(value));
    }
    Ok(())
}

/// Like [`add_property`], for a list.
fn add_element(file: &File, list: &CstArray, value: &Value) -> Result<()> {
    check_children(file, &list.children())?;
    if is_plain_line(&list.clone().into())
        && let Some(last) = list.elements().pop().and_then(|last| last.as_object())
    {
        let extended = format!("{last}, {value}");
        set_text(last.replace_with("".into()), extended);
    } else {
        list.append(input(value));
    }
    Ok(())
}

fn check_children(file: &File, children: &[CstNode]) -> Result<()> {
    if children.len() > MAX_CHILDREN {
        return Err(file.over_limit(MAX_CHILDREN, "values, comments and spaces in one container"));
    }
    Ok(())
}

/// Whether a container is on one line and has no comment. A comment after the last value would end
/// up after ours, and go when that does.
fn is_plain_line(container: &CstNode) -> bool {
    !container.to_string().contains('\n') && !container.children().iter().any(CstNode::is_comment)
}

/// Replaces a string literal, quotes and all, with any text.
fn set_text(string: Option<CstNode>, text: String) {
    string
        .and_then(|it| it.as_string_lit())
        .expect("it was just made a string")
        .set_raw_value(text);
}

/// The command of a hook, if it is one of ours.
fn our_command(hook: &CstNode) -> Option<String> {
    let command = hook.to_serde_value()?.get("command")?.as_str()?.to_owned();
    command.starts_with(&format!("{NAME} hook ")).then_some(command)
}

/// The file's syntax tree, and the object at its top.
fn parse(file: &File) -> Result<(CstRootNode, CstObject)> {
    file.check_size()?;
    // Only the syntax that agents accept, so that a broken file is reported and not written back.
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
    check_children(file, &root.children())?;
    let top =
        root.object_value_or_create().ok_or_else(|| file.misshapen("its content", "an object"))?;
    Ok((root, top))
}

/// The tree as text, which is empty if only `{}` is left.
fn text(root: &CstRootNode) -> String {
    let text = root.to_string();
    if text.split_whitespace().collect::<String>() == "{}" { String::new() } else { text }
}

/// The property called `name`. Of several it is the last, which is the one that agents take.
fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|it| it.decoded_name().as_deref() == Some(name))
}

fn object_at(file: &File, parent: &CstObject, name: &str) -> Result<Option<CstObject>> {
    let misshapen = || file.misshapen(&format!("`{name}`"), "an object");
    property(parent, name).map(|entry| entry.object_value().ok_or_else(misshapen)).transpose()
}

/// Removes a property whose value is `{}` or `[]`, unless it has a comment in it or beside it.
fn remove_if_empty(parent: &CstObject, name: &str) {
    let Some(entry) = property(parent, name) else { return };
    let value = entry.value().map(|value| value.to_string()).unwrap_or_default();
    let is_empty = matches!(value.split_whitespace().collect::<String>().as_str(), "{}" | "[]");
    let node = CstNode::from(entry.clone());
    let has_comment = node.leading_comments_same_line().next().is_some()
        || node.trailing_comments_same_line().next().is_some();
    if is_empty && !has_comment {
        entry.remove();
    }
}

/// `value` in the form that the tree takes.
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
