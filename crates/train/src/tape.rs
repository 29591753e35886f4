//! The model itself: its forward pass and its backward pass, written down as operations.

use std::ops::Range;

use kernels::{Batched, Layout, Matmul};

use crate::model::Linear;
use crate::op::{Array, GRADIENTS, HEADER, Op, Sums, Tokens, WEIGHTS};
use crate::{CONTEXT, Model};

/// What a layer norm leaves for its backward pass, and its result.
#[derive(Clone, Copy)]
struct Normed {
    normal: Array,
    scale: Array,
    out: Array,
}

/// What one layer keeps from its forward pass.
#[derive(Clone, Copy)]
struct Kept {
    before_attention: Normed,
    /// Each head's query, key and value, side by side.
    qkv: Array,
    shares: Array,
    mixed: Array,
    before_mlp: Normed,
    hidden: Array,
    active: Array,
}

/// One matrix for each head of each sequence: its array, where the first lies, and the step to the next.
#[derive(Clone, Copy)]
struct Heads(Array, Layout, usize);

impl Heads {
    fn transposed(self) -> Self {
        Self(self.0, self.1.transposed(), self.2)
    }

    fn at_position(self, position: usize) -> Self {
        Self(self.0, self.1.starting_at(position, 0), self.2)
    }
}

/// Writes down operations, and knows the arrays that they use.
pub struct Tape {
    model: Model,
    pub ops: Vec<Op>,
    /// The sequences that go through together.
    pub sequences: usize,
    /// Where a product's two inputs are rounded to, if they are.
    pub rounded: Option<[Array; 2]>,
    layers: Vec<Kept>,
    last: Normed,
    /// What each layer adds to. The backward pass keeps its gradient here.
    stream: Array,
    pub scores: Array,
    /// Room for gradients on their way back: of a row, of the MLP's or attention's inside, and of attention's shares.
    spare: [Array; 3],
}

impl Tape {
    /// Adds the lengths of its own arrays to `lens`, with room for `sequences`.
    pub fn new(model: Model, sequences: usize, lens: &mut Vec<usize>) -> Self {
        let (width, square) = (model.width, model.heads * CONTEXT);
        let mut array = |per_row: usize| {
            lens.push(sequences * CONTEXT * per_row);
            lens.len() - 1
        };
        let normed = |[normal, scale, out]: [Array; 3]| Normed { normal, scale, out };
        let layer = |_| {
            let [before_attention, before_mlp] = [(); 2].map(|()| normed([width, 1, width].map(&mut array)));
            let [qkv, shares, mixed, hidden, active] = [3 * width, square, width, 4 * width, 4 * width].map(&mut array);
            Kept { before_attention, qkv, shares, mixed, before_mlp, hidden, active }
        };
        let layers = (0..model.layers).map(layer).collect();
        let (last, spare) = (normed([width, 1, width].map(&mut array)), [width, 4 * width, square].map(&mut array));
        let (stream, scores) = (array(width), array(model.slots()));
        Self { model, ops: Vec::new(), sequences, rounded: None, layers, last, stream, scores, spare }
    }

    /// The tokens of the `pass`th group of sequences in the input.
    pub fn tokens(&self, pass: usize) -> Tokens {
        let at = HEADER + pass * (CONTEXT + 1) * self.sequences;
        Tokens { at, sequences: self.sequences, symbols: self.model.symbols, slots: self.model.slots() }
    }

