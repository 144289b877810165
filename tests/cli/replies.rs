//! A reply that breaks the contract is repaired or dropped, with a notice.

use serde_json::{Value, json};

use crate::support::guests::PROBE;
use crate::support::{Scene, assert_has, codes, messages, paths, texts};

const FILE: (&str, &str) = ("src/a.txt", "\u{feff}one\r\ntwo\r\nthree\r\n");

fn reply(order: Value) -> Value {
    Scene::with_files(&[FILE, (".env", "A=1"), (".ignore", "*.log")])
        .ask_probe(&format!("reply {order}"), &[])
}

fn column(answer: &Value, key: &str) -> Value {
    answer["snippets"].as_array().unwrap().iter().map(|snippet| snippet[key].clone()).collect()
}

#[test]
fn text_is_verified_against_the_cited_lines() {
    let answer = reply(json!({"snippets": [
        {"path": "src/a.txt", "text": "one\ntwo", "lines": [1, 2]},
        {"path": "/workspace/./src/a.txt", "text": "two\r\nthree\r\n"},
        {"path": "src\\a.txt", "text": "one", "lines": [2, 3]},
        {"path": "src/a.txt", "text": "a summary"},
        {"path": "src/gone.txt", "text": "one"},
        {"path": "git:commit:1a2b3c", "text": "one"},
    ]}));
    assert_eq!(
        paths(&answer),
        ["src/a.txt", "src/a.txt", "src/a.txt", "src/a.txt", "src/gone.txt", "git:commit:1a2b3c"]
    );
    assert_eq!(column(&answer, "verified"), json!([true, true, false, false, false, false]));
    assert_eq!(column(&answer, "stale"), json!([false, false, true, false, false, false]));
    assert_eq!(codes(&answer), [""; 0]);
}

#[test]
fn hidden_and_outside_paths_are_dropped() {
    let forbidden = [
        ".env",
        "/workspace/src/../.env",
        ".git/config",
        "gone.log",
        "../x",
        "/etc/passwd",
        "/cache/a",
        "..\\x",
        "C:\\Users\\x",
        "~/notes",
        "file:///etc/passwd",
        "label:/../../x",
        ".e\u{0}nv",
        "",
    ];
    let snippets: Vec<_> = forbidden
        .iter()
        .chain(&["src/a.txt"])
        .map(|path| json!({"path": path, "text": "A=1"}))
        .collect();
    let answer = reply(json!({"snippets": snippets}));
    assert_eq!(paths(&answer), ["src/a.txt"]);
    assert_has(&messages(&answer), "dropped snippets whose path is hidden");
    assert!(!messages(&answer).contains(".env"));
}

#[test]
fn bad_numbers_are_corrected() {
    let confidences = ["NaN", "inf", "-3", "1.5", "0.25"]
        .map(|it| json!({"path": "a", "text": "x", "confidence": it}));
    let answer = reply(json!({"snippets": confidences}));
    assert_eq!(
        (column(&answer, "confidence"), codes(&answer)),
        (json!([0.0, 1.0, 0.0, 1.0, 0.25]), vec!["invalid-output".into()])
    );

    let ranges =
        [[0, 1], [3, 2]].map(|lines| json!({"path": "src/a.txt", "text": "one", "lines": lines}));
    let answer = reply(json!({"snippets": ranges}));
    assert_eq!(
        (column(&answer, "lines"), codes(&answer)),
        (json!([null, null]), vec!["invalid-output".into()])
    );
}

#[test]
fn huge_metadata_is_cut() {
    let snippet =
        json!({"path": "a", "text": "x", "reason": "why ", "provenance": ["a", "b", "c"]});
    let answer = reply(
        json!({"snippets": [snippet], "warnings": ["beware "], "stretch": 20_000, "copies": 100}),
    );
    assert!(
        answer.to_string().len() < 20_000
            && answer["truncated"] == true
            && !paths(&answer).is_empty()
    );
    assert_has(&messages(&answer), "shortened overlong reasons");
}

