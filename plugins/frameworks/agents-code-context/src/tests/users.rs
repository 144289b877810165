//! Which files are found to use a file without importing it, and what an answer admits.

use proagent_sdk::testing::{import, outline};

use super::*;

/// The lines that show a use by name, without their bullets.
fn users(files: &[(&str, &str)], target: &str) -> Vec<String> {
    let text = text(&Sample::new(files).ask("impact", target));
    text.lines().filter(|line| line.contains(" uses `")).map(|line| line[2..].into()).collect()
}

const GO: [(&str, &str); 10] = [
    ("go.mod", "module example.com/shop\n"),
    ("tax/rate.go", "package tax\ndef function Rate\ndef function round\ndef method Table.Close\n"),
    ("tax/sum.go", "package tax\nround(1)\nmath.Rate()\n"),
    ("tax/other.go", "package tax\n// Rate is elsewhere.\n"),
    ("cart/cart.go", "import 'example.com/shop/tax'\ntax.Rate()\nround(2)\n"),
    ("cart/cart_test.go", ""),
    ("till/till.go", "import 'example.com/shop/tax'\ntax.Sum()\nbank.Rate()\nfile.Close()\n"),
    ("till/cart_test.go", ""),
    ("bank/bank.go", "tax.Rate()\n"),
    ("main.go", "import 'example.com/shop/cart'\n"),
];

#[test]
fn a_go_file_is_used_beside_it_and_by_those_importers_that_name_it() {
    assert_eq!(
        users(&GO, "tax/rate.go"),
        ["cart/cart.go:2 uses `Rate`", "tax/sum.go:2 uses `round`"]
    );
    let answer = Sample::new(&GO).ask("impact", "tax/rate.go");
    assert_in_order(
        &answer,
        &["matched by name", "main.go:1 -> cart (hop 2)", "- cart/cart_test.go"],
    );
    assert!(!text(&answer).contains("till/cart_test.go"));
}

#[test]
fn a_go_package_is_imported_as_a_whole() {
    let shop = Sample::new(&GO);
    let expected = [
        "cart/cart.go:1 -> tax (hop 1)",
        "till/till.go:1 -> tax (hop 1)",
        "main.go:1 -> cart (hop 2)",
    ];
    assert_eq!(edges(&shop.ask("impact", "tax")), expected);
    let answer = shop.ask_with("dependencies", "main.go", |query| query.depth = Some(2));
    assert_eq!(edges(&answer), ["main.go:1 -> cart (hop 1)", "cart/cart.go:1 -> tax (hop 2)"]);
}

#[test]
fn a_c_file_is_used_through_what_is_not_static() {
    let files = [
        (
            "src/list.c",
            "def function list_push\ndef function grow_list static\ndef function reverse\n",
        ),
        ("src/list.h", "declare function list_push\n"),
        ("src/queue.c", "list_push(q);\ngrow_list(q);\nreverse(q);\n"),
        ("src/sort.c", "int reverse;\nops->list_push(q);\n"),
        ("deps/list.c", "def function list_push\n"),
        ("deps/user.c", "list_push(q);\n"),
        ("tools/list.py", "list_push(q)\n"),
    ];
    assert_eq!(users(&files, "src/list.c"), ["src/queue.c:1 uses `list_push`, `reverse`"]);
}

#[test]
fn a_class_is_seen_in_its_package_unless_an_import_hides_it() {
    let files = [
        (
            "shop/Cache.kt",
            "package shop\ndef class Cache\n def method Cache.close\ndef function warmUp\n",
        ),
        ("shop/Cart.kt", "package shop\nread(json, \"{}\", Cache())\n"),
        ("shop/Till.kt", "package shop\nimport bank.Cache\nCache().close()\n"),
        ("web/Page.kt", "package web\nimport shop.warmUp\nwarmUp()\n"),
        ("web/Form.kt", "package web\nimport shop.*\nCache()\n"),
        ("web/Menu.kt", "package web\nCache()\n"),
    ];
    let expected = [
        "shop/Cart.kt:2 uses `Cache`",
        "web/Form.kt:3 uses `Cache`",
        "web/Page.kt:2 uses `warmUp`",
    ];
    assert_eq!(users(&files, "shop/Cache.kt"), expected);
}

#[test]
fn a_ruby_class_is_used_from_code_and_templates_but_its_namespace_is_not() {
    let files = [
        (
            "app/models/shop/cart.rb",
            "def module Shop\n def class Cart\n  def method Cart.total_price\n",
        ),
        ("app/jobs/sweep.rb", "Shop::Cart.all\n"),
        ("app/jobs/other.rb", "Golf::Cart.all\nShop::Till.total_price\n"),
        ("app/views/cart.html.erb", "<%= Cart.count %>\n"),
        ("app/page.js", "new Cart()\n"),
    ];
    let expected = ["app/jobs/sweep.rb:1 uses `Cart`", "app/views/cart.html.erb:1 uses `Cart`"];
    assert_eq!(users(&files, "app/models/shop/cart.rb"), expected);
}

#[test]
fn extensions_are_used_by_their_members() {
    let files = [
        (
            "Money.swift",
            "def extension Int\n def field Int.asCents\n def method Int.toText private\n",
        ),
        ("Cart.swift", "let a: Int = 1.asCents\n1.toText()\n"),
        ("Money.cs", "def class Money\n def method Money.AsCents this\n def method Money.ToText\n"),
        ("Cart.cs", "1.AsCents().ToText();\n"),
    ];
    assert_eq!(users(&files, "Money.swift"), ["Cart.swift:1 uses `asCents`"]);
    assert_eq!(users(&files, "Money.cs"), ["Cart.cs:1 uses `AsCents`"]);
}