    /// From tokens to scores, at these positions. Earlier positions' keys and values are still there.
    pub fn forward(&mut self, tokens: Tokens, positions: Range<usize>) {
        let Self { model, stream, sequences, .. } = *self;
        let (rows, width) = (positions.start * sequences..positions.end * sequences, model.width);
        self.ops.push(Op::Embed { rows: rows.clone(), width, tokens, to: stream });
        for (layer, kept) in self.layers.clone().into_iter().enumerate() {
            let [into_attention, out_of_attention, into_mlp, out_of_mlp] = model.linears(layer);

            self.norm(&rows, 2 * layer, kept.before_attention);
            self.linear(&rows, into_attention, kept.before_attention.out, kept.qkv);
            self.attention(positions.clone(), kept);
            self.linear(&rows, out_of_attention, kept.mixed, stream);

            self.norm(&rows, 2 * layer + 1, kept.before_mlp);
            self.linear(&rows, into_mlp, kept.before_mlp.out, kept.hidden);
            let span = 4 * width * rows.start..4 * width * rows.end;
            self.ops.push(Op::Gelu { span, from: kept.hidden, to: kept.active });
            self.linear(&rows, out_of_mlp, kept.active, stream);
        }
        self.norm(&rows, 2 * model.layers, self.last);
        self.linear(&rows, model.output(), self.last.out, self.scores);
    }

    /// From the gradient of the scores to that of every weight: the forward pass, read upwards.
    pub fn backward(&mut self, tokens: Tokens, sums: Sums) {
        let Self { model, stream, spare: [row, inside, _], .. } = *self;
        self.linear_back(sums, model.output(), self.last.out, self.scores, row);
        self.norm_back(sums, 2 * model.layers, self.last);
        for (layer, kept) in self.layers.clone().into_iter().enumerate().rev() {
            let [into_attention, out_of_attention, into_mlp, out_of_mlp] = model.linears(layer);

            self.linear_back(sums, out_of_mlp, kept.active, stream, inside);
            let len = 4 * model.width * CONTEXT * self.sequences;
            self.ops.push(Op::GeluBack { len, input: kept.hidden, gradient: inside });
            self.linear_back(sums, into_mlp, kept.before_mlp.out, inside, row);
            self.norm_back(sums, 2 * layer + 1, kept.before_mlp);

            self.linear_back(sums, out_of_attention, kept.mixed, stream, row);
            self.attention_back(kept);
            self.linear_back(sums, into_attention, kept.before_attention.out, inside, row);
            self.norm_back(sums, 2 * layer, kept.before_attention);
        }
        self.ops.push(Op::EmbedBack { sums, width: model.width, tokens, from: stream });
    }

    fn norm(&mut self, rows: &Range<usize>, index: usize, Normed { normal, scale, out }: Normed) {
        let (width, at) = (self.model.width, self.model.norm(index));
        self.ops.push(Op::Norm { rows: rows.clone(), width, at, from: self.stream, normal, scale, to: out });
    }

    fn norm_back(&mut self, sums: Sums, index: usize, Normed { normal, scale, .. }: Normed) {
        let (width, at, from) = (self.model.width, self.model.norm(index), self.spare[0]);
        let (rows, add) = (CONTEXT * self.sequences, index < 2 * self.model.layers);
        self.ops.push(Op::GainsBack { sums: Sums { at, ..sums }, width, from, normal });
        self.ops.push(Op::NormBack { rows, width, at, from, normal, scale, to: self.stream, add });
    }

    /// `to` = `from` x the weights. The stream is added to, which is the residual connection.
    fn linear(&mut self, rows: &Range<usize>, linear: Linear, from: Array, to: Array) {
        let dense = Matmul::new(rows.len(), linear.inputs, linear.outputs);
        let [a, c] = [dense.a, dense.c].map(|layout| layout.starting_at(rows.start, 0));
        let shape = Matmul { a, b: Layout { offset: linear.at, ..dense.b }, c, accumulate: to == self.stream, ..dense };
        self.product(Batched::one(shape), [from, WEIGHTS, to]);
    }

