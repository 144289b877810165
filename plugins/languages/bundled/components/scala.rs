//! The `scala` component.

proagent_language::export!(bundled::Scala);
