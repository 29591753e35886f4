//! Draws the software stack under PyTorch, and data and model parallelism on two GPUs.

use content::Rich;

use super::text;
use crate::ui::Tone;
use crate::ui::diagram::Anchor::{Middle, Start};
use crate::ui::diagram::{Area, Sheet, Sketch};

/// The number of layers in the model of the parallelism diagram.
const LAYERS: usize = 4;

pub fn stack(sheet: Sheet) -> Sketch {
    let (mut sketch, row) = (Sketch::default(), |index: usize| sheet.area.cell((1, 4), index, 0.4));
    let [left, right] = row(1).halves(0.5, 0.4, false);
    let layers: [(Area, Tone, f64, Rich, Rich); 5] = [
        (row(0), Tone::Neither, 0.18, text().pytorch(), text().pytorch_about()),
        (left, Tone::Gpu, 0.12, text().cublas(), text().cublas_about()),
        (right, Tone::Gpu, 0.12, text().cudnn(), text().cudnn_about()),
        (row(2), Tone::Gpu, 0.2, text().cuda(), text().cuda_about()),
        (row(3), Tone::Label, 0.14, text().gpu(), text().gpu_about()),
    ];
    for (area, tone, alpha, name, about) in layers {
        let [upper, lower] = area.centred(area.w, 2.8).halves(0.55, 0.0, true);
        sketch.fill(area, 0.5, tone, alpha);
        sketch.write(upper, Middle, Tone::Ink, name).size(1.2).bold(true);
        sketch.write(lower, Middle, Tone::Ink, about).fit(area.w - 0.4);
    }
    sketch
}

pub fn parallelism(sheet: Sheet) -> Sketch {
    let mut sketch = Sketch::default();
    for (by_data, mut area) in [true, false].into_iter().zip(sheet.area.inset(0.1).halves(0.5, 0.6, true)) {
        sketch
            .write(
                area.take_top(1.5),
                Start,
                Tone::Ink,
                if by_data { text().data_parallel() } else { text().model_parallel() },
            )
            .bold(true)
            .fit(area.w + 1.0);
        let gpus = area.halves(0.5, 6.0, false);
        for (index, gpu) in gpus.into_iter().enumerate() {
            sketch.outline(gpu, 0.5, Tone::Gpu, 0.6, 0.08);
            let mut inside = gpu.inset(0.45);
            sketch
                .write(inside.take_bottom(1.1), Middle, Tone::Gpu, text().gpu_number((index + 1).to_string()))
                .size(0.88);
            let batch = inside.take_left(0.2 * inside.w);
            for half in 0..2 {
                let held = if by_data { half == index } else { index == 0 };
                sketch.fill(batch.cell((1, 2), half, 0.15), 0.15, Tone::Neither, if held { 1.0 } else { 0.1 });
            }
            inside.take_left(0.6);
            for layer in 0..LAYERS {
                let held = by_data || 2 * layer / LAYERS == index;
                sketch.fill(inside.cell((LAYERS, 1), layer, 0.25), 0.2, Tone::Gpu, if held { 0.9 } else { 0.1 });
            }
        }
        let (from, to, y) = (gpus[0].right() + 0.4, gpus[1].x - 0.4, area.centre().1 + 0.4);
        sketch.arrow((from, to), y, Tone::Label);
        if by_data {
            sketch.arrow((to, from), y, Tone::Label);
        }
        sketch
            .write(
                Area::new(from, y - 1.6, to - from, 1.2),
                Middle,
                Tone::Label,
                if by_data { text().gradients() } else { text().activations() },
            )
            .size(0.88);
    }
    sketch
}
