//! Tools that a framework offers to an agent, which calls them with arguments of its own choosing.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::host::Caller;
use crate::{Framework, Project, Result};

/// A framework that has tools too. Export it with `export!(Name, with_tools)`.
///
/// One instance serves a whole connection, so what a call stores in `self` is there for the next.
///
/// ```
/// use proagent_sdk::{Call, Output, Project, Result, Tool, Tools, json};
/// # use proagent_sdk::{Framework, Info, Query, Retrieval};
/// # struct Counter;
/// # impl Framework for Counter {
/// #     fn describe() -> Info { Info::new("counter", "1.0.0", "counts files") }
/// #     fn discover(_: &Project) -> Result<Self> { Ok(Self) }
/// #     fn retrieve(&mut self, _: &Project, _: &Query) -> Result<Retrieval> { Err("no".into()) }
/// # }
///
/// impl Tools for Counter {
///     fn tools(&self) -> Vec<Tool> {
///         let schema = json!({"type": "object", "properties": {"folder": {"type": "string"}}});
///         vec![Tool::new("count_files", "Counts the files in a folder", schema)]
///     }
///
///     fn call(&mut self, project: &Project, call: &Call) -> Result<Output> {
///         let folder: Option<String> = call.argument("folder")?;
///         Ok(Output::text(format!("{} files", project.files(folder.as_slice())?.len())))
///     }
/// }
///
/// proagent_sdk::export!(Counter, with_tools);
/// ```
pub trait Tools: Framework {
    /// Lists the tools. One that is new or has changed is withheld until the user accepts it.
    fn tools(&self) -> Vec<Tool>;

    /// Tells the agent how to use them together. By default, nothing.
    fn instructions(&self) -> Option<String> {
        None
    }

    /// Runs a listed tool. An error reaches the agent as that tool's, and the instance lives on.
    fn call(&mut self, project: &Project, call: &Call) -> Result<Output>;
}

/// What an agent is told of one tool.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool(Value);

impl Tool {
    /// `input_schema` is the JSON Schema of its arguments, which are always an object.
    pub fn new(name: &str, description: &str, input_schema: Value) -> Self {
        Self(json!({"name": name, "description": description, "inputSchema": input_schema}))
    }

    /// Promises that every output is [structured](Output::structured), and fits this JSON Schema.
    pub fn with_output_schema(mut self, schema: Value) -> Self {
        self.0["outputSchema"] = schema;
        self
    }

    /// It in the form of the Model Context Protocol.
    pub fn as_json(&self) -> &Value {
        &self.0
    }
}

/// One call of a tool, and the way to the agent that waits for it.
#[derive(Debug)]
pub struct Call {
    pub(crate) tool: String,
    pub(crate) arguments: Value,
    pub(crate) caller: Caller,
}

impl Call {
    /// The name of the tool to run.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// One argument, which may be left out if `T` is an `Option`. Nothing has checked it against the schema.
    pub fn argument<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        T::deserialize(&self.arguments[name]).map_err(|error| match self.arguments.get(name) {
            Some(_) => format!("bad argument `{name}`: {error}").into(),
            None => format!("the argument `{name}` is missing").into(),
        })
    }

    /// Tells the agent how far the work has come. `done` must grow from one report to the next.
    pub fn report_progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        self.caller.report_progress(done, total, message);
    }

    /// Whether the agent has stopped waiting. Return within a second then, or the instance is ended.
    pub fn is_cancelled(&self) -> bool {
        self.caller.has_cancelled()
    }
}

/// What a tool returns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// What a model reads.
    pub text: String,
    /// The same as a JSON object, for a program.
    pub structured: Option<Value>,
}

impl Output {
    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), structured: None }
    }

    /// Anything that serialises as a JSON object. It is the text too, since some agents read only that.
    pub fn structured(value: &impl Serialize) -> Result<Self> {
        let value = serde_json::to_value(value)?;
        if !value.is_object() {
            return Err("structured output must be a JSON object".into());
        }
        Ok(Self { text: value.to_string(), structured: Some(value) })
    }
}
