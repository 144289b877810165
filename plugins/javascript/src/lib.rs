//! Runs a Node-style JavaScript or TypeScript adapter as a proagent plugin.
//!
//! The entry module's path is the first WASI argument. The Node API lives in `js/`. This crate
//! gives it an engine and system calls, and reuses its state between processes.

mod anchored;
mod clock;
mod engine;
mod facts;
mod native;
mod output;
mod places;
mod reuse;
mod services;
mod text;
mod typescript;
mod vfs;
mod whereabouts;

use std::cell::RefCell;
use std::time::Duration;

use engine::Engine;
use exports::proagent::context::framework::{Guest, Info, Query, Retrieval};
use exports::proagent::context::needs;
use reuse::{adapter_cache, journal, snapshot};

wit_bindgen::generate!({ path: "../../wit", world: "plugin-with-needs" });

struct Plugin;

export!(Plugin);

impl Guest for Plugin {
    fn describe() -> Info {
        let described = match snapshot::description() {
            Some(info) => Ok(info),
            None => with_session(|session| Ok(session.info.clone())),
        };
        // An empty name tells the host that loading failed.
        described.unwrap_or_else(|description| Info {
            name: String::new(),
            version: String::new(),
            description,
            capabilities: Vec::new(),
        })
    }

    fn discover(roots: Vec<String>) -> Result<(), String> {
        match SESSION.with_borrow(|session| session.as_ref()?.discovered.clone()) {
            Some(known) if known == roots && journal::is_current() => return Ok(()),
            // Adapters expect one `discover` in their life.
            Some(_) => SESSION.set(None),
            None => {
                if let Some(image) = snapshot::stage(&roots) {
                    drop(roots);
                    // SAFETY: No local of this function or its callers points into the heap, and
                    // nothing is borrowed.
                    unsafe { image.restore() };
                    output::tell_restored();
                    return Ok(());
                }
            }
        }
        discover_afresh(&roots)
    }

    fn retrieve(query: Query) -> Result<Retrieval, String> {
        with_session(|session| session.engine.retrieve(query))
    }
}

impl needs::Guest for Plugin {
    fn declare() -> Result<needs::Declaration, String> {
        with_session(|session| session.engine.needs())
    }
}

/// A loaded adapter.
struct Session {
    engine: Engine,
    info: Info,
    /// How long loading took.
    cost: Duration,
    /// The roots that `discover` was given, once it has been called.
    discovered: Option<Vec<String>>,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

impl Session {
    fn load() -> Result<Self, String> {
        let entry = wasip2::cli::environment::get_arguments().into_iter().nth(1);
        let entry = entry.ok_or("the host named no JavaScript module to run")?;
        let start = clock::now();
        journal::begin_loading();
        let (engine, info) = Engine::load(&entry)?;
        journal::end_loading();
        Ok(Self { engine, info, cost: clock::now() - start, discovered: None })
    }
}

/// Runs `action` on the adapter, loading it first if need be.
fn with_session<T>(action: impl FnOnce(&mut Session) -> Result<T, String>) -> Result<T, String> {
    SESSION.with_borrow_mut(|slot| match slot {
        Some(session) => action(session),
        None => action(slot.insert(Session::load()?)),
    })
}

fn discover_afresh(roots: &[String]) -> Result<(), String> {
    snapshot::discard();
    let cache = adapter_cache::open();
    if cache.was_cleared() {
        // The adapter may have read the outdated files while it loaded.
        SESSION.set(None);
    }
    let worth_saving = with_session(|session| {
        let start = clock::now();
        session.discovered = Some(roots.to_vec());
        if let Err(error) = session.engine.discover(roots) {
            journal::spoil();
            return Err(error);
        }
        let cost = session.cost + (clock::now() - start);
        let is_worth_it = snapshot::is_cheaper_than(cost) && !native::network::was_used();
        Ok(is_worth_it.then(|| {
            session.engine.collect_garbage();
            session.info.clone()
        }))
    })?;
    cache.close();
    journal::end_discovery();
    if let Some(info) = worth_saving {
        snapshot::save(info, roots);
    }
    Ok(())
}
