//! Frameworks from git: every way to name one, and pins that hold.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::guests::{RUNBOOKS, bytes, probe_with};
use crate::support::servers::{Http, PASSWORD, REPOSITORY, Server, USER, noise};
use crate::support::{Outcome, Scene, assert_has, codes, files_below, paths};

pub fn add(scene: &Scene, spec: &str) -> Outcome {
    scene.run(&["init", "--context-framework", spec])
}

/// The name of the plugin that `spec` leads to.
fn loaded(scene: &Scene, spec: &str) -> String {
    let answer =
        scene.run(&["context", "roots", "--json", "--context-framework", spec]).json()[0].clone();
    assert!(codes(&answer).iter().all(|code| code == "warning"), "{spec}: {answer:#}");
    answer["framework"].as_str().unwrap().into()
}

/// The description of the project's first framework, which tells the two builds apart.
fn version_in_use(scene: &Scene) -> String {
    let listed = scene.run_line("context frameworks --json").json();
    assert_eq!(listed[0]["diagnostics"], json!([]));
    listed[0]["description"].as_str().unwrap().into()
}

/// Another build of a plugin with the same name.
fn newer_runbooks() -> Vec<u8> {
    probe_with("name", "runbooks")
}

const OLD: &str = "sections of the team's Markdown runbooks";
const NEW: &str = "a test guest";

#[test]
fn each_transport_clones_shallowly_and_pins() {
    let mut scene = Scene::with_files(&[("a.md", "walrus")]);
    scene.publish("history.bin", noise(2_000_000));
    scene.git(&format!("-C {REPOSITORY} rm history.bin"));
    let commit = scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let sha256 = hex::encode(Sha256::digest(bytes(RUNBOOKS)));
    let servers = [
        Server::daemon(&scene),
        Server::http(&mut scene, Http::default()),
        Server::http(&mut scene, Http { is_old: true, ..Http::default() }),
        Server::http(&mut scene, Http { has_tls: true, ..Http::default() }),
    ];
    for server in servers {
        let url = format!("{}/team/plugins", server.url);
        assert_has(&add(&scene, &url).succeeds().stdout, &format!("commit: {commit}"));
        assert_has(
            &scene.read("proagent.toml"),
            &format!("spec = \"{url}\"\ncommit = \"{commit}\"\nsha256 = \"{sha256}\"\n"),
        );
        assert!(
            (10_000..500_000).contains(&server.bytes_sent()),
            "{url} sent {}",
            server.bytes_sent()
        );

        let connections = server.connections();
        assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
        add(&scene, &url).succeeds();
        assert_eq!(server.connections(), connections, "a pinned plugin needs no network");
        scene.run_line("plugin remove runbooks").succeeds();
        assert_eq!(scene.run_line("status --json").json()["approvals"]["git"], json!([]));
    }
}

#[cfg(unix)]
#[test]
fn file_and_ssh_urls_work_and_ssh_may_not_prompt() {
    let mut scene = Scene::new();
    scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let path = scene.base.join("served/team/plugins").display().to_string();
    assert_eq!(loaded(&scene, &format!("file://{path}")), "runbooks");

    // This stands in for ssh, and runs the remote command here.
    scene.write("../ssh.txt", "#!/bin/sh\necho \"$@\" >> \"$HOME/ssh.log\"\nwhile [ \"$1\" != git@forge.invalid ]; do shift; done\nshift\nexec sh -c \"$*\"\n");
    Outcome::of(scene.program("sh").args(["-c", "mkdir ../bin && install ../ssh.txt ../bin/ssh"]))
        .succeeds();
    scene.set("PATH", format!("{}/bin:{}", scene.base.display(), std::env::var("PATH").unwrap()));
    assert_eq!(loaded(&scene, &format!("ssh://git@forge.invalid:2222{path}#main")), "runbooks");
    scene.set("GIT_SSH_COMMAND", "ssh -i my-key");
    assert_eq!(loaded(&scene, &format!("git@forge.invalid:{path}")), "runbooks");
    let calls = scene.read("../home/ssh.log");
    assert!(
        calls.lines().all(|call| call.contains("BatchMode=yes"))
            && calls.contains("-p 2222")
            && calls.contains("-i my-key"),
        "{calls}"
    );
}

