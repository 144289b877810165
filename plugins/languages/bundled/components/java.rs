//! The `java` component.

proagent_language::export!(bundled::Java);
