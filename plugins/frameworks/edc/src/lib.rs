//! Routes a task or a scope to a project's EDC index and module docs.

mod route;

use proagent_edc::{
    Classifier, FOLDER, Freshness, IGNORE_FILE, INDEX, MANIFEST, MODULES, Manifest,
};
use proagent_sdk::{Framework, Info, Project, Query, Result, Retrieval, Snippet};

/// The fewest bytes of a doc that are of use. When the budget is tighter, fewer docs share it.
const MIN_SHARE: usize = 1500;

/// How much more than the budget is kept of a doc until the shares are known.
const SPARE_BYTES: usize = 64 << 10;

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
        let mut ignore_warning = None;
        let ignored = read_ignore_file(project).unwrap_or_else(|problem| {
            ignore_warning = Some(problem);
            Vec::new()
        });
        let classifier = match Classifier::new(&manifest, &ignored) {
            Ok(classifier) => classifier,
            Err(problem) => {
                ignore_warning = Some(problem);
                // If this fails too, the fault is in the manifest.
                Classifier::new(&manifest, &[])?
            }
        };
        let head = project.head().ok().flatten();
        let mut warnings = Vec::from_iter(manifest.stale_reason(head.as_deref()));
        warnings.extend(manifest.faults());
        warnings.extend(ignore_warning.map(|it| format!("`{IGNORE_FILE}` is not used: {it}")));

        let capability = query.capability.as_deref();
        let mut docs = Vec::new();
        if capability != Some("architecture") {
            let routes = route::route(project, query, &manifest, &classifier, &mut warnings)?;
            for route in routes {
                let doc =
                    route.module.doc.clone().and_then(|path| quote(project, query, MODULES, &path));
                let name = &route.module.name;
                let doc = doc.map_err(|problem| format!("module `{name}` has no doc: {problem}"));
                docs.push(doc.map(|it| it.because(route.reason).with_confidence(route.confidence)));
            }
        }
        if capability != Some("lookup") {
            docs.push(
                quote(project, query, FOLDER, INDEX)
                    .map(|it| it.because("the project's EDC index")),
            );
        }

        let is_stale = manifest.freshness(head.as_deref()) == Freshness::Stale;
        let mut snippets = Vec::new();
        for doc in docs {
            match doc {
                Ok(mut snippet) => {
                    snippet.stale = is_stale;
                    snippets.push(snippet);
                }
                Err(problem) => warnings.push(problem),
            }
        }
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
    proagent_edc::check_inside(&project.roots()[0], folder, path)?;
    project.text(path).map_err(|error| error.to_string())
}

/// The patterns in `.edcignore`, and none if there is no such file.
fn read_ignore_file(project: &Project) -> Result<Vec<String>, String> {
    if !project.roots()[0].join(IGNORE_FILE).exists() {
        return Ok(Vec::new());
    }
    Ok(proagent_edc::ignore_patterns(
        &project.text(IGNORE_FILE).map_err(|error| error.to_string())?,
    ))
}

/// A doc as a snippet. One that is far over the budget loses its end at once, to bound memory.
fn quote(project: &Project, query: &Query, folder: &str, path: &str) -> Result<Snippet, String> {
    let text = read(project, folder, path)?;
    let end = text.floor_char_boundary(query.max_bytes.saturating_add(SPARE_BYTES));
    let mut snippet = Snippet::excerpt(path, &text[..end], 1..=u32::MAX);
    if end < text.len() && snippet.text.len() <= query.max_bytes {
        // It was mostly blank, and would pass for whole.
        snippet = Snippet::excerpt(path, &text, 1..=u32::MAX);
    }
    Ok(snippet)
}

proagent_sdk::export!(Edc);

#[cfg(test)]
mod tests;
