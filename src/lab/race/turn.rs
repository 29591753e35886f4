//! One device's turn at one size.

use std::rc::Rc;

use gloo_timers::future::TimeoutFuture;
use kernels::cpu::Kernel;
use kernels::gpu::{self, Gpu};
use kernels::measure::{Case, measure, quicker_of_two};
use kernels::{Fault, Host, Problem};
use leptos::prelude::*;

use super::SEED;
use crate::js;
use crate::lab::plan::Gather;
use crate::lab::pool::{Pool, Team};
use crate::lab::results::{CpuResult, GpuResult, Side, results};
use crate::lab::{Lab, lab};

/// After a problem of more bytes than this, the workers are ended to make room for the GPU's copy.
const KEEP_WORKERS_BYTES: f64 = 20e6;

/// The page gets this long to draw the last point, so that drawing does not slow the next.
pub const PAINT_MILLISECONDS: u32 = 50;

pub async fn cpu(lab: &mut Lab, case: &mut Case, host: &impl Host) -> Result<CpuResult, Fault> {
    let mut loaded = load_cpu(&mut lab.pool, case, (Kernel::Simd, None), host).await?;
    TimeoutFuture::new(PAINT_MILLISECONDS).await;
    let (timing, workers) = (measure(case, &mut loaded, host).await?, loaded.workers());
    results().witness(Side::Cpu, case.problem.flop() / timing.median());
    results().machine.write().workers_blocked = lab.pool.is_on_page();
    if case.problem.bytes() > KEEP_WORKERS_BYTES {
        lab.pool.release();
    }
    Ok(CpuResult { timing, kernel: Kernel::Simd.name(case.problem.op()), workers })
}

/// Calls `chosen` when the trial of kernels is over.
pub async fn gpu(lab: &Lab, case: &mut Case, chosen: &dyn Fn(), host: &impl Host) -> Result<GpuResult, Fault> {
    let (mut loaded, kernel) = load_gpu(lab, case, chosen, host).await?;
    let (timing, with_copies) = (measure(case, &mut loaded, host).await?, loaded.time_with_copies(case, host).await?);
    results().witness(Side::Gpu, case.problem.flop() / timing.median());
    Ok(GpuResult { timing, with_copies, kernel: kernel.name() })
}

/// The median seconds of a checked run on data that is in the device's memory.
pub async fn seconds(lab: &mut Lab, side: Side, case: &mut Case, host: &impl Host) -> Result<f64, Fault> {
    let timing = match side {
        Side::Cpu => cpu(lab, case, host).await?.timing,
        Side::Gpu => {
            let (mut loaded, _) = load_gpu(lab, case, &|| (), host).await?;
            measure(case, &mut loaded, host).await?
        }
    };
    results().witness(side, case.problem.flop() / timing.median());
    Ok(timing.median())
}

async fn load_gpu<'a>(
    lab: &'a Lab,
    case: &Case,
    chosen: &dyn Fn(),
    host: &impl Host,
) -> Result<(gpu::Loaded<'a>, gpu::Kernel), Fault> {
    let gpu = connected(lab)?;
    let kernel = gpu.fastest(&case.problem, host).await?;
    chosen();
    let loaded = gpu::Loaded::new(gpu, kernel, &case.problem, &case.inputs, host).await?;
    TimeoutFuture::new(PAINT_MILLISECONDS).await;
    Ok((loaded, kernel))
}

/// Seconds for one warm run. It is never shown as a speed: it only says what size to try next.
pub async fn time_once(side: Side, problem: Problem, host: &impl Host) -> Result<f64, Fault> {
    let lab = lab();
    let mut lab = lab.lock().await;
    let case = Case::new(problem, SEED, host).await?;
    match side {
        Side::Cpu => quicker_of_two(&mut load_cpu(&mut lab.pool, &case, (Kernel::Simd, None), host).await?, host).await,
        Side::Gpu => {
            let gpu = connected(&lab)?;
            let kernel = gpu.fastest(&problem, host).await?;
            quicker_of_two(&mut gpu::Loaded::new(gpu, kernel, &problem, &case.inputs, host).await?, host).await
        }
    }
}

/// `how` is the kernel, and the workers if not as many as are of use.
pub async fn load_cpu<'a>(
    pool: &'a mut Pool,
    case: &Case,
    how: (Kernel, Option<usize>),
    host: &impl Host,
) -> Result<Team<'a>, Fault> {
    let mut team = pool.assign(&case.problem, how.0, how.1).await?;
    let gather: Gather =
        &|input, range, mailbox, at| js::part(mailbox, at as usize, range.len()).copy_from(&case.inputs[input][range]);
    team.load(gather, host).await?;
    Ok(team)
}

/// The GPU that the race began with. A race does not reconnect, so that a loss is always reported.
pub fn connected(lab: &Lab) -> Result<&Rc<Gpu>, Fault> {
    let gone = || Fault::Lost { destroyed: true, message: "it is no longer connected".into() };
    lab.adapter.as_ref().map(|adapter| &adapter.gpu).ok_or_else(gone)
}
