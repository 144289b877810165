//! The requests that the runtime makes of a server, by the Model Context Protocol.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::connection::{self, Answer, METHOD_NOT_FOUND};
use super::process::{Activity, Process};

use crate::engine::Outcome;
use crate::exports::proagent::context::tools::Offer;
use crate::proagent::context::caller;
use crate::{clock, launch};

const PROTOCOL_VERSION: &str = "2025-06-18";

const INVALID_PARAMS: i32 = -32602;

/// The longest wait between two looks at whether the caller has cancelled.
const PATIENCE: Duration = Duration::from_millis(25);

/// How long a server may go on with work that nobody waits for. Some never run out of it.
const MAX_SETTLING: Duration = Duration::from_millis(100);

/// How often to ask for the tools in a row, if the server says each time that they have changed.
const MAX_LISTINGS: usize = 4;

/// A server that has been initialised.
pub struct Client {
    process: Process,
    last_id: u64,
    offer: Offer,
}

#[derive(Deserialize)]
struct Greeting {
    instructions: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    tools: Vec<Box<RawValue>>,
    next_cursor: Option<String>,
}

/// Returns what a call gives whose name or arguments cannot be passed on.
pub fn invalid_call(message: &str) -> String {
    json!({ "error": { "code": INVALID_PARAMS, "message": message } }).to_string()
}

impl Client {
    /// Starts the server, and learns its tools.
    pub fn connect(bin: &str) -> Outcome<Self> {
        let offer = Offer { tools: Vec::new(), instructions: None };
        let mut client = Self { process: Process::start(bin)?, last_id: 0, offer };
        let params = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "capabilities": capabilities(),
            "clientInfo": { "name": "proagent", "version": env!("CARGO_PKG_VERSION") },
        });
        let answer = client.request("initialize", &params)?;
        client.offer.instructions = parse::<Greeting>("initialize", answer)?.instructions;
        client.notify("notifications/initialized", json!({}))?;
        // This is when a server asks for the roots, and adds the tools that depend on its client.
        client.settle()?;
        for _ in 0..MAX_LISTINGS {
            connection::take_tools_changed();
            client.offer.tools = client.list_tools()?;
            client.settle()?;
            if !connection::take_tools_changed() {
                break;
            }
        }
        Ok(client)
    }

    /// Frees what a saved state has no need of.
    pub fn shrink(&self) -> Outcome<()> {
        self.process.forget_files()?;
        self.process.collect_garbage();
        Ok(())
    }

    /// Returns the tools, and asks for them again only if the server has said that they changed.
    pub fn offer(&mut self) -> Outcome<Offer> {
        connection::check_is_alive()?;
        if connection::take_tools_changed() {
            self.process.forget_files()?;
            self.offer.tools = self.list_tools()?;
        }
        Ok(self.offer.clone())
    }

    /// Returns the result, or an object that holds only the `error`.
    pub fn call(&mut self, name: &str, arguments: &str) -> Outcome<String> {
        if let Err(error) = serde_json::from_str::<&RawValue>(arguments) {
            return Ok(invalid_call(&format!("the arguments are not JSON: {error}")));
        }
        // In JSON a line break can only be spacing, and here it would end the message.
        let arguments = arguments.replace(['\n', '\r'], " ");
        self.process.forget_files()?;
        // Timers that came due since the last call run first, as they would have under Node.
        self.process.turn(Duration::ZERO)?;
        let (id, name) = (self.next_id(), json!(name));
        let params = format!(
            r#"{{"name":{name},"arguments":{arguments},"_meta":{{"progressToken":{id}}}}}"#
        );
        self.send_request(id, "tools/call", &params)?;
        loop {
            match self.advance("tools/call")? {
                Some(Ok(result)) => return Ok(Box::<str>::from(result).into()),
                Some(Err(error)) => return Ok(format!(r#"{{"error":{error}}}"#)),
                None if caller::has_cancelled() => return self.cancel(id),
                None => {}
            }
        }
    }

    fn cancel(&self, id: u64) -> Outcome<String> {
        const REASON: &str = "The call was cancelled";
        connection::await_answer(None);
        self.notify("notifications/cancelled", json!({ "requestId": id, "reason": REASON }))?;
        self.settle()?;
        Ok(json!({ "content": [{ "type": "text", "text": REASON }], "isError": true }).to_string())
    }

    fn list_tools(&mut self) -> Outcome<Vec<String>> {
        let mut tools = Vec::new();
        let mut cursors = BTreeSet::new();
        let mut params = json!({});
        loop {
            let answer = self.request("tools/list", &params)?;
            // A server may offer only prompts or resources.
            if answer.as_ref().is_err_and(|error| member(error, "code") == METHOD_NOT_FOUND) {
                return Ok(tools);
            }
            let page: Page = parse("tools/list", answer)?;
            tools.extend(page.tools.iter().map(|tool| tool.get().to_owned()));
            let Some(cursor) = page.next_cursor.filter(|it| !it.is_empty()) else {
                return Ok(tools);
            };
            params = json!({ "cursor": cursor });
            if !cursors.insert(cursor) {
                return Err("the server's list of tools goes round in a circle".into());
            }
        }
    }

    fn request(&mut self, method: &str, params: &Value) -> Outcome<Answer> {
        let id = self.next_id();
        self.send_request(id, method, &params.to_string())?;
        loop {
            if let Some(answer) = self.advance(method)? {
                return Ok(answer);
            }
        }
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    fn send_request(&self, id: u64, method: &str, params: &str) -> Outcome<()> {
        connection::await_answer(Some(id));
        let request =
            format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#);
        self.process.send(&request)
    }

    fn notify(&self, method: &str, params: Value) -> Outcome<()> {
        let notification = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        self.process.send(&notification.to_string())
    }

    /// Gives the server one turn, and returns its answer to `method` if that has come.
    fn advance(&self, method: &str) -> Outcome<Option<Answer>> {
        let activity = self.process.turn(PATIENCE);
        // An answer counts even if the server ended just after it.
        let answer = connection::take_answer();
        if answer.is_none() && activity? == Activity::Idle {
            let failure =
                format!("the server has nothing left to do, and never answered `{method}`");
            connection::close(&failure);
            return Err(failure);
        }
        Ok(answer)
    }

    /// Lets the server do what it can without waiting.
    fn settle(&self) -> Outcome<()> {
        let deadline = clock::now() + MAX_SETTLING;
        while self.process.turn(Duration::ZERO)? == Activity::Busy && clock::now() < deadline {}
        Ok(())
    }
}

/// Reads the answer to a request that must succeed.
fn parse<T: for<'a> Deserialize<'a>>(method: &str, answer: Answer) -> Outcome<T> {
    let result = answer.map_err(|error| {
        let message = member(&error, "message");
        format!("the server refused `{method}`: {}", message.as_str().unwrap_or(error.get()))
    })?;
    serde_json::from_str(result.get())
        .map_err(|error| format!("the server's answer to `{method}` is malformed: {error}"))
}

/// Null if there is no such member.
fn member(object: &RawValue, name: &str) -> Value {
    serde_json::from_str::<Value>(object.get()).map_or(Value::Null, |it| it[name].clone())
}

/// Servers let their client's roots replace the folders in their arguments, which would undo a narrower
/// choice of the user's. So roots are announced only to one that has no arguments.
fn capabilities() -> Value {
    if launch::get().args.is_empty() { json!({ "roots": {} }) } else { json!({}) }
}
