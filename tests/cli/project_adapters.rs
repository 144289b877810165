//! `proagent adapters validate`, and what installed adapters do to a query. The module's own tests
//! cover each code.

use serde_json::{Value, json};

use crate::support::guests::NOT_FOUND;
use crate::support::{Scene, assert_has, messages, paths, texts};

const ADAPTER: &str = ".coding-agent/adapters/shop/adapter.json";
const DECLARATION: &str = ".coding-agent/skills.json";

/// It reads `README.md`, `docs` and `src`, and ignores `generated` and `docs/drafts`.
fn installed() -> Scene {
    let scene = Scene::with_files(&[
        (ADAPTER, include_str!("../fixtures/project-adapters/adapter.json")),
        (DECLARATION, include_str!("../fixtures/project-adapters/skills.json")),
    ]);
    for file in ["src/a.rs", "src/generated/b.rs", "docs/drafts/c.md", "srcery.rs", "src/.env"] {
        scene.write(file, "walrus");
    }
    scene
}

fn found(scene: &Scene, flags: &str) -> Vec<String> {
    let mut found = paths(&scene.ask_all("walrus", flags)[0]);
    found.sort();
    found
}

#[test]
fn validate_gives_a_verdict_by_its_status() {
    assert_has(&Scene::new().run_line("adapters validate").succeeds().stdout, "0 adapters");
    let mut scene = installed();
    let report = scene.run_line("adapters validate --installation --json").json();
    assert_eq!(
        report,
        json!({"ok": true, "accepted": 1, "rejected": 0, "codes": [], "problems": []})
    );
    scene.set_json(ADAPTER, "/inheritance/allowSecretExposure", json!(true));
    scene.write("proagent.toml", "");
    scene.root.push("src");
    let outcome = scene.run_line("adapters validate");
    assert_eq!(outcome.status, Some(1));
    assert_has(
        &outcome.stdout,
        &format!("schema-validation: {ADAPTER}: `inheritance.allowSecretExposure`"),
    );
    assert_eq!(scene.run_line("adapters validate a b").status, Some(2));
    assert_eq!(scene.run(&["adapters", "validate", ""]).status, Some(2));
}

#[test]
fn a_guest_cannot_see_what_an_adapter_excludes() {
    let scene = installed();
    assert_eq!(found(&scene, "--no-project-adapters").len(), 4);
    assert_eq!(found(&scene, ""), ["src/a.rs"]);
    #[cfg(unix)]
    scene.link("src/link", "generated/b.rs");
    let reads = [
        "read src/generated/b.rs",
        "stat docs/drafts",
        "read srcery.rs",
        "read src/link",
        "read src/.env",
    ];
    assert_eq!(scene.probe(&reads), [NOT_FOUND; 5]);
    assert_eq!(scene.probe(&["list /workspace", "files"]), ["docs\nsrc", "src/a.rs"]);
    let why = scene.run_line("status --json --why docs/drafts/c.md").json();
    assert_eq!(why["rule"], "project-adapter");
    assert_has(why["reason"].as_str().unwrap(), ADAPTER);
    scene.run_line("init --allow-read docs/drafts").fails_with("ignoredPaths");
}

#[test]
fn read_paths_reveal_nothing_and_bind_only_for_our_skill() {
    let scene = installed().in_git();
    scene.write(".gitignore", "a.rs");
    scene.set_json(ADAPTER, "/extensions/safeReadPaths", json!(["./", "src/a.rs"]));
    scene.set_json(ADAPTER, "/extensions/ignoredPaths", json!(["./generated", r"docs\drafts/"]));
    assert_eq!(found(&scene, ""), ["src/generated/b.rs", "srcery.rs"]);

    let scene = installed();
    let runtime: Value = json!([{"id": "runtime-truth", "compatibleVersions": ["0.2.3"], "declaredMode": "audit-only"}]);
    scene.set_json(ADAPTER, "/supportedSkills", runtime);
    scene.set_json(ADAPTER, "/extensions/commandAliases", json!([]));
    scene.set_json(DECLARATION, "/compatibleSkillIds", json!(["runtime-truth"]));
    scene.set_json(DECLARATION, "/adapters/0/skillIds", json!(["runtime-truth"]));
    assert_eq!(found(&scene, ""), ["src/a.rs", "srcery.rs"]);

    std::fs::remove_file(scene.root.join(DECLARATION)).unwrap();
    assert_eq!(found(&scene, "").len(), 4);
}

