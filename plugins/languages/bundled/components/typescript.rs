//! The `typescript` component.

proagent_language::export!(bundled::TypeScript);
