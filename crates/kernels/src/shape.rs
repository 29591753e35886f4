//! The shapes and size limits of the two operations, matmul and attention.

use crate::Fault;

/// The most numbers that one array may hold: 256 MiB, or a square of side 8,192.
pub const MAX_LEN: usize = 1 << 26;
/// The maximum width d of an attention head.
pub const MAX_HEAD_WIDTH: usize = 256;
/// The maximum number of tokens in an attention sequence.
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
    /// Returns the layout of a dense row-major matrix with `cols` columns.
    pub fn row_major(cols: usize) -> Self {
        Self { offset: 0, row: cols, col: 1 }
    }

    /// Returns the layout that reads the same array with rows and columns swapped.
    pub fn transposed(self) -> Self {
        Self { row: self.col, col: self.row, ..self }
    }

    /// Returns the layout of the submatrix whose top left corner is element (i, j).
    pub fn starting_at(self, i: usize, j: usize) -> Self {
        Self { offset: self.at(i, j), ..self }
    }

    /// Position of element (i, j).
    #[inline(always)]
    pub fn at(self, i: usize, j: usize) -> usize {
        self.offset + i * self.row + j * self.col
    }

    /// Returns the minimum length of an array that holds a `rows` x `cols` matrix in this layout.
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
    /// The layout of A.
    pub a: Layout,
    /// The layout of B.
    pub b: Layout,
    /// The layout of C. No two elements of C may share a position.
    pub c: Layout,
    /// Whether to add the product to C instead of overwriting C.
    pub accumulate: bool,
}

impl Matmul {
    /// Describes a product of dense row-major matrices that overwrites C.
    pub fn new(m: usize, k: usize, n: usize) -> Self {
        let [a, b, c] = [k, n, n].map(Layout::row_major);
        Self { m, k, n, a, b, c, accumulate: false }
    }

    /// Returns the minimum lengths of the arrays that hold A, B and C.
    pub fn spans(&self) -> [u64; 3] {
        [self.a.span(self.m, self.k), self.b.span(self.k, self.n), self.c.span(self.m, self.n)]
    }
}

/// A batch of matrix products that have the same shape and are evenly spaced in their arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batched {
    /// The shape and layouts of the first product.
    pub shape: Matmul,
    /// The number of products.
    pub count: usize,
    /// The strides from one product to the next, in the arrays of A, B and C respectively.
    pub steps: [usize; 3],
}

impl Batched {
    /// Returns a batch that holds a single product.
    pub fn one(shape: Matmul) -> Self {
        Self { shape, count: 1, steps: [0; 3] }
    }

    /// Returns the minimum lengths of the arrays that hold A, B and C.
    pub fn spans(&self) -> [u64; 3] {
        let first = self.shape.spans();
        std::array::from_fn(|index| first[index] + (self.count as u64 - 1) * self.steps[index] as u64)
    }
}

/// softmax(Q Kᵀ / √d) V for each head. Q, K, V and the output are heads x n x d, row-major.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attention {
    /// The number of heads, each of which is computed independently.
    pub heads: usize,
    /// Tokens in the sequence.
    pub n: usize,
    /// Width of a head.
    pub d: usize,
    /// Whether a causal mask applies, so that each token attends only to itself and earlier tokens.
    pub causal: bool,
}

impl Attention {
    /// Returns how many keys are needed to compute the queries in rows `0..end` of one head.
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

    /// Returns the benchmark problem for `size`: square matrices of that side, or that many tokens through the 12
    /// attention heads of GPT-2 small. Attention is unmasked, so kernels really perform every FLOP that is counted.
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

    /// Returns the FLOP in the problem's matrix products, counting a multiply-add as 2. The count is an f64 because
    /// 2 x 2048³ overflows the `usize` of wasm32.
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

    /// Returns an error if a dimension is zero or exceeds its limit, or if an array would be longer than `max_len`,
    /// the device's maximum array length.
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
