//! A host that gives up on a step that does not end, as a kernel with an endless loop does not.

use std::cell::Cell;

use kernels::{Fault, Host};

use super::referee::Referee;

/// No step of a kernel that was worked up to its size takes nearly this many seconds.
const PATIENCE: f64 = 12.0;

pub struct Watchdog<'a> {
    referee: &'a Referee,
    /// The referee's time when the step began, which leaves out pauses.
    began: Cell<f64>,
}

impl<'a> Watchdog<'a> {
    pub fn new(referee: &'a Referee) -> Self {
        Self { referee, began: referee.elapsed().into() }
    }

    /// Another step begins.
    pub fn feed(&self) {
        self.began.set(self.referee.elapsed());
    }
}

impl Host for Watchdog<'_> {
    fn now(&self) -> f64 {
        self.referee.now()
    }

    fn tick(&self) -> f64 {
        self.referee.tick()
    }

    fn interruptions(&self) -> u32 {
        self.referee.interruptions()
    }

    async fn checkpoint(&self) -> Result<(), Fault> {
        self.referee.checkpoint().await?;
        if self.referee.elapsed() - self.began.get() > PATIENCE { Err(Fault::Hung(PATIENCE)) } else { Ok(()) }
    }

    async fn nap(&self) {
        self.referee.nap().await;
    }
}
