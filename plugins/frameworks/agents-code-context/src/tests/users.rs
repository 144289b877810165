//! Which files are found to use a file without importing it, and what an answer admits.

use proagent_sdk::testing::{dependency, outline};

use super::*;

/// The lines that show a use by name, without their bullets.
fn users(files: &[(&str, &str)], target: &str) -> Vec<String> {
    let text = text(&Sample::new(files).ask("impact", target));
    text.lines().filter(|line| line.contains(" uses `")).map(|line| line[2..].into()).collect()
}

const GO: [(&str, &str); 7] = [
    ("tax/rate.go", ""),
    ("tax/sum.go", "package tax\nuse tax/rate.go round\n"),
    ("cart/cart.go", "import tax\nuse tax/rate.go Rate\n"),
    ("cart/cart_test.go", ""),
    ("till/till.go", "import tax\n"),
    ("till/cart_test.go", ""),
    ("main.go", "import cart\n"),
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
fn a_file_of_a_package_that_is_imported_whole_is_found_by_name() {
    let files = [("ui/button.ts", ""), ("site/page.ts", "import ui\nuse ui/button.ts Button\n")];
    assert_eq!(users(&files, "ui/button.ts"), ["site/page.ts:2 uses `Button`"]);
}

#[test]
fn a_rust_module_declaration_is_listed_but_leads_no_further() {
    let project = Sample::new(&[
        ("src/lib.rs", "mod a\nmod b"),
        ("src/a.rs", ""),
        ("src/b.rs", "import lib"),
    ]);
    assert_eq!(edges(&project.ask("impact", "src/a.rs")), ["src/lib.rs:1 -> src/a.rs (hop 1)"]);
}

#[test]
fn a_tests_imports_make_an_edge_only_from_a_boundary_of_tests() {
    let import = "import '../store/disk';";
    let files = [
        ("app/web/page.test.ts", import),
        ("app/tests/all.ts", import),
        ("app/tests/AGENTS.md", "Tests."),
    ];
    let answer =
        Sample::library().with(&files).ask_with("impact", "app/store", |it| it.depth = Some(1));
    assert!(edges(&answer)[1].starts_with("app/tests -> app/store") && edges(&answer).len() == 2);
    assert_in_order(&answer, &["- app/web/page.test.ts"]);
}

#[test]
fn a_boundary_has_users_too() {
    let files =
        [("tax/AGENTS.md", "Tax."), ("tax/Rate.cs", ""), ("web/Page.cs", "use tax/Rate.cs Rate\n")];
    assert_eq!(users(&files, "tax"), ["web/Page.cs:1 uses `Rate`"]);
}

#[test]
fn none_is_said_only_where_everything_was_analysed() {
    let cases = [
        ("impact", ("a.ts", ""), ("b.vue", "import './a'"), "imports of `b.vue` are unknown"),
        ("impact", ("a.py", ""), ("b.py", "syntax error"), "`b.py` has a syntax error"),
        ("impact", ("a.lua", "x"), ("b.lua", "require 'a'"), "`a.lua` is in no language"),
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

    let page = outline("app/web/page.vue", "vue", [], []);
    let host = library.host().with_outlines([page]);
    let host =
        host.with_dependencies("app/web/page.vue", [dependency(1, "app/store/disk.ts", &[])]);
    let mut query = Query::new("app/store");
    query.capability = Some("impact".into());
    let answer = library.ask_host(host, &query);
    assert_in_order(&answer, &["app/web -> app/store (hop 1, app/web/page.vue:1)"]);
}
