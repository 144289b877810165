//! The `impact` answer of `agents-code-context`, on real source in each language.

use serde_json::Value;

use crate::support::{Scene, assert_has, messages, texts};

fn impact(scene: &Scene, path: &str) -> Value {
    scene.ask_all(path, "--context-framework agents-code-context --capability impact").remove(0)
}

/// Checks the direct dependents of the first file. Each is the start of a line of the answer.
#[track_caller]
fn assert_dependents(files: &[(&str, &str)], expected: &[&str]) {
    let answer = impact(&Scene::with_files(files), files[0].0);
    let text = texts(&answer).join("\n");
    let direct = text.lines().filter(|line| line.contains(" uses `") || line.ends_with("(hop 1)"));
    let found: Vec<_> = direct.filter_map(|line| line[2..].split(" -> ").next()).collect();
    assert_eq!(found, expected, "{answer:#}");
}

#[test]
fn javascript_has_many_forms_of_import_and_none_in_comments_or_strings() {
    let files = [
        ("tax.ts", "export const rate = 1;\n"),
        ("a.ts", "import type {\n  Rate } from './tax.js';\n"),
        ("b.mjs", "export * from \"./tax\";\n"),
        ("c.cjs", "const tax = require('./tax');\n"),
        ("d.tsx", "const p = <p>use src/* files</p>;\nconst tax = await import('./tax');\n"),
        ("no.js", "/* import './tax' */ const s = \"import './tax'\";\nArray.from('./tax');\n"),
    ];
    assert_dependents(&files, &["a.ts:1", "b.mjs:1", "c.cjs:1", "d.tsx:2"]);
}

#[test]
fn python_imports_a_module_by_any_spelling() {
    let files = [
        ("shop/tax.py", "RATE = 1\n"),
        ("shop/__init__.py", ""),
        ("shop/a.py", "from . import (\n  tax as t,  # rates\n)\n"),
        ("shop/b.py", "if True:\n    from .tax import *\n"),
        ("main.py", "import json, shop.tax\n"),
        ("no.py", "\"\"\"\nimport shop.tax\n\"\"\"\n# import shop.tax\n"),
    ];
    assert_dependents(&files, &["main.py:1", "shop/a.py:1", "shop/b.py:2"]);
}

#[test]
fn rust_has_use_trees_written_out_paths_and_inline_modules() {
    let files = [
        ("src/tax.rs", "pub fn rate() {}\n"),
        ("src/lib.rs", "mod a;\nmod tax;\n"),
        ("src/a.rs", "use crate::{b, tax::{self, rate}};\n"),
        ("src/b.rs", "fn run() {\n    crate::tax::rate();\n}\n"),
        ("src/c.rs", "mod inner {\n    use super::super::tax;\n}\n"),
        ("src/no.rs", "// use crate::tax;\nmod inner {\n    use super::tax;\n}\n"),
    ];
    assert_dependents(&files, &["src/a.rs:1", "src/b.rs:2", "src/c.rs:2", "src/lib.rs:2"]);
}

#[test]
fn a_go_file_has_only_those_importers_of_its_package_that_use_it() {
    let files = [
        ("tax/rate.go", "package tax\n\nfunc Rate() int { return 1 }\n"),
        ("tax/sum.go", "package tax\n\nfunc Sum() int { return Rate() }\n"),
        ("go.mod", "module example.com/shop\n"),
        ("a/a.go", "package a\n\nimport \"example.com/shop/tax\"\n\nvar r = tax.Rate()\n"),
        ("b/b.go", "package b\n\nimport (\n\tt \"example.com/shop/tax\"\n)\n\nvar r = t.Rate()\n"),
        (
            "no/no.go",
            "package no\n\nimport \"example.com/shop/tax\"\n\nvar r = tax.Sum() + bank.Rate()\n",
        ),
    ];
    assert_dependents(
        &files,
        &["a/a.go:5 uses `Rate`", "b/b.go:7 uses `Rate`", "tax/sum.go:3 uses `Rate`"],
    );
}

#[test]
fn a_c_file_has_callers_and_a_header_has_includers() {
    let mut files = [
        (
            "src/tax.c",
            "static int round_up(void) { return 0; }\nint tax_rate(void) { return 1; }\n",
        ),
        ("include/shop/tax.h", "int tax_rate(void);\n"),
        ("src/a.c", "#include <shop/tax.h>\nint a(void) { return tax_rate(); }\n"),
        ("src/b.c", "#include \"../include/shop/tax.h\"\nint b(void) { return round_up(); }\n"),
    ];
    assert_dependents(&files, &["src/a.c:2 uses `tax_rate`"]);
    files.swap(0, 1);
    assert_dependents(&files, &["src/a.c:1", "src/b.c:1"]);
}

