//! Which files and folders a source file is found to import.

use super::*;
use crate::imports::Imported;
use crate::model::ProjectModel;

/// What the first file imports. The others are paths, each with any contents after a space.
pub fn imported(file: (&str, &str), others: &[&str]) -> Vec<String> {
    let others: Vec<_> = others.iter().map(|it| it.split_once(' ').unwrap_or((it, ""))).collect();
    let sample = Sample::new(&others).with(&[file]);
    let project = sample.host().project().unwrap();
    let model = ProjectModel::build(&project).unwrap();
    let links = model.graph(&project).links.iter().filter(|it| model.tree.path(it.from) == file.0);
    let path = |to: &Imported| match to {
        Imported::File(file) => model.tree.path(*file).to_owned(),
        Imported::Folder(folder) => format!("{folder}/"),
    };
    links.map(|link| path(&link.to)).collect()
}

#[test]
fn every_form_of_javascript_import_is_read() {
    let source = "import type {\n A } from './a.js'; import './b'; export * from \"./c\";\n\
        const d = require('./d.json'), e = `${await import(`./e`)}`; import f from './f/made';";
    let files = ["a.ts", "b.mjs", "c/index.tsx", "d.json", "e.cjs", "f/maker.js"];
    let expected = ["a.ts", "b.mjs", "c/index.tsx", "d.json", "e.cjs", "f/"];
    assert_eq!(imported(("main.ts", source), &files), expected);
}

#[test]
fn javascript_that_only_looks_like_an_import_is_not() {
    let source = "/* import './no' */ const s = \"import './no'\", t = `\nimport './no' ${{ a: 1 }.a} import './no'`;\n\
        Array.from('./no'); loader.require('./no'); require('./no' + name);\n\
        const p = <p>Don't</p>;\nconst r = /[/*`]/, half = 1 / 2; require('./yes');";
    assert_eq!(imported(("main.jsx", source), &["no.js", "yes.js"]), ["yes.js"]);
}

#[test]
fn workspace_packages_and_aliases_resolve_and_libraries_do_not() {
    let source = "import '@shop/cart'; import '@shop/ui/button'; import '~/lib/money';\n\
        import '#env'; import 'theme'; import 'redux/toolkit'; import 'node:fs';";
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
    let source = "\"\"\"\nimport farm.no\n\"\"\"\n# import farm.no\nimport json, farm.a as a\n\
        from ..b import thing\nfrom . import (\n  c as see,  # third\n  d,\n)\n\
        if a: from tools.e import *\nfrom farm \\\n import f\nraise Error from no\n";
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
    let source = "use crate::{a::{self, Thing}, b::inner as renamed};\nuse super::c::*;\nuse d::Part;\n\
        fn run<'a>(_: &'a str) { let _ = ('\"', r#\"\" crate::no::x\"#); crate::e::go(); map_kit::tile::get(); }\n\
        /* /* nested */ use crate::no; */\nuse serde::Serialize;\nmod tests { use super::*; use super::super::f; }";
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
fn a_source_that_is_cut_off_anywhere_keeps_its_earlier_imports() {
    let sources = [
        ("m.js", "import './a';", "`é${ {} }\\é` /[é\\/]/ '\\é' /* é */ }} import(", "a.js"),
        ("m.py", "import a\n", "'''é\\''' \"\\é\" \\\nfrom . import (b as", "a.py"),
        ("main.rs", "use a::b;", "r#\"é\"# 'é' '\\'' /* /* */ }} use {{a::", "a.rs"),
    ];
    for (path, import, rest, target) in sources {
        for (end, _) in rest.char_indices() {
            assert_eq!(imported((path, &format!("{import}{}", &rest[..end])), &[target]), [target]);
        }
    }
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
fn a_wildcard_in_jsx_text_hides_no_import() {
    let source = "const p = <p>use src/* files</p>;\nimport('./a'); x/* import('./b') */";
    assert_eq!(imported(("main.tsx", source), &["a.ts", "b.ts"]), ["a.ts"]);
}
