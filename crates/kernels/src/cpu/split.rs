//! Splits a problem into tasks for workers that share no memory.

use std::ops::Range;

use super::Task;
use super::split_matmul::split_matmul;
use crate::probe::{BLOCK, Probe};
use crate::{Attention, Problem};

/// The minimum FLOP that justify the overhead of using another worker. Native BLAS libraries have a similar
/// threshold.
const FLOP_PER_WORKER: f64 = 1e6;

/// A rectangle of a row-major matrix, described as evenly spaced runs of consecutive elements in the flat array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    start: usize,
    runs: usize,
    run_len: usize,
    stride: usize,
}

impl Block {
    /// Describes the given rows and columns of a matrix with `width` columns. Whole rows merge into a single run.
    pub(super) fn new(rows: Range<usize>, cols: Range<usize>, width: usize) -> Self {
        let start = rows.start * width + cols.start;
        if cols.len() == width {
            Self { start, runs: 1, run_len: rows.len() * width, stride: 0 }
        } else {
            Self { start, runs: rows.len(), run_len: cols.len(), stride: width }
        }
    }

    /// Returns the number of elements in the block.
    pub fn count(&self) -> usize {
        self.runs * self.run_len
    }

    /// Maps `wanted`, a range of the block's own elements counted in row-major order, to ranges of the flat array.
    pub fn ranges(self, wanted: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        (wanted.start / self.run_len..wanted.end.div_ceil(self.run_len)).map(move |run| {
            let (before, origin) = (run * self.run_len, self.start + run * self.stride);
            origin + wanted.start.saturating_sub(before)..origin + (wanted.end - before).min(self.run_len)
        })
    }
}

/// One worker's task, and where its inputs and output lie in the whole problem's arrays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// What the worker computes.
    pub job: Task,
    /// The part of each input array that the worker needs.
    pub inputs: Vec<Block>,
    /// The part of the output array that the worker produces.
    pub output: Block,
}

/// How many of the `available` workers the problem can keep busy.
pub fn useful_workers(problem: &Problem, available: usize) -> usize {
    ((problem.flop() / FLOP_PER_WORKER) as usize).clamp(1, available)
}

/// Splits a row-major problem into at most `workers` shares, which together produce each output exactly once.
pub fn split(problem: &Problem, workers: usize) -> Vec<Share> {
    match *problem {
        Problem::Matmul(shape) => split_matmul(&shape, workers),
        Problem::Attention(shape) => split_attention(&shape, workers),
    }
}

/// Splits a probe's `blocks` into nearly equal consecutive ranges, one for each worker. There must be at least as
/// many blocks as workers.
pub fn split_probe(probe: Probe, blocks: usize, workers: usize) -> Vec<Share> {
    let share = |worker: usize| {
        let (mine, len) = (part_of(blocks, worker, workers), probe.output_len());
        Share {
            job: Task::Probe { probe, blocks: mine.len() },
            inputs: vec![Block::new(mine.clone(), 0..BLOCK, BLOCK)],
            output: Block::new(mine, 0..len, len),
        }
    };
    (0..workers).map(share).collect()
}

/// Splits attention over a grid: the heads are divided into groups, and each group's queries into bands of rows.
fn split_attention(shape: &Attention, workers: usize) -> Vec<Share> {
    let &Attention { heads, n, d, causal } = shape;
    // Pick the grid whose largest share is smallest. A tie goes to the grid with the most head groups, because
    // every band needs its own copy of K and V.
    let (groups, bands) = (1..=workers.min(heads))
        .rev()
        .map(|groups| (groups, (workers / groups).min(n)))
        .min_by_key(|&(groups, bands)| heads.div_ceil(groups) * n.div_ceil(bands))
        .unwrap_or((1, 1));
    // `edge` gives the first row of a band. Under a causal mask, the work up to row r grows with r², so earlier
    // bands get more rows.
    let edge = |band: usize| {
        let share = band as f64 / bands as f64;
        (n as f64 * if causal { share.sqrt() } else { share }).round() as usize
    };
    (0..groups * bands)
        .map(|index| (part_of(heads, index / bands, groups), edge(index % bands)..edge(index % bands + 1)))
        .filter(|(_, rows)| !rows.is_empty())
        .map(|(heads, rows)| {
            let keys = shape.keys_before(rows.end);
            let queries = Block::new(heads.clone(), rows.start * d..rows.end * d, n * d);
            let seen = Block::new(heads.clone(), 0..keys * d, n * d);
            Share {
                job: Task::Attention { heads: heads.len(), rows: rows.len(), keys, d, causal },
                inputs: vec![queries, seen, seen],
                output: queries,
            }
        })
        .collect()
}

/// Splits `0..len` into `parts` nearly equal ranges, and returns the range at index `part`.
pub(super) fn part_of(len: usize, part: usize, parts: usize) -> Range<usize> {
    let edge = |part: usize| (len as u64 * part as u64 / parts as u64) as usize;
    edge(part)..edge(part + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Op;
    use crate::cpu::split_matmul::grid;

    #[test]
    fn every_core_works_and_none_holds_all_of_b() {
        for workers in 2..=32 {
            let shares = split(&Op::Matmul.problem(2048), workers);
            // With more than 16 workers, a squarer grid that leaves one idle can beat thin strips that use them
            // all.
            assert!(shares.len() + usize::from(workers > 16) >= workers);
            assert!(shares.iter().all(|share| share.inputs[1].count() <= 2048 * 1024));
        }
        assert_eq!(grid(2048, 2048, 16), (4, 4));
    }

    #[test]
    fn masked_bands_get_equal_work() {
        let one_head = Problem::Attention(Attention { heads: 1, n: 1000, d: 8, causal: true });
        for share in split(&one_head, 4) {
            let Task::Attention { rows, keys, .. } = share.job else { panic!("not attention") };
            let scores = rows * (2 * keys - rows + 1) / 2;
            assert!(scores.abs_diff(125_125) < 1000, "{scores}");
        }
    }

    #[test]
    fn tiny_problems_stay_on_one_core() {
        assert_eq!(useful_workers(&Op::Matmul.problem(32), 8), 1);
        assert_eq!(useful_workers(&Op::Matmul.problem(256), 8), 8);
    }
}
