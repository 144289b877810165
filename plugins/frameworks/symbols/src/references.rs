//! `references`: every line on which a name stands, and the totals.

use std::collections::HashMap;

use proagent_sdk::{
    Command, Fact, Project, Query, Reference, Result, Retrieval, Role, Snippet, Tally,
};

use crate::answer::{ask_instead, budget, cited, nothing};
use crate::target::{self, bare, near_misses};
use crate::words::{count, list, places, shortened};

/// Hardly any line of a list has less of path, reason and provenance than this.
const MIN_BYTES_PER_REFERENCE: usize = 20;

/// How many of the unlikely references are listed, unless more depth or budget is given.
const USUAL_UNLIKELY: usize = 30;

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let with_mentions = query.depth.unwrap_or(0) > 0;
    let name = &match name_in(project, query)? {
        Ok(name) => name,
        Err(answer) => return Ok(answer),
    };
    let mut budget = budget(query);
    let limit = budget.most_snippets(MIN_BYTES_PER_REFERENCE);
    let usage = project.references(name, &query.scopes, limit as u32, with_mentions)?;
    if usage.files.is_empty() {
        let place = if query.scopes.is_empty() { "file" } else { "file in the scopes" };
        let near = near_misses(project, name, &query.scopes)?;
        return Ok(nothing(format!(
            "no {place} that was searched has the word `{}`{near}",
            shortened(bare(name), 100)
        )));
    }

    let likely = usage.references.iter().take_while(|it| it.is_likely).count();
    let is_tight = !with_mentions && likely > 0 && query.max_bytes <= Query::new("").max_bytes;
    let wanted = if is_tight { likely + USUAL_UNLIKELY } else { usize::MAX };
    let mut answer = budget.fill_whole(usage.references.iter().take(wanted).map(to_snippet));
    let listed = &usage.references[..answer.snippets.len()];
    answer.warnings.push(totals(bare(name), &usage.files, with_mentions));
    if listed.iter().any(|it| !it.is_likely) {
        let qualified = shortened(name, 100);
        answer.warnings.push(format!("those marked `?` are less likely to be `{qualified}`"));
    }
    if let Some(rest) = unlisted(&usage.files, listed, with_mentions) {
        answer.truncated = true;
        answer.warnings.push(rest);
    }
    let guessed = usage.files.iter().filter(|it| it.is_guess && in_code(it) > 0);
    let guessed = list(guessed.map(|it| it.path.clone()), 100);
    if !guessed.is_empty() {
        answer.warnings.push(format!("not parsed, so their roles are guessed: {guessed}"));
    }
    Ok(answer)
}

/// The name that was typed, or that of the definition which a `PATH:NAME` or `PATH:LINE` means.
fn name_in(project: &Project, query: &Query) -> Result<std::result::Result<String, Retrieval>> {
    let typed = query.task.trim();
    if !typed.contains('/') && !typed.replace("::", "").contains(':') {
        return Ok(Ok(typed.into()));
    }
    let target = match target::resolve(project, query)? {
        Ok(target) => target,
        Err(answer) => return Ok(Err(answer)),
    };
    let Some(definition) = &target.pieces[0].definition else {
        let reason = "`references` takes a name, not a path";
        return Ok(Err(ask_instead(reason, Command::Outline, &target.path)));
    };
    // Only its module tells a name at the top of a file from its namesakes.
    let name = &definition.qualified_name;
    let module = module_name(&target.path);
    let has_namesakes = || {
        let all = project.definitions(name, &query.scopes, 100).unwrap_or_default();
        all.iter()
            .any(|it| it.path != target.path && !it.is_declaration && it.qualified_name == *name)
    };
    let needs_module =
        !name.contains('.') && module.starts_with(char::is_lowercase) && has_namesakes();
    Ok(Ok(if needs_module { format!("{module}.{name}") } else { name.clone() }))
}

/// What other files call the one at `path`.
fn module_name(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let is_entry = |name: &&str| ["__init__", "index", "mod"].contains(name);
    stem.rsplit('/').find(|name| !is_entry(name)).unwrap_or_default()
}

fn to_snippet(reference: &Reference) -> Snippet {
    let Reference { path, line, text, role, holder, is_test, is_likely, .. } = reference;
    // A definition's line is inside that definition, so what holds it is one further out.
    let holder = match role {
        Role::Definition | Role::Declaration => {
            holder.as_ref().and_then(|name| Some(name.rsplit_once('.')?.0))
        }
        _ => holder.as_deref(),
    };
    let fact = Fact::Reference { role: *role, holder: holder.map(|name| shortened(name, 60)) };
    let doubt = if *is_likely { "" } else { "? " };
    let test = if *is_test { "test " } else { "" };
    cited(path, *line..=*line, text, fact)
        .because(format!("{doubt}{test}{}", role.as_str()))
        .with_confidence(if *is_likely { 1.0 } else { 0.3 })
}

/// The lines of a file that are known not to be mentions.
fn in_code(tally: &Tally) -> usize {
    (tally.definitions + tally.declarations + tally.calls + tally.imports + tally.uses) as usize
}

fn totals(name: &str, files: &[Tally], with_mentions: bool) -> String {
    let sum = |field: fn(&Tally) -> u32| files.iter().map(|it| field(it) as usize).sum::<usize>();
    let kinds = [
        (sum(|it| it.definitions), "definition"),
        (sum(|it| it.declarations), "declaration"),
        (sum(|it| it.calls), "call"),
        (sum(|it| it.imports), "import"),
        (sum(|it| it.uses), "use"),
    ];
    let all = count(kinds.iter().map(|(number, _)| number).sum(), "reference");
    let kinds =
        kinds.iter().filter(|(number, _)| *number > 0).map(|(number, kind)| count(*number, kind));
    let kinds = kinds.collect::<Vec<_>>().join(", ");
    let mut text = match files.iter().filter(|it| in_code(it) > 0).count() {
        0 => format!("no references to `{}` by name", shortened(name, 100)),
        holders => format!("{all} by name, in {}: {kinds}", count(holders, "file")),
    };
    if let in_tests @ 1.. = sum(|it| it.in_tests) {
        text += &format!("; {in_tests} in tests");
    }
    if let mentions @ 1.. = sum(|it| it.mentions) {
        let how = if with_mentions { "" } else { " (depth 1 lists them)" };
        text += &format!("; {} in comments, strings or prose{how}", count(mentions, "mention"));
    }
    if let unsorted @ 1.. = sum(|it| it.unsorted) {
        let holders = count(files.iter().filter(|it| it.unsorted > 0).count(), "file");
        text += &format!(
            "; and {} in {holders} that were too many to parse",
            count(unsorted, "more line")
        );
    }
    text
}

/// Says how many lines are left out, and where they are. None if there are none.
fn unlisted(files: &[Tally], listed: &[Reference], with_mentions: bool) -> Option<String> {
    let mut shown: HashMap<&str, usize> = HashMap::new();
    listed.iter().for_each(|it| *shown.entry(&it.path).or_default() += 1);
    let mut rest: Vec<(&str, usize)> = Vec::new();
    for file in files {
        let mentions = if with_mentions { file.mentions } else { 0 };
        let all = in_code(file) + (mentions + file.unsorted) as usize;
        let left = all.saturating_sub(shown.get(&*file.path).copied().unwrap_or(0));
        rest.extend((left > 0).then_some((&*file.path, left)));
    }
    let left: usize = rest.iter().map(|(_, left)| left).sum();
    (left > 0).then(|| {
        format!(
            "{left} more are not listed, in {}; give a scope or a larger budget",
            places(&rest, 330)
        )
    })
}
