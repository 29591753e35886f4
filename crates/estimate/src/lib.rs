//! Every formula behind an estimated number.
//!
//! One idea runs through them all: a job takes as long as its arithmetic or its memory traffic,
//! whichever is slower, after a fixed delay to start.

mod time;
mod verdict;

pub use time::{Matchup, Time, Work};
pub use verdict::{Heat, Lead, Verdict};
