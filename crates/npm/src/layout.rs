//! Lays a graph of packages out in `node_modules` folders, so that Node's rules give each package the
//! versions that it was resolved to. A package goes as near the top as it can, so that it is shared.

use std::collections::{BTreeMap, BTreeSet};

use crate::tree::{MAX_NESTING, MAX_PACKAGES, PACKAGES, too_many_packages};

/// One package of the graph.
#[derive(Default)]
pub struct Node {
    /// The index of each node that it imports, by the name under which it does so.
    pub dependencies: BTreeMap<String, usize>,
    /// The dependencies that it must share with the package that uses it.
    pub peers: BTreeSet<String>,
    /// The packages that its own tarball brings.
    pub bundled: BTreeSet<String>,
}

/// A package's folder, or the top of the tree.
#[derive(Default)]
struct Folder {
    path: String,
    parent: Option<usize>,
    /// None for the top, and for a bundled package.
    node: Option<usize>,
    /// The folders in its `node_modules`.
    children: BTreeMap<String, usize>,
    /// The names that a package here or below finds further up, and that must not be put in its way.
    passing: BTreeSet<String>,
}

struct Layout<'a> {
    graph: &'a [Node],
    folders: Vec<Folder>,
}

/// The node in each place. The first node of `graph` is at the top, under `name`.
pub fn lay_out(graph: &[Node], name: &str) -> Result<BTreeMap<String, usize>, String> {
    let mut layout = Layout { graph, folders: vec![Folder::default()] };
    layout.add(0, name, Some(0));
    // Folders are taken in the order in which they were made, so nearer packages get the better places.
    let mut next = 0;
    while next < layout.folders.len() {
        if let Some(node) = layout.folders[next].node {
            let mut dependencies = Vec::from_iter(&graph[node].dependencies);
            // A package's peers must have their places before it can be given its own.
            dependencies.sort_by_key(|(_, wanted)| graph[**wanted].peers.len());
            for (name, wanted) in dependencies {
                layout.provide(next, name, *wanted)?;
            }
        }
        next += 1;
    }
    Ok(layout.folders.into_iter().filter_map(|it| Some((it.path, it.node?))).collect())
}

