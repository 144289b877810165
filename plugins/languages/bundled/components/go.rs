//! The `go` component.

proagent_language::export!(bundled::Go);
