//! The `dependencies` and `relationships` answers, and how any answer shows edges.

use std::collections::HashSet;

use super::extent::{covered, is_boundary};
use super::files::Linked;
use super::gaps;
use super::reply::{Relevance, Reply, SHARE_OF_A_LIST, TRUST_IN_IMPORTS};
use crate::boundaries::BoundaryId;
use crate::document::Kind;
use crate::focus::Target;
use crate::graph::{Direction, Edge, Step};
use crate::paths;

pub const WHAT_A_CALLER_NEEDS: [Kind; 4] =
    [Kind::Purpose, Kind::Constraints, Kind::Interface, Kind::Responsibilities];

/// The share of the budget for one section of a neighbour, so that it cannot crowd out the others.
const SHARE_OF_A_NEIGHBOUR: f64 = 0.1;

pub fn write_dependencies(reply: &mut Reply, targets: &[Target]) {
    let way = Direction::Dependencies;
    let hops = reply.depth().max(1);
    let walks: Vec<_> =
        targets.iter().map(|target| list_both_levels(reply, target, way, hops).0).collect();
    for (target, steps) in targets.iter().zip(&walks) {
        warn_of_unresolved(reply, &covered(reply, target), |_| true);
        reply.quote_own(target, &[Kind::Dependencies]);
        quote_steps(reply, target, way, steps, &WHAT_A_CALLER_NEEDS);
    }
}

pub fn write_relationships(reply: &mut Reply, targets: &[Target]) {
    let ways = [Direction::Dependencies, Direction::Dependents];
    let mut walks = Vec::new();
    for target in targets {
        walks.extend(ways.map(|way| (target, way, list_both_levels(reply, target, way, 1).0)));
        let why = Relevance::new(&target.reason, target.confidence);
        let heading = format!("Other relationships of {}:", reply.name(target.boundary));
        let items = structure(reply, target.boundary);
        reply.list("relationships", &target.path, &heading, &items, &why.up_to(SHARE_OF_A_LIST));
        warn_of_unresolved(reply, &[target.boundary], |_| true);
    }
    for (target, way, steps) in walks {
        quote_steps(reply, target, way, &steps, &[Kind::Purpose]);
    }
}

fn structure(reply: &mut Reply, id: BoundaryId) -> Vec<String> {
    let boundaries = &reply.model.boundaries;
    let parent = |id| boundaries.above(id).next();
    let mut items = Vec::from_iter(parent(id).map(|it| format!("- inside {}", reply.name(it))));
    for edge in &reply.graph().ownership {
        if edge.from == id {
            items.push(format!("- owned by {}", reply.name(edge.to)));
        }
        if edge.to == id {
            items.push(format!("- owns {}", reply.name(edge.from)));
        }
    }
    items.extend(
        reply.guides(id).iter().map(|it| format!("- requires the {} {}", it.kind(), it.path)),
    );
    let children = boundaries.within(&boundaries.all[id].path).filter(|&it| parent(it) == Some(id));
    items.extend(children.map(|it| format!("- contains {}", reply.name(it))));
    items
}

