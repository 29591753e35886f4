//! Draws A x B = C, with C as far as each toy chip has filled it.

use content::Side;
use estimate::matmul::Filler;
use formats::human;

use super::text;
use crate::ui::Tone;
use crate::ui::diagram::Anchor::{End, Middle, Start};
use crate::ui::diagram::{Area, Sheet, Sketch};

/// The entries of A and B, which stay the same at every size: the digits of π and of e, modulo 5.
const DIGITS: [&[u8; 64]; 2] = [
    b"3141592653589793238462643383279502884197169399375105820974944592",
    b"2718281828459045235360287471352662497757247093699959574966967627",
];
/// The largest number of rows and columns in a matrix.
pub const LARGEST: usize = 8;

fn entry(matrix: usize, row: usize, col: usize) -> usize {
    usize::from(DIGITS[matrix][row * LARGEST + col] - b'0') % 5
}

/// The pairs that are multiplied and added up to make one cell of a product of side `n`.
pub fn terms(n: usize, cell: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).map(move |k| (entry(0, cell / n, k), entry(1, k, cell % n)))
}

/// The inputs for drawing one frame of the animation.
pub struct Frame<'a> {
    pub n: usize,
    /// The chips that are shown.
    pub fillers: &'a [Filler],
    pub ticks: usize,
    /// The number of ticks that a full progress bar represents.
    pub longest: usize,
    /// The index of the selected cell of C.
    pub cell: usize,
}

pub fn draw(sheet: Sheet, frame: &Frame) -> Sketch {
    let (n, count) = (frame.n, 2 + frame.fillers.len());
    let mut sketch = Sketch {
        stride: n,
        home: Some(frame.cell),
        mode: frame.fillers.iter().map(|filler| filler.workers).sum(),
        ..Sketch::default()
    };
    let (cols, gap, above, below) =
        (if sheet.narrow { 2 } else { count }, if sheet.narrow { 1.7 } else { 2.4 }, 1.7, 3.0);
    let (rows, area) = (count.div_ceil(cols) as f64, sheet.area.inset(0.15));
    let side = ((area.w - gap * (cols - 1) as f64) / cols as f64).min((area.h - below) / rows - above - 0.5).max(1.0);
    let block = area.centred(cols as f64 * (side + gap) - gap, rows * (side + above + 0.5) + below - 0.5);

    for index in 0..count {
        let alone = if sheet.narrow && count == 3 && index == 2 { (side + gap) / 2.0 } else { 0.0 };
        let corner = (
            block.x + (index % cols) as f64 * (side + gap) + alone,
            block.y + (index / cols) as f64 * (side + above + 0.5),
        );
        let (title, grid) =
            (Area::new(corner.0, corner.1, side, above - 0.3), Area::new(corner.0, corner.1 + above, side, side));
        if let (1 | 2, false) = (index, sheet.narrow && index == 2) {
            sketch
                .write(Area { x: grid.x - gap, w: gap, ..grid }, Middle, Tone::Label, ["×", "="][index - 1])
                .size(1.6);
        }
        match index.checked_sub(2) {
            None => input(&mut sketch, title, grid, index, frame),
            Some(chip) => output(&mut sketch, title, grid, frame.fillers[chip], frame),
        }
    }
    sketch
}

fn place(grid: Area, n: usize, cell: usize) -> Area {
    grid.cell((n, n), cell, 0.16)
}

fn number(sketch: &mut Sketch, area: Area, tone: Tone, number: String, bold: bool) {
    sketch.write(area, Middle, tone, number).size((0.58 * area.w).min(1.5)).bold(bold);
}

fn input(sketch: &mut Sketch, title: Area, grid: Area, matrix: usize, &Frame { n, cell: pointed, .. }: &Frame) {
    sketch.write(title, Start, Tone::Ink, ["A", "B"][matrix]).size(1.1).bold(true);
    for cell in 0..n * n {
        let used = if matrix == 0 { cell / n == pointed / n } else { cell % n == pointed % n };
        sketch.fill(
            place(grid, n, cell),
            0.25,
            if used { Tone::Neither } else { Tone::Label },
            if used { 1.0 } else { 0.11 },
        );
        number(
            sketch,
            place(grid, n, cell),
            if used { Tone::Page } else { Tone::Label },
            entry(matrix, cell / n, cell % n).to_string(),
            used,
        );
    }
}

fn output(sketch: &mut Sketch, title: Area, grid: Area, filler: Filler, frame: &Frame) {
    let (&Frame { n, ticks, longest, .. }, side) = (frame, if filler == Filler::CPU { Side::Cpu } else { Side::Gpu });
    let (tone, workers) = (Tone::of(side), filler.workers.to_string());
    sketch
        .write(title, Start, tone, side.pick(text().on_cpu(&*workers), text().on_gpu(&*workers)))
        .size(1.1)
        .bold(true)
        .fit(title.w + 0.6);
    for cell in 0..n * n {
        let (area, added) = (place(grid, n, cell), filler.terms(n, cell, ticks));
        let at_work = added.is_some_and(|added| added < n);
        // The workers compute cells in waves. Alternate waves differ in opacity, so that the final frame still shows
        // them.
        let rest = if added.is_none() { 0.06 } else { [0.2, 0.38][cell / filler.workers % 2] };
        sketch.fill(area, 0.25, tone, if at_work { 1.0 } else { rest });
        let sum = added.map(|added| terms(n, cell).take(added).map(|(a, b)| a * b).sum::<usize>().to_string());
        number(sketch, area, if at_work { Tone::Page } else { Tone::Ink }, sum.unwrap_or_default(), at_work);
        sketch.spots.push((area.inset(-0.08), cell));
    }
    sketch.outline(place(grid, n, frame.cell).inset(-0.04), 0.3, Tone::Neither, 1.0, 0.22);

    // The bar represents time, so the tick count goes at the end of its row. The FLOP count goes on the row below.
    let size = (grid.w / 13.0).min(1.0);
    let row = |index: f64| Area::new(grid.x, grid.bottom() + 0.35 + 1.35 * index, grid.w, 1.2);
    let bar = Area::new(grid.x, row(0.0).y + 0.35, grid.w - 5.2 * size, 0.5);
    let share = |tick: usize| tick.min(ticks).min(filler.ticks(n)) as f64 / longest as f64;
    sketch.fill(bar, 0.15, Tone::Label, 0.14);
    sketch.fill(bar.span(0.0, share(filler.delay)), 0.15, Tone::Label, 0.7);
    sketch.fill(bar.span(share(filler.delay), share(ticks)), 0.15, tone, 1.0);
    sketch.write(row(0.0), End, Tone::Label, text().ticks(ticks.min(filler.ticks(n)).to_string())).size(size);
    let count = match ticks {
        1.. if ticks < filler.delay => text().launching(),
        _ => text().flop_done(human::count(filler.flop(n, ticks) as f64), human::count((2 * n * n * n) as f64)),
    };
    sketch.write(row(1.0), Start, tone, count).size(size).bold(true);
}
