//! A file that is hidden stays hidden by every spelling that its disk takes for its name.
//!
//! The tests ask the disk which spellings those are. `PROAGENT_TEST_DISK` names a folder on another
//! disk than the temporary one, which is how `cargo xtask systems disks` runs them.

use serde_json::json;

use crate::support::guests::NOT_FOUND;
use crate::support::{Scene, paths};

/// One name: as it is usually typed, with its accents apart from their letters, and in other cases.
const SPELLINGS: [&str; 5] =
    ["donn\u{e9}es", "donne\u{301}es", "Donn\u{e9}es", "DONN\u{c9}ES", "DONNE\u{301}ES"];

fn on_the_disk() -> Scene {
    let chosen = std::env::var_os("PROAGENT_TEST_DISK");
    let mut scene = chosen.map_or_else(Scene::new, |disk| Scene::within(disk.as_ref()));
    scene.write("visible.txt", "walrus");
    scene.set(
        "PROAGENT_STATE_DIR",
        std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-state"),
    );
    scene
}

fn found(scene: &Scene) -> Vec<String> {
    paths(&scene.ask("walrus"))
}

/// Stores a file under each spelling in turn, and has `hide` hide each spelling that leads to it.
fn assert_hidden_by_every_spelling(hide: impl Fn(&Scene, &str)) {
    for stored in SPELLINGS {
        let scene = on_the_disk().in_git();
        // As in a repository that was copied from Linux.
        scene.git("config core.ignoreCase false");
        scene.write(&format!("src/{stored}/a.txt"), "walrus");
        assert_eq!(found(&scene).len(), 2);
        for written in SPELLINGS.iter().filter(|it| scene.root.join("src").join(it).exists()) {
            hide(&scene, written);
            assert_eq!(found(&scene), ["visible.txt"], "{stored:?} hidden as {written:?}");
            let reads = SPELLINGS.map(|asked| format!("read /workspace/src/{asked}/a.txt"));
            assert_eq!(scene.probe(&reads.each_ref().map(String::as_str)), [NOT_FOUND; 5]);
        }
    }
}

#[test]
fn our_ignore_file_hides_by_every_spelling() {
    assert_hidden_by_every_spelling(|scene, name| {
        scene.write(".proagentignore", format!("{name}/"))
    });
}

#[test]
fn a_project_adapter_hides_by_every_spelling() {
    const ADAPTER: &str = ".coding-agent/adapters/shop/adapter.json";
    for folder in ["", "src/"] {
        assert_hidden_by_every_spelling(|scene, name| {
            scene.write(ADAPTER, include_str!("../fixtures/project-adapters/adapter.json"));
            let declaration = include_str!("../fixtures/project-adapters/skills.json");
            scene.write(".coding-agent/skills.json", declaration);
            scene.set_json(ADAPTER, "/extensions/safeReadPaths", json!([]));
            scene.set_json(ADAPTER, "/extensions/ignoredPaths", json!([format!("{folder}{name}")]));
        });
    }
}

#[test]
fn what_git_ignores_is_hidden_however_the_names_are_spelled() {
    for ignore_file in [".gitignore", ".GitIgnore"] {
        let scene = on_the_disk().in_git();
        scene.write(ignore_file, "private/\n*.LOG\ndonn\u{e9}es/\n");
        for path in
            ["Private/a.txt", "b.log", "c.LOG", "Donn\u{e9}es/d.txt", "e/donne\u{301}es/f.txt"]
        {
            scene.write(path, "walrus");
        }
        let untracked = scene.git("ls-files --others --exclude-standard -z");
        let by_git = Vec::from_iter(untracked.split('\0'));
        let by_us = found(&scene);
        assert!(by_us.iter().any(|path| path == "visible.txt"));
        for path in by_us {
            assert!(by_git.contains(&path.as_str()), "{path}, with {ignore_file}");
        }
    }
}

#[test]
fn a_secret_cannot_be_reached_by_another_spelling() {
    let scene = on_the_disk().in_git();
    for secret in [".env", "server.pem", "Backup.PEM.", ".ssh/notes.txt", "credentials.json"] {
        scene.write(secret, "walrus");
    }
    assert_eq!(found(&scene), ["visible.txt"]);
    // The last ones are what Windows would open: without the dot, by a stream, or by a short name.
    let others = ".ENV Server.PEM .SSH/notes.txt .GIT/config server.pem. .env::$DATA CREDEN~1.JSO GIT~1/config";
    let reads = Vec::from_iter(others.split(' ').map(|path| format!("read /workspace/{path}")));
    assert_eq!(scene.probe(&Vec::from_iter(reads.iter().map(String::as_str))), [NOT_FOUND; 8]);
}

#[test]
fn a_repository_that_ignores_case_hides_no_less_than_one_that_does_not() {
    let scene = on_the_disk();
    scene.write(".proagentignore", "\u{dc}bersicht.txt");
    scene.git("init inner");
    scene.git("-C inner config core.ignoreCase true");
    scene.write("inner/.ignore", "\u{3bf}\u{3b4}\u{3bf}\u{3c2}.txt");
    scene.write("inner/\u{dc}bersicht.txt", "walrus");
    scene.write("inner/\u{39f}\u{394}\u{39f}\u{3a3}.txt", "walrus");
    assert_eq!(found(&scene), ["visible.txt"]);
}