#[test]
fn a_file_of_a_package_that_is_imported_whole_is_found_by_name() {
    let files = [
        ("ui/package.json", r#"{"name": "ui"}"#),
        ("ui/parts/button.ts", "def class Button\n"),
        ("site/page.ts", "import 'ui'\nnew Button()\n"),
        ("site/form.ts", "new Button()\n"),
    ];
    assert_eq!(users(&files, "ui/parts/button.ts"), ["site/page.ts:2 uses `Button`"]);
}

#[test]
fn a_namesake_of_another_sort_or_behind_a_qualifier_hides_no_use() {
    let files = [
        ("Rate.cs", "def class Rate\n"),
        ("Cart.cs", "def class Cart\n def field Cart.Rate\nnew Rate();\n"),
        ("Till.cs", "def class Till\n def class Till.Rate\nnew Rate();\n"),
        ("go.mod", "module shop"),
        ("tax/tax.go", "package tax\ndef function New\n"),
        ("cart/cart.go", "import 'shop/tax'\ndef function New\ntax.New()\n"),
    ];
    assert_eq!(users(&files, "Rate.cs"), ["Cart.cs:3 uses `Rate`"]);
    assert_eq!(users(&files, "tax/tax.go"), ["cart/cart.go:3 uses `New`"]);
}

#[test]
fn a_boundary_has_users_too() {
    let files = [
        ("tax/AGENTS.md", "Tax."),
        ("tax/Rate.cs", "def class Rate\n"),
        ("web/Page.cs", "new Rate();\n"),
    ];
    assert_eq!(users(&files, "tax"), ["web/Page.cs:1 uses `Rate`"]);
}

#[test]
fn none_is_said_only_where_everything_was_analysed() {
    let many_names: String = (0..301).map(|it| format!("def function f_{it}\n")).collect();
    let cases = [
        ("impact", ("a.ts", ""), ("b.vue", "import './a'"), "imports of `b.vue` are unknown"),
        ("impact", ("a.py", ""), ("b.py", "syntax error"), "`b.py` has a syntax error"),
        ("impact", ("a.lua", "x"), ("b.lua", "require 'a'"), "`a.lua` is in no language"),
        ("impact", ("a.c", "def variable count"), ("b.c", "count++;"), "too common"),
        ("impact", ("a.c", &many_names), ("b.c", "f_300();"), "too many names"),
        ("dependencies", ("a.cs", "new B();"), ("b.cs", "def class B"), "C# code uses without"),
        ("dependencies", ("a.py", "syntax error"), ("b.py", ""), "`a.py` has a syntax error"),
    ];
    for (capability, target, other, warning) in cases {
        let answer = Sample::new(&[("AGENTS.md", "A."), target, other]).ask(capability, target.0);
        assert_in_order(&answer, &["- none found, but the warnings say what was not analysed"]);
        assert!(answer.warnings.concat().contains(warning), "{warning}: {:?}", answer.warnings);
    }
}

#[test]
fn a_folder_in_another_language_is_not_said_to_have_no_dependents() {
    let project = Sample::new(&[("AGENTS.md", "A."), ("lib/AGENTS.md", "B."), ("lib/a.lua", "x")]);
    for capability in ["impact", "architecture"] {
        let expected = "source in other languages was not analysed: `lib/a.lua`";
        assert_eq!(project.ask(capability, "`lib`").warnings, [expected]);
    }
}

#[test]
fn a_complete_answer_says_what_was_looked_for_and_ignores_other_languages() {
    let project = Sample::new(&[
        ("AGENTS.md", "A."),
        ("a.py", ""),
        ("b.py", ""),
        ("tests/check.py", "import b"),
        ("c.rb", "def class Cart"),
        ("d.ts", "syntax error"),
    ]);
    let cases =
        [("a.py", "none in the project"), ("b.py", "none but tests"), ("c.rb", "or by the names")];
    for (target, says) in cases {
        let answer = project.ask("impact", target);
        assert_in_order(&answer, &[says]);
        assert_eq!(answer.warnings, [""; 0]);
    }
}

#[test]
fn many_files_with_errors_share_a_warning() {
    let mut project = Sample::new(&[("AGENTS.md", "A."), ("a.h", "")]);
    for number in 0..5 {
        project = project.with(&[(&format!("{number}.c"), "syntax error")]);
    }
    let [warning] = &project.ask("impact", "a.h").warnings[..] else { panic!("not one warning") };
    assert!(warning.starts_with("5 source files") && warning.ends_with("`0.c` has a syntax error"));
}

#[test]
fn a_file_is_read_again_once_the_host_can_parse_it() {
    let library = Sample::library().with(&[("app/web/page.vue", "<script>")]);
    assert!(library.ask("impact", "app/store").warnings[0].contains("page.vue"));

    let page = outline("app/web/page.vue", "vue", [], [import(1, "../store/disk", &[])]);
    let mut query = Query::new("app/store");
    query.capability = Some("impact".into());
    let answer = library.ask_host(library.host().with_outlines([page]), &query);
    assert_in_order(&answer, &["app/web -> app/store (hop 1, app/web/page.vue:1)"]);
}
