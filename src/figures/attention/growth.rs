//! Draws how attention grows with sequence length: its memory as areas to scale, and its time as a chart.

use content::{Mark, Side};
use estimate::Matchup;
use estimate::attention::Heads;
use formats::human;
use lab::WorkloadTiming;

use super::text;
use crate::scene::results::results;
use crate::ui::Tone;
use crate::ui::chart::{Axis, Dot, Label, Line, Pin, Plot, Probe, Ticks};
use crate::ui::diagram::Anchor::{End, Middle, Start};
use crate::ui::diagram::{Area, Sheet, Sketch};

pub const SHORTEST: usize = 128;
pub const LONGEST: usize = 131_072;

/// An attention workload: the heads, the sequence length, and whether the kernel is fused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttentionShape {
    pub heads: Heads,
    pub tokens: f64,
    pub fused: bool,
}

pub fn lengths() -> impl Iterator<Item = usize> {
    (SHORTEST.ilog2()..=LONGEST.ilog2()).map(|power| 1 << power)
}

/// Draws one head's score matrix beside its Q, K, V and output matrices, with the same area for every element.
pub fn memory(sheet: Sheet, shape: AttentionShape) -> Sketch {
    let (mut sketch, mut area) = (Sketch { mode: shape.fused.into(), ..Sketch::default() }, sheet.area.inset(0.1));
    let AttentionShape { heads, tokens, fused } = shape;
    let widths = 4.0 * heads.width / tokens;
    let side = (area.h - 3.2).min((area.w - 0.5) / (1.0 + widths)).max(0.1);
    area = area
        .centred(if sheet.narrow { (side * (1.0 + widths) + 0.5).max(16.0).min(area.w) } else { area.w }, side + 3.2);
    let (title, mut key) = (area.take_top(1.7), area.take_bottom(1.5));
    let vectors = Area::new(area.x, area.y, (widths * side).max(0.08), side);
    let scores = Area::new(vectors.right() + 0.5, area.y, side, side);
    sketch.write(title, Start, Tone::Ink, text().vectors_label(human::bytes(heads.vector_bytes(tokens)))).bold(true);
    for index in 0..4 {
        sketch.fill(vectors.cell((4, 1), index, if vectors.w > 1.0 { 0.08 } else { 0.0 }), 0.0, Tone::Ink, 0.7);
    }

    let square = if tokens > 4096.0 { 2048.0 } else { SHORTEST as f64 };
    sketch.fill(scores, 0.0, Tone::Neither, if fused { 0.05 } else { 0.34 });
    for line in (1..(tokens / square).ceil() as usize).map(|index| index as f64 * square / tokens * side) {
        let (x, y, alpha) = (scores.x + line, scores.y + line, if fused { 0.16 } else { 0.5 });
        sketch.line(vec![(x, scores.y), (x, scores.bottom())], Tone::Neither, alpha, 0.04);
        sketch.line(vec![(scores.x, y), (scores.right(), y)], Tone::Neither, alpha, 0.04);
    }
    sketch.outline(scores, 0.0, Tone::Neither, if fused { 0.5 } else { 1.0 }, 0.08);
    let (quarter, lower) = (scores.cell((2, 2), 0, 0.0), scores.cell((1, 2), 1, 0.0));
    sketch.outline(quarter, 0.0, Tone::Ink, 0.7, 0.07);
    let (size, name) =
        (human::bytes(heads.score_bytes(tokens)), if fused { text().never_stored() } else { text().scores_label() });
    if side > 9.0 {
        let [upper, lower] = lower.centred(side, 3.2).halves(0.6, 0.0, true);
        sketch.write(quarter, Middle, Tone::Ink, text().half()).size(0.88).fit(quarter.w);
        sketch.write(upper, Middle, if fused { Tone::Label } else { Tone::Ink }, size).size(1.7).bold(true);
        sketch.write(lower, Middle, Tone::Ink, name).fit(side);
    } else {
        let below = Area::new(area.x, area.bottom() + 0.2, area.w, 1.3);
        sketch.write(below, End, Tone::Neither, text().small_scores(name, size)).bold(true).fit(below.w);
        key.y += 1.4;
    }
    sketch.write(key, Start, Tone::Label, text().to_scale(human::count(square))).size(0.88).fit(key.w + 1.0);
    sketch
}