#[test]
fn refs_subfolders_and_browser_addresses_lead_to_the_right_bytes() {
    let mut scene = Scene::new();
    let git = |scene: &Scene, line: &str| scene.git(&format!("-C {REPOSITORY} {line}"));
    let first = scene.publish("plugin.wasm", probe_with("name", "first"));
    scene.publish("plugin.wasm", probe_with("name", "tagged"));
    git(&scene, "tag --annotate -m release release/v1");
    git(&scene, "tag feat");
    git(&scene, "switch --create feat/rank");
    let tip = scene.publish("plugins/a b/only.wasm", probe_with("name", "ranked"));
    git(&scene, "switch main");
    scene.publish("sub/plugin.wasm", probe_with("name", "other"));
    scene.publish("plugin.wasm", bytes(RUNBOOKS));

    let url = format!("{}/team/plugins", Server::http(&mut scene, Http::default()).url);
    let cases = [
        ("/", "runbooks"),
        ("#main", "runbooks"),
        ("#:sub", "other"),
        ("#release/v1", "tagged"),
        ("#feat", "tagged"),
        (&format!("#{first}"), "first"),
        (&format!("#{}:plugins/a b", &tip[..8]), "ranked"),
        ("#feat/rank:plugins/a b", "ranked"),
        ("/tree/feat/rank/plugins/a%20b", "ranked"),
        ("/-/tree/feat/rank/plugins/a%20b?ref_type=heads", "ranked"),
        ("/blob/feat/rank/plugins/a%20b/only.wasm", "ranked"),
        ("/tree/feat", "tagged"),
        (&format!("/tree/{first}"), "first"),
        ("/src/branch/main/sub", "other"),
    ];
    for (ending, name) in cases {
        assert_eq!(loaded(&scene, &format!("{url}{ending}")), name, "{ending}");
    }
    add(&scene, &format!("{url}/tree/feat/rank/plugins/a%20b")).succeeds();
    assert_has(
        &scene.read("proagent.toml"),
        &format!("spec = \"{url}#feat/rank:plugins/a b\"\ncommit = \"{tip}\""),
    );
}

#[test]
fn a_colleague_gets_the_pinned_bytes_after_the_branch_has_moved() {
    for is_old in [false, true] {
        let mut scene = Scene::new();
        let commit = scene.publish("plugin.wasm", bytes(RUNBOOKS));
        let server = Server::http(&mut scene, Http { is_old, ..Http::default() });
        let url = format!("{}/team/plugins", server.url);
        add(&scene, &format!("{url}#main")).succeeds();
        scene.publish("plugin.wasm", newer_runbooks());

        let colleague = scene.colleague();
        let connections = server.connections();
        assert_eq!(codes(&colleague.ask("x")), ["not-approved"]);
        for command in
            ["status", "context frameworks", "init --context-framework git", "plugin remove git"]
        {
            colleague.run_line(command).succeeds();
        }
        colleague.run_line("plugin update").fails_with("you have not approved");
        assert_eq!(
            server.connections(),
            connections,
            "a project's files cannot make the host fetch"
        );

        assert_has(
            &colleague.run_line("init").succeeds().stderr,
            &format!("{url}#main at commit {commit}"),
        );
        assert_eq!(
            (version_in_use(&colleague), colleague.read("proagent.toml")),
            (OLD.into(), scene.read("proagent.toml"))
        );
        colleague.run_line("cache clean").succeeds();
        assert_eq!(version_in_use(&colleague), OLD);
        colleague.run(&["init", "--revoke", &url]).succeeds();
        assert_eq!(codes(&colleague.ask("x")), ["not-approved"]);
    }
}

