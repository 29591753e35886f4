//! Measures both devices' roofs, and then places matmul and attention under them.

use gloo_timers::future::TimeoutFuture;
use kernels::gpu::GpuRig;
use kernels::measure::Case;
use kernels::probe::{MOST_BLOCKS, Reading, Survey, survey};
use kernels::{Fault, Op};
use leptos::prelude::*;

use super::runner::{Runner, notice};
use super::turn::{self, PAINT_MILLISECONDS, connected};
use super::{SEED, SUSPECT_SIZE};
use crate::lab::results::{Activity, Notice, Roofed, Run, Side, results};
use crate::lab::rig::CpuRig;
use crate::lab::{Lab, lab};

/// The operations that are placed, by growing intensity.
pub const PLACED: [(Op, usize); 5] =
    [(Op::Matmul, 32), (Op::Matmul, 128), (Op::Attention, 168), (Op::Matmul, 512), (Op::Matmul, 1024)];
/// From this size on, one is left out if, at the best rate of those before it, a run would take longer than so many seconds.
const OPTIONAL: (usize, f64) = (512, 0.4);

/// Surveys both devices and, if it is to `place` them, goes on to the operations.
pub fn start(place: bool) {
    Runner::spawn(Run::Roofs, false, async move |runner| {
        runner.enter().await;
        let lab = lab();
        let mut lab = lab.lock().await;
        let each = if place { 0.25 } else { 0.5 };
        for side in runner.sides.clone() {
            let advance = |done: f64| runner.announce(Activity::Surveying(side), each * (f64::from(side as u8) + done));
            advance(0.0);
            TimeoutFuture::new(PAINT_MILLISECONDS).await;
            match surveyed(&mut lab, side, &advance, runner).await {
                Ok(survey) => {
                    results().roofs.write()[side as usize] = Some(Roofed { survey, placed: Default::default() });
                }
                Err(fault @ (Fault::Stopped | Fault::Lost { .. })) => return Err(notice(side, 0, fault)),
                Err(fault) => runner.drop_out(side, Notice::NoRoof(side, fault)),
            }
        }
        for (index, (op, size)) in PLACED.into_iter().enumerate().filter(|_| place) {
            runner.avoid_fatal(size)?;
            for side in runner.sides.clone() {
                runner.announce(Activity::Timing(side, size), 0.5 + 0.1 * index as f64 + 0.05 * f64::from(side as u8));
                if let Err(fault) = place_one(&mut lab, side, op, size, runner).await {
                    runner.retire(side, size, size >= SUSPECT_SIZE, fault)?;
                }
            }
        }
        Ok(())
    });
}

async fn surveyed(lab: &mut Lab, side: Side, advance: &dyn Fn(f64), runner: &Runner) -> Result<Survey, Fault> {
    if side == Side::Gpu {
        return survey(&mut GpuRig::new(connected(lab)?, MOST_BLOCKS)?, MOST_BLOCKS, advance, &runner.referee).await;
    }
    let found = survey(&mut CpuRig::new(&mut lab.pool).await?, MOST_BLOCKS, advance, &runner.referee).await;
    results().machine.write().workers_blocked = lab.pool.is_on_page();
    // The GPU needs as much memory again.
    lab.pool.release();
    found
}

async fn place_one(lab: &mut Lab, side: Side, op: Op, size: usize, runner: &Runner) -> Result<(), Fault> {
    let (problem, roofs) = (op.problem(size), results().roofs);
    let best = |roofed: &Roofed| roofed.placed.values().map(Reading::rate).reduce(f64::max);
    if roofs.read_untracked()[side as usize]
        .as_ref()
        .and_then(best)
        .is_some_and(|rate| size >= OPTIONAL.0 && problem.flop() / rate > OPTIONAL.1)
    {
        return Ok(());
    }
    let case = &mut Case::new(problem, SEED, &runner.referee).await?;
    let seconds = turn::seconds(lab, side, case, &runner.referee).await?;
    if let Some(roofed) = &mut roofs.write()[side as usize] {
        roofed.placed.insert((op, size), Reading { flop: problem.flop(), bytes: problem.bytes(), seconds });
    }
    Ok(())
}
