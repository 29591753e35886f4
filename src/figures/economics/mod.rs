//! `economics`: should I rent or buy?

mod plot;
mod prices;

use content::{EconomicsText, Mark, Rich, Value};
use estimate::calibration::TRAINING_RANGE;
use estimate::economics::Deal;
use estimate::training::Training;
use formats::human;
use formats::keys::{Key, Unit};
use leptos::prelude::*;

use super::benchmark::TUNE_TOKENS;
use super::lineup::{self, costs, quantity, result};
use super::{Figure, Parts, Scene, State};
use crate::figures::yours::Need;
use crate::loaded::{content, ui};
use crate::ui::chart::{self, Chart};
use crate::ui::{Note, Row, Tone, Unset, explainer, field, gauge, group, live, notice, paragraphs, remark, table};
use prices::Plan;

pub const FIGURE: Figure = Figure {
    id: "economics",
    scenes: &[Scene {
        id: "economics",
        label: || text().question(),
        question: || text().question(),
        keys,
        parts,
        needs: &[Need::Roof, Need::Power],
        ..Scene::PLAIN
    }],
};

fn text() -> &'static EconomicsText {
    &content().economics
}

fn keys() -> Vec<Key> {
    let own = vec![
        lineup::tokens_key(TUNE_TOKENS),
        lineup::count_key(),
        Key::decimal("runs", 0.01, 1e6, Unit::Plain, Some(30.0)),
    ];
    [lineup::keys(&costs().models.tuned, &costs().devices.older_gpu), own, prices::keys()].concat()
}

fn answer(plan: &Plan) -> Rich {
    let device = plan.run.chip.device.noun();
    let deal = match plan.deal() {
        Some(deal) => deal,
        None if plan.rent.is_none() => return text().no_rent(device),
        None => return text().no_price(device),
    };
    let Some(runs) = deal.break_even() else { return text().never() };
    let even = result("break-even-runs", runs, quantity);
    match runs <= deal.lifetime_runs() {
        true => text().pays(even, result("break-even-months", deal.months(runs), quantity)),
        false => text().wears_out(even),
    }
}

fn caption(plan: &Plan, shows_answer: bool) -> Rich {
    let basis = plan.basis();
    let main = text().caption(
        result("run-seconds", plan.run.seconds(), human::duration),
        human::percent((basis.runs / basis.capacity()).min(1.0)),
    );
    let runs = plan.deal().and_then(|deal| deal.break_even()).filter(|_| shows_answer);
    let range =
        |runs: f64| [1.0 / TRAINING_RANGE, TRAINING_RANGE].map(|factor| quantity(human::round(factor * runs, 2)));
    runs.map(range).map(|[low, high]| text().range(low, high)).into_iter().fold(main, Rich::then)
}

/// One run on four machines. The chosen device has the reader's own rent.
fn machines(plan: &Plan) -> AnyView {
    let roles = &costs().devices;
    let runs = [(&roles.server_cpu, 1.0), (&roles.older_gpu, 1.0), (&roles.older_gpu, 8.0), (&roles.gpu, 8.0)]
        .map(|(id, count)| Training { chip: lineup::chip(id), count, ..plan.run });
    let row = |run: Training<'static>| {
        let other = plan.on(run);
        let name = if run.chip.is_cpu {
            text().cpu_server()
        } else {
            ui().many_devices(human::count(run.count), &*run.chip.device.name)
        };
        let name = if run.devices_wanted().is_some() { text().too_small(name) } else { name };
        let rent =
            other.rent.map_or_else(|| "–".into(), |rent| human::dollars(Deal { rent, ..other.basis() }.rented(1.0)));
        let [time, rent, power] = [human::duration(run.seconds()), rent, human::dollars(other.basis().powered(1.0))]
            .map(|text| Value::from(text).into());
        Row { class: Tone::of(run.chip.is_cpu).name().into(), ..[name, time, rent, power].into() }
    };
    let headings =
        vec![text().column_machine(), text().column_time(), text().column_rent(), text().column_electricity()];
    let footnote =
        runs.iter().any(|run| run.devices_wanted().is_some()).then(|| remark("footnote", || text().too_small_means()));
    vec![table("ledger", headings, runs.map(row).into()), footnote.into_any()].into_any()
}

fn method(plan: &Plan) -> AnyView {
    let formula = plan.deal().map(|deal| {
        let [price, rent, electricity] =
            [deal.price, deal.rent, deal.electricity].map(|dollars| format!("${}", human::exact(dollars)));
        let (kilowatts, cooling) = (human::significant(deal.kilowatts / plan.cooling, 3), human::exact(plan.cooling));
        let hours = human::significant(deal.hours, 3);
        match deal.break_even() {
            Some(runs) => text().formula(price, hours, rent, kilowatts, cooling, electricity, quantity(runs)),
            None => text().formula_never(kilowatts, cooling, electricity, rent),
        }
    });
    let words = formula
        .into_iter()
        .chain([text().method(human::ratio(TRAINING_RANGE), &*lineup::chip(&costs().devices.server_cpu).device.name)])
        .collect();
    vec![paragraphs(words), gauge(plan.run.time(), Some(content().benchmark.communication()))].into_any()
}

fn parts(state: State) -> Parts {
    let plan = Memo::new(move |_| Plan::of(state));
    let plot = Memo::new(move |_| plot::plot(&plan.read(), state.shows_answer()));
    let too_many = move || {
        let (run, basis) = plan.with(|plan| (plan.run, plan.basis()));
        let words = text().too_many(lineup::devices(&run.chip, run.count), quantity(basis.capacity()));
        let has_months = plan.read().deal().and_then(|deal| deal.break_even()).is_some();
        (basis.runs > basis.capacity()).then(|| if has_months { words.then(text().at_that_pace()) } else { words })
    };
    let too_large = move || {
        let run = plan.read().run;
        Some(text().too_large(
            human::bytes(run.network.state_bytes()),
            human::count(run.devices_wanted()?),
            &*run.chip.device.name,
        ))
    };
    let unmet = move || {
        if plan.read().deal().and_then(|deal| deal.break_even()).is_some() {
            Vec::new()
        } else {
            vec!["break-even-runs"]
        }
    };
    let body = move || live(move || method(&plan.read()));
    let (explain, notes) =
        explainer(ui().estimated(), move |_: Mark| Note { title: ui().how_computed(), body: body.into() });
    let controls = vec![
        lineup::model_menu(state),
        field(state, "tokens", ui().tokens(), Unset::Never),
        field(state, "runs", text().runs(), Unset::Never),
        lineup::device_menu_clearing(state, &["price", "rent"]),
        prices::button(state, plan),
    ];
    Parts {
        answer: Signal::derive(move || answer(&plan.read())),
        drawing: group(
            "stage split",
            [
                view! { <Chart plot /> }.into_any(),
                group("column side", [live(move || machines(&plan.read())), lineup::absent(unmet)]),
            ],
        ),
        alternative: chart::alternative(plot),
        caption: vec![
            remark("", move || caption(&plan.read(), state.shows_answer())),
            notice(too_many),
            notice(too_large),
        ]
        .into_any(),
        controls: controls.into_any(),
        notes,
        explain,
    }
}
