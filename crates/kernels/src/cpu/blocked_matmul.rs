//! Cache blocks. A block of B is copied to a buffer that fits
//! in cache, and every row of A uses it before the next is
//! fetched. The same idea holds one level up: a 3 x 3 tile of
//! sums stays in registers, so each number that is read
//! serves three multiply-adds.

use super::Scratch;
use super::panels::{blocks, pack};
use crate::Matmul;

const TILE: usize = 3;
const DEPTH: usize = 256;
const BLOCK_COLS: usize = 64 * TILE;

pub fn matmul(shape: &Matmul, a: &[f32], b: &[f32], c: &mut [f32], scratch: &mut Scratch) {
    let (strip, block) = scratch.take(DEPTH * (TILE + BLOCK_COLS)).split_at_mut(DEPTH * TILE);
    for (j, cols) in blocks(shape.n, BLOCK_COLS) {
        for (p, depth) in blocks(shape.k, DEPTH) {
            pack::<TILE>(b, shape.b.starting_at(p, j), depth, cols, block);
            for (i, rows) in blocks(shape.m, TILE) {
                pack::<TILE>(a, shape.a.starting_at(i, p).transposed(), depth, rows, strip);
                for (dj, width) in blocks(cols, TILE) {
                    let sums = tile(strip, &block[dj * depth..][..TILE * depth]);
                    for (r, sums) in sums.iter().enumerate().take(rows) {
                        for (s, sum) in sums.iter().enumerate().take(width) {
                            let cell = &mut c[shape.c.at(i + r, j + dj + s)];
                            *cell = if shape.accumulate || p > 0 { *cell + sum } else { *sum };
                        }
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn tile(a: &[f32], b: &[f32]) -> [[f32; TILE]; TILE] {
    let mut sums = [[0.0; TILE]; TILE];
    for (xs, ys) in a.as_chunks::<TILE>().0.iter().zip(b.as_chunks::<TILE>().0) {
        for (sums, x) in sums.iter_mut().zip(xs) {
            for (sum, y) in sums.iter_mut().zip(ys) {
                *sum += x * y;
            }
        }
    }
    sums
}
