//! The `impact` answer: what a change to the targets must respect, and what it can break.

use std::collections::BTreeSet;

use super::edges;
use super::extent::{covered, files_of, is_boundary};
use super::files::Linked;
use super::reply::{Relevance, Reply, SHARE_OF_A_LIST, TRUST_IN_IMPORTS};
use crate::document::Kind;
use crate::focus::Target;
use crate::graph::Direction::Dependents;
use crate::graph::{Edge, Step};
use crate::language::Language;
use crate::tree::FileId;
use crate::{lists, paths};

const DEFAULT_HOPS: u32 = 3;

pub fn write(reply: &mut Reply, targets: &[Target]) {
    let hops = reply.query.depth.unwrap_or(DEFAULT_HOPS).max(1);
    let mut walks = Vec::new();
    for target in targets {
        walks.push(edges::list_both_levels(reply, target, Dependents, hops));
        reply.quote_own(target, &[Kind::Constraints]);
    }
    for (target, (steps, linked)) in targets.iter().zip(&walks) {
        let tests = affected_tests(reply, target, steps, linked);
        let items: Vec<_> =
            tests.iter().map(|&it| format!("- {}", reply.model.tree.path(it))).collect();
        let heading =
            format!("Tests that a change to {} can affect:", paths::display(&target.path));
        let why =
            Relevance::new("by name, import or boundary", TRUST_IN_IMPORTS * target.confidence);
        reply.list("tests", &target.path, &heading, &items, &why.up_to(SHARE_OF_A_LIST / 2.0));
    }
    reply.quote_constraints(targets);
    for (target, (steps, _)) in targets.iter().zip(&walks) {
        // A plain folder may hold boundaries, whose constraints are its own too.
        let why =
            Relevance::new(format!("within {}", paths::display(&target.path)), target.confidence);
        for inner in covered(reply, target) {
            reply.quote_contract(inner, &[Kind::Constraints], &why);
        }
        edges::quote_steps(reply, target, Dependents, steps, &[Kind::Constraints]);
    }
}

/// The tests that a change can affect, nearest first: the target's own, those that use it, then
/// those of its dependents.
fn affected_tests(
    reply: &Reply,
    target: &Target,
    steps: &[Step<Edge>],
    linked: &Linked,
) -> Vec<FileId> {
    let tree = &reply.model.tree;
    let boundaries = &reply.model.boundaries;
    let mut tests = own_tests(reply, target);
    tests.extend(linked.direct_dependents());
    // A test needs no import for the file that it is named after, where that file needed none.
    tests.extend(named_after(reply, linked.users.files.keys().copied(), 0..tree.files.len()));
    tests.extend(linked.imports.iter().map(|(link, _)| link.from));
    for step in steps {
        // Imports already show which of a boundary's tests reach a single file.
        if step.by.is_declared || is_boundary(reply, target) {
            let files = tree.at(&boundaries.all[step.reached].path);
            tests.extend(files.filter(|&file| boundaries.of_file(file) == step.reached));
        }
    }
    tests.retain(|&file| tree.is_test(file));
    lists::distinct(tests)
}

/// The tests within the target, and those in its boundary that are named after one of its files.
pub fn own_tests(reply: &Reply, target: &Target) -> Vec<FileId> {
    let tree = &reply.model.tree;
    let boundaries = &reply.model.boundaries;
    let in_boundary = tree
        .at(&boundaries.all[target.boundary].path)
        .filter(|&file| boundaries.of_file(file) == target.boundary);
    let paired = named_after(reply, files_of(reply, target), in_boundary);
    let files: BTreeSet<_> = files_of(reply, target).chain(paired).collect();
    files.into_iter().filter(|&file| tree.is_test(file)).collect()
}

/// Those of the `candidates` that are named after one of `files`.
fn named_after(
    reply: &Reply,
    files: impl Iterator<Item = FileId>,
    candidates: impl Iterator<Item = FileId>,
) -> Vec<FileId> {
    let subject = |file| {
        let path = reply.model.tree.path(file);
        // A Go test always stands beside what it tests.
        let folder = (Language::of(path) == Some(Language::Go)).then(|| paths::parent(path));
        (folder, paths::subject(path))
    };
    let subjects: BTreeSet<_> = files.map(subject).collect();
    candidates.filter(|&file| subjects.contains(&subject(file))).collect()
}
