//! The third scene: CPU or GPU, for five kinds of job, from the same estimates as the other figures.

use content::{Mark, Rich};
use estimate::decoding::Decoding;
use estimate::training::Training;
use estimate::{Chip, Heat, Limit, Time, chores};
use formats::human;
use formats::keys::Key;
use leptos::prelude::*;

use super::{fine_tune, text, training};
use crate::figures::benchmark::{FULL_COUNT, FULL_TOKENS, TUNE_TOKENS};
use crate::figures::lineup::{self, costs, result};
use crate::figures::{Parts, Scene, State, matchup};
use crate::loaded::{content, ui};
use crate::ui::{Note, Tone, choice, explained, explainer, gauge, group, live, paragraphs, remark, rich};

const JOBS: [&str; 5] = ["small", "preprocessing", "tuning", "serving", "pretraining"];
/// The length of an answer that is served, and the bits of its model's weights.
const SERVED: (f64, f64) = (500.0, 8.0);

pub const SCENE: Scene = Scene {
    id: "choose",
    label: || text().choose_tab(),
    question: || text().question(),
    keys: || vec![Key::choice("job", JOBS, JOBS[2])],
    veiled: true,
    parts,
    ..Scene::PLAIN
};

/// A job, with the CPU's time and the GPU's.
#[derive(Clone, PartialEq)]
struct Job {
    index: usize,
    about: Rich,
    /// What its delay is.
    waiting: Rich,
    times: [Time; 2],
}

fn chips() -> [Chip<'static>; 2] {
    [&costs().devices.cpu, &costs().devices.gpu].map(|id| lineup::chip(id))
}

/// The runs of the CPU and of the GPU, if the job at `index` is a training.
fn trainings(index: usize) -> Option<[Training<'static>; 2]> {
    let whole = |id: &str| Training { count: FULL_COUNT as f64, ..training(&costs().models.medium, FULL_TOKENS, id) };
    let ids = chips().map(|chip| &*chip.device.id);
    match JOBS[index] {
        "tuning" => Some(ids.map(fine_tune)),
        "pretraining" => Some(ids.map(whole)),
        _ => None,
    }
}

impl Job {
    fn new(index: usize) -> Self {
        let (ids, models, words) = (chips().map(|chip| &*chip.device.id), &costs().models, &content().benchmark);
        let (pair, name) = (matchup::named(ids[0], ids[1]), |id: &str| &*lineup::model(id).name);
        let trained = || trainings(index).expect("this job is a training").map(|run| run.time());
        let (about, waiting, times) = match index {
            0 => {
                let [parameters, samples, batch] =
                    [chores::SMALL_PARAMETERS, chores::SMALL_SAMPLES, chores::SMALL_BATCH].map(human::brief);
                (text().small_job(parameters, samples, batch), words.launches(), chores::small_model(pair))
            }
            1 => (
                text().preprocessing_job(human::bytes(chores::TEXT_BYTES)),
                text().copies(),
                chores::preprocessing(pair),
            ),
            2 => (
                text().tuning_job(name(&models.tuned), human::brief(TUNE_TOKENS as f64)),
                words.communication(),
                trained(),
            ),
            3 => {
                let (account, (tokens, bits), calibration) =
                    (lineup::account(&models.big), SERVED, lineup::calibration());
                let time = |chip| {
                    Decoding { account, chip, count: 1.0, bits, context: tokens, batch: 1.0, calibration }
                        .time()
                        .times(tokens)
                };
                (
                    text().serve_job(human::count(tokens), name(&models.big), human::count(bits)),
                    words.launches(),
                    chips().map(time),
                )
            }
            _ => (
                text().pretraining_job(
                    name(&models.medium),
                    human::brief(FULL_TOKENS as f64),
                    human::count(FULL_COUNT as f64),
                ),
                words.communication(),
                trained(),
            ),
        };
        Self { index, about, waiting, times }
    }

    fn heat(&self) -> Heat {
        Heat { size: 0.0, cpu: self.times[0].seconds(), gpu: self.times[1].seconds() }
    }

