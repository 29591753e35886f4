//! Vectors of four f32 lanes, implemented with WebAssembly SIMD where it is enabled and with plain arrays
//! elsewhere.

use super::Instructions;

/// Numbers in one vector.
pub const LANES: usize = 4;

/// The instructions that this build uses.
pub const INSTRUCTIONS: Instructions = if cfg!(target_feature = "relaxed-simd") {
    Instructions::RelaxedFma
} else if cfg!(target_feature = "simd128") {
    Instructions::Simd128
} else {
    Instructions::Portable
};

#[cfg(target_feature = "simd128")]
#[allow(missing_docs, reason = "each function applies the operation that it is named for to every lane")]
mod lanes {
    use core::arch::wasm32::*;

    pub type Lanes = v128;

    #[inline(always)]
    pub fn add(a: Lanes, b: Lanes) -> Lanes {
        f32x4_add(a, b)
    }

    #[inline(always)]
    pub fn sub(a: Lanes, b: Lanes) -> Lanes {
        f32x4_sub(a, b)
    }

    #[inline(always)]
    pub fn mul(a: Lanes, b: Lanes) -> Lanes {
        f32x4_mul(a, b)
    }

    #[inline(always)]
    pub fn div(a: Lanes, b: Lanes) -> Lanes {
        f32x4_div(a, b)
    }

    #[inline(always)]
    pub fn sqrt(a: Lanes) -> Lanes {
        f32x4_sqrt(a)
    }

    #[inline(always)]
    pub fn max(a: Lanes, b: Lanes) -> Lanes {
        f32x4_pmax(a, b)
    }

    #[cfg(target_feature = "relaxed-simd")]
    pub use core::arch::wasm32::f32x4_relaxed_madd as mul_add;

    #[cfg(not(target_feature = "relaxed-simd"))]
    #[inline(always)]
    pub fn mul_add(a: Lanes, b: Lanes, c: Lanes) -> Lanes {
        add(mul(a, b), c)
    }

    #[inline(always)]
    pub fn shift_into_exponent(a: Lanes) -> Lanes {
        i32x4_shl(a, 23)
    }
}

#[cfg(not(target_feature = "simd128"))]
#[allow(missing_docs, reason = "each function applies the operation that it is named for to every lane")]
mod lanes {
    pub type Lanes = [f32; super::LANES];

    #[inline(always)]
    fn zip(a: Lanes, b: Lanes, f: impl Fn(f32, f32) -> f32) -> Lanes {
        [f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])]
    }

    #[inline(always)]
    pub fn add(a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |x, y| x + y)
    }

    #[inline(always)]
    pub fn sub(a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |x, y| x - y)
    }

    #[inline(always)]
    pub fn mul(a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |x, y| x * y)
    }

    #[inline(always)]
    pub fn div(a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |x, y| x / y)
    }

    #[inline(always)]
    pub fn sqrt(a: Lanes) -> Lanes {
        a.map(f32::sqrt)
    }

    #[inline(always)]
    pub fn max(a: Lanes, b: Lanes) -> Lanes {
        zip(a, b, |x, y| if x < y { y } else { x })
    }

    #[inline(always)]
    pub fn mul_add(a: Lanes, b: Lanes, c: Lanes) -> Lanes {
        add(mul(a, b), c)
    }

    #[inline(always)]
    pub fn shift_into_exponent(a: Lanes) -> Lanes {
        a.map(|x| f32::from_bits(x.to_bits() << 23))
    }
}

use lanes::shift_into_exponent;
pub use lanes::{Lanes, add, div, max, mul, mul_add, sqrt, sub};

/// Returns a vector with `x` in every lane.
#[inline(always)]
pub fn splat(x: f32) -> Lanes {
    load(&[x; LANES])
}

/// Loads the first four numbers of `from` into a vector.
#[inline(always)]
pub fn load(from: &[f32]) -> Lanes {
    // SAFETY: the slice holds four numbers, and any bits are valid lanes.
    unsafe { from[..LANES].as_ptr().cast::<Lanes>().read_unaligned() }
}

/// Overwrites the first four numbers of `to`.
#[inline(always)]
pub fn store(to: &mut [f32], lanes: Lanes) {
    // SAFETY: the slice holds four numbers, and any bits are valid numbers.
    unsafe { to[..LANES].as_mut_ptr().cast::<Lanes>().write_unaligned(lanes) }
}

/// Returns the four lanes as an array.
#[inline(always)]
pub fn numbers(lanes: Lanes) -> [f32; LANES] {
    let mut numbers = [0.0; LANES];
    store(&mut numbers, lanes);
    numbers
}

/// Computes eˣ in each lane. It is valid for x ≤ 80, and returns exactly zero for x below about -88.
///
/// Since eˣ = 2^(x·log₂e), the power x·log₂e is split into an integer, which becomes the float's exponent bits, and
/// a remainder within ±½. Two to the remainder is approximated by a polynomial fitted at the Chebyshev nodes.
#[inline(always)]
pub fn exp(x: Lanes) -> Lanes {
    // Adding 1.5 x 2²³ rounds to a whole number, which lands in the low bits. 127 is the exponent's bias.
    const ROUND_AND_BIAS: f32 = 12_582_912.0 + 127.0;
    const SERIES: [f32; 6] = [1.33813e-3, 9.66637e-3, 5.55038e-2, 0.240_223_5, core::f32::consts::LN_2, 1.0];
    let power = max(mul(x, splat(core::f32::consts::LOG2_E)), splat(-127.0));
    let whole = add(power, splat(ROUND_AND_BIAS));
    let rest = sub(power, sub(whole, splat(ROUND_AND_BIAS)));
    let mut series = splat(SERIES[0]);
    for &term in &SERIES[1..] {
        series = mul_add(series, rest, splat(term));
    }
    mul(series, shift_into_exponent(whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_accurate_and_underflows_to_zero() {
        for x in (-20_000..20_000).map(|step| step as f32 * -0.001) {
            let error = f64::from(exp(splat(x))[0]) / f64::from(x).exp() - 1.0;
            assert!(error.abs() < 2e-6, "exp({x}) is off by {error}");
        }
        assert_eq!(exp([0.0, -89.0, f32::MIN, f32::NEG_INFINITY]), [1.0, 0.0, 0.0, 0.0]);
        assert!(exp(splat(f32::NAN))[0].is_nan());
    }
}
