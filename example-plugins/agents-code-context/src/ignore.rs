//! Decides which visible files are no part of the architecture.

use crate::{auxiliary, paths};

/// Installed or generated code and ACC's own templates, wherever they are.
const NEVER_SOURCE: [&str; 3] = ["node_modules", "dist", ".acc"];

/// Build output at the top of a package, but ordinary names for source further down.
const OUTPUT_OF_A_PACKAGE: [&str; 2] = ["build", "target"];

const MANIFESTS: [&str; 5] =
    ["package.json", "Cargo.toml", "pyproject.toml", "setup.py", "pom.xml"];

/// The `ignore` list of ACC's configuration, and the rules that always apply.
#[derive(Default)]
pub struct Ignore {
    patterns: Vec<String>,
}

impl Ignore {
    pub fn new(patterns: &[String]) -> Self {
        let tidy = |pattern: &String| pattern.trim_start_matches("./").trim_matches('/').to_owned();
        Self { patterns: patterns.iter().map(tidy).filter(|it| !it.is_empty()).collect() }
    }

    /// `exists` says whether the project has a file.
    pub fn hides_folder(&self, folder: &str, exists: impl Fn(&str) -> bool) -> bool {
        let is_package = |folder: &str| {
            folder.is_empty() || MANIFESTS.iter().any(|name| exists(&paths::child(folder, name)))
        };
        paths::ancestors(folder).filter(|folder| !folder.is_empty()).any(|folder| {
            let name = paths::name(folder);
            NEVER_SOURCE.iter().any(|it| it.eq_ignore_ascii_case(name))
                || OUTPUT_OF_A_PACKAGE.contains(&name) && is_package(paths::parent(folder))
                || folder.eq_ignore_ascii_case(".agents/skills")
                || self.has_pattern_for(folder)
        })
    }

    /// Judges the file itself, and not the folders above it.
    pub fn hides_file(&self, path: &str) -> bool {
        // Memory is opt-in, so it must not turn up as a source.
        let is_memory = paths::name(path).eq_ignore_ascii_case(auxiliary::MEMORY);
        is_memory || path.ends_with(".lock") || self.has_pattern_for(path)
    }

    fn has_pattern_for(&self, path: &str) -> bool {
        self.patterns.iter().any(|pattern| {
            matches(pattern, path)
                || pattern.strip_prefix("**/").is_some_and(|it| matches(it, path))
        })
    }
}

/// As in ACC, `*` crosses slashes and no other character is special.
fn matches(pattern: &str, path: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == path };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = path.strip_prefix(start).and_then(|path| path.strip_suffix(end));
    between.is_some_and(|between| {
        middle.split('*').try_fold(between, |left, part| Some(left.split_once(part)?.1)).is_some()
    })
}
