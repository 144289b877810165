//! A long-lived host is never stale, and keeps all that a change leaves true.

use std::fs;

use fastrand::Rng;
use serde_json::json;

use crate::support::guests::{PROBE, bytes};
use crate::support::mcp::Client;
use crate::support::{Outcome, Scene, assert_has, wait_until};

/// Each probe reads in one way, in `discover`, so that it shows if its instance is wrongly kept.
const PROBES: [&str; 5] = [
    "files",
    "walk /workspace",
    "read /workspace/a/0.py\nread /workspace/link/1.py",
    "text b/c/1.py\ntext 2.log",
    "log",
];

const FOLDERS: [&str; 6] = ["", "a/", "b/", "b/c/", "d/e/", ".aws/"];

fn project() -> Scene {
    let scene = Scene::new().in_git();
    let mut config = "[[framework]]\nspec = 'filesystem'\n".to_owned();
    for (number, discover) in PROBES.iter().enumerate() {
        scene.write(&format!("probes/{number}.wasm"), bytes(PROBE));
        config += &format!(
            "[[framework]]\nspec = './probes/{number}.wasm'\nsettings.discover = {discover:?}\n"
        );
    }
    scene.write("proagent.toml", config);
    scene.commit(".", "first");
    scene.git("branch other");
    scene
}

