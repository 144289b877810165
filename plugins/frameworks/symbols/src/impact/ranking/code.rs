//! What the code says: which tests changed, call the change, or import it.

use std::collections::BTreeMap;

use proagent_sdk::{Kind, Outline, Purpose, Role};

use super::names::subject;
use super::{Candidates, Evidence, Signal, either};
use crate::impact::callers::{Caller, Callers};
use crate::impact::change::Change;
use crate::impact::removed::Leftover;

pub fn add_changed(candidates: &mut Candidates, change: &Change) {
    for file in &change.files {
        let test = file.definitions.iter().find(|it| it.definition.is_test);
        if test.is_none() && !candidates.files.contains_key(&file.path) {
            continue;
        }
        let candidate = candidates.admit(&file.path);
        candidate.is_sure = true;
        candidate.has_tests |= file.purpose != Purpose::Test;
        let touched = test.or(file.definitions.first());
        let line = touched.map(|it| it.definition.signature_first).or(file.lines.first().copied());
        candidates.add(&file.path, Signal::Changed, Evidence::new(1.0, file.verb.into(), line));
    }
}

pub fn add_calls(candidates: &mut Candidates, callers: &Callers, leftovers: &[Leftover]) {
    let mut by_file: BTreeMap<&str, Vec<&Caller>> = BTreeMap::new();
    for caller in callers.lines.iter().filter(|it| it.link.is_test) {
        by_file.entry(&caller.link.path).or_default().push(caller);
    }
    for (path, mut lines) in by_file {
        lines.sort_by(|a, b| b.is_sure.cmp(&a.is_sure).then(b.weight.total_cmp(&a.weight)));
        // Each further line adds less, so that a long file does not win by its length.
        let shares = (1..).zip(&lines).map(|(nth, it)| 0.7 * it.weight / f64::from(nth).powf(1.5));
        let best = lines[0];
        let is_inline = !candidates.files.contains_key(path);
        let candidate = candidates.admit(path);
        candidate.is_sure |= best.is_sure;
        candidate.has_tests |= is_inline && super::names::may_be_code(path);
        let evidence =
            Evidence::new(shares.fold(0.0, either), describe(best), Some(best.link.line));
        candidates.add(path, Signal::Calls, evidence);
    }
    for leftover in leftovers {
        let strength = if leftover.has_namesake { 0.3 } else { 1.0 };
        for link in leftover.uses.iter().flatten().filter(|it| it.is_test) {
            let verb = if leftover.has_namesake { "may use" } else { "still uses" };
            let reason = format!("{verb} removed {}", leftover.name);
            candidates.admit(&link.path);
            candidates.add(
                &link.path,
                Signal::RemovedName,
                Evidence::new(strength, reason, Some(link.line)),
            );
        }
    }
}

fn describe(caller: &Caller) -> String {
    let Caller { callee, origin, .. } = caller;
    match (caller.level, caller.is_sure) {
        (0, true) if caller.link.role == Role::Call => format!("calls {callee}"),
        (0, true) => format!("uses {callee}"),
        (0, false) => format!("may use {callee}"),
        (_, true) => format!("reaches {origin} through {callee}"),
        (_, false) => format!("may reach {origin} through {callee}"),
    }
}

/// Adds what only parsing a candidate tells.
pub fn add_outline(candidates: &mut Candidates, change: &Change, outline: &Outline) {
    let is_test_case = |it: &proagent_sdk::Definition| {
        it.kind == Kind::Test || it.kind == Kind::Function && it.name.starts_with("test_")
    };
    candidates.admit(&outline.path).has_tests |= outline.definitions.iter().any(is_test_case);
    let sources = change.paths.iter().filter(|it| it.1 != Purpose::Test && it.0 != outline.path);
    for (path, _) in sources.take(super::names::MAX_SUBJECTS) {
        let module = subject(path);
        let imports_it = |it: &&proagent_sdk::Import| {
            let mut last_pieces = it.module.rsplit(['/', '.', ':']).take(2);
            let is_named = last_pieces.any(|piece| piece == module)
                || it.names.iter().any(|name| name == module);
            is_named && may_lead_to(&outline.path, &it.module, path)
        };
        if let Some(import) = outline.imports.iter().find(imports_it) {
            let evidence = Evidence::new(1.0, format!("imports {module}"), Some(import.line));
            candidates.add(&outline.path, Signal::Imports, evidence);
        }
    }
}

/// False for a relative import that leads from the file `from` into another folder than that of `path`.
fn may_lead_to(from: &str, written: &str, path: &str) -> bool {
    if !written.starts_with("./") && !written.starts_with("../") {
        return true;
    }
    let mut folder = Vec::from_iter(from.split('/'));
    folder.pop();
    for step in written.rsplit_once('/').map_or("", |it| it.0).split('/') {
        match step {
            "." => {}
            ".." => _ = folder.pop(),
            _ => folder.push(step),
        }
    }
    // An import of a folder names its entry, which is one further down.
    let own = Vec::from_iter(path.split('/'));
    own.starts_with(&folder) && own.len() <= folder.len() + 2
}
