//! The second scene: the reader edits a WGSL kernel, which is ranked beside the GPU's rungs if its output is correct.

use content::{Mark, Rich, Side, Value};
use formats::human;
use kernels::Fault;
use kernels::gpu::MAX_LOOP_ITERATIONS;
use kernels::ladder::{FIRST_GPU_RUNG, RUNGS, SIZES};
use lab::{CustomKernelResult, Request, Run};
use leptos::prelude::*;

use super::drafts::{drafts, is_known, keep, save};
use super::standings::{Standings, bars};
use super::{USUAL_RUNG, chosen, error, key, name, rungs, shared_keys, text};
use crate::scene::results::results;
use crate::scene::{Parts, Scene, State, runs};
use crate::ui::code::{Faults, editor};
use crate::ui::{Note, Notes, group, menu, note_button, notices, paragraphs, remark, running};

/// An empty `wgsl` key means the rung's built-in source, so an emptied editor is stored as this zero-width space.
const EMPTIED: &str = "\u{200b}";

pub const SCENE: Scene = Scene {
    id: "own",
    label: || text().own_tab(),
    question: || text().question(),
    keys: shared_keys,
    parts,
    ..Scene::PLAIN
};

fn in_link(source: String) -> String {
    if source.is_empty() { EMPTIED.into() } else { source }
}

/// The text in the editor.
pub fn source_of(state: State) -> String {
    match state.get(key::WGSL) {
        own if own.is_empty() => {
            RUNGS[Some(chosen(state)).filter(|&rung| rung >= FIRST_GPU_RUNG).unwrap_or(USUAL_RUNG)].source.into()
        }
        own if own == EMPTIED => String::new(),
        own => own.replace("\r\n", "\n"),
    }
}

fn answer(result: Option<&CustomKernelResult>, standings: &Standings) -> Rich {
    let score = match result.map(|result| &result.outcome) {
        None => return text().own_prompt(),
        Some(Err(Fault::Compile(_))) => return text().own_broken(),
        Some(Err(Fault::Wrong { .. })) => return text().own_wrong(),
        Some(Err(Fault::NoHalf)) => return text().own_needs_f16(),
        Some(Err(_)) => return text().own_failed(),
        Some(Ok(score)) => score,
    };
    let rate = Value::marked(human::rate(score.rate()), Mark::Measured).output("own-gflops", score.rate() / 1e9);
    match standings.score(FIRST_GPU_RUNG).filter(|naive| naive.size == score.size) {
        Some(naive) => text().own_compared(rate, human::ratio(score.rate() / naive.rate())),
        None => text().own_answer(rate),
    }
}

fn endless() -> Rich {
    text().endless(human::count(MAX_LOOP_ITERATIONS as f64), SIZES[0].to_string())
}

/// The error messages for a kernel that failed, one for each fault.
fn faults(&CustomKernelResult { size, ref outcome, .. }: &CustomKernelResult) -> Vec<Rich> {
    let at = human::count(size as f64);
    let words = match outcome {
        Ok(_) | Err(Fault::NoHalf) => return Vec::new(),
        Err(Fault::Compile(diagnostics)) => {
            let describe = |found: &kernels::Diagnostic| match found.line {
                Some(line) => text().fault_at(line.to_string(), &*found.message),
                None => text().fault(&*found.message),
            };
            return diagnostics.iter().map(describe).collect();
        }
        &Err(Fault::Wrong { index, got, expected }) => {
            let [row, column] = [index / size, index % size].map(|place| place.to_string());
            match got.is_finite() {
                true => text().wrong_cell(at, row, column, got.to_string(), expected.to_string()),
                false => text().unwritten_cell(at, row, column),
            }
        }
        Err(Fault::Endless(line)) => text().fault_at(line.to_string(), endless()),
        &Err(Fault::Hung(seconds)) => text().hung(at, human::duration(seconds)),
        Err(Fault::Lost { .. }) => text().lost(at),
        Err(fault) => text().other_fault(at, running::first_line(&fault.to_string())),
    };
    vec![words]
}

fn caption(result: Option<&CustomKernelResult>, source: &str, linked: bool) -> Rich {
    match result {
        _ if linked && result.is_none_or(|result| result.source != source) => text().linked(),
        Some(result) if result.source != source => text().edited_since(),
        Some(CustomKernelResult { outcome: Ok(score), .. }) => text().own_error(error(score.error)),
        Some(_) => Rich::default(),
        None => text().own_caption(SIZES[0].to_string()),
    }
}

