//! `proagent.toml` and the session.

use proagent::parsers::{Config, Configured, Pin, Section, Session, SourceKind};
use serde_json::Value;

use crate::{Check, Scratch};

pub const CONFIG: Check = Check {
    run: config,
    seeds: &[
        "version = 1\n\n# One\n[[framework]]\nname = 'a'\nspec = \"git\" # why\n\
         [framework.settings]\nx.y = [1, 2.5, 1979-05-27]\n\n# Two\n\n[[framework]]\nspec = 'b'\n# End",
        "framework = [\r\n  { spec = 'a', settings = { b = true } }, # c\r\n  { spec = 'd' },\r\n]",
        "[[framework]]\nspec = 'a'\ncommit = '0123456789012345678901234567890123456789'\n\
         sha256 = 'ABCDEF0123456789ABCDEF0123456789ABCDEF0123456789ABCDEF0123456789'\n",
    ],
};

pub const SESSION: Check = Check {
    run: session,
    seeds: &[
        r#"{"version": 1, "intent": "a / b", "facts": [], "theirs": {"n": 1.50, "s": "\u00e9"},
            "contextSources": [{"kind": "path", "value": "../x"},
                               {"kind": "framework", "framework": "git"}, 7]}"#,
        r#"{"version": 1, "intent": null, "contextSources": null}"#,
    ],
};

/// Adding, pinning or removing a framework changes that one and no other.
fn config(data: &[u8]) {
    let scratch = Scratch::with_file("proagent.toml", data);
    let Ok(mut config) = Config::load(&scratch.root) else { return };
    let mut expected = config.entries(Section::Framework).to_vec();
    for framework in &expected {
        assert!(framework.settings.starts_with('{'));
        assert!(!framework.spec.is_empty() && !framework.spec.contains(char::is_control));
    }

    let name = Some("added".to_owned());
    if expected.len() < 32 && expected.iter().all(|it| it.name != name) {
        config.add(Section::Framework, "added", "new", None).unwrap();
        expected.push(Configured { name, ..Configured::from_spec("new") });
        assert!(config.entries(Section::Framework) == expected);
    }

    let index = data.len() % expected.len();
    let pin = Pin::new(Some("a".repeat(40)), "b".repeat(64));
    config.set_pin(Section::Framework, index, &pin).unwrap();
    expected[index].pin = Some(pin);
    assert!(config.entries(Section::Framework) == expected);

    config.remove(Section::Framework, index).unwrap();
    expected.remove(index);
    assert!(config.entries(Section::Framework) == expected);
}

/// An edited session can be read again, and has kept all that is not ours.
fn session(data: &[u8]) {
    const FILE: &str = ".proagent/session.json";
    let scratch = Scratch::with_file(FILE, data);
    let Ok(mut session) = Session::load(&scratch.root) else { return };
    let before = session.to_json();
    let frameworks: Vec<String> = session.sources(SourceKind::Framework).collect();

    session.begin("more");
    session.remove_sources(SourceKind::Path, |_| true);
    session.add_source(SourceKind::Path, "added");
    scratch.write(FILE, &serde_json::to_vec_pretty(&session).unwrap());

    let saved = Session::load(&scratch.root).unwrap();
    assert_eq!(Vec::from_iter(saved.sources(SourceKind::Path)), ["added"]);
    assert_eq!(Vec::from_iter(saved.sources(SourceKind::Framework)), frameworks);
    assert!(matches!(saved.get("intent"), Value::String(intent) if intent.contains("more")));
    for (key, value) in before {
        if !["intent", "facts", "updatedAt", "contextSources"].contains(&key.as_str()) {
            assert_eq!(saved.get(&key), value);
        }
    }
}
