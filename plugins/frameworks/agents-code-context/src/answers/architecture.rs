//! The `architecture` answer: the boundaries, their purposes and their edges.

use super::reply::{Relevance, Reply, TRUST_IN_IMPORTS};
use super::{edges, gaps};
use crate::boundaries::{BoundaryId, ROOT};
use crate::document::Kind;
use crate::focus::Target;
use crate::graph::Edge;
use crate::{paths, rank};

pub fn write(reply: &mut Reply, targets: &[Target]) {
    let boundaries = &reply.model.boundaries;
    let graph = reply.graph();
    let shown = in_order_of_interest(reply, targets);
    let subject = if let [only] = targets { only.path.as_str() } else { "" };

    let purpose = |&id: &BoundaryId| match boundaries.all[id].summary.as_str() {
        "" => format!("- {}", boundaries.name(id)),
        summary => format!("- {}: {summary}", boundaries.name(id)),
    };
    let items: Vec<_> = shown.iter().map(purpose).collect();
    let why = Relevance::new("the root and each folder with a contract", 0.95);
    reply.list("architecture", subject, "Boundaries:", &items, &why.up_to(0.5));

    let (declared, discovered): (Vec<_>, Vec<_>) =
        graph.dependencies.iter().partition(|it| it.is_declared);
    let lists = [
        ("Dependencies, declared:", declared, Relevance::new("from the contracts", 0.95)),
        (
            "Dependencies, discovered:",
            discovered,
            Relevance::new("from imports", 0.95 * TRUST_IN_IMPORTS),
        ),
        ("Owners:", graph.ownership.iter().collect(), Relevance::new("from the contracts", 0.95)),
    ];
    for (heading, edges, why) in lists {
        let items: Vec<_> = shown.iter().filter_map(|&from| arrows(reply, from, &edges)).collect();
        reply.list("architecture", subject, heading, &items, &why.up_to(0.4));
    }
    reply.warnings.extend(gaps::of_boundaries(reply));
    edges::warn_of_unresolved(reply, &shown, |name| name.contains('/'));

    for &id in &shown {
        let Some(contract) = reply.contract(id).filter(|_| reply.depth() > 0) else { continue };
        let why = Relevance::new(format!("describes {}", reply.name(id)), 0.8);
        let describes_structure = |title: &str| {
            let title = title.to_lowercase();
            ["architecture", "structure", "layout"].iter().any(|word| title.contains(word))
        };
        for section in contract.of_kind(Kind::Other).filter(|it| describes_structure(&it.title)) {
            reply.quote(&contract, section, &why);
        }
    }
}

/// The boundaries of the targets, or else all. Those that match the task come first, so that a
/// cut spares them.
fn in_order_of_interest(reply: &Reply, targets: &[Target]) -> Vec<BoundaryId> {
    let boundaries = &reply.model.boundaries;
    let is_wanted = |&id: &BoundaryId| {
        let holds =
            |it: &Target| it.boundary == id || paths::is_within(&boundaries.all[id].path, &it.path);
        targets.is_empty() || targets.iter().any(holds)
    };
    let mut shown: Vec<_> = boundaries.within("").filter(is_wanted).collect();
    let ranked = rank::boundaries(reply.model, &reply.focus.keywords, &[]);
    let mut places = vec![usize::MAX; boundaries.all.len()];
    for (place, it) in ranked.iter().enumerate() {
        places[it.boundary] = place;
    }
    shown.sort_by_key(|&id| (id != ROOT, places[id]));
    shown
}

/// The list item for one boundary's edges, if it has any. `edges` must be ordered by their start.
fn arrows(reply: &Reply, from: BoundaryId, edges: &[&Edge]) -> Option<String> {
    let own =
        edges[edges.partition_point(|it| it.from < from)..].iter().take_while(|it| it.from == from);
    let ends: Vec<_> = own.map(|edge| reply.name(edge.to)).collect();
    (!ends.is_empty()).then(|| format!("- {} -> {}", reply.name(from), ends.join(", ")))
}
