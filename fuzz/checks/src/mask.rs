//! The masking of credentials inside a text.

use proagent_view::secrets::{Origin, mask, mask_private_keys};

use crate::Check;

pub const CREDENTIALS: Check = Check {
    run: credentials,
    seeds: &[
        "a:\n  password: |\n    b\n  - name: API_TOKEN\n    value: 'c''d1'\nkind: Secret\ndata:\n  e: fg",
        "{\"password\": 1234, \"a\": \"Server=b;Pwd=c1d;\", \"kty\": 1, \"d\": \"q3T7m2Kd5W6zP4rB9x1Lc8\"}",
        "export DB_PASS=${PASSWORD:-abc}\r\ncurl -u a:bcd x://e:fgh@i/?token=j \\\r\n --password klm",
        "<password><![CDATA[abc]]></password> define('DB_PASSWORD', \"\"\"\né\"\"\") a:bcd@tcp(e)",
        "-----BEGIN PRIVATE KEY-----\\nq3T7m2Kd5W6zP4rB9x1Lc8\nab==\n-----END Bearer q3T7m2Kd5W6zP4rB9x1L",
    ],
};

const PATHS: [&str; 8] =
    ["a.yml", "a.ini", "a.sh", "a.json", "a.xml", "settings.py", "a.rs", "a.md"];

/// In every format, masking keeps the line ends and valid UTF-8, and leaves nothing to mask.
fn credentials(input: &[u8]) {
    for origin in PATHS.map(Origin::File).into_iter().chain([Origin::Prose]) {
        check(input, |text| mask(text, origin));
    }
    check(input, mask_private_keys);
}

fn check(input: &[u8], mask: impl Fn(&[u8]) -> Option<Vec<u8>>) {
    let Some(masked) = mask(input) else { return };
    let line_ends =
        |text: &[u8]| Vec::from_iter(text.iter().copied().filter(|it| b"\r\n".contains(it)));
    assert_eq!(line_ends(&masked), line_ends(input));
    assert!(str::from_utf8(input).is_err() || str::from_utf8(&masked).is_ok());
    assert_eq!(mask(&masked), None);
}
