//! The devices of the first scene, published or measured, each with its roofline and its speed on each operation.

use content::{Device, Kind, Mark, PerSide, Rich, Side, Value};
use estimate::roofline::Roof;
use estimate::{Matchup, Time, Work};
use formats::human;
use kernels::Op;
use kernels::probe::{MOST_BLOCKS, Probe};
use lab::ROOFLINE_OPERATIONS;
use leptos::prelude::*;

use super::{bandwidth, intensity, text};
use crate::scene::content::content;
use crate::scene::results::results;
use crate::ui::{Row, Tone, fact, own_devices};

/// Each side's output names: peak rate, memory bandwidth, copy bandwidth, launch overhead and ridge point.
const OUTPUTS: PerSide<[&str; 5]> = PerSide {
    cpu: ["cpu-peak-gflops", "cpu-bandwidth-gb-s", "cpu-copy-gb-s", "cpu-launch-seconds", "cpu-ridge"],
    gpu: ["gpu-peak-gflops", "gpu-bandwidth-gb-s", "gpu-copy-gb-s", "gpu-launch-seconds", "gpu-ridge"],
};

/// The plotted operations with their names, in order of increasing arithmetic intensity.
pub fn operations() -> Vec<(Rich, Work)> {
    let streams = [(Probe::Add, text().add()), (Probe::Sum, text().sum()), (Probe::MatVec, text().matvec())];
    let stream = |(probe, name): (Probe, Rich)| {
        (name, Work { flop: MOST_BLOCKS as f64 * probe.flop(), bytes: MOST_BLOCKS as f64 * probe.bytes() })
    };
    let placed = |(op, size): (Op, usize)| {
        let (problem, size) = (op.problem(size), size.to_string());
        let name = if op == Op::Matmul { text().matmul(size) } else { text().attention(size) };
        (name, Work { flop: problem.flop(), bytes: problem.bytes() })
    };
    streams.map(stream).into_iter().chain(ROOFLINE_OPERATIONS.map(placed)).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub name: String,
    pub tone: Tone,
    /// Whether the numbers were measured, or estimated from published specifications.
    pub mark: Mark,
    pub roof: Roof,
    /// The speed in FLOP/s on each of the [`operations`].
    pub rates: Vec<Option<f64>>,
    /// The table's cells: peak rate, memory bandwidth, copy bandwidth, launch overhead and ridge point.
    figures: [Value; 5],
}

impl Machine {
    pub fn published(device: &Device, chips: Matchup) -> Self {
        let roof = Roof { peak: 1e12 * device.fp32_tflops.value, bandwidth: 1e9 * device.bandwidth_gb_s.value };
        let rate = |(_, work): (Rich, Work)| Some(work.flop / Time::of(work, device, chips.assumptions).seconds());
        let link = chips.link.filter(|_| device.kind == Kind::Gpu);
        Self {
            name: device.name.clone(),
            tone: Tone::of(device.side()),
            mark: Mark::Estimated,
            roof,
            rates: operations().into_iter().map(rate).collect(),
            figures: [
                fact(&device.fp32_tflops, "TFLOP/s"),
                fact(&device.bandwidth_gb_s, "GB/s"),
                link.map_or_else(|| text().no_copy().into(), |link| fact(&link.gb_s, "GB/s")),
                fact(device.delay_us(chips.assumptions), "µs"),
                text().ridge(intensity(roof.ridge())).into(),
            ],
        }
    }

    pub fn measured(side: Side) -> Option<Self> {
        let roofline = results().rooflines.read()[side].clone()?;
        let (survey, placed) =
            (&roofline.survey, ROOFLINE_OPERATIONS.map(|operation| roofline.operations.get(&operation)));
        let rates: Vec<_> = survey.readings[1..]
            .iter()
            .map(Some)
            .chain(placed)
            .map(|reading| reading.map(|reading| reading.rate()))
            .collect();
        // On a noisy machine a matmul can beat the multiply-add loop that measures the peak, so take the fastest rate.
        let roof =
            Roof { peak: rates.iter().flatten().fold(survey.peak(), |a, &b| a.max(b)), bandwidth: survey.bandwidth() };
        let figures = [
            (human::rate(roof.peak), roof.peak / 1e9),
            (bandwidth(roof.bandwidth), roof.bandwidth / 1e9),
            (bandwidth(survey.copy), survey.copy / 1e9),
            (human::duration(survey.launch), survey.launch),
            (text().ridge(intensity(roof.ridge())).to_string(), roof.ridge()),
        ];
        let figure = |index: usize| {
            Value::marked(figures[index].0.clone(), Mark::Measured).output(OUTPUTS[side][index], figures[index].1)
        };
        let name = match side == Side::Gpu && results().has_software_gpu() {
            true => content().yours.software_gpu().to_string(),
            false => own_devices::device(side).name.clone(),
        };
        let tone = Tone::of(side);
        Some(Self { name, tone, mark: Mark::Measured, roof, rates, figures: std::array::from_fn(figure) })
    }

    pub fn row(&self) -> Row {
        let cells = [Value::from(&*self.name)].into_iter().chain(self.figures.clone()).map(Rich::from).collect();
        Row { class: self.tone.name().into(), cells, bar: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figures::shared::matchup;

    #[test]
    fn operations_are_sorted_by_intensity_and_no_estimate_exceeds_its_roof() {
        let intensities: Vec<f64> = operations().iter().map(|(_, work)| human::round(work.intensity(), 2)).collect();
        assert_eq!(intensities, [0.083, 0.25, 0.49, 5.3, 21.0, 42.0, 85.0, 170.0]);
        let h100 = Machine::published(matchup::usual().gpu, matchup::usual());
        assert_eq!(human::round(h100.roof.ridge(), 3), 20.0);
        assert!(
            operations()
                .iter()
                .zip(&h100.rates)
                .all(|((_, work), rate)| rate.unwrap() < h100.roof.at(work.intensity()))
        );
    }
}
