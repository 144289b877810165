use super::*;

const NOTE: &str = "/approvalRequirements/0/reason";

/// The same text as different editors save it.
fn saved_forms(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 = |text: &str, to: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to).collect();
    [
        text.into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        windows.into(),
        marked.into(),
    ]
}

#[test]
fn marks_line_ends_and_utf16_change_nothing() {
    let manifests = [
        (with(manifest(), NOTE, "Entwürfe, 草稿").to_string(), ""),
        (format!("{:#}", with(manifest(), "/project/id", "")), "schema-validation"),
        (format!("{:#}", with(manifest(), NOTE, "db.internal")), "secret-like-content"),
        ("{\n\"a\": 1,\n}".into(), "malformed-json"),
    ];
    for (text, expected) in manifests {
        let clean = check_bytes(&text);
        assert_eq!(codes(&clean), expected);
        for form in saved_forms(&text) {
            assert_eq!(format!("{:?}", check_bytes(form)), format!("{clean:?}"));
        }
    }
    for form in saved_forms(&format!("{:#}", declaration())) {
        assert_eq!(codes(&Project::valid().write(DECLARATION, form).installation()), "");
    }
}

#[test]
fn a_byte_that_is_not_utf8_is_tolerated() {
    let text = with(manifest(), NOTE, "caf#").to_string();
    let bytes = text.bytes().map(|byte| if byte == b'#' { 0xe9 } else { byte });
    assert_eq!(codes(&check_bytes(Vec::from_iter(bytes))), "");
}

#[test]
fn only_strict_json_is_read() {
    for text in ["", "{} {}", "// note\n{}", "{\"a\": 1,}", "{'a': 1}", "\0\x01\x02"] {
        assert_eq!(codes(&check_bytes(text)), "malformed-json", "{text:?}");
    }
    let message = &check_bytes("{\n  \"a\": ?\n}").problems[0].message;
    assert!(message.contains("line 2, column 8"), "{message}");
}

#[test]
fn the_last_of_repeated_keys_counts() {
    let text = manifest().to_string().replacen('{', r#"{"adapterId": "NOT A SLUG", "#, 1);
    assert_eq!(check_bytes(text).adapters[0].id, "storefront");
}

#[test]
fn secrets_are_refused_before_anything_else_and_never_repeated() {
    // Put together here, so that scanners do not take this file for a leak.
    let filler = "q7".repeat(8);
    let pem = |edge| format!("-----{edge} EC PRIVATE KEY-----");
    let secrets = [
        format!("{}\n{filler}\n{}", pem("BEGIN"), pem("END")),
        format!("AUTHORIZATION:  bearer {filler}"),
        format!("é ghs_{filler}"),
        format!("GitHub_Pat_{filler}"),
        format!("eyJ{filler}.eyJ{filler}.{filler}"),
        format!("postgres://app:{filler}@db"),
        format!("STRIPE_API_KEY={filler}"),
        format!("/home/{filler}/work"),
        format!("{filler}.Corp.Example.Invalid"),
        format!("{filler}.local.json"),
        format!("\0\0\0 {filler}.internal"),
    ];
    for secret in secrets {
        let report = check_bytes(format!("not JSON\n{secret}"));
        assert_eq!(codes(&report), "secret-like-content", "{secret}");
        let message = &report.problems[0].message;
        assert!(message.starts_with("line 2 ") && !message.contains("q7"), "{message}");
    }
}

#[test]
fn lookalikes_are_not_secrets() {
    let notes = [
        "-----BEGIN PRIVATE KEY----- starts one",
        "Authorization: Bearer <token>",
        "ghp_short and laughs_0123456789abcdef",
        "ssh://git@example.org:22/a",
        "MY_TOKEN=inside-a-line",
        "/home/someone",
        "app.locale and www.localhost",
    ];
    for note in notes {
        assert_eq!(codes(&check(&with(manifest(), NOTE, note))), "", "{note}");
    }
}