/// A menu of the GPU's rungs and the reader's drafts. `linked` is true when the editor's source came from a link and is
/// neither a rung nor a draft.
fn texts_menu(state: State, source: Memo<String>, linked: Memo<bool>) -> AnyView {
    let entries = Memo::new(move |_| {
        let rungs = (FIRST_GPU_RUNG..RUNGS.len()).map(|rung| (RUNGS[rung].id.into(), text().rung_text(name(rung))));
        let draft = |(index, draft): (usize, String)| {
            (index.to_string(), text().draft((index + 1).to_string(), draft.lines().count().to_string()))
        };
        let drafts = drafts().get().into_iter().enumerate().map(draft);
        let all = rungs.chain(drafts).chain(linked.get().then(|| (String::new(), text().from_link())));
        all.map(|(value, name)| (value, name.to_string())).collect::<Vec<_>>()
    });
    let shown = Signal::derive(move || {
        let rung = RUNGS.iter().find(|rung| rung.source == *source.read()).map(|rung| rung.id.into());
        rung.or_else(|| Some(drafts().read().iter().rposition(|draft| *draft == *source.read())?.to_string()))
            .unwrap_or_default()
    });
    let choose = move |value: String| {
        keep(&source.read_untracked());
        match value.parse::<usize>() {
            Ok(draft) => state.set(key::WGSL, &in_link(drafts().get_untracked().swap_remove(draft))),
            Err(_) => state.set_all(&[(key::RUNG, value), (key::WGSL, String::new())]),
        }
    };
    menu(text().start_from(), entries.into(), shown, Callback::new(choose))
}

fn rules() -> Note {
    let body = || {
        paragraphs(vec![
            text().rules_job(SIZES[0].to_string()),
            text().rules_groups(),
            text().rules_bindings(),
            text().rules_limits(human::count(MAX_LOOP_ITERATIONS as f64), SIZES[0].to_string()),
        ])
    };
    Note { title: text().rules(), body: body.into() }
}

fn parts(state: State) -> Parts {
    let (standings, result) = (Memo::new(|_| Standings::now()), Memo::new(|_| results().custom_kernel.get()));
    let source = Memo::new(move |_| source_of(state));
    let linked = Memo::new(move |_| !is_known(&source.read()));
    let edit = move |typed: String| {
        save(&source.read_untracked(), &typed);
        state.set(key::WGSL, &in_link(typed));
    };
    let at_lines = Memo::new(move |_| match &*result.read() {
        Some(CustomKernelResult { source: tried, outcome: Err(Fault::Compile(found)), .. })
            if *tried == *source.read() =>
        {
            found.iter().filter_map(|found| Some((found.line?, found.message.clone()))).collect()
        }
        Some(CustomKernelResult { source: tried, outcome: Err(Fault::Endless(line)), .. })
            if *tried == *source.read() =>
        {
            vec![(*line, endless().to_string())]
        }
        _ => Faults::new(),
    });
    let caption = vec![
        remark("", move || caption(result.read().as_ref(), &source.read(), linked.get())),
        notices(move || result.read().iter().flat_map(faults).collect()),
        running::progress(),
        running::messages(Run::CustomKernel.into(), None.into()),
    ];
    let notes = expect_context::<Notes>();
    Parts {
        answer: Signal::derive(move || answer(result.read().as_ref(), &standings.read())),
        drawing: group(
            "stage split workshop",
            [
                editor(text().editor().to_string(), source.into(), at_lines.into(), Callback::new(edit)),
                group("column ladders", [bars(standings, Side::Gpu, None, true)]),
            ],
        ),
        alternative: Signal::derive(move || standings.read().alternative(Side::Gpu)),
        caption: caption.into_any(),
        controls: vec![
            running::button(
                state,
                Callback::new(move |()| runs::start(Request::CustomKernel { source: source.get() })),
            ),
            texts_menu(state, source, linked),
        ]
        .into_any(),
        notes: vec![note_button(text().rules(), "", rules), note_button(text().how(), "", rungs::method)].into_any(),
        explain: Callback::new(move |_: Mark| notes.open(rungs::method())),
    }
}
