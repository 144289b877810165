//! Finds the files that a mistyped path may mean. The `symbols` plugin compiles this file too.

use proagent_sdk::{Project, Result};

/// The files whose paths are one slip of the fingers away from `typed`, in any case.
pub fn meant_files(project: &Project, scopes: &[String], typed: &str) -> Result<Vec<String>> {
    let paths = project.files(scopes)?.into_iter().map(|file| file.path);
    Ok(paths.filter(|path| is_one_slip(typed.as_bytes(), path.as_bytes())).collect())
}

/// Whether one letter is missing, extra or wrong, or two neighbours have changed places.
fn is_one_slip(typed: &[u8], path: &[u8]) -> bool {
    let is_same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let start = typed.iter().zip(path).take_while(is_same).count();
    let (typed, path) = (&typed[start..], &path[start..]);
    let end = typed.iter().rev().zip(path.iter().rev()).take_while(is_same).count();
    match (&typed[..typed.len() - end], &path[..path.len() - end]) {
        ([] | [_], [] | [_]) => true,
        ([a, b], [c, d]) => is_same(&(a, d)) && is_same(&(b, c)),
        _ => false,
    }
}
