//! Recognises secrets. No setting and no flag reveals them.

const NAMES: &[&str] = &[
    ".aws",
    ".azure",
    ".boto",
    ".dev.vars",
    ".dockercfg",
    ".envrc",
    ".flaskenv",
    ".git",
    ".git-credentials",
    ".gnupg",
    ".hg",
    ".htpasswd",
    ".jj",
    ".kube",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".password-store",
    ".pgpass",
    ".proagent",
    ".pypirc",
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

const SSH_KEYS: &[&str] = &["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];

const TEMPLATE_ENDINGS: &[&str] = &[".example", ".sample", ".template"];

/// A copy that an editor or a person left is as secret as its original.
const BACKUP_ENDINGS: &[&str] = &["~", "#", ".backup", ".bak", ".old", ".orig", ".save", ".swp"];

/// Larger files are not opened to look for a key: the longest RSA key takes 13 kB.
pub const MAX_KEY_BYTES: u64 = 16 * 1024;

/// How much of a file [`is_private_key`] needs.
pub const KEY_HEAD_BYTES: usize = 512;

/// Whether `name`, in a folder called `parent`, is a secret in any letter case.
pub fn is_secret_name(parent: &str, name: &str, is_folder: bool) -> bool {
    let lower = name.to_ascii_lowercase();
    let mut name = lower.trim_start_matches('#');
    while let Some(original) = BACKUP_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)) {
        name = original;
    }
    let is_variant_of = |stem: &str| {
        name.strip_prefix(stem)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '_']))
    };
    if is_variant_of(".env") {
        return !TEMPLATE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    }
    let has_secret_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_template = TEMPLATE_ENDINGS.iter().any(|ending| stem.ends_with(&ending[1..]));
        EXTENSIONS.contains(&extension) && !(extension == "env" && is_template)
    });
    NAMES.contains(&name)
        || NAMES_IN_FOLDERS.iter().any(|it| it.1 == name && it.0.eq_ignore_ascii_case(parent))
        || !is_folder && has_secret_extension
        || !is_folder && SSH_KEYS.iter().any(|key| is_variant_of(key)) && !name.ends_with(".pub")
}

/// Whether a file that begins with `head` is a private key, whatever it is called.
pub fn is_private_key(head: &[u8]) -> bool {
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    let holds = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    head.starts_with(b"PuTTY-User-Key-File")
        || head.starts_with(b"AGE-SECRET-KEY-")
        || (head.starts_with(b"-----BEGIN ") || head.starts_with(b"{") && holds("\"private_key\""))
            && (holds("PRIVATE KEY-----") || holds("PRIVATE KEY BLOCK-----"))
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
        assert!(!is_private_key(b"HEADER = '-----BEGIN PRIVATE KEY-----'"));
        assert!(!is_private_key(b"-----BEGIN CERTIFICATE-----"));
    }
}
