//! `ladder.json`: the content of the optimisation ladder, in which each rung adds one optimisation to a matmul kernel.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, LadderText, Text};

/// The ladder figure's text, and the reference speeds that it shows until the reader runs the benchmark.
#[derive(Debug, Deserialize)]
pub struct Ladder {
    #[serde(rename = "version")]
    _version: Version,
    /// The reference speeds of the CPU's rungs.
    pub cpu: Record,
    /// The reference speeds of the GPU's rungs.
    pub gpu: Record,
    /// The text of each rung: the CPU's five from least to most optimised, and then the GPU's five.
    pub rungs: [RungText; 10],
    /// The figure's other labels and sentences.
    pub text: LadderText,
}

/// The speeds of one chip's five rungs, as measured on a reference machine.
#[derive(Debug, Deserialize)]
pub struct Record {
    /// The machine, in a few words.
    pub name: Text,
    /// How the speeds were measured.
    pub method: Text,
    /// The id of the source, if a third party published the speeds.
    pub source: Option<String>,
    /// The speed of each rung in GFLOP/s, or `None` for a rung that has no measurement.
    pub gflops: [Option<f64>; 5],
}

/// The text that describes one rung.
#[derive(Debug, Deserialize)]
pub struct RungText {
    /// The rung's display name.
    pub name: Text,
    /// The optimisation that the rung adds.
    pub idea: Text,
    /// Why the rung can be slower than the previous rung. A chip's first rung has no such text.
    pub slower: Option<Text>,
}

impl Ladder {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        for (place, record) in [("cpu", &self.cpu), ("gpu", &self.gpu)] {
            [&record.name, &record.method].into_iter().try_for_each(|text| checker.text(place, text, &[]))?;
            record.source.iter().try_for_each(|id| checker.source(place, id))?;
            let usable =
                record.gflops[0].is_some() && record.gflops.iter().flatten().all(|rate| (1e-6..=1e12).contains(rate));
            let cause = "the first rung needs a speed, and each must be between 0.000001 and 1e12";
            checker.require(usable, &format!("{place}.gflops"), cause)?;
        }
        for (index, rung) in self.rungs.iter().enumerate() {
            let mut texts = [&rung.name, &rung.idea].into_iter().chain(&rung.slower);
            texts.try_for_each(|text| checker.text(&format!("rungs[{index}]"), text, &[]))?;
        }
        Ok(())
    }
}
