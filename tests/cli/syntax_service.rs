//! The `syntax` service, the finer searches and `trace`, as a component and an adapter see them.

use serde_json::{Value, json};

use crate::support::guests::probe_with;
use crate::support::{Scene, assert_has, codes, texts};

const BILL: &str =
    "from math import floor\n\nclass Charge:\n    def settle(self):\n        return floor(1)\n";
const SHOP: &str = "from bill import Charge\n\n# We settle at once.\nCharge().settle()\n";

/// What the hidden files hold. It also uses the visible names, so that it would count as their user.
const HIDDEN: &str = "def walrus_vault():\n    return Charge().settle()\n";

fn shop() -> Scene {
    let scene = Scene::with_files(&[("bill.py", BILL), ("shop.py", SHOP)]).in_git();
    scene.commit(".", "first");
    scene
}

/// What an expression comes to in a JavaScript adapter.
#[track_caller]
fn in_javascript(scene: &Scene, expression: &str) -> Value {
    let adapter = format!(
        "import {{ history, search, syntax }} from 'proagent:host';\n\
         const failure = (call) => {{ try {{ call(); }} catch (error) {{ return error.message; }} }};\n\
         const whileLoading = failure(() => syntax.outline('bill.py'));\n\
         export default {{ retrieve: () => ({{ snippets: [{{ path: 'js:out', reason: 'r',\n\
         confidence: 1, provenance: ['p'], text: JSON.stringify({expression}) }}] }}) }};"
    );
    scene.write("adapter.mjs", adapter);
    let answer = scene.ask_all("run", "--context-framework ./adapter.mjs").remove(0);
    assert_eq!(codes(&answer), [""; 0], "{answer:#}");
    serde_json::from_str(&texts(&answer)[0]).unwrap()
}

#[test]
fn a_component_navigates_real_code() {
    let cases = [
        (
            "outlines bill.py",
            "bill.py in python\n1 imports math [\"floor\"]\nbill.py 3..=5 class Charge\n\
             bill.py 4..=5 method Charge.settle",
        ),
        ("definitions Charge::settle", "bill.py 4..=5 method Charge.settle"),
        ("similar-names settl", "settle"),
        (
            "references settle",
            "bill.py:4 definition\nshop.py:4 call\nin [\"bill.py\", \"shop.py\"]",
        ),
        ("quotes return floor(1)", "bill.py 5..=5 1"),
        ("citations see bill.py:4", "bill.py Some(4..=4)"),
        ("purposes bill.py missing.py", "source\nother"),
        ("trace bill.py 4 5", "first +2 -0 [4, 5]"),
    ];
    let scene = shop();
    assert_eq!(scene.probe(&cases.map(|it| it.0)), cases.map(|it| it.1));

    let found = scene.probe(&["mentions settle", "landmarks bill.py", "passages floor"]);
    assert_has(&found[0], "shop.py:3 mention");
    assert_has(&found[1], "class Charge used by 1");
    assert!(found[2].lines().all(|path| path == "bill.py") && !found[2].is_empty(), "{found:?}");
}

#[test]
fn a_file_that_was_not_parsed_in_full_says_so() {
    let scene = Scene::with_files(&[("broken.py", "def (:\n"), ("odd.zig", "fn run() void {}\n")]);
    let found = scene.probe(&["outlines broken.py", "outlines odd.zig", "outlines missing.py"]);
    assert_has(&found[0], "broken.py in python\nproblem: ");
    assert_has(&found[1], "odd.zig in no language\nproblem: ");
    assert_has(&found[2], "missing.py in no language\nproblem: ");
}

