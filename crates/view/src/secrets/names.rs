//! Tells secrets by their names, in any letter case.
//!
//! A copy is as secret as its original, whatever a browser, an editor or a person called it. Source
//! code, templates and CI definitions are never secrets for their names alone.

use std::borrow::Cow;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// How sure it is that a name is a secret's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Certainty {
    /// The name is used for nothing else, so nobody can allow the file.
    Certain,
    /// Other files have such names too, so the user can allow this one.
    Likely,
}

/// Files and folders that hold secrets or a tool's private state.
const NAMES: &[&str] = &[
    ".boto",
    ".dockercfg",
    ".envs",
    ".git",
    ".gnupg",
    ".hg",
    ".jj",
    ".my.cnf",
    ".password-store",
    ".proagent",
    ".s3cfg",
    ".sl",
    ".ssh",
    ".svn",
    ".terraformrc",
    ".vault-token",
    "_netrc",
];

/// Folders in which a tool keeps credentials, and in which projects also keep how they deploy.
const CREDENTIALS_FOLDERS: &[&str] = &[".aws", ".azure", ".kube"];

/// Names that are secrets only in a certain folder.
const NAMES_IN_FOLDERS: &[(&str, &str)] = &[
    (".cargo", "credentials"),
    (".cargo", "credentials.toml"),
    (".config", "gcloud"),
    (".config", "gh"),
    (".docker", "config.json"),
    (".gem", "credentials"),
];

/// Secrets with anything but a letter after them: `.env.production`, `.env2`, `.npmrc-work`.
const STEMS: &[&str] = &[
    ".dev.vars",
    ".env",
    ".envrc",
    ".flaskenv",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".secrets",
];

/// The variants of `.env` that are never committed defaults. Symfony writes the last.
const PRIVATE_ENV_FILES: &[&str] = &[".env.local", ".env.production", ".env.local.php"];

