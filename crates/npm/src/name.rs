//! The names of packages, and what a `package.json` may ask for under one.

use proagent_base::text::one_line;

const MAX_NAME_BYTES: usize = 214;

/// Whether it is `name` or `@scope/name`, and so cannot lead out of a `node_modules` or a registry.
pub fn is_package_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c| c != '.')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
    };
    let is_well_formed = match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, own)) => is_part(scope) && is_part(own),
        None => is_part(name),
    };
    is_well_formed && name.len() <= MAX_NAME_BYTES
}

/// `name`, for `@scope/name`.
pub fn unscoped(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The two parts of `NAME[@VERSION]`.
pub fn split_version(text: &str) -> (&str, Option<&str>) {
    match text.match_indices('@').find(|(at, _)| *at > 0) {
        Some((at, _)) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

/// The package and the range that the dependency `"key": "value"` asks for. They differ from the key and
/// the value for an alias, such as `"old": "npm:new@^1"`.
pub fn target_of<'a>(key: &'a str, value: &'a str) -> (&'a str, &'a str) {
    match value.strip_prefix("npm:").map(split_version) {
        Some((name, range)) => (name, range.unwrap_or("*")),
        None => (key, value),
    }
}

/// Whether a dependency asks for a package in a registry, and not for a repository, a file or a URL.
pub fn is_from_registry(key: &str, value: &str) -> bool {
    let (name, range) = target_of(key, value);
    is_package_name(key) && is_package_name(name) && !range.contains([':', '/', '\\'])
}

/// Why a dependency that is not from a registry is refused. Its address is left out, since that may
/// hold a password.
pub fn not_from_registry(key: &str, value: &str) -> String {
    let kind = match value.split_once(':').map(|(scheme, _)| scheme) {
        _ if !is_package_name(key) => "is not a package's name",
        Some("npm") => "is an alias for something that is not a package",
        Some("http" | "https") => "comes from a URL, and not from a registry",
        Some("file" | "link" | "workspace") => "comes from a file, and not from a registry",
        None if value.starts_with(['.', '/', '~']) => "comes from a file, and not from a registry",
        _ => "comes from git, and not from a registry",
    };
    format!("`{}` {kind}", one_line(key, MAX_NAME_BYTES))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_be_a_path() {
        for name in ["a", "JSONStream", "@a/b.c", "a_b~"] {
            assert!(is_package_name(name), "{name}");
        }
        for name in ["", ".", "..", "a/b", "@a", "@a/..", "@/a", "@a/b/c", "a\\b", "a?b", "a%2f"] {
            assert!(!is_package_name(name), "{name}");
        }
    }

    #[test]
    fn only_ranges_tags_and_aliases_are_from_a_registry() {
        for value in ["", "^1 || 2.x", "next", "npm:b", "npm:@s/b@~1.2"] {
            assert!(is_from_registry("a", value), "{value}");
        }
        for (value, kind) in [
            ("team/a#main", "git"),
            ("git+ssh://git@example.com/a", "git"),
            ("https://me:secret@example.com/a.tgz", "a URL"),
            ("file:../a", "a file"),
            ("../a", "a file"),
        ] {
            assert!(!is_from_registry("a", value), "{value}");
            let expected = format!("`a` comes from {kind}, and not from a registry");
            assert_eq!(not_from_registry("a", value), expected);
        }
        assert!(!is_from_registry("a", "npm:../b@1"));
    }
}
