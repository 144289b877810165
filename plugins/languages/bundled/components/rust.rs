//! The `rust` component.

proagent_language::export!(bundled::Rust);
