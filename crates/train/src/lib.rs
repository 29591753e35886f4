//! A small character-level transformer, written once, that trains on the CPU and on the GPU.
//!
//! [`Plan`] spells a step out as a list of operations on numbered arrays. [`cpu`] and [`gpu`] each carry
//! those out, and know nothing of transformers. A [`Lesson`] gives both the same weights and batches.

// A page has one thread, so no future here needs to be `Send`.
#![allow(async_fn_in_trait)]

mod corpus;
pub mod cpu;
#[cfg(feature = "lead")]
pub mod gpu;
mod lesson;
mod model;
pub mod op;
mod plan;
mod tape;
#[cfg(feature = "lead")]
mod trainer;

pub use corpus::{ALICE, BadText, Corpus, LEAST_CHARACTERS, MOST_CHARACTERS, MOST_SYMBOLS};
pub use lesson::{BATCHES, Lesson, Recipe};
pub use model::{CONTEXT, Model, Size};
pub use plan::{Phase, Plan, SAMPLES, Work};
#[cfg(feature = "lead")]
pub use trainer::{Split, Trainer};
