use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::json;

use super::*;
use crate::discovery::{MAX_ENTRIES, MAX_TOTAL_PROBLEMS};
use crate::document::MAX_BYTES;
use crate::json::{MAX_DEPTH, MAX_VALUES, items, parse};
use crate::problems::MAX_LISTED;

const EXCEEDED: (&str, &str) = (".coding-agent/adapters", "adapter-limit-exceeded");

fn padded_to(size: u64) -> Vec<u8> {
    let mut bytes = manifest().to_string().into_bytes();
    bytes.resize(size as usize, b' ');
    bytes
}

fn copies(count: usize, content: impl AsRef<[u8]>) -> Report {
    let project = Project::empty();
    for number in 0..count {
        project.write(&format!(".coding-agent/adapters/{number}/adapter.json"), &content);
    }
    project.discovery()
}

#[test]
fn the_size_limit_is_exact() {
    assert_eq!(codes(&check_bytes(padded_to(MAX_BYTES))), "");
    assert_eq!(codes(&check_bytes(padded_to(MAX_BYTES + 1))), "manifest-too-large");
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |depth: usize| check_bytes("[".repeat(depth) + &"]".repeat(depth));
    assert!(nested(MAX_DEPTH).codes.contains(&"schema-validation"));
    assert_eq!(codes(&nested(MAX_DEPTH + 1)), "manifest-too-complex");
    assert_eq!(codes(&nested(100_000)), "manifest-too-complex");
    let objects = "{\"a\":".repeat(40_000) + "1" + &"}".repeat(40_000);
    assert_eq!(codes(&check_bytes(objects)), "manifest-too-complex");
}

#[test]
fn a_manifest_inside_a_string_is_refused() {
    let quoted = Value::from(manifest().to_string());
    for key in ["$serde_json::private::RawValue", r"\u0024serde_json::private::RawValu\u0065"] {
        assert_eq!(codes(&check_bytes(format!("{{\"{key}\": {quoted}}}"))), "malformed-json");
    }
}

#[test]
fn a_long_list_is_accepted_up_to_the_limit_on_values() {
    let listing = |count: usize| {
        let paths = Value::from_iter((0..count).map(|number| format!("p{number}")));
        check(&with(manifest(), "/extensions/ignoredPaths", paths))
    };
    assert_eq!(codes(&listing(MAX_VALUES - 100)), "");
    assert_eq!(codes(&listing(MAX_VALUES)), "manifest-too-complex");
}

#[test]
fn integers_that_are_one_double_have_a_hash_each() {
    // With one hash for all, the check for repeated entries would compare each with every other.
    let list = json!(Vec::from_iter(u64::MAX - 999..=u64::MAX)).to_string();
    let list = parse(&list).ok().unwrap();
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let hashes: HashSet<u64> = items(&list).iter().map(|it| hasher.hash_one(it)).collect();
    assert_eq!(hashes.len(), 1000);
}

#[test]
fn thousands_of_faults_give_a_short_list_with_every_code() {
    let flooded = with(manifest(), "/extensions/safeReadPaths", Value::from_iter(0..3000));
    let report = check(&with(flooded, "/extensions/requiredEvidence/0", " "));
    assert_eq!(codes(&report), "required-evidence schema-validation unsafe-path");
    assert_eq!(report.problems.len(), MAX_LISTED + 1);
    let last = &report.problems[MAX_LISTED].message;
    assert!(last.ends_with("(not listed: 5970 more problems in this file)"), "{last}");
}

#[test]
fn a_crowded_container_is_refused_whole() {
    assert_eq!(copies(MAX_ENTRIES, manifest().to_string()).accepted, MAX_ENTRIES);
    let report = copies(MAX_ENTRIES + 1, manifest().to_string());
    assert_eq!((faults(&report), report.accepted), (vec![EXCEEDED], 0));
}

#[test]
fn the_scan_stops_after_too_many_bytes_or_problems() {
    let report = copies(10, padded_to(MAX_BYTES));
    assert_eq!((faults(&report), report.accepted), (vec![EXCEEDED], 8));
    let report = copies(MAX_ENTRIES, "{}");
    assert_eq!(faults(&report).last(), Some(&EXCEEDED));
    assert!(report.problems.len() <= MAX_TOTAL_PROBLEMS + MAX_LISTED);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_opened() {
    let cases = [
        (MANIFEST, "manifest-not-regular-file"),
        (".coding-agent/adapters/main", "unexpected-adapter-entry"),
        (".coding-agent/adapters", "adapter-container-not-directory"),
        (DECLARATION, "declaration-not-regular-file"),
    ];
    for (pipe, code) in cases {
        let project = Project::empty();
        let made = std::process::Command::new("mkfifo").arg(project.place(pipe)).status();
        assert!(made.unwrap().success());
        let report = if pipe == DECLARATION { project.installation() } else { project.discovery() };
        assert_eq!(faults(&report), [(pipe, code)]);
    }
}

/// Permissions would not stop a test that runs as root, but the length of a name does.
#[cfg(unix)]
#[test]
fn what_the_system_refuses_to_look_at_is_reported() {
    let project = Project::empty();
    let root = project.root().join("n".repeat(300));
    assert_eq!(codes(&validate(&root)), "unreadable-path");
    assert_eq!(codes(&installed(&root).unwrap_err()), "unreadable-path");
}
