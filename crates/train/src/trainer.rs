//! What a run asks of either device.

use kernels::{Fault, Host};

/// Seconds of a step that go to each [`Phase`](crate::Phase), and then to overhead: passing numbers between
/// the CPU's workers, or launching the GPU's kernels.
pub type Split = [f64; 4];

/// A model that is being trained on some device.
pub trait Trainer {
    /// Takes from one to `most` steps, and gives the loss of each. One that is stopped has changed nothing,
    /// and can be taken again.
    async fn advance(&mut self, most: usize, host: &impl Host) -> Result<Vec<f64>, Fault>;

    /// Writes some passages.
    async fn sample(&mut self, temperature: f32, host: &impl Host) -> Result<Vec<String>, Fault>;

    /// Where a step's time goes.
    fn split(&self) -> Split;
}

/// The mean of the losses of a step's tokens.
pub(crate) fn mean(losses: &[f32]) -> f64 {
    losses.iter().copied().map(f64::from).sum::<f64>() / losses.len() as f64
}

/// A host that lets other work run but never stops, for work that must not be left half done.
pub(crate) struct ToTheEnd<'a, H>(pub &'a H);

impl<H: Host> Host for ToTheEnd<'_, H> {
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