const SSH_KEYS: &[&str] = &["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];

/// The last few are what file managers make of a dot file: ` - Copy.npmrc`.
const EXTENSIONS: &str = "env jks kdbx key keystore kubeconfig p12 p8 pem pfx ppk tfstate \
    netrc npmrc pgpass pypirc";

/// Source code, and the docs and build files around it.
const SOURCE_EXTENSIONS: &str = "ada adoc asm astro bash bat bazel bicep bzl c cc cjs clj cljs cmake \
    cmd cob coffee cpp cr cs csproj css cts cu cue cxx dart el elm erl ex exs f f03 f90 f95 fish fs gd \
    gleam glsl go gradle graphql groovy h hh hpp hs html hx ipynb java jl js jsonnet jsx kt kts less \
    lisp lua m md mdx mjs mk ml mli mm mts nim nix pas php pl pm proto ps1 psm1 py pyi pyx r rb rego \
    rkt rs rst s sass scala scm scss sh sol sql sv svelte swift tcl tf ts tsx vb vhd vim vue zig zsh";

/// Formats of which `a.key.json` or `a.pem.crt` is a file in its own right, and no copy of a secret.
const OTHER_FORMATS: &str = "age asc baseline cer cfg conf crt csr csv enc gif gpg ini jpg json lock \
    map out pdf png properties pub sig snap svg toml xml yaml yml";

const TEMPLATE_WORDS: &str = "ctmpl dist ejs erb example gotmpl hbs j2 jinja jinja2 \
    mustache sample schema stub template tftpl tmpl tpl";

/// The folders whose YAML files define CI.
const CI_FOLDERS: &str = ".buildkite .circleci .gitlab .woodpecker pipelines workflows";

/// The starts of names such as `Dockerfile.env`.
const BUILD_FILES: &[&str] = &["containerfile", "dockerfile", "jenkinsfile", "makefile"];

/// What marks a YAML or JSON file in a credentials folder as a definition of CI or a deployment.
const DEPLOYMENT_WORDS: &str = "appspec build buildspec cd chart charts ci cloudformation deploy \
    deployment devops ingress kustomization manifests pipeline pipelines release service task taskdef \
    workflow workflows";

/// What marks a file there as a secret, even if it is a script or a note.
const SECRET_WORDS: &str = "account cache config credentials creds env key keys password passwords \
    secret secrets setenv token tokens";

/// What programs and people add to the name of a copy, in several languages. Notepad adds `txt`.
const COPY_WORDS: &str = "autosave back backup backups bak base bck bk bkp bup conflict copia copie \
    copy disabled final kopia kopie last latest local new off old orig original personal prev \
    previous prod production rej remote save saved staging sync temp tmp txt unused v work";

/// The dot folders in `node_modules` that hold packages. Tools keep their caches in the others.
const PACKAGE_STORES: &[&str] = &[".bin", ".bun", ".deno", ".pnpm", ".prisma", ".store"];

/// Whether a file called `name`, in a folder called `parent`, is a secret.
pub fn file_secrecy(parent: &str, name: &str) -> Option<Certainty> {
    let name = lower_case(name);
    // This runs for every file of every scan, and most are source.
    if has_source_extension(&name) && !name.starts_with('.') {
        return None;
    }
    let is_certain = |names: &[&str]| names.contains(&&*name);
    if [NAMES, STEMS, PRIVATE_ENV_FILES, SSH_KEYS].into_iter().any(is_certain)
        || is_secret_in_folder(parent, &name)
    {
        return Some(Certainty::Certain);
    }
    let is_secret = resembles_secret(&name) && !is_exempt(&lower_case(parent), &name);
    is_secret.then_some(Certainty::Likely)
}

/// Whether a folder called `name`, in a folder called `parent`, holds secrets.
pub fn folder_secrecy(parent: &str, name: &str) -> Option<Certainty> {
    let name = lower_case(name);
    let name = without_copy_prefix(&name);
    let is_secret = is_copy_of_any(name, NAMES)
        || is_credentials_folder(name)
        || is_variant_of_any(name, STEMS) && !is_template(name)
        || is_secret_in_folder(parent, name);
    is_secret.then_some(Certainty::Certain)
}

/// Whether a folder of secrets is one that may also hold [project files](is_project_file): `.aws`,
/// `.aws-work` or `.env.d`, but not `.azure-pipelines`, which is no folder of secrets at all.
pub fn is_credentials_folder(name: &str) -> bool {
    if !name.starts_with('.') {
        return false;
    }
    let name = lower_case(name);
    let is_for_deploying =
        name.starts_with(".azure") && words(&name).any(|word| is_among(word, DEPLOYMENT_WORDS));
    name == ".env.d" || is_variant_of_any(&name, CREDENTIALS_FOLDERS) && !is_for_deploying
}

/// Whether a file in a credentials folder is a secret. `path` begins with that folder's name.
pub fn secrecy_in_credentials_folder(path: &str) -> Option<Certainty> {
    if path.ends_with("/config") || path.ends_with("/credentials") {
        return Some(Certainty::Certain);
    }
    (!is_project_file(path)).then_some(Certainty::Likely)
}

/// Whether a file in a credentials folder is source, a template or a definition of CI. `path`
/// begins with that folder's name.
pub fn is_project_file(path: &str) -> bool {
    let path = lower_case(path);
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let has_word = |text: &str, list: &str| words(text).any(|word| is_among(word, list));
    if is_template(name) || is_variant_of_any(name, BUILD_FILES) {
        return true;
    }
    let is_data = matches!(extension(name), "yml" | "yaml" | "json");
    if has_word(folders, DEPLOYMENT_WORDS) {
        return is_data || has_source_extension(name);
    }
    let is_script_or_note = is_among(extension(name), "bash bat cmd fish md ps1 sh zsh");
    let is_doubtful = (is_data || is_script_or_note) && has_word(name, SECRET_WORDS);
    !is_doubtful && (has_source_extension(name) || is_data && has_word(name, DEPLOYMENT_WORDS))
}

/// Whether a canonical folder is one of secrets, or is inside one.
pub fn is_in_secret_folder(folder: &Path) -> bool {
    let names: Vec<_> = folder.iter().map(|name| name.to_string_lossy()).collect();
    (1..names.len()).any(|index| {
        // Agents keep worktrees inside `.git`.
        let holds_a_worktree = names[index] == ".git" && index + 1 < names.len();
        folder_secrecy(&names[index - 1], &names[index]).is_some() && !holds_a_worktree
    })
}

/// Whether a folder is where a build tool keeps its cache, which may hold inlined secrets.
pub fn is_tool_cache(parent: &str, name: &str) -> bool {
    parent == "node_modules" && name.starts_with('.') && !PACKAGE_STORES.contains(&name)
}

/// Whether a visible file is near enough to a secret that its text should decide: source such as
/// `.env.sh`, a script in `.aws`, or the `env.txt` that a browser makes of `.env`.
pub fn is_suspect(path: &str) -> bool {
    let name = lower_case(path.rsplit('/').next().unwrap_or(path));
    let is_env_copy = name != "env" && is_copy_of_any(&name, &["env"]);
    let is_near_secret = || {
        path.split('/').any(is_credentials_folder)
            || name.contains("env") && resembles_secret(&name)
    };
    is_env_copy || has_source_extension(&name) && is_near_secret() && !is_template(&name)
}

fn resembles_secret(name: &str) -> bool {
    let name = without_copy_prefix(name);
    // Editors' swap and undo files put a dot before the name.
    let is_from_editor =
        name.ends_with(".un~") || words(name).last().is_some_and(is_swap_extension);
    let original = name.strip_prefix('.').filter(|_| is_from_editor);
    [Some(name), original].into_iter().flatten().any(|name| {
        let is_run_together =
            |stem: &&str| name.strip_prefix(stem).is_some_and(|it| is_among(it, COPY_WORDS));
        is_copy_of_any(name, NAMES)
            || is_copy_of_any(name, &["kubeconfig"])
            || is_variant_of_any(name, STEMS) && name != ".secrets.baseline"
            || STEMS.iter().any(is_run_together)
            || is_ssh_key(name)
            || has_secret_extension(name)
            || is_credentials_file(name)
    })
}

fn is_exempt(parent: &str, name: &str) -> bool {
    let is_ci = is_among(parent, CI_FOLDERS) && matches!(extension(name), "yml" | "yaml");
    // `example.pem` may well be the key of example.com, but `example.env` is a template.
    let is_key = !words(name).any(|word| word == "env")
        && has_secret_extension(name)
        && !is_template(extension(name));
    is_ci
        || is_template(name) && !is_key
        || is_variant_of_any(name, BUILD_FILES)
        || has_source_extension(name)
}

/// `id_rsa_work`, `old_id_rsa`.
fn is_ssh_key(name: &str) -> bool {
    from_word(name, "id_").is_some_and(|rest| is_variant_of_any(rest, SSH_KEYS))
        && !words(name).any(|word| word == "pub")
}

/// The end of `name` from where a word in it begins with `start`.
fn from_word<'a>(name: &'a str, start: &str) -> Option<&'a str> {
    let mut places = name.match_indices(start).map(|(at, _)| at);
    places.find(|&at| !name[..at].ends_with(char::is_alphabetic)).map(|at| &name[at..])
}

