//! Every formula behind an estimated number, and the small models that the animations play.
//!
//! One idea runs through them all: a job takes as long as its arithmetic or its memory traffic,
//! whichever is slower, after a fixed delay to start.

pub mod amdahl;
pub mod attention;
pub mod calibration;
mod chip;
pub mod chores;
pub mod decoding;
pub mod economics;
pub mod history;
pub mod homework;
pub mod loading;
pub mod memory;
pub mod training;

pub mod inside;
pub mod matmul;
pub mod precision;
pub mod roofline;
pub mod schedule;
mod time;
pub mod traffic;
pub mod transformer;
mod verdict;

pub use chip::{Chip, Cluster};
pub use time::{Limit, Matchup, Time, Work};
pub use verdict::{Comparison, Lead, Outcome, Verdict, is_tie};

/// Both chips' seconds at one size.
#[deprecated(note = "renamed to `Comparison`")]
pub type Heat = Comparison;
