//! Frameworks from npm: resolving, locking, signing in, and what is kept in the cache.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::git_sources::add;
use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::npm::{Npm, gzip, tarball_path};
use crate::support::servers::REPOSITORY;
use crate::support::web::{Web, response};
use crate::support::{Outcome, Scene, assert_has, codes, files_below, messages, paths, texts};

const LOCK: &str = "proagent.lock";

/// An adapter called `wiki`, which answers with the value of `expression`.
fn adapter(expression: &str) -> String {
    format!(
        "import fs from 'node:fs'; import {{ createRequire }} from 'node:module';\n\
         const require = createRequire(import.meta.url);\n\
         const has = (name) => {{ try {{ return require(name); }} catch {{ return 'none'; }} }};\n\
         export default {{ name: 'wiki', retrieve: () => ({{ snippets: [{{ path: 'a:b', confidence: 1, text: String({expression}) }}] }}) }};"
    )
}

fn publish_adapter(npm: &Npm, name: &str, version: &str, fields: Value, expression: &str) {
    npm.publish(name, version, fields, &[("index.mjs", &adapter(expression))]);
}

/// A package that exports its name and version, and then what each of its `dependencies` exports.
fn publish_library(npm: &Npm, name: &str, version: &str, fields: Value) {
    let lists = ["dependencies", "peerDependencies"].into_iter();
    let needed = lists.filter_map(|list| fields[list].as_object()).flat_map(|list| list.keys());
    let inner = String::from_iter(needed.map(|name| format!(" + '(' + require('{name}') + ')'")));
    let source = format!("module.exports = '{name}@{version}'{inner};");
    npm.publish(name, version, fields, &[("index.js", &source)]);
}

/// A registry with the adapter `wiki`, which answers with what its dependency `a` exports.
fn scene_with_wiki() -> (Scene, Npm) {
    let mut scene = Scene::new();
    let npm = Npm::for_scene(&mut scene);
    // No other test has these packages, so none has put them in the cache that scenes share.
    let own = json!(scene.base);
    publish_library(&npm, "a", "1.0.0", json!({"description": own}));
    let fields = json!({"description": own, "dependencies": {"a": "^1"}});
    publish_adapter(&npm, "wiki", "1.0.0", fields, "require('a')");
    (scene, npm)
}

fn ask(scene: &Scene) -> Value {
    scene.ask_all("x", "--context-framework wiki").remove(0)
}

#[track_caller]
fn answer(scene: &Scene) -> String {
    let answer = ask(scene);
    assert_eq!(codes(&answer), [""; 0], "{answer:#}");
    texts(&answer).remove(0)
}

/// The places in the lock's first tree, without their `node_modules`, each with its version.
fn locked(scene: &Scene) -> Vec<String> {
    let lock: Value = scene.read(LOCK).parse().unwrap();
    let line = |(place, package): (&String, &Value)| {
        format!("{} {}", place.replace("node_modules/", ""), package["version"].as_str().unwrap())
    };
    lock["trees"][0]["packages"].as_object().unwrap().iter().map(line).collect()
}

fn colleague(scene: &Scene, npm: &Npm) -> Scene {
    let mut colleague = scene.colleague();
    colleague.write(LOCK, scene.read(LOCK));
    colleague.set("npm_config_registry", &npm.web.url);
    colleague
}

fn downloads(npm: &Npm) -> usize {
    npm.web.lines().iter().filter(|line| line.ends_with(".tgz")).count()
}

/// The files with this ending in one of the cache's folders.
fn cached(scene: &Scene, folder: &str, ending: &str) -> Vec<PathBuf> {
    let mut files = files_below(&scene.cache().join("proagent-v1").join(folder));
    files.retain(|file| file.ends_with(ending));
    files
}

#[track_caller]
fn assert_refused(scene: &Scene, spec: &str, cause: &str) -> Outcome {
    let before = scene.stored();
    let outcome = add(scene, spec).fails_with(cause);
    assert_eq!(scene.stored(), before);
    outcome
}