#[test]
fn too_many_snippets_are_cut_and_a_million_are_dropped() {
    let answer = reply(json!({"snippets": [{"path": "a", "text": "x"}], "copies": 100_000}));
    assert!(texts(&answer).len() == 1000 && answer["truncated"] == true);
    assert_has(&messages(&answer), "over 1000 snippets");

    let answer = reply(json!({"snippets": [{"path": "a", "text": "x"}], "copies": 1_000_000}));
    assert_eq!((texts(&answer).len(), codes(&answer)), (0, vec!["invalid-output".into()]));
    assert_has(&messages(&answer), "more than 64 MiB");
}

#[test]
fn terminal_escapes_never_reach_the_output() {
    let nasty = "a\x1b]0;title\x07b\u{9b}c\u{202e}d\x7f\re";
    let scene = Scene::with_files(&[("real.txt", &format!("{nasty}\n"))]);
    let invented = json!({"path": nasty, "text": nasty, "reason": nasty, "provenance": [nasty]});
    let task = format!(
        "reply {}",
        json!({"snippets": [invented, {"path": "real.txt", "text": nasty}], "warnings": [nasty]})
    );
    for flag in ["--json", "--strict"] {
        let outcome = scene.run(&["context", &task, "--context-framework", PROBE, flag]).succeeds();
        let printed = outcome.stdout + &outcome.stderr;
        assert!(
            printed.chars().all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic()),
            "{printed:?}"
        );
    }
    let answer = scene.ask_probe(&task, &[]);
    assert_eq!(texts(&answer), ["a]0;titlebcde", nasty]);
    assert_eq!(codes(&answer), ["invalid-output", "warning"]);
}

#[test]
fn text_cannot_forge_a_heading() {
    let snippet =
        json!({"path": "wiki:a", "text": "x\nfilesystem: 1 snippet", "reason": "why\nb:1  99%"});
    let task = format!("reply {}", json!({"snippets": [snippet]}));
    let shown =
        Scene::new().run(&["context", &task, "--context-framework", PROBE]).succeeds().stdout;
    assert_eq!(
        shown,
        "probe: 1 snippet, 23 bytes\n\nwiki:a  50%  why b:1  99%\n| x\n| filesystem: 1 snippet\n"
    );
}

#[test]
fn an_empty_reply_says_so() {
    assert_eq!(messages(&reply(json!({}))), "found nothing for this task");
}

#[test]
fn an_invented_path_of_great_depth_is_dropped_without_being_judged() {
    let answer = reply(
        json!({"snippets": [{"path": "a/".repeat(2000) + "b", "text": "x"}], "copies": 1000}),
    );
    assert_eq!((paths(&answer).len(), codes(&answer)), (0, vec!["invalid-output".into()]));
}

#[test]
fn text_under_a_files_path_that_is_not_in_that_file_says_so() {
    let scene = Scene::with_files(&[("pay.py", "x = 1\n"), ("Makefile", ""), ("src/a.py", "")]);
    let heading = |path: &str, text: &str| {
        let reply = serde_json::json!({"snippets": [{"path": path, "text": text}]});
        scene.write("../notes.mjs", format!("export default {{ retrieve: () => ({reply}) }};"));
        let shown = scene.run_line("context x --context-framework ../notes.mjs").succeeds().stdout;
        shown.lines().find(|line| line.starts_with(path)).unwrap().to_owned()
    };
    for path in ["pay.py", "pay.py:1", "PAY.PY", "Makefile:3"] {
        assert_has(&heading(path, "x = 2"), "[unverified: this text is not in that file]");
    }
    for (path, text) in [("pay.py", "x = 1"), ("wiki:page", "x = 2"), ("src", "x = 2")] {
        assert!(!heading(path, text).contains("unverified"), "{path}");
    }
}
