//! What a plugin gets of a response: decompressed, and without the values of granted headers.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

use crate::support::web::{Web, response};
use crate::support::{Scene, assert_has, messages, texts};

const BEARER: &str = "Authorization: Bearer ${TOKEN}";

fn token() -> String {
    ["q7/Zk+4Rw9", "xT2mB8vLc5", "Yh3NdG6p"].concat()
}

fn read_all(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    read_all(GzEncoder::new(bytes.as_ref(), Compression::fast()))
}

fn scene() -> Scene {
    let mut scene = Scene::new();
    scene.set("TOKEN", token());
    scene
}

/// What the probe gets with these granted `headers`, or why it gets nothing. `own` are its own.
fn probe(scene: &Scene, web: &Web, own: &str, headers: &[&str]) -> String {
    let granted = headers.iter().flat_map(|it| ["--net-header", it]);
    let flags = Vec::from_iter(["--allow-net", &web.host].into_iter().chain(granted));
    let answer = scene.ask_probe(format!("http GET {} {own}", web.url).trim(), &flags);
    texts(&answer).concat() + &messages(&answer)
}

/// The headers and then the body, as a script gets them.
fn whole_response(scene: &Scene, web: &Web) -> Vec<String> {
    scene.write(
        "whole.mjs",
        "export default { async retrieve({ task }) {
            const got = await fetch(task, { redirect: 'manual' });
            const parts = [...[...got.headers].map((it) => it.join(': ')), await got.text()];
            return { snippets: [{ path: 'a:b', text: parts.join('\\n'), confidence: 1 }] }; } };",
    );
    let flags = ["--allow-net", &web.host, "--net-header", BEARER];
    let ask = ["context", "--json", &web.url, "--context-framework", "./whole.mjs"];
    let text = texts(&scene.run(&[&ask[..], &flags].concat()).json()[0]).concat();
    text.lines().filter(|it| !it.starts_with("connection:")).map(String::from).collect()
}

#[test]
fn gzip_and_deflate_are_decompressed() {
    let scene = scene();
    let text = &b"walrus"[..];
    let level = Compression::fast();
    for (coding, body) in [
        ("gzip", gzip(text)),
        ("X-GZIP", [gzip("wal"), gzip("rus")].concat()),
        ("deflate", read_all(ZlibEncoder::new(text, level))),
        ("deflate", read_all(DeflateEncoder::new(text, level))),
        ("deflate, gzip", gzip(read_all(ZlibEncoder::new(text, level)))),
    ] {
        let head = format!("200 OK\nContent-Encoding: {coding}");
        let web = Web::answering(move |_| response(&head, &body));
        assert_eq!(probe(&scene, &web, "", &[]), "200 walrus", "{coding}");
    }
}

#[test]
fn the_headers_describe_the_decompressed_body() {
    let head = "200 OK\nContent-Encoding: gzip\nContent-MD5: abc\nETag: \"1\"";
    let web = Web::answering(move |_| response(head, gzip("walrus")));
    assert_eq!(whole_response(&scene(), &web), ["content-length: 6", "etag: \"1\"", "walrus"]);
    let head = format!("http HEAD {}", web.url);
    assert_eq!(texts(&scene().ask_probe(&head, &["--allow-net", &web.host])), ["200 "]);
}

#[test]
fn a_bomb_or_a_damaged_body_is_refused() {
    let scene = scene();
    let mebibyte = gzip(vec![0; 1 << 20]);
    let level = Compression::fast();
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let text = "a walrus and a carpenter were walking close at hand".as_bytes();
    for (coding, body, reason) in [
        ("gzip", mebibyte.repeat(17), "over 16 MiB once it is decompressed"),
        ("gzip, gzip", gzip(mebibyte.repeat(1000)), "over 16 MiB once it is decompressed"),
        ("gzip,gzip,gzip,gzip", gzip(gzip(gzip(gzip("a")))), "compressed over 3 times"),
        ("gzip", cut(gzip(text)), "not valid gzip"),
        ("deflate", cut(read_all(ZlibEncoder::new(text, level))), "not valid deflate"),
    ] {
        let head = format!("200 OK\nContent-Encoding: {coding}");
        let web = Web::answering(move |_| response(&head, &body));
        assert_has(&probe(&scene, &web, "", &[]), reason);
    }
    let web =
        Web::answering(move |_| response("200 OK\nContent-Encoding: gzip", mebibyte.repeat(15)));
    let five = format!("http GET {}\n", web.url).repeat(5);
    let answer = scene.ask_probe(&five, &["--allow-net", &web.host]);
    assert_has(&messages(&answer), "the responses for one query are over 64 MiB");
}

