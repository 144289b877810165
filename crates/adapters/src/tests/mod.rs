//! Every test goes through the module's three functions, on a real folder.

mod commands;
mod discovery;
mod installation;
mod limits;
#[cfg(unix)]
mod links;
mod manifests;
mod mutations;
mod reading;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Report, installed, validate, validate_installation};

const MANIFEST: &str = ".coding-agent/adapters/main/adapter.json";
const DECLARATION: &str = ".coding-agent/skills.json";

fn manifest() -> Value {
    let text = include_str!("../../../../tests/fixtures/project-adapters/adapter.json");
    serde_json::from_str(text).unwrap()
}

fn declaration() -> Value {
    let text = include_str!("../../../../tests/fixtures/project-adapters/skills.json");
    serde_json::from_str(text).unwrap()
}

/// Sets the value at a JSON pointer, which may name a new key.
fn with(mut document: Value, pointer: &str, value: impl Into<Value>) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match document.pointer_mut(parent).unwrap() {
        Value::Array(items) => items[key.parse::<usize>().unwrap()] = value.into(),
        object => object[key] = value.into(),
    }
    document
}

fn without(mut document: Value, pointer: &str) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    document.pointer_mut(parent).unwrap().as_object_mut().unwrap().shift_remove(key).unwrap();
    document
}

struct Project(tempfile::TempDir);

impl Project {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn valid() -> Self {
        let project = Self::empty();
        project.put(MANIFEST, &manifest()).put(DECLARATION, &declaration());
        project
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    /// The full path, with its parent made.
    fn place(&self, relative: &str) -> PathBuf {
        let path = self.root().join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.place(relative), content).unwrap();
        self
    }

    fn put(&self, relative: &str, document: &Value) -> &Self {
        self.write(relative, format!("{document:#}"))
    }

    fn folder(&self, relative: &str) -> &Self {
        fs::create_dir(self.place(relative)).unwrap();
        self
    }

    fn discovery(&self) -> Report {
        validate(self.root())
    }

    fn installation(&self) -> Report {
        validate_installation(self.root())
    }
}

fn check_bytes(manifest: impl AsRef<[u8]>) -> Report {
    Project::empty().write(MANIFEST, manifest).discovery()
}

fn check(manifest: &Value) -> Report {
    check_bytes(manifest.to_string())
}

fn codes(report: &Report) -> String {
    assert_eq!(report.ok, report.codes.is_empty());
    report.codes.join(" ")
}

/// The file and code of each problem.
fn faults(report: &Report) -> Vec<(&str, &str)> {
    report.problems.iter().map(|problem| (problem.file.as_str(), problem.code)).collect()
}
