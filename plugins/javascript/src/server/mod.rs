//! The life of an MCP server: starting it, saving its state, and the calls after that.
//!
//! The runtime is the server's client. [`client`] makes the requests, [`process`] runs the JavaScript
//! meanwhile, and [`connection`] reads what that writes.

mod client;
pub mod connection;
mod manifest;
mod process;

use std::cell::{Cell, RefCell};

use client::Client;
pub use client::invalid_call;

use crate::engine::Outcome;
use crate::exports::proagent::context::framework::Info;
use crate::exports::proagent::context::tools::Offer;
use crate::reuse::probe::Probe;
use crate::reuse::{journal, snapshot};

/// A server that has started.
struct Session {
    client: Client,
    roots: Vec<String>,
}

thread_local! {
    /// The server's program, once it is known that there is no adapter.
    static BIN: Cell<Option<&'static str>> = const { Cell::new(None) };
    static PROBE: RefCell<Option<Probe>> = const { RefCell::new(None) };
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// Settles that `bin` is to be run, and describes it. `probe` says why the main module is no adapter.
pub fn choose(bin: &'static str, probe: Option<Probe>) -> Info {
    BIN.set(Some(bin));
    PROBE.set(probe);
    manifest::describe(bin)
}

pub fn is_chosen() -> bool {
    BIN.get().is_some()
}

/// Spares later starts the search for an adapter.
pub fn store_probe() {
    PROBE.with_borrow(|probe| probe.as_ref().map(Probe::store));
}

/// Returns the roots that `discover` was given, if the server has started.
pub fn roots() -> Option<Vec<String>> {
    SESSION.with_borrow(|session| Some(session.as_ref()?.roots.clone()))
}

/// Starts the server, asks for its tools, and saves the state.
pub fn discover(roots: &[String]) -> Outcome<()> {
    let bin = BIN.get().ok_or("there is no server to start")?;
    SESSION.set(None);
    journal::begin_loading();
    journal::end_loading();
    let probe = PROBE.take();
    let client = Client::connect(bin).map_err(|failure| match probe {
        Some(probe) => format!("{failure}; nor is the main module an adapter: {}", probe.failure),
        None => failure,
    })?;
    let may_save = snapshot::is_allowed();
    if may_save {
        client.shrink()?;
    }
    SESSION.set(Some(Session { client, roots: roots.to_vec() }));
    journal::begin_serving();
    if may_save {
        snapshot::save(roots);
    }
    Ok(())
}

pub fn list() -> Outcome<Offer> {
    with_client(Client::offer)
}

pub fn call(name: &str, arguments: &str) -> Outcome<String> {
    with_client(|client| client.call(name, arguments))
}

fn with_client<T>(action: impl FnOnce(&mut Client) -> Outcome<T>) -> Outcome<T> {
    SESSION.with_borrow_mut(|session| {
        action(&mut session.as_mut().ok_or("the server has not started")?.client)
    })
}
