//! The `c` component.

proagent_language::export!(bundled::C);