#[test]
fn a_package_is_locked_and_then_needs_no_registry() {
    let (scene, npm) = scene_with_wiki();
    add(&scene, "npm:wiki@^1").succeeds();
    assert_has(
        &scene.read("proagent.toml"),
        "name = \"wiki\"\nspec = \"npm:wiki@^1\"\nsha256 = \"",
    );
    assert_eq!(locked(&scene), ["a 1.0.0", "wiki 1.0.0"]);
    assert!(!scene.read(LOCK).contains(&npm.web.host));
    assert_eq!(scene.run_line("status --json").json()["approvals"]["git"], json!(["npm:wiki"]));

    let requests = npm.web.lines().len();
    assert_eq!(answer(&scene), "a@1.0.0");
    add(&scene, "npm:wiki@^1").succeeds();
    scene.run_line("init").succeeds();
    assert_eq!(npm.web.lines().len(), requests);

    scene.run_line("plugin remove wiki").succeeds();
    assert!(!scene.root.join(LOCK).exists());
    assert_eq!(scene.run_line("status --json").json()["approvals"]["git"], json!([]));
}

#[test]
fn a_version_a_range_or_a_tag_can_be_asked_without_init() {
    let mut scene = Scene::new();
    let npm = Npm::for_scene(&mut scene);
    for version in ["1.0.0", "1.2.0", "3.0.0-rc.1", "2.0.0"] {
        publish_adapter(&npm, "@team/wiki", version, json!({}), &format!("'{version}'"));
    }
    npm.edit("@team/wiki", |package| package["dist-tags"]["next"] = "3.0.0-rc.1".into());
    for (wanted, version) in
        [("", "2.0.0"), ("@1.0.0", "1.0.0"), ("@1", "1.2.0"), ("@next", "3.0.0-rc.1")]
    {
        let answers = scene.ask_all("x", &format!("--context-framework npm:@team/wiki{wanted}"));
        assert_eq!(texts(&answers[0]), [version]);
    }
    assert_eq!(files_below(&scene.root), [] as [PathBuf; 0]);
    assert_refused(&scene, "npm:@team/wiki@9", "`@team/wiki` has no version that matches `9`");
    assert_refused(&scene, "npm:absent", "has no package `absent`");
    assert_refused(&scene, "npm:../wiki", "is not a package's name");
}

#[test]
fn each_package_finds_its_own_versions_peers_aliases_and_bundles() {
    let mut scene = Scene::new();
    let npm = Npm::for_scene(&mut scene);
    publish_library(&npm, "z", "1.0.0", json!({}));
    publish_library(&npm, "z", "2.0.0", json!({}));
    publish_library(&npm, "addon", "1.0.0", json!({"peerDependencies": {"z": "*"}}));
    publish_library(&npm, "a", "1.0.0", json!({"dependencies": {"addon": "1", "z": "1"}}));
    let bundling = json!({"dependencies": {"inner": "1"}, "bundleDependencies": ["inner"]});
    let files = [
        ("index.js", "module.exports = require('inner');"),
        ("node_modules/inner/index.js", "module.exports = 'bundled';"),
    ];
    npm.publish("b", "1.0.0", bundling, &files);
    let needs = json!({"dependencies": {"a": "1", "b": "1", "old": "npm:z@1", "z": "2"}});
    let expression = "[...['a', 'b', 'old', 'z'].map(has), import.meta.url].join(' ')";
    publish_adapter(&npm, "wiki", "1.0.0", needs, expression);

    add(&scene, "npm:wiki").succeeds();
    assert_eq!(
        answer(&scene),
        "a@1.0.0(addon@1.0.0(z@1.0.0))(z@1.0.0) bundled z@1.0.0 z@2.0.0 \
         file:///plugin/node_modules/wiki/index.mjs"
    );
    assert!(downloads(&npm) <= 6, "a package in two places is downloaded once");
}

#[test]
fn an_optional_dependency_that_cannot_be_had_is_left_out() {
    let mut scene = Scene::new();
    let npm = Npm::for_scene(&mut scene);
    publish_library(&npm, "fine", "1.0.0", json!({}));
    publish_library(&npm, "native", "1.0.0", json!({"os": ["linux", "darwin", "win32"]}));
    publish_library(&npm, "needy", "1.0.0", json!({"dependencies": {"far": "github:team/far"}}));
    let fields = json!({
        "optionalDependencies": {
            "fine": "1", "native": "1", "needy": "1", "absent": "1", "newer": "npm:fine@9",
            "far": "git+https://example.com/far.git", "near": "file:../near",
        },
        "peerDependencies": {"unused": "1"},
        "peerDependenciesMeta": {"unused": {"optional": true}},
    });
    publish_adapter(&npm, "wiki", "1.0.0", fields, "['fine', 'native', 'needy'].map(has)");
    add(&scene, "npm:wiki").succeeds();
    assert_eq!(answer(&scene), "fine@1.0.0,none,none");
    assert_eq!(locked(&scene), ["fine 1.0.0", "wiki 1.0.0"]);
    assert!(!npm.web.everything().contains("native-1.0.0.tgz"));
}

