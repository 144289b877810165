//! Lists a few of the places that use a name, after its definition.

use std::cmp::Reverse;

use proagent_sdk::{Fact, Purpose, Quote, Reference, Result, Role};

use crate::draft::{Draft, Pick, rank};
use crate::quoted::is_comment;
use crate::roles::Roles;

/// Enough places to tell which files use a name.
pub const MAX_USES: u32 = 2000;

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
    let with_mentions = false;
    let mut references =
        draft.project.references(name, &paths, MAX_USES, with_mentions)?.references;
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
    let limit = MAX_LISTED_USES * draft.widening();
    let uses = &uses[..uses.len().min(4 * limit)];
    let purposes =
        draft.project.purposes(&Vec::from_iter(uses.iter().map(|it| it.path.clone())))?;
    let in_source = uses.iter().zip(purposes).filter(|(_, purpose)| *purpose == Purpose::Source);
    let in_source: Vec<&Quote> = in_source.map(|(quote, _)| quote).collect();
    let roles = Roles::find(draft, name, in_source.iter().copied())?;
    let mut listed = 0;
    for quote in in_source {
        let role = roles.of(quote);
        let is_new = !draft.has_line(&quote.path, *quote.lines.start());
        if listed < limit && is_new && worth(draft, name, quote, role) > Worth::Little {
            listed += usize::from(list_use(draft, name, quote, role));
        }
    }
    Ok(())
}

/// How much a line that has a name tells of how that is used.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Little,
    /// In a string or in prose.
    Mention,
    /// A mention that shows a call, as an example in a guide does.
    Example,
    Use,
    Call,
}

fn worth(draft: &mut Draft, name: &str, quote: &Quote, role: Option<Role>) -> Worth {
    let Some(source) = draft.source(&quote.path) else { return Worth::Little };
    let line = source.line(*quote.lines.start());
    match role {
        Some(Role::Call) => Worth::Call,
        Some(Role::Import) => Worth::Little,
        Some(Role::Mention) | None if is_comment(line) => Worth::Little,
        Some(Role::Mention) | None if line.contains(&format!("{name}(")) => Worth::Example,
        Some(Role::Mention) | None => Worth::Mention,
        Some(_) if line.trim().trim_end_matches(',') == name => Worth::Little,
        Some(_) => Worth::Use,
    }
}

fn list_use(draft: &mut Draft, name: &str, quote: &Quote, role: Option<Role>) -> bool {
    let pick = Pick::new(&quote.path, quote.lines.clone(), "uses it", 0.4);
    let fact = role.map_or(Fact::RunnerUp, |role| Fact::Reference { role, holder: None });
    draft.add_row(Pick { terms: vec![name.into()], fact, ..pick })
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
    uses.retain(|it| !draft.has_line(&it.path, *it.lines.start()));
    let roles = Roles::find(draft, name, uses.iter().filter(|it| draft.has_file(&it.path)))?;
    uses.retain(|it| !draft.has_file(&it.path) || roles.of(it) == Some(Role::Call));
    let mut by_file = by_file(draft, &uses, best_files)?;
    by_file.truncate(MAX_LISTED_USERS * draft.widening());
    let roles = Roles::find(draft, name, by_file.iter().map(|of_file| &of_file[0]))?;
    for of_file in by_file {
        let best = of_file.iter().min_by_key(|it| Reverse(worth(draft, name, it, roles.of(it))));
        if let Some(quote) = best {
            list_use(draft, name, quote, roles.of(quote));
        }
    }
    Ok(())
}
