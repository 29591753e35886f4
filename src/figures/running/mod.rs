//! What any scene that measures shows of a run: its button, its progress, and whatever went wrong.

mod messages;

use content::{Mark, RaceText, Rich, Value};
use estimate::Heat;
use formats::human;
use leptos::prelude::*;

use crate::lab::race;
use crate::lab::results::{Activity, Lap, Progress, Side, results};
use crate::loaded::{content, ui};
use crate::ui::rich;

pub use messages::{first_line, messages};

fn text() -> &'static RaceText {
    &content().race.text
}

fn size(size: usize) -> String {
    human::count(size as f64)
}

fn device(side: &Side) -> Rich {
    if *side == Side::Cpu { text().cpu() } else { text().gpu() }
}

/// Run, which calls `start`, or Stop. It is one button, so that the keyboard's focus stays on it.
pub fn button(start: Callback<()>) -> AnyView {
    labelled_button(Signal::derive(|| text().run()), start)
}

/// The same, with other words for Run.
pub fn labelled_button(label: Signal<Rich>, start: Callback<()>) -> AnyView {
    let busy = Memo::new(|_| results().is_busy());
    let press = move |_| if busy.get_untracked() { race::stop() } else { untrack(|| start.run(())) };
    view! {
        <button class="pill primary run" class:busy=busy on:click=press>
            {move || rich(if busy.get() { text().stop() } else { label.get() })}
        </button>
    }
    .into_any()
}

/// A bar and a line on what the lab is doing, while it is busy.
pub fn progress() -> AnyView {
    let busy = Memo::new(|_| results().is_busy());
    let words = |progress: &Progress| rich(if progress.paused { text().paused() } else { activity(progress.activity) });
    let bar = move || {
        view! {
            <p class="race-progress">
                <progress aria-label=text().progress().to_string() value=|| results().progress.read().as_ref().map(|progress| progress.done)></progress>
                <span>{move || results().progress.read().as_ref().map(words)}</span>
            </p>
        }
    };
    (move || busy.get().then(bar)).into_any()
}

/// What each device took, and which was faster.
pub fn lap(lap: Lap) -> Rich {
    let time = |name: &'static str, seconds: f64| {
        Value::marked(human::duration(seconds), Mark::Measured).output(name, seconds)
    };
    let software = results().has_software_gpu();
    let cpu = lap.cpu.map(|seconds| ui().took_cpu(time("measured-cpu-seconds", seconds)));
    let gpu = lap.gpu.map(|seconds| time("measured-gpu-seconds", seconds));
    let gpu = gpu.map(|time| if software { ui().took_software_gpu(time) } else { ui().took_gpu(time) });
    let verdict = lap.cpu.zip(lap.gpu).map(|(cpu, gpu)| {
        let ratio = Value::marked(human::ratio((cpu / gpu).max(gpu / cpu)), Mark::Measured);
        match cpu > gpu {
            _ if (Heat { size: 0.0, cpu, gpu }).is_level() => ui().were_level(),
            true => ui().gpu_was_faster(ratio),
            false => ui().cpu_was_faster(ratio),
        }
    });
    [cpu, gpu, verdict].into_iter().flatten().collect()
}

fn activity(activity: Activity) -> Rich {
    match activity {
        Activity::Starting => text().starting(),
        Activity::Probing(at) => text().probing(size(at)),
        Activity::ChoosingKernel => text().choosing_kernel(),
        Activity::Timing(Side::Cpu, at) => text().timing_cpu(size(at)),
        Activity::Timing(Side::Gpu, at) => text().timing_gpu(size(at)),
        Activity::Climbing(rung) => content().ladder.text.climbing(content().ladder.rungs[rung].name.plain()),
        Activity::Trying => content().ladder.text.trying(),
        Activity::Surveying(side) => content().roofline.surveying(device(&side)),
        Activity::Preparing => content().train.preparing(),
        Activity::Training(side) => content().train.turn(device(&side)),
    }
}
