//! Data-parallel training on the CPU: each worker holds a [`Replica`] of the model and processes part of the batch.

#[cfg(feature = "lead")]
mod data_parallel;
mod elementwise;
mod replica;
mod rowwise;
mod sharding;

#[cfg(feature = "lead")]
pub use data_parallel::{DataParallel, Transfer, TransferBuffer, Worker};
pub use replica::Replica;
pub use sharding::Sharding;

/// The former name of [`TransferBuffer`].
#[deprecated(note = "renamed to `TransferBuffer`")]
#[cfg(feature = "lead")]
pub use data_parallel::TransferBuffer as Mail;

/// The former name of [`DataParallel`].
#[deprecated(note = "renamed to `DataParallel`")]
#[cfg(feature = "lead")]
pub type Crew<W> = DataParallel<W>;

/// The former name of [`Transfer`].
#[deprecated(note = "renamed to `Transfer`")]
#[cfg(feature = "lead")]
pub type Parcel<M> = Transfer<M>;

/// The former name of [`Sharding`].
#[deprecated(note = "renamed to `Sharding`")]
pub type Division = Sharding;
