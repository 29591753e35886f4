//! Compares the growth of landmark training runs with the growth of a single chip.

use content::{Claim, Milestone};

use crate::Chip;
use crate::training::Network;

/// The days of computing that one chip is credited with, so that its FLOP can be plotted beside whole training runs.
pub const CHIP_DAYS: f64 = 30.0;

/// A measure of the size of a training run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The total training compute, in FLOP.
    Flop,
    /// The number of parameters in the model.
    Parameters,
    /// The number of chips used.
    Count,
}

impl Measure {
    /// Every measure, with its name in URLs.
    pub const ALL: [(Self, &str); 3] = [(Self::Flop, "flop"), (Self::Parameters, "parameters"), (Self::Count, "count")];

    /// The size of `run` by this measure, if it is known.
    pub fn of_run(self, run: &Milestone) -> Option<&Claim> {
        [Some(&run.flop), run.parameters.as_ref(), run.count.as_ref()][self as usize]
    }

    /// The comparable value for one chip: its FLOP in [`CHIP_DAYS`] at peak, the number of parameters whose training
    /// state fits in its memory, or its peak as a multiple of the `first` chip's peak.
    pub fn of_chip(self, chip: &Chip, first: &Chip) -> f64 {
        match self {
            Self::Flop => 1e12 * chip.best_tflops().value * CHIP_DAYS * 86_400.0,
            Self::Parameters => chip.capacity() / Network::typical(1.0).state_bytes(),
            Self::Count => chip.best_tflops().value / first.best_tflops().value,
        }
    }
}

/// The seconds that `flop` would take one chip at its f32 peak.
pub fn one_chip_seconds(flop: f64, chip: &Chip) -> f64 {
    flop / (1e12 * chip.fp32_tflops.value)
}
