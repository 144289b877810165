//! The MCP server against what real clients do: new protocols, loose arguments, broken messages,
//! several folders and small limits.

use serde_json::{Value, json};

use crate::support::guests::{PROBE, bytes};
use crate::support::mcp::Client;
use crate::support::{Scene, assert_has};

fn fees() -> Scene {
    Scene::with_files(&[
        ("src/fee.py", "def late_fee():\n    return 2\n"),
        ("old/fee.py", "def late_fee():\n    return 1\n"),
    ])
}

fn text(reply: &Value) -> &str {
    reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}"))
}

#[test]
fn under_the_2026_protocol_there_is_no_handshake_and_folders_come_with_a_repeated_call() {
    let scene = fees();
    scene.write("../other/a.py", "def late_fee():\n    return 'elsewhere'\n");
    let mut client = Client::spawn(&scene, &[]);
    let meta = |capabilities: Value| {
        json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": capabilities,
        })
    };
    let about = client.request("server/discover", json!({"_meta": meta(json!({}))}));
    assert_has(&about["result"]["supportedVersions"].to_string(), r#""2025-11-25","2026-07-28""#);
    let mut call =
        json!({"name": "context", "arguments": {"task": "late_fee"}, "_meta": meta(json!({}))});
    assert_has(text(&client.request("tools/call", call.clone())), "return 2");

    call["_meta"] = meta(json!({"roots": {}}));
    let asking = client.request("tools/call", call.clone())["result"].clone();
    let (key, request) = asking["inputRequests"].as_object().unwrap().iter().next().unwrap();
    assert_eq!(
        (&asking["resultType"], &request["method"]),
        (&json!("input_required"), &json!("roots/list"))
    );
    client.folders = vec![scene.base.join("other")];
    call["inputResponses"] = json!({key: client.roots()});
    assert_has(text(&client.request("tools/call", call)), "elsewhere");
}

