//! The ladder: one square product, done better by one idea a rung, on each device.

use crate::cpu::Kernel;
use crate::measure::sweep::predict;
use crate::measure::{Case, Precision, Resident, Timing, quicker_of_two, time};
use crate::{Fault, Host, Op};

/// The sides at which a rung is run. A kernel may count on a multiple of 64.
pub const SIZES: [usize; 8] = [64, 128, 256, 384, 512, 768, 1024, 2048];

/// What a rung runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// This kernel on one core.
    Core(Kernel),
    /// The SIMD kernel on every core.
    AllCores,
    /// The rung's source, on the GPU.
    Shader,
}

/// One rung.
#[derive(Debug, PartialEq, Eq)]
pub struct Rung {
    /// Its name in links and reports.
    pub id: &'static str,
    /// What it runs.
    pub engine: Engine,
    /// The code that it adds: Rust, or all of its WGSL.
    pub source: &'static str,
}

/// The CPU's rungs from the bottom up, and then the GPU's.
pub static RUNGS: [Rung; 10] = [
    Rung { id: "cpu-naive", engine: Engine::Core(Kernel::Naive), source: include_str!("cpu/naive_matmul.rs") },
    Rung { id: "loop-order", engine: Engine::Core(Kernel::LoopOrder), source: include_str!("cpu/ordered_matmul.rs") },
    Rung {
        id: "cache-blocks",
        engine: Engine::Core(Kernel::CacheBlocks),
        source: include_str!("cpu/blocked_matmul.rs"),
    },
    Rung {
        id: "simd",
        engine: Engine::Core(Kernel::Simd),
        source: concat!(include_str!("cpu/microkernel.rs"), "\n", include_str!("cpu/packed_matmul.rs")),
    },
    Rung { id: "all-cores", engine: Engine::AllCores, source: include_str!("cpu/split_matmul.rs") },
    Rung { id: "gpu-naive", engine: Engine::Shader, source: include_str!("gpu/shaders/ladder/naive.wgsl") },
    Rung { id: "coalesced", engine: Engine::Shader, source: include_str!("gpu/shaders/ladder/coalesced.wgsl") },
    Rung {
        id: "workgroup-tiles",
        engine: Engine::Shader,
        source: include_str!("gpu/shaders/ladder/workgroup_tiles.wgsl"),
    },
    Rung {
        id: "register-tiles",
        engine: Engine::Shader,
        source: include_str!("gpu/shaders/ladder/register_tiles.wgsl"),
    },
    Rung { id: "f16", engine: Engine::Shader, source: include_str!("gpu/shaders/ladder/f16.wgsl") },
];

/// The place in [`RUNGS`] of the GPU's first.
pub const FIRST_GPU_RUNG: usize = 5;

/// A kernel that was right, and then timed.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The side of the product.
    pub size: usize,
    /// The seconds of a run.
    pub timing: Timing,
    /// What it was held to.
    pub precision: Precision,
    /// Its typical error, as a share of a typical output.
    pub error: f64,
}

impl Score {
    /// FLOP a second.
    pub fn rate(&self) -> f64 {
        Op::Matmul.problem(self.size).flop() / self.timing.median()
    }
}

/// Checks every row of one run, and gives its error.
async fn run_and_check(
    case: &mut Case,
    resident: &mut impl Resident,
    precision: Precision,
    host: &impl Host,
) -> Result<f64, Fault> {
    resident.run(1, host).await?;
    resident.read(&mut case.output, host).await?;
    case.check_every_row(precision, host).await
}

/// The seconds of the quicker of two warm, checked runs. It is never shown: it only says what size to try next.
pub async fn time_roughly(
    case: &mut Case,
    resident: &mut impl Resident,
    precision: Precision,
    host: &impl Host,
) -> Result<f64, Fault> {
    run_and_check(case, resident, precision, host).await?;
    quicker_of_two(resident, host).await
}

/// Times a square product, if it is right both before and after.
pub async fn score(
    case: &mut Case,
    resident: &mut impl Resident,
    precision: Precision,
    host: &impl Host,
) -> Result<Score, Fault> {
    run_and_check(case, resident, precision, host).await?;
    let timing = time(host, async |repeats| resident.run(repeats, host).await).await?;
    resident.read(&mut case.output, host).await?;
    let error = case.check_every_row(precision, host).await?;
    Ok(Score { size: case.output.len().isqrt(), timing, precision, error })
}

/// The largest of [`SIZES`], up to `goal`, at which a run should take at most `limit` seconds.
///
/// It starts from the smallest and works up with `time_at`, and tries no size that the last says is too slow.
pub async fn largest_size_within(
    goal: usize,
    limit: f64,
    mut time_at: impl AsyncFnMut(usize) -> Result<f64, Fault>,
) -> Result<usize, Fault> {
    let mut size = SIZES[0];
    loop {
        let last = (size, time_at(size).await?);
        let within =
            |limit: f64| SIZES.into_iter().rfind(|&next| next <= goal && predict(Op::Matmul, last, next) <= limit);
        let largest = within(limit).unwrap_or(size).max(size);
        // A short run is mostly waiting, and says little of a size far above it.
        let next = SIZES.into_iter().rfind(|&next| next <= largest.min(4 * size)).unwrap_or(size);
        if next == goal || next == size || last.1 > limit / 16.0 {
            return Ok(next);
        }
        size = within(limit / 4.0).unwrap_or(next).min(next).max(SIZES[SIZES.partition_point(|&known| known <= size)]);
    }
}

/// The former name of [`time_roughly`].
#[deprecated(note = "renamed to `time_roughly`")]
pub async fn glance(
    case: &mut Case,
    resident: &mut impl Resident,
    precision: Precision,
    host: &impl Host,
) -> Result<f64, Fault> {
    time_roughly(case, resident, precision, host).await
}

/// The former name of [`largest_size_within`].
#[deprecated(note = "renamed to `largest_size_within`")]
pub async fn approach(
    goal: usize,
    limit: f64,
    time_at: impl AsyncFnMut(usize) -> Result<f64, Fault>,
) -> Result<usize, Fault> {
    largest_size_within(goal, limit, time_at).await
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size that is reached on a device of this rate and delay, and its longest run on the way.
    fn reached(goal: usize, rate: f64, delay: f64) -> (usize, f64) {
        let mut longest = 0.0_f64;
        let time_at = async |size: usize| {
            let seconds = delay + Op::Matmul.problem(size).flop() / rate;
            longest = longest.max(seconds);
            Ok(seconds)
        };
        (pollster::block_on(largest_size_within(goal, 0.6, time_at)).unwrap(), longest)
    }

    #[test]
    fn the_size_follows_the_speed_and_no_run_on_the_way_is_long() {
        for (rate, delay, size) in
            [(1e5, 0.0, 64), (1e8, 1e-3, 256), (2e9, 1e-4, 768), (1e11, 3e-3, 1024), (1e13, 0.01, 1024)]
        {
            let (reached, longest) = reached(1024, rate, delay);
            assert!(reached == size && (longest <= 0.6 || size == 64), "{reached} and {longest} s at {rate}");
        }
        assert_eq!([64, 384, 2048].map(|goal| reached(goal, 1e12, 1e-3).0), [64, 384, 2048]);
    }
}