/// Lists the files that a target is linked to, then the edges of its boundaries. If there are
/// neither, it says so. A boundary's imports are not listed, because its edges sum them up.
pub fn list_both_levels<'a>(
    reply: &mut Reply<'a>,
    target: &Target,
    way: Direction,
    hops: u32,
) -> (Vec<Step<'a, Edge>>, Linked<'a>) {
    let covered = covered(reply, target);
    let linked = Linked::find(reply, target, way, hops);
    let has_users = linked.list_users(reply, target);
    let has_imports = !is_boundary(reply, target) && linked.list_imports(reply, target, way);
    let steps = reply.graph().walk(&covered, way, hops);
    let subject = match covered[..] {
        [only] => &reply.model.boundaries.all[only].path,
        _ => &target.path,
    };
    list_steps(reply, (target, subject), way, &steps, SHARE_OF_A_LIST);

    let gaps = gaps::of_target(reply, target, way, &linked);
    if steps.is_empty() && !has_users && !has_imports {
        let is_complete = gaps.is_empty()
            && reply.graph().imports.warnings.is_empty()
            && reply.model.boundaries.warnings.is_empty();
        let has_tests = way == Direction::Dependents && !linked.direct_dependents().is_empty();
        let none = match (has_tests, is_complete, linked.users.was_needed) {
            (true, true, _) => "- none but tests",
            (true, false, _) => {
                "- none found but tests, and the warnings say what was not analysed"
            }
            (false, false, _) => "- none found, but the warnings say what was not analysed",
            (false, true, true) => {
                "- none found: declared, imported or by the names that it defines"
            }
            (false, true, false) => "- none in the project, declared or imported",
        };
        let heading = format!("{} of {}:", noun(way), paths::display(&target.path));
        let why = Relevance::new(&target.reason, TRUST_IN_IMPORTS * target.confidence);
        let topic = noun(way).to_lowercase();
        reply.list(&topic, &target.path, &heading, &[none.into()], &why.up_to(SHARE_OF_A_LIST));
    }
    reply.warnings.extend(gaps);
    (steps, linked)
}

/// Lists the declared edges, then the discovered ones. `subject` is where the walk began.
pub fn list_steps(
    reply: &mut Reply,
    (target, subject): (&Target, &str),
    way: Direction,
    steps: &[Step<Edge>],
    share: f64,
) {
    for (is_declared, origin) in [(true, "declared"), (false, "discovered")] {
        let item = |Step { hop, by, .. }: &Step<Edge>| {
            let (from, to) = (reply.name(by.from), reply.name(by.to));
            format!("- {from} -> {to} (hop {hop}, {}:{})", reply.model.tree.path(by.file), by.line)
        };
        let items: Vec<_> =
            steps.iter().filter(|it| it.by.is_declared == is_declared).map(item).collect();
        let heading = format!("{} of {}, {origin}:", noun(way), paths::display(subject));
        let reason = format!("{origin} edges; {}", target.reason);
        let why = Relevance::new(reason, trust(is_declared) * target.confidence);
        reply.list(&noun(way).to_lowercase(), subject, &heading, &items, &why.up_to(share));
    }
}

/// Quotes the contracts that a walk reached, each kind from all of them before the next kind.
pub fn quote_steps(
    reply: &mut Reply,
    target: &Target,
    way: Direction,
    steps: &[Step<Edge>],
    kinds: &[Kind],
) {
    for &kind in kinds {
        for Step { reached, hop, by } in steps {
            let reason = match way {
                Direction::Dependencies => format!("{} depends on it", reply.name(by.from)),
                Direction::Dependents => format!("it depends on {}", reply.name(by.to)),
            };
            let confidence = target.confidence * trust(by.is_declared) * 0.8f64.powi(*hop as i32);
            let why = Relevance::new(reason, confidence).up_to(SHARE_OF_A_NEIGHBOUR);
            reply.quote_contract(*reached, &[kind], &why);
        }
    }
}

pub fn warn_of_unresolved(
    reply: &mut Reply,
    boundaries: &[BoundaryId],
    should_report: fn(&str) -> bool,
) {
    let boundaries: HashSet<_> = boundaries.iter().collect();
    let by_contract = reply.graph().unresolved.chunk_by(|a, b| a.0 == b.0);
    for entries in by_contract.filter(|entries| boundaries.contains(&entries[0].0)) {
        let names = entries.iter().filter(|(_, name)| should_report(name));
        let names: Vec<_> = names.map(|(_, name)| format!("`{name}`")).collect();
        if !names.is_empty() {
            let boundary = reply.name(entries[0].0);
            let names = names.join(", ");
            reply
                .warnings
                .push(format!("`{boundary}` depends on what is not in the project: {names}"));
        }
    }
}

fn trust(is_declared: bool) -> f64 {
    if is_declared { 1.0 } else { TRUST_IN_IMPORTS }
}

fn noun(way: Direction) -> &'static str {
    if way == Direction::Dependencies { "Dependencies" } else { "Dependents" }
}
