//! The tools that one person has seen and accepted. A model obeys what a tool says of itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Binding;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AcceptedTools {
    /// The code and the flags that offered them.
    #[serde(flatten)]
    pub binding: Binding,
    /// The SHA-256 of each tool's whole definition, by its name.
    pub tools: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions_sha256: Option<String>,
}
