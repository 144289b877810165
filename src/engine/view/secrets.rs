//! Recognises secrets. No setting and no flag reveals them.

use std::borrow::Cow;
use std::path::Path;

const NAMES: &[&str] = &[
    ".aws",
    ".azure",
    ".boto",
    ".dev.vars",
    ".dockercfg",
    ".flaskenv",
    ".git",
    ".git-credentials",
    ".gnupg",
    ".hg",
    ".htpasswd",
    ".jj",
    ".kube",
    ".my.cnf",
    ".password-store",
    ".proagent",
    ".s3cfg",
    ".secrets",
    ".ssh",
    ".svn",
    ".terraformrc",
    ".vault-token",
    "_netrc",
    "credentials.json",
    "credentials.tfrc.json",
    "kubeconfig",
];

/// Names that are secrets only in a certain folder.
const NAMES_IN_FOLDERS: &[(&str, &str)] = &[
    (".cargo", "credentials"),
    (".cargo", "credentials.toml"),
    (".config", "gcloud"),
    (".config", "gh"),
    (".docker", "config.json"),
    (".gem", "credentials"),
];

const EXTENSIONS: &[&str] =
    &["env", "jks", "kdbx", "key", "keystore", "p12", "p8", "pem", "pfx", "ppk", "tfstate"];

/// Secrets with anything but a letter after them: `.env.production`, `.env2`, `.npmrc-work`.
const STEMS: &[&str] = &[".env", ".envrc", ".netrc", ".npmrc", ".pgpass", ".pypirc"];

const SSH_KEYS: &[&str] = &["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];

const TEMPLATE_ENDINGS: &[&str] = &[".example", ".sample", ".template"];

/// A copy that an editor or a person left is as secret as its original.
const COPY_ENDINGS: &[&str] =
    &["~", "#", " ", " -", " copy", ".backup", ".bak", ".local", ".old", ".orig", ".save", ".swp"];

/// Larger files are not opened to look for a key: the longest RSA key takes 13 kB.
pub const MAX_KEY_BYTES: u64 = 16 * 1024;

/// How much of a file [`is_private_key`] needs.
pub const KEY_HEAD_BYTES: usize = 512;

/// Whether `name`, in a folder called `parent`, is a secret in any letter case.
pub fn is_secret_name(parent: &str, name: &str, is_folder: bool) -> bool {
    // This runs for every file of every query, and nearly all names are in lower case already.
    let has_upper_case = name.bytes().any(|byte| byte.is_ascii_uppercase());
    let lower = if has_upper_case { Cow::Owned(name.to_ascii_lowercase()) } else { name.into() };
    let name = original_of(&lower);
    if TEMPLATE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return false;
    }
    let is_variant_of = |stem: &&str| {
        name.strip_prefix(stem).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let has_secret_extension = || {
        name.rsplit_once('.').is_some_and(|(stem, extension)| {
            let is_template = || TEMPLATE_ENDINGS.iter().any(|ending| stem.ends_with(&ending[1..]));
            EXTENSIONS.contains(&extension) && !(extension == "env" && is_template())
        })
    };
    NAMES.contains(&name)
        || NAMES_IN_FOLDERS.iter().any(|it| it.1 == name && it.0.eq_ignore_ascii_case(parent))
        || name.starts_with('.') && STEMS.iter().any(is_variant_of)
        || !is_folder && has_secret_extension()
        || !is_folder
            && name.starts_with("id_")
            && SSH_KEYS.iter().any(is_variant_of)
            && !name.ends_with(".pub")
}

/// The name of the file that `name` looks like a copy of: `a.pem (1)`, `#a.pem#`, `a.pem.2.bak`.
fn original_of(name: &str) -> &str {
    let mut name = name.trim_start_matches('#');
    loop {
        // Comparing last bytes first spares most names every call to `memcmp`.
        let mut endings =
            COPY_ENDINGS.iter().filter(|it| it.as_bytes().last() == name.as_bytes().last());
        let numbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ')');
        let unnumbered = numbered.strip_suffix(['.', '(']).filter(|_| numbered.len() < name.len());
        match unnumbered.or_else(|| endings.find_map(|ending| name.strip_suffix(ending))) {
            Some(shorter) if !shorter.is_empty() => name = shorter,
            _ => return name,
        }
    }
}

/// Whether a folder is one of secrets, or is inside one. Agents keep worktrees inside `.git`.
pub fn is_in_secret_folder(folder: &Path) -> bool {
    let names: Vec<_> = folder.iter().map(|name| name.to_string_lossy()).collect();
    let is_holder = |index: usize| index + 1 < names.len() && names[index] == ".git";
    (1..names.len())
        .any(|index| is_secret_name(&names[index - 1], &names[index], true) && !is_holder(index))
}

/// Whether a file that begins with `head` is a private key, whatever it is called.
pub fn is_private_key(head: &[u8]) -> bool {
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    let holds = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    let begins_with =
        |starts: &[&str]| starts.iter().any(|start| head.starts_with(start.as_bytes()));
    let has_pem_key = || holds("PRIVATE KEY-----") || holds("PRIVATE KEY BLOCK-----");
    begins_with(&["PuTTY-User-Key-File", "AGE-SECRET-KEY-"])
        || begins_with(&["# "]) && holds("\nAGE-SECRET-KEY-1")
        || begins_with(&["-----BEGIN ", "Bag Attributes"]) && has_pem_key()
        || begins_with(&["{"]) && holds("\"private_key\"") && has_pem_key()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_known_in_any_case_and_as_backups() {
        for name in
            [".ENV", ".env.local", "prod.env", ".env~", "#.npmrc#", "id_rsa_old", "A.PEM.bak"]
        {
            assert!(is_secret_name("src", name, false), "{name}");
        }
        let copies = [
            ".env copy",
            ".env - Copy",
            ".env2",
            ".envrc.local",
            "prod.env.local",
            ".netrc.1",
            "a.pem (1)",
            "a.tfstate.1700000000.backup",
        ];
        assert!(copies.iter().all(|name| is_secret_name("src", name, false)));
        assert!(is_secret_name(".docker", "config.json", false));
    }

    #[test]
    fn lookalikes_are_not_secrets() {
        let names = [".env.example", "example.env", ".environment", "id_rsa.pub", "key.rs", "env"];
        for name in names.into_iter().chain(["config.json", ".gitignore", ".github"]) {
            assert!(!is_secret_name("src", name, false), "{name}");
        }
        assert!(!is_secret_name("src", "com.example.key", true));
    }

    #[test]
    fn code_that_mentions_a_key_is_not_one() {
        assert!(is_private_key(b"\n-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl"));
        assert!(is_private_key(br#"{"private_key": "-----BEGIN PRIVATE KEY-----\nMII"#));
        assert!(is_private_key(b"# created: today\nAGE-SECRET-KEY-1ABC"));
        assert!(is_private_key(b"Bag Attributes\n-----BEGIN PRIVATE KEY-----"));
        assert!(!is_private_key(b"HEADER = '-----BEGIN PRIVATE KEY-----'"));
        assert!(!is_private_key(b"-----BEGIN CERTIFICATE-----"));
    }
}
