//! The MCP server against what happens to the disk behind its back.

#![cfg(unix)]

use std::fs;
use std::os::fd::AsRawFd;

use serde_json::json;

use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, files_below, wait_until};

const FEES: &str = "def late_fee():\n    return 1\n";

fn read(client: &mut Client, target: &str) -> String {
    client.call("read", json!({"target": target})).unwrap_or_else(|error| error)
}

/// Waits until the files' times can be trusted, and has the server look at them then.
fn settle(scene: &Scene, client: &mut Client) {
    let age = |file: &std::path::PathBuf| file.metadata().ok()?.modified().ok()?.elapsed().ok();
    wait_until(|| {
        files_below(&scene.root).iter().all(|it| age(it).is_some_and(|it| it.as_secs() > 2))
    });
    client.ask("nothing_at_all");
}

#[test]
fn the_start_folder_may_be_removed_and_made_again() {
    let mut scene = Scene::with_files(&[("fees.py", FEES), ("web/page.py", "")]).in_git();
    scene.commit(".", "walrus");
    scene.root.push("web");
    let mut client = Client::start(&scene, &[]);
    scene.root.pop();
    assert_has(&read(&mut client, "late_fee"), "return 1");
    fs::remove_dir_all(scene.root.join("web")).unwrap();
    assert_has(&client.call("history", json!({"target": "late_fee"})).unwrap(), "walrus");
    scene.write("web/page.py", "def show_page():\n    pass\n");
    assert_has(&read(&mut client, "show_page"), "web/page.py");
}

#[test]
fn a_project_may_be_deleted_and_made_again_and_its_parent_never_stands_in() {
    for flags in [&[][..], &["--root", "."]] {
        let scene = Scene::with_files(&[("fees.py", FEES), ("../beside.py", FEES)]).in_git();
        scene.commit(".", "walrus");
        let mut client = Client::start(&scene, flags);
        assert_has(&client.call("history", json!({"target": "late_fee"})).unwrap(), "walrus");
        fs::remove_dir_all(&scene.root).unwrap();
        let error = client.call("read", json!({"target": "late_fee"})).unwrap_err();
        assert_has(&error, scene.root.to_str().unwrap());
        scene.write("new.py", FEES);
        let scene = scene.in_git();
        scene.commit(".", "narwhal");
        assert_has(&read(&mut client, "late_fee"), "new.py");
        assert_has(&client.call("history", json!({"target": "late_fee"})).unwrap(), "narwhal");
    }
}

#[test]
fn a_write_through_a_hidden_hard_link_is_found_before_any_kind_of_denial() {
    let scene = Scene::with_files(&[("a/fees.py", FEES), ("b/more.py", ""), ("../away/x", "")]);
    let mut client = Client::start(&scene, &[]);
    for (tool, key, asked, written) in [
        ("read", "target", "Cart.late_fee", "    def late_fee(cart): pass"),
        ("read", "target", "add_tax", "def add_tax(): pass"),
        ("references", "name", "late_fee", "total = late_fee()"),
        ("impact", "change", "late_fee", "def pay(): late_fee()"),
        ("context", "task", "late_fe", "def late_fe(): pass"),
        ("context", "task", "the fee was late again", "print('the fee was late again')"),
    ] {
        settle(&scene, &mut client);
        let text =
            format!("{}{written}", if written.starts_with(' ') { "class Cart:\n" } else { "" });
        let link = scene.base.join("away/link");
        fs::hard_link(scene.root.join("b/more.py"), &link).unwrap();
        fs::write(&link, text).and_then(|()| fs::remove_file(&link)).unwrap();
        assert_has(&client.call(tool, json!({key: asked})).unwrap(), written.trim());
    }
}

/// The first `length` bytes of a file, shared with the disk for the rest of the process.
#[expect(unsafe_code)]
fn map(file: &fs::File, length: usize) -> &'static mut [u8] {
    unsafe extern "C" {
        fn mmap(
            at: *mut u8,
            length: usize,
            rights: i32,
            flags: i32,
            file: i32,
            from: isize,
        ) -> *mut u8;
    }
    let read_and_write = 3;
    let shared = 1;
    // SAFETY: the mapping is new, is checked, and is never removed. Nothing shortens the file.
    unsafe {
        let start = mmap(std::ptr::null_mut(), length, read_and_write, shared, file.as_raw_fd(), 0);
        assert_ne!(start as isize, -1);
        std::slice::from_raw_parts_mut(start, length)
    }
}

#[test]
fn a_write_through_a_memory_map_is_found_although_the_times_stay() {
    let scene = Scene::with_files(&[("fees.py", FEES)]);
    let mut client = Client::start(&scene, &[]);
    let file = fs::File::options().read(true).write(true).open(scene.root.join("fees.py")).unwrap();
    let memory = map(&file, FEES.len());
    // Only the first write finds the page clean, and changes the file's times.
    for word in ["flat", "bank"] {
        settle(&scene, &mut client);
        memory[4..8].copy_from_slice(word.as_bytes());
        assert_has(&read(&mut client, &format!("{word}_fee")), &format!("def {word}_fee"));
    }
}

#[test]
fn an_answer_that_denies_nothing_is_not_checked_against_the_disk() {
    let mut scene = Scene::with_files(&[("fees.py", FEES), ("use.py", "total = late_fee()\n")]);
    scene.set("PROAGENT_LOG", "debug");
    let log = scene.base.join("log");
    let mut command = scene.command(&["mcp"]);
    let mut client = Client::of(command.stderr(fs::File::create(&log).unwrap()));
    client.initialize();
    let has_checked = || fs::read_to_string(&log).unwrap().contains("check_disk");
    client.ask("late_fee");
    client.call("references", json!({"name": "late_fee"})).unwrap();
    client.call("outline", json!({})).unwrap();
    read(&mut client, "late_fee");
    assert!(!has_checked());
    read(&mut client, "early_fee");
    assert!(has_checked());
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs `unshare`, and the right to mount"]
fn a_mounted_file_and_a_newly_mounted_disk_are_seen_by_any_answer() {
    use crate::support::{BINARY, Outcome};

    let scene = Scene::with_files(&[("a b/fees.py", ""), ("disk/x", ""), ("../fees.py", "")]);
    let script = "mount --bind ../fees.py 'a b/fees.py' && exec \"$0\" mcp";
    let mut command = scene.program("unshare");
    let mut client = Client::of(command.args(["--mount", "sh", "-c", script, BINARY]));
    client.initialize();
    scene.write("use.py", format!("{FEES}total = late_fee()\n"));
    settle(&scene, &mut client);
    let uses =
        |client: &mut Client| client.call("references", json!({"name": "late_fee"})).unwrap();
    scene.write("../other/one.py", "mounted = late_fee()\n");
    let mut mount = scene.program("nsenter");
    mount.args(["--mount", "--target", &client.server.id().to_string(), "mount", "--bind"]);
    Outcome::of(mount.arg(scene.base.join("other")).arg(scene.root.join("disk"))).succeeds();
    assert_has(&uses(&mut client), "disk/one.py");
    scene.write("../fees.py", "edited = late_fee()\n");
    assert_has(&uses(&mut client), "a b/fees.py");
}
