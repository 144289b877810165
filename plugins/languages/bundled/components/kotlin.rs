//! The `kotlin` component.

proagent_language::export!(bundled::Kotlin);
