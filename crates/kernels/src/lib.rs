//! Matmul and attention for the CPU and the GPU, and the harness that checks and times them.
//!
//! Nothing here knows about a browser. What differs between a page and a native program (the
//! clock, letting other work run, stopping) comes in through [`Host`].

// A page has one thread, so no future here needs to be `Send`.
#![allow(async_fn_in_trait)]

pub mod cpu;
mod fault;
#[cfg(feature = "gpu")]
pub mod gpu;
mod host;
pub mod ladder;
pub mod measure;
pub mod probe;
pub mod reference;
mod shape;

pub use fault::{Diagnostic, Fault};
pub use host::Host;
#[cfg(not(target_arch = "wasm32"))]
pub use host::NativeHost;
pub use shape::{Attention, Batched, Layout, MAX_HEAD_WIDTH, MAX_LEN, MAX_TOKENS, Matmul, Op, Problem};
