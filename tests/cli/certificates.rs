//! A server's own certificate can be trusted as it is, although it calls itself an authority.

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair, date_time_ymd};

use crate::git_sources::add;
use crate::oci::manifest_of;
use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::servers::{Http, Server, tls_with};
use crate::support::web::{Web, response};
use crate::support::{Scene, assert_has, messages, texts};

type Tls = std::sync::Arc<rustls::ServerConfig>;

/// As `openssl req -x509` makes one.
fn authority(names: &[&str]) -> CertificateParams {
    let mut params =
        CertificateParams::new(Vec::from_iter(names.iter().map(|it| it.to_string()))).unwrap();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

/// Signs the certificate with its own key, and has the scene trust that one alone.
fn trust(scene: &mut Scene, params: &CertificateParams) -> Tls {
    let key = KeyPair::generate().unwrap();
    let certificate = params.self_signed(&key).unwrap();
    scene.write("../trusted.pem", certificate.pem());
    scene.set("SSL_CERT_FILE", scene.base.join("trusted.pem"));
    tls_with(&certificate, &key, None)
}

/// What a plugin gets from a server with this certificate, and any notice.
fn request(scene: &Scene, tls: Tls) -> String {
    let web = Web::with_tls(tls);
    let answer = scene.ask_probe(&format!("http GET {}", web.url), &["--allow-net", &web.host]);
    texts(&answer).concat() + &messages(&answer)
}

#[test]
fn it_serves_requests_downloads_registries_and_git() {
    let mut scene = Scene::new();
    let tls = trust(&mut scene, &authority(&["127.0.0.1"]));
    assert_eq!(request(&scene, tls.clone()), "200 ok");

    let web = Web::with_tls(tls.clone());
    web.set_body(bytes(RUNBOOKS));
    let registry = {
        let redirect = format!("307 Moved\nLocation: {}", web.url);
        Web::answering(move |request| {
            let is_manifest = request.line.contains("/manifests/");
            if is_manifest {
                response("200 OK", manifest_of(RUNBOOKS))
            } else {
                response(&redirect, "")
            }
        })
    };
    scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let git = Server::http(&mut scene, Http { tls: Some(tls), ..Http::default() });
    let git = format!("{}/team/plugins", git.url);
    let specs =
        [format!("{}/a.wasm", web.url), format!("oci://{}/a:1", registry.host), git.clone()];
    for spec in &specs {
        add(&scene, spec).succeeds();
        scene.write("proagent.toml", "");
    }

    scene.write("../home/server.pem", scene.read("../trusted.pem"));
    trust(&mut scene, &authority(&["127.0.0.1"]));
    for (spec, advice) in specs.iter().zip(["SSL_CERT_FILE", "SSL_CERT_FILE", "http.sslCAInfo"]) {
        add(&scene, spec).fails_with(advice);
    }
    scene.write("../home/.gitconfig", "[http]\nsslCAInfo = ~/server.pem");
    add(&scene, &git).succeeds();
}

#[test]
fn its_name_and_dates_are_still_checked() {
    let mut scene = Scene::new();
    let named = |names: &[&str], common: &str| {
        let mut params = authority(names);
        params.distinguished_name.push(DnType::CommonName, common);
        params
    };
    let mut expired = authority(&["127.0.0.1"]);
    let mut early = authority(&["127.0.0.1"]);
    expired.not_after = date_time_ymd(2001, 1, 1);
    early.not_before = date_time_ymd(3001, 1, 1);
    for (params, outcome) in [
        (expired, "expired"),
        (early, "not valid yet"),
        (named(&[], "127.0.0.1"), "200 ok"),
        (named(&[], "127.0.0.10"), "not valid for name"),
        (named(&["wiki.test"], "127.0.0.1"), "not valid for name"),
    ] {
        let tls = trust(&mut scene, &params);
        assert_has(&request(&scene, tls), outcome);
    }
}

#[test]
fn an_authority_vouches_only_for_servers_with_the_right_name() {
    let mut scene = Scene::new();
    let mut params = authority(&[]);
    let key = KeyPair::generate().unwrap();
    params.distinguished_name.push(DnType::CommonName, "company");
    scene.write("../trusted.pem", params.self_signed(&key).unwrap().pem());
    scene.set("SSL_CERT_FILE", scene.base.join("trusted.pem"));
    let issuer = Issuer::new(params, key);
    let server = |name: &str| CertificateParams::new([name.to_owned()]).unwrap();
    for (params, outcome) in [
        (server("127.0.0.1"), "200 ok"),
        (server("wiki.test"), "not valid for name"),
        (authority(&["127.0.0.1"]), "set SSL_CERT_FILE"),
    ] {
        let key = KeyPair::generate().unwrap();
        let tls = tls_with(&params.signed_by(&key, &issuer).unwrap(), &key, None);
        assert_has(&request(&scene, tls), outcome);
    }
}
