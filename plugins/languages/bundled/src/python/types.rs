//! Python's annotations, type variables and base classes.

use proagent_language::{Expression, Id, LITERAL, Mark, NULL, Names, Node, NodeExt, Span, UNKNOWN};

use crate::written_types::split;

pub fn typed(node: Node, names: &Names) -> Option<Id> {
    Some(match node.kind() {
        "type" | "parenthesized_expression" => names.typed(node.first_part()),
        "identifier" | "attribute" | "member_type" => {
            special(last_word(node, names), node.span(), names)
                .unwrap_or_else(|| names.instance(names.value(node)))
        }
        "binary_operator" | "union_type" => names.either(names.all_typed(node.parts())),
        "subscript" | "generic_type" => {
            let base = node.first_part()?;
            let word = last_word(base, names);
            // The other arguments of these two are no types.
            let count = match word {
                "Literal" => 0,
                "Annotated" => 1,
                _ => usize::MAX,
            };
            let arguments = names.all_typed(arguments(node).into_iter().take(count));
            applied(word, names.value(base), arguments, names)
        }
        "list" => names.add(Expression::Tuple(names.all_typed(node.parts()))),
        "string" => quoted(node.child_of_kind("string_content")?.span(), names)?,
        "none" | "ellipsis" => NULL,
        _ => return None,
    })
}

/// The `c` of `a.b.c`.
pub fn last_word<'a>(path: Node, names: &Names<'a>) -> &'a str {
    let text = names.text(path);
    &text[text.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len()..]
}

/// An instance of a class, or of any in a tuple, as `except` and `isinstance` take them.
pub fn any_of(classes: Node, names: &Names) -> Id {
    match classes.kind() {
        "tuple" => names.either(names.all_typed(classes.parts())),
        _ => names.typed(classes),
    }
}

/// The value of `T = TypeVar("T", bound=A)`, or of `B = NewType("B", A)`.
pub fn variable(name: Node, call: Node, names: &Names) -> Option<Id> {
    let mut arguments = call.parts_of("arguments").skip(1);
    match last_word(call.field("function")?, names) {
        "TypeVar" => {
            let bound = arguments.find(|&it| names.text(it).starts_with("bound"));
            let bound = bound.map(|it| names.typed(it.field("value")));
            Some(names.add(Expression::TypeParameter { name: name.span(), bound }))
        }
        "NewType" => Some(names.typed(arguments.next())),
        _ => None,
    }
}

/// States a class's bases, and the type parameters that they give it.
pub fn class(class: Node, names: &Names) -> Option<()> {
    let name = class.field("name")?;
    let bases: Vec<_> =
        class.parts_of("superclasses").filter(|it| it.kind() != "keyword_argument").collect();
    let base = |&base: &Node| match base.kind() {
        "subscript" => names.generic(names.value(base.first_part()), arguments(base)),
        _ => names.instance(names.value(base)),
    };
    names.add_bases(name, bases.iter().map(base).collect());
    if bases.iter().any(|&it| last_word(it, names) == "NamedTuple") {
        names.mark(name, Mark::Positional);
    }

    let generic = bases.iter().filter(|it| it.kind() == "subscript").copied();
    let is_list = |it: &Node| {
        it.first_part().is_some_and(|it| matches!(last_word(it, names), "Generic" | "Protocol"))
    };
    let parameters = match generic.clone().find(is_list) {
        Some(list) => arguments(list),
        None if class.field("type_parameters").is_some() => Vec::new(),
        None => generic.flat_map(arguments).filter(|&it| is_type_variable(it, names)).collect(),
    };
    parameters.into_iter().for_each(|parameter| names.add_type_parameter(name, parameter));
    Some(())
}

/// One that is imported can only be told by its name.
fn is_type_variable(name: Node, names: &Names) -> bool {
    let value = names.value_of_variable(name).map(|id| names.expression(id));
    let word = names.text(name);
    matches!(value, Some(Expression::TypeParameter { .. }))
        || (name.kind() == "identifier" && (word.len() == 1 || word.ends_with('T')))
}

fn arguments(generic: Node) -> Vec<Node> {
    match generic.child_of_kind("type_parameter") {
        Some(list) => list.parts().collect(),
        None => generic.fields("subscript"),
    }
}

/// What a name of `typing` or a built-in one stands for, if it is no class with members to find.
fn special(word: &str, at: Span, names: &Names) -> Option<Id> {
    match word {
        "Any" | "object" => Some(UNKNOWN),
        "None" | "NoReturn" | "Never" => Some(NULL),
        "Self" => Some(names.own(at)),
        _ => None,
    }
}

/// A value of `of[arguments]`, where `word` is the last name of `of`.
fn applied(word: &str, of: Id, arguments: Vec<Id>, names: &Names) -> Id {
    match (word, &arguments[..]) {
        ("Literal", _) => LITERAL,
        ("Optional" | "Union", _) => names.either(arguments),
        (
            "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "Mapped",
            [first, ..],
        ) => *first,
        ("TypeGuard" | "TypeIs", [only]) => names.add(Expression::Guard(*only)),
        ("type" | "Type", [only]) => match names.expression(*only) {
            Expression::Instance { of, .. } => of,
            _ => *only,
        },
        ("Callable", [parameters, result]) => match names.expression(*parameters) {
            Expression::Tuple(parameters) => names.function(parameters, *result),
            _ => names.function(Vec::new(), *result),
        },
        ("tuple" | "Tuple", [item, NULL]) => names.list(*item),
        ("tuple" | "Tuple", _) => names.add(Expression::Tuple(arguments)),
        _ => names.add(Expression::Instance { of, arguments }),
    }
}

/// Reads a type in quotes that is made of dotted names, brackets and `|`.
fn quoted(span: Span, names: &Names) -> Option<Id> {
    let inner = |span| names.nested(|| quoted(span, names)).unwrap_or(UNKNOWN);
    let span = span.trimmed(names.file, &[' ', '\n']);
    let choices = split(span, '|', names);
    if choices.len() > 1 {
        return Some(names.either(choices.into_iter().map(inner)));
    }
    let path = names.text(span).split('[').next()?;
    if !path.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '.')) {
        return None;
    }
    let pieces = split(Span::new(span.start, span.start + path.len()), '.', names);
    let word = names.text(*pieces.last().filter(|it| !it.is_empty())?);
    let of = pieces[1..].iter().fold(names.name(pieces[0]), |of, &name| names.member(of, name));
    if span.start + path.len() == span.end {
        return Some(special(word, span, names).unwrap_or_else(|| names.instance(of)));
    }
    let arguments = split(Span::new(span.start + path.len() + 1, span.end - 1), ',', names);
    Some(applied(word, of, arguments.into_iter().map(inner).collect(), names))
}
