//! Browser support for benchmarking: the clock, detection of hidden tabs, and yielding to keep the main thread
//! responsive.

use std::cell::Cell;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageChannel, Performance};

use super::window;

/// The time slice: how long work may hold the main thread before it yields, in seconds.
const SLICE_SECONDS: f64 = 0.015;

thread_local! {
    static CLOCK: Performance = window().performance().expect("every browser with wasm has a clock");
    static TICK: f64 = measure_tick();
    static LAST_YIELD: Cell<f64> = const { Cell::new(0.0) };
    /// How often the tab has been hidden or shown since this counter was first read.
    static VISIBILITY_CHANGES: Cell<u32> = {
        let count = Closure::<dyn Fn()>::new(|| VISIBILITY_CHANGES.set(VISIBILITY_CHANGES.get() + 1));
        let document = window().document().expect("a page has a document");
_ = document.add_event_listener_with_callback("visibilitychange", count.into_js_value().unchecked_ref());
        Cell::new(0)
    };
}

/// Seconds since the page opened.
pub fn now() -> f64 {
    CLOCK.with(Performance::now) / 1e3
}

/// Measures the clock's resolution in seconds, by spinning until the clock has advanced twice. Each advance is at least
/// one tick, so the smaller is the better estimate.
fn measure_tick() -> f64 {
    let step = || {
        let start = now();
        (0..2_000_000).map(|_| now() - start).find(|&step| step > 0.0).unwrap_or(f64::INFINITY)
    };
    step().min(step())
}

/// The resolution of [`now`], in seconds.
pub fn tick() -> f64 {
    TICK.with(|&tick| tick)
}

pub fn visibility_changes() -> u32 {
    VISIBILITY_CHANGES.get()
}

/// Yields to the browser, if the last yield was more than a time slice ago.
pub async fn yield_if_due() {
    if now() - LAST_YIELD.get() > SLICE_SECONDS {
        next_task().await;
        LAST_YIELD.set(now());
    }
}

/// Lets the browser paint and handle input. A timer would do, but may be held back for 4 ms or more.
async fn next_task() {
    let Ok(channel) = MessageChannel::new() else { return };
    let delivered = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        _ = JsFuture::from(delivered).await;
    }
    channel.port1().close();
}
