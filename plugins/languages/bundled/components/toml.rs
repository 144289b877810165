//! The `toml` component.

proagent_language::export!(bundled::Toml);
