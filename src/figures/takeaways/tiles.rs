//! The first two scenes: five reasons, and what they mean for four kinds of reader. Each has a computed number.

use content::{Mark, Rich, Value};
use estimate::Chip;
use estimate::calibration::TRAINING_RANGE;
use estimate::decoding::Decoding;
use estimate::economics::Deal;
use estimate::history::one_chip_seconds;
use estimate::training::Training;
use formats::human;
use leptos::prelude::*;

use super::{fine_tune, text, training};
use crate::figures::lineup::{self, costs, result};
use crate::figures::{Parts, Scene, State};
use crate::loaded::{content, ui};
use crate::ui::{Note, Tone, explained, explainer, fact, group, paragraphs, rich};

/// The tokens of a first experiment.
const LEARNER_TOKENS: u64 = 100_000_000;
/// The readers of a busy server.
const BATCH: f64 = 64.0;
/// The one output that is about the CPU.
const CPU_SECONDS: &str = "cpu-seconds";

const fn scene(id: &'static str, label: fn() -> Rich, parts: fn(State) -> Parts) -> Scene {
    Scene { id, label, question: || text().question(), keys: Vec::new, veiled: true, parts, ..Scene::PLAIN }
}

pub const REASONS: Scene = scene("reasons", || text().reasons_tab(), |_| reasons());
pub const FOR_YOU: Scene = scene("you", || text().you_tab(), |_| for_you());

/// A title, a number, the rest of its sentence, and for a ratio, its size and the colour of what it is against.
struct Tile(Rich, Value, Rich, Option<(f64, Tone)>);

fn parts(answer: Rich, tiles: Vec<Tile>, caption: Rich, method: Vec<Rich>) -> Parts {
    let describe = |Tile(title, number, about, _): &Tile| format!("{title}: {} {about}.", number.text);
    let alternative = tiles.iter().map(describe).collect::<Vec<_>>().join(" ");
    let body = move || paragraphs(method.clone());
    let (explain, notes) =
        explainer(ui().how_computed(), move |_: Mark| Note { title: ui().how_computed(), body: body.clone().into() });
    let tile = |Tile(title, number, about, ratio): Tile| {
        // Two squares whose areas are in that ratio.
        let square = |tone: Tone, area: f64| view! { <span class=tone.name() style:--side=format!("{:.3}", area.min(1.0).sqrt())></span> };
        let squares = ratio.map(|(ratio, against)| view! { <div class="squares" aria-hidden="true">{square(Tone::Gpu, ratio)} {square(against, 1.0 / ratio)}</div> });
        let class =
            format!("tile-number {}", Tone::of(number.output.is_some_and(|(name, _)| name == CPU_SECONDS)).name());
        view! { <div class="tile reason"><h3>{rich(title)}</h3> {squares} <p><b class=class>{explained(number.into(), Some(explain))}</b> " " {rich(about)}</p></div> }.into_any()
    };
    Parts {
        answer: answer.into(),
        drawing: group("stage tiles", tiles.into_iter().map(tile).collect::<Vec<_>>()),
        alternative: alternative.into(),
        caption: paragraphs(vec![caption]),
        controls: ().into_any(),
        notes,
        explain,
    }
}

