//! A fetch that goes wrong says why, changes no stored file and leaves nothing behind.

use std::sync::atomic::Ordering::SeqCst;

use crate::git_sources::add;
use crate::support::guests::{RUNBOOKS, bytes};
use crate::support::servers::{Http, REPOSITORY, Server, noise};
use crate::support::{
    Outcome, Scene, assert_has, codes, entries_below, files_below, messages, paths, wait_until,
};

fn served() -> (Scene, Server, String) {
    let mut scene = Scene::with_files(&[("a.md", "walrus")]).with_own_cache();
    scene.publish("plugin.wasm", bytes(RUNBOOKS));
    let server = Server::http(&mut scene, Http::default());
    let url = format!("{}/team/plugins", server.url);
    (scene, server, url)
}

#[track_caller]
fn is_refused(scene: &Scene, spec: &str, flags: &[&str], cause: &str) {
    let before = scene.stored();
    scene.run(&[&["init", "--context-framework", spec], flags].concat()).fails_with(cause);
    assert_eq!(scene.stored(), before);
    let clones = scene.cache().join("proagent-v1/git");
    let mut left = entries_below(&clones);
    if cfg!(windows) && flags.contains(&"--timeout") {
        // The fetch that was given up on still has files open. The next one removes them.
        left.retain(|path| !path.to_string_lossy().contains("incoming-"));
    }
    assert_eq!(left, Vec::<std::path::PathBuf>::new());
    scene.run_line("status").succeeds();
}

#[test]
fn a_missing_repository_ref_or_folder() {
    let (scene, server, url) = served();
    is_refused(&scene, &format!("{}/team/gone", server.url), &[], "there is no such repository");
    is_refused(
        &scene,
        &format!("{}/team/gone", Server::daemon(&scene).url),
        &[],
        "there is no such repository",
    );
    is_refused(
        &scene,
        &format!("file://{}/gone", scene.base.display()),
        &[],
        "there is no such repository",
    );
    is_refused(
        &scene,
        &format!("{url}#mian"),
        &[],
        "no branch or tag `mian`; did you mean `main`?",
    );
    is_refused(&scene, &format!("{url}/tree/gone/plugins"), &[], "no branch or tag `gone`");
    is_refused(&scene, &format!("{url}#1234567"), &[], "give all 40 digits");
    is_refused(&scene, &format!("{url}#{}", "1".repeat(40)), &[], "has no commit 1111");
    is_refused(&scene, &format!("{url}#main:gone"), &[], "has no folder `gone`");
    scene.git("init --bare ../served/empty");
    is_refused(&scene, &format!("{}/empty", server.url), &[], "the repository is empty");
}

#[test]
fn a_server_that_is_down_silent_or_stalls() {
    let (scene, server, url) = served();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    is_refused(&scene, &format!("http://{closed}/a"), &[], "refused");
    for scheme in ["git", "http", "https"] {
        is_refused(
            &scene,
            &format!("{}/a", Server::silent(scheme).url),
            &["--timeout", "0.3"],
            "sent nothing for 0.3 s",
        );
    }
    server.traffic.stalls.store(true, SeqCst);
    is_refused(&scene, &url, &["--timeout", "1"], "--timeout SECONDS");
}

#[test]
fn a_certificate_that_is_not_trusted() {
    let (mut scene, ..) = served();
    let tls = Http { has_tls: true, ..Http::default() };
    let untrusted = Server::http(&mut scene, tls.clone());
    let _trusted_instead = Server::http(&mut scene, tls);
    is_refused(&scene, &format!("{}/team/plugins", untrusted.url), &[], "certificate");
}

