//! Every kind of run, of which one is under way at a time.

mod ascent;
pub mod errand;
mod heats;
pub mod ladder;
pub(super) mod referee;
pub mod roofs;
mod runner;
mod trainees;
pub mod training;
mod turn;

pub use heats::start;
pub use referee::stop;

/// Every run measures the same numbers.
const SEED: u64 = 2012;
/// A device that is lost at a smaller size than this was not lost because of the size.
const SUSPECT_SIZE: usize = 768;