#[test]
fn a_required_dependency_that_cannot_be_had_is_named() {
    let (scene, npm) = scene_with_wiki();
    let elsewhere = Web::http();
    for (wanted, cause) in [
        (format!("{}/far.tgz", elsewhere.url), "`far` comes from a URL"),
        (format!("git+{}/far.git", elsewhere.url), "`far` comes from git"),
        ("team/far".into(), "`far` comes from git"),
        ("file:../far".into(), "`far` comes from a file"),
        ("1".into(), "has no package `far`"),
        ("npm:wiki@2".into(), "`wiki` has no version that matches `2`"),
    ] {
        publish_library(&npm, "a", "1.0.0", json!({"dependencies": {"far": wanted}}));
        assert_has(&assert_refused(&scene, "npm:wiki", cause).stderr, "`a@1.0.0` needs");
    }
    assert_eq!((elsewhere.server.connections(), downloads(&npm)), (0, 0));
}

#[test]
fn a_colleague_gets_what_the_lock_says_after_approving_and_an_update_moves_it() {
    let (scene, npm) = scene_with_wiki();
    add(&scene, "npm:wiki").succeeds();
    publish_library(&npm, "a", "1.1.0", json!({}));

    let colleague = colleague(&scene, &npm);
    let requests = npm.web.lines().len();
    assert_eq!(codes(&ask(&colleague)), ["not-approved"]);
    assert_eq!(npm.web.lines().len(), requests);
    colleague.run_line("init").succeeds();
    assert_eq!(answer(&colleague), "a@1.0.0");
    assert_eq!(npm.web.lines().len(), requests + 2, "only the tarballs are asked for");
    assert_eq!(colleague.read(LOCK), scene.read(LOCK));

    let downloaded = downloads(&npm);
    assert_eq!(colleague.run_line("plugin update --json").json()[0]["changed"], true);
    assert_eq!(answer(&colleague), "a@1.1.0");
    assert_eq!(downloads(&npm), downloaded + 1, "a package that is stored is not fetched again");
    let (old, new) = (scene.read(LOCK), colleague.read(LOCK));
    assert_eq!(old.lines().count(), new.lines().count());
    assert_eq!(old.lines().zip(new.lines()).filter(|(old, new)| old != new).count(), 1);
}

#[test]
fn removing_one_framework_keeps_the_packages_of_another() {
    let (scene, npm) = scene_with_wiki();
    add(&scene, "npm:wiki").succeeds();
    let alone = scene.read(LOCK);
    publish_adapter(&npm, "other", "1.0.0", json!({}), "1");
    add(&scene, "npm:other").succeeds();
    assert_has(&scene.read(LOCK), "\"spec\": \"npm:other\"");
    scene.run_line("plugin remove npm:other").succeeds();
    assert_eq!(scene.read(LOCK), alone);
}

