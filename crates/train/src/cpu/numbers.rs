//! The operations that treat each number by itself.

use kernels::cpu::simd::{LANES, Lanes, add, div, exp, load, max, mul, mul_add, splat, sqrt, store, sub};

use crate::op::{ADAM_EPSILON, BETAS, DECAY, GELU};

/// Where each vector of a run of numbers starts.
#[inline(always)]
pub fn places(len: usize) -> impl Iterator<Item = usize> {
    (0..len / LANES).map(|vector| vector * LANES)
}

/// Replaces each vector of `to`, given it and the same vector of `from`.
#[inline(always)]
fn update(to: &mut [f32], from: &[f32], new: impl Fn(Lanes, Lanes) -> Lanes) {
    to.chunks_exact_mut(LANES)
        .zip(from.chunks_exact(LANES))
        .for_each(|(to, from)| store(to, new(load(to), load(from))));
}

pub fn add_to(to: &mut [f32], from: &[f32]) {
    update(to, from, add);
}

pub fn add_products_to(to: &mut [f32], a: &[f32], b: &[f32]) {
    for (at, to) in places(to.len()).zip(to.chunks_exact_mut(LANES)) {
        store(to, mul_add(load(&a[at..]), load(&b[at..]), load(to)));
    }
}

/// The share of x that GELU lets through. It stays above e⁻³⁰, because numbers that are nearly zero are slow on x86.
#[inline(always)]
fn gate(x: Lanes) -> Lanes {
    let power = max(mul(x, mul_add(mul(x, x), splat(GELU[1]), splat(GELU[0]))), splat(-30.0));
    div(splat(1.0), add(splat(1.0), exp(max(sub(splat(0.0), power), splat(-30.0)))))
}

pub fn gelu(from: &[f32], to: &mut [f32]) {
    update(to, from, |_, x| mul(x, gate(x)));
}

pub fn gelu_back(input: &[f32], gradient: &mut [f32]) {
    update(gradient, input, |gradient, x| {
        let (gate, steepness) = (gate(x), mul_add(mul(x, x), splat(3.0 * GELU[1]), splat(GELU[0])));
        mul(gradient, mul_add(mul(x, steepness), mul(gate, sub(splat(1.0), gate)), gate))
    });
}

/// `gradients` holds several parts, each as long as `weights`. The first `decayed` weights decay.
pub fn adamw(weights: &mut [f32], gradients: &[f32], moments: &mut [f32], header: &[f32], decayed: usize) {
    let (len, rate) = (weights.len(), header[0]);
    let (means, squares) = moments.split_at_mut(len);
    let blend = |mean: &mut [f32], beta: f32, new: Lanes| {
        let blended = mul_add(load(mean), splat(beta), mul(new, splat(1.0 - beta)));
        store(mean, blended);
        blended
    };
    let parts: Vec<&[f32]> = gradients.chunks_exact(len).collect();
    for (at, four) in places(len).zip(weights.chunks_exact_mut(LANES)) {
        let gradient = parts.iter().fold(splat(0.0), |total, part| add(total, load(&part[at..])));
        let mean = blend(&mut means[at..], BETAS[0], gradient);
        let square = blend(&mut squares[at..], BETAS[1], mul(gradient, gradient));
        let spread = add(sqrt(mul(square, splat(header[2]))), splat(ADAM_EPSILON));
        let kept = splat(if at < decayed { 1.0 - rate * DECAY } else { 1.0 });
        store(four, sub(mul(load(four), kept), div(mul(mean, splat(rate * header[1])), spread)));
    }
}

/// The nearest number with 8 significant bits. A tie goes to the even one.
pub fn bfloat16(x: f32) -> f32 {
    let bits = x.to_bits();
    f32::from_bits(bits.wrapping_add(0x7fff + (bits >> 16 & 1)) & 0xffff_0000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_eight_bits() {
        assert_eq!([257.0, 259.0, -257.1, 0.0].map(bfloat16), [256.0, 260.0, -258.0, 0.0]);
    }

    #[test]
    fn gelu_is_right_far_from_zero() {
        let (input, mut output, mut slope) = ([-99.0, -1.0, 2.0, 99.0], [0.0; 4], [1.0; 4]);
        gelu(&input, &mut output);
        gelu_back(&input[..], &mut slope);
        let close =
            |got: [f32; 4], right: [f32; 4]| got.iter().zip(right).all(|(got, right)| (got - right).abs() < 1e-4);
        assert!(close(output, [0.0, -0.15881, 1.9546, 99.0]), "{output:?}");
        assert!(close(slope, [0.0, -0.08296, 1.0861, 1.0]), "{slope:?}");
    }
}
