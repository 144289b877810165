//! What a file is for. A task is usually about the source, though its tests, docs and copies
//! repeat the same words.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::words::{each_word, parts};
use crate::outline;
use crate::paths::{self, is_prose};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileKind {
    Source,
    /// Source that only passes on names defined elsewhere.
    Exports,
    Test,
    Example,
    Prose,
    /// Release notes, which mention everything once.
    Changes,
    /// Settings, markup, translations and tables.
    Data,
    /// Made by a tool, or copied in from another project.
    Generated,
}

const DATA: &[&str] = &[
    "cfg",
    "csv",
    "dts",
    "dtsi",
    "htm",
    "html",
    "ini",
    "json",
    "jsonl",
    "mod",
    "po",
    "pot",
    "properties",
    "svg",
    "toml",
    "tsv",
    "xlf",
    "xml",
    "yaml",
    "yml",
];

const GENERATED_ENDINGS: &[&str] = &[
    "-lock.json",
    "-lock.yaml",
    ".bundle.js",
    ".g.dart",
    ".lock",
    ".log",
    ".map",
    ".min.css",
    ".min.js",
    ".pb.cc",
    ".pb.go",
    ".pb.h",
    ".snap",
    "_pb2.py",
    "go.sum",
];

const GENERATED_FOLDERS: &[&str] = &[
    "_vendor",
    "externals",
    "generated",
    "node_modules",
    "site-packages",
    "third_party",
    "thirdparty",
    "vendor",
    "vendored",
];

/// What a bundler writes into `dist`. In other languages that is an ordinary name for a module.
const BUNDLED: &[&str] = &["cjs", "css", "cts", "html", "js", "json", "mjs", "mts", "svg", "ts"];

const GENERATED_MARKS: &[&str] = &["@generated", "do not edit"];

/// The words that may come before `generated` in a comment that says so of its own file.
const GENERATED_LEAD_INS: &[&str] = &[
    "a",
    "an",
    "auto",
    "automatically",
    "been",
    "code",
    "file",
    "has",
    "is",
    "machine",
    "note",
    "source",
    "the",
    "this",
    "warning",
    "was",
];

/// The languages in which `a.test` and `a.spec` are what test runners look for.
const SCRIPTS: &[&str] = &["cjs", "coffee", "cts", "js", "jsx", "mjs", "mts", "ts", "tsx"];

/// The languages in which a `spec` folder is as likely to hold a specification as tests.
const SPECIFYING: &[&str] =
    &["c", "cc", "cpp", "cs", "go", "h", "hpp", "java", "kt", "proto", "py", "rs", "swift"];

