//! `proagent install` and `uninstall`.

use serde_json::{Value, json};

use crate::support::edc::{MANIFEST, project};
use crate::support::{Scene, assert_has, utf16};

/// Each agent's file, and the key of the servers in it.
const SERVER_FILES: [(&str, &str, &str); 9] = [
    ("claude", ".mcp.json", "mcpServers"),
    ("codex", ".codex/config.toml", "mcp_servers"),
    ("gemini", ".gemini/settings.json", "mcpServers"),
    ("cursor", ".cursor/mcp.json", "mcpServers"),
    ("copilot", ".github/mcp.json", "mcpServers"),
    ("vscode", ".vscode/mcp.json", "servers"),
    ("opencode", "opencode.json", "mcp"),
    ("zed", ".zed/settings.json", "context_servers"),
    ("pi", ".pi/mcp.json", "mcpServers"),
];

pub fn changed(scene: &Scene, line: &str) -> Vec<String> {
    let changes = scene.run_line(&format!("{line} --json")).json()["changes"].clone();
    changes.as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap().into()).collect()
}

#[test]
fn each_agent_gets_a_portable_server_and_loses_it_without_a_trace() {
    let scene = Scene::new();
    let before = scene.stored();
    for (agent, file, key) in SERVER_FILES {
        assert_has(&scene.run(&["install", agent]).succeeds().stdout, "Left for you:");
        let text = scene.read(file);
        let settings: Value =
            serde_json::from_str(&text).or_else(|_| toml_edit::de::from_str(&text)).unwrap();
        let server = &settings[key]["proagent"];
        let command = json!([server["command"], server["args"][0]]);
        assert_eq!(
            if agent == "opencode" { &server["command"] } else { &command },
            &json!(["proagent", "mcp"])
        );
        assert_eq!(changed(&scene, &format!("install {agent}")), [""; 0]);
        assert_eq!(changed(&scene, &format!("uninstall {agent}")), [file]);
        assert_eq!(changed(&scene, &format!("uninstall {agent}")), [""; 0]);
    }
    assert_eq!(scene.stored(), before);
}