#[cfg(unix)]
#[test]
fn a_request_for_a_password_never_prompts() {
    let (mut scene, ..) = served();
    let server = Server::http(&mut scene, Http { needs_password: true, ..Http::default() });
    scene.write("../ask.txt", "#!/bin/sh\ntouch \"$HOME/asked\"");
    Outcome::of(scene.program("install").args(["../ask.txt", "../ask"])).succeeds();
    ["GIT_ASKPASS", "SSH_ASKPASS"]
        .into_iter()
        .for_each(|variable| scene.set(variable, scene.base.join("ask")));
    is_refused(&scene, &format!("{}/team/plugins", server.url), &[], "sign-in is needed");
    assert!(!scene.base.join("home/asked").exists());

    if cfg!(target_os = "linux") {
        let line = format!(
            "'{}' init --context-framework {}/team/plugins",
            crate::support::BINARY,
            server.url
        );
        let on_terminal = Outcome::of(scene.program("script").args([
            "--quiet",
            "--return",
            "--command",
            &line,
            "/dev/null",
        ]));
        assert!(
            on_terminal.status == Some(1) && !on_terminal.stdout.contains("Username"),
            "{on_terminal:?}"
        );
    }
}

#[test]
fn a_repository_without_a_usable_plugin() {
    let (scene, _server, url) = served();
    scene.publish(
        "lfs/plugin.wasm",
        "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
    );
    scene.publish("none/README.md", "");
    is_refused(&scene, &format!("{url}#:lfs"), &[], "`plugin.wasm` is a Git LFS pointer");
    is_refused(&scene, &format!("{url}#:none"), &[], "`none` has no entry file");
    #[cfg(unix)]
    {
        scene.link(&format!("{REPOSITORY}/link/plugin.wasm"), "../plugin.wasm");
        scene.link(&format!("{REPOSITORY}/script/data.json"), scene.base.join("home"));
        scene.publish("script/index.mjs", "");
        is_refused(&scene, &format!("{url}#:link"), &[], "`plugin.wasm` is a symbolic link");
        is_refused(&scene, &format!("{url}#:script"), &[], "`data.json` is a symbolic link");
    }
}

#[test]
fn an_oversized_repository() {
    let (scene, _server, url) = served();
    let half = vec![b' '; 600_000];
    scene.publish("script/index.mjs", &half);
    scene.publish("script/more.txt", &half);
    is_refused(
        &scene,
        &format!("{url}#:script"),
        &["--max-clone", "1"],
        "over the size limit of 1 MiB",
    );
    scene.publish("zeros.bin", vec![0; 3_000_000]);
    is_refused(&scene, &url, &["--max-clone", "1"], "over the size limit of 1 MiB");
    scene.publish("zeros.bin", "");
    (0..4).for_each(|part| {
        drop(scene.publish(&format!("{part}.bin"), &noise(4_000_000)[part * 900_000..][..900_000]))
    });
    is_refused(&scene, &url, &["--max-clone", "1"], "--max-clone MIB");
}

#[test]
fn a_hash_that_does_not_match_the_pin() {
    let (scene, _server, url) = served();
    add(&scene, &url).succeeds();
    let config = scene.read("proagent.toml");
    let pinned = config.lines().find(|line| line.starts_with("sha256")).unwrap();
    scene.write(
        "proagent.toml",
        config.replace(pinned, &format!("sha256 = \"{}\"", "0".repeat(64))),
    );
    let answer = scene.ask("walrus");
    assert_eq!(codes(&answer), ["load-failed"]);
    assert_has(&messages(&answer), "hash mismatch");

    let colleague = scene.colleague();
    is_refused(&colleague, &url, &[], "hash mismatch");
    colleague.run_line("init").fails_with("`proagent plugin update URL`");
    colleague.run(&["plugin", "update", &url]).succeeds();
    assert_eq!(colleague.read("proagent.toml"), config);
    colleague.run_line("context x --strict").succeeds();

    scene.write("proagent.toml", config.replace(&url, &format!("{url}#{}", "1".repeat(40))));
    assert_has(&messages(&scene.ask("x")), "names one commit, but is pinned to");
}

#[test]
fn a_damaged_clone_is_fetched_again() {
    let (scene, _server, url) = served();
    add(&scene, &url).succeeds();
    for file in files_below(&scene.cache().join("proagent-v1/git")) {
        std::fs::write(file, "damage").unwrap();
        assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
    }
}

