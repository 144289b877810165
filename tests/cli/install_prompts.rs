//! `install --on-prompt` and `install --user`.

use serde_json::{Value, json};

use crate::install::changed;
use crate::support::{Scene, assert_has, files_below};

/// Each agent's file for the prompt hook, and the place of the command in it.
const HOOKS: [(&str, &str, &str); 8] = [
    ("claude", ".claude/settings.json", "/hooks/UserPromptSubmit/0/hooks/0"),
    ("codex", ".codex/hooks.json", "/hooks/UserPromptSubmit/0/hooks/0"),
    ("gemini", ".gemini/settings.json", "/hooks/BeforeAgent/0/hooks/0"),
    ("cursor", ".cursor/hooks.json", "/hooks/beforeSubmitPrompt/0"),
    ("copilot", ".github/hooks/proagent-copilot.json", "/hooks/userPromptSubmitted/0"),
    ("vscode", ".github/hooks/proagent-vscode.json", "/hooks/UserPromptSubmit/0"),
    ("opencode", ".opencode/plugins/proagent.js", ""),
    ("pi", ".pi/extensions/proagent.js", ""),
];

#[test]
fn the_hook_is_harmless_without_the_program_and_stays_until_it_is_removed() {
    let scene = Scene::new();
    let before = scene.stored();
    for (agent, file, place) in HOOKS {
        changed(&scene, &format!("install {agent} --on-prompt"));
        if let Ok(settings) = serde_json::from_str::<Value>(&scene.read(file)) {
            let command = settings.pointer(place).unwrap()["command"].as_str().unwrap();
            assert_eq!(command, format!("proagent hook {agent}; exit 0"));
            scene.assert_harmless_without_proagent(command);
        } else {
            assert_has(&scene.read(file), &format!("\"{agent}\""));
        }
        for again in ["", " --on-prompt"] {
            assert_eq!(changed(&scene, &format!("install {agent}{again}")), [""; 0]);
        }
        assert_eq!(changed(&scene, &format!("uninstall {agent} --on-prompt")), [file]);
        assert_eq!(changed(&scene, &format!("install {agent} --on-prompt")), [file]);
        changed(&scene, &format!("uninstall {agent}"));
        assert_eq!(scene.stored(), before, "{agent}");
    }
}

#[test]
fn an_agent_without_such_a_hook_and_a_file_that_is_not_ours_are_refused() {
    let scene = Scene::with_files(&[(".pi/extensions/proagent.js", "// Mine.\n")]);
    let before = scene.stored();
    scene.run_line("install zed --on-prompt").fails_with("zed has no hook");
    scene.run_line("install pi --on-prompt").fails_with("not what proagent wrote");
    assert_eq!(changed(&scene, "uninstall pi"), [""; 0]);
    assert_eq!(scene.stored(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_users_own_settings_are_edited_and_no_project_is_needed() {
    let mut scene = Scene::new();
    scene.root = scene.base.join("home");
    for (agent, files) in [
        ("claude", ".claude.json .claude/settings.json"),
        ("codex", ".codex/config.toml .codex/hooks.json"),
        ("gemini", ".gemini/settings.json"),
        ("cursor", ".cursor/hooks.json .cursor/mcp.json"),
        ("copilot", ".copilot/hooks/proagent-copilot.json .copilot/mcp-config.json"),
        ("vscode", ".config/Code/User/mcp.json .copilot/hooks/proagent-vscode.json"),
        ("opencode", ".config/opencode/opencode.json .config/opencode/plugins/proagent.js"),
        ("pi", ".pi/agent/extensions/proagent.js .pi/agent/mcp.json"),
        ("zed", ".config/zed/settings.json"),
    ] {
        let flag = if agent == "zed" { "" } else { " --on-prompt" };
        changed(&scene, &format!("install {agent} --user{flag}"));
        let mut expected = Vec::from_iter(files.split(' ').map(|file| scene.root.join(file)));
        expected.sort();
        assert_eq!(files_below(&scene.root), expected);
        changed(&scene, &format!("uninstall {agent} --user"));
        assert_eq!(files_below(&scene.root), [] as [std::path::PathBuf; 0]);
    }
}

#[cfg(unix)]
#[test]
fn a_moved_folder_and_a_link_to_dot_files_are_followed() {
    let mut scene = Scene::with_files(&[("../dots/claude.json", r#"{"theme": "dark"}"#)]);
    scene.link("../moved/.claude.json", "../dots/claude.json");
    scene.set("CLAUDE_CONFIG_DIR", scene.base.join("moved"));
    changed(&scene, "install claude --user");
    let settings: Value = serde_json::from_str(&scene.read("../dots/claude.json")).unwrap();
    assert_eq!(settings["theme"], "dark");
    assert_eq!(settings["mcpServers"]["proagent"]["args"], json!(["mcp"]));
    assert!(scene.base.join("moved/.claude.json").is_symlink());
}

#[cfg(unix)]
#[test]
fn uninstalling_keeps_the_folder_that_a_link_leads_to() {
    let scene = Scene::new();
    std::fs::create_dir(scene.root.join("shared")).unwrap();
    scene.link(".cursor", "shared");
    changed(&scene, "install cursor --on-prompt");
    changed(&scene, "uninstall cursor");
    assert!(
        scene.root.join(".cursor").is_dir() && files_below(&scene.root.join("shared")).is_empty()
    );
}

#[test]
fn a_prompt_hook_with_one_event_is_kept_or_removed_and_edcs_hooks_are_kept_apart() {
    let hooks = json!([{"type": "command", "command": "proagent hook claude; exit 0"}]);
    let one_event = json!({"hooks": {"UserPromptSubmit": [{"hooks": hooks}]}}).to_string();
    let scene = crate::support::edc::project();
    let file = ".claude/settings.json";
    let counts_after = |command| {
        changed(&scene, command);
        let text = std::fs::read_to_string(scene.root.join(file)).unwrap_or_default();
        ["hook claude;", "hook claude --forget;"].map(|it| text.matches(it).count())
    };
    scene.write(file, &one_event);
    assert_eq!(counts_after("uninstall claude"), [0, 0]);
    scene.write(file, &one_event);
    assert_eq!(counts_after("install claude --on-prompt"), [3, 0]);
    assert_eq!(counts_after("uninstall claude --on-prompt"), [2, 0]);
    assert_eq!(counts_after("install claude --on-prompt"), [3, 1]);
    assert_eq!(counts_after("install claude --mode advisory"), [1, 1]);
    assert_eq!(counts_after("install claude"), [3, 1]);
    assert_eq!(counts_after("uninstall claude --on-prompt"), [2, 0]);
}
