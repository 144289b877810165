//! Which files and folders a source file is found to import.

use super::*;
use crate::imports::Imported;
use crate::language::Language;
use crate::model::ProjectModel;

/// What the first file imports. The others are paths, each with any contents after a space.
pub fn imported(file: (&str, &str), others: &[&str]) -> Vec<String> {
    let others: Vec<_> = others.iter().map(|it| it.split_once(' ').unwrap_or((it, ""))).collect();
    let sample = Sample::new(&others).with(&[file]);
    let project = sample.host().project().unwrap();
    let model = ProjectModel::build(&project).unwrap();
    let graph = model.graph(&project, &Language::ALL).unwrap();
    let links = graph.imports.links.iter().filter(|it| model.tree.path(it.from) == file.0);
    let path = |to: &Imported| match to {
        Imported::File(file) => model.tree.path(*file).to_owned(),
        Imported::Folder(folder) => format!("{folder}/"),
    };
    links.map(|link| path(&link.to)).collect()
}

#[test]
fn javascript_paths_resolve_with_and_without_extensions() {
    let source =
        "import ./a.js\nimport ./b\nimport ./c\nimport ./d.json\nimport ./e\nimport ./f/made";
    let files = ["a.ts", "b.mjs", "c/index.tsx", "d.json", "e.cjs", "f/maker.js"];
    let expected = ["a.ts", "b.mjs", "c/index.tsx", "d.json", "e.cjs", "f/"];
    assert_eq!(imported(("main.ts", source), &files), expected);
}

#[test]
fn workspace_packages_and_aliases_resolve_and_libraries_do_not() {
    let source = "import @shop/cart\nimport @shop/ui/button\nimport ~/lib/money\n\
        import #env\nimport theme\nimport redux/toolkit\nimport node:fs";
    let files = [
        r#"cart/package.json {"name": "@shop/cart"}"#,
        "cart/src/index.ts",
        "redux/toolkit.ts",
        r#"shared.json {/* base */ "compilerOptions": {"baseUrl": "site", "paths": {"~/*": ["./*"]},}}"#,
        "site/env.js",
        "site/lib/money.ts",
        r##"site/package.json {"imports": {"#env": "./env.js"}, "dependencies": {"redux": "5"}}"##,
        "site/theme.ts",
        r#"site/tsconfig.json {"extends": "../shared"}"#,
        r#"ui/package.json {"name": "@shop/ui"}"#,
    ];
    let expected =
        ["cart/src/index.ts", "site/env.js", "site/lib/money.ts", "site/theme.ts", "ui/"];
    assert_eq!(imported(("site/main.ts", source), &files), expected);
}

#[test]
fn python_imports_resolve_as_python_does() {
    let source = "import json\nimport farm.a\nimport ..b thing\nimport . c d\nimport tools.e *\nimport farm f";
    let expected = [
        "other/src/tools/e.py",
        "src/farm/a.py",
        "src/farm/b/__init__.py",
        "src/farm/barn/c.py",
        "src/farm/barn/d.py",
        "src/farm/f.py",
    ];
    let decoys = [
        "other/src/tools/__init__.py",
        "src/farm/__init__.py",
        "src/farm/barn/__init__.py",
        "src/farm/barn/json.py",
        "src/farm/no.py",
        "no.py",
    ];
    assert_eq!(imported(("src/farm/barn/door.py", source), &[expected, decoys].concat()), expected);
}

#[test]
fn rust_paths_resolve_through_modules_and_crates() {
    let source = "import crate::a self Thing\nimport crate::b inner\nimport super::c *\nimport d Part\n\
        import crate::e go as in crate::e\nimport map_kit::tile get as in map_kit::tile\n\
        import serde Serialize\ndef module tests\n import super *\n import super::super f";
    let expected = [
        "kit/src/tile.rs",
        "src/a.rs",
        "src/b/inner.rs",
        "src/e/mod.rs",
        "src/ship/c.rs",
        "src/ship/deck/d.rs",
        "src/ship/f.rs",
    ];
    let others = [
        "Cargo.toml [dependencies]\nmap-kit.path = 'kit'",
        "kit/Cargo.toml [package]\nname = \"map-kit\"",
        "copy/Cargo.toml [package]\nname = \"serde\"",
        "src/lib.rs",
        "src/no.rs",
        "src/ship/mod.rs",
    ];
    assert_eq!(
        imported(("src/ship/deck.rs", source), &[&expected[..], &others].concat()),
        expected
    );
}

