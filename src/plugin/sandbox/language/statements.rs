//! Converts what a language states about names to the engine's types. Nothing is checked here.

use proagent_code::outline::statements::{
    Binding, Detail, Expression, Mark, Opened, Reach, Sight, Statements,
};

use super::wire::{names, span, spans};

/// None if the language states nothing of this file.
pub fn statements(statements: names::Statements) -> Option<Statements> {
    if statements.expressions.is_empty() {
        return None;
    }
    let opened = |names::Opened { within, of }| Opened { within: span(within), of };
    let detail = |names::Detail { name, value, bases, type_parameters, marks }| Detail {
        name: span(name),
        value,
        bases,
        type_parameters: spans(type_parameters),
        marks: marks.into_iter().map(mark).collect(),
    };
    Some(Statements {
        expressions: statements.expressions.into_iter().map(expression).collect(),
        bindings: statements.bindings.into_iter().map(binding).collect(),
        opened: statements.opened.into_iter().map(opened).collect(),
        details: statements.details.into_iter().map(detail).collect(),
        package: statements.package.map(span),
        default_export: statements.default_export,
        sight: match statements.sight {
            names::Sight::None => Sight::None,
            names::Sight::Folder => Sight::Folder,
            names::Sight::Package => Sight::Package,
            names::Sight::Project => Sight::Project,
        },
        has_implicit_receiver: statements.has_implicit_receiver,
        has_implicit_interfaces: statements.has_implicit_interfaces,
    })
}

fn mark(mark: names::Mark) -> Mark {
    match mark {
        names::Mark::Variadic => Mark::Variadic,
        names::Mark::Unwraps => Mark::Unwraps,
        names::Mark::Extends => Mark::Extends,
        names::Mark::Positional => Mark::Positional,
        names::Mark::Global => Mark::Global,
    }
}

fn binding(names::Binding { name, reach, value }: names::Binding) -> Binding {
    let reach = match reach {
        names::Reach::Within(within) => Reach::Within(span(within)),
        names::Reach::Member => Reach::Member,
        names::Reach::Exported => Reach::Exported,
    };
    Binding { name: span(name), reach, value }
}

fn expression(expression: names::Expression) -> Expression {
    use names::{Application, Expression as Wire};
    match expression {
        Wire::Unknown => Expression::Unknown,
        Wire::Literal => Expression::Literal,
        Wire::Name(name) => Expression::Name(span(name)),
        Wire::Member(names::Access { of, name }) => Expression::Member { of, name: span(name) },
        Wire::Call(Application { of, arguments }) => Expression::Call { of, arguments },
        Wire::Instance(Application { of, arguments }) => Expression::Instance { of, arguments },
        Wire::Specialised(Application { of, arguments }) => {
            Expression::Specialised { of, arguments }
        }
        Wire::Fields(fields) => {
            Expression::Fields(fields.into_iter().map(|it| (span(it.name), it.of)).collect())
        }
        Wire::Own(at) => Expression::Own(span(at)),
        Wire::OwnType(at) => Expression::OwnType(span(at)),
        Wire::Base(at) => Expression::Base(span(at)),
        Wire::Collection(items) => Expression::Collection(items),
        Wire::Element(of) => Expression::Element(of),
        Wire::Unwrapped(of) => Expression::Unwrapped(of),
        Wire::Tuple(items) => Expression::Tuple(items),
        Wire::Nth(names::Part { of, position }) => Expression::Nth { of, position },
        Wire::Either(choices) => Expression::Either(choices),
        Wire::Module(pieces) => Expression::Module(spans(pieces)),
        Wire::DefaultExport(of) => Expression::DefaultExport(of),
        Wire::Function(names::Signature { parameters, result }) => {
            Expression::Function { parameters, result }
        }
        Wire::TypeParameter(names::TypeParameter { name, bound }) => {
            Expression::TypeParameter { name: span(name), bound }
        }
        Wire::CallbackParameter(names::CallbackParameter { callee, argument, position }) => {
            Expression::CallbackParameter { callee, argument, position }
        }
        Wire::Injected(name) => Expression::Injected(span(name)),
        Wire::Guard(of) => Expression::Guard(of),
        Wire::Guarded(names::Guarded { of, test, outcome }) => {
            Expression::Guarded { of, test, outcome }
        }
    }
}
