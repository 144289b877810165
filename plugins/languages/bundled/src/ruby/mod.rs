//! Ruby. Much of what it defines and imports, it does by calling methods.

mod names;

use proagent_language::{
    Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, Span, walk_with_names,
};

use crate::common::unquoted;

pub fn parse(text: &str) -> Result<Parsed> {
    walk_with_names(tree_sitter_ruby::LANGUAGE, text, part_of, visit, &names::RULES)
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" | "uninterpreted" => Part::Comment,
        "string" | "bare_string" | "heredoc_body" | "regex" | "subshell" | "character" => {
            Part::String
        }
        "interpolation" => Part::Interpolation,
        "class" | "module" | "singleton_class" => Part::Type,
        "method" | "singleton_method" => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "method" | "singleton_method" => {
            let name = node.field("name")?;
            let owner = node.field("object").filter(|object| object.kind() == "constant");
            let method = parsed.define(Kind::Function, name, place, None);
            method.signature = node.span().through(node.field("parameters").unwrap_or(name));
            method.owner = owner.map(Node::span);
        }
        "class" | "module" => {
            let kind = if place.kind == "class" { Kind::Class } else { Kind::Module };
            let path = node.field("name")?;
            let definition = parsed.define(kind, last_name(path), place, None);
            definition.signature = node.span().through(node.field("superclass").unwrap_or(path));
            definition.owner = path.field("scope").map(|scope| last_name(scope).span());
        }
        "assignment" | "operator_assignment" if place.scope != Scope::Function => {
            let name = last_name(node.field("left")?);
            let kind = match name.kind() {
                "constant" => Kind::Constant,
                "global_variable" | "class_variable" => Kind::Variable,
                _ => return None,
            };
            parsed.define(kind, name.span().trimmed(place.file, &['$', '@']), place, None);
        }
        "alias" => {
            let name = node.field("name")?;
            parsed.define(Kind::Function, literal(name, place).unwrap_or(name.span()), place, None);
        }
        "call" => call(place, parsed)?,
        // A name that is a whole statement can only be a call, unless it is the result.
        "identifier" => {
            let body = place.parent_of_kind(&["body_statement", "program"])?;
            if body.node.end_byte() > node.end_byte() || place.scope != Scope::Function {
                parsed.call(node);
            }
        }
        _ => {}
    }
    Some(())
}

fn call(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    let method = node.field("method")?;
    parsed.call(method);
    let receiver = node.field("receiver");
    if let Some(class) =
        receiver.map(last_name).filter(|it| it.kind() == "constant" && place.text(method) == "new")
    {
        parsed.call(class);
    }
    if receiver.is_some_and(|receiver| place.text(receiver) != "RSpec") {
        return None;
    }
    let arguments: Vec<_> = node.field("arguments")?.parts().collect();
    let first = *arguments.first()?;
    let block = node.field("block");
    match place.text(method) {
        "require" | "require_relative" | "require_dependency" | "load" => {
            parsed.import(node, literal(first, place)?, Vec::new());
        }
        "autoload" => {
            parsed.import(node, literal(*arguments.get(1)?, place)?, vec![literal(first, place)?]);
        }
        "attr"
        | "attr_reader"
        | "attr_writer"
        | "attr_accessor"
        | "cattr_accessor"
        | "mattr_accessor"
        | "class_attribute"
        | "belongs_to"
        | "has_one"
        | "has_many"
        | "has_and_belongs_to_many" => {
            for name in arguments.into_iter().filter_map(|argument| literal(argument, place)) {
                parsed.define(Kind::Field, name, place, None);
            }
        }
        // In a file of routes, `scope` stands outside any class and defines nothing.
        "scope" | "alias_method" | "define_method" if place.scope == Scope::Type => {
            let method = parsed.define(Kind::Method, literal(first, place)?, place, block);
            method.signature = method.signature.first_line(place.file);
        }
        "describe"
        | "context"
        | "it"
        | "specify"
        | "test"
        | "feature"
        | "scenario"
        | "shared_examples"
        | "shared_examples_for"
        | "shared_context" => {
            let title = literal(first, place).unwrap_or(unquoted(first, place.file));
            // The class in `describe Order` is used there, and not defined.
            let is_class = matches!(first.kind(), "constant" | "scope_resolution");
            let name = if is_class { method.span().through(first) } else { title };
            parsed.define(Kind::Test, name, place, Some(block?)).is_test = true;
        }
        _ => {}
    }
    Some(())
}

/// The contents of a symbol, or of a string that has no code in it.
fn literal(node: Node, place: Place) -> Option<Span> {
    match node.kind() {
        "simple_symbol" => Some(node.span().trimmed(place.file, &[':'])),
        "string" | "delimited_symbol" if node.named_child_count() == 1 => {
            node.child_of_kind("string_content").map(Node::span)
        }
        _ => None,
    }
}

/// The `B` of `A::B`.
fn last_name(node: Node) -> Node {
    node.field("name").filter(|_| node.kind() == "scope_resolution").unwrap_or(node)
}
