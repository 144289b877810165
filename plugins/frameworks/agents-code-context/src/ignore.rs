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
    patterns: Vec<Pattern>,
}

impl Ignore {
    pub fn new(patterns: &[String]) -> Self {
        let mut parsed = Vec::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            if !pattern.is_empty() {
                parsed.push(Pattern::new(pattern));
            }
            if let Some(at_root) = pattern.strip_prefix("**/") {
                parsed.push(Pattern::new(at_root));
            }
        }
        Self { patterns: parsed }
    }

    /// Whether a folder, or one above it, is left out. `exists` says whether a file does.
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
        self.patterns.iter().any(|pattern| pattern.matches(path))
    }
}

/// An `ignore` pattern. As in ACC, `*` crosses slashes and no other character is special.
enum Pattern {
    Literal(String),
    /// The texts before, between and after the stars.
    Starred {
        start: String,
        middle: Vec<String>,
        end: String,
    },
}

impl Pattern {
    fn new(text: &str) -> Self {
        let Some((start, rest)) = text.split_once('*') else { return Self::Literal(text.into()) };
        let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
        let middle = middle.split('*').filter(|part| !part.is_empty()).map(String::from).collect();
        Self::Starred { start: start.into(), middle, end: end.into() }
    }

    /// Takes time in proportion to the path, however long the pattern is.
    fn matches(&self, path: &str) -> bool {
        let (start, middle, end) = match self {
            Self::Literal(text) => return text == path,
            Self::Starred { start, middle, end } => (start, middle, end),
        };
        let Some(mut rest) = path.strip_prefix(start).and_then(|it| it.strip_suffix(end)) else {
            return false;
        };
        for part in middle {
            if part.len() > rest.len() {
                return false;
            }
            let Some((_, after)) = rest.split_once(part) else { return false };
            rest = after;
        }
        true
    }
}
