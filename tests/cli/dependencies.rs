//! A path or a scope in an installed dependency shows it for one call, and for no other.

use serde_json::json;

use crate::support::guests::{PROBE, bytes};
use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, files_below, messages, paths, texts};

const BEAN: &str = "node_modules/bean/dist/bean.js";
const STORE: &str = "class Bean {\n  store(row) {\n    return zqwalrus(row);\n  }\n}\n";
const FIELDS: &str = "tools/py/lib/python3.12/site-packages/model/fields.py";

fn project() -> Scene {
    Scene::with_files(&[
        (".gitignore", "node_modules/\nvendor/\nprivate/\n"),
        ("src/app.js", "export function save(bean) {\n  return bean.store({});\n}\n"),
        (BEAN, STORE),
        ("node_modules/other/index.js", "export function store() {}\n"),
        ("tools/py/.gitignore", "*\n"),
        ("tools/py/pyvenv.cfg", "home = /usr/bin\n"),
        ("tools/py/bin/activate", "export NOTE=zqwalrus\n"),
        (FIELDS, "def field(default):\n    return zqwalrus(default)\n"),
        ("vendor/example.com/acme/kit/kit.go", "package kit\n\nfunc Pack() {}\n"),
        ("private/vendor/prices.txt", "zqwalrus\n"),
    ])
    .in_git()
}

fn answer(scene: &Scene, line: &str) -> serde_json::Value {
    scene.run_line(&format!("{line} --json")).json()[0].clone()
}

#[test]
fn a_dependency_is_read_outlined_and_searched_in_one_call() {
    let scene = project();
    let cases = [
        (format!("read {BEAN}:store"), "zqwalrus(row)"),
        (format!("read {FIELDS}:field"), "zqwalrus(default)"),
        (format!("outline {BEAN}"), "store(row)"),
        ("outline vendor/example.com/acme/kit".into(), "kit.go"),
        ("read Bean.store --scope node_modules/bean".into(), "zqwalrus(row)"),
        ("context zqwalrus --scope node_modules/bean".into(), "zqwalrus(row)"),
        ("context zqwalrus --scope node_modules/b*/**/*.js".into(), "zqwalrus(row)"),
        ("context zqwalrus --scope tools/py/lib/*/site-packages/model".into(), "zqwalrus(default)"),
    ];
    for (line, part) in cases {
        assert_has(&texts(&answer(&scene, &line)).concat(), part);
    }
    assert_eq!(paths(&answer(&scene, "context zqwalrus --scope tools/py")), [FIELDS]);
    let both = answer(&scene, "references store --scope src --scope node_modules/bean");
    assert_eq!(paths(&both), [BEAN, "src/app.js"]);
}

#[test]
fn only_the_ignore_rules_of_git_are_lifted_and_only_in_dependencies() {
    let scene = project();
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    scene.write("node_modules/bean/client.js", format!("const token = '{token}';\n"));
    scene.write(".proagentignore", "node_modules/bean/mine.js\n");
    scene.write(".ignore", "tools.js\n");
    let hidden =
        [".env", ".npmrc", "mine.js", "tools.js"].map(|it| format!("node_modules/bean/{it}"));
    hidden.iter().for_each(|path| scene.write(path, "zqwalrus\n"));
    let others = ["private/vendor/prices.txt", "tools/py/bin/activate"];
    for path in hidden.iter().map(String::as_str).chain(others) {
        assert_eq!(paths(&answer(&scene, &format!("read {path}"))), [""; 0], "{path}");
    }
    assert_eq!(paths(&answer(&scene, "references zqwalrus --scope node_modules/bean")), [BEAN]);
    let client = texts(&answer(&scene, "read node_modules/bean/client.js")).concat();
    assert!(client.contains("SECRET_HIDDEN") && !client.contains(&token));
    // A path in a traceback asks for nothing.
    let task = format!("zqwalrus failed at {BEAN}:3");
    assert!(!paths(&scene.ask(&task)).contains(&BEAN.into()));
}

#[cfg(unix)]
#[test]
fn links_lead_into_other_dependencies_and_nowhere_private() {
    let scene = project();
    let real = "node_modules/.pnpm/@kit+pod@1.0.0/node_modules/@kit/pod/pod.js";
    scene.write(real, STORE);
    scene.link("node_modules/@kit/pod", "../.pnpm/@kit+pod@1.0.0/node_modules/@kit/pod");
    scene.link("node_modules/leak", "../private");
    for line in
        ["read node_modules/@kit/pod/pod.js:store", "read store --scope node_modules/@kit/pod"]
    {
        assert_eq!(paths(&answer(&scene, line)), [real], "{line}");
    }
    assert_has(&messages(&answer(&scene, "read store --scope node_modules/@kit")), "name one");
    for line in
        ["read node_modules/leak/vendor/prices.txt", "context zqwalrus --scope node_modules/leak"]
    {
        assert_eq!(paths(&answer(&scene, line)), [""; 0], "{line}");
    }
}

