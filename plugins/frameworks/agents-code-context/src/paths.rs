//! Paths as the host spells them: relative, with `/`. The root is the empty path.

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn extension(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// `path` and each folder above it, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { [folder, "/", name].concat() }
}

/// Follows `relative` from `folder`. Returns none if that leaves the root.
pub fn join(mut folder: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in relative.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name != ".." {
            names.push(name);
        } else if names.pop().is_none() {
            folder = ancestors(folder).nth(1)?;
        }
    }
    Some(if names.is_empty() { folder.into() } else { child(folder, &names.join("/")) })
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether the last names of `path` are those of `end`.
pub fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// How a reader is shown a path.
pub fn display(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

pub fn is_contract(path: &str) -> bool {
    name(path).eq_ignore_ascii_case("agents.md")
}

/// A file's name without its extension or the marks of a test: `cart` for `cart.test.ts`.
pub fn subject(path: &str) -> &str {
    let stem = stem(path);
    let marks = [".test", ".spec", "_test", "_tests", "-test", "Test", "Tests"];
    let unmarked = marks.iter().find_map(|mark| stem.strip_suffix(mark));
    let in_ruby = stem.strip_suffix("_spec").filter(|_| extension(path) == "rb");
    unmarked.or(in_ruby).or(stem.strip_prefix("test_")).unwrap_or(stem)
}

pub fn stem(path: &str) -> &str {
    name(path).rsplit_once('.').map_or(name(path), |(stem, _)| stem)
}
