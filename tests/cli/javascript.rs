//! JavaScript adapters, wherever they come from, under the same view and limits as any plugin.

use std::path::Path;

use serde_json::json;

use crate::support::servers::{REPOSITORY, Server};
use crate::support::{Scene, assert_has, codes, files_below, messages, paths, texts};

/// An adapter that answers with what `expression` comes to. `attempt` gives an error's code.
fn adapter(expression: &str) -> String {
    format!(
        "import fs from 'node:fs'; import * as host from 'proagent:host';\n\
         const attempt = (it) => {{ try {{ return it(); }} catch (error) {{ return error.code; }} }};\n\
         const read = (path) => attempt(() => fs.readFileSync(path, 'utf8'));\n\
         export default {{ name: 'sample', async retrieve() {{ const text = String({expression});\n\
         return {{ snippets: [{{ path: 'js:out', text, reason: 'r', confidence: 1, provenance: ['p'] }}] }}; }} }};"
    )
}

#[track_caller]
fn outcome(scene: &Scene, flags: &str) -> String {
    let answer = scene.ask_all("run", flags).remove(0);
    assert_eq!(codes(&answer), [""; 0], "{answer:#}");
    texts(&answer).remove(0)
}

/// `npm test` in `plugins/javascript` shows that these expectations are Node's own results.
#[test]
fn every_fixture_gives_what_node_gives() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("plugins/javascript/tests/adapters");
    let mut expectations = files_below(&fixtures);
    expectations.retain(|file| file.ends_with("expected.txt"));
    assert!(expectations.len() > 15);
    for expected in expectations {
        let scene = Scene::new();
        let fixture = expected.parent().unwrap();
        for file in files_below(fixture) {
            scene.write(
                file.strip_prefix(fixture).unwrap().to_str().unwrap(),
                std::fs::read(&file).unwrap(),
            );
        }
        let found = outcome(&scene, "--context-framework ./index.mjs");
        assert_eq!(
            found.trim_end(),
            scene.read("expected.txt").trim_end(),
            "{}",
            fixture.display()
        );
    }
}

#[test]
fn a_class_is_added_and_answers_with_no_node_installed() {
    let source = "export default class { name = 'wiki'; version = '2.1.0'; capabilities = ['search'];\n\
                  async discover(roots) { this.root = roots[0]; }\n\
                  retrieve({ task }) { return { snippets: [{ path: `${this.root}/a.md`, text: task, lines: [2, 2],\n\
                  reason: 'r', confidence: 0.8, stale: false, provenance: ['wiki'] }], totalBytes: 999 }; } }";
    let mut scene = Scene::with_files(&[("wiki.mjs", source), ("a.md", "one\nwalrus\n")]);
    scene.set("PATH", "");
    assert_has(
        &scene.run_line("init --intent x --context-framework ./wiki.mjs").succeeds().stdout,
        "wiki 2.1.0",
    );
    let answer = scene.ask("walrus");
    assert_eq!(
        json!([paths(&answer), answer["snippets"][0]["verified"], answer["totalBytes"]]),
        json!([["a.md"], true, 6])
    );
}

#[test]
fn failures_degrade_beside_a_healthy_framework() {
    let cases = [
        ("(() => { throw new Error('no luck'); })()", "", "plugin-error", "no luck (bad.mjs:4)"),
        ("(await import('child_process')).execSync('id')", "", "plugin-error", "child_process"),
        ("(function deep() { return deep() + 1; })()", "", "plugin-error", "RangeError"),
        ("JSON.parse('['.repeat(1e6))", "", "plugin-error", "RangeError"),
        ("(() => { for (;;); })()", "--fuel 3e8", "fuel-exhausted", "--fuel"),
        (
            "await new Promise((wake) => setTimeout(wake, 1e9))",
            "--timeout 1",
            "timeout",
            "--timeout",
        ),
        (
            "Array.from({ length: 99 }, () => new Uint8Array(1 << 24))",
            "--max-memory 64",
            "memory-limit",
            "64 MiB",
        ),
        ("}", "", "load-failed", "SyntaxError"),
    ];
    for (expression, flags, code, says) in cases {
        let scene = Scene::with_files(&[("bad.mjs", &adapter(expression)), ("a.txt", "walrus")]);
        let answers = scene.ask_all(
            "walrus",
            &format!("--context-framework bad.mjs --context-framework filesystem {flags}"),
        );
        assert_eq!(
            (codes(&answers[0]), paths(&answers[1])),
            (vec![code.into()], vec!["a.txt".into()]),
            "{:#}",
            answers[0]
        );
        assert_has(&messages(&answers[0]), says);
    }
}

