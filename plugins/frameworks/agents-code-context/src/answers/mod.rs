//! One answer for each capability, and what they share.

mod architecture;

mod context;
mod edges;
mod extent;
mod files;
mod gaps;
mod impact;
mod lookup;
mod reply;
mod search;

use std::collections::BTreeSet;

use proagent_sdk::{Project, Query, Result, Retrieval};
use reply::Reply;

use crate::focus::{Aim, Focus, Target};
use crate::language::Language;
use crate::model::ProjectModel;

#[derive(Clone, Copy)]
pub struct Capability {
    pub name: &'static str,
    aim: Aim,
    /// Whether it lists the files that a target is linked to.
    follows_files: bool,
    write: fn(&mut Reply, &[Target]),
}

pub const CAPABILITIES: [Capability; 7] = [
    Capability { name: "search", aim: Aim::Given, follows_files: false, write: search::write },
    Capability { name: "lookup", aim: Aim::Exact, follows_files: false, write: lookup::write },
    Capability {
        name: "context",
        aim: Aim::Governing,
        follows_files: false,
        write: context::write,
    },
    Capability {
        name: "relationships",
        aim: Aim::Exact,
        follows_files: true,
        write: edges::write_relationships,
    },
    Capability {
        name: "dependencies",
        aim: Aim::Exact,
        follows_files: true,
        write: edges::write_dependencies,
    },
    Capability { name: "impact", aim: Aim::Exact, follows_files: true, write: impact::write },
    Capability {
        name: "architecture",
        aim: Aim::Given,
        follows_files: false,
        write: architecture::write,
    },
];

pub fn answer(project: &Project, model: &ProjectModel, query: &Query) -> Result<Retrieval> {
    let name = query.capability.as_deref().unwrap_or("context");
    let capability = CAPABILITIES.iter().find(|capability| capability.name == name);
    let capability = capability.ok_or_else(|| format!("there is no capability `{name}`"))?;

    let focus = Focus::new(project, model, query)?;

    let mut warnings = model.config.warnings.clone();
    if model.boundaries.all.iter().all(|boundary| boundary.contract.is_none()) {
        warnings.push("the project has no `AGENTS.md`".into());
    }
    let targets = focus.targets(capability.aim, &mut warnings);
    let followed = targets.as_deref().filter(|_| capability.follows_files).unwrap_or_default();
    let graph = model.graph(project, &languages_of(model, followed))?;

    let mut reply = Reply::new(project, model, &graph, query, &focus);
    reply.warnings = warnings;
    if let Some(targets) = targets {
        (capability.write)(&mut reply, &targets);
    }
    reply.warnings.extend(focus.search_failure());
    reply.warnings.extend(model.boundaries.warnings.iter().cloned());
    Ok(reply.finish())
}

/// The languages whose imports can lead to or from the targets.
fn languages_of(model: &ProjectModel, targets: &[Target]) -> Vec<Language> {
    let mut languages = BTreeSet::new();
    // Nothing is outside the root.
    for target in targets.iter().filter(|target| !target.path.is_empty()) {
        let of_file = |file| Language::of(model.tree.path(file));
        languages.extend(model.tree.at(&target.path).filter_map(of_file));
        if model.tree.at(&target.path).all(|file| of_file(file).is_none()) {
            // These import pictures, styles and data too.
            languages.extend([Language::C, Language::JavaScript, Language::Shell]);
        }
    }
    languages.into_iter().collect()
}
