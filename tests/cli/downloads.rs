//! A component from the URL of its file is approved, pinned, cached and limited as one from git is.

use sha2::{Digest, Sha256};

use crate::git_sources::add;
use crate::support::guests::{PROBE, RUNBOOKS, bytes};
use crate::support::servers::{Http, PASSWORD, Server, USER};
use crate::support::web::Web;
use crate::support::{Scene, assert_has, codes, messages, paths};

pub fn sha256(path: &str) -> String {
    hex::encode(Sha256::digest(bytes(path)))
}

fn served() -> (Scene, Web, String) {
    let mut scene = Scene::with_files(&[("a.md", "walrus")]).with_own_cache();
    let web = Web::https(&mut scene);
    web.set_body(bytes(RUNBOOKS));
    let url = format!("{}/v1/runbooks.wasm", web.url);
    (scene, web, url)
}

#[test]
fn a_file_is_pinned_and_then_needs_no_server() {
    let (scene, web, url) = served();
    add(&scene, &url).succeeds();
    let pinned = format!("spec = \"{url}\"\nsha256 = \"{}\"\n", sha256(RUNBOOKS));
    assert!(scene.read("proagent.toml").contains(&pinned));
    assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);

    let colleague = scene.colleague();
    assert_eq!(codes(&colleague.ask("walrus")), ["not-approved"]);
    assert_eq!(web.lines(), ["GET /v1/runbooks.wasm"]);
    colleague.run_line("init").succeeds();
    let listed = colleague.run_line("context frameworks --json").json();
    assert_eq!(listed[0]["sha256"], sha256(RUNBOOKS));
    colleague.run_line("init --revoke runbooks").succeeds();
    assert_eq!(codes(&colleague.ask("walrus")), ["not-approved"]);
}

#[test]
fn other_bytes_never_run_until_the_pin_is_moved() {
    let (scene, web, url) = served();
    add(&scene, &url).succeeds();
    web.set_body(bytes(PROBE));
    let colleague = scene.colleague();
    colleague.run_line("init").fails_with("hash mismatch");
    colleague.run_line("plugin update").fails_with("`proagent plugin update URL` approves");
    assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
    scene.run_line("cache clean").succeeds();
    assert_has(&messages(&scene.ask("walrus")), "hash mismatch");
    assert_has(&scene.run_line("plugin update").succeeds().stdout, &sha256(PROBE));
    assert_eq!(paths(&scene.ask("roots")), ["probe:outcome"]);
}

#[test]
fn a_password_and_a_query_are_sent_but_not_kept() {
    let (scene, web, _) = served();
    let typed = format!("https://{USER}:{PASSWORD}@{}/a.wasm?key={PASSWORD}", web.host);
    let added = add(&scene, &typed).succeeds();
    let request = web.received().pop().unwrap();
    assert_eq!(request.line, format!("GET /a.wasm?key={PASSWORD}"));
    assert!(request.headers.iter().any(|it| it.starts_with("authorization: Basic")));
    assert!(!format!("{added:?}{}", scene.read("proagent.toml")).contains(PASSWORD));
}

#[test]
fn a_redirect_is_followed_without_the_password_and_never_from_afar_to_plain_http() {
    let (scene, web, url) = served();
    let front = Web::http();
    let redirecting =
        |to: &str| format!("http://a:{PASSWORD}@{}/redirect/302/a.wasm?{to}", front.host);
    add(&scene, &redirecting(&format!("{}/redirect/307?{url}", web.url))).succeeds();
    assert_eq!(web.lines().len(), 2);
    assert!(
        front.everything().contains("authorization") && !web.everything().contains("authorization")
    );
    scene.write("proagent.toml", "");
    add(&scene, &redirecting("http://files.invalid/a.wasm"))
        .fails_with("plain http is allowed only");
}

#[test]
fn a_download_that_fails_says_why_and_changes_nothing() {
    let (scene, web, url) = served();
    let before = scene.stored();
    let refuse = |path: &str, flags: &str, cause: &str| {
        scene
            .run_line(&format!("init --context-framework {}/{path}{flags}", web.url))
            .fails_with(cause);
    };
    refuse("silent.wasm", " --timeout 0.5", "sent nothing for 0.5 s");
    refuse("drip.wasm", " --timeout 0.5", "took over 4 s");
    refuse("endless.wasm", " --max-clone 2", "over the size limit of 2 MiB");
    refuse("redirect/404/a.wasm?", "", "answered 404 Not Found");
    web.set_body("<html>Sign in</html>".into());
    add(&scene, &url).fails_with("is not WebAssembly");
    add(&scene, "http://files.invalid/a.wasm").fails_with("use https");
    assert_eq!(scene.stored(), before);
}

#[test]
fn a_repository_whose_name_ends_in_wasm_is_still_one() {
    let mut scene = Scene::new();
    let commit = scene.publish("plugin.wasm", bytes(RUNBOOKS));
    scene.git("clone --bare ../served/team/plugins ../served/team/runbooks.wasm");
    let server = Server::http(&mut scene, Http::default());
    for path in ["runbooks.wasm", "plugins/blob/main/plugin.wasm", "plugins#main:plugin.wasm"] {
        scene.write("proagent.toml", "");
        add(&scene, &format!("{}/team/{path}", server.url)).succeeds();
        assert_has(&scene.read("proagent.toml"), &commit);
        scene.colleague().run_line("init").succeeds();
    }
}

#[test]
fn a_registry_entry_may_name_a_file() {
    let (mut scene, _web, url) = served();
    let entry = format!(
        "[[framework]]\nname = 'ops'\norigin = 'optional'\nversion = '1'\ndescription = 'd'\n\
         capabilities = ['search']\nspec = '{url}'\nsha256 = '{}'",
        sha256(RUNBOOKS)
    );
    scene.write("../registry.toml", entry);
    scene.set("PROAGENT_REGISTRY", scene.base.join("registry.toml"));
    add(&scene, "ops").succeeds();
    assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
}
