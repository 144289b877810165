//! `impact`: what a change touches, and the tests to run.

use serde_json::{Value, json};

use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, messages};

const BILL: &str = "def fee(amount):\n    rounded = round(amount)\n    return rounded + 1\n\n\n\
                    def waive(amount):\n    return 0\n";
const TILL: &str = "from bill import fee, waive\n\n\ndef total(amount):\n    return fee(amount)\n\n\n\
                    def gift(amount):\n    return waive(amount)\n";
const SHOP: &str = "from till import total\n\n\ndef sell():\n    return total(3)\n";
const TEST_SALE: &str = "from shop import sell\n\n\ndef test_a_sale():\n    assert sell() == 4\n";

fn shop() -> Scene {
    let scene = Scene::with_files(&[
        ("bill.py", BILL),
        ("till.py", TILL),
        ("shop.py", SHOP),
        ("tax.py", "def fee():\n    return 9\n\n\ndef due():\n    return fee()\n"),
        ("tests/test_sale.py", TEST_SALE),
    ]);
    let scene = scene.in_git();
    scene.commit(".", "Open");
    scene.write("tests/test_door.py", "def test_door():\n    assert True\n");
    scene.commit(".", "Door");
    scene
}

fn raise_fee(scene: &Scene) {
    scene.write("bill.py", BILL.replace("+ 1", "+ 2"));
}

/// Each entry as `path:line reason`. All must be one verified line.
fn entries(answer: &Value) -> Vec<String> {
    let entry = |it: &Value| {
        assert!(it["verified"] == true && it["lines"][0] == it["lines"][1], "{it:#}");
        let [path, reason] = ["path", "reason"].map(|key| it[key].as_str().unwrap());
        format!("{path}:{} {reason}", it["lines"][0])
    };
    answer["snippets"].as_array().unwrap().iter().map(entry).collect()
}

/// The entries that begin with `start`.
fn entries_of(answer: &Value, start: &str) -> Vec<String> {
    entries(answer).into_iter().filter(|it| it.starts_with(start)).collect()
}

fn confidence(answer: &Value, path: &str) -> f64 {
    let mut snippets = answer["snippets"].as_array().unwrap().iter();
    let found = snippets.find(|it| it["path"] == path);
    found.unwrap_or_else(|| panic!("no {path} in {answer:#}"))["confidence"].as_f64().unwrap()
}

#[test]
fn an_edit_gives_its_definition_its_callers_and_the_test_that_reaches_it() {
    let scene = shop();
    assert_has(&messages(&scene.navigate("impact")), "nothing is uncommitted");
    raise_fee(&scene);
    let answer = scene.navigate("impact");
    let found = entries(&answer);
    assert_eq!(found[..2], ["bill.py:1 changed 3", "till.py:5 calls fee"]);
    assert_has(&found[2], "tests/test_sale.py:5 test test_a_sale: reaches fee through sell");
    assert_eq!(found.len(), 3, "{found:?}");
    assert!(
        confidence(&answer, "till.py") >= 0.5 && confidence(&answer, "tests/test_sale.py") >= 0.5
    );
    assert_has(&messages(&answer), "has no call to follow");
    assert_eq!(entries_of(&scene.navigate("impact --depth 1"), "shop"), ["shop.py:5 calls total"]);

    let by_target = entries(&scene.navigate("impact bill.py:fee"));
    assert_eq!(by_target[..2], ["bill.py:1 target 1-3", "till.py:5 calls fee"]);
    assert_eq!(entries_of(&scene.navigate("impact waive total"), "shop").len(), 1);
}

#[test]
fn staged_unstaged_and_untracked_changes_all_count() {
    let scene = shop();
    raise_fee(&scene);
    scene.git("add bill.py");
    scene.write("shop.py", SHOP.replace("(3)", "(4)"));
    scene.write("new.py", "def fresh():\n    return 1\n");
    scene.write("till.py", TILL.replace('\n', "\r\n"));
    scene.write("logo.png", [0x89, 0, 0, 1]);
    scene.git("mv tax.py duty.py");
    let answer = scene.navigate("impact");
    let changed = ["bill.py:1 changed 3", "new.py:1 added 1-2", "shop.py:4 changed 5"];
    assert_eq!(entries(&answer)[..3], changed);
    for note in ["5 files changed", "renamed: tax.py to duty.py", "logo.png is not text"] {
        assert_has(&messages(&answer), note);
    }
}

