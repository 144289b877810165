//! The rules for paths that a manifest or a declaration names. They concern only the spelling.

use std::path::{Component, Path};

/// The schemas' `relative-path`.
pub fn is_relative(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with(['/', '\n', '\r', '\u{2028}', '\u{2029}'])
        && path.split('/').all(|segment| segment != "..")
}

/// The schemas' `readable-path`.
pub fn is_readable(path: &str) -> bool {
    is_relative(path) && !path.split('/').next().is_some_and(is_dotenv)
}

/// Whether any segment is `..`. Backslashes count everywhere, as a project may move to Windows.
pub fn climbs(path: &str) -> bool {
    path.split(['/', '\\']).any(|segment| segment == "..")
}

/// Why a path that the schema allows is still unfit for a manifest.
pub fn manifest_complaint(path: &str) -> Option<&'static str> {
    if path == "." {
        Some("names the whole project: name a file or a folder inside it")
    } else if climbs(path) {
        Some("leaves its folder: write it from the project root, without `..`")
    } else if path.split('/').any(is_dotenv) {
        Some("names a dotenv file: remove it, since those are always hidden")
    } else {
        None
    }
}

pub fn is_fit_for_declaration(path: &str) -> bool {
    let first = Path::new(path).components().next();
    !matches!(first, Some(Component::RootDir | Component::Prefix(_)))
        && !path.starts_with("..")
        && !climbs(path)
        && !path.split(['/', '\\']).any(is_dotenv)
}

fn is_dotenv(segment: &str) -> bool {
    segment == ".env" || segment.starts_with(".env.")
}
