//! Components from an OCI registry. The tests that need the programs `docker-registry` and `oras` run
//! only with `--ignored`, as `.ci/run` does.

use std::io::{BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use crate::downloads::sha256;
use crate::git_sources::add;
use crate::support::guests::{PROBE, RUNBOOKS, bytes};
use crate::support::servers::{PASSWORD, Server, USER, noise};
use crate::support::web::{Web, read_request};
use crate::support::{Outcome, Scene, assert_has, codes, messages, paths, wait_until};

/// [`USER`] with the bcrypt hash of [`PASSWORD`].
const ACCOUNTS: &str = "reader:$2y$04$DmPuO8pfBVY3ZA5r3.jdOusDN/1ubA.2Dk.zmlwbXjKAcWDgCjsPe\n";

/// A real registry on loopback.
struct Registry {
    process: Child,
    host: String,
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

impl Registry {
    fn start(scene: &Scene, is_private: bool) -> Self {
        let host = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let auth = "auth: { htpasswd: { realm: test, path: ../accounts } }";
        let storage = scene.base.join("registry");
        let config = format!(
            "version: 0.1\nhttp: {{ addr: '{host}' }}\nstorage: {{ filesystem: {{ rootdirectory: {storage:?} }} }}\n{}",
            if is_private { auth } else { "" }
        );
        scene.write("../accounts", ACCOUNTS);
        scene.write("../registry.yml", config);
        let mut command = scene.program("docker-registry");
        command.args(["serve", "../registry.yml"]).stdout(Stdio::null()).stderr(Stdio::null());
        let process = command.spawn().expect("`docker-registry` is installed");
        wait_until(|| TcpStream::connect(&host).is_ok());
        Self { process, host }
    }

    /// Pushes as the guide says to, and returns the spec.
    fn push(&self, scene: &Scene, name: &str, component: Vec<u8>, layers: &str) -> String {
        scene.write("../built/plugin.wasm", component);
        scene.write("../built/config.json", r#"{"architecture": "wasm", "os": "wasip2"}"#);
        let config = "--config config.json:application/vnd.wasm.config.v0+json";
        oras(scene, &format!("push --plain-http {}/{name} {config} {layers}", self.host));
        format!("oci://{}/{name}", self.host)
    }
}

const LAYER: &str = "plugin.wasm:application/wasm";

fn oras(scene: &Scene, line: &str) -> String {
    scene.write("../built/.keep", "");
    let mut command = scene.program("oras");
    Outcome::of(command.current_dir(scene.base.join("built")).args(line.split(' ')))
        .succeeds()
        .stdout
}

#[test]
#[ignore = "needs docker-registry and oras"]
fn a_pin_holds_when_its_tag_moves_and_needs_no_registry_once_cached() {
    let scene = Scene::with_files(&[("a.md", "walrus")]).with_own_cache();
    let registry = Registry::start(&scene, false);
    let spec = registry.push(&scene, "team/runbooks:1", bytes(RUNBOOKS), LAYER);
    let digest = oras(&scene, &format!("resolve --plain-http {}", &spec["oci://".len()..]));
    add(&scene, &spec).succeeds();
    let pinned = format!("spec = \"{spec}\"\nsha256 = \"{}\"\n", sha256(RUNBOOKS));
    assert_has(&scene.read("proagent.toml"), &pinned);

    registry.push(&scene, "team/runbooks:1", bytes(PROBE), LAYER);
    let colleague = scene.colleague();
    colleague.write("a.md", "walrus");
    assert_eq!(codes(&colleague.ask("walrus")), ["not-approved"]);
    colleague.run_line("init").succeeds();
    assert_has(&scene.run_line("plugin update").succeeds().stdout, &sha256(PROBE));
    let by_digest =
        format!("--context-framework oci://{}/team/runbooks@{}", registry.host, digest.trim());
    assert_eq!(scene.ask_all("walrus", &by_digest)[0]["framework"], "runbooks");

    scene.write(
        "proagent.toml",
        scene.read("proagent.toml").replace(&sha256(PROBE), &"0".repeat(64)),
    );
    assert_has(&messages(&scene.ask("walrus")), "hash mismatch");
    drop(registry);
    assert_eq!(paths(&colleague.ask("walrus")), ["a.md"]);
}

#[test]
#[ignore = "needs docker-registry and oras"]
fn what_is_missing_too_large_or_no_component_is_named() {
    let scene = Scene::new();
    let registry = Registry::start(&scene, false);
    let untyped = registry.push(&scene, "a:1", bytes(RUNBOOKS), "plugin.wasm");
    add(&scene, &untyped).fails_with("as `plugin.wasm:application/wasm`");
    add(&scene, &untyped.replace("a:1", "a:2")).fails_with("no such name or version");
    let two = registry.push(&scene, "b:1", bytes(RUNBOOKS), &format!("{LAYER} .keep"));
    add(&scene, &two).fails_with("it has 2 layers");
    let large = registry.push(&scene, "c:1", noise(2_000_000), LAYER);
    scene
        .run(&["init", "--context-framework", &large, "--max-clone", "1"])
        .fails_with("limit of 1 MiB");
}

#[cfg(unix)]
#[test]
#[ignore = "needs docker-registry and oras"]
fn a_private_registry_takes_dockers_stored_password_or_its_helpers() {
    let scene = Scene::new();
    let registry = Registry::start(&scene, true);
    oras(&scene, &format!("login --plain-http {} -u {USER} -p {PASSWORD}", registry.host));
    add(&scene, &registry.push(&scene, "runbooks:1", bytes(RUNBOOKS), LAYER)).succeeds();

    let mut colleague = scene.colleague();
    colleague.run_line("init").fails_with(&format!("run `docker login {}`", registry.host));
    let reply = format!(r#"{{"Username": "{USER}", "Secret": "{PASSWORD}"}}"#);
    colleague.write("../helper.txt", format!("#!/bin/sh\necho '{reply}'"));
    Outcome::of(colleague.program("install").args(["../helper.txt", "../docker-credential-test"]))
        .succeeds();
    colleague.write("../home/.docker/config.json", "\u{feff}{\"credsStore\": \"test\"}\r\n");
    colleague.set("PATH", colleague.base.clone());
    colleague.run_line("init").succeeds();
}

#[test]
fn a_registry_that_sends_other_bytes_or_none_gets_nothing_run() {
    let scene = Scene::new();
    let web = Web::http();
    web.set_body(bytes(PROBE));
    let pinned = |host: &str| {
        let entry = format!("spec = 'oci://{host}/runbooks:1'\nsha256 = '{}'", sha256(RUNBOOKS));
        scene.write("proagent.toml", format!("[[framework]]\n{entry}"));
    };
    pinned(&web.host);
    scene.run_line("init").fails_with("hash mismatch");
    pinned(Server::silent("http").url.trim_start_matches("http://"));
    scene.run_line("init --timeout 0.3").fails_with("sent nothing for 0.3 s");
}

/// A registry that wants the token `t0ken` from `sign_in`, and sends every request that has it on to `storage`.
fn registry_with_tokens(sign_in: &Web, storage: [&str; 2]) -> String {
    let challenge = format!(
        "401 X\r\nWWW-Authenticate: Bearer realm=\"{}/token\",service=\"a b\"",
        sign_in.url
    );
    let [manifest, layer] = storage.map(|url| format!("307 X\r\nLocation: {url}"));
    let server = Server::start("http", move |mut stream, _| {
        let request = read_request(&mut BufReader::new(&stream))?;
        let has_token = request.headers.iter().any(|it| it == "authorization: Bearer t0ken");
        let stored = if request.line.contains("/manifests/") { &manifest } else { &layer };
        let head = if has_token { stored } else { &challenge };
        write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
    });
    server.url.replace("http://", "")
}

pub fn manifest_of(component: &str) -> String {
    let digest = format!("sha256:{}", sha256(component));
    let size = bytes(component).len();
    serde_json::json!({"layers": [{"mediaType": "application/wasm", "digest": digest, "size": size}]}).to_string()
}

#[test]
fn the_password_buys_a_token_and_neither_follows_a_redirect() {
    let (sign_in, layer) = (Web::with_body(r#"{"access_token": "t0ken"}"#), Web::http());
    let manifest = Web::with_body(&manifest_of(RUNBOOKS));
    layer.set_body(bytes(RUNBOOKS));
    let by_itself = |web: &Web| format!("{0}/redirect/307?{0}/file", web.url);
    let host = registry_with_tokens(&sign_in, [&by_itself(&manifest), &by_itself(&layer)]);
    let mut scene = Scene::new().with_own_cache();
    let proxy = Web::http();
    scene.set("HTTP_PROXY", &proxy.url);
    let stored = serde_json::json!({"auths": {&host: {"username": USER, "password": PASSWORD}}});
    scene.write("../home/.docker/config.json", stored.to_string());

    add(&scene, &format!("oci://{host}/team/runbooks:1")).succeeds();
    assert_has(&scene.read("proagent.toml"), &sha256(RUNBOOKS));
    assert_eq!(
        sign_in.lines(),
        ["GET /token?scope=repository%3Ateam%2Frunbooks%3Apull&service=a+b"]
    );
    assert_has(&sign_in.everything(), "authorization: Basic ");
    assert_eq!(proxy.lines(), [""; 0]);
    for storage in [&manifest, &layer] {
        assert!(storage.lines().len() == 2 && !storage.everything().contains("authorization"));
    }
}

#[test]
fn a_manifest_that_is_endless_or_not_the_one_asked_for_is_refused() {
    let (scene, sign_in) = (Scene::new(), Web::with_body(r#"{"token": "t0ken"}"#));
    let web = Web::with_body(&manifest_of(RUNBOOKS));
    let host = registry_with_tokens(&sign_in, [&format!("{}/endless", web.url), ""]);
    add(&scene, &format!("oci://{host}/a:1")).fails_with("over 4 MiB");
    add(&scene, &format!("oci://{}/a@sha256:{}", web.host, "0".repeat(64)))
        .fails_with("hash mismatch");
    web.set_body("<html>".into());
    add(&scene, &format!("oci://{}/a:1", web.host)).fails_with("not an OCI manifest");
}
