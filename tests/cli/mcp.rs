//! `proagent mcp`. `tests/mcp-client` drives it with the official client too.

use serde_json::json;

use crate::support::guests::{PROBE, RUNBOOKS, bytes, probe_with};
use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, files_below, wait_until};

/// Says how many queries its instance has answered, and what it read in `discover`.
const COUNTER: &str = r#"
import fs from "node:fs";
import { word } from "./word.mjs";
let calls = 0, note;
console.log("loaded");
export default {
  discover() { note = fs.readFileSync("notes/a.txt", "utf8"); },
  retrieve({ task }) {
    console.log("asked");
    const late = fs.existsSync(task) ? fs.readFileSync(task, "utf8") : "absent";
    return { snippets: [{ path: "count:er", text: `call ${++calls}: ${word} ${note} ${late}` }] };
  },
};"#;

fn counter() -> (Scene, Client) {
    let scene = Scene::with_files(&[
        ("counter.mjs", COUNTER),
        ("word.mjs", "export const word = 'old';"),
        ("notes/a.txt", "one"),
        ("other/b.txt", "private"),
        ("proagent.toml", "[[framework]]\nspec = './counter.mjs'"),
    ])
    .in_git();
    let client = Client::start(&scene, &[]);
    (scene, client)
}

/// Files that were changed a moment ago could change again unseen, so an instance is not yet kept.
fn warm_up(client: &mut Client) {
    wait_until(|| client.ask("x").contains("call 2:"));
}

#[test]
fn connecting_warms_the_project_and_the_tools_explain_themselves() {
    let scene = Scene::with_files(&[("a.rs", "fn walrus() {}")]).in_git().with_own_cache();
    let mut client = Client::spawn(&scene, &[]);
    assert_has(client.initialize()["instructions"].as_str().unwrap(), "`context`");
    let tools = client.request("tools/list", json!({}))["result"]["tools"].clone();
    let last = tools.as_array().unwrap().last().unwrap();
    assert_eq!([&tools[0]["name"], &last["name"]], ["context", "frameworks"]);
    assert_eq!(tools[0]["annotations"]["readOnlyHint"], true);
    assert!(tools.to_string().len() <= 8000, "{}", tools.to_string().len());
    for tool in tools.as_array().unwrap() {
        assert_has(tool["description"].as_str().unwrap(), "refer it to");
    }
    wait_until(|| {
        files_below(&scene.cache())
            .iter()
            .any(|it| it.to_string_lossy().replace('\\', "/").contains("index/manifest"))
    });
    assert_has(&client.ask("walrus"), "a.rs:1  97%  defines walrus | fn walrus() {}");
}

#[test]
fn an_instance_is_kept_until_something_that_it_read_changes() {
    let (scene, mut client) = counter();
    warm_up(&mut client);
    assert_has(&client.ask("x"), "call 3: old one");
    scene.write("notes/a.txt", "two");
    assert_has(&client.ask("x"), "call 1: old two");
    warm_up(&mut client);
    scene.write("word.mjs", "export const word = 'new';");
    assert_has(&client.ask("x"), "call 1: new two");
    warm_up(&mut client);
    scene.write(".git/info/exclude", "a.txt");
    assert_has(&client.ask("x"), "plugin-error");
}

#[test]
fn a_kept_instance_obeys_rules_that_came_after_it() {
    let (scene, mut client) = counter();
    warm_up(&mut client);
    scene.write(".git/info/exclude", "b.txt");
    assert_has(&client.ask("other/b.txt"), "one absent");
}

#[test]
fn every_edit_is_seen_at_once() {
    let scene = Scene::with_files(&[("a.txt", "walrus 000")]).in_git();
    scene.commit(".", "first");
    let mut client = Client::start(&scene, &[]);
    for round in 0..30 {
        scene.write("a.txt", format!("walrus word{round:03}"));
        assert_has(&client.ask(&format!("word{round:03}")), &format!("| walrus word{round:03}"));
    }
    scene.git("switch --create side");
    scene.git("mv a.txt b.txt");
    scene.commit(".", "moved");
    assert_has(&client.ask("walrus"), "b.txt:1");
    let history = json!({"task": "moved", "frameworks": ["git"]});
    assert_has(&client.context(history.clone()).unwrap(), "git:commit:");
    scene.git("switch main");
    assert_has(&client.ask("walrus"), "a.txt:1");
    assert_has(&client.context(history).unwrap(), "no commit matches");
}

