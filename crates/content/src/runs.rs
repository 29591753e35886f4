//! `runs.json`: published runs. Estimates are calibrated on them and shown beside them, and never read from them.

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
    /// One device writing for one reader.
    pub decoding: Vec<DecodingRun>,
    /// Two results from the MLPerf benchmarks.
    pub mlperf: Mlperf,
}

/// A whole training run.
#[derive(Clone, Debug, Deserialize)]
pub struct TrainingRun {
    /// What was trained.
    pub name: String,
    /// The id of that model, if it is in `models.json`.
    pub model: Option<String>,
    /// The id of its source.
    pub source: String,
    /// The parameters that one token uses.
    pub parameters: f64,
    /// The tokens that it read.
    pub tokens: f64,
    /// The name of its chips.
    pub device: String,
    /// Their dense 16-bit peak.
    pub peak_tflops: f64,
    /// How many there were, if that is published.
    pub count: Option<f64>,
    /// Their hours, added up.
    pub device_hours: f64,
    /// It is ordinary enough to calibrate on.
    pub calibrates: bool,
    /// What a reader should know about it.
    pub note: Option<String>,
}

/// One device writing for one reader.
#[derive(Clone, Debug, Deserialize)]
pub struct DecodingRun {
    /// The model and its precision.
    pub name: String,
    /// The id of a model of that shape, if there is one in `models.json`.
    pub model: Option<String>,
    /// The id of its source.
    pub source: String,
    /// The name of the chip.
    pub device: String,
    /// The program.
    pub engine: String,
    /// The size of the weights.
    pub weight_bytes: f64,
    /// The size of the KV cache at 512 tokens.
    pub cache_bytes: f64,
    /// The model's layers.
    pub layers: f64,
    /// The chip's peak bandwidth.
    pub bandwidth_gb_s: f64,
    /// What was measured.
    pub tokens_per_s: f64,
}

/// Two results from the MLPerf benchmarks.
#[derive(Debug, Deserialize)]
pub struct Mlperf {
    /// The id of the chip of both.
    pub device: String,
    /// The id of the model that was trained for a stretch.
    pub training_model: String,
    /// The tokens of its whole run.
    pub training_tokens: f64,
    /// The chips that trained it.
    pub training_count: Fact,
    /// The length of the stretch.
    pub training_minutes: Fact,
    /// The whole run at that pace.
    pub training_days: Fact,
    /// The id of the model that was served.
    pub serving_model: String,
    /// The chips that served it.
    pub serving_count: Fact,
    /// Tokens a second, over all readers.
    pub serving_total: Fact,
    /// Tokens a second, for one.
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
