//! A card for one of the four workloads: its shape, its FLOP and bytes, and each chip's time and gauge.

use content::{Rich, Side, Value};
use estimate::matmul::{BATCH, SIDE, Scale, TOKENS, WIDTH};
use estimate::{Matchup, Outcome, Time};
use formats::human;
use leptos::prelude::*;

use super::{key, text};
use crate::scene::State;
use crate::scene::content::ui;
use crate::ui::diagram::Anchor::Middle;
use crate::ui::diagram::{Area, Sheet, Sketch, diagram};
use crate::ui::{Tone, gauge, group, live, rich};

pub fn name(scale: Scale) -> Rich {
    [text().dot(), text().layer(), text().product(), text().transformer()][scale as usize].clone()
}

fn about(scale: Scale) -> Rich {
    let [side, batch, tokens, width] = [SIDE, BATCH, TOKENS, WIDTH].map(|size| human::count(size as f64));
    match scale {
        Scale::Dot => text().dot_about(side),
        Scale::Layer => text().layer_about(side),
        Scale::Product => text().product_about(side),
        Scale::Transformer => text().transformer_about(batch, tokens, width),
    }
}

/// The winner's colour, and its lead in words.
fn lead(Outcome { winner, ratio }: Outcome) -> (Tone, Rich) {
    match winner {
        Some(Side::Gpu) => (Tone::Gpu, text().gpu_lead(human::ratio(ratio))),
        Some(Side::Cpu) => (Tone::Cpu, text().cpu_lead(human::ratio(ratio))),
        None => (Tone::Label, text().no_lead()),
    }
}

/// Draws the shapes of the two operands and the result. A thin strip represents one row or one column.
fn glyph(sheet: Sheet, scale: Scale) -> Sketch {
    let (mut sketch, gap) = (Sketch::default(), 1.3);
    let side = (sheet.area.h - 0.2).min((sheet.area.w - 2.0 * gap) / 3.0).max(0.5);
    let thin = 0.09 * side;
    let (sizes, copies) = match scale {
        Scale::Dot => ([(side, thin), (thin, side), (thin, thin)], 1),
        Scale::Layer => ([(side, thin), (side, side), (side, thin)], 1),
        Scale::Product => ([(side, side); 3], 1),
        Scale::Transformer => ([(0.7 * side, 0.7 * side); 3], 6),
    };
    let (mut rest, offset) = (sheet.area, if copies > 1 { 0.06 * side } else { 0.0 });
    for (index, (w, h)) in sizes.into_iter().enumerate() {
        let reach = offset * f64::from(copies - 1);
        let place = rest.take_left(w + reach).centred(w + reach, h + reach);
        for copy in (0..copies).map(f64::from) {
            let area = Area::new(place.x + reach - copy * offset, place.y + copy * offset, w, h);
            sketch.fill(area, 0.12, Tone::Neither, if index == 2 { 0.9 } else { 0.45 } / f64::from(copies).sqrt());
        }
        if index < 2 {
            sketch.write(rest.take_left(gap), Middle, Tone::Label, ["×", "="][index]);
        }
    }
    sketch
}

pub fn card(state: State, scale: Scale, chips: Memo<Matchup<'static>>) -> AnyView {
    let (work, chosen) = (scale.work(), Memo::new(move |_| state.get(key::SHAPE) == scale.name()));
    let side = |tone: Tone, name: Rich, time: Time| {
        let seconds = rich(Value::estimated(human::duration(time.seconds())).into());
        view! { <div class=format!("brief {}", tone.name())><p class="tile-title"><span>{rich(name)}</span> " " {seconds}</p> {gauge(time, Some(ui().gauge_delay()))}</div> }.into_any()
    };
    let revealed = Memo::new(move |_| state.shows_answer());
    let times = move || {
        let chips = chips.get();
        let (tone, lead) = lead(chips.compare(0.0, work).outcome());
        let lead = view! { <p class=format!("tile-number {}", tone.name())>{rich(lead)}</p> }.into_any();
        let views = [
            side(Tone::Cpu, text().cpu(), chips.cpu_time(work)),
            side(Tone::Gpu, text().gpu(), chips.gpu_time(work)),
            lead,
        ];
        group(if revealed.get() { "job-times" } else { "job-times unseen" }, views)
    };
    view! {
        <div class="tile job" class:chosen=chosen>
            <button aria-pressed=move || chosen.get().to_string() on:click=move |_| state.set(key::SHAPE, scale.name())>{rich(name(scale))}</button>
            <p class="label">{rich(about(scale))}</p>
            {diagram("glyph", about(scale).to_string().into(), None, move |sheet| glyph(sheet, scale))}
            <p class="neither">{rich(text().work(human::flop(work.flop), human::bytes(work.bytes)))}</p>
            {live(times)}
        </div>
    }
    .into_any()
}
