//! TypeScript runs with no build, and a script's failures point at its author's lines.

use serde_json::Value;

use crate::support::servers::Server;
use crate::support::{Scene, assert_has, codes, messages, texts, utf16};

const INDEX: &str = "\
import type { Adapter } from 'proagent:adapter';
import { Tide, type Level } from './tide.js';
import { Tusk } from '@lib/tusk';
import { count } from './more';
import old from './old.cjs';
import built from 'built';

const level: Level = { tide: Tide.High };
const text = [Tide[level.tide], new Tusk('left').side, count, old, built].join(' ');
export default { retrieve: () => ({ snippets: [{ path: 'a:b', text }] }) } satisfies Adapter;
";

const PLUGIN: [(&str, &str); 10] = [
    ("index.ts", INDEX),
    ("package.json", r#"{"name": "typed", "type": "commonjs"}"#),
    (
        "tsconfig.json",
        "\u{feff}{ // Comments are allowed.\r\n\"extends\": \"@tsconfig/not-installed\",\r\n\
         \"compilerOptions\": {\"paths\": {\"@lib/*\": [\"./lib/*\"]},}}",
    ),
    ("tide.ts", "export enum Tide { Low = 1, High }\nexport interface Level { tide: Tide }"),
    ("lib/tusk.ts", "export class Tusk { constructor(readonly side: string) {} }"),
    ("more/index.ts", "namespace N { export const enum E { A = 3 } }\nexport const count = N.E.A;"),
    ("old.cts", "const word: string = 'old';\nexport = word;"),
    ("node_modules/built/package.json", r#"{"main": "index.js"}"#),
    ("node_modules/built/index.js", "module.exports = 'built';"),
    ("node_modules/built/index.ts", "export default 'source';"),
];

fn ask(scene: &Scene, flags: &str) -> Value {
    scene.ask_all("x", flags).remove(0)
}

#[test]
fn a_typescript_package_runs_in_the_project_outside_it_and_from_git() {
    let mut scene = Scene::new();
    for (path, text) in PLUGIN {
        scene.write(&format!("tools/typed/{path}"), text);
        scene.write(&format!("../typed/{path}"), text);
        scene.publish(path, text);
    }
    scene.write("../typed/tide.ts", utf16(PLUGIN[3].1));
    scene.set("PATH", "");
    let url = format!("{}/team/plugins", Server::daemon(&scene).url);
    for spec in ["tools/typed", "tools/typed/index.ts", "../typed", &url] {
        let answer = ask(&scene, &format!("--context-framework {spec}"));
        assert_eq!(texts(&answer), ["High left 3 old built"], "{spec}: {answer:#}");
    }
}

#[test]
fn a_failure_is_placed_in_the_typescript() {
    let types = "interface A {\n  a: string;\n}\n\ntype B = A;\n";
    for (rest, code, message) in [
        (
            "export default { retrieve() {\n  throw new Error('no');\n} };",
            "plugin-error",
            "no (a.mts:7)",
        ),
        ("\nconst a: = 1;", "load-failed", "SyntaxError: Unexpected token (a.mts:7)"),
        ("\nimport './gone.js';", "load-failed", "(a.mts:7)"),
    ] {
        let scene = Scene::with_files(&[("a.mts", &format!("{types}{rest}"))]);
        let answer = ask(&scene, "--context-framework a.mts");
        assert_eq!(codes(&answer), [code]);
        assert_has(&messages(&answer), message);
    }
}

#[test]
fn a_script_that_is_stopped_is_placed_too_unless_it_was_waiting() {
    let source = "type A = 1;\n\nfunction spin(): void { for (;;); }\n\n\
         export default { async retrieve({ task }: any) {\n  if (task === 'x') spin();\n\
         for (let n = 0; n < 3e6; n++);\n  await new Promise((done) => setTimeout(done, 1e6));\n} };";
    let scene = Scene::with_files(&[("a.ts", source)]);
    for (flags, code) in [("--timeout 2 --fuel 1e15", "timeout"), ("--fuel 1e9", "fuel-exhausted")]
    {
        let answer = ask(&scene, &format!("--context-framework a.ts {flags}"));
        assert_eq!(codes(&answer), [code]);
        assert_has(&messages(&answer), ", near a.ts:3;");
    }
    let told = scene.run_line("context x --context-framework a.ts --fuel 1e9 --verbose").stderr;
    assert_has(&told, "at retrieve (/workspace/a.ts:6:");
    let waiting = scene.ask_all("wait", "--context-framework a.ts --timeout 4").remove(0);
    assert_has(&messages(&waiting), "took over 4 s;");
}

#[test]
fn loading_is_charged_to_discover_and_they_share_its_limit() {
    let scene = Scene::new();
    let fuel_of = |loading: u32, discovering: u32, flags: &str| {
        let work = |millions| format!("for (let n = 0; n < {millions}e6; n++);");
        let loading = work(loading);
        let discovering = work(discovering);
        let adapter =
            format!("discover() {{ {discovering} }}, retrieve: () => ({{ snippets: [] }})");
        scene.write("a.mjs", format!("{loading}\nexport default {{ {adapter} }};"));
        let checked = scene.run_line(&format!("plugin check a.mjs --task x --json{flags}"));
        let report: Value = serde_json::from_str(&checked.stdout).unwrap();
        let fuel = |call: usize| report["calls"][call]["fuel"].as_u64().unwrap();
        (report["ok"] == true, fuel(0), fuel(1))
    };
    let (_, describing, needed) = fuel_of(3, 0, "");
    assert_eq!(describing, 0);
    // `discover` gets twenty times the limit, which is then half as much again as is needed.
    let limit = format!(" --fuel {}", needed * 3 / 40);
    assert_eq!([fuel_of(3, 0, &limit).0, fuel_of(0, 3, &limit).0], [true, true]);
    assert!(!fuel_of(3, 3, &limit).0);
}
