//! Tells from a path how values are written in a file, and whether it holds settings.

use super::Origin;
use super::bytes::{is_among, words};
use super::keys::Key;

#[derive(Clone, Copy)]
pub struct Format {
    pub syntax: Syntax,
    /// Whether the file is there to be copied and filled in.
    pub is_template: bool,
    /// What the file's name says that it holds, as `db_password.txt` does.
    pub named_for: Option<Key>,
}

impl Format {
    pub fn of(origin: Origin) -> Self {
        let Origin::File(path) = origin else {
            return Self { syntax: Syntax::Prose, is_template: false, named_for: None };
        };
        let syntax = Syntax::of(path);
        let is_mark = |word| is_among(word, "dist example examples sample samples template");
        Self {
            syntax,
            is_template: syntax.holds_settings() && words(path.as_bytes()).any(is_mark),
            named_for: matches!(syntax, Syntax::Document | Syntax::Ini)
                .then(|| named_for(path))
                .flatten(),
        }
    }
}

/// Docker and Kubernetes keep each secret in a file of its own, often in a folder called `secrets`.
fn named_for(path: &str) -> Option<Key> {
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next()?;
    let is_in_secrets = parts.next() == Some("secrets") && !name.starts_with('.');
    Key::of(name.trim_end_matches(".txt").as_bytes()).or(is_in_secrets.then_some(Key::Secret))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Yaml,
    /// INI, properties and the like, where a bare value runs to the end of its line.
    Ini,
    /// Scripts, Dockerfiles and `.env` templates, where a bare value is one word.
    Shell,
    /// JSON, TOML and HCL, where a value is quoted or a number.
    Data,
    Xml,
    /// Settings written as code, where a bare value is an expression.
    SettingsCode,
    Source,
    /// Manuals, logs and unknown formats.
    Document,
    /// Translations, lock files and schemas, whose keys only name things.
    Labels,
    Prose,
}

const BY_EXTENSION: &[(Syntax, &str)] = &[
    (
        Syntax::Source,
        "c h go rs py js ts tsx jsx java rb php cs cpp cc cxx hpp kt swift scala mjs cjs mts cts ex \
         exs erl lua pl pm dart groovy vue svelte clj hs ml m mm r jl zig fs vb css scss less html \
         htm hbs gjs proto graphql ipynb map svg rake",
    ),
    (Syntax::Yaml, "yml yaml kubeconfig"),
    (Syntax::Data, "json jsonc json5 jsonl toml tfvars tf hcl nomad tfstate"),
    (Syntax::Document, "md mdx rst adoc txt log"),
    (Syntax::Ini, "ini cfg conf cnf properties service repo neon"),
    (Syntax::Shell, "sh bash zsh fish ksh env envrc mk bat cmd dockerfile http"),
    (Syntax::Xml, "xml config plist csproj props pubxml xcconfig"),
    (Syntax::SettingsCode, "gradle kts ps1 nix jsonnet bicep sql"),
    (Syntax::Labels, "po pot resx xlf xliff strings arb ftl lock sum xsd"),
];

const SHELL_NAMES: &str = "dockerfile containerfile makefile gnumakefile justfile procfile env envrc bashrc zshrc profile";
const SETTINGS_WORDS: &str = "settings config configuration conf secrets secret credentials creds env \
    environment environments database db initializers jenkinsfile vagrantfile";
const LABEL_WORDS: &str = "locale locales i18n l10n lang langs language languages translation \
    translations intl nls messages strings lock schema schemas openapi swagger";
/// Languages in which people write their settings.
const SETTINGS_LANGUAGES: &str = "py js ts mjs cjs php rb exs lua groovy pl";

impl Syntax {
    fn of(path: &str) -> Self {
        let mut parts = path.as_bytes().rsplit(|&byte| matches!(byte, b'/' | b'\\'));
        let name = parts.next().unwrap_or_default();
        let has = |part: &[u8], list| words(part).any(|word| is_among(word, list));
        // The last known extension counts, as in `app.yml.example`.
        let extensions = name.rsplit(|&byte| byte == b'.');
        let known = extensions
            .take(name.iter().filter(|&&byte| byte == b'.').count())
            .find_map(|it| Some((BY_EXTENSION.iter().find(|(_, list)| is_among(it, list))?.0, it)));
        match known {
            Some((Self::Source, extension)) => {
                let is_settings = is_among(extension, SETTINGS_LANGUAGES)
                    && (has(name, SETTINGS_WORDS)
                        || parts
                            .clone()
                            .take(2)
                            .any(|it| is_among(it, "config settings environments")))
                    && !parts.any(|folder| is_among(folder, LABEL_WORDS));
                if is_settings { Self::SettingsCode } else { Self::Source }
            }
            Some((Self::Yaml | Self::Data | Self::Ini | Self::Xml, _))
                if has(name, LABEL_WORDS)
                    || is_language(name)
                    || parts.any(|folder| is_among(folder, LABEL_WORDS)) =>
            {
                Self::Labels
            }
            Some((syntax, _)) => syntax,
            None if has(name, SHELL_NAMES) => Self::Shell,
            None if has(name, "jenkinsfile vagrantfile") => Self::SettingsCode,
            None if name.starts_with(b".")
                || !name.contains(&b'.') && has(name, SETTINGS_WORDS) =>
            {
                Self::Ini
            }
            None => Self::Document,
        }
    }

    /// Whether any literal given to a key such as `password` is one, however weak.
    pub fn holds_settings(self) -> bool {
        !matches!(self, Self::Source | Self::Document | Self::Labels | Self::Prose)
    }

    pub fn has_bare_values(self) -> bool {
        matches!(self, Self::Yaml | Self::Ini | Self::Shell | Self::Document | Self::Prose)
    }
}

/// `de.json`, `pt-BR.yml`, `client.fr.yml`.
fn is_language(name: &[u8]) -> bool {
    let common = "ar cs da de en es fi fr he hu it ja ko nl pl pt ru sv tr uk zh";
    let stem = name.rsplit(|&byte| byte == b'.').nth(1).unwrap_or_default();
    stem.len() <= 5 && words(stem).next().is_some_and(|word| is_among(word, common))
}
