//! Draws the speeds of the CPU's or the GPU's rungs as bars.

use content::{Side, Value};
use formats::human;
use kernels::ladder::FIRST_GPU_RUNG;
use leptos::prelude::*;

use super::{Change, OWN, Standings, places, text};
use crate::ui::{Tone, live, rich};

pub const OUTPUTS: [&str; OWN + 1] = [
    "cpu-naive-gflops",
    "loop-order-gflops",
    "cache-blocks-gflops",
    "simd-gflops",
    "all-cores-gflops",
    "gpu-naive-gflops",
    "coalesced-gflops",
    "workgroup-tiles-gflops",
    "register-tiles-gflops",
    "f16-gflops",
    "own-gflops",
];

/// The callback that selects a rung when it is pressed, and the index of the selected rung.
pub type Chooser = (Callback<usize>, Memo<usize>);

/// The bars for one side. The row for the reader's kernel is shown if it has a score, or if `always_show_own` is set.
pub fn bars(standings: Memo<Standings>, side: Side, chooser: Option<Chooser>, always_show_own: bool) -> AnyView {
    let top = move || if side == Side::Gpu { OWN + 1 } else { FIRST_GPU_RUNG };
    let fastest = Memo::new(move |_| {
        (places(side).start..top()).filter_map(|place| standings.read().rate(place)).fold(0.0, f64::max)
    });
    let row = move |place: usize| {
        let rate = Memo::new(move |_| standings.read().rate(place));
        let number = move || {
            let standings = standings.read();
            let number = rate.get().map(|rate| Value::from(human::significant(rate / 1e9, 3)));
            let output = |number: Value| match rate.get().filter(|_| standings.measured(side).is_some()) {
                Some(rate) if place < OWN || !always_show_own => number.output(OUTPUTS[place], rate / 1e9),
                _ => number,
            };
            rich(number.map_or_else(|| text().not_run(), |number| output(number).into()))
        };
        let change = move || {
            if let Some(size) = standings.read().other_size(place) {
                return Some(view! { <span class="">{rich(text().at_size(size.to_string()))}</span> });
            }
            let (class, words) = match standings.read().change(place)? {
                Change::Faster(gain) => ("", text().gain(human::significant(gain, 2))),
                Change::Level => ("", text().level()),
                Change::Slower(_) => ("alert", text().loss()),
            };
            Some(view! { <span class=class>{rich(words)}</span> })
        };
        let words = move || rich(standings.read().name(place));
        let name = match chooser.filter(|_| place < OWN) {
            Some((choose, chosen)) => view! {
                <button aria-pressed=move || (chosen.get() == place).to_string() on:click=move |_| choose.run(place)>{words}</button>
            }
            .into_any(),
            None => view! { <span>{words}</span> }.into_any(),
        };
        // A rung's remark goes beside its name if the rung has a bar, and in place of the bar otherwise.
        let aside = move |has_bar: bool| {
            move || {
                standings
                    .read()
                    .aside(place)
                    .filter(|_| rate.get().is_some() == has_bar)
                    .map(|words| view! { <small>{rich(words)}</small> })
            }
        };
        let width = move || format!("{:.2}%", rate.get().map_or(0.0, |rate| 100.0 * rate / fastest.get()));
        view! {
            <li
                class="rung"
                class:own=place == OWN
                hidden=move || place == OWN && !always_show_own && rate.get().is_none()
            >
                <span>{name} " " {aside(true)}</span>
                <span class="bar-track" class:empty=move || rate.get().is_none()>
                    <span style:width=width></span>
                    {aside(false)}
                </span>
                <b>{number}</b>
                <small>{change}</small>
            </li>
        }
    };
    let heading = live(move || {
        let (device, origin) = standings.read().heading(side);
        view! { <p class="rungs-title"><b>{rich(device)}</b> <span>{rich(origin)}</span> <span>{rich(text().unit())}</span></p> }.into_any()
    });
    let rows = (places(side).start..top()).map(row).collect_view();
    view! { <div class=format!("rungs {}", Tone::of(side).name())>{heading} <ol>{rows}</ol></div> }.into_any()
}
