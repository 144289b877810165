//! The `shell` component.

proagent_language::export!(bundled::Shell);