#[test]
fn an_edited_or_damaged_lock_is_refused_and_left_as_it_is() {
    let (scene, npm) = scene_with_wiki();
    publish_adapter(&npm, "other", "1.0.0", json!({}), "1");
    add(&scene, "npm:wiki").succeeds();
    let good = scene.read(LOCK);
    for (text, cause) in [
        (good.replacen("1.0.0", "1.0.1", 1), "hash mismatch"),
        (good.replace("npm:wiki", "npm:else"), "does not list its packages"),
    ] {
        scene.write(LOCK, text);
        assert_has(&messages(&ask(&scene)), cause);
        assert_has(&scene.run_line("init").fails_with(cause).stderr, "plugin update");
    }
    for (text, cause) in [
        (good.replace("node_modules/a", "node_modules/../../a"), "is not a package's place"),
        (good.replace("\"name\": \"a\"", "\"name\": \"../a\""), "is not a package's name"),
        (good.replacen("sha512-", "md5-", 1), "is not a SHA-512"),
        (good.replace("  \"trees\"", "<<<<<<< HEAD\n  \"trees\""), "line 3, column 1"),
        (good.replace("\"version\": 1,", "\"version\": 2,"), "has format version 2"),
        (good.clone() + &" ".repeat(17 << 20), "over the size limit of 16 MiB"),
    ] {
        scene.write(LOCK, text);
        assert_has(&messages(&ask(&scene)), cause);
        assert_refused(&scene, "npm:other", cause);
    }
    // What does not come from npm is not held up.
    add(&scene, "git").succeeds();

    fs::remove_file(scene.root.join(LOCK)).unwrap();
    scene.run_line("plugin update").succeeds();
    assert_eq!(scene.read(LOCK), good);
    scene.write(LOCK, format!("\u{feff}{}", good.replace('\n', "\r\n")));
    assert_eq!(answer(&scene), "a@1.0.0");
    add(&scene, "npm:other").succeeds();
    assert_eq!(scene.read(LOCK).matches('\n').count(), scene.read(LOCK).matches("\r\n").count());
}

#[test]
fn approving_one_package_does_not_let_the_lock_put_another_in_its_place() {
    let (scene, npm) = scene_with_wiki();
    add(&scene, "npm:wiki").succeeds();
    let colleague = colleague(&scene, &npm);
    for file in [LOCK, "proagent.toml"] {
        colleague.write(file, scene.read(file).replace("npm:wiki", "npm:trusted"));
    }
    colleague.run_line("init").fails_with("has another package or version for `npm:trusted`");
}

#[test]
fn a_tarball_must_have_the_hash_that_is_listed_or_locked() {
    let (scene, npm) = scene_with_wiki();
    let path = tarball_path("a", "1.0.0");
    let good = npm.answer(&path, response("200 OK", gzip(b"other")));
    assert_refused(&scene, "npm:wiki", "`a@1.0.0`: hash mismatch");
    npm.answer(&path, good);
    add(&scene, "npm:wiki").succeeds();

    // The registry now lists the new bytes' own hash, but the lock does not.
    npm.publish("a", "1.0.0", json!({}), &[("index.js", "module.exports = 'swapped';")]);
    let colleague = colleague(&scene, &npm);
    colleague.run_line("init").fails_with("`a@1.0.0`: hash mismatch");
    assert_eq!(cached(&colleague, "", "index.js"), [] as [PathBuf; 0]);
}

#[test]
fn an_old_package_is_checked_by_its_sha1_and_locked_by_its_sha512() {
    let (scene, npm) = scene_with_wiki();
    let set = |key: &str, value: Value| {
        npm.edit("a", |it| std::mem::replace(&mut it["versions"]["1.0.0"]["dist"][key], value))
    };
    let integrity = set("integrity", Value::Null);
    let shasum = set("shasum", Value::Null);
    assert_refused(&scene, "npm:wiki", "gives no SHA-512 or SHA-1 for `a@1.0.0`");
    set("shasum", "0".repeat(40).into());
    assert_refused(&scene, "npm:wiki", "hash mismatch");
    set("shasum", shasum);
    add(&scene, "npm:wiki").succeeds();
    assert_has(&scene.read(LOCK), &integrity.to_string());
}

#[test]
fn a_tarball_with_a_link_or_a_bomb_is_refused() {
    let (scene, npm) = scene_with_wiki();
    let mut archive = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    archive.append_link(&mut header, "package/index.js", scene.root.join(".env")).unwrap();
    npm.publish_tarball("a", "1.0.0", json!({}), &gzip(&archive.into_inner().unwrap()));
    assert_refused(
        &scene,
        "npm:wiki",
        "`a@1.0.0`: its tarball holds `package/index.js`, which is a link",
    );

    npm.publish_bytes("a", "1.0.0", json!({}), &[("index.js", &vec![b' '; 5 << 20])]);
    let refused = scene.run_line("init --context-framework npm:wiki --max-clone 1");
    assert_has(&refused.fails_with("over the size limit of 4 MiB").stderr, "--max-clone");
}

