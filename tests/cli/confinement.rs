//! What a guest is refused: writing, the network, the environment, and too much of anything.

use std::net::{TcpListener, UdpSocket};

use crate::support::guests::{PROBE, bytes, probe_with};
use crate::support::{Scene, assert_has, codes, messages, texts};

const READ_ONLY: &str = "error: ReadOnlyFilesystem";

/// The probe's outcomes for `commands` in `discover`, where `/cache` is writable.
fn discover(scene: &Scene, commands: &[&str]) -> Vec<String> {
    scene.use_probe(&bytes(PROBE), &commands.join("\n"));
    texts(&scene.ask("roots"))[..commands.len()].into()
}

#[test]
fn nothing_in_the_project_can_be_changed() {
    let scene = Scene::with_files(&[("a.txt", "text"), ("empty/.env", "")]);
    let attempts = [
        "write /workspace/a.txt new",
        "write /workspace/new.txt new",
        "append /workspace/a.txt more",
        "truncate /workspace/a.txt",
        "shrink-open /workspace/a.txt",
        "write-open /workspace/a.txt",
        "touch-open /workspace/a.txt",
        "touch-open /workspace",
        "rename /workspace/a.txt /workspace/b.txt",
        "rename /workspace/a.txt /cache/a.txt",
        "rename /cache/own /workspace/a.txt",
        "link /workspace/a.txt /workspace/b.txt",
        "link /workspace/a.txt /cache/a.txt",
        "symlink a.txt /workspace/b.txt",
        "symlink ../../../../../../project /cache/out",
        "remove /workspace/a.txt",
        "remove /workspace/empty/.env",
        "mkdir /workspace/new",
        "rmdir /workspace/empty",
        "write /cache/../escaped new",
    ];
    scene.use_probe(&bytes(PROBE), &format!("write /cache/own text\n{}", attempts.join("\n")));
    let modified = || std::fs::metadata(scene.root.join("a.txt")).unwrap().modified().unwrap();
    let before = (scene.stored(), modified());

    let outcomes = texts(&scene.ask(&attempts.join("\n")));

    assert_eq!((outcomes[0].as_str(), outcomes.len()), ("done", 1 + 2 * attempts.len()));
    for (attempt, outcome) in attempts.iter().cycle().zip(&outcomes[1..]) {
        assert!(outcome.starts_with("error: "), "{attempt}: {outcome}");
    }
    assert_eq!((scene.stored(), modified()), before);
}

#[test]
fn there_is_no_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let free = UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let commands =
        [format!("connect {}", listener.local_addr().unwrap()), format!("bind-udp {free}")];
    assert_eq!(Scene::new().probe(&[&commands[0], &commands[1]]), ["error: PermissionDenied"; 2]);
    assert!(listener.accept().is_err());
}

#[test]
fn there_is_no_environment_and_no_input() {
    let mut scene = Scene::with_files(&[("input.txt", "typed")]);
    scene.set("API_TOKEN", "secret");
    let mut command =
        scene.command(&["context", "environment\nstdin", "--json", "--context-framework", PROBE]);
    command.stdin(std::fs::File::open(scene.root.join("input.txt")).unwrap());
    assert_eq!(texts(&crate::support::Outcome::of(&mut command).json()[0]), ["", ""]);
}

#[test]
fn open_files_are_limited() {
    let scene = Scene::with_files(&[("a.txt", "text")]);
    let answer = scene.ask_probe("open-many /workspace/a.txt\nread /workspace/a.txt", &[]);
    assert_eq!(texts(&answer), ["100", "text"]);
    assert_has(&messages(&answer), "only 100 open");
}

#[test]
fn the_project_is_closed_during_describe() {
    let scene = Scene::with_files(&[("a.txt", "text")]);
    scene.use_probe(&probe_with("describe", "read /workspace/a.txt"), "");
    assert_eq!(
        scene.run_line("context frameworks --json").json()[0]["description"],
        "error: PermissionDenied"
    );
}

#[test]
fn random_numbers_repeat() {
    assert_eq!(Scene::new().probe(&["random"]), Scene::new().probe(&["random"]));
}

#[test]
fn the_cache_is_kept_and_is_writable_only_in_discover() {
    let scene = Scene::new();
    assert_eq!(
        discover(&scene, &["append /cache/log x", "mkdir /cache/b", "write /cache/a y"]),
        ["done"; 3]
    );
    let commands =
        "read /cache/log\nlist /cache\nwrite /cache/a z\nremove /cache/a\nmkdir /cache/c";
    assert_eq!(
        texts(&scene.ask(commands))[3..],
        ["xx", "a\nb\nlog", READ_ONLY, READ_ONLY, READ_ONLY]
    );
}

#[test]
fn the_cache_is_private_to_plugin_settings_and_project() {
    let log_after = |scene: &Scene, probe: &[u8], setting: &str| {
        scene.use_probe(probe, setting);
        texts(&scene.ask("read /cache/log")).pop().unwrap()
    };
    let scene = Scene::new();
    let probe = bytes(PROBE);
    let append = "append /cache/log x";
    assert_eq!(log_after(&scene, &probe, append), "x");
    assert_eq!(log_after(&scene, &probe_with("name", "other"), append), "x");
    assert_eq!(log_after(&scene, &probe, "append /cache/log y"), "y");
    assert_eq!(log_after(&Scene::new(), &probe, append), "x");
    assert_eq!(log_after(&scene, &probe, append), "xx");
}

#[test]
fn the_cache_is_emptied_when_a_file_becomes_hidden_but_not_when_one_is_deleted() {
    let scene = Scene::with_files(&[("a.txt", ""), ("b.txt", "")]);
    let log = || discover(&scene, &["append /cache/log x", "read /cache/log"]).remove(1);
    assert_eq!(log(), "x");
    std::fs::remove_file(scene.root.join("b.txt")).unwrap();
    assert_eq!(log(), "xx");
    scene.write(".proagentignore", "a.txt");
    assert_eq!(log(), "x");
}

#[test]
fn the_cache_is_emptied_when_discover_fails() {
    let scene = Scene::new();
    scene.use_probe(&bytes(PROBE), "append /cache/log x\nflood 1");
    assert_eq!(texts(&scene.ask("read /cache/log")).pop().unwrap(), "x");
    assert_eq!(codes(&scene.ask_all("x", "--max-memory 2")[0]), ["memory-limit"]);
    assert_eq!(texts(&scene.ask("read /cache/log")).pop().unwrap(), "x");
}

#[test]
fn the_cache_cannot_be_overfilled() {
    let scene = Scene::new().with_own_cache();
    let full = "error: StorageFull";
    let commands =
        ["resize /cache/a 511", "resize /cache/b 2", "resize /cache/c 1", "append /cache/c x"];
    assert_eq!(discover(&scene, &commands), ["done", full, "done", "error: Uncategorized"]);
    assert_eq!(discover(&scene, &["create-many /cache 10001"]), [full]);
    assert_has(&messages(&scene.ask("x")), "`/cache` holds at most 512 MiB in 10000 entries");
}

#[test]
fn relative_paths_start_at_the_project() {
    assert_eq!(
        Scene::with_files(&[("a/b.txt", "text")]).probe(&["read a/b.txt", "list ."]),
        ["text", "a"]
    );
}
