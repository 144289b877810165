//! A hidden file does not exist for a guest, by any way of asking.

use crate::support::guests::NOT_FOUND;
use crate::support::{Outcome, Scene, assert_has, files_below, paths, texts, wait_until};

/// Asserts that WASI and the services treat each path as missing.
#[track_caller]
pub fn assert_hidden(scene: &Scene, hidden: &[&str]) {
    for path in hidden {
        let commands = ["read", "stat", "lstat", "readlink", "list"]
            .map(|command| format!("{command} /workspace/{path}"));
        assert_eq!(scene.probe(&commands.each_ref().map(String::as_str)), [NOT_FOUND; 5], "{path}");
        assert_eq!(
            scene.probe(&[&format!("text {path}")]),
            [format!("error: cannot read `{path}`: not found")]
        );
    }
}

/// The visible files, having checked that the service and a walk through WASI agree.
#[track_caller]
pub fn visible(scene: &Scene) -> Vec<String> {
    let [listed, walked] = scene.probe(&["files", "walk /workspace"]).try_into().unwrap();
    let mut walked: Vec<&str> = walked.lines().map(|path| &path["/workspace/".len()..]).collect();
    walked.sort();
    assert_eq!(listed.lines().collect::<Vec<_>>(), walked);
    walked.into_iter().map(String::from).collect()
}

#[test]
fn secrets_do_not_exist() {
    let secrets = [
        ".env",
        ".ENV.Local",
        "app/.env.production",
        ".npmrc",
        ".netrc",
        ".pypirc",
        ".ssh/config",
        ".aws/credentials",
        "id_ed25519",
        "tls/server.key",
        ".proagent/notes",
    ];
    let scene =
        Scene::with_files(&[(".env.example", "walrus"), ("app/main.py", "walrus")]).in_git();
    secrets.iter().for_each(|path| scene.write(path, "walrus"));
    scene.commit(".", "tracked-secrets-are-still-secrets");

    assert_eq!(visible(&scene), [".env.example", "app/main.py"]);
    assert_hidden(&scene, &secrets);
    assert_hidden(
        &scene,
        &[".git", ".git/config", "./app/../.env", "app//.env.production", ".Env"],
    );
    assert_eq!(paths(&scene.ask("walrus")), ["app/main.py", ".env.example"]);
}

#[test]
fn a_key_under_an_innocent_name_cannot_be_read() {
    let scene = Scene::with_files(&[("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\nwalrus")]);
    assert_eq!(scene.probe(&["read /workspace/deploy", "search walrus"]), [NOT_FOUND, ""]);
    assert_has(&scene.run_line("status --why deploy").succeeds().stdout, "holds a private key");
}

#[test]
fn nothing_outside_the_project_exists() {
    let scene = Scene::with_files(&[("../outside.txt", "walrus"), ("a/b.txt", "")]);
    assert_hidden(&scene, &["../outside.txt", "a/../../outside.txt", "../project/a/b.txt", ".."]);
    let real = scene.base.join("outside.txt").display().to_string();
    let outcomes =
        scene.probe(&[&format!("read {real}"), &format!("text {real}"), "list /", "files .."]);
    assert!(
        outcomes[..3].iter().all(|outcome| outcome.starts_with("error: "))
            && outcomes[3].is_empty(),
        "{outcomes:?}"
    );
}

#[cfg(unix)]
#[test]
fn links_reveal_nothing() {
    let files = [
        (".env", "walrus"),
        (".ssh/key", "walrus"),
        ("../outside.txt", "walrus"),
        ("log/a", "walrus"),
        (".ignore", "log"),
    ];
    let scene = Scene::with_files(&files);
    let links = [
        ("to-env", ".env"),
        ("to-link", "to-env"),
        ("keys", ".ssh"),
        ("out", "../outside.txt"),
        ("up", ".."),
        ("logs", "log"),
    ];
    links.iter().for_each(|(path, target)| scene.link(path, target));
    scene.link("absolute-env", scene.root.join(".env"));
    scene.link("absolute-out", scene.base.join("outside.txt"));
    scene.link(".env.local", ".ignore");

    assert_eq!(visible(&scene), [".ignore"]);
    assert_hidden(&scene, &links.map(|link| link.0));
    assert_hidden(
        &scene,
        &["absolute-env", "absolute-out", "keys/key", "up/outside.txt", "logs/a", ".env.local"],
    );
}

#[test]
fn a_hard_link_to_a_secret_cannot_be_read() {
    let scene = Scene::with_files(&[(".env", "walrus"), (".ignore", "log")]);
    std::fs::hard_link(scene.root.join(".env"), scene.root.join("hard")).unwrap();
    std::fs::hard_link(scene.root.join(".ignore"), scene.root.join("harmless")).unwrap();
    assert_eq!(
        scene.probe(&["read /workspace/hard", "search walrus", "read /workspace/harmless"]),
        [NOT_FOUND, "", "log"]
    );
}

#[cfg(unix)]
#[test]
fn links_between_visible_files_work() {
    let scene = Scene::with_files(&[("docs/guide.md", "text")]);
    scene.link("a/relative.md", "../docs/guide.md");
    scene.link("a/absolute.md", scene.root.join("docs/guide.md"));
    scene.link("manual", "docs");
    let commands = [
        "read /workspace/a/relative.md",
        "read /workspace/a/absolute.md",
        "text manual/guide.md",
        "readlink /workspace/a/absolute.md",
        "lstat /workspace/a/relative.md",
        "list /workspace/a",
        "files",
    ];
    let expected = [
        "text",
        "text",
        "text",
        "../docs/guide.md",
        "true",
        "absolute.md\nrelative.md",
        "docs/guide.md",
    ];
    assert_eq!(scene.probe(&commands), expected);
}

