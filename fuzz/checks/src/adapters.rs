//! Project adapters: their JSON, versions, commands and whole files.

use proagent_adapters::commands::Command;
use proagent_adapters::json::{self, Failure, MAX_DEPTH};
use proagent_adapters::{installed, validate, version};
use serde_json::Value;

use crate::{Check, Scratch};

const VALID_MANIFEST: &str = include_str!("../../../tests/fixtures/project-adapters/adapter.json");

pub const MANIFEST: Check = Check { run: manifest, seeds: &[VALID_MANIFEST] };

pub const DECLARATION: Check = Check {
    run: declaration,
    seeds: &[include_str!("../../../tests/fixtures/project-adapters/skills.json")],
};

pub const JSON: Check = Check {
    run: bounded_json,
    seeds: &[r#"{"a": [1, -2.5e3, true, null, {"b": "\u00e9\n"}], "a": [[[]]]}"#],
};

pub const VERSIONS: Check = Check { run: versions, seeds: &["0.2.10 0.10.3", ">=0.2.0 <1.0.0"] };

pub const COMMAND: Check = Check {
    run: command,
    seeds: &[
        "git status && rg 'a;b\\'' <folder> | head",
        "curl http://localhost:<port>/health; npm run test\nfind . -maxdepth 2",
    ],
};

/// A manifest is accepted or refused with a reason. An accepted one names no path outside the
/// project, and no message repeats a refused one's text.
fn manifest(data: &[u8]) {
    let scratch = Scratch::with_file(".coding-agent/adapters/a/adapter.json", data);
    let report = validate(&scratch.root);
    assert_eq!(report.accepted + report.rejected, 1);
    assert_eq!(report.accepted == 1, report.problems.is_empty());
    for adapter in &report.adapters {
        for path in adapter.safe_read_paths.iter().chain(&adapter.ignored_paths) {
            assert!(!path.starts_with('/') && path.split(['/', '\\']).all(|name| name != ".."));
        }
    }
    // All of our own wording is printable ASCII.
    for problem in &report.problems {
        assert!(problem.message.bytes().all(|byte| matches!(byte, b' '..=b'~')), "{problem:?}");
    }
}

/// A declaration either installs the adapter or is refused with a reason. It is never overlooked,
/// which would lift the adapter's limits.
fn declaration(data: &[u8]) {
    let scratch = Scratch::with_file(".coding-agent/skills.json", data);
    scratch.write(".coding-agent/adapters/a/adapter.json", VALID_MANIFEST.as_bytes());
    match installed(&scratch.root) {
        Ok(adapters) => assert_eq!(adapters.map(|it| it.len()), Some(1)),
        Err(report) => assert!(!report.ok && !report.problems.is_empty()),
    }
}

/// Within its limits the parser agrees with serde_json.
fn bounded_json(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    // serde_json gives keys with this prefix a meaning of its own.
    if text.contains("$serde_json") {
        return;
    }
    let expected = serde_json::from_str::<Value>(&text).ok();
    match json::parse(&text) {
        Ok(value) => assert_eq!(Some(value), expected),
        Err(Failure::Malformed { .. }) => assert_eq!(expected, None),
        Err(Failure::TooComplex) => assert!(text.matches(['[', '{', ',']).count() >= MAX_DEPTH),
    }
}

/// Versions sort as their numbers do, and pins follow that order.
fn versions(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    if version::parse_pin(&text).is_some() {
        assert!((1..=4).contains(&text.split_whitespace().count()));
    }
    let Some((left, right)) = text.split_once(' ') else { return };
    let (Some(a), Some(b)) = (version::parse(left), version::parse(right)) else { return };
    let numbers =
        |text: &str| text.split('.').map(|it| it.parse().ok()).collect::<Option<Vec<u128>>>();
    if let (Some(left), Some(right)) = (numbers(left), numbers(right)) {
        assert_eq!(a.cmp(&b), left.cmp(&right));
    }
    assert_eq!(version::parse_pin(left).unwrap().matches(&b), a == b);
    assert_eq!(version::parse_pin(&format!(">=0.0.0 <{left}")).unwrap().matches(&b), b < a);
}

/// No text before or after a forbidden command gets it past the policy.
fn command(data: &[u8]) {
    let line = String::from_utf8_lossy(data);
    let command = Command::parse(&line);
    if command.complaint().is_none() {
        assert!(!command.program().is_empty() && !line.contains('`') && !line.contains("$("));
    }
    for chained in [format!("{line}; rm x"), format!("git push && {line}")] {
        assert!(Command::parse(&chained).complaint().is_some(), "{chained}");
    }
}
