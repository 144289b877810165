//! Shows where a name is defined, and a few of the places that use it.

use proagent_sdk::{Command, Definition, Fact, FollowUp, Kind, Quote, Result};

use crate::draft::{ANY_SIZE, Draft, Pick, rank};
use crate::outcome::Outcome;
use crate::quoted;
use crate::uses::{MAX_LISTED_USERS, MAX_USES, likely_uses, list_users, list_uses_in_source};

/// Further definitions of a name are shown whole while the answer stays under this.
const FURTHER_DEFINITIONS_BYTES: usize = 2400;

/// At depth 0, how many further definitions are listed.
const MAX_LISTED_DEFINITIONS: usize = 10;

/// A longer comment is a manual, and would crowd out the code.
const MAX_COMMENT_LINES: u32 = 15;

/// Shows the likeliest definition whole, and then the others.
pub fn show(draft: &mut Draft, name: &str, confidence: f64) -> Result<Outcome> {
    let project = draft.project;
    let scopes = &draft.query.scopes;
    let mut all = project.definitions(name, scopes, 1000)?;
    let Some(bare) = all.first().map(|first| first.name.clone()) else {
        return Ok(Outcome::NotMine);
    };
    let purposes = project.purposes(&Vec::from_iter(all.iter().map(|it| it.path.clone())))?;
    let standing = |it: &Definition| (it.is_test, it.is_declaration);
    let is_peer =
        |at: &usize| purposes[*at] == purposes[0] && standing(&all[*at]) == standing(&all[0]);
    let peers = (0..all.len()).take_while(is_peer).count();
    let best_files = draft.best_files(name)?;
    let is_value = |it: &Definition| matches!(it.kind, Kind::Field | Kind::Variable);
    let is_member = |it: &Definition| it.qualified_name.contains('.');
    all[..peers].sort_by_key(|it| {
        (is_member(it) && is_value(it), is_member(it), rank(&best_files, &it.path))
    });

    let first = &all[0];
    let is_a_value = is_value(first) || first.kind == Kind::Constant;
    show_first(draft, first, confidence);
    for other in &all[1..peers] {
        let room = FURTHER_DEFINITIONS_BYTES.saturating_sub(draft.budget.used());
        if !draft.add_whole(pick(other, confidence * 0.85), room) {
            break;
        }
    }
    let widening = draft.widening();
    // A copy in a test or a vendored folder matters less than a use in the source.
    let mut lesser = all.split_off(peers);
    all.retain(|it| !draft.has_line(&it.path, it.signature_first));
    let mut unlisted = list_some(draft, &all, MAX_LISTED_DEFINITIONS * widening);
    // Code reaches a member through a variable, and seldom through its type's name.
    let mut uses = project.quotes(&bare, scopes, MAX_USES)?;
    let is_capped = uses.len() == MAX_USES as usize;
    let is_definition = |quote: &Quote| {
        let mut definitions = all.iter().chain(&lesser);
        definitions.any(|it| it.path == quote.path && it.signature_first == *quote.lines.start())
    };
    uses.retain(|it| it.share == 1.0 && !is_definition(it));
    // Another file that has a copy probably uses its own.
    let mut likely = uses.clone();
    likely.retain(|it| draft.has_file(&it.path) || !lesser.iter().any(|copy| copy.path == it.path));
    let is_distinctive = bare.contains('_') || bare.chars().skip(1).any(char::is_uppercase);
    if name != bare && !(is_a_value && is_distinctive) {
        likely = likely_uses(draft, name, &likely, &best_files)?;
    }
    if is_a_value {
        list_uses_in_source(draft, &bare, &likely)?;
        quoted::add_other_spellings(draft, &bare)?;
    }
    list_users(draft, &bare, &likely, &best_files)?;
    lesser.retain(|it| !draft.has_line(&it.path, it.signature_first));
    unlisted += list_some(draft, &lesser, MAX_LISTED_USERS * widening);

    if unlisted > 0 {
        draft.warnings.push(format!(
            "further definitions of `{bare}`: {unlisted}; qualify it, or give a scope"
        ));
    }
    let unshown = uses.iter().filter(|it| !draft.has_line(&it.path, *it.lines.start())).count();
    if unshown > 0 {
        let more = if is_capped { " or more" } else { "" };
        let missing = format!("other lines with `{bare}`: {unshown}{more}");
        draft.follow_ups.push(FollowUp::new(missing, Command::References, name));
    }
    Ok(Outcome::Answered)
}

/// Shows as much of a definition as fits, and says how to get the rest.
fn show_first(draft: &mut Draft, definition: &Definition, confidence: f64) {
    let whole = pick(definition, confidence);
    if draft.add_whole(whole.clone(), ANY_SIZE) {
        return;
    }
    draft.add_around(whole, ANY_SIZE);
    let Definition { path, name, lines, signature_first, .. } = definition;
    let last = *lines.end();
    if let Some(next) = (signature_first + 1..=last).find(|line| !draft.has_line(path, *line)) {
        let missing = format!("lines {next}-{last} of `{name}` remain");
        draft.follow_ups.push(FollowUp::new(
            missing,
            Command::Read,
            format!("{path}:{next}-{last}"),
        ));
    }
}

/// Lists the first `limit` of some definitions, and returns how many that leaves.
fn list_some(draft: &mut Draft, all: &[Definition], limit: usize) -> usize {
    all.len() - all.iter().take(limit).take_while(|it| draft.add_row(pick(it, 0.55))).count()
}

/// Lists the likeliest definition of each of `names`.
pub fn list(draft: &mut Draft, names: &[&String]) -> Result<()> {
    for name in names {
        list_some(draft, &draft.project.definitions(name, &draft.query.scopes, 1)?, 1);
    }
    Ok(())
}

fn pick(definition: &Definition, confidence: f64) -> Pick {
    let Definition { path, lines, comment_first, signature_first, .. } = definition;
    let first = if lines.start() - comment_first > MAX_COMMENT_LINES {
        lines.start()
    } else {
        comment_first
    };
    let (verb, fact) = if definition.is_declaration {
        ("declares", Fact::Passage)
    } else {
        ("defines", Fact::Definition)
    };
    let reason = format!("{verb} {}", definition.qualified_name);
    let pick = Pick::new(path, *first..=*lines.end(), reason, confidence);
    Pick { focus: *signature_first, terms: vec![definition.name.clone()], fact, ..pick }
}
