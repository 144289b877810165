//! An index that was brought up to date answers exactly as a fresh one does.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;

use crate::support::{Scene, files_below, paths, wait_until};

const WORDS: [&str; 12] = [
    "retry",
    "Queue",
    "parse_header",
    "timeout",
    "cacheKey",
    "flush",
    "数据",
    "socket",
    "def",
    "\n",
    "\n\n",
    "\ndef retry():\n ",
];

fn random_text(random: &mut Rng, words: usize) -> String {
    (0..words).map(|_| WORDS[random.usize(..WORDS.len())]).collect::<Vec<_>>().join(" ")
}

fn index_files(scene: &Scene) -> Vec<PathBuf> {
    let mut files = files_below(&scene.cache().join("proagent-v1/projects"));
    files.retain(|file| file.iter().any(|name| name == "index") && !file.ends_with("lock"));
    files
}

fn shards(scene: &Scene) -> Vec<PathBuf> {
    index_files(scene)
        .into_iter()
        .filter(|file| file.extension().is_some_and(|it| it == "shard"))
        .collect()
}

/// The same files in another place, where nothing is indexed yet.
fn copy_of(scene: &Scene) -> Scene {
    let copy = Scene::new();
    for file in files_below(&scene.root) {
        copy.write(
            file.strip_prefix(&scene.root).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
    copy
}

fn edit_at_random(scene: &Scene, random: &mut Rng) {
    let name = |random: &mut Rng| {
        format!(
            "{}/{}{}",
            ["src", "tests", "src/queue"][random.usize(..3)],
            random.u8(..8),
            [".py", ".md"][random.usize(..2)]
        )
    };
    let path = name(random);
    let other = name(random);
    let words = random.usize(0..300);
    match random.u8(..12) {
        0 => drop(fs::remove_file(scene.root.join(path))),
        1 => drop(fs::rename(scene.root.join(path), scene.root.join(other))),
        2 => scene.write(".ignore", path),
        3 => scene.write(&path, b"now\0binary"),
        4 => drop(fs::remove_dir_all(scene.root.join("src/queue"))),
        _ => scene.write(&path, random_text(random, words)),
    }
}

#[test]
fn any_mix_of_edits_gives_the_bytes_of_a_fresh_index() {
    for seed in 0..4 {
        let scene = Scene::new();
        let mut random = Rng::with_seed(seed);
        (0..40).for_each(|_| edit_at_random(&scene, &mut random));
        for round in 0..25 {
            (0..random.u8(1..4)).for_each(|_| edit_at_random(&scene, &mut random));
            let task = format!("retry {}", random_text(&mut random, 2));
            let answer = |scene: &Scene| {
                scene.run(&["context", "--json", "--depth", "2", &task]).succeeds().stdout
            };
            let updated = answer(&scene);
            assert!(
                updated.contains("\"verified\": true"),
                "seed {seed}, round {round}: {updated}"
            );
            assert_eq!(updated, answer(&copy_of(&scene)), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]);
    let file = || fs::File::options().write(true).open(scene.root.join("a.txt")).unwrap();
    let time = file().metadata().unwrap().modified().unwrap();
    assert_eq!(paths(&scene.ask("walrus")), ["a.txt"]);
    scene.write("a.txt", "narwal");
    file().set_modified(time).unwrap();
    assert_eq!(paths(&scene.ask("narwal")), ["a.txt"]);
}

#[test]
fn only_what_changed_is_indexed_again_and_shards_do_not_pile_up() {
    let scene = Scene::with_files(&[("big.txt", &"walrus ".repeat(5000))]).with_own_cache();
    scene.ask("walrus");
    let first = shards(&scene);
    scene.write("big.txt", "walrus ".repeat(5000));
    scene.ask("walrus");
    assert_eq!(shards(&scene), first);
    for number in 0..30 {
        scene.write(&format!("{number}.txt"), "small");
        scene.ask("walrus");
    }
    assert!(
        shards(&scene).contains(&first[0]) && shards(&scene).len() <= 14,
        "{:?}",
        shards(&scene)
    );
}

#[test]
fn a_file_that_becomes_hidden_leaves_the_index() {
    let scene =
        Scene::with_files(&[("private.txt", "zqxjkvbwpf"), ("public.txt", &"walrus ".repeat(99))])
            .with_own_cache();
    let is_on_disk = |text: &[u8]| {
        index_files(&scene)
            .iter()
            .any(|file| memchr::memmem::find(&fs::read(file).unwrap(), text).is_some())
    };
    assert_eq!(paths(&scene.ask("zqxjkvbwpf")), ["private.txt"]);
    let before = shards(&scene);
    assert!(is_on_disk(b"private.txt"));

    scene.write(".proagentignore", "private.*");
    assert_eq!(paths(&scene.ask("zqxjkvbwpf")), [""; 0]);
    assert!(!is_on_disk(b"private.txt") && !before[0].exists());
}

#[test]
fn an_interrupted_build_keeps_its_progress() {
    let mut scene = Scene::new().with_own_cache();
    // With one thread, this much text is five shards in a row.
    scene.set("RAYON_NUM_THREADS", "1");
    let text = random_text(&mut Rng::with_seed(1), 150_000);
    (0..100).for_each(|number| {
        scene.write(&format!("{number:02}.txt"), format!("{text} file{number}"))
    });

    let mut query = scene.command(&["context", "file7"]).spawn().unwrap();
    wait_until(|| {
        index_files(&scene).iter().any(|file| file.to_string_lossy().contains("manifest-"))
    });
    query.kill().unwrap();
    assert!(!query.wait().unwrap().success(), "the build should still have been running");
    let kept = shards(&scene);

    assert_eq!(paths(&scene.ask("file7 file49")), ["07.txt", "49.txt"]);
    let finished = shards(&scene);
    assert!(kept.iter().any(|shard| finished.contains(shard)) && finished.len() > kept.len());
}

#[test]
fn many_large_files_with_few_words_are_indexed_only_once() {
    let scene = Scene::with_files(&[("a.txt", "walrus")]).with_own_cache();
    let picture = format!("<image href='data:{}'/>", "QUJD".repeat(500_000));
    for number in 0..30 {
        scene.write(&format!("{number}.svg"), &picture);
        if number % 2 == 0 {
            scene.ask("walrus");
        }
    }
    scene.ask("walrus");
    let before = shards(&scene);
    scene.ask("walrus");
    assert_eq!(shards(&scene), before);
}

#[test]
fn damage_that_keeps_a_shards_size_and_time_is_repaired_in_silence() {
    let scene = Scene::new().with_own_cache();
    let mut random = Rng::with_seed(1);
    for number in 0..40 {
        scene.write(&format!("{number}.txt"), random_text(&mut random, 50));
    }
    let ask = || scene.run(&["context", &WORDS.join(" ")]).succeeds();
    let expected = ask().stdout;
    for tenth in 0..10 {
        let shard = shards(&scene).remove(0);
        let time = shard.metadata().unwrap().modified().unwrap();
        let mut bytes = fs::read(&shard).unwrap();
        let length = bytes.len();
        bytes[length * tenth / 10..length * (tenth + 1) / 10].fill(0);
        fs::write(&shard, bytes).unwrap();
        fs::File::options().write(true).open(&shard).unwrap().set_modified(time).unwrap();
        let outcome = ask();
        assert_eq!((&outcome.stdout, outcome.stderr.as_str()), (&expected, ""));
    }
}

#[test]
fn a_new_worktree_starts_from_the_index_of_its_repository_and_answers_for_itself() {
    let files = [("same.txt", "walrus walrus walrus"), ("edited.txt", "walrus")];
    let mut scene = Scene::with_files(&files).in_git().with_own_cache();
    scene.commit(".", "first");
    scene.write("untracked.txt", "walrus");
    scene.ask("walrus");
    let main_shard = shards(&scene).remove(0);
    scene.git("worktree add ../second");
    scene.root = scene.base.join("second");
    scene.write("edited.txt", "narwal");

    assert_eq!(paths(&scene.ask("walrus")), ["same.txt"]);
    assert_eq!(paths(&scene.ask("narwal")), ["edited.txt"]);
    let copies = shards(&scene).into_iter().filter(|it| it.file_name() == main_shard.file_name());
    assert_eq!(copies.count(), 2);
}