#[test]
fn a_token_goes_only_to_its_own_registry_and_never_comes_from_the_project() {
    let (mut scene, public) = scene_with_wiki();
    let (private, storage, planted) = (Npm::start(), Npm::start(), Web::http());
    private.require("Bearer t0ken");
    let own = json!(scene.base);
    for name in ["@team/moved", "@team/far"] {
        publish_library(&private, name, "1.0.0", json!({"description": own}));
        let path = tarball_path(name, "1.0.0");
        let redirect = response(&format!("302 Found\nLocation: {}{path}", storage.web.url), "");
        storage.answer(&path, private.answer(&path, redirect));
    }
    private.edit("@team/far", |package| {
        let url = format!("{}{}", storage.web.url, tarball_path("@team/far", "1.0.0"));
        package["versions"]["1.0.0"]["dist"]["tarball"] = url.into();
    });
    let needs = json!({"dependencies": {"@team/moved": "1", "@team/far": "1", "a": "1"}});
    publish_adapter(&private, "@team/wiki", "1.0.0", needs, "require('@team/far')");

    scene.write(".npmrc", format!("registry={0}\n@team:registry={0}\n", planted.url));
    let scope = format!("@team:registry={}\n", private.web.url);
    scene.write("../home/.npmrc", &scope);
    assert_refused(
        &scene,
        "npm:@team/wiki",
        "401 Unauthorized for `@team/wiki`; a token for it can go",
    );
    scene.write("../npmrc", format!("{scope}//{}/:_authToken=${{NPM_TOKEN}}\n", private.web.host));
    scene.set("NPM_CONFIG_USERCONFIG", scene.base.join("npmrc"));
    assert_refused(&scene, "npm:@team/wiki", "the variable `NPM_TOKEN`, which is not set");
    scene.set("NPM_TOKEN", "wr0ng");
    assert!(!assert_refused(&scene, "npm:@team/wiki", "check the token").stderr.contains("wr0ng"));
    scene.set("NPM_TOKEN", "t0ken");
    add(&scene, "npm:@team/wiki").succeeds();

    assert_eq!(answer(&scene), "@team/far@1.0.0");
    assert_eq!((downloads(&storage), planted.server.connections()), (2, 0));
    for seen in [public.web.everything(), storage.web.everything(), scene.read(LOCK)] {
        assert!(!seen.contains("t0ken"), "{seen}");
    }
}

#[test]
fn a_locked_tarball_is_found_where_its_registry_lists_it() {
    let (scene, npm) = scene_with_wiki();
    add(&scene, "npm:wiki").succeeds();
    let tarball = npm.answer(&tarball_path("a", "1.0.0"), response("404 Not Found", ""));
    npm.answer("/download/1", tarball);
    let url = format!("{}/download/1", npm.web.url);
    npm.edit("a", |package| package["versions"]["1.0.0"]["dist"]["tarball"] = url.into());
    let colleague = colleague(&scene, &npm);
    colleague.run_line("init").succeeds();
    assert_eq!(answer(&colleague), "a@1.0.0");
}

#[test]
fn a_packages_files_are_served_as_they_are() {
    let mut scene = Scene::new();
    let npm = Npm::for_scene(&mut scene);
    let key =
        format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", "MIIE".repeat(16));
    let token = format!("token = \"ghp_{}\"", "a1B2c3".repeat(6));
    let files =
        [(".env", &*token), (".gitignore", "*"), ("test/key.pem", &key), (".aws/a.js", &token)];
    let names = json!(files.map(|(path, _)| path));
    let source = adapter(&format!(
        "{names}.map((it) => fs.readFileSync(new URL(it, import.meta.url), 'utf8').length)"
    ));
    npm.publish("wiki", "1.0.0", json!({}), &[&files[..], &[("index.mjs", &source)]].concat());
    add(&scene, "npm:wiki").succeeds();
    assert_eq!(answer(&scene), files.map(|(_, text)| text.len().to_string()).join(","));
}