fn is_secret_in_folder(parent: &str, name: &str) -> bool {
    if !parent.starts_with('.') {
        return false;
    }
    let parent = lower_case(parent);
    NAMES_IN_FOLDERS.iter().any(|(folder, secret)| {
        is_copy_of_any(&parent, &[folder]) && is_copy_of_file(without_copy_prefix(name), secret)
    })
}

/// `credentials.json`, `aws-credentials.json`, `credentials (1).json`.
fn is_credentials_file(name: &str) -> bool {
    from_word(name, "credentials").is_some_and(|rest| {
        let after = rest.split_once(".json").map(|(_, after)| after);
        is_variant_of_any(rest, &["credentials"]) && after.is_some_and(is_same_format)
    })
}

/// `a.pem`, `a.pem (1)`, `a.tfstate.before-upgrade`.
fn has_secret_extension(name: &str) -> bool {
    name.match_indices('.').any(|(dot, _)| {
        let after = &name[dot + 1..];
        let end = after.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(after.len());
        let unnumbered = after[..end].trim_end_matches(|c: char| c.is_ascii_digit());
        (is_among(&after[..end], EXTENSIONS) || is_among(unnumbered, EXTENSIONS))
            && is_same_format(&after[end..])
    })
}

/// Whether what follows an extension leaves it standing. No list could hold all that programs and
/// people add to a copy, so anything does that is not the extension of another format.
fn is_same_format(suffix: &str) -> bool {
    !suffix.starts_with(char::is_alphabetic) && !is_among(extension(suffix), OTHER_FORMATS)
}

