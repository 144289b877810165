//! The `json` component.

proagent_language::export!(bundled::Json);
