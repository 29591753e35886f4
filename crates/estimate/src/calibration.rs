//! Fits the estimator's four free parameters (two for training, two for decoding) to published runs, and
//! cross-validates the fit.

use content::{DecodingRun, Runs, TrainingRun};

/// Most training runs take within this factor of their estimate.
pub const TRAINING_RANGE: f64 = 1.5;
/// Most decoding runs are within this factor of their estimate.
pub const DECODING_RANGE: f64 = 1.3;
/// The device count assumed for a training run that did not publish its count.
pub const ASSUMED_COUNT: f64 = 2048.0;

/// A linear model of run time: `slowness` x the time at peak speed, plus `overhead` x a term that counts the waits for
/// communication or for kernel launches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    /// The factor by which real work takes longer than at peak speed. It is at least 1.
    pub slowness: f64,
    /// The cost per unit of the waiting term. It is at least 0, and [`Calibration`] gives its units.
    pub overhead: f64,
}

/// A published run time, with the two predictors of a [`Fit`]: the time at peak speed and the waiting term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    at_peak: f64,
    waits: f64,
    took: f64,
}

impl Sample {
    /// The sample for a training run, in device-hours. The waiting term grows with log2 of the device count, because
    /// summing the gradients takes one more round for each doubling of the devices.
    pub fn training(run: &TrainingRun) -> Self {
        let at_peak = 6.0 * run.parameters * run.tokens / (run.peak_tflops * 1e12) / 3600.0;
        Self { at_peak, waits: at_peak * run.count.unwrap_or(ASSUMED_COUNT).log2(), took: run.device_hours }
    }

    /// The sample for a decoding run, in seconds per token. The waiting term is the number of layers, because each
    /// layer launches its own kernels.
    pub fn decoding(run: &DecodingRun) -> Self {
        let at_peak = (run.weight_bytes + run.cache_bytes) / (run.bandwidth_gb_s * 1e9);
        Self { at_peak, waits: run.layers, took: 1.0 / run.tokens_per_s }
    }
}

impl Fit {
    /// The fit with the least sum of squared relative errors.
    pub fn of(samples: &[Sample]) -> Self {
        let sum =
            |term: fn(f64, f64) -> f64| samples.iter().map(|s| term(s.at_peak / s.took, s.waits / s.took)).sum::<f64>();
        let (xx, xy, yy, x, y) =
            (sum(|x, _| x * x), sum(|x, y| x * y), sum(|_, y| y * y), sum(|x, _| x), sum(|_, y| y));
        let determinant = xx * yy - xy * xy;
        let overhead = if determinant > 1e-9 * xx * yy { ((xx * y - xy * x) / determinant).max(0.0) } else { 0.0 };
        Self { slowness: ((x - overhead * xy) / xx).max(1.0), overhead }
    }

    /// Predicts a sample's run time from its two predictors, in the sample's own unit.
    pub fn predict(self, sample: Sample) -> f64 {
        self.slowness * sample.at_peak + self.overhead * sample.waits
    }

    /// Leave-one-out cross-validation: predicts each sample's run time from a fit to all the other samples.
    pub fn left_out(samples: &[Sample]) -> Vec<f64> {
        (0..samples.len())
            .map(|at| Self::of(&[&samples[..at], &samples[at + 1..]].concat()).predict(samples[at]))
            .collect()
    }
}

/// How far real training and decoding fall short of peak speed, as fitted to published runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// The fit for training: `slowness` is that of a single device, and `overhead` is the fraction of the time at peak
    /// speed that each doubling of the device count adds.
    pub training: Fit,
    /// The fit for decoding: `slowness` applies to reading memory, and `overhead` is the delay per layer in seconds.
    pub decoding: Fit,
}

impl Calibration {
    /// The samples to fit, as `[training, decoding]`.
    pub fn samples(runs: &Runs) -> [Vec<Sample>; 2] {
        let training = runs.training.iter().filter(|run| run.calibrates).map(Sample::training);
        [training.collect(), runs.decoding.iter().map(Sample::decoding).collect()]
    }

    /// Fits the training model and the decoding model to the published `runs`.
    pub fn of(runs: &Runs) -> Self {
        let [training, decoding] = Self::samples(runs).map(|samples| Fit::of(&samples));
        Self { training, decoding }
    }

    /// The fraction of peak FLOP/s that `count` devices reach in training (model FLOP utilisation).
    pub fn utilisation(&self, count: f64) -> f64 {
        1.0 / (self.training.slowness + self.training.overhead * count.log2())
    }
}
