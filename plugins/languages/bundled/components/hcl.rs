//! The `hcl` component.

proagent_language::export!(bundled::Hcl);