/// A shell command for one change. It may well fail, as when its file is gone.
fn random_change(random: &mut Rng) -> String {
    let mut folder = || random.choice(&FOLDERS[1..]).unwrap().trim_end_matches('/');
    let (folder, other_folder) = (folder(), folder());
    let mut file = || {
        let folder = random.choice(FOLDERS).unwrap();
        let kind = ["py", "py", "log"][random.usize(..3)];
        format!("{folder}{}.{kind}", random.u8(..3))
    };
    let (file, other_file) = (file(), file());
    let text = format!("{} {}", "roots ".repeat(random.usize(..4)), random.u32(100..999));
    let pattern = random.choice(["*.log", "0.*", "c/", "/a", "!1.log", ""]).unwrap();
    let ignore_files = [".gitignore", "b/.gitignore", ".proagentignore", "a/.ignore"];
    let outside_files = [".git/info/exclude", "../home/.config/git/ignore"];
    match random.u8(..25) {
        0 => format!("rm {file}"),
        1 => format!("mv {file} {other_file}"),
        2 => format!("rm -r {folder}"),
        3 => format!("mv {folder} {other_folder}"),
        4 => format!("mv {folder} ../away; mv {other_folder} {folder}; mv ../away {other_folder}"),
        5 | 6 => format!("echo '{pattern}' > {}", random.choice(ignore_files).unwrap()),
        7 => format!("echo '{pattern}' > {}", random.choice(outside_files).unwrap()),
        8 => format!("rm {}", random.choice(ignore_files).unwrap()),
        9 => format!("git add --force {file}"),
        10 | 11 => {
            let branch = random.choice(["main", "other"]).unwrap();
            format!(
                "git add --all; git -c user.name=a -c user.email=a@b commit -m x; git switch {branch}"
            )
        }
        12 => format!("ln -sfn {folder} link"),
        13 => format!("ln -f {file} {other_file} && echo {text} >> {other_file}"),
        14 => format!("git init {folder} || rm -rf {folder}/.git"),
        15 => "git worktree add --detach d/tree || rm d/tree/.git".into(),
        17 => format!("git rm --cached {file}; git status"),
        16 => format!("echo {text} > new && mv new {file}"),
        _ => format!("mkdir -p $(dirname {file}); echo {text} > {file}"),
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_watching_host_answers_as_a_cold_run_does_after_any_mix_of_changes() {
    let mut answers = std::collections::BTreeSet::new();
    for seed in 0..3 {
        let mut scene = project();
        let mut random = Rng::with_seed(seed);
        scene.write("../home/.config/git/ignore", "");
        let mut watching = Client::start(&scene, &[]);
        scene.set("PROAGENT_CACHE_DIR", scene.base.join("cold"));
        let question = json!({"task": "roots", "depth": 2, "maxBytes": 100_000});
        for round in 0..40 {
            let count = if round == 0 { 30 } else { random.usize(1..4) };
            let script = Vec::from_iter((0..count).map(|_| random_change(&mut random))).join("\n");
            Outcome::of(scene.program("sh").args(["-c", &script]));
            if round % 2 == 0 {
                // A file that has only just changed counts as changed again. This lets them settle.
                std::thread::sleep(std::time::Duration::from_millis(60));
            }
            let warm = watching.context(question.clone()).unwrap();
            fs::remove_dir_all(scene.cache().join("proagent-v1/projects")).ok();
            let cold = Client::start(&scene, &[]).context(question.clone()).unwrap();
            assert!(
                warm == cold,
                "seed {seed}, round {round}:\n{script}\n\n{warm}\n\ncold:\n{cold}"
            );
            answers.insert(warm);
        }
    }
    assert!(answers.len() > 60, "the changes should show in the answers");
}

#[test]
fn more_changes_than_the_system_can_queue_are_all_seen() {
    let scene = Scene::with_files(&[("busy/a", ""), ("busy/b", ""), ("quiet/c.txt", "walrus")]);
    let mut client = Client::start(&scene, &[]);
    assert_has(&client.ask("walrus"), "quiet/c.txt");
    for turn in 0..20_000 {
        scene.write(["busy/a", "busy/b"][turn % 2], "");
    }
    scene.write("quiet/c.txt", "narwhal");
    assert_has(&client.ask("narwhal"), "quiet/c.txt");
}

#[test]
fn an_edit_through_a_second_name_is_seen_each_time_that_the_name_is_made() {
    let scene = Scene::with_files(&[("a/first.txt", ""), ("b/other.txt", "")]);
    let mut client = Client::start(&scene, &[]);
    for word in ["walrus", "narwhal"] {
        for _settle in 0..2 {
            std::thread::sleep(std::time::Duration::from_millis(60));
            client.ask("x");
        }
        fs::hard_link(scene.root.join("a/first.txt"), scene.root.join("b/second.txt")).unwrap();
        scene.write("b/second.txt", word);
        assert_has(&client.ask(word), "a/first.txt");
        fs::remove_file(scene.root.join("b/second.txt")).unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_leaves_the_project_is_no_longer_watched() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]);
    let mut client = Client::start(&scene, &[]);
    let descriptors = std::path::PathBuf::from(format!("/proc/{}/fdinfo", client.server.id()));
    let watches = || -> usize {
        let infos = fs::read_dir(&descriptors)
            .unwrap()
            .flatten()
            .flat_map(|it| fs::read_to_string(it.path()));
        infos.map(|info| info.matches("inotify wd:").count()).sum()
    };
    for number in 0..20 {
        scene.write(&format!("out/{number}/b.txt"), "");
    }
    client.ask("walrus");
    assert_eq!(watches(), 22);
    fs::rename(scene.root.join("out"), scene.base.join("trash")).unwrap();
    client.ask("walrus");
    wait_until(|| watches() == 1);
}

#[test]
#[cfg_attr(windows, ignore = "Windows does not rename a folder that a server has open")]
fn a_project_that_is_replaced_whole_is_read_again() {
    let scene = Scene::with_files(&[("src/a.txt", "walrus")]);
    let mut client = Client::start(&scene, &["--root", scene.root.to_str().unwrap()]);
    assert_has(&client.ask("walrus"), "src/a.txt");
    fs::rename(&scene.root, scene.base.join("old")).unwrap();
    scene.write("src/b.txt", "walrus");
    let answer = client.ask("walrus");
    assert!(answer.contains("src/b.txt") && !answer.contains("src/a.txt"), "{answer}");
}

#[test]
fn a_change_that_a_guest_never_read_keeps_its_instance() {
    const COUNTER: &str = r#"
        import fs from "node:fs";
        let calls = 0;
        export default {
          discover() { fs.readdirSync("notes"); fs.readFileSync("notes/a.txt"); fs.existsSync("src/x"); },
          retrieve: () => ({ snippets: [{ path: "count:er", text: `call ${++calls}.` }] }),
        };"#;
    let scene = Scene::with_files(&[
        (
            "proagent.toml",
            "[[framework]]\nspec = './counter.mjs'\n[[framework]]\nspec = 'filesystem'",
        ),
        ("counter.mjs", COUNTER),
        (".gitignore", "*.tmp"),
        ("notes/a.txt", ""),
        ("notes/b.txt", ""),
        ("src/c.txt", ""),
    ]);
    let mut client = Client::start(&scene, &[]);
    let changes =
        [("src/c.txt", true), ("src/new.txt", true), ("notes/b.txt", true), ("notes/d.tmp", true)];
    let relevant = [("notes/a.txt", false), ("notes/new.txt", false), ("src/x", false)];
    for (path, is_kept) in changes.into_iter().chain(relevant) {
        // What was read within a tick of its last change could have changed again unseen.
        std::thread::sleep(std::time::Duration::from_millis(60));
        scene.write("src/c.txt", "");
        scene.write("notes/b.txt", "");
        scene.write("top.txt", "");
        client.ask("x");
        wait_until(|| !client.ask("x").contains("call 1."));
        scene.write(path, "walrus");
        assert_eq!(!client.ask("walrus").contains("call 1."), is_kept, "{path}");
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen_while_the_file_is_open() {
    use std::io::Write;

    let scene = Scene::with_files(&[("a.txt", "walrus")]);
    let mut client = Client::start(&scene, &[]);
    for _settle in 0..2 {
        std::thread::sleep(std::time::Duration::from_millis(60));
        assert_has(&client.ask("walrus"), "a.txt");
    }
    let mut file = fs::File::options().write(true).open(scene.root.join("a.txt")).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    file.write_all(b"beluga").and_then(|()| file.set_modified(modified)).unwrap();
    assert_has(&client.ask("beluga"), "a.txt");
}
