//! The `objc` component.

proagent_language::export!(bundled::ObjectiveC);
