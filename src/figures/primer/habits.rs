//! Draws three schematic diagrams of things that surprise a newcomer: what must be copied to the GPU, when an
//! asynchronous call's work ends, and what GPU utilisation measures.

use content::Rich;

use super::text;
use crate::ui::Tone;
use crate::ui::diagram::Anchor::{End, Middle, Start};
use crate::ui::diagram::{Area, Sheet, Sketch};

/// The number of GPU calls in the timing diagram.
const CALLS: usize = 4;
/// The size of the grid that shows a GPU's activity: time slots across, and lanes down.
const STRIP: (usize, usize) = (30, 4);

/// Draws CPU memory and GPU memory, and the data that is copied between them.
pub fn copies(Sheet { mut area, .. }: Sheet) -> Sketch {
    let (mut sketch, width) = (Sketch::default(), 0.24 * area.w);
    let sides = [(area.take_left(width), Tone::Cpu, text().cpu()), (area.take_right(width), Tone::Gpu, text().gpu())];
    area.take_top(2.0);
    let rows: [(Rich, Rich, f64); 3] = [
        (text().model(), text().model_moves(), 0.9),
        (text().one_batch(), text().batch_moves(), 0.45),
        (text().loss(), text().loss_moves(), 0.2),
    ];
    for (mut side, tone, name) in sides.clone() {
        sketch.fill(side, 0.6, tone, 0.13);
        sketch.write(side.take_top(2.2), Middle, tone, name).bold(true).fit(width - 0.6);
    }
    for (index, (name, when, share)) in rows.into_iter().enumerate() {
        let row = area.cell((1, 3), index, 0.2).inset(0.4);
        let (y, goes_back) = (row.centre().1, index == 2);
        for (place, (side, ..)) in sides.iter().enumerate() {
            let size = (share * row.h).max(0.5);
            let block = Area { y: row.y, h: row.h, ..*side }.centred((1.3 * size).min(width - 1.0), size);
            sketch.fill(block, 0.15, Tone::Neither, if (place == 0) == goes_back { 1.0 } else { 0.3 });
        }
        let (from, to) = if goes_back { (row.right(), row.x) } else { (row.x, row.right()) };
        sketch.arrow((from, to), y, Tone::Neither);
        sketch.write(Area::new(row.x, y - 1.5, row.w, 1.3), Middle, Tone::Ink, name).bold(true);
        sketch.write(Area::new(row.x, y + 0.2, row.w, 1.3), Middle, Tone::Label, when).fit(row.w);
    }
    sketch
}

/// Draws GPU calls that return at once, the work that they queue, and the wrong and right points at which to stop a
/// timer.
pub fn waiting(Sheet { area, .. }: Sheet) -> Sketch {
    let (mut sketch, mut area) = (Sketch::default(), area.centred(area.w, area.h.min(13.0)));
    let (early, late) = (area.take_top(2.4), area.take_bottom(2.4));
    let mut lanes = area.inset(0.2).halves(0.5, 0.8, true);
    for (lane, (tone, name)) in lanes.iter_mut().zip([(Tone::Cpu, text().cpu()), (Tone::Gpu, text().gpu())]) {
        sketch.write(lane.take_left(5.0), Start, tone, name).bold(true).fit(4.7);
    }
    let ([cpu, gpu], call) = (lanes, 0.035);
    let (called, work) = (call * CALLS as f64, (1.0 - call) / CALLS as f64);
    for index in (0..CALLS).map(|index| index as f64) {
        sketch.fill(cpu.span(call * index, call * (index + 0.75)), 0.12, Tone::Cpu, 1.0);
        let block = gpu.span(call + work * index, call + work * (index + 1.0) - 0.01);
        sketch.fill(block, 0.3, Tone::Gpu, 1.0);
        sketch.write(block, Middle, Tone::Page, "a @ a").fit(block.w);
    }
    sketch.fill(cpu.span(called + 0.015, 0.99), 0.3, Tone::Cpu, 0.14);
    sketch.write(cpu.span(called, 1.0), Middle, Tone::Ink, text().waits());

    let (soon, end, y) = (cpu.span(0.0, called).right(), cpu.right(), early.centre().1);
    sketch.line(vec![(cpu.x, y + 0.5), (cpu.x, y), (soon, y), (soon, cpu.bottom())], Tone::Alert, 1.0, 0.14);
    sketch.write(Area { x: soon + 0.5, ..early }, Start, Tone::Alert, text().too_soon()).bold(true).fit(end - soon);
    let y = late.y + 0.6;
    sketch.line(vec![(cpu.x, y - 0.5), (cpu.x, y), (end, y), (end, cpu.y)], Tone::Ink, 1.0, 0.14);
    sketch.write(Area::new(cpu.x, y + 0.2, cpu.w, 1.5), Middle, Tone::Ink, text().in_time()).bold(true).fit(cpu.w);
    sketch
}

/// Draws three patterns of GPU activity, with the utilisation that is reported for each.
pub fn utilisation(Sheet { mut area, .. }: Sheet) -> Sketch {
    let (mut sketch, (moments, lanes)) = (Sketch::default(), STRIP);
    let mut heading = area.take_top(1.4);
    sketch.write(heading.take_right(5.5), End, Tone::Label, text().reads());
    sketch.write(heading, Start, Tone::Label, text().strip_key()).fit(heading.w);
    // Each case has a label, the number of busy lanes, and the number of busy time slots in every ten.
    let cases = [(text().starved(), lanes, 3), (text().one_lane(), 1, 10), (text().full(), lanes, 10)];
    for (index, (name, busy, of_ten)) in cases.into_iter().enumerate() {
        let mut row = area.cell((1, 3), index, 0.2);
        let mut row = row.take_bottom(row.h.min(1.6 + (row.w - 4.4) * lanes as f64 / moments as f64));
        sketch.write(row.take_top(1.6), Start, Tone::Ink, name).bold(true);
        let misleading = busy < lanes;
        let (reading, tone) =
            (formats::human::percent(of_ten as f64 / 10.0), if misleading { Tone::Alert } else { Tone::Ink });
        sketch.write(row.take_right(4.4), End, tone, reading).size(1.35).bold(true);
        sketch.dots(row, STRIP, 0..moments * lanes, Tone::Label, 0.2);
        for start in (0..busy * moments).step_by(10) {
            sketch.dots(row, STRIP, start..start + of_ten, Tone::Gpu, 1.0);
        }
    }
    sketch
}
