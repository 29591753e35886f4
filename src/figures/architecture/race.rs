//! The first scene: both chips as floor plans, racing on one job.

use content::{Mark, Rich, Value};
use estimate::Heat;
use estimate::schedule::{Job, Schedule, WARP_LANES};
use formats::human;
use formats::keys::Key;
use leptos::prelude::*;

use super::chips::{self, Pair};
use super::floor_plan::{self, Moment};
use super::parts::Part;
use super::text;
use crate::figures::{Parts, Scene, State};
use crate::loaded::{content, ui};
use crate::ui::clock::{AT, Clock, Reel};
use crate::ui::diagram::{Pointer, Sketch, diagram};
use crate::ui::{Note, choice, explainer, fact, live, paragraphs, remark};

const REEL: Reel = Reel { first: 0, last: 40, pace: 6.0 };

pub const SCENE: Scene =
    Scene { id: "race", label: || text().race_tab(), question: || text().question(), keys, parts, ..Scene::PLAIN };

fn keys() -> Vec<Key> {
    let own = vec![
        Key::choice("job", Job::ALL.map(Job::name), Job::Independent.name()),
        Key::choice("part", Part::ALL.map(|(_, name)| name), ""),
        Key::optional_whole(AT, 0, REEL.last as u64),
    ];
    [own, chips::keys()].concat()
}

#[derive(Clone, PartialEq)]
struct Race {
    job: Job,
    chips: Pair,
    schedules: [Schedule; 2],
    heat: Heat,
}

impl Race {
    fn new(job: Job, chips: Pair) -> Self {
        let schedules = chips.map(|chip| Schedule::new(&chip, job, content()));
        let heat = Heat { size: 0.0, cpu: schedules[0].seconds(), gpu: schedules[1].seconds() };
        Self { job, chips, schedules, heat }
    }

    /// The animation ends when the winner does.
    fn seconds(&self) -> f64 {
        self.heat.cpu.min(self.heat.gpu)
    }

    fn answer(&self) -> Rich {
        let job = [text().on_independent(), text().on_chain(), text().on_branchy()][self.job as usize].clone();
        let (cores, lanes) = (human::count(self.chips[0].units()), human::count(self.chips[1].main.all_lanes()));
        let speedup = self.heat.speedup();
        let ratio = Value::estimated(human::ratio(speedup.max(1.0 / speedup))).output("gpu-lead", speedup);
        match speedup > 1.0 {
            _ if self.heat.is_level() => text().level(job, cores, lanes),
            true => text().gpu_wins(job, lanes, cores, ratio),
            false if self.job == Job::Chain => text().core_wins(job, ratio),
            false => text().cpu_wins(job, cores, lanes, ratio),
        }
    }

    fn about(&self) -> Rich {
        let tasks = human::count(self.job.tasks() as f64);
        match self.job {
            Job::Independent => text().about_independent(tasks),
            Job::Chain => text().about_chain(),
            Job::Branchy => text().about_branchy(tasks),
        }
    }

    fn times(&self) -> Rich {
        let time = |name: &'static str, seconds: f64| Value::estimated(human::duration(seconds)).output(name, seconds);
        let slower = human::ratio(REEL.last as f64 / REEL.pace / self.seconds());
        text().race_times(time("cpu-seconds", self.heat.cpu), time("gpu-seconds", self.heat.gpu), slower)
    }

    fn method(&self) -> Vec<Rich> {
        let (assumed, model, Heat { cpu, gpu, .. }) =
            (&content().hardware.assumptions, &content().architecture, self.heat);
        let (tasks, steps) = (human::count(self.job.tasks() as f64), human::count(self.job.steps()));
        let [low, high] = self.heat.range(assumed.slowdown.value).map(human::ratio);
        vec![
            text().race_note_job(tasks, steps, human::duration(cpu), human::duration(gpu)),
            text().race_note_model(
                WARP_LANES.to_string(),
                fact(&assumed.cpu_start_us, "µs"),
                fact(&assumed.gpu_launch_us, "µs"),
            ),
            text().race_note_steps(fact(&model.cpu_wait_cycles, "cycles"), fact(&model.gpu_wait_cycles, "cycles")),
            text().race_note_range(human::exact(assumed.slowdown.value) + "×", low, high),
        ]
    }
}

fn parts(state: State) -> Parts {
    let chosen = Memo::new(move |_| (state.among("job", &Job::ALL), chips::chosen(state)));
    let race = Memo::new(move |_| chosen.with(|&(job, chips)| Race::new(job, chips)));
    let (clock, pointer) = (Clock::new(state, Memo::new(|_| REEL)), Pointer::new(state, "part"));

    let tick = Memo::new(move |_| clock.position().floor());
    let alternative = Signal::derive(move || {
        let race = race.read();
        let [cpu, gpu] = race.chips;
        let done =
            |side: usize| human::percent(race.schedules[side].done(race.seconds() * (tick.get() / REEL.last as f64)));
        let [cores, units, lanes] = [cpu.units(), gpu.units(), gpu.main.lanes.value].map(human::count);
        text().race_alternative(&*cpu.device.name, cores, done(0), &*gpu.device.name, units, lanes, done(1)).to_string()
    });
    let drawing = diagram("floor-plans", alternative, Some(pointer), move |sheet| {
        let (race, share) = (race.read(), clock.share());
        let moment = Moment {
            chips: race.chips,
            schedules: &race.schedules,
            seconds: share * race.seconds(),
            lit_at: if share < 1.0 { share } else { 0.5 } * race.seconds(),
            phase: 0.8 * clock.position(),
            pointed: pointer.spot.get(),
        };
        Sketch { mode: race.job as usize, ..floor_plan::draw(sheet, &moment) }
    });
    let about =
        move || race.with(|race| if state.shows_answer() { race.about().then(race.times()) } else { race.about() });
    let readout = move || {
        let part = pointer.spot.get().and_then(|spot| Part::ALL[spot].0.describe(race.read().chips));
        part.unwrap_or_else(|| text().point_at_part())
    };
    let jobs = Job::ALL.map(Job::name).into_iter().zip([text().independent(), text().chain(), text().branchy()]);
    let method = move || live(move || paragraphs(race.read().method()));
    let (explain, note) =
        explainer(ui().how_computed(), move |_: Mark| Note { title: ui().how_computed(), body: method.into() });
    Parts {
        answer: Signal::derive(move || race.read().answer()),
        drawing,
        alternative,
        caption: vec![remark("", about), remark("readout", readout)].into_any(),
        controls: vec![clock.controls(), choice(state, "job", text().job(), jobs.collect()), chips::button(state)]
            .into_any(),
        notes: note,
        explain,
    }
}