#[test]
fn a_script_still_loads_itself_and_its_packages() {
    let scene = installed();
    scene.set_json(ADAPTER, "/extensions/ignoredPaths", json!(["node_modules", "dist"]));
    scene.write("node_modules/word/package.json", r#"{"main": "dist/index.js"}"#);
    scene.write("node_modules/word/dist/index.js", "module.exports = 'packaged';");
    let source = "import word from 'word'; import fs from 'fs';\n\
                  const text = [word, fs.readdirSync('/workspace'), fs.existsSync('/workspace/tools/b')].join(' ');\n\
                  export default { retrieve: () => ({ snippets: [{ path: 'seen:all', text }] }) };";
    scene.write("tools/b", "");
    let alone = source.replace("import word from 'word'", "const word = 'packaged'");
    for (module, source) in [("src/adapter.mjs", source), ("tools/adapter.mjs", &alone)] {
        scene.write(module, source);
        let answer = scene.ask_all("x", &format!("--context-framework {module}")).remove(0);
        assert_eq!(texts(&answer), ["packaged docs,src false"], "{answer:#}");
    }
}

#[test]
fn precedence_breaks_ties() {
    let scene = installed();
    ["docs/a.md", "docs/b.md", "docs/c.md"].iter().for_each(|file| scene.write(file, "narwhal"));
    scene.set_json(
        ADAPTER,
        "/extensions/documentationPrecedence",
        json!(["docs/c.md", "docs/b.md"]),
    );
    assert_eq!(paths(&scene.ask("narwhal")), ["docs/c.md", "docs/b.md", "docs/a.md"]);
}

#[test]
fn status_shows_the_adapters_and_an_invalid_installation_stops_queries() {
    let scene = installed();
    let status = scene.run_line("status").succeeds().stdout;
    for part in [
        "storefront",
        "hides: generated, docs/drafts",
        "handles checkout",
        "read-named-excluded-file",
    ] {
        assert_has(&status, part);
    }
    scene.set_json(DECLARATION, "/core/versionPin", json!("0.1.0"));
    let refusal = scene.run_line("context walrus --json").fails_with("core-pin-mismatch");
    assert_has(&refusal.stderr, "--no-project-adapters");
    assert_eq!(found(&scene, "--no-project-adapters").len(), 4);
    assert_eq!(scene.run_line("status --json").json()["projectAdapters"]["ok"], false);
}

#[test]
fn working_from_further_down_or_further_up_lifts_nothing() {
    let mut scene = installed();
    scene.root.push("src");
    assert_eq!(found(&scene, ""), ["a.rs"]);
    scene.git("init ../..");
    assert_eq!(found(&scene, ""), ["project/src/a.rs"]);
    let served = crate::support::mcp::Client::start(&scene, &[]).ask("walrus");
    assert!(
        served.starts_with("filesystem: 1 snippet") && served.contains("project/src/a.rs"),
        "{served}"
    );
}

#[test]
fn a_sparse_checkout_without_the_declaration_is_refused() {
    let scene = installed().in_git();
    scene.commit(".", "first");
    scene.git("sparse-checkout set src");
    scene.run_line("context walrus").fails_with("git sparse-checkout add");
    scene.git("sparse-checkout add .coding-agent");
    assert_eq!(found(&scene, ""), ["src/a.rs"]);
    assert_has(&messages(&scene.ask("zebra")), "adapters hide some files");
}

#[cfg(unix)]
#[test]
fn links_neither_lose_the_declaration_nor_get_round_it() {
    let scene = installed();
    scene.link("web", "docs");
    scene.set_json(ADAPTER, "/extensions/safeReadPaths", json!(["web"]));
    scene.set_json(ADAPTER, "/extensions/ignoredPaths", json!(["web/drafts"]));
    scene.write("docs/d.md", "walrus");
    assert_eq!(found(&scene, ""), ["docs/d.md"]);
    std::fs::remove_dir_all(scene.root.join(".coding-agent")).unwrap();
    scene.link(".coding-agent", "../gone");
    scene.run_line("context walrus").fails_with("leads nowhere");
}