#[test]
fn only_update_moves_a_pin_and_only_to_a_plugin_that_loads() {
    let mut scene = Scene::new();
    let old = scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let url = format!("{}/team/plugins", Server::http(&mut scene, Http::default()).url);
    add(&scene, &format!("{url}#main")).succeeds();
    assert_has(&scene.run_line("plugin update").succeeds().stdout, "runbooks is up to date");
    let reviewed = format!("{old}\" # reviewed\nsettings.a = 1");
    let config = scene.read("proagent.toml").replace(&format!("{old}\""), &reviewed);
    scene.write("proagent.toml", &config);

    scene.publish("plugin.wasm", "broken");
    scene.run_line("plugin update runbooks").fails_with("is not WebAssembly");
    let new = scene.publish("plugin.wasm", newer_runbooks());
    for spec in [format!("{url}#main"), format!("{url}/tree/main")] {
        add(&scene, &spec).succeeds();
    }
    assert_eq!(scene.read("proagent.toml"), config);

    let shown = scene.run_line("plugin update runbooks").succeeds().stdout;
    assert_eq!(
        shown,
        format!(
            "runbooks updated\n  commit: {old} -> {new}\n  version: 1.0.0\n  capabilities: search, context -> search\n"
        )
    );
    assert_has(&scene.read("proagent.toml"), &format!("{new}\" # reviewed"));
    assert_eq!(crate::support::texts(&scene.ask("settings")), ["{\"a\":1}"]);
    assert_eq!(version_in_use(&scene), NEW);
}

#[test]
fn an_unpinned_url_in_a_project_file_must_be_typed() {
    let scene = Scene::new();
    let commit = scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let server = Server::daemon(&scene);
    let url = format!("{}/team/plugins", server.url);
    scene.write("proagent.toml", format!("[[framework]]\nspec = '{url}'\n"));
    scene.run_line("init").succeeds();
    assert_eq!((codes(&scene.ask("x")), server.connections()), (vec!["not-approved".into()], 0));
    add(&scene, &url).succeeds();
    assert_has(&scene.read("proagent.toml"), &format!("spec = '{url}'\ncommit = \"{commit}\""));
}

#[test]
fn a_private_repository_uses_a_helper_or_the_url_and_stores_no_password() {
    for has_tls in [true, false] {
        let mut scene = Scene::new().with_own_cache();
        scene.publish("plugin.wasm", bytes(RUNBOOKS));
        let server =
            Server::http(&mut scene, Http { has_tls, needs_password: true, ..Http::default() });
        let url = format!("{}/team/plugins", server.url);
        let with_password = url.replace("://", &format!("://{USER}:{PASSWORD}@"));
        let outcomes = [
            add(&scene, &with_password).succeeds(),
            add(&scene, &format!("{with_password}#gone")).fails_with("no branch or tag `gone`"),
            add(
                &scene,
                &with_password
                    .replace(PASSWORD, &format!("{PASSWORD}x"))
                    .replace("plugins", "other"),
            )
            .fails_with("sign-in is needed"),
        ];
        assert!(!format!("{outcomes:?}").contains(PASSWORD));
        for file in files_below(&scene.base) {
            assert!(
                memchr::memmem::find(&bytes(&file), PASSWORD.as_bytes()).is_none(),
                "{}",
                file.display()
            );
        }

        let colleague = scene.colleague();
        let account = with_password.trim_end_matches("/team/plugins");
        colleague.write("../passwords", format!("{account}\n"));
        let passwords = colleague.base.join("passwords");
        let helper = format!("store --file {}", passwords.display()).replace('\\', "/");
        colleague.write("../home/.gitconfig", format!("[credential]\nhelper = {helper}\n"));
        colleague.run_line("init").succeeds();
        assert_eq!(version_in_use(&colleague), OLD);
    }
}
