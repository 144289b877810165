//! Repositories that keep their refs in git's reftable format.

use std::fs;

use serde_json::json;

use crate::line_history::changes;
use crate::partial_history::assert_unreadable;
use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, edc};
use crate::view::visible;

fn require_reftables() {
    let version = Scene::new().git("--version");
    let numbers = version.split([' ', '.']).filter_map(|it| it.parse::<u32>().ok());
    assert!(Vec::from_iter(numbers) >= vec![2, 46], "this test needs git 2.46 or later: {version}");
}

/// A scene in which git makes each new repository with reftables.
fn scene_with(hash: &str) -> Scene {
    require_reftables();
    let mut scene = Scene::new();
    scene.set("GIT_DEFAULT_REF_FORMAT", "reftable");
    scene.set("GIT_DEFAULT_HASH", hash);
    let scene = scene.in_git();
    assert!(scene.root.join(".git/reftable/tables.list").exists());
    scene
}

fn edit(scene: &Scene, folder: &str, text: &str) -> String {
    scene.write(&format!("{folder}/a.txt"), format!("{text}\n"));
    scene.commit(folder, text)
}

/// The subjects of the commits that `history` lists.
fn subjects(scene: &Scene, target: &str) -> String {
    let changes = changes(&scene.navigate(&format!("history --strict {target}")));
    Vec::from_iter(changes.iter().map(|it| it.split(':').next().unwrap())).join(" ")
}

#[test]
fn the_history_follows_head_wherever_it_points() {
    for hash in ["sha1", "sha256"] {
        let scene = scene_with(hash);
        assert_eq!(scene.probe(&["head", "log"]), ["", ""]);
        let first = edit(&scene, ".", "one");
        let second = edit(&scene, ".", "two");
        assert_eq!(scene.probe(&["head", "log"]), [&second, "two: a.txt\none: a.txt"]);
        assert_eq!(subjects(&scene, "a.txt"), "two one");

        scene.git("switch --detach HEAD~");
        assert_eq!(scene.probe(&["head"]), [first]);
        scene.git("symbolic-ref refs/heads/alias refs/heads/main");
        scene.git("symbolic-ref HEAD refs/heads/alias");
        assert_eq!(scene.probe(&["head"]), [second]);
        scene.git("update-ref -d refs/heads/main");
        assert_eq!(scene.probe(&["head"]), [""]);
    }
}

#[test]
fn worktrees_and_submodules_have_their_own_heads() {
    let scene = scene_with("sha1");
    edit(&scene, ".", "one");
    scene.git("worktree add ../second");
    edit(&scene, "../second", "side");
    edit(&scene, ".", "two");
    assert_eq!(subjects(&scene, "a.txt"), "two one");
    assert_eq!(subjects(&scene, "a.txt --root ../second"), "side one");
    scene.git("-C ../second switch --detach main");
    assert_eq!(subjects(&scene, "a.txt --root ../second"), "two one");

    scene.git("init ../library");
    edit(&scene, "../library", "inner");
    scene.git("submodule add ../library library");
    assert!(scene.root.join(".git/modules/library/reftable").exists());
    assert_eq!(subjects(&scene, "library/a.txt"), "inner");
    assert_eq!(subjects(&scene, "a.txt --root library"), "inner");
}

#[test]
fn a_replaced_commit_counts_until_the_replacement_is_deleted() {
    let scene = scene_with("sha1");
    let ids = ["one", "two", "three"].map(|text| edit(&scene, ".", text));
    scene.git("commit-graph write --reachable");
    scene.git(&format!("replace --graft {}", ids[1]));
    assert_eq!(subjects(&scene, "a.txt"), "three two");
    assert_eq!(scene.probe(&["log"]), ["three: a.txt\ntwo: a.txt"]);
    scene.git(&format!("replace --delete {}", ids[1]));
    assert_eq!(scene.probe(&["log"]), ["three: a.txt\ntwo: a.txt\none: a.txt"]);
}

#[test]
fn a_server_notices_a_commit_and_a_switch_of_branch() {
    let scene = scene_with("sha1");
    edit(&scene, ".", "one");
    let mut server = Client::start(&scene, &[]);
    let mut ask = || server.context(json!({"task": "walrus", "frameworks": ["git"]})).unwrap();
    assert_has(&ask(), "no commit matches");
    scene.git("switch --create side");
    let id = scene.commit(".", "walrus");
    assert_has(&ask(), &id[..10]);
    scene.git("switch main");
    assert_has(&ask(), "no commit matches");
    let history = server.call("history", json!({"target": "a.txt"})).unwrap();
    assert_has(&history, "1 commit changed");
}

#[test]
fn the_view_knows_the_tracked_files_and_the_branchs_settings() {
    let scene = scene_with("sha256");
    scene.write("tracked.private", "");
    scene.commit(".", "first");
    ["a.private", "b.draft"].iter().for_each(|path| scene.write(path, ""));
    scene.write("../home/usual", "*.private");
    scene.write("../home/drafts", "*.draft");
    scene.write("../home/always", "[core]\nexcludesFile = ~/usual\n");
    scene.write("../home/on-topic", "[core]\nexcludesFile = ~/drafts\n");
    let includes = "[include]\npath = always\n[includeIf \"onbranch:topic/\"]\npath = on-topic\n";
    scene.write("../home/.gitconfig", includes);
    assert_eq!(visible(&scene), ["b.draft", "tracked.private"]);
    scene.git("switch --create topic/one");
    assert_eq!(visible(&scene), ["a.private", "tracked.private"]);
    assert_eq!(scene.git("status --short"), "?? a.private");
}

#[test]
fn edc_and_the_adapters_know_what_is_committed() {
    require_reftables();
    let scene = edc::project();
    // Before version 2.48, git migrates no repository that has logs.
    fs::remove_dir_all(scene.root.join(".git/logs")).unwrap();
    scene.git("refs migrate --ref-format=reftable");
    assert_eq!(scene.run_line("edc status --json").json()["state"], "fresh");
    scene.write(".coding-agent/skills.json", "{}");
    scene.commit(".", "second");
    assert_eq!(scene.run_line("edc status --json").json()["state"], "stale");
    scene.git("sparse-checkout set api");
    scene.run_line("context walrus").fails_with("git sparse-checkout add");
}

#[test]
fn a_damaged_table_is_named_and_fails_a_strict_command() {
    let scene = scene_with("sha1");
    edit(&scene, ".", "one");
    scene.git("pack-refs");
    let name = scene.read(".git/reftable/tables.list").trim().to_owned();
    let file = scene.root.join(".git/reftable").join(&name);
    let sound = fs::read(&file).unwrap();
    let flipped = |at: usize| [&sound[..at], &[!sound[at]], &sound[at + 1..]].concat();
    for (bytes, cause) in [
        (sound[..sound.len() - 9].to_vec(), "cut short"),
        (flipped(sound.len() - 1), "checksum is wrong"),
        (flipped(24), "no known kind"),
        (flipped(25), "impossible length"),
    ] {
        fs::write(&file, bytes).unwrap();
        assert_unreadable(&scene, "a.txt", cause);
    }
    fs::remove_file(&file).unwrap();
    assert_unreadable(&scene, "a.txt", &name);
    scene.write(".git/reftable/tables.list", "");
    assert_unreadable(&scene, "a.txt", "no valid `HEAD`");
}
