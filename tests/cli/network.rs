//! What the host lets a request do. Every server here is one that the test starts on loopback.

use serde_json::Value;

use crate::git_sources::add;
use crate::support::guests::{PROBE, RUNBOOKS, bytes};
use crate::support::servers::Server;
use crate::support::web::{Web, socks_proxy_to};
use crate::support::{Scene, assert_has, codes, files_below, messages, texts};

const REFUSED: &str = "error: the host refused the request";
const TOKEN: &str = "xyzzy-plugh-1729";

/// The probe's answer to one command, with a grant of `web` for this run, and further `flags`.
fn send(scene: &Scene, web: &Web, command: &str, flags: &[&str]) -> Value {
    scene.ask_probe(command, &[&["--allow-net", &web.host], flags].concat())
}

#[test]
fn a_granted_host_answers_over_http_and_https() {
    let mut scene = Scene::new();
    for web in [Web::http(), Web::https(&mut scene)] {
        let commands = format!("http GET {0}/a?b x-own:1\nhttp HEAD {0}", web.url);
        let answer = send(&scene, &web, &commands, &[]);
        assert_eq!(
            (texts(&answer), codes(&answer)),
            (vec!["200 ok".into(), "200 ".into()], vec![])
        );
        assert_eq!(web.lines(), ["GET /a?b", "HEAD /"]);
        assert!(web.received()[0].headers.contains(&"x-own: 1".into()));
    }
}

#[test]
fn without_a_grant_nothing_is_sent() {
    let scene = Scene::new();
    let web = Web::http();
    let answer = scene.ask_probe(&format!("http GET {}", web.url), &[]);
    assert_eq!((texts(&answer), web.server.connections()), (vec![REFUSED.into()], 0));
    assert_has(&messages(&answer), "no grant for the network; `proagent context frameworks`");
}

#[test]
fn what_the_grant_does_not_cover_is_refused_with_the_reason() {
    let scene = Scene::new();
    let web = Web::http();
    let other = Web::http();
    let url = &web.url;
    let host = &web.host;
    for (request, reason) in [
        (format!("GET {}", other.url), "that host is not granted"),
        (format!("GET {}", url.replace("127.0.0.1", "localhost")), "that host is not granted"),
        (format!("POST {url} 1"), "POST is not granted"),
        (format!("DELETE {url}"), "only GET, HEAD and POST"),
        (format!("TRACE {url}"), "only GET, HEAD and POST"),
        (format!("GET {url} 1"), "only POST may have a body"),
        (format!("GET {url}/{}", "a".repeat(20_000)), "URL may have only 16 KiB"),
        (format!("GET {url} 2000000"), "body may have only 1024 KiB"),
    ] {
        let answer = send(&scene, &web, &format!("http {request}"), &[]);
        assert_eq!(texts(&answer), [REFUSED], "{request:.80}");
        assert_has(&messages(&answer), reason);
    }
    let others = format!(
        "http GET http://{host}@{}\nhttp GET http://a:b@{host}\nconnect {host}",
        other.host
    );
    let outcomes = texts(&send(&scene, &web, &others, &[]));
    assert!(outcomes.iter().all(|it| it.starts_with("error: ")), "{outcomes:?}");
    assert_eq!((web.server.connections(), other.server.connections()), (0, 0));
}

#[test]
fn post_needs_its_flag_and_opens_no_other_method() {
    let scene = Scene::new();
    let web = Web::http();
    let commands =
        format!("http POST {0} 70000 x-http-method-override:DELETE\nhttp PUT {0}", web.url);
    assert_eq!(texts(&send(&scene, &web, &commands, &["--allow-post"])), ["200 ok", REFUSED]);
    assert_eq!((web.lines(), web.received()[0].body.len()), (vec!["POST /".into()], 70_000));
    assert!(!web.everything().contains("DELETE"));
}

#[test]
fn a_token_goes_to_its_own_host_alone_and_is_never_shown_or_stored() {
    let mut scene = Scene::new().with_own_cache();
    let web = Web::http();
    let second = Web::http();
    let third = Web::http();
    scene.set("WIKI_TOKEN", format!("{TOKEN}\r\n"));
    scene.set("PROAGENT_LOG", "trace");
    let header = "Authorization: Bearer ${WIKI_TOKEN}";
    let grant = ["--allow-net", &web.host, "--net-header", header, "--allow-net", &second.host];
    let task = format!(
        "http GET {0}/redirect/302?{1}/in authorization:own\nhttp GET {0}/redirect/307?{2}\nenvironment",
        web.url, second.url, third.url
    );
    let outcomes = [
        scene.run(&[&["init", "--context-framework", PROBE][..], &grant].concat()),
        scene.run(&["context", "--verbose", &task]),
        scene.run(&["context", "--json", &task]),
        scene.run(&["status", "--json"]),
    ];
    assert_has(&outcomes[1].stderr, &format!("GET {}/in: 200, 2 bytes", second.url));
    assert_has(
        &outcomes[1].stderr,
        &format!("`{}` was refused: that host is not granted", third.host),
    );
    let sent = format!("authorization: Bearer {TOKEN}");
    assert!(
        web.received().iter().all(|it| it.headers.contains(&sent))
            && !web.everything().contains("own")
    );
    assert_eq!((second.lines().len(), third.server.connections()), (2, 0));

    let files = files_below(&scene.base).into_iter().map(|it| std::fs::read(it).unwrap());
    let shown = [format!("{outcomes:?}"), second.everything()].map(String::into_bytes);
    for bytes in files.chain(shown) {
        assert_eq!(memchr::memmem::find(&bytes, TOKEN.as_bytes()), None);
    }
}

