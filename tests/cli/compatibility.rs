//! What each release made still works. Never regenerate a folder of `tests/fixtures`: a failure here
//! is a broken promise.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::mcp::Client;
use crate::support::web::Web;
use crate::support::{Scene, assert_has, files_below};

/// The keys whose values are not promised, so that only their types are compared.
const FREE: &str = "additionalContext bytes change description files fuel memoryBytes message \
                    nextSteps reason removedBytes seconds shown systemMessage";

/// What one release made, laid out in a scene.
struct Release {
    folder: PathBuf,
    scene: Scene,
    /// Each word that stands in the fixtures for something of this run, and that thing.
    placeholders: Vec<(&'static str, String)>,
}

impl Release {
    fn new(version: &str, mut placeholders: Vec<(&'static str, String)>) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(version);
        let scene = Scene::new().with_own_cache();
        placeholders.push(("<base>", scene.base.to_str().unwrap().into()));
        Self { folder, scene, placeholders }
    }

    fn fixture(&self, name: &str) -> Vec<u8> {
        let fill_in = |text: String| {
            self.placeholders
                .iter()
                .fold(text, |text, (word, value)| text.replace(word, value))
                .into()
        };
        let bytes = fs::read(self.folder.join(name)).unwrap();
        String::from_utf8(bytes).map_or_else(|binary| binary.into_bytes(), fill_in)
    }

    /// Writes the project, what lies beside it, and the approvals.
    fn unpack(&mut self) {
        for file in files_below(&self.folder.join("tree")) {
            let name = file.strip_prefix(&self.folder).unwrap().to_str().unwrap();
            // The fixtures' own repository would ignore, or obey, names with a dot.
            self.scene
                .write(&name.replacen("tree", "..", 1).replace("dot-", "."), self.fixture(name));
        }
        for date in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
            self.scene.set(date, "2026-01-02T03:04:05Z");
        }
        // `proagent.toml` holds this scene's path, which would change the commit.
        self.scene.git("init --initial-branch=main");
        self.scene.git("add docs");
        self.scene.git("commit -m failover");

        // The name of the file is part of the format.
        let root = self.scene.root.to_str().unwrap();
        let key = Sha256::digest([&(root.len() as u64).to_le_bytes(), root.as_bytes()].concat());
        let name = format!("../state/approvals/{}.json", hex::encode(&key[..16]));
        self.scene.write(&name, self.fixture("approvals.json"));
    }

    fn assert_outputs_agree(&self) {
        let steps: Vec<Value> = serde_json::from_slice(&self.fixture("outputs.json")).unwrap();
        for step in steps {
            let arguments: Vec<&str> =
                step["run"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
            let outcome = self.scene.run_with_input(&arguments, step["input"].to_string());
            let now = json!({"status": outcome.status, "output": serde_json::from_str::<Value>(&outcome.stdout).ok()});
            assert!(agrees(&now, &step["gives"]), "{arguments:?} gave {now:#}\n{}", outcome.stderr);
        }
    }

    fn assert_tools_agree(&self) {
        let now =
            Client::start(&self.scene, &[]).request("tools/list", json!({}))["result"].clone();
        assert!(
            agrees(&now, &serde_json::from_slice(&self.fixture("tools.json")).unwrap()),
            "{now:#}"
        );
    }
}

/// Objects may gain keys, and a list of named things may gain entries.
fn agrees(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().all(|(key, then)| {
            let is_free = |now| {
                FREE.split(' ').any(|free| free == key)
                    && std::mem::discriminant(now) == std::mem::discriminant(then)
            };
            now.get(key).is_some_and(|now| agrees(now, then) || is_free(now))
        }),
        (Value::Array(now), Value::Array(then))
            if then.first().is_some_and(|it| it["name"].is_string()) =>
        {
            then.iter().all(|then| now.iter().any(|now| agrees(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| agrees(now, then))
        }
        _ => now == then,
    }
}

#[test]
#[cfg_attr(windows, ignore = "the stored files hold Unix paths")]
fn plugins_and_stored_files_of_0_1_load_and_every_output_keeps_its_shape() {
    let mut release = Release::new("v0.1", Vec::new());
    release.unpack();
    release.scene.git("init --initial-branch=main ../plugins");
    release.scene.commit("../plugins", "first");
    release.assert_outputs_agree();
}

#[test]
fn the_mcp_tools_of_0_1_keep_their_arguments() {
    Release::new("v0.1", Vec::new()).assert_tools_agree();
}

#[test]
#[cfg_attr(windows, ignore = "the stored files hold Unix paths")]
fn the_plugins_language_grants_pins_tools_and_outputs_of_0_2_keep_working() {
    // One server is both the web server and the registry of the pinned plugin.
    let (downloads, wiki) = (Web::http(), Web::with_body("Promote the replica."));
    let hosts = vec![("<downloads>", downloads.host.clone()), ("<wiki>", wiki.host.clone())];
    let mut release = Release::new("v0.2", hosts);
    downloads.set_body(release.fixture("runbooks.wasm"));
    release.scene.set("WIKI_TOKEN", "t0ken");
    release.unpack();
    release.assert_tools_agree();
    release.assert_outputs_agree();
    assert_has(&wiki.everything(), "authorization: Bearer t0ken");
}

#[test]
fn the_comparison_notices_a_lost_key_a_new_type_and_a_changed_value() {
    let then = json!({"code": "trap", "message": "a", "lines": [1, 2]});
    assert!(agrees(&json!({"code": "trap", "message": "b", "lines": [1, 2], "new": 1}), &then));
    for (key, value) in [
        ("code", json!("crash")),
        ("message", json!(1)),
        ("lines", json!([1])),
        ("lines", Value::Null),
    ] {
        let mut now = then.clone();
        now[key] = value;
        assert!(!agrees(&now, &then), "{now}");
    }
}
