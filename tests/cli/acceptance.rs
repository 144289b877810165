//! A plugin answers prompts only with the code that this user has accepted.

use serde_json::{Value, json};

use crate::support::guests::{RUNBOOKS, bytes, probe_with};
use crate::support::servers::Server;
use crate::support::{Scene, assert_has, wait_until};

fn saying(words: &str) -> String {
    format!(
        "export default {{ name: 'wiki', retrieve: () => ({{ snippets: [{{ path: 'wiki:page', text: {words}, confidence: 0.9 }}] }}) }};"
    )
}

fn shop() -> Scene {
    Scene::with_files(&[("billing.py", "def settle_invoice(total):\n    return round(total)\n")])
        .in_git()
}

/// The hook's reply to the first prompt of a conversation.
fn reply(scene: &Scene) -> Value {
    let session = fastrand::u64(..).to_string();
    let prompt = "Why does `settle_invoice` round down?";
    let event =
        json!({"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": prompt});
    scene.run_with_input(&["hook", "claude"], event.to_string()).json()
}

/// Every reply until one has `part`. On a busy machine the hook may stay silent.
fn replies_until(scene: &Scene, part: &str) -> String {
    let mut all = String::new();
    wait_until(|| {
        all += &reply(scene).to_string();
        all.contains(part)
    });
    all
}

fn is_accepted(scene: &Scene) -> bool {
    !scene.run_line("install claude --on-prompt").succeeds().stderr.contains("not put to")
}

#[test]
fn changed_code_is_silent_and_the_user_is_told_once_how_to_accept_it() {
    let scene = shop();
    scene.write("wiki.mjs", saying("'First words'"));
    scene.run_line("init --context-framework ./wiki.mjs").succeeds();
    replies_until(&scene, "First words");

    scene.write("wiki.mjs", saying("'Second words'"));
    let command = "proagent init --context-framework ./wiki.mjs";
    let mut replies = replies_until(&scene, command);
    assert_has(&replies, "systemMessage");
    replies += &replies_until(&scene, "round(total)");
    assert!(replies.matches(command).count() == 1 && !replies.contains("words"), "{replies}");

    scene.run_line(command.trim_start_matches("proagent ")).succeeds();
    replies_until(&scene, "Second words");
}

#[test]
fn all_that_a_script_imports_counts_and_nothing_else_does() {
    let scene = shop();
    let imports =
        "import { a } from './lib/a.js'; import b from 'b'; const c = () => import('#c');";
    let code = [
        ("tools/wiki.ts", &*format!("{imports}\n{}", saying("a + b"))),
        ("tools/lib/a.ts", "export { a } from '../deep.mjs';"),
        ("tools/deep.mjs", "export const a = 'a';"),
        ("tools/c.mjs", ""),
        ("node_modules/b/index.js", "module.exports = require('./more');"),
        ("node_modules/b/more.js", "module.exports = 'b';"),
    ];
    code.iter().for_each(|(path, text)| scene.write(path, text));
    scene.write("package.json", r##"{"type": "module", "imports": {"#c": "./tools/c.mjs"}}"##);
    scene.write("node_modules/b/package.json", "{}");
    scene.run_line("init --context-framework ./tools/wiki.ts").succeeds();
    scene.write("tools/other.mjs", "");
    scene.write("billing.py", "");
    for (path, text) in code {
        assert!(is_accepted(&scene), "{path}");
        scene.write(path, format!("{text}\n"));
        assert!(!is_accepted(&scene), "{path}");
        scene.write(path, text);
    }
}

#[test]
fn a_folders_modules_a_components_data_and_a_plugin_outside_count_too() {
    let cases = [
        ("./wiki", "wiki/pages/loaded-by-a-computed-name.mjs"),
        ("./runbooks.wasm", "runbooks.data/notes.txt"),
        ("../wiki.mjs", "../wiki.mjs"),
    ];
    for (spec, changed) in cases {
        let scene = shop();
        scene.write("runbooks.wasm", bytes(RUNBOOKS));
        for path in ["wiki/index.mjs", changed] {
            scene.write(path, saying("'First'"));
        }
        scene.run(&["init", "--context-framework", spec]).succeeds();
        assert!(is_accepted(&scene), "{spec}");
        scene.write(changed, saying("'Second'"));
        assert!(!is_accepted(&scene), "{spec}");
        scene.run_line("init").succeeds();
        assert!(is_accepted(&scene), "{spec}");
    }
}

#[test]
fn a_pin_that_a_colleague_moves_is_not_accepted_or_fetched_and_one_that_this_user_moves_is() {
    let theirs = shop();
    let mine = shop();
    theirs.publish("plugin.wasm", bytes(RUNBOOKS));
    let server = Server::daemon(&theirs);
    let url = format!("{}/team/plugins", server.url);
    theirs.run(&["init", "--context-framework", &url]).succeeds();
    mine.write("proagent.toml", theirs.read("proagent.toml"));
    mine.run_line("init").succeeds();
    assert!(is_accepted(&mine));

    theirs.publish("plugin.wasm", probe_with("name", "runbooks"));
    theirs.run_line("plugin update").succeeds();
    assert!(is_accepted(&theirs));
    mine.write("proagent.toml", theirs.read("proagent.toml"));
    let connections = server.connections();
    replies_until(&mine, "round(total)");
    assert!(!is_accepted(&mine) && server.connections() == connections);
}

#[test]
fn an_accepted_framework_that_states_facts_is_asked_about_each_name() {
    let looking_up = |kind: &str| {
        format!(
            "export default {{ name: 'index', retrieve: ({{ task }}) => ({{ snippets: task !== 'settle_invoice' ? [] :
                [{{ path: 'index:entry', text: 'Kept in the ledger', confidence: 0.9, {kind} }}] }}) }};"
        )
    };
    let scene = shop();
    scene.write("index.mjs", looking_up(""));
    scene.run_line("init --context-framework ./index.mjs").succeeds();
    scene.run_line("cache warm").succeeds();
    assert!(!replies_until(&scene, "round(total)").contains("ledger"));
    scene.write("index.mjs", looking_up("kind: 'definition'"));
    scene.run_line("init").succeeds();
    replies_until(&scene, "Kept in the ledger");
}
