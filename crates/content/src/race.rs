//! `race.json`: the live benchmark.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Hardware, RaceText, Side};

/// The live benchmark's text, and the chips whose estimated speeds it shows until the reader runs it.
#[derive(Debug, Deserialize)]
pub struct Race {
    #[serde(rename = "version")]
    _version: Version,
    /// The id of the CPU whose curve is estimated.
    pub cpu: String,
    /// The id of the GPU whose curve is estimated.
    pub gpu: String,
    /// The id of the interconnect that is used to estimate the time of copies between the CPU and the GPU.
    pub link: String,
    /// The figure's labels and sentences.
    pub text: RaceText,
}

impl Race {
    pub(crate) fn check(&self, checker: &Checker, hardware: &Hardware) -> Result<(), ContentError> {
        let ids = |side: Side| hardware.on_side(side).map(|device| device.id.as_str()).collect::<Vec<_>>();
        checker.known("cpu", "CPU", &self.cpu, &ids(Side::Cpu))?;
        checker.known("gpu", "GPU", &self.gpu, &ids(Side::Gpu))?;
        checker.known(
            "link",
            "link",
            &self.link,
            &hardware.links.iter().map(|link| link.id.as_str()).collect::<Vec<_>>(),
        )
    }
}
