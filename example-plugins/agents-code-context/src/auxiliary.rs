//! Finds ACC's files other than contracts: its configuration, standards, skills and memory.
//!
//! Git often ignores these, which keeps them out of the host's listing, so `std::fs` finds them.

use std::fs;

use proagent_sdk::Project;

use crate::paths;

pub const MEMORY: &str = ".acc-memory.md";
const STANDARDS: &str = ".acc/config/standards";
const SKILLS: [&str; 2] = [".agents/skills", ".acc/config/skills"];

/// A standard or a skill, which a contract requires by naming it.
pub struct Guide {
    pub name: String,
    pub path: String,
    pub is_skill: bool,
}

impl Guide {
    pub fn kind(&self) -> &'static str {
        if self.is_skill { "skill" } else { "standard" }
    }

    pub fn is_named_in(&self, contract: &str) -> bool {
        let (text, name) = (contract.to_lowercase(), self.name.to_lowercase());
        let continues_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        text.match_indices(&name).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            !before.ends_with(continues_word) && !after.starts_with(continues_word)
        })
    }
}

/// Standards, then skills, each in name order.
pub fn guides(project: &Project) -> Vec<Guide> {
    let children = |folder: &str| {
        let folder = locate(project, "", folder);
        folder.map_or(Vec::new(), |folder| {
            names_in(project, &folder).iter().map(|name| paths::child(&folder, name)).collect()
        })
    };
    let standards = children(STANDARDS).into_iter().filter_map(|path: String| {
        let (name, extension) = paths::name(&path).rsplit_once('.')?;
        let (name, is_markdown) = (name.to_owned(), extension.eq_ignore_ascii_case("md"));
        (is_markdown && !name.is_empty()).then_some(Guide { name, path, is_skill: false })
    });
    let skills = SKILLS.into_iter().flat_map(children).filter_map(|folder| {
        let path = locate(project, &folder, "SKILL.md")?;
        Some(Guide { name: paths::name(&folder).into(), path, is_skill: true })
    });
    standards.chain(skills).collect()
}

/// The real path of `wanted`, which is relative to `folder` and may be in any letter case.
pub fn locate(project: &Project, folder: &str, wanted: &str) -> Option<String> {
    wanted.split('/').try_fold(folder.to_owned(), |folder, wanted| {
        let names = names_in(project, &folder);
        let exact = names.iter().find(|name| *name == wanted);
        let name = exact.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(wanted)))?;
        Some(paths::child(&folder, name))
    })
}

fn names_in(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.roots()[0].join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}
