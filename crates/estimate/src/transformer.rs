//! Counts a transformer's parameters, its memory, and the FLOP in each part of a forward pass.
//!
//! FLOP counts cover only the matmuls, for one sequence of T tokens, with the full T x T attention matrix and the LM
//! head applied to every token.

use content::Shape;

use crate::Work;

/// A part of a forward pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The projections to queries, keys and values.
    Qkv,
    /// The scores and the weighted sum of values.
    Attention,
    /// The projection of the heads' outputs.
    Output,
    /// The MLPs, or the router and the chosen experts.
    Mlp,
    /// The projection to the vocabulary.
    Head,
}

impl Part {
    /// Every part, in the order of a forward pass.
    pub const ALL: [Self; 5] = [Self::Qkv, Self::Attention, Self::Output, Self::Mlp, Self::Head];

    /// The name under which the page exposes this part's FLOP to scripts.
    pub fn output(self) -> &'static str {
        ["qkv-flop", "attention-flop", "output-flop", "mlp-flop", "lm-head-flop"][self as usize]
    }
}

/// The parameter, FLOP and memory counts of a transformer, derived from its [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Account {
    /// For each [`Part`], the number of weights that one token is multiplied by.
    multiplied: [f64; Part::ALL.len()],
    /// The multiply-adds of one pair of tokens, over all heads and layers.
    paired: f64,
    /// The number of weights in all routed experts, and the fraction of those experts that one token uses.
    routed: (f64, f64),
    /// The number of KV cache elements per layer and token.
    cached: f64,
    /// The number of activations per layer and token.
    activations: f64,
    shape: Shape,
    /// The total number of parameters. A tied embedding counts once.
    pub parameters: f64,
}

impl Account {
    /// Derives the counts from `shape`.
    pub fn new(shape: &Shape) -> Self {
        let [layers, d, heads, head, vocab] =
            [shape.layers, shape.width, shape.heads, shape.head_width(), shape.vocab].map(|size| size as f64);
        let when = |on: bool, count: f64| if on { count } else { 0.0 };

        let (rope, queries) = (when(shape.kv_rank > 0, shape.rope_width as f64), heads * head);
        let (query_rank, kv_rank) = (when(shape.kv_rank > 0, shape.query_rank as f64), shape.kv_rank as f64);
        let (qkv, cached) = if shape.kv_rank > 0 {
            let widened = heads * (head + rope);
            let query = if query_rank > 0.0 { query_rank * (d + widened) } else { d * widened };
            (query + d * (kv_rank + rope) + kv_rank * 2.0 * queries, kv_rank + rope)
        } else {
            let keys = shape.kv_heads() as f64 * head;
            (d * (queries + 2.0 * keys), 2.0 * keys)
        };

        let matrices = if shape.gated { 3.0 } else { 2.0 };
        let mlp = |inner: u64| matrices * d * inner as f64;
        let biased = |inner: u64| mlp(inner) + when(shape.mlp_bias, (matrices - 1.0) * inner as f64 + d);
        let inner = if shape.expert_width == 0 { shape.mlp_width } else { shape.expert_width };
        let sparse = when(shape.experts > 0, shape.layers.saturating_sub(shape.dense_layers) as f64);
        let (experts, shared) = (shape.experts as f64, shape.shared_experts as f64);
        let chosen = shape.active_experts.min(shape.experts) as f64;
        let mlp_used =
            (layers - sparse) * mlp(shape.mlp_width) + sparse * (d * experts + (chosen + shared) * mlp(inner));
        let mlp_held = (layers - sparse) * biased(shape.mlp_width)
            + sparse * (d * experts + when(shape.router_bias, experts) + (experts + shared) * biased(inner));

        let norm = d + when(shape.norm_bias, d);
        let norms = norm * if shape.double_norms { 4.0 } else { 2.0 } + when(shape.head_norms, 2.0 * head);
        let biases = when(shape.qkv_bias, queries + cached) + when(shape.output_bias, d);
        let embeddings = d * (vocab + when(!shape.tied, vocab) + shape.positions as f64);
        Self {
            multiplied: [layers * qkv, 0.0, layers * queries * d, mlp_used, d * vocab],
            paired: layers * heads * (2.0 * head + rope),
            routed: (sparse * experts * biased(inner), chosen / experts.max(1.0)),
            cached,
            activations: 4.0 * d + 2.0 * queries + cached + mlp_used / layers / d,
            shape: *shape,
            parameters: embeddings
                + layers * (qkv + queries * d + biases + norms + query_rank + kv_rank)
                + mlp_held
                + norm,
        }
    }

    /// The number of parameters that `tokens` tokens use in total, assuming that no two tokens share a routed expert
    /// until all experts are in use.
    pub fn parameters_used(&self, tokens: f64) -> f64 {
        let (routed, share) = self.routed;
        self.parameters - routed * (1.0 - (share * tokens).min(1.0))
    }

    /// The number of layers.
    pub fn layers(&self) -> f64 {
        self.shape.layers as f64
    }

    /// The bytes saved per token for the backward pass: 16-bit activations in every layer, and 32-bit logits.
    pub fn saved_bytes(&self) -> f64 {
        2.0 * self.activations * self.layers() + 4.0 * self.shape.vocab as f64
    }

    /// The bytes of one layer's 16-bit activations for `tokens` tokens, plus one vector of 32-bit logits for each of
    /// `readers` sequences.
    pub fn working_bytes(&self, tokens: f64, readers: f64) -> f64 {
        2.0 * self.activations * tokens + 4.0 * self.shape.vocab as f64 * readers
    }

    /// The bytes of the weights, at `bits` bits per weight.
    pub fn weight_bytes(&self, bits: f64) -> f64 {
        self.parameters * bits / 8.0
    }

    /// The FLOP of one part of a pass over `context` tokens.
    pub fn part_flop(&self, part: Part, context: f64) -> f64 {
        2.0 * context * if part == Part::Attention { context * self.paired } else { self.multiplied[part as usize] }
    }

    /// The FLOP of a whole forward pass over `context` tokens.
    pub fn flop(&self, context: f64) -> f64 {
        Part::ALL.iter().map(|&part| self.part_flop(part, context)).sum()
    }

    /// The context length, in tokens, at which attention takes as many FLOP as all other parts together.
    pub fn attention_overtakes(&self) -> f64 {
        self.multiplied.iter().sum::<f64>() / self.paired
    }

    /// The bytes of the 16-bit KV cache after `context` tokens. A sliding window includes the next token, so a windowed
    /// layer caches one token fewer than the window size, as in PyTorch.
    pub fn kv_cache_bytes(&self, context: f64) -> f64 {
        let Shape { layers, window, full_layers, .. } = self.shape;
        let full = if window == 0 { layers } else { full_layers.min(layers) };
        let in_window = context.min(window.saturating_sub(1) as f64);
        2.0 * self.cached * (full as f64 * context + (layers - full) as f64 * in_window)
    }

    /// The work of one pass, which reads the 16-bit weights that it uses and writes the cache.
    pub fn pass(&self, context: f64) -> Work {
        Work { flop: self.flop(context), bytes: 2.0 * self.parameters_used(context) + self.kv_cache_bytes(context) }
    }
}
