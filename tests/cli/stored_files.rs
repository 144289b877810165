//! `proagent.toml` and the session: nothing that a user put there is ever lost.

use serde_json::{Value, json};

use crate::support::guests::{PROBE, RUNBOOKS, bytes, probe_with};
use crate::support::{Outcome, Scene, assert_has, paths, utf16};

const SESSION: &str = ".proagent/session.json";

fn with_plugins() -> Scene {
    let scene = Scene::with_files(&[("a.md", "walrus")]);
    scene.write("runbooks.wasm", bytes(RUNBOOKS));
    scene.write("probe.wasm", bytes(PROBE));
    scene
}

fn session(scene: &Scene) -> Value {
    serde_json::from_str(&scene.read(SESSION)).unwrap()
}

fn names(scene: &Scene) -> Vec<String> {
    scene
        .ask_all("walrus", "")
        .iter()
        .map(|answer| answer["framework"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_new_session_has_the_shape_that_proagents_reads() {
    let scene = with_plugins();
    let printed = scene
        .run(&[
            "init",
            "Triage incidents; fix them.",
            "--json",
            "--context-framework",
            "runbooks.wasm",
        ])
        .json();
    let session = session(&scene);
    let keys: Vec<&String> = session.as_object().unwrap().keys().collect();
    let expected = [
        "version",
        "sessionId",
        "createdAt",
        "updatedAt",
        "intent",
        "facts",
        "contradictions",
        "questions",
        "contextSources",
        "confidence",
        "readiness",
    ];
    assert_eq!(keys, expected);
    assert_eq!(
        session["contextSources"],
        json!([{"kind": "framework", "value": "./runbooks.wasm", "framework": "./runbooks.wasm"}])
    );
    assert_eq!(
        [&session["facts"][1]["id"], &session["facts"][1]["statement"]],
        ["f_002", "fix them"]
    );
    assert_eq!(session["createdAt"].as_str().unwrap().len(), "2026-01-02T03:04:05.678Z".len());
    assert_eq!([&printed["status"], &printed["sessionId"]], [&json!("ok"), &session["sessionId"]]);
    assert_eq!(scene.run_line("status --json").json()["intent"], "Triage incidents; fix them.");
}

#[test]
fn a_second_init_adds_and_keeps_comments_and_unknown_keys() {
    let scene = with_plugins();
    let config = "# ours\r\nversion = 1 # one\r\n\r\n[[framework]] # search\r\nspec   = 'filesystem'\r\n# the end\r\n";
    scene.write("proagent.toml", config);
    let theirs = r#""tooling": {"big": 123456789012345678901234567890, "exact": 1.10}"#;
    let question = json!({"id": "q_001", "question": "Why?", "reason": "r", "impact": "high", "status": "open"});
    let sources = r#""contextSources": [{"kind": "url", "value": "x", "extra": 1e3}]"#;
    scene.write(
        SESSION,
        format!(
            r#"{{"version": 1, "intent": "first", {theirs}, {sources}, "questions": [{question}]}}"#
        ),
    );

    let printed = scene.run_line("init second --json --context-framework runbooks.wasm").json();

    let added = "\r\n[[framework]]\r\nname = \"runbooks\"\r\nspec = \"./runbooks.wasm\"\r\n";
    assert_eq!(scene.read("proagent.toml"), format!("{config}{added}"));
    assert_has(&scene.read(SESSION), theirs);
    assert_has(&scene.read(SESSION), "\"extra\": 1e3");
    assert_eq!(
        [&session(&scene)["intent"], &printed["questions"][0]["id"]],
        ["first / second", "q_001"]
    );
    assert_eq!(names(&scene), ["filesystem", "runbooks"]);

    let before = scene.stored();
    scene.run_line("init second --context-framework ./runbooks.wasm").succeeds();
    assert_eq!(scene.stored(), before);
}

#[test]
fn a_whole_session_of_proagents_survives_init() {
    let scene = with_plugins();
    let then = "2026-01-02T03:04:05.678Z";
    let side = |id| json!({"factId": id, "statement": "use queues", "source": "answer"});
    let theirs = json!({
        "version": 1, "sessionId": "7b0e1c9a-52d4-4f6b-9a1e-0c3d5e7f9b21", "createdAt": then,
        "updatedAt": then, "intent": "Ship it",
        "facts": [{"id": "f_001", "statement": "ship it", "category": "objective", "source": "intent", "confidence": 0.9, "createdAt": then}],
        "contradictions": [{"id": "c_001", "a": side("f_001"), "b": side("f_002"), "status": "open", "detectedAt": then}],
        "questions": [{"id": "q_001", "template": "scope", "question": "Which?", "reason": "r", "impact": "high",
            "topics": ["a"], "derivedFrom": ["f_001"], "status": "answered", "createdAt": then, "answer": "This"}],
        "contextSources": [{"kind": "framework", "value": "git", "framework": "git"}, {"kind": "path", "value": "CI: GitHub Actions"}],
        "confidence": 0.45, "readiness": "CONFLICTING_REQUIREMENTS",
        "selfImprovement": {"enabled": true, "frequency": "weekly", "mode": "suggest", "protected": ["a"]},
        "tooling": {"node": "20"},
    });
    scene.write(SESSION, format!("{theirs:#}\n"));
    scene.run_line("init --context-framework runbooks.wasm").succeeds();

    let mut kept = session(&scene);
    let added = kept["contextSources"].as_array_mut().unwrap().pop().unwrap();
    kept["updatedAt"] = then.into();
    assert_eq!(
        (kept.to_string(), &added["framework"]),
        (theirs.to_string(), &json!("./runbooks.wasm"))
    );
    assert_eq!(names(&scene), ["git", "runbooks"]);
}

#[test]
fn a_session_alone_names_the_frameworks_and_init_keeps_them() {
    let scene = with_plugins();
    scene.write(SESSION, json!({"version": 1, "contextSources": [{"kind": "framework", "value": "./runbooks.wasm"}]}).to_string());
    assert_eq!(names(&scene), ["runbooks"]);
    scene.run_line("init --context-framework filesystem").succeeds();
    assert_eq!(names(&scene), ["runbooks", "filesystem"]);
}

#[test]
fn two_plugins_with_one_name_both_stay() {
    let scene = with_plugins();
    scene.write("other.wasm", probe_with("name", "runbooks"));
    let init = scene
        .run_line("init --context-framework runbooks.wasm --context-framework other.wasm")
        .succeeds();
    assert_has(&init.stderr, "is called `runbooks-2`");
    assert_eq!(names(&scene), ["runbooks", "runbooks-2", "filesystem"]);
}

#[test]
fn a_plugins_name_stays_text_in_the_files() {
    let scene = with_plugins();
    scene.write("sly.wasm", probe_with("name", "a\"\n[[framework]]\nspec='x'#\\"));
    scene.run_line("init --context-framework sly.wasm").succeeds();
    assert_eq!(names(&scene), ["a\" [[framework]] spec='x'#\\", "filesystem"]);
}

#[test]
fn one_spec_that_does_not_load_changes_nothing() {
    let scene = with_plugins();
    scene.write("broken.wasm", probe_with("describe", "panic"));
    scene.write("../wiki/a.md", "");
    scene.run_line("init").succeeds();
    let before = scene.stored();
    scene.run_line("init new --context ../wiki --context-framework runbooks.wasm --context-framework broken.wasm").fails_with("`./broken.wasm` does not load");
    assert_eq!(scene.stored(), before);
}

#[test]
fn files_are_read_however_they_were_saved() {
    let config = "version = 1\r\n[[framework]]\r\nname = 'größe'\r\nspec = '.\\runbooks.wasm'\r\n";
    let stored = "{\r\n\"version\": 1, \"intent\": \"größe\"}\r\n";
    let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
    for save in [marked, utf16] {
        let scene = with_plugins();
        scene.write("proagent.toml", save(config));
        scene.write(SESSION, save(stored));
        assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
        scene.run_line("init --context-framework filesystem").succeeds();
        assert_eq!(
            (names(&scene), &session(&scene)["intent"]),
            (vec!["größe".into(), "filesystem".into()], &json!("größe"))
        );
        assert!(scene.read("proagent.toml").starts_with(config));
    }
}

#[test]
fn a_damaged_file_is_named_with_line_and_column_and_never_overwritten() {
    let cases = [
        ("proagent.toml", "version = 1\n[[framework]\n", "proagent.toml`: line 2, column 13"),
        ("proagent.toml", "[[framework]]\n  Spec = 'x'", "line 2, column 3: unknown field `Spec`"),
        ("proagent.toml", "[[framework]]\nspec = 3", "line 2, column 8: `spec` must be"),
        ("proagent.toml", "[framework]\nspec = 'x'", "line 1, column 1: each framework must be"),
        ("proagent.toml", "\n[[framework]]\nname = 'x'", "line 2, column 1: missing field `spec`"),
        (
            "proagent.toml",
            "[[framework]]\nspec = 'x'\ncommit = 'main'",
            "line 3, column 10: `commit` must be 40",
        ),
        ("proagent.toml", "framework = [['a', 'b']]", "line 1, column 14: each framework must be"),
        ("proagent.toml", "version = '1'", "line 1, column 11: `version` must be the number 1"),
        ("proagent.toml", "<<<<<<< HEAD\nversion = 1", "line 1, column"),
        ("proagent.toml", "version = 2\nnew = true", "has format version 2"),
        (SESSION, "{\n  \"version\": 1,\n  \"inte", "session.json`: line 3, column 7"),
        (SESSION, "", "session.json`: line 1, column 1"),
        (SESSION, "{\"version\": 1,\n\"contextSources\": 3}", "line 2, column 19"),
        (SESSION, "{\"version\": 2}", "has format version 2"),
    ];
    for (path, text, says) in cases {
        let scene = Scene::with_files(&[(path, text)]);
        let before = scene.stored();
        for command in ["init", "status", "context x", "plugin remove x"] {
            scene.run_line(command).fails_with(says);
        }
        assert_eq!(scene.stored(), before);
    }
}

#[test]
fn inits_at_the_same_time_all_count() {
    let scene = with_plugins();
    (0..8).for_each(|number| scene.write(&format!("{number}.wasm"), bytes(RUNBOOKS)));
    let start = |number| {
        scene.command(&["init", "--context-framework", &format!("{number}.wasm")]).spawn().unwrap()
    };
    let running: Vec<_> = (0..8).map(start).collect();
    running
        .into_iter()
        .for_each(|it| drop(Outcome::from(it.wait_with_output().unwrap()).succeeds()));
    assert_eq!(
        (names(&scene).len(), session(&scene)["contextSources"].as_array().unwrap().len()),
        (9, 8)
    );
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_while_writing_loses_nothing() {
    let scene = with_plugins();
    scene.run(&["init", &"long ".repeat(500), "--context-framework", "probe.wasm"]).succeeds();
    let before = scene.stored();
    let add = ["init", "--context-framework", "runbooks.wasm"];
    // `proagent.toml` fits under this limit, and the session does not.
    scene.run_after("trap '' XFSZ; ulimit -f 1", &add).fails_with("cannot write");
    assert_eq!(scene.stored(), before);

    // Compiling under a limit now leaves the next command nothing to write but the stored files.
    scene.run_after("ulimit -f 100000", &["context", "x", add[1], add[2]]).succeeds();
    assert_eq!(
        scene.run_after("ulimit -f 1", &add).status,
        None,
        "the limit's signal should kill it"
    );
    assert!(before.iter().all(|(path, contents)| scene.stored()[path] == *contents));
    scene.run(&add).succeeds();
    assert_eq!((names(&scene).len(), scene.stored().len()), (3, before.len()));
}

#[cfg(unix)]
#[test]
fn links_that_came_with_a_clone_cannot_redirect_a_write() {
    for (link, target) in [("proagent.toml", "../other/a"), (".proagent", "../other")] {
        let scene = Scene::with_files(&[("../other/a", "")]);
        scene.link(link, target);
        scene.run_line("init --context-framework filesystem").fails_with("link");
        assert_eq!(
            crate::support::files_below(&scene.base.join("other")).len()
                + scene.read("../other/a").len(),
            1
        );
    }
    let scene = Scene::with_files(&[("../other/a", "")]);
    for link in
        ["proagent.toml.proagent-new", ".proagent/session.json.proagent-new", ".proagent/lock"]
    {
        scene.link(link, scene.base.join("other/new"));
    }
    scene.run_line("init").succeeds();
    assert!(!scene.base.join("other/new").exists());
}

#[test]
fn remove_takes_a_framework_out_of_every_file() {
    let scene = with_plugins();
    scene.run_line("init").succeeds();
    let config = scene.read("proagent.toml");
    scene.run(&["init", "--context-framework", RUNBOOKS]).succeeds();
    scene.run_line("plugin remove runbook").fails_with("did you mean `runbooks`?");
    scene.run_line("plugin remove runbooks").succeeds();
    assert_eq!(scene.read("proagent.toml"), config);
    assert!(!scene.stored().iter().any(|(path, contents)| {
        path.extension().is_some_and(|it| it == "json")
            && String::from_utf8_lossy(contents.as_ref().unwrap()).contains("runbooks")
    }));
}

#[test]
fn edits_keep_the_comments_around_an_entry() {
    let scene = with_plugins();
    let entry = |spec| format!("[[framework]]\nspec = '{spec}'\n");
    scene.write(
        "proagent.toml",
        format!(
            "version = 1\n\n# ours\n\n# the probe\n{}\n{}",
            entry("probe.wasm"),
            entry("filesystem")
        ),
    );
    scene.run_line("plugin remove probe").succeeds();
    assert_eq!(
        scene.read("proagent.toml"),
        format!("version = 1\n\n# ours\n\n{}", entry("filesystem"))
    );

    let inline = "# above\nframework = [\n  # inside\n  { spec = 'filesystem' },";
    scene.write("proagent.toml", format!("{inline}\n]\n"));
    scene.run_line("init --context-framework runbooks.wasm").succeeds();
    assert!(scene.read("proagent.toml").starts_with(inline));
    scene.run_line("plugin remove filesystem").succeeds();
    assert_eq!(names(&scene), ["runbooks"]);
}

#[test]
fn status_prints_no_password_from_a_session() {
    let source = json!({"kind": "framework", "value": "https://me:secret@forge.invalid/a"});
    let scene = Scene::with_files(&[(
        SESSION,
        &json!({"version": 1, "contextSources": [source]}).to_string(),
    )]);
    let status = scene.run_line("status --json").succeeds().stdout;
    assert!(status.contains("https://forge.invalid/a") && !status.contains("secret"), "{status}");
}

#[test]
fn a_first_framework_joins_the_built_in_search_until_that_is_removed() {
    for config in [None, Some("version = 1\n")] {
        let scene = Scene::with_files(&[("a.txt", "walrus")]);
        config.iter().for_each(|text| scene.write("proagent.toml", text));
        let asked =
            || Vec::from_iter(scene.ask_all("walrus", "").iter().map(|it| it["framework"].clone()));
        scene.run_line("init --context-framework git").succeeds();
        assert_eq!(asked(), ["git", "filesystem"]);
        scene.run_line("plugin remove filesystem").succeeds();
        scene.run_line("init --context-framework edc").succeeds();
        assert_eq!(asked(), ["git", "edc"]);
    }
}

#[test]
fn git_ignores_the_session_whatever_a_killed_init_left() {
    for left in ["lock", "session.json.proagent-new", ".gitignore.proagent-new"] {
        let scene = Scene::with_files(&[(&format!(".proagent/{left}"), "")]).in_git();
        scene.run_line("init").succeeds();
        assert_eq!(scene.git("status --short --untracked-files"), "?? proagent.toml");
    }
}
