//! Ignore rules are git's own, and the project's other files can only add to them.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::{Outcome, Scene, assert_has, messages, paths, utf16};
use crate::view::{assert_hidden, visible};

fn without_ignore_files(mut paths: Vec<String>) -> Vec<String> {
    paths.retain(|path| !path.ends_with("ignore"));
    paths
}

fn with_empty_files(paths: &[&str]) -> Scene {
    Scene::with_files(&paths.iter().map(|path| (*path, "")).collect::<Vec<_>>())
}

fn random_patterns(random: &mut Rng) -> String {
    let names = [
        "a", "b", "A", "*", "**", "*.log", "x.*", "?.txt", "[xy].log", "y.txt", "x.log", "a*",
        "\\#n", "s p",
    ];
    let line = |_| {
        let path: Vec<&str> =
            (0..random.usize(1..=2)).map(|_| names[random.usize(..names.len())]).collect();
        let mut maybe = |text, odds| if random.u8(..odds) == 0 { text } else { "" };
        [
            maybe("!", 3),
            maybe("/", 4),
            &path.join("/"),
            maybe("/", 5),
            maybe(" ", 9),
            maybe("\r", 9),
            "\n",
        ]
        .concat()
    };
    (0..3).map(line).collect()
}

#[test]
fn the_view_agrees_with_git_check_ignore() {
    let folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"];
    let files: Vec<String> = folders
        .iter()
        .flat_map(|folder| ["x.log", "y.txt", "#n", "s p"].map(|name| format!("{folder}{name}")))
        .collect();
    let mut outcomes = BTreeSet::new();
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let mut scene =
            with_empty_files(&files.iter().map(String::as_str).collect::<Vec<_>>()).in_git();
        let tracked = files.iter().filter(|_| random.u8(..8) == 0);
        Outcome::of(scene.program("git").args(["add", "--"]).args(tracked)).succeeds();
        scene.git(&format!("config core.ignoreCase {}", seed % 5 == 0));
        let sources = folders.map(|folder| format!("{folder}.gitignore"));
        for source in sources
            .iter()
            .map(String::as_str)
            .chain([".git/info/exclude", "../home/.config/git/ignore"])
        {
            if random.u8(..3) == 0 {
                scene.write(source, random_patterns(&mut random));
            }
        }
        let ignored =
            Outcome::of(scene.program("git").args(["check-ignore", "--"]).args(&files)).stdout;

        // Every third project is a folder below the top of the work tree.
        let prefix = if seed % 3 == 0 { "a/" } else { "" };
        scene.root.push(prefix);
        scene.write(".proagent/session.json", r#"{"version": 1}"#);
        let kept = files.iter().filter(|file| !ignored.lines().any(|line| line == *file));
        let expected: BTreeSet<&str> = kept.filter_map(|file| file.strip_prefix(prefix)).collect();
        assert_eq!(
            without_ignore_files(visible(&scene)),
            Vec::from_iter(expected.clone()),
            "seed {seed}"
        );
        outcomes.insert(expected.len());
    }
    assert!(outcomes.len() > 10, "the seeds should hide many different sets of files");
}

#[test]
fn the_configured_global_ignore_file_counts() {
    let scene = with_empty_files(&["a.log", "a.txt"]).in_git();
    scene.write("../home/.gitconfig", "[core]\nexcludesFile = ~/mine");
    scene.write("../home/mine", "*.log");
    assert_eq!(visible(&scene), ["a.txt"]);
}

#[test]
fn our_ignore_files_hide_tracked_files_and_reveal_nothing() {
    let scene = with_empty_files(&["a.log", "b.md", "keep.md", "c.txt"]).in_git();
    scene.write(".gitignore", "*.log");
    scene.commit(".", "first");
    scene.write(".ignore", "!a.log\n!.git\n*.md\n!keep.md");
    scene.write(".proagentignore", "!*.log\n!b.md");
    assert_eq!(without_ignore_files(visible(&scene)), ["c.txt", "keep.md"]);
    assert_hidden(&scene, &["a.log", "b.md", ".git"]);
}

