//! Runs each language over its files in `samples/`.
//!
//! Beside each sample is a `.expected` file with all that should be found in it. To add a case,
//! edit or add a sample, run the tests with `UPDATE_EXPECTED=1`, and read the difference. For a sample
//! called `names`, the file holds what is stated about its names.

mod statements;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use bundled::*;
use proagent_language::{Expression, Info, Language, Parsed, Result, Span, UNKNOWN};

/// A quarter of what a component has.
const STACK_BYTES: usize = 256 << 10;

type Parse = fn(&str, &str) -> Result<Parsed>;

fn languages() -> Vec<(Info, Parse)> {
    fn entry<L: Language>() -> (Info, Parse) {
        (L::describe(), L::parse)
    }
    vec![
        entry::<C>(),
        entry::<Cpp>(),
        entry::<CSharp>(),
        entry::<Dart>(),
        entry::<Elixir>(),
        entry::<Go>(),
        entry::<GraphQl>(),
        entry::<Hcl>(),
        entry::<Java>(),
        entry::<JavaScript>(),
        entry::<Json>(),
        entry::<Kotlin>(),
        entry::<Lua>(),
        entry::<ObjectiveC>(),
        entry::<Php>(),
        entry::<Proto>(),
        entry::<Python>(),
        entry::<Ruby>(),
        entry::<Rust>(),
        entry::<Scala>(),
        entry::<Shell>(),
        entry::<Sql>(),
        entry::<Swift>(),
        entry::<Toml>(),
        entry::<Tsx>(),
        entry::<TypeScript>(),
        entry::<Yaml>(),
    ]
}

/// The paths and texts of a language's samples. Every language must have one.
fn samples(info: &Info) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let samples: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| info.extensions.iter().any(|it| path.extension().unwrap() == it.as_str()))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect();
    assert!(!samples.is_empty(), "{} has no sample", info.name);
    samples
}

#[test]
fn each_sample_yields_what_is_expected() {
    for (info, parse) in languages() {
        for (path, text) in samples(&info) {
            let parsed = parse(&text, path.extension().unwrap().to_str().unwrap()).unwrap();
            let found = match &parsed.statements {
                Some(stated) if path.file_stem().unwrap() == "names" => {
                    statements::report(stated, &text)
                }
                _ => report(parsed, &text),
            };
            let expected = path.with_added_extension("expected");
            if env::var_os("UPDATE_EXPECTED").is_some() {
                fs::write(&expected, &found).unwrap();
            }
            assert!(found == fs::read_to_string(expected).unwrap(), "{path:?} yields:\n{found}");
        }
    }
}

#[test]
fn a_file_full_of_errors_keeps_the_definitions_before_them() {
    for (info, parse) in languages() {
        for (path, text) in samples(&info) {
            let broken = format!("{text}\n{}/* '", ") ] } = ( , é {{ @ ; ".repeat(20));
            let (before, after) = (parse(&text, "").unwrap(), parse(&broken, "").unwrap());
            assert!(!after.errors.is_empty(), "{path:?}");
            let names: Vec<_> = after.definitions.iter().map(|it| it.name).collect();
            assert!(before.definitions.iter().all(|it| names.contains(&it.name)), "{path:?}");
        }
    }
}

