//! Finds the lines that still use a name which the change removed.

use proagent_sdk::{Link, Links, Project, Query, Result, Role, Target, Tie};

use super::change::{Change, Removed};
use super::ranking::language;

const MAX_NAMES: usize = 60;
const MAX_LINKS: u32 = 2000;

/// What became of one removed definition.
pub struct Leftover {
    /// Qualified.
    pub name: String,
    /// Where the same qualified name is defined now, if anywhere.
    pub moved_to: Option<String>,
    /// Whether something else has its bare name, so that the uses may well mean that.
    pub has_namesake: bool,
    /// None if they were not looked for, or not in every file.
    pub uses: Option<Vec<Link>>,
}

pub fn remaining_uses(project: &Project, query: &Query, change: &Change) -> Result<Vec<Leftover>> {
    let names = change.removed.iter().take(MAX_NAMES);
    let targets = Vec::from_iter(names.map(|it| Target::Name(it.definition.name.clone())));
    let roles = [Role::Call, Role::Use, Role::Import, Role::Implementation];
    let found = if targets.is_empty() {
        Vec::new()
    } else {
        project.links(&targets, &query.scopes, &roles, MAX_LINKS)?
    };
    let mut found = found.into_iter();
    let mut all = Vec::from_iter(change.removed.iter().map(|it| leftover(it, found.next())));
    add_uses_on_its_type(project, query, &mut all)?;
    Ok(all)
}

/// A call of a removed method may now resolve to the interface or the base that has its name too.
fn add_uses_on_its_type(project: &Project, query: &Query, all: &mut [Leftover]) -> Result<()> {
    let is_hidden_by_namesake = |it: &&mut Leftover| {
        it.has_namesake && it.moved_to.is_none() && it.uses.is_some() && it.name.contains('.')
    };
    let members = Vec::from_iter(all.iter_mut().filter(is_hidden_by_namesake));
    if members.is_empty() {
        return Ok(());
    }
    let targets = Vec::from_iter(members.iter().map(|it| Target::Name(it.name.clone())));
    let roles = [Role::Call, Role::Use];
    let mut found = project.links(&targets, &query.scopes, &roles, MAX_LINKS)?.into_iter();
    for member in members {
        let mut others = member.uses.take().unwrap_or_default();
        let Some(Links { mut links, unanalysed, .. }) = found.next() else {
            member.uses = Some(others).filter(|it| !it.is_empty());
            continue;
        };
        links.retain(|it| it.tie == Tie::Resolved);
        others.retain(|other| {
            !links.iter().any(|it| (it.line, &it.path) == (other.line, &other.path))
        });
        links.extend(others);
        member.uses = (unanalysed.is_empty() || !links.is_empty()).then_some(links);
    }
    Ok(())
}

fn leftover(removed: &Removed, found: Option<Links>) -> Leftover {
    let name = removed.definition.qualified_name.clone();
    let Some(mut found) = found else {
        return Leftover { name, moved_to: None, has_namesake: false, uses: None };
    };
    let is_whole = found.unanalysed.is_empty() && found.links.len() < MAX_LINKS as usize;
    found.definitions.retain(|it| language(&it.path) == language(&removed.path));
    found.links.retain(|it| language(&it.path) == language(&removed.path));
    let moved_to = found.definitions.iter().find(|it| it.qualified_name == name);
    let has_namesake = !found.definitions.is_empty();
    // Nothing resolves to what is gone. An import of it may pass for one from outside the project.
    let may_mean_it = |link: &Link| match link.tie {
        Tie::Unresolved => true,
        Tie::Other => link.role == Role::Import && !name.contains('.'),
        Tie::Resolved | Tie::Dispatched | Tie::Overriding => false,
    };
    let uses = Vec::from_iter(found.links.into_iter().filter(may_mean_it));
    Leftover {
        moved_to: moved_to.map(|it| it.path.clone()),
        has_namesake,
        uses: (is_whole || !uses.is_empty()).then_some(uses),
        name,
    }
}
