//! What any scene that measures shows of a run: its button, its progress, and whatever went wrong.

use content::{Mark, RaceText, Rich, Value};
use estimate::Heat;
use formats::human;
use kernels::Fault;
use kernels::measure::sweep::LONGEST_RUN_SECONDS;
use leptos::prelude::*;

use crate::lab::results::{Activity, Lap, Machine, Notice, Progress, Run, Side, results};
use crate::lab::{NoGpu, race};
use crate::loaded::{content, ui};
use crate::ui::rich;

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
    [cpu, gpu, verdict].into_iter().flatten().reduce(Rich::then).unwrap_or_default()
}

/// What this browser lacks, what was `typed` wrongly, and the notices of `run`.
pub fn messages(run: Signal<Run>, typed: Signal<Option<Rich>>) -> AnyView {
    let all = move || {
        let (results, run) = (results(), run.get());
        let standing = limitations(&results.machine.read()).into_iter().chain(typed.get()).map(|words| (words, true));
        let notices = results.notices.read();
        let all = standing.chain(notices.iter().filter(|(of, _)| *of == run).map(|(_, notice)| message(notice)));
        all.map(|(words, serious)| view! { <p class:notice=serious>{rich(words)}</p> }).collect_view()
    };
    view! { <div role="status">{all}</div> }.into_any()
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

/// What this browser lacks. It holds for every run.
fn limitations(machine: &Machine) -> Vec<Rich> {
    let no_gpu = machine.adapter.as_ref().and_then(|adapter| adapter.as_ref().err()).map(|why| match why {
        NoGpu::InsecurePage => text().insecure_page(),
        NoGpu::NoWebGpu => text().no_webgpu(),
        NoGpu::NoAdapter => text().no_adapter(),
        NoGpu::Refused(cause) => text().no_device(cause.as_str()),
    });
    no_gpu.into_iter().chain(machine.workers_blocked.then(|| text().workers_blocked())).collect()
}

/// A notice in words, and whether it reports something that went wrong.
fn message(notice: &Notice) -> (Rich, bool) {
    let words = match notice {
        Notice::Stopped => return (text().stopped(), false),
        &Notice::OutOfTime(last) => return (text().ended_early(size(last)), false),
        &Notice::OutOfMemory(last) => return (text().ended_for_memory(size(last)), false),
        &Notice::EndedShort(last) => return (ui().ended_short(size(last)), false),
        &Notice::Rested(seconds) => return (content().train.rested(human::duration(seconds)), false),
        Notice::TabWasHidden => text().tab_was_hidden(),
        Notice::NoSimd => text().no_simd(),
        Notice::Failed(_, _, Fault::Lost { .. }) => text().device_lost(),
        Notice::Failed(side, at, fault @ Fault::Wrong { .. }) => {
            text().failed_check(device(side), size(*at), fault.to_string())
        }
        Notice::Failed(side, at, fault) => {
            text().device_failed(device(side), size(*at), first_line(&fault.to_string()))
        }
        Notice::NoRoof(side, fault) => content().roofline.no_roof(device(side), first_line(&fault.to_string())),
        Notice::Diverged(side, step) => content().train.diverged(device(side), size(*step)),
        &Notice::Disagreed(step, [cpu, gpu]) => {
            content().train.disagreed(step.to_string(), human::significant(gpu, 3), human::significant(cpu, 3))
        }
        Notice::Untrained(_, Fault::Lost { .. }) => content().train.lost(),
        Notice::Untrained(side, fault) => content().train.failed(device(side), first_line(&fault.to_string())),
        &Notice::LostBefore(at) => text().size_lost_device(size(at)),
        &Notice::TooLarge { size: asked, largest, memory } => match memory {
            Some(bytes) => text().too_much_memory(size(asked), human::bytes(bytes), size(largest)),
            None => text().too_large(size(asked), size(largest)),
        },
        Notice::TooSlow { side, size: asked, seconds, largest } => {
            let (time, limit) = (human::duration(*seconds), human::duration(LONGEST_RUN_SECONDS));
            // Speeds vary from run to run, so the advice keeps clear of the limit.
            text().too_slow(
                device(side),
                size(*asked),
                time,
                limit,
                human::count(human::round(0.85 * *largest as f64, 2)),
            )
        }
    };
    (words, true)
}

/// Drivers explain at length, and the first line is the cause.
pub fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default().trim_end_matches('.')
}
