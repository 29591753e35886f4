//! The first rung: the textbook loops. The innermost walks
//! down a column of B, whose numbers lie a whole row apart,
//! so it uses one number of each cache line that it fetches.
//! Every addition also waits for the one before.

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
