//! The MCP server: the host's answers for an agent, over stdio.

mod answers;
mod arguments;
mod calls;
mod clients;
mod denials;
mod incoming;
mod projects;
mod relay;
mod server;
mod start;
mod stdio;
mod tools;

use std::borrow::Cow;
use std::time::Duration;

use proagent_base::error::{Error, Result};
use projects::Projects;
use relay::Relay;
use rmcp::model::ProtocolVersion;
use rmcp::service::ServerInitializeError;
use rmcp::{ServerHandler, ServiceExt};
use server::Server;
use tokio::sync::watch;

use crate::host::{Host, Options};

/// How long calls may go on once stdin has closed. A script that pipes requests in closes its end at
/// once, and still wants its answers.
const LAST_CALLS: Duration = Duration::from_millis(900);

/// The same for a server's calls, which may wait for a service.
const LAST_RELAYED_CALLS: Duration = Duration::from_secs(5);

/// How long the errors of the calls that did not finish may then take to print.
const LAST_WORDS: Duration = Duration::from_millis(100);

/// Serves until stdin closes. A call that preparation holds for `patience` asks to be repeated.
pub fn serve(options: Options, patience: Duration) -> Result<()> {
    // It lasts as long as the process, because an instance must not be dropped in async code.
    let projects = Box::leak(Box::new(Projects::new(options)));
    run(LAST_CALLS + LAST_WORDS, |has_ended| Server::new(projects, patience, has_ended))
}

/// Serves the tools of the project's server `name`, until stdin closes.
pub fn serve_tools_of(options: Options, name: &str) -> Result<()> {
    let host = Host::open(Options { keeps_warm: true, ..options })?;
    let connection = host.connect(name)?;
    run(LAST_RELAYED_CALLS, |has_ended| Relay::start(name, connection, has_ended))
}

/// `make` is given what tells that stdin has closed. The session ends at most `lingering` after that.
fn run<S: ServerHandler>(
    lingering: Duration,
    make: impl FnOnce(watch::Receiver<bool>) -> S,
) -> Result<()> {
    let failed = |error: &dyn std::error::Error| {
        Error::system("serve MCP", &std::io::Error::other(error.to_string()))
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(|error| failed(&error))?;
    let (set_ended, has_ended) = watch::channel(false);
    let server = make(has_ended.clone());
    let session = async {
        match server.serve(stdio::Stdio::open(set_ended)).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| failed(&error)),
            // Either way the client has gone.
            Err(
                ServerInitializeError::ConnectionClosed(_)
                | ServerInitializeError::TransportError { .. },
            ) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    };
    let outcome = runtime.block_on(async {
        tokio::select! {
            outcome = session => outcome,
            () = after_the_end(has_ended, lingering) => Ok(()),
        }
    });
    // Everything stored is safe from a kill, so work under way is not waited for.
    runtime.shutdown_background();
    outcome
}

fn protocol_versions() -> Cow<'static, [ProtocolVersion]> {
    ProtocolVersion::known_up_to(&ProtocolVersion::V_2026_07_28).into()
}

/// Waits until stdin has been closed for `time`.
async fn after_the_end(mut has_ended: watch::Receiver<bool>, time: Duration) {
    has_ended.wait_for(|has_ended| *has_ended).await.map(drop).ok();
    tokio::time::sleep(time).await;
}