#[test]
fn init_stores_an_ordinary_header_and_no_token_whatever_its_name() {
    let scene = Scene::new();
    let web = Web::http();
    let init = |header: &str| {
        scene.run(&[
            "init",
            "--context-framework",
            PROBE,
            "--allow-net",
            &web.host,
            "--net-header",
            header,
        ])
    };
    let before = scene.stored();
    let token = ["k3Jd9sLq", "0Zx7Bv2N", "m5Tw8r"].concat();
    for header in [format!("X-Honeycomb-Team: {token}"), format!("Cookie: a={token}; b=${{B}}")] {
        assert!(!init(&header).fails_with("names no variable").stderr.contains(&token));
    }
    assert_eq!(scene.stored(), before);
    init("X-Team: platform").succeeds();
    scene.ask(&format!("http GET {}", web.url));

    // A grant from before the text was judged.
    for file in files_below(&scene.base.join("state")) {
        let text = std::fs::read_to_string(&file).unwrap();
        std::fs::write(file, text.replace("X-Team: platform", &format!("X-Team: {token}")))
            .unwrap();
    }
    scene.ask(&format!("http GET {}", web.url));
    let sent = Vec::from_iter(web.received().iter().map(|it| it.header("x-team").to_owned()));
    assert_eq!(sent, ["platform", &token]);
}

#[test]
fn a_missing_or_broken_variable_is_named_and_nothing_is_sent() {
    let mut scene = Scene::new();
    let web = Web::http();
    let ask = |scene: &Scene| {
        messages(&send(
            scene,
            &web,
            &format!("http GET {}", web.url),
            &["--net-header", "X-Key: ${KEY}"],
        ))
    };
    assert_has(&ask(&scene), "needs the variable KEY, which is not set");
    scene.set("KEY", format!("{TOKEN}\r\nX-More: 1"));
    assert!(ask(&scene).contains("holds a control character") && !ask(&scene).contains(TOKEN));
    assert_eq!(web.server.connections(), 0);
}

#[test]
fn a_certificate_that_is_not_trusted_stops_the_request() {
    let mut scene = Scene::new();
    let web = Web::https(&mut scene);
    let _trusted_instead = Web::https(&mut scene);
    assert_has(
        &messages(&send(&scene, &web, &format!("http GET {}", web.url), &[])),
        "certificate",
    );
    assert_eq!(web.lines(), [""; 0]);
}

#[test]
fn the_proxy_is_used_for_https_unless_no_proxy_names_the_host() {
    let mut scene = Scene::new();
    let web = Web::https(&mut scene);
    let plain = Web::http();
    let proxy = Web::proxy_to(&web.server);
    scene.set("ALL_PROXY", &proxy.url);
    let ask =
        |scene: &Scene, web: &Web| texts(&send(scene, web, &format!("http GET {}", web.url), &[]));
    assert_eq!([ask(&scene, &web), ask(&scene, &plain)], [["200 ok"]; 2]);
    scene.set("NO_PROXY", "127.0.0.1");
    assert_eq!(ask(&scene, &web), ["200 ok"]);
    assert_eq!(proxy.lines(), [format!("CONNECT {}", web.host)]);
}

#[test]
fn a_socks_proxy_carries_requests_and_downloads() {
    let mut scene = Scene::new();
    let web = Web::https(&mut scene);
    let proxy = socks_proxy_to(&web.server);
    scene.set("ALL_PROXY", &proxy.url);
    assert_eq!(texts(&send(&scene, &web, &format!("http GET {}", web.url), &[])), ["200 ok"]);
    web.set_body(bytes(RUNBOOKS));
    add(&scene, &format!("{}/a.wasm", web.url)).succeeds();
    assert_eq!((proxy.connections(), web.server.connections()), (2, 2));
}

#[test]
fn a_bad_server_costs_one_framework_its_answer_and_the_reason_is_given() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]);
    let web = Web::http();
    let deaf = Server::silent("https");
    let deaf_host = deaf.url.trim_start_matches("https://");
    scene.write("../p/index.mjs", "import { settings } from 'proagent:host';\n\
        export default { async retrieve() { await (await fetch(settings.url)).text(); return { snippets: [] }; } };");
    for (url, timeout, reason) in [
        (format!("{}/silent", web.url), "3", "did not answer in full within 2.0 s"),
        (format!("{}/drip", web.url), "3", "did not answer in full within 2.0 s"),
        (deaf.url.clone(), "3", "did not answer in full within 2.0 s"),
        (format!("{}/endless", web.url), "100", "its response is over 16 MiB"),
    ] {
        let config = format!(
            "[[framework]]\nspec = '../p'\nsettings.url = '{url}'\n[[framework]]\nspec = 'filesystem'"
        );
        scene.write("proagent.toml", config);
        scene
            .run_line(&format!(
                "init --context-framework ../p --allow-net {} --allow-net {deaf_host}",
                web.host
            ))
            .succeeds();
        let answers = scene.ask_all("walrus", &format!("--timeout {timeout}"));
        assert_eq!((texts(&answers[0]), texts(&answers[1])), (vec![], vec!["walrus".into()]));
        assert_eq!(codes(&answers[0]), ["plugin-error", "warning"]);
        assert_has(&messages(&answers[0]), reason);
    }
}

#[test]
fn the_number_of_requests_is_limited() {
    let scene = Scene::new();
    let web = Web::http();
    let answer = send(&scene, &web, &format!("http GET {}\n", web.url).repeat(105), &[]);
    assert_eq!((web.lines().len(), &*texts(&answer)[100]), (100, REFUSED));
    assert_eq!(messages(&answer), "it may make only 100 requests for one query");
}
