//! The `graphql` component.

proagent_language::export!(bundled::GraphQl);
