//! A service on loopback, which gives a case's replies and records what it is sent.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

pub struct Service {
    server: Arc<Server>,
    received: Receiver<Received>,
}

/// What the service was sent in some span of time.
#[derive(Default)]
pub struct Received {
    /// Each request's method, path, query and body.
    pub requests: BTreeSet<String>,
    /// Whether a header held the stand-in for a token.
    pub has_placeholder: bool,
}

impl Service {
    pub fn start(replies: BTreeMap<String, String>) -> Result<Self> {
        let server = Server::http("127.0.0.1:0");
        let server = Arc::new(server.map_err(|error| anyhow!("cannot start the mock: {error}"))?);
        let (sender, received) = mpsc::channel();
        let serving = server.clone();
        thread::spawn(move || {
            for mut request in serving.incoming_requests() {
                sender.send(read(&mut request)).ok();
                answer(request, &replies);
            }
        });
        Ok(Self { server, received })
    }

    /// `HOST:PORT`
    pub fn address(&self) -> String {
        self.server.server_addr().to_string()
    }

    /// What has come since this was last called.
    pub fn take_received(&self) -> Received {
        let mut all = Received::default();
        for one in self.received.try_iter() {
            all.requests.extend(one.requests);
            all.has_placeholder |= one.has_placeholder;
        }
        all
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn read(request: &mut Request) -> Received {
    let body = std::io::read_to_string(request.as_reader()).unwrap_or_default();
    let mut headers = request.headers().iter();
    Received {
        requests: [format!("{} {} {body}", request.method(), request.url())].into(),
        has_placeholder: headers.any(|header| header.value.as_str().contains("placeholder")),
    }
}

/// A client that hangs up shows as a missing answer, so a failure to respond is not reported here.
fn answer(request: Request, replies: &BTreeMap<String, String>) {
    let Some(body) = replies.get(request.url().split('?').next().unwrap_or_default()) else {
        request.respond(Response::empty(404)).ok();
        return;
    };
    let kind = if body.starts_with(['{', '[']) { "application/json" } else { "text/plain" };
    let kind = Header::from_bytes("Content-Type", kind).expect("it is ASCII");
    request.respond(Response::from_string(body).with_header(kind)).ok();
}
