//! Operations that need a reduction over a row, using SIMD. Row lengths must be multiples of the vector width.

use kernels::cpu::simd::{LANES, Lanes, add, exp, load, max, mul, mul_add, numbers, splat, store, sub};

use super::elementwise::vector_offsets;
use crate::op::NORM_EPSILON;

/// Sums all lanes of `term(offset)` over the offset of each vector in a row of `len` elements.
#[inline(always)]
fn sum(len: usize, mut term: impl FnMut(usize) -> Lanes) -> f32 {
    numbers(vector_offsets(len).fold(splat(0.0), |total, at| add(total, term(at)))).into_iter().sum()
}

/// Applies layer norm to the row `from`, writing the normalized row to `normalized` and the result to `to`. `weights`
/// starts with the gains, followed by the biases. Returns the row's inverse standard deviation.
pub fn norm(from: &[f32], weights: &[f32], normalized: &mut [f32], to: &mut [f32]) -> f32 {
    let width = from.len();
    let mean = splat(sum(width, |at| load(&from[at..])) / width as f32);
    let centred = |at: usize| sub(load(&from[at..]), mean);
    let scale = (sum(width, |at| mul(centred(at), centred(at))) / width as f32 + NORM_EPSILON).sqrt().recip();
    for at in vector_offsets(width) {
        let x = mul(centred(at), splat(scale));
        store(&mut normalized[at..], x);
        store(&mut to[at..], mul_add(x, load(&weights[at..]), load(&weights[width + at..])));
    }
    scale
}

/// The backward pass of layer norm for one row. With g = `from` * `gains`, where `from` is the output's gradient, this
/// adds the input's gradient to `to`: scale * (g - mean(g) - normalized * mean(g * normalized)).
pub fn norm_back(from: &[f32], gains: &[f32], normalized: &[f32], scale: f32, to: &mut [f32]) {
    let width = from.len();
    let g = |at: usize| mul(load(&from[at..]), load(&gains[at..]));
    let mean = splat(sum(width, g) / width as f32);
    let projection = splat(sum(width, |at| mul(g(at), load(&normalized[at..]))) / width as f32);
    for at in vector_offsets(width) {
        let projected = sub(g(at), mul_add(load(&normalized[at..]), projection, mean));
        let total = mul_add(projected, splat(scale), load(&to[at..]));
        store(&mut to[at..], total);
    }
}

/// Replaces the first `unmasked` scores by softmax(scale * scores), and the rest by zeros. Returns the log-sum-exp of
/// the scaled scores.
pub fn softmax(scores: &mut [f32], unmasked: usize, scale: f32) -> f32 {
    let (scores, masked) = scores.split_at_mut(unmasked.next_multiple_of(LANES));
    masked.fill(0.0);
    scores[unmasked..].fill(f32::NEG_INFINITY);
    let maxima = vector_offsets(scores.len()).fold(splat(f32::MIN), |maximum, at| max(maximum, load(&scores[at..])));
    let maximum = numbers(maxima).into_iter().fold(f32::MIN, |a, b| if a < b { b } else { a });
    let total = sum(scores.len(), |at| {
        let exponentials = exp(mul(sub(load(&scores[at..]), splat(maximum)), splat(scale)));
        store(&mut scores[at..], exponentials);
        exponentials
    });
    multiply(scores, total.recip());
    maximum * scale + total.ln()
}

fn multiply(row: &mut [f32], factor: f32) {
    row.chunks_exact_mut(LANES).for_each(|vector| store(vector, mul(load(vector), splat(factor))));
}

/// Turns `gradient` from the gradient of a softmax's `probabilities` into the gradient of its unscaled scores.
pub fn softmax_back(probabilities: &[f32], gradient: &mut [f32], scale: f32) {
    let mean = splat(sum(probabilities.len(), |at| mul(load(&probabilities[at..]), load(&gradient[at..]))));
    for (vector, probabilities) in gradient.chunks_exact_mut(LANES).zip(probabilities.chunks_exact(LANES)) {
        store(vector, mul(mul(load(probabilities), splat(scale)), sub(load(vector), mean)));
    }
}

/// Returns one token's cross-entropy loss, and replaces its logits in `scores` by the gradient of the mean loss over
/// `batch` tokens.
pub fn cross_entropy(scores: &mut [f32], symbols: usize, target: usize, batch: usize) -> f32 {
    let score = scores[target];
    let loss = softmax(scores, symbols, 1.0) - score;
    scores[target] -= 1.0;
    multiply(scores, (batch as f32).recip());
    loss
}

/// Samples a token from the logits in `scores`: returns the first token whose cumulative probability exceeds `uniform`,
/// a random number in [0, 1).
pub fn draw(scores: &mut [f32], symbols: usize, temperature: f32, mut uniform: f32) -> usize {
    softmax(scores, symbols, temperature.recip());
    let exceeds = |probability: &f32| {
        uniform -= probability;
        uniform < 0.0
    };
    scores[..symbols].iter().position(exceeds).unwrap_or(symbols - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temperature_divides_the_scores() {
        let drawn = |temperature, uniform| draw(&mut [0.0, 9.0_f32.ln(), 0.0, 99.0], 2, temperature, uniform);
        assert_eq!([drawn(1.0, 0.09), drawn(1.0, 0.11), drawn(2.0, 0.24), drawn(2.0, 0.26)], [0, 1, 0, 1]);
        assert_eq!([drawn(1e-4, 0.0), drawn(1.0, 0.999_999)], [1, 1]);
    }
}
