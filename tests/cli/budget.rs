//! One byte budget for all frameworks together.

use serde_json::json;

use crate::support::guests::{PROBE, bytes, probe_with};
use crate::support::{Scene, assert_has, codes, messages, texts};

#[test]
fn a_reply_over_budget_is_verified_whole_and_then_cut_at_a_line() {
    let scene = Scene::with_files(&[("a.txt", "zero\none\ntwo\nthree\n")]);
    let order = json!({"snippets": [{"path": "a.txt", "text": "one\ntwo\nthree", "lines": [1, 4]}], "copies": 2});
    let answer = scene.ask_probe(&format!("reply {order}"), &["--max-bytes", "9"]);
    assert_eq!(texts(&answer), ["one\ntwo"]);
    assert_eq!(
        [&answer["snippets"][0]["lines"], &answer["snippets"][0]["verified"]],
        [&json!([2, 3]), &json!(true)]
    );
    assert_eq!([&answer["totalBytes"], &answer["truncated"]], [&json!(7), &json!(true)]);
    assert_eq!(codes(&answer), ["invalid-output"]);
}

#[test]
fn frameworks_get_equal_shares_and_what_others_leave() {
    let scene = Scene::with_files(&[("a.txt", "copies")]);
    scene.write("one.wasm", bytes(PROBE));
    scene.write("two.wasm", probe_with("name", "other"));
    let task =
        format!("reply {}", json!({"snippets": [{"path": "b", "text": "数据"}], "copies": 200}));
    let flags = "--max-bytes 1206 --context-framework one.wasm --context-framework filesystem --context-framework two.wasm";
    let totals: Vec<_> =
        scene.ask_all(&task, flags).iter().map(|answer| answer["totalBytes"].clone()).collect();
    assert_eq!(totals, [600, 6, 600]);
}

#[test]
fn a_budget_of_nothing_says_why_the_answer_is_empty() {
    let answer =
        Scene::with_files(&[("a.txt", "walrus")]).ask_all("walrus", "--max-bytes 0").remove(0);
    assert!(texts(&answer).is_empty() && answer["truncated"] == true);
    assert_has(&messages(&answer), "--max-bytes");
}
