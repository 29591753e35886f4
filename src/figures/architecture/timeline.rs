//! Draws one core and one multiprocessor, each over a timeline of its work.

use content::{PerSide, Side};
use estimate::inside::{MOST_BATCHES, Tick, Timeline};
use estimate::schedule::WARP_LANES;
use formats::human;

use super::text;
use crate::ui::Tone;
use crate::ui::diagram::Anchor::{End, Middle, Start};
use crate::ui::diagram::{Area, Sheet, Sketch};

/// One CPU core or one GPU multiprocessor, with the timeline of its work.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub side: Side,
    pub lanes: usize,
    pub timeline: Timeline,
    /// Whether the timeline's rows are the paths of a branch rather than batches.
    pub branching: bool,
}

impl Unit {
    /// The number of tasks that are finished after `ticks`.
    pub fn tasks(&self, ticks: usize) -> usize {
        let rows = self.timeline.finished(ticks);
        match (self.branching, self.side) {
            (false, _) => rows * self.lanes,
            (true, Side::Cpu) => rows,
            (true, Side::Gpu) => rows.min(1) * self.lanes,
        }
    }

    fn is_lit(&self, lane: usize, rows: &[Tick]) -> bool {
        // Scatter the branch's paths over the lanes of each warp, as real data would.
        let way = (13 * lane + 5 * (lane / WARP_LANES)) % WARP_LANES * rows.len() / WARP_LANES;
        match self.branching {
            true => rows[way] == Tick::Work && (lane == 0 || self.side == Side::Gpu),
            false => rows.contains(&Tick::Work),
        }
    }
}

/// Draws the frame at tick `position` of an animation that is `ticks` long.
pub fn draw(sheet: Sheet, units: &PerSide<Unit>, position: f64, ticks: usize) -> Sketch {
    let mut sketch = Sketch { mode: units.cpu.branching.into(), ..Sketch::default() };
    // The final frame lights the lanes as they were at a representative tick in mid-run.
    let tick = if position < ticks as f64 {
        position as usize
    } else if units.cpu.branching {
        3
    } else {
        16
    };
    for (unit, mut panel) in units.each_ref().into_array().into_iter().zip(sheet.area.inset(0.1).halves(
        0.5,
        if sheet.narrow { 1.0 } else { 2.0 },
        sheet.narrow,
    )) {
        let tone = Tone::of(unit.side);
        let mut heading = panel.take_top(1.6);
        heading.take_bottom(0.3);
        sketch
            .write(heading, Start, tone, unit.side.pick(text().one_core(), text().one_multiprocessor()))
            .size(1.1)
            .bold(true);
        sketch.write(heading, End, Tone::Label, text().lanes(human::count(unit.lanes as f64)));
        totals(&mut sketch, panel.take_bottom(3.1), unit, position as usize);
        floor_plan(&mut sketch, panel.take_top(0.3 * panel.h), unit, tick);
        legend(&mut sketch, panel.take_top(1.9), unit);
        rows(&mut sketch, panel, unit, position, ticks);
    }
    sketch
}

fn floor_plan(sketch: &mut Sketch, area: Area, unit: &Unit, tick: usize) {
    let (tone, rows) = (Tone::of(unit.side), unit.timeline.at(tick).collect::<Vec<_>>());
    sketch.fill(area, 0.5, tone, 0.07);
    let [rest, lanes] = area.inset(0.35).halves(unit.side.pick(0.78, 0.15), 0.3, false);
    let [control, cache] = rest.halves(0.5, 0.3, unit.side == Side::Gpu);
    let fetching = if rows.contains(&Tick::Cache) { 0.45 } else { 0.19 };
    for (block, alpha, name) in [(control, 0.34, text().control()), (cache, fetching, text().cache())] {
        sketch.fill(block, 0.3, tone, alpha);
        sketch.write(block, Middle, Tone::Ink, name).size(0.92).fit(block.w);
    }
    let cols = unit.side.pick(unit.lanes.div_ceil(4), WARP_LANES);
    let grid = (cols, unit.lanes.div_ceil(cols));
    for lane in 0..unit.lanes {
        sketch.dots(lanes, grid, lane..lane + 1, tone, if unit.is_lit(lane, &rows) { 1.0 } else { 0.16 });
    }
}

