//! Text decoding, and git specs.

use proagent::parsers::UrlSpec;
use proagent_base::text::{Decoded, decode, is_unsafe_control, one_line};

use crate::Check;

pub const DECODING: Check = Check {
    run: decoding,
    seeds: &[
        "let größe = 1;\r\n数据库\n",
        "\u{feff}a\x1b[2J\u{202e}\tb",
        "l\0e\0t\0 \0a\0\r\0\n\0",
    ],
};

pub const GIT_SPEC: Check = Check {
    run: git_spec,
    seeds: &[
        "git+https://me:p%40ss@a.example/o/r/?token=x#v1:./p/",
        "https://a.example:8443/g/r/-/tree/feat/x/p%20q?ref_type=heads#L1",
        "ssh://git:secret@a.example:22/r.git#:a/../b",
        "git@a.example:o/r.git#feat/x",
        "http://[::1]:8/r",
        "file:///tmp/r#main",
    ],
};

/// Text comes back whole from UTF-8 and UTF-16, and any text makes a short, harmless line.
fn decoding(data: &[u8]) {
    let lines = |text: &str| text.matches('\n').count();
    assert!(decode(data.to_vec()).is_none_or(|it| lines(&it) >= lines(&Decoded::new(data).text)));

    let text = String::from_utf8_lossy(data).replace('\0', "");
    let marked = format!("\u{feff}{text}");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
    for form in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let decoded = Decoded::new(&form);
        assert_eq!((&*decoded.text, decoded.has_errors), (&*text, false));
    }

    let line = one_line(&text, 20);
    assert!(
        line.len() <= 20 && !line.contains(is_unsafe_control) && !line.contains('\n'),
        "{line:?}"
    );
}

/// A password is never shown. An accepted spec is safe to fetch, and so is its stored form, which
/// names the same repository.
fn git_spec(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    if !text.contains("hunter2") {
        let shown = match UrlSpec::parse(&format!("https://me:hunter2@{text}")).unwrap() {
            Ok(spec) => spec.to_string(),
            Err(error) => error.to_string(),
        };
        assert!(!shown.contains("hunter2"), "{shown}");
    }

    let Some(Ok(spec)) = UrlSpec::parse(&text) else { return };
    let url = gix::url::parse(spec.url.as_str()).unwrap();
    assert_eq!(url.password(), None, "{}", spec.url);
    if url.scheme.as_str() == "http" {
        let host = url.host().unwrap().trim_matches(['[', ']']);
        let is_loopback = host.parse::<std::net::IpAddr>().is_ok_and(|it| it.is_loopback());
        assert!(is_loopback || host.eq_ignore_ascii_case("localhost"), "{host}");
    }
    let stored = spec.to_string();
    assert!(!stored.contains(char::is_control), "{stored:?}");
    // A page's address is shown decoded, and is stored only once its ref is known.
    if !text.contains('%') {
        assert_eq!(UrlSpec::parse(&stored).unwrap().unwrap().url, spec.url);
    }
}
