//! `architecture.json`: the content of the figure that compares CPU and GPU architecture.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ArchitectureText, ContentError, Fact};

/// The architecture figure's text, and the inputs of its scheduling model.
#[derive(Debug, Deserialize)]
pub struct Architecture {
    #[serde(rename = "version")]
    _version: Version,
    /// The latency of a CPU instruction that depends on the previous instruction's result, in cycles.
    pub cpu_wait_cycles: Fact,
    /// The latency of a GPU instruction that depends on the previous instruction's result, in cycles.
    pub gpu_wait_cycles: Fact,
    /// The example model weight that is shown at each precision, from -1 to 1.
    pub weight: f32,
    /// The figure's labels and sentences.
    pub text: ArchitectureText,
}

impl Architecture {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        checker.fact("cpu_wait_cycles", &self.cpu_wait_cycles)?;
        checker.fact("gpu_wait_cycles", &self.gpu_wait_cycles)?;
        checker.require((0.001..=1.0).contains(&self.weight.abs()), "weight", "its size must be from 0.001 to 1")
    }
}
