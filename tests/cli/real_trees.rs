//! Files as people really have them. Each is read correctly or skipped with a notice.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::support::{Scene, assert_has, codes, messages, paths, texts, utf16};

#[test]
fn source_with_a_byte_order_mark_is_found_and_verified() {
    let source = |comment: &str| format!("// {comment}\r\nfunction settleInvoice() {{\r\n}}\r\n");
    let japanese = "請求書を毎月発行します。これはテストです。";
    let french = "Règle la facture déjà créée";
    let saved = [
        (japanese, utf16(&source(japanese))),
        (french, format!("\u{feff}{}", source(french)).into()),
    ];
    for (comment, bytes) in saved {
        let scene = Scene::new();
        scene.write("a.js", bytes);
        let answer = scene.ask("settleInvoice");
        assert_eq!(texts(&answer), [format!("// {comment}\nfunction settleInvoice() {{\n}}")]);
        assert_eq!(
            [&answer["snippets"][0]["lines"], &answer["snippets"][0]["verified"]],
            [&json!([1, 3]), &json!(true)]
        );
    }
}

#[test]
fn a_huge_text_file_is_reported_and_a_binary_one_is_not() {
    let scene = Scene::with_files(&[
        ("src/a.txt", "walrus"),
        ("blob.dat", "walrus\0\0\x01"),
        ("logo.png", "walrus\0"),
    ]);
    scene.write("dump.csv", "walrus\n".repeat(400_000));
    for _cold_then_warm in 0..2 {
        let answer = scene.ask("walrus");
        assert_eq!(
            (paths(&answer), codes(&answer)),
            (vec!["src/a.txt".into()], vec!["skipped".into()])
        );
        assert_eq!(
            messages(&answer),
            "could not read 1 path: `dump.csv` (over the size limit of 2 MiB)"
        );
    }
    assert_eq!(codes(&scene.ask_all("walrus", "--scope src")[0]), [""; 0]);
}

