//! The bundled languages, and those that a project adds.

use serde_json::json;

use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::servers::REPOSITORY;
use crate::support::{Scene, assert_has, files_below, messages, paths, texts};

pub const LUA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/guests/lua.wasm");
const SCRIPT: &str = "local function settle(charge)\n  return 'settle'\nend\nsettle(1)\n";
const PARSED: &str = "3 references by name, in 1 file: 1 definition, 1 call, 1 string";

#[test]
fn each_bundled_language_tells_a_definition_from_a_call_and_a_comment() {
    let braces = |head: &str| format!("{head} {{\n  // settle\n  settle();\n}}\n");
    let in_class = |head: &str| format!("class A {{ {}}}\n", braces(head));
    let files = [
        ("a.py", "def settle():\n  # settle\n  settle()\n".into()),
        ("a.jsx", braces("function settle(a = <b/>)")),
        ("a.ts", braces("function settle(): void")),
        ("a.tsx", braces("function settle(a: B = <b/>)")),
        ("a.rs", braces("fn settle()")),
        ("a.go", format!("package a; {}", braces("func settle()"))),
        ("a.java", in_class("void settle()")),
        ("a.c", braces("void settle(void)")),
        ("a.cpp", braces("template <class T> void A<T>::settle()")),
        ("a.h", "template <class T>\n".to_owned() + &braces("void A<T>::settle()")),
        ("a.CS", in_class("void settle()")),
        ("Rakefile", "def settle\n  # settle\n  settle()\nend\n".into()),
        ("a.php", format!("<?php {}", braces("function settle()"))),
        ("a.kt", braces("fun settle()")),
        ("a.swift", braces("func settle()")),
        ("run", "#!/usr/bin/env bash\nsettle() {\n  # settle\n  settle\n}\n".into()),
        ("a.sql", "CREATE FUNCTION settle() RETURNS int AS $$\n-- settle\nSELECT settle();\n$$ LANGUAGE sql;\n".into()),
        ("a.dart", braces("void settle()")),
        ("a.scala", braces("def settle(): Unit =")),
        ("a.ex", "defmodule A do def settle do\n  # settle\n  settle()\nend end\n".into()),
        ("a.lua", "function settle()\n  -- settle\n  settle()\nend\n".into()),
        ("a.m", "@implementation A\n- (void)settle {\n  // settle\n  [self settle];\n}\n@end\n".into()),
        ("a.vue", format!("<script>{}</script>", braces("function settle()"))),
        ("a.html", format!("<script>{}</script>", braces("function settle()"))),
    ];
    let scene = Scene::new();
    files.iter().for_each(|(path, text)| scene.write(path, text));
    let totals = "48 references by name, in 24 files: 24 definitions, 24 calls; 24 mentions in \
                  comments or prose (depth 1 lists them)";
    let answer = scene.navigate("references settle");
    assert_eq!(messages(&answer), totals, "{answer:#}");
}

#[test]
fn only_the_languages_that_are_needed_are_compiled_and_a_file_is_parsed_once() {
    let mut scene =
        Scene::with_files(&[("a.go", "package a\nfunc settle() {}"), ("b.py", "other()")])
            .with_own_cache();
    scene.set("PROAGENT_LOG", "debug");
    let compiled = |scene: &Scene| {
        scene.run_line("references settle").succeeds();
        files_below(&scene.cache()).iter().filter(|file| file.ends_with("native")).count()
    };
    assert_eq!(compiled(&scene), 2, "`symbols` and Go");
    std::fs::remove_dir_all(scene.cache().join("proagent-v1/code")).unwrap();
    assert_eq!(compiled(&scene), 1, "the result is cached, so Go is not needed");
    scene.write("a.go", "package a\nfunc settle() { }");
    assert_eq!(compiled(&scene), 2);
}

#[test]
fn a_language_is_added_listed_and_removed() {
    // The bundled Lua takes `LIMIT` for a definition, and the grammar's own query does not.
    let scene = Scene::with_files(&[("a.lua", &format!("{SCRIPT}LIMIT = 1\n"))]);
    let totals = || messages(&scene.navigate("references settle"));
    let definitions = || paths(&scene.navigate("outline a.lua")).len();
    assert_eq!(definitions(), 2);
    scene.write("lua.wasm", bytes(LUA));
    let added = scene.run_line("init --language ./lua.wasm --json").json();
    assert_eq!(
        [&added["languages"][0]["name"], &added["frameworks"][0]["name"]],
        ["lua", "filesystem"]
    );
    assert_has(
        &scene.read("proagent.toml"),
        "[[language]]\nname = \"lua\"\nspec = \"./lua.wasm\"\n",
    );
    assert!(totals().starts_with(PARSED) && !totals().contains("guessed"), "{}", totals());
    assert_eq!(definitions(), 1);
    assert_has(&scene.run_line("status").stdout, "a language, for *.lua");
    scene.run_line("plugin remove lua").succeeds();
    assert_eq!(definitions(), 2);
}

#[test]
fn a_language_from_git_is_pinned_and_needs_each_persons_approval() {
    let mut scene = Scene::with_files(&[("a.lua", SCRIPT)]);
    let commit = scene.publish("plugin.wasm", bytes(LUA));
    let url =
        format!("file://{}", dunce::canonicalize(scene.root.join(REPOSITORY)).unwrap().display());
    scene.run(&["init", "--language", &url]).succeeds();
    assert_has(&scene.read("proagent.toml"), &commit);

    scene.set("PROAGENT_STATE_DIR", scene.base.join("colleague"));
    assert_has(
        &messages(&scene.navigate("references settle")),
        "the language `lua` is not used: you have not approved",
    );
    scene.run_line("init").succeeds();
    assert_has(&messages(&scene.navigate("references settle")), PARSED);

    let newer = scene.publish("README.md", "Lua");
    assert_eq!(scene.run_line("plugin update --json").json()[0]["new"]["commit"], json!(newer));
}

