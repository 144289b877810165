//! The `proto` component.

proagent_language::export!(bundled::Proto);
