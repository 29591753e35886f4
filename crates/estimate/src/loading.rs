//! The time to move a model's weights: once from a drive into a chip's memory, and then from that memory to the
//! processor for every token. The times are lower bounds, because they assume peak bandwidth throughout.

use content::{Kind, Link};

use crate::transformer::Account;
use crate::{Chip, Time};

/// The bits per weight that are suggested to make a model fit in memory, most precise first.
const PRECISIONS: [f64; 5] = [16.0, 8.0, 4.0, 3.0, 2.0];

/// A model that is loaded from a drive onto one or more chips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loading<'a> {
    /// The model's parameter and FLOP counts.
    pub account: Account,
    /// The number of bits per weight.
    pub bits: f64,
    /// The drive that the weights are read from.
    pub storage: &'a Link,
    /// The interconnect between RAM and a discrete GPU, such as PCIe.
    pub link: &'a Link,
    /// The kind of chip.
    pub chip: Chip<'a>,
    /// The number of chips that the weights are split across.
    pub count: f64,
    /// Whether weights that do not fit in the chips' memory are fetched again for every token: from RAM for a discrete
    /// GPU, and otherwise from the drive.
    pub offload: bool,
}

impl<'a> Loading<'a> {
    /// The bytes of the weights.
    pub fn bytes(&self) -> f64 {
        self.account.weight_bytes(self.bits)
    }

    /// The bytes of the weights that one token uses. A mixture-of-experts model uses only some of its weights.
    pub fn active_bytes(&self) -> f64 {
        self.account.parameters_used(1.0) * self.bits / 8.0
    }

    /// The connections that the weights cross, in order: the drive, then the interconnect if the chip is a discrete
    /// GPU.
    pub fn stages(&self) -> Vec<&'a Link> {
        if self.chip.device.kind == Kind::Gpu { vec![self.storage, self.link] } else { vec![self.storage] }
    }

    /// The index in [`Self::stages`] of the stage with the lowest bandwidth.
    pub fn bottleneck(&self) -> usize {
        usize::from(self.stages().len() > 1 && self.link.gb_s.value < self.storage.gb_s.value)
    }

    /// The loading speed in bytes per second. The stages are pipelined, so only the slowest counts.
    pub fn throughput(&self) -> f64 {
        1e9 * self.stages()[self.bottleneck()].gb_s.value
    }

    /// The time to load all the weights, in seconds.
    pub fn load_seconds(&self) -> f64 {
        self.bytes() / self.throughput()
    }

    /// The combined memory capacity of the chips, in bytes.
    pub fn capacity(&self) -> f64 {
        self.count * self.chip.capacity()
    }

    /// The bytes of weights that do not fit in the chips' memory.
    pub fn overflow(&self) -> f64 {
        (self.bytes() - self.capacity()).max(0.0)
    }

    /// The time to read the active weights once, in seconds. Without `offload`, all weights are assumed to fit.
    pub fn pass_seconds(&self) -> f64 {
        let away = if self.offload { self.overflow() / self.bytes() } else { 0.0 };
        let fetch = 1e9 * self.stages()[self.stages().len() - 1].gb_s.value;
        self.active_bytes() * ((1.0 - away) / (self.count * self.chip.bandwidth()) + away / fetch)
    }

    /// The time of one token's forward pass: reading the active weights, and 2 FLOP of arithmetic per active weight.
    pub fn pass(&self) -> Time {
        let peak = 1e12 * self.chip.working_tflops(false).value * self.count;
        Time { delay: 0.0, arithmetic: 2.0 * self.account.parameters_used(1.0) / peak, memory: self.pass_seconds() }
    }

    /// The most bits per weight at which the model fits in memory, or `None` if it does not fit even at 2 bits.
    pub fn bits_that_fit(&self) -> Option<f64> {
        PRECISIONS.into_iter().find(|&bits| self.account.weight_bytes(bits) <= self.capacity())
    }
}
