//! The cache never needs care: it survives crowds, crashes and damage, and keeps itself small.

use std::fs;
use std::path::Path;

use crate::support::guests::{PROBE, RUNBOOKS, bytes, probe_with};
use crate::support::{Outcome, Scene, assert_has, entries_below, files_below, paths, texts};

const QUERY: [&str; 3] = ["context", "walrus", "--json"];

/// A project that uses the index, compiled code and a plugin's `/cache`.
fn busy_project() -> Scene {
    let scene = Scene::new().with_own_cache();
    (0..30).for_each(|number| {
        scene.write(&format!("src/{number}.txt"), format!("walrus {}", "word ".repeat(number)))
    });
    scene.use_probe(&bytes(PROBE), "write /cache/state kept\nread /cache/state");
    scene
}

fn clean_answer() -> String {
    let answer = busy_project().run(&QUERY).succeeds().stdout;
    assert_has(&answer, "\"text\": \"kept\"");
    assert_has(&answer, "src/0.txt");
    answer
}

#[test]
fn twenty_processes_on_a_cold_cache_answer_alike() {
    let scene = busy_project();
    let expected = clean_answer();
    let running: Vec<_> = (0..20).map(|_| scene.command(&QUERY).spawn().unwrap()).collect();
    for process in running {
        let outcome = Outcome::from(process.wait_with_output().unwrap()).succeeds();
        assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), (expected.as_str(), ""));
    }
}

#[test]
fn processes_that_share_an_index_through_edits_end_up_right() {
    let scene = busy_project();
    scene.run(&QUERY).succeeds();
    for round in 0..3 {
        let running: Vec<_> = (0..5)
            .map(|_| scene.command(&["context", "walrus", "--strict"]).spawn().unwrap())
            .collect();
        (0..30).for_each(|number| {
            scene.write(&format!("src/{number}.txt"), "walrus ".repeat(round + number + 1))
        });
        running
            .into_iter()
            .for_each(|it| drop(Outcome::from(it.wait_with_output().unwrap()).succeeds()));
    }
    let warm = scene.run(&QUERY).succeeds().stdout;
    scene.run_line("cache clean").succeeds();
    assert_eq!(warm, scene.run(&QUERY).succeeds().stdout);
}

/// The system kills a process in the very write that takes a file past the limit on size.
#[cfg(unix)]
#[test]
fn a_process_killed_while_it_writes_leaves_a_usable_cache() {
    let scene = busy_project();
    // These make the index span several blocks.
    scene.write("words.txt", String::from_iter((0..200).map(|number| format!("tusk{number} "))));
    let expected = scene.run(&QUERY).succeeds().stdout;
    assert_has(&expected, "src/0.txt");
    // Code is compiled differently under any such limit, so this leaves only the project to write.
    scene.run_after("ulimit -f 1000000", &QUERY).succeeds();
    let projects = scene.cache().join("proagent-v1/projects");
    let size = |file: &Path| file.metadata().unwrap().len();
    let largest = files_below(&projects).iter().map(|file| size(file)).max().unwrap();
    assert!(largest >= 1024, "no kill would fall in the middle of a file");
    // The shell counts in blocks of 512 bytes.
    for blocks in 1..largest / 512 {
        fs::remove_dir_all(&projects).unwrap();
        let killed = scene.run_after(&format!("ulimit -c 0; ulimit -f {blocks}"), &QUERY);
        assert_eq!(killed.status, None, "{killed:?}");
        assert!(files_below(&projects).iter().any(|file| size(file) == blocks * 512));
        assert_eq!(scene.run(&QUERY).succeeds().stdout, expected, "{blocks} blocks");
    }
}

#[test]
fn any_damage_to_any_file_is_repaired() {
    let scene = busy_project();
    let expected = clean_answer();
    let damages: [fn(&Path, Vec<u8>); 4] = [
        |file, bytes| fs::write(file, &bytes[..bytes.len() / 2]).unwrap(),
        |file, mut bytes| {
            let middle = bytes.len() / 2;
            bytes.iter_mut().skip(middle).take(8).for_each(|byte| *byte ^= 0x55);
            fs::write(file, bytes).unwrap();
        },
        |file, _| fs::remove_file(file).unwrap(),
        |file, _| fs::remove_file(file).and_then(|()| fs::create_dir(file)).unwrap(),
    ];
    scene.run(&QUERY).succeeds();
    for damage in damages {
        for position in 0..files_below(&scene.cache()).len() {
            let file = &files_below(&scene.cache())[position];
            damage(file, bytes(file));
            let outcome = scene.run(&QUERY).succeeds();
            assert_eq!(
                (&outcome.stdout, outcome.stderr.as_str()),
                (&expected, ""),
                "{}",
                file.display()
            );
        }
    }
}

