//! Runs one case on both sides, checks that they agree, and times them.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::case::Case;
use super::node;
use super::sandbox::Project;
use super::service::{Received, Service};
use crate::figures::median;
use crate::mcp::Connection;

/// An answer takes seconds. This only ends a server that hangs.
const PATIENCE: Duration = Duration::from_secs(120);

/// How much of a log or a value a failure quotes.
const QUOTED_CHARS: usize = 400;

/// What it takes to start a server and get its first answer.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_mib: f64,
}

pub struct Agreement {
    pub tools: usize,
    pub node: Cost,
    pub sandbox: Cost,
}

/// One start of a server.
struct Session {
    tools: Value,
    /// Null if the case has no call.
    answer: Value,
    received: Received,
    cost: Cost,
}

/// An error says how the two differ, or which of them failed.
pub fn compare(case: &Case, project: &Project, rounds: u32) -> Result<Agreement> {
    let service = Service::start(case.mock.replies.clone())?;
    let case = &case.aimed_at(&service.address());
    let under_node = || {
        let command = node::command(case, &project.root(), &project.home())?;
        play(command, case, project, &service).context("under Node")
    };
    let in_sandbox = || play(project.server(case), case, project, &service).context("in proagent");

    let reference = under_node()?;
    let tools = reference.tools.as_array().context("Node lists no tools")?;
    let names = Vec::from_iter(tools.iter().filter_map(|tool| tool["name"].as_str()));
    check_reference(case, &reference, &names)?;
    project.set_up(case, &service.address(), &names)?;
    // The first start of each side fills its caches, and so is not timed.
    check_same(&reference, &in_sandbox()?)?;
    let (mut node, mut sandbox) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        node.push(under_node()?.cost);
        let later = in_sandbox()?;
        check_same(&reference, &later).context("on a later start")?;
        sandbox.push(later.cost);
    }
    if let Some((task, expected)) = case.task.as_ref().zip(case.expect.as_ref()) {
        let answer = project.search(case, &service.address(), task)?;
        ensure!(answer.contains(expected), "its recipe does not find `{expected}`: {answer}");
    }
    Ok(Agreement { tools: names.len(), node: median_cost(&node), sandbox: median_cost(&sandbox) })
}

/// Starts a server, lists its tools and makes the call, as an agent would.
fn play(mut server: Command, case: &Case, project: &Project, service: &Service) -> Result<Session> {
    let log = project.home().join("stderr.log");
    server.stderr(File::create(&log)?);
    let call = case.call.as_ref().map(|call| (&call.tool, call.arguments.to_string()));
    let root = project.root().display().to_string();
    service.take_received();
    let mut talk = || -> Result<Session> {
        let started = Instant::now();
        // proagent announces its root to a server without arguments, and some have more tools then.
        let announced = Some(project.root()).filter(|_| case.args.is_empty());
        let mut connection = Connection::open(&mut server, announced.as_deref(), PATIENCE)?;
        let tools = connection.request("tools/list", json!({}))?["tools"].take();
        let mut answer = Value::Null;
        if let Some((tool, arguments)) = &call {
            let arguments = serde_json::from_str(&arguments.replace("/workspace", &root))?;
            answer = connection.call(tool, &arguments)?;
        }
        let seconds = started.elapsed().as_secs_f64();
        let cost = Cost { seconds, peak_mib: connection.peak_mib()? };
        // A description may name the current folder.
        let tools = serde_json::from_str(&tools.to_string().replace(&root, "/workspace"))?;
        Ok(Session { tools, answer, received: service.take_received(), cost })
    };
    talk().with_context(|| {
        let log = fs::read_to_string(&log).unwrap_or_default();
        let end = &log[log.ceil_char_boundary(log.len().saturating_sub(QUOTED_CHARS))..];
        format!("with stderr ending in {:?}", end.trim())
    })
}

/// Two sides that fail alike would otherwise agree.
fn check_reference(case: &Case, reference: &Session, names: &[&str]) -> Result<()> {
    ensure!(!names.is_empty(), "Node lists no tools");
    for tool in &case.tools {
        ensure!(names.contains(&tool.as_str()), "Node lists no tool `{tool}`");
    }
    if let Some(expected) = &case.expect {
        let answer = reference.answer.to_string();
        ensure!(
            answer.contains(expected) && reference.answer["isError"] != true,
            "Node's answer is an error, or lacks `{expected}`: {answer:.QUOTED_CHARS$}"
        );
    }
    Ok(())
}

fn check_same(node: &Session, sandbox: &Session) -> Result<()> {
    check_equal("tools", &definitions(&node.tools), &definitions(&sandbox.tools))?;
    check_equal("answer", &node.answer, &sandbox.answer)?;
    check_equal("requests", &json!(node.received.requests), &json!(sandbox.received.requests))?;
    ensure!(!sandbox.received.has_placeholder, "the grant left a placeholder in a header");
    Ok(())
}

/// The tools without `execution`, which is about MCP's tasks. proagent offers none, and so leaves it out.
fn definitions(tools: &Value) -> Value {
    let mut tools = tools.clone();
    for tool in tools.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        tool.remove("execution");
    }
    tools
}

/// Names the first place in which they differ.
fn check_equal(place: &str, node: &Value, sandbox: &Value) -> Result<()> {
    if node == sandbox {
        return Ok(());
    }
    if let (Some(ours), Some(theirs)) = (sandbox.as_object(), node.as_object()) {
        for key in theirs.keys().chain(ours.keys()) {
            check_equal(&format!("{place}.{key}"), &node[key], &sandbox[key])?;
        }
    }
    if let (Some(ours), Some(theirs)) = (sandbox.as_array(), node.as_array()) {
        for index in 0..ours.len().max(theirs.len()) {
            check_equal(&format!("{place}[{index}]"), &node[index], &sandbox[index])?;
        }
    }
    let [node, sandbox] = [node, sandbox].map(Value::to_string);
    bail!("`{place}` is {node:.QUOTED_CHARS$} under Node, but {sandbox:.QUOTED_CHARS$} in proagent")
}

fn median_cost(costs: &[Cost]) -> Cost {
    Cost {
        seconds: median(costs.iter().map(|cost| cost.seconds)).unwrap_or_default(),
        peak_mib: median(costs.iter().map(|cost| cost.peak_mib)).unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_named_by_its_place() {
        let node = json!([{"name": "a", "schema": {"type": "object"}}]);
        let difference = |ours| check_equal("tools", &node, &ours).unwrap_err().to_string();
        assert!(check_equal("tools", &node, &node).is_ok());
        assert_eq!(
            difference(json!([{"name": "a", "schema": {}}])),
            r#"`tools[0].schema.type` is "object" under Node, but null in proagent"#
        );
        assert!(difference(json!([node[0], "more"])).starts_with("`tools[1]` is null under Node"));
    }
}
