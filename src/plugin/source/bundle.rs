//! The plugins and languages that are built into the binary.

use std::sync::LazyLock;

use proagent_base::error::{Error, Result};
use proagent_code::syntax::language::LanguageInfo;
use serde::Deserialize;

use crate::plugin::{Plugin, Script};

/// Each one's name, SHA-256 and compressed bytes.
static BUNDLE: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// The same for the languages.
static LANGUAGES: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

pub const JAVASCRIPT: &str = "javascript";

pub fn plugin(name: &str) -> Result<Plugin> {
    let found = BUNDLE.iter().find(|(bundled, ..)| *bundled == name);
    let missing = || Error::plugin(format!("`{name}` is not built into this proagent"));
    found.map(to_plugin).ok_or_else(missing)
}

fn to_plugin(&(name, sha256, wasm): &(&str, &str, &'static [u8])) -> Plugin {
    Plugin::component(name.into(), wasm.into(), sha256.into())
}

/// Each bundled language, with the files that it parses.
pub fn languages() -> impl Iterator<Item = (LanguageInfo, Plugin)> {
    #[derive(Deserialize)]
    struct List {
        language: Vec<LanguageInfo>,
    }
    static LIST: LazyLock<List> = LazyLock::new(|| {
        let text = include_str!("../../../assets/languages/languages.toml");
        toml_edit::de::from_str(text).expect("the bundled list is valid")
    });
    LIST.language.iter().filter_map(|info| {
        Some((info.clone(), to_plugin(LANGUAGES.iter().find(|(name, ..)| *name == info.name)?)))
    })
}

/// Stands for the code of all the bundled languages.
pub fn languages_hash() -> String {
    LANGUAGES.iter().map(|(_, sha256, _)| &sha256[..8]).collect()
}

/// The JavaScript runtime, set to load `script`.
pub fn javascript(label: String, script: Script) -> Result<Plugin> {
    Ok(Plugin { label, script: Some(script), ..plugin(JAVASCRIPT)? })
}
