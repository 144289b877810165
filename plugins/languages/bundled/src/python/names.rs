//! What the names in a Python file mean.

use proagent_language::{
    Expression, FILE, Id, LITERAL, Mark, NULL, Names, Node, NodeExt, Place, Rules, Scope, Sight,
    Span, UNKNOWN,
};

use super::types::{self, last_word, typed};
use crate::common::is_upper_case;
use crate::narrowing::{narrow, narrow_by_call};
use crate::scopes::{after, position_in_list, rest_of_scope, scope, type_parameter};

pub const RULES: Rules = Rules {
    visit,
    value,
    typed,
    sight: Sight::None,
    has_implicit_receiver: false,
    has_implicit_interfaces: false,
};

const SCOPES: [&str; 3] = ["function_definition", "lambda", "class_definition"];

fn visit(place: Place, names: &Names) -> Option<()> {
    let node = place.node;
    let of = |field| names.value(node.field(field));
    let rest = || rest_of_scope(place, &SCOPES);
    match place.kind {
        "attribute" | "member_type" => _ = names.value(node),
        "keyword_argument" => {
            // The keywords of a class are its fields, if it has fields of those names.
            let callee = place.parent()?.parent()?.node.field("function");
            let class = callee.filter(|&it| last_word(it, names).starts_with(char::is_uppercase));
            let instance = class.map_or(LITERAL, |class| names.instance(names.value(class)));
            names.member(instance, node.field("name")?);
        }
        "import_statement" | "import_from_statement" => import(place, names)?,
        "class_definition" => types::class(node, names)?,
        "type_parameter" => {
            let owner = place.parent_of_kind(&SCOPES)?.node;
            for parameter in node.parts().filter_map(Node::first_part) {
                let bounds = names.all_typed(parameter.parts().skip(1));
                type_parameter(parameter.first_part().unwrap_or(parameter), bounds, owner, names);
            }
        }
        "type_alias_statement" => {
            let name = node.field("left")?.first_part()?;
            names.define(name.first_part().unwrap_or(name), names.typed(node.field("right")));
        }
        "parameters" | "lambda_parameters" => parameters(place, names)?,
        "function_definition" => function(place, names)?,
        "return_statement" => {
            names.add_return(place.enclosing(&SCOPES)?.node, names.value(node.first_part()?));
        }
        "yield" => {
            let (function, given) = (place.enclosing(&SCOPES)?, names.value(node.first_part()?));
            let is_whole = node.child_of_kind("from").is_some() || yields_its_result(function);
            names.add_return(function.node, if is_whole { given } else { names.list(given) });
        }
        "assignment" => assignment(place, names)?,
        "named_expression" => assign(node.field("name")?, rest(), of("value"), names)?,
        "global_statement" | "nonlocal_statement" => {
            node.parts().for_each(|name| names.keep_outer(name, rest()));
        }
        "for_statement" => {
            let within = after(node.field("right")?, scope(place, &SCOPES));
            assign(node.field("left")?, within, names.element(of("right")), names);
        }
        // Its variables are seen before it and after it, but not in what it goes through.
        "for_in_clause" => {
            let (whole, item) = (place.parent()?.node, names.element(of("right")));
            for within in [Span::new(whole.start_byte(), node.start_byte()), after(node, whole)] {
                each_target(node.field("left")?, item, names, &|name, value| {
                    names.bind(name, within, value);
                });
            }
        }
        "as_pattern" => {
            let subject = node.first_part()?;
            let value = match place.parent()?.kind {
                "except_clause" => types::any_of(subject, names),
                "case_pattern" => names.value(subject),
                _ => names.unwrapped(names.value(subject)),
            };
            assign(node.parts().last()?, rest(), value, names);
        }
        "except_clause" => {
            let (alias, caught) = (node.field("alias")?, node.field("value")?);
            assign(alias, after(alias, node), types::any_of(caught, names), names);
        }
        "dotted_name" => {
            let pattern = place.parent().filter(|it| it.kind.ends_with("_pattern"))?;
            if pattern.kind == "class_pattern" || node.named_child_count() > 1 {
                names.value(node);
            } else {
                names.bind(node, rest(), UNKNOWN);
            }
        }
        "keyword_pattern" => {
            let class = place.enclosing(&["class_pattern"])?;
            names.member(names.value(class.node), node.first_part()?);
        }
        "call" if names.text(node.field("function")?) == "isinstance" => {
            let mut arguments = node.parts_of("arguments");
            let (tested, classes) = (arguments.next()?, arguments.next()?);
            narrow(place, tested, names, || types::any_of(classes, names));
        }
        "call" => narrow_by_call(place, names)?,
        _ => {}
    }
    Some(())
}