#[test]
fn lines_that_are_cut_from_the_end_of_a_function_change_that_function() {
    let scene = shop();
    scene.write("bill.py", BILL.replace("    return rounded + 1\n", ""));
    assert_eq!(entries_of(&scene.navigate("impact"), "bill"), ["bill.py:1 changed 2"]);
}

#[test]
fn a_removed_definition_is_named_with_its_remaining_uses_and_none_of_its_text() {
    let scene = shop();
    scene.write("bill.py", BILL.replace("return 0", "return 'walrus'"));
    scene.commit(".", "Walrus");
    scene.write("bill.py", BILL.split("\n\n").next().unwrap().to_owned() + "\n");
    let answer = scene.navigate("impact");
    let uses = ["till.py:1 still uses removed waive", "till.py:9 still uses removed waive"];
    assert_eq!(entries_of(&answer, "till"), uses);
    assert_has(&messages(&answer), "removed, and still used: waive (2 lines)");
    assert!(!scene.run_line("impact --depth 3 --json").stdout.contains("walrus"));

    scene.git("rm -f tax.py");
    let notes = messages(&scene.navigate("impact"));
    assert_has(&notes, "removed files: tax.py");
    assert_has(&notes, "with no use left in code: due");
}

#[test]
fn a_removed_method_is_still_used_although_its_interface_declares_it() {
    let text = "interface List { clear(): void }\nclass Cart implements List {\n  clear() {}\n}\n\
                function pay(cart: Cart) { cart.clear() }\n";
    let scene = Scene::with_files(&[("cart.ts", text)]).in_git();
    scene.commit(".", "first");
    scene.write("cart.ts", text.replace("  clear() {}\n", ""));
    let answer = scene.navigate("impact");
    assert!(entries_of(&answer, "cart.ts:4").concat().contains("removed Cart.clear"), "{answer:#}");
    assert!(!messages(&answer).contains("no use left"), "{answer:#}");
}

#[test]
fn a_call_through_an_interface_is_a_caller() {
    let square = "class Square implements Shape {\n  public int area() {\n    return 1;\n  }\n}\n";
    let scene = Scene::with_files(&[
        ("Shape.java", "interface Shape {\n  int area();\n}\n"),
        ("Square.java", square),
        (
            "Floor.java",
            "class Floor {\n  int cover(Shape tile) {\n    return tile.area();\n  }\n}\n",
        ),
    ]);
    let answer = scene.navigate("impact Square.area");
    assert_eq!(entries_of(&answer, "Floor"), ["Floor.java:3 calls, through an interface, area"]);
    assert!(confidence(&answer, "Floor.java") >= 0.5);
}

#[test]
fn tests_with_no_call_are_found_by_route_by_name_and_by_history() {
    let routes = "@app.get('/api/refunds/pending')\ndef waiting():\n    return 1\n";
    let check = |body: &str| format!("def test_it(client):\n    assert {body}\n");
    let scene = Scene::with_files(&[
        ("web/views.py", routes),
        ("tests/test_http.py", &check("client.get('/api/refunds/pending')")),
        ("tests/routes.py", "open_refunds = '/api/refunds/pending'\n"),
        ("tests/test_named.py", &check("client.get(routes.open_refunds)")),
        ("tests/test_views.py", &check("1")),
        ("tests/test_smoke.py", &check("2")),
        ("tests/test_other.py", &check("3")),
    ]);
    let scene = scene.in_git();
    scene.commit("web", "Open");
    scene.write("web/views.py", routes.replace('1', "2"));
    scene.write("tests/test_smoke.py", check("4"));
    scene.commit(".", "Both");
    scene.write("web/views.py", routes.replace('1', "3"));
    let answer = scene.navigate("impact");
    let reasons = [
        ("tests/test_http.py", "has \"/api/refunds/pending\""),
        ("tests/test_named.py", "has \"open_refunds\""),
        ("tests/test_views.py", "named like views"),
        ("tests/test_smoke.py", "changed with views.py in 2 commits"),
    ];
    for (path, reason) in reasons {
        assert_has(&entries_of(&answer, path).concat(), reason);
        assert!(confidence(&answer, path) < 0.5);
    }
    let first = entries_of(&answer, "tests/");
    assert!(!first[..4].concat().contains("test_other"), "{first:?}");
}

