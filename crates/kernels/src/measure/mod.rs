//! The measuring harness: check on seeded data, warm up, then time.

mod case;
pub mod sweep;
mod timing;

pub use case::{Case, Precision};
pub use timing::{Timing, time};

use crate::{Fault, Host};

/// A problem whose inputs are in a device's own memory.
pub trait Resident {
    /// Computes the output `repeats` times over, and waits until that is done.
    async fn run(&mut self, repeats: u32, host: &impl Host) -> Result<(), Fault>;

    /// Copies the output back.
    async fn read(&mut self, output: &mut [f32], host: &impl Host) -> Result<(), Fault>;
}

/// Runs once, which also warms the kernel up, and compares the result with the reference.
pub async fn verify(case: &mut Case, resident: &mut impl Resident, host: &impl Host) -> Result<(), Fault> {
    resident.run(1, host).await?;
    resident.read(&mut case.output, host).await?;
    case.check(host).await
}

/// Times a kernel, but only one that gives the right result.
pub async fn measure(case: &mut Case, resident: &mut impl Resident, host: &impl Host) -> Result<Timing, Fault> {
    verify(case, resident, host).await?;
    time(host, async |repeats| resident.run(repeats, host).await).await
}

/// The seconds of the quicker of two runs. It is never shown as a speed: it only says what size to try next.
pub async fn quicker_of_two(resident: &mut impl Resident, host: &impl Host) -> Result<f64, Fault> {
    let mut quickest = f64::INFINITY;
    for _ in 0..2 {
        let start = host.now();
        resident.run(1, host).await?;
        quickest = quickest.min(host.now() - start);
    }
    Ok(quickest.max(host.tick()))
}
