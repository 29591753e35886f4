//! The race's notes: how the estimate is computed, the table of measurements, and how fair the comparison is.

use content::Rich;
use estimate::{Matchup, Verdict};
use formats::human;
use kernels::Op;
use kernels::cpu::Instructions;
use kernels::measure::Timing;
use lab::Point;
use leptos::prelude::*;

use super::answer::crossover_text;
use super::curves::PairTimings;
use super::{LARGEST_ESTIMATE, chosen_op, key, text, work};
use crate::figures::shared::matchup;
use crate::scene::State;
use crate::scene::results::results;
use crate::ui::{Note, fact, live, paragraphs, rich};

/// The note that explains the figure's estimate, with menus for choosing other chips.
pub fn estimate_note(state: State) -> Note {
    let body = move || {
        vec![
            matchup::menus(state),
            live(move || estimate(chosen_op(state), matchup::chosen(state), state.whole(key::SIZE))),
        ]
    };
    Note { title: text().estimate_title(), body: body.into() }
}

/// The note that explains the estimate for the example in the article's prose.
pub fn example_note(size: usize) -> Note {
    Note { title: text().estimate_title(), body: (move || estimate(Op::Matmul, matchup::usual(), Some(size))).into() }
}

fn estimate(op: Op, chips: Matchup<'static>, only: Option<usize>) -> AnyView {
    let size = only.unwrap_or(LARGEST_ESTIMATE);
    let work = work(op, size);
    let copy_time = human::duration(chips.copy_seconds(work));
    let copies = match chips.link {
        Some(link) => text().estimate_copies(&*link.name, fact(&link.gb_s, "GB/s"), copy_time),
        None => text().estimate_shared_memory(copy_time),
    };
    let work_text = text().estimate_work(human::count(size as f64), human::flop(work.flop), human::bytes(work.bytes));
    let formula = text()
        .estimate_formula()
        .then(work_text)
        .then(text().estimate_head_start(human::flop(chips.head_start_flop())));
    let words = [formula, copies].into_iter().chain(range(op, chips, size)).collect();
    vec![matchup::gauges(chips, work), paragraphs(words)].into_any()
}

fn range(op: Op, chips: Matchup, size: usize) -> Option<Rich> {
    let slowdown = chips.assumptions.slowdown.value;
    let speed = matchup::range(chips, work(op, size));
    let all = PairTimings::estimated(op, chips, None);
    let (late, early) = Verdict::range(&all.comparisons(&all.gpu), slowdown)?;
    let sizes = early.crossover().zip(late.crossover());
    Some(
        sizes
            .map(|(early, late)| text().estimate_crossover_range(crossover_text(early), crossover_text(late)))
            .into_iter()
            .fold(speed, Rich::then),
    )
}

/// The note that lists every measurement, with its median time, its range of times and its kernel.
pub fn results_note(state: State) -> Note {
    let row = |op: Op, size: usize, point: Point| {
        let cell = |result: Option<(&Timing, Rich)>| {
            let words = result.map(|(timing, kernel)| {
                let (quickest, slowest) = timing.spread();
                let times = text().results_cell(human::duration(timing.median()), human::duration(quickest), human::duration(slowest));
                view! { <strong>{human::rate(op.problem(size).flop() / timing.median())}</strong> {paragraphs(vec![times, kernel])} }
            });
            view! { <td>{words}</td> }
        };
        let (cpu, gpu) = (point.cpu.as_ref(), point.gpu.as_ref());
        view! {
            <tr>
                <th scope="row">{human::count(size as f64)}</th>
                {cell(cpu.map(|cpu| (&cpu.timing, text().results_workers(cpu.kernel, cpu.workers.to_string()))))}
                {cell(gpu.map(|gpu| (&gpu.timing, text().results_kernel(gpu.kernel))))}
                {cell(gpu.map(|gpu| (&gpu.with_copies, text().results_kernel(gpu.kernel))))}
            </tr>
        }
    };
    let rows = move || {
        results()
            .points_of(chosen_op(state))
            .into_iter()
            .map(|(size, point)| row(chosen_op(state), size, point))
            .collect_view()
    };
    let body = move || {
        let heading = |class: &'static str, words: Rich| view! { <th scope="col" class=class>{rich(words)}</th> };
        view! {
            <p>{rich(text().results_about())}</p>
            <table>
                <thead>
                    <tr>
                        {heading("", text().size())} {heading("cpu", text().cpu())} {heading("gpu", text().gpu())}
                        {heading("gpu", text().with_copies(text().gpu()))}
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        }
    };
    Note { title: text().results_title(), body: body.into() }
}

/// The note that explains the method, and how running in a browser slows the CPU and the GPU.
pub fn fairness_note() -> Note {
    let body = || {
        let instructions = results().machine.read_untracked().instructions;
        let found = instructions.map(|kind| {
            if kind == Instructions::RelaxedFma { text().fair_relaxed_fma() } else { text().fair_plain_simd() }
        });
        let handicaps = vec![found.into_iter().fold(text().fair_cpu(), Rich::then), text().fair_gpu()];
        view! {
            <div class="two-columns">{paragraphs(handicaps)}</div>
            {paragraphs(vec![text().fair_native(), text().fair_same_work(), text().fair_checked(), text().fair_timing(), text().fair_copies()])}
        }
    };
    Note { title: text().fair_title(), body: body.into() }
}
