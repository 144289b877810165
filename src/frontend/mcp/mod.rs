//! The MCP server: the host's answers for an agent, over stdio.

mod answers;
mod arguments;
mod calls;
mod clients;
mod denials;
mod incoming;
mod projects;
mod server;
mod start;
mod stdio;
mod tools;

use std::time::Duration;

use proagent_base::error::{Error, Result};
use projects::Projects;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use server::Server;
use tokio::sync::watch;

use crate::host::Options;

/// How long calls may go on once stdin has closed. A script that pipes requests in closes its end at
/// once, and still wants its answers.
const LAST_CALLS: Duration = Duration::from_millis(900);

/// How long the errors of the calls that did not finish may then take to print.
const LAST_WORDS: Duration = Duration::from_millis(100);

/// Serves until stdin closes. A call that preparation holds for `patience` asks to be repeated.
pub fn serve(options: Options, patience: Duration) -> Result<()> {
    let failed = |error: &dyn std::error::Error| {
        Error::system("serve MCP", &std::io::Error::other(error.to_string()))
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.map_err(|error| failed(&error))?;
    // It lasts as long as the process, because an instance must not be dropped in async code.
    let projects = Box::leak(Box::new(Projects::new(options)));
    let (set_ended, has_ended) = watch::channel(false);
    let session = async {
        let server = Server::new(projects, patience, has_ended.clone());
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
            () = after_the_end(has_ended.clone(), LAST_CALLS + LAST_WORDS) => Ok(()),
        }
    });
    // Everything stored is safe from a kill, so work under way is not waited for.
    runtime.shutdown_background();
    outcome
}

/// Waits until stdin has been closed for `time`.
async fn after_the_end(mut has_ended: watch::Receiver<bool>, time: Duration) {
    has_ended.wait_for(|has_ended| *has_ended).await.map(drop).ok();
    tokio::time::sleep(time).await;
}