#[test]
fn a_rebuilt_plugin_and_new_settings_are_picked_up_and_a_trap_is_survived() {
    let scene = Scene::with_files(&[("proagent.toml", "[[framework]]\nspec = './p.wasm'")]);
    scene.write("p.wasm", bytes(PROBE));
    let mut client = Client::start(&scene, &[]);
    assert_has(&client.ask("settings"), "probe: 1 snippet");
    assert_has(&client.ask("panic oops"), "trap: ");
    scene.write("proagent.toml", "[[framework]]\nspec = './p.wasm'\nsettings.size = 7");
    assert_has(&client.ask("settings"), r#"{"size":7}"#);
    scene.write("p.wasm", probe_with("name", "rebuilt"));
    let by_name = json!({"task": "settings", "frameworks": ["rebuilt"]});
    assert_has(&client.context(by_name).unwrap(), "rebuilt: 1 snippet");
    scene.write("proagent.toml", "[[framework");
    assert_has(&client.context(json!({"task": "x"})).unwrap_err(), "line 1");
}

#[test]
fn a_models_arguments_load_nothing_and_widen_nothing() {
    let mut scene = Scene::with_files(&[(".env", "walrus"), ("../outside/a.txt", "walrus")]);
    scene.write("p.wasm", bytes(RUNBOOKS));
    scene.write(
        "node_modules/proagent-context-wiki/index.mjs",
        "export default { retrieve: () => [] }",
    );
    let commit = "0".repeat(40);
    let sha256 = "0".repeat(64);
    let listed = format!(
        "[[framework]]\nname = 'ops'\norigin = 'optional'\nversion = '1'\ndescription = 'x'\n\
         capabilities = []\nspec = 'file:///missing'\ncommit = '{commit}'\nsha256 = '{sha256}'"
    );
    scene.write("../registry.toml", listed);
    scene.set("PROAGENT_REGISTRY", scene.base.join("registry.toml"));
    let mut client = Client::start(&scene, &[]);
    for spec in ["./p.wasm", "p.wasm", "wiki", "ops", "file:///missing"] {
        let refusal = client.context(json!({"task": "walrus", "frameworks": [spec]})).unwrap_err();
        assert_has(&refusal, "give one of: filesystem, git");
    }
    assert_has(
        &client.context(json!({"task": "walrus", "scopes": ["../outside"]})).unwrap_err(),
        "outside the project",
    );
    let text = client.context(json!({"task": "walrus", "root": ".."})).unwrap();
    assert_has(&text, "0 snippets");
    assert_has(&text, "had no effect: `root`");
    assert_has(
        &client.context(json!({"task": "x", "capability": "relationships"})).unwrap(),
        "that do: git",
    );
    assert_has(
        &client.context(json!({"task": "walrus", "scopes": [".env"]})).unwrap(),
        "0 snippets",
    );
}

#[test]
fn the_server_follows_the_client_into_a_worktree_unless_given_a_root() {
    let scene = Scene::with_files(&[("a.txt", "walrus at home")]).in_git();
    scene.commit(".", "first");
    scene.git("worktree add trees/größe");
    scene.write("trees/größe/a.txt", "walrus away");
    for (flags, expected) in [(&[][..], "walrus away"), (&["--root", "."], "walrus at home")] {
        let mut client = Client::start(&scene, flags);
        assert_has(&client.ask("walrus"), "walrus at home");
        client.folders = vec![scene.root.join("trees/größe")];
        assert_has(&client.ask("walrus"), expected);
    }
}

#[test]
fn a_server_that_started_in_a_worktree_follows_the_client_out_of_it() {
    let mut scene = Scene::with_files(&[("a.txt", "walrus at home")]).in_git();
    scene.commit(".", "first");
    scene.git("worktree add trees/x");
    scene.write("trees/x/a.txt", "walrus away");
    let main = scene.root.clone();
    scene.root.push("trees/x");
    let mut client = Client::start(&scene, &[]);
    client.folders = vec![main];
    assert_has(&client.ask("walrus"), "walrus at home");
}

#[test]
fn what_a_plugin_read_of_the_history_does_not_outlive_a_new_rule() {
    let scene = Scene::with_files(&[("old.log", "")]).in_git();
    scene.commit(".", "first");
    scene.git("rm old.log");
    scene.use_probe(&bytes(PROBE), "log");
    let mut client = Client::start(&scene, &[]);
    let mut ask = || client.context(json!({"task": "roots", "frameworks": ["probe"]})).unwrap();
    (0..20).for_each(|_| assert_has(&ask(), "old.log"));
    scene.write(".git/info/exclude", "*.log");
    assert!(!ask().contains("old.log"));
}

#[test]
fn the_home_folder_is_never_walked() {
    let mut scene = Scene::new().with_own_cache();
    scene.root = scene.base.join("home");
    assert_has(&Client::start(&scene, &[]).context(json!({"task": "x"})).unwrap_err(), "`--root`");
    assert!(!scene.cache().exists());
}

#[test]
fn a_call_that_preparation_holds_up_asks_to_be_repeated_and_the_work_goes_on() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]).with_own_cache();
    scene.ask("walrus");
    let is_lock = |file: &std::path::PathBuf| file.ends_with("index/lock");
    let lock = std::fs::File::open(files_below(&scene.cache()).into_iter().find(is_lock).unwrap());
    let lock = lock.and_then(|file| file.lock().map(|()| file)).unwrap();
    let mut client = Client::start(&scene, &["--wait", "0.05"]);
    wait_until(|| client.ask("walrus").contains("another process to finish indexing"));
    assert_has(&client.ask("walrus"), "The work goes on, so repeat");
    drop(lock);
    wait_until(|| client.ask("walrus").contains("| walrus"));
}

