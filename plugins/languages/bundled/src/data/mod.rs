//! The keys of YAML, TOML and JSON files.

use proagent_language::{Parsed, Result};

pub fn parse_json(_text: &str) -> Result<Parsed> {
    Ok(Parsed::default())
}

pub fn parse_toml(_text: &str) -> Result<Parsed> {
    Ok(Parsed::default())
}

pub fn parse_yaml(_text: &str) -> Result<Parsed> {
    Ok(Parsed::default())
}
