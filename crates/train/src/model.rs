//! The model's sizes, and where each of its weights lies in one flat array.

use fastrand::Rng;

/// The characters that the model sees at once.
pub const CONTEXT: usize = 64;

/// How large a model is.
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

    /// A learning rate at which it learns quickly and does not diverge.
    pub fn usual_rate(self) -> f32 {
        [0.01, 0.004, 0.002, 0.001][self as usize]
    }
}

/// A decoder like GPT-2, except that its linear layers have no biases and its output has weights of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    /// Different characters.
    pub symbols: usize,
    /// Numbers that stand for one token.
    pub width: usize,
    /// Attention heads in a layer.
    pub heads: usize,
    /// Layers, each with attention and an MLP.
    pub layers: usize,
}

/// A linear layer's weights: a row for each input, with a column for each output.
#[derive(Clone, Copy)]
pub(crate) struct Linear {
    pub at: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Model {
    /// The model of this size for a text with `symbols` different characters.
    pub fn new(size: Size, symbols: usize) -> Self {
        let (width, heads, layers) = [(16, 1, 1), (64, 2, 2), (128, 2, 4), (256, 4, 4)][size as usize];
        Self { symbols, width, heads, layers }
    }

    /// The symbols, padded to whole vectors with ones that never occur.
    pub(crate) fn slots(&self) -> usize {
        self.symbols.next_multiple_of(4)
    }

    /// A layer's four: into queries, keys and values; out of attention; into the MLP; and out of it.
    /// They follow the embeddings, which have a row for each slot and then for each position.
    pub(crate) fn linears(&self, layer: usize) -> [Linear; 4] {
        let width = self.width;
        let start = (self.slots() + CONTEXT + 12 * width * layer) * width;
        [(0, 1, 3), (3, 1, 1), (4, 1, 4), (8, 4, 1)].map(|(before, inputs, outputs)| Linear {
            at: start + before * width * width,
            inputs: inputs * width,
            outputs: outputs * width,
        })
    }

    /// The layer that gives each slot its score.
    pub(crate) fn output(&self) -> Linear {
        Linear { outputs: self.slots(), ..self.linears(self.layers)[0] }
    }

    /// Where a layer norm's gains lie, with its biases after them. There are two in each layer, and one at the end.
    pub(crate) fn norm(&self, index: usize) -> usize {
        self.output().at + (self.slots() + 2 * index) * self.width
    }

    /// The length of the flat array.
    pub fn weights(&self) -> usize {
        self.norm(2 * self.layers + 1)
    }

    /// The weights that are not padding.
    pub fn parameters(&self) -> usize {
        self.weights() - 2 * (self.slots() - self.symbols) * self.width
    }

    /// The weights before any training.
    pub fn untrained(&self, rng: &mut Rng) -> Vec<f32> {
        let mut weights = Vec::with_capacity(self.weights());
        let mut draw = |count: usize, deviation: f32| {
            weights.extend((0..count).map(|_| (rng.f32() - 0.5) * 12.0_f32.sqrt() * deviation));
        };
        draw((self.slots() + CONTEXT) * self.width, 0.3);
        // A layer starts by adding little, and the output by favouring no character much.
        let linears = (0..self.layers).flat_map(|layer| self.linears(layer).into_iter().zip([1.0, 0.2, 1.0, 0.2]));
        for (linear, scale) in linears.chain([(self.output(), 0.2)]) {
            draw(linear.inputs * linear.outputs, scale / (linear.inputs as f32).sqrt());
        }
        let gains_then_biases = (0..2 * self.width).map(|index| f32::from(index < self.width)).cycle();
        weights.extend(gains_then_biases.take(self.weights() - self.norm(0)));
        weights
    }
}
