//! What a snippet is, and which call gets the rest, travel as data.

use serde_json::{Value, json};

use crate::support::{Scene, assert_has, messages, texts};

fn shop() -> Scene {
    let long = format!("def beluga():{}\n", "\n    count = count + 1".repeat(300));
    Scene::with_files(&[
        ("bill.py", "class Charge:\n    def settle_up(self):\n        pass\n"),
        (
            "shop.py",
            "def close():\n    '''\n    settle_up() ends it.\n    '''\n    it.settle_up()\n",
        ),
        ("my docs/long.py", &long),
    ])
}

/// One field of each snippet.
fn each(answer: &Value, field: &str) -> Value {
    answer["snippets"].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

fn navigate(scene: &Scene, args: &[&str]) -> Value {
    scene.run(&[args, &["--json"]].concat()).succeeds().json()[0].clone()
}

#[test]
fn any_framework_states_facts_and_an_unmarked_snippet_is_then_a_passage() {
    let snippet = |fact: Value| json!({"path": "a:b", "text": "x", "fact": fact, "holder": "Till"});
    let facts = [json!("definition"), json!("string"), json!(null), json!("runner-up")];
    let order =
        json!({"snippets": facts.map(snippet), "follow_ups": [["more remains", "a b:1-2"]]});
    let answer = Scene::new().ask_probe(&format!("reply {order}"), &[]);
    assert_eq!(each(&answer, "kind"), json!(["definition", "reference", "passage", "runner-up"]));
    assert_eq!(each(&answer, "role"), json!([null, "string", null, null]));
    assert_eq!(each(&answer, "holder"), json!([null, "Till", null, null]));
    assert_has(&messages(&answer), "more remains; go on with `read \"a b:1-2\"`");
}

#[test]
fn a_framework_that_states_nothing_has_no_facts() {
    let order = json!({"snippets": [{"path": "a:b", "text": "x"}]});
    let answer = Scene::new().ask_probe(&format!("reply {order}"), &[]);
    assert_eq!((each(&answer, "kind"), &answer["followUps"]), (json!([null]), &json!(null)));
}

#[test]
fn the_search_marks_the_definition_and_lists_a_call_and_not_a_docstring() {
    let answer = shop().ask("settle_up");
    assert_eq!(each(&answer, "kind"), json!(["definition", "reference"]));
    assert_eq!(each(&answer, "role"), json!([null, "call"]));
    assert_eq!(texts(&answer)[1], "it.settle_up()");
    let missing = "other lines with `settle_up`: 1";
    let expected = json!([{"missing": missing, "command": "references", "target": "settle_up"}]);
    assert_eq!(answer["followUps"], expected);
}

#[test]
fn a_file_is_a_definition_only_if_the_task_names_it() {
    let scene = shop();
    for task in ["bill.py", "bill.py:2", "/srv/app/bill.py"] {
        assert_eq!(each(&scene.ask(task), "kind"), json!(["definition"]), "{task}");
    }
    assert_eq!(scene.ask("how is a charge settled")["snippets"][0]["kind"], "passage");
}

#[test]
fn a_reference_has_its_holder_as_a_fact_and_on_the_page() {
    let scene = shop();
    let answer = navigate(&scene, &["references", "settle_up"]);
    assert_eq!(each(&answer, "reason"), json!(["definition", "call"]));
    assert_eq!(each(&answer, "role"), json!(["definition", "call"]));
    assert_eq!(each(&answer, "holder"), json!(["Charge", "close"]));
    let page = scene.run(&["references", "settle_up"]).succeeds().stdout;
    assert_has(&page, "5 call in close| it.settle_up()");
}

#[test]
fn each_hint_is_a_call_that_works() {
    let scene = shop();
    for (args, command, target) in [
        (&["read", "beluga", "--max-bytes", "2213"][..], "read", "my docs/long.py:102-301"),
        (&["read", "my docs"], "outline", "my docs"),
        (&["read", "count"], "references", "count"),
        (&["references", "my docs/long.py"], "outline", "my docs/long.py"),
        (&["context", "my docs/long.py"], "read", "my docs/long.py"),
    ] {
        let follow_up = &navigate(&scene, args)["followUps"][0];
        assert_eq!([&follow_up["command"], &follow_up["target"]], [command, target], "{args:?}");
        assert!(!texts(&navigate(&scene, &[command, target])).is_empty(), "{args:?}");
    }
}

#[test]
fn a_framework_gets_the_words_and_the_reading_of_the_search() {
    let outcomes = Scene::new().probe(&["words The lateFees", "classify `Charge.settle()`"]);
    assert_has(&outcomes[0], "the the filler");
    assert_has(&outcomes[0], "fees fee");
    assert_has(&outcomes[1], "name: Some(\"Charge.settle\")");
}
