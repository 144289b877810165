//! The grant for the network under which one framework runs.

use std::sync::Arc;

use proagent_base::grant::Grant;

use crate::project::Binding;

/// A framework's grant.
#[derive(Clone, PartialEq)]
pub struct Permit {
    pub grant: Arc<Grant>,
    /// None for one that the user has just typed.
    pub stored: Option<Stored>,
}

#[derive(Clone, PartialEq)]
pub struct Stored {
    /// The name that it is stored under.
    pub framework: String,
    /// What it was given for.
    pub binding: Binding,
}

impl Permit {
    pub fn typed(grant: Grant) -> Self {
        Self { grant: grant.into(), stored: None }
    }
}
