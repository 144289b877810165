//! Makes a message of one line from the client, or else the error to reply with. rmcp would pass over
//! a request that it cannot parse, and leave the client waiting.

use std::sync::LazyLock;

use proagent_base::text::{one_line, parse_json};
use regex::Regex;
use rmcp::model::ClientJsonRpcMessage;
use serde_json::{Value, json};

/// Far more than the longest task.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024 * 1024;

/// JSON-RPC's error codes.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// A message's id, where clients put it: before the parameters, or last.
static ID: LazyLock<Regex> = LazyLock::new(|| {
    let id = r#""id"\s*:\s*(-?[0-9]{1,18}|"[^"\\]{0,100}")"#;
    Regex::new(&format!(r"^\s*\{{[^{{]*?{id}|{id}\s*\}}\s*$")).expect("the pattern is valid")
});

pub enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    Refusal(Value),
    /// What is no request gets no reply.
    Nothing,
}

/// `is_cut` says that the middle of the line is missing, because it was too long.
pub fn read(line: &[u8], is_cut: bool) -> Incoming {
    let text = &*encoding_rs::UTF_8.decode(line).0;
    if is_cut {
        let problem = format!("the message is over {MAX_MESSAGE_BYTES} bytes long");
        return refuse_text(text, INVALID_REQUEST, &problem);
    }
    match parse_json(text) {
        Ok(Value::Array(batch)) => {
            let problem = "batches are not supported; send each request by itself";
            let replies = Vec::from_iter(batch.iter().filter_map(|it| refusal_of(it, problem)));
            if replies.is_empty() { Incoming::Nothing } else { Incoming::Refusal(replies.into()) }
        }
        Ok(message) => understand(message),
        Err(error) => refuse_text(text, PARSE_ERROR, &format!("the message is not JSON: {error}")),
    }
}

fn understand(mut message: Value) -> Incoming {
    // Some clients pass on a model's arguments as the text that it wrote, or `null` for none.
    if let Some(arguments) = message.pointer_mut("/params/arguments") {
        match &*arguments {
            Value::Null => *arguments = json!({}),
            Value::String(text) if text.trim().is_empty() => *arguments = json!({}),
            Value::String(text) if let Ok(parsed) = parse_json(text) => *arguments = parsed,
            _ => {}
        }
    }
    let is_request = message.get("method").is_some() && message.get("id").is_some();
    match serde_json::from_str(&message.to_string()) {
        // A request with an id of the wrong type would pass for a notification.
        Ok(parsed) if !is_request || matches!(parsed, ClientJsonRpcMessage::Request(_)) => {
            Incoming::Message(Box::new(parsed))
        }
        _ => refusal_of(&message, "the message is not a valid request")
            .map_or(Incoming::Nothing, Incoming::Refusal),
    }
}

/// None unless `message` expects a reply.
fn refusal_of(message: &Value, problem: &str) -> Option<Value> {
    let is_response = message.get("result").or(message.get("error")).is_some();
    let id = message.get("id").filter(|_| !is_response)?;
    let id = if id.is_string() || id.is_number() { id.clone() } else { Value::Null };
    Some(error(id, INVALID_REQUEST, problem))
}

/// Refuses text that is not JSON, if it seems to be a request.
fn refuse_text(text: &str, code: i32, problem: &str) -> Incoming {
    if !text.contains("\"method\"") {
        return Incoming::Nothing;
    }
    let id = ID.captures(text).and_then(|found| found.get(1).or(found.get(2)));
    let id = id.and_then(|id| serde_json::from_str(id.as_str()).ok());
    Incoming::Refusal(error(id.unwrap_or_default(), code, problem))
}

fn error(id: Value, code: i32, problem: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": one_line(problem, 300)}})
}
