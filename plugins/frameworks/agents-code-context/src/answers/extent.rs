//! The boundaries and the files that a target stands for.

use super::reply::Reply;
use crate::boundaries::BoundaryId;
use crate::focus::Target;
use crate::tree::FileId;

/// The boundaries that a target stands for. A plain folder stands for all that have files in it.
pub fn covered(reply: &Reply, target: &Target) -> Vec<BoundaryId> {
    let tree = &reply.model.tree;
    let boundaries = &reply.model.boundaries;
    if is_boundary(reply, target) || !tree.is_folder(&target.path) {
        return vec![target.boundary];
    }
    let mut covered: Vec<_> = tree.at(&target.path).map(|file| boundaries.of_file(file)).collect();
    covered.sort_unstable();
    covered.dedup();
    covered
}

pub fn is_boundary(reply: &Reply, target: &Target) -> bool {
    reply.model.boundaries.all[target.boundary].path == target.path
}

/// The files of a target. Those of a boundary are the ones that no boundary below it owns.
pub fn files_of(reply: &Reply, target: &Target) -> impl Iterator<Item = FileId> {
    let is_boundary = is_boundary(reply, target);
    let boundaries = &reply.model.boundaries;
    let files = reply.model.tree.at(&target.path);
    files.filter(move |&file| !is_boundary || boundaries.of_file(file) == target.boundary)
}
