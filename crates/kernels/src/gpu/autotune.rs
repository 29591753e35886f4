//! Autotuning: short benchmarks that pick the fastest kernel for this device.
//!
//! No kernel is best everywhere. Small problems need many light threads, large ones need register tiles, and
//! workgroup memory speeds up a real GPU but slows down a software adapter. Autotuning therefore has one round at
//! each of several sizes. A round runs when a problem of about its size is first seen, and its result is cached.

use super::{AttentionKernel, Gpu, Kernel, Loaded, MatmulKernel};
use crate::measure::{Case, Resident, verify};
use crate::{Fault, Host, Op, Problem};

/// Once a round has ranked two kernels and run for this many seconds, it defers the rest to the next round. Most of
/// a round's time is spent compiling shaders.
const ROUND_SECONDS: f64 = 2.0;
/// The number of the fastest kernels that advance from one round to the next.
const SURVIVORS: usize = 3;
/// A kernel is dropped if its speed in the previous round predicts that one run would take longer than this.
const MAX_RUN_SECONDS: f64 = 0.08;
/// A more generous limit for the previous round's winner, in rounds up to size [`SMALL_ROUND`]. If the winner were
/// dropped, autotuning would end before a slow device had tried the kernels that help it most.
const MAX_WINNER_RUN_SECONDS: f64 = 0.5;
/// The largest round size at which [`MAX_WINNER_RUN_SECONDS`] applies.
const SMALL_ROUND: usize = 256;
/// For matmul and attention respectively, the FLOP/s below which the previous round's winner suggests a software
/// adapter. Only such devices try the largest register tile, which on a real GPU takes seconds to compile and then
/// spills registers. Attention's threshold is lower because its early rounds are tiny, and so slow on any device.
const SOFTWARE_RATE: [f64; Op::ALL.len()] = [8e9, 4e9];

/// The results of the rounds that have run so far, for each operation.
pub(super) type AutotuneResults = [Vec<RoundResult>; Op::ALL.len()];

/// The outcome of one round.
#[derive(Clone, Default)]
pub(super) struct RoundResult {
    /// The kernels whose output was correct, with their FLOP/s, fastest first.
    ranking: Vec<(Kernel, f64)>,
    /// The kernels that the round had no time to measure. They join the next round.
    deferred: Vec<Kernel>,
}

/// The plan for one round of autotuning.
struct Round {
    /// The problem size at which the kernels are measured.
    size: usize,
    /// The round's winner is used for problems with no more FLOP than a problem of this size.
    serves_up_to: usize,
    /// The kernels that are first tried in this round, with the likeliest winner first.
    newcomers: Vec<Kernel>,
}

/// Lists the rounds for `op`, smallest first. `maybe_software` adds the kernels that suit only software adapters.
fn rounds(op: Op, maybe_software: bool) -> Vec<Round> {
    use {AttentionKernel::*, MatmulKernel::*};
    let round = |size: usize, serves_up_to: usize, newcomers: Vec<Kernel>| Round { size, serves_up_to, newcomers };
    let matmuls = |kernels: &[MatmulKernel]| kernels.iter().copied().map(Kernel::Matmul).collect();
    match op {
        Op::Matmul => vec![
            round(64, 128, matmuls(&[Registers4, Naive, Tiled])),
            round(256, 512, matmuls(&[Registers16, Registers8, TiledRegisters4][usize::from(!maybe_software)..])),
            round(1024, 1024, matmuls(&[TiledRegisters8])),
            // Only at this size do the largest tiles give a big GPU enough workgroups to keep it busy.
            round(2048, 2048, Vec::new()),
        ],
        Op::Attention => vec![
            round(16, 32, [ThreePass, Fused].map(Kernel::Attention).into()),
            round(64, 256, vec![Kernel::Attention(ThreePass8)]),
            // The largest tile takes seconds to compile, which only long sequences repay.
            round(128, 512, maybe_software.then_some(Kernel::Attention(ThreePass16)).into_iter().collect()),
            round(1024, 1024, Vec::new()),
        ],
    }
}

