//! The `sql` component.

proagent_language::export!(bundled::Sql);
