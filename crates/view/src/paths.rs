//! How paths are spelled and compared.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

pub const WORKSPACE: &str = "/workspace";
pub const CONTEXT: &str = "/context";

/// The longest path that names anything. No usual system opens a longer one.
pub const MAX_PATH_BYTES: usize = 4096;

/// The path of `name` in `folder`, which is empty for a root.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { [folder, "/", name].concat() }
}

/// Spells a path as results do: without `/workspace/`, `.` or `..`, and empty for the project
/// root. Returns none if it climbs out of the project.
pub fn normalise(path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => {
                names.pop()?;
            }
            name => names.push(name),
        }
    }
    let joined = names.join("/");
    if !path.starts_with('/') {
        return Some(joined);
    }
    let absolute = format!("/{joined}");
    Some(below(&absolute, WORKSPACE).map(String::from).unwrap_or(absolute))
}

pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// A name with each accent joined to its letter. macOS may store the two apart, where an editor
/// and git save them as one.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// A name as a disk that ignores case compares it. The few letters whose lower case has another
/// length stay as they are, so that positions in a path still hold.
pub fn folded(name: &str) -> String {
    let fold = |letter: char| {
        // Going by way of the capital also joins the two small forms of a letter such as sigma.
        let mut lower = letter.to_uppercase().flat_map(char::to_lowercase);
        match (lower.next(), lower.next()) {
            (Some(lower), None) if lower.len_utf8() == letter.len_utf8() => lower,
            _ => letter,
        }
    };
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.chars().map(fold).collect() }
}

/// Whether two names stand for one file, on a disk that does or does not ignore case.
pub fn is_same_name(first: &str, second: &str, ignores_case: bool) -> bool {
    first == second || ignores_case && folded(&composed(first)) == folded(&composed(second))
}

#[cfg(test)]
mod tests {
    use super::normalise;

    #[test]
    fn paths_have_one_spelling() {
        for spelling in
            ["a/b", "./a//b/", "/workspace/a/b", "a/c/../b", "/context/../workspace/a/b"]
        {
            assert_eq!(normalise(spelling).as_deref(), Some("a/b"), "{spelling}");
        }
        assert_eq!(normalise("/workspace").as_deref(), Some(""));
        assert_eq!(normalise("/workspaces/a").as_deref(), Some("/workspaces/a"));
        assert_eq!(normalise("a/../../b"), None);
    }
}
