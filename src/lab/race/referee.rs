//! The host of a race: it obeys Stop, keeps the time limit, and pauses while the tab is hidden.

use std::cell::Cell;

use gloo_timers::future::TimeoutFuture;
use kernels::measure::sweep::{DEADLINE_SECONDS, PLANNED_SECONDS};
use kernels::{Fault, Host};
use leptos::prelude::*;

use crate::lab::host::Browser;
use crate::lab::results::results;

thread_local! {
    static STOP: Cell<bool> = const { Cell::new(false) };
}

pub fn stop() {
    STOP.set(true);
}

pub struct Referee {
    browser: Browser,
    /// When the race started, moved later by every pause.
    started: Cell<f64>,
    limited: bool,
    interruptions_before: u32,
}

impl Referee {
    /// Starts the clock. A `limited` race has the deadline of a sweep.
    pub fn new(limited: bool) -> Self {
        STOP.set(false);
        let browser = Browser::default();
        Self { started: browser.now().into(), interruptions_before: browser.interruptions(), browser, limited }
    }

    /// Seconds of racing so far.
    pub fn elapsed(&self) -> f64 {
        self.now() - self.started.get()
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
        let elapsed = self.elapsed();
        show_pause(true);
        while is_hidden() && !STOP.get() {
            TimeoutFuture::new(100).await;
            self.started.set(self.now() - elapsed);
        }
        show_pause(false);
    }
}

fn is_hidden() -> bool {
    let document = document();
    document.hidden() || document.visibility_state() == web_sys::VisibilityState::Hidden
}

impl Host for Referee {
    fn now(&self) -> f64 {
        self.browser.now()
    }

    fn tick(&self) -> f64 {
        self.browser.tick()
    }

    fn interruptions(&self) -> u32 {
        self.browser.interruptions()
    }

    async fn checkpoint(&self) -> Result<(), Fault> {
        self.browser.checkpoint().await?;
        if is_hidden() {
            self.wait_until_visible().await;
        }
        if STOP.get() || self.is_overdue() { Err(Fault::Stopped) } else { Ok(()) }
    }

    async fn nap(&self) {
        self.browser.nap().await;
    }
}