#[test]
fn an_old_range_is_numbered_as_the_working_tree_is() {
    let scene = shop();
    scene.git("branch base");
    raise_fee(&scene);
    let commit = scene.commit(".", "Raise");
    scene.write("bill.py", format!("# One.\n\n{}", scene.read("bill.py")));
    for range in [&commit, "HEAD", "base..HEAD", "base...HEAD", "HEAD~1.."] {
        let answer = scene.navigate(&format!("impact {range}"));
        assert_eq!(entries_of(&answer, "bill"), ["bill.py:3 changed 5"], "{range}");
    }
    assert_has(&messages(&scene.navigate("impact HEAD...base")), "changes no visible file");

    scene.write("money/bill.py", scene.read("bill.py").replace("+ 2", "+ 3"));
    scene.git("rm -f bill.py");
    let answer = scene.navigate("impact HEAD");
    assert_eq!(entries_of(&answer, "money"), ["money/bill.py:3 changed 4"]);
    assert_has(&messages(&answer), "changed again since");
}

#[test]
fn a_word_that_is_both_a_commit_and_a_definition_is_refused_with_both_spellings() {
    let scene = shop();
    raise_fee(&scene);
    scene.commit(".", "Raise");
    scene.git("branch waive");
    let answer = scene.navigate("impact waive");
    assert_eq!(entries(&answer), [""; 0]);
    assert_has(
        &messages(&answer),
        "`waive~0` for the commit, or `bill.py:waive` for the definition",
    );
    assert_eq!(entries(&scene.navigate("impact waive~0"))[0], "bill.py:1 changed 3");
    assert_eq!(entries(&scene.navigate("impact bill.py:waive"))[0], "bill.py:6 target 6-7");
}

#[test]
fn what_cannot_be_compared_says_why() {
    let scene = Scene::with_files(&[("bill.py", BILL)]);
    assert_has(&messages(&scene.navigate("impact")), "not in a git repository");
    let scene = scene.in_git();
    assert_eq!(entries(&scene.navigate("impact"))[0], "bill.py:1 added 1-3");
    assert_has(&messages(&scene.navigate("impact HEAD")), "`HEAD` is no commit");

    let scene = shop();
    for (words, problem) in [
        ("nowhere..HEAD", "`nowhere` is no commit"),
        ("HEAD^{/Open}..HEAD", "is no commit"),
        ("HEAD fee", "give one range, or only targets"),
    ] {
        assert_has(&messages(&scene.navigate(&format!("impact {words}"))), problem);
    }
    scene.git("clone --no-local --depth 1 . ../shallow");
    assert_has(&messages(&scene.navigate("impact HEAD --root ../shallow")), "the clone is shallow");

    scene.git("submodule add ../shallow inner");
    scene.commit(".", "Inner");
    scene.write("inner/bill.py", "def other():\n    pass\n");
    for line in ["impact", "impact HEAD"] {
        let answer = scene.navigate(line);
        assert_has(&messages(&answer), "are not compared: `inner`");
        assert_eq!(entries_of(&answer, "inner/bill.py"), [""; 0]);
    }
}

#[test]
fn a_project_in_a_subfolder_sees_only_its_own_changes() {
    let scene = Scene::with_files(&[("app/bill.py", BILL), ("bill.py", BILL)]).in_git();
    scene.commit(".", "Open");
    raise_fee(&scene);
    scene.write("app/bill.py", BILL.replace("return 0", "return 1"));
    assert_eq!(entries(&scene.navigate("impact --root app")), ["bill.py:6 changed 7"]);
    scene.commit(".", "Both");
    assert_eq!(entries(&scene.navigate("impact HEAD --root app")), ["bill.py:6 changed 7"]);
}

