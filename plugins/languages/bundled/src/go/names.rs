//! What the names in a Go file mean.

use proagent_language::{
    Expression, FILE, Id, LITERAL, NULL, Names, Node, NodeExt, Place, Rules, Sight, Span, UNKNOWN,
};

use crate::common::{split_last, unquoted};
use crate::scopes::{after, rest_of_scope, type_parameter};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::Folder,
    has_implicit_receiver: false,
    has_implicit_interfaces: true,
};

const BLOCKS: [&str; 9] = [
    "block",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "type_switch_statement",
    "expression_case",
    "type_case",
    "default_case",
    "communication_case",
];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    match place.kind {
        "selector_expression" | "qualified_type" => _ = names.value(node),
        "composite_literal" => {
            keys(node.field("body")?, node.field("type"), names.value(node), names);
        }
        "package_clause" => names.set_package(node.first_part()?),
        "import_spec" => import(node, names)?,
        "function_declaration" | "method_declaration" | "method_elem" => {
            names.define(node.field("name")?, names.typed(node));
            receiver_type_parameters(node, names);
        }
        "parameter_declaration" | "variadic_parameter_declaration" => {
            // A parameter may have the name of a package that the signature goes on to use.
            let function = place.parent()?.parent()?.node;
            let within = function.field("body").map_or(after(node, node), Node::span);
            for name in node.fields("name") {
                names.bind(name, within, names.typed(node));
            }
        }
        "type_parameter_declaration" => {
            for name in node.fields("name") {
                let bounds = vec![names.typed(node.field("type"))];
                type_parameter(name, bounds, place.parent()?.parent()?.node, names);
            }
        }
        "type_spec" | "type_alias" => named_type(node.field("name")?, node.field("type")?, names),
        // A field of a struct that has no name is no definition.
        "field_declaration" => {
            for name in node.fields("name") {
                names.bind(name, name, names.typed(node.field("type")));
            }
        }
        "const_declaration" => constants(place, names),
        "var_spec" => variables(place, node.fields("name"), "value", names),
        "short_var_declaration" | "receive_statement" => {
            node.child_of_kind(":=")?;
            variables(place, node.parts_of("left").collect(), "right", names);
        }
        "range_clause" => {
            node.child_of_kind(":=")?;
            // The first variable is a map's key or a channel's item. As an index it has no members.
            let subject = names.value(node.field("right"));
            let values = [names.nth(subject, 0), names.element(subject)];
            for (name, value) in node.parts_of("left").zip(values) {
                bind(name, rest_of_scope(place, &BLOCKS), value, names);
            }
        }
        "type_switch_statement" => type_switch(node, names)?,
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "identifier" | "type_identifier" | "package_identifier" => names.name(node),
        "selector_expression" => names.member(of("operand"), node.field("field")?),
        "qualified_type" => names.member(of("package"), node.field("name")?),
        "call_expression" => {
            let mut arguments = node.parts_of("arguments");
            match names.text(node.field("function")?) {
                "new" | "make" => names.typed(arguments.next()),
                "append" => names.value(arguments.next()),
                _ => {
                    let function =
                        names.specialised(of("function"), node.parts_of("type_arguments"));
                    names.call(function, arguments)
                }
            }
        }
        // The grammar cannot tell `f[T](x)` from a conversion.
        "type_conversion_expression" if node.field("type")?.kind() == "generic_type" => {
            let function =
                names.specialised(of("type"), node.field("type")?.parts_of("type_arguments"));
            names.call(function, node.field("operand"))
        }
        "composite_literal" | "type_assertion_expression" | "type_conversion_expression" => {
            names.typed(node.field("type"))
        }
        "generic_type" | "type_instantiation_expression" => of("type"),
        "index_expression" => names.element(of("operand")),
        "unary_expression" if names.text(node).starts_with("<-") => names.element(of("operand")),
        "unary_expression" | "slice_expression" => of("operand"),
        "binary_expression" => match node.field("operator")?.kind() {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => LITERAL,
            _ => names.either([of("left"), of("right")]),
        },
        "parenthesized_expression" | "variadic_argument" => names.value(node.first_part()),
        "func_literal" => names.typed(node),
        "nil" => NULL,
        "true" | "false" | "iota" => LITERAL,
        kind if kind.ends_with("_literal") => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.typed(node.field(field));
    Some(match node.kind() {
        "type_identifier" | "qualified_type" | "identifier" | "selector_expression" => {
            names.instance(names.value(node))
        }
        "generic_type" => names.generic(names.value(node), node.parts_of("type_arguments")),
        "pointer_type" | "parenthesized_type" | "negated_type" | "type_elem"
        | "type_constraint" => names.either(names.all_typed(node.parts())),
        "slice_type" | "array_type" | "implicit_length_array_type" => names.list(of("element")),
        "channel_type" => names.list(of("value")),
        "map_type" => names.map(of("key"), of("value")),
        "struct_type" => names.record(node.first_part()?.parts().flat_map(|field| {
            let value = names.typed(field.field("type"));
            field.fields("name").into_iter().map(move |name| (name.span(), value))
        })),
        "parameter_declaration" => of("type"),
        "variadic_parameter_declaration" => names.list(of("type")),
        "parameter_list" => match parameters(node, names) {
            results if results.len() == 1 => results[0],
            results => names.add(Expression::Tuple(results)),
        },
        "function_declaration"
        | "method_declaration"
        | "method_elem"
        | "func_literal"
        | "function_type" => {
            names.function(parameters(node.field("parameters")?, names), of("result"))
        }
        _ => return None,
    })
}

