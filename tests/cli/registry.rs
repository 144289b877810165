//! The registry of frameworks that can be asked for by name.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::servers::Server;
use crate::support::{Scene, assert_has, codes, files_below, messages, paths, texts};

const ENTRY: &str = "[[framework]]\norigin = 'optional'\nversion = '1.0.0'\ndescription = 'runbooks'\n\
                     capabilities = ['search']\napplies-with = ['runbooks']\n";

fn with_entry(scene: &mut Scene, rest: &str) {
    scene.write("../registry.toml", format!("{ENTRY}{rest}"));
    scene.set("PROAGENT_REGISTRY", scene.base.join("registry.toml"));
}

/// This is the test that a pull request for a new entry has to pass. The host itself refuses to
/// start with an entry that is malformed, unpinned, or neither bundled nor from git or npm.
#[test]
fn every_entry_is_true_to_its_plugin() {
    let scene = Scene::new();
    let listed = scene.run_line("context frameworks --json").json();
    assert_eq!(listed[0]["name"], "filesystem");
    for entry in listed.as_array().unwrap() {
        let name = entry["name"].as_str().unwrap();
        assert!(entry["description"] != "" && entry["capabilities"] != json!([]), "{name}");
        if let Some(package) = entry["module"].as_str().filter(|it| it.starts_with("npm:")) {
            // `cargo xtask servers` checks the rest, since that needs the package.
            assert!(package.ends_with(&format!("@{}", entry["version"].as_str().unwrap())));
        } else if entry["commit"].is_null() {
            scene.write(
                "copy.wasm",
                bytes(format!("{}/assets/plugins/{name}.wasm", env!("CARGO_MANIFEST_DIR"))),
            );
            scene.write("proagent.toml", "[[framework]]\nspec = 'copy.wasm'");
            let described = scene.run_line("context frameworks --json").json()[0].clone();
            let needs =
                |it: &serde_json::Value| it["needs"].to_string().replace("./copy.wasm", name);
            assert_eq!(needs(&described), needs(entry));
            assert_eq!(described["name"], format!("external-{name}"));
            ["version", "description", "capabilities"]
                .into_iter()
                .for_each(|key| assert_eq!(described[key], entry[key], "{name}"));
        }
    }
    let registry: toml_edit::DocumentMut =
        include_str!("../../assets/registry.toml").parse().unwrap();
    let specs = registry["framework"]
        .as_array_of_tables()
        .unwrap()
        .iter()
        .filter_map(|it| it.get("spec")?.as_str());
    assert_eq!(specs.filter(|spec| !spec.starts_with("https://")).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_optional_framework_is_listed_and_suggested_without_fetching_or_compiling() {
    let mut scene = Scene::new().with_own_cache();
    let commit = scene.publish("plugin.wasm", bytes(RUNBOOKS));
    scene.publish("plugin.wasm", "the branch has moved");
    let server = Server::daemon(&scene);
    let sha256 = hex::encode(Sha256::digest(bytes(RUNBOOKS)));
    with_entry(
        &mut scene,
        &format!(
            "name = 'ops'\nspec = '{}/team/plugins'\ncommit = '{commit}'\nsha256 = '{sha256}'",
            server.url
        ),
    );
    let standing = || {
        let listed = scene.run_line("context frameworks --json").json();
        let entry = listed.as_array().unwrap().iter().find(|entry| entry["name"] == "ops").unwrap();
        json!([entry["origin"], entry["capabilities"], entry["applies"], entry["inUse"]])
    };

    assert_eq!(standing(), json!(["optional", ["search"], false, false]));
    assert_eq!(scene.run_line("init").succeeds().stderr, "");
    scene.write("runbooks/a.md", "walrus");
    assert_eq!(standing(), json!(["optional", ["search"], true, false]));
    assert_has(
        &scene.run_line("init").succeeds().stderr,
        "add it with `proagent init --context-framework ops`",
    );
    assert_eq!((server.connections(), files_below(&scene.cache()).len()), (0, 0));

    scene.run_line("init --context-framework ops").succeeds();
    assert_has(&scene.read("proagent.toml"), "name = \"ops\"\nspec = \"ops\"\n");
    assert_eq!(paths(&scene.ask_all("walrus", "")[1]), ["runbooks/a.md"]);

    let mut colleague = scene.colleague();
    colleague.set("PROAGENT_REGISTRY", scene.base.join("registry.toml"));
    assert_eq!(codes(&colleague.ask_all("x", "")[1]), ["not-approved"]);
    colleague.run_line("init").succeeds();
    colleague.run_line("context x --strict").succeeds();
}

#[test]
fn a_faulty_entry_is_named() {
    let cases = [
        ("name = 'filesystem'", "the name is taken"),
        ("name = 'symbols'", "the name is taken"),
        ("name = 'My Tool'", "lower-case letters"),
        ("name = 'absent'", "`absent` is not built into this proagent"),
        (
            "name = 'loose'\nspec = 'https://forge.invalid/a'",
            "the full `sha256`, with the full `commit`",
        ),
        ("name = 'runbooks'\nurl = 'x'", "unknown field `url`"),
    ];
    for (rest, says) in cases {
        let mut scene = Scene::new();
        with_entry(&mut scene, rest);
        scene.run_line("context frameworks").fails_with(says);
    }
}

#[test]
fn a_package_that_has_a_listed_name_is_reported_and_answers_to_its_full_name() {
    let module = "export default { retrieve: () => ({ snippets: [{ path: 'a:b', text: 'ours', confidence: 1 }] }) };";
    let scene = Scene::with_files(&[
        ("node_modules/proagent-context-symbols/index.mjs", module),
        ("proagent.toml", "[[framework]]\nspec = 'symbols'\n"),
        ("a.py", "def settle():\n    pass\n"),
    ]);
    let answer = scene.ask("settle");
    assert_eq!(codes(&answer), ["load-failed"]);
    assert_has(&messages(&answer), "give the spec `proagent-context-symbols`");

    scene.write("proagent.toml", "[[framework]]\nspec = 'proagent-context-symbols'\n");
    assert_eq!(texts(&scene.ask("settle")), ["ours"]);
    assert_eq!(paths(&scene.navigate("read settle")), ["a.py"]);
}

#[test]
fn a_folder_or_a_library_with_a_listed_name_is_no_clash() {
    let scene = Scene::with_files(&[
        ("filesystem/index.js", "// walrus"),
        ("node_modules/filesystem/index.js", ""),
        ("proagent.toml", "[[framework]]\nspec = 'filesystem'\n"),
    ]);
    assert_eq!(paths(&scene.ask("walrus")), ["filesystem/index.js"]);
}
