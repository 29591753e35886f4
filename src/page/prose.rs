//! The numbers that the article's prose may name. They come from the same code as the figures.

use content::{Mark, Rich, Text, Value};
use estimate::{Matchup, Work};
use formats::human;
use kernels::Op;

use crate::figures::race::{self, work};
use crate::ui::fact;

/// The matrix side of the prose's worked example.
pub const EXAMPLE_SIZE: usize = 2048;

fn example() -> Work {
    work(Op::Matmul, EXAMPLE_SIZE)
}

fn estimated(text: String) -> Value {
    Value::marked(text, Mark::Estimated)
}

type Compute = fn(Matchup) -> Value;

const VALUES: [(&str, Compute); 12] = [
    ("cpu_name", |chips| chips.cpu.name.as_str().into()),
    ("gpu_name", |chips| chips.gpu.name.as_str().into()),
    ("cpu_peak", |chips| fact(&chips.cpu.fp32_tflops, "TFLOP/s")),
    ("gpu_peak", |chips| fact(&chips.gpu.fp32_tflops, "TFLOP/s")),
    ("gpu_launch", |chips| fact(&chips.assumptions.gpu_launch_us, "µs")),
    ("launch_flop", |chips| estimated(human::flop(chips.head_start_flop()))),
    ("peak_ratio", |chips| {
        estimated(human::ratio(chips.heat(0.0, work(Op::Matmul, race::LARGEST_ESTIMATE)).speedup()))
    }),
    ("example_size", |_| human::count(EXAMPLE_SIZE as f64).into()),
    ("example_cells", |_| human::count((EXAMPLE_SIZE * EXAMPLE_SIZE) as f64).into()),
    ("example_flop", |_| human::flop(example().flop).into()),
    ("example_time", |chips| estimated(human::duration(chips.gpu_time(example()).seconds()))),
    ("example_copies", |chips| estimated(human::duration(chips.copy_seconds(example())))),
];

/// The placeholders that the prose may use.
pub fn names() -> Vec<&'static str> {
    VALUES.map(|(name, _)| name).into()
}

pub fn fill(text: &Text) -> Rich {
    text.fill(&|wanted| {
        VALUES
            .iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, value)| value(race::default_chips()))
            .unwrap_or_default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prose_numbers_are_these() {
        let texts = VALUES.map(|(_, value)| value(race::default_chips()).text.replace('\u{a0}', " "));
        let chips = ["Xeon Gold 6426Y", "H100", "2.56 TFLOP/s", "66.9 TFLOP/s", "10 µs", "23 MFLOP", "26×"];
        assert_eq!(texts[..7], chips);
        assert_eq!(texts[7..], ["2,048", "4,194,304", "17 GFLOP", "270 µs", "820 µs"]);
    }
}
