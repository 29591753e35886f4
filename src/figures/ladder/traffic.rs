//! Draws which memory a rung's kernel accesses, at a given step of a tiny matmul.

use estimate::traffic::{Cells, SIDE, Step, Walk};

use super::text;
use crate::ui::Tone;
use crate::ui::diagram::Anchor::{Middle, Start};
use crate::ui::diagram::{Area, Sheet, Sketch};

/// Elements that were read in this many previous steps stay visible and fade, so that a still frame shows the direction
/// of travel.
const TRAIL: usize = 7;

fn has(cells: Cells, cell: usize) -> bool {
    cells >> cell & 1 == 1
}

/// The area of one matrix element. Cache lines are drawn with gaps between them, because they are fetched separately.
fn place(matrix: Area, line: usize, cell: usize) -> Area {
    let whole = matrix.cell((SIDE / line, SIDE), cell / line, 0.03 * matrix.w);
    whole.cell((line, 1), cell % line, 0.0)
}

fn input(sketch: &mut Sketch, matrix: Area, which: usize, (line, done): (usize, &[Step]), tone: Tone) {
    let now = done.last().copied().unwrap_or_default();
    for first in (0..SIDE * SIDE).step_by(line) {
        let (whole, held) =
            (place(matrix, line, first).join(place(matrix, line, first + line - 1)), has(now.held[which], first));
        sketch.fill(whole, 0.2, if held { Tone::Neither } else { Tone::Label }, if held { 0.3 } else { 0.1 });
        sketch.outline(whole, 0.2, Tone::Neither, if has(now.fetched[which], first) { 1.0 } else { 0.0 }, 0.11);
    }
    for cell in 0..SIDE * SIDE {
        let age = done.iter().rev().take(TRAIL + 1).position(|step| has(step.read[which], cell));
        let (area, size) = (place(matrix, line, cell), matrix.w * age.map_or(0.025, |age| 0.078 - 0.005 * age as f64));
        let alpha = age.map_or(0.35, |age| if age == 0 { 1.0 } else { 0.62 - 0.04 * age as f64 });
        sketch.fill(area.centred(size, size), size, if age.is_some() { tone } else { Tone::Label }, alpha);
    }
}

fn output(sketch: &mut Sketch, matrix: Area, done: &[Step], tone: Tone) {
    for cell in 0..SIDE * SIDE {
        let (area, terms) = (
            matrix.cell((SIDE, SIDE), cell, 0.03 * matrix.w),
            done.iter().filter(|step| has(step.summed, cell)).count(),
        );
        let (tone, alpha) = match done.last().is_some_and(|now| has(now.summed, cell)) {
            true => (tone, 1.0),
            false if terms > 0 => (tone, 0.08 + 0.035 * terms as f64),
            false => (Tone::Label, 0.1),
        };
        sketch.fill(area, 0.12, tone, alpha);
    }
}

fn legend(sketch: &mut Sketch, area: Area, tone: Tone) {
    for (index, words) in [text().in_use(), text().held(), text().fetched()].into_iter().enumerate() {
        let mut cell = area.span([0.0, 0.27, 0.67][index], 1.0);
        let swatch = cell.take_left(1.6).span(0.0, 0.75).centred(1.2, 0.7);
        match index {
            0 => sketch.fill(swatch.centred(0.65, 0.65), 1.0, tone, 1.0),
            _ => sketch.fill(swatch, 0.2, Tone::Neither, 0.3),
        }
        sketch.outline(swatch, 0.2, Tone::Neither, if index == 2 { 1.0 } else { 0.0 }, 0.11);
        sketch.write(cell, Start, Tone::Label, words).size(0.9);
    }
}

pub fn draw(sheet: Sheet, rung: usize, walk: &Walk, ticks: usize, tone: Tone) -> Sketch {
    const GAP: f64 = 1.5;
    let (mut sketch, done) = (Sketch { mode: rung, ..Sketch::default() }, &walk.steps[..ticks.min(walk.steps.len())]);
    let side = ((sheet.area.w - 2.0 * GAP - 0.2) / 3.0).min(sheet.area.h - 3.3).max(0.1);
    let mut area = sheet.area.centred(sheet.area.w - 0.2, side + 3.3);
    let (titles, key) = (area.take_top(1.4), area.take_bottom(1.9));
    legend(&mut sketch, Area { y: key.y + 0.3, ..key }, tone);
    let gap = (area.w - 3.0 * side) / 2.0;
    for (index, name) in ["A", "B", "C"].into_iter().enumerate() {
        let matrix = Area::new(area.x + index as f64 * (side + gap), area.y, side, side);
        sketch.write(Area { y: titles.y - 0.1, h: titles.h, ..matrix }, Middle, Tone::Ink, name).bold(true);
        if index < 2 {
            sketch
                .write(Area { x: matrix.right(), w: gap, ..matrix }, Middle, Tone::Label, ["×", "="][index])
                .size(1.2);
            input(&mut sketch, matrix, index, (walk.line, done), tone);
        } else {
            output(&mut sketch, matrix, done, tone);
        }
    }
    sketch
}