#[test]
fn a_framework_is_no_language_and_a_language_no_framework() {
    let scene = Scene::with_files(&[("a.mjs", "")]);
    scene.run(&["init", "--language", RUNBOOKS]).fails_with("is not a language");
    scene.run(&["init", "--context-framework", LUA]).fails_with("is a language, not a framework");
    scene.run_line("init --language ./a.mjs").fails_with("a language must be a component");
    scene.run_line("init --language python").fails_with("is bundled");
    scene.run_line("init --language cobol").fails_with("there is no language `cobol`");
}

#[test]
fn a_language_that_crashes_spins_or_lies_costs_only_that_file() {
    let scene = Scene::new();
    scene.write(
        "hostile.wasm",
        wat::parse_str(include_str!("../guests/hostile-language.wat")).unwrap(),
    );
    scene.run_line("init --language ./hostile.wasm").succeeds();
    for first in ["c", "s", "l", "é"] {
        scene.write(&format!("{first}.bad"), format!("{first}\ndef settle():\n    pass\n"));
    }
    scene.write("a.py", "def settle():\n    pass\n");
    assert_eq!(paths(&scene.navigate("references settle")).len(), 5);
    for (file, problem) in [("c.bad", "`bad` crashed"), ("s.bad", "`bad` used all its fuel")] {
        let outline = scene.navigate(&format!("outline {file}"));
        assert_eq!(texts(&outline), ["def settle():"]);
        assert_has(&messages(&outline), problem);
    }
    // Of its two definitions one is outside the file, and the other is the first byte.
    assert_eq!(texts(&scene.navigate("outline l.bad")), ["l"]);
    assert!(texts(&scene.navigate("outline é.bad")).is_empty());
}

#[test]
fn names_are_resolved_across_files_in_the_languages_of_a_query() {
    let cases: [(&str, &[(&str, &str)]); 7] = [
        (
            "var.size",
            &[
                ("a/variables.tf", "variable \"size\" {}\nlocals {\n  size = 1\n}\n"),
                ("a/main.tf", "output \"x\" {\n  value = var.size\n  other = local.size\n}\n"),
            ],
        ),
        (
            "Shop.Cart.Line.total",
            &[
                ("lib/line.ex", "defmodule Shop.Cart.Line do\n  def total(it), do: it\nend\n"),
                (
                    "lib/cart.ex",
                    "defmodule Shop.Cart do\n  def a, do: Shop.Cart.Line.total(1)\n  def b, do: Enum.total(1)\nend\n",
                ),
            ],
        ),
        (
            "Cart.total",
            &[
                ("pubspec.yaml", "name: shop\n"),
                (
                    "lib/cart.dart",
                    "class Cart {\n  int total() => 1;\n}\nclass Tax {\n  int total() => 2;\n}\n",
                ),
                (
                    "bin/main.dart",
                    "import 'package:shop/cart.dart';\nint a(Cart it) => it.total();\nint b(Tax it) => it.total();\n",
                ),
            ],
        ),
        (
            "Cart.total",
            &[
                (
                    "shop/Cart.scala",
                    "package shop\nclass Cart { def total() = 1 }\nclass Tax { def total() = 2 }\n",
                ),
                (
                    "app/Main.scala",
                    "import shop.{Cart, Tax}\nobject A { def a(it: Cart) = it.total()\n  def b(it: Tax) = it.total() }\n",
                ),
            ],
        ),
        (
            "lua/shop/cart.lua:total",
            &[
                ("lua/shop/cart.lua", "local M = {}\nfunction M.total() end\nreturn M\n"),
                ("lua/shop/tax.lua", "local M = {}\nfunction M.total() end\nreturn M\n"),
                (
                    "main.lua",
                    "local a, b = 1, 2 local cart = require('shop.cart') local tax = require('shop.tax')\ncart.total()\ntax.total()\n",
                ),
            ],
        ),
        (
            "Cart.total",
            &[
                (
                    "Cart.h",
                    "@interface Cart\n- (int)total;\n@end\n@interface Tax\n- (int)total;\n@end\n",
                ),
                (
                    "main.m",
                    "#import \"Cart.h\"\nint a(Cart *it) { return [it total]; }\nint b(Tax *it) { return [it total]; }\n",
                ),
            ],
        ),
        (
            "shop/cart.proto:Cart",
            &[
                ("shop/cart.proto", "package shop;\nmessage Cart {}\n"),
                ("other/cart.proto", "package other;\nmessage Cart {}\n"),
                (
                    "api.proto",
                    "package api;\nmessage A { shop.Cart a = 1;\n  other.Cart b = 2; }\n",
                ),
            ],
        ),
    ];
    for (name, files) in cases {
        let (user, _) = files[files.len() - 1];
        let answer = Scene::with_files(files).navigate(&format!("references {name}"));
        let mut found = crate::navigation::places(&answer);
        found.retain(|it| it.starts_with(user));
        assert!(
            found.len() == 1
                && found[0].starts_with(&format!("{user}:2 "))
                && !found[0].contains('?'),
            "{user}: {found:?} {}",
            messages(&answer)
        );
    }
}