    /// Two products as large as the forward one: for the weights' gradient, and for that of the `input`.
    fn linear_back(&mut self, sums: Sums, linear: Linear, input: Array, from: Array, to: Array) {
        let Linear { at, inputs, outputs } = linear;
        let weights = Layout { offset: at, ..Layout::row_major(outputs) };
        let (a, accumulate) = (Layout::row_major(inputs).transposed(), sums.accumulate);
        let shape = Matmul { a, c: weights, accumulate, ..Matmul::new(inputs, sums.rows, outputs) };
        let steps = [sums.rows * inputs, sums.rows * outputs, sums.step];
        self.product(Batched { shape, count: sums.parts, steps }, [input, from, GRADIENTS]);
        let shape = Matmul { b: weights.transposed(), ..Matmul::new(CONTEXT * self.sequences, outputs, inputs) };
        self.product(Batched::one(shape), [from, WEIGHTS, to]);
    }

    fn attention(&mut self, positions: Range<usize>, kept: Kept) {
        let ([q, k, v], [mixed]) = (self.by_head(kept.qkv), self.by_head(kept.mixed));
        let [q, shares, mixed] = [q, squares(kept.shares), mixed].map(|heads| heads.at_position(positions.start));
        // The keys are padded to whole vectors, and the mask gives the padding no share.
        let (queries, keys, head_width) = (positions.len(), positions.end.next_multiple_of(4), self.head_width());
        self.each_head([queries, head_width, keys], [q, k.transposed(), shares]);
        self.ops.push(Op::Softmax { heads: self.heads(), positions, head_width, scores: kept.shares });
        self.each_head([queries, keys, head_width], [shares, v, mixed]);
    }

    fn attention_back(&mut self, kept: Kept) {
        let ([row, inside, gradient], head_width) = (self.spare, self.head_width());
        let ([q, k, v], shares) = (self.by_head(kept.qkv), squares(kept.shares));
        let ([for_q, for_k, for_v], for_shares, [for_mixed]) =
            (self.by_head(inside), squares(gradient), self.by_head(row));
        let mixing = [CONTEXT, CONTEXT, head_width];
        self.each_head(mixing, [shares.transposed(), for_mixed, for_v]);
        self.each_head([CONTEXT, head_width, CONTEXT], [for_mixed, v.transposed(), for_shares]);
        self.ops.push(Op::SoftmaxBack { heads: self.heads(), head_width, shares: kept.shares, gradient });
        self.each_head(mixing, [for_shares, k, for_q]);
        self.each_head(mixing, [for_shares.transposed(), q, for_k]);
    }

    fn heads(&self) -> usize {
        self.sequences * self.model.heads
    }

    fn head_width(&self) -> usize {
        self.model.width / self.model.heads
    }

    /// The matrices in an array that has `N` vectors for each head in a row.
    fn by_head<const N: usize>(&self, array: Array) -> [Heads; N] {
        let (width, step) = (self.head_width(), N * self.head_width());
        std::array::from_fn(|index| {
            Heads(array, Layout::row_major(self.heads() * step).starting_at(0, index * width), step)
        })
    }

    fn each_head(&mut self, [m, k, n]: [usize; 3], matrices: [Heads; 3]) {
        let [a, b, c] = matrices.map(|heads| heads.1);
        let shape = Matmul { m, k, n, a, b, c, accumulate: false };
        let batch = Batched { shape, count: self.heads(), steps: matrices.map(|heads| heads.2) };
        self.product(batch, matrices.map(|heads| heads.0));
    }

    /// Rounding the inputs and summing in f32 is what tensor cores do.
    fn product(&mut self, mut batch: Batched, mut arrays: [Array; 3]) {
        let ends = batch.spans();
        for (index, to) in self.rounded.into_iter().flatten().enumerate() {
            let layout = if index == 0 { &mut batch.shape.a } else { &mut batch.shape.b };
            self.ops.push(Op::Round { span: layout.offset..ends[index] as usize, from: arrays[index], to });
            (layout.offset, arrays[index]) = (0, to);
        }
        self.ops.push(Op::Product(batch, arrays));
    }
}

/// A square for each head, with a row for each query and a column for each key.
fn squares(array: Array) -> Heads {
    Heads(array, Layout::row_major(CONTEXT), CONTEXT * CONTEXT)
}
