//! Checks that `outline` has the functions that ctags finds.

use anyhow::Result;

use super::{Findings, LARGE_BUDGET};
use crate::quality::project::Project;
use crate::quality::tags::Tag;
use crate::quality::{Quality, shuffled};

pub fn compare(
    quality: &Quality,
    project: &Project,
    tags: &[Tag],
    count: usize,
    findings: &mut Findings,
) -> Result<()> {
    let functions: Vec<_> = tags.iter().filter(|tag| tag.is_function).collect();
    for in_file in shuffled(functions.chunk_by(|a, b| a.path == b.path)).into_iter().take(count) {
        let path = &in_file[0].path;
        let snippets = quality.program.snippets(&project.root, &["outline", LARGE_BUDGET], path)?;
        for tag in in_file {
            let symbols = snippets.iter().filter_map(|snippet| snippet.symbol.as_ref());
            let around: Vec<_> = symbols.filter(|it| it.lines.contains(&tag.line)).collect();
            let is_found = around.iter().any(|it| own_name(&it.name) == own_name(&tag.name));
            findings.functions.entry(tag.language).or_default().count(is_found);
            if !is_found {
                let there = around.last().map_or("nothing", |symbol| &symbol.name);
                let name = &tag.name;
                let line = tag.line;
                let what =
                    format!("outline {path}: no `{name}` at line {line}, which is in {there}");
                quality.miss(&project.name, what);
            }
        }
    }
    Ok(())
}

/// A name without its owner, and without what tools spell differently: the space in `operator ==`,
/// the quotes around a name, and the mark of a private one.
fn own_name(name: &str) -> String {
    name.rsplit(['.', ':']).next().unwrap_or(name).replace([' ', '`', '\'', '"', '#'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_across_spellings() {
        assert_eq!(own_name("Slice.operator=="), own_name("operator =="));
        assert_eq!(own_name("Suite.`adds two`"), own_name("adds two"));
        assert_ne!(own_name("Cache.~Cache"), own_name("Cache"));
    }
}
