//! The input of the probes, which is far longer than the page should hold.

use std::ops::Range;

/// A prime, so that no two blocks are alike.
const PERIOD: usize = 262_139;

/// An endless array: seeded whole numbers from -8 to 8, repeated.
pub struct Pattern(Vec<f32>);

impl Default for Pattern {
    fn default() -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        Self((0..PERIOD).map(|_| rng.i8(-8..=8).into()).collect())
    }
}

impl Pattern {
    /// The numbers of `range` in pieces, each with its position in that range.
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &[f32])> {
        (range.start / PERIOD..range.end.div_ceil(PERIOD)).map(move |cycle| {
            let (from, to) = (range.start.max(cycle * PERIOD), range.end.min((cycle + 1) * PERIOD));
            (from - range.start, &self.0[from - cycle * PERIOD..to - cycle * PERIOD])
        })
    }
}
