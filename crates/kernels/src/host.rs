//! The services that long-running work needs from the web page or native program that runs it.

use crate::Fault;

/// The clock, yielding and cancellation that long-running work gets from the program that runs it.
pub trait Host {
    /// Returns the time in seconds since an arbitrary fixed moment.
    fn now(&self) -> f64;

    /// Returns the resolution of [`Host::now`], in seconds.
    fn tick(&self) -> f64;

    /// Returns a counter that increases whenever timing becomes unreliable, for example when the tab is hidden. A
    /// sample during which the counter changed is discarded.
    fn interruptions(&self) -> u32 {
        0
    }

    /// Called between short pieces of work. The host can yield to other tasks here, or return an error to cancel.
    async fn checkpoint(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Sleeps for about a millisecond.
    async fn nap(&self);
}

/// The host for native programs. It uses the system clock, and never interrupts or cancels work.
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
