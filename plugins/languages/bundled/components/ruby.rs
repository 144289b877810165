//! The `ruby` component.

proagent_language::export!(bundled::Ruby);
