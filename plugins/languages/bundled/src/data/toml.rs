//! Reads TOML's tables and keys from its grammar's tree.

use proagent_language::{Node, NodeExt, Parsed, Part, Place, Result, Span, walk};

use super::keys::{Keys, Role};
use super::scalars::without_quotes;

/// How much of a file the grammar is given. The rest is reported as not parsed.
const MAX_BYTES: usize = 512 << 10;

pub fn parse_toml(text: &str) -> Result<Parsed> {
    let head = head(text);
    let mut reader = Reader { keys: Keys::new(text), open: Vec::new() };
    let found = walk(tree_sitter_toml_ng::LANGUAGE, head, part_of, |it, _| reader.visit(it))?;
    reader.close_before(text.len());
    let mut parsed = reader.keys.finish();
    (parsed.comments, parsed.strings) = (found.comments, found.strings);
    parsed.errors.extend(found.errors);
    if head.len() < text.len() {
        parsed.errors.push(Span::new(head.len(), text.len()));
    }
    Ok(parsed)
}

/// The part of the text that is parsed. It ends before a table if it can, so that none is cut short.
fn head(text: &str) -> &str {
    if text.len() <= MAX_BYTES {
        return text;
    }
    let most = &text[..text.floor_char_boundary(MAX_BYTES)];
    let table = most.rfind("\n[").filter(|&at| at > MAX_BYTES / 2);
    &most[..table.or_else(|| most.rfind('\n')).map_or(0, |at| at + 1)]
}

fn part_of(kind: &str) -> Part {
    match kind {
        "comment" => Part::Comment,
        "string" | "quoted_key" => Part::String,
        _ => Part::Other,
    }
}

struct Reader<'a> {
    keys: Keys<'a>,
    /// For each open entry, where its node ends and where its own text does.
    open: Vec<(usize, usize)>,
}

impl Reader<'_> {
    fn visit(&mut self, place: Place) -> Option<()> {
        let node = place.node;
        self.close_before(node.start_byte());
        match place.kind {
            "table" | "table_array_element" => {
                let closer = node.all_children().find(|it| matches!(it.kind(), "]" | "]]"))?;
                let header = node.span().start;
                let role = key(node.first_part()?, Span::new(header, closer.end_byte()), place)?;
                self.open(role, node.span(), closer.end_byte());
                if place.kind == "table_array_element" {
                    let first = node.child_of_kind("pair")?;
                    self.open(Role::Item, first.span().through(node), first.start_byte());
                }
            }
            "pair" => {
                let (name, value) = (node.first_part()?, node.parts().nth(1)?);
                self.open(key(name, name.span(), place)?, node.span(), value.end_byte());
                if matches!(value.kind(), "string" | "integer") {
                    self.keys.value(value.span());
                }
            }
            "inline_table" if place.parent()?.kind == "array" => {
                self.open(Role::Item, node.span(), node.end_byte());
            }
            _ => {}
        }
        Some(())
    }

    fn open(&mut self, role: Role, node: Span, end_of_text: usize) {
        self.keys.open(role, node.start);
        self.open.push((node.end, end_of_text));
    }

    fn close_before(&mut self, at: usize) {
        while let Some((_, end_of_text)) = self.open.pop_if(|(end, _)| *end <= at) {
            self.keys.extend_to(end_of_text);
            self.keys.close();
        }
    }
}

/// The key `c` of the owner `a.b`, for `a.b.c`.
fn key(key: Node, written: Span, place: Place) -> Option<Role> {
    let (owner, name) = match key.kind() {
        "dotted_key" => (key.first_part().map(Node::span), key.parts().last()?),
        _ => (None, key),
    };
    Some(Role::Key { written, owner, name: without_quotes(name.span(), place.file) })
}
