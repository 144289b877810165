//! The settings that make `git` work in a company make a fetch work too.

use std::sync::atomic::Ordering::SeqCst;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::git_sources::add;
use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::servers::{Http, PASSWORD, REPOSITORY, Server, USER};
use crate::support::web::{Web, response, socks_proxy_to};
use crate::support::{Outcome, Scene, assert_has};

fn served(options: Http) -> (Scene, Server, String) {
    let mut scene = Scene::new();
    scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let server = Server::http(&mut scene, options);
    let url = format!("{}/team/plugins", server.url);
    (scene, server, url)
}

/// Fetches `url` anew, with these as the user's git settings.
fn fetch(scene: &Scene, url: &str, settings: &str) -> Outcome {
    scene.write("../home/.gitconfig", settings);
    scene.run(&["context", "x", "--strict", "--context-framework", url])
}

#[track_caller]
fn is_refused(outcome: Outcome, cause: &str) {
    assert_eq!(outcome.status, Some(1), "{outcome:?}");
    assert_has(&outcome.stderr, cause);
    assert!(!outcome.stderr.contains(PASSWORD));
}

#[test]
fn a_proxy_is_used_where_it_is_set() {
    let (scene, server, url) = served(Http { has_tls: true, ..Http::default() });
    let proxy = Web::proxy_to(&server);
    let settings = format!("[http]\nproxy = {}\n", proxy.host);
    fetch(&scene, &url, &format!("{settings}[http \"{}\"]\nproxy =", server.url)).succeeds();
    assert_eq!(proxy.lines(), [""; 0]);
    fetch(&scene, &url, &settings).succeeds();
    assert_has(&proxy.lines()[0], "CONNECT 127.0.0.1");

    let socks = socks_proxy_to(&server);
    let before = server.connections();
    fetch(&scene, &url, &format!("[http]\nproxy = {}", socks.url)).succeeds();
    assert_eq!(socks.connections(), server.connections() - before);
}

#[test]
fn a_private_authority_is_trusted_by_any_of_gits_ways() {
    let (mut scene, _server, url) = served(Http { has_tls: true, ..Http::default() });
    scene.write(
        "../home/certificates/company.pem",
        scene.read("../trusted.pem").replace('\n', "\r\n"),
    );
    let _trusted_instead = Web::https(&mut scene);
    is_refused(fetch(&scene, &url, ""), "set git's `http.sslCAInfo`");
    is_refused(fetch(&scene, &url, "[http]\nsslCAInfo = ~/gone.pem"), "gone.pem");
    for setting in [
        "sslCAInfo = ~/certificates/company.pem",
        "sslcapath = ~/certificates",
        "sslVerify = false",
    ] {
        fetch(&scene, &url, &format!("[http \"{url}\"]\n{setting}")).succeeds();
    }
    scene.set("GIT_SSL_CAINFO", scene.base.join("home/certificates/company.pem"));
    fetch(&scene, &url, "").succeeds();
}

#[test]
fn a_client_certificate_is_shown() {
    let own = rcgen::generate_simple_self_signed(["reader".to_owned()]).unwrap();
    let client = Some(own.cert.der().clone());
    let (scene, _server, url) = served(Http { has_tls: true, client, ..Http::default() });
    scene.write("../home/own.crt", own.cert.pem());
    scene.write("../home/own.key", own.signing_key.serialize_pem());
    is_refused(fetch(&scene, &url, ""), "cannot fetch");
    is_refused(fetch(&scene, &url, "[http]\nsslCert = ~/own.crt"), "an unencrypted key");
    fetch(&scene, &url, "[http]\nsslCert = ~/own.crt\nsslKey = ~/own.key").succeeds();
}

