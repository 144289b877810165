//! Finds the modules that a query is about. Only the manifest ever ties a file to a module.

use proagent_sdk::{Project, Query, Result};

use crate::contract::{Classifier, Manifest, Module, State};

/// How many search results vote for their modules.
const SEARCHED_FILES: u32 = 10;

/// A module found by search alone needs this share of the best one's votes.
const MIN_RELATIVE_WEIGHT: f64 = 0.5;

const MAX_PATH_WARNINGS: usize = 4;

pub struct Route<'a> {
    pub module: &'a Module,
    pub reason: String,
    pub confidence: f64,
    weight: f64,
}

struct Router<'a, 'b> {
    classifier: &'b Classifier<'a>,
    policy: &'a str,
    routes: Vec<Route<'a>>,
    warnings: Vec<String>,
}

/// The best comes first. Scopes decide; else the paths in the task; else its words.
pub fn route<'a>(
    project: &Project,
    query: &Query,
    manifest: &'a Manifest,
    classifier: &Classifier<'a>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Route<'a>>> {
    let policy = manifest.unmatched_policy();
    let mut router = Router { classifier, policy, routes: Vec::new(), warnings: Vec::new() };
    let mut paths = project.files_named(query)?;
    paths.retain(|path| query.covers(path));
    // A folder, or a file that is yet to be written, counts if the manifest knows it.
    let is_routed = |path: &String| {
        let is_claimed =
            matches!(classifier.classify(path), State::Module(_) | State::Ambiguous(_));
        is_claimed
            && path.contains('/')
            && query.covers(path)
            && !paths.iter().any(|it| path.ends_with(it) || it.ends_with(path))
    };
    paths.extend(query.paths().into_iter().filter(is_routed).collect::<Vec<_>>());
    if paths.is_empty() {
        for scope in &query.scopes {
            let files = project.files(std::slice::from_ref(scope))?;
            paths.extend(files.is_empty().then(|| scope.clone()));
            paths.extend(files.into_iter().map(|file| file.path));
        }
    }
    for path in &paths {
        router.add_path(path, 1.0, 0.95, true);
    }
    // Among the many modules of a wide scope, the task's words still choose.
    if paths.is_empty() || !query.scopes.is_empty() && router.routes.len() > 1 {
        router.routes.iter_mut().for_each(|route| route.weight /= paths.len() as f64);
        router.add_words(project, query, manifest)?;
    }

    let Router { mut routes, warnings: mut about_paths, .. } = router;
    routes.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    if let Some(best) = routes.first().map(|it| it.weight).filter(|_| paths.is_empty()) {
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
    if let Some(more @ 1..) = about_paths.len().checked_sub(MAX_PATH_WARNINGS) {
        about_paths.truncate(MAX_PATH_WARNINGS);
        about_paths.push(format!(
            "{more} more paths have no one module; `proagent edc doctor` lists them"
        ));
    }
    warnings.extend(about_paths);
    Ok(routes)
}

impl<'a> Router<'a, '_> {
    fn add_words(
        &mut self,
        project: &Project,
        query: &Query,
        manifest: &'a Manifest,
    ) -> Result<()> {
        let task = format!(" {} ", query.words().join(" "));
        for module in manifest.modules.iter().filter(|_| query.scopes.is_empty()) {
            let name = Query::new(&module.name).words().join(" ");
            if !name.is_empty() && task.contains(&format!(" {name} ")) {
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
                None => self.add_path(&hit.path, weight, confidence, false),
            }
        }
        Ok(())
    }

    fn add_path(&mut self, path: &str, weight: f64, confidence: f64, is_asked_for: bool) {
        let warning = match self.classifier.classify(path) {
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
        if is_asked_for || !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn add(&mut self, module: &'a Module, reason: String, weight: f64, confidence: f64) {
        match self.routes.iter_mut().find(|route| route.module.name == module.name) {
            Some(route) => route.weight += weight,
            None => self.routes.push(Route { module, reason, confidence, weight }),
        }
    }
}
