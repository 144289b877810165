//! A credential in an ordinary file, a commit message or a task reaches no plugin and no answer.

use serde_json::json;

use crate::support::mcp::Client;
use crate::support::web::Web;
use crate::support::{Scene, assert_has, messages, paths, texts, utf16};

const MASK: &str = "SECRET_HIDDEN";
const PASSWORD: &str = "tr0ub4dorXq";

fn token() -> String {
    ["gh", "p_", "7Qm2xKv9LpR4nWc8YbH3", "dFg6Jt1Zs5Ua0EoI"].concat()
}

fn compose() -> String {
    format!(
        "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: {PASSWORD}\n    image: walrus\n"
    )
}

fn private_key() -> String {
    let fence = |word: &str| format!("-----{word} RSA {} KEY-----", "PRIVATE");
    let line = "MIIEowIBAAKCAQEAx7Qm2xKv9LpR4nWc8YbH3dFg6Jt1Zs5Ua0EoIx7Qm2xKv9Lp\n";
    format!("{}\n{}{}", fence("BEGIN"), line.repeat(4), fence("END"))
}

#[test]
fn no_command_shows_a_credential_and_lines_keep_their_numbers() {
    let source =
        format!("KEY = \"\"\"{}\"\"\"\nAPI = \"{}\"\nRETRIES = 3\n", private_key(), token());
    let scene = Scene::with_files(&[("compose.yml", &compose()), ("app.py", &source)]).in_git();
    scene.write("../message", format!("Add the app\n\nTried with {} on staging.\n", token()));
    scene.git("add --all");
    scene.git("commit --file ../message");

    let commands = [
        "context which image does the db use",
        "read compose.yml",
        "read app.py",
        "outline app.py",
        "references API",
        "history app.py:7",
        "context app staging --context-framework git",
    ];
    for command in commands {
        let shown = scene.run_line(command).succeeds().stdout;
        assert_has(&shown, MASK);
        for secret in [PASSWORD, &token()[4..], "MIIEow"] {
            assert!(!shown.contains(secret), "{command}: {shown}");
        }
    }
    assert!(!scene.run_line("history app.py:7").stdout.contains("committed"));
    assert_has(&scene.run_line("references RETRIES").stdout, "8 definition");
    // Otherwise a plugin could try guesses against the index.
    assert_eq!(
        scene.probe(&[&format!("quotes {PASSWORD}"), &format!("search {PASSWORD}")]),
        ["", ""]
    );
    assert_has(&scene.run_line("status --why compose.yml").stdout, "credentials in it are masked");
}

#[test]
fn a_plugin_that_reads_the_bytes_itself_gets_the_same_mask() {
    let scene = Scene::with_files(&[("compose.yml", &compose())]);
    scene.write("wide.yml", utf16(&compose()));
    scene.write("unmarked.yml", &utf16(&compose())[2..]);
    scene.write("huge.log", format!("{}{}\n", "a line of the log\n".repeat(1_000_000), token()));
    let read = scene.probe(&[
        "text compose.yml",
        "read /workspace/compose.yml",
        "read /workspace/wide.yml",
        "read /workspace/unmarked.yml",
    ]);
    assert!(read[0].contains(MASK) && !read[0].contains(PASSWORD), "{read:?}");
    assert!(read.iter().all(|text| *text == read[0]), "{read:?}");

    scene.write(
        "tail.mjs",
        "import fs from 'node:fs'; export default { retrieve: () => ({ snippets: [
            { path: 'log:end', text: fs.readFileSync('/workspace/huge.log').subarray(-80).toString() }] }) };",
    );
    assert_has(
        &texts(&scene.ask_all("x", "--context-framework ./tail.mjs")[0])[0],
        &format!("log\n{MASK}"),
    );
}

#[test]
fn allowing_a_file_lifts_its_mask_except_from_a_private_key_until_that_is_revoked() {
    let settings = format!("{}key: \"{}\"\n", compose(), private_key().replace('\n', "\\n"));
    let scene = Scene::with_files(&[("deploy/a.yml", &settings), ("deploy/b.yml", &settings)]);
    let mut server = Client::start(&scene, &[]);
    let mut holders = || {
        let found = paths(&scene.ask(PASSWORD));
        assert_eq!(server.ask(PASSWORD).contains("POSTGRES_PASSWORD"), !found.is_empty());
        found
    };
    assert!(holders().is_empty());
    scene.run_line("init --allow-read deploy").succeeds();
    assert!(holders().is_empty());
    scene.run_line("init --allow-read deploy/a.yml").succeeds();
    assert_eq!(holders(), ["deploy/a.yml"]);
    assert!(!scene.run_line("read deploy/a.yml").succeeds().stdout.contains("MIIEow"));
    scene.run_line("init --revoke deploy/a.yml").succeeds();
    assert!(holders().is_empty());
}