fn mark(sketch: &mut Sketch, area: Area, tick: Tick, tone: Tone) {
    match tick {
        Tick::Idle => (),
        Tick::Work => sketch.fill(area, 0.15, tone, 1.0),
        Tick::Cache | Tick::Memory => sketch.fill(area.centred(area.w, 0.14), 0.0, Tone::Label, 0.75),
        Tick::Masked => sketch.outline(area.inset(0.04), 0.15, Tone::Label, 0.45, 0.07),
    }
}

fn legend(sketch: &mut Sketch, mut area: Area, unit: &Unit) {
    area.take_top(0.2);
    let other = match (unit.branching, unit.side) {
        (false, Side::Cpu) => Some((Tick::Cache, text().legend_cache())),
        (false, Side::Gpu) => Some((Tick::Memory, text().legend_memory())),
        (true, Side::Cpu) => None,
        (true, Side::Gpu) => Some((Tick::Masked, text().legend_masked())),
    };
    let mut arrow = area.take_right(3.6);
    let (y, tip) = (arrow.centre().1, arrow.right());
    sketch.line(
        vec![(tip - 1.2, y), (tip, y), (tip - 0.3, y - 0.25), (tip, y), (tip - 0.3, y + 0.25)],
        Tone::Label,
        1.0,
        0.08,
    );
    arrow.take_right(1.5);
    sketch.write(arrow, End, Tone::Label, text().time_axis()).size(0.85);
    for (tick, words) in [(Tick::Work, text().legend_work())].into_iter().chain(other) {
        mark(sketch, area.take_left(1.5).span(0.0, 0.7).centred(1.05, 0.7), tick, Tone::of(unit.side));
        sketch.write(area.take_left(5.5), Start, Tone::Label, words).size(0.85);
    }
}

fn rows(sketch: &mut Sketch, mut area: Area, unit: &Unit, position: f64, ticks: usize) {
    let count = if unit.branching { unit.timeline.rows.len().max(4) } else { MOST_BATCHES };
    let names = area.take_left(3.6);
    let x = |tick: f64| tick.min(position) / ticks as f64;
    for (index, row) in unit.timeline.rows.iter().enumerate() {
        let name = match (unit.branching, unit.side) {
            (false, _) => text().batch((index + 1).to_string()),
            (true, Side::Cpu) => text().one_task(),
            (true, Side::Gpu) => text().way(char::from(b'A' + index as u8).to_string()),
        };
        let place = |area: Area| area.cell((1, count), index, 0.16);
        sketch.write(place(names), Start, Tone::Label, name).size((place(names).h + 0.05).min(0.85));
        sketch.fill(place(area), 0.15, Tone::Label, 0.06);
        let mut start = 0.0;
        for run in row.chunk_by(|a, b| a == b) {
            let end = start + run.len() as f64;
            if start < position {
                mark(sketch, place(area).span(x(start), x(end)), run[0], Tone::of(unit.side));
            }
            start = end;
        }
    }
    if unit.branching && unit.side == Side::Cpu {
        let below = Area { x: names.x, w: names.w + area.w, ..area.cell((1, 2), 1, 0.0) };
        sketch.write(Area { h: 1.0, ..below }, Middle, Tone::Label, text().own_way()).fit(below.w + 2.0);
    }
    if position < ticks as f64 {
        let now = area.span(x(position), 1.0).x;
        sketch.line(vec![(now, area.y - 0.2), (now, area.bottom())], Tone::Ink, 0.8, 0.09);
    }
}

fn totals(sketch: &mut Sketch, mut area: Area, unit: &Unit, ticks: usize) {
    area.take_top(0.35);
    let latency = text().latency(unit.timeline.latency().min(ticks).to_string()).to_string();
    let numbers =
        [(latency, text().latency_label()), (human::count(unit.tasks(ticks) as f64), text().throughput_label())];
    for ((number, label), mut half) in numbers.into_iter().zip(area.halves(0.5, 0.3, false)) {
        sketch.write(half.take_top(1.6), Start, Tone::of(unit.side), number).size(1.55).bold(true);
        sketch.write(half, Start, Tone::Label, label).size(0.92).fit(half.w + 0.8);
    }
}
