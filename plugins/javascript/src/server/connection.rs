//! Reads a server's stdout, which holds a JSON-RPC message on each line.
//!
//! Each line is dealt with as soon as it is written. So progress reaches the agent while the server
//! is busy, and a log line is not lost if the host then has to stop the server.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::engine::Outcome;
use crate::output::{self, STDERR};
use crate::proagent::context::caller;

pub const METHOD_NOT_FOUND: i32 = -32601;

/// The `result` of a request or its `error`, as the server wrote it.
pub type Answer = Result<Box<RawValue>, Box<RawValue>>;

/// A message's members. Each is parsed only if it is needed.
type Message<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Default)]
struct Connection {
    /// The start of a line whose end has not come.
    unfinished: Vec<u8>,
    /// The id of the request that is being waited for, which is also its progress token.
    awaited: Option<u64>,
    answer: Option<Answer>,
    /// Replies to the server's own requests, which have yet to be sent.
    replies: Vec<String>,
    have_tools_changed: bool,
    /// Why the server has ended.
    ending: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    progress_token: u64,
    progress: f64,
    total: Option<f64>,
    message: Option<String>,
}

thread_local! {
    static CONNECTION: RefCell<Option<Connection>> = const { RefCell::new(None) };
}

fn with<T>(action: impl FnOnce(&mut Connection) -> T) -> T {
    CONNECTION.with_borrow_mut(|connection| action(connection.get_or_insert_default()))
}

/// Takes stdout over, for a server that is about to start.
pub fn open() {
    CONNECTION.set(Some(Connection::default()));
}

pub fn is_open() -> bool {
    CONNECTION.with_borrow(Option::is_some)
}

/// Notes that the server has ended. The first reason is the one that counts.
pub fn close(reason: &str) {
    with(|connection| {
        output::print(STDERR, &mem::take(&mut connection.unfinished));
        connection.ending.get_or_insert_with(|| reason.into());
    });
}

/// Fails with the reason if the server has ended.
pub fn check_is_alive() -> Outcome<()> {
    with(|connection| connection.ending.clone().map_or(Ok(()), Err))
}

/// Waits for the answer to the request `id`. An answer to any other is dropped.
pub fn await_answer(id: Option<u64>) {
    with(|connection| (connection.awaited, connection.answer) = (id, None));
}

pub fn take_answer() -> Option<Answer> {
    with(|connection| connection.answer.take())
}

pub fn has_replies() -> bool {
    with(|connection| !connection.replies.is_empty())
}

pub fn take_replies() -> Vec<String> {
    with(|connection| mem::take(&mut connection.replies))
}

/// Whether the server has said that its tools changed, since this was last asked.
pub fn take_tools_changed() -> bool {
    with(|connection| mem::take(&mut connection.have_tools_changed))
}

/// Takes what the server writes to stdout.
pub fn receive(bytes: &[u8]) {
    with(|connection| {
        if connection.ending.is_some() {
            return;
        }
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            connection.unfinished.extend(piece);
            if piece.ends_with(b"\n") {
                let line = mem::take(&mut connection.unfinished);
                if connection.read(&String::from_utf8_lossy(&line)).is_none() {
                    output::print(STDERR, &line);
                }
            }
        }
    });
}

fn member<'a, T: Deserialize<'a>>(message: &Message<'a>, name: &str) -> Option<T> {
    serde_json::from_str(message.get(name)?.get()).ok()
}

impl Connection {
    /// None if the line is no message.
    fn read(&mut self, line: &str) -> Option<()> {
        let message: Message = serde_json::from_str(line).ok()?;
        member::<String>(&message, "jsonrpc").filter(|version| version == "2.0")?;
        let id = member::<Value>(&message, "id").filter(|id| !id.is_null());
        match (member::<String>(&message, "method"), id) {
            (Some(method), Some(id)) => self.replies.push(reply(&method, id)),
            (Some(method), None) => self.notice(&method, &message),
            (None, Some(id)) => {
                let error = message.get("error").filter(|error| error.get() != "null");
                let answer = error.map(Err).or(message.get("result").map(Ok))?;
                if self.awaited.take_if(|awaited| id == *awaited).is_some() {
                    self.answer =
                        Some(answer.map(|it| (*it).to_owned()).map_err(|it| (*it).to_owned()));
                }
            }
            (None, None) => return None,
        }
        Some(())
    }

    fn notice(&mut self, method: &str, message: &Message) {
        match method {
            "notifications/tools/list_changed" => self.have_tools_changed = true,
            "notifications/progress" => {
                if let Some(report) = member::<Progress>(message, "params")
                    && Some(report.progress_token) == self.awaited
                {
                    let text = report.message.as_deref();
                    caller::report_progress(report.progress, report.total, text);
                }
            }
            // A server often says only here why it is about to fail.
            "notifications/message" => {
                if let Some(params) = message.get("params") {
                    output::print(STDERR, format!("{params}\n").as_bytes());
                }
            }
            _ => {}
        }
    }
}

/// Answers a request of the server's. None is passed on to the agent.
fn reply(method: &str, id: Value) -> String {
    let (member, value) = match method {
        "ping" => ("result", json!({})),
        "roots/list" => {
            ("result", json!({ "roots": [{ "uri": "file:///workspace", "name": "workspace" }] }))
        }
        _ => ("error", json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" })),
    };
    json!({ "jsonrpc": "2.0", "id": id, member: value }).to_string()
}
