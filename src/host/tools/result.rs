//! Checks a tool's result, and bounds its size.

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::storage::MIB;
use proagent_base::text::{one_line, parse_json};
use serde_json::{Map, Value, json};

/// The most text in `content`. Structured content may have as much again.
const MAX_TEXT_BYTES: usize = MIB as usize;

/// The most images, audio and other data, in Base64.
const MAX_DATA_BYTES: usize = 4 * MIB as usize;

/// The most in a part that no model reads.
const MAX_DETAIL_BYTES: usize = 64 * 1024;

/// JSON-RPC's code for an error that gives none.
const INTERNAL_ERROR: i32 = -32603;

/// An error of the protocol, which a server sends in place of a result.
pub struct Rejection {
    pub code: i32,
    pub message: String,
    pub data: Option<Value>,
}

/// A result is an object that has a list of objects as its `content`.
pub fn read(returned: &str) -> Result<Result<Value, Rejection>, Diagnostic> {
    let invalid =
        |problem: &str| Diagnostic::new(Code::PluginError, format!("its result {problem}"));
    let parsed = parse_json(returned).map_err(|error| invalid(&format!("is not JSON: {error}")))?;
    let Value::Object(mut result) = parsed else { return Err(invalid("is no JSON object")) };
    if let Some(error) = result.get("error").filter(|_| result.len() == 1) {
        let code = error["code"].as_i64().and_then(|code| code.try_into().ok());
        return Ok(Err(Rejection {
            code: code.unwrap_or(INTERNAL_ERROR),
            message: one_line(error["message"].as_str().unwrap_or_default(), MAX_DETAIL_BYTES),
            data: error.get("data").filter(|data| size(data) <= MAX_DETAIL_BYTES).cloned(),
        }));
    }
    let content = result.entry("content").or_insert(json!([]));
    if !content.as_array().is_some_and(|blocks| blocks.iter().all(Value::is_object)) {
        return Err(invalid("has a `content` that is no list of objects"));
    }
    Ok(Ok(result.into()))
}

/// Whatever is cut or left out is named in a last block of text.
pub fn bounded(result: Value) -> Value {
    let Value::Object(given) = result else { return result };
    let mut kept = Map::new();
    let mut losses = Vec::new();
    let mut has_lost_structure = false;
    for (key, value) in given {
        let value = match (key.as_str(), value) {
            ("content", Value::Array(blocks)) => bounded_content(blocks, &mut losses).into(),
            ("structuredContent", value) if size(&value) > MAX_TEXT_BYTES => {
                losses.push(over_limit("its structured content was left out", MAX_TEXT_BYTES));
                has_lost_structure = true;
                continue;
            }
            ("structuredContent", value) | ("isError", value @ Value::Bool(_)) => value,
            ("_meta", value) if size(&value) <= MAX_DETAIL_BYTES => value,
            _ => continue,
        };
        kept.insert(key, value);
    }
    let mut result = Value::from(kept);
    if has_lost_structure {
        // A client refuses any other result that lacks what the tool's schema promises.
        result["isError"] = true.into();
    }
    if !losses.is_empty() {
        let losses = losses.join(", and ");
        add_note(&mut result, &format!("this result is truncated: {losses}; ask for less"));
    }
    result
}

fn bounded_content(blocks: Vec<Value>, losses: &mut Vec<String>) -> Vec<Value> {
    let mut kept = Vec::new();
    let (mut text_bytes, mut data_bytes) = (0, 0);
    for block in blocks {
        let bytes = size(&block) + ",".len();
        if let Some(text) = text_of(&block) {
            let room = MAX_TEXT_BYTES.saturating_sub(text_bytes);
            text_bytes += bytes;
            if text_bytes <= MAX_TEXT_BYTES {
                kept.push(block);
            } else if room > 0 {
                kept.push(json!({"type": "text", "text": text[..text.floor_char_boundary(room)]}));
            }
        } else {
            data_bytes += bytes;
            kept.extend((data_bytes <= MAX_DATA_BYTES).then_some(block));
        }
    }
    if text_bytes > MAX_TEXT_BYTES {
        losses.push(over_limit("its text was cut", MAX_TEXT_BYTES));
    }
    if data_bytes > MAX_DATA_BYTES {
        losses.push(over_limit("images or other data were left out", MAX_DATA_BYTES));
    }
    kept
}

/// The text of a block, if it is text or a resource that is.
pub fn text_of(block: &Value) -> Option<&str> {
    block["text"].as_str().or(block["resource"]["text"].as_str())
}

pub fn is_error(result: &Value) -> bool {
    result["isError"] == true
}

/// Adds words of proagent's own after the tool's.
pub fn add_note(result: &mut Value, note: &str) {
    if let Some(blocks) = result["content"].as_array_mut() {
        blocks.push(json!({"type": "text", "text": format!("[proagent] {note}")}));
    }
}

fn over_limit(loss: &str, limit: usize) -> String {
    format!("{loss} at the limit of {} MiB", limit >> 20)
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_result_is_unchanged() {
        let result = json!({
            "content": [{"type": "image", "data": "AA==", "mimeType": "image/png"}],
            "structuredContent": {"a": 1}, "isError": false, "_meta": {"b": 2},
        });
        assert_eq!(bounded(result.clone()), result);
    }

    #[test]
    fn no_part_of_a_result_escapes_the_bounds() {
        let vast = "é".repeat(3 * MIB as usize);
        let block = json!({"type": "text", "text": "a"});
        for result in [
            json!({"content": [{"type": "text", "text": vast}]}),
            json!({"content": [{"type": "text", "text": "a", "annotations": vast}]}),
            json!({"content": [{"type": "image", "data": vast}]}),
            json!({"content": vec![block; 100_000]}),
            json!({"content": [], "structuredContent": {"a": vast}}),
        ] {
            let kept = bounded(result).to_string();
            assert!(kept.len() < MAX_TEXT_BYTES + 1000 && kept.contains("is truncated"));
        }
        let hidden = json!({"content": [], "_meta": vast, "other": vast, "isError": vast});
        assert_eq!(bounded(hidden), json!({"content": []}));
    }
}
