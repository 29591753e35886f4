//! The operations that a device must be able to do, and the arrays that it does them on.
//!
//! An activation has a row for each token. Rows go by position, and then by sequence: so every head
//! of every sequence lies one fixed step after the last, and one batched product serves them all.

use std::ops::Range;

use kernels::Batched;

/// The number of an array of f32.
pub type Array = usize;

/// All the weights.
pub const WEIGHTS: Array = 0;
/// One or more parts of the gradient, which AdamW sums in order.
pub const GRADIENTS: Array = 1;
/// AdamW's running means of the gradient, and then of its square.
pub const MOMENTS: Array = 2;
/// What changes from step to step: [`HEADER`] numbers, and then tokens.
pub const INPUT: Array = 3;
/// Each token's loss.
pub const LOSSES: Array = 4;

/// The numbers before the tokens of an input. For a step they are the learning rate, AdamW's two
/// corrections, and where in [`LOSSES`] to write. For a sample the first is the temperature.
pub const HEADER: usize = 4;
/// How much of each of AdamW's running means is kept in a step.
pub const BETAS: [f32; 2] = [0.9, 0.99];
/// What AdamW adds to the root of its second mean.
pub const ADAM_EPSILON: f32 = 1e-8;
/// AdamW's weight decay.
pub const DECAY: f32 = 0.1;
/// What a layer norm adds to the variance.
pub const NORM_EPSILON: f32 = 1e-5;
/// GELU, in GPT-2's form, is x times the sigmoid of `GELU[0]` x + `GELU[1]` x³.
pub const GELU: [f32; 2] = [1.595_769_2, 0.071_354_814];

/// Where a gradient goes that is a sum over rows.
#[derive(Clone, Copy, Debug)]
pub struct Sums {
    /// Where in [`GRADIENTS`] the first part's is.
    pub at: usize,
    /// The rows are cut into this many parts, each with a sum of its own.
    pub parts: usize,
    /// Rows in a part.
    pub rows: usize,
    /// The step from one part's sum to the next.
    pub step: usize,
    /// Add to what is there.
    pub accumulate: bool,
}

/// How to find a row's token, and its two embeddings.
#[derive(Clone, Copy, Debug)]
pub struct Tokens {
    /// Where in [`INPUT`] the first row's token is. The token to be guessed is one position on.
    pub at: usize,
    /// Rows at each position.
    pub sequences: usize,
    /// Different characters.
    pub symbols: usize,
    /// Scores in a row, and the embeddings that come before those of positions.
    pub slots: usize,
}

/// One operation. A name that ends in `Back` turns the gradient of an output into that of an input.
/// `width` is the length of a row, and a multiple of four.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each operation's line names its fields")]
pub enum Op {
    /// C = A x B, on the arrays `[a, b, c]`.
    Product(Batched, [Array; 3]),
    /// Sets each row of `to` to the sum of its token's embedding and its position's.
    Embed { rows: Range<usize>, width: usize, tokens: Tokens, to: Array },
    /// Sums each row of `from` into the gradients of both its embeddings.
    EmbedBack { sums: Sums, width: usize, tokens: Tokens, from: Array },
    /// Layer norm, with the gains at `at`. Besides `to`, it keeps each `normal` row and the `scale` that made it so.
    Norm { rows: Range<usize>, width: usize, at: usize, from: Array, normal: Array, scale: Array, to: Array },
    /// Sets `to`, or adds to it.
    NormBack { rows: usize, width: usize, at: usize, from: Array, normal: Array, scale: Array, to: Array, add: bool },
    /// The gradients of a layer norm's gains and biases.
    GainsBack { sums: Sums, width: usize, from: Array, normal: Array },
    /// Scales, masks and softmaxes the rows `positions` of each of `heads` squares of `scores`, in place.
    Softmax { heads: usize, positions: Range<usize>, head_width: usize, scores: Array },
    /// Turns `gradient` from that of the softmax's `shares` into that of its scores, in place.
    SoftmaxBack { heads: usize, head_width: usize, shares: Array, gradient: Array },
    /// The MLP's activation, on a run of numbers.
    Gelu { span: Range<usize>, from: Array, to: Array },
    /// Multiplies `gradient` by GELU's slope at `input`, in place.
    GeluBack { len: usize, input: Array, gradient: Array },
    /// Writes each row's loss to [`LOSSES`] from `at` on, and replaces `scores` by the gradient of the mean loss of `batch` rows.
    CrossEntropy { rows: usize, batch: usize, tokens: Tokens, at: usize, scores: Array },
    /// Updates the weights in `span` from `parts` gradients of that length. Weights before `decayed` decay.
    AdamW { span: Range<usize>, parts: usize, decayed: usize },
    /// Copies a run of numbers, rounded to bfloat16.
    Round { span: Range<usize>, from: Array, to: Array },
    /// Draws each sequence's next token from its `scores`. It takes the place of a random share in [`INPUT`].
    Draw { position: usize, tokens: Tokens, scores: Array },
}
