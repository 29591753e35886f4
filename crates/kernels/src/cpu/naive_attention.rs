//! The textbook attention: one query, and one number, at a time.

use super::{Head, Scratch};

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
