//! Shell scripts, by the grammar of Bash.

use std::collections::{BTreeMap, HashSet};

use proagent_language::{
    Definition, Kind, NodeExt, Parsed, Part, Place, Result, Scope, Span, walk,
};

use crate::common::{define_named, is_name_byte, lines, unquoted};

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parsed = walk(tree_sitter_bash::LANGUAGE, text, part_of, visit)?;
    if !parsed.errors.is_empty() {
        recover_functions(text, &mut parsed);
    }
    // Only a variable's first assignment defines it.
    let mut seen = HashSet::new();
    parsed.definitions.retain(|it| it.kind != Kind::Variable || seen.insert(it.name.of(text)));
    Ok(parsed)
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" => Part::Comment,
        "string" | "raw_string" | "ansi_c_string" | "heredoc_body" => Part::String,
        "expansion" | "simple_expansion" | "arithmetic_expansion" | "command_substitution" => {
            Part::Interpolation
        }
        "function_definition" => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "function_definition" => {
            define_named(parsed, Kind::Function, place);
        }
        // In `A=1 command`, the variable is that command's alone.
        "variable_assignment"
            if place.scope == Scope::File && place.parent()?.kind != "command" =>
        {
            let name = node.field("name").filter(|name| name.kind() == "variable_name")?;
            let whole = place.with_wrappers(&["declaration_command"]);
            let is_test_local = parsed
                .definitions
                .last()
                .is_some_and(|it| it.is_test && it.whole.contains(name.span()));
            let kind = match place.text(whole.node).split_once(' ') {
                _ if is_test_local => return None,
                Some(("readonly", _)) => Kind::Constant,
                _ => Kind::Variable,
            };
            parsed.define(kind, name, whole, None);
        }
        "command" => {
            let name = node.field("name")?;
            let argument = node.field("argument").map(|argument| unquoted(argument, place.file));
            match place.text(name) {
                "source" | "." => parsed.import(node, argument?, Vec::new()),
                "@test" => parsed.definitions.push(bats_test(place, argument?)?),
                "}" => {}
                _ => parsed.call(name.child_of_kind("word")?),
            }
        }
        _ => {}
    }
    Some(())
}

/// The grammar reads `@test "…" {` as a command, so the test's end is the next `}` at the margin.
fn bats_test(command: Place, title: Span) -> Option<Definition> {
    let start = command.node.start_byte();
    let whole = Span::new(start, start + command.file[start..].find("\n}")? + 2);
    let signature = command.node.span().through(command.node.field("argument")?);
    let test = Definition::new(Kind::Test, title, whole, signature);
    whole.contains(signature).then_some(Definition { is_test: true, ..test })
}

/// Finds functions by their layout, since one expansion that the grammar lacks can hide all after
/// it. They start at the margin, and end with a `}` there.
fn recover_functions(text: &str, parsed: &mut Parsed) {
    let mut functions = BTreeMap::new();
    let mut head = None;
    for span in lines(text) {
        let line = span.of(text);
        head = function_head(span, text).or(head);
        let is_one_line =
            head.is_some_and(|(name, _)| span.contains(name)) && line.trim_end().ends_with('}');
        if let Some((name, signature)) = head.take_if(|_| line.starts_with('}') || is_one_line) {
            let whole = signature.through(span);
            functions.insert(name, Definition::new(Kind::Function, name, whole, signature));
        }
    }
    let is_recovered = |name: &Span| functions.contains_key(name);
    let is_local = |name: Span| {
        functions.range(..name).next_back().is_some_and(|(_, it)| it.whole.contains(name))
    };
    parsed.calls.retain(|name| !is_recovered(name));
    parsed.definitions.retain(|it| {
        if it.kind == Kind::Function { !is_recovered(&it.name) } else { !is_local(it.name) }
    });
    parsed.definitions.extend(functions.into_values());
    parsed.tidy(text);
}

/// The name and the signature, if a line starts with `name()` or `function name()`.
fn function_head(line: Span, text: &str) -> Option<(Span, Span)> {
    let rest = line.of(text).strip_prefix("function ").unwrap_or(line.of(text));
    let length = rest.bytes().take_while(|&it| is_name_byte(it) || b"-:.".contains(&it)).count();
    let after = rest[length..].trim_start().strip_prefix("()").filter(|_| length > 0)?;
    let start = line.end - rest.len();
    Some((Span::new(start, start + length), Span::new(line.start, line.end - after.len())))
}
