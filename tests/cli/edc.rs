//! `proagent edc`.

use serde_json::{Value, json};

use crate::support::edc::{MANIFEST, project};
use crate::support::{Scene, assert_has, utf16};

fn problems(scene: &Scene, flags: &str) -> Vec<String> {
    let outcome = scene.run_line(format!("edc doctor --json {flags}").trim_end());
    let checkup: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(outcome.status, Some(i32::from(checkup["ok"] == false)));
    checkup["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["code"].as_str().unwrap().into())
        .collect()
}

#[test]
fn each_tier_of_routing_decides_in_turn() {
    let manifest = json!({
        "modules": [
            {"name": "wide", "priority": 9, "match": {"prefixes": ["src", "src"], "globs": ["**.c", "*.h"]}},
            {"name": "deep", "match": {"prefixes": ["src/deep/"], "exactFiles": ["src/pin.c"], "globs": ["*.c"]}},
            {"name": "twin", "priority": 9, "match": {"globs": ["a.h"]}},
            {"match": {"prefixes": [""]}},
        ],
        "contextless": {"entries": [
            {"id": "docs", "globs": ["docs", "src/notes/"]},
            {"id": "text", "globs": ["**.txt"], "reviewPolicy": "promotion-check"},
        ]},
        "unmapped": {"allowedGlobs": ["LICENSE", "src/"]},
    });
    let expected = [
        ("srcery.rs", "context-module:wide"),
        ("src/deep/a.c", "context-module:deep"),
        ("src/pin.c", "context-module:deep"),
        ("a.c", "context-module:wide"),
        ("a.h", "ambiguous"),
        ("src/notes/a", "ambiguous"),
        ("docs/a.txt", "ambiguous"),
        ("docs/a", "contextless:docs:account-only"),
        ("a.txt", "contextless:text:promotion-check"),
        ("LICENSE", "contextless:legacy-unmapped:account-only"),
        (" LICENSE", "uncovered"),
        ("src/gen/a.c", "ignored"),
    ];
    let scene = Scene::new();
    scene.write("m.json", utf16(&manifest.to_string()));
    let input = expected.map(|(path, _)| path).join("\r\n\n");
    let printed =
        scene.run_with_input(&["edc", "classify", "--ignore", "src/gen", "--", "m.json"], input);
    assert_eq!(
        printed.succeeds().stdout,
        expected.map(|(path, state)| format!("{path}\t{state}\n")).concat()
    );
}

#[test]
fn classify_has_the_exit_codes_of_edcs_own() {
    let scene = Scene::with_files(&[("empty.json", "{}"), ("cut.json", "{")]);
    for (args, status) in [
        ("", 64),
        ("--loud empty.json", 64),
        ("missing.json", 64),
        ("cut.json", 64),
        ("--ignore [z-a] empty.json", 1),
    ] {
        let args: Vec<_> = ["edc", "classify"].into_iter().chain(args.split_whitespace()).collect();
        let outcome = scene.run_with_input(&args, "a\n");
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(status), ""), "{outcome:?}");
    }
}

#[test]
fn status_goes_through_every_state() {
    let mut scene = project();
    scene.root.push("api");
    let state = || {
        let status = scene.run_line("edc status --json").json();
        assert_eq!(
            scene.run_line("edc status --strict").status == Some(0),
            status["state"] == "fresh"
        );
        format!("{} {}", status["state"], status["reason"]).replace('"', "")
    };
    assert_has(&scene.run_line("edc status").stdout, "extra report: e.md");
    assert_eq!(state(), "fresh null");
    scene.commit(".", "second");
    assert_eq!(state(), "stale null");
    scene.write("../proagent.toml", "");
    std::fs::rename(scene.root.join("../.git"), scene.base.join("moved-away")).unwrap();
    assert_eq!(state(), "unknown git");
    scene.write("../edc-context/index.md", "# Only a title");
    assert_eq!(state(), "missing index-structure");
    std::fs::remove_file(scene.root.join("../edc-context/index.md")).unwrap();
    assert_eq!(state(), "missing index");
    scene.write(&format!("../{MANIFEST}"), "{");
    assert_eq!(state(), "missing manifest");
}

#[test]
fn doctor_rejects_what_routing_forgives() {
    let scene = project();
    assert_eq!(problems(&scene, ""), [""; 0]);
    let sound = scene.read(MANIFEST);
    for (pointer, value, code) in [
        ("/schemaVersion", json!(1), "invalid-field"),
        ("/edcVersion", json!("2.0"), "invalid-field"),
        ("/generatedAt", json!("2026-02-30T12:00:00Z"), "invalid-field"),
        ("/sourceCommit", json!("abc"), "invalid-field"),
        ("/policy/defaultMode", json!("loud"), "invalid-field"),
        ("/reports/issues", Value::Null, "missing-field"),
        ("/modules/2/name", json!("api"), "duplicate-module"),
        ("/modules/2/name", json!("Not Kebab"), "invalid-field"),
        ("/modules/2/match", json!({"globs": []}), "invalid-field"),
        ("/modules/2/match/globs", json!(["[z-a]"]), "invalid-glob"),
        ("/modules/2/match/prefixes", json!(["api/"]), "ambiguous-path"),
        ("/modules/2/doc", json!("edc-context/modules/gone.md"), "missing-doc"),
        (
            "/contextless",
            json!({"entries": [{"id": "a", "globs": ["a"], "reviewPolicy": "account-only"}]}),
            "missing-field",
        ),
        ("/unmapped/allowedGlobs", json!(["*.md"]), "uncovered-path"),
    ] {
        scene.write(MANIFEST, &sound);
        scene.set_json(MANIFEST, pointer, value);
        assert_eq!(problems(&scene, ""), [code], "{pointer}");
    }
    scene.write(".edcignore", ".gitignore");
    assert_eq!(problems(&scene, ""), [""; 0]);
    assert_eq!(problems(&scene, "--ignore other"), ["uncovered-path"]);
    (2..4).for_each(|it| {
        scene.set_json(MANIFEST, &format!("/modules/{it}/match/exactFiles"), json!(["x"]))
    });
    assert_eq!(problems(&scene, ""), ["duplicate-exact-file"]);
}
