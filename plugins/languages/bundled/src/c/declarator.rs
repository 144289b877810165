//! Finds the name in the nodes that the C and C++ grammars wrap around it.

use proagent_language::{Node, NodeExt, Span};

/// What follows the type in a declaration, such as `*a[2] = {…}` or `A::b(int c)`.
pub struct Declarator {
    pub name: Span,
    pub owner: Option<Span>,
    /// True of `*a(…)`, but not of the pointer `(*a)(…)`.
    pub is_function: bool,
    /// Whether it is a pointer that does not change: `*const a`.
    pub is_constant: bool,
    pub has_value: bool,
}

impl Declarator {
    /// Returns `None` for what is more likely a macro.
    pub fn read(mut node: Node) -> Option<Self> {
        // To the grammar, `static MACRO(a);` declares an `a` in needless parentheses.
        if node.kind() == "parenthesized_declarator" {
            return None;
        }
        let has_value = node.kind() == "init_declarator";
        let mut is_function = false;
        let mut is_constant = false;
        // The wrapper nearest to the name says what it is.
        while node.kind().ends_with("_declarator") {
            match node.kind() {
                // No function returns a function, so `MACRO(a)(…)` is not understood.
                "function_declarator" if is_function => return None,
                // In `MACRO(a) b(…)` it may take `b` for an attribute.
                "function_declarator" if node.child_of_kind("call_expression").is_some() => {
                    return None;
                }
                "function_declarator" => is_function = true,
                "parenthesized_declarator" | "attributed_declarator" => {}
                _ => is_function = false,
            }
            let qualifier = node.child_of_kind("type_qualifier");
            is_constant |= qualifier.is_some_and(|it| it.child_of_kind("const").is_some());
            let unlabeled = || node.parts().find(|part| part.kind() != "ms_call_modifier");
            node = node.field("declarator").or_else(unlabeled)?;
        }
        let (name, owner) = last_name(node)?;
        while node.kind() == "qualified_identifier" {
            node = node.field("name")?;
        }
        is_function |= node.kind() == "operator_cast";
        Some(Self { name, owner, is_function, is_constant, has_value })
    }
}

/// The `c` of `a.c`, `a->c` or `A::B<T>::c<U>`, and the `B` that it belongs to.
pub fn last_name(mut node: Node) -> Option<(Span, Option<Span>)> {
    let mut owner = None;
    loop {
        node = match node.kind() {
            // A typedef may define a name that the grammar knows, such as `size_t`.
            "identifier"
            | "field_identifier"
            | "type_identifier"
            | "namespace_identifier"
            | "primitive_type"
            | "destructor_name"
            | "operator_name" => {
                return Some((node.span(), owner));
            }
            "operator_cast" => return Some((name_of_conversion(node)?, owner)),
            "qualified_identifier" => {
                owner = node.field("scope").map(|it| it.field("name").unwrap_or(it).span());
                node.field("name")?
            }
            "nested_namespace_specifier" => {
                owner = node.named_child(0).map(Node::span);
                node.parts().last()?
            }
            "template_function" | "template_method" | "template_type" => node.field("name")?,
            "field_expression" => node.field("field")?,
            "dependent_name" | "dependent_type" => node.named_child(0)?,
            _ => return None,
        };
    }
}

/// The `operator char*` of `operator char*() const`.
fn name_of_conversion(conversion: Node) -> Option<Span> {
    let mut node = conversion.field("declarator")?;
    let mut end = node.prev_sibling()?.end_byte();
    while node.kind() != "abstract_function_declarator" {
        end = node.child(0)?.end_byte();
        node = node.parts().last()?;
    }
    Some(Span::new(conversion.start_byte(), end))
}
