//! Loop order. With the two inner loops swapped, the
//! innermost walks along rows of B and C. It uses every
//! number of each cache line that it fetches, and no addition
//! waits for the one before.

use crate::Matmul;

pub fn matmul(shape: &Matmul, a: &[f32], b: &[f32], c: &mut [f32]) {
    for i in 0..shape.m {
        if !shape.accumulate {
            (0..shape.n).for_each(|j| c[shape.c.at(i, j)] = 0.0);
        }
        for p in 0..shape.k {
            let x = a[shape.a.at(i, p)];
            if (shape.b.col, shape.c.col) == (1, 1) {
                let from = &b[shape.b.at(p, 0)..][..shape.n];
                add_row(&mut c[shape.c.at(i, 0)..], x, from);
            } else {
                for j in 0..shape.n {
                    c[shape.c.at(i, j)] += x * b[shape.b.at(p, j)];
                }
            }
        }
    }
}

#[inline(never)]
fn add_row(sums: &mut [f32], x: f32, row: &[f32]) {
    for (sum, y) in sums.iter_mut().zip(row) {
        *sum += x * y;
    }
}
