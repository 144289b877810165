//! Edits to agents' own files.

use std::fs;

use proagent::parsers::Agent;
use proagent::parsers::settings::{Edits, File, SettingsPath, json, markdown, toml};
use proagent_base::error::Result;
use serde_json::json;

use crate::{Check, Scratch};

pub const JSON: Check = Check {
    run: json_settings,
    seeds: &[
        r#"{"mcpServers": {"a": {"command": "b"}}, "hooks": {"PreToolUse": [{"hooks": [1]}]}}"#,
        "\u{feff}// Top\r\n{\r\n\t\"a\": [1, 2,], /* b */\r\n\t\"hooks\": {\"Stop\": []}, // c\r\n}\r\n",
        r#"{
  "mcpServers": {"proagent": {}},
  "hooks": {"SessionStart": [{"hooks": [{"command": "proagent hook old"}, {"command": "x"}]}]}
}"#,
    ],
};

pub const TOML: Check = Check {
    run: toml_settings,
    seeds: &[
        "# Top\nmodel = 'a'\n\n[mcp_servers.b]\ncommand = \"c\" # d\n",
        "mcp_servers = { a = { command = 'b' } }\r\n[c]",
        "mcp_servers.a.command = 'b'\n[[c]]\nd = 1",
        "[mcp_servers.proagent]\na = [\n1]\n\n[b]\n  [mcp_servers.proagent.env]\nc.d = 1 # e\n",
    ],
};

pub const MARKDOWN: Check = Check {
    run: markdown_instructions,
    seeds: &[
        "a stray NUL in a long enough line\n\0",
        "# Rules\r\n\r\nBe brief.\r\n",
        "a\n\n<!-- proagent claude: begin -->\nold\n<!-- proagent claude: end -->\nb",
    ],
};

fn json_settings(data: &[u8]) {
    let entry = json!({"command": "proagent", "args": ["mcp"]});
    install_and_uninstall(data, |file, is_wanted| {
        json::set_server(file, "mcpServers", "proagent", is_wanted.then_some(&entry))?;
        let hooks = ["SessionStart", "PreToolUse"]
            .map(|event| json::HookEntry::grouped(event, Some("Edit"), "proagent hook claude"));
        json::set_hooks(file, &hooks, is_wanted, "the hooks")
    });
}

fn toml_settings(data: &[u8]) {
    install_and_uninstall(data, |file, is_wanted| {
        toml::set_server(file, "proagent", is_wanted.then_some(&["mcp"]))
    });
}

fn markdown_instructions(data: &[u8]) {
    install_and_uninstall(data, |file, is_wanted| {
        markdown::set_block(file, Agent::Claude, is_wanted.then(|| "Read the index.".into()))
    });
}

/// A file that takes our entries stays valid, and doing either step twice changes nothing more.
/// Installing keeps all of the user's text, and uninstalling leaves none of ours.
fn install_and_uninstall(data: &[u8], set: impl Fn(&mut File, bool) -> Result<()>) {
    const NAME: &str = "settings";
    let scratch = Scratch::with_file(NAME, data);
    let apply = |is_wanted| -> Result<String> {
        let mut edits = Edits::default();
        edits.edit(SettingsPath::in_project(&scratch.root, NAME), true, |file| {
            set(file, is_wanted)
        })?;
        edits.save()?;
        let bytes = fs::read(scratch.root.join(NAME)).unwrap_or_default();
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    let Ok(installed) = apply(true) else { return };
    assert_eq!(apply(true).unwrap(), installed);

    // What follows needs a file that is not recoded, and that had nothing of ours.
    let original = str::from_utf8(data).ok().filter(|it| !it.contains(['\0', '\\']));
    let Some(original) = original.filter(|text| !text.contains("proagent")) else {
        if apply(false).is_ok() {
            apply(true).unwrap();
        }
        return;
    };
    assert!(installed.contains("proagent") && is_within(original, &installed), "{installed}");
    let uninstalled = apply(false).unwrap();
    assert!(!uninstalled.contains("proagent"), "{uninstalled}");
    assert_eq!(apply(false).unwrap(), uninstalled);
    // Our containers go once they are empty, even if the user wrote them.
    let words = |text: &str| {
        let text = ["mcpServers", "hooks", "SessionStart", "PreToolUse"]
            .iter()
            .fold(text.to_owned(), |text, key| text.replace(key, ""));
        text.replace(|c: char| !c.is_alphanumeric(), "")
    };
    assert_eq!(words(&uninstalled), words(original), "{uninstalled}");
}

/// Whether all of `part` but its white space is in `whole`, in order.
fn is_within(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().filter(|c| !c.is_whitespace()).all(|c| rest.any(|it| it == c))
}
