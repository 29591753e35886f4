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
    /// The id of the one that is chosen at first.
    pub opens_on: String,
    /// In order of date.
    pub milestones: Vec<Milestone>,
    /// In order of year.
    pub chips: Vec<Launch>,
}

/// A chip, and when it came out.
#[derive(Debug, Deserialize)]
pub struct Launch {
    /// Its id.
    pub device: String,
    /// Its year.
    pub year: u32,
}

/// A training run.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Milestone {
    /// Its name in links.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// When it was announced.
    pub year: u32,
    /// The month of that, from 1.
    pub month: u32,
    /// Why it mattered.
    pub why: Text,
    /// The name of its chips.
    pub hardware: String,
    /// Those are TPUs, and not GPUs.
    #[serde(default)]
    pub tpu: bool,
    /// It is labelled before the others, where room is short.
    #[serde(default)]
    pub landmark: bool,
    /// Its arithmetic.
    pub flop: Claim,
    /// Its size.
    pub parameters: Option<Claim>,
    /// How many chips it took.
    pub count: Option<Claim>,
    /// How long it took.
    pub days: Option<Claim>,
    /// What it cost. Methods differ, so the note must say which.
    pub cost_usd: Option<Claim>,
}

/// A number about a run, and how far it can be trusted.
#[derive(Debug, Deserialize, PartialEq)]
pub struct Claim {
    /// The number.
    pub value: f64,
    /// The id of its source.
    pub source: String,
    /// Who says so.
    #[serde(default)]
    pub basis: Basis,
    /// How it was arrived at.
    pub note: Option<String>,
}

/// Who says that a number is so.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The run's authors, or arithmetic on their numbers.
    #[default]
    Reported,
    /// Somebody else, from what the authors published.
    Estimated,
    /// Somebody else, about a run whose authors published nothing.
    Rumoured,
}

impl Milestone {
    /// Its date in years, such as 2012.7.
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