#[test]
fn java_and_kotlin_use_a_class_by_import_or_from_its_package() {
    let files = [
        ("src/shop/Rate.java", "package shop;\n\npublic class Rate {}\n"),
        ("src/shop/Cart.kt", "package shop\n\nval rate = Rate()\n"),
        ("src/web/A.java", "package web;\n\nimport shop.Rate;\n\nclass A { Rate rate; }\n"),
        ("src/web/B.kt", "package web\n\nimport shop.*\n\nval rate = Rate()\n"),
        ("src/web/No.java", "package web;\n\nimport bank.Rate;\n\nclass No { Rate rate; }\n"),
    ];
    assert_dependents(
        &files,
        &["src/shop/Cart.kt:3 uses `Rate`", "src/web/B.kt:5 uses `Rate`", "src/web/A.java:3"],
    );
}

#[test]
fn ruby_requires_a_file_or_has_it_autoloaded() {
    let files = [
        ("lib/shop/rate.rb", "module Shop\n  class Rate\n  end\nend\n"),
        ("lib/shop/a.rb", "require_relative 'rate'\n"),
        ("bin/b.rb", "require 'shop/rate'\n"),
        ("app/c.rb", "Shop::Rate.new\n"),
        ("app/d.html.erb", "<%= Shop::Rate.count %>\n"),
        ("app/no.rb", "# Shop::Rate\nBank::Rate.new\n"),
    ];
    let expected =
        ["app/c.rb:1 uses `Rate`", "app/d.html.erb:1 uses `Rate`", "bin/b.rb:1", "lib/shop/a.rb:1"];
    assert_dependents(&files, &expected);
}

