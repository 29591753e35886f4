//! The fast CPU attention kernel. Like FlashAttention, it never stores the full n x n matrix of scores.
//!
//! A panel of queries is processed against one block of keys at a time, with an online softmax: each query keeps a
//! running maximum score, total weight and weighted sum of values. Each SIMD lane holds a different query, so the
//! softmax needs no reduction across lanes, K is packed only once for each head, and V is read without packing.

use super::microkernel::{COLS, ROWS, VECTORS, multiply_add};
use super::panels::{blocks, pack};
use super::simd::{LANES, Lanes, add, exp, load, max, mul, splat, store, sub};
use super::{Head, Scratch};
use crate::Layout;

/// The number of keys in one block. It is small enough for the block's rows of V to stay in the L1 cache.
const KEYS: usize = 16 * ROWS;

/// One number for each query of a panel.
type PerQuery = [Lanes; VECTORS];

/// Computes attention for the queries of `head`, and writes one row of `out` for each.
pub fn attend(head: &Head, out: &mut [f32], scratch: &mut Scratch) {
    let d = head.d;
    let scale = 1.0 / (d as f32).sqrt();
    let seen = head.keys(head.q.len() / d - 1);
    let memory = scratch.take((2 * d + KEYS) * COLS + seen.next_multiple_of(ROWS) * d);
    // `queries`, `outputs` and `scores` are panels: row-major matrices with one column for each of `COLS` queries.
    let (queries, rest) = memory.split_at_mut(d * COLS);
    let (outputs, rest) = rest.split_at_mut(d * COLS);
    let (scores, packed_k) = rest.split_at_mut(KEYS * COLS);
    pack::<ROWS>(head.k, Layout::row_major(d).transposed(), d, seen, packed_k);

    for (first, count) in blocks(head.q.len() / d, COLS) {
        pack::<COLS>(head.q, Layout::row_major(d).starting_at(first, 0).transposed(), d, count, queries);
        queries.iter_mut().for_each(|x| *x *= scale);
        outputs.fill(0.0);
        let mut softmax = OnlineSoftmax { highest: [splat(f32::MIN); VECTORS], total: [splat(0.0); VECTORS] };

        for (key, keys) in blocks(head.keys(first + count - 1), KEYS) {
            let scores = &mut scores[..keys * COLS];
            product(scores, None, &packed_k[key * d..], (ROWS * d, ROWS), queries);
            if let Some(offset) = head.causal_from {
                mask(scores, key, offset + first);
            }
            let rescale = softmax.update(scores);
            product(outputs, Some(rescale), &head.v[key * d..], (ROWS, d), scores);
        }

        let mut totals = [0.0; COLS];
        store_row(&mut totals, softmax.total);
        for (query, row) in out[first * d..].chunks_mut(d).take(count).enumerate() {
            let normaliser = 1.0 / totals[query];
            row.iter_mut().zip(outputs.chunks_exact(COLS)).for_each(|(x, sums)| *x = sums[query] * normaliser);
        }
    }
}

/// Applies the causal mask: a key that comes after a query gets the lowest possible score, and so a weight of zero.
fn mask(scores: &mut [f32], first_key: usize, first_query: usize) {
    for (key, row) in (first_key..).zip(scores.chunks_exact_mut(COLS)).skip(first_query.saturating_sub(first_key)) {
        row[..(key - first_query).min(COLS)].fill(f32::MIN);
    }
}

/// The state of the online softmax: each query's highest score so far, and its sum of exp(score - highest).
struct OnlineSoftmax {
    highest: PerQuery,
    total: PerQuery,
}

impl OnlineSoftmax {
    /// Replaces a block of scores with their unnormalised weights, and updates the state. Returns the factor by
    /// which sums over earlier blocks must be multiplied, because the maximum may have risen.
    #[inline(never)]
    fn update(&mut self, scores: &mut [f32]) -> PerQuery {
        let highest = scores.chunks_exact(COLS).fold(self.highest, |so_far, row| zip(so_far, load_row(row), max));
        let rescale = zip(self.highest, highest, |old, new| exp(sub(old, new)));
        let mut total = [splat(0.0); VECTORS];
        for row in scores.chunks_exact_mut(COLS) {
            let weights = zip(load_row(row), highest, |score, highest| exp(sub(score, highest)));
            total = zip(total, weights, add);
            store_row(row, weights);
        }
        *self = Self { highest, total: zip(zip(self.total, rescale, mul), total, add) };
        rescale
    }
}

/// Computes `to` = `to` x `rescale` + `a` x `panel`, or overwrites `to` with the product if `rescale` is `None`.
///
/// `to` and `panel` both have one column for each query. `steps.0` is the stride in `a` from one tile of [`ROWS`]
/// rows to the next, and `steps.1` is the stride along the summed dimension. Within a tile, the row stride is 1.
#[inline(never)]
fn product(to: &mut [f32], rescale: Option<PerQuery>, a: &[f32], steps: (usize, usize), panel: &[f32]) {
    let tiles = to.len() / COLS / ROWS;
    let (whole, rest) = to.split_at_mut(tiles * ROWS * COLS);
    for (index, to) in whole.chunks_exact_mut(ROWS * COLS).enumerate() {
        tile::<ROWS>(to, rescale, &a[index * steps.0..], steps.1, panel);
    }
    for (index, to) in rest.chunks_exact_mut(COLS).enumerate() {
        tile::<1>(to, rescale, &a[tiles * steps.0 + index..], steps.1, panel);
    }
}

#[inline(always)]
fn tile<const R: usize>(to: &mut [f32], rescale: Option<PerQuery>, a: &[f32], depth_step: usize, panel: &[f32]) {
    let start = match rescale {
        Some(rescale) => core::array::from_fn(|r| zip(load_row(&to[r * COLS..]), rescale, mul)),
        None => [[splat(0.0); VECTORS]; R],
    };
    for (r, sums) in multiply_add::<R>(start, a, depth_step, panel).into_iter().enumerate() {
        store_row(&mut to[r * COLS..], sums);
    }
}

#[inline(always)]
fn zip(a: PerQuery, b: PerQuery, f: impl Fn(Lanes, Lanes) -> Lanes) -> PerQuery {
    core::array::from_fn(|v| f(a[v], b[v]))
}

#[inline(always)]
fn load_row(from: &[f32]) -> PerQuery {
    core::array::from_fn(|v| load(&from[v * LANES..]))
}

#[inline(always)]
fn store_row(to: &mut [f32], row: PerQuery) {
    for (v, lanes) in row.into_iter().enumerate() {
        store(&mut to[v * LANES..], lanes);
    }
}
