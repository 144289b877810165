//! The four bundled frameworks together.

use crate::support::edc::project;
use crate::support::{Scene, assert_has, codes, paths, texts};

const NAMES: [&str; 4] = ["filesystem", "git", "edc", "agents-code-context"];

/// Each framework has far more to say about the journal than the budget holds.
fn wordy() -> Scene {
    let scene = project();
    let rules = |what: &str| {
        (0..400).map(|it| format!("- {what} {it} of the journal.\n")).collect::<String>()
    };
    scene.write("store/AGENTS.md", format!("# Store\n\n## Constraints\n\n{}", rules("Rule")));
    scene.write("edc-context/modules/store.md", rules("Fact"));
    for number in 0..12 {
        let body = "    flush_journal();\n".repeat(70);
        scene.write(
            &format!("store/part{number}.rs"),
            format!("fn journal_{number}() {{\n{body}}}\n"),
        );
        scene.write("../message", format!("Flush the journal\n\n{}", rules("Step")));
        scene.git("add --all");
        scene.git("commit --file ../message");
    }
    scene
}

#[test]
fn they_share_the_default_budget_evenly() {
    let answers = wordy().ask_all(
        "flush the journal",
        &NAMES.map(|it| format!("--context-framework {it} ")).concat(),
    );
    let sizes: Vec<u64> = answers.iter().map(|it| it["totalBytes"].as_u64().unwrap()).collect();
    assert!(
        sizes.iter().sum::<u64>() <= 16_384 && sizes.iter().all(|size| *size > 3500),
        "{sizes:?}"
    );
    assert!(answers.iter().all(|answer| codes(answer).iter().all(|code| code == "warning")));
}

#[test]
fn each_passes_plugin_check_and_the_optional_ones_are_suggested() {
    let scene = wordy();
    for name in NAMES {
        let report = scene.run(&["plugin", "check", name, "--task", "journal", "--json"]).json();
        assert!(report["ok"] == true && report["snippets"].as_u64() > Some(0), "{report:#}");
    }
    let suggested = scene.run_line("init --json").json()["suggestions"].clone();
    assert_eq!([&suggested[0]["name"], &suggested[1]["name"]], [NAMES[2], NAMES[3]]);
}

#[test]
fn a_boundarys_ignored_memory_is_read_only_on_request_and_only_by_its_framework() {
    let scene = Scene::with_files(&[
        (".gitignore", ".acc-memory.md\n"),
        ("api/AGENTS.md", "## Purpose\n\nServes requests.\n"),
        ("api/.acc-memory.md", "The walrus breaks the build.\n"),
    ])
    .in_git();
    let ask = |settings: &str| {
        let entry =
            "[[framework]]\nspec = 'filesystem'\n[[framework]]\nspec = 'agents-code-context'";
        scene.write("proagent.toml", format!("{entry}\n{settings}"));
        let answers = scene.ask_all("walrus", "--scope api");
        assert!(paths(&answers[0]).is_empty());
        texts(&answers[1]).concat()
    };
    assert!(!ask("").contains("walrus"));
    assert_has(&ask("settings.memory = true"), "The walrus breaks");
}
