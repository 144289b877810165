//! Makes the values that a test gives to a [`TestHost`](super::TestHost). Their fields are public,
//! so a test can change what these leave plain.

use std::ops::RangeInclusive;

use crate::{Change, Commit, Definition, Hit, Import, Kind, Outline};

/// A search hit that matches fully, on its first line.
pub fn hit(path: &str, lines: RangeInclusive<u32>) -> Hit {
    Hit {
        path: path.into(),
        focus: *lines.start(),
        lines,
        score: 1.0,
        coverage: 1.0,
        terms: Vec::new(),
        defines: None,
    }
}

/// The outline of a file that `language` parsed without a problem.
pub fn outline(
    path: &str,
    language: &str,
    definitions: impl IntoIterator<Item = Definition>,
    imports: impl IntoIterator<Item = Import>,
) -> Outline {
    Outline {
        path: path.into(),
        language: Some(language.into()),
        problem: None,
        definitions: definitions.into_iter().collect(),
        imports: imports.into_iter().collect(),
    }
}

/// A definition whose name and depth follow from `qualified_name`, such as `Charge.settle`.
///
/// Its signature is empty, so the test host gives it the text of its first line.
pub fn definition(
    path: &str,
    qualified_name: &str,
    kind: Kind,
    lines: RangeInclusive<u32>,
) -> Definition {
    let dotted = qualified_name.replace("::", ".");
    Definition {
        path: path.into(),
        name: dotted.rsplit('.').next().unwrap_or_default().into(),
        qualified_name: qualified_name.into(),
        kind,
        comment_first: *lines.start(),
        signature: String::new(),
        signature_first: *lines.start(),
        lines,
        depth: dotted.matches('.').count() as u32,
        is_declaration: false,
        is_test: false,
        is_guess: false,
    }
}

/// An import of `names` from `module`.
///
/// Its statement is empty, so the test host gives it the text of its line.
pub fn import(line: u32, module: &str, names: &[&str]) -> Import {
    Import {
        line,
        module: module.into(),
        names: names.iter().map(|&name| name.into()).collect(),
        statement: String::new(),
    }
}

/// A dependency on a file, or on a folder if `path` ends with `/`. With no `names` it is an import.
pub fn dependency(line: u32, path: &str, names: &[&str]) -> crate::Dependency {
    crate::Dependency {
        path: path.trim_end_matches('/').into(),
        is_folder: path.ends_with('/'),
        line,
        is_declaration: false,
        names: names.iter().map(|&name| name.into()).collect(),
    }
}

/// A change that added the `surviving` lines, and removed none.
pub fn change(commit: Commit, surviving: impl IntoIterator<Item = u32>) -> Change {
    let surviving: Vec<u32> = surviving.into_iter().collect();
    Change { commit, added: surviving.len() as u32, removed: 0, surviving }
}
