//! Tells a few kinds of secret by what a file holds, whatever it is called.
//!
//! Each test asks whether the whole file is such a secret. Code that quotes one stays visible.

use std::borrow::Cow;

use base64::Engine;
use serde_json::Value;

use super::{key_stores, names};

/// Larger texts are not looked into. The longest RSA key takes 26 kB in UTF-16.
const MAX_TEXT_BYTES: u64 = 64 * 1024;

/// A larger store is taken to hold a key. Java's own list of authorities is under 200 kB.
const MAX_STORE_BYTES: u64 = 16 << 20;

/// How much of a file [`bytes_to_check`] needs.
pub const HEAD_BYTES: usize = 256;

/// How the text formats that [`find_in`] knows can begin.
const STARTS: &[&str] = &[
    "---",
    "\"-----",
    "'-----",
    "# ",
    "{",
    "[",
    "AGE-SECRET-KEY-",
    "Bag Attributes",
    "Created: ",
    "Key: (",
    "Private-Key:",
    "RSA Private-Key:",
    "PuTTY-User-Key-File",
    "apiVersion:",
    "clusters:",
    "kind: Config",
];

/// The shortest key, of Ed25519, takes this many digits in Base64.
const MIN_BASE64_BYTES: usize = 64;

#[derive(Debug, PartialEq)]
pub enum SecretKind {
    PrivateKey,
    /// A kubeconfig with a token, or variables under a name that is near a secret's.
    Credentials,
}

/// How much of a file [`find_in`] needs, if any, told from its first bytes. That spares most files being
/// read twice.
pub fn bytes_to_check(path: &str, head: &[u8], size: u64) -> Option<u64> {
    if key_stores::may_be_store(head) {
        return Some(size.min(MAX_STORE_BYTES));
    }
    (size <= MAX_TEXT_BYTES && may_be_secret_text(path, head)).then_some(size)
}

fn may_be_secret_text(path: &str, head: &[u8]) -> bool {
    let text = ascii_of(head);
    let text = text.trim_start();
    STARTS.iter().any(|start| text.starts_with(start))
        || looks_like_base64(text)
        || names::is_suspect(path)
}

/// The secret that the file at `path` is, if it is one.
pub fn find_in(path: &str, bytes: &[u8]) -> Option<SecretKind> {
    let text = ascii_of(bytes);
    // CI systems take files in Base64, and a PEM file's body is that too.
    let decoded = from_base64(text.trim_start()).and_then(|bytes| find_by_format(&bytes));
    let is_env_file = || names::is_suspect(path) && only_sets_variables(&text);
    find_by_format(bytes).or(decoded).or_else(|| is_env_file().then_some(SecretKind::Credentials))
}

fn find_by_format(bytes: &[u8]) -> Option<SecretKind> {
    let text = ascii_of(bytes);
    if key_stores::holds_key(bytes) || is_text_key(text.trim_start()) {
        return Some(SecretKind::PrivateKey);
    }
    is_kubeconfig(&text).then_some(SecretKind::Credentials)
}

/// The text, as far as these formats need it. All are ASCII, so dropping the other bytes undoes UTF-16
/// and UTF-32 with their byte order marks.
fn ascii_of(bytes: &[u8]) -> Cow<'_, str> {
    // Most files need no copy.
    if memchr::memchr(0, bytes).is_none()
        && let Ok(text) = str::from_utf8(bytes)
    {
        return text.trim_start_matches('\u{feff}').into();
    }
    bytes.iter().filter(|byte| matches!(byte, 1..=127)).map(|&byte| char::from(byte)).collect()
}

