//! Checks that the declaration and the discovered adapters describe each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use super::discovery::{self, CONTAINERS, Discovery};
use super::json::{items, text};
use super::manifest::Manifest;
use super::problems::{Problems, quoted};
use super::{Problem, Report, declaration, document};

pub fn check(root: &Path) -> Report {
    let read = declaration::locate(root)
        .and_then(|file| Ok((file, document::read(&root.join(file), file)?)));
    let (file, declaration) = match read {
        Ok(read) => read,
        Err(problem) => return Report::new(Vec::new(), 0, vec![problem]),
    };
    let mut discovery = discovery::discover(root);
    let mut own = Problems::new(file);
    declaration::check(root, &declaration, &mut own);
    let declared = check_entries(&declaration, &discovery, &mut own);
    let of_adapters = check_adapters(&declaration, &declared, &discovery, &mut own);
    check_skill_set(&declaration, &discovery, &mut own);

    // A rejected adapter comes first, as it is the cause of what the declaration then lacks.
    discovery.problems.extend(own.into_list().into_iter().chain(of_adapters));
    let position = |manifest: &Manifest| declared.get(manifest.id()).copied();
    discovery.accepted.sort_by_key(|(_, manifest)| position(manifest).unwrap_or(usize::MAX));
    discovery.into_report()
}

/// Checks the declaration's `adapters`, and returns the index there of each id's last entry.
fn check_entries<'a>(
    declaration: &'a Value,
    discovery: &Discovery,
    problems: &mut Problems,
) -> BTreeMap<&'a str, usize> {
    if discovery.accepted.is_empty() && discovery.rejected == 0 {
        let complaint =
            format!("has nothing to install: add an adapter in one of {}", quoted(CONTAINERS));
        problems.add("adapters", "no-project-adapters", complaint);
    }
    let compatible = compatible_skills(declaration);
    let installed: BTreeSet<_> = discovery.accepted.iter().map(|it| it.1.id()).collect();
    let mut declared = BTreeMap::new();
    for (index, entry) in items(&declaration["adapters"]).iter().enumerate() {
        let id = text(&entry["id"]);
        let field = format!("adapters[{index}].id");
        if let Some(earlier) = declared.insert(id, index) {
            let complaint = format_args!("repeats `adapters[{earlier}].id`: keep one entry");
            problems.add(&field, "duplicate-adapter-declaration", complaint);
        }
        if !installed.contains(id) {
            let complaint = "must be the `adapterId` of a valid adapter";
            problems.add(&field, "declared-adapter-not-installed", complaint);
        }
        for (at, skill) in items(&entry["skillIds"]).iter().enumerate() {
            if !compatible.contains(text(skill)) {
                problems.add(
                    &format!("adapters[{index}].skillIds[{at}]"),
                    "skill-not-declared-compatible",
                    "must also be in `compatibleSkillIds`",
                );
            }
        }
    }
    declared
}

/// Adds the faults of the declaration to `own`, and returns those that lie with a manifest.
fn check_adapters(
    declaration: &Value,
    declared: &BTreeMap<&str, usize>,
    discovery: &Discovery,
    own: &mut Problems,
) -> Vec<Problem> {
    let mut seen = BTreeSet::new();
    let mut of_adapters = Vec::new();
    for (container, manifest) in &discovery.accepted {
        let mut problems = Problems::new(&manifest.file);
        if !seen.insert(manifest.id()) {
            let complaint = "is also the id of another adapter: change one";
            problems.add("adapterId", "duplicate-installed-adapter", complaint);
        }
        if declaration["adapterRoot"] != *container {
            let complaint = "is outside the declaration's `adapterRoot`: move its folder there";
            problems.add("", "adapter-location-mismatch", complaint);
        }
        if declaration["projectId"] != manifest.project_id() {
            let complaint = "must equal the declaration's `projectId`";
            problems.add("project.id", "adapter-project-mismatch", complaint);
        }
        match declared.get(manifest.id()) {
            Some(&index) => compare(&declaration["adapters"][index], index, manifest, own),
            None => {
                let complaint = "is not declared: add it to the declaration's `adapters`";
                problems.add("adapterId", "installed-adapter-not-declared", complaint);
            }
        }
        of_adapters.extend(problems.into_list());
    }
    of_adapters
}

fn compare(entry: &Value, index: usize, manifest: &Manifest, problems: &mut Problems) {
    if entry["version"] != manifest.version() {
        let complaint = "must equal the adapter's `adapterVersion`";
        problems.add(&format!("adapters[{index}].version"), "adapter-version-mismatch", complaint);
    }
    if sorted(items(&entry["skillIds"]).iter().map(text)) != sorted(manifest.skills()) {
        let complaint = "must list exactly the ids in the adapter's `supportedSkills`";
        problems.add(&format!("adapters[{index}].skillIds"), "adapter-skill-mismatch", complaint);
    }
}

fn check_skill_set(declaration: &Value, discovery: &Discovery, problems: &mut Problems) {
    let installed = discovery.accepted.iter().flat_map(|(_, manifest)| manifest.skills());
    if BTreeSet::from_iter(installed) != compatible_skills(declaration) {
        let complaint = "must list exactly the skills of the valid adapters";
        problems.add("compatibleSkillIds", "project-skill-set-mismatch", complaint);
    }
}

fn compatible_skills(declaration: &Value) -> BTreeSet<&str> {
    items(&declaration["compatibleSkillIds"]).iter().map(text).collect()
}

fn sorted<'a>(skills: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut skills: Vec<_> = skills.collect();
    skills.sort_unstable();
    skills
}
