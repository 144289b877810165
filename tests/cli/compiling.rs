//! Compiling is bounded, can be stopped, and holds up nothing else.

use serde_json::json;

use crate::support::guests::costly_to_compile;
use crate::support::mcp::Client;
use crate::support::{Outcome, Scene, assert_has, codes, files_below, messages, paths, wait_until};

fn project() -> Scene {
    let config = "[[framework]]\nspec = 'filesystem'\n[[framework]]\nname = 'costly'\nspec = './costly.wasm'";
    let scene =
        Scene::with_files(&[("a.txt", "walrus"), ("proagent.toml", config)]).with_own_cache();
    scene.write("costly.wasm", costly_to_compile());
    scene
}

#[test]
fn a_plugin_that_exhausts_the_compiler_fails_alone_and_then_fails_at_once() {
    let scene = project();
    let answers = scene.ask_all("walrus", "");
    assert_eq!(paths(&answers[0]), ["a.txt"]);
    assert_eq!(codes(&answers[1]), ["memory-limit"]);
    assert_has(&messages(&answers[1]), "took over 2048 MiB to compile");
    let remembered = files_below(&scene.cache()).into_iter().find(|file| file.ends_with("failure"));
    let time = || remembered.as_ref().unwrap().metadata().unwrap().modified().unwrap();
    let before = time();
    assert_eq!(codes(&scene.ask_all("walrus", "")[1]), ["memory-limit"]);
    assert_eq!(time(), before, "it was compiled again");
}

/// The processes that `parent` has started, which have not ended.
#[cfg(target_os = "linux")]
fn children_of(parent: u32) -> Vec<std::path::PathBuf> {
    let processes = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let is_child =
        |process: &std::path::PathBuf| status(process).contains(&format!("PPid:\t{parent}\n"));
    processes.filter(is_child).collect()
}

#[cfg(target_os = "linux")]
fn status(process: &std::path::Path) -> String {
    std::fs::read_to_string(process.join("status")).unwrap_or_default()
}

/// A server whose compiler has started and is then suspended, so that it never ends by itself.
#[cfg(target_os = "linux")]
fn held_while_compiling(scene: &Scene) -> (Client, u64, std::path::PathBuf) {
    let mut client = Client::start(scene, &[]);
    client.context(json!({"task": "walrus", "frameworks": ["filesystem"]})).unwrap();
    let arguments = json!({"task": "x", "frameworks": ["costly"]});
    let call = client.begin("tools/call", json!({"name": "context", "arguments": arguments}));
    let mut compiler = None;
    wait_until(|| {
        client.request("ping", json!({}));
        // Its own threads start once it has read the plugin.
        compiler = children_of(client.server.id())
            .pop()
            .filter(|it| status(it).contains("Threads:") && !status(it).contains("Threads:\t1\n"));
        compiler.is_some()
    });
    let compiler = compiler.unwrap();
    signal(scene, "STOP", &compiler);
    (client, call, compiler)
}

#[cfg(target_os = "linux")]
fn signal(scene: &Scene, name: &str, process: &std::path::Path) {
    let script = format!("kill -{name} {}", process.file_name().unwrap().display());
    Outcome::of(scene.program("sh").args(["-c", &script]));
}

#[cfg(target_os = "linux")]
#[test]
fn other_frameworks_answer_meanwhile_and_cancelling_ends_the_compiler() {
    let scene = project();
    let (mut client, call, compiler) = held_while_compiling(&scene);
    let search = json!({"task": "walrus", "frameworks": ["filesystem", "git"]});
    assert_has(&client.context(search).unwrap(), "a.txt:1");
    assert!(compiler.exists());
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": call}}));
    wait_until(|| !compiler.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_compiler_ends_with_its_parent() {
    let mut scene = project();
    scene.set("RAYON_NUM_THREADS", "1");
    let (client, _, compiler) = held_while_compiling(&scene);
    drop(client);
    signal(&scene, "CONT", &compiler);
    let mut peak_kib = 0;
    wait_until(|| {
        let status = status(&compiler);
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak_kib = peak.map_or(peak_kib, |it| it.trim_end_matches("kB").trim().parse().unwrap());
        peak.is_none()
    });
    assert!(peak_kib < 1024 * 1024, "it went on until it met its limit");
}

#[test]
fn warming_compiles_and_indexes_ahead_of_a_query() {
    let scene = Scene::with_files(&[("a.txt", "walrus"), ("b.txt", "")]).with_own_cache();
    let expected = json!({"files": 2, "frameworks": [{"name": "filesystem", "ready": true, "diagnostics": []}]});
    assert_eq!(scene.run_line("cache warm --json").json(), expected);
    let log =
        Outcome::of(scene.command(&["context", "walrus"]).env("PROAGENT_LOG", "debug")).stderr;
    assert_has(&log, "rank_files: close");
    assert!(!log.contains(":compile: close") && !log.contains("index_files{files=2}"), "{log}");

    scene.write("proagent.toml", "[[framework]]\nspec = './gone.wasm'");
    let failed = scene.run_line("cache warm");
    assert_eq!(
        (failed.status, failed.stdout.as_str()),
        (Some(1), "Indexed 3 files\ngone: failed\n")
    );
}
