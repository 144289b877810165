//! Writes out what a file states about its names, in something like the syntax of code.
//!
//! `A{}` is an instance of `A`, `?` is unknown, and `lit` is a literal.

use proagent_language::{Expression, Id, Reach, Span, Statements};

/// One line for each statement, in the order of the file. Each member is listed once, at its line.
pub fn report(statements: &Statements, text: &str) -> String {
    let line = |byte: usize| text[..byte].matches('\n').count() + 1;
    let cut = |span: Span| &text[span.start..span.end];
    let within = |span: Span| match cut(span).len() == text.len() {
        true => "the file".into(),
        false => format!("{}-{}", line(span.start), line(span.end)),
    };
    let mut shown: Vec<String> = Vec::new();
    for expression in &statements.expressions {
        shown.push(show(expression, &shown, text));
    }
    let of = |id: Id| shown[id as usize].as_str();

    let mut lines = Vec::new();
    for (expression, shown) in statements.expressions.iter().zip(&shown) {
        if let Expression::Member { name, .. } = expression {
            lines.push((name.start, format!("use {shown}")));
        }
    }
    for it in &statements.bindings {
        let (name, value) = (cut(it.name), of(it.value));
        let said = match it.reach {
            Reach::Within(span) => format!("let {name} = {value}, in {}", within(span)),
            Reach::Member => format!("member {name} = {value}"),
            Reach::Exported => format!("export {name} = {value}"),
        };
        lines.push((it.name.start, said));
    }
    for it in &statements.opened {
        lines.push((it.within.start, format!("open {}, in {}", of(it.of), within(it.within))));
    }
    for it in &statements.details {
        let mut said = format!("define {}", cut(it.name));
        said.extend(it.type_parameters.iter().map(|&name| format!(" <{}>", cut(name))));
        said.extend(it.bases.iter().map(|&base| format!(" : {}", of(base))));
        said.extend(it.marks.iter().map(|mark| format!(" [{mark:?}]")));
        said.extend(it.value.map(|value| format!(" = {}", of(value))));
        lines.push((it.name.start, said));
    }
    lines.extend(statements.package.map(|it| (it.start, format!("package {}", cut(it)))));
    lines.extend(statements.default_export.map(|it| (0, format!("export default {}", of(it)))));
    lines.sort();
    lines.into_iter().map(|(start, said)| format!("{} {said}\n", line(start))).collect()
}

/// Panics if an expression refers to one that is not among the `earlier`.
fn show(expression: &Expression, earlier: &[String], text: &str) -> String {
    let cut = |span: &Span| &text[span.start..span.end];
    let one = |id: &Id| earlier[*id as usize].as_str();
    let all = |ids: &[Id], between| ids.iter().map(one).collect::<Vec<_>>().join(between);
    match expression {
        Expression::Unknown => "?".into(),
        Expression::Literal => "lit".into(),
        Expression::Specialised { of, arguments } => {
            format!("{}<{}>", one(of), all(arguments, ", "))
        }
        Expression::Fields(fields) => {
            let field = |(name, value): &(Span, Id)| format!("{}: {}", cut(name), one(value));
            format!("{{{}}}", Vec::from_iter(fields.iter().map(field)).join(", "))
        }
        Expression::Own(_) => "own".into(),
        Expression::OwnType(_) => "Own".into(),
        Expression::Base(_) => "base".into(),
        Expression::Name(name) => cut(name).into(),
        Expression::Member { of, name } => format!("{}.{}", one(of), cut(name)),
        Expression::Call { of, arguments } => format!("{}({})", one(of), all(arguments, ", ")),
        Expression::Instance { of, arguments } => {
            format!("{}{{{}}}", one(of), all(arguments, ", "))
        }
        Expression::Collection(items) => format!("[{}]", all(items, ": ")),
        Expression::Element(of) => format!("{}[]", one(of)),
        Expression::Unwrapped(of) => format!("{}!", one(of)),
        Expression::Tuple(items) => format!("({})", all(items, ", ")),
        Expression::Nth { of, position } => format!("{}.{position}", one(of)),
        Expression::Either(choices) => format!("({})", all(choices, " | ")),
        Expression::Module(pieces) => format!("«{}»", pieces.iter().map(cut).collect::<String>()),
        Expression::DefaultExport(of) => format!("default({})", one(of)),
        Expression::Function { parameters, result } => {
            format!("fn({}) -> {}", all(parameters, ", "), one(result))
        }
        Expression::TypeParameter { name, bound } => {
            format!("<{}: {}>", cut(name), bound.as_ref().map_or("any", one))
        }
        Expression::CallbackParameter { callee, argument, position } => {
            format!("callback({}, {argument}, {position})", one(callee))
        }
        Expression::Guard(of) => format!("is {}", one(of)),
        Expression::Guarded { of, test, outcome } => {
            format!("({} if {} is {outcome})", one(of), one(test))
        }
        Expression::Injected(name) => format!("injected({})", cut(name)),
    }
}
