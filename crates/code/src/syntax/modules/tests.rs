//! What each ecosystem's imports are found to mean.

use proagent_view::{Policy, View};

use super::{Module, Modules};

/// A project of `files`, each a path with any contents after a space.
pub fn project(files: &[&str]) -> (tempfile::TempDir, View) {
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    for file in files {
        let (path, text) = file.split_once(' ').unwrap_or((file, ""));
        std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        std::fs::write(root.join(path), text).unwrap();
    }
    (folder, View::new(&root, &[], Policy::default()))
}

/// Each line of `cases` is `FROM WRITTEN -> MEANT`. A folder ends with `/`, and `?` is unknown.
#[track_caller]
fn check(files: &[&str], cases: &str) {
    let (_folder, view) = project(files);
    let modules = Modules::new(&view);
    for case in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (import, expected) = case.split_once(" -> ").unwrap();
        let (from, written) = import.split_once(' ').unwrap();
        let found = match modules.find(from, written) {
            Some(Module::File(path)) => path,
            Some(Module::Folder(path)) => path + "/",
            Some(Module::Outside) => "outside".into(),
            None => "?".into(),
        };
        assert_eq!(found, expected, "{import}");
        assert_eq!(modules.problems(from), [""; 0]);
    }
}

#[test]
fn javascript_paths_are_found_with_and_without_extensions() {
    check(
        &["a.ts", "b.mjs", "c.ts", "c/index.tsx", "d.json", "e/index.js", "f/maker.js"],
        "m.ts ./a.js -> a.ts
        m.ts ./b?raw -> b.mjs
        m.ts ./c -> c.ts
        c/m.ts . -> c/index.tsx
        m.ts ./d.json -> d.json
        f/m.ts ../e -> e/index.js
        m.ts ./f/made -> ?
        m.ts ../a -> ?",
    );
}

#[test]
fn aliases_are_found_through_extends_and_references() {
    check(
        &[
            r#"config/package.json {"name": "@shop/config"}"#,
            r#"config/base.json {/* base */ "compilerOptions": {"baseUrl": "../site", "paths": {"~/*": ["./*"]},}}"#,
            r#"site/tsconfig.json {"extends": ["./absent", "@shop/config/base.json"]}"#,
            r##"site/package.json {"imports": {"#env": {"node": "./env.js"}}, "dependencies": {"redux": "5"}}"##,
            r#"web/tsconfig.json {"references": [{"path": "./tsconfig.web.json"}]}"#,
            r#"web/tsconfig.web.json {"compilerOptions": {"paths": {"ui/*": ["parts/*"]}}}"#,
            r#"vue/package.json {}"#,
            "redux/toolkit.ts",
            "site/env.js",
            "site/lib/money.ts",
            "site/theme.ts",
            "web/parts/card.tsx",
            "vue/src/Page.vue",
        ],
        "site/m.ts ~/lib/money -> site/lib/money.ts
        site/m.ts ~/lib/absent -> ?
        site/m.ts #env -> site/env.js
        site/m.ts theme -> site/theme.ts
        site/m.ts redux/toolkit -> outside
        site/m.ts node:fs -> outside
        web/m.ts ui/card -> web/parts/card.tsx
        vue/src/m.js @/Page.vue -> vue/src/Page.vue",
    );
}

#[test]
fn a_package_of_the_project_leads_to_its_source() {
    check(
        &[
            r#"cart/package.json {"name": "@shop/cart", "main": "dist/cjs/main.js"}"#,
            r#"tax/package.json {"name": "tax", "exports": {".": {"types": "./o/i.d.ts"}, "./rate/*": "./o/rates/*.js"}}"#,
            r#"tax/tsconfig.json {"compilerOptions": {"rootDir": "code", "outDir": "o"}}"#,
            r#"ui/package.json {"name": "@shop/ui"}"#,
            r#"test/fixtures/package.json {"name": "react"}"#,
            "cart/dist/cjs/main.js",
            "cart/src/main.ts",
            "tax/code/i.ts",
            "tax/code/rates/uk.ts",
        ],
        "m.ts @shop/cart -> cart/src/main.ts
        m.ts ./cart -> cart/src/main.ts
        m.ts tax -> tax/code/i.ts
        m.ts tax/rate/uk -> tax/code/rates/uk.ts
        m.ts @shop/ui/button -> ui/
        m.ts react -> outside",
    );
}

