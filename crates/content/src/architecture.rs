//! `architecture.json`: how the two chips differ.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ArchitectureText, ContentError, Fact};

/// The figure's words, and the inputs of its scheduling model.
#[derive(Debug, Deserialize)]
pub struct Architecture {
    #[serde(rename = "version")]
    _version: Version,
    /// The cycles that a CPU's lane takes over a step that must wait for the one before.
    pub cpu_wait_cycles: Fact,
    /// The same for a GPU's lane.
    pub gpu_wait_cycles: Fact,
    /// The weight that is shown at each precision, from -1 to 1.
    pub weight: f32,
    /// The words.
    pub text: ArchitectureText,
}

impl Architecture {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        checker.fact("cpu_wait_cycles", &self.cpu_wait_cycles)?;
        checker.fact("gpu_wait_cycles", &self.gpu_wait_cycles)?;
        checker.require((0.001..=1.0).contains(&self.weight.abs()), "weight", "its size must be from 0.001 to 1")
    }
}
