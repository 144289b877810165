//! Only the user's own command line widens what frameworks may see or load.

use serde_json::json;

use crate::support::guests::{NOT_FOUND, RUNBOOKS, bytes};
use crate::support::servers::Server;
use crate::support::{Scene, assert_has, codes, messages, paths};
use crate::view::{assert_hidden, visible};

#[test]
fn allow_read_lifts_ignore_rules_for_one_path() {
    let files = [
        (".gitignore", "build"),
        ("build/api/a.ts", "walrus"),
        ("build/api/.env", "walrus"),
        ("build/b.ts", "walrus"),
    ];
    let scene = Scene::with_files(&files).in_git();
    scene.run_line("init --allow-read build/api").succeeds();
    assert_eq!(visible(&scene), [".gitignore", "build/api/a.ts", "proagent.toml"]);
    assert_hidden(&scene, &["build/b.ts", "build/api/.env"]);
    assert_eq!(paths(&scene.ask("walrus")), ["build/api/a.ts"]);
    assert!(!scene.read("proagent.toml").contains("build"), "an approval is one person's");

    scene.run_line("init --revoke build/api").succeeds();
    assert_hidden(&scene, &["build/api/a.ts"]);
    assert_eq!(paths(&scene.ask("walrus")), [""; 0]);
    scene.run_line("init --revoke build/api").fails_with("is not approved");
}

#[test]
fn allow_read_cannot_reveal_a_secret_or_an_outside_path() {
    let scene = Scene::with_files(&[(".env", ""), (".ssh/config", ""), ("../outside.txt", "")]);
    let before = scene.stored();
    scene.run_line("init --allow-read .env").fails_with("lifts only ignore rules");
    scene.run_line("init --allow-read .ssh/config").fails_with("lifts only ignore rules");
    scene.run_line("init --allow-read ../outside.txt").fails_with("outside the project");
    scene.run_line("init --allow-read gone").fails_with("no such file");
    scene
        .run_line("init --context .ssh/../../project/.env,../outside.txt")
        .fails_with("is not a folder");
    assert_eq!(scene.stored(), before);
}

#[test]
fn an_outside_folder_is_mounted_searched_and_verified() {
    let files = [
        ("../wiki/a.md", "walrus"),
        ("../wiki/.env", "walrus"),
        ("../old/wiki/b.md", "walrus too"),
    ];
    let scene = Scene::with_files(&files);
    scene.run_line("init --context ../wiki --context ../old/wiki").succeeds();
    let outcomes = scene.probe(&[
        "roots",
        "read /context/wiki/a.md",
        "read /context/wiki/.env",
        "files /context/wiki-2",
    ]);
    assert_eq!(
        outcomes,
        ["/workspace\n/context/wiki\n/context/wiki-2", "walrus", NOT_FOUND, "/context/wiki-2/b.md"]
    );
    let answer = scene.ask_all("walrus", "--scope ../wiki").remove(0);
    assert_eq!(
        (paths(&answer), &answer["snippets"][0]["verified"]),
        (vec!["/context/wiki/a.md".into()], &json!(true))
    );

    scene.run_line("init --revoke ../wiki").succeeds();
    let answer = scene.ask("walrus");
    assert_eq!((paths(&answer), codes(&answer).len()), (vec!["/context/wiki/b.md".into()], 0));
}

#[test]
fn an_outside_folder_is_no_way_round_the_view() {
    let scene = Scene::with_files(&[
        (".ignore", "private.txt"),
        ("private.txt", ""),
        ("../home/.ssh/known_hosts", ""),
    ]);
    scene.run_line("init --context ../home/.ssh").fails_with("a folder of secrets");
    scene.run_line("init --context ..").succeeds();
    let mount = format!("/context/{}", scene.base.file_name().unwrap().display());
    let commands = [format!("read {mount}/project/private.txt"), format!("list {mount}")];
    assert_eq!(scene.probe(&[&commands[0], &commands[1]]), [NOT_FOUND, "home"]);
}

#[test]
fn a_session_that_came_with_a_clone_mounts_nothing() {
    let scene = Scene::with_files(&[("../private/a.md", "walrus")]);
    let sources = json!([{"kind": "path", "value": "../private"}, {"kind": "path", "value": "CI: GitHub Actions"}]);
    scene.write(
        ".proagent/session.json",
        json!({"version": 1, "contextSources": sources}).to_string(),
    );
    scene.run_line("init").succeeds();
    let answer = scene.ask("walrus");
    assert!(paths(&answer).is_empty());
    assert_has(&messages(&answer), "private` is not approved");
}

#[test]
fn an_outside_plugin_must_be_typed() {
    let scene = Scene::with_files(&[("a.md", "walrus")]);
    scene.write("../tools/runbooks.wasm", bytes(RUNBOOKS));
    scene.write("proagent.toml", "[[framework]]\nname = 'ours'\nspec = '../tools/runbooks.wasm'");
    let is_refused = |flags| codes(&scene.ask_all("walrus", flags)[0]) == ["not-approved"];
    assert_has(&scene.run_line("init").succeeds().stdout, "not-approved");
    assert!(is_refused("") && is_refused("--context-framework ours"));
    scene.run_line("init --context-framework ours").fails_with("is outside the project");
    assert!(!is_refused("--context-framework ../tools/runbooks.wasm") && is_refused(""));

    scene.run_line("init --context-framework ../tools/runbooks.wasm").succeeds();
    assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
    assert_eq!(
        scene.run_line("status --json").json()["approvals"]["plugins"],
        json!([scene.base.join("tools").join("runbooks.wasm")])
    );
    scene.run_line("init --revoke ours").succeeds();
    assert!(is_refused(""));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_bring_an_outside_plugin_inside() {
    let scene = Scene::new();
    scene.write("../tools/runbooks.wasm", bytes(RUNBOOKS));
    scene.link("linked.wasm", "../tools/runbooks.wasm");
    scene.link("folder/plugin.wasm", "../../tools/runbooks.wasm");
    scene.write(
        "proagent.toml",
        "[[framework]]\nspec = 'linked.wasm'\n[[framework]]\nspec = './folder'",
    );
    assert_eq!(
        scene.ask_all("x", "").iter().flat_map(codes).collect::<Vec<_>>(),
        ["not-approved"; 2]
    );
}

#[test]
fn a_worktree_may_fetch_what_its_main_checkout_may_and_an_impostor_may_not() {
    let mut scene = Scene::new().with_own_cache().in_git();
    scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let server = Server::daemon(&scene);
    scene.run(&["init", "--context-framework", &format!("{}/team/plugins", server.url)]).succeeds();
    scene.commit(".", "first");
    scene.git("worktree add ../linked");
    scene.root = scene.base.join("linked");
    assert!(!codes(&scene.ask("x")).contains(&"not-approved".into()));

    for file in [".git", "proagent.toml"] {
        scene.write(&format!("../impostor/{file}"), scene.read(file));
    }
    scene.root = scene.base.join("impostor");
    assert_eq!(codes(&scene.ask("x")), ["not-approved"]);
}
