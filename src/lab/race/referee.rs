//! The page's one [`Host`]. In a run it obeys Stop, keeps the time limits, and pauses while the tab is hidden.
//!
//! Every kernel's driver is generic over its host, so a second type would put them all in the wasm twice.

use std::cell::Cell;

use gloo_timers::future::TimeoutFuture;
use kernels::measure::sweep::{DEADLINE_SECONDS, PLANNED_SECONDS};
use kernels::{Fault, Host};
use leptos::prelude::*;

use crate::lab::browser;
use crate::lab::results::results;

/// No step of a kernel that was worked up to its size takes nearly this many seconds.
const PATIENCE: f64 = 12.0;

thread_local! {
    static STOP: Cell<bool> = const { Cell::new(false) };
}

/// Ends the run that is under way, at its next checkpoint.
pub fn stop() {
    STOP.set(true);
}

/// By default it is outside any run, and only keeps the page's tasks short.
#[derive(Default)]
pub struct Referee {
    in_run: bool,
    last_yield: Cell<f64>,
    /// The elapsed time at which a step that is being watched began.
    watched_since: Cell<Option<f64>>,
    started: f64,
    /// The seconds for which it has paused, which its clock leaves out.
    paused: Cell<f64>,
    limited: bool,
    interruptions_before: u32,
}

impl Referee {
    /// Starts the clock. A `limited` race has the deadline of a sweep.
    pub fn new(limited: bool) -> Self {
        STOP.set(false);
        let (started, interruptions_before) = (browser::now(), browser::visibility_changes());
        Self { in_run: true, started, interruptions_before, limited, ..Self::default() }
    }

    /// Does `step`, but gives up if it does not end, as a kernel with an endless loop does not.
    pub async fn watch<T>(&self, step: impl Future<Output = T>) -> T {
        self.watched_since.set(Some(self.elapsed()));
        let outcome = step.await;
        self.watched_since.set(None);
        outcome
    }

    /// Seconds of racing so far.
    pub fn elapsed(&self) -> f64 {
        self.now() - self.started
    }

    pub fn share_of_time_used(&self) -> f64 {
        if self.limited { (self.elapsed() / PLANNED_SECONDS).min(1.0) } else { 0.0 }
    }

    pub fn is_overdue(&self) -> bool {
        self.limited && self.elapsed() > DEADLINE_SECONDS
    }

    pub fn was_hidden(&self) -> bool {
        self.interruptions() != self.interruptions_before
    }

    /// Browsers slow a hidden tab down, so nothing is measured in one.
    async fn wait_until_visible(&self) {
        let show_pause =
            |paused: bool| results().progress.write().iter_mut().for_each(|progress| progress.paused = paused);
        let frozen = self.now();
        show_pause(true);
        while document().hidden() && !STOP.get() {
            TimeoutFuture::new(100).await;
            self.paused.set(browser::now() - frozen);
        }
        show_pause(false);
    }
}

impl Host for Referee {
    fn now(&self) -> f64 {
        browser::now() - self.paused.get()
    }

    fn tick(&self) -> f64 {
        browser::tick()
    }

    fn interruptions(&self) -> u32 {
        browser::visibility_changes()
    }

    async fn checkpoint(&self) -> Result<(), Fault> {
        browser::share_the_thread(&self.last_yield).await;
        if !self.in_run {
            return Ok(());
        }
        if document().hidden() {
            self.wait_until_visible().await;
        }
        match self.watched_since.get() {
            _ if STOP.get() || self.is_overdue() => Err(Fault::Stopped),
            Some(since) if self.elapsed() - since > PATIENCE => Err(Fault::Hung(PATIENCE)),
            _ => Ok(()),
        }
    }

    async fn nap(&self) {
        TimeoutFuture::new(1).await;
    }
}
