//! What the names in a Rust file mean.

use proagent_language::{
    Expression, Id, LITERAL, NULL, Names, Node, NodeExt, Place, Rules, Sight, Span, UNKNOWN,
};

use super::last_name;
use crate::scopes::{after, position_in_list, rest_of_scope, scope};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::None,
    has_implicit_receiver: false,
    has_implicit_interfaces: false,
};

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    // A loop's variable is bound as soon as it can be, so that the macros in the loop know it.
    if let Some(each) = place.parent_of_kind(&["for_expression"]).map(|it| it.node)
        && each.field("value") == Some(node)
    {
        bind(each.field("pattern")?, after(node, each), names.element(names.value(node)), names);
    }
    match place.kind {
        "field_expression" => _ = names.value(node),
        "scoped_identifier" | "scoped_type_identifier" => {
            let parent = place.parent()?.kind;
            if !parent.starts_with("use_") && !parent.starts_with("scoped_") {
                names.value(node);
            }
        }
        "struct_expression" => {
            let of = names.instance(names.value(node.field("name")));
            for field in node.parts_of("body").filter(|it| it.kind() != "base_field_initializer") {
                names.member(of, field.field("field").or_else(|| field.parts().last())?);
            }
        }
        "token_tree" => tokens(node, names),
        "use_declaration" => {
            let within = scope(place, &["block", "declaration_list"]);
            import(node.field("argument")?, None, within, names);
        }
        "function_item"
        | "function_signature_item"
        | "type_item"
        | "const_item"
        | "static_item"
        | "field_declaration" => {
            names.define(node.field("name")?, names.typed(node.field("type").unwrap_or(node)));
        }
        // A variant with named fields has no value, so that it stands for those.
        "enum_variant" => {
            let own = names.instance(names.own_type(node));
            let value = match node.field("body") {
                Some(body) if body.kind() == "field_declaration_list" => return None,
                Some(body) => names.function(names.all_typed(body.fields("type")), own),
                None => own,
            };
            names.define(node.field("name")?, value);
        }
        "impl_item" => names.add_bases(name_of(node)?, names.all_typed(node.field("trait"))),
        "trait_item" => names.add_bases(name_of(node)?, types(node.field("bounds")?, names)),
        "type_parameters" => type_parameters(node, place.parent()?.node, names),
        "parameter" => {
            let function = place.parent()?.parent()?.node;
            bind(node.field("pattern")?, after(node, function), names.typed(node), names);
        }
        "closure_parameters" => {
            let closure = place.parent()?;
            let call = closure.parent_of_kind(&["arguments"]).and_then(Place::parent);
            let callee = call.map(|call| names.value(call.node.field("function")));
            for (position, parameter) in node.parts().enumerate() {
                let passed = callee.zip(position_in_list(closure));
                let value =
                    passed.map(|(callee, at)| names.callback_parameter(callee, at, position));
                bind(parameter, closure.node.span(), value.unwrap_or(UNKNOWN), names);
            }
        }
        "let_declaration" => {
            let value = names.typed_or_value(node.field("type"), node.field("value"));
            bind(node.field("pattern")?, rest_of_scope(place, &["block"]), value, names);
        }
        "let_condition" => {
            let whole = place.enclosing(&["if_expression", "while_expression", "match_arm"])?.node;
            let within = after(node, whole.field("consequence").unwrap_or(whole));
            bind(node.field("pattern")?, within, names.value(node.field("value")), names);
        }
        "match_pattern" => {
            let (arm, pattern) = (place.parent()?, node.first_part()?);
            let subject = names.value(arm.parent()?.parent()?.node.field("value"));
            bind(pattern, after(pattern, arm.node), subject, names);
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "identifier" | "type_identifier" => match names.text(node) {
            "Self" => names.own_type(node),
            "None" => NULL,
            _ => names.name(node),
        },
        "self" => names.own(node),
        "field_expression" => names.member(of("value"), node.field("field")?),
        "scoped_identifier" | "scoped_type_identifier" => match node.field("path") {
            Some(path) => names.member(start_of_path(path, names), node.field("name")?),
            None => of("name"),
        },
        "call_expression" => names.call(of("function"), node.parts_of("arguments")),
        "generic_function" => of("function"),
        "generic_type" | "generic_type_with_turbofish" => of("type"),
        "bracketed_type" => names.typed(node.first_part()),
        // `E::V { a }` is an `E`.
        "struct_expression" => {
            let name = node.field("name")?;
            let is_type = |it: &Node| last_name(*it).is_some_and(|it| is_capitalised(it, names));
            names.instance(names.value(name.field("path").filter(is_type).unwrap_or(name)))
        }
        "type_cast_expression" => names.typed(node.field("type")),
        "try_expression" | "await_expression" => names.unwrapped(names.value(node.first_part())),
        "index_expression" if node.parts().last()?.kind() != "range_expression" => {
            names.element(names.value(node.first_part()))
        }
        "index_expression"
        | "parenthesized_expression"
        | "unary_expression"
        | "unsafe_block"
        | "async_block"
        | "else_clause" => names.value(node.first_part()),
        "reference_expression" | "match_arm" => of("value"),
        "block" => names.value(node.parts().last()),
        "expression_statement" if names.text(node).ends_with(';') => NULL,
        "expression_statement" => names.value(node.first_part()),
        "if_expression" => names.either([of("consequence"), of("alternative")]),
        "match_expression" => names.either(names.values(node.parts_of("body").take(8))),
        "tuple_expression" => names.add(Expression::Tuple(names.values(node.parts()))),
        "array_expression" => names.list_of(node.first_part()),
        "range_expression" => names.list(LITERAL),
        "closure_expression" => names.function(
            Vec::new(),
            names.typed_or_value(node.field("return_type"), node.field("body")),
        ),
        "macro_invocation" => match names.text(last_name(node.field("macro")?)?) {
            "vec" => names.list(UNKNOWN),
            "format" | "json" | "matches" => LITERAL,
            "bail" | "panic" | "todo" | "unimplemented" | "unreachable" => NULL,
            _ => return None,
        },
        "return_expression" | "break_expression" | "continue_expression" => NULL,
        kind if kind.ends_with("_literal") || kind == "primitive_type" => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.typed(node.field(field));
    Some(match node.kind() {
        "type_identifier" if names.text(node) == "_" => return None,
        "type_identifier" if names.text(node) == "Self" => names.own(node),
        "type_identifier" | "scoped_type_identifier" => names.instance(names.value(node)),
        "generic_type" => {
            let arguments = types(node.field("type_arguments")?, names);
            names.add(Expression::Instance { of: names.value(node), arguments })
        }
        "reference_type"
        | "pointer_type"
        | "parameter"
        | "type_binding"
        | "higher_ranked_trait_bound" => of("type"),
        "abstract_type" | "dynamic_type" => of("trait"),
        "qualified_type" => of("alias"),
        "bounded_type" => names.typed(node.first_part()),
        "array_type" => names.list(of("element")),
        "tuple_type" => names.add(Expression::Tuple(types(node, names))),
        "function_item" | "function_signature_item" | "function_type" => {
            let is_own = |it: &Node| it.field("pattern").unwrap_or(*it).kind().starts_with("self");
            let parameters = node.parts_of("parameters").filter(|it| !is_own(it));
            names.function(names.all_typed(parameters), of("return_type"))
        }
        "primitive_type" | "unit_type" => LITERAL,
        _ => return None,
    })
}

/// A value of each type in a list, without its lifetimes and its `?Sized`.
fn types(list: Node, names: &Names) -> Vec<Id> {
    names.all_typed(
        list.parts().filter(|it| !matches!(it.kind(), "lifetime" | "removed_trait_bound")),
    )
}

/// The name that an item is defined under.
fn name_of(item: Node) -> Option<Node> {
    item.field("name").or_else(|| last_name(item.field("type")?))
}

fn is_capitalised(name: Node, names: &Names) -> bool {
    names.text(name).starts_with(char::is_uppercase)
}

/// Before `::`, the word `self` is a module.
fn start_of_path(path: Node, names: &Names) -> Id {
    match path.kind() {
        "crate" | "self" | "super" => names.module(path),
        _ => names.value(path),
    }
}

fn type_parameters(list: Node, item: Node, names: &Names) {
    const MOST: usize = 32;
    let clause = item.child_of_kind("where_clause");
    for parameter in list.parts().filter(|it| it.kind() != "lifetime_parameter").take(MOST) {
        let Some(name) = parameter.field("name") else { continue };
        let is_about_it =
            |it: &Node| it.field("left").is_some_and(|it| names.text(it) == names.text(name));
        let conditions = clause.into_iter().flat_map(Node::parts).filter(is_about_it);
        let bounds = conditions.chain([parameter]).filter_map(|it| it.field("bounds"));
        names.bind_type_parameter(name, item, bounds.flat_map(|it| types(it, names)).collect());
        if let Some(owner) = name_of(item) {
            names.add_type_parameter(owner, name);
        }
    }
}

/// Binds the leaves of a `use` tree. `outer` is the path before it, and that path's last name.
fn import(tree: Node, outer: Option<(Id, Node)>, within: Span, names: &Names) -> Option<()> {
    let inner = |tree, outer| names.nested(|| import(tree, outer, within, names));
    match tree.kind() {
        "use_list" => tree.parts().for_each(|part| _ = inner(part, outer)),
        "scoped_use_list" => inner(tree.field("list")?, used(tree.field("path")?, outer, names))?,
        "use_wildcard" => {
            let path = tree.first_part().map_or(outer, |path| used(path, outer, names));
            names.open(path?.0, within);
        }
        "use_as_clause" => {
            names.bind(tree.field("alias")?, within, used(tree.field("path")?, outer, names)?.0);
        }
        // `use a;` says nothing new.
        "identifier" if outer.is_none() => {}
        _ => {
            let (value, name) = used(tree, outer, names)?;
            names.bind(name, within, value);
        }
    }
    Some(())
}

/// What a path in a `use` tree means, and its last name.
fn used<'a>(
    path: Node<'a>,
    outer: Option<(Id, Node<'a>)>,
    names: &Names,
) -> Option<(Id, Node<'a>)> {
    let name = path.field("name").unwrap_or(path);
    let outer = match path.field("path") {
        Some(start) => Some(names.nested(|| used(start, outer, names))?),
        None => outer,
    };
    match outer {
        Some(_) if name.kind() == "self" => outer,
        Some((of, _)) => Some((names.member(of, name), name)),
        None => Some((start_of_path(name, names), name)),
    }
}

/// Binds each variable of a pattern to its part of `value`.
fn bind(pattern: Node, within: Span, value: Id, names: &Names) -> Option<()> {
    let inner = |part, value| _ = names.nested(|| bind(part, within, value, names));
    match pattern.kind() {
        "identifier" if !is_capitalised(pattern, names) => names.bind(pattern, within, value),
        "mut_pattern" | "ref_pattern" | "reference_pattern" | "captured_pattern" | "or_pattern" => {
            pattern.parts().for_each(|part| inner(part, value));
        }
        "slice_pattern" => pattern.parts().for_each(|part| inner(part, names.element(value))),
        "tuple_pattern" => {
            let mut position = 0;
            for part in pattern.all_children() {
                position += usize::from(part.kind() == ",");
                if part.is_named() {
                    inner(part, names.nth(value, position));
                }
            }
        }
        "tuple_struct_pattern" => {
            let is_wrapper = matches!(names.text(pattern.field("type")?), "Some" | "Ok");
            let value = if is_wrapper { names.unwrapped(value) } else { UNKNOWN };
            pattern.parts().skip(1).for_each(|part| inner(part, value));
        }
        "struct_pattern" => {
            let of = names.instance(names.value(pattern.field("type")));
            for field in pattern.children_of_kind("field_pattern") {
                let name = field.field("name")?;
                match field.field("pattern") {
                    Some(part) => inner(part, names.member(of, name)),
                    None => names.bind(name, within, names.member(of, name)),
                }
            }
        }
        _ => {}
    }
    Some(())
}

/// Lists the members in chains such as `a.b(c)?.d` among a macro's arguments, which are only tokens.
fn tokens(tree: Node, names: &Names) {
    let tokens: Vec<_> = tree.all_children().filter(|token| !token.is_extra()).collect();
    let text = |at: usize| tokens.get(at).map_or("", |&token| names.text(token));
    let mut chain = UNKNOWN;
    for (at, &token) in tokens.iter().enumerate() {
        let is_member = matches!(text(at.wrapping_sub(1)), "." | "::");
        chain = match (token.kind(), text(at + 1)) {
            ("." | "::", _) => chain,
            ("identifier" | "super" | "default", _) if is_member => names.member(chain, token),
            ("identifier" | "crate" | "self" | "super", "::") => start_of_path(token, names),
            ("self", _) => names.value(token),
            // The macro may bind variables of its own, which cannot be told from a library's names.
            ("identifier", next)
                if next.starts_with('(')
                    || is_capitalised(token, names)
                    || names.scope_of(token).is_some() =>
            {
                names.value(token)
            }
            ("token_tree", _) if chain != UNKNOWN && text(at).starts_with('(') => {
                names.add(Expression::Call {
                    of: chain,
                    arguments: token.first_part().map(|_| UNKNOWN).into_iter().collect(),
                })
            }
            ("token_tree", _) if text(at).starts_with('[') => names.element(chain),
            ("?" | "await", _) => names.unwrapped(chain),
            _ => UNKNOWN,
        };
    }
}