#[test]
fn an_adapter_navigates_real_code() {
    let settle = json!({
        "path": "bill.py", "name": "settle", "qualifiedName": "Charge.settle", "kind": "method",
        "first": 4, "last": 5, "commentFirst": 4, "signatureFirst": 4, "depth": 1,
        "isDeclaration": false, "isTest": false, "isGuess": false,
    });
    let call = json!({
        "path": "shop.py", "line": 4, "text": "Charge().settle()", "role": "call", "holder": null,
        "isTest": false, "isLikely": true,
    });
    let import = json!({
        "line": 1, "module": "math", "names": ["floor"], "statement": "from math import floor",
    });
    let cases = [
        ("syntax.outline('bill.py').imports", json!([import])),
        ("syntax.outlines(Array(300).fill('bill.py')).length", json!(300)),
        ("({ ...syntax.definitions('settle')[0], signature: undefined })", settle),
        (
            "syntax.dependencies(['shop.py'])[0].dependencies.map((it) => it.path)",
            json!(["bill.py"]),
        ),
        ("syntax.users(['bill.py']).files.map((it) => it.path)", json!(["shop.py"])),
        (
            "syntax.definitionsAt([{ path: 'bill.py', line: 5 }]).map((it) => it.name)",
            json!(["Charge", "settle"]),
        ),
        ("syntax.definingFiles('Settle')", json!(["bill.py"])),
        ("syntax.definingFiles('settle', { scopes: ['shop.py'] })", json!([])),
        ("syntax.similarNames('settl')", json!(["settle"])),
        ("syntax.references('settle', { scopes: ['shop.py'] }).references", json!([call])),
        (
            "syntax.references('settle', { scopes: ['shop.py'], withMentions: true }).references.length",
            json!(2),
        ),
        ("syntax.references('settle', { scopes: ['shop.py'], limit: 0 }).files[0].calls", json!(1)),
        (
            "syntax.links(syntax.definitions('settle'), { roles: ['definition'] })[0].links[0].tie",
            json!("resolved"),
        ),
        ("syntax.callees(['settle'])[0].callees.map((it) => it.name)", json!(["floor"])),
        ("syntax.implementations('settle')", json!({"definitions": [], "isComplete": true})),
        ("syntax.wantedRoles()", json!([])),
        ("syntax.landmarks({ scopes: ['bill.py'] })[0].definition.path", json!("bill.py")),
        ("search.passages('floor', { scopes: ['bill.py'] })[0].path", json!("bill.py")),
        (
            "search.quotes('return floor(1)', { scopes: ['bill.py'] })",
            json!([{"path": "bill.py", "first": 5, "last": 5, "share": 1}]),
        ),
        (
            "search.citations('see bill.py:4').map((it) => [it.path, it.first])",
            json!([["bill.py", 4]]),
        ),
        (
            "search.purposes([...Array(10000).fill('bill.py'), 'x']).slice(-2)",
            json!(["source", "other"]),
        ),
        ("history.trace('bill.py', 4, 5).changes.map((it) => it.surviving)", json!([[4, 5]])),
        ("[history.diff('nowhere'), history.diff('HEAD').files[0].status]", json!([null, "added"])),
        ("failure(() => syntax.outlines('bill.py'))?.includes('an array of paths')", json!(true)),
    ];
    let expressions: Vec<_> = cases.iter().map(|it| it.0).collect();
    let found = in_javascript(&shop(), &format!("[{}]", expressions.join(", ")));
    for (position, (expression, expected)) in cases.iter().enumerate() {
        assert_eq!(&found[position], expected, "{expression}");
    }
}

#[test]
fn a_file_depends_on_what_it_imports_and_on_what_it_names() {
    let scene = Scene::with_files(&[
        ("go.mod", "module shop\n"),
        ("tax/rate.go", "package tax\n\nfunc Rate() int { return 1 }\n"),
        ("cart/sum.go", "package cart\n\nfunc sum() int { return 1 }\n"),
        ("cart/cart.go", "package cart\n\nimport \"shop/tax\"\n\nvar total = sum() * tax.Rate()\n"),
    ]);
    let commands = [
        "dependencies cart/cart.go absent.go",
        "dependencies-by-name cart/cart.go",
        "users tax/rate.go cart/sum.go",
    ];
    let expected = [
        "cart/cart.go:3 tax []\nabsent.go cannot be read: not found",
        "cart/cart.go:3 tax []\ncart/cart.go:5 cart/sum.go [sum]\ncart/cart.go:5 tax/rate.go [Rate]",
        "cart/cart.go:5 [Rate sum]",
    ];
    assert_eq!(scene.probe(&commands), expected);
}

#[test]
fn hidden_files_are_absent_from_every_function() {
    for hidden in [".env", "secret.py"] {
        // It is ignored only after it was committed, so that the history holds it too.
        let scene = shop();
        scene.write(hidden, HIDDEN);
        scene.commit(".", "second");
        scene.git(&format!("rm --cached {hidden}"));
        scene.write(".gitignore", "secret.py\n");

        let by_content = [
            "definitions walrus_vault",
            "similar-names walrus",
            "mentions walrus_vault",
            "mentions settle",
            "landmarks",
            "passages walrus vault",
            "quotes def walrus_vault():",
            &format!("citations see ./{hidden}:1"),
        ];
        for (command, outcome) in by_content.iter().zip(scene.probe(&by_content)) {
            let shows = |part: &&str| outcome.contains(part);
            assert_eq!(
                [hidden, "walrus", "used by 2", "error"].into_iter().find(shows),
                None,
                "{command}"
            );
        }

        // Asked for by its path, it cannot be told from a file that does not exist.
        let by_path = |path: &str| {
            let commands = [
                format!("outlines {path}"),
                format!("purposes {path}"),
                format!("trace {path} 1 2"),
            ];
            scene.probe(&commands.each_ref().map(String::as_str)).join("\n").replace(path, "PATH")
        };
        assert_eq!(by_path(hidden), by_path("missing.py"));
    }
}

#[test]
fn the_services_fail_in_describe() {
    let scene = shop();
    assert_eq!(in_javascript(&scene, "whileLoading"), "host services are closed until `discover`");
    assert_has(&scene.probe(&["navigate-early"])[0], "0 failed, and these answered: [\"outlines\"");

    scene.use_probe(&probe_with("describe", "navigate-early"), "");
    let frameworks = scene.run_line("context frameworks --json").json();
    assert_eq!(frameworks[0]["description"], "10 failed, and these answered: []");
}