#[test]
fn endless_calls_can_be_overtaken_and_cancelled_and_do_not_keep_the_server_alive() {
    let scene = Scene::new();
    scene.use_probe(&bytes(PROBE), "");
    let mut client =
        Client::start(&scene, &["--timeout", "1e6", "--fuel", "1e18", "--wait", "1e6"]);
    // These are more than may run at once, so a call that went on would starve the later ones.
    for task in ["spin", "sleep"].repeat(10) {
        let id = client.begin_task(task);
        assert_has(&client.ask("roots"), "/workspace");
        client.send(json!({"method": "notifications/cancelled", "params": {"requestId": id}}));
    }
    client.begin_task("spin");
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    drop(client.server.stdin.take());
    assert!(client.server.wait().unwrap().success());
}

#[test]
fn a_client_that_never_speaks_ends_the_server_quietly() {
    let outcome = Scene::new().run(&["mcp"]).succeeds();
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("", ""));
}

#[test]
fn servers_that_share_a_cache_all_end_with_the_answer_of_a_cold_one() {
    let scene = Scene::new();
    let mut clients: Vec<_> = (0..4).map(|_| Client::start(&scene, &["--root", "."])).collect();
    for round in 0..3 {
        (0..30).for_each(|it| {
            scene.write(&format!("{it}.txt"), "walrus ".repeat(1 + (it * round) % 7))
        });
        for client in &mut clients {
            client.begin_task("walrus");
        }
        assert!(scene.ask("walrus")["diagnostics"] == json!([]));
        clients.iter_mut().for_each(|it| assert_eq!(it.next_reply()["result"]["isError"], false));
    }
    let scene = scene.with_own_cache();
    let cold = Client::start(&scene, &[]).ask("walrus");
    clients.iter_mut().for_each(|client| assert_eq!(client.ask("walrus"), cold));
}