fn is_text_key(text: &str) -> bool {
    if text.starts_with(['{', '[']) {
        return is_json_key(text);
    }
    // Comments, certificates and OpenSSL's attributes may come before the key.
    let mut is_in_block = false;
    let mut has_attributes = false;
    let lines = text.trim_start_matches(['"', '\'']).split(['\n', '\r']).map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty());
    while let Some(line) = lines.next() {
        let begins_block = line.starts_with("-----BEGIN ") || line.starts_with("---- BEGIN ");
        if begins_block && line.contains("PRIVATE KEY") {
            return !lines.next().is_some_and(is_placeholder);
        }
        let starts = [
            "PuTTY-User-Key-File",
            "AGE-SECRET-KEY-",
            "Private-Key: (",
            "RSA Private-Key: (",
            "Key: (private-key",
            "Key: (protected-private-key",
        ];
        if starts.iter().any(|start| line.starts_with(start)) {
            return true;
        }
        has_attributes |= line.starts_with("Bag Attributes");
        is_in_block |= begins_block;
        if !(is_in_block
            || has_attributes
            || line.starts_with('#')
            || line.starts_with("Created: "))
        {
            return false;
        }
        is_in_block &= !line.starts_with("-----END ");
    }
    false
}

/// Whether a value stands for a secret, as in a template or a manual.
fn is_placeholder(value: &str) -> bool {
    value.contains(['{', '$', '<', '%']) || value.contains("...")
}

/// A cloud service account, or JSON Web Keys with a private part.
fn is_json_key(text: &str) -> bool {
    let value = text.split_once("\"private_key\"").map(|(_, it)| it.trim_start_matches([' ', ':']));
    if value.is_some_and(|value| value.starts_with("\"-----BEGIN ")) {
        return true;
    }
    let parsed = text.contains("\"kty\"").then(|| serde_json::from_str::<Value>(text));
    let Some(Ok(json)) = parsed else { return false };
    let is_private =
        |key: &Value| key["kty"].is_string() && (key["d"].is_string() || key["k"].is_string());
    let mut lists = [&json, &json["keys"]].into_iter().filter_map(Value::as_array);
    is_private(&json) || lists.any(|keys| keys.iter().any(is_private))
}

fn looks_like_base64(text: &str) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    text.as_bytes().get(..MIN_BASE64_BYTES).is_some_and(|start| start.iter().all(is_digit))
}

fn from_base64(text: &str) -> Option<Vec<u8>> {
    let mut digits: String = looks_like_base64(text).then(|| text.split_whitespace().collect())?;
    digits.truncate(digits.len() / 4 * 4);
    base64::engine::general_purpose::STANDARD.decode(digits).ok()
}

/// In YAML, or in JSON with a member on each line.
fn is_kubeconfig(text: &str) -> bool {
    fn unquoted(text: &str) -> &str {
        text.trim_matches([' ', '"', ',', '\r'])
    }
    let pairs = || text.lines().filter_map(|line| line.split_once(": "));
    let is_credential = |(key, value)| {
        let keys = ["client-key-data", "id-token", "password", "refresh-token", "token"];
        keys.contains(&unquoted(key)) && !is_placeholder(value)
    };
    text.contains("clusters")
        && pairs().any(|(key, value)| (unquoted(key), unquoted(value)) == ("kind", "Config"))
        && pairs().any(is_credential)
}

