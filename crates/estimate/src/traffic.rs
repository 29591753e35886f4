//! A toy model of the memory traffic of an 8 x 8 product C = A x B, step by step, for each rung of the optimisation
//! ladder (a sequence of ever more optimised matmul kernels).
//!
//! Memory is fetched in cache lines of four numbers, or eight in f16, and each fetch counts as one trip to memory. The
//! CPU has a least-recently-used cache. The GPU has four lanes, and keeps only the tiles that its kernel loads
//! explicitly.

use std::ops::Range;

/// The side of the matrices.
pub const SIDE: usize = 8;
/// The lines that a core's cache holds.
pub const CACHE_LINES: usize = 6;

/// A set of matrix cells, as a bit mask in row-major order.
pub type Cells = u64;

/// A part of the product, as ranges of the rows of C, the inner dimension and the columns of C.
type Piece = [Range<usize>; 3];

/// The memory accesses of one step. Each two-element array is `[A, B]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The input cells that the step multiplies.
    pub read: [Cells; 2],
    /// The cells of C that the step adds to.
    pub summed: Cells,
    /// The cells in the cache lines that the step fetched from main memory.
    pub fetched: [Cells; 2],
    /// The cells that are in fast memory after the step.
    pub held: [Cells; 2],
    /// The number of cache lines fetched so far, including by this step.
    pub trips: usize,
}

/// The memory access trace of one rung's kernel over the whole product.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walk {
    /// The number of matrix elements in a cache line.
    pub line: usize,
    /// The steps in order. Each step adds one term to one or more cells of C.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum CachePolicy {
    Nothing,
    /// Fast memory keeps this many of the most recently used lines.
    Recent(usize),
    /// Fast memory keeps the inputs of the current block.
    Block,
}

/// The indices of the two rungs that need special handling: multi-core and half precision.
const ALL_CORES: usize = 4;
const F16: usize = 9;

const ROWS: usize = 0;
const TERMS: usize = 1;
const COLS: usize = 2;

/// Cuts `whole` into pieces of `size`. `order` lists the axes from the outermost loop to the innermost.
fn cut(whole: &Piece, size: [usize; 3], order: [usize; 3]) -> Vec<Piece> {
    order.into_iter().fold(vec![whole.clone()], |pieces, axis| {
        let parts = |piece: Piece| {
            piece[axis].clone().step_by(size[axis]).map(move |start| {
                let mut part = piece.clone();
                part[axis] = start..start + size[axis];
                part
            })
        };
        pieces.into_iter().flat_map(parts).collect()
    })
}

fn cells(rows: &Range<usize>, cols: &Range<usize>) -> Cells {
    rows.clone().flat_map(|row| cols.clone().map(move |col| 1 << (row * SIDE + col))).sum()
}

fn inputs([rows, terms, cols]: &Piece) -> [Cells; 2] {
    [cells(rows, terms), cells(terms, cols)]
}

impl Walk {
    /// Simulates the rung with index `rung`: 0 to 4 are the CPU's kernels, and 5 to 9 are the GPU's.
    pub fn of(rung: usize) -> Self {
        let (whole, dot, along_rows) = ([SIDE; 3], [ROWS, COLS, TERMS], [ROWS, TERMS, COLS]);
        let cache = CachePolicy::Recent(CACHE_LINES);
        // For each rung: the block size, the step size, the loop order within a block, and the cache policy.
        let (block, step, order, policy) = [
            (whole, [1, 1, 1], dot, cache),
            (whole, [1, 1, 1], along_rows, cache),
            ([SIDE, 4, 4], [1, 1, 1], along_rows, cache),
            ([SIDE, 4, 4], [1, 1, 4], along_rows, cache),
            ([SIDE, 4, SIDE], [1, 1, SIDE], along_rows, CachePolicy::Recent(2 * CACHE_LINES)),
            (whole, [4, 1, 1], dot, CachePolicy::Nothing),
            (whole, [1, 1, 4], dot, CachePolicy::Nothing),
            ([4, 4, 4], [1, 1, 4], dot, CachePolicy::Block),
            ([SIDE, 4, SIDE], [SIDE, 1, SIDE], dot, CachePolicy::Block),
            (whole, [SIDE, 1, SIDE], dot, CachePolicy::Block),
        ][rung];
        let line = if rung == F16 { 8 } else { 4 };
        let lines_of = |wanted: [Cells; 2]| {
            let all = (0..SIDE * SIDE).step_by(line).map(|first| ((1 << line) - 1) << first);
            let both = [0, 1].into_iter().flat_map(|matrix| all.clone().map(move |cells: Cells| (matrix, cells)));
            both.filter(|&(matrix, cells)| wanted[matrix] & cells != 0).collect::<Vec<_>>()
        };

        let (mut steps, mut kept, mut trips) = (Vec::new(), Vec::<(usize, Cells)>::new(), 0);
        for block in cut(&[0..SIDE, 0..SIDE, 0..SIDE], block, dot) {
            for (index, piece) in cut(&block, step, order).iter().enumerate() {
                let mut step =
                    Step { read: inputs(piece), summed: cells(&piece[ROWS], &piece[COLS]), ..Step::default() };
                if matches!((policy, index), (CachePolicy::Nothing, _) | (CachePolicy::Block, 0)) {
                    kept.clear();
                }
                for wanted in lines_of(if matches!(policy, CachePolicy::Block) { inputs(&block) } else { step.read }) {
                    if !kept.contains(&wanted) {
                        step.fetched[wanted.0] |= wanted.1;
                        // Two cores take half of the columns each, and both need every line of A.
                        trips += if rung == ALL_CORES && wanted.0 == 0 { 2 } else { 1 };
                    }
                    kept.retain(|&other| other != wanted);
                    kept.push(wanted);
                }
                if let CachePolicy::Recent(most) = policy {
                    kept.drain(..kept.len().saturating_sub(most));
                }
                kept.iter().for_each(|&(matrix, cells)| step.held[matrix] |= cells);
                steps.push(Step { trips, ..step });
            }
        }
        Self { line, steps }
    }

    /// The number of multiply-adds that each step does in parallel.
    pub fn at_once(&self) -> usize {
        SIDE.pow(3) / self.steps.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rung_does_the_whole_product_and_each_idea_pays() {
        let walks = (0..10).map(Walk::of);
        for walk in walks.clone() {
            let terms = |cell: usize| walk.steps.iter().filter(|step| step.summed >> cell & 1 == 1).count();
            assert!((0..SIDE * SIDE).all(|cell| terms(cell) == SIDE));
            assert!(walk.steps.iter().all(|step| [0, 1].iter().all(|&m| step.read[m] & !step.held[m] == 0)));
        }
        let costs: Vec<_> = walks.map(|walk| (walk.steps.last().unwrap().trips, walk.at_once())).collect();
        let cpu = [(640, 1), (144, 1), (48, 1), (48, 4), (48, 8)];
        assert_eq!(costs, [cpu, [(640, 4), (256, 4), (64, 4), (32, 64), (16, 64)]].concat());
    }
}
