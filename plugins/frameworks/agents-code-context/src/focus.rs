//! Decides what a query is about: its scopes, then the paths that its task names, then the
//! boundaries that its words match.

use std::cell::OnceCell;

use proagent_sdk::{Hit, Project, Query, Result};

use crate::boundaries::{BoundaryId, ROOT};
use crate::mentions::{self, Mentions};
use crate::model::ProjectModel;
use crate::paths;
use crate::rank::{self, Keyword, Ranked};

/// The most scopes that become targets. Each costs a walk of the graph.
const MAX_SCOPES: usize = 100;

/// The most paths from the task that become targets. A traceback names many files, and their
/// contracts have to share one budget.
const MAX_NAMED: usize = 6;
const MAX_GUESSED: usize = 3;

/// A further guess must come this close to the best one.
const MIN_RELATIVE_SCORE: f64 = 0.75;

const SEARCHED_FILES: u32 = 20;

/// A file or folder to answer about. It may not exist yet.
pub struct Target {
    pub path: String,
    pub boundary: BoundaryId,
    pub confidence: f64,
    /// Why it was chosen.
    pub reason: String,
    pub is_guess: bool,
}

/// How an answer wants its targets chosen.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// The few boundaries that may govern the task, or else the root.
    Governing,
    /// Exactly what is given, or else the one best guess.
    Exact,
    /// Only what is given, because the answer covers the project.
    Given,
}

pub struct Focus<'a> {
    pub keywords: Vec<Keyword>,
    mentions: Mentions,
    project: &'a Project,
    model: &'a ProjectModel,
    query: &'a Query,
    hits: OnceCell<Result<Vec<Hit>, String>>,
}

impl<'a> Focus<'a> {
    pub fn new(project: &'a Project, model: &'a ProjectModel, query: &'a Query) -> Result<Self> {
        let keywords = rank::keywords(project, &query.task, model)?;
        let mentions = mentions::find(project, query, &model.tree)?;
        Ok(Self { keywords, mentions, project, model, query, hits: OnceCell::new() })
    }

    /// What the host's search finds, without contracts and ignored files.
    pub fn hits(&self) -> &[Hit] {
        let search = || {
            let found = self.project.search(&self.query.task, &self.query.scopes, SEARCHED_FILES);
            let mut hits = found.map_err(|error| format!("cannot search the sources: {error}"))?;
            let ProjectModel { tree, boundaries, .. } = self.model;
            hits.retain(|hit| {
                tree.file(&hit.path).is_some() && !boundaries.has_contract(&hit.path)
            });
            Ok(hits)
        };
        self.hits.get_or_init(search).as_deref().unwrap_or_default()
    }

    pub fn search_failure(&self) -> Option<String> {
        self.hits.get()?.as_ref().err().cloned()
    }

    /// The matching boundaries that lie in the scopes or govern one, best first.
    pub fn ranked(&self) -> Vec<Ranked> {
        let mut ranked = rank::boundaries(self.model, &self.keywords, self.hits());
        ranked.retain(|it| {
            let path = &self.model.boundaries.all[it.boundary].path;
            self.query.covers(path) || self.query.scopes.iter().any(|it| paths::is_within(it, path))
        });
        ranked
    }

