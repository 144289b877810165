//! What a walk along one file's history needs of each commit. Unpacking commits is a third of a walk,
//! and every walk meets the same ones, so a long-lived host keeps them.

use anyhow::Result;
use gix::{ObjectId, Repository};
use rustc_hash::FxHashMap;

use super::log::MAX_COMMITS;

#[derive(Clone)]
pub struct Node {
    pub id: ObjectId,
    pub time: i64,
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
}

#[derive(Default)]
pub struct Nodes(FxHashMap<ObjectId, Node>);

impl Nodes {
    pub fn get(&mut self, repository: &Repository, id: ObjectId) -> Result<Node> {
        if let Some(node) = self.0.get(&id) {
            return Ok(node.clone());
        }
        let commit = repository.find_commit(id)?;
        let time = commit.time().map_or(0, |it| it.seconds);
        let tree = commit.tree_id()?.detach();
        let parents = commit.parent_ids().map(|it| it.detach()).collect();
        let node = Node { id, time, tree, parents };
        if self.0.len() < MAX_COMMITS {
            self.0.insert(id, node.clone());
        }
        Ok(node)
    }
}
