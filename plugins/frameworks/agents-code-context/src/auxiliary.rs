//! Finds ACC's auxiliary files: its configuration, standards, skills and memory.
//!
//! Git often ignores these, which keeps them out of the host's listing, so `std::fs` finds them.

use std::fs;
use std::io::ErrorKind;

use proagent_sdk::Project;

use crate::paths;

pub const MEMORY: &str = ".acc-memory.md";
const STANDARDS: &str = ".acc/config/standards";
const SKILLS: [&str; 2] = [".agents/skills", ".acc/config/skills"];

/// The most standards and skills that are used. Each is searched for in the contracts.
const MAX_GUIDES: usize = 500;

/// A standard or a skill, which a contract requires by naming it.
#[derive(Clone)]
pub struct Guide {
    pub name: String,
    pub path: String,
    pub is_skill: bool,
}

impl Guide {
    pub fn kind(&self) -> &'static str {
        if self.is_skill { "skill" } else { "standard" }
    }

    /// Whether `text`, which must be in lower case, has the name as a whole word.
    pub fn is_named_in(&self, text: &str) -> bool {
        let name = self.name.to_lowercase();
        let continues_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        text.match_indices(&name).any(|(at, _)| {
            let before = &text[..at];
            let after = &text[at + name.len()..];
            !before.ends_with(continues_word) && !after.starts_with(continues_word)
        })
    }
}

/// Standards, then skills, each in name order.
pub fn guides(project: &Project, warnings: &mut Vec<String>) -> Vec<Guide> {
    let mut guides = Vec::new();
    for path in children(project, STANDARDS, warnings) {
        if let Some((name, extension)) = paths::name(&path).rsplit_once('.')
            && extension.eq_ignore_ascii_case("md")
            && !name.is_empty()
        {
            guides.push(Guide { name: name.into(), path, is_skill: false });
        }
    }
    for skills in SKILLS {
        for folder in children(project, skills, warnings) {
            if let Some(path) = locate(project, &folder, "SKILL.md", warnings) {
                guides.push(Guide { name: paths::name(&folder).into(), path, is_skill: true });
            }
        }
    }
    if let Some(Guide { path, .. }) = guides.get(MAX_GUIDES) {
        warnings.push(format!(
            "only {MAX_GUIDES} standards and skills are used, so not `{path}` or those after it"
        ));
        guides.truncate(MAX_GUIDES);
    }
    guides
}

/// The real path of `wanted`, which is relative to `folder` and may be in any letter case.
pub fn locate(
    project: &Project,
    folder: &str,
    wanted: &str,
    warnings: &mut Vec<String>,
) -> Option<String> {
    let mut path = folder.to_owned();
    for wanted in wanted.split('/') {
        let names = names_in(project, &path, warnings);
        let exact = names.iter().find(|name| *name == wanted);
        let name = exact.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(wanted)))?;
        path = paths::child(&path, name);
    }
    Some(path)
}

/// The paths of what `folder` holds. The folder may be in any letter case.
fn children(project: &Project, folder: &str, warnings: &mut Vec<String>) -> Vec<String> {
    let Some(folder) = locate(project, "", folder, warnings) else { return Vec::new() };
    names_in(project, &folder, warnings).iter().map(|name| paths::child(&folder, name)).collect()
}

/// The sorted names in a folder, and none if there is no such folder.
fn names_in(project: &Project, folder: &str, warnings: &mut Vec<String>) -> Vec<String> {
    let entries = match fs::read_dir(project.roots()[0].join(folder)) {
        Ok(entries) => entries.flatten(),
        Err(error) => {
            if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
                warnings.push(format!("cannot list `{}`: {error}", paths::display(folder)));
            }
            return Vec::new();
        }
    };
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}
