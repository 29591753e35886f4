//! The lines under the chart: progress, what ran, and whatever went wrong.

use content::{Mark, Rich, Value};
use estimate::{Lead, Verdict};
use formats::human;
use kernels::Fault;
use kernels::measure::sweep::LONGEST_RUN_SECONDS;
use leptos::prelude::*;

use super::answer::{crossover_text, lead_text};
use super::curves::{Contest, Curves};
use super::{chosen_op, text};
use crate::figures::State;
use crate::lab::NoGpu;
use crate::lab::results::{Activity, Machine, Notice, Progress, Side, results};
use crate::ui::rich;

pub fn caption(
    state: State,
    curves: Memo<Curves>,
    running: Memo<bool>,
    size_problem: RwSignal<Option<(String, Rich)>>,
) -> AnyView {
    let busy = Memo::new(|_| results().progress.read().is_some());
    let progress = || {
        let read = |part: fn(&Progress) -> Rich| results().progress.read().as_ref().map(part).map(rich);
        view! {
            <p class="race-progress">
                <progress aria-label=text().progress().to_string() value=|| results().progress.read().as_ref().map(|progress| progress.done)></progress>
                <span>{move || read(|progress| if progress.paused { text().paused() } else { activity(progress.activity) })}</span>
            </p>
        }
    };
    let summary = move || {
        let (curves, guess) = (curves.read(), state.whole("guess"));
        let mut sentences = Vec::new();
        match (&curves.measured, &curves.estimated) {
            (None, _) if guess.is_some() => sentences.push(text().guess_prompt()),
            (None, _) => sentences.push(text().caption_estimated(&*curves.main().cpu_name, &*curves.main().gpu_name)),
            (Some(measured), estimated) => {
                if state.shows_answer() && !running.get() {
                    sentences.extend(
                        guess.and_then(|guess| judge_guess(measured, guess)).into_iter().chain(with_copies(measured)),
                    );
                }
                sentences.extend(machine(&results().machine.read(), measured, state));
                sentences.extend(estimated.as_ref().map(|_| text().caption_no_gpu()));
            }
        }
        sentences.into_iter().reduce(Rich::then).map(|summary| view! { <p>{rich(summary)}</p> })
    };
    let messages = move || {
        let results = results();
        let notices: Vec<Notice> = results
            .notices
            .read()
            .iter()
            .filter(|(op, _)| *op == chosen_op(state))
            .map(|(_, notice)| notice.clone())
            .collect();
        let typed = size_problem.get().map(|(value, cause)| text().bad_size(value, cause));
        let standing = limitations(&results.machine.read()).into_iter().chain(typed).map(|words| (words, true));
        let all = standing.chain(notices.iter().map(message));
        all.map(|(words, serious)| view! { <p class:notice=serious>{rich(words)}</p> }).collect_view()
    };
    view! {
        <div class="race-caption">
            {move || busy.get().then(progress)}
            {move || (!busy.get() || curves.read().measured.is_some()).then(summary)}
            <div role="status">{messages}</div>
        </div>
    }
    .into_any()
}

fn size(size: usize) -> String {
    human::count(size as f64)
}

fn activity(activity: Activity) -> Rich {
    match activity {
        Activity::Starting => text().starting(),
        Activity::Probing(at) => text().probing(size(at)),
        Activity::ChoosingKernel => text().choosing_kernel(),
        Activity::Timing(Side::Cpu, at) => text().timing_cpu(size(at)),
        Activity::Timing(Side::Gpu, at) => text().timing_gpu(size(at)),
    }
}

fn judge_guess(contest: &Contest, guess: usize) -> Option<Rich> {
    Some(match contest.verdict().filter(|_| contest.only.is_none())?.crossover() {
        Some(crossover) => text().guess_result(size(guess), Value::marked(crossover_text(crossover), Mark::Measured)),
        None => text().guess_no_crossover(size(guess)),
    })
}

/// What copies do to a GPU that wins without them.
fn with_copies(contest: &Contest) -> Option<Rich> {
    let verdict = Verdict::of(&contest.heats(&contest.with_copies))
        .filter(|_| contest.verdict().is_some_and(|without| without.last.speedup() > 1.0))?;
    let ratio = Value::marked(lead_text(&verdict), Mark::Measured);
    Some(match verdict.lead {
        _ if verdict.last.is_level() => text().copies_level(),
        Lead::GpuFrom(at) => text().copies_overtake(ratio, Value::marked(crossover_text(at), Mark::Measured)),
        Lead::GpuAlways(_) => text().copies_win(ratio),
        Lead::CpuAlways | Lead::CpuInTheEnd => text().copies_lose(ratio),
    })
}

/// Names what ran: the workers at the headline's size, and the adapter.
fn machine(machine: &Machine, contest: &Contest, state: State) -> Vec<Rich> {
    let workers = contest.headline(&contest.cpu).and_then(|sample| {
        results().points.read().get(&(chosen_op(state), sample.size))?.cpu.as_ref().map(|cpu| cpu.workers)
    });
    let cpu = workers.map(|workers| match workers {
        _ if machine.workers_blocked => text().machine_page_thread(),
        1 => text().machine_one_worker(size(machine.threads)),
        _ => text().machine_workers(size(workers), size(machine.threads)),
    });
    let gpu = machine.adapter.iter().flatten().map(|adapter| {
        let name: Value =
            if adapter.name.is_empty() { text().unnamed_adapter().into() } else { adapter.name.as_str().into() };
        if adapter.software { text().machine_software(name) } else { text().machine_gpu(name) }
    });
    cpu.into_iter().chain(gpu).collect()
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
    let device = |side: &Side| if *side == Side::Cpu { text().cpu() } else { text().gpu() };
    let words = match notice {
        Notice::Stopped => return (text().stopped(), false),
        &Notice::OutOfTime(last) => return (text().ended_early(size(last)), false),
        &Notice::OutOfMemory(last) => return (text().ended_for_memory(size(last)), false),
        Notice::TabWasHidden => text().tab_was_hidden(),
        Notice::NoSimd => text().no_simd(),
        Notice::Failed(_, _, Fault::Lost { .. }) => text().device_lost(),
        Notice::Failed(side, at, fault @ Fault::Wrong { .. }) => {
            text().failed_check(device(side), size(*at), fault.to_string())
        }
        Notice::Failed(side, at, fault) => {
            text().device_failed(device(side), size(*at), first_line(&fault.to_string()))
        }
        &Notice::LostBefore(at) => text().size_lost_device(size(at)),
        &Notice::TooLarge { size: asked, largest, memory } => match memory {
            Some(bytes) => text().too_much_memory(size(asked), human::bytes(bytes), size(largest)),
            None => text().too_large(size(asked), size(largest)),
        },
        Notice::TooSlow { side, size: asked, seconds, largest } => {
            let (time, limit) = (human::duration(*seconds), human::duration(LONGEST_RUN_SECONDS));
            // Speeds vary from run to run, so the advice keeps clear of the limit.
            text().too_slow(device(side), size(*asked), time, limit, crossover_text(0.85 * *largest as f64))
        }
    };
    (words, true)
}

/// Drivers explain at length, and the first line is the cause.
fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default().trim_end_matches('.')
}
