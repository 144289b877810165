//! Puts a language's reply in order. A language may be anyone's, so no span in it is trusted.

mod statements;

use crate::outline::{Kind, Parsed, RawDefinition, Span};

/// The longest name. A longer one is data that a parser took for a name.
const MAX_NAME_BYTES: usize = 300;

/// The most definitions, imports or bindings that are kept of one file.
const MAX_ITEMS: usize = 200_000;

/// The most pieces in the name of an imported module.
const MAX_MODULE_PIECES: usize = 32;

/// Drops every span that is not in `text`, and sorts the rest.
pub fn tidy(mut parsed: Parsed, text: &str) -> Parsed {
    let is_valid = |span: &Span| is_in(span, text);
    let is_name = |span: &Span| is_name_in(span, text);

    parsed.definitions.retain(|it| (is_name(&it.name) || it.is_component()) && is_valid(&it.whole));
    parsed.definitions.truncate(MAX_ITEMS);
    for definition in &mut parsed.definitions {
        let is_function = definition.kind == Kind::Function;
        if definition.is_component() {
            let first_line = text.trim_start().lines().next().unwrap_or_default();
            let start = (text.len() - text.trim_start().len()) as u32;
            definition.signature = start..start + first_line.len() as u32;
        }
        let RawDefinition { name, owner, whole, signature, .. } = definition;
        owner.take_if(|owner| !is_name(owner));
        *whole = whole.start.min(name.start)..whole.end.max(name.end);
        // A shell function may be called `log::info`, and is then looked up as any qualified name is.
        if let Some((outer, own)) = text[name.start as usize..name.end as usize].rsplit_once("::")
            && owner.is_none()
            && is_function
            && !outer.is_empty()
            && !own.is_empty()
            && !outer.contains(' ')
        {
            *owner = Some(name.start..name.start + outer.len() as u32);
            name.start = name.end - own.len() as u32;
        }
        if !is_valid(signature) || signature.start < whole.start || signature.end > whole.end {
            *signature = name.clone();
        }
    }
    sort_definitions(&mut parsed.definitions);
    parsed.definitions.dedup_by(|a, b| a.name == b.name && a.whole == b.whole);

    parsed.imports.retain(|it| {
        is_valid(&it.statement)
            && it.module.len() <= MAX_MODULE_PIECES
            && it.module.iter().all(is_name)
    });
    parsed.imports.truncate(MAX_ITEMS);
    parsed.imports.iter_mut().for_each(|it| it.names.retain(is_name));
    parsed.imports.sort_by_key(|it| it.statement.start);

    for spans in [&mut parsed.calls, &mut parsed.comments, &mut parsed.strings, &mut parsed.errors]
    {
        spans.retain(is_valid);
        *spans = disjoint(std::mem::take(spans));
    }
    if let Some(statements) = &mut parsed.statements {
        statements::tidy(statements, text);
    }
    parsed
}

/// Whether a span covers some whole characters of `text`.
fn is_in(span: &Span, text: &str) -> bool {
    text.get(span.start as usize..span.end as usize).is_some_and(|it| !it.is_empty())
}

fn is_name_in(span: &Span, text: &str) -> bool {
    is_in(span, text) && span.len() <= MAX_NAME_BYTES
}

/// Each comes before those inside it.
pub fn sort_definitions(definitions: &mut [RawDefinition]) {
    definitions.sort_by_key(|it| (it.whole.start, std::cmp::Reverse(it.whole.end), it.name.start));
}

/// The spans in order, with those that overlap joined.
pub fn disjoint(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|later, kept| {
        let overlaps = later.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(later.end);
        }
        overlaps
    });
    spans
}

/// The one of some disjoint, sorted spans that holds the byte at `offset`.
pub fn span_at(spans: &[Span], offset: u32) -> Option<&Span> {
    spans.get(spans.partition_point(|span| span.end <= offset)).filter(|it| it.start <= offset)
}
