//! The life of an adapter: loading it, its one `discover`, and the queries after that.

mod calls;

use std::cell::RefCell;
use std::time::Duration;

use calls::Adapter;

use crate::engine::Outcome;
use crate::exports::proagent::context::framework::{Info, Query, Retrieval};
use crate::exports::proagent::context::needs::Declaration;
use crate::reuse::{adapter_cache, journal, snapshot};
use crate::{clock, launch};

/// A loaded adapter.
struct Session {
    adapter: Adapter,
    info: Info,
    /// How long loading took.
    cost: Duration,
    /// The roots that `discover` was given, once it has been called.
    discovered: Option<Vec<String>>,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub fn describe() -> Outcome<Info> {
    snapshot::description().map_or_else(|| with_session(|session| Ok(session.info.clone())), Ok)
}

pub fn needs() -> Outcome<Declaration> {
    with_session(|session| session.adapter.needs())
}

/// Returns the roots that `discover` was given, if it has been called.
pub fn roots() -> Option<Vec<String>> {
    SESSION.with_borrow(|session| session.as_ref()?.discovered.clone())
}

pub fn unload() {
    SESSION.set(None);
}

/// Runs the adapter's `discover`, and saves the state if that is worth it.
pub fn discover(roots: &[String]) -> Outcome<()> {
    let cache = adapter_cache::open();
    if cache.was_cleared() {
        // The adapter may have read the outdated files while it loaded.
        unload();
    }
    let worth_saving = with_session(|session| {
        let start = clock::now();
        session.discovered = Some(roots.to_vec());
        if let Err(error) = session.adapter.discover(roots) {
            journal::spoil();
            return Err(error);
        }
        let cost = session.cost + (clock::now() - start);
        let is_worth_it = snapshot::is_cheaper_than(cost) && snapshot::is_allowed();
        Ok(is_worth_it.then(|| {
            session.adapter.0.collect_garbage();
            session.info.clone()
        }))
    })?;
    cache.close();
    journal::end_discovery();
    if let Some(info) = worth_saving
        && snapshot::save(roots).is_some()
    {
        snapshot::save_description(info);
    }
    Ok(())
}

pub fn retrieve(query: Query) -> Outcome<Retrieval> {
    with_session(|session| session.adapter.retrieve(query))
}

impl Session {
    fn load() -> Outcome<Self> {
        let launch = launch::get();
        let start = clock::now();
        journal::begin_loading();
        let (adapter, info) = Adapter::load(&launch.entry, launch.bin.is_some())?;
        journal::end_loading();
        Ok(Self { adapter, info, cost: clock::now() - start, discovered: None })
    }
}

/// Runs `action` on the adapter, loading it first if need be.
fn with_session<T>(action: impl FnOnce(&mut Session) -> Outcome<T>) -> Outcome<T> {
    SESSION.with_borrow_mut(|slot| match slot {
        Some(session) => action(session),
        None => action(slot.insert(Session::load()?)),
    })
}
