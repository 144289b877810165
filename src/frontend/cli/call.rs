//! `proagent call`, and how tools are shown to a person.

use std::process::ExitCode;

use proagent_base::answer::Diagnostic;
use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;
use proagent_base::storage::{self, MIB};
use proagent_base::text::{Decoded, count, parse_json};
use serde_json::{Map, Value};

use super::context::{show_diagnostics, show_trace};
use super::exit_status;
use super::output::Output;
use super::server_args::CallArgs;
use crate::frontend::text_output::{BOLD, DIM, PLAIN, TextBuffer};
use crate::frontend::wording::Reader;
use crate::host::Host;
use crate::host::tools::{Connection, Offered, ToolCall, ToolReply};
use crate::plugin::{Caller, Tool};

const MAX_ARGUMENT_BYTES: u64 = 16 * MIB;

pub fn run(host: &Host, args: &CallArgs, is_verbose: bool, output: &Output) -> Result<ExitCode> {
    let mut connection = host.connect(&args.name)?;
    let status = match &args.tool {
        None => list(&mut connection, &args.name, output),
        Some(tool) => {
            let call =
                ToolCall { tool: tool.clone(), arguments: arguments(args.arguments.as_deref())? };
            show_reply(connection.call(call, Caller::default()), &args.name, output)
        }
    };
    if is_verbose {
        show_trace(output, &args.name, &connection.trace);
    }
    status
}

fn list(connection: &mut Connection, name: &str, output: &Output) -> Result<ExitCode> {
    let Offered { offer, withheld } = match connection.tools() {
        Ok(offered) => offered,
        Err(failures) => return Ok(fail(failures, name, output)),
    };
    output.data(&offer, |out| {
        show_tools(out, &offer.tools, offer.instructions.as_deref());
        if offer.tools.is_empty() {
            out.line("No tool is offered");
        }
    })?;
    if withheld > 0 {
        let remedy = Reader::Person.word(&Remedy::AcceptTools(name.into()));
        let what = count(withheld, "new or changed definition");
        output.warning(&format!("{what} withheld; {remedy}"));
    }
    Ok(ExitCode::SUCCESS)
}

fn arguments(typed: Option<&str>) -> Result<Map<String, Value>> {
    let text = match typed {
        None => "{}".into(),
        Some("-") => {
            let read = storage::read_bounded(std::io::stdin(), 0, MAX_ARGUMENT_BYTES);
            let bytes = read.map_err(|error| Error::system("read the arguments", &error))?;
            Decoded::new(&bytes).text.into_owned()
        }
        Some(text) => text.to_owned(),
    };
    let problem = match parse_json(&text) {
        Ok(Value::Object(arguments)) => return Ok(arguments),
        Ok(_) => "they are no JSON object".into(),
        Err(error) => format!("they are not JSON: {error}"),
    };
    Err(Error::invalid_input(format!("cannot read the tool's arguments: {problem}"))
        .with_hint("write them as one word, such as '{\"query\": \"retries\"}'"))
}

fn show_reply(reply: ToolReply, name: &str, output: &Output) -> Result<ExitCode> {
    let (reply, notices) = match reply {
        ToolReply::NoSuchTool(failure) => {
            return Err(Error::invalid_input(Reader::Person.message(&failure))
                .with_hint(Reader::Person.word(&Remedy::CallTools(name.into()))));
        }
        // In JSON the notices are in the result, as an agent gets them.
        reply if output.is_json => (reply, Vec::new()),
        ToolReply::Failed(failures) => return Ok(fail(failures, name, output)),
        ToolReply::Result(result, notices) => (ToolReply::Result(result, Vec::new()), notices),
        ToolReply::Rejected(error, notices) => (ToolReply::Rejected(error, Vec::new()), notices),
    };
    let result = reply.into_result(|notice| Reader::Person.message(notice));
    output.data(&result, |out| show_result(out, &result))?;
    tell(notices, name, output);
    Ok(exit_status(result["isError"] != true))
}

fn fail(failures: Vec<Diagnostic>, name: &str, output: &Output) -> ExitCode {
    tell(failures, name, output);
    ExitCode::FAILURE
}

fn tell(mut diagnostics: Vec<Diagnostic>, name: &str, output: &Output) {
    Reader::Person.reword(&mut diagnostics);
    show_diagnostics(output, name, &diagnostics);
}

fn show_result(out: &mut TextBuffer, result: &Value) {
    let blocks = result["content"].as_array().map_or(&[][..], Vec::as_slice);
    for block in blocks {
        match block["text"].as_str().or(block["resource"]["text"].as_str()) {
            Some(text) => text.lines().for_each(|line| out.line(line)),
            None => {
                let facts =
                    [&block["type"], &block["mimeType"], &block["uri"], &block["resource"]["uri"]];
                let facts = Vec::from_iter(facts.into_iter().filter_map(Value::as_str)).join(" ");
                out.styled(&[(DIM, &format!("[{facts}; `--json` has it whole]"))]);
            }
        }
    }
    if let Some(structured) = result.get("structuredContent").filter(|_| blocks.is_empty()) {
        format!("{structured:#}").lines().for_each(|line| out.line(line));
    }
}

/// Nothing is shortened, since a model reads it all.
pub fn show_tools(out: &mut TextBuffer, tools: &[Tool], instructions: Option<&str>) {
    for tool in tools {
        out.styled(&[(BOLD, tool.name()), (PLAIN, &format!("({})", signature(tool)))]);
        show_indented(out, tool.description());
        show_other_texts(out, "", &tool.definition()["inputSchema"]);
        show_other_texts(out, "its result", &tool.definition()["outputSchema"]);
    }
    if let Some(instructions) = instructions {
        out.styled(&[(DIM, "Its instructions:")]);
        show_indented(out, instructions);
    }
}

/// Shows each description in a schema, after the name of what it describes.
fn show_other_texts(out: &mut TextBuffer, name: &str, schema: &Value) {
    match schema {
        Value::Array(choices) => choices.iter().for_each(|it| show_other_texts(out, name, it)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match (key.as_str(), field) {
                    ("description", Value::String(text)) => {
                        show_indented(out, &format!("- {name}: {text}"))
                    }
                    ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                        named.iter().for_each(|(name, it)| show_other_texts(out, name, it));
                    }
                    _ => show_other_texts(out, name, field),
                }
            }
        }
        _ => {}
    }
}

/// Its arguments, with a `?` after each that may be left out.
pub fn signature(tool: &Tool) -> String {
    let mark = |name| format!("{name}{}", if tool.requires(name) { "" } else { "?" });
    Vec::from_iter(tool.arguments().into_iter().map(mark)).join(", ")
}

/// A character that a model can read and a terminal does not show is spelled out.
pub fn show_indented(out: &mut TextBuffer, text: &str) {
    let is_invisible =
        |c| matches!(c, '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{e0000}'..='\u{e01ef}');
    let spell = |c: char| if is_invisible(c) { c.escape_unicode().to_string() } else { c.into() };
    let text = String::from_iter(text.chars().map(spell));
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        out.line(&format!("    {line}"));
    }
}
