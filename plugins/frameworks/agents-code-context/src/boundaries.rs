//! The boundaries: the root and each folder with an `AGENTS.md`, with what their contracts declare.

use std::collections::BTreeMap;
use std::fs;

use proagent_sdk::{Project, Result};
use serde::{Deserialize, Serialize};

use crate::declared::{self, Declared};
use crate::document::Document;
use crate::tree::{FileId, Tree};
use crate::vocabulary::Vocabulary;
use crate::{paths, reading};

/// A position in [`Boundaries::all`].
pub type BoundaryId = usize;

pub const ROOT: BoundaryId = 0;

#[derive(Default, Serialize, Deserialize)]
pub struct Boundary {
    pub path: String,
    /// The path of its `AGENTS.md`. Only the root can be without one.
    pub contract: Option<String>,
    pub summary: String,
    pub dependencies: Vec<Declared>,
    pub owners: Vec<Declared>,
    pub vocabulary: Vocabulary,
}

#[derive(Serialize, Deserialize)]
pub struct Boundaries {
    /// Every boundary, in path order.
    pub all: Vec<Boundary>,
    /// A warning for each contract that was not read in full.
    pub warnings: Vec<String>,
    /// The boundary of each file in the tree.
    owners: Vec<BoundaryId>,
}

/// The contract of each folder that has one.
pub fn contracts<'a>(project: &Project, tree: &'a Tree) -> BTreeMap<&'a str, FileId> {
    let mut contracts = BTreeMap::new();
    let mut may_have_link = vec![""];
    for (file, path) in tree.paths().enumerate() {
        if paths::is_contract(path) {
            // Of several spellings in one folder, `AGENTS.md` sorts first.
            contracts.entry(paths::parent(path)).or_insert(file);
        } else if paths::name(path) == "CLAUDE.md" {
            may_have_link.push(paths::parent(path));
        }
    }
    // Links are not listed, so they are looked for where projects tend to have them.
    for folder in may_have_link {
        let target = fs::read_link(project.roots()[0].join(folder).join("AGENTS.md")).ok();
        let linked = target.and_then(|it| tree.file(&paths::join(folder, it.to_str()?)?));
        if let Some(file) = linked {
            contracts.insert(folder, file);
        }
    }
    contracts
}

impl Boundaries {
    pub fn read(
        project: &Project,
        tree: &Tree,
        contracts: &BTreeMap<&str, FileId>,
    ) -> Result<Self> {
        let boundary = |(&path, &contract): (&&str, &FileId)| Boundary {
            path: path.into(),
            contract: Some(tree.path(contract).into()),
            ..Boundary::default()
        };
        let bare_root = (!contracts.contains_key("")).then(Boundary::default);
        let all = bare_root.into_iter().chain(contracts.iter().map(boundary)).collect();
        let mut found = Self { all, warnings: Vec::new(), owners: Vec::new() };
        found.owners = tree.paths().map(|path| found.nearest(paths::parent(path))).collect();

        let mut files = vec![Vec::new(); found.all.len()];
        for (path, &owner) in tree.paths().zip(&found.owners) {
            files[owner].push(path);
        }

        for (boundary, files) in found.all.iter_mut().zip(files) {
            let contract = match &boundary.contract {
                Some(path) => reading::document(project, path, &mut found.warnings),
                None => Document::parse("", String::new()),
            };
            boundary.summary = contract.summary();
            boundary.dependencies = declared::dependencies(&contract);
            boundary.owners = declared::owners(&contract);
            boundary.vocabulary =
                Vocabulary::of_boundary(project, &boundary.path, &contract, &files)?;
        }
        Ok(found)
    }

    /// The boundary at or above `path`, which need not exist.
    pub fn nearest(&self, path: &str) -> BoundaryId {
        let at = |path| self.all.binary_search_by(|it| it.path.as_str().cmp(path)).ok();
        paths::ancestors(path).find_map(at).unwrap_or(ROOT)
    }

    pub fn has_contract(&self, path: &str) -> bool {
        self.all.iter().any(|boundary| boundary.contract.as_deref() == Some(path))
    }

    pub fn of_file(&self, file: FileId) -> BoundaryId {
        self.owners[file]
    }

    /// The boundaries above one, nearest first.
    pub fn above(&self, boundary: BoundaryId) -> impl Iterator<Item = BoundaryId> {
        let parent = |&id: &BoundaryId| {
            (id != ROOT).then(|| self.nearest(paths::parent(&self.all[id].path)))
        };
        std::iter::successors(parent(&boundary), parent)
    }

    /// The boundaries at or below `path`.
    pub fn within(&self, path: &str) -> impl Iterator<Item = BoundaryId> {
        (0..self.all.len()).filter(move |&id| paths::is_within(&self.all[id].path, path))
    }

    pub fn name(&self, boundary: BoundaryId) -> &str {
        paths::display(&self.all[boundary].path)
    }
}
