//! The plain f64 definitions that every kernel is compared with.

use crate::{Attention, Matmul};

/// Computes element (i, j) of A x B.
pub fn matmul_cell(shape: &Matmul, a: &[f32], b: &[f32], i: usize, j: usize) -> f64 {
    (0..shape.k).map(|p| f64::from(a[shape.a.at(i, p)]) * f64::from(b[shape.b.at(p, j)])).sum()
}

/// Computes A x B, in row-major order.
pub fn matmul(shape: &Matmul, a: &[f32], b: &[f32]) -> Vec<f64> {
    (0..shape.m * shape.n).map(|index| matmul_cell(shape, a, b, index / shape.n, index % shape.n)).collect()
}

/// Computes the `d` outputs of one query. `row` indexes the queries of all heads: it is `head * n + token`.
pub fn attention_row(shape: &Attention, q: &[f32], k: &[f32], v: &[f32], row: usize) -> Vec<f64> {
    let &Attention { n, d, .. } = shape;
    let query = &q[row * d..][..d];
    let head = row / n * n * d;
    let scores: Vec<f64> = k[head..]
        .chunks(d)
        .take(shape.keys_before(row % n + 1))
        .map(|key| query.iter().zip(key).map(|(&x, &y)| f64::from(x) * f64::from(y)).sum::<f64>() / (d as f64).sqrt())
        .collect();
    let highest = scores.iter().copied().fold(f64::MIN, f64::max);
    let weights: Vec<f64> = scores.iter().map(|score| (score - highest).exp()).collect();
    let total: f64 = weights.iter().sum();
    let mut output = vec![0.0; d];
    for (weight, value) in weights.iter().zip(v[head..].chunks(d)) {
        for (sum, &x) in output.iter_mut().zip(value) {
            *sum += weight * f64::from(x);
        }
    }
    output.into_iter().map(|sum| sum / total).collect()
}

/// Computes attention for every head, as a row-major heads x n x d array.
pub fn attention(shape: &Attention, q: &[f32], k: &[f32], v: &[f32]) -> Vec<f64> {
    (0..shape.heads * shape.n).flat_map(|row| attention_row(shape, q, k, v, row)).collect()
}
