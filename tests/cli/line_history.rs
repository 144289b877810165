//! `history`: the commits that made some lines what they are.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, messages, paths, texts};

/// Each commit's subject and what it is said to have done.
pub fn changes(answer: &Value) -> Vec<String> {
    let describe = |(text, snippet): (String, &Value)| {
        format!("{}: {}", &text[11..], snippet["reason"].as_str().unwrap())
    };
    texts(answer).into_iter().zip(answer["snippets"].as_array().unwrap()).map(describe).collect()
}

fn module(wait: &str, other: u32) -> String {
    let filler: String = (0..9).map(|it| format!("LIMIT_{it} = {it}\n")).collect();
    format!("def retry():\n    wait({wait})\n    send()\n\n{filler}OTHER = {other}\n")
}

#[test]
fn lines_are_followed_across_a_rename_to_the_commit_that_added_them() {
    let scene = Scene::with_files(&[("old.py", &module("'hunter2'", 1))]).in_git();
    scene.commit(".", "Add");
    scene.write("old.py", module("5", 1));
    scene.commit(".", "Wait");
    scene.git("mv old.py new.py");
    scene.write("new.py", module("5", 2));
    scene.commit(".", "Rename");
    scene.write("new.py", format!("# Not committed.\n\n{}", module("5", 2)).replace('\n', "\r\n"));

    let answer = scene.navigate("history retry");
    assert_eq!(
        changes(&answer),
        [
            "Wait: +1 -1; wrote 4; then in old.py",
            "Add: the earliest that these lines were traced to; wrote 3, 5; then in old.py"
        ]
    );
    assert!(!scene.run_line("history retry --depth 3").stdout.contains("hunter2"));
    assert_has(&messages(&scene.navigate("history new.py:1-3")), "not committed yet: lines 1-2");
}

#[test]
fn lines_are_followed_to_the_visible_file_that_they_were_moved_from() {
    let split = |limit: u32| {
        format!(
            "def split_words(text):\n    reader = WordReader(text, strict=True)\n    \
             reader.limit = {limit}\n    return list(reader.read_all_words())\n"
        )
    };
    let scene = Scene::with_files(&[("new.py", "import os\n"), ("other.py", "A = 1\n")]).in_git();
    scene.commit(".", "Begin");
    scene.write("old.py", module("1", 1) + &split(1));
    scene.commit(".", "Add");
    scene.write("old.py", module("1", 1));
    scene.write("new.py", format!("import os\n{}", split(2)));
    scene.commit(".", "Move");
    scene.write("other.py", format!("A = 1\n{}", split(2)));
    scene.commit(".", "Copy");

    let history = |target: &str| changes(&scene.navigate(&format!("history {target}")));
    let added = "the earliest that these lines were traced to; wrote";
    assert_eq!(
        history("new.py:split_words"),
        ["Move: +4 -0; wrote 4".into(), format!("Add: {added} 2-3, 5; then in old.py")]
    );
    assert_eq!(
        history("new.py:3-3"),
        ["Move: +1 -0".into(), format!("Add: {added} 3; then in old.py")]
    );
    assert_eq!(history("other.py:split_words"), [format!("Copy: {added} 2-5")]);
    assert_has(&messages(&scene.navigate("history new.py:3")), "go on with `history new.py:3-3`");
    scene.write(".proagentignore", "old.py\n");
    assert_eq!(history("new.py:split_words"), [format!("Move: {added} 2-5")]);
}

#[test]
fn an_index_file_is_no_rewrite_of_another_folders() {
    let scene = Scene::with_files(&[("old/index.js", "export const a = 1\n")]).in_git();
    scene.commit(".", "Begin");
    scene.git("rm old/index.js");
    scene.write("new/index.js", "console.log('quite another text')\n");
    scene.commit(".", "Replace");
    assert_eq!(
        messages(&scene.navigate("history new/index.js")).trim(),
        "1 commit changed new/index.js:1"
    );
}