#[test]
fn arguments_that_have_one_clear_meaning_are_taken() {
    let scene = fees();
    let mut client = Client::start(&scene, &[]);
    let expected =
        client.context(json!({"task": "late_fee", "scopes": ["src"], "depth": 1})).unwrap();
    assert!(expected.contains("return 2") && !expected.contains("return 1"));
    for arguments in [
        json!({"task": "late_fee", "scopes": "[\"src\"]", "depth": "1", "maxBytes": "16384"}),
        json!({"query": "late_fee", "scope": "src", "depth": 1.0, "wait_for_previous": true}),
        json!({"task": "late_fee", "scopes": "src", "depth": 1, "capability": "", "maxBytes": null}),
        json!({"task": "late_fee", "scopes": "['src']", "depth": 1}),
        json!({"task": "late_fee", "scopes": "['src', \"src\"]", "depth": 1}),
        json!(r#"{"task": "late_fee", "scopes": ["src"], "depth": 1}"#),
    ] {
        assert_eq!(client.context(arguments.clone()).unwrap(), expected, "{arguments}");
    }
    for (name, value) in [("depth", json!("deep")), ("maxBytes", json!(-1)), ("scopes", json!([1]))]
    {
        assert_has(
            &client.context(json!({"task": "x", name: value})).unwrap_err(),
            &format!("bad `{name}`"),
        );
    }
    for nothing in [Value::Null, json!("")] {
        assert_has(&client.call("outline", nothing).unwrap(), "map:parts");
    }
    assert_has(&client.context(json!(r#"{"task": "late_fee \ud83d"}"#)).unwrap(), "def late_fee");
}

#[test]
fn every_request_gets_a_reply() {
    let scene = fees();
    let mut client = Client::start(&scene, &[]);
    let call = |task: &[u8]| {
        let start = br#"{"jsonrpc":"2.0","method":"tools/call","params":{"name":"context","arguments":{"task":""#;
        [start, task, br#""}},"id":7}"#].concat()
    };
    for task in [&br"late_fee \ud83d"[..], b"late_fee \xf0\x9f"] {
        client.send_line(call(task));
        assert_has(text(&client.next_reply()), "def late_fee");
    }
    let deep = format!(r#"{{"jsonrpc":"2.0","id":7,"method":"ping","params":{}"#, "[".repeat(500));
    for line in [
        call(&vec![b'a'; 17 << 20]),
        call(b"a raw\ttab"),
        deep.into(),
        br#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"arguments":3}}"#.into(),
        br#"{"jsonrpc":"2.0","id":7,"method":5}"#.into(),
        br#"{"id":7}"#.into(),
        br#"[{"jsonrpc":"2.0","id":7,"method":"ping"}]"#.into(),
    ] {
        client.send_line(&line);
        let reply = client.next_reply();
        let reply = reply.get(0).unwrap_or(&reply);
        assert!(reply["id"] == 7 && reply["error"]["message"].is_string(), "{reply}");
    }
    client.send_line("not a request");
    let id = client.begin("ping", json!({}));
    assert_eq!(client.next_reply()["id"], id);
}

#[test]
fn a_long_call_reports_progress_and_gets_a_reply_even_when_the_input_ends() {
    let scene = Scene::new();
    scene.use_probe(&bytes(PROBE), "");
    let mut client = Client::start(&scene, &["--timeout", "1e6", "--wait", "1e6"]);
    let call =
        json!({"name": "context", "arguments": {"task": "sleep"}, "_meta": {"progressToken": "t"}});
    let id = client.begin("tools/call", call);
    for count in [1.0, 2.0] {
        let progress = client.next_reply()["params"].clone();
        assert_eq!(
            (&progress["progressToken"], progress["progress"].as_f64()),
            (&json!("t"), Some(count))
        );
    }
    drop(client.server.stdin.take());
    let reply = std::iter::repeat_with(|| client.next_reply()).find(|it| it["id"] == id).unwrap();
    assert_has(text(&reply), "closed before the answer was ready");
}

#[test]
fn each_of_the_clients_folders_is_searched_or_named() {
    let scene = fees();
    scene.write("../api/tax.py", "def add_tax():\n    return late_fee()\n");
    let api = scene.base.join("api");
    let home = scene.base.join("home");
    let mut client = Client::spawn(&scene, &[]);
    client.folders = vec![scene.root.clone(), api.clone(), home.clone(), scene.base.join("gone")];
    client.initialize();

    let found = client.ask("add_tax");
    assert_has(&found, &format!("In `{}`:\nfilesystem: 1 snippet", api.display()));
    assert_has(&found, &format!("nothing was found in `{}`", scene.root.display()));
    assert_has(&found, &format!("`{}` was not searched", home.display()));
    assert_has(&found, "gone` was not searched: it is not a folder");
    let scopes = [api.clone(), scene.root.join("src")];
    let both = client.call("references", json!({"name": "late_fee", "scopes": scopes})).unwrap();
    assert!(
        both.contains("src/fee.py") && both.contains("tax.py") && !both.contains("old/"),
        "{both}"
    );
    let uses = client.call("references", json!({"name": "late_fee"})).unwrap();
    assert!(uses.contains("src/fee.py") && uses.contains("2 call in add_tax"), "{uses}");
    let scoped = client.call("references", json!({"name": "late_fee", "scopes": [api]})).unwrap();
    assert!(!scoped.contains("fee.py") && scoped.contains("tax.py"), "{scoped}");
    for target in ["tax.py".into(), api.join("tax.py")] {
        assert_has(
            &client.call("read", json!({"target": target})).unwrap(),
            "2|     return late_fee()",
        );
    }
}

#[test]
fn a_folder_around_the_project_is_said_to_be_searched_in_part() {
    let scene = fees();
    let mut client = Client::spawn(&scene, &[]);
    client.folders = vec![scene.base.clone()];
    client.initialize();
    assert_has(&client.ask("late_fee"), &format!("only `{}` was searched", scene.root.display()));
}

#[test]
fn the_default_answer_fits_the_client_and_names_the_call_for_the_rest() {
    let scene =
        Scene::with_files(&[("a.py", &format!("def walrus():{}", "\n  tusk()".repeat(4000)))]);
    for (name, limit) in [("Visual Studio Code", 8192), ("copilot-cli", 20_480), ("pi", 20_480)] {
        let mut client = Client::spawn(&scene, &[]);
        client.name = name;
        client.initialize();
        for (tool, arguments, rest) in [
            ("context", json!({"task": "walrus"}), "`read a.py:"),
            ("read", json!({"target": "walrus"}), "`read a.py:"),
            ("references", json!({"name": "tusk"}), "call `references` again"),
        ] {
            let text = client.call(tool, arguments).unwrap();
            assert!((limit / 3..=limit).contains(&text.len()), "{name} {tool}: {}", text.len());
            assert_has(&text, rest);
            assert!(!text.contains("maxBytes"), "{name} {tool}");
        }
        let asked = client.call("read", json!({"target": "walrus", "maxBytes": 50_000})).unwrap();
        assert_has(&asked, "4001|   tusk()");
    }
}
