//! The `lua` component.

proagent_language::export!(bundled::Lua);
