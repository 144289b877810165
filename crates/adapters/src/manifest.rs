//! Checks one `adapter.json`: its schema, then the rules that a schema cannot state.

use std::collections::BTreeSet;

use serde_json::Value;

use super::catalogue::CATALOGUE;
use super::commands::{self, Command};
use super::json::{items, text};
use super::problems::{Problems, quoted};
use super::{Adapter, ApprovalRequirement, Problem, paths, schema};

/// A manifest without problems.
pub struct Manifest {
    pub file: String,
    document: Value,
}

impl Manifest {
    pub fn check(file: &str, document: Value) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::new(file);
        schema::MANIFEST.check(&document, &mut problems);
        let skills = skills(&document).collect();
        let extensions = &document["extensions"];
        check_detection(&document["project"]["detection"], &mut problems);
        check_skills(&document["supportedSkills"], &mut problems);
        check_paths_and_evidence(extensions, &mut problems);
        check_aliases(&extensions["commandAliases"], &skills, &mut problems);
        check_status_commands(&extensions["safeStatusCommands"], &skills, &mut problems);
        let problems = problems.into_list();
        if problems.is_empty() { Ok(Self { file: file.into(), document }) } else { Err(problems) }
    }

    pub fn id(&self) -> &str {
        text(&self.document["adapterId"])
    }

    pub fn version(&self) -> &str {
        text(&self.document["adapterVersion"])
    }

    pub fn project_id(&self) -> &str {
        text(&self.document["project"]["id"])
    }

    /// The ids of its skills as listed, so one may repeat.
    pub fn skills(&self) -> impl Iterator<Item = &str> {
        skills(&self.document)
    }

    pub fn to_adapter(&self) -> Adapter {
        let list = |key: &str| {
            items(&self.document["extensions"][key]).iter().map(|it| text(it).into()).collect()
        };
        let approval = |approval: &Value| ApprovalRequirement {
            operation: text(&approval["operation"]).into(),
            reason: text(&approval["reason"]).into(),
        };
        let approvals = items(&self.document["approvalRequirements"]);
        Adapter {
            id: self.id().into(),
            file: self.file.clone(),
            skills: BTreeSet::from_iter(self.skills()).into_iter().map(String::from).collect(),
            safe_read_paths: list("safeReadPaths"),
            ignored_paths: list("ignoredPaths"),
            documentation_precedence: list("documentationPrecedence"),
            required_evidence: list("requiredEvidence"),
            approval_requirements: approvals.iter().map(approval).collect(),
        }
    }
}

fn skills(document: &Value) -> impl Iterator<Item = &str> {
    items(&document["supportedSkills"]).iter().filter_map(|skill| skill["id"].as_str())
}

fn check_detection(detection: &Value, problems: &mut Problems) {
    if detection["maximumDepth"].as_f64().is_some_and(|depth| depth < 0.0) {
        problems.add("project.detection.maximumDepth", "semantic-validation", "must be 0 or more");
    }
    for (index, marker) in items(&detection["rootMarkers"]).iter().enumerate() {
        if let Some(complaint) = paths::manifest_complaint(text(&marker["path"])) {
            let field = format!("project.detection.rootMarkers[{index}].path");
            problems.add(&field, "unsafe-path", complaint);
        }
    }
}

fn check_skills(supported: &Value, problems: &mut Problems) {
    let exact = CATALOGUE.core_version;
    let series = CATALOGUE.core_series();
    for (index, entry) in items(supported).iter().enumerate() {
        let Some(skill) = CATALOGUE.skill(text(&entry["id"])) else { continue };
        if !items(&entry["compatibleVersions"]).iter().any(|it| it == exact || *it == series) {
            problems.add(
                &format!("supportedSkills[{index}].compatibleVersions"),
                "incompatible-skill-version",
                format_args!("must include `{exact}` or `{series}`"),
            );
        }
        if entry["declaredMode"] != skill.mode {
            problems.add(
                &format!("supportedSkills[{index}].declaredMode"),
                "mode-override",
                format_args!("must be `{}`, the skill's own mode", skill.mode),
            );
        }
    }
}

fn check_paths_and_evidence(extensions: &Value, problems: &mut Problems) {
    for key in ["safeReadPaths", "ignoredPaths", "documentationPrecedence"] {
        for (index, path) in items(&extensions[key]).iter().enumerate() {
            if let Some(complaint) = paths::manifest_complaint(text(path)) {
                problems.add(&format!("extensions.{key}[{index}]"), "unsafe-path", complaint);
            }
        }
    }
    for (index, evidence) in items(&extensions["requiredEvidence"]).iter().enumerate() {
        if text(evidence).trim().is_empty() {
            let field = format!("extensions.requiredEvidence[{index}]");
            problems.add(&field, "required-evidence", "must say in words what evidence is needed");
        }
    }
}

fn check_aliases(aliases: &Value, skills: &BTreeSet<&str>, problems: &mut Problems) {
    for (index, alias) in items(aliases).iter().enumerate() {
        let field = |key: &str| format!("extensions.commandAliases[{index}].{key}");
        let skill_id = text(&alias["skillId"]);
        if !skills.contains(skill_id) {
            let complaint = "must be one of the skills in `supportedSkills`";
            problems.add(&field("skillId"), "semantic-validation", complaint);
        }
        let command = Command::parse(text(&alias["command"]));
        if let Some(complaint) = command.complaint() {
            problems.add(&field("command"), "unsafe-command-alias", complaint);
        }
        let Some(skill) = CATALOGUE.skill(skill_id) else { continue };
        match skill.family_of(command.program()) {
            Some(family) if alias["family"] == family => {}
            Some(family) => problems.add(
                &field("family"),
                "command-family-mismatch",
                format_args!("must be `{family}`, the family of the command's program"),
            ),
            None => {
                let programs = quoted(skill.programs());
                let complaint = format_args!("must begin with a program of its skill: {programs}");
                for code in ["unsafe-command-alias", "command-family-mismatch"] {
                    problems.add(&field("command"), code, complaint);
                }
            }
        }
    }
}

fn check_status_commands(entries: &Value, skills: &BTreeSet<&str>, problems: &mut Problems) {
    if !items(entries).is_empty() && !skills.contains("runtime-truth") {
        problems.add(
            "extensions.safeStatusCommands",
            "runtime-status-incompatible",
            "must be empty unless `supportedSkills` has `runtime-truth`",
        );
    }
    for (index, entry) in items(entries).iter().enumerate() {
        if let Some(complaint) = commands::status_complaint(text(&entry["command"])) {
            let field = format!("extensions.safeStatusCommands[{index}].command");
            problems.add(&field, "unsafe-status-command", complaint);
        }
    }
}
