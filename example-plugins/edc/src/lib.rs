//! Routes a task or a scope to a project's EDC index and module docs.

#[path = "../../../src/compat/edc/contract/mod.rs"]
mod contract;
mod route;

use contract::{Classifier, FOLDER, Freshness, IGNORE_FILE, INDEX, MANIFEST, MODULES, Manifest};
use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval, Snippet};

/// With less than this, too little of a doc is left to use, so fewer docs share the budget.
const MIN_SHARE: usize = 1500;

struct Edc;

impl Framework for Edc {
    fn describe() -> Info {
        Info::new("edc", "1.0.0", "the EDC module docs that govern a task's files, and their index")
            .with_capabilities(["context", "lookup", "architecture"])
    }

    fn discover(_: &Project) -> Result<Self> {
        Ok(Self)
    }

    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        if !project.roots()[0].join(MANIFEST).exists() {
            return Ok(Retrieval::default().with_warnings([format!("there is no `{MANIFEST}` at the project's root; if it is further down, give that folder a `proagent.toml`")]));
        }
        let manifest = Manifest::parse(&read(project, FOLDER, MANIFEST)?)?;
        let ignored = contract::ignore_patterns(&project.text(IGNORE_FILE).unwrap_or_default());
        let classifier = Classifier::new(&manifest, &ignored)?;
        let head = project.head().ok().flatten();
        let mut warnings = Vec::from_iter(manifest.doubt(head.as_deref()));
        warnings.extend(manifest.faults());

        let capability = query.capability.as_deref();
        let mut docs = Vec::new();
        if capability != Some("architecture") {
            let routes = route::route(project, query, &manifest, &classifier, &mut warnings)?;
            for route in routes {
                let doc = route.module.doc.clone().and_then(|path| whole(project, MODULES, &path));
                let name = &route.module.name;
                let doc = doc.map_err(|problem| format!("module `{name}` has no doc: {problem}"));
                docs.push(doc.map(|it| it.because(route.reason).with_confidence(route.confidence)));
            }
        }
        if capability != Some("lookup") {
            docs.push(
                whole(project, FOLDER, INDEX).map(|it| it.because("the project's EDC index")),
            );
        }

        let found = docs.into_iter().filter_map(|doc| doc.map_err(|it| warnings.push(it)).ok());
        let mut snippets: Vec<Snippet> = found.collect();
        let is_stale = manifest.freshness(head.as_deref()) == Freshness::Stale;
        snippets.iter_mut().for_each(|snippet| snippet.stale = is_stale);
        let all = snippets.len();
        let needed = |snippets: &[Snippet]| {
            snippets.iter().map(|it| it.text.len().min(MIN_SHARE)).sum::<usize>()
        };
        while snippets.len() > 1 && needed(&snippets) > query.max_bytes {
            snippets.pop();
        }
        let mut answer = Retrieval::share(snippets, query.max_bytes).with_warnings(warnings);
        answer.truncated |= answer.snippets.len() < all;
        Ok(answer)
    }
}

fn read(project: &Project, folder: &str, path: &str) -> Result<String, String> {
    contract::check_inside(&project.roots()[0], folder, path)?;
    project.text(path).map_err(|error| error.to_string())
}

fn whole(project: &Project, folder: &str, path: &str) -> Result<Snippet, String> {
    Ok(Snippet::excerpt(path, &read(project, folder, path)?, 1..=u32::MAX))
}

proagent_sdk::export!(Edc);
