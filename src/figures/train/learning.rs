//! The first scene: both devices' losses, against their own time or against steps.

use content::{Mark, Reached, Rich, Trace};
use estimate::Heat;
use formats::human;
use formats::keys::Key;
use leptos::prelude::*;

use super::choices::{self, TEMPERATURES};
use super::panel::panel;
use super::shown::{Shown, caption, tone};
use super::{controls, text};
use crate::figures::lineup::{absent, quantity};
use crate::figures::{Parts, Scene, State};
use crate::lab::results::Side;
use crate::ui::chart::{self, Axis, Chart, Dot, Label, Line, Plot, Probe, Ticks};
use crate::ui::{Notes, Slider, choice, group, live, note_button, remark};

/// The places across the chart that can be pointed at.
const PROBES: u32 = 40;
const OUTPUTS: [[&str; 2]; 2] = [["cpu-loss", "cpu-step"], ["gpu-loss", "gpu-step"]];

pub const SCENE: Scene = Scene {
    id: "learning",
    label: || text().learning_tab(),
    question: || text().question(),
    keys: || [choices::keys(), vec![Key::choice("axis", ["time", "steps"], "time")]].concat(),
    veiled: true,
    parts,
    ..Scene::PLAIN
};

fn answer(shown: &Shown) -> Rich {
    let rate = |pace: f64| shown.marked(quantity(pace.recip()));
    match shown.run.traces().map(|trace| trace.map(Trace::pace)) {
        [Some(cpu), Some(gpu)] => {
            let (ratio, name) = (shown.marked(human::ratio((cpu / gpu).max(gpu / cpu))), shown.name(Side::Gpu));
            match cpu > gpu {
                _ if (Heat { size: 0.0, cpu, gpu }).is_level() => text().level(name),
                true => text().gpu_sooner(ratio, name),
                false => text().cpu_sooner(ratio, name),
            }
        }
        [Some(cpu), None] => text().cpu_alone(rate(cpu)),
        [None, gpu] => text().gpu_alone(rate(gpu.unwrap_or_default()), shown.name(Side::Gpu)),
    }
}

fn loss(loss: f64) -> String {
    format!("{loss:.2}")
}

fn plot(shown: &Shown, by_steps: bool) -> Plot {
    let x = |point: &Reached| if by_steps { point.0.into() } else { point.1 };
    let points = || shown.traces().flat_map(|(_, trace)| &trace.points);
    let (last, highest) =
        points().fold((0.0_f64, 0.0_f64), |(last, highest), point| (last.max(x(point)), highest.max(point.2)));
    let lowest = points().map(|point| point.2).fold(highest, f64::min);
    let across = match by_steps {
        true => Axis::linear(text().step_axis(), (0.0, last.max(10.0))),
        false => Axis::linear(text().time_axis(), (0.0, last)).written_as(Ticks::Seconds),
    };
    let line = |(side, trace): (Side, &Trace)| Line {
        tone: tone(side),
        mark: shown.mark.clone(),
        minor: false,
        dots: trace.points.iter().map(|point| Dot::at(x(point), point.2)).collect(),
        label: Label {
            at: (x(&trace.last()), trace.last().2),
            number: loss(trace.last().2),
            unit: String::new(),
            name: if side == Side::Cpu { text().cpu() } else { text().gpu() }.to_string(),
            output: shown.output(OUTPUTS[side as usize][0], trace.last().2),
        },
    };
    let probe = |place: u32| {
        let at = last * f64::from(place) / f64::from(PROBES);
        let at = if by_steps { at.ceil() } else { at };
        let row = |(side, trace): (Side, &Trace)| {
            let &Reached(step, seconds, lost) = trace.points.iter().rfind(|point| x(point) <= at)?;
            Some((
                tone(side),
                text()
                    .loss_row(shown.label(side), loss(lost), human::count(step.into()), human::duration(seconds))
                    .to_string(),
            ))
        };
        let title = if by_steps { text().at_step(human::count(at)).to_string() } else { human::duration(at) };
        Probe { x: at, title, rows: shown.traces().filter_map(row).collect() }
    };
    let describe = |(side, trace): (Side, &Trace)| {
        let Reached(steps, seconds, lost) = trace.last();
        text().loss_alternative(
            shown.label(side),
            loss(trace.points[0].2),
            loss(lost),
            human::count(steps.into()),
            human::duration(seconds),
        )
    };
    let bottom = (lowest - 0.2).floor().max(0.0);
    Plot {
        lines: shown.traces().map(line).collect(),
        dense: true,
        probes: (1..=PROBES).map(probe).collect(),
        alternative: shown.traces().map(describe).collect::<Rich>().to_string(),
        ..Plot::on(across, Axis::linear(text().loss_axis(), (bottom, highest + 0.15 * (highest - bottom))))
    }
}

fn temperature_slider(state: State, temperature: Memo<f64>) -> AnyView {
    let slider = move || {
        let slider = Slider {
            label: text().temperature(),
            captioned: true,
            stops: TEMPERATURES.into(),
            value: temperature.into(),
            words: Signal::derive(move || format!("{:.1}", temperature.get())),
            keys: Callback::new(|stop: usize| vec![("temperature", TEMPERATURES[stop].to_string())]),
        };
        group("temperature", [slider.view(state), remark("", || text().temperature_note())])
    };
    let offered = Memo::new(move |_| state.get("controls") == "1");
    live(move || offered.get().then(slider).into_any())
}

fn parts(state: State) -> Parts {
    let (wish, shown) = Shown::follow(state);
    let (temperature, by_steps) =
        (Memo::new(move |_| wish.read().temperature), Memo::new(move |_| state.get("axis") == "steps"));
    let (plot, notes) = (Memo::new(move |_| plot(&shown.read(), by_steps.get())), expect_context::<Notes>());
    let unfilled = absent(move || {
        let shown = shown.read();
        let lacks = |side: &usize| !shown.is_measured() || shown.run.traces()[*side].is_none();
        (0..2).filter(lacks).flat_map(|side| OUTPUTS[side]).collect()
    });
    let [cpu, gpu] = Side::BOTH.map(|side| panel(shown, side, temperature));
    let side = group("side column", [cpu, gpu, temperature_slider(state, temperature), unfilled]);
    let axes = vec![("time", text().time()), ("steps", text().steps())];
    Parts {
        answer: Signal::derive(move || answer(&shown.read())),
        drawing: group("stage split", [view! { <Chart plot /> }.into_any(), side]),
        alternative: chart::alternative(plot),
        caption: caption(shown, move || match shown.read().traces().count() {
            1 => Rich::default(),
            _ if by_steps.get() => text().steps_caption(),
            _ => text().time_caption(),
        }),
        controls: vec![
            controls::transport(wish),
            choice(state, "axis", text().against(), axes),
            controls::size_menu(state),
            controls::batch_menu(state),
        ]
        .into_any(),
        notes: vec![controls::settings(state, wish), note_button(text().how(), "", move || controls::method(shown))]
            .into_any(),
        explain: Callback::new(move |_: Mark| notes.open(controls::method(shown))),
    }
}