#[test]
fn spans_fit_the_text_however_it_is_cut() {
    for (info, parse) in languages() {
        for (_, text) in samples(&info) {
            for (at, _) in text.char_indices().step_by(23) {
                let (head, tail) = text.split_at(at);
                for damaged in [head, tail, &format!("{head}é\"{tail}")] {
                    assert_fits(&parse(damaged, "").unwrap(), damaged);
                }
            }
        }
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    const DEPTH: usize = 3_000;
    // The start of the file, what opens a level, and what closes it.
    let shape = |language: &str| match language {
        "c" | "cpp" => ("", "struct a {", "};"),
        "csharp" | "java" | "kotlin" | "swift" => ("", "class A {\n", "}\n"),
        "dart" => ("var a = ", "a(", ")"),
        "elixir" => ("", "defmodule A do\n", "end\n"),
        "go" => ("package a\nfunc a() {", "a := func() {\n", "}\n"),
        "json" | "yaml" => ("", "{\"a\": ", "}"),
        "graphql" => ("", "{ ...A a ", "}"),
        "hcl" => ("", "a \"b\" {\n", "}\n"),
        "lua" => ("", "function a()\n", "end\n"),
        "objc" => ("int a = ", "[a b:", "]"),
        "proto" => ("", "message A {", "}"),
        "scala" => ("val a = ", "a(", ")"),
        "php" => ("<?php ", "function a() {", "}"),
        "python" => ("a = ", "a(", ")"),
        "ruby" => ("", "module A\n", "end\n"),
        "rust" => ("", "mod a {", "}"),
        "shell" => ("", "a() {\n:\n", "}\n"),
        "sql" => ("select ", "a(", ")"),
        "toml" => ("a = ", "{ a = [", "] }"),
        _ => ("", "function a() {", "}"),
    };
    for (info, parse) in languages() {
        let (start, open, close) = shape(&info.name);
        let text = format!("{start}{}{}", open.repeat(DEPTH), close.repeat(DEPTH));
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        let parsed = worker.spawn(move || parse(&text, "").unwrap()).unwrap().join().unwrap();
        assert!(parsed.definitions.len() + parsed.calls.len() >= DEPTH, "{}", info.name);
    }
}

#[test]
fn a_long_chain_lists_every_member_and_needs_no_deep_stack() {
    const DEPTH: usize = 10_000;
    // What stands before an expression, the sign of a member, and what stands after.
    let shape = |language: &str| match language {
        "c" | "cpp" | "objc" => ("void f() { int x = ", "->", "; }"),
        "csharp" | "java" => ("class A { void f() { var x = ", ".", "; } }"),
        "dart" => ("var x = ", ".", ";"),
        "go" => ("package a\nvar x = ", ".", "\n"),
        "kotlin" | "scala" | "swift" => ("var x = ", ".", "\n"),
        "php" => ("<?php $x = ", "->", ";"),
        "rust" => ("fn f() { let x = ", ".", "; }"),
        _ => ("x = ", ".", "\n"),
    };
    for (info, parse) in languages() {
        let (start, dot, end) = shape(&info.name);
        let chain = format!("a(){}", format!("{dot}b()").repeat(DEPTH));
        let text = match info.name.as_str() {
            // These have no methods to call.
            "graphql" => format!("fragment A on B {}{}", "{ b ".repeat(DEPTH), "}".repeat(DEPTH)),
            "hcl" => format!("x = a{}\n", ".b".repeat(DEPTH)),
            "proto" => format!("message A {{ a{} x = 1; }}", ".b".repeat(DEPTH)),
            _ => format!("{start}{}{chain}{}{end}", "f(".repeat(DEPTH), ")".repeat(DEPTH)),
        };
        let worker = thread::Builder::new().stack_size(STACK_BYTES);
        let parsed = worker.spawn(move || parse(&text, "").unwrap()).unwrap().join().unwrap();
        let Some(stated) = parsed.statements else { continue };
        let is_known =
            |it: &&Expression| matches!(it, Expression::Member { of, .. } if *of != UNKNOWN);
        assert_eq!(stated.expressions.iter().filter(is_known).count(), DEPTH, "{}", info.name);
        assert!(stated.expressions.len() < 5 * DEPTH, "{}", info.name);
    }
}

#[test]
fn recovery_reads_a_file_that_the_grammar_gives_up_on() {
    const COPIES: usize = 3_000;
    let cases: [(Parse, &str); 3] = [
        (C::parse, "int __init a(void) LOCKS(b) { each(c) { d(); } }\n"),
        (Cpp::parse, "int EXPORT a() LOCKS(b) { EACH(c) { d(); } }\n"),
        (Sql::parse, "CREATE PROCEDURE [a] AS EXEC [b]\nGO\n"),
    ];
    for (parse, statement) in cases {
        let parsed = parse(&statement.repeat(COPIES), "").unwrap();
        assert_eq!((parsed.definitions.len(), parsed.errors.len()), (COPIES, 0), "{statement}");
    }
}

fn assert_fits(parsed: &Parsed, text: &str) {
    let mut spans = [&parsed.calls[..], &parsed.comments, &parsed.strings, &parsed.errors].concat();
    for it in &parsed.definitions {
        assert!(it.whole.contains(it.name) && it.whole.contains(it.signature), "{it:?} in {text}");
        spans.extend([it.name, it.whole, it.signature].into_iter().chain(it.owner));
    }
    for import in &parsed.imports {
        spans.extend(import.module.iter().chain(&import.names).chain([&import.statement]));
    }
    if let Some(stated) = &parsed.statements {
        // This panics at a span that does not fit.
        statements::report(stated, text);
    }
    for span in spans {
        assert!(text.get(span.start..span.end).is_some(), "{span:?} in {text}");
    }
}

/// Writes out everything that was found, in the order of the file.
fn report(mut parsed: Parsed, text: &str) -> String {
    assert_fits(&parsed, text);
    let line = |byte: usize| text[..byte].matches('\n').count() + 1;
    let texts = |spans: &[Span]| spans.iter().map(|span| span.of(text)).collect::<Vec<_>>();
    let shown = |span: Span| span.of(text).replace('\n', "\\n");
    let mut report = String::new();
    parsed.definitions.sort_by_key(|definition| (definition.whole.start, definition.name));
    for it in &parsed.definitions {
        let (first, last) = (line(it.whole.start), line(it.whole.end));
        let owner = it.owner.map(|owner| format!(" of {}", owner.of(text))).unwrap_or_default();
        let declaration = if it.is_declaration { " (declaration)" } else { "" };
        let test = if it.is_test { " (test)" } else { "" };
        let kind = it.kind;
        let name = shown(it.name);
        let signature = shown(it.signature);
        writeln!(report, "{first}-{last} {kind:?} {name}{owner}{declaration}{test} | {signature}")
            .unwrap();
    }
    for it in &parsed.imports {
        let module = texts(&it.module).join(" + ");
        let names = texts(&it.names).join(", ");
        writeln!(report, "import {module} [{names}] | {}", shown(it.statement)).unwrap();
    }
    let Parsed { calls, comments, strings, errors, .. } = parsed;
    for (label, mut spans) in
        [("calls", calls), ("comments", comments), ("strings", strings), ("errors", errors)]
    {
        spans.sort();
        let shown: Vec<_> = spans.into_iter().map(|span| format!(" «{}»", shown(span))).collect();
        writeln!(report, "{label}:{}", shown.concat()).unwrap();
    }
    report
}
