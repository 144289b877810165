//! The keys of YAML, TOML and JSON files.
//!
//! YAML and JSON are read without a grammar. Such files are often huge, or are templates that no
//! grammar accepts, and one pass over the text finds their keys either way.

mod brackets;
mod keys;
mod scalars;
mod toml;
mod yaml;

use proagent_language::{Parsed, Result};

use self::brackets::Dialect;
use self::keys::Keys;
pub use self::toml::parse_toml;

pub fn parse_json(text: &str) -> Result<Parsed> {
    let mut keys = Keys::new(text);
    let mut at = start_of_data(text);
    while at < text.len() {
        at = brackets::read(&mut keys, at, Dialect::Json);
    }
    Ok(keys.finish())
}

pub fn parse_yaml(text: &str) -> Result<Parsed> {
    let mut keys = Keys::new(text);
    yaml::read(&mut keys, start_of_data(text));
    Ok(keys.finish())
}

/// Where the text starts, after any byte order mark.
fn start_of_data(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}
