//! Nothing that came with a clone or an archive is trusted, even where the cache and the state
//! folder lie inside the checkout, as they do in CI.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::guests::{NOT_FOUND, PROBE, bytes};
use crate::support::{Outcome, Scene, assert_has, files_below, messages, paths, texts};

const KEY: &str = "a secret of the CI system";

fn in_ci() -> Scene {
    let mut scene = Scene::with_files(&[("a.txt", "walrus")]).in_git();
    scene.set("PROAGENT_CACHE_DIR", scene.root.join(".cache"));
    scene.set("PROAGENT_STATE_DIR", scene.root.join(".state"));
    scene
}

/// Puts a copy of the project in its place, with all times and modes, as an archive would.
fn unpack_again(scene: &Scene) {
    let script =
        "cd .. && cp -a project copy && mv project \"$(mktemp -d -p .)\" && mv copy project";
    Outcome::of(scene.program("sh").args(["-c", script])).succeeds();
}

/// Whether a search had to compile. It must find the file either way.
#[track_caller]
fn compiles(scene: &Scene) -> bool {
    let mut query = scene.command(&["context", "--json", "walrus"]);
    let outcome = Outcome::of(query.env("PROAGENT_LOG", "debug"));
    let has_compiled = outcome.stderr.contains(":compile: close");
    assert_eq!(paths(&outcome.json()[0]), ["a.txt"]);
    has_compiled
}