/// A line that declares a test, or brings in a library for writing one.
static TEST_CASE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?mx-u) ^[\ \t]* (
        (RSpec\.)? (describe|context|it|test|scenario|feature) (\.\w+)? [\ (]+ ["'`]
        | (RSpec\.)? describe [\ (] [A-Z]
        | (async\ )? (def|func|fn|function) \ [tT]est
        | @Test | \#\[(\w+::)?test | \[(Fact|Test|Theory) | TEST\w*\(
        | (import|from|using) \ [\w.\ ]* \b
          (?i: hspec|junit|kotest|munit|nunit|pytest|quick|scalatest|specs2|spock|unittest|xunit) \b
    )"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// What a test's helpers have, even if they declare no test.
const TESTING_WORDS: &[&str] = &["assert", "expect", "fail", "fake", "fixture", "mock", "stub"];

const TEST_FOLDERS: &[&str] = &[
    "__mocks__",
    "__tests__",
    "e2e",
    "fixtures",
    "selftests",
    "test",
    "test-data",
    "test_data",
    "testdata",
    "testing",
    "tests",
];

const EXAMPLE_FOLDERS: &[&str] = &[
    "bench",
    "benches",
    "benchmarks",
    "demo",
    "demos",
    "example",
    "examples",
    "playground",
    "samples",
];

const DOC_FOLDERS: &[&str] = &["doc", "docs", "documentation"];

const CHANGE_NAMES: &[&str] = &[
    "changelog",
    "changelogs",
    "changes",
    "history",
    "news",
    "release-notes",
    "releases",
    "whats-new",
    "whats_new",
];

/// People do not write lines this long on average; minifiers do.
const MINIFIED_LINE_BYTES: usize = 500;

impl FileKind {
    pub fn of(path: &str, text: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (folders, name) = paths::split(&lower);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_in = |names: &[&str]| {
            before_packages(folders).split('/').any(|folder| names.contains(&folder))
        };
        let is_prose = is_prose(path);

        if GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || is_in(GENERATED_FOLDERS)
            || BUNDLED.contains(&extension) && is_in_build_output(folders)
            || lower.starts_with("deps/")
            || folders.ends_with(".egg-info")
            || name == "pkg-info"
            || !is_prose && extension != "ipynb" && looks_generated(text)
        {
            Self::Generated
        } else if is_prose && (CHANGE_NAMES.contains(&stem) || is_in(CHANGE_NAMES)) {
            Self::Changes
        } else if is_in(TEST_FOLDERS)
            || is_test_source_set(&path[..folders.len()])
            || is_in(&["spec"])
                && !is_prose
                && (!SPECIFYING.contains(&extension) || TEST_CASE.is_match(text.as_bytes()))
            || is_named_test(&path[path.len() - name.len()..][..stem.len()], extension, text)
        {
            Self::Test
        } else if is_prose {
            Self::Prose
        } else if is_in(EXAMPLE_FOLDERS) || is_in(DOC_FOLDERS) {
            Self::Example
        } else if DATA.contains(&extension) {
            Self::Data
        } else if matches!(stem, "__init__" | "index" | "lib" | "mod") && only_exports(text) {
            Self::Exports
        } else {
            Self::Source
        }
    }

    /// The kind of a file in a dependency that was asked for. It is not ranked down for being one, or
    /// for being built, but its tests are still tests.
    pub fn of_dependency(path: &str, text: &str) -> Self {
        let is_own = |step: &&str| !GENERATED_FOLDERS.contains(step);
        let mut steps =
            Vec::from_iter(path.rsplit('/').take_while(is_own).filter(|it| *it != "dist"));
        // The last is the package, whose name says nothing of the file.
        steps.truncate(steps.len().max(2) - 1);
        steps.reverse();
        Self::of(&steps.join("/"), text)
    }

    /// Where files of this kind stand in a list: the lower, the earlier.
    pub fn order(self) -> u8 {
        match self {
            Self::Source | Self::Exports => 0,
            Self::Example => 1,
            Self::Data => 2,
            Self::Test => 3,
            Self::Prose => 4,
            Self::Changes => 5,
            Self::Generated => 6,
        }
    }

    /// The kind that a word in a task asks for.
    pub fn named_by(word: &str) -> Option<Self> {
        Some(match word {
            "test" | "tests" | "tested" => Self::Test,
            "example" | "examples" | "benchmark" | "benchmarks" => Self::Example,
            "docs" | "documentation" | "documented" | "guide" | "readme" | "tutorial" => {
                Self::Prose
            }
            "changelog" | "release" => Self::Changes,
            "config" | "json" | "toml" | "translation" | "workflow" | "yaml" => Self::Data,
            _ => return None,
        })
    }
}

/// The folders above any that spell a JVM package. `com/example` says nothing of what a file is for.
fn before_packages(folders: &str) -> &str {
    let ends_source_set = |(at, _): &(usize, &str)| {
        let rest = &folders[at + 1..];
        let is_root =
            ["java/", "kotlin/", "scala/", "groovy/"].iter().any(|it| rest.starts_with(it));
        is_root && folders[..*at].rsplit('/').take(2).any(|folder| folder == "src")
    };
    folders.match_indices('/').find(ends_source_set).map_or(folders, |(at, _)| &folders[..at])
}

/// Whether there is a `dist` folder that is not part of some source tree.
fn is_in_build_output(folders: &str) -> bool {
    folders.split('/').take_while(|folder| *folder != "src").any(|folder| folder == "dist")
}

/// Whether a folder is a Gradle source set of tests, such as `src/jvmTest`.
fn is_test_source_set(folders: &str) -> bool {
    let sets = folders.split('/').zip(folders.split('/').skip(1));
    sets.into_iter().any(|(parent, set)| parent == "src" && set.ends_with("Test"))
}

/// `test_a`, `a_test`, `a.spec` and `ATests`, but not `latest`. Source has such names too, as
/// `SpeedTest` and `tensor_spec` do, so the text must agree unless a test runner goes by the name.
fn is_named_test(stem: &str, extension: &str, text: &str) -> bool {
    let mut words = Vec::new();
    each_word(stem, |word| words.extend(parts(word).map(str::to_ascii_lowercase)));
    let (first, last) = match &words[..] {
        [only] => return matches!(only.as_str(), "tests" | "conftest"),
        [first, .., last] => (first.as_str(), last.as_str()),
        [] => return false,
    };
    let is_reserved = match extension {
        "go" => stem.ends_with("_test"),
        _ => SCRIPTS.contains(&extension) && (stem.ends_with(".test") || stem.ends_with(".spec")),
    };
    if is_reserved || stem.starts_with("test_") {
        true
    } else if first == "test" || matches!(last, "test" | "tests") {
        let lower = text.to_ascii_lowercase();
        text.is_empty()
            || DATA.contains(&extension)
            || TESTING_WORDS.iter().any(|word| lower.contains(word))
            || TEST_CASE.is_match(text.as_bytes())
    } else {
        last == "spec" && TEST_CASE.is_match(text.as_bytes())
    }
}

fn looks_generated(text: &str) -> bool {
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
    let head = text[..text.floor_char_boundary(500)].to_ascii_lowercase();
    let is_comment = |line: &&str| line.trim_start().starts_with(['#', '/', '*', '<', '-', ';']);
    text.len() / lines > MINIFIED_LINE_BYTES
        || head.lines().take(5).filter(is_comment).any(says_generated)
}

/// `Code generated by protoc`, but not `Checks the ids generated by the server`.
fn says_generated(comment: &str) -> bool {
    let is_about_itself = |(before, after): (&str, &str)| {
        let mut words = before.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
        let is_by_tool = before.contains("auto") || after.starts_with(" by");
        is_by_tool
            && (before.contains("this file") || words.all(|it| GENERATED_LEAD_INS.contains(&it)))
    };
    GENERATED_MARKS.iter().any(|mark| comment.contains(mark))
        || comment.split_once("generated").is_some_and(is_about_itself)
}

fn only_exports(text: &str) -> bool {
    let starts_body =
        |line: &str| outline::definition(line).is_some() && line.ends_with(['{', ':', '(']);
    !text.lines().any(starts_body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_follow_common_conventions() {
        let cases = [
            ("src/latest.rs", "", FileKind::Source),
            ("pkg/server_test.go", "", FileKind::Test),
            ("src/ParserTests.cs", "", FileKind::Test),
            ("web/app.spec.ts", "", FileKind::Test),
            ("app/src/main/java/com/example/A.java", "", FileKind::Source),
            ("app/src/test/java/com/example/A.java", "", FileKind::Test),
            ("app/src/jvmTest/kotlin/a/A.kt", "", FileKind::Test),
            ("README", "", FileKind::Prose),
            ("CHANGELOG.md", "", FileKind::Changes),
            ("api/api.go", "// Code generated by protoc. DO NOT EDIT.", FileKind::Generated),
            ("static/app.js", &"a=1;".repeat(200), FileKind::Generated),
            ("pkg/__init__.py", "from .a import b", FileKind::Exports),
            ("pkg/__init__.py", "def b():", FileKind::Source),
        ];
        for (path, text, kind) in cases {
            assert_eq!(FileKind::of(path, text), kind, "{path}");
        }
    }

    #[test]
    fn a_name_that_source_can_have_too_needs_the_text_to_agree() {
        let cases = [
            ("ml/tensor_spec.py", "class TensorSpec:\n    assert shape", FileKind::Source),
            ("ml/tensor_spec.py", "def test_shape():", FileKind::Test),
            ("src/main/java/a/OciSpec.java", "class OciSpec {}", FileKind::Source),
            ("core/ListSpec.scala", "import org.scalatest.flatspec._", FileKind::Test),
            ("lib/gem_spec.rb", "class GemSpec\nend", FileKind::Source),
            ("lib/cart_spec.rb", "RSpec.describe Cart do", FileKind::Test),
            ("lua/cart_spec.lua", "describe('cart', function()", FileKind::Test),
            ("api/openapi.spec.yaml", "paths: {}", FileKind::Data),
            ("pkg/spec/mounts.go", "package spec", FileKind::Source),
            ("spec/format.md", "# Format", FileKind::Prose),
            ("spec/support/login.rb", "module Login", FileKind::Test),
            ("app/SpeedTest.kt", "class SpeedTest", FileKind::Source),
            ("app/CartTest.kt", "  @Test\n  fun adds() {}", FileKind::Test),
            ("app/UserTests.cs", "Assert.True(a);", FileKind::Test),
            ("growth/ab_test.py", "def pick_variant():", FileKind::Source),
            ("app/test_helpers.py", "def log_in():", FileKind::Test),
            ("pkg/export_test.go", "package pkg", FileKind::Test),
            ("xtask/src/dist/npm.rs", "fn pack() {}", FileKind::Source),
            ("stats/dist/normal.py", "def pdf():", FileKind::Source),
            ("src/dist/normal.ts", "export const a = 1", FileKind::Source),
            ("packages/ui/dist/src/index.js", "export const a = 1", FileKind::Generated),
            ("ids.rs", "//! Checks the ids generated by the server.", FileKind::Source),
            ("ids.py", "# Helpers for auto-generated keys", FileKind::Source),
            ("0001_initial.py", "# Generated by Django 5.0", FileKind::Generated),
            ("Form.cs", "// <auto-generated />", FileKind::Generated),
            ("table.c", "/* This file was automatically generated. */", FileKind::Generated),
        ];
        for (path, text, kind) in cases {
            assert_eq!(FileKind::of(path, text), kind, "{path}: {text}");
        }
    }
}
