//! Draws the two chips' clock signals, and the bits of one model weight at four precisions.

use estimate::precision::{Stored, formats};
use formats::human;

use super::chips::Pair;
use super::text;
use crate::scene::content::content;
use crate::ui::Tone;
use crate::ui::diagram::Anchor::{End, Start};
use crate::ui::diagram::{Sheet, Sketch};

/// The time span that the clock waveforms cover.
pub const NANOSECONDS: f64 = 4.0;
/// The most cycles that are drawn, however high a clock rate the content gives.
const MOST_CYCLES: usize = 200;

/// Draws both clocks as square waves, highlighted for the first `share` of the time span. If `counted` is set, each
/// wave is labelled with its cycles and FLOP so far.
pub fn clocks(sheet: Sheet, chips: Pair, share: f64, counted: bool) -> Sketch {
    let mut sketch = Sketch::default();
    for (index, chip) in chips.into_array().iter().enumerate() {
        let (tone, mut row) = (Tone::of(chip.side), sheet.area.cell((1, 2), index, 0.4));
        let (words, clock) = (row.take_top(1.4), chip.main.clock_ghz.value);
        let (ticks, flop) = chip.after(share * NANOSECONDS);
        sketch.write(words, Start, tone, text().gigahertz(human::exact(clock))).bold(true);
        if counted {
            sketch.write(words, End, Tone::Label, text().ticked(human::count(ticks), human::count(flop)));
        }

        let wave = row.inset(0.2);
        let trace = |until: f64| {
            let edges = (0..2 * MOST_CYCLES).map(|half| (half, half as f64 / 2.0 / clock / NANOSECONDS));
            let stretch = |(half, from): (usize, f64)| {
                let (span, y) =
                    (wave.span(from, (from + 0.5 / clock / NANOSECONDS).min(until)), [wave.y, wave.bottom()][half % 2]);
                [(span.x, y), (span.right(), y)]
            };
            [(wave.x, wave.bottom())]
                .into_iter()
                .chain(edges.take_while(|&(_, from)| from < until).flat_map(stretch))
                .collect()
        };
        sketch.line(trace(1.0), tone, 0.2, 0.1);
        sketch.line(trace(share), tone, 1.0, 0.14);
    }
    sketch
}

/// The example weight at each precision, written with enough decimals to tell the values apart.
pub fn weights() -> [(Stored, String); 4] {
    formats(content().architecture.weight).map(|stored| (stored, human::signed(stored.value, 7)))
}

/// Draws the example weight's bits in each format. Formats that are `in_use` bits wide are emphasised.
pub fn weight(sheet: Sheet, in_use: u32) -> Sketch {
    let (mut sketch, mut area) = (Sketch::default(), sheet.area);
    sketch.write(area.take_top(1.4), Start, Tone::Ink, text().weight_title()).size(1.1).bold(true);
    sketch.write(area.take_bottom(1.3), Start, Tone::Label, text().weight_key()).size(0.88).fit(area.w + 1.0);
    area.take_top(0.5);
    for (index, (stored, value)) in weights().into_iter().enumerate() {
        let mut row = area.cell((1, 4), index, 0.0);
        let (words, used) = (row.take_top(1.6), stored.width == in_use);
        sketch
            .write(words, Start, if used { Tone::Ink } else { Tone::Label }, text().bits(stored.width.to_string()))
            .bold(used);
        sketch.write(words, End, Tone::Neither, value).size(1.1).bold(used);
        let bits = row.take_top((row.h - 0.5).min(1.7));
        for place in 0..stored.width {
            let tone = if place == 0 {
                Tone::Ink
            } else if place <= stored.exponent_bits {
                Tone::Label
            } else {
                Tone::Neither
            };
            let is_one = stored.bits >> (stored.width - 1 - place) & 1 == 1;
            let cell = bits.cell((32, 1), place as usize, 0.16).inset(0.03);
            sketch.fill(cell, 0.12, tone, if is_one { 0.95 } else { 0.0 });
            sketch.outline(cell, 0.12, tone, 0.7, 0.06);
        }
    }
    sketch
}
