//! What `install` writes for servers, and says of those that an agent starts with `npx`.

use serde_json::{Value, json};

use crate::support::{Scene, assert_has};

const TOKEN: &str = "q7Zk4Rw9xT2mB8vLc5Yh3NdG6p";

fn servers(scene: &Scene, file: &str) -> Value {
    serde_json::from_str::<Value>(&scene.read(file)).unwrap()["mcpServers"].take()
}

#[test]
fn every_agent_gets_an_entry_that_uninstall_takes_back() {
    let scene = Scene::with_workshop(&[]);
    let before = scene.stored();
    for agent in
        ["claude", "codex", "gemini", "cursor", "copilot", "vscode", "opencode", "zed", "pi"]
    {
        let installed = scene.run(&["install", agent, "--json"]).json();
        assert_eq!(installed["changes"][1]["change"], "added the MCP server `workshop`");
        let text = scene.read(installed["changes"][1]["file"].as_str().unwrap());
        assert_has(&String::from_iter(text.split_whitespace()), r#""mcp","--server","workshop"]"#);
        assert_eq!(scene.run(&["install", agent, "--json"]).json()["changes"], json!([]));
        scene.run(&["uninstall", agent]).succeeds();
        assert_eq!(scene.stored(), before, "{agent}");
    }
}

#[test]
fn a_token_is_passed_only_to_its_own_server() {
    let scene =
        Scene::with_workshop(&["--allow-net", "wiki.test", "--net-header", "Key: ${WIKI_KEY}"]);
    scene.run_line("install gemini").succeeds();
    let entries = servers(&scene, ".gemini/settings.json");
    assert_eq!(entries["workshop"]["env"], json!({"WIKI_KEY": "${WIKI_KEY}"}));
    assert_eq!(entries["proagent"].get("env"), None);
}

#[test]
fn another_entry_of_that_name_stays_and_ours_goes_with_its_server() {
    let scene = Scene::with_workshop(&[]);
    let theirs = json!({"command": "workshop", "env": {"A": "b"}});
    scene.write(".mcp.json", json!({"mcpServers": {"workshop": theirs}}).to_string());
    scene.run_line("install claude").succeeds();
    assert_eq!(servers(&scene, ".mcp.json")["proagent-workshop"]["args"][2], "workshop");

    scene.run_line("plugin remove workshop").succeeds();
    scene.run_line("install claude").succeeds();
    let entries = servers(&scene, ".mcp.json");
    assert_eq!((&entries["workshop"], entries.get("proagent-workshop")), (&theirs, None));
}

#[test]
fn a_package_under_npx_gets_its_command_without_its_token() {
    let scene = Scene::new();
    let entry =
        json!({"command": "npx", "args": ["-y", "wiki-mcp@2"], "env": {"WIKI_TOKEN": TOKEN}});
    scene.write("../home/.claude.json", json!({"mcpServers": {"wiki": entry}}).to_string());
    let toml = format!(
        "[mcp_servers.wiki]\ncommand = 'npx'\nargs = ['wiki-mcp@2']\nenv.WIKI_TOKEN = '{TOKEN}'\n"
    );
    scene.write(".codex/config.toml", toml);
    for agent in ["claude", "codex"] {
        let shown = scene.run(&["install", agent]).succeeds();
        let command = "init --context-framework npm:wiki-mcp@2 --name wiki --env WIKI_TOKEN=proagent-placeholder\n";
        assert_has(&shown.stdout, command);
        assert!(!format!("{shown:?}").contains(TOKEN));
    }
}
