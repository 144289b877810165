//! Stands in for the host's `syntax` service. A sample's source is a sketch, with a fact on a line:
//!
//! - `import … 'PATH'` or `import PATH`, from the file's folder or else the root, with no extension.
//! - `mod PATH`, for a declaration as in Rust.
//! - `use FILE NAME…`, for names that are used without an import.
//! - `syntax error`.
//!
//! `tests/cli/impact.rs` has cases in real languages.

use proagent_sdk::testing::{TestHost, dependency, outline};
use proagent_sdk::{Dependency, File};

use crate::language::Language;
use crate::paths;

/// `host`, knowing what the sketches say. No bundled language would parse a `.vue` file.
pub fn read_all(mut host: TestHost) -> TestHost {
    let project = host.project().unwrap();
    let files = project.files(&[]).unwrap();
    let mut outlines = Vec::new();
    for File { path, .. } in &files {
        let is_parsed = Language::of(path).is_some() && !path.ends_with(".vue");
        let Some(text) = project.text(path).ok().filter(|_| is_parsed) else { continue };
        let mut outline = outline(path, "sketch", [], []);
        outline.problem = text.contains("syntax error").then(|| "has a syntax error".into());
        outlines.push(outline);
        let found =
            (1..).zip(text.lines()).filter_map(|(number, it)| read(&files, path, number, it));
        host = host.with_dependencies(path, found);
    }
    host.with_outlines(outlines)
}

fn read(files: &[File], from: &str, number: u32, line: &str) -> Option<Dependency> {
    let words: Vec<&str> = line.split(' ').collect();
    let written = match words[..] {
        ["use", path, ref names @ ..] => return Some(dependency(number, path, names)),
        ["import" | "mod", first, ..] => line.split('\'').nth(1).unwrap_or(first),
        _ => return None,
    };
    let find = |base| {
        let stem = paths::join(base, written)?;
        let file = files.iter().find(|it| it.path.rsplit_once('.').is_some_and(|it| it.0 == stem));
        let folder = files.iter().find(|it| paths::parent(&it.path) == stem);
        file.map(|it| it.path.clone()).or(folder.map(|_| format!("{stem}/")))
    };
    let mut found = dependency(number, &find(paths::parent(from)).or_else(|| find(""))?, &[]);
    found.is_declaration = words[0] == "mod";
    Some(found)
}
