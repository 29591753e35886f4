//! The interface that the CPU and GPU trainers share.

use kernels::{Fault, Host};

/// The seconds that a step spends in each [`Phase`](crate::Phase), followed by its overhead. Overhead is communication
/// between workers on the CPU, and kernel launches on the GPU.
pub type Split = [f64; 4];

/// The index of the overhead in a [`Split`].
pub(crate) const OVERHEAD: usize = 3;

/// A model that is being trained on some device.
pub trait Trainer {
    /// Runs between one and `most` training steps, and returns the loss of each. A call that the host stops with
    /// [`Fault::Stopped`] leaves the model unchanged, so training can resume later.
    async fn advance(&mut self, most: usize, host: &impl Host) -> Result<Vec<f64>, Fault>;

    /// Generates [`SAMPLES`](crate::SAMPLES) text samples from the current weights.
    async fn sample(&mut self, temperature: f32, host: &impl Host) -> Result<Vec<String>, Fault>;

    /// The breakdown of a typical step's time.
    fn split(&self) -> Split;
}

/// The mean of the losses of a step's tokens.
pub(crate) fn mean(losses: &[f32]) -> f64 {
    losses.iter().copied().map(f64::from).sum::<f64>() / losses.len() as f64
}

/// Wraps a host so that checkpoints still yield to other work but never cancel. This protects work that must not be
/// left half done, such as a weight update.
pub(crate) struct Uncancellable<'a, H>(pub &'a H);

impl<H: Host> Host for Uncancellable<'_, H> {
    fn now(&self) -> f64 {
        self.0.now()
    }

    fn tick(&self) -> f64 {
        self.0.tick()
    }

    async fn checkpoint(&self) -> Result<(), Fault> {
        _ = self.0.checkpoint().await;
        Ok(())
    }

    async fn nap(&self) {
        self.0.nap().await;
    }
}