fn value(node: Node, names: &Names) -> Option<Id> {
    let of = |field| names.value(node.field(field));
    Some(match node.kind() {
        "identifier" => names.name(node),
        "attribute" => names.member(of("object"), node.field("attribute")?),
        "member_type" | "dotted_name" => {
            let first = names.value(node.first_part());
            node.parts().skip(1).fold(first, |of, name| names.member(of, name))
        }
        "call" => call(node, names)?,
        "subscript" if is_generic(node, names) => names.typed(node),
        "subscript" => match node.field("subscript")? {
            slice if slice.kind() == "slice" => of("value"),
            _ => names.element(of("value")),
        },
        "await" => names.unwrapped(names.value(node.first_part())),
        // The grammar reads `[*f(x)]` as a call of `*f`.
        "parenthesized_expression" | "type" | "case_pattern" | "list_splat" => {
            names.value(node.first_part())
        }
        "class_pattern" => names.instance(names.value(node.first_part())),
        "assignment" => of("right"),
        "named_expression" => of("value"),
        "conditional_expression" => names.either(names.values(node.parts().step_by(2))),
        "boolean_operator" if node.field("operator")?.kind() == "and" => of("right"),
        "boolean_operator" => names.either([of("left"), of("right")]),
        "binary_operator" if node.field("operator")?.kind() == "|" => {
            names.either([of("left"), of("right")])
        }
        "binary_operator" => of("left"),
        "tuple" | "expression_list" => names.add(Expression::Tuple(names.values(node.parts()))),
        "list" | "set" => names.list_of(node.parts().filter(|it| it.kind() != "list_splat")),
        "list_comprehension" | "set_comprehension" | "generator_expression" => {
            names.list(of("body"))
        }
        "dictionary" | "dictionary_comprehension" => {
            let half = |field| names.any_of(node.parts().filter_map(|pair| pair.field(field)));
            names.map(half("key"), half("value"))
        }
        "lambda" => names.function(Vec::new(), of("body")),
        "none" => NULL,
        "string"
        | "concatenated_string"
        | "integer"
        | "float"
        | "true"
        | "false"
        | "not_operator"
        | "comparison_operator" => LITERAL,
        _ => return None,
    })
}

/// Whether `A[b]` gives a type its arguments, to judge by how `A` is written.
fn is_generic(subscript: Node, names: &Names) -> bool {
    let word = subscript.field("value").map_or("", |it| last_word(it, names));
    let is_built_in = subscript.field("value").is_some_and(|it| {
        matches!(names.text(it), "dict" | "frozenset" | "list" | "set" | "tuple")
    });
    is_built_in
        || word.trim_start_matches('_').starts_with(char::is_uppercase) && !is_upper_case(word)
}

fn call(call: Node, names: &Names) -> Option<Id> {
    let (callee, list) = (call.field("function")?, call.field("arguments")?);
    let mut arguments = list.parts().filter(|it| it.kind() != "keyword_argument");
    Some(match names.text(callee) {
        "super" => names.base(callee),
        "cast" | "typing.cast" | "t.cast" => names.typed(arguments.next()),
        "type" if list.named_child_count() == 1 => names.value(arguments.next()),
        _ if callee.kind() == "subscript" && is_generic(callee, names) => names.typed(callee),
        _ if list.kind() == "generator_expression" => names.call(names.value(callee), [list]),
        _ => names.call(names.value(callee), arguments),
    })
}

