//! All cores. C is cut into one tile for each worker, which
//! gets its own strips of A and B, and runs the SIMD rung on
//! them. No worker waits for another.

use super::split::part_of;
use super::{Block, Share, Task};
use crate::Matmul;

pub fn split_matmul(&Matmul { m, k, n, .. }: &Matmul, workers: usize) -> Vec<Share> {
    let (down, across) = grid(m, n, workers);
    let share = |index: usize| {
        let rows = part_of(m, index / across, down);
        let cols = part_of(n, index % across, across);
        let strip_of_a = Block::new(rows.clone(), 0..k, k);
        let strip_of_b = Block::new(0..k, cols.clone(), n);
        Share {
            job: Task::Matmul { m: rows.len(), k, n: cols.len() },
            inputs: vec![strip_of_a, strip_of_b],
            output: Block::new(rows, cols, n),
        }
    };
    (0..down * across).map(share).collect()
}

/// Picks the (down, across) grid that cuts an m x n matrix into at most `tiles` tiles, so that the
/// largest tile takes the least time. Copying a row of A or a column of B costs about as much as
/// computing 16 outputs, which favours square tiles. A tie goes to the grid that cuts B more finely.
pub fn grid(m: usize, n: usize, tiles: usize) -> (usize, usize) {
    (1..=tiles.min(m))
        .map(|down| (down, (tiles / down).min(n)))
        .min_by_key(|&(down, across)| {
            let (rows, cols) = (m.div_ceil(down) as u64, n.div_ceil(across) as u64);
            rows * cols + 16 * (rows + cols)
        })
        .unwrap_or((1, 1))
}