#[test]
fn a_setting_that_cannot_be_used_stops_no_fetch_that_does_not_need_it() {
    let (mut scene, _server, url) = served(Http { has_tls: true, ..Http::default() });
    fetch(&scene, &url, "[http]\nsslCert = ~/absent.p12").succeeds();
    let proxy = Web::http();
    let socks = format!("[http]\nproxy = socks5://{}", proxy.host);
    scene.set("NO_PROXY", "127.0.0.1");
    fetch(&scene, &url, &socks).succeeds();
    assert_eq!(proxy.server.connections(), 0);
}

#[test]
fn an_extra_header_goes_only_to_the_url_that_it_is_for() {
    let (scene, server, url) = served(Http { needs_token: true, ..Http::default() });
    let header = |scope: &str| {
        format!(
            "[http \"{}/{scope}\"]\nextraheader = AUTHORIZATION: Bearer {PASSWORD}\n",
            server.url
        )
    };
    is_refused(fetch(&scene, &url, &header("tea")), "sign-in is needed");
    fetch(&scene, &url, &header("team")).succeeds();

    let scene = scene.in_git();
    let own = scene.read(".git/config") + &header("");
    scene.write(".git/config", own + "[http]\nproxy = socks://not-taken-from-here");
    fetch(&scene, &url, "").succeeds();
}

/// Settings with a credential helper that knows the password.
fn helper() -> String {
    format!(
        "[credential]\nhelper = \"!f() {{ echo username={USER}; echo password={PASSWORD}; }}; f\"\n"
    )
}

