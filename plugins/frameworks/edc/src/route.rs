//! Finds the modules that a query is about. Only the manifest ever ties a file to a module.

use std::collections::HashMap;

use proagent_edc::work::WorkLimit;
use proagent_edc::{Classifier, MANIFEST, Manifest, Module, State};
use proagent_sdk::{NamedPaths, Project, Query, Result};

/// How many search results vote for their modules.
const SEARCHED_FILES: u32 = 10;

/// A module found by search alone needs this share of the best one's votes.
const MIN_RELATIVE_WEIGHT: f64 = 0.5;

const MAX_PATH_WARNINGS: usize = 4;

/// The most comparisons that routing makes for one query, which is well within the default fuel.
/// Tests have fewer, because they are not optimised.
const MAX_COMPARISONS: u64 = if cfg!(test) { 20_000_000 } else { 300_000_000 };

/// What listing and keeping one path costs, in comparisons.
const COST_OF_A_PATH: usize = 100;

/// A module that the query is about.
pub struct Route<'a> {
    pub module: &'a Module,
    pub reason: String,
    pub confidence: f64,
    weight: f64,
}

/// Where a path comes from.
#[derive(PartialEq)]
enum Origin {
    /// The task or a scope.
    Given,
    /// A search for the task's words.
    Found,
}

struct Router<'a, 'b> {
    classifier: &'b Classifier<'a>,
    policy: &'a str,
    has_scopes: bool,
    routes: Vec<Route<'a>>,
    /// The position in `routes` of each module, by name.
    positions: HashMap<&'a str, usize>,
    /// The first few warnings about paths, and how many more there are.
    warnings: Vec<String>,
    more_warnings: usize,
    work: WorkLimit,
    /// The path at which the work ran out.
    stopped_at: Option<String>,
}

/// The modules for a query, best first: those of the paths in the task, or else of the scopes, or
/// else of its words.
pub fn route<'a>(
    project: &Project,
    query: &Query,
    manifest: &'a Manifest,
    classifier: &Classifier<'a>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Route<'a>>> {
    let mut router = Router {
        classifier,
        policy: manifest.unmatched_policy(),
        has_scopes: !query.scopes.is_empty(),
        routes: Vec::new(),
        positions: HashMap::new(),
        warnings: Vec::new(),
        more_warnings: 0,
        work: WorkLimit::new(MAX_COMPARISONS),
        stopped_at: None,
    };
    let mut path_count = router.add_named_paths(project, query)?;
    if path_count == 0 {
        path_count = router.add_scopes(project, query)?;
    }
    // Among the many modules of a wide scope, the task's words still choose.
    if path_count == 0 || !query.scopes.is_empty() && router.routes.len() > 1 {
        for route in &mut router.routes {
            route.weight /= path_count as f64;
        }
        router.add_words(project, query, manifest)?;
    }

    let Router { mut routes, warnings: mut about_paths, more_warnings, stopped_at, .. } = router;
    if more_warnings > 0 {
        about_paths.push(format!(
            "{more_warnings} more paths have no one module; `proagent edc doctor` lists them"
        ));
    }
    if let Some(path) = stopped_at {
        about_paths.push(format!(
            "routing reached its limit, so narrow the scope or simplify the globs in \
             `{MANIFEST}`; it stopped at `{path:.200}`"
        ));
    }
    routes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    if let Some(best) = routes.first().map(|it| it.weight).filter(|_| path_count == 0) {
        routes.retain(|route| route.weight >= best * MIN_RELATIVE_WEIGHT);
    }
    let wanted = 3 + 3 * query.depth.unwrap_or(0).min(100) as usize;
    if routes.len() > wanted {
        let more = routes.len() - wanted;
        warnings.push(format!("{more} more modules apply; narrow the scope or raise the depth"));
        routes.truncate(wanted);
    } else if routes.is_empty() && about_paths.is_empty() {
        warnings.push("no module fits the task; name a file, or give a scope".into());
    }
    warnings.extend(about_paths);
    Ok(routes)
}