#[test]
fn php_uses_a_class_by_import_by_path_or_from_its_namespace() {
    let files = [
        ("src/Rate.php", "<?php\nnamespace Shop;\n\nclass Rate {}\n"),
        ("composer.json", r#"{"autoload": {"psr-4": {"Shop\\": "src/"}}}"#),
        ("src/Cart.php", "<?php\nnamespace Shop;\n\nnew Rate();\n"),
        ("web/a.php", "<?php\nuse Shop\\Rate;\n"),
        ("web/b.php", "<?php\nuse Shop\\{Cart, Rate};\n"),
        ("web/c.php", "<?php\nrequire_once __DIR__ . '/../src/Rate.php';\n"),
        ("web/no.php", "<?php\nuse Bank\\Rate;\n\nnew Rate();\n"),
    ];
    assert_dependents(
        &files,
        &["src/Cart.php:4 uses `Rate`", "web/a.php:2", "web/b.php:2", "web/c.php:2"],
    );
}

#[test]
fn csharp_and_swift_use_types_and_extensions_without_imports() {
    let files = [
        (
            "Money.cs",
            "namespace Shop;\nstatic class Money {\n  public static int AsCents(this int n) => n;\n}\n",
        ),
        ("Cart.cs", "namespace Shop;\nclass Cart {\n  int total = 1.AsCents();\n}\n"),
    ];
    assert_dependents(&files, &["Cart.cs:3 uses `AsCents`"]);
    let files = [
        ("Money.swift", "struct Money {}\nextension Int {\n  func asCents() -> Int { self }\n}\n"),
        ("Cart.swift", "let money = Money()\nlet total = 1.asCents()\n"),
        ("No.swift", "let count: Int = 1\n"),
    ];
    assert_dependents(&files, &["Cart.swift:1 uses `Money`, `asCents`"]);
}

#[test]
fn a_script_is_sourced() {
    let files = [
        ("bin/lib.sh", "say_hello() { echo hello; }\n"),
        ("bin/a.sh", "source \"$(dirname \"$0\")/lib.sh\"\n"),
        ("b.sh", ". ./bin/lib.sh\n"),
    ];
    assert_dependents(&files, &["b.sh:1", "bin/a.sh:1"]);
}

#[test]
fn a_namesake_is_told_from_the_definition() {
    let files = [
        ("src/list.c", "void list_push(int q) {}\nvoid reverse(int q) {}\n"),
        ("src/queue.c", "void a(void) { list_push(1);\n reverse(1); }\n"),
        ("src/sort.c", "void b(struct Ops *ops) { int reverse; ops->list_push(1); }\n"),
        ("other/list.c", "void list_push(int q) {}\n"),
        ("other/user.c", "void c(void) { list_push(1); }\n"),
        ("tools/list.py", "list_push(1)\n"),
    ];
    assert_dependents(&files, &["src/queue.c:1 uses `list_push`, `reverse`"]);
    let files = [
        ("Rate.cs", "class Rate {}\n"),
        ("Cart.cs", "class Cart {\n  object rate = new Rate();\n}\n"),
        ("Till.cs", "class Till {\n  class Rate {}\n  object rate = new Rate();\n}\n"),
    ];
    assert_dependents(&files, &["Cart.cs:2 uses `Rate`"]);
}

#[test]
fn what_is_absent_or_built_is_stood_for_by_its_folder() {
    let files = [
        ("ui/parts/button.ts", "export class Button {}\n"),
        ("ui/package.json", r#"{"name": "ui"}"#),
        ("site/page.ts", "import { Button } from 'ui';\n"),
        ("site/made.ts", "import { Button } from '../ui/parts/generated';\n"),
        ("site/no.ts", "import { Button } from 'react';\n"),
    ];
    assert_dependents(&files, &["site/made.ts:1 uses `Button`", "site/page.ts:1 uses `Button`"]);
}

#[test]
fn what_is_over_a_limit_is_named() {
    let many_names: String = (0..301).map(|it| format!("void f_{it}(void) {{}}\n")).collect();
    let many = format!("from {} import {}b", "a".repeat(290), "b, ".repeat(1000));
    let cases = [
        (("a.c", &*many_names), ("b.c", "void b(void) { f_300(); }"), "too many names"),
        (("a.c", "int count;"), ("b.inc", "count++;"), "too common"),
        (("a.py", ""), ("b.py", &*many), "`b.py` has imports that were not followed"),
        (("a.ts", ""), ("package.json", "{"), "`package.json` was not analysed"),
    ];
    for (target, other, warning) in cases {
        let scene = Scene::with_files(&[target, other]);
        assert_has(&messages(&impact(&scene, target.0)), warning);
    }
}

#[test]
fn what_was_not_analysed_is_never_called_none() {
    let scene = Scene::with_files(&[
        ("tax.ts", "export const rate = 1;\n"),
        ("page.vue", "<script>import { from './tax' ((</script>\n"),
        ("tax.py", "RATE = 1\n"),
        ("broken.py", "def (:\n"),
        ("tax.zig", "pub const rate = 1;\n"),
        ("tax.rs", "pub fn rate() {}\n"),
    ]);
    for (target, culprit) in
        [("tax.ts", "page.vue"), ("tax.py", "broken.py"), ("tax.zig", "tax.zig")]
    {
        let answer = impact(&scene, target);
        assert_has(&texts(&answer)[0], "none found, but the warnings say what was not analysed");
        assert_has(&messages(&answer), culprit);
    }
    assert_has(&texts(&impact(&scene, "tax.rs"))[0], "none in the project");
}

#[test]
fn an_edit_changes_the_edges_between_boundaries() {
    let scene = Scene::with_files(&[
        ("go.mod", "module shop\n"),
        ("tax/AGENTS.md", "Rates.\n"),
        ("tax/rate.go", "package tax\n"),
        ("cart/AGENTS.md", "Carts.\n"),
        ("cart/cart.go", "package cart\n"),
    ]);
    assert_has(&texts(&impact(&scene, "tax"))[0], "none in the project");
    scene.write("cart/cart.go", "package cart\n\nimport \"shop/tax\"\n");
    assert_has(&texts(&impact(&scene, "tax"))[0], "cart -> tax (hop 1, cart/cart.go:3)");
}

#[test]
fn what_the_search_takes_for_a_test_is_listed_as_one() {
    let user = "import tax\n";
    let files = [("tax.py", "RATE = 1\n"), ("conftest.py", user), ("e2e/buy.py", user)];
    let text = texts(&impact(&Scene::with_files(&files), "tax.py")).join("\n");
    assert_has(&text, "can affect:\n- conftest.py\n- e2e/buy.py");
}

#[test]
fn tasks_in_other_languages_find_their_boundary() {
    let scene = Scene::with_files(&[
        ("a/AGENTS.md", "## Purpose\n负责用户登录和会话。\n"),
        ("b/AGENTS.md", "## Purpose\nОбработка платежей.\n"),
        ("c/AGENTS.md", "## Purpose\nErstellt Rechnungen.\n"),
        ("d/AGENTS.md", "## Purpose\nGère les réservations.\n"),
    ]);
    let tasks =
        ["修复登录失败", "ошибка в ПЛАТЕЖАХ", "Die Rechnung fehlt", "annuler une reservation"];
    for (task, boundary) in tasks.into_iter().zip(["a", "b", "c", "d"]) {
        let answer =
            scene.ask_all(task, "--context-framework agents-code-context --capability lookup");
        assert_has(&texts(&answer[0])[0], &format!("- boundary: {boundary}\n"));
    }
}
