//! Nothing that is slow or stuck keeps the rest of an answer from the user.

use serde_json::json;

use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::web::Web;
use crate::support::{Scene, assert_has, codes, files_below, messages, paths, texts, wait_until};

const BILLING: &str = "def settle_invoice(total):\n    return round(total)\n";

/// With this, no limit on time ends a wait that should not have begun.
const NO_LIMIT: &str = "--timeout 1e6";

#[test]
fn plugins_whose_server_is_silent_hold_up_neither_a_query_nor_a_prompt() {
    let scene = Scene::with_files(&[("billing.py", BILLING)]).in_git();
    let web = Web::http();
    web.set_body(bytes(RUNBOOKS));
    let url = |name: &str| format!("{}/{name}.wasm", web.url);
    scene
        .run(&["init", "--context-framework", &url("a"), "--context-framework", &url("b")])
        .succeeds();
    scene.run_line("cache warm").succeeds();
    // The same accepted code, at addresses that are not in the cache and never answer.
    for file in
        files_below(&scene.base.join("state")).into_iter().chain([scene.root.join("proagent.toml")])
    {
        let text = std::fs::read_to_string(&file).unwrap();
        std::fs::write(
            file,
            text.replace(&format!("{}/", web.url), &format!("{}/silent-", web.url)),
        )
        .unwrap();
    }

    let answers = scene.ask_all("settle_invoice", NO_LIMIT);
    assert_eq!([codes(&answers[0]), codes(&answers[1])], [["timeout"], ["timeout"]]);
    assert_has(&messages(&answers[0]), "`proagent cache warm` fetches it");
    assert_eq!(paths(&answers[2]), ["billing.py"]);
    let listed = scene.run_line(&format!("references settle_invoice {NO_LIMIT}")).succeeds();
    assert_has(&listed.stdout, "def settle_invoice");

    let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": "fix settle_invoice"});
    wait_until(|| {
        scene.run_with_input(&["hook", "claude"], event.to_string()).stdout.contains("round(total)")
    });
}

#[test]
fn locks_that_a_suspended_process_holds_are_passed_by() {
    let scene = Scene::with_files(&[("billing.py", BILLING)]).in_git().with_own_cache();
    scene.commit(".", "Settle");
    scene.run_line("history settle_invoice").succeeds();
    scene.run_line("context settle --context-framework git").succeeds();
    // A suspended process is one that holds a lock and does nothing else.
    let mut held = Vec::new();
    for file in files_below(&scene.cache()) {
        if file.ends_with("lock") {
            let lock = std::fs::File::options().write(true).open(file).unwrap();
            lock.lock().and_then(|()| lock.set_modified(std::time::UNIX_EPOCH)).unwrap();
            held.push(lock);
        } else if file.ends_with("native") {
            std::fs::remove_file(file).unwrap();
        }
    }
    assert!(held.len() > 4);
    scene.write("fees.py", "def late_fee(x):\n    return x\n");
    scene.commit(".", "Penalise");
    assert_has(
        &scene.run_line(&format!("history late_fee {NO_LIMIT}")).succeeds().stdout,
        "Penalise",
    );
}

#[test]
fn a_service_that_runs_out_of_time_gives_what_it_has_and_the_answer_says_so() {
    let plugin = "import { search } from 'proagent:host';
        export default { retrieve() {
            let calls = 0;
            while (search.quotes('settle_invoice').length > 0) calls++;
            return { snippets: [{ path: 'probe:calls', text: calls > 0 ? 'some were whole' : 'none' }] };
        } };";
    let scene = Scene::with_files(&[("billing.py", BILLING), ("../slow.mjs", plugin)]);
    let answer =
        &scene.ask_all("x", "--context-framework ../slow.mjs --timeout 9 --fuel 1000000000000")[0];
    assert_eq!(texts(answer), ["some were whole"], "{answer:#}");
    assert_eq!(answer["truncated"], true);
    assert_has(&messages(answer), "time ran out while the project was being read");
}
