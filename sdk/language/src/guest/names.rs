//! The export `names`.

use super::bindings::exports::proagent::context::names;
use super::{Exported, parsed, span, spans, wit};
use crate::{Binding, Detail, Expression, Language, Mark, Opened, Reach, Sight, Statements};

impl<L: Language> names::Guest for Exported<L> {
    fn parse(text: String, extension: String) -> Result<(wit::Parsed, names::Statements), String> {
        let mut found = L::parse(&text, &extension).map_err(|error| error.to_string())?;
        let stated = found.statements.take().unwrap_or_default();
        Ok((parsed(found), statements(stated)))
    }
}

fn statements(statements: Statements) -> names::Statements {
    let opened = |Opened { within, of }| names::Opened { within: span(within), of };
    let detail = |Detail { name, value, bases, type_parameters, marks }| names::Detail {
        name: span(name),
        value,
        bases,
        type_parameters: spans(type_parameters),
        marks: marks.into_iter().map(mark).collect(),
    };
    names::Statements {
        expressions: statements.expressions.into_iter().map(expression).collect(),
        bindings: statements.bindings.into_iter().map(binding).collect(),
        opened: statements.opened.into_iter().map(opened).collect(),
        details: statements.details.into_iter().map(detail).collect(),
        package: statements.package.map(span),
        default_export: statements.default_export,
        sight: match statements.sight {
            Sight::None => names::Sight::None,
            Sight::Folder => names::Sight::Folder,
            Sight::Package => names::Sight::Package,
            Sight::Project => names::Sight::Project,
        },
        has_implicit_receiver: statements.has_implicit_receiver,
        has_implicit_interfaces: statements.has_implicit_interfaces,
    }
}

fn mark(mark: Mark) -> names::Mark {
    match mark {
        Mark::Variadic => names::Mark::Variadic,
        Mark::Unwraps => names::Mark::Unwraps,
        Mark::Extends => names::Mark::Extends,
        Mark::Positional => names::Mark::Positional,
        Mark::Global => names::Mark::Global,
    }
}

fn binding(Binding { name, reach, value }: Binding) -> names::Binding {
    let reach = match reach {
        Reach::Within(within) => names::Reach::Within(span(within)),
        Reach::Member => names::Reach::Member,
        Reach::Exported => names::Reach::Exported,
    };
    names::Binding { name: span(name), reach, value }
}

fn expression(expression: Expression) -> names::Expression {
    use names::{Application, Expression as Wire};
    match expression {
        Expression::Unknown => Wire::Unknown,
        Expression::Literal => Wire::Literal,
        Expression::Name(name) => Wire::Name(span(name)),
        Expression::Member { of, name } => Wire::Member(names::Access { of, name: span(name) }),
        Expression::Call { of, arguments } => Wire::Call(Application { of, arguments }),
        Expression::Instance { of, arguments } => Wire::Instance(Application { of, arguments }),
        Expression::Specialised { of, arguments } => {
            Wire::Specialised(Application { of, arguments })
        }
        Expression::Fields(fields) => {
            let field = |(name, of)| names::Access { of, name: span(name) };
            Wire::Fields(fields.into_iter().map(field).collect())
        }
        Expression::Own(at) => Wire::Own(span(at)),
        Expression::OwnType(at) => Wire::OwnType(span(at)),
        Expression::Base(at) => Wire::Base(span(at)),
        Expression::Collection(items) => Wire::Collection(items),
        Expression::Element(of) => Wire::Element(of),
        Expression::Unwrapped(of) => Wire::Unwrapped(of),
        Expression::Tuple(items) => Wire::Tuple(items),
        Expression::Nth { of, position } => Wire::Nth(names::Part { of, position }),
        Expression::Either(choices) => Wire::Either(choices),
        Expression::Module(pieces) => Wire::Module(spans(pieces)),
        Expression::DefaultExport(of) => Wire::DefaultExport(of),
        Expression::Function { parameters, result } => {
            Wire::Function(names::Signature { parameters, result })
        }
        Expression::TypeParameter { name, bound } => {
            Wire::TypeParameter(names::TypeParameter { name: span(name), bound })
        }
        Expression::CallbackParameter { callee, argument, position } => {
            Wire::CallbackParameter(names::CallbackParameter { callee, argument, position })
        }
        Expression::Injected(name) => Wire::Injected(span(name)),
        Expression::Guard(of) => Wire::Guard(of),
        Expression::Guarded { of, test, outcome } => {
            Wire::Guarded(names::Guarded { of, test, outcome })
        }
    }
}
