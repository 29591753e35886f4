//! The second scene: four jobs of growing size, estimated for two chips and measured on the reader's.

use content::{Rich, Value};
use estimate::Matchup;
use estimate::matmul::{BATCH, HEADS, SIDE, Scale, TOKENS, WIDTH};
use formats::human;
use formats::keys::Key;
use kernels::{Attention, Matmul, Problem};
use leptos::prelude::*;

use super::scale_card::{card, name};
use super::text;
use crate::figures::{Parts, Scene, State, matchup, running};
use crate::lab::race::errand::{self, Rung};
use crate::lab::results::{Run, results};
use crate::ui::{group, remark};

/// The most sequences that go through a transformer layer together, so that no array passes a GPU's usual limit.
const CHUNK: usize = 8;

pub const SCENE: Scene = Scene {
    id: "scale",
    label: || text().scale_tab(),
    question: || text().question(),
    keys: || {
        [vec![Key::choice("shape", Scale::ALL.map(Scale::name), Scale::Product.name())], matchup::keys().into()]
            .concat()
    },
    parts,
    ..Scene::PLAIN
};

fn rungs(scale: Scale) -> Vec<Rung> {
    let products =
        |sequences: usize| scale.products(sequences).into_iter().map(|[m, k, n]| Problem::Matmul(Matmul::new(m, k, n)));
    if scale != Scale::Transformer {
        return vec![Rung { size: SIDE, problems: products(1).collect() }];
    }
    let layer = |size: usize| {
        let together = size.min(CHUNK);
        let attention =
            Problem::Attention(Attention { heads: together * HEADS, n: TOKENS, d: WIDTH / HEADS, causal: false });
        Rung { size, problems: products(together).chain([attention]).collect::<Vec<_>>().repeat(size / together) }
    };
    [1, CHUNK, BATCH].map(layer).into()
}

fn errand_name(scale: Scale) -> String {
    format!("matmul {}", scale.name())
}

fn answer(scale: Scale, chips: Matchup) -> Rich {
    let (work, heat) = (scale.work(), chips.heat(0.0, scale.work()));
    let (flop, speedup) = (Value::from(human::flop(work.flop)).output("flop", work.flop), heat.speedup());
    let ratio = Value::estimated(human::ratio(speedup.max(1.0 / speedup))).output("gpu-lead", speedup);
    match speedup > 1.0 {
        _ if heat.is_level() => text().level(name(scale), flop),
        true => text().gpu_wins(name(scale), flop, ratio),
        false => text().cpu_wins(name(scale), flop, ratio),
    }
}

fn measured(scale: Scale) -> Option<Rich> {
    let lap = results().laps_of(&errand_name(scale)).pop()?;
    let part = (scale == Scale::Transformer && lap.size < BATCH)
        .then(|| text().measured_part(lap.size.to_string(), BATCH.to_string()));
    Some(part.into_iter().fold(running::lap(lap), Rich::then))
}

fn parts(state: State) -> Parts {
    let (scale, chips) =
        (Memo::new(move |_| state.among("shape", &Scale::ALL)), Memo::new(move |_| matchup::chosen(state)));
    let alternative = move || {
        let describe = |scale: Scale| {
            let heat = chips.get().heat(0.0, scale.work());
            text()
                .scale_alternative(
                    name(scale),
                    human::flop(scale.work().flop),
                    human::duration(heat.cpu),
                    human::duration(heat.gpu),
                )
                .to_string()
        };
        Scale::ALL.map(describe).join(" ")
    };
    let job = Callback::new(move |()| {
        let (scale, work) = (scale.get(), scale.get().work());
        let about = text().scale_note(name(scale), human::flop(work.flop), human::bytes(work.bytes));
        let about = if scale == Scale::Transformer { about.then(text().transformer_note()) } else { about };
        (work, vec![about, text().run_note()])
    });
    let (explain, notes) = matchup::explainer(state, true, job);
    let caption = vec![
        remark("readout", move || measured(scale.get()).unwrap_or_else(|| text().scale_caption())),
        running::progress(),
        running::messages(Signal::derive(move || Run::Errand(errand_name(scale.get()))), None.into()),
    ];
    Parts {
        answer: Signal::derive(move || answer(scale.get(), chips.get())),
        drawing: group("stage tiles", Scale::ALL.map(|scale| card(state, scale, chips))),
        alternative: Signal::derive(alternative),
        caption: caption.into_any(),
        controls: running::button(Callback::new(move |()| errand::start(errand_name(scale.get()), rungs(scale.get())))),
        notes,
        explain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_runs_is_what_is_estimated() {
        for scale in Scale::ALL {
            let whole = rungs(scale).pop().unwrap();
            assert_eq!(whole.problems.iter().map(Problem::flop).sum::<f64>(), scale.work().flop);
            assert!(whole.problems.iter().all(|problem| problem.validate(1 << 25).is_ok()));
        }
    }

    #[test]
    fn the_cpu_wins_the_smallest_job_and_the_lead_grows_with_the_work() {
        let leads = Scale::ALL.map(|scale| human::round(matchup::usual().heat(0.0, scale.work()).speedup(), 2));
        assert_eq!(leads, [0.1, 1.3, 20.0, 26.0]);
    }
}
