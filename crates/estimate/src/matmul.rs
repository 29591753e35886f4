//! Matrix multiplication: a toy CPU and GPU that compute a small product, and the work of realistic products.

use crate::Work;

/// A toy chip that fills the cells of a product in reading order, one cell for each worker at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filler {
    /// The number of cores or lanes that work in parallel.
    pub workers: usize,
    /// The ticks that one worker takes per multiply-add.
    pub pace: usize,
    /// The launch overhead: the ticks before any worker starts.
    pub delay: usize,
}

impl Filler {
    /// The toy CPU: a few fast cores.
    pub const CPU: Self = Self { workers: 3, pace: 1, delay: 0 };
    /// The toy GPU: many slow lanes, with a launch overhead.
    pub const GPU: Self = Self { workers: 16, pace: 2, delay: 12 };

    /// The ticks that a product of side `n` takes.
    pub fn ticks(self, n: usize) -> usize {
        self.delay + (n * n).div_ceil(self.workers) * n * self.pace
    }

    /// The number of terms of `cell`'s dot product that have been added after `ticks`, in a product of side `n`.
    /// Returns `None` until a worker starts on the cell.
    pub fn terms(self, n: usize, cell: usize, ticks: usize) -> Option<usize> {
        let start = self.delay + cell / self.workers * n * self.pace;
        Some((ticks.checked_sub(start)? / self.pace).min(n))
    }

    /// The FLOP done after `ticks`.
    pub fn flop(self, n: usize, ticks: usize) -> usize {
        2 * (0..n * n).filter_map(|cell| self.terms(n, cell, ticks)).sum::<usize>()
    }
}

/// The vector length and matrix side in every [`Scale`] except the transformer layer.
pub const SIDE: usize = 1000;
/// The sequences in the transformer layer's batch.
pub const BATCH: usize = 32;
/// The number of tokens in each sequence.
pub const TOKENS: usize = 512;
/// The transformer layer's hidden size: the length of a token's vector.
pub const WIDTH: usize = 768;
/// The layer's attention heads.
pub const HEADS: usize = 12;

/// Four jobs, each much larger than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The dot product of two vectors.
    Dot,
    /// A vector times a square matrix, as in one dense layer.
    Layer,
    /// The product of two square matrices.
    Product,
    /// The matmuls and the attention of one transformer layer, on a batch.
    Transformer,
}

impl Scale {
    /// Every scale, smallest first.
    pub const ALL: [Self; 4] = [Self::Dot, Self::Layer, Self::Product, Self::Transformer];

    /// The scale's name in URLs.
    pub fn name(self) -> &'static str {
        ["dot", "layer", "product", "transformer"][self as usize]
    }

    /// The `[m, k, n]` shapes of the job's matmuls. `sequences` is the batch size of the transformer layer.
    pub fn products(self, sequences: usize) -> Vec<[usize; 3]> {
        let rows = sequences * TOKENS;
        match self {
            Self::Dot => vec![[1, SIDE, 1]],
            Self::Layer => vec![[1, SIDE, SIDE]],
            Self::Product => vec![[SIDE; 3]],
            // The fused QKV projection, the output projection, and the MLP's two matmuls.
            Self::Transformer => {
                vec![[rows, WIDTH, 3 * WIDTH], [rows, WIDTH, WIDTH], [rows, WIDTH, 4 * WIDTH], [rows, 4 * WIDTH, WIDTH]]
            }
        }
    }

    /// The job's FLOP and memory traffic in f32, if each operation reads its inputs and writes its output once.
    pub fn work(self) -> Work {
        let product = |sides: [usize; 3]| {
            let [m, k, n] = sides.map(|side| side as f64);
            Work { flop: 2.0 * m * k * n, bytes: 4.0 * (m * k + k * n + m * n) }
        };
        let heads = crate::attention::Heads { count: (BATCH * HEADS) as f64, width: (WIDTH / HEADS) as f64 };
        let attention = (self == Self::Transformer).then(|| heads.work(TOKENS as f64, true));
        self.products(BATCH).into_iter().map(product).chain(attention).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_toy_cpu_wins_only_the_smallest_products() {
        let ticks = |n| [Filler::CPU, Filler::GPU].map(|filler| filler.ticks(n));
        assert_eq!([2, 3, 4, 6, 8].map(ticks), [[4, 16], [9, 18], [24, 20], [72, 48], [176, 76]]);
    }

    #[test]
    fn both_do_the_same_arithmetic_and_the_gpu_starts_late() {
        for (filler, n) in [Filler::CPU, Filler::GPU].into_iter().flat_map(|filler| (2..=8).map(move |n| (filler, n))) {
            assert_eq!(filler.flop(n, filler.ticks(n)), 2 * n * n * n);
            assert!(filler.flop(n, filler.ticks(n) - 1) < 2 * n * n * n);
        }
        assert_eq!([11, 12, 14].map(|ticks| Filler::GPU.terms(6, 15, ticks)), [None, Some(0), Some(1)]);
        assert_eq!(Filler::GPU.terms(6, 16, 14), None);
    }

    #[test]
    fn the_work_of_the_four_jobs() {
        assert_eq!(Scale::ALL.map(|scale| scale.work().flop), [2e3, 2e6, 2e9, 257_698_037_760.0]);
        assert_eq!(Scale::ALL.map(|scale| scale.work().bytes), [8004.0, 4_008_000.0, 12e6, 1_034_944_512.0]);
    }
}
