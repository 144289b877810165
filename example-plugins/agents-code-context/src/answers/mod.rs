//! One answer for each capability, and what they share.

mod architecture;
mod budget;
mod context;
mod edges;
mod impact;
mod lookup;
mod reply;
mod search;

use proagent_sdk::{Project, Query, Result, Retrieval};

use crate::focus::{Aim, Focus, Target};
use crate::model::ProjectModel;
use budget::Budget;
use reply::Reply;

#[derive(Clone, Copy)]
pub struct Capability {
    pub name: &'static str,
    aim: Aim,
    write: fn(&mut Reply, &[Target]),
}

pub const CAPABILITIES: [Capability; 7] = [
    Capability { name: "search", aim: Aim::Given, write: search::write },
    Capability { name: "lookup", aim: Aim::Exact, write: lookup::write },
    Capability { name: "context", aim: Aim::Governing, write: context::write },
    Capability { name: "relationships", aim: Aim::Exact, write: edges::write_relationships },
    Capability { name: "dependencies", aim: Aim::Exact, write: edges::write_dependencies },
    Capability { name: "impact", aim: Aim::Exact, write: impact::write },
    Capability { name: "architecture", aim: Aim::Given, write: architecture::write },
];

pub fn answer(project: &Project, model: &ProjectModel, query: &Query) -> Result<Retrieval> {
    let name = query.capability.as_deref().unwrap_or("context");
    let capability = CAPABILITIES.iter().find(|capability| capability.name == name);
    let capability = capability.ok_or_else(|| format!("there is no capability `{name}`"))?;

    let focus = Focus::new(project, model, query);
    let budget = Budget::new(query.max_bytes, model.config.max_bytes);
    let mut reply = Reply::new(project, model, query, &focus, budget);
    reply.warnings.extend(model.config.warnings.iter().cloned());
    if model.boundaries.all.iter().all(|boundary| boundary.contract.is_none()) {
        reply.warnings.push("the project has no `AGENTS.md`".into());
    }
    if let Some(targets) = focus.targets(capability.aim, &mut reply.warnings) {
        (capability.write)(&mut reply, &targets);
    }
    reply.warnings.extend(focus.search_failure());
    reply.warnings.extend(model.boundaries.warnings.iter().cloned());
    Ok(reply.finish())
}
