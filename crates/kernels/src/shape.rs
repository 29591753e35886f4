//! The two operations, their sizes and their limits.

use crate::Fault;

/// The most numbers that one array may hold: 256 MiB, or a square of side 8,192.
pub const MAX_LEN: usize = 1 << 26;
/// The widest attention head.
pub const MAX_HEAD_WIDTH: usize = 256;
/// The longest attention sequence.
pub const MAX_TOKENS: usize = 1 << 17;

/// Where a matrix lies in a flat array: element (i, j) is at `offset + i * row + j * col`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Position of element (0, 0).
    pub offset: usize,
    /// Step from one row to the next.
    pub row: usize,
    /// Step from one column to the next.
    pub col: usize,
}

impl Layout {
    /// Rows of `cols` numbers, one after another.
    pub fn row_major(cols: usize) -> Self {
        Self { offset: 0, row: cols, col: 1 }
    }

    /// The same numbers, read with rows and columns swapped.
    pub fn transposed(self) -> Self {
        Self { row: self.col, col: self.row, ..self }
    }

    /// The part that starts at element (i, j).
    pub fn starting_at(self, i: usize, j: usize) -> Self {
        Self { offset: self.at(i, j), ..self }
    }

    /// Position of element (i, j).
    #[inline(always)]
    pub fn at(self, i: usize, j: usize) -> usize {
        self.offset + i * self.row + j * self.col
    }

    /// How long an array must be to hold `rows` x `cols` elements.
    pub fn span(self, rows: usize, cols: usize) -> u64 {
        let reach = |count: usize, step: usize| (count.saturating_sub(1) as u64).saturating_mul(step as u64);
        (self.offset as u64 + 1).saturating_add(reach(rows, self.row)).saturating_add(reach(cols, self.col))
    }
}

/// C = A x B, where A is m x k and B is k x n.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matmul {
    /// Rows of A and C.
    pub m: usize,
    /// Columns of A, and rows of B.
    pub k: usize,
    /// Columns of B and C.
    pub n: usize,
    /// Where A lies.
    pub a: Layout,
    /// Where B lies.
    pub b: Layout,
    /// Where C lies. Its elements must not overlap.
    pub c: Layout,
    /// Add to C instead of replacing it.
    pub accumulate: bool,
}

impl Matmul {
    /// A product of row-major matrices.
    pub fn new(m: usize, k: usize, n: usize) -> Self {
        let [a, b, c] = [k, n, n].map(Layout::row_major);
        Self { m, k, n, a, b, c, accumulate: false }
    }

    /// How long the arrays of A, B and C must be.
    pub fn spans(&self) -> [u64; 3] {
        [self.a.span(self.m, self.k), self.b.span(self.k, self.n), self.c.span(self.m, self.n)]
    }
}

/// Several products of one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batched {
    /// The first.
    pub shape: Matmul,
    /// How many there are.
    pub count: usize,
    /// The steps from one's A, B and C to the next one's.
    pub steps: [usize; 3],
}

impl Batched {
    /// A product by itself.
    pub fn one(shape: Matmul) -> Self {
        Self { shape, count: 1, steps: [0; 3] }
    }

    /// How long the arrays of A, B and C must be.
    pub fn spans(&self) -> [u64; 3] {
        let first = self.shape.spans();
        std::array::from_fn(|index| first[index] + (self.count as u64 - 1) * self.steps[index] as u64)
    }
}

/// softmax(Q Kᵀ / √d) V for each head. Q, K, V and the output are heads x n x d, row-major.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attention {
    /// Independent heads.
    pub heads: usize,
    /// Tokens in the sequence.
    pub n: usize,
    /// Width of a head.
    pub d: usize,
    /// A token sees only itself and earlier tokens.
    pub causal: bool,
}

impl Attention {
    /// How many keys the queries before row `end` see between them.
    pub fn keys_before(&self, end: usize) -> usize {
        if self.causal { end } else { self.n }
    }
}

/// One of the two operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Op {
    /// A matrix product.
    Matmul,
    /// Multi-head attention.
    Attention,
}

impl Op {
    /// Both operations.
    pub const ALL: [Self; 2] = [Self::Matmul, Self::Attention];

    /// The name used in links and scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Matmul => "matmul",
            Self::Attention => "attention",
        }
    }

    /// The problem that benchmarks mean by `size`: square matrices of that side, or that many
    /// tokens through the 12 heads of GPT-2 small. With no mask, every counted FLOP is done.
    pub fn problem(self, size: usize) -> Problem {
        match self {
            Self::Matmul => Problem::Matmul(Matmul::new(size, size, size)),
            Self::Attention => Problem::Attention(Attention { heads: 12, n: size, d: 64, causal: false }),
        }
    }
}