#[test]
fn a_damaged_plugin_cache_is_emptied() {
    let scene = Scene::new().with_own_cache();
    scene.use_probe(&bytes(PROBE), "append /cache/log x");
    scene.ask("roots");
    let log = files_below(&scene.cache()).into_iter().find(|file| file.ends_with("log")).unwrap();
    fs::write(log, "garbage").unwrap();
    assert_eq!(texts(&scene.ask("read /cache/log"))[1], "x");
}

#[test]
fn without_a_writable_cache_the_answer_is_the_same() {
    let mut scene = busy_project();
    let expected = clean_answer();
    scene.write("../file", "");
    scene.set("PROAGENT_CACHE_DIR", scene.base.join("file/cache"));
    let outcome = scene.run(&QUERY).succeeds();
    assert_eq!((&outcome.stdout, outcome.stderr.lines().count()), (&expected, 1));
    assert_has(&outcome.stderr, "PROAGENT_CACHE_DIR");

    scene.set("TMPDIR", scene.base.join("file/tmp"));
    // The probe has no `/cache` to write to now, but the search is the same.
    let expected: serde_json::Value = serde_json::from_str(&expected).unwrap();
    assert_eq!(scene.run(&QUERY).succeeds().json()[1], expected[1]);
}

#[cfg(unix)]
#[test]
fn a_read_only_home_still_answers() {
    let mut scene = busy_project();
    let expected = clean_answer();
    scene.environment.retain(|variable, _| !variable.starts_with("PROAGENT"));
    let read_only = |scene: &Scene, change| {
        Outcome::of(scene.program("chmod").args(["-R", change, "../home"])).succeeds()
    };
    let check = |scene: &Scene, warnings| {
        let outcome = scene.run_unprivileged(&QUERY).succeeds();
        assert_eq!(
            (&outcome.stdout, outcome.stderr.matches("PROAGENT_CACHE_DIR").count()),
            (&expected, warnings)
        );
    };
    for _cold_then_warm in 0..2 {
        read_only(&scene, "a-w");
        check(&scene, 1);
        read_only(&scene, "u+w");
        check(&scene, 0);
    }
}

/// Without `HOME` the system names the user's real home, so a relative one stands for none.
#[cfg(unix)]
#[test]
fn a_user_without_a_home_still_gets_an_answer() {
    let mut scene = busy_project();
    scene.environment.retain(|variable, _| !variable.starts_with("PROAGENT"));
    scene.set("HOME", "nowhere");
    let before = scene.stored();
    let outcome = scene.run(&QUERY).succeeds();
    assert_eq!(outcome.stdout, clean_answer());
    assert_eq!(outcome.stderr.matches("there is no home folder").count(), 1, "{outcome:?}");
    assert_eq!(scene.stored(), before);
}

#[cfg(unix)]
#[test]
fn a_full_disk_costs_only_speed() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]).with_own_cache();
    let outcome = scene.run_after("trap '' XFSZ; ulimit -f 0", &QUERY);
    assert_has(&outcome.stderr, "cannot write to the cache");
    assert_eq!(outcome.succeeds().stdout, scene.run(&QUERY).succeeds().stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn a_cap_on_address_space_changes_nothing() {
    assert_eq!(
        busy_project().run_after("ulimit -v 1000000", &QUERY).succeeds().stdout,
        clean_answer()
    );
}

#[cfg(unix)]
#[test]
fn the_cache_is_private_and_one_that_others_could_write_is_not_trusted() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let scene = Scene::with_files(&[("a.txt", "walrus")]).with_own_cache();
    let ours = scene.cache().join("proagent-v1");
    scene.run_after("umask 000", &QUERY).succeeds();
    assert_eq!(
        [scene.cache(), ours.clone()].map(|folder| folder.metadata().unwrap().mode() & 0o777),
        [0o700; 2]
    );

    fs::set_permissions(&ours, PermissionsExt::from_mode(0o777)).unwrap();
    fs::write(ours.join("code/planted"), "").unwrap();
    scene.run(&QUERY).succeeds();
    assert!(
        !ours.join("code/planted").exists() && ours.metadata().unwrap().mode() & 0o777 == 0o700
    );
}

