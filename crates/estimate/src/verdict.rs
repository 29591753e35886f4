//! Decides whether the CPU or the GPU is faster and by how much, at one problem size and over a range of sizes. The
//! same rules apply to estimated and measured times.

use content::{PerSide, Side};

/// A lead below this ratio would read "1.0× faster", and is called a tie.
const TIE_RATIO: f64 = 1.05;

/// Which side of a comparison won, and by how much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// The side with the lower cost, or none in a tie.
    pub winner: Option<Side>,
    /// The higher cost over the lower one, so never below 1.
    pub ratio: f64,
}

impl Outcome {
    /// Judges two costs, such as seconds or joules, of which the lower wins.
    pub fn of(cpu: f64, gpu: f64) -> Self {
        let (leader, ratio) = if cpu > gpu { (Side::Gpu, cpu / gpu) } else { (Side::Cpu, gpu / cpu) };
        Self { winner: (!is_tie(cpu, gpu)).then_some(leader), ratio }
    }
}

/// Whether two times or two speeds are too close to name a winner.
pub fn is_tie(a: f64, b: f64) -> bool {
    (a / b).max(b / a) < TIE_RATIO
}

/// The CPU's and the GPU's run times at one problem size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The size of the job.
    pub size: f64,
    /// The CPU's seconds.
    pub cpu: f64,
    /// The GPU's seconds.
    pub gpu: f64,
}

impl Comparison {
    /// Compares the times of a job that has no size parameter. `size` is set to 0.
    pub fn of(seconds: PerSide<f64>) -> Self {
        Self { size: 0.0, cpu: seconds.cpu, gpu: seconds.gpu }
    }

    /// One side's seconds.
    pub fn seconds(self, side: Side) -> f64 {
        side.pick(self.cpu, self.gpu)
    }

    /// Who won, and by how much.
    pub fn outcome(self) -> Outcome {
        Outcome::of(self.cpu, self.gpu)
    }

    /// How many times faster the GPU is. Below 1, the CPU wins.
    pub fn speedup(self) -> f64 {
        self.cpu / self.gpu
    }

    /// The uncertainty range of the speed-up: first if the GPU were `slowdown` times slower, then if the CPU were.
    pub fn range(self, slowdown: f64) -> [f64; 2] {
        [self.speedup() / slowdown, self.speedup() * slowdown]
    }

    /// Whether the lead is so small that it would read "1.0× faster".
    pub fn is_level(self) -> bool {
        is_tie(self.cpu, self.gpu)
    }
}

/// Which chip is faster as the problem size grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lead {
    /// The GPU takes the lead for good at this size.
    GpuFrom(f64),
    /// The GPU leads at every size, of which this is the smallest.
    GpuAlways(f64),
    /// The CPU leads at every size.
    CpuAlways,
    /// The GPU leads somewhere, but not at the largest size.
    CpuInTheEnd,
}

/// The outcome of comparing the CPU and the GPU over a range of problem sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The comparison at the largest size.
    pub last: Comparison,
    /// Which chip leads at which sizes.
    pub lead: Lead,
}

impl Verdict {
    /// Judges `comparisons`, which must be sorted by increasing size. Returns `None` if there are none.
    pub fn of(comparisons: &[Comparison]) -> Option<Self> {
        let last = *comparisons.last()?;
        let cpu_leads = |comparison: &Comparison| comparison.speedup() <= 1.0;
        let lead = match comparisons.iter().rposition(cpu_leads) {
            None => Lead::GpuAlways(comparisons[0].size),
            Some(_) if comparisons.iter().all(cpu_leads) => Lead::CpuAlways,
            Some(_) if cpu_leads(&last) => Lead::CpuInTheEnd,
            Some(index) => {
                // Interpolate in log-log space, so that the crossover is where the chart's lines cross.
                let (before, after) = (comparisons[index], comparisons[index + 1]);
                let share = before.speedup().ln() / (before.speedup().ln() - after.speedup().ln());
                Lead::GpuFrom(before.size * (after.size / before.size).powf(share))
            }
        };
        Some(Self { last, lead })
    }

    /// The size below which the CPU wins, if the GPU overtakes it.
    pub fn crossover(&self) -> Option<f64> {
        match self.lead {
            Lead::GpuFrom(size) => Some(size),
            _ => None,
        }
    }

    /// The uncertainty range of the verdict: first if the GPU were `slowdown` times slower than in `comparisons`, then
    /// if the CPU were.
    pub fn range(comparisons: &[Comparison], slowdown: f64) -> Option<(Self, Self)> {
        let with = |factor: f64| {
            Self::of(
                &comparisons
                    .iter()
                    .map(|&comparison| Comparison { gpu: comparison.gpu * factor, ..comparison })
                    .collect::<Vec<_>>(),
            )
        };
        with(slowdown).zip(with(1.0 / slowdown))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn comparisons(speedups: &[f64]) -> Vec<Comparison> {
        speedups
            .iter()
            .zip([16.0, 64.0, 256.0, 1024.0])
            .map(|(&cpu, size)| Comparison { size, cpu, gpu: 1.0 })
            .collect()
    }

    fn lead(speedups: &[f64]) -> Lead {
        Verdict::of(&comparisons(speedups)).unwrap().lead
    }

    #[test]
    fn the_lower_cost_wins_unless_the_two_are_within_five_percent() {
        let outcomes = [(3.0, 1.0), (1.0, 4.0), (1.04, 1.0), (1.0, 1.0)].map(|(cpu, gpu)| Outcome::of(cpu, gpu));
        assert_eq!(outcomes.map(|outcome| outcome.winner), [Some(Side::Gpu), Some(Side::Cpu), None, None]);
        assert_eq!(outcomes.map(|outcome| outcome.ratio), [3.0, 4.0, 1.04, 1.0]);
    }

    #[test]
    fn every_way_that_a_race_can_go() {
        assert_eq!(lead(&[0.1, 0.5, 2.0, 9.0]), Lead::GpuFrom(128.0));
        assert_eq!(lead(&[1.1, 0.9, 0.25, 4.0]), Lead::GpuFrom(512.0));
        assert_eq!(lead(&[2.0, 3.0]), Lead::GpuAlways(16.0));
        assert_eq!(lead(&[0.1, 0.2, 1.0]), Lead::CpuAlways);
        assert_eq!(lead(&[0.1, 2.0, 0.5]), Lead::CpuInTheEnd);
        assert_eq!(Verdict::of(&[]), None);
    }

    #[test]
    fn a_range_slows_each_chip_in_turn() {
        let (low, high) = Verdict::range(&comparisons(&[0.125, 0.5, 2.0, 8.0]), 2.0).unwrap();
        assert_eq!((low.last.speedup(), high.last.speedup()), (4.0, 16.0));
        assert_eq!((low.crossover(), high.crossover()), (Some(256.0), Some(64.0)));
    }
}