/// Whether every line is a comment or `NAME=value`, as in a `.env` file.
fn only_sets_variables(text: &str) -> bool {
    let sets_variable = |line: &str| {
        let Some((name, value)) = line.trim_start_matches("export ").split_once('=') else {
            return false;
        };
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        !name.is_empty() && name.bytes().all(is_name_byte) && !value.starts_with('=')
    };
    let lines = text.lines().map(str::trim);
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
    lines.peek().is_some() && lines.all(sets_variable)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEM: &str = "-----BEGIN OPENSSH PRIVATE KEY-----\r\nb3BlbnNzaC1rZXktdjEA\r\n";

    fn found(name: &str, bytes: impl AsRef<[u8]>) -> Option<SecretKind> {
        let bytes = bytes.as_ref();
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        find_in(name, &bytes[..bytes_to_check(name, head, bytes.len() as u64)? as usize])
    }

    #[test]
    fn a_key_is_known_in_any_encoding() {
        let marked = format!("\u{feff}{PEM}");
        let der = [&[0x30, 0x82, 4, 0xbe, 2, 1, 0, 0x30, 0x0d][..], &[7; 300]].concat();
        let base64 = |bytes: &[u8]| base64::engine::general_purpose::STANDARD.encode(bytes).into();
        let forms: [Vec<u8>; 12] = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            PEM.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            PEM.replace("\r\n", "\r").into(),
            base64(PEM.as_bytes()),
            base64(&der),
            base64(marked.as_bytes()),
            base64(&[&[0x30, 0x2e, 2, 1, 0, 0x30][..], &[7; 42]].concat()),
            base64(&[&b"openssh-key-v1\0"[..], &[7; 99]].concat()),
            format!("{PEM:?}").into(),
            der,
        ];
        for form in forms {
            assert_eq!(found("deploy", &form), Some(SecretKind::PrivateKey), "{form:?}");
        }
    }

    #[test]
    fn a_key_is_known_in_each_usual_format() {
        let certificate = "-----BEGIN CERTIFICATE-----\n".to_owned() + &"MIIB\n".repeat(400);
        let keys = [
            &format!("{certificate}-----END CERTIFICATE-----\n{PEM}"),
            r#"{"private_key": "-----BEGIN PRIVATE KEY-----\nMII"#,
            r#"{"keys": [{"kty": "EC", "d": "c2VjcmV0"}]}"#,
            "Created: 20240101T120000\nKey: (private-key (ecc (curve Ed25519)",
            "# created: today\nAGE-SECRET-KEY-1ABC",
            "Bag Attributes\n  friendlyName: a\n-----BEGIN PRIVATE KEY-----",
            "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----",
        ];
        for key in keys {
            assert_eq!(found("deploy", key), Some(SecretKind::PrivateKey), "{key}");
        }
    }

    #[test]
    fn a_large_store_is_read_to_its_last_entry() {
        let entry = |tag| [&[0, 0, 0, tag][..], &[0; 12], &[0, 2, 0, 0], &[7; 2 << 16]].concat();
        let store =
            |tag| [&b"\xfe\xed\xfe\xed\0\0\0\x02\0\0\0\x02"[..], &entry(2), &entry(tag)].concat();
        assert_eq!(found("certs", store(1)), Some(SecretKind::PrivateKey));
        assert_eq!(found("certs", store(2)), None);
    }

    #[test]
    fn code_that_quotes_a_key_is_not_one() {
        let texts = [
            "HEADER = '-----BEGIN PRIVATE KEY-----'",
            &format!("# Tests\nKEY = '''\n{PEM}'''"),
            "-----BEGIN CERTIFICATE-----",
            "# Setup\n-----BEGIN PRIVATE KEY-----\n...",
            "-----BEGIN PRIVATE KEY-----\n{{ key }}",
            r#"{"private_key": {"about": "It begins -----BEGIN PRIVATE KEY-----"}}"#,
            r#"{"kty": "EC", "x": "cHVibGlj"}"#,
        ];
        for text in texts {
            assert_eq!(found("a.py", text), None, "{text}");
        }
    }

    #[test]
    fn text_decides_where_a_name_is_only_near_a_secret() {
        let variables = "# Mine\nexport TOKEN=abc\n";
        for name in [".env.sh", "env.txt", "env (1)"] {
            assert_eq!(found(name, variables), Some(SecretKind::Credentials), "{name}");
        }
        assert_eq!(found(".env.sh", "set -a\n. ./defaults\n"), None);
        assert_eq!(found("setup.sh", variables), None);
        assert_eq!(found(".aws/setup.sh", variables), Some(SecretKind::Credentials));
        assert_eq!(found("env.txt", "numpy==1.0"), None);

        let kubeconfig =
            |token| format!("apiVersion: v1\nkind: Config\nclusters:\nusers:\n  token: {token}");
        assert_eq!(found("admin.conf", kubeconfig("abc")), Some(SecretKind::Credentials));
        assert_eq!(found("admin.conf", kubeconfig("{{ token }}")), None);
    }
}
