//! `plugin new` and `plugin check`. `.ci/templates` builds the projects that need a compiler.

use serde_json::Value;

use crate::support::guests::RUNBOOKS;
use crate::support::{Scene, assert_has, codes, files_below, messages, texts};

/// A script's state is saved only if its `discover` takes longer than restoring would. The runtime
/// reckons that from the size of the memory alone, and no machine ends a timer early.
const WORTH_SAVING: &str = "await new Promise((done) => setTimeout(done, 500));";

fn project() -> Scene {
    let section = "# Database failover\nTODO: promote the replica, and then check every runbook.\n"
        .repeat(40);
    Scene::with_files(&[("docs/ops.md", &section)])
}

#[test]
fn a_new_project_has_its_name_everywhere() {
    for (language, manifest) in [
        ("rust", "Cargo.toml"),
        ("js", "package.json"),
        ("ts", "package.json"),
        ("python", "README.md"),
    ] {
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
fn our_own_plugins_and_the_script_templates_keep_every_rule() {
    let scene = project();
    scene.run_line("plugin new fresh --lang js").succeeds();
    scene.run_line("plugin new typed --lang ts").succeeds();
    for spec in ["filesystem", RUNBOOKS, "./fresh", "./typed"] {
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

/// An adapter that runs `discover`, and then answers with one label that holds `expression`.
fn answering(discover: &str, expression: &str) -> String {
    format!(
        "import fs from 'fs'; import {{ settings }} from 'proagent:host';\n\
         export default {{ async discover() {{ {discover} }}, retrieve: () => ({{ snippets: [{{ path: 'a:b',\n\
         text: String({expression}), reason: 'r', confidence: 1, provenance: ['p'] }}] }}) }};"
    )
}

#[test]
fn typed_settings_go_on_top_of_the_projects_for_one_run() {
    let config =
        "[[framework]]\nname = 'a'\nspec = './a.mjs'\nsettings = { kept = 1, team = 'old' }";
    let source = answering("", "JSON.stringify(settings)");
    let scene = Scene::with_files(&[("a.mjs", &source), ("proagent.toml", config)]);
    let typed =
        scene.ask_all("x", "--context-framework a --setting team=a=b --setting sizes=[1,2]");
    assert_eq!(texts(&typed[0]), [r#"{"kept":1,"team":"a=b","sizes":[1,2]}"#]);
    assert_eq!(texts(&scene.ask("x")), [r#"{"kept":1,"team":"old"}"#]);
    scene.run_line("context x --setting a=1").fails_with("for one framework");

    scene.write("b.mjs", answering("if (!settings.team) throw Error('no team')", "1"));
    assert_eq!(scene.run_line("plugin check b.mjs").status, Some(1));
    scene.run_line("plugin check b.mjs --setting team=tusk").succeeds();
}

#[test]
fn a_restored_state_is_said_to_be_and_a_cold_run_discovers_again() {
    let slow = format!("console.log('indexing'); {WORTH_SAVING}");
    let scene = Scene::with_files(&[("a.mjs", &answering(&slow, "1"))]);
    let told = |flags: &str| {
        let stderr = scene.run_line(&format!("context x --context-framework a.mjs {flags}")).stderr;
        (stderr.contains("| indexing"), stderr.contains("`discover` did not run"))
    };
    assert_eq!(told("--verbose"), (true, false));
    assert_eq!(told("--verbose"), (false, true));
    assert_eq!(told("--verbose --cold"), (true, false));
}

#[test]
fn a_saved_state_does_not_hide_that_two_discoveries_differ() {
    let discover = format!("globalThis.began = Date.now(); {WORTH_SAVING}");
    let scene = Scene::with_files(&[("a.mjs", &answering(&discover, "began"))]);
    let ask = || texts(&scene.ask_all("x", "--context-framework a.mjs")[0]);
    assert_eq!(ask(), ask(), "the second answer should come from the saved state");
    let checked = scene.run_line("plugin check a.mjs --task x");
    assert_eq!(checked.stderr, "error: 1 rule broken: cold and warm runs agree\n");
}

#[test]
fn only_paths_that_exist_are_listed_as_refused_and_a_cut_list_says_so() {
    let reading =
        "for (let n = 0; n < 60; n++) fs.existsSync(`out/${n}`); fs.existsSync('secret.log');";
    let scene = Scene::with_files(&[
        ("a.mjs", &answering(reading, "1")),
        (".gitignore", "out/\n*.log"),
        ("secret.log", ""),
    ]);
    let told = || scene.run_line("context x --context-framework a.mjs --verbose --cold").stderr;
    let refusals = told();
    assert_eq!(refusals.matches("was refused").count(), 1, "{refusals}");
    assert_has(&refusals, "was refused reading `secret.log`");
    (0..60).for_each(|name| scene.write(&format!("out/{name}"), ""));
    assert_has(&told(), "was refused more paths than are listed");
}

#[test]
fn a_package_whose_build_is_ignored_can_be_tried_in_place_but_not_added() {
    let scene = Scene::with_files(&[
        ("package.json", r#"{"main": "dist/index.mjs"}"#),
        (".gitignore", "dist\nprivate"),
        ("dist/index.mjs", "export { default } from './adapter.mjs';"),
        ("dist/adapter.mjs", &answering("", "['/workspace', '/plugin'].map((it) => fs.readdirSync(it).filter((name) => !name.includes('.'))).join('|')")),
        ("private/notes.txt", ""),
    ])
    .in_git();
    scene.run_line("plugin check .").succeeds();
    assert_eq!(texts(&scene.ask_all("x", "--context-framework .")[0]), ["|dist"]);
    scene.run_line("init --context-framework .").fails_with("--allow-read dist");
    scene.write("proagent.toml", "[[framework]]\nname = 'a'\nspec = '.'");
    for flags in ["", "--context-framework a"] {
        assert_eq!(codes(&scene.ask_all("x", flags)[0]), ["load-failed"]);
    }
}

#[test]
fn a_format_that_ignores_its_options_earns_a_warning() {
    let source = answering("", "new Date(0).toLocaleDateString('de', { month: 'long' })");
    let answer = Scene::with_files(&[("a.mjs", &source)]).ask_all("x", "--context-framework a.mjs");
    assert_has(&messages(&answer[0]), "`Date.toLocaleDateString` ignores its locale");
}

#[cfg(unix)]
#[test]
fn a_scripts_paths_are_resolved_as_the_system_would() {
    let reading = "['link/../../x.txt', 'gone/../x.txt', 'x.txt/.', 'x.txt/'].map((path) => {\
         try { return fs.readFileSync(path, 'utf8') } catch (error) { return error.code } })";
    let scene = Scene::with_files(&[
        ("a.mjs", &answering("", reading)),
        ("x.txt", "top"),
        ("a/x.txt", "inner"),
        ("a/b/c/d.txt", ""),
    ]);
    scene.link("link", "a/b/c");
    let answer = scene.ask_all("x", "--context-framework a.mjs");
    assert_eq!(texts(&answer[0]), ["inner,ENOENT,ENOTDIR,ENOTDIR"]);
}
