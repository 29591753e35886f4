//! The memory footprint of a model during inference and during training.

use crate::transformer::Account;

/// The bytes per parameter in mixed-precision AdamW training, as `[weights, gradients, optimiser]`. The weights are
/// kept in both 16 and 32 bits, and the optimiser keeps two f32 moments.
pub const STATE_BYTES: [f64; 3] = [6.0, 4.0, 8.0];
/// The most prompt tokens that are processed at once (chunked prefill).
pub const PROMPT_PIECE: f64 = 512.0;

/// Memory use by purpose. Every field is in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint {
    /// The weights.
    pub weights: f64,
    /// The gradients of the weights.
    pub gradients: f64,
    /// The optimiser's running averages.
    pub optimiser: f64,
    /// The KV cache: the keys and values of the tokens so far.
    pub cache: f64,
    /// The activations: the layers' intermediate results.
    pub activations: f64,
}

impl Footprint {
    /// The footprint of inference: weights of `bits` bits each, and a 16-bit KV cache of `context` tokens for each of
    /// `batch` sequences. Only one layer's activations are held at a time.
    pub fn inference(account: &Account, bits: f64, context: f64, batch: f64) -> Self {
        Self {
            weights: account.weight_bytes(bits),
            cache: batch * account.kv_cache_bytes(context),
            activations: account.working_bytes(context.min(PROMPT_PIECE) + batch, batch),
            ..Self::default()
        }
    }

    /// The footprint of mixed-precision training on `batch` sequences of `context` tokens, with fused attention and no
    /// activation recomputation.
    pub fn training(account: &Account, context: f64, batch: f64) -> Self {
        let [weights, gradients, optimiser] = STATE_BYTES.map(|bytes| bytes * account.parameters);
        Self { weights, gradients, optimiser, cache: 0.0, activations: batch * context * account.saved_bytes() }
    }

    /// The fields' values, in the order in which they are declared.
    pub fn parts(&self) -> [f64; 5] {
        [self.weights, self.gradients, self.optimiser, self.cache, self.activations]
    }

    /// The total footprint, in bytes.
    pub fn total(&self) -> f64 {
        self.parts().iter().sum()
    }
}