/// Plots both chips' estimated times at every sequence length, and the times measured on the reader's devices.
pub fn plot(shape: AttentionShape, chips: Matchup, timings: &[WorkloadTiming], alternative: String) -> Plot {
    let seconds = |side: Side, tokens: f64| chips.compare(tokens, shape.heads.work(tokens, shape.fused)).seconds(side);
    let line = |side: Side, mark: Mark, name: String, dots: Vec<(f64, f64)>, at: (f64, f64)| {
        let time = human::duration(at.1);
        let (number, unit) = time.split_once('\u{a0}').unwrap_or_default();
        Line {
            tone: Tone::of(side),
            minor: mark == Mark::Estimated && !timings.is_empty(),
            mark,
            dots: dots.into_iter().map(|(x, y)| Dot::at(x, y)).collect(),
            label: Label { at, number: number.into(), unit: unit.into(), name, output: None },
        }
    };
    let name = |side: Side| &chips.device(side).name;
    let shortest = shape.tokens.min(SHORTEST as f64);
    let estimated = |side: Side| {
        let along = (0..=40).map(|step| shortest * (LONGEST as f64 / shortest).powf(f64::from(step) / 40.0));
        let dots = along.map(|tokens| (tokens, seconds(side, tokens))).collect();
        line(side, Mark::Estimated, name(side).clone(), dots, (shape.tokens, seconds(side, shape.tokens)))
    };
    let gpu_name = if results().has_software_gpu() { text().software_gpu() } else { text().your_gpu() };
    let own_name = |side: Side| side.pick(text().your_cpu(), gpu_name.clone());
    let took = |side: Side, timing: &WorkloadTiming| timing.seconds[side];
    let measured = |side: Side| {
        let dots: Vec<(f64, f64)> =
            timings.iter().filter_map(|timing| Some((timing.size as f64, took(side, timing)?))).collect();
        let labelled = *dots.iter().find(|dot| dot.0 == shape.tokens).or(dots.last())?;
        let name = if labelled.0 == shape.tokens {
            own_name(side)
        } else {
            text().at_length(own_name(side), human::count(labelled.0))
        };
        Some(line(side, Mark::Measured, name.to_string(), dots, labelled))
    };
    let lines: Vec<Line> =
        Side::BOTH.map(estimated).into_iter().chain(Side::BOTH.into_iter().filter_map(measured)).collect();
    let probe = |size: usize| {
        let (tokens, timing) = (size as f64, timings.iter().find(|timing| timing.size == size));
        let row = |side: Side, name: String, seconds: f64| {
            (Tone::of(side), text().probe_row(name, human::duration(seconds)).to_string())
        };
        let own =
            Side::BOTH.into_iter().filter_map(|side| Some(row(side, own_name(side).to_string(), took(side, timing?)?)));
        let rows = Side::BOTH.map(|side| row(side, name(side).clone(), seconds(side, tokens)));
        let title = text().probe_title(human::count(tokens), human::flop(shape.heads.work(tokens, true).flop));
        Probe { x: tokens, title: title.to_string(), rows: rows.into_iter().chain(own).collect() }
    };
    let dots = || lines.iter().flat_map(|line| &line.dots);
    let (least, most) = dots().fold((f64::MAX, f64::MIN), |(least, most), dot| (least.min(dot.y), most.max(dot.y)));
    let first = dots().map(|dot| dot.x).fold(shortest, f64::min);
    Plot {
        pins: Side::BOTH
            .map(|side| Pin { x: shape.tokens, y: Some(seconds(side, shape.tokens)), tone: None, words: String::new() })
            .into(),
        lines,
        probes: lengths().map(probe).collect(),
        alternative,
        ..Plot::on(
            Axis::log(2, text().length_axis(), (first, LONGEST as f64)),
            Axis::log(10, text().time_axis(), (10_f64.powf(least.log10().floor()), 10_f64.powf(most.log10().ceil())))
                .written_as(Ticks::Seconds),
        )
    }
}
