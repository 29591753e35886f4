//! The first rung: the textbook loops, one number at a time.

use super::{Head, Scratch};
use crate::Matmul;

pub fn matmul(shape: &Matmul, a: &[f32], b: &[f32], c: &mut [f32]) {
    for i in 0..shape.m {
        for j in 0..shape.n {
            let cell = &mut c[shape.c.at(i, j)];
            let mut sum = if shape.accumulate { *cell } else { 0.0 };
            for p in 0..shape.k {
                sum += a[shape.a.at(i, p)] * b[shape.b.at(p, j)];
            }
            *cell = sum;
        }
    }
}

pub fn attend(head: &Head, out: &mut [f32], scratch: &mut Scratch) {
    let d = head.d;
    let scale = 1.0 / (d as f32).sqrt();
    for (row, (query, out)) in head.q.chunks(d).zip(out.chunks_mut(d)).enumerate() {
        let scores = scratch.take(head.keys(row));
        for (score, key) in scores.iter_mut().zip(head.k.chunks(d)) {
            *score = query.iter().zip(key).map(|(x, y)| x * scale * y).sum();
        }
        let highest = scores.iter().copied().fold(f32::MIN, f32::max);
        let mut total = 0.0;
        out.fill(0.0);
        for (score, value) in scores.iter().zip(head.v.chunks(d)) {
            let weight = (score - highest).exp();
            total += weight;
            out.iter_mut().zip(value).for_each(|(sum, x)| *sum += weight * x);
        }
        out.iter_mut().for_each(|sum| *sum /= total);
    }
}
