//! Lists a few of the places that use a name, after its definition.

use std::cmp::Reverse;

use proagent_sdk::{Purpose, Quote, Reference, Result, Role};

use crate::definition::MAX_USES;
use crate::draft::{Draft, Pick, rank};
use crate::text;

/// At depth 0, how many files that use the name are listed.
pub const MAX_LISTED_USERS: usize = 5;

/// How many of the files that have a qualified name's last piece are parsed, to find its uses.
const MAX_PARSED_USERS: usize = 15;

/// At depth 0, how many uses are listed of a field or a constant.
const MAX_LISTED_USES: usize = 8;

/// Those `uses` of a member's bare name that are likeliest to mean the qualified `name`. To tell that,
/// a file must be parsed, so only some files are considered: first those that spell out `name`.
pub fn likely_uses(
    draft: &Draft,
    name: &str,
    uses: &[Quote],
    best_files: &[String],
) -> Result<Vec<Quote>> {
    let spelled = draft.project.quotes(name, &draft.query.scopes, MAX_USES)?.into_iter();
    let mut likeliest = Vec::from_iter(spelled.filter(|it| it.share == 1.0).map(|it| it.path));
    likeliest.dedup();
    likeliest.extend_from_slice(best_files);
    let by_file = by_file(draft, uses, &likeliest)?;
    let paths = by_file.iter().take(MAX_PARSED_USERS).map(|of_file| of_file[0].path.clone());
    let paths: Vec<String> = paths.collect();
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let mut references = draft.project.references(name, &paths, MAX_USES, false)?.references;
    references.retain(|it| it.is_likely && !draft.has_line(&it.path, it.line));
    // A line such as `charge.settle()` is surer than `it.settle()`, and a call than a field of that name.
    let dotted = |text: &str| text.replace("::", ".").replace("->", ".").to_lowercase();
    let wanted = dotted(name);
    prefer(&mut references, |it| dotted(&it.text).contains(&wanted));
    prefer(&mut references, |it| it.role == Role::Call);
    let is_kept = |quote: &&Quote| {
        references.iter().any(|it| it.line == *quote.lines.start() && it.path == quote.path)
    };
    Ok(uses.iter().filter(is_kept).cloned().collect())
}

/// Keeps only the `references` that are better, if the source has any such.
fn prefer(references: &mut Vec<Reference>, is_better: impl Fn(&Reference) -> bool) {
    if references.iter().any(|it| !it.is_test && is_better(it)) {
        references.retain(is_better);
    }
}

/// A field's or a constant's definition says little, and what the source does with it says the rest.
pub fn list_uses_in_source(draft: &mut Draft, name: &str, uses: &[Quote]) -> Result<()> {
    let (mut listed, limit) = (0, MAX_LISTED_USES * (1 + 3 * draft.depth as usize));
    let uses = &uses[..uses.len().min(4 * limit)];
    let purposes =
        draft.project.purposes(&Vec::from_iter(uses.iter().map(|it| it.path.clone())))?;
    for (quote, _) in uses.iter().zip(purposes).filter(|(_, purpose)| *purpose == Purpose::Source) {
        let line = *quote.lines.start();
        let is_telling =
            draft.source(&quote.path).is_some_and(|it| text::tells_of_use(it.line(line), name) > 0);
        if is_telling && listed < limit && !draft.has_line(&quote.path, line) {
            listed += usize::from(list_use(draft, name, quote));
        }
    }
    Ok(())
}

fn list_use(draft: &mut Draft, name: &str, quote: &Quote) -> bool {
    let pick = Pick::new(&quote.path, quote.lines.clone(), "uses it", 0.4);
    draft.add_row(Pick { terms: vec![name.into()], ..pick })
}

/// The uses in each file. Source comes first, as tests use much and explain little.
fn by_file<'a>(
    draft: &Draft,
    uses: &'a [Quote],
    best_files: &[String],
) -> Result<Vec<&'a [Quote]>> {
    let by_file: Vec<&[Quote]> = uses.chunk_by(|a, b| a.path == b.path).collect();
    let purposes =
        draft.project.purposes(&Vec::from_iter(by_file.iter().map(|it| it[0].path.clone())))?;
    let mut by_file: Vec<(&[Quote], Purpose)> = by_file.into_iter().zip(purposes).collect();
    by_file
        .sort_by_key(|(it, purpose)| (*purpose != Purpose::Source, rank(best_files, &it[0].path)));
    Ok(by_file.into_iter().map(|(of_file, _)| of_file).collect())
}

/// Lists one use in each of a few files. In a file that the answer already has, such as the
/// definition's own, that must be a call.
pub fn list_users(
    draft: &mut Draft,
    name: &str,
    uses: &[Quote],
    best_files: &[String],
) -> Result<()> {
    let mut uses = uses.to_vec();
    uses.retain(|Quote { path, lines, .. }| {
        !draft.has_file(path)
            || !draft.has_line(path, *lines.start())
                && draft.source(path).is_some_and(|it| text::is_call(it.line(*lines.start()), name))
    });
    let by_file = by_file(draft, &uses, best_files)?;
    for of_file in by_file.into_iter().take(MAX_LISTED_USERS * (1 + 3 * draft.depth as usize)) {
        let Some(source) = draft.source(&of_file[0].path) else { continue };
        let telling =
            |quote: &&Quote| Reverse(text::tells_of_use(source.line(*quote.lines.start()), name));
        let quote = of_file.iter().min_by_key(telling).unwrap_or(&of_file[0]);
        list_use(draft, name, quote);
    }
    Ok(())
}