fn reasons() -> Parts {
    let roles = &costs().devices;
    let [cpu, gpu, server] = [&roles.cpu, &roles.gpu, &roles.server_cpu].map(|id| lineup::chip(id));
    let ratio = |title: Rich, name: &'static str, [gpu, cpu]: [f64; 2], against: Tone, about: Rich| {
        Tile(title, result(name, gpu / cpu, human::ratio), about, Some((gpu / cpu, against)))
    };
    let lanes = [gpu, cpu].map(|chip| chip.main.all_lanes());
    let rents = fine_tune(&roles.server_cpu).rent().zip(fine_tune(&roles.gpu).rent()).map(<[f64; 2]>::from);
    let mlperf = &content().runs.mlperf;
    let (landmark, count) = (lineup::model(&mlperf.training_model), mlperf.training_count.value.max(1.0));
    let run = Training { count, ..training(&landmark.id, mlperf.training_tokens as u64, &roles.gpu) };
    let (flop, cluster, alone) = (run.flop(), run.seconds(), one_chip_seconds(run.flop(), &server));
    let possible = text().possible_about(&*landmark.name, human::duration(cluster), lineup::devices(&gpu, count));
    let tiles = [
        Some(ratio(text().parallelism(), "lanes-ratio", lanes, Tone::Cpu, text().parallelism_about())),
        Some(ratio(
            text().bandwidth(),
            "bandwidth-ratio",
            [gpu, cpu].each_ref().map(Chip::bandwidth),
            Tone::Cpu,
            text().bandwidth_about(),
        )),
        Some(ratio(
            text().precision(),
            "tensor-gain",
            [gpu.best_tflops().value, gpu.fp32_tflops.value],
            Tone::Gpu,
            text().precision_about(),
        )),
        rents.map(|rents| ratio(text().economics(), "cost-ratio", rents, Tone::Cpu, text().economics_about())),
        Some(Tile(
            text().possible(),
            result(CPU_SECONDS, alone, human::duration),
            possible,
            Some((alone / cluster, Tone::Cpu)),
        )),
    ];
    let ([gpu_lanes, cpu_lanes], [cpu_cost, gpu_cost]) =
        (lanes.map(human::count), rents.unwrap_or_default().map(human::dollars));
    let [gpu_bandwidth, cpu_bandwidth] = [gpu, cpu].map(|chip| fact(&chip.device.bandwidth_gb_s, "GB/s"));
    let [half, single, peak] =
        [gpu.best_tflops(), gpu.fp32_tflops, server.fp32_tflops].map(|peak| fact(peak, "TFLOP/s"));
    let method = vec![
        text().reasons_note(
            gpu_lanes,
            cpu_lanes,
            gpu_bandwidth,
            cpu_bandwidth,
            half,
            single,
            cpu_cost,
            gpu_cost,
            human::flop(flop),
            peak,
            &*server.device.name,
        ),
        text().reasons_range(human::ratio(TRAINING_RANGE)),
    ];
    parts(
        text().reasons_answer(),
        tiles.into_iter().flatten().collect(),
        text().reasons_caption(&*gpu.device.name, &*cpu.device.name, &*server.device.name),
        method,
    )
}

fn for_you() -> Parts {
    let (roles, models, small) = (&costs().devices, &costs().models, content().models.small());
    let name = |id: &str| &*lineup::chip(id).device.name;
    let learner = training(&small.id, LEARNER_TOKENS, &roles.free_gpu);
    let (tune, slow_tune) = (fine_tune(&roles.gpu), fine_tune(&roles.cpu));
    let alone = Decoding {
        account: lineup::account(&models.chat),
        chip: lineup::chip(&roles.gpu),
        count: 1.0,
        bits: 16.0,
        context: 512.0,
        batch: 1.0,
        calibration: lineup::calibration(),
    };
    let gain = BATCH * Decoding { batch: BATCH, ..alone }.tokens_per_second() / alone.tokens_per_second();
    let hours = Deal::listed(&lineup::chip(&roles.older_gpu), costs()).and_then(|deal| deal.break_even());

    let learning = text().learning_about(&*small.name, human::brief(learner.tokens), name(&roles.free_gpu));
    let researching = text().researching_about(
        &*lineup::model(&models.tuned).name,
        name(&roles.gpu),
        human::duration(slow_tune.seconds()),
    );
    let tiles = [
        Some(Tile(text().learning(), result("learning-seconds", learner.seconds(), human::duration), learning, None)),
        Some(Tile(text().researching(), result("tuning-seconds", tune.seconds(), human::duration), researching, None)),
        Some(Tile(
            text().serving(),
            result("batch-gain", gain, human::ratio),
            text().serving_about(name(&roles.gpu), human::count(BATCH)),
            None,
        )),
        hours.map(|hours| {
            Tile(
                text().paying(),
                result("break-even-seconds", 3600.0 * hours, human::duration),
                text().paying_about(name(&roles.older_gpu)),
                None,
            )
        }),
    ];
    let method = vec![text().you_note(
        human::brief(tune.tokens),
        &*lineup::model(&models.chat).name,
        human::ratio(TRAINING_RANGE),
    )];
    parts(text().you_answer(), tiles.into_iter().flatten().collect(), text().you_caption(), method)
}
