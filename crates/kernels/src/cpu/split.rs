//! Cuts a problem into jobs for workers that share no memory.

use std::ops::Range;

use super::Task;
use super::split_matmul::split_matmul;
use crate::probe::{BLOCK, Probe};
use crate::{Attention, Problem};

/// The least work that is worth waking a core for. Native BLAS libraries draw a similar line.
const FLOP_PER_WORKER: f64 = 1e6;

/// Evenly spaced runs of numbers in a flat array: a rectangle of a row-major matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    start: usize,
    runs: usize,
    run_len: usize,
    stride: usize,
}

impl Block {
    pub(super) fn new(rows: Range<usize>, cols: Range<usize>, width: usize) -> Self {
        let start = rows.start * width + cols.start;
        if cols.len() == width {
            Self { start, runs: 1, run_len: rows.len() * width, stride: 0 }
        } else {
            Self { start, runs: rows.len(), run_len: cols.len(), stride: width }
        }
    }

    /// How many numbers it covers.
    pub fn count(&self) -> usize {
        self.runs * self.run_len
    }

    /// Where the block's numbers at positions `wanted` lie in the array, in order.
    pub fn ranges(self, wanted: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        (wanted.start / self.run_len..wanted.end.div_ceil(self.run_len)).map(move |run| {
            let (before, origin) = (run * self.run_len, self.start + run * self.stride);
            origin + wanted.start.saturating_sub(before)..origin + (wanted.end - before).min(self.run_len)
        })
    }
}

/// A job, and where its numbers lie in the whole problem's arrays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// What the worker computes.
    pub job: Task,
    /// What it needs of each input.
    pub inputs: Vec<Block>,
    /// What it gives of the output.
    pub output: Block,
}

/// How many of the `available` workers the problem can keep busy.
pub fn useful_workers(problem: &Problem, available: usize) -> usize {
    ((problem.flop() / FLOP_PER_WORKER) as usize).clamp(1, available)
}

/// Cuts a row-major problem into at most `workers` shares that cover its output once.
pub fn split(problem: &Problem, workers: usize) -> Vec<Share> {
    match *problem {
        Problem::Matmul(shape) => split_matmul(&shape, workers),
        Problem::Attention(shape) => split_attention(&shape, workers),
    }
}

/// Gives each of `workers` an equal run of a probe's `blocks`, of which there are at least as many.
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

fn split_attention(shape: &Attention, workers: usize) -> Vec<Share> {
    let &Attention { heads, n, d, causal } = shape;
    // Among equally quick grids the first has the most head groups, and so copies K and V least.
    let (groups, bands) = (1..=workers.min(heads))
        .rev()
        .map(|groups| (groups, (workers / groups).min(n)))
        .min_by_key(|&(groups, bands)| heads.div_ceil(groups) * n.div_ceil(bands))
        .unwrap_or((1, 1));
    // Under a mask the work up to a row grows with its square, so early bands are taller.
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

/// Part `part` of `0..len` cut into `parts` nearly equal ranges.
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
            // Past 16, a square grid that leaves one core out can beat thin strips on all of them.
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
