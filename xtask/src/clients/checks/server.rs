//! A server that runs in the sandbox, and has an entry of its own in the agent's settings.

use anyhow::Result;
use serde_json::json;

use super::Verdicts;
use crate::clients::agents::{SERVER, Step};
use crate::clients::scene::Scene;

const SOURCE: &str = include_str!("../../../../tests/servers/workshop.mjs");
const MANIFEST: &str = r#"{"name": "workshop-mcp", "version": "1.0.0", "bin": "server.mjs"}"#;

const NOTE: &str = "The kiln is lit on market days.";
const SECRET: &str = "amber-lantern-4417";

pub fn sandboxed(scene: &Scene) -> Result<Verdicts> {
    scene.write("tool/package.json", MANIFEST)?;
    scene.write("tool/server.mjs", SOURCE)?;
    scene.write("notes.txt", NOTE)?;
    scene.write(".env", &format!("KILN={SECRET}\n"))?;
    scene.proagent(&[
        "init",
        "--context-framework",
        "./tool",
        "--name",
        SERVER,
        "--tool",
        "read",
    ])?;
    scene.install(&[])?;
    let read = |file: &str| {
        let input = json!({"path": scene.folders.project().join(file)});
        Step::Mcp { server: SERVER, tool: "read", input }
    };
    let shown = scene.play(&[read("notes.txt"), read(".env")])?;
    let is_hidden = shown.first_shows(2, "ENOENT").and_then(|()| shown.never_shows(SECRET));
    Ok(vec![
        ("its tool's answer arrives", shown.first_shows(1, NOTE)),
        ("it cannot read a secret", is_hidden),
    ])
}
