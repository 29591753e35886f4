//! The gauge: a time estimate as two bars, arithmetic and memory, with the longer one marked.

use content::Rich;
use estimate::Time;
use formats::human;
use leptos::prelude::*;

use super::rich;
use crate::scene::content::ui;

/// The bars inherit their colour from the parent element. If `delay` gives a label, a third bar shows the fixed delay.
pub fn gauge(time: Time, delay: Option<Rich>) -> AnyView {
    let longest = time.arithmetic.max(time.memory).max(if delay.is_some() { time.delay } else { 0.0 });
    let bar = |name: Rich, seconds: f64| {
        let limits = seconds == longest;
        view! {
            <span>{rich(name)}</span>
            <span class="gauge-track">
                <span class="gauge-bar" class:limit=limits style:width=format!("{:.1}%", 100.0 * seconds / longest)></span>
            </span>
            <span>{human::duration(seconds)} " " {limits.then(|| view! { <strong>{rich(ui().gauge_limit())}</strong> })}</span>
        }
    };
    view! { <div class="gauge">{delay.map(|name| bar(name, time.delay))} {bar(ui().gauge_arithmetic(), time.arithmetic)} {bar(ui().gauge_memory(), time.memory)}</div> }.into_any()
}