/// An operation with its sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A matrix product.
    Matmul(Matmul),
    /// Multi-head attention.
    Attention(Attention),
}

impl Problem {
    /// Which operation this is.
    pub fn op(&self) -> Op {
        match self {
            Self::Matmul(_) => Op::Matmul,
            Self::Attention(_) => Op::Attention,
        }
    }

    /// The arithmetic of the matrix products, with a multiply-add as 2 FLOP.
    /// It is an f64 because 2 x 2048³ does not fit the `usize` of wasm32.
    pub fn flop(&self) -> f64 {
        match *self {
            Self::Matmul(Matmul { m, k, n, .. }) => 2.0 * m as f64 * k as f64 * n as f64,
            Self::Attention(Attention { heads, n, d, causal }) => {
                let keys = if causal { (n as f64 + 1.0) / 2.0 } else { n as f64 };
                4.0 * heads as f64 * n as f64 * keys * d as f64
            }
        }
    }

    /// Name and length of each array: the inputs, then the output.
    pub fn arrays(&self) -> Vec<(&'static str, u64)> {
        match *self {
            Self::Matmul(matmul) => ["a", "b", "the result"].into_iter().zip(matmul.spans()).collect(),
            Self::Attention(Attention { heads, n, d, .. }) => {
                let len = (heads as u64).saturating_mul(n as u64).saturating_mul(d as u64);
                ["q", "k", "v", "the result"].map(|name| (name, len)).into()
            }
        }
    }

    /// Lengths of the inputs of a problem that passed [`Problem::validate`].
    pub fn input_lens(&self) -> Vec<usize> {
        let arrays = self.arrays();
        arrays[..arrays.len() - 1].iter().map(|&(_, len)| len as usize).collect()
    }

    /// Length of the output of a problem that passed [`Problem::validate`].
    pub fn output_len(&self) -> usize {
        self.arrays().last().map_or(0, |&(_, len)| len as usize)
    }

    /// Bytes in the inputs and the output together.
    pub fn bytes(&self) -> f64 {
        self.arrays().iter().map(|&(_, len)| 4.0 * len as f64).sum()
    }

    /// Refuses an empty problem, or one past a limit. `max_len` is the device's longest array.
    pub fn validate(&self, max_len: usize) -> Result<(), Fault> {
        let sizes = match *self {
            Self::Matmul(Matmul { m, k, n, .. }) => [("m", m, MAX_LEN), ("k", k, MAX_LEN), ("n", n, MAX_LEN)],
            Self::Attention(Attention { heads, n, d, .. }) => {
                [("heads", heads, MAX_LEN), ("n", n, MAX_TOKENS), ("d", d, MAX_HEAD_WIDTH)]
            }
        };
        for (name, size, limit) in sizes {
            if size == 0 {
                return Err(Fault::Shape(format!("{name} must be at least 1")));
            }
            if size > limit {
                return Err(Fault::Shape(format!("{name} = {size} is past the limit of {limit}")));
            }
        }
        match self.arrays().into_iter().find(|&(_, len)| len > max_len as u64) {
            Some((name, len)) => Err(Fault::Shape(format!(
                "{name} would hold {len} numbers, past this device's limit of {max_len} ({} MiB) for one array",
                max_len >> 18
            ))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flop_counts_pass_32_bits() {
        assert_eq!(Op::Matmul.problem(2048).flop(), 17_179_869_184.0);
        assert_eq!(Op::Attention.problem(2048).flop(), 12_884_901_888.0);
    }

    #[test]
    fn a_mask_leaves_the_lower_triangle() {
        let masked = Problem::Attention(Attention { heads: 1, n: 3, d: 1, causal: true });
        assert_eq!(masked.flop(), 4.0 * 6.0);
    }

    #[test]
    fn limits_name_their_cause() {
        let refusal = |problem: Problem, max_len| problem.validate(max_len).unwrap_err().to_string();
        let default_binding = 1 << 25;
        assert!(Op::Matmul.problem(5792).validate(default_binding).is_ok());
        assert!(refusal(Op::Matmul.problem(5793), default_binding).contains("128 MiB"));
        assert_eq!(refusal(Problem::Matmul(Matmul::new(1, 0, 1)), MAX_LEN), "k must be at least 1");
        let wide = Attention { heads: 1, n: 1, d: 257, causal: false };
        assert_eq!(refusal(Problem::Attention(wide), MAX_LEN), "d = 257 is past the limit of 256");
        let outer = Problem::Matmul(Matmul::new(65_536, 1, 65_536));
        assert!(refusal(outer, MAX_LEN).starts_with("the result would hold 4294967296 numbers"));
    }
}
