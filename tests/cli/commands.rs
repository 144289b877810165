//! `init`, `status`, `context` and `context frameworks` in everyday use.

use serde_json::json;

use crate::support::guests::{PROBE, RUNBOOKS, bytes, probe_with};
use crate::support::{Outcome, Scene, assert_has, codes, files_below, messages, paths, texts};

const RUNBOOK: &str = "# Mail\nRestart it.\n\n# Database failover\nPromote the replica.\n";

fn team() -> Scene {
    let scene = Scene::with_files(&[
        ("runbooks/incidents.md", RUNBOOK),
        ("src/db.py", "def failover():\n    pass\n"),
    ]);
    scene.write("plugins/runbooks.wasm", bytes(RUNBOOKS));
    scene
}

#[test]
fn a_plugin_is_added_and_answers() {
    let scene = team();
    let init = scene.run(&[
        "init",
        "--intent",
        "triage incidents",
        "--context-framework",
        "plugins/runbooks.wasm",
    ]);
    let shown = init.succeeds().stdout;
    assert_has(&shown, "runbooks 1.0.0");
    assert_has(&shown, "capabilities: search, context");
    assert_has(
        &scene.read("proagent.toml"),
        "version = 1\n\n[[framework]]\nname = \"runbooks\"\nspec = \"./plugins/runbooks.wasm\"\n",
    );

    let text = "# Database failover\nPromote the replica.";
    let expected = json!({
        "framework": "runbooks",
        "snippets": [{
            "path": "runbooks/incidents.md", "text": text, "reason": "matched: database, failover",
            "confidence": 1.0, "stale": false, "provenance": ["runbooks", "runbooks/incidents.md"],
            "lines": [4, 5], "verified": true,
            "symbol": {"name": "Database failover", "kind": "section", "lines": [4, 5]},
        }],
        "truncated": false, "totalBytes": text.len(), "diagnostics": [],
    });
    assert_eq!(
        scene.run(&["context", "database failover", "--json"]).json()[0].to_string(),
        expected.to_string()
    );
}

#[test]
fn text_output_shows_path_lines_reason_and_text_without_colour() {
    let outcome = team().run_line("context failover --scope src").succeeds();
    let expected = "filesystem: 1 snippet, 24 bytes\n\nsrc/db.py:1-2  failover  97%  defines failover\n1> def failover():\n2|     pass\n";
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), (expected, ""));
}

#[test]
fn a_query_needs_no_init_and_writes_nothing_in_the_project() {
    let scene = team();
    let before = scene.stored();
    assert_eq!(scene.ask("replica")["framework"], "filesystem");
    assert_eq!(scene.run_line("status --json").json()["frameworks"][0]["name"], "filesystem");
    assert_eq!(scene.stored(), before);
}

#[test]
fn frameworks_answer_side_by_side_and_honour_scopes() {
    let scene = team();
    scene.write("docs/failover.md", "failover notes");
    scene.run_line("init").succeeds();
    scene.run_line("init --context-framework plugins/runbooks.wasm").succeeds();
    let answers = scene.ask_all("failover", "--scope runbooks/");
    let files = |it| Vec::from_iter(std::collections::BTreeSet::from_iter(paths(it))).join(" ");
    let found: Vec<_> =
        answers.iter().map(|it| (it["framework"].as_str().unwrap(), files(it))).collect();
    assert_eq!(
        found,
        [
            ("filesystem", "runbooks/incidents.md".into()),
            ("runbooks", "runbooks/incidents.md".into())
        ]
    );
}

#[test]
fn commands_work_from_a_subfolder() {
    let scene = team().in_git();
    let in_src = |line: &str| {
        Outcome::of(
            scene.command(&line.split(' ').collect::<Vec<_>>()).current_dir(scene.root.join("src")),
        )
    };
    for scope in [".", "db.py", "src/db.py", "../src", "/workspace/src"] {
        assert_eq!(
            paths(&in_src(&format!("context failover --json --scope {scope}")).json()[0]),
            ["src/db.py"],
            "{scope}"
        );
    }
    in_src("init --context-framework ../plugins/runbooks.wasm").succeeds();
    assert_has(&scene.read("proagent.toml"), "spec = \"./plugins/runbooks.wasm\"");
    assert_eq!(scene.git("status --short --untracked-files=all -- .proagent"), "");
}

#[test]
fn a_wrong_scope_is_explained() {
    let scene = team();
    assert_has(
        &messages(&scene.ask_all("failover", "--scope sr")[0]),
        "the scope `sr` names no visible file",
    );
    scene.run_line("context failover --scope ../home").fails_with("outside the project");
}

