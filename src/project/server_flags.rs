//! How a project starts a server, and which of its tools it uses.

use std::collections::BTreeMap;

use proagent_base::text::one_line;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The most calls in one search.
const MAX_STEPS: usize = 4;

/// What `--arg`, `--env`, `--tool` and `--search` store.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ServerFlags {
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// Empty if none is picked.
    pub tools: Vec<String>,
    pub search: Recipe,
}

/// The calls by which a server answers a task. There are none if it is not asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Recipe(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub tool: String,
    /// In any string, `{task}` stands for the task, `{words}` for its letters and digits alone, and
    /// `{found}` for what the step before has found.
    #[serde(default)]
    pub arguments: Map<String, Value>,
    /// A regular expression, whose first group finds that in the result. The last step has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub find: Option<String>,
}

impl ServerFlags {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes over each kind of flag that `typed` has. Variables are replaced one by one.
    pub fn update(&mut self, typed: &Self) {
        if !typed.args.is_empty() {
            self.args.clone_from(&typed.args);
        }
        if !typed.tools.is_empty() {
            self.tools.clone_from(&typed.tools);
        }
        if !typed.search.0.is_empty() {
            self.search.clone_from(&typed.search);
        }
        self.env.extend(typed.env.clone());
    }

    /// The tools that `--tool` and `--search` name.
    pub fn named_tools(&self) -> impl Iterator<Item = &String> {
        self.tools.iter().chain(self.search.0.iter().map(|step| &step.tool))
    }

    /// With POST a tool could change things at the service, so it has to be named.
    pub fn offers(&self, tool: &str, may_post: bool) -> bool {
        self.tools.is_empty() && !may_post || self.named_tools().any(|named| named == tool)
    }
}

impl Recipe {
    /// Reads `TOOL:ARGUMENT`.
    pub fn parse(typed: &str) -> Result<Self, String> {
        let parts = typed.rsplit_once(':').map(|(tool, name)| (tool.trim(), name.trim()));
        let Some((tool, name)) = parts.filter(|(tool, name)| !tool.is_empty() && !name.is_empty())
        else {
            return Err(format!(
                "a search is written TOOL:ARGUMENT, not `{}`",
                one_line(typed, 100)
            ));
        };
        let arguments = Map::from_iter([(name.into(), "{task}".into())]);
        Ok(Self(vec![Step { tool: tool.into(), arguments, find: None }]))
    }

    /// It as `TOOL:ARGUMENT`, if it is no more than that.
    pub fn short_form(&self) -> Option<String> {
        let step = self.0.first()?;
        let short = format!("{}:{}", step.tool, step.arguments.keys().next()?);
        Some(short).filter(|short| Self::parse(short).as_ref() == Ok(self))
    }
}

impl TryFrom<Value> for Recipe {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        if let Value::String(short) = &written {
            return Self::parse(short);
        }
        let steps: Vec<Step> = serde_json::from_value(written).map_err(|error| {
            format!("`search` must be TOOL:ARGUMENT or a list of calls: {error}")
        })?;
        if steps.len() > MAX_STEPS {
            return Err(format!("`search` may have at most {MAX_STEPS} calls"));
        }
        for (number, step) in (1..).zip(&steps) {
            if step.find.is_some() == (number == steps.len()) {
                return Err("each call of `search` needs a `find`, except the last".into());
            }
        }
        Ok(Self(steps))
    }
}