#[test]
fn a_rust_module_declaration_is_listed_but_leads_no_further() {
    let project = Sample::new(&[
        ("src/lib.rs", "declare module a\ndeclare module b"),
        ("src/a.rs", ""),
        ("src/b.rs", "import crate Thing"),
    ]);
    assert_eq!(edges(&project.ask("impact", "src/a.rs")), ["src/lib.rs:1 -> src/a.rs (hop 1)"]);
}

#[test]
fn go_imports_resolve_through_the_longest_module_path() {
    let source = "import fmt\nimport example.com/shop/tax\nimport example.com/shop/v2/cart\nimport example.com/shopping/tax";
    let files = [
        "go.mod module example.com/shop",
        "next/go.mod // New.\nmodule \"example.com/shop/v2\"",
        "fmt/a.go",
        "next/cart/a.go",
        "tax/a.go",
        "v2/cart/a.go",
    ];
    assert_eq!(imported(("main.go", source), &files), ["next/cart/", "tax/"]);
}

#[test]
fn an_include_is_beside_its_file_or_the_nearest_that_ends_so() {
    let source = "import a.h as in #include \"a.h\"\nimport kit/b.h as in #include <kit/b.h>\n\
        import c.h as in #include \"c.h\"\nimport time.h as in #include <time.h>";
    let expected = ["app/include/c.h", "app/src/a.h", "include/kit/b.h"];
    let decoys = ["a.h", "app/src/b.h", "app/src/time.h", "app/tests/c.h", "other/c.h"];
    assert_eq!(imported(("app/src/m.c", source), &[&expected[..], &decoys].concat()), expected);
}

#[test]
fn a_jvm_import_is_a_class_file_or_else_its_package() {
    let source = "import org.shop Cart\nimport org.shop.Till Drawer\nimport org.shop.tax round\n\
        import org.shop.web *\nimport org.shop.ui Page\nimport java.util List";
    let files = [
        "a/java/org/shop/Cart.java",
        "a/java/org/shop/Till.kt",
        "a/java/org/shop/tax/Rates.kt",
        "a/java/org/shop/web/Form.java",
        "b/kotlin/ui/Page.kt",
        "b/kotlin/util/List.kt",
    ];
    let expected = [files[0], files[1], files[4], "a/java/org/shop/tax/", "a/java/org/shop/web/"];
    assert_eq!(imported(("b/kotlin/Main.kt", source), &files), expected);
}

#[test]
fn ruby_requires_from_the_load_path_or_from_its_folder() {
    let source = "import a as in require_relative 'a'\nimport shop/b\nimport json\nimport kit/c";
    let expected = ["gems/kit/lib/kit/c.rb", "lib/shop/a.rb", "lib/shop/b.rb"];
    let decoys = ["lib/a.rb", "lib/shop/json.rb"];
    assert_eq!(imported(("lib/shop/m.rb", source), &[&expected[..], &decoys].concat()), expected);
}

#[test]
fn php_classes_resolve_as_composer_loads_them() {
    let source = "import Shop\\Tax Rate as in use\nimport Old\\Till as in use\nimport Exception as in use\n\
        import /../boot.php as in require __DIR__";
    let expected = ["boot.php", "legacy/Old/Till.php", "src/Tax/Rate.php"];
    let others = [
        r#"composer.json {"autoload": {"psr-4": {"Shop\\": ["lib", "src/"]}}}"#,
        "src/Exception.php",
    ];
    assert_eq!(imported(("web/m.php", source), &[&expected[..], &others].concat()), expected);
}

#[test]
fn a_script_is_sourced_by_what_follows_its_variables() {
    let source =
        "import '$(dirname \"$0\")/a.sh'\nimport ${ROOT}/lib/b.sh\nimport /etc/c.sh\nimport $FILE";
    let files = ["a.sh", "bin/a.sh", "etc/c.sh", "lib/b.sh"];
    assert_eq!(imported(("bin/m.sh", source), &files), ["bin/a.sh", "lib/b.sh"]);
}

#[test]
fn namespaces_and_swift_modules_are_folders() {
    let files = ["src/Shop.Billing/Tax/Rate.cs", "src/Text/A.cs", "Sources/Kit/A.swift"];
    let source = "import Shop.Billing.Tax\nimport System.Text";
    assert_eq!(imported(("m.cs", source), &files), ["src/Shop.Billing/Tax/"]);
    assert_eq!(imported(("m.swift", "import Kit\nimport Text"), &files), ["Sources/Kit/"]);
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