#[test]
fn projects_that_are_gone_are_dropped() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]).with_own_cache();
    scene.ask("walrus");
    let alone = entries_below(&scene.cache());
    for number in 0..3 {
        scene.write(&format!("../copy{number}/a.txt"), "walrus");
        scene.ask_all("walrus", &format!("--root ../copy{number}"));
        assert_ne!(entries_below(&scene.cache()), alone);
        fs::remove_dir_all(scene.base.join(format!("copy{number}"))).unwrap();
    }
    scene.ask("walrus");
    assert_eq!(entries_below(&scene.cache()), alone);
}

#[test]
fn the_cache_stays_under_its_size() {
    let mut scene = Scene::new().with_own_cache();
    scene.set("PROAGENT_CACHE_MAX_MIB", "8");
    for number in 0..5 {
        scene.use_probe(&probe_with("name", &format!("v{number}")), "resize /cache/a 3");
        assert_eq!(texts(&scene.ask("stat /cache/a"))[1], (3 << 20).to_string());
        let size: u64 =
            files_below(&scene.cache()).iter().map(|file| file.metadata().unwrap().len()).sum();
        assert!((3 << 20..=8 << 20).contains(&size), "{size}");
    }
}

#[test]
fn cleaning_keeps_approvals_and_files_that_are_not_ours() {
    let scene =
        Scene::with_files(&[("a.md", "walrus"), ("../cache/mine.txt", "")]).with_own_cache();
    assert_eq!(
        scene.run_line("cache dir").succeeds().stdout.trim_end(),
        scene.cache().to_str().unwrap()
    );
    scene
        .run(&["init", "--context-framework", RUNBOOKS, "--context-framework", "filesystem"])
        .succeeds();
    scene.ask("walrus");
    assert!(
        scene.run_line("cache clean --json").json()["removedBytes"].as_u64().unwrap() > 100_000
    );
    assert_eq!(files_below(&scene.cache()), [scene.cache().join("mine.txt")]);
    assert_eq!(paths(&scene.ask("walrus")), ["a.md"]);
}

#[test]
fn a_plugin_goes_without_a_cache_that_a_suspended_process_holds() {
    let scene = Scene::new().with_own_cache();
    scene.use_probe(&bytes(PROBE), "append /cache/log x");
    scene.ask("roots");
    let log = files_below(&scene.cache()).into_iter().find(|file| file.ends_with("log")).unwrap();
    let held = fs::File::open(log.parent().unwrap().with_file_name("lock")).unwrap();
    // This holder never sets the file's time, as one at work would.
    held.lock().unwrap();
    assert_eq!(texts(&scene.ask("read /cache/log"))[1], "x");
    drop(held);
    assert_eq!(texts(&scene.ask("read /cache/log"))[1], "xx");
}

/// It needs a mount namespace of its own, in which any user may mount a small disk.
#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_a_plugin_still_has_its_cache() {
    let scene = busy_project();
    let expected = clean_answer();
    let on_full_disk = |fill: &str| {
        let script = format!(
            "mkdir -p ../cache && mount -t tmpfs -o size=64k none ../cache || exit 77
             {fill}; exec \"$0\" \"$@\""
        );
        let mut command = scene.program("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script, crate::support::BINARY]);
        Outcome::of(command.args(QUERY))
    };
    for setup in ["true", "mkdir ../cache/tmp && export TMPDIR=$PWD/../cache/tmp"] {
        let outcome = on_full_disk(&format!(
            "{setup}; \"$0\" context x --context-framework git >&2; cat /dev/zero > ../cache/fill"
        ));
        if outcome.status == Some(77) || outcome.stderr.starts_with("unshare:") {
            return eprintln!("not tested, as this system lets no user mount a disk");
        }
        assert_has(&outcome.stderr, "cannot write to the cache");
        assert_eq!(outcome.succeeds().stdout, expected);
    }
}
