//! Finds the code that runs only after one outcome of a test, in JavaScript and Python, whose grammars are alike in that.

use proagent_language::{Expression, Id, Names, Node, NodeExt, Place, Span};

use crate::scopes::{after, rest_of_scope};

const BLOCKS: [&str; 3] = ["block", "statement_block", "switch_case"];

const EXITS: [&str; 5] = [
    "break_statement",
    "continue_statement",
    "raise_statement",
    "return_statement",
    "throw_statement",
];

/// What can be narrowed: a variable, or a path of members.
const PATHS: [&str; 4] = ["attribute", "identifier", "member_expression", "this"];

/// Narrows `tested` by a test of whether it is an instance of a class, which `instance` gives.
pub fn narrow(test: Place, tested: Node, names: &Names, instance: impl Fn() -> Id) {
    narrow_where(test, true, tested, names, &instance);
    narrow_where(test, false, tested, names, || {
        let guard = names.add(Expression::Guard(instance()));
        names.add(Expression::Guarded { of: names.value(tested), test: guard, outcome: false })
    });
}

/// Narrows the first argument of a call. Whether the function is a guard is known only where it is defined.
pub fn narrow_by_call(call: Place, names: &Names) -> Option<()> {
    let tested = call.node.field("arguments")?.first_part()?;
    for outcome in [true, false] {
        narrow_where(call, outcome, tested, names, || {
            let (of, test) = (names.value(tested), names.value(call.node));
            names.add(Expression::Guarded { of, test, outcome })
        });
    }
    Some(())
}

/// Gives `tested` a value wherever `test` is known to have had this `outcome`.
fn narrow_where(test: Place, outcome: bool, tested: Node, names: &Names, value: impl Fn() -> Id) {
    if !PATHS.contains(&tested.kind()) {
        return;
    }
    let places = places_after(test, outcome);
    if !places.is_empty() {
        let value = value();
        places.into_iter().for_each(|within| names.narrow(tested, within, value));
    }
}

fn places_after(test: Place, mut outcome: bool) -> Vec<Span> {
    let mut places = Vec::new();
    // The test had the outcome in question if `condition` comes out as `outcome`.
    let mut condition = test.node;
    for parent in test.ancestors() {
        let node = parent.node;
        match parent.kind {
            "parenthesized_expression" => {}
            "not_operator" => outcome = !outcome,
            "unary_expression" | "binary_expression" | "boolean_operator" => {
                match (node.field("operator").map_or("", |it| it.kind()), outcome) {
                    ("!", _) => outcome = !outcome,
                    ("&&" | "and", true) | ("||" | "or", false) => {
                        places.push(after(condition, node));
                    }
                    _ => break,
                }
            }
            _ => {
                places.extend(branch_of(parent, condition, outcome));
                break;
            }
        }
        condition = node;
    }
    places.retain(|it| !it.is_empty());
    places
}

/// The code that runs only if the `condition` of a statement has this `outcome`.
fn branch_of(statement: Place, condition: Node, outcome: bool) -> Option<Span> {
    let node = statement.node;
    let rest = || rest_of_scope(statement, &BLOCKS);
    match statement.kind {
        "assert_statement" if outcome => return Some(rest()),
        "if_statement" | "elif_clause" | "ternary_expression" | "while_statement"
            if node.field("condition") == Some(condition) => {}
        _ => return None,
    }
    let branch = node.field("consequence").or_else(|| node.field("body"))?;
    if outcome {
        return Some(branch.span());
    }
    let last = if BLOCKS.contains(&branch.kind()) { branch.parts().last() } else { Some(branch) };
    let exits = last.is_some_and(|it| EXITS.contains(&it.kind()));
    // After `else if`, an earlier branch may have led past the statement.
    let is_first = statement.kind == "if_statement" && statement.parent()?.kind != "else_clause";
    Some(match statement.kind {
        _ if exits && is_first => after(branch, rest()),
        "elif_clause" => after(branch, statement.parent()?.node),
        _ => after(branch, node),
    })
}
