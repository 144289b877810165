//! The `lookup` answer: which boundary a path or a name belongs to, and that boundary's contract.

use super::extent::files_of;
use super::impact::own_tests;
use super::reply::{Relevance, Reply};
use crate::focus::Target;
use crate::paths;

const MAX_NAMED_TESTS: usize = 10;

pub fn write(reply: &mut Reply, targets: &[Target]) {
    for target in targets {
        let heading = format!("{}:", paths::display(&target.path));
        let facts = facts(reply, target);
        let why = Relevance::new(&target.reason, target.confidence);
        reply.list("lookup", &target.path, &heading, &facts, &why.up_to(0.5));
    }
    for target in targets {
        let Some(contract) = reply.contract(target.boundary) else { continue };
        let why = reply.why_own(target);
        for section in &contract.sections {
            reply.quote(&contract, section, &why);
        }
    }
}

fn facts(reply: &mut Reply, target: &Target) -> Vec<String> {
    let tree = &reply.model.tree;
    let boundaries = &reply.model.boundaries;
    let chain = std::iter::once(target.boundary).chain(boundaries.above(target.boundary));
    let contracts = chain.filter_map(|id| boundaries.all[id].contract.as_deref());
    let owners = boundaries.all[target.boundary].owners.iter().map(|it| it.name.as_str());
    let guides = reply.guides(target.boundary);
    let tests = own_tests(reply, target);
    let mut tested_by: Vec<_> =
        tests.iter().take(MAX_NAMED_TESTS).map(|&it| tree.path(it)).collect();
    if tests.len() > MAX_NAMED_TESTS {
        tested_by.push("…");
    }
    let sizes: Vec<_> = files_of(reply, target).map(|file| tree.files[file].size).collect();
    let size = format!("{}, with {} bytes", sizes.len(), sizes.iter().sum::<u64>());

    let facts = [
        ("boundary", vec![reply.name(target.boundary)]),
        ("governed by", contracts.collect()),
        ("owners", owners.collect()),
        ("requires", guides.iter().map(|guide| guide.path.as_str()).collect()),
        ("tested by", tested_by),
        ("files", vec![&size]),
    ];
    let known = facts.iter().filter(|(_, values)| !values.is_empty());
    known.map(|(label, values)| format!("- {label}: {}", values.join(", "))).collect()
}
