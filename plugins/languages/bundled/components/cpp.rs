//! The `cpp` component.

proagent_language::export!(bundled::Cpp);
