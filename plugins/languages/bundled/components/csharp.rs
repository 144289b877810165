//! The `csharp` component.

proagent_language::export!(bundled::CSharp);
