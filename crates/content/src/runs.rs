//! `runs.json`: published training and inference runs. Estimates are calibrated on these runs and shown beside them,
//! but are always computed by formula and never looked up here.

use serde::Deserialize;

use crate::check::Checker;
use crate::upgrade::Version;
use crate::{ContentError, Fact};

/// Published runs.
#[derive(Debug, Deserialize)]
pub struct Runs {
    #[serde(rename = "version")]
    _version: Version,
    /// Whole training runs.
    pub training: Vec<TrainingRun>,
    /// Decoding benchmarks, each on one device at batch size 1.
    pub decoding: Vec<DecodingRun>,
    /// Two results from the MLPerf benchmarks.
    pub mlperf: Mlperf,
}

/// A whole training run.
#[derive(Clone, Debug, Deserialize)]
pub struct TrainingRun {
    /// The name of the model that was trained.
    pub name: String,
    /// The model's id, if it is in `models.json`.
    pub model: Option<String>,
    /// The id of the source that published the run.
    pub source: String,
    /// The parameters that one token uses.
    pub parameters: f64,
    /// The number of training tokens.
    pub tokens: f64,
    /// The name of the chips that the run used.
    pub device: String,
    /// The dense 16-bit peak of one chip, in TFLOP/s.
    pub peak_tflops: f64,
    /// The number of chips, if it was published.
    pub count: Option<f64>,
    /// The training time summed over all chips, in hours.
    pub device_hours: f64,
    /// Whether the run is typical enough to be used for calibration.
    pub calibrates: bool,
    /// A caveat about the run, for the reader.
    pub note: Option<String>,
}

/// A published benchmark of token generation on one device at batch size 1.
#[derive(Clone, Debug, Deserialize)]
pub struct DecodingRun {
    /// The model and its precision.
    pub name: String,
    /// The id of a model of that shape, if there is one in `models.json`.
    pub model: Option<String>,
    /// The id of the source that published the benchmark.
    pub source: String,
    /// The name of the chip.
    pub device: String,
    /// The name of the inference engine.
    pub engine: String,
    /// The size of the weights, in bytes.
    pub weight_bytes: f64,
    /// The size of the KV cache at a context of 512 tokens, in bytes.
    pub cache_bytes: f64,
    /// The number of layers in the model.
    pub layers: f64,
    /// The chip's peak memory bandwidth, in GB/s.
    pub bandwidth_gb_s: f64,
    /// The measured generation speed, in tokens per second.
    pub tokens_per_s: f64,
}

/// A training result and an inference result from the MLPerf benchmarks.
#[derive(Debug, Deserialize)]
pub struct Mlperf {
    /// The id of the chip that both results used.
    pub device: String,
    /// The id of the model in the training benchmark, which times only a segment of a full run.
    pub training_model: String,
    /// The number of tokens in a full training run of that model.
    pub training_tokens: f64,
    /// The number of chips in the training benchmark.
    pub training_count: Fact,
    /// The duration of the timed segment, in minutes.
    pub training_minutes: Fact,
    /// The duration of a full training run at the benchmark's speed, in days.
    pub training_days: Fact,
    /// The id of the model that was served.
    pub serving_model: String,
    /// The number of chips in the inference benchmark.
    pub serving_count: Fact,
    /// The inference throughput summed over all concurrent users, in tokens per second.
    pub serving_total: Fact,
    /// The generation speed that each user sees, in tokens per second.
    pub serving_each: Fact,
}

impl Runs {
    pub(crate) fn check(&self, checker: &Checker) -> Result<(), ContentError> {
        let run = |place: String, source: &str, numbers: &[f64]| {
            checker.require(
                numbers.iter().all(|number| (1e-3..=1e18).contains(number)),
                &place,
                "its numbers must be positive",
            )?;
            checker.source(&place, source)
        };
        for (index, TrainingRun { source, parameters, tokens, peak_tflops, count, device_hours, .. }) in
            self.training.iter().enumerate()
        {
            run(
                format!("training[{index}]"),
                source,
                &[*parameters, *tokens, *peak_tflops, count.unwrap_or(1.0), *device_hours],
            )?;
        }
        for (index, DecodingRun { source, weight_bytes, cache_bytes, layers, bandwidth_gb_s, tokens_per_s, .. }) in
            self.decoding.iter().enumerate()
        {
            run(
                format!("decoding[{index}]"),
                source,
                &[*weight_bytes, *cache_bytes, *layers, *bandwidth_gb_s, *tokens_per_s],
            )?;
        }
        checker.require(
            self.training.iter().filter(|run| run.calibrates).count() >= 3,
            "training",
            "at least three must calibrate",
        )?;
        checker.require(self.decoding.len() >= 3, "decoding", "there must be at least three")?;

        let mlperf = &self.mlperf;
        checker.device("mlperf.device", &mlperf.device)?;
        [&mlperf.training_model, &mlperf.serving_model].into_iter().try_for_each(|id| checker.model("mlperf", id))?;
        checker.require(
            (1.0..=1e18).contains(&mlperf.training_tokens),
            "mlperf.training_tokens",
            "it must be positive",
        )?;
        let facts = [&mlperf.training_count, &mlperf.training_minutes, &mlperf.training_days, &mlperf.serving_count];
        facts
            .into_iter()
            .chain([&mlperf.serving_total, &mlperf.serving_each])
            .try_for_each(|fact| checker.fact("mlperf", fact))
    }
}
