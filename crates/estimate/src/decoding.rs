//! The speed of token generation. Each decoding step reads the weights once and produces one token for every sequence
//! in the batch.

use crate::calibration::Calibration;
use crate::memory::Footprint;
use crate::transformer::Account;
use crate::{Chip, Time, Work};

/// A model that generates tokens for a batch of sequences on one or more devices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decoding<'a> {
    /// The model's parameter and FLOP counts.
    pub account: Account,
    /// The kind of device.
    pub chip: Chip<'a>,
    /// The number of devices that each layer is split across (tensor parallelism).
    pub count: f64,
    /// The number of bits per weight.
    pub bits: f64,
    /// The context length of each sequence so far, in tokens.
    pub context: f64,
    /// The batch size: the number of sequences that are decoded together.
    pub batch: f64,
    /// The efficiency factors fitted to published runs.
    pub calibration: Calibration,
}

impl Decoding<'_> {
    /// The FLOP and memory traffic of one decoding step.
    pub fn work(&self) -> Work {
        let Self { account, bits, context, batch, .. } = self;
        Work {
            flop: batch * account.flop(*context) / context,
            bytes: account.parameters_used(*batch) * bits / 8.0 + batch * account.kv_cache_bytes(*context),
        }
    }

    /// The time of one decoding step. Its matmuls are assumed to reach the same fraction of peak as in training.
    pub fn time(&self) -> Time {
        let (Work { flop, bytes }, fit) = (self.work(), self.calibration.decoding);
        let rate = 1e12 * self.chip.working_tflops(false).value * self.calibration.utilisation(self.count);
        Time {
            delay: fit.overhead * self.account.layers(),
            arithmetic: flop / rate / self.count,
            memory: fit.slowness * bytes / self.chip.bandwidth() / self.count,
        }
    }

    /// The tokens generated per second for each sequence of the batch.
    pub fn tokens_per_second(&self) -> f64 {
        1.0 / self.time().seconds()
    }

    /// The memory needed for the weights, the KV cache and the activations.
    pub fn footprint(&self) -> Footprint {
        Footprint::inference(&self.account, self.bits, self.context, self.batch)
    }

    /// The number of devices needed to hold the footprint, or `None` if `count` devices are enough.
    pub fn devices_wanted(&self) -> Option<f64> {
        Some(self.chip.needed_for(self.footprint().total())).filter(|&needed| needed > self.count)
    }
}
