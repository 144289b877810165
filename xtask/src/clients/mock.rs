//! A model on loopback that makes the tool calls of a script, and records what it is sent.

use std::thread;

use anyhow::{Result, anyhow};
use serde_json::Value;
use tiny_http::{Header, Request, Response, Server};

use super::agents::Client;

/// Serves while `session` runs with the mock's URL. Returns the request of each turn.
pub fn record<T>(
    client: &dyn Client,
    calls: &[Value],
    session: impl FnOnce(&str) -> T,
) -> Result<(Vec<Value>, T)> {
    let server =
        Server::http("127.0.0.1:0").map_err(|error| anyhow!("cannot start the mock: {error}"))?;
    thread::scope(|scope| {
        let serving = scope.spawn(|| {
            let mut turns = Vec::new();
            server.incoming_requests().for_each(|it| answer(client, calls, it, &mut turns));
            turns
        });
        let outcome = session(&format!("http://{}", server.server_addr()));
        server.unblock();
        Ok((serving.join().map_err(|_| anyhow!("the mock panicked"))?, outcome))
    })
}

/// A client that hangs up shows as a missing turn, so a failure to respond is not reported here.
fn answer(client: &dyn Client, calls: &[Value], mut request: Request, turns: &mut Vec<Value>) {
    let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    let path = request.url().split('?').next().unwrap_or_default();
    if !path.ends_with(client.endpoint()) {
        request.respond(Response::empty(404)).ok();
        return;
    }
    let events = client.reply(turns.len(), calls.get(turns.len()));
    turns.push(body);
    let stream: String = events.iter().map(server_sent).collect();
    let kind = Header::from_bytes("Content-Type", "text/event-stream").expect("it is ASCII");
    request.respond(Response::from_string(stream).with_header(kind)).ok();
}

fn server_sent(event: &Value) -> String {
    let name = event["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
    format!("{name}data: {event}\n\n")
}
