//! The types and traits generated from the WIT package. None of them leaves the sandbox.

use self::exports::proagent::context::framework;
pub use self::proagent::context::{code, facts, files, history, http, search, settings, syntax};
use self::with_needs::exports::proagent::context::needs;
use crate::plugin::{NeededHost, Needs, RawSnippet, Request, Retrieval, Setting};

wasmtime::component::bindgen!({
    path: "wit",
    world: "plugin",
    imports: { "proagent:context/http": async | trappable, default: trappable },
    exports: { default: async },
});

/// The optional export, alone.
pub mod with_needs {
    wasmtime::component::bindgen!({
        path: "wit",
        inline: "package proagent:host; world declaring { export proagent:context/needs@1.2.0; }",
        world: "proagent:host/declaring",
        exports: { default: async },
    });
}

/// The other optional export, and the import that goes with it.
pub mod with_tools {
    wasmtime::component::bindgen!({
        path: "wit",
        inline: "package proagent:host;
                 world offering { import proagent:context/caller@1.2.0; export proagent:context/tools@1.2.0; }",
        world: "proagent:host/offering",
        imports: { default: trappable },
        exports: { default: async },
    });
}

pub fn needs_from_wire(wire: needs::Declaration) -> Needs {
    let host = |needs::Destination { host, headers }| NeededHost { host, headers };
    let setting =
        |needs::Setting { name, description, required }| Setting { name, description, required };
    Needs {
        hosts: wire.hosts.into_iter().map(host).collect(),
        post: wire.post,
        ignored_paths: wire.ignored_paths,
        fuel: wire.fuel,
        timeout_seconds: wire.timeout_seconds,
        memory_mib: wire.memory_mib,
        settings: wire.settings.into_iter().map(setting).collect(),
    }
}

pub fn to_wire(request: &Request) -> framework::Query {
    let Request { task, scopes, max_bytes, depth, capability, roles: _ } = request.clone();
    framework::Query { task, scopes, max_bytes, depth, capability }
}

pub fn from_wire(retrieval: framework::Retrieval) -> Retrieval {
    let snippet = |snippet: framework::Snippet| {
        let framework::Snippet { path, text, reason, confidence, stale, provenance, lines } =
            snippet;
        let lines = lines.map(|lines| [lines.first, lines.last]);
        RawSnippet { path, text, reason, confidence, stale, provenance, lines, fact: None }
    };
    let framework::Retrieval { snippets, truncated, warnings } = retrieval;
    let snippets = snippets.into_iter().map(snippet).collect();
    Retrieval { snippets, truncated, warnings, follow_ups: Vec::new() }
}
