//! The probes' input. It is too large for the page to keep in memory, so a short array is repeated instead.

use std::ops::Range;

/// The length of the repeated array. It is prime, so that each block starts at a different place in the pattern.
const PERIOD: usize = 262_139;

/// A conceptually infinite array, which repeats a seeded random sequence of integers from -8 to 8.
pub struct Pattern(Vec<f32>);

impl Default for Pattern {
    fn default() -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        Self((0..PERIOD).map(|_| rng.i8(-8..=8).into()).collect())
    }
}

impl Pattern {
    /// Yields the elements in `range` as consecutive slices, each with its offset from the start of `range`.
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &[f32])> {
        (range.start / PERIOD..range.end.div_ceil(PERIOD)).map(move |cycle| {
            let (from, to) = (range.start.max(cycle * PERIOD), range.end.min((cycle + 1) * PERIOD));
            (from - range.start, &self.0[from - cycle * PERIOD..to - cycle * PERIOD])
        })
    }
}