impl<'a> Router<'a, '_> {
    /// Routes the paths that the task names, and returns how many there are.
    fn add_named_paths(&mut self, project: &Project, query: &Query) -> Result<usize> {
        let NamedPaths { mut files, others, .. } = project.paths_named(query)?;
        files.retain(|path| query.covers(path));
        for path in &files {
            self.add_given_path(path);
        }
        let mut count = files.len();
        // A folder, or a file that is yet to be written, counts if the manifest knows it.
        for path in others {
            if !path.contains('/') || !query.covers(&path) {
                continue;
            }
            if let Some(State::Module(_) | State::Ambiguous(_)) = self.classify(&path) {
                self.add_given_path(&path);
                count += 1;
            }
        }
        Ok(count)
    }

    /// Routes the files in the scopes, and returns how many there are. A scope without any counts
    /// as a path itself.
    fn add_scopes(&mut self, project: &Project, query: &Query) -> Result<usize> {
        let mut count = 0;
        for scope in &query.scopes {
            if self.stopped_at.is_some() {
                break;
            }
            let files = project.files(std::slice::from_ref(scope))?;
            if files.is_empty() {
                self.add_given_path(scope);
            }
            for file in &files {
                self.add_given_path(&file.path);
            }
            count += files.len().max(1);
        }
        Ok(count)
    }

    /// Routes by the module names in the task, and by the files that a search for it finds.
    fn add_words(
        &mut self,
        project: &Project,
        query: &Query,
        manifest: &'a Manifest,
    ) -> Result<()> {
        let positions: HashMap<String, usize> = query.words().into_iter().zip(0..).collect();
        let is_in_task = |name: &str| {
            let words = Query::new(name).words();
            let Some(&start) = words.first().and_then(|it| positions.get(it)) else { return false };
            words.iter().zip(start..).all(|(word, at)| positions.get(word) == Some(&at))
        };
        for module in &manifest.modules {
            if query.scopes.is_empty() && is_in_task(&module.name) {
                self.add(module, format!("the task names the module `{}`", module.name), 1.0, 0.7);
            }
        }
        let hits = project.search(&query.task, &query.scopes, SEARCHED_FILES)?;
        for (rank, hit) in hits.chunk_by(|a, b| a.path == b.path).map(|it| &it[0]).enumerate() {
            let weight = hit.score / hits[0].score / (rank + 1) as f64;
            let confidence = (70.0 * hit.coverage).round() / 100.0;
            match manifest.modules.iter().find(|module| module.doc.as_ref() == Ok(&hit.path)) {
                Some(module) => {
                    let reason = format!("the doc of module `{}` matches the task", module.name);
                    self.add(module, reason, weight, confidence);
                }
                None => self.add_path(&hit.path, weight, confidence, Origin::Found),
            }
        }
        Ok(())
    }

    /// What a path is, or none once the work has run out.
    fn classify(&mut self, path: &str) -> Option<State<'a>> {
        self.work.spend(COST_OF_A_PATH);
        let state = self.classifier.classify_within(path, &mut self.work);
        if state.is_none() {
            self.stopped_at.get_or_insert_with(|| path.into());
        }
        state
    }

    fn add_given_path(&mut self, path: &str) {
        let weight = 1.0;
        let confidence = 0.95;
        self.add_path(path, weight, confidence, Origin::Given);
    }

    fn add_path(&mut self, path: &str, weight: f64, confidence: f64, origin: Origin) {
        let is_asked_for = origin == Origin::Given;
        let Some(state) = self.classify(path) else { return };
        let warning = match state {
            State::Module(module) => {
                let reason = format!("module `{}` governs `{path}`", module.name);
                return self.add(module, reason, weight, confidence);
            }
            State::Ambiguous(rivals) => format!("`{path}` gets no doc: it is claimed by {rivals}"),
            State::Uncovered
                if is_asked_for && self.policy != "allow" && !path.starts_with('/') =>
            {
                format!("`{path}` is in no module")
            }
            _ => return,
        };
        if !is_asked_for && self.warnings.contains(&warning) {
            return;
        }
        if self.warnings.len() < MAX_PATH_WARNINGS {
            self.warnings.push(warning);
        } else if is_asked_for || !self.has_scopes {
            // Within scopes, a file that the search finds has been counted already.
            self.more_warnings += 1;
        }
    }

    fn add(&mut self, module: &'a Module, reason: String, weight: f64, confidence: f64) {
        if let Some(&at) = self.positions.get(module.name.as_str()) {
            self.routes[at].weight += weight;
        } else {
            self.positions.insert(&module.name, self.routes.len());
            self.routes.push(Route { module, reason, confidence, weight });
        }
    }
}