#[cfg(unix)]
#[test]
fn odd_names_are_found() {
    let mut names = [
        "a b.txt",
        "-rf",
        "new\nline",
        "back\\slash",
        "[id]/*.ts",
        "ab:cd",
        "数据/é.md",
        "e\x1bsc",
    ];
    names.sort();
    let scene = Scene::with_files(&names.map(|name| (name, "walrus")));
    let answer = scene.ask("walrus");
    let mut found = paths(&answer);
    found.sort();
    assert_eq!(found, names);
    assert!(
        answer["snippets"].as_array().unwrap().iter().all(|snippet| snippet["verified"] == true)
    );
    assert_eq!(paths(&scene.ask_all("walrus", "--scope [id]")[0]), ["[id]/*.ts"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_is_skipped() {
    use std::os::unix::ffi::OsStrExt;

    let scene = Scene::with_files(&[("a.txt", "walrus")]);
    std::fs::write(scene.root.join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")), "walrus").unwrap();
    assert_has(&messages(&scene.ask("walrus")), "(its name is not Unicode)");
    assert_eq!(crate::view::visible(&scene), ["a.txt"]);
}

#[cfg(unix)]
#[test]
fn link_loops_end_and_each_file_is_found_once() {
    let scene = Scene::with_files(&[("pkg/lib.py", "walrus")]);
    let links = [
        ("pkg/demo/self", ".."),
        ("pkg/dangling", "gone"),
        ("a", "b"),
        ("b", "a"),
        ("x/to-y", "../y"),
        ("y/to-x", "../x"),
    ];
    links.iter().for_each(|(path, target)| scene.link(path, target));
    assert_eq!(crate::view::visible(&scene), ["pkg/lib.py"]);
    assert_eq!(paths(&scene.ask("walrus")), ["pkg/lib.py"]);
    assert_eq!(scene.probe(&["read /workspace/a"]), ["error: FilesystemLoop"]);
}

#[cfg(unix)]
#[test]
fn unreadable_paths_are_counted_unless_they_are_ignored() {
    use std::os::unix::fs::PermissionsExt;

    let scene = Scene::with_files(&[
        ("src/a.txt", "walrus"),
        ("dbdata/b", "walrus"),
        ("notes.md", "walrus"),
    ])
    .with_own_cache();
    let set_mode = |mode| {
        ["dbdata", "notes.md"].map(|path| {
            std::fs::set_permissions(scene.root.join(path), PermissionsExt::from_mode(mode))
                .unwrap()
        })
    };
    let ask = || scene.run_unprivileged(&["context", "walrus", "--json"]).json()[0].clone();
    set_mode(0);
    assert_eq!(paths(&ask()), ["src/a.txt"]);
    assert_has(&messages(&ask()), "could not read 2 paths: `dbdata` (Permission denied");
    scene.write(".ignore", "dbdata/");
    assert_has(&messages(&ask()), "could not read 1 path: `notes.md`");
    set_mode(0o700);
    assert_eq!((paths(&ask()).len(), codes(&ask()).len()), (2, 0));
}

#[test]
fn files_that_vanish_during_a_query_do_not_fail_it() {
    let scene = Scene::with_files(&[("stable.txt", "walrus")]);
    let is_done = AtomicBool::new(false);
    let answers = std::thread::scope(|scope| {
        scope.spawn(|| {
            for _ in (0..5000).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                (0..20).for_each(|number| {
                    scene.write(&format!("busy/{}/{number}.txt", number % 4), "other words")
                });
                // Windows refuses while a query is reading the folder.
                let removed = std::fs::remove_dir_all(scene.root.join("busy"));
                assert!(removed.is_ok() || cfg!(windows));
            }
        });
        let answers: Vec<_> = (0..15).map(|_| scene.run_line("context walrus --json")).collect();
        is_done.store(true, Ordering::Relaxed);
        answers
    });
    for answer in answers.into_iter().map(|outcome| outcome.json()[0].clone()) {
        assert_eq!(paths(&answer), ["stable.txt"]);
        // Windows may refuse to open a file that is being removed, and that is reported.
        let told = messages(&answer);
        assert!(told.is_empty() || cfg!(windows) && told.starts_with("could not read"), "{told}");
    }
}

#[test]
fn a_notebook_gives_its_code_and_never_its_pictures() {
    let picture = format!("iVBORw0KGgo{}/plotword+AAAA", "Qm9yZXM".repeat(150_000));
    let cell = |source| json!({"cell_type": "code", "outputs": [{"data": {"image/png": picture}, "text": ["outputword"]}], "source": source});
    let notebook = json!({"cells": [cell(json!("import os")), cell(json!(["def fit_churn(rows):\n", "    return rows\n"])), cell(json!([]))]});
    for saved in [format!("{notebook:#}"), notebook.to_string()] {
        let scene = Scene::with_files(&[("churn.ipynb", &saved)]);
        for depth in ["--depth 0", "--depth 4"] {
            let answer = scene.ask_all("fit_churn", depth).remove(0);
            assert!(
                texts(&answer)[0].contains("return rows")
                    && !texts(&answer).concat().contains("Qm9y"),
                "{answer:#}"
            );
            assert!(
                answer["snippets"][0]["verified"] == true
                    && answer["snippets"][0]["stale"] == false
            );
        }
        assert_eq!(paths(&scene.ask("plotword outputword")), [""; 0]);
    }
}

#[test]
fn source_with_a_stray_nul_is_found_and_verified() {
    let scene =
        Scene::with_files(&[("a.ts", "function pairKey(a, b) {\n  return a + '\0' + b;\n}\n")]);
    let answer = scene.ask("pairKey");
    assert_eq!(
        (paths(&answer), &answer["snippets"][0]["verified"]),
        (vec!["a.ts".into()], &json!(true))
    );
}
