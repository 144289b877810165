//! The `swift` component.

proagent_language::export!(bundled::Swift);