    fn answer(&self) -> Rich {
        let speedup = self.heat().speedup();
        let ratio = result("gpu-lead", speedup, |speedup| human::ratio(speedup.max(1.0 / speedup)));
        match speedup > 1.0 {
            true if self.index + 1 == JOBS.len() => text().use_gpus(ratio),
            true => text().use_gpu(ratio),
            false => text().use_cpu(ratio),
        }
    }

    /// What holds the loser back, and how sure that is.
    fn reason(&self) -> Rich {
        let reason = match self.times[usize::from(self.heat().speedup() <= 1.0)].limit() {
            Limit::Delay if self.index == 1 => text().because_copies(),
            Limit::Delay => text().because_delay(),
            Limit::Arithmetic => text().because_arithmetic(),
            Limit::Memory => text().because_memory(),
        };
        let slowdown = content().hardware.assumptions.slowdown.value;
        let [low, high] = self.heat().range(slowdown).map(human::ratio);
        self.lead_over_half().into_iter().fold(reason.then(text().choose_range(low, high)), |words, lead| {
            words.then(text().with_matrix_unit(human::ratio(lead)))
        })
    }

    /// For a training job, the GPU's lead if the CPU has a 16-bit unit and uses it.
    fn lead_over_half(&self) -> Option<f64> {
        let [cpu, gpu] = trainings(self.index)?;
        cpu.chip.half_tflops.map(|_| Training { cpu_half: true, ..cpu }.seconds() / gpu.seconds())
    }

    fn sides(&self, explain: Callback<Mark>) -> AnyView {
        let longest = self.heat().cpu.max(self.heat().gpu);
        let side = |side: usize| {
            let (chip, time) = (chips()[side], self.times[side]);
            let seconds = result(["cpu-seconds", "gpu-seconds"][side], time.seconds(), human::duration);
            view! {
                <div class=format!("tile contender {}", Tone::of(side == 0).name()) class:chosen={time.seconds() < longest}>
                    <h3>{rich(if side == 0 { ui().cpu_named(&*chip.device.name) } else { ui().gpu_named(&*chip.device.name) })}</h3>
                    <p class="tile-number">{explained(seconds.into(), Some(explain))}</p>
                    <span class="bar-track"><span style:width=format!("{:.2}%", 100.0 * time.seconds() / longest)></span></span>
                    {gauge(time, Some(self.waiting.clone()))}
                </div>
            }
            .into_any()
        };
        group("tiles", [0, 1].map(side))
    }

    fn method(&self) -> Vec<Rich> {
        let formula = |(chip, time): (Chip, Time)| {
            let [delay, arithmetic, memory, all] =
                [time.delay, time.arithmetic, time.memory, time.seconds()].map(human::duration);
            text().choose_formula(&*chip.device.name, delay, arithmetic, memory, all)
        };
        let method = text().choose_method(
            human::exact(content().hardware.assumptions.slowdown.value) + "×",
            human::count(chores::SMALL_KERNELS),
            human::count(chores::TEXT_OPERATIONS),
        );
        chips().into_iter().zip(self.times).map(formula).chain([method]).collect()
    }
}

fn parts(state: State) -> Parts {
    let job = Memo::new(move |_| Job::new(state.position("job").unwrap_or(0)));
    let body = move || live(move || paragraphs(job.read().method()));
    let (explain, notes) =
        explainer(ui().how_computed(), move |_: Mark| Note { title: ui().how_computed(), body: body.into() });
    let names = [text().small(), text().preprocessing(), text().tuning(), text().serve(), text().pretraining()];
    let alternative = move || {
        job.with(|job| {
            text()
                .choose_alternative(job.about.clone(), human::duration(job.heat().cpu), human::duration(job.heat().gpu))
                .to_string()
        })
    };
    Parts {
        answer: Signal::derive(move || job.read().answer()),
        drawing: group(
            "stage column",
            [remark("side-title", move || job.read().about.clone()), live(move || job.read().sides(explain))],
        ),
        alternative: Signal::derive(alternative),
        caption: remark("", move || if state.shows_answer() { job.read().reason() } else { Rich::default() }),
        controls: choice(state, "job", text().job(), JOBS.into_iter().zip(names).collect()),
        notes,
        explain,
    }
}
