//! Reads the event that an agent sends to a hook.

use std::io::{self, BufRead};

use encoding_rs::UTF_8;
use proagent_base::storage::MIB;
use proagent_base::text::parse_json;
use serde_json::Value;

/// An event holds the whole of a file that is being written.
const MAX_EVENT_BYTES: u64 = 64 * MIB;

/// A parsed value takes a hundred times the memory of its text, if that is as short as `1,`.
const MAX_EVENT_VALUES: usize = 200_000;

/// Input that cannot be used.
#[derive(Debug)]
pub struct BadEvent {
    pub problem: String,
    /// Whether what was read of it is about a tool's call, which is for EDC's hooks.
    pub is_about_tool: bool,
}

/// Reading stops after one JSON object, since an agent may keep the pipe open.
pub fn read(input: impl BufRead) -> Result<Value, BadEvent> {
    let mut text = String::new();
    let event = read_object(input, &mut text).and_then(|()| {
        parse_json(&text).map_err(|error| format!("the hook's input is not JSON: {error}"))
    });
    // Inside a string, these quotes would be escaped.
    let is_about_tool = || text.contains("\"tool_name\"") || text.contains("\"tool_input\"");
    event.map_err(|problem| BadEvent { problem, is_about_tool: is_about_tool() })
}

fn read_object(mut input: impl BufRead, text: &mut String) -> Result<(), String> {
    let mut decoder = UTF_8.new_decoder();
    let mut scanner = Scanner::default();
    let mut total = 0;
    loop {
        let bytes = match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            bytes => bytes.map_err(|error| format!("cannot read the hook's input: {error}"))?,
        };
        let count = bytes.len();
        let start = text.len();
        total += count as u64;
        if total > MAX_EVENT_BYTES {
            let limit = MAX_EVENT_BYTES / MIB;
            return Err(format!("the hook's input is over the limit of {limit} MiB"));
        }
        // With this much room, the decoder takes every byte. It touches all the room that it has.
        let mut piece = String::with_capacity(decoder.max_utf8_buffer_length(count).unwrap_or(0));
        _ = decoder.decode_to_string(bytes, &mut piece, count == 0);
        text.push_str(&piece);
        input.consume(count);

        let end = piece.bytes().position(|byte| scanner.is_ended_by(byte));
        if scanner.commas > MAX_EVENT_VALUES {
            return Err(format!("the hook's input has over {MAX_EVENT_VALUES} values"));
        } else if let Some(end) = end {
            text.truncate(start + end + 1);
            return Ok(());
        } else if count == 0 {
            return Ok(());
        }
    }
}

/// Follows JSON text far enough to count its values, and to find the end of its outermost object.
#[derive(Default)]
struct Scanner {
    commas: usize,
    depth: isize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Scanner {
    fn is_ended_by(&mut self, byte: u8) -> bool {
        self.is_in_string ^= byte == b'"' && !self.is_escaped;
        self.is_escaped = byte == b'\\' && !self.is_escaped;
        match byte {
            _ if self.is_in_string => {}
            b',' => self.commas += 1,
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => {
                self.depth -= 1;
                return self.depth <= 0;
            }
            _ => {}
        }
        false
    }
}
