//! The `git` framework.

use serde_json::Value;

use crate::support::{Outcome, Scene, assert_has, codes, messages, paths, texts};

fn commit(scene: &Scene, message: &str, files: &[&str]) {
    files.iter().for_each(|file| scene.write(file, message));
    scene.git("add --all --force");
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    Outcome::of(scene.program("git").args(identity).args(["commit", "-m", message])).succeeds();
}

fn shop() -> Scene {
    let scene = Scene::new().in_git();
    commit(
        &scene,
        "Retry failed payments with backoff",
        &["pay/charge.rs", "pay/charge_test.rs", ".env"],
    );
    commit(
        &scene,
        "Round totals\n\nA payment was a cent short.",
        &["pay/charge.rs", "pay/charge_test.rs", "cart.rs"],
    );
    commit(&scene, "Tidy", &["mail/invoice.rs"]);
    commit(&scene, "Rotate the payment retry key", &[".env"]);
    scene
}

fn ask(scene: &Scene, task: &str, flags: &str) -> Value {
    scene.ask_all(task, &format!("--context-framework git {flags}")).remove(0)
}

fn subjects(answer: &Value) -> Vec<String> {
    let subject =
        |text: &String| text.lines().next().unwrap().splitn(3, ' ').last().unwrap().into();
    texts(answer).iter().map(subject).collect()
}

#[test]
fn commits_are_ranked_by_message_and_paths_and_name_their_visible_files() {
    let scene = shop();
    let answer = ask(&scene, "why are payments retried", "");
    assert_eq!(subjects(&answer)[0], "Retry failed payments with backoff");
    assert!(texts(&answer)[0].ends_with("backoff\n  pay/charge.rs\n  pay/charge_test.rs"));
    assert!(!answer.to_string().contains("Rotate") && paths(&answer)[0].starts_with("git:commit:"));
    assert_eq!(subjects(&ask(&scene, "invoices", "")), ["Tidy"]);
    assert_eq!(ask(&scene, "invoices zebra", "")["snippets"][0]["reason"], "matched: invoices");
    assert_eq!(subjects(&ask(&scene, "payment", "--scope cart.rs")), ["Round totals"]);
    assert_eq!(subjects(&ask(&scene, "zebra", "--scope mail")), ["Tidy"]);
    assert_eq!(
        subjects(&ask(
            &scene,
            &format!("what did {} do", scene.git("rev-parse --short HEAD~")),
            ""
        )),
        ["Tidy"]
    );
    assert_has(&messages(&ask(&scene, "env", "")), "no commit matches");
    let small = ask(&scene, "payment", "--max-bytes 60");
    assert!(small["truncated"] == true && codes(&small).is_empty());
}

#[test]
fn relationships_are_the_files_that_change_together() {
    let scene = shop();
    for (task, flags) in [("what goes with charge.rs?", ""), ("anything", "--scope pay/charge.rs")]
    {
        let answer = ask(&scene, task, &format!("--capability relationships {flags}"));
        assert_eq!(paths(&answer), ["pay/charge_test.rs", "cart.rs"]);
        assert_has(&texts(&answer)[0], "2 of 2 commits");
    }
    assert_eq!(paths(&ask(&scene, "pay/", "--capability relationships")), ["cart.rs"]);
    assert_has(&messages(&ask(&scene, "totals", "--capability relationships")), "its best match");
    assert_has(
        &messages(&ask(&scene, "invoice.rs", "--capability relationships")),
        "no other file",
    );
}

#[test]
fn the_kept_history_follows_every_change_to_the_repository_and_the_view() {
    let mut scene = shop();
    let agrees_with_a_cold_cache = |scene: &mut Scene| {
        let warm = ask(scene, "payment once tidy", "");
        let shared = scene.cache();
        let cold = tempfile::tempdir().unwrap();
        scene.set("PROAGENT_CACHE_DIR", cold.path());
        assert_eq!(ask(scene, "payment once tidy", ""), warm);
        scene.set("PROAGENT_CACHE_DIR", shared);
        warm.to_string()
    };
    ask(&scene, "payment", "");
    scene.git("reset --hard HEAD~2");
    commit(&scene, "Charge once", &["pay/once.rs"]);
    scene.write(".proagentignore", "*_test.rs");
    let rewritten = agrees_with_a_cold_cache(&mut scene);
    assert!(
        rewritten.contains("Charge once")
            && !rewritten.contains("Tidy")
            && !rewritten.contains("_test"),
        "{rewritten}"
    );

    scene.git(&format!("clone --depth 1 file://{} ../shallow", scene.root.display()));
    scene.root = scene.base.join("shallow");
    assert_eq!(subjects(&ask(&scene, "charge", "")), ["Charge once"]);
    scene.git("fetch --unshallow");
    assert_has(&agrees_with_a_cold_cache(&mut scene), "pay/once.rs");

    scene.git("worktree add ../linked HEAD~");
    scene.root = scene.base.join("linked");
    assert_eq!(subjects(&ask(&scene, "totals once", "")), ["Round totals"]);
}

#[test]
fn a_merge_is_as_hidden_as_its_branch_and_names_no_conflict() {
    let scene = shop();
    let merge = |files: &[&str], message: &str| {
        scene.git("switch -C side");
        commit(&scene, message, files);
        scene.git("switch main");
        scene.write("../message", format!("Merge {message}\n\n# Conflicts:\n#\t.env\n"));
        scene.git("merge --no-ff side --file ../message");
    };
    merge(&[".env"], "narwhal secret");
    merge(&[".env", "cart.rs"], "narwhal cart");
    let answer = ask(&scene, "narwhal", "");
    assert_eq!(subjects(&answer), ["narwhal cart", "Merge narwhal cart"]);
    assert!(!answer.to_string().contains(".env"));
}

#[test]
fn replaced_commits_and_missing_trees_are_followed() {
    let mut scene = shop();
    assert_eq!(subjects(&ask(&scene, "backoff", "")).len(), 1);
    scene.git("replace --graft HEAD~2");
    assert_eq!(subjects(&ask(&scene, "backoff", "")).len(), 0);
    scene.git("config uploadpack.allowFilter true");
    scene.git(&format!("clone --filter=tree:0 file://{} ../partial", scene.root.display()));
    scene.root = scene.base.join("partial");
    assert_eq!(subjects(&ask(&scene, "totals", "")), ["Round totals"]);
}

#[test]
fn a_long_history_is_read_to_its_end() {
    let scene = Scene::new().in_git();
    let entry = |it: usize| {
        let message = if it == 0 { "walrus" } else { "change" };
        format!(
            "commit refs/heads/main\ncommitter T <t@example.com> {it} +0000\ndata 6\n{message}\n\
             M 644 inline f{it}\ndata 0\n"
        )
    };
    scene.write("../stream", (0..1100).map(entry).collect::<String>());
    let stream = std::fs::File::open(scene.base.join("stream")).unwrap();
    Outcome::of(scene.program("git").arg("fast-import").stdin(stream)).succeeds();
    assert_eq!(scene.probe(&["log f1099", "log f3"]), ["change: f1099", "change: f3"]);
    assert_eq!(subjects(&ask(&scene, "walrus", "")), ["walrus"]);
}

#[test]
fn no_history_is_explained_and_is_no_failure() {
    for (scene, reason) in
        [(Scene::new(), "not in a git repository"), (Scene::new().in_git(), "no commits yet")]
    {
        let answer = ask(&scene, "x", "--strict");
        assert_eq!(codes(&answer), ["warning"]);
        assert_has(&messages(&answer), reason);
    }
}