impl Gpu {
    /// Returns the fastest correct kernel for problems of about this size, running any autotuning rounds that are
    /// needed and have not run yet.
    pub async fn fastest(&self, problem: &Problem, host: &impl Host) -> Result<Kernel, Fault> {
        let op = problem.op();
        let mut latest = RoundResult::default();
        for round in 0.. {
            let maybe_software = latest.ranking.first().is_some_and(|&(_, rate)| rate < SOFTWARE_RATE[op as usize]);
            let Some(Round { size, serves_up_to, newcomers }) = rounds(op, maybe_software).into_iter().nth(round)
            else {
                break;
            };
            let sample = op.problem(size);
            if self.autotune_results.borrow()[op as usize].len() == round {
                let quick = |(place, &(kernel, rate)): (usize, &(Kernel, f64))| {
                    let limit =
                        if place == 0 && size <= SMALL_ROUND { MAX_WINNER_RUN_SECONDS } else { MAX_RUN_SECONDS };
                    (sample.flop() / rate <= limit).then_some(kernel)
                };
                let mut kernels: Vec<Kernel> =
                    latest.ranking.iter().enumerate().filter_map(quick).take(SURVIVORS).collect();
                if round > 0 && kernels.is_empty() {
                    break;
                }
                // Measure the previous winner first, then the untried kernels, then the runners-up. If time runs
                // out, the kernels that miss the round are then the least likely to win.
                let place = kernels.len().min(1);
                kernels.splice(place..place, newcomers.into_iter().chain(latest.deferred));
                let result = self.run_round(sample, &kernels, host).await?;
                self.autotune_results.borrow_mut()[op as usize].push(result);
            }
            latest = self.autotune_results.borrow()[op as usize][round].clone();
            if problem.flop() <= op.problem(serves_up_to).flop() {
                break;
            }
        }
        Ok(latest.ranking[0].0)
    }

    /// Measures `kernels` on `problem`, and ranks those whose output is correct. Fails if none is correct.
    async fn run_round(&self, problem: Problem, kernels: &[Kernel], host: &impl Host) -> Result<RoundResult, Fault> {
        let mut case = Case::new(problem, 1, host).await?;
        let (started, mut failure) = (host.now(), None);
        let RoundResult { mut ranking, mut deferred } = RoundResult::default();
        for &kernel in kernels {
            if ranking.len() >= 2 && host.now() - started > ROUND_SECONDS {
                deferred.push(kernel);
                continue;
            }
            let to_beat = ranking.first().map_or(0.0, |&(_, rate)| rate);
            match self.measure_kernel(kernel, &mut case, to_beat, host).await {
                Ok(rate) => ranking.insert(ranking.partition_point(|&(_, other)| other >= rate), (kernel, rate)),
                Err(fault @ (Fault::Wrong { .. } | Fault::Device(_))) => failure = failure.or(Some(fault)),
                Err(fault) => return Err(fault),
            }
        }
        failure.filter(|_| ranking.is_empty()).map_or(Ok(RoundResult { ranking, deferred }), Err)
    }

    /// Checks a kernel and returns its best FLOP/s over three short samples. It stops after two samples if the
    /// kernel is more than three times slower than `to_beat`.
    async fn measure_kernel(
        &self,
        kernel: Kernel,
        case: &mut Case,
        to_beat: f64,
        host: &impl Host,
    ) -> Result<f64, Fault> {
        let mut loaded = Loaded::new(self, kernel, &case.problem, &case.inputs, host).await?;
        verify(case, &mut loaded, host).await?;
        // On a fast GPU, a small run's time is almost all latency. Measure the latency of an empty wait, and make
        // each sample several times longer.
        let mut wait = f64::INFINITY;
        for _ in 0..2 {
            let start = host.now();
            self.wait(host).await?;
            wait = wait.min(host.now() - start);
        }
        let shortest = (10.0 * host.tick()).max(4.0 * wait).max(0.008);
        let (mut best, mut repeats, mut samples) = (0.0_f64, 1, 0);
        while samples < if 3.0 * best < to_beat { 2 } else { 3 } {
            let (interruptions, start) = (host.interruptions(), host.now());
            loaded.run(repeats, host).await?;
            let elapsed = host.now() - start;
            if elapsed < shortest && repeats < 4096 {
                (repeats, samples) = (4 * repeats, 0);
            } else if host.interruptions() == interruptions {
                best = best.max(case.problem.flop() * f64::from(repeats) / elapsed.max(host.tick()));
                samples += 1;
            }
        }
        Ok(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_joins_exactly_one_round() {
        for op in Op::ALL {
            let joined: Vec<Kernel> = rounds(op, true).into_iter().flat_map(|round| round.newcomers).collect();
            assert_eq!(joined.len(), Kernel::all(op).len());
            assert!(Kernel::all(op).iter().all(|kernel| joined.contains(kernel)));
        }
    }
}
