//! What the names in a Java file mean.

use proagent_language::{
    FILE, Id, LITERAL, Mark, NULL, Names, Node, NodeExt, Place, Rules, Sight, UNKNOWN,
};

use crate::scopes::{after, imported, position_in_list, rest_of_scope, type_parameter};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::Package,
    has_implicit_receiver: true,
    has_implicit_interfaces: false,
};

const BLOCKS: [&str; 7] = [
    "block",
    "constructor_body",
    "for_statement",
    "switch_block",
    "try_with_resources_statement",
    "catch_clause",
    "lambda_expression",
];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    match place.kind {
        "field_access" | "scoped_type_identifier" | "method_reference" => _ = names.value(node),
        // Each call is stated whole, since its arguments choose among overloads.
        "method_invocation" => _ = names.value(node),
        "annotation" | "marker_annotation" => {
            let annotation = node.field("name")?;
            if annotation.kind() == "scoped_identifier" {
                names.value(annotation);
            }
            for key in node.parts_of("arguments").filter_map(|pair| pair.field("key")) {
                names.member(names.instance(names.value(annotation)), key);
            }
        }
        // The body of `new A() { … }` has the members of `A`.
        "class_body" => {
            let creation = place.parent_of_kind(&["object_creation_expression"])?;
            names.open(names.typed(creation.node.field("type")), node);
        }
        // The constructor that `super(…)` or `this(…)` calls has no name there, so the keyword stands for it.
        "explicit_constructor_invocation" => {
            let keyword = node.field("constructor")?;
            names.call(names.member(names.value(keyword), keyword), node.parts_of("arguments"));
        }
        "package_declaration" => names.set_package(node.parts().last()?),
        "import_declaration" => import(node, names)?,
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration" => {
            for clause in node.parts() {
                let bases = match clause.kind() {
                    "superclass" => clause,
                    "super_interfaces" | "extends_interfaces" => clause.first_part()?,
                    _ => continue,
                };
                names.add_bases(node.field("name")?, names.all_typed(bases.parts()));
            }
        }
        "enum_constant" => {
            names.define(node.field("name")?, names.instance(names.own_type(node)));
        }
        "method_declaration"
        | "constructor_declaration"
        | "annotation_type_element_declaration" => {
            let parameters =
                node.parts_of("parameters").filter(|it| it.kind() != "receiver_parameter");
            let result = names.typed(node.field("type"));
            if node.parts_of("parameters").any(|it| it.kind() == "spread_parameter") {
                names.mark(node.field("name")?, Mark::Variadic);
            }
            names.define(node.field("name")?, names.function(names.all_typed(parameters), result));
            names.add_bases(node.field("name")?, vec![base_of_anonymous_class(place, names)?]);
        }
        "type_parameter" => {
            let bounds = node.child_of_kind("type_bound").into_iter().flat_map(Node::parts);
            let (name, owner) = (node.child_of_kind("type_identifier")?, place.parent()?.parent()?);
            type_parameter(name, names.all_typed(bounds), owner.node, names);
        }
        "formal_parameter" | "spread_parameter" => {
            let name = node.child_of_kind("variable_declarator").unwrap_or(node).field("name")?;
            names.bind(name, after(node, place.parent()?.parent()?.node), names.typed(node));
        }
        "variable_declarator" => {
            let declaration = place.parent().filter(|it| it.kind != "spread_parameter")?.node;
            let value = declared(declaration, names).map(|it| with_dimensions(it, node, names));
            let value = value.unwrap_or_else(|| names.value(node.field("value")));
            names.bind(node.field("name")?, rest_of_scope(place, &BLOCKS), value);
        }
        "resource" => {
            let value = declared(node, names).unwrap_or_else(|| names.value(node.field("value")));
            names.bind(node.field("name")?, rest_of_scope(place, &BLOCKS), value);
        }
        "enhanced_for_statement" => {
            let item = || names.element(names.value(node.field("value")));
            let value = declared(node, names).unwrap_or_else(item);
            names.bind(node.field("name")?, node.field("body")?, value);
        }
        "catch_formal_parameter" => {
            let value = names.typed(node.child_of_kind("catch_type"));
            names.bind(node.field("name")?, rest_of_scope(place, &BLOCKS), value);
        }
        // After `if (!(a instanceof B b)) return;` the variable outlives its statement.
        "instanceof_expression" => {
            let name = node.field("name")?;
            names.bind(name, rest_of_scope(place, &BLOCKS), names.typed(node.field("right")));
        }
        "type_pattern" | "record_pattern_component" => {
            let within =
                rest_of_scope(place, &["switch_rule", "switch_block_statement_group", "block"]);
            names.bind(node.child_of_kind("identifier")?, within, names.typed(node.first_part()));
        }
        "lambda_expression" => lambda_parameters(place, names)?,
        "return_statement" => {
            let function = place.enclosing(&["lambda_expression", "class_body"])?;
            if function.kind == "lambda_expression" {
                names.add_return(function.node, names.value(node.first_part()));
            }
        }
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "identifier" | "type_identifier" => names.name(node),
        "this" => names.own(node),
        "super" => names.base(node),
        "field_access" => match node.field("field")? {
            this if this.kind() == "this" => names.instance(of("object")),
            field => names.member(of("object"), field),
        },
        "scoped_identifier" | "scoped_type_identifier" => {
            names.member(names.value(node.first_part()), node.parts().last()?)
        }
        "method_reference" => match node.all_children().last()? {
            new if new.kind() == "new" => {
                names.function(Vec::new(), names.typed(node.first_part()))
            }
            name => names.member(names.value(node.first_part()), name),
        },
        "method_invocation" => names.call(callee(node, names)?, node.parts_of("arguments")),
        "object_creation_expression" | "cast_expression" => names.typed(node.field("type")),
        "array_creation_expression" => names.list(names.typed(node.field("type"))),
        "array_access" => names.element(of("array")),
        "generic_type" | "parenthesized_expression" | "class_literal" => {
            names.value(node.first_part())
        }
        "assignment_expression" => of("left"),
        "ternary_expression" => names.either([of("consequence"), of("alternative")]),
        "lambda_expression" => {
            let is_block = node.field("body")?.kind() == "block";
            names.function(Vec::new(), if is_block { names.returned(node) } else { of("body") })
        }
        "null_literal" => NULL,
        "true"
        | "false"
        | "binary_expression"
        | "unary_expression"
        | "update_expression"
        | "instanceof_expression" => LITERAL,
        kind if kind.ends_with("_literal") => LITERAL,
        _ => return None,
    })
}

