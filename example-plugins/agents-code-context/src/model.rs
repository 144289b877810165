//! The project model: the configuration, files, boundaries and graph that every query uses.

use std::cell::OnceCell;

use proagent_sdk::{Project, Result};

use crate::boundaries::{self, Boundaries};
use crate::cache::{self, Cache};
use crate::config::Config;
use crate::graph::Graph;
use crate::imports;
use crate::tree::Tree;

pub struct ProjectModel {
    pub config: Config,
    pub tree: Tree,
    pub boundaries: Boundaries,
    graph: OnceCell<Graph>,
}

impl ProjectModel {
    pub fn build(project: &Project) -> Result<Self> {
        let config = Config::load(project)?;
        let tree = Tree::new(project.files(&[])?, &config.ignore);
        let cache = Cache(Some(project.cache()));
        let contracts = boundaries::contracts(project, &tree);
        let stamps = contracts.iter().map(|(folder, &file)| (folder, file, tree.files[file].stamp));
        let key = cache::key([cache::key(tree.paths()), cache::key(stamps)]);
        let boundaries =
            cache.get_or_build("boundaries", key, || Boundaries::read(project, &tree, &contracts));

        // With several boundaries nearly every answer uses the graph, so it is built now, while the
        // cache is writable.
        let graph = OnceCell::new();
        if boundaries.all.len() > 1 {
            let key = cache::key([key, tree.stamp(imports::affects_links)]);
            let build = || Graph::build(project, &tree, &boundaries, cache);
            graph.get_or_init(|| cache.get_or_build("graph", key, build));
        }
        Ok(Self { config, tree, boundaries, graph })
    }

    /// The dependency graph. In a project with one boundary, the first call scans the sources.
    pub fn graph(&self, project: &Project) -> &Graph {
        self.graph.get_or_init(|| Graph::build(project, &self.tree, &self.boundaries, Cache(None)))
    }
}
