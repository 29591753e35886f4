//! Runs one product up the ladder's rungs, and the reader's own kernel beside them.

use kernels::Fault;
use kernels::ladder::{Engine, FIRST_GPU_RUNG, RUNGS, SIZES};
use kernels::measure::Precision;
use leptos::prelude::*;

use super::SUSPECT_SIZE;
use super::ascent::Ascent;
use super::runner::{Runner, notice};
use super::turn::connected;
use crate::lab::lab;
use crate::lab::results::{Activity, Attempt, Climb, Notice, Run, Side, results};

/// Left to itself, the ladder takes the largest size up to this at which a naive run takes at most so many seconds.
const USUAL: (usize, f64) = (1024, 0.5);

pub fn side_of(rung: usize) -> Side {
    if rung < FIRST_GPU_RUNG { Side::Cpu } else { Side::Gpu }
}

/// Climbs every rung, at `size` or at one that suits the machine.
pub fn start(size: Option<usize>) {
    Runner::spawn(Run::Ladder, false, async move |runner| {
        runner.enter().await;
        let size = match size {
            Some(size) => runner.avoid_fatal(size).map(|()| size)?,
            None => choose_size(runner).await?,
        };
        results().climb.set(Some(Climb { size, sides: runner.sides.clone(), ..Climb::default() }));
        climb(runner, 0, size).await
    });
}

/// Compiles, checks and times `source`, and then the GPU's rungs that there is not yet a score for.
pub fn start_own(source: String) {
    Runner::spawn(Run::Own, false, async move |runner| {
        if runner.enter().await.is_none() {
            return Ok(());
        }
        results().attempt.set(None);
        // A fault shows at once, before anything else is measured.
        if attempt(runner, &source, None).await? {
            let known = results().climb.read_untracked().as_ref().map(|climb| climb.size);
            let size = if let Some(size) = known { size } else { choose_size(runner).await? };
            results().climb.write().get_or_insert(Climb { size, ..Climb::default() }).sides.push(Side::Gpu);
            if attempt(runner, &source, Some(size)).await? {
                climb(runner, FIRST_GPU_RUNG, size).await?;
            }
        }
        Ok(())
    });
}

/// Times the reader's kernel on the way to `goal` or, with none, only checks it. It says whether that went well.
async fn attempt(runner: &mut Runner, source: &str, goal: Option<usize>) -> Result<bool, Notice> {
    runner.announce(Activity::Trying, if goal.is_some() { 0.3 } else { 0.0 });
    let ascent = Ascent::new(Engine::Shader, source, &runner.referee);
    let outcome = match goal {
        Some(goal) => ascent.climb(goal).await,
        None => match ascent.vet().await {
            Ok(()) => return Ok(true),
            Err(fault) => Err(fault),
        },
    };
    let (size, passed) = (ascent.size.get(), outcome.is_ok());
    if let Err(fault @ (Fault::Hung(_) | Fault::Stopped)) = &outcome {
        // It may still be running. The next run connects afresh.
        lab().lock().await.adapter.take().inspect(|adapter| adapter.gpu.device().destroy());
        if *fault == Fault::Stopped {
            return Err(Notice::Stopped);
        }
    }
    results().attempt.set(Some(Attempt { source: source.into(), size, outcome }));
    Ok(passed)
}

async fn choose_size(runner: &mut Runner) -> Result<usize, Notice> {
    let mut goal =
        SIZES.into_iter().rfind(|&size| size <= USUAL.0 && runner.avoid_fatal(size).is_ok()).unwrap_or(SIZES[0]);
    for side in runner.sides.clone().into_iter().rev() {
        let naive = &RUNGS[if side == Side::Cpu { 0 } else { FIRST_GPU_RUNG }];
        let ascent = Ascent::new(naive.engine, naive.source, &runner.referee);
        match ascent.reach(goal, USUAL.1).await {
            Ok(size) => goal = size,
            Err(fault) => {
                let size = ascent.size.get();
                runner.retire(side, size, size >= SUSPECT_SIZE, fault)?
            }
        }
    }
    Ok(goal)
}

/// Scores the rungs from `first` on that have no score yet. One that fails does not hold up the next.
async fn climb(runner: &mut Runner, first: usize, size: usize) -> Result<(), Notice> {
    let lacks_f16 = connected(&*lab().lock().await).is_ok_and(|gpu| !gpu.has_f16());
    let record = |change: &dyn Fn(&mut Climb)| results().climb.write().iter_mut().for_each(change);
    record(&|climb| climb.lacks_f16 = lacks_f16);
    for (index, rung) in RUNGS.iter().enumerate().skip(first) {
        let (side, scored) = (side_of(index), |climb: &Climb| climb.scores.contains_key(&index));
        let impossible = !runner.sides.contains(&side) || lacks_f16 && Precision::of(rung.source) == Precision::Half;
        if impossible || results().climb.read_untracked().iter().any(scored) {
            continue;
        }
        runner.announce(Activity::Climbing(index), (index + 1) as f64 / (RUNGS.len() + 1) as f64);
        let ascent = Ascent::new(rung.engine, rung.source, &runner.referee);
        let (outcome, reached, workers) = (ascent.climb(size).await, ascent.size.get(), ascent.workers.get());
        match &outcome {
            Err(fault @ Fault::Hung(_)) => return Err(notice(side, reached, fault.clone())),
            Err(fault @ (Fault::Stopped | Fault::Lost { .. })) => {
                return runner.retire(side, reached, reached >= SUSPECT_SIZE, fault.clone());
            }
            Ok(score) if score.precision == Precision::Single => results().witness(side, score.rate()),
            _ => (),
        }
        record(&|climb| {
            climb.workers = climb.workers.max(workers);
            climb.scores.insert(index, outcome.clone());
        });
    }
    Ok(())
}
