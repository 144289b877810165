//! The edges between boundaries, declared or discovered, and the imports between files.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};

use proagent_sdk::{Project, Result};
use serde::{Deserialize, Serialize};

use crate::boundaries::{Boundaries, BoundaryId, ROOT};
use crate::cache::Cache;
use crate::language::Language;
use crate::links::{Imported, Imports};
use crate::packages::Packages;
use crate::paths;
use crate::tree::Tree;

#[derive(Clone, Serialize, Deserialize)]
pub struct Edge {
    pub from: BoundaryId,
    pub to: BoundaryId,
    pub is_declared: bool,
    /// The contract or source file that shows the edge, and the line.
    pub file: usize,
    pub line: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Graph {
    /// The dependencies, at most one for each pair, ordered by `from` and then `to`.
    pub dependencies: Vec<Edge>,
    /// Edges from a boundary to one that its contract names as its owner.
    pub ownership: Vec<Edge>,
    /// Declared dependencies that name nothing in the project.
    pub unresolved: Vec<(BoundaryId, String)>,
    pub imports: Imports,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Dependencies,
    Dependents,
}

impl Direction {
    /// The end that a walk comes from, and the end that it reaches.
    pub fn orient<T>(self, from: T, to: T) -> (T, T) {
        if self == Self::Dependencies { (from, to) } else { (to, from) }
    }
}

/// How a walk first reached a boundary.
pub struct Step<'a, T> {
    pub reached: usize,
    /// The distance from the start, from 1.
    pub hop: u32,
    pub by: &'a T,
}

impl Graph {
    /// Builds the graph from the contracts, and from the source files that are in `languages`.
    pub fn build(
        project: &Project,
        tree: &Tree,
        boundaries: &Boundaries,
        languages: &[Language],
        cache: Cache,
    ) -> Result<Self> {
        let imports = Imports::read(project, tree, languages, cache)?;
        let mut graph = Self { imports, ..Self::default() };
        let resolver = NameResolver::new(project, tree, boundaries);
        let mut edges = BTreeMap::new();
        // The first edge for a pair stays, so declared ones go in first.
        let mut add = |edge: Edge| {
            if edge.from != edge.to {
                edges.entry((edge.from, edge.to)).or_insert(edge);
            }
        };
        for (from, boundary) in boundaries.all.iter().enumerate() {
            let Some(file) = boundary.contract.as_ref().and_then(|it| tree.file(it)) else {
                continue;
            };
            let edge = |to, line| Edge { from, to, is_declared: true, file, line };
            for declared in &boundary.dependencies {
                match resolver.resolve(&declared.name, &boundary.path) {
                    Some(to) => add(edge(to, declared.line)),
                    None => graph.unresolved.push((from, declared.name.clone())),
                }
            }
            for owner in &boundary.owners {
                let to = boundaries.nearest(owner.name.trim_start_matches("./"));
                if to != ROOT && to != from {
                    graph.ownership.push(edge(to, owner.line));
                }
            }
        }

        // Tests reach into everything. Their imports count only where a boundary has nothing else.

        let mut has_source = vec![false; boundaries.all.len()];
        for (file, path) in tree.paths().enumerate() {
            has_source[boundaries.of_file(file)] |=
                !tree.is_test(file) && Language::of(path).is_some();
        }
        for link in graph.imports.links.iter().filter(|link| !link.is_declaration) {
            let from = boundaries.of_file(link.from);
            let to = match &link.to {
                Imported::File(file) => boundaries.of_file(*file),
                Imported::Folder(folder) => boundaries.nearest(folder),
            };
            if !tree.is_test(link.from) || from != ROOT && !has_source[from] {
                add(Edge { from, to, is_declared: false, file: link.from, line: link.line });
            }
        }
        graph.dependencies = edges.into_values().collect();
        Ok(graph)
    }

    /// The boundaries within `hops` of `starts`: nearest first, and then declared first.
    pub fn walk(&self, starts: &[BoundaryId], way: Direction, hops: u32) -> Vec<Step<'_, Edge>> {
        let mut edges: Vec<&Edge> = self.dependencies.iter().collect();
        edges.sort_by_key(|edge| !edge.is_declared);
        let arrows = edges.into_iter().map(|edge| (way.orient(edge.from, edge.to), edge));
        breadth_first(&arrows.collect::<Vec<_>>(), starts.iter().copied(), hops)
    }
}

