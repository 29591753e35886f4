//! A small character-level transformer, written once, that trains on the CPU and on the GPU.
//!
//! [`OpGraph`] spells a step out as a list of operations on numbered arrays. [`cpu`] and [`gpu`] each carry
//! those out, and know nothing of transformers. A [`TrainingConfig`] gives both the same weights and batches.

// A page has one thread, so no future here needs to be `Send`.
#![allow(async_fn_in_trait)]

mod config;
mod corpus;
pub mod cpu;
#[cfg(feature = "lead")]
pub mod gpu;
mod graph;
mod model;
pub mod op;
mod tape;
#[cfg(feature = "lead")]
mod trainer;

pub use config::{BATCHES, Hyperparameters, TrainingConfig};
pub use corpus::{ALICE, ALICE_SYMBOLS, BadText, Corpus, LEAST_CHARACTERS, MOST_CHARACTERS, MOST_SYMBOLS};
pub use graph::{OpGraph, Phase, SAMPLES, Work};
pub use model::{CONTEXT, Model, Size};
#[cfg(feature = "lead")]
pub use trainer::{Split, Trainer};

/// The former name of [`TrainingConfig`].
#[deprecated(note = "renamed to `TrainingConfig`")]
pub type Lesson = TrainingConfig;

/// The former name of [`Hyperparameters`].
#[deprecated(note = "renamed to `Hyperparameters`")]
pub type Recipe = Hyperparameters;

/// The former name of [`OpGraph`].
#[deprecated(note = "renamed to `OpGraph`")]
pub type Plan = OpGraph;