impl Layout<'_> {
    /// `from`, and then each folder in which Node would look next.
    fn upwards(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |folder| self.folders[*folder].parent)
    }

    fn find(&self, from: usize, name: &str) -> Option<usize> {
        self.upwards(from).find_map(|folder| self.folders[folder].children.get(name).copied())
    }

    /// Makes `name` mean the node `wanted` to the package in the folder `user`.
    fn provide(&mut self, user: usize, name: &str, wanted: usize) -> Result<(), String> {
        let found = self.find(user, name).filter(|it| self.folders[*it].node == Some(wanted));
        let holder = match found {
            Some(found) => self.folders[found].parent,
            None => {
                let holder = self.highest_holder(user, name, wanted);
                if self.upwards(holder).count() > MAX_NESTING {
                    // No layout without links suits `a@1`, `b@1`, `a@2` and `b@2` in a circle.
                    return Err(format!(
                        "versions of `{name}` would have to lie over {MAX_NESTING} deep inside each other"
                    ));
                } else if self.folders.len() > MAX_PACKAGES {
                    return Err(too_many_packages());
                }
                self.add(holder, name, Some(wanted));
                Some(holder)
            }
        };
        for folder in Vec::from_iter(self.upwards(user).take_while(|it| Some(*it) != holder)) {
            self.folders[folder].passing.insert(name.into());
        }
        Ok(())
    }

    /// The highest folder that can take `wanted` without changing what any other package finds.
    fn highest_holder(&self, user: usize, name: &str, wanted: usize) -> usize {
        let shares_peers = |folder: usize| {
            let mut peers = self.graph[wanted].peers.iter();
            peers.all(|peer| self.find(folder, peer) == self.find(user, peer))
        };
        let is_free = |folder: &usize| {
            let Folder { children, passing, .. } = &self.folders[*folder];
            !children.contains_key(name) && !passing.contains(name) && shares_peers(*folder)
        };
        self.upwards(user).skip(1).take_while(is_free).last().unwrap_or(user)
    }

    fn add(&mut self, holder: usize, name: &str, node: Option<usize>) {
        let index = self.folders.len();
        let path = format!("{}/{PACKAGES}/{name}", self.folders[holder].path);
        let path = path.trim_start_matches('/').into();
        self.folders[holder].children.insert(name.into(), index);
        self.folders.push(Folder { path, parent: Some(holder), node, ..Folder::default() });
        let graph = self.graph;
        for bundled in node.iter().flat_map(|node| &graph[*node].bundled) {
            self.add(index, bundled, None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a node such as `a1`, and what it needs. `^` marks a peer, and `+` a bundled name.
    fn places(lines: &[&str]) -> Result<Vec<String>, String> {
        let labels = Vec::from_iter(lines.iter().map(|line| &line[..2]));
        let node = |line: &&str| {
            let mut node = Node::default();
            for word in line.split(' ').skip(1) {
                let label = word.trim_start_matches(['^', '+']);
                let name = label[..1].to_owned();
                if word.starts_with('+') {
                    node.bundled.insert(name);
                    continue;
                }
                node.peers.extend(word.starts_with('^').then(|| name.clone()));
                node.dependencies.insert(name, labels.iter().position(|it| *it == label).unwrap());
            }
            node
        };
        let laid_out = lay_out(&Vec::from_iter(lines.iter().map(node)), &labels[0][..1])?;
        let short = |(place, node): (String, usize)| {
            format!("{}{}", place.replace("node_modules/", ""), &labels[node][1..])
        };
        Ok(laid_out.into_iter().map(short).collect())
    }

    #[test]
    fn only_a_second_version_is_nested() {
        let laid_out = places(&["r1 a1 b1", "a1 b2 c1", "b1 c1", "b2", "c1 r1"]);
        assert_eq!(laid_out.unwrap(), ["a1", "a/b2", "b1", "c1", "r1"]);
    }

    #[test]
    fn a_package_stays_beside_the_copy_of_its_peer_that_its_user_has() {
        let laid_out = places(&["r1 a1 z2", "a1 p1 z1", "p1 ^z1", "z1", "z2"]);
        assert_eq!(laid_out.unwrap(), ["a1", "a/p1", "a/z1", "r1", "z2"]);
    }

    #[test]
    fn a_bundled_package_is_not_taken_for_another() {
        let laid_out = places(&["r1 a1 b1 c1", "a1 +c b2", "b1", "b2 c1", "c1"]);
        assert_eq!(laid_out.unwrap(), ["a1", "a/b2", "a/b/c1", "b1", "c1", "r1"]);
    }

    #[test]
    fn a_circle_that_no_folders_can_hold_is_an_error() {
        let error = places(&["a1 b1", "b1 a2", "a2 b2", "b2 a1"]).unwrap_err();
        assert!(error.contains("deep inside each other"), "{error}");
    }

    /// What Node finds, worked out from the paths alone.
    fn look_up(places: &BTreeMap<String, usize>, from: &str, name: &str) -> Option<usize> {
        let folders = std::path::Path::new(from).ancestors().map(|it| it.to_str().unwrap());
        let mut tried = folders.map(|folder| format!("{folder}/node_modules/{name}"));
        tried.find_map(|place| places.get(place.trim_start_matches('/')).copied())
    }

    #[test]
    fn node_finds_the_right_versions_in_any_graph() {
        let mut circles_laid_out = 0;
        for seed in 0..3000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let size = random.usize(1..14);
            let (has_circles, has_one_version) = (seed % 3 > 0, seed % 3 == 2);
            let name = |node| format!("@s/p{}", if has_one_version { node } else { node % 5 });
            let mut graph = Vec::new();
            for index in 0..size {
                let mut node = Node::default();
                let first = if has_circles { 0 } else { index + 1 };
                for _ in 0..if first < size { random.usize(0..4) } else { 0 } {
                    let wanted = random.usize(first..size);
                    node.dependencies.insert(name(wanted), wanted);
                    node.peers.extend((random.u8(..4) == 0).then(|| name(wanted)));
                }
                graph.push(node);
            }
            let Ok(places) = lay_out(&graph, &name(0)) else {
                assert!(has_circles && !has_one_version, "seed {seed}");
                continue;
            };
            circles_laid_out += usize::from(has_circles && !has_one_version);
            assert_eq!(look_up(&places, "", &name(0)), Some(0));
            assert!(!has_one_version || places.len() <= size, "seed {seed}");
            for (place, node) in &places {
                for (name, wanted) in &graph[*node].dependencies {
                    assert_eq!(look_up(&places, place, name), Some(*wanted), "seed {seed}");
                }
            }
        }
        assert!(circles_laid_out > 600, "{circles_laid_out}");
    }
}
