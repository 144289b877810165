//! The `yaml` component.

proagent_language::export!(bundled::Yaml);