/// A value for each parameter or result, of which `a, b int` has two.
fn parameters(list: Node, names: &Names) -> Vec<Id> {
    list.parts().flat_map(|it| vec![names.typed(it); it.fields("name").len().max(1)]).collect()
}

fn import(spec: Node, names: &Names) -> Option<()> {
    let path = unquoted(spec.field("path")?, names.file);
    let module = names.module(path);
    match spec.field("name") {
        Some(name) if name.kind() == "dot" => names.open(module, FILE),
        Some(name) => bind(name, FILE, module, names),
        None => names.bind(package_name(path, names.file), FILE, module),
    }
    Some(())
}

/// The `yaml` of `a/yaml`, `a/yaml/v2`, `a/yaml.v2` and `a/go-yaml`.
fn package_name(path: Span, text: &str) -> Span {
    let is_version =
        |it: Span| it.of(text).strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
    let without_version = |path, separator| match split_last(path, separator, text) {
        (Some(before), last) if is_version(last) => before,
        _ => path,
    };
    let (_, last) = split_last(without_version(without_version(path, '/'), '.'), '/', text);
    let name = last.of(text).trim_end_matches("-go").trim_end_matches(".go");
    split_last(Span::new(last.start, last.start + name.len()), '-', text).1
}

/// The `T` of `func (s *Set[T])`.
fn receiver_type_parameters(method: Node, names: &Names) -> Option<()> {
    let mut receiver = method.field("receiver")?.first_part()?.field("type")?;
    if receiver.kind() == "pointer_type" {
        receiver = receiver.first_part()?;
    }
    for name in receiver.parts_of("type_arguments") {
        names.bind_type_parameter(name, method, Vec::new());
    }
    Some(())
}

fn named_type(name: Node, target: Node, names: &Names) {
    match target.kind() {
        "struct_type" => {
            let fields = target.parts().flat_map(Node::parts);
            let embedded = fields.filter(|it| it.field("name").is_none());
            names.add_bases(name, names.all_typed(embedded.filter_map(|it| it.field("type"))));
        }
        "interface_type" => {
            let embedded = target.children_of_kind("type_elem");
            let embedded = embedded.into_iter().filter(|it| it.named_child_count() == 1);
            names.add_bases(name, names.all_typed(embedded));
        }
        _ => names.define(name, names.typed(target)),
    }
}

/// A constant without a value repeats the one before it.
fn constants(declaration: Place, names: &Names) {
    let within = rest_of_scope(declaration, &BLOCKS);
    let mut value = UNKNOWN;
    for spec in declaration.node.parts() {
        if let Some(values) = spec.field("value") {
            value = names.typed_or_value(spec.field("type"), values.first_part());
        }
        spec.fields("name").into_iter().for_each(|name| bind(name, within, value, names));
    }
}

fn variables(place: Place, variables: Vec<Node>, field: &str, names: &Names) {
    let values: Vec<_> = match place.node.field(field) {
        Some(list) if list.kind() == "expression_list" => list.parts().collect(),
        other => other.into_iter().collect(),
    };
    let (declared, within) = (place.node.field("type"), rest_of_scope(place, &BLOCKS));
    for (position, &name) in variables.iter().enumerate() {
        let value = match values[..] {
            [call] if declared.is_none() && variables.len() > 1 => match call.kind() {
                "call_expression" | "type_conversion_expression" => {
                    names.nth(names.value(call), position)
                }
                // The second value of `m[k]`, `a.(T)` and `<-c` says whether there is a first.
                _ if position == 0 => names.value(call),
                _ => LITERAL,
            },
            _ => names.typed_or_value(declared, values.get(position).copied()),
        };
        bind(name, within, value, names);
    }
}

/// In a case of one type, the variable has that type.
fn type_switch(switch: Node, names: &Names) -> Option<()> {
    let name = switch.field("alias")?.first_part()?;
    let subject = switch.field("value")?;
    bind(name, after(subject, switch), names.value(subject), names);
    for case in switch.children_of_kind("type_case") {
        if let [only] = case.fields("type")[..] {
            bind(name, after(only, case), names.typed(only), names);
        }
    }
    Some(())
}

/// Lists the keys of a struct's literal, also inside literals that leave out their type.
fn keys(literal: Node, spelled: Option<Node>, of: Id, names: &Names) -> Option<()> {
    let item_type = spelled.and_then(|it| it.field("element").or_else(|| it.field("value")));
    for element in literal.parts() {
        let key = element.field("key").and_then(Node::first_part);
        if let Some(key) = key.filter(|key| key.kind() == "identifier" && item_type.is_none()) {
            names.member(of, key);
        }
        let inner = element.field("value").unwrap_or(element).first_part();
        if let Some(inner) = inner.filter(|it| it.kind() == "literal_value") {
            let item = item_type.map_or_else(|| names.element(of), |it| names.typed(it));
            names.nested(|| keys(inner, item_type, item, names));
        }
    }
    Some(())
}

fn bind(name: Node, within: Span, value: Id, names: &Names) {
    if names.text(name) != "_" {
        names.bind(name, within, value);
    }
}