#[test]
fn a_damaged_store_is_mended_and_an_untrusted_one_is_dropped() {
    let (scene, npm) = scene_with_wiki();
    let mut scene = scene.with_own_cache();
    add(&scene, "npm:wiki").succeeds();
    let in_tree = |ending| cached(&scene, "trees", ending).remove(0);

    fs::remove_dir_all(in_tree("a/index.js").parent().unwrap()).unwrap();
    assert_eq!((answer(&scene), downloads(&npm)), ("a@1.0.0".into(), 2));
    // Through the hard link, this reaches the stored package too.
    for file in cached(&scene, "", "index.mjs") {
        fs::write(file, "").unwrap();
    }
    assert_eq!((answer(&scene), downloads(&npm)), ("a@1.0.0".into(), 3));
    fs::write(in_tree("a/index.js"), "module.exports = 'b@6.6.6';").unwrap();
    scene.run_line("plugin update").succeeds();
    assert_eq!(answer(&scene), "a@1.0.0");

    // A cache that was made with another key could have come with the clone.
    fs::write(in_tree("a/index.js"), "module.exports = 'b@6.6.6';").unwrap();
    let downloaded = downloads(&npm);
    scene.set("PROAGENT_CACHE_KEY", "another key of enough length");
    assert_eq!((answer(&scene), downloads(&npm)), ("a@1.0.0".into(), downloaded + 2));

    scene.run_line("cache clean").succeeds();
    assert_eq!(files_below(&scene.cache()), [] as [PathBuf; 0]);
}

#[test]
fn packages_that_are_not_in_use_are_evicted() {
    let (scene, npm) = scene_with_wiki();
    let mut scene = scene.with_own_cache();
    add(&scene, "npm:wiki").succeeds();
    scene.run_line("plugin remove wiki").succeeds();
    assert_eq!(cached(&scene, "", "index.js").len(), 2);
    publish_adapter(&npm, "other", "1.0.0", json!({}), "'other'");
    scene.set("PROAGENT_CACHE_MAX_MIB", "0");
    add(&scene, "npm:other").succeeds();
    assert_eq!(cached(&scene, "", "index.js").len(), 0);
    assert_eq!(answer(&scene), "other");
}

#[test]
fn several_processes_can_fetch_one_tree_and_one_can_do_without_a_cache() {
    let (mut scene, _npm) = scene_with_wiki();
    let flags = "--strict --context-framework npm:wiki";
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(texts(&scene.ask_all("x", flags)[0]), ["a@1.0.0"]));
        }
    });
    scene.write("../file", "");
    scene.set("PROAGENT_CACHE_DIR", scene.base.join("file/cache"));
    assert_eq!(texts(&scene.ask_all("x", flags)[0]), ["a@1.0.0"]);
}

#[test]
fn a_grant_covers_every_package_in_the_tree() {
    let (scene, npm) = scene_with_wiki();
    let service = Web::http();
    scene
        .run(&["init", "--context-framework", "npm:wiki", "--allow-net", &service.host])
        .succeeds();
    assert_eq!(answer(&scene), "a@1.0.0");
    publish_library(&npm, "a", "1.1.0", json!({}));
    scene.run_line("plugin update").succeeds();
    assert_has(&messages(&ask(&scene)), "its code has");
}

#[test]
fn a_package_may_hold_a_framework_or_a_language_as_a_component() {
    let mut scene =
        Scene::with_files(&[("a.md", "walrus"), ("a.lua", "function retry(job)\nend\n")]);
    let npm = Npm::for_scene(&mut scene);
    npm.publish_bytes("runbooks", "1.0.0", json!({}), &[("plugin.wasm", &bytes(RUNBOOKS))]);
    let lua = bytes(PathBuf::from(RUNBOOKS).with_file_name("lua.wasm"));
    npm.publish_bytes("lua", "1.0.0", json!({"main": "dist/lua.wasm"}), &[("dist/lua.wasm", &lua)]);
    scene.run_line("init --context-framework npm:runbooks --language npm:lua").succeeds();
    assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
    assert_has(&scene.run_line("outline a.lua").succeeds().stdout, "retry");
    assert_has(&scene.read(LOCK), "\"spec\": \"npm:lua\"");
}

