//! The `javascript` component.

proagent_language::export!(bundled::JavaScript);