#[test]
fn the_view_holds_except_that_packages_can_be_opened() {
    let reads = "['.env', 'a.log', 'node_modules/p/data', 'node_modules/p/.npmrc'].map(read)";
    let source = adapter(&format!(
        "[...{reads}, attempt(() => fs.writeFileSync('a', '')), ...fs.readdirSync('.')]"
    ));
    let files = [".env", "a.log", "node_modules/p/data", "node_modules/p/.npmrc"]
        .map(|path| (path, "text"));
    let scene = Scene::with_files(&files).in_git();
    scene.write(".gitignore", "*.log\nnode_modules");
    scene.write("a.mjs", source);
    assert_eq!(
        outcome(&scene, "--context-framework a.mjs"),
        "ENOENT,ENOENT,text,ENOENT,EROFS,.gitignore,a.mjs"
    );
    assert_eq!(scene.probe(&["read /workspace/node_modules/p/data"]), ["error: NotFound"]);
}

#[test]
fn history_and_outside_folders_are_reachable() {
    let source = adapter(
        "[read('/context/wiki/a.md'), host.history.find(host.history.log()[0].id)[0].commit.message]",
    );
    let scene = Scene::with_files(&[("a.mjs", &source), ("../wiki/a.md", "page")]).in_git();
    scene.commit(".", "first");
    scene.run_line("init --context ../wiki --context-framework a.mjs").succeeds();
    assert_eq!(outcome(&scene, ""), "page,first");
}

#[test]
fn an_ignored_module_must_be_allowed() {
    let scene = Scene::with_files(&[("dist/a.mjs", &adapter("1")), (".ignore", "dist")]);
    scene.run_line("init --context-framework dist/a.mjs").fails_with("--allow-read dist");
    scene.run_line("init --context-framework dist/a.mjs --allow-read dist").succeeds();
    assert_eq!(outcome(&scene, ""), "1");
}

#[test]
fn an_installed_package_is_found_by_name_with_its_dependencies() {
    for modules in ["node_modules", "../node_modules"] {
        let scene = Scene::with_files(&[(".ignore", "node_modules")]);
        scene.write(
            &format!("{modules}/proagent-context-wiki/package.json"),
            r#"{"type": "module", "main": "lib/a"}"#,
        );
        scene.write(
            &format!("{modules}/proagent-context-wiki/lib/a.js"),
            adapter("(await import('wiki')).default"),
        );
        scene.write(&format!("{modules}/wiki/index.js"), "module.exports = 'from a dependency';");
        assert_eq!(
            outcome(&scene, "--context-framework proagent-context-wiki"),
            "from a dependency"
        );
        scene.run_line("init --context-framework wiki").succeeds();
        assert_has(&scene.read("proagent.toml"), "spec = \"wiki\"");
        assert_eq!(outcome(&scene, ""), "from a dependency");
    }
}

#[test]
fn an_outside_module_gets_its_package_or_only_itself() {
    let source = adapter("['/plugin/data', '/plugin/.env', '/plugin/project/private'].map(read)");
    let files = [
        ("../a.mjs", &*source),
        ("../data", "text"),
        ("../.env", "text"),
        ("private", "text"),
        (".ignore", "private"),
    ];
    let mut scene = Scene::with_files(&files);
    assert_eq!(outcome(&scene, "--context-framework ../a.mjs"), "ENOENT,ENOENT,ENOENT");
    scene.write("../package.json", "{}");
    assert_eq!(outcome(&scene, "--context-framework ../a.mjs"), "text,ENOENT,ENOENT");
    scene.set_home(scene.base.clone());
    assert_eq!(outcome(&scene, "--context-framework ../a.mjs"), "ENOENT,ENOENT,ENOENT");
}

