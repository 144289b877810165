//! Macros that only wrap items, such as `cfg_if!` and tokio's `cfg_rt!`.
//!
//! The grammar leaves a macro's arguments as tokens. With spaces in place of the macro's name and
//! brackets, it parses the items in them like any others.

use proagent_language::tree_sitter::Parser;
use proagent_language::{Node, NodeExt, Parsed, Place, Result, Scope, Span};

use crate::common::starts_within;

/// A call of a macro that seems to wrap items.
pub struct Wrapper {
    call: Span,
    /// Where the items are. `cfg_if!` has one for each branch.
    bodies: Vec<Span>,
    /// The `ref` of each `static ref`, which only `lazy_static!` allows.
    refs: Vec<Span>,
}

impl Wrapper {
    pub fn at(place: Place) -> Option<Self> {
        // In a function or a macro's rules, items are templates, as in `quote!`.
        if place.kind != "macro_invocation" || place.scope == Scope::Function {
            return None;
        }
        place
            .with_wrappers(&["expression_statement"])
            .parent_of_kind(&["source_file", "declaration_list"])?;
        let arguments = place.node.child_of_kind("token_tree").filter(|it| !it.has_error())?;
        let first = arguments.all_children().filter(|it| !it.is_extra()).nth(1)?;
        let mut trees = vec![arguments];
        if place.text(first) == "if" {
            trees = arguments.children_of_kind("token_tree");
            trees.retain(|&it| place.text(it).starts_with('{'));
        }
        let tokens: Vec<Node> = trees.iter().flat_map(|it| it.all_children()).collect();
        let starts_item = |token: &Node| {
            let keywords = [
                "!", "const", "enum", "fn", "impl", "mod", "static", "struct", "trait", "type",
                "union", "use",
            ];
            keywords.contains(&place.text(*token))
        };
        let is_ref =
            |pair: &&[Node]| place.text(pair[0]) == "static" && place.text(pair[1]) == "ref";
        tokens.iter().any(starts_item).then(|| Self {
            call: place.node.span(),
            bodies: trees
                .iter()
                .map(|it| Span::new(it.start_byte() + 1, it.end_byte() - 1))
                .collect(),
            refs: tokens.windows(2).filter(is_ref).map(|pair| pair[1].span()).collect(),
        })
    }

    /// Whether each body is sound Rust by itself. One that is not would spoil the code around it.
    fn holds_items(&self, text: &str, parser: &mut Parser) -> bool {
        self.bodies.iter().all(|&body| {
            let mut code = body.of(text).as_bytes().to_vec();
            let from = self.refs.partition_point(|it| it.start < body.start);
            for it in self.refs[from..].iter().take_while(|it| body.contains(**it)) {
                code[it.start - body.start..it.end - body.start].fill(b' ');
            }
            parser.parse(code, None).is_some_and(|tree| !tree.root_node().has_error())
        })
    }
}

/// The parts of these calls that are not their items, in order.
pub fn wrapping(wrappers: &[Wrapper], text: &str) -> Result<Vec<Span>> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_rust::LANGUAGE.into())?;
    let mut spans = Vec::new();
    for wrapper in wrappers.iter().filter(|it| it.holds_items(text, &mut parser)) {
        let mut start = wrapper.call.start;
        for body in &wrapper.bodies {
            spans.push(Span::new(start, body.start));
            start = body.end;
        }
        spans.push(Span::new(start, wrapper.call.end));
        spans.extend(&wrapper.refs);
    }
    spans.sort_unstable();
    Ok(spans)
}

/// Adds to `kept` what was found in the `wrapping`, such as the call of the macro itself.
pub fn keep_wrapping(found: Parsed, wrapping: &[Span], kept: &mut Parsed) {
    let is_in = |span: &Span| starts_within(*span, wrapping);
    kept.calls.extend(found.calls.into_iter().filter(is_in));
    kept.comments.extend(found.comments.into_iter().filter(is_in));
    kept.strings.extend(found.strings.into_iter().filter(is_in));
    kept.imports.extend(found.imports.into_iter().filter(|it| is_in(&it.statement)));
}
