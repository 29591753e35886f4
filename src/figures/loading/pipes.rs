//! Draws weights flowing from a drive into a chip's memory, through pipes as wide as their bandwidth.

use estimate::loading::Loading;
use formats::human;

use super::text;
use crate::figures::shared::catalog;
use crate::ui::Tone;
use crate::ui::diagram::Anchor::{End, Middle, Start};
use crate::ui::diagram::{Area, Sheet, Sketch};

/// The width of the widest pipe, in ems.
const WIDEST: f64 = 6.5;
/// The spacing of the dashes that move along a pipe, in ems.
const SPACING: f64 = 1.2;

/// Draws the frame in which the fraction `share` of the weights has arrived.
pub fn draw(sheet: Sheet, loading: &Loading, share: f64) -> Sketch {
    let (mut sketch, mut area, narrow) = (Sketch::default(), sheet.area.inset(0.1), sheet.narrow);
    let [mut bar, words] =
        area.take_bottom(if narrow { 3.9 } else { 2.7 }).halves(if narrow { 0.3 } else { 0.45 }, 0.15, true);
    bar.take_top(bar.h - 0.55);
    sketch.progress(bar, share, Tone::Neither);
    let [first, second] = if narrow { words.halves(0.5, 0.0, true) } else { [words; 2] };
    let loaded =
        text().loaded(human::precise_bytes(share * loading.bytes()), human::duration(share * loading.load_seconds()));
    sketch.write(first, Start, Tone::Neither, loaded).size(1.1).bold(true);
    sketch.write(
        second,
        if narrow { Start } else { End },
        Tone::Label,
        text().throughput(human::exact(loading.throughput() / 1e9)),
    );

    let [mut path, memory] = area.halves(if narrow { 0.55 } else { 0.68 }, 0.0, narrow);
    let stages = loading.stages();
    let widest = loading.link.gb_s.value.max(loading.storage.gb_s.value);
    let (length, size) = (
        if narrow { path.h } else { path.w } / stages.len() as f64,
        if narrow { 2.8 } else { 8.0_f64.min(path.w / 5.0) },
    );
    for (index, stage) in stages.iter().enumerate() {
        let mut take = |length: f64| if narrow { path.take_top(length) } else { path.take_left(length) };
        let (block, pipe) = (take(size), take(length - size));
        let block = if narrow { block.centred(12.0, block.h) } else { block.centred(block.w, 7.5_f64.min(block.h)) };
        sketch.fill(block, 0.6, if index == 0 { Tone::Label } else { Tone::Cpu }, 0.16);
        let [name, about] = block.centred(block.w, 2.6).halves(0.55, 0.0, true);
        if index == 0 {
            sketch.write(block, Middle, Tone::Ink, &stage.name).size(1.1).bold(true).fit(block.w - 0.8);
        } else {
            sketch.write(name, Middle, Tone::Ink, text().ram()).size(1.1).bold(true);
            let role =
                if loading.offload && loading.overflow() > 0.0 { text().holds_rest() } else { text().passes_through() };
            sketch.write(about, Middle, Tone::Label, role).size(0.9).fit(block.w);
        }
        let across = (WIDEST.min(0.45 * area.h) * stage.gb_s.value / widest).max(0.1);
        flow(&mut sketch, pipe, across, across * loading.throughput() / 1e9 / stage.gb_s.value, share, narrow);

        let is_slowest = index == loading.bottleneck();
        let (label, anchor) = match narrow {
            true => (Area::new(pipe.centre().0 + across / 2.0 + 0.6, pipe.centre().1 - 1.3, 8.0, 2.6), Start),
            false => (Area::new(pipe.x, pipe.centre().1 + across / 2.0 + 0.4, pipe.w, 2.6), Middle),
        };
        let [rate, about] = label.halves(0.52, 0.0, true);
        sketch.write(rate, anchor, Tone::Ink, text().bandwidth(human::exact(stage.gb_s.value))).size(1.1).bold(true);
        let about_words = if is_slowest {
            text().bottleneck().to_string()
        } else if index > 0 {
            stage.name.clone()
        } else {
            String::new()
        };
        sketch.write(about, anchor, if is_slowest { Tone::Alert } else { Tone::Label }, about_words).bold(is_slowest);
    }
    tank(&mut sketch, memory, loading, share, narrow);
    sketch
}

