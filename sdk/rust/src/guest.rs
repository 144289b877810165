//! Converts between the generated bindings and this crate's own types. Only `export!` uses it.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;

use bindings::exports::proagent::context::{framework as wire, needs};

use crate::host::Services;
pub use crate::host::wasm::bindings;
use crate::host::wasm::{Host, state_facts};
use crate::{Framework, Project, Query, Result, Setting, Snippet};

pub struct Exported<F>(PhantomData<F>);

thread_local! {
    // A static cannot be generic, so the framework's type is erased here.
    static DISCOVERED: RefCell<Option<(Project, Box<dyn Any>)>> = const { RefCell::new(None) };
}

impl<F: Framework> wire::Guest for Exported<F> {
    fn describe() -> wire::Info {
        let info = F::describe();
        wire::Info {
            name: info.name,
            version: info.version,
            description: info.description,
            capabilities: info.capabilities,
        }
    }

    fn discover(roots: Vec<String>) -> Result<(), String> {
        let project = Project {
            roots: roots.into_iter().map(Into::into).collect(),
            cache: "/cache".into(),
            services: Host,
        };
        // Lets `std::fs` take the relative paths that the services return.
        std::env::set_current_dir(&project.roots[0]).ok();
        let framework = F::discover(&project).map_err(|error| error.to_string())?;
        DISCOVERED.set(Some((project, Box::new(framework))));
        Ok(())
    }

    fn retrieve(query: wire::Query) -> Result<wire::Retrieval, String> {
        let query = Query {
            task: query.task,
            scopes: query.scopes,
            max_bytes: query.max_bytes as usize,
            depth: query.depth,
            capability: query.capability,
        };
        let retrieval = DISCOVERED.with_borrow_mut(|discovered| {
            let (project, framework) = discovered.as_mut().ok_or("`discover` has not run")?;
            let framework: &mut F = framework.downcast_mut().expect("`discover` stored an F");
            framework.retrieve(project, &query).map_err(|error| error.to_string())
        })?;
        let retrieval = retrieval.credited_to(&F::describe().name);
        state_facts(&retrieval);
        Ok(wire::Retrieval {
            snippets: retrieval.snippets.into_iter().map(to_wire).collect(),
            truncated: retrieval.truncated,
            warnings: retrieval.warnings,
        })
    }
}

impl<F: Framework> needs::Guest for Exported<F> {
    fn declare() -> Result<needs::Declaration, String> {
        let needs = F::needs(&Host.settings());
        let destination = |(host, headers)| needs::Destination { host, headers };
        let setting = |Setting { name, description, required }| needs::Setting {
            name,
            description,
            required,
        };
        Ok(needs::Declaration {
            hosts: needs.hosts.into_iter().map(destination).collect(),
            post: needs.post,
            ignored_paths: needs.ignored_paths,
            fuel: needs.fuel,
            timeout_seconds: needs.timeout_seconds,
            memory_mib: needs.memory_mib,
            settings: needs.settings.into_iter().map(setting).collect(),
        })
    }
}

fn to_wire(snippet: Snippet) -> wire::Snippet {
    wire::Snippet {
        path: snippet.path,
        text: snippet.text,
        reason: snippet.reason,
        confidence: snippet.confidence,
        stale: snippet.stale,
        provenance: snippet.provenance,
        lines: snippet.lines.map(|lines| wire::Lines { first: *lines.start(), last: *lines.end() }),
    }
}
