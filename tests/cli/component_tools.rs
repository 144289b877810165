//! Tools that a component exports through the Rust SDK. `tests/guests/toolbox` has them.

use serde_json::{Value, json};

use crate::support::guests::{RUNBOOKS, TOOLBOX, bytes};
use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, texts};

fn with_toolbox() -> Scene {
    let scene = Scene::with_files(&[("a.txt", "one\ntwo\n"), (".env", "KEY=hidden\n")]);
    scene.write("toolbox.wasm", bytes(TOOLBOX));
    let shown = scene.run_line("init --context-framework ./toolbox.wasm --name toolbox").succeeds();
    assert_has(&(shown.stdout + &shown.stderr), "Adds to a running total");
    scene
}

fn connect(scene: &Scene) -> Client {
    Client::start(scene, &["--server", "toolbox"])
}

/// Returns the total, which only this instance knows.
fn add(client: &mut Client, amount: i64) -> Value {
    let reply =
        client.request("tools/call", json!({"name": "add", "arguments": {"amount": amount}}));
    reply["result"]["structuredContent"]["total"].clone()
}

fn begin_with_progress(client: &mut Client, tool: &str, arguments: Value) -> u64 {
    let call = json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": "p"}});
    client.begin("tools/call", call)
}

/// Cancels a call once its first report shows that it is running.
fn cancel_midway(client: &mut Client, tool: &str, arguments: Value) {
    let id = begin_with_progress(client, tool, arguments);
    assert_eq!(client.next_reply()["method"], "notifications/progress");
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
}

#[test]
fn its_tools_are_listed_with_their_schemas_and_it_still_answers_tasks() {
    let scene = with_toolbox();
    let listed = scene.run_line("call toolbox --json").json();
    let names = Vec::from_iter(listed["tools"].as_array().unwrap().iter().map(|it| &it["name"]));
    assert_eq!(names, ["read", "add", "work", "hang", "crash"]);
    assert_eq!(listed["tools"][1]["inputSchema"]["required"], json!(["amount"]));
    assert_eq!(listed["tools"][1]["outputSchema"]["required"], json!(["total"]));

    let greeting = Client::spawn(&scene, &["--server", "toolbox"]).initialize();
    assert_eq!(greeting["instructions"], "Add 0 to see the total.");
    let answers = scene.ask_all("a.txt", "--context-framework toolbox");
    assert_eq!(texts(&answers[0])[0].trim_end(), "one");
}

#[test]
fn a_call_gives_text_or_structured_content() {
    let scene = with_toolbox();
    let text = scene.run_line(r#"call toolbox read {"path":"a.txt"}"#).succeeds().stdout;
    assert_eq!(text.trim_end(), "one\ntwo");
    let result = scene.run_line(r#"call toolbox add {"amount":2} --json"#).json();
    assert_eq!(result["structuredContent"], json!({"total": 2}));
    assert_eq!(result["content"], json!([{"type": "text", "text": r#"{"total":2}"#}]));
}

#[test]
fn one_instance_outlives_errors_and_sees_the_current_files() {
    let scene = with_toolbox();
    let mut client = connect(&scene);
    assert_eq!(add(&mut client, 2), 2);
    assert_eq!(client.call("add", json!({})), Err("the argument `amount` is missing".into()));
    assert!(client.call("read", json!({"path": ".env"})).is_err());
    assert_eq!(client.call("read", json!({"path": "a.txt"})), Ok("one\ntwo\n".into()));
    scene.write("a.txt", "three\n");
    assert_eq!(client.call("read", json!({"path": "a.txt"})), Ok("three\n".into()));
    assert_eq!(add(&mut client, 3), 5);
}

#[test]
fn progress_reaches_the_agent_before_the_result() {
    let scene = with_toolbox();
    let mut client = connect(&scene);
    let id = begin_with_progress(&mut client, "work", json!({"steps": 2}));
    for step in [1.0, 2.0] {
        let report = &client.next_reply()["params"];
        assert_eq!(
            (report["progress"].as_f64(), report["total"].as_f64()),
            (Some(step), Some(2.0))
        );
        assert_eq!(report["message"], format!("step {step}"));
    }
    assert_eq!(client.next_reply()["id"], id);
}

#[test]
fn a_crash_fails_its_call_and_the_next_gets_a_new_instance() {
    let scene = with_toolbox();
    let mut client = connect(&scene);
    assert_eq!(add(&mut client, 2), 2);
    assert_has(&client.call("crash", json!({})).unwrap_err(), "the toolbox fell over");
    assert_eq!(add(&mut client, 3), 3);
}

#[test]
fn a_cancelled_call_keeps_its_instance_only_if_it_returns() {
    let scene = with_toolbox();
    let mut client = connect(&scene);
    assert_eq!(add(&mut client, 2), 2);
    cancel_midway(&mut client, "work", json!({"steps": 1_000_000}));
    assert_eq!(add(&mut client, 3), 5);
    cancel_midway(&mut client, "hang", json!({}));
    assert_eq!(add(&mut client, 3), 3);
}

#[test]
fn a_plugin_without_tools_does_not_export_them() {
    let scene = Scene::new();
    scene.write("runbooks.wasm", bytes(RUNBOOKS));
    scene.run_line("init --context-framework ./runbooks.wasm --name runbooks").succeeds();
    scene.run_line("call runbooks").fails_with("no tools");
}