#[test]
fn nothing_is_told_of_hidden_files_or_of_old_text_that_no_bundled_language_parses() {
    let gone = "def walrus():\n    pass\n";
    let scene = Scene::with_files(&[
        ("bill.py", BILL),
        ("private/vault.py", gone),
        ("private/moved.py", SHOP),
        (".env", "WALRUS=1\n"),
        ("a.bad", "l\ndef walrus():\n  pass\ndef stays():\n  pass\n"),
        ("steps.yml", "steps:\n  - name: walrus\n    run: a\n  - name: stays\n    run: b\n"),
        ("a.test.js", "it('walrus', () => {});\nit('stays', () => {});\n"),
        (".gitignore", "built/\n"),
        ("built/out.py", gone),
    ]);
    let scene = scene.in_git();
    scene
        .write("own.wasm", wat::parse_str(include_str!("../guests/hostile-language.wat")).unwrap());
    scene.run_line("init --language ./own.wasm --allow-read built").succeeds();
    scene.commit(".", "Open");
    scene.write(".proagentignore", "private/\n");
    scene.git("rm private/vault.py .env");
    scene.git("mv private/moved.py shown.py");
    scene.write("a.bad", "l\ndef stays():\n  pass\n");
    scene.write("a.test.js", "it('stays', () => {});\n");
    scene.write("steps.yml", "steps:\n  - name: stays\n    run: b\n");
    let check = |line: &str| {
        let answer = scene.navigate(line);
        assert_has(&messages(&answer), "whether definitions were removed is not known for: a.bad");
        assert_eq!(entries_of(&answer, "shown"), ["shown.py:4 added 4-5"]);
        for secret in ["walrus", "vault", "moved.py", ".env", "out.py"] {
            assert!(!answer.to_string().contains(secret), "{secret}: {answer:#}");
        }
    };
    check("impact");
    scene.commit(".", "Hide");
    check("impact HEAD");
}

#[test]
fn ten_thousand_changed_files_get_an_answer_that_says_what_it_leaves_out() {
    let scene = Scene::new().in_git();
    let write_all = |value: u32| {
        for it in 0..10_000 {
            scene.write(
                &format!("p{}/m{it}.py", it / 500),
                format!("def f{it}():\n    return {value}\n"),
            );
        }
    };
    write_all(1);
    scene.commit(".", "Open");
    write_all(22);
    let answer = scene.navigate("impact");
    assert_eq!(
        (&answer["truncated"], &*entries(&answer)[0]),
        (&json!(true), "p0/m0.py:1 changed 2")
    );
    assert_has(&messages(&answer), "10000 files changed");
    assert_has(&messages(&answer), "of the 10000 edited files were looked into");
}

#[test]
fn the_tool_sees_edits_and_moved_branches_at_once() {
    let scene = shop();
    scene.git("branch topic");
    let mut server = Client::start(&scene, &[]);
    let mut ask = |arguments| server.call("impact", arguments).unwrap();
    assert_has(&ask(json!({})), "nothing is uncommitted");
    raise_fee(&scene);
    assert_has(&ask(json!({})), "tests/test_sale.py:5");
    scene.commit(".", "Raise");
    assert_has(&ask(json!({"change": "topic..HEAD"})), "calls fee in total");
    scene.git("branch -f topic");
    assert_has(&ask(json!({"change": "topic..HEAD"})), "changes no visible file");
    assert_has(&ask(json!({"change": "waive total"})), "calls waive in gift");
}

#[test]
fn a_nested_function_is_reached_through_the_one_around_it_and_a_scope_need_not_hold_the_target() {
    let scene = Scene::with_files(&[
        (
            "src/client.ts",
            "export function connect() {\n  function onCall() {\n    return 1;\n  }\n  return new Proxy(onCall);\n}\n",
        ),
        (
            "app/main.ts",
            "import { connect } from '../src/client';\nexport function main() {\n  connect();\n}\n",
        ),
    ]);
    let answer = scene.navigate("impact src/client.ts:3 --scope app");
    assert!(
        crate::navigation::places(&answer).iter().any(|it| it.starts_with("app/main.ts:3")),
        "{answer:#}"
    );
}