/// Walks `arrows`, each a pair of nodes and what links them. Within a hop, their order is kept.
fn breadth_first<'a, T>(
    arrows: &[((usize, usize), &'a T)],
    starts: impl Iterator<Item = usize>,
    hops: u32,
) -> Vec<Step<'a, T>> {
    let nodes = arrows.iter().map(|((near, far), _)| near.max(far) + 1).max().unwrap_or(0);
    let mut leaving = vec![Vec::new(); nodes];
    for (arrow, ((near, _), _)) in arrows.iter().enumerate() {
        leaving[*near].push(arrow);
    }
    let mut is_reached = vec![false; nodes];
    let mut next_arrows = Vec::new();
    for start in starts.filter(|&start| start < nodes) {
        is_reached[start] = true;
        next_arrows.append(&mut leaving[start]);
    }
    let mut steps = Vec::new();
    for hop in 1..=hops {
        if next_arrows.is_empty() {
            break;
        }
        next_arrows.sort_unstable();
        for arrow in std::mem::take(&mut next_arrows) {
            let ((_, far), by) = arrows[arrow];
            if !is_reached[far] {
                is_reached[far] = true;
                next_arrows.append(&mut leaving[far]);
                steps.push(Step { reached: far, hop, by });
            }
        }
    }
    steps
}

/// Finds the boundaries that contracts name as their dependencies.
struct NameResolver<'a> {
    tree: &'a Tree,
    boundaries: &'a Boundaries,
    project: &'a Project,
    /// Read for the first name that is no path.
    packages: OnceCell<Packages<'a>>,
    /// The boundaries by their folders' names in lower case.
    by_name: HashMap<String, Vec<BoundaryId>>,
    /// Every file and folder by its path in lower case. Most projects never need it.
    by_lower_case: OnceCell<HashMap<String, &'a str>>,
}

impl<'a> NameResolver<'a> {
    fn new(project: &'a Project, tree: &'a Tree, boundaries: &'a Boundaries) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for (id, boundary) in boundaries.all.iter().enumerate() {
            by_name.entry(paths::name(&boundary.path).to_ascii_lowercase()).or_default().push(id);
        }
        Self {
            tree,
            boundaries,
            project,
            packages: OnceCell::new(),
            by_name,
            by_lower_case: OnceCell::new(),
        }
    }

    /// The boundary that the contract in `folder` means by `name`.
    fn resolve(&self, name: &str, folder: &str) -> Option<BoundaryId> {
        let bases = match name.split('/').next() {
            Some("..") => vec![folder],
            Some(".") => vec![folder, ""],
            _ => vec!["", folder, paths::parent(folder)],
        };
        let candidates: Vec<_> = bases.into_iter().filter_map(|it| paths::join(it, name)).collect();
        let existing = candidates.iter().map(String::as_str).find(|path| self.tree.exists(path));
        let packages = || self.packages.get_or_init(|| Packages::read(self.project, self.tree));
        let path = existing.or_else(|| packages().folder_of(name));
        let path = path.or_else(|| candidates.iter().find_map(|path| self.actual_case(path)));
        if let Some(path) = path {
            return Some(self.boundaries.nearest(path));
        }
        let namesakes = self.by_name.get(&name.trim_end_matches('/').to_ascii_lowercase());
        if let Some(&[only]) = namesakes.map(Vec::as_slice) {
            return Some(only);
        }
        // A path that is gone, or generated, still says which boundary is meant. One that merely
        // lies in a boundary around this one says nothing.
        let meant = self.boundaries.nearest(candidates.first()?);
        (!paths::is_within(folder, &self.boundaries.all[meant].path)).then_some(meant)
    }

    /// Like [`Tree::actual_case`], but without a pass over the tree for each name.
    fn actual_case(&self, path: &str) -> Option<&'a str> {
        let index = self.by_lower_case.get_or_init(|| {
            let mut index = HashMap::new();
            let mut previous = "";
            for file in self.tree.paths() {
                for path in paths::ancestors(file).take_while(|it| !paths::is_within(previous, it))
                {
                    index.entry(path.to_ascii_lowercase()).or_insert(path);
                }
                previous = file;
            }
            index
        });
        index.get(&path.to_ascii_lowercase()).copied()
    }
}
