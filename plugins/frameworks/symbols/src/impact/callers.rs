//! Follows the calls of the changed definitions upwards, a level at a time.

use std::collections::BTreeSet;

use proagent_sdk::{Definition, Kind, Link, Project, Query, Result, Role, Target, Tie};

use super::change::{Change, is_type};
use super::ranking::is_named_as_test;

/// Calls are followed further than they are listed, until this many files of tests are reached.
const ENOUGH_TEST_FILES: usize = 6;
const LEVELS_FOR_TESTS: u32 = 8;

/// The most definitions whose callers are asked for: on a level that is listed, on one that is not,
/// and on all of those together.
const MAX_LISTED_TARGETS: usize = 60;
const MAX_FURTHER_TARGETS: usize = 10;
const MAX_ALL_FURTHER_TARGETS: usize = 30;
const MAX_LINKS: u32 = 500;

/// A line with less only has the name in generated code.
const MIN_CONFIDENCE: f64 = 0.05;

/// What a call passes on of its callee's weight.
const PER_CALL: f64 = 0.6;

/// A line from which a changed definition is reached.
pub struct Caller {
    pub link: Link,
    /// 0 if the line itself names the changed definition.
    pub level: u32,
    /// The name on the line, and that of the changed definition.
    pub callee: String,
    pub origin: String,
    /// Whether every call on the way was resolved.
    pub is_sure: bool,
    /// From 0 to 1: how closely it is tied to the change.
    pub weight: f64,
}

#[derive(Default)]
pub struct Callers {
    /// The nearest come first.
    pub lines: Vec<Caller>,
    /// The definitions on the listed levels whose callers are not all known.
    pub incomplete: Vec<String>,
}

/// A definition whose callers are wanted.
struct Step {
    definition: Definition,
    origin: String,
    is_sure: bool,
    weight: f64,
}

pub fn follow(project: &Project, query: &Query, change: &Change) -> Result<Callers> {
    let listed_levels = query.depth.unwrap_or(0).saturating_add(1);
    let mut changed = Vec::from_iter(change.definitions().filter(|it| has_name(&it.definition)));
    changed.sort_by_key(|it| it.is_implied);
    let first_step = |it: &Definition| Step {
        definition: it.clone(),
        origin: it.name.clone(),
        is_sure: true,
        // Much uses a type without running the few lines of it that are in no method.
        weight: if is_type(it.kind) { PER_CALL } else { 1.0 },
    };
    let mut steps = Vec::from_iter(changed.iter().map(|it| first_step(&it.definition)));
    steps.extend(changed.iter().filter_map(|it| it.outer.as_ref()).map(first_step));
    let mut callers = Callers::default();
    let mut seen = BTreeSet::new();
    let mut further_left = MAX_ALL_FURTHER_TARGETS;
    for level in 0..listed_levels.max(LEVELS_FOR_TESTS) {
        let is_listed = level < listed_levels;
        steps.retain(|it| {
            seen.insert((it.definition.path.clone(), it.definition.qualified_name.clone()))
        });
        let room =
            if is_listed { MAX_LISTED_TARGETS } else { MAX_FURTHER_TARGETS.min(further_left) };
        let asked = &steps[..steps.len().min(room)];
        if asked.is_empty() || !is_listed && callers.test_files() >= ENOUGH_TEST_FILES {
            break;
        }
        further_left -= if is_listed { 0 } else { asked.len() };
        let targets = Vec::from_iter(asked.iter().map(|it| Target::from(&it.definition)));
        let roles = [Role::Call, Role::Use, Role::Implementation];
        let mut found = project.links(&targets, &query.scopes, &roles, MAX_LINKS)?.into_iter();
        let is_out_of_time = found.len() < targets.len();
        let mut next = Vec::new();
        for step in &steps {
            let links = found.next();
            let is_whole = links
                .as_ref()
                .is_some_and(|it| it.unanalysed.is_empty() && it.links.len() < MAX_LINKS as usize);
            if is_listed && !is_whole {
                callers.incomplete.push(step.definition.qualified_name.clone());
            }
            next.extend(callers.add(step, level, links.map(|it| it.links).unwrap_or_default()));
        }
        next.sort_by(|a, b| b.is_sure.cmp(&a.is_sure).then(b.weight.total_cmp(&a.weight)));
        steps = next;
        if is_out_of_time {
            let skipped = steps.iter().filter(|_| level + 1 < listed_levels);
            callers.incomplete.extend(skipped.map(|it| it.definition.qualified_name.clone()));
            break;
        }
    }
    Ok(callers)
}

impl Callers {
    /// Records the lines that use `step`, and returns the definitions around them.
    fn add(&mut self, step: &Step, level: u32, mut links: Vec<Link>) -> Vec<Step> {
        links.retain(|link| {
            !matches!(link.tie, Tie::Other | Tie::Overriding)
                && link.confidence >= MIN_CONFIDENCE
                && (level == 0 || link.role != Role::Implementation)
        });
        // What is used from everywhere says little of any one place.
        let files = BTreeSet::from_iter(links.iter().map(|it| &it.path)).len();
        let spread = (files as f64).powf(0.3);
        let mut next = Vec::new();
        for link in links {
            let is_resolved = link.tie != Tie::Unresolved;
            let is_sure = step.is_sure && is_resolved;
            let weight = step.weight * if is_resolved { 1.0 } else { link.confidence } / spread;
            let is_in_test_case = link.is_test && is_named_as_test(&link.path);
            // One guess on the way is a lead, and two are noise.
            let leads_on = !is_in_test_case
                && link.role != Role::Implementation
                && (step.is_sure || is_resolved);
            if let Some(holder) = link.holder.as_ref().filter(|it| leads_on && has_name(it)) {
                let (definition, origin) = (holder.clone(), step.origin.clone());
                next.push(Step { definition, origin, is_sure, weight: weight * PER_CALL });
            }
            let (callee, origin) = (step.definition.name.clone(), step.origin.clone());
            self.lines.push(Caller { link, level, callee, origin, is_sure, weight });
        }
        next
    }

    fn test_files(&self) -> usize {
        let in_tests = self.lines.iter().filter(|it| it.is_sure && it.link.is_test);
        BTreeSet::from_iter(in_tests.map(|it| &it.link.path)).len()
    }
}

/// Whether other code can refer to it.
fn has_name(definition: &Definition) -> bool {
    !matches!(definition.kind, Kind::Test | Kind::Section | Kind::Module | Kind::Extension)
}
