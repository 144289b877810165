//! A thin answer names what was not searched and could matter, with a remedy that works.

use crate::support::guests::NOT_FOUND;
use crate::support::mcp::Client;
use crate::support::{Outcome, Scene, assert_has, messages, paths};
use crate::view::{assert_hidden, visible};

const DEFINITION: &str = "def late_fee(days):\n    return days * 2\n";

/// Runs the command that an empty answer suggests, and returns what is found then.
#[track_caller]
fn found_after_remedy(scene: &Scene, named: &str) -> Vec<String> {
    let notice = messages(&scene.ask("late_fee"));
    assert_has(&notice, named);
    let command = notice.split("`proagent ").nth(1).unwrap().split('`').next().unwrap();
    scene.follow(&format!("proagent {command}"));
    let answer = scene.ask("late_fee");
    assert_eq!(messages(&answer), "");
    paths(&answer)
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_ignored_repository_is_named_and_keeps_its_own_rules_when_allowed() {
    let scene = Scene::with_files(&[
        (".gitignore", "/our services/\nnode_modules"),
        ("node_modules/a/.git/HEAD", ""),
        (".proagentignore", "clients"),
        ("clients/a/.git/HEAD", ""),
        ("our services/billing/fee.py", DEFINITION),
        ("our services/billing/.gitignore", "local.py\nout/"),
        ("our services/billing/local.py", DEFINITION),
        ("our services/billing/out/a.txt", ""),
    ])
    .in_git();
    Outcome::of(scene.program("git").args(["init", "our services/billing"])).succeeds();
    let named = "ignored repositories were not searched: `our services/billing`;";
    assert_eq!(found_after_remedy(&scene, named), ["our services/billing/fee.py"]);
    assert_hidden(&scene, &["our services/billing/local.py", "our services/billing/out/a.txt"]);
    let mut allow = scene.command(&["init", "--allow-read", "our services/billing/out"]);
    Outcome::of(allow.current_dir(scene.root.join("node_modules"))).succeeds();
    assert!(visible(&scene).contains(&"our services/billing/out/a.txt".into()));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_named_but_never_one_to_the_home_folder_or_to_secrets() {
    let scene = Scene::with_files(&[("../common/fee.py", DEFINITION), ("../home/.ssh/config", "")]);
    for (link, target) in [("a", "../home"), ("b", "../home/.ssh"), ("c", ".."), ("d", "../common")]
    {
        scene.link(link, target);
    }
    scene.link("bin/sh", "/bin/sh");
    let named = "links out of the project were not searched: `d`;";
    assert_eq!(found_after_remedy(&scene, named), ["/context/common/fee.py"]);
}

#[test]
fn a_file_taken_for_a_secret_is_named_and_can_be_allowed_alone() {
    let key = "-----BEGIN PRIVATE KEY-----\nlate_fee";
    let files =
        [("app/en.key", DEFINITION), ("app/fr.key", DEFINITION), (".env", ""), ("a.pem", key)];
    let scene = Scene::with_files(&files);
    scene.write(".gitignore", "master.key");
    scene.write("a/master.key", "0123456789abcdef");
    let named = "files taken for secrets were not searched: `app/en.key`, `app/fr.key`\n";
    scene.run_line("init --allow-read app").succeeds();
    assert_has(&messages(&scene.ask("late_fee")), named);
    scene.run_line("init --allow-read app/en.key").succeeds();
    assert_eq!(paths(&scene.ask("late_fee")), ["app/en.key"]);

    scene.run_line("init --allow-read a.pem").fails_with("holds a private key");
    scene.write("app/en.key", key);
    assert_eq!(scene.probe(&["read /workspace/app/en.key"]), [NOT_FOUND]);
    scene.run_line("init --revoke app/en.key").succeeds();
    assert_hidden(&scene, &["app/en.key"]);
}

#[test]
fn only_a_thin_answer_names_a_worktree_or_a_large_fixture_and_none_names_a_binary() {
    let scene = Scene::with_files(&[("fee.py", DEFINITION)]).in_git();
    scene.commit(".", "first");
    scene.git("worktree add trees/next");
    scene.write("tests/data.json", "[1, 2]\n".repeat(400_000));
    scene.write("tests/small.bin", [0, 1, 2, 3]);
    scene.write("tests/large.bin", vec![0; 3_000_000]);
    assert_eq!(messages(&scene.ask("late_fee")), "");
    let notices = messages(&scene.ask("walrus"));
    assert_has(&notices, "worktrees were not searched: `trees/next`");
    assert_has(&notices, "could not read 1 path: `tests/data.json` (over the size limit");
    assert!(!messages(&scene.ask_all("walrus", "--scope fee.py")[0]).contains("not searched"));
}

#[test]
fn a_model_is_told_what_to_ask_of_its_user_and_never_to_pass_a_flag() {
    let files = [("lib/fee.py", DEFINITION), ("a.txt", "walrus"), (".gitignore", "lib")];
    let scene = Scene::with_files(&files);
    scene.git("init lib");
    let notice = Client::start(&scene, &[]).ask("late_fee");
    assert_has(
        &notice,
        "only the user can change that, by running `proagent init --allow-read lib`",
    );
    for flags in [["--fuel", "1"], ["--max-memory", "1"]] {
        let failure = Client::start(&scene, &flags).ask("walrus");
        assert!(failure.contains("filesystem: failed") && !failure.contains("--"), "{failure}");
    }
    let too_small = serde_json::json!({"task": "walrus", "maxBytes": 0});
    assert_has(&Client::start(&scene, &[]).context(too_small).unwrap(), "raise `maxBytes`");
}
