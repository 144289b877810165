//! The files that a target is linked to, by import or by name, and how an answer lists them.

use super::extent::files_of;
use super::reply::{Relevance, Reply, SHARE_OF_A_LIST, TRUST_IN_IMPORTS};
use crate::file_walk::{self, Hop, Start};
use crate::focus::Target;
use crate::graph::Direction;
use crate::links::Imported;
use crate::tree::FileId;
use crate::users::{self, Users};
use crate::{lists, paths};

/// The factor on the confidence of a use that was matched by name. A namesake can be taken for it.
const TRUST_IN_NAMES: f64 = 0.55;

#[derive(Default)]
pub struct Linked<'a> {
    /// The imports that lead from or to the target, nearest first.
    pub imports: Vec<Hop<'a>>,
    /// The files that use its names without importing it.
    pub users: Users,
}

impl<'a> Linked<'a> {
    pub fn find(reply: &Reply<'a>, target: &Target, way: Direction, hops: u32) -> Self {
        let tree = &reply.model.tree;
        let links = &reply.graph().imports.links;
        let files: Vec<_> = files_of(reply, target).collect();
        let start = Start { path: &target.path, files: &files };
        if files.len() == tree.files.len() {
            return Self::default();
        }
        if way == Direction::Dependencies {
            return Self {
                imports: file_walk::imported(links, tree, &start, hops),
                ..Self::default()
            };
        }
        let mut users =
            users::find(reply.project, tree, links, &start).unwrap_or_else(|error| Users {
                warnings: vec![format!("cannot look for uses by name: {error}")],
                ..Users::default()
            });
        let by_name: Vec<_> = users.files.keys().copied().collect();
        let imports = file_walk::importers(links, tree, &start, &by_name, hops);
        for (link, _) in &imports {
            users.files.remove(&link.from);
        }
        Self { imports, users }
    }

    /// The files that depend on the target with nothing in between.
    pub fn direct_dependents(&self) -> Vec<FileId> {
        let importers = self.imports.iter().filter(|(_, hop)| *hop == 1).map(|(link, _)| link.from);
        importers.chain(self.users.files.keys().copied()).collect()
    }

    /// Lists the users, and returns whether there are any. `impact` has its own list for tests.
    pub fn list_users(&self, reply: &mut Reply, target: &Target) -> bool {
        let tree = &reply.model.tree;
        let users = self.users.files.iter().filter(|&(&file, _)| !tree.is_test(file));
        let items: Vec<_> = users
            .map(|(&file, user)| {
                format!("- {}:{} uses {}", tree.path(file), user.line, lists::some_of(&user.names))
            })
            .collect();
        let heading = format!(
            "Files that use what {} defines, matched by name:",
            paths::display(&target.path)
        );
        let why =
            Relevance::new(format!("names; {}", target.reason), TRUST_IN_NAMES * target.confidence);
        reply.list("users", &target.path, &heading, &items, &why.up_to(SHARE_OF_A_LIST));
        !items.is_empty()
    }

    /// Lists the imports, and returns whether there are any. Those from tests are left out too.
    pub fn list_imports(&self, reply: &mut Reply, target: &Target, way: Direction) -> bool {
        let tree = &reply.model.tree;
        let is_shown =
            |(link, _): &&Hop| way == Direction::Dependencies || !tree.is_test(link.from);
        let item = |(link, hop): &Hop| {
            let to = match &link.to {
                Imported::File(file) => tree.path(*file),
                Imported::Folder(folder) => paths::display(folder),
            };
            format!("- {}:{} -> {to} (hop {hop})", tree.path(link.from), link.line)
        };
        let items: Vec<_> = self.imports.iter().filter(is_shown).map(item).collect();
        let (topic, heading) = match way {
            Direction::Dependencies => ("imports", format!("Files that {} imports:", target.path)),
            Direction::Dependents if self.users.files.is_empty() => {
                ("importers", format!("Files that import {}:", target.path))
            }
            Direction::Dependents => {
                ("importers", format!("Files that import {} or its users:", target.path))
            }
        };
        let why = Relevance::new(
            format!("imports; {}", target.reason),
            TRUST_IN_IMPORTS * target.confidence,
        );
        reply.list(topic, &target.path, &heading, &items, &why.up_to(SHARE_OF_A_LIST));
        !items.is_empty()
    }
}