fn typed(node: Node, names: &Names) -> Option<Id> {
    Some(match node.kind() {
        "type_identifier" if names.text(node) == "var" => return None,
        "type_identifier" | "scoped_type_identifier" | "identifier" | "field_access" => {
            names.instance(names.value(node))
        }
        "generic_type" => {
            names.generic(names.value(node), node.child_of_kind("type_arguments")?.parts())
        }
        "array_type" => with_dimensions(names.typed(node.field("element")), node, names),
        "formal_parameter" => with_dimensions(names.typed(node.field("type")), node, names),
        "spread_parameter" => {
            names.list(names.typed(node.parts().find(|it| it.kind() != "modifiers")))
        }
        "annotated_type" | "wildcard" => names.typed(node.parts().last()),
        "catch_type" => names.either(names.all_typed(node.parts())),
        "integral_type" | "floating_point_type" | "boolean_type" | "void_type" => LITERAL,
        _ => return None,
    })
}

/// What the class around a method extends, if that class has no name.
fn base_of_anonymous_class(method: Place, names: &Names) -> Option<Id> {
    let class = method.parent()?.parent()?;
    match class.kind {
        "object_creation_expression" => Some(names.typed(class.node.field("type"))),
        "enum_constant" => Some(names.instance(names.own_type(class.node))),
        _ => None,
    }
}

/// A value of the type in a declaration, unless that is `var`.
fn declared(declaration: Node, names: &Names) -> Option<Id> {
    declaration.field("type").filter(|&it| names.text(it) != "var").map(|it| names.typed(it))
}

/// Makes a list of `item` for each `[]` of a node.
fn with_dimensions(item: Id, node: Node, names: &Names) -> Id {
    let dimensions = node.field("dimensions").map_or("", |it| names.text(it));
    dimensions.matches('[').fold(item, |item, _| names.list(item))
}

fn callee(call: Node, names: &Names) -> Option<Id> {
    let Some(name) = call.field("name") else { return Some(names.value(call.field("type")?)) };
    Some(match call.field("object") {
        Some(object) => names.member(names.value(object), name),
        None => names.value(name),
    })
}

fn import(declaration: Node, names: &Names) -> Option<()> {
    let mut pieces = Vec::new();
    let mut path = declaration.first_part()?;
    while let Some(scope) = path.field("scope") {
        pieces.push(path.field("name")?);
        path = scope;
    }
    pieces.push(path);
    pieces.reverse();
    let types = usize::from(declaration.child_of_kind("static").is_some());
    match declaration.child_of_kind("asterisk") {
        Some(_) => names.open(imported(&pieces, types, names)?, FILE),
        None => names.bind(*pieces.last()?, FILE, imported(&pieces, types + 1, names)?),
    }
    Some(())
}

/// What a lambda gets at `position`, from the function that it is passed to or the type that it is given.
fn passed(lambda: Place, position: usize, names: &Names) -> Option<Id> {
    let parent = lambda.parent()?;
    let declaration = match parent.kind {
        "argument_list" => {
            let callee = callee(parent.parent()?.node, names)?;
            return Some(names.callback_parameter(callee, position_in_list(lambda)?, position));
        }
        "variable_declarator" => parent.parent()?,
        "return_statement" => parent.enclosing(&["method_declaration", "lambda_expression"])?,
        "cast_expression" => parent,
        _ => return None,
    };
    Some(names.parameter(declared(declaration.node, names)?, position))
}

/// Binds the parameters that have no declared type.
fn lambda_parameters(lambda: Place, names: &Names) -> Option<()> {
    let list = lambda.node.field("parameters")?;
    let parameters =
        if list.kind() == "identifier" { vec![list] } else { list.children_of_kind("identifier") };
    for (position, name) in parameters.into_iter().enumerate() {
        names.bind(name, lambda.node, passed(lambda, position, names).unwrap_or(UNKNOWN));
    }
    Some(())
}