/// Draws a pipe that is `across` ems wide, in which the moving weights take up a width of `used`.
fn flow(sketch: &mut Sketch, space: Area, across: f64, used: f64, share: f64, narrow: bool) {
    let part = |from: f64, to: f64, width: f64| match narrow {
        true => Area::new(space.centre().0 - width / 2.0, space.y + from, width, to - from),
        false => Area::new(space.x + from, space.centre().1 - width / 2.0, to - from, width),
    };
    let length = if narrow { space.h } else { space.w };
    sketch.fill(part(0.0, length, across), 0.0, Tone::Label, 0.22);
    for dash in 0..=(length / SPACING).ceil() as usize {
        let from = (dash as f64 - 1.0 + (17.0 * share).fract()) * SPACING;
        let [from, to] = [from, from + 0.6 * SPACING].map(|edge| edge.clamp(0.0, length));
        sketch.fill(part(from, to, (0.8 * used).max(0.1)), 0.1, Tone::Neither, if share > 0.0 { 1.0 } else { 0.0 });
    }
}

/// Draws the chip's memory as a tank, which fills from the bottom and can overflow.
fn tank(sketch: &mut Sketch, mut area: Area, loading: &Loading, share: f64, narrow: bool) {
    let (chip, tone, capacity) = (&loading.chip, Tone::of(loading.chip.side), loading.capacity());
    let [name, about] = if narrow { area.take_bottom(2.8) } else { area.take_top(2.9) }.halves(0.5, 0.0, true);
    let devices =
        if loading.count > 1.0 { catalog::devices(chip, loading.count).to_string() } else { chip.device.name.clone() };
    sketch
        .write(name, Middle, tone, if loading.stages().len() > 1 { text().gpu_memory() } else { text().own_memory() })
        .size(1.1)
        .bold(true);
    sketch
        .write(
            about,
            Middle,
            Tone::Label,
            text().holds(devices, human::exact(loading.count * chip.design.memory_gb.value)),
        )
        .fit(area.w);

    let most = capacity.max(loading.bytes());
    let between = |low: f64, high: f64| {
        Area::new(area.x, area.bottom() - high / most * area.h, area.w, (high - low) / most * area.h)
    };
    let (arrived, whole, spill) = (share * loading.bytes(), between(0.0, capacity), between(capacity, most));
    let spill_tone = if loading.offload { Tone::Cpu } else { Tone::Alert };
    sketch.fill(whole, 0.3, tone, 0.1);
    sketch.fill(between(0.0, arrived.min(capacity)), 0.3, tone, 0.9);
    sketch.fill(spill, 0.3, spill_tone, 0.06);
    sketch.fill(between(capacity, arrived.max(capacity)), 0.3, spill_tone, 0.3);
    let (full, free) = (between(0.0, arrived.min(capacity)), between(arrived.min(capacity), capacity));
    if full.h > 1.6 && loading.count == 1.0 {
        sketch.write(full, Middle, Tone::Page, text().weights()).size(1.1).bold(true);
    }
    if free.h > 1.6 && loading.count == 1.0 {
        sketch.write(free, Middle, Tone::Label, text().free(human::precise_bytes(capacity - arrived)));
    }
    let tanks = if loading.count <= 32.0 { loading.count as usize } else { 1 };
    (0..tanks).for_each(|index| sketch.outline(whole.cell((tanks, 1), index, 0.0), 0.3, tone, 1.0, 0.13));
    if loading.overflow() > 0.0 {
        let bytes = human::precise_bytes(loading.overflow());
        let words = if loading.offload { text().offloaded(bytes) } else { text().overflow(bytes) };
        sketch.write(Area { h: spill.h.max(1.6), ..spill }, Middle, Tone::Ink, words).size(1.2).bold(true).fit(area.w);
    }
}
