//! Kotlin. Its grammar has almost no fields, so children are found by their kinds.

mod names;

use proagent_language::{
    Definition, Kind, Node, NodeExt, Parsed, Part, Place, Result, Scope, Span, walk_with_names,
};

use crate::common::{import_path, lines, mark_if_test, unquoted};

pub fn parse(text: &str) -> Result<Parsed> {
    walk_with_names(
        tree_sitter_kotlin_sg::LANGUAGE,
        &with_joined_heads(text),
        part_of,
        visit,
        &names::RULES,
    )
}

/// The grammar ends a class at a line break before its constructor, so that break becomes a space.
fn with_joined_heads(text: &str) -> String {
    let mut joined = text.to_string();
    for (line, next) in lines(text).zip(lines(text).skip(1)) {
        let head = line.of(text);
        let is_head = head.contains("class ") && !head.contains(['{', '(', '/']);
        let is_modifier =
            |word: &str| word.trim_start_matches('@').chars().all(char::is_alphabetic);
        let before = next.of(text).split_once("constructor(").map(|(before, _)| before);
        if is_head && before.is_some_and(|it| it.split_whitespace().all(is_modifier)) {
            joined.replace_range(line.end - 1..line.end, " ");
        }
    }
    joined
}

fn part_of(kind: &str) -> Part {
    match kind {
        "line_comment" | "multiline_comment" | "shebang_line" => Part::Comment,
        "string_literal" | "character_literal" => Part::String,
        "interpolated_expression" | "interpolated_identifier" => Part::Interpolation,
        "annotation" => Part::Attribute,
        "class_body" | "enum_class_body" => Part::Type,
        "function_body" | "statements" => Part::Function,
        _ => Part::Other,
    }
}

fn visit(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    match place.kind {
        "call_expression" => parsed.call(last_name(node.named_child(0)?)?),
        "constructor_invocation" if place.parent()?.kind != "annotation" => {
            parsed.call(last_name(node.named_child(0)?)?);
        }
        "infix_expression" => parsed.call(node.parts().nth(1)?),
        "import_header" => {
            let name = node.child_of_kind("identifier")?;
            let path = name.span().through(node.child_of_kind("wildcard_import").unwrap_or(name));
            import_path(parsed, node.span().first_line(place.file), path, '.', place.file);
        }
        // On a line of its own, an accessor follows its property and is not inside it.
        "getter" | "setter" if place.parent()?.kind != "property_declaration" => {
            let property =
                place.earlier_siblings().take(8).find(|it| it.kind() == "property_declaration")?;
            let mut recent = parsed
                .definitions
                .iter_mut()
                .rev()
                .take_while(|it| it.name.start >= property.start_byte());
            recent.find(|it| it.whole.start <= property.start_byte())?.whole.end = node.end_byte();
        }
        _ => mark_if_test(declaration(place, parsed)?, place),
    }
    Some(())
}

fn declaration<'a>(place: Place, parsed: &'a mut Parsed) -> Option<&'a mut Definition> {
    let node = place.node;
    let name = |kind| Some(unquoted(node.child_of_kind(kind)?, place.file));
    let members =
        || node.child_of_kind("class_body").or_else(|| node.child_of_kind("enum_class_body"));
    Some(match place.kind {
        "function_declaration" => {
            let body = node.child_of_kind("function_body");
            let function = parsed.define(Kind::Function, name("simple_identifier")?, place, body);
            function.is_declaration = body.is_none();
            function.owner = receiver(place);
            function
        }
        "secondary_constructor" => {
            let body = node.child_of_kind(":").or_else(|| node.child_of_kind("{"));
            parsed.define(Kind::Method, name("constructor")?, place, body)
        }
        "class_declaration" => {
            let kind = node.all_children().find_map(|child| match child.kind() {
                "interface" => Some(Kind::Interface),
                "enum" => Some(Kind::Enum),
                _ => None,
            });
            parsed.define(kind.unwrap_or(Kind::Class), name("type_identifier")?, place, members())
        }
        // A companion without a name is left out, so that its members count as the class's.
        "object_declaration" | "companion_object" => {
            parsed.define(Kind::Class, name("type_identifier")?, place, members())
        }
        "type_alias" => parsed.define(Kind::Type, name("type_identifier")?, place, None),
        "enum_entry" => parsed.define(Kind::Field, name("simple_identifier")?, place, members()),
        "class_parameter" if node.child_of_kind("binding_pattern_kind").is_some() => {
            parsed.define(Kind::Field, name("simple_identifier")?, place, None)
        }
        "property_declaration" if place.scope != Scope::Function => {
            let name =
                node.child_of_kind("variable_declaration")?.child_of_kind("simple_identifier")?;
            let modifiers = node.child_of_kind("modifiers");
            let is_constant =
                modifiers.is_some_and(|it| it.parts().any(|it| place.text(it) == "const"));
            let kind = if is_constant { Kind::Constant } else { Kind::Variable };
            let property = parsed.define(kind, unquoted(name, place.file), place, None);
            property.owner = receiver(place);
            property
        }
        _ => return None,
    })
}

/// The `A` of `fun A.b()`. Inside a type, that type is what holds the function.
fn receiver(place: Place) -> Option<Span> {
    let receiver = place.node.field("receiver").filter(|_| place.scope == Scope::File)?;
    Some(last_name(receiver)?.span())
}

/// The `c` of `a.b.c`, or the `C` of `a.C<T>?`.
fn last_name(mut node: Node) -> Option<Node> {
    loop {
        node = operand(node)?;
        node = match node.kind() {
            "simple_identifier" | "type_identifier" => return Some(node),
            "user_type" => node.children_of_kind("type_identifier").pop()?,
            "navigation_suffix" => node.child_of_kind("simple_identifier")?,
            "navigation_expression" | "receiver_type" | "nullable_type" => {
                node.parts().filter(|it| it.kind() != "quest").last()?
            }
            _ => return None,
        };
    }
}

/// The grammar may take all of `!a` or `b + a` for what stands before `.c` or `()`.
fn operand(mut node: Node) -> Option<Node> {
    while let "prefix_expression"
    | "additive_expression"
    | "multiplicative_expression"
    | "comparison_expression"
    | "elvis_expression"
    | "infix_expression" = node.kind()
    {
        node = node.parts().last()?;
    }
    Some(node)
}
