//! File formats that other projects define, and that proagent reads.

pub mod edc;
pub mod project_adapters;
