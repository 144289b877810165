//! A history of which some is missing: in a partial or shallow clone, or in a damaged repository.

use std::fs;

use serde_json::json;

use crate::line_history::changes;
use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, messages};

/// `b.txt` is made as `a.txt`, edited in each of its lines, and renamed.
fn origin() -> Scene {
    let scene = Scene::new().in_git();
    for (subject, text) in [("Add", "a\nb\n"), ("Top", "A\nb\n"), ("Bottom", "A\nB\n")] {
        scene.write("a.txt", text);
        scene.commit(".", subject);
    }
    scene.git("mv a.txt b.txt");
    scene.commit(".", "Rename");
    scene.write("other.md", "other\n");
    scene.commit(".", "Other");
    scene
}

fn cloned(flag: &str) -> Scene {
    let mut scene = origin();
    scene.git("config uploadpack.allowFilter true");
    scene.git(&format!("clone {flag} file://{} ../clone", scene.root.display()));
    scene.root = scene.base.join("clone");
    scene
}

/// Both readers of the history fail, and give the `cause`.
#[track_caller]
pub fn assert_unreadable(scene: &Scene, file: &str, cause: &str) {
    for line in [&format!("history {file}"), "context walrus --context-framework git"] {
        let outcome = scene.run_line(&format!("{line} --strict"));
        assert_eq!(outcome.status, Some(1), "{outcome:#?}");
        assert_has(&outcome.stderr, cause);
    }
}

fn said_by_git_framework(scene: &Scene, flags: &str) -> String {
    messages(&scene.ask_all("walrus", &format!("--strict --context-framework git {flags}"))[0])
}

#[test]
fn a_clone_without_old_files_lists_the_commits_that_changed_the_file() {
    let scene = cloned("--filter=blob:none");
    scene.write("b.txt", "A\nC\n");
    scene.commit(".", "Local");
    let answer = scene.navigate("history b.txt:2-2 --strict");
    let unsure =
        ["Bottom", "Top", "Add"].map(|it| format!("{it}: changed the file; then in a.txt"));
    let mut found = changes(&answer);
    assert_eq!((found.remove(0), found), ("Local: +1 -1; wrote 2".into(), unsure.into()));
    for part in ["partial clone", "for 3 of these commits", "`git backfill`"] {
        assert_has(&messages(&answer), part);
    }
    assert_eq!(said_by_git_framework(&scene, "").trim(), "no commit matches the task");

    scene.git("fetch --refetch --no-filter");
    let answer = scene.navigate("history b.txt:2-2");
    assert_eq!(changes(&answer).len(), 3);
    assert!(!messages(&answer).contains("partial"));
}

#[test]
fn a_clone_without_old_trees_says_so_and_names_a_cure_that_works() {
    // The fetch leaves loose objects or, past this limit, a pack.
    for unpack_limit in [100, 1] {
        let scene = cloned("--filter=tree:0");
        let cure = "`git fetch --refetch --no-filter`";
        let said = messages(&scene.navigate("history b.txt --strict"));
        assert_has(&said, "are not known");
        assert_has(&said, cure);
        assert_has(&said_by_git_framework(&scene, "--scope b.txt"), cure);
        scene.write("proagent.toml", "[[framework]]\nspec = 'git'\n");
        let mut server = Client::start(&scene, &[]);
        let question = json!({"task": "rename", "scope": "b.txt"});
        assert_has(&server.context(question.clone()).unwrap(), cure);

        scene.git(&format!("-c fetch.unpackLimit={unpack_limit} fetch --refetch --no-filter"));
        assert_eq!(changes(&scene.navigate("history b.txt")).len(), 3);
        assert!(!said_by_git_framework(&scene, "--scope b.txt").contains("partial"));
        let answer = server.context(question).unwrap();
        assert!(answer.contains("Rename") && !answer.contains("partial"), "{answer}");
    }
}

#[test]
fn a_search_of_a_shallow_clone_says_that_commits_are_missing() {
    let scene = cloned("--depth=2");
    assert_has(&said_by_git_framework(&scene, ""), "`git fetch --unshallow`");
    scene.git("fetch --unshallow");
    assert_eq!(said_by_git_framework(&scene, "").trim(), "no commit matches the task");
}

#[test]
fn a_lost_object_is_called_damage_and_never_a_lack_of_commits() {
    let lose = |name: &str| {
        let scene = origin();
        let id = scene.git(&format!("rev-parse {name}"));
        fs::remove_file(scene.root.join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();
        scene
    };
    for name in ["HEAD", "HEAD^{tree}", "HEAD~"] {
        assert_unreadable(&lose(name), "b.txt", "found");
    }
    for name in ["HEAD~4", "HEAD~4:a.txt"] {
        let answer = lose(name).navigate("history b.txt");
        assert_has(&changes(&answer)[0], "Bottom: +1 -1");
        assert_has(&messages(&answer), "the repository is damaged");
    }
}

#[test]
fn a_damaged_branch_is_no_new_repository() {
    for file in [".git/refs/heads/main", ".git/packed-refs"] {
        let scene = origin();
        scene.git("pack-refs --all");
        scene.write(file, "nonsense\n");
        assert_unreadable(&scene, "b.txt", "which commit is checked out");
    }
}
