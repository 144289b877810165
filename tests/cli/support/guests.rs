//! The components that tests load. `tests/guests/probe` lists the probe's commands.

use std::path::Path;

use serde_json::Value;

use super::{Scene, texts};

pub const PROBE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/guests/probe.wasm");
pub const RUNBOOKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/guests/runbooks.wasm");
pub const TOOLBOX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/guests/toolbox.wasm");

pub const NOT_FOUND: &str = "error: NotFound";

pub fn bytes(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(path).unwrap()
}

/// The probe with `value` written into its `describe` or `name` slot.
pub fn probe_with(slot: &str, value: &str) -> Vec<u8> {
    let mut probe = bytes(PROBE);
    let marker = format!("{slot}-slot:");
    let start = memchr::memmem::find(&probe, marker.as_bytes()).unwrap() + marker.len();
    probe[start..start + value.len()].copy_from_slice(value.as_bytes());
    probe
}

/// A component with the right exports, which only trap, and `extra` in its body.
pub fn hand_made(version: &str, extra: &str) -> Vec<u8> {
    wat::parse_str(format!(
        include_str!("../../guests/skeleton.wat"),
        version = version,
        extra = extra
    ))
    .unwrap()
}

impl Scene {
    /// The probe's outcome for each command, run in `retrieve`.
    #[track_caller]
    pub fn probe(&self, commands: &[&str]) -> Vec<String> {
        let answer = self.ask_probe(&commands.join("\n"), &[]);
        assert_eq!(texts(&answer).len(), commands.len(), "{answer:#}");
        texts(&answer)
    }

    pub fn ask_probe(&self, task: &str, flags: &[&str]) -> Value {
        let args =
            [&["context", "--json", "--context-framework", PROBE], flags, &["--", task]].concat();
        self.run(&args).json()[0].clone()
    }

    /// Makes the project use `probe`, which runs `discover` commands, and then `filesystem`.
    pub fn use_probe(&self, probe: &[u8], discover: &str) {
        self.write("probe.wasm", probe);
        let config = format!(
            "[[framework]]\nname = 'probe'\nspec = './probe.wasm'\nsettings.discover = {discover:?}\n\
             [[framework]]\nspec = 'filesystem'\n"
        );
        self.write("proagent.toml", config);
    }
}

/// A small component whose thirty parts each instantiate the one before twice.
pub fn costly_to_compile() -> Vec<u8> {
    costly_to_compile_with("")
}

pub fn costly_to_compile_with(extra: &str) -> Vec<u8> {
    let mut parts = "(component $c0 (core module $m) (core instance (instantiate $m)))".to_owned();
    for level in 1..=30 {
        let twice = "(instance (instantiate $inner))".repeat(2);
        let alias = format!("(alias outer 1 {} (component $inner))", level - 1);
        parts += &format!("(component $c{level} {alias} {twice})");
    }
    hand_made("1.0.0", &format!("{parts} {extra} (instance (instantiate $c30))"))
}
