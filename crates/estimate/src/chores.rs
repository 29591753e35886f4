//! Two everyday jobs that do not suit a GPU: training a tiny model, and preprocessing text.

use crate::{Matchup, Time, Work};

/// The number of parameters in the small model.
pub const SMALL_PARAMETERS: f64 = 100_000.0;
/// The number of training samples in one epoch of the small model.
pub const SMALL_SAMPLES: f64 = 1e6;
/// The small model's batch size, in samples.
pub const SMALL_BATCH: f64 = 32.0;
/// The kernel launches per training step: the forward and backward passes of a few layers, and the update.
pub const SMALL_KERNELS: f64 = 20.0;
/// The size of the text to preprocess, in bytes.
pub const TEXT_BYTES: f64 = 10e9;
/// The number of operations per byte of text.
pub const TEXT_OPERATIONS: f64 = 10.0;

/// The `[CPU, GPU]` times for one epoch of the small model. Every kernel pays the launch overhead.
pub fn small_model(chips: Matchup) -> [Time; 2] {
    let step = Work { flop: 6.0 * SMALL_PARAMETERS * SMALL_BATCH, bytes: 4.0 * 6.0 * SMALL_PARAMETERS };
    let steps = SMALL_SAMPLES / SMALL_BATCH;
    [chips.cpu_time(step), chips.gpu_time(step)]
        .map(|time| Time { delay: SMALL_KERNELS * time.delay, ..time }.times(steps))
}

/// The `[CPU, GPU]` times for one preprocessing pass over text in RAM. The GPU's delay includes copying the text to the
/// GPU and back.
pub fn preprocessing(chips: Matchup) -> [Time; 2] {
    let work = Work { flop: TEXT_OPERATIONS * TEXT_BYTES, bytes: 2.0 * TEXT_BYTES };
    let gpu = chips.gpu_time(work);
    [chips.cpu_time(work), Time { delay: gpu.delay + chips.copy_seconds(work), ..gpu }]
}
