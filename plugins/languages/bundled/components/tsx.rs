//! The `tsx` component.

proagent_language::export!(bundled::Tsx);
