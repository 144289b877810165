//! The `impact` answer: what a change to the targets must respect, and what it can break.

use std::collections::BTreeSet;

use super::edges::{self, SHARE_OF_A_LIST, TRUST_IN_IMPORTS};
use super::reply::{Relevance, Reply};
use crate::document::Kind;
use crate::focus::Target;
use crate::graph::Direction::Dependents;
use crate::graph::{Edge, Step};
use crate::tree::FileId;
use crate::{imports, lists, paths};

const DEFAULT_HOPS: u32 = 3;

/// The extensions of source files, besides those whose imports are read.
const OTHER_SOURCE: [&str; 11] =
    ["c", "cpp", "cs", "go", "h", "hpp", "java", "kt", "php", "rb", "swift"];

pub fn write(reply: &mut Reply, targets: &[Target]) {
    let hops = reply.query.depth.unwrap_or(DEFAULT_HOPS).max(1);
    let mut walks = Vec::new();
    for target in targets {
        walks.push(edges::list_both_levels(reply, target, Dependents, hops));
        reply.quote_own(target, &[Kind::Constraints]);
    }
    for (target, steps) in targets.iter().zip(&walks) {
        let tests = affected_tests(reply, target, steps, hops);
        let items: Vec<_> =
            tests.iter().map(|&it| format!("- {}", reply.model.tree.path(it))).collect();
        let heading =
            format!("Tests that a change to {} can affect:", paths::display(&target.path));
        let why =
            Relevance::new("by name, import or boundary", TRUST_IN_IMPORTS * target.confidence);
        reply.list("tests", &target.path, &heading, &items, &why.up_to(SHARE_OF_A_LIST / 2.0));
    }
    reply.quote_constraints(targets);
    for (target, steps) in targets.iter().zip(&walks) {
        // A plain folder may hold boundaries, whose constraints are its own too.
        let why =
            Relevance::new(format!("within {}", paths::display(&target.path)), target.confidence);
        for inner in edges::covered(reply, target) {
            reply.quote_contract(inner, &[Kind::Constraints], &why);
        }
        edges::quote_steps(reply, target, Dependents, steps, &[Kind::Constraints]);
    }
}

/// The tests that a change can affect, nearest first: the target's own, those that import it, then
/// those of its dependents.
fn affected_tests(reply: &Reply, target: &Target, steps: &[Step<Edge>], hops: u32) -> Vec<FileId> {
    let (tree, boundaries) = (&reply.model.tree, &reply.model.boundaries);
    let importers = reply.graph().walk_files(files_of(reply, target), Dependents, hops);
    let mut tests = own_tests(reply, target);
    tests.extend(importers.iter().map(|step| step.reached));
    for step in steps {
        // Imports already show which of a boundary's tests reach a single file.
        if step.by.is_declared || edges::is_boundary(reply, target) {
            let files = tree.at(&boundaries.all[step.reached].path);
            tests.extend(files.filter(|&file| boundaries.of_file(file) == step.reached));
        }
    }
    tests.retain(|&file| is_test_source(tree.path(file)));
    lists::distinct(tests)
}

/// The tests within the target, and those in its boundary that are named after one of its files.
pub fn own_tests(reply: &Reply, target: &Target) -> Vec<FileId> {
    let (tree, boundaries) = (&reply.model.tree, &reply.model.boundaries);
    let subject = |file| paths::subject(tree.path(file));
    let subjects: BTreeSet<_> = files_of(reply, target).map(subject).collect();
    let is_paired = |&file: &FileId| {
        boundaries.of_file(file) == target.boundary && subjects.contains(subject(file))
    };
    let paired = tree.at(&boundaries.all[target.boundary].path).filter(is_paired);
    let files: BTreeSet<_> = files_of(reply, target).chain(paired).collect();
    files.into_iter().filter(|&file| is_test_source(tree.path(file))).collect()
}

/// The files of a target. Those of a boundary are the ones that no boundary below it owns.
pub fn files_of(reply: &Reply, target: &Target) -> impl Iterator<Item = FileId> {
    let (is_boundary, boundaries) = (edges::is_boundary(reply, target), &reply.model.boundaries);
    let files = reply.model.tree.at(&target.path);
    files.filter(move |&file| !is_boundary || boundaries.of_file(file) == target.boundary)
}

fn is_test_source(path: &str) -> bool {
    paths::is_test(path)
        && (imports::is_scanned(path) || OTHER_SOURCE.contains(&paths::extension(path)))
}
