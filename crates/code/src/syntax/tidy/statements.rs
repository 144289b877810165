//! Checks what a language states about names. Afterwards every span is in the text, every id is
//! that of an expression, and no expression refers to itself or to a later one.

use super::{MAX_ITEMS, MAX_MODULE_PIECES, is_in, is_name_in};
use crate::outline::statements::{Expression, Id, Reach, Statements};

/// The most expressions that are kept of one file.
const MAX_EXPRESSIONS: usize = 1_000_000;

/// The most arguments, parameters, choices, bases or the like in one list.
const MAX_LIST: usize = 64;

/// The most wildcard imports. Each may be searched for every bare name.
const MAX_OPENED: usize = 1_000;

pub fn tidy(statements: &mut Statements, text: &str) {
    let Statements { expressions, bindings, opened, details, package, default_export, .. } =
        statements;
    expressions.truncate(MAX_EXPRESSIONS);
    for (id, expression) in expressions.iter_mut().enumerate() {
        if let Expression::Call { arguments: list, .. }
        | Expression::Function { parameters: list, .. } = expression
        {
            list.truncate(MAX_LIST);
        } else if let Expression::Fields(fields) = expression {
            fields.retain(|(name, _)| is_name_in(name, text));
            fields.truncate(MAX_LIST);
        }
        if !is_sound(expression, id as Id, text) {
            *expression = Expression::Unknown;
        }
    }
    let exists = |id: &Id| (*id as usize) < expressions.len();

    bindings.retain(|it| {
        let can_be_seen = !matches!(&it.reach, Reach::Within(within) if !is_in(within, text));
        is_name_in(&it.name, text) && exists(&it.value) && can_be_seen
    });
    bindings.truncate(MAX_ITEMS);
    opened.retain(|it| is_in(&it.within, text) && exists(&it.of));
    opened.truncate(MAX_OPENED);

    details.retain(|it| is_name_in(&it.name, text));
    details.truncate(MAX_ITEMS);
    for detail in details.iter_mut() {
        detail.value.take_if(|id| !exists(id));
        detail.bases.retain(exists);
        detail.bases.truncate(MAX_LIST);
        detail.type_parameters.retain(|name| is_name_in(name, text));
        detail.type_parameters.truncate(MAX_LIST);
        detail.marks.truncate(MAX_LIST);
    }
    details.sort_by_key(|it| it.name.start);
    details.dedup_by_key(|it| it.name.start);

    package.take_if(|name| !is_name_in(name, text));
    default_export.take_if(|id| !exists(id));
}

fn is_sound(expression: &Expression, own: Id, text: &str) -> bool {
    use Expression::*;
    let is_name = |name| is_name_in(name, text);
    let are_earlier = |ids: &[Id]| ids.len() <= MAX_LIST && ids.iter().all(|id| *id < own);
    match expression {
        Unknown | Literal => true,
        Own(at) | OwnType(at) | Base(at) => is_in(at, text),
        Name(name) | Injected(name) => is_name(name),
        Member { of, name } => *of < own && is_name(name),
        Call { of, arguments: list }
        | Instance { of, arguments: list }
        | Specialised { of, arguments: list }
        | Function { result: of, parameters: list } => *of < own && are_earlier(list),
        Collection(list) | Tuple(list) | Either(list) => are_earlier(list),
        Fields(fields) => fields.iter().all(|(_, value)| *value < own),
        Element(of)
        | Unwrapped(of)
        | DefaultExport(of)
        | Guard(of)
        | Nth { of, .. }
        | CallbackParameter { callee: of, .. } => *of < own,
        Guarded { of, test, .. } => are_earlier(&[*of, *test]),
        Module(pieces) => {
            (1..=MAX_MODULE_PIECES).contains(&pieces.len()) && pieces.iter().all(is_name)
        }
        TypeParameter { name, bound } => is_name(name) && are_earlier(bound.as_slice()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::outline::statements::{Binding, Detail, Opened};

    const TEXT: &str = "a.é b";

    #[test]
    fn an_unsound_expression_becomes_unknown_and_the_others_keep_their_ids() {
        let expressions = vec![
            Expression::Name(0..1),
            Expression::Member { of: 1, name: 2..4 },
            Expression::Element(3),
            Expression::Member { of: 0, name: 2..3 },
            Expression::Name(5..99),
            Expression::Either(vec![0; MAX_LIST + 1]),
            Expression::Module(Vec::new()),
            Expression::Call { of: 0, arguments: vec![0; MAX_LIST + 1] },
            Expression::Member { of: 0, name: 2..4 },
        ];
        let mut statements = Statements { expressions, ..Statements::default() };
        tidy(&mut statements, TEXT);
        let is_kept = |id: &usize| !matches!(statements.expressions[*id], Expression::Unknown);
        assert_eq!((0..9).filter(is_kept).collect::<Vec<_>>(), [0, 7, 8]);
    }

    #[test]
    fn what_refers_to_nothing_is_dropped_and_details_are_sorted() {
        let binding = |name, within, value| Binding { name, reach: Reach::Within(within), value };
        let detail = |name| Detail {
            name,
            value: Some(1),
            bases: vec![0, 1],
            type_parameters: vec![],
            marks: vec![],
        };
        let mut statements = Statements {
            expressions: vec![Expression::Literal],
            bindings: vec![
                binding(0..1, 0..6, 1),
                binding(0..1, 0..7, 0),
                binding(3..4, 0..6, 0),
                binding(5..6, 0..6, 0),
            ],
            opened: vec![Opened { within: 0..6, of: 1 }],
            details: vec![detail(5..6), detail(0..1), detail(9..10), detail(5..6)],
            package: Some(0..99),
            default_export: Some(1),
            ..Statements::default()
        };
        tidy(&mut statements, TEXT);
        assert_eq!(statements.bindings.iter().map(|it| it.name.start).collect::<Vec<_>>(), [5]);
        let details: Vec<_> =
            statements.details.iter().map(|it| (it.name.start, it.value, it.bases.len())).collect();
        assert_eq!(details, [(0, None, 1), (5, None, 1)]);
        assert!(statements.opened.is_empty());
        assert_eq!((statements.package, statements.default_export), (None, None));
    }
}
