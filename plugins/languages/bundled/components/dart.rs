//! The `dart` component.

proagent_language::export!(bundled::Dart);
