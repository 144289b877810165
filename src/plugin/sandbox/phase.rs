//! The stages of a guest's life, which differ in their limits and in what it may do.

use proagent_base::limits::Limits;

/// Which export is running.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Describe,
    Discover,
    Retrieve,
    /// Either function of `tools`.
    Call,
}

impl Phase {
    pub fn limits(self, limits: &Limits) -> Limits {
        if self == Self::Discover { limits.for_preparing() } else { limits.clone() }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Describe => "describe",
            Self::Discover => "discover",
            Self::Retrieve => "retrieve",
            Self::Call => "call",
        }
    }

    /// Whether `discover` is over, so that nothing that the guest reads can reach its `/cache`.
    pub fn is_answering(self) -> bool {
        matches!(self, Self::Retrieve | Self::Call)
    }
}
