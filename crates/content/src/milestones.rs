//! `milestones.json`: landmark training runs, and the chips of their years.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Text};

/// Landmark training runs, and the chips of their years.
#[derive(Debug, Deserialize)]
pub struct Milestones {
    #[serde(rename = "version")]
    _version: Version,
    /// The id of the milestone that is selected by default.
    pub opens_on: String,
    /// The training runs, in order of date.
    pub milestones: Vec<Milestone>,
    /// The chip launches, in order of year.
    pub chips: Vec<Launch>,
}

/// A chip, and when it came out.
#[derive(Debug, Deserialize)]
pub struct Launch {
    /// The chip's device id in `hardware.json`.
    pub device: String,
    /// The year of the chip's release.
    pub year: u32,
}

/// A training run.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Milestone {
    /// The run's id in URLs.
    pub id: String,
    /// The display name.
    pub name: String,
    /// The year in which the run was announced.
    pub year: u32,
    /// The month in which the run was announced, from 1 to 12.
    pub month: u32,
    /// Why the run mattered.
    pub why: Text,
    /// The name of the chips that the run used.
    pub hardware: String,
    /// Whether the run used TPUs instead of GPUs.
    #[serde(default)]
    pub tpu: bool,
    /// Whether the run's label takes priority when the chart lacks space for all labels.
    #[serde(default)]
    pub landmark: bool,
    /// The total training compute, in FLOP.
    pub flop: Claim,
    /// The number of parameters in the model.
    pub parameters: Option<Claim>,
    /// The number of chips used.
    pub count: Option<Claim>,
    /// The duration of the run, in days.
    pub days: Option<Claim>,
    /// The cost in US dollars. Costing methods differ, so the claim's note must say which was used.
    pub cost_usd: Option<Claim>,
}

/// A number about a run, and how far it can be trusted.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Claim {
    /// The number.
    pub value: f64,
    /// The id of the number's source.
    pub source: String,
    /// Whether the number is reported, estimated or rumoured.
    #[serde(default)]
    pub basis: Basis,
    /// How the number was derived.
    pub note: Option<String>,
}

/// How reliable a claim is, judged by who made it.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Reported by the run's authors, or calculated from their numbers.
    #[default]
    Reported,
    /// Estimated by a third party from what the authors published.
    Estimated,
    /// Claimed by a third party about a run whose authors published nothing.
    Rumoured,
}

impl Milestone {
    /// The announcement date as a fractional year, such as 2012.7.
    pub fn date(&self) -> f64 {
        f64::from(self.year) + (f64::from(self.month) - 0.5) / 12.0
    }
}

impl Milestones {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        let mut ids = Vec::new();
        for (index, run) in self.milestones.iter().enumerate() {
            let place = format!("milestones[{index}]");
            checker.id(&place, &run.id, &mut ids)?;
            checker.text(&place, &run.why, &[])?;
            checker.require(
                (1900..=2200).contains(&run.year) && (1..=12).contains(&run.month),
                &place,
                "that is not a year and a month",
            )?;
            for claim in
                [&run.parameters, &run.count, &run.days, &run.cost_usd].into_iter().flatten().chain([&run.flop])
            {
                checker.require((1e-3..=1e40).contains(&claim.value), &place, "its numbers must be positive")?;
                checker.source(&place, &claim.source)?;
            }
        }
        checker.known("opens_on", "milestone", &self.opens_on, &ids)?;
        checker.require(!self.chips.is_empty(), "chips", "there must be at least one")?;
        self.chips.iter().try_for_each(|launch| {
            checker.require((1900..=2200).contains(&launch.year), "chips", "that is not a year")?;
            checker.device("chips", &launch.device)
        })
    }
}
