//! Finds what a project says that one of its folders or files is for.

use proagent_sdk::Project;

use super::entry::Entry;
use crate::words::shortened;

/// Files whose `description` is about their folder.
const MANIFESTS: [&str; 4] = ["package.json", "Cargo.toml", "pyproject.toml", "composer.json"];

/// Files whose opening comment is.
const MODULE_FILES: [&str; 7] =
    ["doc.go", "__init__.py", "mod.rs", "lib.rs", "src/lib.rs", "package-info.java", "index.ts"];

/// An opening comment with one of these is a licence or a setting.
const NOT_ABOUT: [&str; 9] = [
    "copyright",
    "license",
    "licence",
    "spdx",
    "-*-",
    "eslint",
    "frozen_string",
    "go:build",
    "@ts-",
];

/// `folder` ends with a slash, or is empty for the project. `files` are those below it.
pub fn folder(
    project: &Project,
    folder: &str,
    files: &[Entry],
    max_bytes: usize,
) -> Option<String> {
    // Each name that is sought stands in the folder itself, or in its `src`.
    let source = format!("{folder}src/");
    let files = Vec::from_iter(
        files.iter().filter(|it| it.is_directly_in(folder) || it.is_directly_in(&source)),
    );
    let text_of = |is_wanted: &dyn Fn(&str) -> bool| {
        let file = files.iter().find(|file| is_wanted(&file.path[folder.len()..]))?;
        project.text(&file.path).ok()
    };
    let own_go_file = format!("{}.go", folder.trim_end_matches('/').rsplit('/').next()?);
    let from_manifest = MANIFESTS.iter().find_map(|name| description(&text_of(&|it| it == *name)?));
    let from_readme = || {
        first_paragraph(&text_of(&|it| {
            it.to_ascii_lowercase().starts_with("readme") && !it.contains('/')
        })?)
    };
    let from_module = || {
        let mut names = MODULE_FILES.iter().copied().chain([own_go_file.as_str()]);
        names.find_map(|name| opening_comment(&text_of(&|it| it == name)?))
    };
    from_manifest
        .or_else(from_module)
        .or_else(from_readme)
        .map(|it| first_sentences(&it, max_bytes))
}

pub fn file(project: &Project, path: &str, max_bytes: usize) -> Option<String> {
    Some(first_sentences(&opening_comment(&project.text(path).ok()?)?, max_bytes))
}

fn description(manifest: &str) -> Option<String> {
    let value = manifest.lines().take(40).find_map(|line| {
        let rest = line.trim_start().trim_start_matches('"').strip_prefix("description")?;
        rest.trim_start_matches(['"', ' ', ':', '=']).rsplit_once('"').map(|(value, _)| value)
    })?;
    (!value.trim().is_empty()).then(|| value.into())
}

/// The paragraph near the top that says what something is, or else the first that is prose. News often
/// stands above it.
fn first_paragraph(readme: &str) -> Option<String> {
    let is_prose = |paragraph: &&str| {
        let is_underlined =
            paragraph.lines().nth(1).is_some_and(|it| it.starts_with("==") || it.starts_with("--"));
        paragraph.starts_with(|c: char| c.is_alphabetic() || c == '`' || c == '*')
            && paragraph.split(' ').count() >= 4
            && !paragraph.starts_with("```")
            && !paragraph.starts_with("* ")
            && !is_underlined
            && !["Copyright", "Licensed", "This README", "Then "]
                .iter()
                .any(|word| paragraph.starts_with(word))
    };
    let visible: String =
        readme.split("-->").map(|piece| piece.split("<!--").next().unwrap_or_default()).collect();
    let prose = visible.split("\n\n").take(20).map(str::trim).filter(is_prose).take(3);
    let prose: Vec<String> = prose.map(|it| without_links(&it.replace("**", ""))).collect();
    let defines = |text: &&String| {
        let words: Vec<&str> = text.split_whitespace().take(6).collect();
        words.windows(2).any(|pair| pair[0] == "is" && ["a", "an"].contains(&pair[1]))
    };
    prose.iter().find(defines).or(prose.first()).cloned()
}

fn is_legal(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    NOT_ABOUT.iter().any(|word| text.contains(word))
}

/// Markdown with each link reduced to its text.
fn without_links(text: &str) -> String {
    let mut pieces = text.split("](");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, after)| after));
    std::iter::once(first)
        .chain(rest)
        .collect::<String>()
        .replace("][", " ")
        .replace(['[', ']'], "")
}

/// The first comment or docstring at the top of a source file that says what it is.
fn opening_comment(source: &str) -> Option<String> {
    const MARKS: [char; 7] = ['/', '*', '#', '!', '"', '-', ' '];
    let is_comment = |line: &str| {
        ["//", "/*", "*", "# ", "\"\"\""].iter().any(|it| line.trim_start().starts_with(it))
    };
    for paragraph in source.split("\n\n").take(3).map(str::trim).filter(|it| !it.starts_with("#!"))
    {
        let is_docstring = paragraph.starts_with("\"\"\"");
        let paragraph =
            if is_docstring { paragraph[3..].split("\"\"\"").next()? } else { paragraph };
        let lines: Vec<&str> =
            paragraph.lines().take_while(|line| is_docstring || is_comment(line)).collect();
        // A comment that code follows at once is about that code, unless it is Go's package.
        let next = paragraph.lines().nth(lines.len());
        if next.is_some_and(|code| !code.starts_with("package ") && !paragraph.starts_with("//!")) {
            return None;
        }
        let words =
            lines.iter().take_while(|line| !is_legal(line)).map(|line| line.trim_matches(MARKS));
        let text = words.collect::<Vec<_>>().join(" ");
        if text.split_whitespace().count() >= 3 {
            return Some(text);
        }
    }
    None
}

/// As many whole sentences as fit, or else the start of the first.
fn first_sentences(text: &str, max_bytes: usize) -> String {
    let text = text.split_whitespace().take(max_bytes).collect::<Vec<_>>().join(" ");
    let end =
        text.match_indices(". ").map(|(at, _)| at + 1).take_while(|end| *end <= max_bytes).last();
    end.filter(|_| text.len() > max_bytes)
        .map_or_else(|| shortened(&text, max_bytes), |end| text[..end].into())
}