fn import(statement: Place, names: &Names) -> Option<()> {
    let within = scope(statement, &SCOPES);
    let from = statement.node.field("module_name").map(|it| names.module(it));
    if statement.node.child_of_kind("wildcard_import").is_some() {
        names.open(from?, within);
    }
    for item in statement.node.fields("name") {
        let (path, alias) = (item.field("name").unwrap_or(item), item.field("alias"));
        let name = alias.or_else(|| path.first_part())?;
        let value = match from {
            Some(module) => names.member(module, path),
            None => names.module(if alias.is_some() { path } else { name }),
        };
        names.bind(name, within, value);
    }
    Some(())
}

/// Whether the name of one of a function's decorators ends in one of `endings`.
fn is_decorated(function: Place, endings: &[&str]) -> bool {
    function.attributes().into_iter().any(|decorator| {
        let name = function.text(decorator).split(['(', '#']).next().unwrap_or_default();
        endings.iter().any(|ending| name.trim_end().ends_with(ending))
    })
}

/// Whether callers get the one value that a generator yields.
fn yields_its_result(function: Place) -> bool {
    is_decorated(function, &["fixture", "contextmanager"])
}

fn has_receiver(function: Place) -> bool {
    function.scope == Scope::Type
        && function.kind != "lambda"
        && !is_decorated(function, &["staticmethod"])
}

fn function(place: Place, names: &Names) -> Option<()> {
    let result = match place.node.field("return_type") {
        Some(declared) if yields_its_result(place) && names.text(declared).contains("erator[") => {
            names.element(names.typed(declared))
        }
        Some(declared) => names.typed(declared),
        None => names.returned(place.node),
    };
    let name = place.node.field("name")?;
    if place.node.child_of_kind("async").is_some() || is_decorated(place, &["contextmanager"]) {
        names.mark(name, Mark::Unwraps);
    }
    if is_decorated(place, &["property", "cached_attr", "declared_attr"]) {
        names.define(name, result);
    } else if !is_decorated(place, &[".setter", ".deleter"]) {
        let parameters = place.node.parts_of("parameters").skip(has_receiver(place).into());
        let parameters = parameters.filter(|it| !it.kind().ends_with("_separator"));
        let parameters = parameters.map(|it| names.typed(it.field("type"))).collect();
        names.define(name, names.function(parameters, result));
    }
    Some(())
}

fn parameters(list: Place, names: &Names) -> Option<()> {
    let function = list.parent()?;
    let body = function.node.field("body")?;
    for (position, parameter) in list.node.parts().enumerate() {
        let target = match parameter.kind() {
            "typed_parameter" => parameter.first_part()?,
            _ => parameter.field("name").unwrap_or(parameter),
        };
        let declared = parameter.field("type");
        let value = names.typed(declared);
        match target.kind() {
            "list_splat_pattern" => names.bind(target.first_part()?, body, names.list(value)),
            "dictionary_splat_pattern" => {
                names.bind(target.first_part()?, body, names.map(LITERAL, value));
            }
            "identifier" if position == 0 && has_receiver(function) => {
                let is_type =
                    names.text(target) == "cls" || is_decorated(function, &["classmethod"]);
                let own = if is_type { names.own_type(target) } else { names.own(target) };
                names.bind(target, body, own);
            }
            "identifier" if declared.is_some() => names.bind_declared(target, body, value),
            "identifier" => {
                let value = passed(target, position, function, names);
                names.bind(target, body, value.unwrap_or(UNKNOWN));
            }
            _ => {}
        }
    }
    Some(())
}