#[test]
fn a_scope_is_a_glob_where_no_file_has_that_name() {
    let files = ["a.go", "app/[id]/page.ts", "app/i/page.ts", "db/b.go", "db/b.md", "db/sql/c.go"];
    let scene = Scene::with_files(&files.map(|path| (path, "walrus()\n")));
    let cases: [(&str, &[usize]); 8] = [
        ("*.go", &[0, 3, 5]),
        ("db/*.go", &[3]),
        ("db/**/*.go", &[3, 5]),
        ("./*.{go,md}", &[0]),
        ("*/s?l", &[5]),
        ("app/[id]", &[1]),
        ("app/[id]/*.ts", &[1]),
        ("app/[a-z]", &[2]),
    ];
    for (glob, expected) in cases {
        let mut found = paths(&scene.ask_all("walrus", &format!("--scope {glob}"))[0]);
        found.sort();
        assert_eq!(found, Vec::from_iter(expected.iter().map(|&it| files[it])), "{glob}");
    }
    let none = &scene.ask_all("walrus", "--scope db/*.rs")[0];
    assert_eq!(paths(none), [""; 0]);
    assert_has(&messages(none), "the scope `db/*.rs` matches no visible file");
    scene.run_line("context walrus --scope *.{go").fails_with("has a `{` without a `}`");
    scene.run_line("context walrus --scope ../*.go").fails_with("outside the project");
}

#[test]
fn a_glob_may_stand_for_more_paths_than_can_be_typed() {
    let scene = Scene::new();
    for number in 0..1500 {
        scene.write(
            &format!("{number}/a.go"),
            if number == 999 { "walrus()\n" } else { "seal()\n" },
        );
        scene.write(&format!("{number}/a.py"), "walrus()\n");
    }
    assert_eq!(
        paths(&scene.run_line("references walrus --scope *.go --json").json()[0]),
        ["999/a.go"]
    );
    assert_has(&scene.run_line("outline --scope *.go").succeeds().stdout, "1500 files");
}

#[test]
fn the_listing_gives_origin_and_capabilities() {
    let scene = team();
    scene.run_line("init --context-framework plugins/runbooks.wasm").succeeds();
    let listed = scene.run_line("context frameworks --json").json();
    let expected = json!({
        "name": "runbooks", "version": "1.0.0", "capabilities": ["search", "context"],
        "description": "sections of the team's Markdown runbooks", "origin": "external",
        "module": "./plugins/runbooks.wasm", "inUse": true, "applies": true, "diagnostics": [],
    });
    assert_eq!(listed[0], expected);
    assert_eq!(
        [&listed[1]["name"], &listed[1]["origin"], &listed[1]["inUse"]],
        [&json!("filesystem"), &json!("builtin"), &json!(true)]
    );
    assert_has(
        &scene.run_line("context frameworks").succeeds().stdout,
        "git 1.0.0 (builtin, applies here)",
    );
}

#[test]
fn words_after_two_dashes_are_always_the_task() {
    let scene = Scene::with_files(&[("a.txt", "frameworks"), ("b.txt", "strict")]);
    assert_eq!(paths(&scene.ask("frameworks")), ["a.txt"]);
    assert_eq!(paths(&scene.ask("--strict")), ["b.txt"]);
    assert_eq!(paths(&scene.run_line("context --json frameworks galore").json()[0]), ["a.txt"]);
}