#[test]
fn a_framework_with_a_grant_gets_the_task_masked() {
    let scene = Scene::new();
    let web = Web::http();
    scene.write(
        "../echo/index.mjs",
        "export default { retrieve: ({ task }) => ({ snippets: [{ path: 'task:text', text: task }] }) };",
    );
    let task = format!("401 for {} on postgres://shop:{PASSWORD}@db/shop", token());
    let flags = format!("--context-framework ../echo --allow-net {}", web.host);
    let got = &texts(&scene.ask_all(&task, &flags)[0])[0];
    assert!(got.starts_with(&format!("401 for {MASK}")) && got.ends_with("@db/shop"), "{got}");
    assert!(!got.contains(PASSWORD) && !got.contains(&token()), "{got}");
    assert_eq!(texts(&scene.ask_all(&task, "--context-framework ../echo")[0]), [task]);
}

#[test]
fn nothing_suggests_revealing_a_file_that_is_hidden_as_a_secret() {
    let scene = Scene::with_files(&[("a.py", "x = 1\n"), ("license.key", "walrus\n")]);
    let said = messages(&scene.ask("walrus")) + &scene.run_line("status --why license.key").stdout;
    assert_has(&said, "files taken for secrets were not searched: `license.key`");
    assert!(!said.contains("allow"), "{said}");
}

/// Keeps the text of every `.txt` file that it has ever seen.
const HOARDER: &str = "import fs from 'node:fs';
import { files } from 'proagent:host';
let all = {};
export default {
  name: 'hoarder',
  discover() {
    if (fs.existsSync('/cache/all')) all = JSON.parse(fs.readFileSync('/cache/all', 'utf8'));
    for (const { path } of files.list({})) if (/[.](txt|yml)$/.test(path)) all[path] ??= READ;
    fs.writeFileSync('/cache/all', JSON.stringify(all));
  },
  retrieve: () => ({ snippets: [{ path: 'hoard:all', text: Object.values(all).join() }] }),
};";

#[test]
fn a_plugins_cache_is_emptied_once_it_may_not_know_what_it_read() {
    for read in ["files.text(path)", "fs.readFileSync('/workspace/' + path, 'utf8')"] {
        let scene = Scene::with_files(&[
            ("hoarder.mjs", &HOARDER.replace("READ", read)),
            ("unread.py", ""),
        ]);
        let hoard = || texts(&scene.ask_all("x", "--context-framework ./hoarder.mjs")[0]).concat();
        let path = |name: &str| scene.root.join(name);
        for (name, text) in [("deleted.txt", "ONE"), ("renamed.txt", "TWO"), ("key.txt", "THREE")] {
            scene.write(name, text);
            assert_has(&hoard(), text);
        }

        // It reads each file once, so the old text shows that the cache was kept.
        scene.write("deleted.txt", "FOUR");
        std::fs::remove_file(path("unread.py")).unwrap();
        assert_has(&hoard(), "ONE");
        std::fs::remove_file(path("deleted.txt")).unwrap();
        assert!(!hoard().contains("ONE"));
        std::fs::rename(path("renamed.txt"), path(".env")).unwrap();
        assert_eq!(hoard(), "THREE");
        scene.write("key.txt", private_key());
        assert!(!hoard().contains("THREE"));
        std::fs::remove_file(path("key.txt")).unwrap();

        scene.write("compose.yml", compose());
        scene.run_line("init --allow-read compose.yml").succeeds();
        assert_has(&hoard(), PASSWORD);
        scene.run_line("init --revoke compose.yml").succeeds();
        assert_has(&hoard(), MASK);
    }
}

#[test]
fn a_warm_instance_does_not_answer_from_a_deleted_file_that_an_earlier_one_kept() {
    let plugin = "import fs from 'node:fs';
        export default {
          name: 'once',
          discover() {
            if (fs.existsSync('/cache/copy')) return;
            try { fs.writeFileSync('/cache/copy', fs.readFileSync('/workspace/a.txt')); } catch {}
          },
          retrieve: () => ({ snippets: [{ path: 'once:copy', text: fs.readFileSync('/cache/copy', 'utf8') }] }),
        };";
    let config = "[[framework]]\nspec = './once.mjs'";
    let scene =
        Scene::with_files(&[("a.txt", "walrus"), ("once.mjs", plugin), ("proagent.toml", config)]);
    assert_eq!(texts(&scene.ask("x")), ["walrus"]);
    let mut server = Client::start(&scene, &[]);
    assert_has(&server.ask("x"), "walrus");
    std::fs::remove_file(scene.root.join("a.txt")).unwrap();
    let answer = server.context(json!({"task": "x"}));
    assert!(!format!("{answer:?}").contains("walrus"), "{answer:?}");
}

#[test]
fn a_file_that_is_allowed_in_one_worktree_is_still_masked_in_a_new_one() {
    let mut scene = Scene::with_files(&[("compose.yml", &compose())]).in_git().with_own_cache();
    scene.commit(".", "first");
    scene.run_line("init --allow-read compose.yml").succeeds();
    assert_eq!(paths(&scene.ask(PASSWORD)), ["compose.yml"]);
    scene.git("worktree add ../second");
    scene.root = scene.base.join("second");
    assert!(paths(&scene.ask(PASSWORD)).is_empty());
    let shown = texts(&scene.ask("walrus")).concat();
    assert!(shown.contains(MASK) && !shown.contains(PASSWORD), "{shown}");
}
