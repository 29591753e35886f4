//! What it takes to train a model: 6ND FLOP, over peak x utilisation x devices.

use crate::calibration::Calibration;
use crate::memory::STATE_BYTES;
use crate::transformer::Account;
use crate::{Chip, Time};

/// The tokens that a device works on between two updates.
pub const STEP_TOKENS: f64 = 8192.0;

/// A model, as far as training cares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Network {
    /// All its parameters.
    pub parameters: f64,
    /// Those that one token uses.
    pub active: f64,
    /// The bytes that one token leaves for the backward pass.
    pub activation_bytes: f64,
}

impl Network {
    /// A known model.
    pub fn of(account: &Account) -> Self {
        Self {
            parameters: account.parameters,
            active: account.parameters_used(1.0),
            activation_bytes: account.saved_bytes(),
        }
    }

    /// A dense model of the usual proportions: 12d² parameters a layer, and 128 times as wide as it is deep.
    pub fn typical(parameters: f64) -> Self {
        let width = (parameters * 128.0 / 12.0).cbrt();
        Self { parameters, active: parameters, activation_bytes: 32.0 * width * width / 128.0 }
    }

    /// The arithmetic of learning from `tokens`: 2 FLOP forward and 4 backward, for each parameter and token.
    pub fn flop(&self, tokens: f64) -> f64 {
        6.0 * self.active * tokens
    }

    /// The bytes of its weights, gradients and optimiser state.
    pub fn state_bytes(&self) -> f64 {
        STATE_BYTES.iter().sum::<f64>() * self.parameters
    }
}

/// One epoch on some devices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Training<'a> {
    /// What learns.
    pub network: Network,
    /// The tokens that it reads.
    pub tokens: f64,
    /// The kind of device.
    pub chip: Chip<'a>,
    /// How many of them.
    pub count: f64,
    /// A CPU uses its 16-bit peak, and not its f32 vectors.
    pub cpu_half: bool,
    /// The share of peak to use in place of the calibrated one.
    pub utilisation: Option<f64>,
    /// What published runs say.
    pub calibration: Calibration,
}

impl<'a> Training<'a> {
    /// On one device, at the calibrated utilisation.
    pub fn new(network: Network, tokens: f64, chip: Chip<'a>, calibration: Calibration) -> Self {
        Self { network, tokens, chip, count: 1.0, cpu_half: false, utilisation: None, calibration }
    }

    /// Its arithmetic.
    pub fn flop(&self) -> f64 {
        self.network.flop(self.tokens)
    }

    /// The memory traffic: activations out and back, and the state in use read and written at each update.
    pub fn bytes(&self) -> f64 {
        let Network { active, activation_bytes, .. } = self.network;
        2.0 * self.tokens * (activation_bytes + STATE_BYTES.iter().sum::<f64>() * active / STEP_TOKENS)
    }

    /// One device's peak, in FLOP/s.
    pub fn peak(&self) -> f64 {
        1e12 * self.chip.working_tflops(self.cpu_half).value
    }

    /// The time on the wall. Its delay is what the devices spend communicating.
    pub fn time(&self) -> Time {
        let arithmetic = self.flop() / self.peak() / self.count;
        let memory = self.bytes() / self.chip.bandwidth() / self.count;
        if let Some(share) = self.utilisation {
            // The reader's own figure accounts for everything, memory included.
            return Time { delay: 0.0, arithmetic: arithmetic / share, memory: memory.min(arithmetic / share) };
        }
        let fit = self.calibration.training;
        let delay = fit.overhead * self.count.log2() * arithmetic.max(memory);
        Time { delay, arithmetic: fit.slowness * arithmetic, memory: fit.slowness * memory }
    }

    /// That time, in seconds.
    pub fn seconds(&self) -> f64 {
        self.time().seconds()
    }

    /// The share of peak that it comes to.
    pub fn share_of_peak(&self) -> f64 {
        self.flop() / (self.peak() * self.count * self.seconds())
    }

    /// The hours of all devices, added up.
    pub fn device_hours(&self) -> f64 {
        self.seconds() * self.count / 3600.0
    }

    /// The rent in dollars, if the device can be rented.
    pub fn rent(&self) -> Option<f64> {
        Some(self.device_hours() * self.chip.device.rent_usd_h.as_ref()?.value)
    }

    /// The energy at the chips' rated power, times `cooling`.
    pub fn kilowatt_hours(&self, cooling: f64) -> f64 {
        self.device_hours() * self.chip.design.power_w.value / 1e3 * cooling
    }

    /// The devices that would hold the state between them, if there are fewer than that.
    pub fn devices_wanted(&self) -> Option<f64> {
        Some(self.chip.needed_for(self.network.state_bytes())).filter(|&needed| needed > self.count)
    }
}
