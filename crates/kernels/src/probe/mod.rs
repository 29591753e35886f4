//! The small operations that find a device's roof: its peak arithmetic, and its memory's bandwidth.
//!
//! Each works on any number of blocks, one after another in memory. Their numbers are small and
//! whole, so every right result is exact.

mod pattern;
mod survey;

pub use pattern::Pattern;
pub use survey::{MOST_BLOCKS, ProbeRunner, Reading, Survey, survey};

/// The former name of [`ProbeRunner`].
#[deprecated(note = "renamed to `ProbeRunner`")]
pub use survey::ProbeRunner as Rig;

/// Numbers in a row of a block.
pub const WIDTH: usize = 1536;
/// Rows in a block.
pub const HEIGHT: usize = 64;
/// Numbers in a block: 384 KiB.
pub const BLOCK: usize = HEIGHT * WIDTH;
/// The most numbers that any probe writes for a block.
pub const MOST_OUTPUT: usize = BLOCK / 2;
/// The multiply-adds of [`Probe::Arithmetic`] on each number, which make its memory traffic negligible.
pub const ROUNDS: usize = 1024;

/// An operation on one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// Takes each number of the first half through x·1 + 1, over and over, in registers.
    Arithmetic,
    /// Adds the first half to the second.
    Add,
    /// A reduction: sums each column.
    Sum,
    /// Multiplies the block, as a matrix, by a vector, which is its own first numbers.
    MatVec,
}

impl Probe {
    /// Every probe.
    pub const ALL: [Self; 4] = [Self::Arithmetic, Self::Add, Self::Sum, Self::MatVec];

    /// The name used in reports.
    pub fn name(self) -> &'static str {
        ["arithmetic", "add", "sum", "matvec"][self as usize]
    }

    /// The numbers that it writes for a block.
    pub fn output_len(self) -> usize {
        if matches!(self, Self::Arithmetic | Self::Add) { MOST_OUTPUT } else { WIDTH }
    }

    /// Its arithmetic on a block.
    pub fn flop(self) -> f64 {
        [ROUNDS * BLOCK, BLOCK / 2, BLOCK, 2 * BLOCK][self as usize] as f64
    }

    /// The bytes that it reads and writes for a block.
    pub fn bytes(self) -> f64 {
        let read = if self == Self::Arithmetic { BLOCK / 2 } else { BLOCK };
        4.0 * (read + self.output_len()) as f64
    }

    /// Its cost for a block, for cutting work into short pieces. A byte of memory traffic counts as four FLOP.
    pub fn work(self) -> f64 {
        self.flop().max(4.0 * self.bytes())
    }

    /// The plain definition of its output at `index`.
    pub fn reference(self, block: &[f32], index: usize) -> f32 {
        match self {
            Self::Arithmetic => block[index] + ROUNDS as f32,
            Self::Add => block[index] + block[BLOCK / 2 + index],
            Self::Sum => block.chunks(WIDTH).map(|row| row[index]).sum(),
            Self::MatVec => block.chunks(WIDTH).zip(block).map(|(row, weight)| weight * row[index]).sum(),
        }
    }
}
