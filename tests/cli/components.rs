//! What a component may bring and use: a folder of data, exceptions and garbage collection.

use sha2::{Digest, Sha256};

use crate::git_sources::add;
use crate::support::guests::{NOT_FOUND, PROBE, bytes, costly_to_compile_with, hand_made};
use crate::support::servers::Server;
use crate::support::web::Web;
use crate::support::{Scene, assert_has, codes, messages, texts};

fn read(scene: &Scene, flags: &str, paths: &[&str]) -> Vec<String> {
    let task = Vec::from_iter(paths.iter().map(|path| format!("read {path}"))).join("\n");
    texts(&scene.ask_all(&task, flags)[0])
}

#[test]
fn a_component_reads_its_own_data_and_nothing_around_it() {
    let scene = Scene::new();
    for folder in ["tools", "../outside"] {
        scene.write(&format!("{folder}/a.wasm"), bytes(PROBE));
        for path in ["a.data/words/en.txt", "a.data/.env", "b.data/words.txt"] {
            scene.write(&format!("{folder}/{path}"), "walrus");
        }
        let paths = ["/data/words/en.txt", "/data/.env", "/data/../b.data/words.txt"];
        let found = read(&scene, &format!("--context-framework {folder}/a.wasm"), &paths);
        assert_eq!(found, ["walrus", NOT_FOUND, NOT_FOUND]);
    }
}

#[cfg(unix)]
#[test]
fn a_projects_files_cannot_pass_off_hidden_files_as_data() {
    let scene = Scene::with_files(&[
        (".gitignore", "private.data"),
        ("private.data/a.txt", "walrus"),
        ("../home/a.txt", "walrus"),
    ]);
    scene.link("linked.data", "../home");
    for name in ["private", "linked"] {
        scene.write(&format!("{name}.wasm"), bytes(PROBE));
        scene.write("proagent.toml", format!("[[framework]]\nspec = './{name}.wasm'"));
        assert_eq!(read(&scene, "", &["/data/a.txt"]), [NOT_FOUND]);
    }
}

#[test]
fn the_pin_covers_the_data() {
    let scene = Scene::new().with_own_cache();
    scene.publish("plugin.wasm", bytes(PROBE));
    scene.publish("plugin.data/a.txt", "one");
    add(&scene, &format!("{}/team/plugins", Server::daemon(&scene).url)).succeeds();
    let config = scene.read("proagent.toml");
    scene.publish("plugin.data/a.txt", "two");
    let kept = crate::support::files_below(&scene.cache());
    std::fs::write(kept.iter().find(|it| it.ends_with("a.txt")).unwrap(), "tampered").unwrap();
    assert_eq!(read(&scene, "", &["/data/a.txt"]), ["one"]);
    scene.run_line("plugin update").succeeds();
    assert_eq!(read(&scene, "", &["/data/a.txt"]), ["two"]);

    // The first release pinned the component alone, even where such a folder stood beside it.
    let alone = hex::encode(Sha256::digest(bytes(PROBE)));
    let start = config.split("sha256").next().unwrap();
    scene.write("proagent.toml", format!("{start}sha256 = '{alone}'"));
    assert_eq!(read(&scene, "", &["/data/a.txt"]), [NOT_FOUND]);
}

#[test]
fn a_grant_covers_the_data() {
    let scene = Scene::with_files(&[("a.data/a.txt", "one")]);
    let web = Web::http();
    scene.write("a.wasm", bytes(PROBE));
    let granted =
        scene.run_line(&format!("init --context-framework a.wasm --allow-net {}", web.host));
    assert_has(&granted.succeeds().stderr, "1 file of data, from `./a.data`");
    assert_eq!(read(&scene, "", &["/data/a.txt", "/data/../a.wasm"]), ["one", NOT_FOUND]);
    scene.write("a.data/a.txt", "two");
    assert_has(&messages(&scene.ask("x")), "suspended");
}

#[test]
fn a_file_is_no_folder() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]);
    assert_eq!(scene.probe(&["read /workspace/a.txt/."]), ["error: NotADirectory"]);
}

/// The code and the message of a plugin whose instance starts by running `start`.
fn starting_with(declarations: &str, start: &str, flags: &str) -> String {
    let module = format!("(core module $m {declarations} (func $start {start}) (start $start))");
    let scene = Scene::new();
    scene.write("a.wasm", hand_made("1.0.0", &(module + "(core instance (instantiate $m))")));
    let answer = scene.ask_all("x", &format!("--context-framework a.wasm {flags}")).remove(0);
    format!("{}: {}", codes(&answer)[0], messages(&answer))
}

#[test]
fn exceptions_and_collected_memory_work_within_the_limits() {
    // The hand-made `describe` traps, so that message shows that the start ran to its end.
    let has_started = "`describe` crashed (wasm `unreachable`";
    let caught = "(block $out (try_table (catch $e $out) (throw $e)) (loop $spin (br $spin)))";
    assert_has(&starting_with("(tag $e)", caught, ""), has_started);
    assert_has(&starting_with("(tag $e)", "(throw $e)", ""), "trap: `describe` crashed");

    let types = "(type $bytes (array i8)) (type $list (struct (field (ref $bytes)) (field anyref)))\
         (global $kept (mut anyref) (ref.null any))";
    let allocating = |rest: &str| {
        let item =
            format!("(struct.new $list (array.new_default $bytes (i32.const 100000)) {rest})");
        format!(
            "(local $n i32) (loop $more (global.set $kept {item})\
             (br_if $more (i32.lt_u (local.tee $n (i32.add (local.get $n) (i32.const 1))) (i32.const 1000))))"
        )
    };
    let flags = "--max-memory 32";
    assert_has(&starting_with(types, &allocating("(ref.null any)"), flags), has_started);
    assert_has(&starting_with(types, &allocating("(global.get $kept)"), flags), "memory-limit");
}

#[test]
fn what_the_host_lacks_is_named_before_anything_is_compiled() {
    let wide = "(func (param i64) local.get 0 local.get 0 i64.mul_wide_u drop drop)";
    for (extra, refusal) in [
        (r#"(import "wasi:keyvalue/store@0.2.0" (instance (export "f" (func))))"#, "wasi:keyvalue"),
        (r#"(import "wasi:cli/exit@0.2.0" (instance (export "f" (func))))"#, "wasi:cli/exit"),
        ("(core module (memory 1 1 shared))", "lacks (threads"),
        (&format!("(core module {wide})"), "lacks (wide arithmetic"),
    ] {
        // Compiling this would end at the limit on memory.
        let scene = Scene::new();
        scene.write("a.wasm", costly_to_compile_with(extra));
        let answer = scene.ask_all("x", "--context-framework a.wasm").remove(0);
        assert_eq!(codes(&answer), ["load-failed"]);
        assert_has(&messages(&answer), refusal);
    }
}
