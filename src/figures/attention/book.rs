//! The second scene: the n² growth of attention, from one head to a whole large model.

use content::{Model, Rich, Value};
use estimate::attention::Heads;
use formats::human;
use formats::keys::Key;
use kernels::{Attention, MAX_HEAD_WIDTH, Problem};
use leptos::prelude::*;

use super::growth::{self, Job, LONGEST, lengths};
use super::text;
use crate::figures::{Parts, Scene, State, matchup, running};
use crate::lab::race::errand::{self, Rung};
use crate::lab::results::{Run, results};
use crate::loaded::content;
use crate::ui::chart::Chart;
use crate::ui::diagram::diagram;
use crate::ui::{choice, dropdown, group, remark, slider};

const SCOPES: [&str; 5] = ["head", "layer", "model", "large-layer", "large-model"];
/// The most heads that a run takes on.
const MOST_RUN: f64 = 12.0;

pub const SCENE: Scene = Scene {
    id: "length",
    label: || text().book_tab(),
    question: || text().question(),
    keys,
    veiled: true,
    parts,
    ..Scene::PLAIN
};

fn keys() -> Vec<Key> {
    let own = vec![
        Key::whole("tokens", 1, LONGEST as u64, 8192),
        Key::choice("scope", SCOPES, SCOPES[0]),
        Key::choice("kernel", ["stored", "fused"], "stored"),
    ];
    [own, matchup::keys().into()].concat()
}

/// The name and the heads of each of [`SCOPES`].
fn scopes() -> [(Rich, Heads); 5] {
    let heads = |model: &Model, count: u64| Heads { count: count as f64, width: model.shape.head_width() as f64 };
    let layer = |model: &Model| (text().one_layer(&*model.name), heads(model, model.shape.heads));
    let whole =
        |model: &Model| (text().whole_model(&*model.name), heads(model, model.shape.heads * model.shape.layers));
    let (small, large) = (content().models.small(), content().models.large());
    [(text().one_head(), heads(small, 1)), layer(small), whole(small), layer(large), whole(large)]
}

/// The part of `heads` that the reader's devices are given.
fn runnable(heads: Heads) -> Heads {
    Heads { count: heads.count.min(MOST_RUN), width: heads.width.min(MAX_HEAD_WIDTH as f64) }
}

fn errand_name(job: Job) -> String {
    let Heads { count, width } = runnable(job.heads);
    format!("attention {count} {width}")
}

fn rungs(job: Job) -> Vec<Rung> {
    let (Heads { count, width }, tokens) = (runnable(job.heads), job.tokens as usize);
    let problem =
        |n: usize| Problem::Attention(Attention { heads: count as usize, n, d: width as usize, causal: false });
    lengths()
        .take_while(|&size| size < tokens)
        .chain([tokens])
        .map(|size| Rung { size, problems: vec![problem(size)] })
        .collect()
}

fn answer(Job { heads, tokens, fused }: Job) -> Rich {
    let number = |name: &'static str, write: fn(f64) -> String, number: f64| {
        Value::estimated(write(number)).output(name, number)
    };
    let flop = number("flop", human::flop, heads.work(tokens, fused).flop);
    match fused {
        true => text().fused_answer(flop, number("fused-bytes", human::bytes, heads.vector_bytes(tokens))),
        false => text().stored_answer(
            human::count(tokens),
            flop,
            number("score-bytes", human::bytes, heads.score_bytes(tokens)),
        ),
    }
}

fn caption(job: Job) -> Rich {
    let (vectors, scores) = (job.heads.vector_bytes(job.tokens), job.heads.score_bytes(job.tokens));
    text().book_caption(human::percent(vectors / (vectors + scores)))
}

fn measured(job: Job) -> Option<Rich> {
    let (lap, ran) = (results().laps_of(&errand_name(job)).pop()?, runnable(job.heads));
    let tokens = human::count(lap.size as f64);
    Some(
        if ran == job.heads { text().measured(tokens) } else { text().measured_part(tokens, human::count(ran.count)) }
            .then(running::lap(lap)),
    )
}

fn parts(state: State) -> Parts {
    let job = Memo::new(move |_| Job {
        heads: state.among("scope", &scopes().map(|(_, heads)| heads)),
        tokens: state.whole("tokens").unwrap_or(1) as f64,
        fused: state.get("kernel") == "fused",
    });
    let chips = Memo::new(move |_| matchup::chosen(state));
    let alternative = Signal::derive(move || {
        let Job { heads, tokens, fused } = job.get();
        let (work, [scores, vectors]) =
            (heads.work(tokens, fused), [heads.score_bytes(tokens), heads.vector_bytes(tokens)].map(human::bytes));
        let heat = chips.get().heat(tokens, work);
        let [cpu, gpu] = [heat.cpu, heat.gpu].map(human::duration);
        text().book_alternative(human::count(tokens), human::flop(work.flop), cpu, gpu, scores, vectors).to_string()
    });
    let plot = Memo::new(move |_| {
        // A run on only some of the heads is told in the caption, and not drawn beside estimates for all.
        let job = job.get();
        let laps = if runnable(job.heads) == job.heads { results().laps_of(&errand_name(job)) } else { Vec::new() };
        growth::plot(job, chips.get(), &laps, alternative.get())
    });
    let method = Callback::new(move |()| {
        let Job { heads, tokens, fused } = job.get();
        let (work, [count, tokens, width]) =
            (heads.work(tokens, fused), [heads.count, tokens, heads.width].map(human::count));
        let formula = text().book_note(count, tokens, width, human::flop(work.flop), human::bytes(work.bytes));
        (work, vec![formula, text().memory_note(), text().run_note(human::count(MOST_RUN))])
    });
    let (explain, notes) = matchup::explainer(state, false, method);
    let controls = vec![
        running::button(Callback::new(move |()| errand::start(errand_name(job.get()), rungs(job.get())))),
        slider(state, "tokens", text().length(), lengths()),
        dropdown(state, "scope", text().scope(), scopes().map(|(name, _)| name.to_string()).into()),
        choice(state, "kernel", text().kernel(), vec![("stored", text().stored()), ("fused", text().fused())]),
    ];
    let messages = running::messages(Signal::derive(move || Run::Errand(errand_name(job.get()))), None.into());
    let memory = diagram("score-memory", alternative, None, move |sheet| growth::memory(sheet, job.get()));
    Parts {
        answer: Signal::derive(move || answer(job.get())),
        drawing: group("stage split", [memory, view! { <Chart plot /> }.into_any()]),
        alternative,
        caption: vec![
            remark("", move || caption(job.get())),
            remark("readout", move || measured(job.get()).unwrap_or_default()),
            running::progress(),
            messages,
        ]
        .into_any(),
        controls: controls.into_any(),
        notes,
        explain,
    }
}
