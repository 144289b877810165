//! What a file's path says of it.

const PROSE: &[&str] = &["adoc", "asciidoc", "markdown", "md", "mdx", "org", "rst", "tex", "txt"];

/// Files that hold only strings, so that a name in one is a mention and not a use.
const STRINGS_ONLY: &[&str] = &[
    "csv", "json", "jsonl", "lock", "log", "map", "po", "pot", "snap", "sum", "svg", "tsv", "xlf",
];

/// A path's folders, which may be empty, and its file's name.
pub fn split(path: &str) -> (&str, &str) {
    // Searching by byte is several times quicker, and every file of a project comes through here.
    path.bytes()
        .rposition(|byte| byte == b'/')
        .map_or(("", path), |at| (&path[..at], &path[at + 1..]))
}

pub fn file_name(path: &str) -> &str {
    split(path).1
}

/// What follows the last dot in a file's name.
pub fn extension(path: &str) -> &str {
    let last_mark = path.bytes().rposition(|byte| byte == b'.' || byte == b'/');
    last_mark.and_then(|at| path[at..].strip_prefix('.')).unwrap_or_default()
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let own = extension(path);
    extensions.iter().any(|it| it.eq_ignore_ascii_case(own))
}

pub fn is_notebook(path: &str) -> bool {
    has_extension(path, &["ipynb"])
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, &["markdown", "md", "mdx"])
}

pub fn is_prose(path: &str) -> bool {
    let name = file_name(path);
    match name.rsplit_once('.') {
        Some((stem, _)) => stem != "CMakeLists" && has_extension(path, PROSE),
        None => name.bytes().all(|byte| byte.is_ascii_uppercase()),
    }
}

/// Whether a file is data whose keys are definitions.
pub fn has_keys(path: &str) -> bool {
    has_extension(path, &["json", "jsonc", "toml", "yaml", "yml"]) || file_name(path) == "Pipfile"
}

/// Whether a file is one component of a user interface, which is named for it.
pub fn is_component(path: &str) -> bool {
    has_extension(path, &["astro", "svelte", "vue"])
}

/// Whether a file has no code, so that a name in it is at most a key.
pub fn has_no_code(path: &str) -> bool {
    is_prose(path) || has_extension(path, STRINGS_ONLY)
}

/// Whether a file is one language's text for an interface, such as `locales/de.yml` or `i18n/pt_BR/shop.php`.
pub fn is_translation(path: &str) -> bool {
    const FOLDERS: [&str; 7] =
        ["i18n", "l10n", "lang", "langs", "locale", "locales", "translations"];
    let is_language = |name: &str| {
        let code = name.split(['.', '-', '_']).next().unwrap_or_default();
        code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    // A module for a programming language, such as `lang/go.rs`, has as short a name.
    let is_in_a_script = has_extension(path, &["js", "php", "ts"]) && !path.contains("lang/");
    let is_text =
        has_extension(path, &["arb", "ftl", "ini", "properties", "toml", "xml", "yaml", "yml"]);
    let mut names = path.split('/');
    (is_text || is_in_a_script)
        && names.any(|name| FOLDERS.contains(&name))
        && names.any(is_language)
}

/// What a file is named for: its stem or, where that only marks a module's entry, its folder.
pub fn subject(path: &str) -> &str {
    let (folders, name) = split(path);
    match name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()) {
        Some(stem) if is_entry_stem(stem) && !folders.is_empty() => file_name(folders),
        stem => stem.unwrap_or(name),
    }
}

/// Whether a file's name, without its extension, only marks a module's entry.
pub fn is_entry_stem(stem: &str) -> bool {
    matches!(stem, "__init__" | "index" | "mod")
}

/// The folder that holds `path`. The root is the empty path.
pub fn parent(path: &str) -> &str {
    split(path).0
}

/// `path` and each folder above it, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// Where the path `relative` leads from `folder`. None if that is above the root.
pub fn follow(folder: &str, relative: &str) -> Option<String> {
    proagent_view::normalise(&proagent_view::join(folder, relative.trim_start_matches('/')))
}

/// How many names two paths start with in common.
pub fn shared_names(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}
