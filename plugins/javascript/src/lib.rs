//! Runs Node-style JavaScript or TypeScript as a proagent plugin: an adapter, or an MCP server.
//!
//! [`launch`] says what to run. The Node API lives in `js/`. This crate gives it an engine and system
//! calls, and reuses its state between processes.

mod adapter;
mod anchored;
mod clock;
mod engine;
mod facts;
mod launch;
mod native;
mod output;
mod places;
mod random;
mod reuse;
mod server;
mod services;
mod text;
mod typescript;
mod vfs;
mod whereabouts;

use engine::Outcome;
use exports::proagent::context::framework::{Guest, Info, Query, Retrieval};
use exports::proagent::context::{needs, tools};
use reuse::probe::Probe;
use reuse::snapshot;

wit_bindgen::generate!({ path: "../../wit", world: "plugin-with-tools" });

struct Plugin;

export!(Plugin);

impl Guest for Plugin {
    fn describe() -> Info {
        // An empty name tells the host that loading failed.
        identify().unwrap_or_else(|description| Info {
            name: String::new(),
            version: String::new(),
            description,
            capabilities: Vec::new(),
        })
    }

    fn discover(roots: Vec<String>) -> Outcome<()> {
        let known = if server::is_chosen() { server::roots() } else { adapter::roots() };
        server::store_probe();
        match known {
            Some(known) if known == roots && reuse::journal::is_current() => return Ok(()),
            // Adapters expect one `discover` in their life.
            Some(_) => adapter::unload(),
            None => {
                if let Some(image) = snapshot::stage(&roots) {
                    drop(roots);
                    // SAFETY: No local of this function or its callers points into the heap, and
                    // nothing is borrowed.
                    unsafe { image.restore() };
                    return Ok(());
                }
            }
        }
        snapshot::discard();
        if server::is_chosen() { server::discover(&roots) } else { adapter::discover(&roots) }
    }

    fn retrieve(query: Query) -> Outcome<Retrieval> {
        if server::is_chosen() {
            return Err("this is an MCP server, which has tools and answers no queries".into());
        }
        adapter::retrieve(query)
    }
}

impl needs::Guest for Plugin {
    fn declare() -> Outcome<needs::Declaration> {
        if !server::is_chosen() {
            return adapter::needs();
        }
        Ok(needs::Declaration {
            hosts: Vec::new(),
            post: false,
            ignored_paths: Vec::new(),
            fuel: None,
            timeout_seconds: None,
            memory_mib: None,
            settings: Vec::new(),
        })
    }
}

impl tools::Guest for Plugin {
    fn list() -> Outcome<tools::Offer> {
        if !server::is_chosen() {
            return Ok(tools::Offer { tools: Vec::new(), instructions: None });
        }
        server::list()
    }

    fn call(name: String, arguments: String) -> Outcome<String> {
        if !server::is_chosen() {
            return Ok(server::invalid_call("an adapter has no tools"));
        }
        server::call(&name, &arguments)
    }
}

/// Decides whether there is an adapter or a server to run, and describes it.
fn identify() -> Outcome<Info> {
    let launch = launch::get();
    if launch.entry.is_empty() {
        return Err("the host named no JavaScript module to run".into());
    }
    let Some(bin) = &launch.bin else { return adapter::describe() };
    if *bin == launch.entry {
        return Ok(server::choose(bin, None));
    }
    let probe = match Probe::stored() {
        Some(probe) => probe,
        None => match output::unless_it_fails(adapter::describe) {
            Ok(info) => return Ok(info),
            Err(failure) => Probe::new(failure),
        },
    };
    Ok(server::choose(bin, Some(probe)))
}
