//! `use` trees, and the paths that reach into a module without one.

use proagent_language::{Import, Node, NodeExt, Parsed, Place, Span};

/// Adds one import for each prefix in a `use` tree, with the leaves under it as its names.
pub fn use_tree(statement: Node, parsed: &mut Parsed) -> Option<()> {
    let first = parsed.imports.len();
    let mut add = |module: Vec<Span>, name: Option<Span>| match parsed.imports[first..]
        .iter_mut()
        .rfind(|import| import.module == module)
    {
        Some(import) => import.names.extend(name),
        None => {
            let names = name.into_iter().collect();
            parsed.imports.push(Import { statement: statement.span(), module, names });
        }
    };
    let mut waiting = vec![(statement.field("argument")?, Vec::new())];
    while let Some((node, mut module)) = waiting.pop() {
        match node.kind() {
            "use_list" => {
                let parts: Vec<_> = node.parts().collect();
                waiting.extend(parts.into_iter().rev().map(|part| (part, module.clone())));
            }
            "scoped_use_list" => {
                module.extend(node.field("path").map(Node::span));
                waiting.push((node.field("list")?, module));
            }
            "use_as_clause" => waiting.push((node.field("path")?, module)),
            "use_wildcard" => {
                module.extend(node.named_child(0).map(Node::span));
                if !module.is_empty() {
                    add(module, node.child_of_kind("*").map(Node::span));
                }
            }
            _ => {
                module.extend(node.field("path").map(Node::span));
                let name = node.field("name").unwrap_or(node);
                if module.is_empty() {
                    add(vec![name.span()], None);
                } else {
                    add(module, (name.kind() != "self").then(|| name.span()));
                }
            }
        }
    }
    Some(())
}

/// Adds a path such as `crate::store::open`, unless it is part of a longer one or of a `use`.
pub fn path_in_code(place: Place, parsed: &mut Parsed) -> Option<()> {
    let parent = place.parent()?.kind;
    if parent.starts_with("use_")
        || parent.starts_with("scoped_")
        || parent == "visibility_modifier"
    {
        return None;
    }
    let mut names = Vec::new();
    let mut rest = place.node;
    while let Some(name) = rest.field("name") {
        names.push(name.span());
        rest = rest.field("path")?;
    }
    // Of `a::B::<T>::c`, the walk comes to `a::B` later.
    if rest.child_count() > 0 {
        return None;
    }
    names.push(rest.span());
    names.reverse();
    add_path(&names, place.file, parsed);
    Some(())
}

/// Adds the path of these names. Its module ends before the first type, or else before the last
/// name.
pub fn add_path(names: &[Span], text: &str, parsed: &mut Parsed) {
    let is_module = |name: &&Span| name.of(text).starts_with(char::is_lowercase);
    let length = names.iter().take_while(is_module).count().min(names.len().saturating_sub(1));
    if length > 0 && !is_built_in_type(names[0].of(text)) {
        let module = names[0].through(names[length - 1]);
        parsed.import(module, module, vec![names[length]]);
    }
}

fn is_built_in_type(name: &str) -> bool {
    let size = name.strip_prefix(['u', 'i', 'f']);
    matches!(name, "str" | "char" | "bool")
        || matches!(size, Some("8" | "16" | "32" | "64" | "128" | "size"))
}
