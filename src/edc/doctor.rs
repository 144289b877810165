//! Strict validation, where routing is lenient.

use std::collections::{BTreeMap, BTreeSet};

use proagent_edc::{Classifier, Manifest, State};
use serde::Serialize;
use serde_json::Value;

use super::{Docs, check_index};

/// The JSON of `proagent edc doctor`.
#[derive(Serialize)]
pub struct Checkup {
    pub ok: bool,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
pub struct Problem {
    pub code: &'static str,
    pub message: String,
}

/// What a field must be: in words, and as a test.
type Shape = (&'static str, fn(&Value) -> bool);

const TEXT: Shape = ("text", |it| it.as_str().is_some_and(|text| !text.is_empty()));
const TEXTS: Shape =
    ("a list of text", |it| it.as_array().is_some_and(|all| all.iter().all(TEXT.1)));
const INTEGER: Shape = ("an integer", |it| it.as_f64().is_some_and(|number| number.fract() == 0.0));
const KEBAB: Shape = ("a kebab-case name", |it| {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    it.as_str().is_some_and(|name| name.split('-').all(is_word))
});

const FIELDS: [(&str, Shape); 13] = [
    ("schemaVersion", ("2", |it| it.as_f64() == Some(2.0))),
    (
        "edcVersion",
        ("a version such as 2.0.0", |it| {
            let release =
                it.as_str().and_then(|it| it.split(['-', '+']).next()).unwrap_or_default();
            release.split('.').map(|number| number.parse::<u64>().is_ok()).eq([true; 3])
        }),
    ),
    (
        "generatedAt",
        ("a UTC time such as 2026-01-31T12:00:00Z", |it| {
            let is_utc = |time: &&str| time.ends_with('Z') || time.ends_with("+00:00");
            it.as_str().filter(is_utc).is_some_and(|time| time.parse::<jiff::Timestamp>().is_ok())
        }),
    ),
    (
        "sourceCommit",
        ("40 hex digits", |it| {
            it.as_str()
                .is_some_and(|id| id.len() == 40 && id.bytes().all(|it| it.is_ascii_hexdigit()))
        }),
    ),
    ("repoContextFile", TEXT),
    ("reports.issues", TEXT),
    ("reports.complexity", TEXT),
    ("build.buildInfoFile", TEXT),
    ("policy.defaultMode", ("`advisory` or `inject`", |it| it == "advisory" || it == "inject")),
    (
        "policy.unmatchedPathPolicy",
        ("`warn-allow`, `allow` or `fail`", |it| {
            it == "warn-allow" || it == "allow" || it == "fail"
        }),
    ),
    ("modules", ("a list of at least one module", |it| it.get(0).is_some())),
    ("unmapped.allowedGlobs", TEXTS),
    ("coverage", ("an object", Value::is_object)),
];

const MODULE_FIELDS: [(&str, Shape); 5] = [
    ("name", KEBAB),
    ("doc", TEXT),
    ("summary", TEXT),
    ("priority", INTEGER),
    (
        "match",
        ("lists of `exactFiles`, `prefixes` or `globs`, not all empty", |it| {
            let lists =
                || ["exactFiles", "prefixes", "globs"].into_iter().filter_map(|key| it.get(key));
            lists().all(TEXTS.1) && lists().any(|list| list.get(0).is_some())
        }),
    ),
];

const CONTEXTLESS_FIELDS: [(&str, Shape); 4] = [
    ("id", KEBAB),
    ("globs", ("a list of at least one pattern", |it| TEXTS.1(it) && it.get(0).is_some())),
    ("reason", TEXT),
    (
        "reviewPolicy",
        ("`account-only`, `promotion-check` or `no-context-review`", |it| {
            it == "account-only" || it == "promotion-check" || it == "no-context-review"
        }),
    ),
];

#[derive(Default)]
struct Problems(Vec<Problem>);

/// Any `ignored` patterns stand in for `.edcignore`.
pub fn doctor(docs: &Docs, ignored: &[String]) -> Checkup {
    let mut problems = Problems::default();
    problems.note("entry-file", docs.entry_file());
    problems.note("index", docs.index().and_then(|index| check_index(&index)));
    if let Some(manifest) = problems.note("manifest", docs.manifest()) {
        problems.check_fields(&manifest.json);
        problems.check_modules(docs, &manifest);
        let ignored = if ignored.is_empty() { docs.ignore_patterns() } else { Ok(ignored.into()) };
        let ignored = problems.note("ignore-file", ignored).unwrap_or_default();
        if let Some(classifier) =
            problems.note("invalid-glob", Classifier::new(&manifest, &ignored))
        {
            problems.check_coverage(docs, &classifier);
        }
    }
    Checkup { ok: problems.0.is_empty(), problems: problems.0 }
}

impl Problems {
    fn add(&mut self, code: &'static str, message: String) {
        self.0.push(Problem { code, message });
    }

    fn note<T>(&mut self, code: &'static str, outcome: Result<T, String>) -> Option<T> {
        outcome.map_err(|message| self.add(code, message)).ok()
    }

    fn check_fields(&mut self, json: &Value) {
        self.check_shapes("", json, &FIELDS);
        if json.get("contextless").is_some() {
            self.check_shapes("", json, &[("contextless.entries", ("a list", Value::is_array))]);
        }
        for (list, fields) in
            [("modules", &MODULE_FIELDS[..]), ("contextless.entries", &CONTEXTLESS_FIELDS)]
        {
            for (index, item) in field(json, list).as_array().into_iter().flatten().enumerate() {
                self.check_shapes(&format!("{list}[{index}]."), item, fields);
            }
        }
    }

    fn check_shapes(&mut self, place: &str, json: &Value, fields: &[(&str, Shape)]) {
        for (name, (wanted, fits)) in fields {
            if field(json, name).is_null() {
                self.add(
                    "missing-field",
                    format!("`{place}{name}` is missing; it must be {wanted}"),
                );
            } else if !fits(field(json, name)) {
                self.add("invalid-field", format!("`{place}{name}` must be {wanted}"));
            }
        }
    }

    fn check_modules(&mut self, docs: &Docs, manifest: &Manifest) {
        let mut names = BTreeSet::new();
        for module in &manifest.modules {
            self.note("missing-doc", docs.module_doc(module));
            if !names.insert(&module.name) {
                self.add("duplicate-module", format!("two modules are named `{}`", module.name));
            }
        }
        let mut owners = BTreeMap::new();
        for module in &manifest.modules {
            for file in module.exact_files() {
                let name = &module.name;
                let first = *owners.entry(file).or_insert(&module.name);
                if first != name {
                    let message = format!("modules `{first}` and `{name}` both list `{file}`");
                    self.add("duplicate-exact-file", message);
                }
            }
        }
    }

    fn check_coverage(&mut self, docs: &Docs, classifier: &Classifier) {
        let unknown = || "the tracked files are unknown: this is not a git work tree".into();
        for path in self.note("git", tracked_paths(docs).ok_or_else(unknown)).unwrap_or_default() {
            match classifier.classify(&path) {
                State::Ambiguous(rivals) => {
                    self.add("ambiguous-path", format!("`{path}` is claimed by {rivals}"));
                }
                State::Uncovered => self.add(
                    "uncovered-path",
                    format!("`{path}` is in no module and no contextless entry"),
                ),
                _ => {}
            }
        }
    }
}

fn field<'a>(json: &'a Value, dotted: &str) -> &'a Value {
    dotted.split('.').fold(json, |value, key| &value[key])
}

fn tracked_paths(docs: &Docs) -> Option<BTreeSet<String>> {
    let repository = docs.repository()?;
    let below = docs.root.strip_prefix(repository.workdir()?).ok()?;
    let prefix: String = below.iter().map(|name| format!("{}/", name.display())).collect();
    let index = repository.index_or_empty().ok()?;
    let paths = index.entries().iter().map(|entry| entry.path(&index).to_string());
    Some(paths.filter_map(|path| path.strip_prefix(&prefix).map(String::from)).collect())
}
