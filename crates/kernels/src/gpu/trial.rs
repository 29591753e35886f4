//! The short trial that picks the fastest kernel on this device.
//!
//! No kernel is best everywhere: small problems want many light threads, large ones want register
//! tiles, and a software adapter punishes the workgroup memory that a real GPU rewards. So there is
//! a round at each of three sizes, held when a problem of about that size first comes up.

use super::{AttentionKernel, Gpu, Kernel, Loaded, MatmulKernel};
use crate::measure::{Case, Resident, verify};
use crate::{Fault, Host, Op, Problem};

/// A round lets no new kernel start after this many seconds, which are mostly spent compiling.
const ROUND_SECONDS: f64 = 2.0;
/// A kernel sits a round out if its last speed says that one run would take longer than this.
const SLOW_RUN: f64 = 0.08;
/// A round serves problems with up to this many times its own work.
const REACH: f64 = 10.0;

/// The rounds held so far, for each operation.
pub(super) type Trials = [Vec<Standing>; Op::ALL.len()];

/// How things stand after a round.
#[derive(Clone, Default)]
pub(super) struct Standing {
    /// The kernels that were right, with their FLOP/s, fastest first.
    ranking: Vec<(Kernel, f64)>,
    /// The kernels that there was no time for. They join the next round.
    waiting: Vec<Kernel>,
}

/// The size of each round, and the kernels that join at it, likeliest winner first.
fn rounds(op: Op) -> [(usize, Vec<Kernel>); 3] {
    use {AttentionKernel::*, MatmulKernel::*};
    match op {
        Op::Matmul => [
            (64, [Registers4, Naive, Tiled].map(Kernel::Matmul).into()),
            (256, [Registers8, Registers16, TiledRegisters4].map(Kernel::Matmul).into()),
            (1024, vec![Kernel::Matmul(TiledRegisters8)]),
        ],
        Op::Attention => [
            (16, [ThreePass, Fused].map(Kernel::Attention).into()),
            (128, vec![Kernel::Attention(ThreePass8)]),
            (1024, Vec::new()),
        ],
    }
}

impl Gpu {
    /// The kernel that was fastest, and right, on problems of about this size.
    pub async fn fastest(&self, problem: &Problem, host: &impl Host) -> Result<Kernel, Fault> {
        let op = problem.op();
        let mut standing = Standing::default();
        for (round, (size, newcomers)) in rounds(op).into_iter().enumerate() {
            let sample = op.problem(size);
            if self.trials.borrow()[op as usize].len() == round {
                let quick = |&(kernel, rate): &(Kernel, f64)| (sample.flop() / rate <= SLOW_RUN).then_some(kernel);
                let mut kernels: Vec<Kernel> = standing.ranking.iter().filter_map(quick).collect();
                if round > 0 && kernels.is_empty() {
                    break;
                }
                // The last winner goes first, then the untried, so that time runs out on the also-rans.
                let place = kernels.len().min(1);
                kernels.splice(place..place, newcomers.into_iter().chain(standing.waiting));
                let held = self.hold_round(sample, &kernels, host).await?;
                self.trials.borrow_mut()[op as usize].push(held);
            }
            standing = self.trials.borrow()[op as usize][round].clone();
            if problem.flop() <= REACH * sample.flop() {
                break;
            }
        }
        Ok(standing.ranking[0].0)
    }

    /// Ranks the kernels that give a right result. It fails if none does.
    async fn hold_round(&self, problem: Problem, kernels: &[Kernel], host: &impl Host) -> Result<Standing, Fault> {
        let mut case = Case::new(problem, 1, host).await?;
        let (started, mut failure) = (host.now(), None);
        let Standing { mut ranking, mut waiting } = Standing::default();
        for &kernel in kernels {
            if ranking.len() >= 2 && host.now() - started > ROUND_SECONDS {
                waiting.push(kernel);
                continue;
            }
            let to_beat = ranking.first().map_or(0.0, |&(_, rate)| rate);
            match self.try_kernel(kernel, &mut case, to_beat, host).await {
                Ok(rate) => ranking.insert(ranking.partition_point(|&(_, other)| other >= rate), (kernel, rate)),
                Err(fault @ (Fault::Wrong { .. } | Fault::Device(_))) => failure = failure.or(Some(fault)),
                Err(fault) => return Err(fault),
            }
        }
        failure.filter(|_| ranking.is_empty()).map_or(Ok(Standing { ranking, waiting }), Err)
    }

    /// The best FLOP/s of three short samples, or of one where that is hopelessly behind.
    async fn try_kernel(&self, kernel: Kernel, case: &mut Case, to_beat: f64, host: &impl Host) -> Result<f64, Fault> {
        let mut loaded = Loaded::new(self, kernel, &case.problem, &case.inputs, host).await?;
        verify(case, &mut loaded, host).await?;
        let shortest = (10.0 * host.tick()).max(0.008);
        let (mut best, mut repeats, mut samples) = (0.0_f64, 1, 0);
        while samples < 3 {
            let start = host.now();
            loaded.run(repeats, host).await?;
            let elapsed = host.now() - start;
            if elapsed < shortest && repeats < 1024 {
                repeats *= 4;
                continue;
            }
            best = best.max(case.problem.flop() * f64::from(repeats) / elapsed.max(host.tick()));
            samples += if 3.0 * best < to_beat { 3 } else { 1 };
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
            let joined: Vec<Kernel> = rounds(op).into_iter().flat_map(|(_, kernels)| kernels).collect();
            assert_eq!(joined.len(), Kernel::all(op).len());
            assert!(Kernel::all(op).iter().all(|kernel| joined.contains(kernel)));
        }
    }
}
