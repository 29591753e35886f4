//! What long work needs from the program that it runs in.

use crate::Fault;

/// What long work needs from the program that it runs in.
pub trait Host {
    /// Seconds since any fixed moment.
    fn now(&self) -> f64;

    /// The smallest step that [`Host::now`] takes, in seconds.
    fn tick(&self) -> f64;

    /// A count that rises whenever timing became unreliable, as when a tab is hidden.
    fn interruptions(&self) -> u32 {
        0
    }

    /// Called between short pieces of work: lets other work run, or ends this one.
    async fn checkpoint(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Sleeps for about a millisecond.
    async fn nap(&self);
}

/// The host of a native program, which never interrupts.
#[cfg(not(target_arch = "wasm32"))]
pub struct NativeHost(std::time::Instant);

#[cfg(not(target_arch = "wasm32"))]
impl Default for NativeHost {
    fn default() -> Self {
        Self(std::time::Instant::now())
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Host for NativeHost {
    fn now(&self) -> f64 {
        self.0.elapsed().as_secs_f64()
    }

    fn tick(&self) -> f64 {
        1e-6
    }

    async fn nap(&self) {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}
