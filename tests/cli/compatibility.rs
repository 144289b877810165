//! What a release stored opens whole, and a component for a released interface answers.
//!
//! The files in `tests/fixtures/v0.*` are as those releases wrote them, so never regenerate one. Only
//! what depends on the run, such as a path or the hash of a test's plugin, is a word in angle brackets.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::install::changed;
use crate::support::guests::{PROBE, bytes};
use crate::support::web::Web;
use crate::support::{Scene, assert_has, codes, files_below, texts};

/// What one release stored, laid out in a scene.
struct Release {
    folder: PathBuf,
    scene: Scene,
    /// Each word that stands in the fixtures for something of this run, and that thing.
    placeholders: Vec<(&'static str, String)>,
}

impl Release {
    fn unpack(version: &str, scene: Scene, mut placeholders: Vec<(&'static str, String)>) -> Self {
        placeholders.push(("<base>", scene.base.to_str().unwrap().into()));
        let release = Self { folder: fixtures().join(version), scene, placeholders };
        for file in files_below(&release.folder.join("project")) {
            let name = file.strip_prefix(&release.folder).unwrap().to_str().unwrap();
            // The fixtures' own repository would ignore, or obey, names with a dot.
            release.scene.write(&format!("../{}", name.replace("dot-", ".")), release.text(name));
        }
        // The name of the file is part of the format.
        let root = release.scene.root.to_str().unwrap();
        let key = Sha256::digest([&(root.len() as u64).to_le_bytes(), root.as_bytes()].concat());
        let name = format!("../state/approvals/{}.json", hex::encode(&key[..16]));
        release.scene.write(&name, release.text("approvals.json"));
        release
    }

    fn text(&self, name: &str) -> String {
        let text = fs::read_to_string(self.folder.join(name)).unwrap();
        self.placeholders.iter().fold(text, |text, (word, value)| text.replace(word, value))
    }

    /// The status, which must show every value of the session and the approvals.
    fn status(&self) -> Value {
        let status = self.scene.run_line("status --json").json();
        let object =
            |name| serde_json::from_str::<serde_json::Map<_, _>>(&self.text(name)).unwrap();
        for (key, value) in object("project/dot-proagent/session.json") {
            assert_eq!(status[&key], value, "{key}");
        }
        for (key, value) in object("approvals.json") {
            if key != "version" && key != "root" {
                assert_eq!(status["approvals"][&key], value, "{key}");
            }
        }
        status
    }

    fn ask(&self, framework: &str, task: &str) -> Vec<String> {
        let flags = format!("--strict --context-framework {framework}");
        texts(&self.scene.ask_all(task, &flags)[0])
    }

    /// Adds a framework, which must keep all that `proagent.toml` and the session held.
    fn assert_an_edit_keeps_everything(&self) {
        self.scene.run_line("init --context-framework edc").succeeds();
        let added = "\n[[framework]]\nname = \"edc\"\nspec = \"edc\"\n";
        let config = self.scene.read("proagent.toml");
        assert_has(&config, added);
        assert_eq!(config.replace(added, ""), self.text("project/proagent.toml"));

        let stored: Value = self.text("project/dot-proagent/session.json").parse().unwrap();
        let mut session: Value = self.scene.read(".proagent/session.json").parse().unwrap();
        assert_eq!(
            session["contextSources"].as_array_mut().unwrap().pop().unwrap()["value"],
            "edc"
        );
        session["updatedAt"] = stored["updatedAt"].clone();
        assert_eq!(session, stored);
    }
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// A component for version `1.0` or `1.1` of the interface, which answers with its task.
fn echo(version: &str) -> Vec<u8> {
    let read = |name: &str| fs::read_to_string(fixtures().join("components").join(name)).unwrap();
    let text = read("echo.wat").replace("{imports}", &read(&format!("imports-{version}.wat")));
    wat::parse_str(text.replace("{version}", &format!("{version}.0"))).unwrap()
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The name, the spec, the pin and the diagnostics of each entry in one of the status's lists.
fn entries(list: &Value) -> Value {
    let entry = |it: &Value| {
        let pin = if it["commit"].is_null() { &it["sha256"] } else { &it["commit"] };
        json!([it["name"], it["module"], pin, codes(it)])
    };
    list.as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn a_component_for_each_released_interface_answers() {
    for version in ["1.0", "1.1"] {
        let scene = Scene::new();
        scene.write("a.wasm", echo(version));
        let answer = scene.ask_all("walrus", "--strict --context-framework a.wasm").remove(0);
        assert_eq!(answer["framework"], "echo", "{version}");
        assert_eq!(texts(&answer), ["walrus"], "{version}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "the stored files hold Unix paths")]
fn the_frameworks_settings_git_pin_session_and_approvals_of_0_1_open_whole() {
    let script = "import { settings } from 'proagent:host';\n\
        export default { retrieve: () => ({ snippets: [{ path: 'a:b', text: JSON.stringify(settings) }] }) };";
    let scene = Scene::with_files(&[
        ("docs/adapter.mjs", script),
        (".ignore", "build\n"),
        ("build/api.md", "generated"),
        ("../wiki/oncall.md", "page the owner"),
    ]);
    scene.write("../probe.wasm", bytes(PROBE));
    scene.write("../plugins/history/plugin.wasm", echo("1.0"));
    scene.git("init --initial-branch=main ../plugins");
    let commit = scene.commit("../plugins", "pinned");
    scene.write("../plugins/history/plugin.wasm", "the branch has moved");
    scene.commit("../plugins", "later");
    let url = format!("file://{}/plugins#main:history", scene.base.display());
    let pin = vec![("<commit>", commit.clone()), ("<sha256>", sha256(&echo("1.0")))];
    let release = Release::unpack("v0.1", scene.with_own_cache(), pin);

    assert_eq!(
        entries(&release.status()["frameworks"]),
        json!([
            ["probe", "../probe.wasm", null, []],
            ["external-git", url, commit, []],
            ["script", "./docs/adapter.mjs", null, []],
        ])
    );
    assert_eq!(
        release.ask("probe", "read build/api.md\nread /context/wiki/oncall.md"),
        ["generated", "page the owner"]
    );
    assert_eq!(release.ask("external-git", "walrus"), ["walrus"]);
    assert_eq!(release.ask("script", "x"), [r#"{"size":7}"#]);
    release.assert_an_edit_keeps_everything();
}

#[test]
#[cfg_attr(windows, ignore = "the stored files hold Unix paths")]
fn the_language_grant_download_pins_session_and_approvals_of_0_2_open_whole() {
    // One server is both the web server and the registry of the pinned plugin.
    let downloads = Web::http();
    downloads.set_body(echo("1.1"));
    let hash = sha256(&echo("1.1"));
    let wiki = Web::with_body("Promote the replica.");
    let mut scene = Scene::with_files(&[
        ("docs/failover.md", ""),
        ("docs/jobs.lua", "function retry(job)\n  return job\nend\n"),
    ]);
    scene.write("tools/probe.wasm", bytes(PROBE));
    scene.write("tools/lua.wasm", bytes(Path::new(PROBE).with_file_name("lua.wasm")));
    scene.set("WIKI_TOKEN", "t0ken");
    let placeholders = vec![
        ("<downloads>", downloads.host.clone()),
        ("<wiki>", wiki.host.clone()),
        ("<sha256>", hash.clone()),
    ];
    let release = Release::unpack("v0.2", scene.with_own_cache(), placeholders);

    let status = release.status();
    assert_eq!(
        entries(&status["frameworks"]),
        json!([
            ["probe", "./tools/probe.wasm", null, []],
            ["runbooks", format!("http://{}/runbooks.wasm", downloads.host), hash, []],
            ["runbooks-2", format!("oci://{}/team/runbooks:1", downloads.host), hash, []],
            ["wiki", "./tools/wiki", null, []],
        ])
    );
    assert_eq!(entries(&status["languages"]), json!([["lua", "./tools/lua.wasm", null, []]]));
    assert_has(&release.ask("probe", "outlines docs/jobs.lua")[0], "1..=3 function retry");
    assert_eq!(release.ask("runbooks", "walrus"), ["walrus"]);
    assert_eq!(release.ask("runbooks-2", "walrus"), ["walrus"]);
    // The grant is bound to this script's code, and shares one of the two files in `docs`.
    let page = format!("http://{}/page", wiki.host);
    assert_eq!(release.ask("wiki", &page), ["Promote the replica. failover.md"]);
    assert_has(&wiki.everything(), "authorization: Bearer t0ken");
    release.assert_an_edit_keeps_everything();
}

#[test]
#[cfg_attr(windows, ignore = "the stored files hold Unix paths")]
fn what_install_wrote_is_known_and_removed() {
    for (version, agent, files) in [
        ("v0.1", "cursor", &[".cursor/mcp.json"][..]),
        ("v0.2", "claude", &[".mcp.json", ".claude/settings.json"]),
        ("v0.2", "copilot", &[".github/mcp.json", ".github/hooks/proagent-copilot.json"]),
    ] {
        let scene =
            Release::unpack(version, Scene::new(), vec![("<wiki>", "localhost".into())]).scene;
        // Its plugins are not there.
        fs::write(scene.root.join("proagent.toml"), "").unwrap();
        let server = scene.read(files[0]);
        let entry = |text: &str| text.parse::<Value>().unwrap()["mcpServers"].clone();
        scene.run(&["install", agent]).succeeds();
        assert_eq!(entry(&scene.read(files[0])), entry(&server));

        let mut removed = changed(&scene, &format!("uninstall {agent}"));
        removed.dedup();
        assert_eq!(removed, files);
        assert!(files.iter().all(|file| !scene.root.join(file).exists()), "{agent}");
    }
}
