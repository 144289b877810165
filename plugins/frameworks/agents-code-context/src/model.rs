//! The project model: the configuration, files, boundaries and graph that every query uses.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use proagent_sdk::{Project, Result};

use crate::boundaries::{self, Boundaries};
use crate::cache::{self, Cache};
use crate::config::Config;
use crate::graph::Graph;
use crate::language::Language;
use crate::links;
use crate::tree::Tree;

pub struct ProjectModel {
    pub config: Config,
    pub tree: Tree,
    pub boundaries: Boundaries,
    /// The graphs built so far, by the languages whose imports they hold.
    graphs: RefCell<BTreeMap<Vec<Language>, Rc<Graph>>>,
}

impl ProjectModel {
    pub fn build(project: &Project) -> Result<Self> {
        let config = Config::load(project)?;
        let tree = Tree::list(project, &config.ignore)?;
        let cache = Cache(Some(project.cache()));
        let contracts = boundaries::contracts(project, &tree);
        let stamps = contracts.iter().map(|(folder, &file)| (folder, file, tree.files[file].stamp));
        let key = cache::key([tree.layout(), cache::key(stamps)]);
        let boundaries = cache
            .get_or_build("boundaries", key, || Boundaries::read(project, &tree, &contracts))?;

        // With several boundaries nearly every answer uses the graph, so it is built now, while the
        // cache is writable.
        let mut graphs = BTreeMap::new();
        if boundaries.all.len() > 1 {
            let key = cache::key([key, tree.stamp(links::affects_links)]);
            let graph = match cache.load::<Graph>("graph", key) {
                Some(graph) if !graph.imports.is_outdated(project, &tree)? => graph,
                _ => {
                    let graph = Graph::build(project, &tree, &boundaries, &Language::ALL, cache)?;
                    cache.store("graph", key, &graph);
                    graph
                }
            };
            graphs.insert(Language::ALL.into(), Rc::new(graph));
        }
        Ok(Self { config, tree, boundaries, graphs: graphs.into() })
    }

    /// A graph with at least the imports of `languages`. In a project with one boundary, the first
    /// call reads the sources.
    pub fn graph(&self, project: &Project, languages: &[Language]) -> Result<Rc<Graph>> {
        let mut graphs = self.graphs.borrow_mut();
        let mut built = graphs.iter();
        if let Some((_, graph)) =
            built.find(|(held, _)| languages.iter().all(|it| held.contains(it)))
        {
            return Ok(graph.clone());
        }
        let graph = Graph::build(project, &self.tree, &self.boundaries, languages, Cache(None))?;
        Ok(graphs.entry(languages.into()).or_insert(Rc::new(graph)).clone())
    }
}
