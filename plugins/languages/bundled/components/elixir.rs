//! The `elixir` component.

proagent_language::export!(bundled::Elixir);