#[test]
fn an_odd_manifest_is_reported_for_the_files_below_it() {
    let targets: String = (0..17).map(|it| format!("\"t{it}\",")).collect();
    let cases = [
        ("package.json", "{\"name\": ".into(), "m.ts", "not valid JSON"),
        ("package.json", "[".repeat(500_000), "m.ts", "nesting depth"),
        ("package.json", format!(r#"{{"imports": {{"*": [{targets}]}}}}"#), "m.ts", "too many"),
        ("tsconfig.json", r#"{"extends": "./tsconfig"}"#.into(), "m.ts", "only 8 `extends`"),
        ("Cargo.toml", "[package".into(), "m.rs", "not valid TOML"),
        ("composer.json", "[]".into(), "m.php", "not a JSON object"),
    ];
    for (name, text, source, problem) in cases {
        let files = ["app", "app/fixtures"].map(|folder| format!("{folder}/{name} {text}"));
        let (_folder, view) = project(&[&files[0], &files[1]]);
        let modules = Modules::new(&view);
        let [found] = &modules.problems(&format!("app/fixtures/{source}"))[..] else {
            panic!("{problem}")
        };
        assert!(found.contains(&format!("`app/{name}`")) && found.contains(problem), "{found}");
        assert_eq!(modules.problems(source), [""; 0]);
    }
}

/// Work that grew with the product of these numbers would take many minutes.
#[test]
fn many_imports_meet_many_aliases() {
    let aliases: String = (0..30_000).map(|it| format!(r#""p{it}/*": ["lib{it}/*"],"#)).collect();
    let base = format!(r#"base.json {{"compilerOptions": {{"paths": {{{aliases}}}}}}}"#);
    let heirs = Vec::from_iter(
        (0..1000).map(|it| format!(r#"k{it}/tsconfig.json {{"extends": "../base"}}"#)),
    );
    let files = Vec::from_iter(heirs.iter().map(String::as_str).chain([&base, "lib777/a.js"]));
    let (_folder, view) = project(&files);
    let modules = Modules::new(&view);
    let found = (0..20_000)
        .filter_map(|it| modules.find(&format!("k{}/m.js", it % 1000), &format!("p{it}/a")));
    let found = Vec::from_iter(found.filter(|it| *it != Module::Outside));
    assert_eq!(found, [Module::File("lib777/a.js".into())]);
}

#[test]
fn python_modules_are_found_as_python_finds_them() {
    let files = [
        "other/src/tools/__init__.py",
        "other/src/tools/e.pyi",
        "plugin/pyproject.toml",
        "plugin/space/two.py",
        "scripts/helper.py",
        "src/farm/__init__.py",
        "src/farm/b/__init__.py",
        "src/farm/barn/__init__.py",
        "src/farm/barn/json.py",
        "src/space/one.py",
        "http/server.py",
    ];
    check(
        &files,
        "src/farm/barn/m.py json -> outside
        src/farm/barn/m.py http.server -> outside
        src/farm/barn/m.py .json -> src/farm/barn/json.py
        src/farm/barn/m.py ..::b -> src/farm/b/__init__.py
        src/farm/barn/m.py .. -> src/farm/__init__.py
        tests/m.py farm.b -> src/farm/b/__init__.py
        tests/m.py farm.absent -> ?
        tests/m.py tools.e -> other/src/tools/e.pyi
        tests/m.py space -> src/space/
        tests/m.py space.two -> plugin/space/two.py
        tests/m.py space.three -> outside
        tests/m.py helper -> ?
        scripts/m.py helper -> scripts/helper.py",
    );
    let (_folder, view) = project(&files);
    let (modules, file) = (Modules::new(&view), |path: &str| Module::File(path.into()));
    assert_eq!(modules.child(&file(files[5]), "b"), Some(file(files[6])));
    assert_eq!(modules.child(&Module::Folder("src/space".into()), "one"), Some(file(files[9])));
    assert_eq!(modules.child(&file(files[8]), "json"), None);
}

#[test]
fn rust_paths_lead_through_modules_and_crates() {
    check(
        &[
            "Cargo.toml [package]\nname = 'ship-yard'\n[dependencies]\nmap-kit.workspace = true\n\
             serde = '1'\n[workspace.dependencies]\nmap-kit.path = 'kit'",
            "kit/Cargo.toml [package]\nname = 'map-kit'\n[lib]\npath = 'kit.rs'",
            "kit/kit.rs mod tile;",
            "kit/tile.rs",
            "src/lib.rs mod ship; #[path = \"os/unix.rs\"]\npub mod sys;",
            "src/main.rs mod cli;",
            "src/cli.rs",
            "src/os/unix.rs",
            "src/ship/mod.rs",
            "src/ship/deck.rs",
            "src/ship/deck/d.rs",
            "src/bin/tool.rs",
            "tests/common/mod.rs",
            "tests/one.rs",
            "tests/two.rs mod common;",
        ],
        "src/ship/deck.rs crate -> src/lib.rs
        src/cli.rs crate -> src/main.rs
        src/ship/deck.rs crate::ship::deck::d -> src/ship/deck/d.rs
        src/ship/deck.rs crate::ship::Thing -> ?
        src/ship/deck.rs crate::sys -> src/os/unix.rs
        src/ship/deck.rs d -> src/ship/deck/d.rs
        src/ship/deck.rs self -> src/ship/deck.rs
        src/ship/deck/d.rs super::super -> src/ship/mod.rs
        src/ship/deck.rs map_kit::tile -> kit/tile.rs
        kit/tile.rs super -> kit/kit.rs
        src/ship/deck.rs serde::de -> outside
        src/ship/deck.rs std::fs -> outside
        src/ship/deck.rs local -> ?
        src/bin/tool.rs crate -> src/bin/tool.rs
        tests/one.rs ship_yard::ship -> src/ship/mod.rs
        tests/two.rs common -> tests/common/mod.rs
        tests/two.rs one -> ?
        tests/common/mod.rs crate -> tests/two.rs",
    );
}

#[test]
fn go_packages_are_found_by_the_longest_module_path() {
    check(
        &[
            "go.mod module example.com/shop\nreplace (\n example.com/old v1.0.0 => ./fork // Ours.\n)",
            "next/go.mod // New.\nmodule \"example.com/shop/v2\"",
            "fmt/a.go",
            "fork/x/a.go",
            "next/cart/a.go",
            "tax/a.go",
            "v2/cart/a.go",
        ],
        "m.go fmt -> outside
        m.go example.com/shop/tax -> tax/
        m.go example.com/shop/v2/cart -> next/cart/
        m.go example.com/shopping/tax -> outside
        m.go example.com/old/x -> fork/x/",
    );
}

#[test]
fn an_include_is_beside_its_file_or_the_nearest_that_ends_so() {
    check(
        &[
            "a.h",
            "app/include/c.h",
            "app/src/a.h",
            "app/src/b.h",
            "app/src/time.h",
            "app/tests/c.h",
            "include/kit/b.h",
            "other/c.h",
        ],
        "app/src/m.c a.h -> app/src/a.h
        app/src/m.c <kit/b.h -> include/kit/b.h
        app/src/m.c c.h -> app/include/c.h
        app/src/m.c <time.h -> outside",
    );
}

#[test]
fn a_jvm_import_is_a_class_file_or_else_its_package() {
    check(
        &[
            "a/java/org/shop/Till.kt",
            "a/java/org/shop/tax/Rates.kt",
            "b/kotlin/ui/Page.kt",
            "b/kotlin/util/List.kt",
        ],
        "b/kotlin/M.kt org.shop.Till.Drawer -> a/java/org/shop/Till.kt
        b/kotlin/M.kt org.shop.tax.round -> a/java/org/shop/tax/
        b/kotlin/M.kt org.shop.tax.* -> a/java/org/shop/tax/
        b/kotlin/M.kt org.shop.ui.Page -> b/kotlin/ui/Page.kt
        b/kotlin/M.kt java.util.List -> outside",
    );
}

#[test]
fn ruby_requires_from_the_load_path_or_from_its_folder() {
    check(
        &["gems/kit/lib/kit/c.rb", "lib/a.rb", "lib/shop/a.rb", "lib/shop/json.rb"],
        "lib/shop/m.rb ./a -> lib/shop/a.rb
        lib/shop/m.rb a -> lib/a.rb
        lib/shop/m.rb json -> ?
        lib/shop/m.rb kit/c -> gems/kit/lib/kit/c.rb",
    );
}

#[test]
fn php_classes_are_found_as_composer_loads_them() {
    check(
        &[
            r#"composer.json {"autoload": {"psr-4": {"Shop\\": ["lib", "src/"]}}}"#,
            "boot.php",
            "legacy/Old/Till.php",
            "src/Exception.php",
            "src/Tax/Rate.php",
        ],
        r"web/m.php Shop\Tax::Rate -> src/Tax/Rate.php
        web/m.php \Old\Till -> legacy/Old/Till.php
        web/m.php Exception -> ?
        web/m.php /../boot.php -> boot.php",
    );
}

#[test]
fn a_script_is_sourced_by_what_follows_its_variables() {
    check(
        &["a.sh", "bin/a.sh", "etc/c.sh", "lib/b.sh"],
        r#"bin/m.sh $(dirname "$0")/a.sh -> bin/a.sh
        bin/m.sh ${ROOT}/lib/b.sh -> lib/b.sh
        bin/m.sh /etc/c.sh -> outside
        bin/m.sh $FILE -> ?"#,
    );
}

#[test]
fn namespaces_and_swift_modules_are_folders() {
    check(
        &["src/Shop.Billing/Tax/Rate.cs", "src/Text/A.cs", "Sources/Kit/A.swift"],
        "m.cs Shop.Billing.Tax -> src/Shop.Billing/Tax/
        m.cs System.Text -> ?
        m.swift Kit -> Sources/Kit/
        m.swift Text -> ?",
    );
}
