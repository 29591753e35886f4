//! Training on the CPU: each worker holds a [`Replica`] of the model, and takes part of the batch.

#[cfg(feature = "lead")]
mod crew;
mod division;
mod numbers;
mod replica;
mod rows;

#[cfg(feature = "lead")]
pub use crew::{Crew, Mail, Parcel, Worker};
pub use division::Division;
pub use replica::Replica;