#[test]
fn an_echo_is_removed_from_headers_and_from_a_compressed_body_in_small_chunks() {
    let web = Web::answering(|request| {
        let sent = request.header("authorization");
        let in_url: String = url::form_urlencoded::byte_serialize(sent.as_bytes()).collect();
        let name = sent.rsplit('+').next().unwrap();
        let mut bytes = format!(
            "HTTP/1.1 302 Found\r\nLocation: /in?as={in_url}\r\nX-Seen: {}\r\n{name}: 1\r\nTrailer: X-Late\r\n\
             Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n",
            sent.to_uppercase()
        )
        .into_bytes();
        for chunk in gzip(format!(r#"{{"bad": "{}"}}"#, token().replace('/', "\\/"))).chunks(3) {
            bytes.extend([format!("{}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
        }
        [bytes, format!("0\r\nX-Late: {sent}\r\n\r\n").into_bytes()].concat()
    });
    assert_eq!(
        whole_response(&scene(), &web),
        [
            "content-length: 19",
            "location: /in?as=REDACTED",
            "x-seen: REDACTED",
            r#"{"bad": "REDACTED"}"#
        ]
    );
}

#[test]
fn each_secret_part_is_removed_and_ordinary_text_stays() {
    let mut scene = scene();
    scene.set("BOTH", BASE64_STANDARD.encode("ann:open sesame"));
    scene.set("PAGE", "2");
    let literal = ["k3Jd9sLq", "0Zx7Bv2N"].concat();
    let body = format!("Basic application/json 2 ann, open sesame, {}, {literal}", token());
    let web = Web::answering(move |_| response("401 No", &body));
    let headers = [
        "Authorization: Basic ${BOTH}",
        "Accept: application/json",
        "X-Pair: ${PAGE}:${TOKEN}",
        &format!("X-Team: {literal}"),
    ];
    assert_eq!(
        probe(&scene, &web, "", &headers),
        "401 Basic application/json 2 ann, REDACTED, REDACTED, REDACTED"
    );
}

#[test]
fn a_plugin_cannot_have_a_secret_sent_in_ranges_or_in_a_coding_that_is_not_read() {
    let scene = scene();
    let web = Web::http();
    let own = "range:bytes=0-3 accept-encoding:br accept-charset:ibm037";
    probe(&scene, &web, own, &[BEARER]);
    probe(&scene, &web, own, &[]);
    let asked = web.received().into_iter().map(|it| {
        ["range", "accept-encoding", "accept-charset"].map(|name| it.header(name)).join("|")
    });
    assert_eq!(Vec::from_iter(asked), ["|gzip, deflate|", "bytes=0-3|identity|ibm037"]);

    for (head, reason) in [
        ("206 Part\nContent-Range: bytes 0-3/40".into(), "is a range of bytes"),
        ("200 OK\nContent-Encoding: br".into(), "has the encoding `br`"),
        (format!("200 OK\nContent-Encoding: {}", token()), "has the encoding `REDACTED`"),
    ] {
        let web = Web::answering(move |_| response(&head, "q7/Z"));
        let got = probe(&scene, &web, "", &[BEARER]);
        assert!(got.contains(reason) && !got.to_lowercase().contains("q7/z"), "{got}");
        assert_has(&probe(&scene, &web, "", &[]), " q7/Z");
    }
}
