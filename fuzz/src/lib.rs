//! The host's parsers and its view, compiled without the rest of the host.
//!
//! The modules below are the host's own files, at the same `crate::` paths as there. The few items
//! that are written out here stand in for ones whose real files need the whole host.

// Much of each module serves parts of the host that are left out.
#![allow(dead_code, unused_imports)]

#[path = "../checks/mod.rs"]
pub mod checks;
pub mod target;

#[path = "../../src/answer.rs"]
mod answer;
#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/facts.rs"]
mod facts;
#[path = "../../src/grant.rs"]
mod grant;
#[path = "../../src/project/mod.rs"]
mod project;
#[path = "../../src/remedy.rs"]
mod remedy;
#[path = "../../src/storage/mod.rs"]
mod storage;
#[path = "../../src/sync.rs"]
mod sync;
#[path = "../../src/text/mod.rs"]
mod text;

#[path = "../../src/compat"]
mod compat {
    pub mod edc {
        pub mod contract;
    }
    pub mod project_adapters;
}

#[path = "../../src/engine"]
mod engine {
    pub mod document;
    pub mod outline;
    pub mod paths;
    mod word_bounds;
    pub mod search {
        pub mod citations;
        pub mod evidence {
            pub mod cut;
        }
        mod file_kind;
        pub mod task;
        mod weights;
        pub mod words;
    }
    pub mod repository;
    pub mod view;
    mod watch;

    pub use view::Scopes;
}

#[path = "../../src/frontend"]
mod frontend {
    pub mod agents {
        pub mod hook {
            pub mod event;
            mod fit;
            mod shell;
            pub mod shell_words;
            pub mod touched;
        }
        pub mod settings;

        const NAME: &str = "proagent";

        /// Stands in for the host's, which needs clap.
        #[derive(Clone, Copy, PartialEq)]
        pub enum Agent {
            Claude,
            Codex,
        }

        impl std::fmt::Display for Agent {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(if *self == Self::Claude { "claude" } else { "codex" })
            }
        }

        /// Stands in for the one in `install.rs`.
        pub struct Change {
            pub file: String,
            pub change: String,
        }
    }
}

#[path = "../../src/plugin"]
mod plugin {
    pub mod redaction;
    pub mod source {
        mod git {
            pub mod spec;
        }
        pub mod netrc;
        pub use git::spec::GitSpec;
    }
}
