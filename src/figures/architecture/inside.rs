//! The second scene: how one CPU core and one GPU multiprocessor each handle slow memory and a branch.

use content::{Mark, PerSide, Rich, Side, Value};
use estimate::inside::{self as model, MOST_BATCHES, MOST_WAYS, Timeline};
use estimate::schedule::WARP_LANES;
use formats::human;
use formats::keys::Key;
use leptos::prelude::*;

use super::timeline::{self, Unit};
use super::{chips, key, text};
use crate::scene::content::ui;
use crate::scene::{KeyName, Parts, Scene, State};
use crate::ui::clock::{Animation, Clock};
use crate::ui::diagram::diagram;
use crate::ui::{Note, choice, explainer, live, paragraphs, remark, slider};

/// The value of the `obstacle` key that selects branch divergence instead of slow memory.
const BRANCH: &str = "branch";

pub const SCENE: Scene =
    Scene { id: "inside", label: || text().inside_tab(), question: || text().question(), keys, parts, ..Scene::PLAIN };

fn keys() -> Vec<Key> {
    let own = vec![
        Key::choice(key::OBSTACLE, ["memory", BRANCH], "memory"),
        Key::whole(key::BATCHES, 1, MOST_BATCHES as u64, MOST_BATCHES as u64),
        Key::whole(key::WAYS, 1, MOST_WAYS as u64, 4),
        Key::optional_whole(key::AT, 0, fetching_ticks() as u64),
    ];
    [own, chips::keys()].concat()
}

/// The length in ticks of the longest slow-memory timeline. It fixes the time axis for every number of batches.
fn fetching_ticks() -> usize {
    Timeline::multiprocessor_fetching(MOST_BATCHES).ticks()
}

fn units(state: State) -> PerSide<Unit> {
    let (branching, count) = (state.get(key::OBSTACLE) == BRANCH, |key: KeyName| state.whole(key).unwrap_or(1));
    chips::chosen(state).map(|chip| {
        let timeline = match (branching, chip.side) {
            (false, Side::Cpu) => Timeline::core_fetching(fetching_ticks()),
            (false, Side::Gpu) => Timeline::multiprocessor_fetching(count(key::BATCHES)),
            (true, Side::Cpu) => Timeline::branching(1),
            (true, Side::Gpu) => Timeline::branching(count(key::WAYS)),
        };
        Unit { side: chip.side, lanes: chip.main.lanes.value as usize, timeline, branching }
    })
}

fn answer(PerSide { cpu: core, gpu }: &PerSide<Unit>) -> Rich {
    let share = |name: &'static str, share: f64| Value::estimated(human::percent(share)).output(name, share);
    let ratio = |name: &'static str, a: usize, b: usize| {
        Value::estimated(human::ratio(a as f64 / b as f64)).output(name, a as f64 / b as f64)
    };
    let (rows, end) = (gpu.timeline.rows.len(), fetching_ticks());
    match gpu.branching {
        true if rows == 1 => text().branch_answer_none(share("busy-share", gpu.timeline.own_share())),
        true => text().branch_answer(rows.to_string(), share("idle-share", 1.0 - gpu.timeline.own_share())),
        false if rows < MOST_BATCHES => {
            text().memory_answer_starved(share("idle-share", 1.0 - gpu.timeline.busy_share()))
        }
        false => text().memory_answer(
            ratio("latency-ratio", gpu.timeline.latency(), core.timeline.latency()),
            ratio("throughput-ratio", gpu.tasks(end), core.tasks(end)),
        ),
    }
}

fn method() -> Note {
    let [fetches, work, cache, memory, common, way] = [
        model::FETCHES,
        model::WORK_TICKS,
        model::CACHE_TICKS,
        model::MEMORY_TICKS,
        model::COMMON_TICKS,
        model::WAY_TICKS,
    ]
    .map(|ticks| ticks.to_string());
    let words = vec![text().inside_note_memory(fetches, work, cache, memory), text().inside_note_branch(common, way)];
    Note { title: ui().how_computed(), body: (move || paragraphs(words.clone())).into() }
}

fn parts(state: State) -> Parts {
    let units = Memo::new(move |_| units(state));
    let branching = Memo::new(move |_| units.read().cpu.branching);
    let animation = Memo::new(move |_| match branching.get() {
        true => Animation { first: 0, last: units.read().gpu.timeline.ticks(), pace: 3.0 },
        false => Animation { first: 0, last: fetching_ticks(), pace: 5.0 },
    });
    let clock = Clock::new(state, animation);
    let tick = Memo::new(move |_| clock.position() as usize);
    let alternative = Signal::derive(move || {
        let [[cpu_ticks, cpu_tasks], [gpu_ticks, gpu_tasks]] = units
            .read()
            .each_ref()
            .map(|unit| [unit.timeline.latency(), unit.tasks(tick.get())].map(|n| human::count(n as f64)))
            .into_array();
        text().inside_alternative(cpu_ticks, cpu_tasks, gpu_ticks, gpu_tasks).to_string()
    });
    let caption =
        move || if branching.get() { text().branch_caption(WARP_LANES.to_string()) } else { text().memory_caption() };
    let amount = move || match branching.get() {
        true => slider(state, key::WAYS, text().ways(), 1..=MOST_WAYS),
        false => slider(state, key::BATCHES, text().batches(), 1..=MOST_BATCHES),
    };
    let obstacles = vec![("memory", text().slow_memory()), (BRANCH, text().a_branch())];
    let (explain, notes) = explainer(ui().how_computed(), |_: Mark| method());
    Parts {
        answer: Signal::derive(move || answer(&units.read())),
        drawing: diagram("timelines", alternative, None, move |sheet| {
            timeline::draw(sheet, &units.read(), clock.position(), animation.get().last)
        }),
        alternative,
        caption: vec![remark("", caption), remark("", || text().inside_scale())].into_any(),
        controls: vec![clock.controls(), choice(state, key::OBSTACLE, text().obstacle(), obstacles), live(amount)]
            .into_any(),
        notes,
        explain,
    }
}
