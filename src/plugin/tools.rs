//! What the host and a plugin say to each other about tools.

use std::sync::Arc;

use proagent_base::storage::{self, MIB};
use proagent_base::text::{one_line, parse_json};
use serde::Serialize;
use serde_json::Value;

use super::Cancellation;

/// All that a server declares, since it answers no task by itself.
pub const TOOLS_CAPABILITY: &str = "tools";

const MAX_TOOLS: usize = 1000;
const MAX_OFFER_BYTES: usize = 4 * MIB as usize;
const MAX_NAME_BYTES: usize = 128;

/// A plugin's tools. This is also the JSON of MCP's `tools/list`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Offer {
    pub tools: Vec<Tool>,
    #[serde(skip)]
    pub instructions: Option<String>,
    /// Why each of its other tools was left out. A client would refuse the whole list for one of them.
    #[serde(skip)]
    pub faults: Vec<String>,
}

/// A tool's definition, as its plugin gave it. It is an object with a valid name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tool(Value);

/// Whoever waits for a tool's result.
#[derive(Clone, Default)]
pub struct Caller {
    pub on_progress: Option<Arc<dyn Fn(ToolProgress) + Send + Sync>>,
    pub cancellation: Cancellation,
}

pub struct ToolProgress {
    pub done: f64,
    pub total: Option<f64>,
    pub message: Option<String>,
}

impl Offer {
    /// Checks what a plugin has returned. Of two tools with one name, the first is kept.
    pub fn parse(definitions: &[String], instructions: Option<String>) -> Result<Self, String> {
        let bytes: usize = definitions.iter().chain(&instructions).map(String::len).sum();
        if definitions.len() > MAX_TOOLS || bytes > MAX_OFFER_BYTES {
            let mib = MAX_OFFER_BYTES >> 20;
            return Err(format!("it may offer at most {MAX_TOOLS} tools, in {mib} MiB"));
        }
        let mut offer = Self { instructions, ..Self::default() };
        for definition in definitions {
            match Tool::parse(definition) {
                Ok(tool) if offer.get(tool.name()).is_none() => offer.tools.push(tool),
                Ok(_) => {}
                Err(fault) => offer.faults.push(fault),
            }
        }
        Ok(offer)
    }

    pub fn get(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name() == name)
    }

    pub fn names(&self) -> Vec<&str> {
        self.tools.iter().map(Tool::name).collect()
    }

    pub fn instructions_sha256(&self) -> Option<String> {
        self.instructions.as_ref().map(|text| storage::sha256(text.as_bytes()))
    }
}

impl Tool {
    fn parse(json: &str) -> Result<Self, String> {
        let tool = Self(parse_json(json).map_err(|it| format!("a tool is not JSON: {it}"))?);
        let (name, schema) = (tool.name(), &tool.0["inputSchema"]);
        let shown = one_line(name, MAX_NAME_BYTES);
        if name.is_empty() || name != shown {
            Err(format!("the name `{shown}` is not one line of 1 to {MAX_NAME_BYTES} bytes"))
        } else if !schema.is_object() || schema.get("type").is_some_and(|it| it != "object") {
            Err(format!("`{shown}` has no `inputSchema` for an object"))
        } else {
            Ok(tool)
        }
    }

    pub fn name(&self) -> &str {
        self.0["name"].as_str().unwrap_or_default()
    }

    pub fn description(&self) -> &str {
        self.0["description"].as_str().unwrap_or_default()
    }

    pub fn definition(&self) -> &Value {
        &self.0
    }

    /// The names of the arguments that its schema lists.
    pub fn arguments(&self) -> Vec<&str> {
        let properties = self.0["inputSchema"]["properties"].as_object();
        properties.into_iter().flatten().map(|(name, _)| name.as_str()).collect()
    }

    pub fn requires(&self, argument: &str) -> bool {
        self.0["inputSchema"]["required"].as_array().is_some_and(|it| it.contains(&argument.into()))
    }

    pub fn sha256(&self) -> String {
        storage::sha256(self.0.to_string().as_bytes())
    }
}