#[cfg(unix)]
#[test]
fn pipes_and_sockets_are_never_opened() {
    let scene = Scene::with_files(&[("a.txt", "")]).in_git();
    Outcome::of(scene.program("mkfifo").args(["pipe.md", ".gitignore", ".proagentignore"]))
        .succeeds();
    let _socket = std::os::unix::net::UnixListener::bind(scene.root.join("socket")).unwrap();
    scene.link("to-pipe", "pipe.md");
    assert_eq!(visible(&scene), ["a.txt"]);
    assert_hidden(&scene, &["pipe.md", "socket", "to-pipe"]);
}

#[test]
fn a_cache_inside_the_project_is_hidden() {
    let mut scene = Scene::with_files(&[("a.txt", "walrus")]);
    scene.set("PROAGENT_CACHE_DIR", "tmp/cache");
    scene.ask("walrus");
    assert_eq!(visible(&scene), ["a.txt"]);
}

#[test]
fn status_names_the_rule_that_hides_a_path() {
    let files =
        [(".gitignore", "# built\nbuild/\n"), ("build/a.js", ""), (".env", ""), ("src/a.js", "")];
    let scene = Scene::with_files(&files).in_git();
    let why = |path: &str| scene.run(&["status", "--json", "--why", path]).json();
    let rules = ["src/a.js", "build/a.js", "build/gone.js", ".env", "../home", "src/gone.js"]
        .map(|path| why(path)["rule"].clone());
    assert_eq!(
        serde_json::json!(rules),
        serde_json::json!([null, "ignored", "ignored", "secret", "outside", "missing"])
    );
    let expected = format!(
        "`build/a.js` is hidden: `build` is ignored by `build/` in {}:2",
        scene.root.join(".gitignore").display()
    );
    assert_has(&scene.run_line("status --why build/a.js").succeeds().stdout, &expected);
}

#[test]
fn a_folder_of_secrets_is_never_the_root() {
    let scene = Scene::with_files(&[(".aws/sso/token", "walrus")]);
    scene.run_line("context walrus --root .aws/sso").fails_with("a folder of secrets");
}

#[test]
fn copies_of_secrets_are_hidden_and_source_with_such_a_name_is_not() {
    let secrets =
        ["credentials (1).json", ".aws-backup/credentials", ".id_rsa.swp", ".azure/msal.json"];
    let source =
        [".azure/pipelines/ci.yml", "pkg/kubeconfig/load.go", "src/.env.d.ts", "ssh/id_rsa.go"];
    let scene = Scene::new();
    for path in secrets.iter().chain(&source) {
        scene.write(path, "walrus");
    }
    assert_eq!(visible(&scene), source);
    assert_hidden(&scene, &secrets);
    assert_eq!(paths(&scene.ask_all("walrus", "--root pkg/kubeconfig")[0]), ["load.go"]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_is_swapped_for_a_link_during_a_query_shows_nothing_outside() {
    // The module waits for the swap, which it sees in the one file that is read anew each time.
    const WAITER: &str = r#"
        import fs from "node:fs";
        const unlisted = "node_modules/a";
        const attempt = (read) => { try { return String(read()); } catch (error) { return error.code; } };
        export default {
          discover() { fs.readdirSync("listed"); fs.statSync(unlisted); fs.writeFileSync("/cache/waiting", ""); },
          retrieve() {
            while (fs.readFileSync("signal", "utf8") === "");
            const reads = [() => fs.readFileSync("listed/a.txt"), () => fs.readdirSync(unlisted)];
            return { snippets: [{ path: "saw:it", text: reads.map(attempt).join(" ") }] };
          },
        };"#;
    let files = [
        ("waiter.mjs", WAITER),
        ("signal", ""),
        ("listed/a.txt", ""),
        ("node_modules/a/b", ""),
        (".ignore", "node_modules"),
    ];
    let scene = Scene::with_files(&files).with_own_cache();
    scene.write("../outside/a.txt", "private");
    let query =
        scene.command(&["context", "x", "--json", "--context-framework", "./waiter.mjs"]).spawn();
    wait_until(|| files_below(&scene.cache()).iter().any(|file| file.ends_with("waiting")));
    for folder in ["listed", "node_modules/a"] {
        std::fs::remove_dir_all(scene.root.join(folder)).unwrap();
        scene.link(folder, scene.base.join("outside"));
    }
    scene.write("signal", "go");
    let answer = Outcome::from(query.unwrap().wait_with_output().unwrap()).json();
    assert_eq!(texts(&answer[0]), ["ENOENT ENOENT"]);
}

#[test]
fn a_module_can_load_packages_but_not_read_the_caches_beside_them() {
    const READER: &str = r#"
        import fs from "node:fs";
        const shows = (path) => fs.existsSync(`node_modules/${path}/a.json`);
        export default { retrieve: ({ task }) =>
          ({ snippets: [{ path: "saw:it", text: task.split(" ").filter(shows).join(" ") }] }) };"#;
    let folders = ".cache .vite left left/.cache .pnpm/right left/node_modules/.vite";
    let scene = Scene::with_files(&[("reader.mjs", READER), (".gitignore", "node_modules")]);
    for folder in folders.split(' ') {
        scene.write(&format!("node_modules/{folder}/a.json"), "");
    }
    assert_eq!(
        texts(&scene.ask_all(folders, "--context-framework ./reader.mjs")[0]),
        ["left .pnpm/right"]
    );
}
