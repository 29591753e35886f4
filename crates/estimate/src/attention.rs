//! Attention: a step-by-step computation of one head, and how the cost grows with the sequence length.

use crate::Work;

/// A step of softmax(Q Kᵀ / √d) V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// Takes the dot product of every query with every key.
    Scores,
    /// Divides each score by √d.
    Scale,
    /// Applies the causal mask, so that no token attends to a later token.
    Mask,
    /// Turns each row of scores into attention weights that add up to 1.
    Softmax,
    /// Sums the value vectors, weighted by each row's attention weights.
    Mix,
}

impl Step {
    /// All the steps, in the order in which they run.
    pub const ALL: [Self; 5] = [Self::Scores, Self::Scale, Self::Mask, Self::Softmax, Self::Mix];

    /// The step's FLOP for `n` tokens and head dimension `d`, counting masked cells too. Softmax counts as an
    /// exponential, an addition and a division per cell.
    pub fn flop(self, n: usize, d: usize) -> usize {
        n * n * [2 * d, 1, 0, 3, 2 * d][self as usize]
    }

    /// The number of independent tasks in the step, which could all run in parallel: one per score, except one per row
    /// for softmax and one per output element for the weighted sum.
    pub fn pieces(self, n: usize, d: usize) -> usize {
        n * [n, n, n, 1, d][self as usize]
    }
}

/// One causal attention head, computed in f64 with the intermediate results kept for display.
#[derive(Clone, Debug, PartialEq)]
pub struct Worked {
    /// The number of tokens.
    pub n: usize,
    /// The head dimension: the length of a query, key or value vector.
    pub d: usize,
    scores: Vec<f64>,
    weights: Vec<f64>,
    /// The attention output, as a row-major `n` x `d` matrix.
    pub output: Vec<f64>,
}

impl Worked {
    /// Computes the head from the queries, keys and values of `n` tokens, each a row-major `n` x `d` matrix.
    pub fn new(n: usize, [q, k, v]: [&[f32]; 3]) -> Self {
        let d = q.len() / n;
        let dot = |query: &[f32], key: &[f32]| query.iter().zip(key).map(|(&x, &y)| f64::from(x) * f64::from(y)).sum();
        let scores: Vec<f64> = q.chunks(d).flat_map(|query| k.chunks(d).map(move |key| dot(query, key))).collect();
        let (mut weights, mut output) = (vec![0.0; n * n], vec![0.0; n * d]);
        for row in 0..n {
            let seen = &scores[row * n..=row * n + row];
            let highest = seen.iter().copied().fold(f64::MIN, f64::max);
            let exponential = |score: &f64| ((score - highest) / (d as f64).sqrt()).exp();
            let total: f64 = seen.iter().map(exponential).sum();
            for (col, score) in seen.iter().enumerate() {
                weights[row * n + col] = exponential(score) / total;
                for at in 0..d {
                    output[row * d + at] += weights[row * n + col] * f64::from(v[col * d + at]);
                }
            }
        }
        Self { n, d, scores, weights, output }
    }

    /// The entry of the `n` x `n` attention matrix after `step`, or `None` if the entry is masked by then.
    pub fn cell(&self, step: Step, row: usize, col: usize) -> Option<f64> {
        let at = row * self.n + col;
        match step {
            _ if step >= Step::Mask && col > row => None,
            Step::Scores => Some(self.scores[at]),
            Step::Scale | Step::Mask => Some(self.scores[at] / (self.d as f64).sqrt()),
            Step::Softmax | Step::Mix => Some(self.weights[at]),
        }
    }

    /// The indices of the tokens that token `row` can attend to, from the highest attention weight to the lowest.
    pub fn ranking(&self, row: usize) -> Vec<usize> {
        let mut seen: Vec<usize> = (0..=row).collect();
        seen.sort_unstable_by(|&a, &b| self.weights[row * self.n + b].total_cmp(&self.weights[row * self.n + a]));
        seen
    }
}

/// A cost model of equally wide attention heads that compute in f32.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heads {
    /// The number of heads, summed over all layers.
    pub count: f64,
    /// The head dimension: the length of a query, key or value vector.
    pub width: f64,
}

impl Heads {
    /// The bytes of all heads' `n` x `n` score matrices, for `n` tokens.
    pub fn score_bytes(self, n: f64) -> f64 {
        4.0 * self.count * n * n
    }

    /// The bytes of all heads' queries, keys, values and outputs, which is all that a fused kernel keeps in memory.
    pub fn vector_bytes(self, n: f64) -> f64 {
        4.0 * self.count * 4.0 * n * self.width
    }

    /// The FLOP and memory traffic of attention's two matmuls over `n` tokens. Unless the kernel is `fused`, the scores
    /// are written to memory and read back, and then so are the softmax weights.
    pub fn work(self, n: f64, fused: bool) -> Work {
        let scores = if fused { 0.0 } else { 4.0 * self.score_bytes(n) };
        Work { flop: 4.0 * self.count * n * n * self.width, bytes: self.vector_bytes(n) + scores }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twice_the_text_is_four_times_the_work_and_the_scores() {
        let head = Heads { count: 1.0, width: 64.0 };
        assert_eq!([512.0, 1024.0].map(|n| head.work(n, true).flop), [67_108_864.0, 268_435_456.0]);
        assert_eq!([512.0, 131_072.0].map(|n| head.score_bytes(n)), [1_048_576.0, 68_719_476_736.0]);
        assert_eq!([true, false].map(|fused| head.work(512.0, fused).bytes), [524_288.0, 4_718_592.0]);
    }
}