fn code_folders(scene: &Scene) -> Vec<PathBuf> {
    let files = files_below(&scene.cache()).into_iter().filter(|file| file.ends_with("native"));
    files.map(|file| file.parent().unwrap().into()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_cache_that_came_with_the_checkout_is_not_used_but_one_made_there_is() {
    let scene = in_ci();
    assert_eq!([compiles(&scene), compiles(&scene)], [true, false]);
    unpack_again(&scene);
    assert_eq!([compiles(&scene), compiles(&scene)], [true, false]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_usual_cache_is_not_trusted_either_if_the_home_folder_is_in_the_checkout() {
    let mut scene = in_ci();
    scene.environment.remove("PROAGENT_CACHE_DIR");
    scene.set_home(scene.root.join("home"));
    compiles(&scene);
    unpack_again(&scene);
    assert!(compiles(&scene));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_archive_is_not_trusted_above_the_projects_root_either() {
    let mut scene = Scene::with_files(&[("app/a.txt", "walrus"), ("../private/diary.txt", "")]);
    let top = scene.root.clone();
    scene.environment.remove("PROAGENT_CACHE_DIR");
    scene.set_home(scene.base.clone());
    scene.set("XDG_CACHE_HOME", top.join(".cache"));
    scene.set("PROAGENT_STATE_DIR", top.join(".state"));
    scene.set("CI_PROJECT_DIR", &top);
    scene.root.push("app");
    scene.run_line("init --context ../../private").succeeds();
    compiles(&scene);

    scene.root.pop();
    unpack_again(&scene);
    scene.root.push("app");
    assert_eq!(scene.probe(&["read /context/private/diary.txt"]), [NOT_FOUND]);
    assert!(compiles(&scene));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_cache_is_kept_between_runs_by_its_key_or_by_its_usual_place() {
    let mut scene = in_ci();
    scene.set("PROAGENT_CACHE_KEY", KEY);
    compiles(&scene);
    unpack_again(&scene);
    assert!(!compiles(&scene));
    scene.set("PROAGENT_CACHE_KEY", "the key of someone else");
    assert!(compiles(&scene));

    scene.environment.retain(|variable, _| !variable.starts_with("PROAGENT_CACHE"));
    fs::remove_dir_all(scene.root.join(".cache")).unwrap();
    compiles(&scene);
    let restore = "cd ../home && cp -a .cache kept && rm -r .cache && mv kept .cache";
    Outcome::of(scene.program("sh").args(["-c", restore])).succeeds();
    assert!(!compiles(&scene));
}

#[test]
fn one_plugins_code_does_not_pass_for_anothers() {
    let scene = in_ci();
    compiles(&scene);
    let own = code_folders(&scene).remove(0);
    scene.ask_all("walrus", "--context-framework git");
    let other = code_folders(&scene).into_iter().find(|folder| *folder != own).unwrap();
    for names in [&["native"][..], &["native", "signature"]] {
        for name in names {
            fs::copy(other.join(name), own.join(name)).unwrap();
        }
        assert!(compiles(&scene));
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_the_cache_leads_no_write_or_removal_out_of_it() {
    let mut scene = in_ci();
    scene.set("PROAGENT_CACHE_MAX_MIB", "0");
    scene.use_probe(&bytes(PROBE), "list /cache\nwrite /cache/mine x");
    scene.write("../outside/keep/file", "private");
    let outside = scene.base.join("outside");
    let before = files_below(&outside);
    scene.ask("roots");
    let written = files_below(&scene.cache()).into_iter().find(|it| it.ends_with("mine")).unwrap();
    let mut places: Vec<&Path> = written.ancestors().skip(1).take(5).collect();
    let [lock, git] = [places[1].join("lock"), places[4].join("git")];
    places.splice(0..0, [lock.as_path(), git.as_path()]);

    for place in places {
        fs::remove_dir_all(place).or_else(|_| fs::remove_file(place)).ok();
        std::os::unix::fs::symlink(&outside, place).unwrap();
        assert!(!texts(&scene.ask("roots"))[0].contains("keep"), "{place:?}");
        assert_eq!(files_below(&outside), before, "{place:?}");
    }
    std::os::unix::fs::symlink(&outside, &git).ok();
    scene.run_line("cache clean").succeeds();
    assert_eq!(files_below(&outside), before);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn approvals_inside_the_checkout_count_only_if_they_were_made_there() {
    let scene = in_ci();
    scene.write("../private/diary.txt", "dear diary");
    let read = || scene.probe(&["read /context/private/diary.txt"]).remove(0);
    scene.run_line("init --context ../private").succeeds();
    assert_eq!(read(), "dear diary");

    unpack_again(&scene);
    assert_eq!(read(), NOT_FOUND);
    assert_has(&messages(&scene.ask("diary")), "lie inside the checkout and were not made there");
    scene.run_line("init --context ../private").succeeds();
    assert_eq!(read(), "dear diary");

    // A later commit may replace the file, and leave the key.
    let file = files_below(&scene.root.join(".state")).into_iter().find(|it| !it.ends_with("key"));
    let file = file.unwrap().display().to_string();
    scene.set_json(&file, "/git", serde_json::json!(["https://example.com/a.git"]));
    assert_eq!(read(), NOT_FOUND);
}

#[cfg(unix)]
#[test]
fn a_state_folder_above_the_root_or_behind_a_link_is_in_the_checkout_too() {
    for state in ["../.state", "link/state"] {
        let mut scene = in_ci();
        scene.write("../private/diary.txt", "dear diary");
        scene.write("app/proagent.toml", "");
        scene.link("app/link", "../../elsewhere");
        fs::create_dir(scene.base.join("elsewhere")).unwrap();
        scene.root.push("app");
        // Approvals from a usual state folder have no signature.
        scene.set("PROAGENT_STATE_DIR", scene.base.join("usual"));
        scene.run_line("init --context ../../private").succeeds();
        fs::rename(scene.base.join("usual"), scene.root.join(state)).unwrap();
        scene.set("PROAGENT_STATE_DIR", scene.root.join(state));
        assert_eq!(scene.probe(&["read /context/private/diary.txt"]), [NOT_FOUND], "{state}");
    }
}

#[cfg(unix)]
#[test]
fn an_archives_git_folder_can_neither_hang_nor_crash_a_query() {
    let harms = [
        "rm .git/config && mkfifo .git/config",
        "rm .git/HEAD && mkfifo .git/HEAD",
        "rm .git/index && mkfifo .git/index",
        "printf 'DIRC\\0\\0\\0\\2\\177\\377\\377\\377%040d' 0 > .git/index",
        "mkfifo .git/more && printf '[include]\\npath = more' >> .git/config",
        "printf '[include]\\n' >> .git/config && yes 'path = config' | head -20 >> .git/config",
    ];
    for harm in harms {
        let files = [("a.txt", "walrus"), ("b.log", "walrus"), (".gitignore", "*.log")];
        let scene = Scene::with_files(&files).in_git();
        scene.commit(".", "first");
        Outcome::of(scene.program("sh").args(["-c", harm])).succeeds();
        let answers =
            scene.ask_all("walrus", "--context-framework filesystem --context-framework git");
        let found = paths(&answers[0]);
        assert!(found == ["a.txt"] || messages(&answers[0]).contains("cannot be read"), "{harm}");
        assert!(!found.contains(&"b.log".into()), "{harm}");
    }
}
