//! The `php` component.

proagent_language::export!(bundled::Php);
