//! Converts between the generated bindings and this crate's own types. Only `export!` uses it.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;

use bindings::exports::proagent::context::{framework as wire, needs};
use serde_json::json;
use tool_bindings::exports::proagent::context::tools;

use crate::host::wasm::{Host, state_facts};
pub use crate::host::wasm::{bindings, tool_bindings};
use crate::host::{Caller, Services};
use crate::{Call, Framework, Project, Query, Result, Setting, Snippet, Tools};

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
        let retrieval = with_discovered(|it: &mut F, project| it.retrieve(project, &query))?;
        let retrieval =
            retrieval.map_err(|error| error.to_string())?.credited_to(&F::describe().name);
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

impl<F: Tools> tools::Guest for Exported<F> {
    fn list() -> Result<tools::Offer, String> {
        with_discovered(|framework: &mut F, _| tools::Offer {
            tools: framework.tools().iter().map(|tool| tool.as_json().to_string()).collect(),
            instructions: framework.instructions(),
        })
    }

    fn call(tool: String, arguments: String) -> Result<String, String> {
        let arguments = serde_json::from_str(&arguments).map_err(|error| error.to_string())?;
        let call = Call { tool, arguments, caller: Caller };
        let content = |text: String| json!([{"type": "text", "text": text}]);
        let result = match with_discovered(|it: &mut F, project| it.call(project, &call))? {
            Ok(output) => match output.structured {
                Some(value) => json!({"content": content(output.text), "structuredContent": value}),
                None => json!({"content": content(output.text)}),
            },
            Err(error) => json!({"content": content(error.to_string()), "isError": true}),
        };
        Ok(result.to_string())
    }
}

fn with_discovered<F: Framework, T>(work: impl FnOnce(&mut F, &Project) -> T) -> Result<T, String> {
    DISCOVERED.with_borrow_mut(|discovered| {
        let (project, framework) = discovered.as_mut().ok_or("`discover` has not run")?;
        Ok(work(framework.downcast_mut().expect("`discover` stored an F"), project))
    })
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
