//! The short trial that picks the fastest kernel on this device.
//!
//! No kernel is best everywhere: small problems want many light threads, large ones want register
//! tiles, and a software adapter punishes the workgroup memory that a real GPU rewards. So there is
//! a round at each of several sizes, held when a problem of about that size first comes up.

use super::{AttentionKernel, Gpu, Kernel, Loaded, MatmulKernel};
use crate::measure::{Case, Resident, verify};
use crate::{Fault, Host, Op, Problem};

/// A round lets no new kernel start after this many seconds, which are mostly spent compiling.
const ROUND_SECONDS: f64 = 2.0;
/// This many kernels go on from one round to the next.
const SURVIVORS: usize = 3;
/// A kernel sits a round out if its last speed says that one run would take longer than this.
const MAX_RUN_SECONDS: f64 = 0.08;
/// The last winner may take this long in a round up to [`SMALL_ROUND`]. If it sat out, the trial would end
/// before a slow device had met the kernels that help it most.
const MAX_WINNER_RUN_SECONDS: f64 = 0.5;
const SMALL_ROUND: usize = 256;
/// A device below this many FLOP/s in the first round may be a software adapter. Only those try
/// the largest register tile, which a real GPU takes seconds to compile and then spills.
/// Attention's first round is three tiny dispatches, and so is slow on any device.
const SOFTWARE_RATE: [f64; Op::ALL.len()] = [8e9, 4e9];

/// The rounds held so far, for each operation.
pub(super) type AutotuneResults = [Vec<RoundResult>; Op::ALL.len()];

/// How things stand after a round.
#[derive(Clone, Default)]
pub(super) struct RoundResult {
    /// The kernels that were right, with their FLOP/s, fastest first.
    ranking: Vec<(Kernel, f64)>,
    /// The kernels that there was no time for. They join the next round.
    deferred: Vec<Kernel>,
}

struct Round {
    size: usize,
    /// It picks for problems with up to the work of this size.
    serves_up_to: usize,
    /// The kernels that join at it, likeliest winner first.
    newcomers: Vec<Kernel>,
}

fn rounds(op: Op, maybe_software: bool) -> Vec<Round> {
    use {AttentionKernel::*, MatmulKernel::*};
    let round = |size: usize, serves_up_to: usize, newcomers: Vec<Kernel>| Round { size, serves_up_to, newcomers };
    let matmuls = |kernels: &[MatmulKernel]| kernels.iter().copied().map(Kernel::Matmul).collect();
    match op {
        Op::Matmul => vec![
            round(64, 128, matmuls(&[Registers4, Naive, Tiled])),
            round(256, 512, matmuls(&[Registers16, Registers8, TiledRegisters4][usize::from(!maybe_software)..])),
            round(1024, 1024, matmuls(&[TiledRegisters8])),
            // Only here do the largest tiles give a big GPU enough workgroups.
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
    /// The kernel that was fastest, and right, on problems of about this size.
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
                // The last winner goes first, then the untried, so that time runs out on the also-rans.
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

    /// Ranks the kernels that give a right result. It fails if none does.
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

    /// The best FLOP/s of three short samples, or of two where those are hopelessly behind.
    async fn measure_kernel(
        &self,
        kernel: Kernel,
        case: &mut Case,
        to_beat: f64,
        host: &impl Host,
    ) -> Result<f64, Fault> {
        let mut loaded = Loaded::new(self, kernel, &case.problem, &case.inputs, host).await?;
        verify(case, &mut loaded, host).await?;
        // On a fast GPU one small run is all waiting, so a sample must be several waits long.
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
