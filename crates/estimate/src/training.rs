//! The time, cost and energy of training a model. N parameters and D tokens take 6ND FLOP, at a speed of peak FLOP/s x
//! utilisation x the number of devices.

use crate::calibration::Calibration;
use crate::memory::STATE_BYTES;
use crate::transformer::Account;
use crate::{Chip, Time};

/// The tokens that a device works on between two updates.
pub const STEP_TOKENS: f64 = 8192.0;

/// The properties of a model that determine its training cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Network {
    /// The total number of parameters.
    pub parameters: f64,
    /// The number of parameters that one token uses, which is fewer in a mixture-of-experts model.
    pub active: f64,
    /// The bytes of activations saved per token for the backward pass.
    pub activation_bytes: f64,
}

impl Network {
    /// Takes the sizes from a model whose shape is known.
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

    /// The FLOP of training on `tokens` tokens: 2 forward and 4 backward, per active parameter and token.
    pub fn flop(&self, tokens: f64) -> f64 {
        6.0 * self.active * tokens
    }

    /// The bytes of the training state: the weights, the gradients and the optimiser state.
    pub fn state_bytes(&self) -> f64 {
        STATE_BYTES.iter().sum::<f64>() * self.parameters
    }
}

/// A training run of one epoch on one or more identical devices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Training<'a> {
    /// The model that is trained.
    pub network: Network,
    /// The number of training tokens.
    pub tokens: f64,
    /// The kind of device.
    pub chip: Chip<'a>,
    /// The number of devices.
    pub count: f64,
    /// Whether a CPU runs at its 16-bit peak instead of its f32 peak.
    pub cpu_half: bool,
    /// A fraction of peak FLOP/s that overrides the calibrated utilisation.
    pub utilisation: Option<f64>,
    /// The efficiency factors fitted to published runs.
    pub calibration: Calibration,
}

impl<'a> Training<'a> {
    /// A run on one device, at the calibrated utilisation.
    pub fn new(network: Network, tokens: f64, chip: Chip<'a>, calibration: Calibration) -> Self {
        Self { network, tokens, chip, count: 1.0, cpu_half: false, utilisation: None, calibration }
    }

    /// The total FLOP of the run.
    pub fn flop(&self) -> f64 {
        self.network.flop(self.tokens)
    }

    /// The run's memory traffic in bytes. Activations are written and read back, and the active parameters' training
    /// state is read and written at each update.
    pub fn bytes(&self) -> f64 {
        let Network { active, activation_bytes, .. } = self.network;
        2.0 * self.tokens * (activation_bytes + STATE_BYTES.iter().sum::<f64>() * active / STEP_TOKENS)
    }

    /// One device's peak, in FLOP/s.
    pub fn peak(&self) -> f64 {
        1e12 * self.chip.working_tflops(self.cpu_half).value
    }

    /// The wall-clock time of the run. Its `delay` is the time that the devices spend communicating.
    pub fn time(&self) -> Time {
        let arithmetic = self.flop() / self.peak() / self.count;
        let memory = self.bytes() / self.chip.bandwidth() / self.count;
        if let Some(share) = self.utilisation {
            // A utilisation that the user gave already includes every loss, so memory must not add to the time.
            return Time { delay: 0.0, arithmetic: arithmetic / share, memory: memory.min(arithmetic / share) };
        }
        let fit = self.calibration.training;
        let delay = fit.overhead * self.count.log2() * arithmetic.max(memory);
        Time { delay, arithmetic: fit.slowness * arithmetic, memory: fit.slowness * memory }
    }

    /// The wall-clock time of the run, in seconds.
    pub fn seconds(&self) -> f64 {
        self.time().seconds()
    }

    /// The fraction of peak FLOP/s that the run achieves (model FLOP utilisation).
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

    /// The energy in kilowatt-hours at the chips' rated power, times the data centre's overhead factor `cooling`.
    pub fn kilowatt_hours(&self, cooling: f64) -> f64 {
        self.device_hours() * self.chip.design.power_w.value / 1e3 * cooling
    }

    /// The number of devices needed to hold the training state, or `None` if `count` devices are enough.
    pub fn devices_wanted(&self) -> Option<f64> {
        Some(self.chip.needed_for(self.network.state_bytes())).filter(|&needed| needed > self.count)
    }
}
