//! Writes numbers for people. A number and its unit are joined by a no-break space.

/// A whole number with its thousands marked: "1,024".
pub fn count(number: f64) -> String {
    let mut digits = format!("{:.0}", number.abs());
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    if number <= -0.5 { format!("−{digits}") } else { digits }
}

/// A number to `digits` significant digits: "26", "2.6", "0.026", "2,600".
pub fn significant(number: f64, digits: i32) -> String {
    let rounded = round(number, digits);
    let decimals = if rounded == 0.0 { 0 } else { digits - 1 - magnitude(rounded) };
    if decimals > 0 { format!("{rounded:.*}", decimals as usize) } else { count(rounded) }
}

/// A number in full, with no zeros at its end: "66.9", "3,350".
pub fn exact(number: f64) -> String {
    if number.fract() == 0.0 { count(number) } else { number.to_string() }
}

/// How many times larger: "26×".
pub fn ratio(times: f64) -> String {
    significant(times, 2) + "×"
}

/// A power of ten on an axis: "0.01", "100", "10k".
pub fn axis(number: f64) -> String {
    let (number, prefix) = scaled(number, &[(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "B")]);
    exact(round(number, 3)) + prefix
}

/// FLOP/s as a number and a unit: ("67", "TFLOP/s").
pub fn rate_parts(flop_per_second: f64) -> (String, &'static str) {
    let (number, unit) = scaled(flop_per_second, &[(1e9, "GFLOP/s"), (1e12, "TFLOP/s"), (1e15, "PFLOP/s")]);
    (significant(number, 2), unit)
}

/// FLOP/s: "67 TFLOP/s".
pub fn rate(flop_per_second: f64) -> String {
    let (number, unit) = rate_parts(flop_per_second);
    format!("{number}\u{a0}{unit}")
}

/// An amount of arithmetic: "17 GFLOP".
pub fn flop(flop: f64) -> String {
    with_unit(flop, &[(1.0, "FLOP"), (1e3, "kFLOP"), (1e6, "MFLOP"), (1e9, "GFLOP"), (1e12, "TFLOP")])
}

/// An amount of memory, in powers of ten: "50 MB".
pub fn bytes(bytes: f64) -> String {
    with_unit(bytes, &[(1.0, "B"), (1e3, "kB"), (1e6, "MB"), (1e9, "GB"), (1e12, "TB")])
}

/// A length of time: "12 µs", "9.2 min".
pub fn duration(seconds: f64) -> String {
    with_unit(seconds, &[(1e-9, "ns"), (1e-6, "µs"), (1e-3, "ms"), (1.0, "s"), (60.0, "min"), (3600.0, "h")])
}

fn with_unit(number: f64, units: &[(f64, &'static str)]) -> String {
    let (number, unit) = scaled(number, units);
    format!("{}\u{a0}{unit}", significant(number, 2))
}

/// The number in the largest unit that leaves it at 1 or more once it is rounded.
fn scaled(number: f64, units: &[(f64, &'static str)]) -> (f64, &'static str) {
    let &(size, unit) = units.iter().rev().find(|(size, _)| round(number / size, 2) >= 1.0).unwrap_or(&units[0]);
    (number / size, unit)
}

fn magnitude(number: f64) -> i32 {
    (number.abs().log10() + 1e-12).floor() as i32
}

/// A number rounded to `digits` significant digits.
pub fn round(number: f64, digits: i32) -> f64 {
    format!("{number:.*e}", digits as usize - 1).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers() {
        assert_eq!([0.0, 999.0, 1024.0, 31_250.0, -1e6].map(count), ["0", "999", "1,024", "31,250", "−1,000,000"]);
        assert_eq!(
            [26.13, 2.56, 9.97, 0.0264, 2649.0, 1.0].map(ratio),
            ["26×", "2.6×", "10×", "0.026×", "2,600×", "1.0×"]
        );
        assert_eq!([0.001, 1.0, 100.0, 1e3, 1e5].map(axis), ["0.001", "1", "100", "1k", "100k"]);
        assert_eq!([66.9, 3350.0].map(exact), ["66.9", "3,350"]);
    }

    #[test]
    fn units_change_where_rounding_reaches_them() {
        let plain = |text: String| text.replace('\u{a0}', " ");
        assert_eq!([66.9e12, 999.7e9, 4e7].map(rate).map(plain), ["67 TFLOP/s", "1.0 TFLOP/s", "0.040 GFLOP/s"]);
        assert_eq!([1.23e-5, 9.99e-4, 552.0].map(duration).map(plain), ["12 µs", "1.0 ms", "9.2 min"]);
        assert_eq!([flop(17.18e9), bytes(50.3e6)].map(plain), ["17 GFLOP", "50 MB"]);
    }
}