/// What a parameter without a type gets, in a lambda that is an argument or in a test.
fn passed(name: Node, position: usize, function: Place, names: &Names) -> Option<Id> {
    let Some(own_name) = function.node.field("name") else {
        let callee = function.parent_of_kind(&["argument_list"])?.parent()?.node.field("function");
        let argument = position_in_list(function)?;
        return Some(names.callback_parameter(names.value(callee), argument, position));
    };
    let is_test = names.text(own_name).starts_with("test") || is_decorated(function, &["fixture"]);
    let has_rows = |decorator: Node| {
        let columns = names.text(decorator).split_once("parametrize(").map_or("", |it| it.1);
        let mut words = columns.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.by_ref().take(40).any(|word| word == names.text(name))
    };
    (is_test && !function.attributes().into_iter().any(has_rows))
        .then(|| names.add(Expression::Injected(name.span())))
}

fn assignment(place: Place, names: &Names) -> Option<()> {
    let (left, right) = (place.node.field("left")?, place.node.field("right"));
    names.end_narrowing(left, place.node);
    // A class's attribute is no variable of its methods, which may have one of that name.
    let is_attribute = place.scope == Scope::Type && left.kind() == "identifier";
    let within = if is_attribute { left.span() } else { rest_of_scope(place, &SCOPES) };
    let Some(declared) = place.node.field("type") else {
        let value = types::variable(left, right?, names).unwrap_or_else(|| names.value(right));
        if is_attribute {
            names.bind(left, within, value);
            return Some(());
        }
        bind_earlier_uses(left, place, value, names);
        return assign(left, within, value, names);
    };
    let value = match last_word(declared, names) {
        "TypeAlias" => names.typed(right),
        "Final" | "ClassVar" => names.value(right),
        _ => names.typed(declared),
    };
    if left.kind() == "identifier" {
        names.bind_declared(left, within, value);
        return Some(());
    }
    assign(left, within, value, names)
}

/// A variable belongs to all of its function, so a nested function above its first assignment sees it too.
fn bind_earlier_uses(name: Node, assignment: Place, value: Id, names: &Names) -> Option<()> {
    const MAX_STATEMENTS_ABOVE: usize = 16;
    let body = assignment.enclosing(&SCOPES)?.node.field("body")?.start_byte();
    let is_first =
        name.kind() == "identifier" && names.scope_of(name).is_none_or(|it| it.start < body);
    let mut above = assignment.parent()?.earlier_siblings().take(MAX_STATEMENTS_ABOVE);
    if is_first
        && above.any(|it| matches!(it.kind(), "function_definition" | "decorated_definition"))
    {
        names.bind(name, Span::new(body, name.start_byte()), value);
    }
    Some(())
}

fn assign(target: Node, within: Span, value: Id, names: &Names) -> Option<()> {
    each_target(target, value, names, &|name, value| {
        if name.kind() == "identifier" && within.end == FILE.end {
            names.bind(name, within, value);
        } else if name.kind() == "identifier" {
            names.assign(name, Some(within), value);
        } else if let Some((object, member)) = name.field("object").zip(name.field("attribute"))
            && matches!(names.text(object), "self" | "cls")
            && value != NULL
        {
            names.bind_member(member, value);
        }
    })
}

/// Shows each name or attribute in `a, (b, c.d)` to `found`, with its part of `value`.
fn each_target(target: Node, value: Id, names: &Names, found: &dyn Fn(Node, Id)) -> Option<()> {
    let inner = |part, value| names.nested(|| each_target(part, value, names, found));
    match target.kind() {
        "identifier" | "attribute" => found(target, value),
        "as_pattern_target" => inner(target.first_part()?, value)?,
        "list_splat_pattern" => inner(target.first_part()?, names.list(UNKNOWN))?,
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" => {
            for (position, part) in target.parts().enumerate() {
                inner(part, names.nth(value, position));
            }
        }
        _ => {}
    }
    Some(())
}