#[test]
fn every_commit_that_blame_names_is_listed_through_branches_and_merges() {
    let scene = Scene::new().in_git();
    let mut random = fastrand::Rng::with_seed(1);
    let mut serial = 0;
    // Each branch keeps to its own half, so that the merges are clean.
    let mut edit = |half: usize| {
        let text = std::fs::read_to_string(scene.root.join("a.txt"));
        let text = text.unwrap_or_else(|_| (0..60).map(|it| format!("first {it}\n")).collect());
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        let at = if half == 0 { random.usize(..15) } else { lines.len() - 3 - random.usize(..15) };
        serial += 1;
        lines.splice(
            at..at + random.usize(..3),
            (0..random.usize(1..3)).map(|it| format!("edit {serial} {it}")),
        );
        scene.write("a.txt", lines.join("\n") + "\n");
        scene.commit(".", &format!("edit{serial}"));
    };
    edit(0);
    for round in 0..4 {
        scene.git(&format!("switch -c side{round}"));
        (0..2).for_each(|_| edit(1));
        scene.git("switch main");
        (0..2).for_each(|_| edit(0));
        scene.git(&format!("merge --no-edit side{round}"));
    }
    let count = scene.read("a.txt").lines().count();
    for (first, last) in [(1, count), (3, 12), (count - 10, count - 2)] {
        let listed = paths(&scene.navigate(&format!("history a.txt:{first}-{last}")));
        let listed: BTreeSet<String> = listed.iter().map(|label| label[11..].into()).collect();
        let ids = |command: &str| -> BTreeSet<String> {
            scene
                .git(command)
                .lines()
                .filter(|it| !it.is_empty())
                .map(|line| line[..10].into())
                .collect()
        };
        let blamed = ids(&format!("blame --root -l -L{first},{last} a.txt"));
        let logged = ids(&format!("log -s --format=%H -L{first},{last}:a.txt"));
        assert!(
            blamed.len() > 2 && blamed.is_subset(&listed) && listed.is_subset(&logged),
            "{first}-{last}"
        );
    }
}

#[test]
fn a_history_that_ends_early_or_cannot_be_read_says_why() {
    let scene = Scene::with_files(&[("a.txt", "one\n"), (".env", "KEY=1\nMORE=2\n")]);
    let said = |line: &str| messages(&scene.navigate(line));
    assert_has(&said("history a.txt"), "not in a git repository");
    scene.git("init --initial-branch=main");
    assert_has(&said("history a.txt"), "not committed yet: lines 1");

    scene.commit(".", "First");
    scene.git("mv .env settings.txt");
    scene.commit(".", "Second");
    let unhidden = scene.navigate("history settings.txt");
    assert_has(&messages(&unhidden), "came from a file that is hidden");
    assert!(paths(&unhidden).len() == 1 && !unhidden.to_string().contains(".env"));

    scene.git("rm a.txt");
    scene.write("a.md", "quite another text\n");
    scene.commit(".", "Rewrite");
    assert_has(&said("history a.md"), "also removed `a.txt`, of which this may be a rewrite");
    scene.git("reset --hard HEAD~");

    scene.git(&format!("clone --depth 1 file://{} ../shallow", scene.root.display()));
    assert_has(&said("history a.txt --root ../shallow"), "the clone is shallow");
}

#[test]
fn a_file_in_a_submodule_has_the_submodules_history() {
    let scene = Scene::with_files(&[("../library/old.py", &module("1", 1))]).in_git();
    scene.git("init ../library");
    scene.commit("../library", "Add");
    scene.git("-C ../library mv old.py new.py");
    scene.commit("../library", "Rename");
    scene.git("submodule add ../library libs/one");
    scene.commit(".", "Outer");

    let answer = scene.navigate("history libs/one/new.py:1-2");
    let added = "the earliest that these lines were traced to; wrote 1-2";
    assert_eq!(changes(&answer), [format!("Add: {added}; then in libs/one/old.py")]);
    assert_has(&messages(&answer), "those of the repository in `libs/one`");

    let mut server = Client::start(&scene, &[]);
    let mut ask = || server.call("history", json!({"target": "libs/one/new.py:1-2"})).unwrap();
    scene.write("libs/one/new.py", module("2", 1));
    assert_has(&ask(), "not committed yet");
    scene.commit("libs/one", "Longer");
    assert_has(&ask(), "Longer");

    scene.write(".proagentignore", "libs/one/old.py\n");
    let answer = scene.navigate("history libs/one/new.py:1-2");
    assert_has(&messages(&answer), "came from a file that is hidden");
    assert!(!answer.to_string().contains("old.py"));
}

#[test]
fn overloads_leave_out_what_is_between_them_and_a_rename_need_not_be_committed() {
    let class = |first: u32, other: u32, second: u32| {
        format!(
            "class A {{\n  int pay() {{ return {first}; }}\n  int other() {{ return {other}; }}\n  \
             int pay(int a) {{ return {second}; }}\n}}\n"
        )
    };
    let scene = Scene::new().in_git();
    for (subject, text) in
        [("Add", class(1, 1, 1)), ("Other", class(1, 2, 1)), ("Pay", class(1, 2, 3))]
    {
        scene.write("A.java", text);
        scene.commit(".", subject);
    }
    scene.git("mv A.java B.java");
    let subjects = texts(&scene.navigate("history A.pay"));
    let subjects: BTreeSet<&str> = subjects.iter().map(|text| &text[11..]).collect();
    assert_eq!(subjects, ["Add", "Pay"].into());
}
