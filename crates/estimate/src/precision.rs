//! How one weight is encoded and rounded in number formats from 32 bits down to 4.

/// A weight in one number format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stored {
    /// The width of the format, in bits.
    pub width: u32,
    /// The number of exponent bits, which follow the sign bit. It is 0 for an integer format.
    pub exponent_bits: u32,
    /// The encoded weight, in the low `width` bits.
    pub bits: u32,
    /// The value that `bits` decodes to.
    pub value: f64,
}

/// Encodes a weight from -1 to 1 as an f32, a bfloat16, an 8-bit integer and a 4-bit integer. The integers are scaled
/// so that their largest value represents 1.
pub fn formats(weight: f32) -> [Stored; 4] {
    let bits = weight.to_bits();
    // A bfloat16 is the top half of an f32, rounded to the nearest, with ties to even.
    let half = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    let integer = |width: u32| {
        let largest = f64::from((1 << (width - 1)) - 1);
        let level = (f64::from(weight) * largest).round();
        Stored { width, exponent_bits: 0, bits: level as i32 as u32 & ((1 << width) - 1), value: level / largest }
    };
    [
        Stored { width: 32, exponent_bits: 8, bits, value: weight.into() },
        Stored { width: 16, exponent_bits: 8, bits: half, value: f32::from_bits(half << 16).into() },
        integer(8),
        integer(4),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_bits_keep_less_of_the_weight() {
        let kept = |weight| formats(weight).map(|stored| (stored.bits, (1e5 * stored.value).round()));
        assert_eq!(kept(0.3), [(0x3e99_999a, 30_000.0), (0x3e9a, 30_078.0), (38, 29_921.0), (2, 28_571.0)]);
        assert_eq!(kept(-1.0), [(0xbf80_0000, -1e5), (0xbf80, -1e5), (0x81, -1e5), (0b1001, -1e5)]);
    }
}
