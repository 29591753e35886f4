//! All that one device, or one of the CPU's workers, holds and does.

use std::ops::Range;

use kernels::Problem;

use crate::op::{HEADER, Op, Sums};
use crate::tape::Tape;
use crate::{CONTEXT, Model};

/// The passages that are written at once. Four fill a vector.
pub const SAMPLES: usize = 4;

/// A stretch of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// From tokens to the loss.
    Forward,
    /// From the loss to the gradient.
    Backward,
    /// From the gradient to new weights.
    Update,
}

/// One replica's share of a step.
#[derive(Clone, Debug)]
pub struct Work {
    /// Tokens in the whole batch, over all replicas.
    pub batch: usize,
    /// Sequences that go through together.
    pub sequences: usize,
    /// How many such groups go through, one after another.
    pub passes: usize,
    /// A pass's rows are cut into this many parts, each with a gradient of its own. More keep a GPU busier.
    pub parts: usize,
    /// The weights that this replica updates.
    pub shard: Range<usize>,
    /// The gradients that it sums to do so.
    pub addends: usize,
    /// The steps whose losses there is room for.
    pub backlog: usize,
    /// The inputs of every product are rounded to 16 bits.
    pub rounded: bool,
}

/// Arrays, and operations on them.
pub struct OpGraph {
    /// The length of each array.
    pub lens: Vec<usize>,
    /// Every operation. The other fields are ranges of these.
    pub ops: Vec<Op>,
    /// The forward and backward passes, in order.
    pub passes: Vec<(Phase, Range<usize>)>,
    /// The update.
    pub update: Range<usize>,
    /// Writing [`SAMPLES`] passages, one position at a time.
    pub sample: Range<usize>,
}

impl OpGraph {
    /// The graph for one replica of `model`.
    pub fn new(model: Model, work: &Work) -> Self {
        let &Work { batch, sequences, parts, addends, .. } = work;
        let (rows, shard) = (sequences * CONTEXT, work.shard.len());
        // Shards are equal, so the last may end in padding.
        let weights = model.weights().next_multiple_of(shard);
        let input = HEADER + (CONTEXT + 1) * (work.passes * sequences).max(SAMPLES);
        let mut lens = vec![weights, addends * shard, 2 * shard, input, work.backlog * work.passes * rows];
        let own = lens.len();
        let mut tape = Tape::new(model, sequences.max(SAMPLES), &mut lens);
        if work.rounded {
            let longest = lens[own..].iter().fold(weights, |longest, &len| longest.max(len));
            tape.rounded = Some([lens.len(), lens.len() + 1]);
            lens.extend([longest; 2]);
        }

        tape.sequences = sequences;
        let mut passes = Vec::new();
        for pass in 0..work.passes {
            let (tokens, start) = (tape.tokens(pass), tape.ops.len());
            tape.forward(tokens, 0..CONTEXT);
            tape.ops.push(Op::CrossEntropy { rows, batch, tokens, at: pass * rows, scores: tape.scores });
            let middle = tape.ops.len();
            tape.backward(tokens, Sums { at: 0, parts, rows: rows / parts, step: weights, accumulate: pass > 0 });
            passes.extend([(Phase::Forward, start..middle), (Phase::Backward, middle..tape.ops.len())]);
        }
        let update = tape.ops.len()..tape.ops.len() + 1;
        tape.ops.push(Op::AdamW { span: work.shard.clone(), parts: addends, decayed: model.norm(0) });

        (tape.sequences, tape.rounded) = (SAMPLES, None);
        for position in 0..CONTEXT {
            tape.forward(tape.tokens(0), position..position + 1);
            tape.ops.push(Op::Draw { position, tokens: tape.tokens(0), scores: tape.scores });
        }
        Self { lens, passes, sample: update.end..tape.ops.len(), update, ops: tape.ops }
    }

    /// The arithmetic of a step's matrix products, with a multiply-add as 2 FLOP.
    pub fn flop(&self) -> f64 {
        let flop = |op: &Op| match op {
            Op::Product(batch, _) => batch.count as f64 * Problem::Matmul(batch.shape).flop(),
            _ => 0.0,
        };
        self.ops[..self.update.end].iter().map(flop).sum()
    }

    /// The memory that its arrays take.
    pub fn bytes(&self) -> f64 {
        self.lens.iter().map(|&len| 4.0 * len as f64).sum()
    }
}
