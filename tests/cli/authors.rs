//! `plugin new` and `plugin check`. `.ci/templates` builds the projects that need a compiler.

use serde_json::Value;

use crate::support::guests::RUNBOOKS;
use crate::support::{Scene, assert_has, files_below};

fn project() -> Scene {
    let section = "# Database failover\nTODO: promote the replica, and then check every runbook.\n"
        .repeat(40);
    Scene::with_files(&[("docs/ops.md", &section)])
}

#[test]
fn a_new_project_has_its_name_everywhere() {
    for (language, manifest) in
        [("rust", "Cargo.toml"), ("js", "package.json"), ("python", "README.md")]
    {
        let scene = Scene::new();
        scene.run_line(&format!("plugin new team-wiki --lang {language}")).succeeds();
        assert_has(&scene.read(&format!("team-wiki/{manifest}")), "team-wiki");
        for file in files_below(&scene.root) {
            let text = std::fs::read_to_string(&file).unwrap().replace('_', "-");
            assert!(
                file.starts_with(scene.root.join("team-wiki")) && !text.contains("my-framework"),
                "{}",
                file.display()
            );
        }
    }
}

#[test]
fn a_bad_name_or_an_existing_folder_is_refused() {
    let scene = Scene::with_files(&[("taken/notes.txt", "mine")]);
    let before = scene.stored();
    for name in ["../up", "Wiki", "1st", "a--b", "a\"b", "é"] {
        scene.run(&["plugin", "new", name, "--lang", "js"]).fails_with("cannot be a plugin's name");
    }
    scene.run_line("plugin new filesystem --lang js").fails_with("in the registry");
    scene.run_line("plugin new taken --lang js").fails_with("already exists");
    assert_eq!(scene.stored(), before);
}

#[test]
fn our_own_plugins_and_the_javascript_template_keep_every_rule() {
    let scene = project();
    scene.run_line("plugin new fresh --lang js").succeeds();
    for spec in ["filesystem", RUNBOOKS, "./fresh"] {
        let checked = scene.run(&["plugin", "check", spec]).succeeds();
        assert_eq!(
            (checked.stdout.matches("  ok ").count(), checked.stderr.as_str()),
            (6, ""),
            "{checked:?}"
        );
        for usage in ["s of 120 s", "of 3.0e10", "MiB of 512 MiB"] {
            assert_has(&checked.stdout, usage);
        }
    }
}

#[test]
fn each_broken_rule_is_named_alone() {
    let cases = [
        ("throw Error('no')", "", "it loads"),
        (
            "",
            "if (query.capability === 'impact') throw Error('no')",
            "declared capabilities answer",
        ),
        (
            "",
            "if (query.capability === 'impact') return { snippets: [] }",
            "declared capabilities answer",
        ),
        ("", "snippet.confidence = 7", "metadata is sound"),
        ("", "snippet.provenance = []", "metadata is sound"),
        ("", "snippet.lines = [2, 2]", "metadata is sound"),
        ("", "snippet.path = '.env'", "metadata is sound"),
        ("", "snippet.text = 'x'.repeat(500)", "the budget is kept"),
        (
            "warm = fs.existsSync('/cache/a'); fs.writeFileSync('/cache/a', '')",
            "snippet.reason += warm",
            "cold and warm runs agree",
        ),
        (
            "for (warm = Date.now(); Date.now() < warm + 150; );",
            "snippet.reason += warm",
            "cold and warm runs agree",
        ),
        ("try { fs.writeFileSync('index.json', '') } catch {}", "", "nothing tries to write"),
        ("", "try { fs.writeFileSync('/cache/a', '') } catch {}", "nothing tries to write"),
    ];
    for (discover, retrieve, rule) in cases {
        let scene = project();
        let source = format!(
            "import fs from 'fs'; let warm;\n\
             export default {{ capabilities: ['search', 'impact'], discover() {{ {discover} }}, retrieve(query) {{\n\
             const snippet = {{ path: 'docs/ops.md', text: '# Database', reason: 'r', confidence: 1, provenance: ['p'] }};\n\
             {retrieve}; return {{ snippets: [snippet] }}; }} }};"
        );
        scene.write("a.mjs", source);
        let checked = scene.run_line("plugin check a.mjs --task failover --json");
        let report: Value = serde_json::from_str(&checked.stdout).unwrap();
        assert_eq!(
            (checked.status, &report["ok"]),
            (Some(1), &Value::Bool(false)),
            "{discover}{retrieve}"
        );
        assert_eq!(checked.stderr, format!("error: 1 rule broken: {rule}\n"), "{report:#}");
    }
}

#[test]
fn a_plugin_that_does_not_load_leaves_the_other_rules_untested() {
    let scene = Scene::with_files(&[("a.mjs", "console.log('starting');\nnull.x;")]);
    let checked = scene.run_line("plugin check a.mjs --verbose");
    assert_has(&checked.stdout, "broken   it loads");
    assert_has(&checked.stdout, "(a.mjs:2)");
    assert_eq!(checked.stdout.matches("untested").count(), 5);
    assert_has(&checked.stderr, "| starting");
}