#[test]
fn the_query_and_the_settings_reach_the_guest() {
    let scene = team();
    let flags =
        ["--scope", "./src/", "--max-bytes", "999", "--depth", "2", "--capability", "search"];
    let expected = r#"Query { task: "query", scopes: ["src"], max_bytes: 999, depth: Some(2), capability: Some("search") }"#;
    assert_eq!(texts(&scene.ask_probe("query", &flags)), [expected]);

    scene.write("probe.wasm", bytes(PROBE));
    let settings = "[framework.settings]\nday = 2026-01-02\nlist = [1, 2.5]\n[framework.settings.deep]\non = true";
    scene.write(
        "proagent.toml",
        format!("[[framework]]\nname = 'mine'\nspec = 'probe.wasm'\n{settings}"),
    );
    for flag in ["", "--context-framework mine", "--context-framework ./probe.wasm"] {
        assert_eq!(
            texts(&scene.ask_all("settings", flag)[0]),
            [r#"{"day":"2026-01-02","deep":{"on":true},"list":[1,2.5]}"#]
        );
    }
}

#[test]
fn an_undeclared_capability_is_a_notice() {
    let answer =
        team().run_line("context failover --json --strict --capability impact").json()[0].clone();
    assert_eq!((codes(&answer), paths(&answer).len()), (vec!["unsupported".into()], 0));
}

#[test]
fn only_frameworks_that_are_asked_are_compiled_and_only_once() {
    let scene = team().with_own_cache();
    scene.use_probe(&bytes(PROBE), "");
    let compiled = || {
        Vec::from_iter(files_below(&scene.cache()).into_iter().filter(|it| it.ends_with("native")))
    };
    scene.ask_all("failover", "--context-framework plugins/runbooks.wasm");
    assert_eq!(compiled().len(), 1);
    assert!(
        !files_below(&scene.cache())
            .iter()
            .any(|file| file.to_string_lossy().contains("manifest-")),
        "nothing searched"
    );

    let created = || std::fs::metadata(&compiled()[0]).unwrap().created().ok();
    let before = created();
    scene.write("renamed.wasm", bytes(RUNBOOKS));
    scene.ask_all("failover", "--context-framework renamed.wasm");
    assert_eq!((compiled().len(), created()), (1, before));

    scene.write("renamed.wasm", probe_with("name", "rebuilt"));
    assert_eq!(scene.ask_all("x", "--context-framework renamed.wasm")[0]["framework"], "rebuilt");
}

#[test]
fn mistakes_get_a_cause_and_the_right_status() {
    let scene = team();
    scene
        .run_line("context x --context-framework filesytem")
        .fails_with("did you mean `filesystem`?");
    scene
        .run_line("context x --context-framework ./gone.wasm")
        .fails_with("no file or folder `./gone.wasm`");
    scene.run_line("context x --root nowhere").fails_with("`nowhere`");
    // Windows allows no command line of this length.
    if cfg!(unix) {
        scene.run(&["context", &"x ".repeat(50_001)]).fails_with("the limit is 100000");
    }
    for usage in [
        "context",
        "context x --max-bytes many",
        "context x --timeout 0",
        "context x --fuel -1",
        "contxt",
    ] {
        assert_eq!(scene.run_line(usage).status, Some(2), "{usage}");
    }
}

#[test]
fn the_home_folder_is_a_project_only_on_request() {
    let mut scene = team().in_git();
    scene.set_home(scene.root.clone());
    scene.run_line("context failover").fails_with("--root");
    scene.run_line("context failover --root .").succeeds();
    // A repository of dotfiles must not make the home folder the root of every folder in it.
    let status =
        Outcome::of(scene.command(&["status", "--json"]).current_dir(scene.root.join("src")))
            .json();
    assert_eq!(status["root"], scene.root.join("src").to_str().unwrap());
}

#[test]
fn a_closed_pipe_is_quiet() {
    let scene = team();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        Outcome::of(scene.command(&["context", "failover"]).stdout(writer)).succeeds().stderr,
        ""
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_and_progress() {
    let mut scene = team();
    scene.set("TERM", "xterm");
    let on_terminal = |scene: &Scene, line: &str| {
        let line = format!("'{}' {line}", crate::support::BINARY);
        Outcome::of(scene.program("script").args([
            "--quiet",
            "--return",
            "--command",
            &line,
            "/dev/null",
        ]))
        .stdout
    };
    assert_has(&on_terminal(&scene, "context failover"), "\x1b[36msrc/db.py");
    let slow = format!("context sleep --timeout 3 --context-framework '{PROBE}'");
    assert_has(&on_terminal(&scene, &slow), "waiting for the frameworks");
    scene.set("NO_COLOR", "1");
    assert!(!on_terminal(&scene, "context failover").contains("\x1b[36m"));
}

#[test]
fn likely_slips_get_the_next_step() {
    let scene = Scene::with_files(&[("source/Cargo.toml", "")]);
    scene.write("r.wasm", crate::support::guests::bytes(crate::support::guests::RUNBOOKS));
    scene.run_line("init --context-framework r.wasm").succeeds();
    for (line, advice) in [
        ("init git", "was taken as the intent"),
        ("init --context git", "`--context-framework` adds"),
        ("context x --context-framework runbook", "did you mean `runbooks`?"),
        ("plugin check ./source", "build it first"),
        ("find x", "try `proagent context TASK`"),
        ("plugin list", "try `proagent context frameworks`"),
    ] {
        assert_has(&scene.run_line(line).stderr, advice);
    }
}