    /// What to answer about. None if what was given is unusable, and `warnings` then says why.
    pub fn targets(&self, aim: Aim, warnings: &mut Vec<String>) -> Option<Vec<Target>> {
        let scopes = self.scopes(warnings)?;
        if self.mentions.is_outside && scopes.is_empty() {
            warnings.push(format!("`{}` is outside the project", self.query.task.trim()));
            return None;
        }
        let mut named = self.mentions.paths.iter().filter(|path| self.query.covers(path));
        let given = named.by_ref().take(MAX_NAMED);
        let mut targets = Vec::from_iter(given.map(|it| self.given(it, 0.9, "named in the task")));
        if let Some(next) = named.next() {
            warnings.push(format!(
                "only {MAX_NAMED} of the task's paths are answered about, so not `{next}` or those after it"
            ));
        }

        let boundaries = &self.model.boundaries;
        // A sentence that mentions the README is seldom about that alone.
        let is_open = targets.is_empty()
            || targets.iter().all(|it| it.boundary == ROOT) && self.query.task.trim().contains(' ');
        if is_open && aim == Aim::Governing {
            // Within a scope, the task can still choose among the boundaries below it.
            let is_choice = |id: BoundaryId| {
                let path = &boundaries.all[id].path;
                scopes.is_empty() || scopes.iter().any(|it| paths::is_within(path, &it.path))
            };
            if boundaries.within("").any(|id| is_choice(id) && id != ROOT) {
                let mut guesses = self.guesses(is_choice, MAX_GUESSED);
                guesses.retain(|guess| scopes.iter().all(|scope| scope.path != guess.path));
                targets.append(&mut guesses);
            }
        } else if targets.is_empty() && scopes.is_empty() && aim == Aim::Exact {
            targets = self.guesses(|_| true, 1);
            if let Some(target) = targets.first_mut() {
                self.narrow_to_file(target);
            }
        }
        for scope in scopes {
            if !targets.iter().any(|target| paths::is_within(&target.path, &scope.path)) {
                targets.push(scope);
            }
        }

        if targets.is_empty() && aim != Aim::Given {
            if boundaries.all.len() == 1 {
                return Some(vec![self.given("", 0.7, "the only boundary")]);
            }
            warnings.push("no boundary matches the task; name a path or give a scope".into());
            return (aim == Aim::Governing)
                .then(|| vec![self.given("", 0.3, "governs every task")]);
        }
        Some(targets)
    }

    /// The scopes that narrow the project. None if there are some and all are unusable.
    fn scopes(&self, warnings: &mut Vec<String>) -> Option<Vec<Target>> {
        let tree = &self.model.tree;
        let mut usable = Vec::new();
        for scope in &self.query.scopes {
            let is_new_file = |path: &str| {
                tree.is_folder(paths::parent(path)) && !paths::extension(path).is_empty()
            };
            match paths::join("", scope).filter(|_| !scope.starts_with('/')) {
                Some(path) if tree.exists(&path) || is_new_file(&path) => usable.push(path),
                Some(_) => warnings.push(format!("the scope `{scope}` is missing or ignored")),
                None => warnings.push(format!("the scope `{scope}` is outside the project")),
            }
        }
        if let Some(next) = usable.get(MAX_SCOPES) {
            warnings.push(format!(
                "only {MAX_SCOPES} scopes are answered about, so not `{next}` or those after it"
            ));
            usable.truncate(MAX_SCOPES);
        }
        let narrowing = usable.iter().filter(|path| !path.is_empty());
        let targets = narrowing.map(|path| self.given(path, 0.95, "in scope")).collect();
        (!usable.is_empty() || self.query.scopes.is_empty()).then_some(targets)
    }

    fn given(&self, path: &str, confidence: f64, reason: &str) -> Target {
        // A contract stands for its boundary.
        let path = if paths::is_contract(path) { paths::parent(path) } else { path };
        let boundary = self.model.boundaries.nearest(path);
        Target { path: path.into(), boundary, confidence, reason: reason.into(), is_guess: false }
    }

    fn guesses(&self, is_choice: impl Fn(BoundaryId) -> bool, limit: usize) -> Vec<Target> {
        let mut ranked = self.ranked();
        ranked.retain(|it| is_choice(it.boundary));
        let close = ranked.iter().take_while(|it| it.score >= ranked[0].score * MIN_RELATIVE_SCORE);
        let guess = |it: &Ranked| Target {
            path: self.model.boundaries.all[it.boundary].path.clone(),
            boundary: it.boundary,
            // Words alone never make a choice certain.
            confidence: 0.3 + 0.55 * it.score.min(1.0),
            reason: rank::matched(&it.words),
            is_guess: true,
        };
        close.take(limit).map(guess).collect()
    }

    /// Replaces a guessed boundary with its best file, if that defines the name asked about or the
    /// boundary is the root. The file then says more.
    fn narrow_to_file(&self, target: &mut Target) {
        let is_inside = |hit: &&Hit| self.model.boundaries.nearest(&hit.path) == target.boundary;
        let Some(hit) = self.hits().iter().find(is_inside) else { return };
        let is_folder_name = |name: &String| name.eq_ignore_ascii_case(paths::name(&target.path));
        let of_file = self.hits().iter().filter(|other| other.path == hit.path);
        if let Some(name) = of_file.flat_map(|it| &it.defines).find(|name| !is_folder_name(name)) {
            (target.path, target.reason) = (hit.path.clone(), format!("defines {name}"));
        } else if target.boundary == ROOT {
            target.path.clone_from(&hit.path);
        }
    }
}
