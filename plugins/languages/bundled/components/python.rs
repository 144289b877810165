//! The `python` component.

proagent_language::export!(bundled::Python);