#[test]
fn a_module_from_git_is_pinned_with_all_its_files() {
    let mut scene = Scene::new().with_own_cache();
    scene.write(&format!("{REPOSITORY}/wiki/data/words.txt"), "first");
    scene.publish("wiki/index.mjs", adapter("read(new URL('data/words.txt', import.meta.url))"));
    scene
        .run(&[
            "init",
            "--context-framework",
            &format!("{}/team/plugins#:wiki", Server::daemon(&scene).url),
        ])
        .succeeds();
    scene.publish("wiki/data/words.txt", "second");
    let kept =
        files_below(&scene.cache()).into_iter().find(|file| file.ends_with("words.txt")).unwrap();
    std::fs::write(kept, "tampered").unwrap();
    assert_eq!(outcome(&scene, ""), "first");
    scene.run_line("plugin update").succeeds();

    scene.set("PROAGENT_CACHE_DIR", scene.root.join("proagent.toml/unwritable"));
    assert_eq!(outcome(&scene, ""), "second");
}

#[test]
fn costly_state_is_reused_until_code_settings_or_what_was_read_changes() {
    let source = "import fs from 'fs'; import label from './label.mjs'; let state;\n\
                  export default { async discover() { await new Promise((wake) => setTimeout(wake, 150));\n\
                  state = `${label} ${fs.readFileSync('data', 'utf8')} ${Date.now()}`; },\n\
                  retrieve: () => ({ snippets: [{ path: 'js:out', text: state, confidence: 1 }] }) };";
    let config = "[[framework]]\nspec = 'a.mjs'\n";
    let files = [
        ("a.mjs", source),
        ("label.mjs", "export default 'a'"),
        ("data", "1"),
        ("proagent.toml", config),
    ];
    let scene = Scene::with_files(&files);
    let mut state = outcome(&scene, "");
    let changes = [
        ("data", "2", "a 2 "),
        ("label.mjs", "export default 'b'", "b 2 "),
        ("proagent.toml", &format!("{config}settings.a = 1"), "b 2 "),
    ];
    for (path, text, start) in changes {
        scene.write("unrelated", path);
        assert_eq!(outcome(&scene, ""), state);
        scene.write(path, text);
        let before = std::mem::replace(&mut state, outcome(&scene, ""));
        assert!(state != before && state.starts_with(start), "{path}: {state}");
    }
}

#[test]
fn a_package_lists_its_own_folders_but_gets_nothing_that_proagentignore_names() {
    let source = adapter(
        "[fs.readdirSync(new URL('data', import.meta.url)), fs.readdirSync('node_modules').length, read('node_modules/private/a')]",
    );
    let files = [
        ("node_modules/wiki/index.mjs", &*source),
        ("node_modules/wiki/data/a.txt", ""),
        ("node_modules/private/a", "text"),
    ];
    let scene = Scene::with_files(&files);
    scene.write(".proagentignore", "node_modules\nnode_modules/private");
    assert_eq!(outcome(&scene, "--context-framework wiki"), "a.txt,0,ENOENT");
}

#[test]
fn a_monorepo_around_the_project_keeps_its_ignored_files_hidden() {
    let source = adapter("['/plugin/open', '/plugin/private', '/plugin/node_modules/a'].map(read)");
    let scene = Scene::with_files(&[
        ("../tools/a.mjs", &source),
        ("../package.json", "{}"),
        ("../.ignore", "private\nnode_modules"),
    ]);
    for path in ["../open", "../private", "../node_modules/a"] {
        scene.write(path, "text");
    }
    assert_eq!(outcome(&scene, "--context-framework ../tools/a.mjs"), "text,ENOENT,text");
}

#[cfg(unix)]
#[test]
fn a_package_that_pnpm_installed_above_the_project_finds_its_dependencies() {
    let scene = Scene::new();
    let store = "../node_modules/.pnpm";
    scene.write(
        &format!("{store}/wiki@1/node_modules/wiki/index.mjs"),
        adapter("(await import('dep')).default"),
    );
    scene.write(&format!("{store}/dep@1/node_modules/dep/index.js"), "module.exports = 'linked';");
    scene.link(&format!("{store}/wiki@1/node_modules/dep"), "../../dep@1/node_modules/dep");
    scene.link("../node_modules/wiki", ".pnpm/wiki@1/node_modules/wiki");
    assert_eq!(outcome(&scene, "--context-framework wiki"), "linked");
}

#[test]
fn update_refuses_a_module_that_loads_but_cannot_answer() {
    let scene = Scene::new();
    scene.publish("index.mjs", adapter("1"));
    scene
        .run(&[
            "init",
            "--context-framework",
            &format!("{}/team/plugins", Server::daemon(&scene).url),
        ])
        .succeeds();
    scene.publish("index.mjs", adapter("null.x"));
    scene.run_line("plugin update").fails_with("no pin was moved");
    assert_eq!(outcome(&scene, ""), "1");
}
