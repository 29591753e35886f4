//! The fast CPU matmul: cache blocks, packed panels, and a
//! tile of vector sums from the microkernel.

use super::Scratch;
use super::microkernel::{COLS, ROWS, VECTORS, multiply_add};
use super::panels::{blocks, pack};
use super::simd::{LANES, add, load, splat, store};
use crate::{Layout, Matmul};

/// Steps along k in one block: a panel of B and one of A share the first-level cache.
const DEPTH: usize = 384;
/// Rows of A in one block, which stays in the second-level cache.
const BLOCK_ROWS: usize = 24 * ROWS;
/// Columns of B in one block.
const BLOCK_COLS: usize = 512_usize.next_multiple_of(COLS);

pub fn matmul(shape: &Matmul, a: &[f32], b: &[f32], c: &mut [f32], scratch: &mut Scratch) {
    let &Matmul { m, k, n, .. } = shape;
    let b_len = k.min(DEPTH) * n.min(BLOCK_COLS).next_multiple_of(COLS);
    let a_len = k.min(DEPTH) * m.min(BLOCK_ROWS).next_multiple_of(ROWS);
    let (packed_b, packed_a) = scratch.take(b_len + a_len).split_at_mut(b_len);

    for (j, cols) in blocks(n, BLOCK_COLS) {
        for (p, depth) in blocks(k, DEPTH) {
            pack::<COLS>(b, shape.b.starting_at(p, j), depth, cols, packed_b);
            for (i, rows) in blocks(m, BLOCK_ROWS) {
                pack::<ROWS>(a, shape.a.starting_at(i, p).transposed(), depth, rows, packed_a);
                for (dj, tile_cols) in blocks(cols, COLS) {
                    let b_panel = &packed_b[dj * depth..][..COLS * depth];
                    for (di, tile_rows) in blocks(rows, ROWS) {
                        let a_panel = &packed_a[di * depth..][..ROWS * depth];
                        let place = shape.c.starting_at(i + di, j + dj);
                        tile(a_panel, b_panel, c, place, (tile_rows, tile_cols), shape.accumulate || p > 0);
                    }
                }
            }
        }
    }
}

/// Computes one tile of C. Browsers optimise a wasm function between calls, never during one, so
/// the hot loop must be a function of its own.
#[inline(never)]
fn tile(a: &[f32], b: &[f32], c: &mut [f32], place: Layout, (rows, cols): (usize, usize), accumulate: bool) {
    let sums = multiply_add([[splat(0.0); VECTORS]; ROWS], a, ROWS, b);
    if (rows, cols, place.col) == (ROWS, COLS, 1) {
        for (r, sums) in sums.into_iter().enumerate() {
            for (sum, to) in sums.into_iter().zip(c[place.at(r, 0)..][..COLS].chunks_exact_mut(LANES)) {
                store(to, if accumulate { add(load(to), sum) } else { sum });
            }
        }
    } else {
        let mut numbers = [0.0; ROWS * COLS];
        for (&sum, to) in sums.as_flattened().iter().zip(numbers.chunks_exact_mut(LANES)) {
            store(to, sum);
        }
        for (r, row) in numbers.chunks(COLS).take(rows).enumerate() {
            for (j, &sum) in row[..cols].iter().enumerate() {
                let cell = &mut c[place.at(r, j)];
                *cell = if accumulate { *cell + sum } else { sum };
            }
        }
    }
}
