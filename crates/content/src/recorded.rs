//! `recorded.json`: training runs from another machine. A live run takes the same form.

use serde::{Deserialize, Serialize};

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Side, Text};

/// A run keeps about this many steps each time that its length doubles, so it hardly grows.
const KEPT_PER_DOUBLING: u32 = 32;

/// What the `train` figure shows before the reader has run it.
#[derive(Debug, Deserialize)]
pub struct Recorded {
    #[serde(rename = "version")]
    _version: Version,
    /// The machine, as in "Recorded on …".
    pub machine: Text,
    /// Its GPU, as in "sooner on …".
    pub gpu: Text,
    /// That GPU is a CPU in disguise.
    pub software: bool,
    /// How the runs were made.
    pub method: Text,
    /// The runs. The first of its precision stands in for a size that has none.
    pub runs: Vec<Trained>,
}

/// One model, trained on both devices.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Trained {
    /// The name of the model's size.
    pub size: String,
    /// Tokens in a step.
    pub batch: usize,
    /// The GPU rounded to 16 bits.
    pub rounded: bool,
    /// The arithmetic of a step.
    pub flop: f64,
    /// What the CPU did.
    pub cpu: Option<Trace>,
    /// What the GPU did.
    pub gpu: Option<Trace>,
}

/// One device's part in a run.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Trace {
    /// The CPU's workers, or the GPU's launches in a step.
    pub count: usize,
    /// Seconds of a step's forward pass, backward pass, update and overhead.
    pub split: [f64; 4],
    /// Some of its steps, in order, with the last among them.
    pub points: Vec<Reached>,
    /// What it wrote at each of some temperatures.
    pub samples: Vec<(f64, String)>,
}

/// A step, the device's own seconds by its end, and its loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Reached(pub u32, pub f64, pub f64);

impl Trace {
    /// Adds the next step. Every device keeps the same steps, so that their losses can be compared.
    pub fn push(&mut self, seconds: f64, loss: f64) {
        let Reached(step, so_far, _) = self.last();
        if !step.is_multiple_of(1 << (step / KEPT_PER_DOUBLING).max(1).ilog2()) {
            self.points.pop();
        }
        self.points.push(Reached(step + 1, so_far + seconds, loss));
    }

    /// The last step, or step 0.
    pub fn last(&self) -> Reached {
        self.points.last().copied().unwrap_or_default()
    }

    /// The mean seconds of a step.
    pub fn pace(&self) -> f64 {
        self.last().1 / f64::from(self.last().0)
    }

    /// The loss at a step that was kept.
    pub fn loss_at(&self, step: u32) -> Option<f64> {
        self.points.binary_search_by_key(&step, |point| point.0).ok().map(|index| self.points[index].2)
    }
}

impl Trained {
    /// One side's trace, if that side ran.
    pub fn trace(&self, side: Side) -> Option<&Trace> {
        side.pick(&self.cpu, &self.gpu).as_ref()
    }

    /// The CPU's trace, and the GPU's.
    pub fn traces(&self) -> [Option<&Trace>; 2] {
        [self.cpu.as_ref(), self.gpu.as_ref()]
    }

    /// How far apart the losses are at each step that both devices have kept.
    pub fn gaps(&self) -> Vec<(u32, f64)> {
        let [Some(cpu), Some(gpu)] = self.traces() else { return Vec::new() };
        cpu.points
            .iter()
            .filter_map(|&Reached(step, _, loss)| Some((step, (gpu.loss_at(step)? - loss).abs())))
            .collect()
    }

    /// The run as it would stand in `recorded.json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl Recorded {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        for (place, text) in [("machine", &self.machine), ("gpu", &self.gpu), ("method", &self.method)] {
            checker.text(place, text, &[])?;
        }
        checker.require(!self.runs.is_empty(), "runs", "there must be at least one run")?;
        for (index, run) in self.runs.iter().enumerate() {
            let (place, traces) = (format!("runs[{index}]"), run.traces());
            checker.require(run.flop > 0.0 && run.batch > 0, &place, "`flop` and `batch` must be above zero")?;
            checker.require(traces != [None; 2], &place, "a run needs a `cpu` or a `gpu`")?;
            for trace in traces.into_iter().flatten() {
                let rises = trace.points.is_sorted_by(|a, b| a.0 < b.0 && a.1 <= b.1);
                let usable = rises && trace.last().0 > 0 && trace.last().1 > 0.0;
                checker.require(
                    usable,
                    &place,
                    "`points` must be [step, seconds, loss], with steps and seconds that rise",
                )?;
                let usable = trace.split.iter().all(|&seconds| seconds >= 0.0) && trace.split != [0.0; 4];
                checker.require(usable, &place, "`split` must be four times, which are not all zero")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(steps: u32, offset: f64) -> Trace {
        let mut trace = Trace::default();
        (1..=steps).for_each(|step| trace.push(0.5, f64::from(step) + offset));
        trace
    }

    #[test]
    fn a_long_run_keeps_its_first_steps_its_last_and_few_others() {
        let long = trace(20_001, 0.0);
        assert!((1..=64).all(|step| long.loss_at(step) == Some(step.into())));
        assert_eq!((long.last(), long.pace()), (Reached(20_001, 10_000.5, 20_001.0), 0.5));
        assert_eq!([trace(1024, 0.0).points.len(), long.points.len()], [192, 328]);
    }

    #[test]
    fn gaps_are_between_the_same_steps() {
        let run = Trained { cpu: Some(trace(1000, 0.0)), gpu: Some(trace(131, 0.25)), ..Trained::default() };
        assert_eq!(run.gaps().last(), Some(&(128, 0.25)));
        assert!(run.gaps().iter().all(|&(_, gap)| gap == 0.25));
    }
}
