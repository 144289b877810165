//! The `history` service.

use crate::support::Scene;

fn three_commits() -> Scene {
    let scene = Scene::with_files(&[
        ("src/a.rs", "1"),
        ("docs/a.md", "1"),
        (".env", "1"),
        ("old.log", "1"),
    ])
    .in_git();
    scene.commit(".", "first");
    scene.write(".env", "2");
    scene.commit(".", "only-secrets");
    scene.git("mv src/a.rs src/b.rs");
    scene.git("rm old.log");
    scene.commit(".", "rename");
    scene.write(".git/info/exclude", "*.log");
    scene
}

#[test]
fn commits_come_newest_first_without_hidden_paths_and_without_the_git_program() {
    let mut scene = three_commits();
    let head = scene.git("rev-parse HEAD");
    scene.set("PATH", "");
    let outcomes = scene.probe(&["head", "log", "log docs", "log .env", "log old.log"]);
    let first = "first: docs/a.md src/a.rs";
    assert_eq!(outcomes, [&head, &format!("rename: src/a.rs src/b.rs\n{first}"), first, "", ""]);
}

#[test]
fn a_project_in_a_subfolder_sees_only_its_own_paths() {
    let mut scene = three_commits();
    scene.write("docs/proagent.toml", "");
    scene.root.push("docs");
    assert_eq!(scene.probe(&["log"]), ["first: a.md"]);
}

#[test]
fn merges_and_shallow_clones_name_no_false_changes() {
    let mut scene = three_commits();
    scene.git("switch --create side HEAD~2");
    scene.write("side.txt", "");
    scene.commit(".", "side");
    scene.git("switch main");
    scene.git("merge side -m merge");
    let log = scene.probe(&["log"]).remove(0);
    assert!(
        log.starts_with("merge: \n") && log.contains("side: side.txt") && log.lines().count() == 4,
        "{log}"
    );

    scene.write("last.txt", "");
    scene.commit(".", "last");
    scene.git(&format!("clone --depth 1 file://{} ../shallow", scene.root.display()));
    scene.root = scene.base.join("shallow");
    assert_eq!(scene.probe(&["log"]), ["last: "]);
}

#[test]
fn no_commits_is_empty_and_no_repository_is_an_error() {
    assert_eq!(Scene::new().in_git().probe(&["head", "log"]), ["", ""]);
    assert_eq!(
        Scene::new().probe(&["head", "log"]),
        ["error: the project is not in a git repository"; 2]
    );
}

#[test]
fn a_secret_stays_unnamed_after_its_folder_became_a_file() {
    let scene = Scene::with_files(&[("config/.env", "1"), ("config/a", "1")]).in_git();
    scene.commit(".", "first");
    scene.git("rm -r config");
    scene.write("config", "");
    scene.commit(".", "flatten");
    assert_eq!(scene.probe(&["log"]), ["flatten: config config/a\nfirst: config/a"]);
}
