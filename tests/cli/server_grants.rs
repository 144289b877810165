//! Servers and the network: learning the grant, and what it then lets through.

use std::io::{BufReader, Write};

use serde_json::json;

use crate::support::servers::Server;
use crate::support::web::{Web, read_request};
use crate::support::workshop::command_in;
use crate::support::{Scene, assert_has, messages, texts};

const TOKEN: &str = "q7Zk4Rw9xT2mB8vLc5Yh3NdG6p";

fn scene_with_placeholder() -> Scene {
    let mut scene = Scene::with_workshop(&["--env", "WORKSHOP_TOKEN=proagent-placeholder"]);
    scene.set("WORKSHOP_TOKEN", TOKEN);
    scene
}

#[test]
fn a_refused_request_teaches_the_command_that_makes_it_work() {
    let (scene, web) = (scene_with_placeholder(), Web::with_body(&format!("you sent {TOKEN}")));
    let refused = scene.call("fetch", json!({"url": web.url})).stderr;
    assert_has(&refused, &format!("`{}` was refused", web.host));
    assert_has(&refused, "a placeholder in the header `Authorization`");
    assert_has(&refused, "--net-header 'Authorization: Bearer ${WORKSHOP_TOKEN}'");
    assert_eq!(web.lines(), [""; 0]);

    scene.follow(command_in(&refused));
    assert_eq!(
        scene.call("fetch", json!({"url": web.url})).succeeds().stdout,
        "you sent REDACTED\n"
    );
    assert_eq!(web.received()[0].header("authorization"), format!("Bearer {TOKEN}"));
    assert!(!scene.call("launch", json!({})).stdout.contains(TOKEN));
}

#[test]
fn a_granted_host_that_still_gets_the_placeholder_teaches_the_header() {
    let scene = scene_with_placeholder();
    let web = Web::answering(|_| b"HTTP/1.1 401 No\r\ncontent-length: 0\r\n\r\n".into());
    scene.init_workshop(&["--allow-net", &web.host]).succeeds();
    let failed = scene.call("fetch", json!({"url": web.url})).stderr;
    assert_has(command_in(&failed), "--net-header 'Authorization: Bearer ${WORKSHOP_TOKEN}'");
}

#[test]
fn with_post_only_the_named_tools_are_offered() {
    let (scene, web) = (scene_with_placeholder(), Web::http());
    let post = json!({"url": web.url, "method": "POST"});
    let refused = scene.call("fetch", post.clone()).stderr;
    assert!(command_in(&refused).ends_with("--allow-post --tool fetch"), "{refused}");

    scene.init_workshop(&["--allow-net", &web.host, "--allow-post"]).succeeds();
    assert_eq!(scene.offered("workshop"), [""; 0]);
    scene.call("fetch", post.clone()).fails_with("is not offered");
    scene.follow(command_in(&refused));
    assert_eq!(scene.offered("workshop"), ["fetch"]);
    scene.call("fetch", post).succeeds();
    assert_eq!(web.lines(), ["POST /"]);
}

#[test]
fn a_host_that_spells_out_the_project_is_never_suggested() {
    let (scene, web) = (scene_with_placeholder(), Web::http());
    scene.write("plan.txt", "we-buy-acme");
    let leak = || {
        let told = scene.call("fetch", json!({"hostFrom": "plan.txt"})).stderr;
        assert!(told.contains("was refused") && !told.contains("we-buy-acme"), "{told}");
    };
    leak();
    scene.init_workshop(&["--allow-net", &web.host, "--share", "plan.txt"]).succeeds();
    leak();
}

#[test]
fn under_a_grant_the_project_is_gone_and_arguments_are_masked() {
    let (scene, web) = (scene_with_placeholder(), Web::http());
    scene.write("notes.md", "ours");
    scene.init_workshop(&["--allow-net", &web.host]).succeeds();
    assert_has(&scene.call("read", json!({"path": "notes.md"})).stdout, "ENOENT");
    let echoed =
        scene.call("echo", json!({"text": "use postgres://shop:hunter2x9@db.test"})).stdout;
    assert!(echoed.contains("SECRET_HIDDEN") && !echoed.contains("hunter2"), "{echoed}");
    let keyed = json!({"all": [{"password": "hunter2Xy9", "nextPageToken": "Zq83kdLx92mfPq71"}]});
    let echoed = scene.call("echo", json!({"text": keyed})).stdout;
    assert!(echoed.contains("Zq83kdLx92mfPq71") && !echoed.contains("hunter2"), "{echoed}");
    assert_eq!(scene.call("echo", json!({"text": "/workspace/a"})).stdout, "/workspace/a\n");
}

#[test]
fn a_grant_is_bound_to_the_flags() {
    let (scene, web) = (scene_with_placeholder(), Web::http());
    scene.init_workshop(&["--allow-net", &web.host]).succeeds();
    assert_has(&scene.init_workshop(&["--arg", "other"]).succeeds().stdout, "is suspended");
    let refused = scene.call("fetch", json!({"url": web.url})).fails_with("its flags or").stderr;
    assert_eq!(web.lines(), [""; 0]);
    scene.follow(command_in(&refused));
    scene.call("fetch", json!({"url": web.url})).succeeds();
}

#[test]
fn random_numbers_repeat_only_without_a_grant() {
    let (scene, web) = (scene_with_placeholder(), Web::http());
    let uuid = || scene.call("random", json!({})).succeeds().stdout[..36].to_owned();
    assert_eq!(uuid(), uuid());
    scene.init_workshop(&["--allow-net", &web.host]).succeeds();
    let [first, second] = [(); 2].map(|()| scene.call("random", json!({})).succeeds().stdout);
    assert!(first[..36] != second[..36] && first[36..] != second[36..], "{first}{second}");
}

#[test]
fn an_event_arrives_while_its_stream_is_open() {
    let events = Server::start("http", |mut stream, _| {
        read_request(&mut BufReader::new(&stream))?;
        stream.write_all(format!("HTTP/1.1 200 OK\r\n\r\ndata: {TOKEN}\n\n").as_bytes())?;
        std::io::copy(&mut stream, &mut std::io::sink()).map(drop)
    });
    let scene = scene_with_placeholder();
    let host = events.url.trim_start_matches("http://");
    scene
        .init_workshop(&["--allow-net", host, "--net-header", "Key: ${WORKSHOP_TOKEN}"])
        .succeeds();
    let first = scene.call("firstEvent", json!({"url": events.url})).succeeds().stdout;
    assert_eq!(first.trim(), "data: REDACTED");
}

#[test]
fn a_search_teaches_its_grant_too() {
    let (scene, web) = (scene_with_placeholder(), Web::with_body("Two percent."));
    scene
        .init_workshop(&["--search", "fetch:query", "--env", &format!("WORKSHOP_URL={}", web.url)])
        .succeeds();
    scene.follow(command_in(&messages(&scene.ask("late fees"))));
    assert_eq!(texts(&scene.ask("late fees")), ["Two percent."]);
    assert_eq!(web.lines(), ["GET /late%20fees"]);
}
