//! Signing in to a registry with what Docker has stored, and what a registry's refusals say.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};

use crate::git_sources::add;
use crate::oci::manifest_of;
use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::web::{Received, Web, response};
use crate::support::{Outcome, Scene, assert_has};

const IDENTITY: &str = "walrus+identity";

fn content(request: &Received) -> Vec<u8> {
    let is_manifest = request.line.contains("/manifests/");
    response("200 OK", if is_manifest { manifest_of(RUNBOOKS).into() } else { bytes(RUNBOOKS) })
}

/// Has the repositories `public` and `private`. The second takes `a:b` as a password, or [`IDENTITY`].
fn registry() -> Web {
    Web::answering(|request| {
        let line = &request.line;
        let authorization = request.header("authorization");
        if line.contains(" /token") {
            let is_known = authorization == "Basic YTpi"
                || request
                    .body
                    .contains("&grant_type=refresh_token&refresh_token=walrus%2Bidentity&");
            return match (is_known, line.starts_with("GET") && authorization.is_empty()) {
                (true, _) => response("200 OK", r#"{"access_token": "member"}"#),
                (_, true) => response("200 OK", r#"{"token": "guest"}"#),
                _ => response("401 No", r#"{"details": "wrong password"}"#),
            };
        }
        if authorization == "Bearer member"
            || authorization == "Bearer guest" && line.contains("/public/")
        {
            return content(request);
        }
        let realm = format!("http://{}/token", request.header("host"));
        let head = format!("401 No\nWWW-Authenticate: Bearer realm=\"{realm}\",service=\"s\"");
        response(&head, r#"{"errors": [{"code": "UNAUTHORIZED", "message": "members only"}]}"#)
    })
}

fn pull(scene: &Scene, web: &Web, name: &str, config: &Value) -> Outcome {
    scene.write("../home/.docker/config.json", config.to_string());
    scene.write("proagent.toml", "");
    add(scene, &format!("oci://{}/{name}:1", web.host))
}

#[test]
fn the_password_is_chosen_from_beside_a_browsers_tokens() {
    let scene = Scene::new();
    let web = registry();
    let key = |ending: &str| format!("https://{}/v1/{ending}", web.host);
    let other = json!({"auth": "YTp0b2tlbg=="});
    let auths =
        json!({key("access-token"): other, key(""): {"auth": "YTpi"}, key("refresh-token"): other});
    pull(&scene, &web, "private", &json!({"auths": auths})).succeeds();
    assert!(!web.everything().contains("YTp0b2tlbg"));
}

#[test]
fn an_identity_token_is_exchanged_and_a_registry_token_is_sent_as_it_is() {
    let scene = Scene::new();
    let web = registry();
    let stored = |entry: Value| json!({"auths": {&web.host: entry}});
    pull(&scene, &web, "private", &stored(json!({"auth": "MDAwMDo=", "identitytoken": IDENTITY})))
        .succeeds();
    let exchange = &web.received()[1];
    assert_eq!((&*exchange.line, exchange.header("authorization")), ("POST /token", ""));
    assert_has(&exchange.body, "scope=repository%3Aprivate%3Apull&service=s&");
    pull(&scene, &web, "private", &stored(json!({"registrytoken": "member"}))).succeeds();
}

#[test]
fn a_stale_or_unreadable_sign_in_is_named_and_stops_no_public_pull() {
    let scene = Scene::new();
    let web = registry();
    for (config, cause) in [
        (
            json!({"auths": {&web.host: {"identitytoken": "old"}}}),
            "identity token was not accepted",
        ),
        (json!({"auths": {&web.host: {"auth": "YTpj"}}}), "stored password was not accepted"),
        (
            json!({"credsStore": "absent"}),
            "`docker-credential-absent`, which Docker's `config.json` names, is not on the PATH",
        ),
        (json!({"auths": 1}), "config.json` cannot be read"),
        (json!({}), "no password is stored"),
    ] {
        pull(&scene, &web, "public", &config).succeeds();
        assert_has(
            &pull(&scene, &web, "private", &config).fails_with(cause).stderr,
            "members only",
        );
    }
}

#[cfg(unix)]
#[test]
fn a_helper_may_give_an_identity_token_or_nothing_or_fail() {
    let mut scene = Scene::new();
    let web = registry();
    scene.write("../helper.txt", "#!/bin/sh\nread -r reply < ~/reply; echo \"$reply\"");
    Outcome::of(scene.program("install").args(["../helper.txt", "../docker-credential-test"]))
        .succeeds();
    scene.set("PATH", scene.base.clone());
    let pull_with = |reply: &str| {
        scene.write("../home/reply", reply);
        pull(&scene, &web, "private", &json!({"credHelpers": {&web.host: "test"}}))
    };
    pull_with(&json!({"Username": "<token>", "Secret": IDENTITY}).to_string()).succeeds();
    pull_with("credentials not found in native keychain").fails_with("no password is stored");
    pull_with("the keychain is locked").fails_with("gave no usable answer");
}

#[test]
fn a_busy_registry_is_asked_again_and_its_reason_is_kept() {
    let busy = |times: usize, pause: &'static str| {
        let asked = AtomicUsize::new(0);
        Web::answering(move |request| {
            if asked.fetch_add(1, SeqCst) >= times {
                return content(request);
            }
            let reason = json!({"errors": [{"message": "pull limit of walrus+identity reached"}]});
            response(&format!("429 Busy\nRetry-After: {pause}"), reason.to_string())
        })
    };
    let scene = Scene::new();
    for pause in ["1", "Wed, 21 Oct 2015 07:28:00 GMT"] {
        pull(&scene, &busy(1, pause), "a", &json!({})).succeeds();
    }
    for (pause, requests) in [("0", 4), ("3600", 1)] {
        let web = busy(usize::MAX, pause);
        let config = json!({"auths": {&web.host: {"identitytoken": IDENTITY}}});
        let told = format!(
            "429 Too Many Requests (try again in {pause} s): pull limit of REDACTED reached"
        );
        pull(&scene, &web, "a", &config).fails_with(&told);
        assert_eq!(web.lines().len(), requests);
    }
}
