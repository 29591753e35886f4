//! The operations that take one row at a time, and need a sum over it.

use kernels::cpu::simd::{LANES, Lanes, add, exp, load, max, mul, mul_add, numbers, splat, store, sub};

use super::numbers::places;
use crate::op::NORM_EPSILON;

#[inline(always)]
fn sum(len: usize, mut term: impl FnMut(usize) -> Lanes) -> f32 {
    numbers(places(len).fold(splat(0.0), |total, at| add(total, term(at)))).into_iter().sum()
}

/// Layer norm. `weights` has the gains and then the biases. It gives the scale that made the row `normal`.
pub fn norm(from: &[f32], weights: &[f32], normal: &mut [f32], to: &mut [f32]) -> f32 {
    let width = from.len();
    let mean = splat(sum(width, |at| load(&from[at..])) / width as f32);
    let centred = |at: usize| sub(load(&from[at..]), mean);
    let scale = (sum(width, |at| mul(centred(at), centred(at))) / width as f32 + NORM_EPSILON).sqrt().recip();
    for at in places(width) {
        let x = mul(centred(at), splat(scale));
        store(&mut normal[at..], x);
        store(&mut to[at..], mul_add(x, load(&weights[at..]), load(&weights[width + at..])));
    }
    scale
}

/// Adds to `to` the part of the gradient that changes neither the row's mean nor its spread.
pub fn norm_back(from: &[f32], gains: &[f32], normal: &[f32], scale: f32, to: &mut [f32]) {
    let width = from.len();
    let gained = |at: usize| mul(load(&from[at..]), load(&gains[at..]));
    let mean = splat(sum(width, gained) / width as f32);
    let along = splat(sum(width, |at| mul(gained(at), load(&normal[at..]))) / width as f32);
    for at in places(width) {
        let rest = sub(gained(at), mul_add(load(&normal[at..]), along, mean));
        let total = mul_add(rest, splat(scale), load(&to[at..]));
        store(&mut to[at..], total);
    }
}

/// Turns the first `seen` scores into shares, and the rest into zeros. It gives the logarithm of the sum of the exponentials.
pub fn softmax(scores: &mut [f32], seen: usize, scale: f32) -> f32 {
    let (scores, unseen) = scores.split_at_mut(seen.next_multiple_of(LANES));
    unseen.fill(0.0);
    scores[seen..].fill(f32::NEG_INFINITY);
    let highests = places(scores.len()).fold(splat(f32::MIN), |highest, at| max(highest, load(&scores[at..])));
    let highest = numbers(highests).into_iter().fold(f32::MIN, |a, b| if a < b { b } else { a });
    let total = sum(scores.len(), |at| {
        let weights = exp(mul(sub(load(&scores[at..]), splat(highest)), splat(scale)));
        store(&mut scores[at..], weights);
        weights
    });
    multiply(scores, total.recip());
    highest * scale + total.ln()
}

fn multiply(row: &mut [f32], factor: f32) {
    row.chunks_exact_mut(LANES).for_each(|four| store(four, mul(load(four), splat(factor))));
}

pub fn softmax_back(shares: &[f32], gradient: &mut [f32], scale: f32) {
    let mean = splat(sum(shares.len(), |at| mul(load(&shares[at..]), load(&gradient[at..]))));
    for (four, shares) in gradient.chunks_exact_mut(LANES).zip(shares.chunks_exact(LANES)) {
        store(four, mul(mul(load(shares), splat(scale)), sub(load(four), mean)));
    }
}

/// The loss of one token. Its scores become their gradient.
pub fn cross_entropy(scores: &mut [f32], symbols: usize, right: usize, batch: usize) -> f32 {
    let score = scores[right];
    let loss = softmax(scores, symbols, 1.0) - score;
    scores[right] -= 1.0;
    multiply(scores, (batch as f32).recip());
    loss
}

/// The symbol at which the shares, added up in order, pass `chance`.
pub fn draw(scores: &mut [f32], symbols: usize, temperature: f32, mut chance: f32) -> usize {
    softmax(scores, symbols, temperature.recip());
    let passed = |share: &f32| {
        chance -= share;
        chance < 0.0
    };
    scores[..symbols].iter().position(passed).unwrap_or(symbols - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temperature_divides_the_scores() {
        let drawn = |temperature, chance| draw(&mut [0.0, 9.0_f32.ln(), 0.0, 99.0], 2, temperature, chance);
        assert_eq!([drawn(1.0, 0.09), drawn(1.0, 0.11), drawn(2.0, 0.24), drawn(2.0, 0.26)], [0, 1, 0, 1]);
        assert_eq!([drawn(1e-4, 0.0), drawn(1.0, 0.999_999)], [1, 1]);
    }
}
