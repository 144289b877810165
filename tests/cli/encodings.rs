//! Files that are not clean UTF-8 are searched as far as they decode, and are never saved over.

use crate::support::{Scene, assert_has, messages, paths, texts, utf16};

#[test]
fn source_in_an_older_encoding_is_searched_and_a_replaced_character_is_explained() {
    let scene = Scene::new();
    scene.write("old.py", b"def late_fee(x):\n    return 'caf\xe9'\n");
    scene.write("own.py", "def marker(x):\n    return '\u{fffd}'\n");
    let answer = scene.ask("late_fee");
    assert_has(&texts(&answer)[0], "'caf\u{fffd}'");
    assert_has(&messages(&answer), "stands for bytes that are not UTF-8, in `old.py`");
    assert!(!messages(&scene.ask("marker")).contains("UTF-8"));
}

#[test]
fn lines_that_end_in_a_carriage_return_are_lines() {
    let scene = Scene::with_files(&[(
        "fees.py",
        "# Fees\rdef late_fee(x):\r    return x\r\rprint(late_fee(1))\r",
    )]);
    let listed = scene.run_line("references late_fee").succeeds().stdout;
    assert_has(&listed, "2 definition");
    assert_has(&listed, "5 call");
    let reply = r#"reply {"snippets": [{"path": "fees.py", "text": "Fees\rdef late_fee"}]}"#;
    assert_eq!(scene.ask_probe(reply, &[])["snippets"][0]["verified"], true);
}

#[test]
fn a_commit_message_is_decoded_as_the_commit_says() {
    let scene = Scene::with_files(&[("a.py", "x = 1\n")]).in_git();
    scene.write("../message", b"Serve the caf\xe9");
    scene.git("add --all");
    scene.git("-c i18n.commitEncoding=ISO-8859-1 commit --quiet --file ../message");
    assert_has(&scene.run_line("history a.py").succeeds().stdout, "Serve the café");
}

#[test]
fn a_stored_file_with_a_stray_byte_still_opens_and_is_not_saved_over() {
    let config = b"version = 1\n# caf\xc3\xa9 isn\x92t open\n[[framework]]\nspec = 'filesystem'\n";
    let session = b"{\"version\": 1,\n\"intent\": \"isn\x92t\"}";
    for (file, bytes) in [("proagent.toml", &config[..]), (".proagent/session.json", session)] {
        let scene = Scene::with_files(&[("a.txt", "walrus")]);
        scene.write(file, bytes);
        assert_eq!(paths(&scene.ask("walrus")), ["a.txt"]);
        let before = scene.stored();
        scene.run_line("init --context-framework git").fails_with("not UTF-8, at line 2");
        assert_eq!(scene.stored(), before);
    }

    let scene = Scene::new();
    scene.write("proagent.toml", b"[[framework]]\nspec = 'git'\nsettings.team = 'caf\xe9'\n");
    scene.run_line("context walrus").fails_with("not UTF-8, at line 3");
}

#[test]
fn an_ignore_file_that_does_not_decode_hides_everything_unless_only_a_comment_is_damaged() {
    for name in [".gitignore", ".proagentignore"] {
        let scene = Scene::with_files(&[
            ("a.txt", "walrus"),
            ("b/café.txt", "walrus"),
            ("b/c.txt", "walrus"),
        ])
        .in_git();
        let ignore = |bytes: &[u8]| {
            scene.write(&format!("b/{name}"), bytes);
            scene.ask("walrus")
        };
        assert_eq!(paths(&ignore(b"# isn\x92t shared\ncaf\xc3\xa9.txt\n")), ["a.txt", "b/c.txt"]);
        for damaged in [&b"# menus\ncaf\xe9.txt\n"[..], &utf16("# menus\ncafé.txt\n")[2..]] {
            let answer = ignore(damaged);
            assert_eq!(paths(&answer), ["a.txt"]);
            assert_has(&messages(&answer), "line 2 is not UTF-8");
        }
    }
}
