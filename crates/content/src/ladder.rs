//! `ladder.json`: what it takes to get a chip's speed.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, LadderText, Text};

/// The rungs' words, and the speeds that the figure shows before a run.
#[derive(Debug, Deserialize)]
pub struct Ladder {
    #[serde(rename = "version")]
    _version: Version,
    /// A CPU's climb.
    pub cpu: Record,
    /// A GPU's.
    pub gpu: Record,
    /// The CPU's five from the bottom up, and then the GPU's.
    pub rungs: [RungText; 10],
    /// The other words.
    pub text: LadderText,
}

/// A climb on some other machine.
#[derive(Debug, Deserialize)]
pub struct Record {
    /// The machine, in a few words.
    pub name: Text,
    /// How it was measured.
    pub method: Text,
    /// The id of its source, if somebody else published it.
    pub source: Option<String>,
    /// GFLOP/s at each rung that has a figure.
    pub gflops: [Option<f64>; 5],
}

/// What is said of one rung.
#[derive(Debug, Deserialize)]
pub struct RungText {
    /// Its name.
    pub name: Text,
    /// The one idea that it adds.
    pub idea: Text,
    /// Why it can be slower than the rung below. A first rung has none.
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