#[test]
fn settings_come_back_byte_for_byte() {
    let commented = "{\n\t// ours\n\t\"mcpServers\": {\n\t\t\"b\": {\"command\": \"b\"}, // last\n\t},\n\t\"a\": 1.50,\n}\n";
    let hooks = "{\n  \"hooks\": {\n    \"PreToolUse\": [\n      { \"hooks\": [{ \"command\": \"lint\" }] }\n    ]\n  }\n}";
    let toml =
        "# top\nmodel = 'm' # why\n\n[mcp_servers.b]\ncommand = 'b'\n\n[tui]\nx = 1\n# end\n";
    for (command, file, text) in [
        ("install claude", ".mcp.json", commented),
        ("install claude", ".claude/settings.json", hooks),
        ("install codex", ".codex/hooks.json", "{\n  \"other\": true // why\n}\n"),
        ("install gemini --mode advisory", ".gemini/settings.json", "{\"theme\": \"dark\"}\n"),
        ("install claude", ".mcp.json", r#"{"mcpServers":{"b":{}},"a":1}"#),
        ("install claude", ".mcp.json", "{\n  \"mcpServers\": { \"b\": {} }\n}"),
        ("install codex", ".codex/hooks.json", r#"{"hooks": {"PreToolUse": [{"hooks": []}]}}"#),
        ("install codex", ".codex/config.toml", toml),
        ("install gemini --mode advisory --on-prompt", ".gemini/settings.json", commented),
        ("install claude --on-prompt", ".claude/settings.json", hooks),
        ("install opencode --mode advisory", "opencode.jsonc", commented),
        ("install zed --mode advisory", ".zed/settings.json", commented),
        (
            "install cursor --mode advisory --on-prompt",
            ".cursor/hooks.json",
            r#"{"version": 1, "hooks": {"beforeSubmitPrompt": [{"command": "lint"}]}}"#,
        ),
        ("install codex", ".codex/config.toml", "a.x = 1\nb = 2\na.y = 3\n"),
        ("install codex", ".codex/config.toml", "model = 'm'"),
        ("install codex", ".codex/config.toml", "# only a comment\n"),
        ("install codex", ".codex/config.toml", "mcp_servers = { b = { command = 'b' } }\n"),
        ("install codex", ".codex/config.toml", "mcp_servers.b.command = 'b'\n"),
        ("install claude --mode advisory", "CLAUDE.md", "# Rules\n"),
        ("install claude --mode advisory", "CLAUDE.md", "No final line end"),
        ("install codex --mode advisory", "AGENTS.override.md", "Mine\n"),
        ("install codex --mode advisory", "AGENTS.md", &"Long\n".repeat(9000)),
    ] {
        for saved in [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let scene = project();
            scene.write(file, &saved);
            assert!(changed(&scene, command).contains(&file.into()));
            assert_eq!(changed(&scene, command), [""; 0], "{}", scene.read(file));
            let installed = scene.read(file);
            assert!(installed.find("proagent").is_some_and(|at| at < 32 * 1024));
            assert!(!saved.contains('\r') || !installed.replace("\r\n", "").contains('\n'));
            changed(&scene, &format!("uninstall {}", command.split(' ').nth(1).unwrap()));
            assert_eq!(scene.read(file), saved, "{installed}");
        }
    }
}

#[test]
fn comments_stay_where_they_were_whatever_is_added_meanwhile() {
    let scene = project();
    scene.write(".mcp.json", r#"{"mcpServers": {"db": {} /* one */}}"#);
    scene.write(".claude/settings.json", "{\n  \"hooks\": {} // two\n}");
    scene.write(".codex/config.toml", "# three\r\n# four\n");
    for agent in ["claude", "codex"] {
        changed(&scene, &format!("install {agent}"));
    }
    let added = "\n[mcp_servers.proagent.env]\nA = '1'\n# five\n[other]\n";
    scene.write(".codex/config.toml", scene.read(".codex/config.toml") + added);
    for agent in ["claude", "codex"] {
        changed(&scene, &format!("uninstall {agent}"));
    }
    assert_has(&scene.read(".mcp.json"), "/* one */");
    assert_has(&scene.read(".claude/settings.json"), "// two");
    assert_eq!(scene.read(".codex/config.toml"), "# three\r\n# four\n# five\n[other]\n");
}

#[test]
fn utf16_becomes_what_the_agent_can_read_and_an_adjusted_entry_stays() {
    let scene = Scene::new();
    scene.write(".mcp.json", utf16(r#"{"größe": 1}"#));
    assert_has(&scene.run_line("install claude").succeeds().stdout, "UTF-8");
    scene.set_json(".mcp.json", "/mcpServers/proagent/args", json!(["mcp", "--timeout", "60"]));
    assert_eq!(changed(&scene, "install claude"), [""; 0]);
    assert_has(&scene.read(".mcp.json"), "größe");
}

#[test]
fn a_file_that_cannot_be_understood_stops_everything() {
    for (agent, file, text, cause) in [
        ("claude", ".claude/settings.json", "{\n\"hooks\": {\n\"a\" 1", "line 3"),
        ("claude", ".claude/settings.json", r#"{"hooks": {"PreToolUse": {}}}"#, "not a list"),
        ("claude", ".mcp.json", r#"{"mcpServers": []}"#, "not an object"),
        ("claude", ".mcp.json", "[]", "not an object"),
        ("claude", ".mcp.json", &"[".repeat(100_000), "line 1"),
        ("codex", ".codex/config.toml", "a = 1\n[b", "line 2"),
    ] {
        let scene = project();
        scene.write(file, text);
        let before = scene.stored();
        assert_has(&scene.run(&["install", agent]).fails_with(cause).stderr, file);
        assert_eq!(scene.stored(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_project() {
    let scene = project();
    scene.link("CLAUDE.md", "AGENTS.md");
    changed(&scene, "install claude --mode advisory");
    assert!(scene.root.join("CLAUDE.md").is_symlink());
    assert_has(&scene.read("AGENTS.md"), "@edc-context/index.md");
    scene.link(".gemini", "../home");
    scene.run_line("install gemini --mode advisory").fails_with("out of the project");
    scene.link(".codex/config.toml", "../.git/config");
    scene.run_line("install codex").fails_with("is a link");
}

#[test]
fn the_mode_decides_between_hooks_and_a_pointer() {
    let scene = project();
    assert_eq!(changed(&scene, "install claude"), [".mcp.json", ".claude/settings.json"]);
    assert_eq!(
        changed(&scene, "install claude --mode advisory"),
        [".claude/settings.json", "CLAUDE.md"]
    );
    assert!(!scene.root.join(".claude").exists());
    assert_has(&scene.read("CLAUDE.md"), "@AGENTS.md\n@edc-context/index.md");

    scene.set_json(MANIFEST, "/policy/defaultMode", json!("advisory"));
    scene.write("EDC_AGENTS.md", "");
    assert_eq!(changed(&scene, "install codex"), [".codex/config.toml", "AGENTS.md"]);
    assert_has(&scene.read("AGENTS.md"), "read `EDC_AGENTS.md` and `edc-context/index.md`");
    assert_eq!(changed(&scene, "install codex --mode inject"), [".codex/hooks.json", "AGENTS.md"]);
    assert_eq!(scene.read("AGENTS.md"), "Entry text\n");

    // A colleague may lack the program.
    let hooks: Value = serde_json::from_str(&scene.read(".codex/hooks.json")).unwrap();
    let command = hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    assert!(command.starts_with("proagent hook codex --mode inject"));
    scene.assert_harmless_without_proagent(command);
}

#[test]
fn docs_in_a_folder_of_a_larger_repository_are_installed_there() {
    let mut scene = project();
    std::fs::rename(scene.root.join(".git"), scene.base.join("old")).unwrap();
    scene.git("init ..");
    scene.root.push("api");
    assert_eq!(changed(&scene, "install claude"), [".mcp.json", ".claude/settings.json"]);
    assert_has(&scene.read("../.claude/settings.json"), "proagent hook claude");
}

#[test]
fn what_cannot_be_done_fails_loudly_and_writes_nothing() {
    let scene = project();
    std::fs::remove_file(scene.root.join("AGENTS.md")).unwrap();
    let before = scene.stored();
    for (line, agent) in [
        ("install gemini", "gemini"),
        ("install cursor --mode inject", "cursor"),
        ("install pi --on-prompt", "pi"),
    ] {
        let outcome = scene.run_line(line);
        let refusal = format!("edc: {agent}/inject not yet implemented\n");
        assert_eq!(
            (outcome.status, outcome.stdout, outcome.stderr),
            (Some(2), String::new(), refusal)
        );
    }
    scene.run_line("install cursor --mode advisory").fails_with("`AGENTS.md`");
    assert_eq!(scene.stored(), before);
    Scene::new().run_line("install claude --mode inject").fails_with("manifest.json` is missing");
}

#[test]
fn installs_that_run_at_once_keep_each_others_work() {
    let agents = ["codex", "cursor", "copilot", "vscode", "opencode", "zed", "pi"];
    for _ in 0..5 {
        let scene = project();
        let start =
            |agent| scene.command(&["install", agent, "--mode", "advisory"]).spawn().unwrap();
        for running in agents.map(start) {
            assert!(running.wait_with_output().unwrap().status.success());
        }
        let text = scene.read("AGENTS.md");
        assert_eq!((text.matches(": begin").count(), text.matches("Entry text").count()), (7, 1));
        assert!(!scene.git("status --short").contains("lock"));
    }
}

#[test]
fn the_first_releases_hooks_are_mended_or_removed() {
    for command in ["install claude", "uninstall claude"] {
        let scene = project();
        let hooks = json!([{"type": "command", "command": "proagent hook claude || exit 0", "timeout": 10}]);
        let old = json!({"hooks": {"SessionStart": [{"hooks": hooks}], "PreToolUse": [{"hooks": hooks}]}, "a": 1});
        scene.write(".claude/settings.json", format!("{old:#}"));
        changed(&scene, command);
        let text = scene.read(".claude/settings.json");
        let expected = if command.starts_with("install") { 2 } else { 0 };
        let counts =
            ["proagent", "\"proagent hook claude; exit 0\""].map(|it| text.matches(it).count());
        assert_eq!(counts, [expected; 2], "{text}");
    }
}

#[test]
fn a_file_that_git_would_not_commit_gets_a_warning() {
    let scene =
        Scene::with_files(&[(".gitignore", ".vscode/\n"), (".ignore", ".github/\n")]).in_git();
    let warnings =
        || scene.run_line("install vscode --on-prompt --json").json()["warnings"].clone();
    assert_eq!(warnings().as_array().unwrap().len(), 1);
    assert_has(&scene.run_line("install vscode").stderr, "git ignores `.vscode/mcp.json`");
    scene.git("add -f .vscode/mcp.json");
    assert_eq!(warnings(), Value::Null);
}

#[test]
fn a_proagent_that_only_npx_or_uvx_can_find_is_warned_of() {
    let mut scene = Scene::with_files(&[("../uv/pyvenv.cfg", "")]);
    let cases = [("node_modules/.bin", true), ("uv/bin", true), ("usr/bin", false)];
    for (folder, is_temporary) in cases {
        scene.write(&format!("../{folder}/proagent{}", std::env::consts::EXE_SUFFIX), "");
        scene.set("PATH", scene.base.join(folder));
        let told = scene.run_line("install claude").succeeds().stderr;
        assert_eq!(told.contains("only through npx"), is_temporary, "{folder}: {told}");
    }
    scene.set("PATH", scene.base.join("uv"));
    assert_has(&scene.run_line("install claude").stderr, "is not on your PATH");
}

#[test]
fn a_file_with_a_stray_byte_is_refused_and_left_as_it_is() {
    let stray = |text: String| text.bytes().map(|it| if it == b'~' { 0x92 } else { it }).collect();
    for (agent, file, text) in [
        ("claude", "CLAUDE.md", "# Café\nIt isn~t open.\n"),
        ("claude", ".mcp.json", "{\"a\": \"café\",\n\"b\": \"isn~t\"}\n"),
        ("codex", ".codex/config.toml", "# Café\n# isn~t\n"),
    ] {
        let scene = project();
        let install = format!("install {agent} --mode advisory");
        scene.write(file, text);
        changed(&scene, &install);
        let (bare, installed): (Vec<u8>, Vec<u8>) = (stray(text.into()), stray(scene.read(file)));
        for (command, bytes) in [(format!("uninstall {agent}"), installed), (install, bare)] {
            scene.write(file, bytes);
            let before = scene.stored();
            let told = scene.run_line(&command).fails_with("UTF-8").stderr;
            assert!(told.contains(file.rsplit('/').next().unwrap()) && told.contains("line 2"));
            assert_eq!(scene.stored(), before);
        }
    }
}

#[test]
fn codex_passes_on_the_proxy_unless_the_user_has_cut_its_list_down() {
    let scene = Scene::new();
    let passed = || {
        changed(&scene, "install codex");
        assert_eq!(changed(&scene, "install codex"), [""; 0]);
        let settings: Value = toml_edit::de::from_str(&scene.read(".codex/config.toml")).unwrap();
        let list = settings["mcp_servers"]["proagent"]["env_vars"].clone();
        serde_json::from_value::<std::collections::BTreeSet<String>>(list).unwrap()
    };
    let all = passed();
    for name in ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "SSH_AUTH_SOCK", "DOCKER_CONFIG"] {
        assert!(all.contains(name), "{name}");
    }
    let with_only = |starts: &[&str]| {
        let names = all.iter().filter(|name| starts.iter().any(|it| name.starts_with(it)));
        let list = json!(Vec::from_iter(names));
        scene.write(".codex/config.toml", format!("[mcp_servers.proagent]\nenv_vars = {list}\n"));
        passed()
    };
    assert_eq!(with_only(&["PROAGENT", "XDG"]), all);
    assert_eq!(with_only(&["XDG"]).len(), 3);
}