#[test]
fn nothing_of_it_stays_in_the_server_or_the_cache() {
    let scene = project().with_own_cache();
    let mut client = Client::start(&scene, &[]);
    let before = client.call("references", json!({"name": "store"}));
    assert_has(
        &client.call("read", json!({"target": format!("{BEAN}:store")})).unwrap(),
        "zqwalrus",
    );
    let scoped = client.context(json!({"task": "zqwalrus", "scopes": ["node_modules/bean"]}));
    assert_has(&scoped.unwrap(), BEAN);
    assert_eq!(client.call("references", json!({"name": "store"})), before);
    assert!(!client.ask("zqwalrus").contains("bean.js"));
    for file in files_below(&scene.cache()) {
        let bytes = std::fs::read(&file).unwrap();
        assert!(memchr::memmem::find(&bytes, b"dist/bean.js").is_none(), "{}", file.display());
    }
}

#[test]
fn what_a_plugin_writes_in_that_call_is_not_kept() {
    let scene = project();
    scene.use_probe(&bytes(PROBE), "append /cache/runs x");
    let runs = |flags: &[&str]| {
        let args = [&["context", "--json", "read /cache/runs"], flags].concat();
        texts(&scene.run(&args).json()[0]).concat()
    };
    let (first, apart) = (runs(&[]), runs(&["--scope", "node_modules/bean"]));
    assert_eq!((apart, runs(&[])), (first.clone(), format!("{first}x")));
}

#[test]
fn a_framework_with_a_grant_never_sees_one() {
    let scene = project();
    let grant = ["--allow-net", "127.0.0.1:9", "--share", "."];
    let read = |grant: &[&str]| {
        let flags = [grant, &["--scope", "node_modules/bean"]].concat();
        texts(&scene.ask_probe(&format!("text {BEAN}"), &flags)).concat()
    };
    assert_has(&read(&[]), "zqwalrus");
    assert_has(&read(&grant), "not found");
}

#[test]
fn too_many_files_are_refused_but_do_not_slow_a_call_for_another_package() {
    let scene = project();
    (0..=20_000).for_each(|it| scene.write(&format!("node_modules/vast/{}/{it}.js", it / 500), ""));
    scene.run_line("context store --scope node_modules").fails_with("over 20000 files");
    assert_eq!(paths(&answer(&scene, "read store --scope node_modules/bean")), [BEAN]);
}

#[test]
fn a_glob_that_matches_one_file_is_a_target_and_a_missing_name_says_what_was_not_searched() {
    let scene = project();
    let target = "tools/py/lib/*/site-packages/model/fields.py:field";
    assert_eq!(paths(&answer(&scene, &format!("read {target}"))), [FIELDS]);
    let hint = "installed dependencies are searched only if a scope or a path names them";
    assert_has(&messages(&answer(&scene, "read Bean")), hint);
    assert!(!messages(&answer(&scene, "read save")).contains(hint));
    assert!(!messages(&answer(&scene, "read Pea --scope node_modules/bean")).contains(hint));
}

#[test]
fn a_miss_says_where_the_package_is_and_its_source_comes_before_its_bundle_and_tests() {
    let bundle = format!("function pack(){{}}{}", "a=1;".repeat(300));
    let scene = Scene::with_files(&[
        (".gitignore", "node_modules/\n"),
        ("ui/package.json", "{}"),
        ("ui/node_modules/kit/dist/kit.js", &bundle),
        ("ui/node_modules/kit/lib/pack.js", "function pack() { return 'sealed crate'; }\n"),
        ("ui/node_modules/kit/test/crate.js", "check('sealed crate', 'a crate is sealed');\n"),
    ])
    .in_git();
    for target in ["kit.pack", "kit/lib/pack.js:pack"] {
        assert_has(&messages(&answer(&scene, &format!("read {target}"))), "`ui/node_modules/kit`");
    }
    let source = "ui/node_modules/kit/lib/pack.js";
    assert_eq!(paths(&answer(&scene, "read kit.pack --scope ui/node_modules/kit")), [source]);
    assert_eq!(paths(&answer(&scene, "context crate --scope ui/node_modules/kit"))[0], source);
}
