//! One worker's piece of a problem, which it computes in memory of its own.

use super::split::part_of;
use super::split_matmul::grid;
use super::{Head, Kernel, Scratch};
use crate::Matmul;
use crate::probe::{BLOCK, MOST_OUTPUT, Probe};

/// One worker's piece of a problem. Its memory holds the inputs and then the output, all row-major.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the sizes are those of `Matmul` and `Attention`")]
pub enum Task {
    /// A tile of C, from a strip of A and a strip of B.
    Matmul { m: usize, k: usize, n: usize },
    /// `rows` queries of each head, against `keys` keys. Under a causal mask they are the last
    /// `rows` of those positions.
    Attention { heads: usize, rows: usize, keys: usize, d: usize, causal: bool },
    /// Some blocks of a probe. All probes have the same memory, so they can take turns on one input.
    Probe { probe: Probe, blocks: usize },
}

impl Task {
    /// The job as plain numbers, to cross into a worker.
    pub fn to_words(self) -> [usize; 5] {
        match self {
            Self::Matmul { m, k, n } => [0, m, k, n, 0],
            Self::Attention { heads, rows, keys, d, causal } => [1 + usize::from(causal), heads, rows, keys, d],
            Self::Probe { probe, blocks } => [3, probe as usize, blocks, 0, 0],
        }
    }

    /// The inverse of [`Task::to_words`].
    pub fn from_words(words: [usize; 5]) -> Self {
        match words {
            [0, m, k, n, _] => Self::Matmul { m, k, n },
            [3, probe, blocks, ..] => Self::Probe { probe: Probe::ALL[probe], blocks },
            [kind, heads, rows, keys, d] => Self::Attention { heads, rows, keys, d, causal: kind == 2 },
        }
    }

    /// Numbers in all the inputs, which is where the output starts.
    pub fn input_len(self) -> usize {
        match self {
            Self::Matmul { m, k, n } => (m + n) * k,
            Self::Attention { heads, rows, keys, d, .. } => heads * (rows + 2 * keys) * d,
            Self::Probe { blocks, .. } => blocks * BLOCK,
        }
    }

    /// Numbers in the inputs and the output together.
    pub fn memory_len(self) -> usize {
        self.input_len()
            + match self {
                Self::Matmul { m, n, .. } => m * n,
                Self::Attention { heads, rows, d, .. } => heads * rows * d,
                Self::Probe { blocks, .. } => blocks * MOST_OUTPUT,
            }
    }

    /// Computes part `part` of `parts`. A thread that must stay responsive takes many small parts.
    pub fn run(self, kernel: Kernel, (part, parts): (usize, usize), memory: &mut [f32], scratch: &mut Scratch) {
        let (inputs, out) = memory.split_at_mut(self.input_len());
        match self {
            Self::Matmul { m, k, n } => {
                let (down, across) = grid(m, n, parts);
                if part < down * across {
                    let (rows, cols) = (part_of(m, part / across, down), part_of(n, part % across, across));
                    let whole = Matmul::new(m, k, n);
                    let tile = Matmul {
                        m: rows.len(),
                        n: cols.len(),
                        a: whole.a.starting_at(rows.start, 0),
                        b: whole.b.starting_at(0, cols.start),
                        c: whole.c.starting_at(rows.start, cols.start),
                        ..whole
                    };
                    let (a, b) = inputs.split_at(m * k);
                    super::matmul(kernel, &tile, a, b, out, scratch);
                }
            }
            Self::Probe { probe, blocks } => {
                for (block, len) in part_of(blocks, part, parts).map(|block| (block, probe.output_len())) {
                    super::probes::run(probe, &inputs[block * BLOCK..][..BLOCK], &mut out[block * len..][..len]);
                }
            }
            Self::Attention { heads, rows, keys, d, causal } => {
                let (q, rest) = inputs.split_at(heads * rows * d);
                let (k, v) = rest.split_at(heads * keys * d);
                let mine = part_of(heads * rows, part, parts);
                for head in mine.start / rows..mine.end.div_ceil(rows) {
                    let (start, end) = (mine.start.max(head * rows), mine.end.min((head + 1) * rows));
                    let [k, v] = [k, v].map(|array| &array[head * keys * d..][..keys * d]);
                    let causal_from = causal.then(|| keys - rows + start % rows);
                    Head { q: &q[start * d..end * d], k, v, d, causal_from }.attend(
                        kernel,
                        &mut out[start * d..end * d],
                        scratch,
                    );
                }
            }
        }
    }
}