#[test]
fn ignore_files_are_read_however_they_were_saved() {
    let rules = "größe.txt\r\nb.txt\r\n";
    for saved in
        [format!("\u{feff}{rules}").into_bytes(), utf16(rules), rules.replace('\n', "").into()]
    {
        for name in [".gitignore", ".ignore", ".proagentignore"] {
            let scene = with_empty_files(&["größe.txt", "b.txt", "c.txt"]).in_git();
            scene.write(name, &saved);
            assert_eq!(without_ignore_files(visible(&scene)), ["c.txt"], "{name}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_linked_gitignore_reveals_nothing() {
    let scene = Scene::with_files(&[(".gitignore", "*.log"), ("a/b.log", ""), ("rules", "!*.log")])
        .in_git();
    scene.link("a/.gitignore", "../rules");
    assert_hidden(&scene, &["a/b.log"]);
}

#[test]
fn a_linked_worktree_has_the_rules_of_its_repository_and_is_hidden_when_nested() {
    let mut scene = with_empty_files(&["tracked.log"]).in_git();
    scene.commit(".", "first");
    scene.write(".git/info/exclude", "*.log");
    scene.git("worktree add nested");
    scene.write("nested/new.log", "");
    assert_eq!(visible(&scene), ["tracked.log"]);
    scene.root.push("nested");
    assert_eq!(visible(&scene), ["tracked.log"]);
    assert_hidden(&scene, &["new.log", ".git"]);
}

#[test]
fn a_submodule_is_searched_under_its_own_rules() {
    let scene = Scene::with_files(&[
        ("../geo/lib.py", "def haversine(): pass"),
        ("../geo/.gitignore", "*.tmp"),
    ])
    .in_git();
    scene.git("-C ../geo init");
    scene.commit("../geo", "first");
    scene.git("submodule add ../geo libs/geo");
    scene.git("submodule add ../geo libs/unused");
    scene.commit(".", "first");
    scene.git("submodule deinit libs/unused");
    scene.write(".gitignore", "*.log\ngeo");
    scene.write("libs/geo/a.tmp", "haversine");
    scene.write("libs/geo/a.log", "");

    assert_eq!(
        without_ignore_files(visible(&scene)),
        [".gitmodules", "libs/geo/a.log", "libs/geo/lib.py"]
    );
    assert_hidden(&scene, &["libs/geo/.git", "libs/geo/a.tmp"]);
    let answer = scene.ask("haversine");
    assert_eq!(
        (paths(&answer), messages(&answer)),
        (vec!["libs/geo/lib.py".into()], String::new())
    );
}

#[test]
fn a_project_inside_an_ignored_folder_says_why_it_is_empty() {
    let mut scene = Scene::with_files(&[
        (".gitignore", "vendor"),
        ("vendor/a/proagent.toml", ""),
        ("vendor/a/b.txt", "walrus"),
    ])
    .in_git();
    scene.root.push("vendor/a");
    assert_has(
        &messages(&scene.ask("walrus")).replace('\\', "/"),
        "vendor/a` is ignored by `vendor`",
    );
    scene.run_line("init --allow-read .").succeeds();
    let answer = scene.ask("walrus");
    assert_eq!((paths(&answer), messages(&answer)), (vec!["b.txt".into()], String::new()));
}

#[test]
fn a_stray_dot_git_does_not_end_the_rules_from_above() {
    let mut scene = with_empty_files(&["a/.git/x", "a/b.log", "c/.git", "c/d.log"]).in_git();
    scene.write(".gitignore", "*.log");
    assert_eq!(visible(&scene), [".gitignore"]);
    scene.root.push("a");
    assert_hidden(&scene, &["b.log"]);
}

#[test]
fn our_ignore_files_take_old_line_ends_and_either_form_of_an_accent() {
    let scene = with_empty_files(&["donn\u{e9}es.txt", "e\u{301}te\u{301}.txt", "c.txt"]);
    scene.write(".proagentignore", "donne\u{301}es.txt\r\u{e9}t\u{e9}.txt\r");
    assert_eq!(without_ignore_files(visible(&scene)), ["c.txt"]);
}

#[cfg(unix)]
#[test]
fn an_ignore_file_that_cannot_be_read_hides_everything_that_it_governs() {
    let mut scene = Scene::with_files(&[("a/b.txt", "walrus"), ("a/proagent.toml", "")]).in_git();
    scene.link(".proagentignore", "gone");
    for folder in [".", "a"] {
        scene.root.push(folder);
        let answer = scene.ask("walrus");
        assert!(paths(&answer).is_empty());
        assert_has(&messages(&answer), "cannot read the `.proagentignore`");
    }
}

#[test]
fn our_own_ignore_file_forgives_paths_pasted_from_a_shell() {
    let files = ["a.txt", "sub/a.txt", "out/b.txt", "out/c.txt", "tmp/d.txt", "#e"]
        .map(|it| (it, "walrus"));
    let scene = Scene::with_files(&files);
    scene.write(".proagentignore", "./a.txt\r\nout\\b.txt\r\n.\\tmp\\\r\n\\#e\r\n");
    assert_eq!(scene.probe(&["files"]), [".proagentignore\nout/c.txt\nsub/a.txt"]);
}

#[test]
fn gitignore_counts_outside_a_repository() {
    let scene = with_empty_files(&["a.log", "a.txt", "b/c.tmp", "b/keep.log", "mine.private"]);
    scene.write(".gitignore", "*.log");
    scene.write("b/.gitignore", "*.tmp\n!keep.log");
    scene.write("../home/.config/git/ignore", "*.private");
    assert_eq!(without_ignore_files(visible(&scene)), ["a.txt", "b/keep.log"]);
}

#[test]
fn a_top_file_that_would_hide_a_whole_archive_is_passed_over_with_a_notice() {
    let scene = Scene::with_files(&[("src/a.c", "walrus"), ("src/a.o.txt", "walrus")]);
    scene.write(".gitignore", "*.o.txt\n/*\n!/debian/\n");
    let answer = scene.ask("walrus");
    assert_eq!(paths(&answer), ["src/a.c"]);
    assert_has(&messages(&answer), ".gitignore` would hide the whole tree");

    scene.write("debian/rules", "walrus");
    assert_eq!(paths(&scene.ask("walrus")), ["debian/rules"]);

    scene.write(".gitignore", "*\n!*/\n!*.c");
    assert_eq!(paths(&scene.ask("walrus")), ["src/a.c"]);
    scene.write(".gitignore", "*\n!*/");
    assert_eq!(paths(&scene.ask("walrus")).len(), 3);
}

/// The folders are as Jujutsu 0.40 makes them for a second workspace of a colocated repository.
#[test]
fn a_jujutsu_workspace_has_its_rules_and_its_root() {
    let mut scene = with_empty_files(&["w/app/a.txt", "w/app/b.log", "w/app/c.tmp"]).in_git();
    scene.write(".jj/repo/store/git_target", "../../../.git");
    scene.write(".git/info/exclude", "*.tmp");
    scene.write("w/.jj/repo", scene.root.join(".jj/repo").to_str().unwrap());
    scene.write("w/.gitignore", "*.log");
    assert_eq!(visible(&scene), [""; 0]);
    scene.root.push("w/app");
    assert_eq!(visible(&scene), [".gitignore", "app/a.txt"]);
}

#[test]
fn ignore_files_that_a_sparse_checkout_leaves_out_still_count() {
    for mode in ["--no-cone /app/", "--cone app", "--cone --sparse-index app"] {
        let files = ["app/a.txt", "app/private.txt", "lib/deep/b.txt", "lib/deep/old.txt"];
        let scene = with_empty_files(&files).in_git();
        scene.write(".gitignore", "*.log");
        scene.write(".proagentignore", "private.*");
        scene.write("lib/deep/.gitignore", "*.tmp");
        scene.write("lib/deep/.proagentignore", "old.*");
        scene.commit(".", "first");
        scene.git(&format!("sparse-checkout set {mode}"));
        let log = scene.probe(&["log"]).remove(0);
        assert!(log.contains("b.txt") && !log.contains("old.txt"), "{mode}: {log}");
        for path in ["app/c.log", "lib/deep/d.tmp", "lib/deep/e.txt"] {
            scene.write(path, "");
        }
        assert_eq!(
            without_ignore_files(visible(&scene)),
            ["app/a.txt", "lib/deep/e.txt"],
            "{mode}"
        );
    }
}

#[test]
fn the_users_ignore_file_holds_where_the_repository_cannot_say_which_it_is() {
    let scene = with_empty_files(&["a.private", "b.txt"]).in_git();
    scene.write("../home/mine", "*.private");
    scene.write("../home/more", "[core] excludesFile = \"~/mine\"");
    scene.write("../home/.gitconfig", "[includeIf \"onbranch:main\"]\npath = more\n");
    let reftable = "[core]\nrepositoryFormatVersion = 1\n[extensions]\nrefStorage = reftable";
    scene.write(".git/config", scene.read(".git/config") + reftable);
    assert_eq!(visible(&scene), ["b.txt"]);
}

#[test]
fn a_typo_in_gits_settings_hides_all_that_is_untracked() {
    for (file, is_in_git) in
        [(".git/config", true), ("../home/.gitconfig", true), ("../home/.gitconfig", false)]
    {
        let scene = with_empty_files(&["a.private"]);
        let scene = if is_in_git { scene.in_git() } else { scene };
        scene.write(file, "[core]\nexcludesFile = ~/mine\n[core\n");
        assert!(visible(&scene).is_empty(), "{file}");
        assert_has(&messages(&scene.ask("a")), "it is not valid as git's settings");
    }
}

#[cfg(unix)]
#[test]
fn rules_of_gits_that_cannot_be_read_hide_all_that_is_untracked() {
    let scene = with_empty_files(&["src/tracked.txt"]).in_git();
    scene.commit(".", "first");
    scene.write("src/new.txt", "walrus");
    scene.write(".git/info/exclude", "x\n".repeat(5_000_000));
    assert_eq!(visible(&scene), ["src/tracked.txt"]);
    assert_has(&messages(&scene.ask("walrus")), "so every file that git does not track is hidden");
}

#[test]
fn names_are_matched_as_git_matches_them_on_macos_and_our_files_count_in_any_case() {
    let scene = with_empty_files(&["donne\u{301}es/a.txt", "b.txt", "c.txt"]).in_git();
    scene.git("config core.precomposeUnicode true");
    scene.write(".gitignore", "donn\u{e9}es/");
    scene.write(".ProagentIgnore", "b.txt");
    assert_eq!(visible(&scene), [".ProagentIgnore", ".gitignore", "c.txt"]);
}

#[test]
fn outside_a_repository_the_ignore_files_above_the_current_folder_count() {
    let names = ["app.py", "git.yml", "own.yml", "tools.yml"];
    for gitignore in ["/backend/git.yml\n", "*\n!*/\n!*.py\n", "/*\n/backend/git.yml\n"] {
        let mut scene = Scene::with_files(&[
            (".gitignore", gitignore),
            (".proagentignore", "backend/own.yml\n"),
            ("../.ignore", "tools.yml\n"),
        ]);
        names.iter().for_each(|name| scene.write(&format!("backend/{name}"), "walrus"));
        assert_eq!(paths(&scene.ask("walrus")), ["backend/app.py"], "{gitignore}");
        scene.root.push("backend");
        assert_eq!(paths(&scene.ask("walrus")), ["app.py"], "{gitignore}");
        assert_has(&scene.run_line("status --why own.yml").stdout, ".proagentignore:1");
    }
}