/// Whether `name` is `original`, perhaps marked as a copy before or after its extension.
fn is_copy_of_file(name: &str, original: &str) -> bool {
    let Some(dot) = original.rfind('.') else { return is_copy_of_any(name, &[original]) };
    let (stem, extension) = original.split_at(dot);
    let marks = name.strip_prefix(stem).and_then(|rest| rest.split_once(extension));
    marks.is_some_and(|(before, after)| is_copy_suffix(before) && is_copy_suffix(after))
}

fn is_copy_of_any(name: &str, originals: &[&str]) -> bool {
    originals.iter().any(|original| name.strip_prefix(original).is_some_and(is_copy_suffix))
}

fn is_variant_of_any(name: &str, stems: &[&str]) -> bool {
    let is_variant = |rest: &str| !rest.starts_with(char::is_alphabetic);
    stems.iter().any(|stem| name.strip_prefix(stem).is_some_and(is_variant))
}

/// Whether what follows a name only marks a copy of it: ` (1)`, `.bak2`, `.2024-01-01`, `.~1~`.
fn is_copy_suffix(suffix: &str) -> bool {
    if suffix.starts_with(char::is_alphabetic) {
        return false;
    }
    // File managers and sync tools write whole phrases, in the user's language.
    let is_phrase = suffix.starts_with([' ', '(']);
    let is_mark = |word: &str| {
        is_among(word, COPY_WORDS)
            || word.contains(|c: char| c.is_ascii_digit())
            || is_swap_extension(word)
            || word == "un"
    };
    is_phrase || words(suffix).all(is_mark)
}