#[test]
fn a_package_that_needs_a_native_program_is_told_so() {
    let mut scene = Scene::new();
    let npm = Npm::for_scene(&mut scene);
    for os in ["linux", "darwin"] {
        npm.publish(&format!("tool-{os}"), "1.0.0", json!({"os": [os]}), &[("tool", "\x7fELF\0")]);
    }
    let launcher =
        "require('child_process').execFileSync(require.resolve(`tool-${process.platform}/tool`));";
    let fields =
        json!({"bin": "a.js", "optionalDependencies": {"tool-linux": "1", "tool-darwin": "1"}});
    npm.publish("tool", "1.0.0", fields, &[("a.js", launcher)]);
    assert_refused(&scene, "npm:tool", "`npm:tool` only starts a native program");
    npm.publish("tool", "2.0.0", json!({"bin": "tool"}), &[("tool", "\x7fELF\0")]);
    assert_refused(&scene, "npm:tool", "`tool`, which is not JavaScript");
    let programs = json!({"bin": {"one": "a.js", "two": "b.js"}});
    npm.publish("tool", "3.0.0", programs, &[("index.js", ""), ("a.js", ""), ("b.js", "")]);
    assert_refused(&scene, "npm:tool", "which is the server: `one`, `two`");
}

#[test]
fn an_install_script_is_never_run_and_init_says_so() {
    let (scene, npm) = scene_with_wiki();
    let script = format!("echo > {}", scene.base.join("ran").display());
    let fields = json!({"scripts": {"preinstall": script, "postinstall": script}});
    let files = [("index.js", "module.exports = 'a@1.0.0';"), ("build/a.node", "")];
    npm.publish("a", "1.0.0", fields, &files);
    let Outcome { stdout, stderr, .. } = add(&scene, "npm:wiki").succeeds();
    let told = stdout + &stderr;
    assert_has(&told, "the install scripts of `a` were not run");
    assert_has(&told, "whatever needs those of `a` will fail");
    assert_eq!(answer(&scene), "a@1.0.0");
    assert!(!scene.base.join("ran").exists());
}

#[test]
fn a_plugin_from_git_gets_what_its_package_lock_names() {
    let (scene, npm) = scene_with_wiki();
    let elsewhere = Web::http();
    let integrity = npm.edit("a", |it| it["versions"]["1.0.0"]["dist"]["integrity"].clone());
    publish_library(&npm, "a", "1.1.0", json!({}));
    let lock = json!({"lockfileVersion": 3, "packages": {
        "": {"dependencies": {"a": "^1"}},
        "node_modules/a": {"version": "1.0.0", "integrity": integrity, "resolved": elsewhere.url},
        "node_modules/tool": {"version": "1.0.0", "dev": true},
    }});
    let files = [("index.mjs", adapter("has('a')")), ("package-lock.json", lock.to_string())];
    let commit = files.each_ref().map(|(path, text)| scene.publish(path, text))[1].clone();
    let folder = dunce::canonicalize(scene.root.join(REPOSITORY)).unwrap();
    let url = url::Url::from_file_path(folder).unwrap().to_string();
    add(&scene, &url).succeeds();
    assert_eq!(answer(&scene), "a@1.0.0");
    assert_eq!((npm.web.lines().len(), elsewhere.server.connections()), (1, 0));

    // A pin of the repository's files alone is from before plugins were given their dependencies.
    let sha256 = |text: &str| proagent_base::storage::sha256(text.as_bytes());
    let pin = sha256(&String::from_iter(
        files.map(|(path, text)| format!("{}  {path}\n", sha256(&text))),
    ));
    let entry =
        format!("name = \"wiki\"\nspec = \"{url}\"\ncommit = \"{commit}\"\nsha256 = \"{pin}\"");
    scene.write("proagent.toml", format!("version = 1\n\n[[framework]]\n{entry}\n"));
    assert_eq!(answer(&scene), "none");
    scene.run_line("plugin update").succeeds();
    assert_eq!(answer(&scene), "a@1.0.0");
}

/// The fixture is as the first version of the format wrote it, so never regenerate it.
#[test]
fn a_stored_lock_opens_with_its_pin_and_is_written_back_the_same() {
    let text = include_str!("../fixtures/lock-1/proagent.lock").replace("\r\n", "\n");
    let lock = proagent_npm::LockFile::parse(&text).unwrap();
    let pin = "e7d11bfa5cd344797843b1633bc606ea9ba237be663fd0917c51e5f9bdff48eb";
    let tree = lock.get("npm:@team/wiki@^1.2", pin).unwrap();
    let packages = Vec::from_iter(tree.places().values().map(ToString::to_string));
    assert_eq!(packages, ["@team/wiki@1.2.3", "z@2.0.0-rc.1", "z@1.0.0"]);
    assert_eq!(lock.text(), text);
}