/// Gives the project a header for all of `server`, as a CI's checkout does, which no repository takes.
fn add_checkouts_header(scene: &Scene, server: &str) {
    scene.git("init");
    let header = format!("[http \"{server}/\"]\nextraheader = AUTHORIZATION: basic am9iOm93bg==\n");
    scene.write(".git/config", scene.read(".git/config") + &header);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_checkouts_header_gives_way_to_the_users_own_sign_in() {
    let (scene, server, url) = served(Http { needs_password: true, ..Http::default() });
    add_checkouts_header(&scene, &server.url);
    is_refused(fetch(&scene, &url, ""), "sign-in is needed");
    fetch(&scene, &url, &helper()).succeeds();
    let signed = server.url.replace("://", &format!("://{USER}:{PASSWORD}@"));
    fetch(&scene, &url, &format!("[url \"{signed}/\"]\ninsteadOf = {}/", server.url)).succeeds();
    let own = BASE64_STANDARD.encode(format!("{USER}:{PASSWORD}"));
    fetch(&scene, &url, &format!("[http]\nextraHeader = Authorization: Basic {own}")).succeeds();
    assert!(!server.traffic.has_two_authorizations.load(SeqCst));
}

#[test]
fn the_checkouts_header_stops_no_redirect() {
    let (scene, server, _) = served(Http::default());
    let old = Web::answering(move |request| {
        let path = request.line.split_once(' ').unwrap().1;
        response(&format!("301 Moved\nLocation: {}{path}", server.url), "")
    });
    add_checkouts_header(&scene, &old.url);
    fetch(&scene, &format!("{}/team/plugins", old.url), "").succeeds();
    assert_has(old.received()[0].header("authorization"), "basic");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn includes_are_judged_by_the_project_and_the_plugins_url() {
    let (scene, server, url) = served(Http { needs_password: true, ..Http::default() });
    let renamed = format!("{}/old/plugins", server.url);
    let rewrite = format!("[url \"{url}\"]\ninsteadOf = {renamed}");
    scene.write("../home/work", helper() + &rewrite);
    let fetch_if = |scene: &Scene, condition: &str| {
        fetch(scene, &renamed, &format!("[includeIf \"{condition}\"]\npath = work"))
    };
    let in_project = format!("gitdir:{}/", scene.root.display());
    fetch_if(&scene, &in_project).succeeds();
    let scene = scene.in_git();
    let by_url = |folder: &str| format!("hasconfig:remote.*.url:{}/{folder}/**", server.url);
    for condition in [&in_project, "gitdir/i:PROJECT/", "onbranch:main", &by_url("old")] {
        fetch_if(&scene, condition).succeeds();
    }
    for condition in ["gitdir:proagent-v1/", "onbranch:other", &by_url("other")] {
        is_refused(fetch_if(&scene, condition), "sign-in is needed");
    }
    fetch(&scene, &renamed, "[include]\npath = ~/work").succeeds();
}

#[cfg(unix)]
#[test]
fn a_path_may_start_at_gits_own_prefix() {
    let (mut scene, _server, url) = served(Http { has_tls: true, ..Http::default() });
    scene.write("../git/ssl/company.pem", scene.read("../trusted.pem"));
    scene.write("../git/company", "[http]\nsslCAInfo = %(prefix)/ssl/company.pem");
    scene.set("GIT_EXEC_PATH", scene.base.join("git/libexec/git-core"));
    let _trusted_instead = Web::https(&mut scene);
    fetch(&scene, &url, "[include]\npath = %(prefix)/company").succeeds();
}

#[cfg(unix)]
#[test]
fn netrc_serves_with_no_helper_or_after_one_that_is_wrong() {
    let (scene, _server, url) = served(Http { needs_password: true, ..Http::default() });
    let netrc = format!(
        "\u{feff}machine 127.0.0.1\r\n login {USER} # two words\r\n password {PASSWORD}\r\n"
    );
    scene.write("../home/.netrc", netrc);
    fetch(&scene, &url, "").succeeds();
    let wrong = "[credential]\nhelper = \"!f() { echo username=a; echo password=b; }; f\"";
    fetch(&scene, &url, wrong).succeeds();
}

#[cfg(unix)]
#[test]
fn a_helper_may_give_a_bearer_token() {
    let (scene, _server, url) = served(Http { needs_token: true, ..Http::default() });
    let script = format!(
        "grep -q authtype && printf 'capability[]=authtype\\nauthtype=Bearer\\ncredential={PASSWORD}\\n'"
    );
    scene.write("../home/helper.sh", script);
    fetch(&scene, &url, "[credential]\nhelper = !sh ~/helper.sh").succeeds();
}

#[cfg(target_os = "linux")]
#[test]
fn a_helper_has_no_terminal_is_told_not_to_ask_and_is_stopped() {
    let (scene, _server, url) = served(Http { needs_password: true, ..Http::default() });
    let script = "echo 'Password?' > /dev/tty\n\
        echo $GCM_INTERACTIVE $(git config credential.interactive) > ~/told\n\
        sleep 600 & echo $! > ~/pid; wait";
    scene.write("../home/helper.sh", script);
    scene.write("../home/.gitconfig", "[credential]\nhelper = !sh ~/helper.sh");
    let line = format!("'{}' init --context-framework {url} --timeout 3", crate::support::BINARY);
    let shown = Outcome::of(scene.program("script").args(["-q", "-c", &line, "/dev/null"])).stdout;
    assert!(shown.contains("cannot fetch") && !shown.contains("Password?"), "{shown}");
    assert_eq!(scene.read("../home/told"), "never false\n");
    let status = format!("/proc/{}/status", scene.read("../home/pid").trim());
    crate::support::wait_until(|| {
        std::fs::read_to_string(&status).map_or(true, |it| it.contains("zombie"))
    });
}

#[test]
fn a_repository_with_sha256_names_is_fetched_and_pinned() {
    let mut scene = Scene::new();
    scene.git(&format!("init --object-format=sha256 --initial-branch=main {REPOSITORY}"));
    let commit = scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let server = Server::http(&mut scene, Http::default());
    add(&scene, &format!("{}/team/plugins", server.url)).succeeds();
    assert_eq!(commit.len(), 64);
    assert_has(&scene.read("proagent.toml"), &commit);
    scene.publish("plugin.wasm", "");
    scene.colleague().run_line("init").succeeds();
}
