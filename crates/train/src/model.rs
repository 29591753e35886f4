//! The model's dimensions, its initialization, and the layout of its weights in one flat array.
//!
//! The array holds, in order: the token embeddings, the position embeddings, each layer's four linear layers, the
//! output layer, and the gains and biases of every layer norm.

use fastrand::Rng;

/// The context length: the number of tokens in a sequence.
pub const CONTEXT: usize = 64;

/// A preset model size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Model::new` gives each one's shape")]
pub enum Size {
    Tiny,
    Small,
    Medium,
    Large,
}

impl Size {
    /// Every size, smallest first.
    pub const ALL: [Self; 4] = [Self::Tiny, Self::Small, Self::Medium, Self::Large];

    /// The name used in links and reports.
    pub fn name(self) -> &'static str {
        ["tiny", "small", "medium", "large"][self as usize]
    }

    /// The default learning rate, at which a model of this size learns quickly without diverging.
    pub fn usual_rate(self) -> f32 {
        [0.01, 0.004, 0.002, 0.001][self as usize]
    }
}

/// A decoder-only transformer like GPT-2, except that its linear layers have no biases and its output weights are not
/// tied to the token embeddings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    /// The vocabulary size.
    pub symbols: usize,
    /// The embedding dimension, often called `d_model`.
    pub width: usize,
    /// The number of attention heads in each layer.
    pub heads: usize,
    /// The number of layers, each with attention and an MLP.
    pub layers: usize,
}

/// The location and shape of a linear layer's weights, a row-major `inputs` x `outputs` matrix.
#[derive(Clone, Copy)]
pub(crate) struct Linear {
    /// The index of the first weight in the flat array.
    pub offset: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Model {
    /// The model of the given size for a vocabulary of `symbols` characters.
    pub fn new(size: Size, symbols: usize) -> Self {
        let (width, heads, layers) = [(16, 1, 1), (64, 2, 2), (128, 2, 4), (256, 4, 4)][size as usize];
        Self { symbols, width, heads, layers }
    }

    /// The vocabulary size rounded up to a whole number of four-lane vectors. The padding tokens never occur.
    pub(crate) fn padded_symbols(&self) -> usize {
        self.symbols.next_multiple_of(4)
    }

    /// The four linear layers of a transformer layer: the query-key-value projection, attention's output projection,
    /// and the MLP's up and down projections.
    pub(crate) fn linears(&self, layer: usize) -> [Linear; 4] {
        let width = self.width;
        let start = (self.padded_symbols() + CONTEXT + 12 * width * layer) * width;
        // Each tuple is an offset in units of width², then the inputs and the outputs in units of width.
        [(0, 1, 3), (3, 1, 1), (4, 1, 4), (8, 4, 1)].map(|(before, inputs, outputs)| Linear {
            offset: start + before * width * width,
            inputs: inputs * width,
            outputs: outputs * width,
        })
    }

    /// The output layer, which computes a logit for each token of the padded vocabulary.
    pub(crate) fn output(&self) -> Linear {
        Linear { outputs: self.padded_symbols(), ..self.linears(self.layers)[0] }
    }

    /// The offset of the gains of layer norm `index`, which its biases follow. Each layer has two layer norms, and a
    /// final one precedes the output layer.
    pub(crate) fn norm_offset(&self, index: usize) -> usize {
        self.output().offset + (self.padded_symbols() + 2 * index) * self.width
    }

    /// The length of the flat array of weights, including padding.
    pub fn weights(&self) -> usize {
        self.norm_offset(2 * self.layers + 1)
    }

    /// The number of parameters, which excludes the weights of padding tokens.
    pub fn parameters(&self) -> usize {
        self.weights() - 2 * (self.padded_symbols() - self.symbols) * self.width
    }

    /// Randomly initialized weights. Layer norms start with gains of one and biases of zero.
    pub fn untrained(&self, rng: &mut Rng) -> Vec<f32> {
        let mut weights = Vec::with_capacity(self.weights());
        // A uniform distribution of width √12 has a standard deviation of one.
        let mut fill_uniform = |count: usize, deviation: f32| {
            weights.extend((0..count).map(|_| (rng.f32() - 0.5) * 12.0_f32.sqrt() * deviation));
        };
        fill_uniform((self.padded_symbols() + CONTEXT) * self.width, 0.3);
        // The projections into the residual stream and the output layer are scaled down, so that each layer starts
        // close to the identity and the first predictions are close to uniform.
        let linears = (0..self.layers).flat_map(|layer| self.linears(layer).into_iter().zip([1.0, 0.2, 1.0, 0.2]));
        for (linear, scale) in linears.chain([(self.output(), 0.2)]) {
            fill_uniform(linear.inputs * linear.outputs, scale / (linear.inputs as f32).sqrt());
        }
        let gains_then_biases = (0..2 * self.width).map(|index| f32::from(index < self.width)).cycle();
        weights.extend(gains_then_biases.take(self.weights() - self.norm_offset(0)));
        weights
    }
}
