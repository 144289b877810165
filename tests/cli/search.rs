//! What the default framework finds, and how it shows it.

use serde_json::Value;

use crate::support::{Scene, messages, paths, texts};

fn confidence(answer: &Value) -> f64 {
    answer["snippets"][0]["confidence"].as_f64().unwrap()
}

#[test]
fn a_snippet_is_the_whole_function_that_matches() {
    let function = "/// Doubles the wait.\nfn next_backoff(wait: u32) -> u32 {\n    let doubled = wait * 2;\n\n    doubled\n}";
    let filler = "fn other() {\n    work();\n}\n\n".repeat(100);
    let answer = Scene::with_files(&[("retry.rs", &format!("{filler}{function}\n\n{filler}"))])
        .ask("backoff");
    assert_eq!(texts(&answer), [function]);
    assert_eq!(answer["snippets"][0]["lines"], serde_json::json!([401, 406]));
    assert_eq!(answer["snippets"][0]["reason"], "matched: backoff");
}

#[test]
fn a_definition_comes_before_its_uses_tests_docs_and_copies() {
    let uses = "settle_invoice(a)\n".repeat(8);
    let definition = "def settle_invoice(invoice):\n    return invoice.total\n";
    let minified = format!("function settleInvoice(){{}};{}", "settleInvoice();".repeat(500));
    let files = [
        ("app/caller.py", &*uses),
        ("app/ledger.py", definition),
        ("tests/test_ledger.py", &uses),
        ("docs/billing.md", &uses),
        ("static/app.js", &minified),
        ("vendor/ledger.py", definition),
    ];
    let scene = Scene::with_files(&files);
    assert_eq!(paths(&scene.ask("where do we settle invoice"))[0], "app/ledger.py");
    for spelling in ["settle_invoice", "settleInvoice"] {
        assert_eq!(
            paths(&scene.ask(spelling))[..2],
            ["app/ledger.py", "app/caller.py"],
            "{spelling}"
        );
    }
    // A weakness: words that do not spell the name earn nothing for its definition, so the many
    // uses win.
    assert_eq!(
        paths(&scene.ask("how are invoices settled"))[..2],
        ["app/caller.py", "app/ledger.py"]
    );
    assert_eq!(scene.ask("settle_invoice")["snippets"][0]["reason"], "defines settle_invoice");
}

#[test]
fn a_traceback_leads_to_the_file_that_it_names() {
    let code = "def load(rows):\n    return rows[0]\n";
    let scene = Scene::with_files(&[("shop/a/reader.py", code), ("shop/b/reader.py", code)]);
    let report =
        "Crash on empty input\n  File \"/opt/env/shop/b/reader.py\", line 2, in load\nIndexError";
    assert_eq!(paths(&scene.ask(report))[0], "shop/b/reader.py");
}

#[test]
fn words_in_any_script_are_found() {
    let files = [
        ("docs/ops.md", "数据库连接失败时自动重试"),
        ("docs/ja.md", "請求書を毎月発行します"),
        ("docs/other.md", "失去连续的书"),
        ("docs/ko.md", "데이터베이스를 연결합니다"),
        ("docs/ru.md", "Повторная ОТПРАВКА писем"),
        ("docs/fr.md", "Le café"),
    ];
    let scene = Scene::with_files(&files);
    let cases = [
        ("连接失败", "ops"),
        ("請求書", "ja"),
        ("库", "ops"),
        ("데이터베이스", "ko"),
        ("отправка", "ru"),
        ("cafe", "fr"),
    ];
    for (task, file) in cases {
        assert_eq!(paths(&scene.ask(task)), [format!("docs/{file}.md")], "{task}");
    }
}

#[test]
fn a_task_is_never_query_syntax() {
    let files = [
        ("a.go", "x := map[string]any{}"),
        ("b.rs", "Pool::get()"),
        ("c.md", "title: half"),
        ("d.sh", "retry -v"),
    ];
    let scene = Scene::with_files(&files);
    let tasks = ["map[string]any{}", "why does Pool::get( fail?", "title:\"half", "NOT retry -v"];
    for (task, (file, _)) in tasks.into_iter().zip(files) {
        assert_eq!(paths(&scene.ask(task)), [file]);
    }
}

#[test]
fn confidence_falls_with_the_match_and_no_match_says_so() {
    let scene =
        Scene::with_files(&[("a.py", "def rotate_keys():\n    pass"), ("b.py", "print(1)")]);
    let strong = scene.ask("rotate keys");
    let weak = scene.ask("rotate the hydraulic telescope mirror");
    assert!(confidence(&strong) > 0.8 && confidence(&weak) < 0.3, "{strong:#} {weak:#}");
    for task in ["zeppelin mooring", "?!"] {
        assert_eq!(
            (paths(&scene.ask(task)).len(), messages(&scene.ask(task))),
            (0, "no file matches the task".into())
        );
    }
}

#[test]
fn a_question_quotes_a_few_files_names_more_and_depth_widens_both() {
    let scene = Scene::new();
    let function = format!("def feed():\n{}", "    walrus_count = walrus_count + 1\n".repeat(18));
    (0..25).for_each(|number| scene.write(&format!("f{number:02}.py"), &function));
    let tight = scene.ask("count each walrus");
    let passages = texts(&tight).iter().filter(|text| text.contains('\n')).count();
    assert!(paths(&tight).len() == passages + 14 && (3..10).contains(&passages), "{tight:#}");
    assert!(paths(&scene.ask_all("count each walrus", "--depth 1")[0]).len() == 25);
}

#[test]
fn an_abbreviated_name_lifts_a_file_that_matches_but_finds_none() {
    let text = "authentication happens";
    let scene =
        Scene::with_files(&[("src/auth.py", text), ("src/app.py", text), ("src/aut.py", "other")]);
    assert_eq!(paths(&scene.ask("authentication")), ["src/auth.py", "src/app.py"]);
}