/// Emacs's auto-saves and locks, macOS's resource forks, and old Windows' copies.
fn without_copy_prefix(name: &str) -> &str {
    let prefixes = [".#", "#", "._", "copy of "];
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

fn is_template(name: &str) -> bool {
    let domains = ["example.com", "example.net", "example.org"];
    let has_mark = words(name).any(|word| is_among(word, TEMPLATE_WORDS))
        || is_among(extension(name), "default defaults in");
    // A local copy of a template has been filled in.
    has_mark && extension(name) != "local" && !domains.iter().any(|domain| name.contains(domain))
}

/// Vim counts down from `swp`.
fn is_swap_extension(word: &str) -> bool {
    matches!(word.as_bytes(), [b's', b'w', b'a'..=b'p'])
}

fn has_source_extension(name: &str) -> bool {
    // This is asked of every file, and numbers are much quicker to compare than text.
    let as_number =
        |text: &str| text.bytes().fold(0, |number: u64, it| number << 8 | u64::from(it));
    static KNOWN: OnceLock<FxHashSet<u64>> = OnceLock::new();
    let known = KNOWN.get_or_init(|| SOURCE_EXTENSIONS.split(' ').map(as_number).collect());
    let extension = extension(name);
    extension.len() <= size_of::<u64>() && known.contains(&as_number(extension))
}

fn extension(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b'.').map_or("", |dot| &name[dot + 1..])
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// `list` has a space between its words.
fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `names` has a `|` between them.
    #[track_caller]
    fn assert_secrecy(names: &str, is_secret: bool) {
        for name in names.split('|') {
            assert_eq!(file_secrecy("src", name).is_some(), is_secret, "{name}");
        }
    }

    #[test]
    fn secrets_are_known_in_any_case() {
        assert_secrecy(".ENV|.env.local|prod.env|A.PEM|id_rsa_old|.dev.vars.production", true);
        assert_secrecy("example.com.key|example.pem|.env.example.com|.env.local.php", true);
        assert_secrecy(
            "kubeconfig|prod.kubeconfig|gcp-credentials.json|default.env|.envrc.local",
            true,
        );
        assert_secrecy("application_default_credentials.json", true);
        assert_eq!(file_secrecy(".docker", "config.json"), Some(Certainty::Certain));
        assert_eq!(file_secrecy(".docker.bak", "config (2).json"), Some(Certainty::Certain));
    }

    #[test]
    fn a_copy_is_as_secret_as_its_original() {
        let originals = [".env", "prod.env", "a.pem", "id_rsa", "credentials.json", ".vault-token"];
        let copies = "{}~|#{}#|.#{}|._{}|.{}.swp|.{}.swo|.{}.un~|{}.~1~|{}.bak2|{}.orig|{}.txt|{}.|\
            {}.2024-01-01|{}-backup|{}_old|{}.20240101T1200|{} (1)|{} copy 2|{} - Kopie|Copy of {}|\
            {} (conflicted copy 2024-01-01)|{}.1700000000.backup";
        for original in originals {
            assert_secrecy(&copies.replace("{}", original), true);
        }
        assert_secrecy("credentials (1).json|credentials(2).json|credentials copy.json", true);
        assert_secrecy("credentials.old.json|credentials_BACKUP_123.json| - Copy.npmrc", true);
        assert_secrecy("credentials.sync-conflict-20240101-120000-ABC2DEF.json|a.pem2", true);
        assert_secrecy(
            "prod.env~HEAD|prod.env___jb_tmp___|a.env.rpmsave|.a.env.kate-swp|.envold",
            true,
        );
        assert_secrecy(
            "credentials-laptop.json|a.tfstate.pre-import|old_id_rsa|.env.example.local",
            true,
        );
        for folder in [".aws-backup", ".aws-ci", ".ssh.old", ".ssh copy", ".git_bak", ".gnupg.2024"]
        {
            assert!(folder_secrecy("", folder).is_some(), "{folder}");
        }
    }

    #[test]
    fn source_templates_and_ci_are_not_secrets() {
        assert_secrecy("id_rsa.go|id_ed25519_test.go|key.rs|.env.d.ts|app.env.ts|a.key.py", false);
        assert_secrecy(".env.example|example.env|.env.dist|.env-sample|.env.j2|a.pem.tpl", false);
        assert_secrecy("credentials.example.json|credentials.schema.json|Dockerfile.env", false);
        assert_secrecy(".environment|id_rsa.pub|env|config.json|.gitignore|a.pem.crt", false);
        assert_secrecy(".git-blame-ignore-revs|.secrets.baseline|kubeconfig.yaml", false);
        assert_secrecy(".env.in|.env.defaults|nginx.key.j2|id_rsa.f90|grid_rsa|a.key.json", false);
        assert_eq!(file_secrecy("workflows", ".env.yml"), None);
        for folder in [
            "kubeconfig",
            ".env.example",
            ".git-dev",
            ".github",
            ".azure-pipelines",
            "com.example.key",
            "id_rsa",
        ] {
            assert_eq!(folder_secrecy("src", folder), None, "{folder}");
        }
    }

    #[test]
    fn a_credentials_folder_may_hold_how_the_project_deploys() {
        let shown = ".azure/pipelines/a.yml .aws/task-definition.json .aws/stack.ts .kube/ci.yaml \
            .azure/pipelines/config.yml .aws/Dockerfile .kube/chart/values.yaml .env.d/load.sh";
        assert!(shown.split(' ').all(is_project_file));
        let hidden = ".aws/credentials .aws/credentials.yml .aws/sso/cache/a.json .kube/prod.yaml \
            .aws/credentials.sh .aws/prod.yml .aws/passwords.md .azure/env.yml";
        assert!(!hidden.split(' ').any(is_project_file));
    }
}