#[test]
fn processes_that_fetch_at_once_or_die_halfway_leave_a_sound_cache() {
    let (scene, server, url) = served();
    let start = || scene.command(&["init", "--context-framework", &url]).spawn().unwrap();
    server.traffic.stalls.store(true, SeqCst);
    let mut doomed = start();
    wait_until(|| server.traffic.has_stalled.load(SeqCst));
    server.traffic.stalls.store(false, SeqCst);
    doomed.kill().unwrap();
    doomed.wait().unwrap();

    let racing: Vec<_> = (0..4).map(|_| start()).collect();
    racing
        .into_iter()
        .for_each(|it| drop(Outcome::from(it.wait_with_output().unwrap()).succeeds()));
    assert_eq!(
        scene.ask_all("walrus", "").iter().map(paths).collect::<Vec<_>>(),
        [["a.md"], ["a.md"]]
    );
    let kept = files_below(&scene.cache().join("proagent-v1/git"));
    let names: Vec<_> = kept.iter().map(|file| file.file_name().unwrap()).collect();
    assert_eq!(names, ["entry-1", "plugin.wasm", "lock"]);
}

#[test]
fn a_stalled_fetch_holds_up_no_other_even_of_the_same_plugin() {
    let (scene, server, url) = served();
    server.traffic.stalls.store(true, SeqCst);
    let mut stalled =
        scene.command(&["init", "--context-framework", &url, "--timeout", "600"]).spawn().unwrap();
    wait_until(|| server.traffic.has_stalled.load(SeqCst));
    server.traffic.stalls.store(false, SeqCst);
    let clones = || {
        let all = entries_below(&scene.cache().join("proagent-v1/git"));
        all.iter().filter(|path| path.ends_with("clone")).count()
    };
    let ask = || paths(&scene.ask_all("walrus", &format!("--context-framework {url}"))[0]);
    assert_eq!((ask(), clones()), (vec!["a.md".into()], 1));
    assert!(stalled.try_wait().unwrap().is_none());

    stalled.kill().and_then(|()| stalled.wait()).unwrap();
    assert_eq!((ask(), clones()), (vec!["a.md".into()], 0));
}

#[test]
fn a_process_that_stopped_while_storing_a_plugin_holds_up_no_fetch_of_it() {
    let (scene, _server, url) = served();
    add(&scene, &url).succeeds();
    let kept = files_below(&scene.cache().join("proagent-v1/git"));
    let file = |name: &str| kept.iter().find(|it| it.ends_with(name)).unwrap();
    std::fs::remove_file(file("entry-1")).unwrap();
    let lock = std::fs::File::options().write(true).open(file("lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
    assert!(!file("entry-1").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn ssh_is_heard_kept_off_the_terminal_and_stopped() {
    let mut scene = Scene::new().with_own_cache();
    let spec = "git@forge.invalid:team/plugins";
    let complaints = [
        ("Host key verification failed.", "the host's key is not trusted"),
        ("git@forge.invalid: Permission denied (publickey).", "add your key to the agent"),
        ("ERROR: Repository not found.", "there is no such repository"),
    ];
    for (complaint, cause) in complaints {
        scene.set("GIT_SSH_COMMAND", format!("echo '{complaint}' >&2; false"));
        is_refused(&scene, spec, &[], cause);
    }

    scene.set("GIT_SSH_COMMAND", "echo 'Are you sure?' > /dev/tty; false");
    let line = format!("'{}' init --context-framework {spec}", crate::support::BINARY);
    let on_terminal =
        Outcome::of(scene.program("script").args(["--quiet", "--command", &line, "/dev/null"]));
    assert!(
        on_terminal.stdout.contains("cannot fetch") && !on_terminal.stdout.contains("Are you sure"),
        "{on_terminal:?}"
    );

    scene.set("GIT_SSH_COMMAND", "sleep 600 & echo $! > \"$HOME/pid\"; wait; false");
    is_refused(&scene, spec, &["--timeout", "1"], "sent nothing");
    let status = format!("/proc/{}/status", scene.read("../home/pid").trim());
    wait_until(|| std::fs::read_to_string(&status).map_or(true, |it| it.contains("zombie")));
}
