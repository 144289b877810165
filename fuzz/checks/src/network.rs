//! `.netrc`, and the removal of secrets from what servers send.

use proagent::parsers::{Redactor, netrc};

use crate::Check;

pub const NETRC: Check = Check {
    run: comments_change_nothing,
    seeds: &[
        "two words password",
        "machine b login \"c \\\" d\"\nmacdef init\n\ndefault password #e",
    ],
};

pub const REDACTION: Check = Check {
    run: no_secret_is_left,
    seeds: &["Basic YTpiY2Rl %2541 \\u00e9\\/ &#x41;&amp;", "a=8f3k2j9x7q1w5e6r4t0y2u8i3o; \\\\%"],
};

/// Any text can be read, and none in a comment has an effect.
fn comments_change_nothing(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    netrc::find(&text, "b");
    let comment = text.replace('\n', " ");
    let file =
        format!("#{comment}\nmachine a # {comment}\nlogin b #{comment}\npassword c # {comment}");
    assert_eq!(netrc::find(&file, "a"), Some(("b".into(), "c".into())));
}

/// No text around a secret hides it, and none inside it does.
fn no_secret_is_left(data: &[u8]) {
    const TOKEN: &[u8] = b"8f3k2j9x7q";
    let text = String::from_utf8_lossy(data).replace(char::is_control, "");
    let secrets = [String::from_utf8_lossy(TOKEN).into(), format!("<<<<{text}>>>>")];
    let redactor = Redactor::new(secrets.clone());
    let clean = redactor.redact(&[data, TOKEN, data].concat()).unwrap();
    assert_eq!(memchr::memmem::find(&clean, TOKEN), None);
    if !text.contains("\\\\\\\\") {
        assert_eq!(redactor.redact_text(&secrets[1]), "REDACTED");
    }
}
