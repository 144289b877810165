//! `proagent mcp --server`: one instance for a whole connection.

use serde_json::{Value, json};

use crate::support::mcp::Client;
use crate::support::workshop::names_of;
use crate::support::{Scene, assert_has};

fn connect(scene: &Scene, flags: &[&str]) -> Client {
    Client::start(scene, &[&["--server", "workshop"], flags].concat())
}

fn tools(client: &mut Client) -> Vec<String> {
    names_of(&client.request("tools/list", json!({}))["result"])
}

fn count(client: &mut Client) -> String {
    client.call("count", json!({})).unwrap()
}

fn raw_call(client: &mut Client, tool: &str) -> Value {
    client.request("tools/call", json!({"name": tool}))
}

#[test]
fn an_agent_gets_the_servers_own_tools_and_results() {
    let scene = Scene::with_workshop(&["--tool", "rich", "--tool", "reject"]);
    let mut client = Client::spawn(&scene, &["--server", "workshop"]);
    assert_eq!(client.initialize()["instructions"], "Wear goggles.");
    assert_eq!(
        client.request("tools/list", json!({}))["result"],
        scene.run_line("call workshop --json").json()
    );
    assert_eq!(
        raw_call(&mut client, "rich")["result"],
        scene.run_line("call workshop rich --json").json()
    );
    assert_eq!(
        raw_call(&mut client, "reject")["error"],
        json!({"code": -32042, "message": "not today"})
    );
    assert_eq!(raw_call(&mut client, "echo")["error"]["code"], -32602);
    scene.run_line("mcp --server nothing").fails_with("no framework `nothing`");
}

#[test]
fn one_instance_keeps_its_state_and_sees_the_current_files() {
    let scene = Scene::with_workshop(&[]);
    let mut client = connect(&scene, &[]);
    let read = |client: &mut Client, path| client.call("read", json!({"path": path}));
    scene.write("notes.md", "first");
    assert_eq!(
        (count(&mut client), read(&mut client, "notes.md").unwrap()),
        ("1".into(), "first".into())
    );
    assert!(read(&mut client, "new/a.md").is_err());

    scene.write("notes.md", "second");
    scene.write("new/a.md", "made later");
    assert_eq!(read(&mut client, "notes.md").unwrap(), "second");
    assert_eq!(read(&mut client, "new/a.md").unwrap(), "made later");
    assert_eq!(count(&mut client), "2");

    // It might remember what is now hidden.
    scene.write(".proagentignore", "notes.md\n");
    assert!(read(&mut client, "notes.md").is_err());
    assert_eq!(count(&mut client), "1");
}

#[test]
fn a_crash_or_a_limit_costs_one_call() {
    let scene = Scene::with_workshop(&[]);
    let mut client = connect(&scene, &["--fuel", "2e9"]);
    for (tool, cause) in [("crash", "the boiler burst"), ("spin", "used all its fuel")] {
        assert_eq!(count(&mut client), "1");
        assert_has(&client.call(tool, json!({})).unwrap_err(), cause);
    }
    assert_eq!(count(&mut client), "1");
}

#[test]
fn progress_is_passed_on_and_a_cancelled_call_keeps_its_instance() {
    let scene = Scene::with_workshop(&[]);
    let mut client = connect(&scene, &[]);
    let id =
        client.begin("tools/call", json!({"name": "slow", "_meta": {"progressToken": "mine"}}));
    let first =
        json!({"progressToken": "mine", "progress": 1.0, "total": 1000.0, "message": "step 1"});
    assert_eq!(client.next_reply()["params"], first);
    assert_eq!(tools(&mut client)[0], "echo");
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    assert_eq!(client.call("cancelled", json!({})).unwrap(), "1");
}

#[test]
fn a_cancelled_call_that_never_yields_is_ended() {
    let scene = Scene::with_workshop(&[]);
    let mut client = connect(&scene, &["--fuel", "1e15", "--timeout", "9999"]);
    let id = client.begin("tools/call", json!({"name": "spin"}));
    tools(&mut client);
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    assert_eq!(count(&mut client), "1");
}

#[test]
fn a_tool_that_appears_later_is_withheld() {
    let scene = Scene::with_workshop(&[]);
    let mut client = connect(&scene, &[]);
    let before = tools(&mut client);
    client.call("grow", json!({})).unwrap();
    assert_has(&raw_call(&mut client, "newcomer")["error"].to_string(), "withheld");
    assert_eq!(tools(&mut client), before);
}

#[test]
fn accepting_and_revoking_take_effect_while_it_runs() {
    let scene = Scene::with_workshop(&[]);
    scene.run_line("init --revoke workshop").succeeds();
    let mut client = Client::spawn(&scene, &["--server", "workshop"]);
    assert!(!client.initialize().to_string().contains("goggles"));
    assert_eq!(tools(&mut client), [""; 0]);

    scene.run_line("init").succeeds();
    assert_eq!(client.next_reply()["method"], "notifications/tools/list_changed");
    assert_eq!(count(&mut client), "1");
    scene.run_line("init --revoke workshop").succeeds();
    assert_has(&client.call("count", json!({})).unwrap_err(), "only the user can change that");
}

#[test]
fn the_host_answers_a_servers_requests_itself() {
    let scene = Scene::with_workshop(&[]);
    let mut client = connect(&scene, &[]);
    client.folders = vec![scene.base.clone()];
    let mut ask = |method| client.call("ask", json!({"method": method})).unwrap();
    assert_has(&ask("roots/list"), url::Url::from_file_path(&scene.root).unwrap().as_str());
    assert_has(&ask("sampling/createMessage"), "-32601");
    assert_has(&ask("elicitation/create"), "-32601");
}
