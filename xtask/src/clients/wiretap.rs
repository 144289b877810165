//! A copy of what the MCP server tells a client. Checks compare it with what the model is shown,
//! so the server's wording is free to change, and to differ between clients.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use super::scene::Scene;

const FILE: &str = "replies.jsonl";

pub struct Wiretap(PathBuf);

impl Wiretap {
    pub fn attach(scene: &Scene) -> Result<Self> {
        scene.replace_proagent(&format!(
            r#"[ "$1" = mcp ] || exec "$real" "$@"
"$real" "$@" | tee -a "$HOME/{FILE}""#
        ))?;
        Ok(Self(scene.folders.home().join(FILE)))
    }

    pub fn instructions(&self) -> Result<String> {
        text(&self.result("instructions")?)
    }

    pub fn descriptions(&self) -> Result<Vec<String>> {
        let tools = self.result("tools")?;
        let tools = tools.as_array().filter(|tools| !tools.is_empty());
        tools
            .context("the server has no tools")?
            .iter()
            .map(|it| text(&it["description"]))
            .collect()
    }

    /// The text of the first tool call's result.
    pub fn answer(&self) -> Result<String> {
        text(&self.result("content")?[0]["text"])
    }

    /// This field of the first result that has it.
    fn result(&self, field: &str) -> Result<Value> {
        let lines = fs::read_to_string(&self.0).context("the server was never started")?;
        let mut replies = lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let found = replies.find_map(|reply| reply["result"].get(field).cloned());
        found.with_context(|| format!("the server sent no `{field}`"))
    }
}

/// Empty text is refused, because every request would seem to contain it.
fn text(value: &Value) -> Result<String> {
    let text = value.as_str().map(str::trim).filter(|text| !text.is_empty());
    Ok(text.context("the server sent no text")?.into())
}
