//! `plugin check` as a test of answers: its cases and its warnings.

use serde_json::{Value, json};

use crate::support::{Outcome, Scene, assert_has, utf16};

/// It shows the lines 2 to 4 of `a.txt` for any task but `nothing`, whatever the scopes.
const ADAPTER: &str = "export default { retrieve: ({ task }) => task === 'nothing'\n\
    ? { snippets: [], warnings: ['no page fits'] }\n\
    : { snippets: [{ path: 'a.txt', text: '2\\n3\\n4', lines: [2, 4], reason: 'r', confidence: 1, provenance: ['p'] }] } };";

fn project() -> Scene {
    Scene::with_files(&[("a.mjs", ADAPTER), ("a.txt", "1\n2\n3\n4\n5\n6\n7\n8\n")])
}

fn case(query: &str, spans: &[(&str, u32, u32)]) -> String {
    let spans = spans.iter().map(|it| json!({"path": it.0, "first": it.1, "last": it.2}));
    json!({"id": "any", "query": query, "spans": Vec::from_iter(spans)}).to_string()
}

fn check(scene: &Scene, flags: &str) -> (Outcome, Value) {
    let checked = scene.run_line(&format!("plugin check a.mjs --json {flags}"));
    let report = serde_json::from_str(&checked.stdout).unwrap();
    (checked, report)
}

#[test]
fn cases_are_scored_by_the_lines_shown_and_a_miss_fails() {
    let scene = project();
    let cases = [
        case("whole", &[("./a.txt", 3, 4)]),
        case("part", &[("a.txt", 4, 5), ("a.txt", 7, 8)]),
        case("elsewhere", &[("a.txt", 8, 8)]),
        case("nothing", &[("gone.txt", 1, 1)]),
    ];
    scene.write("../cases.jsonl", cases.join("\n"));
    let (checked, report) = check(&scene, "--cases ../cases.jsonl");
    assert_eq!((checked.status, &report["ok"]), (Some(1), &json!(false)));
    assert_has(&checked.stderr, "2 of 4 cases missed");
    let figures = ["fileAt5", "hit", "recall", "lines", "bytes"].map(|it| &report["cases"][it]);
    assert_eq!(figures, [0.75, 0.5, 0.375, 0.3125, 3.75]);
    assert_eq!(report["tasks"], json!(["whole", "part", "elsewhere", "nothing"]));

    let shown =
        scene.run_line("plugin check a.mjs --cases ../cases.jsonl --min-hit 0.5").succeeds();
    for part in [
        "in part  line 2: part\n           - lacks a.txt:7-8\n           - shows a.txt:2-4\n",
        "missed   line 3: elsewhere",
        "`gone.txt` is not a visible file",
        "warning: no page fits",
    ] {
        assert_has(&shown.stdout, part);
    }
    assert!(!shown.stdout.contains("line 1: whole"));
}

#[test]
fn a_file_of_cases_may_be_saved_by_any_editor() {
    let scene = project();
    let text = format!("\r\n{}\r\n\r\n", case("é", &[("a.txt", 1, 2)]));
    for saved in [format!("\u{feff}{text}").into_bytes(), utf16(&text)] {
        scene.write("../cases.jsonl", saved);
        let (checked, report) = check(&scene, "--cases ../cases.jsonl");
        let result = &report["cases"]["results"][0];
        assert_eq!(checked.status, Some(0));
        assert_eq!(json!([result["line"], result["query"], result["lines"]]), json!([2, "é", 0.5]));
    }
}

#[test]
fn a_bad_case_is_refused_by_its_line() {
    let scene = project();
    let good = case("x", &[("a.txt", 1, 2)]);
    for (bad, cause) in [
        ("{\"query\": \"x\"}".to_owned(), "line 2: missing field `spans`"),
        (case("x", &[]), "line 2: `spans` is empty"),
        (case("x", &[("a.txt", 3, 2)]), "line 2: a span's `first`"),
        (case(" ", &[("a.txt", 1, 2)]), "line 2: `query` must have"),
    ] {
        scene.write("../cases.jsonl", format!("{good}\n{bad}"));
        scene.run_line("plugin check a.mjs --cases ../cases.jsonl").fails_with(cause);
    }
    scene.write("../cases.jsonl", "\n");
    scene.run_line("plugin check a.mjs --cases ../cases.jsonl").fails_with("there are none");
    scene.run_line("plugin check a.mjs --cases gone.jsonl").fails_with("gone.jsonl");
}

#[test]
fn an_empty_answer_and_an_ignored_scope_fail_only_a_strict_check() {
    let scene = project();
    for (task, code) in [("nothing", "empty-answer"), ("walrus", "outside-scopes")] {
        let (plain, report) = check(&scene, &format!("--task {task}"));
        assert_eq!((plain.status, &report["warnings"][0]["code"]), (Some(0), &json!(code)));
        let (strict, strict_report) = check(&scene, &format!("--task {task} --strict"));
        assert_eq!((strict.status, &strict_report["rules"]), (Some(1), &report["rules"]));
        assert_has(&strict.stderr, "1 warning, under `--strict`");
    }
    scene.write("b.md", "walrus");
    scene.write("c.md", "walrus");
    scene.run_line("plugin check filesystem --task walrus --strict").succeeds();
}

#[test]
fn the_file_of_cases_is_not_searched() {
    let scene = Scene::with_files(&[("a.txt", "the walrus\nsleeps\n")]);
    scene.write("cases.jsonl", case("where the walrus sleeps", &[("a.txt", 1, 2)]));
    let report = scene.run_line("plugin check filesystem --cases cases.jsonl --json").json();
    assert!(report["ok"] == true && !report.to_string().contains("cases.jsonl"), "{report:#}");
}
