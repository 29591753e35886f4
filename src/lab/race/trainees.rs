//! One lesson on both devices, which outlasts a run so that it can go on, and can write at another temperature.

use content::{Trace, Trained};
use futures::future::try_join_all;
use kernels::{Fault, Host};
use leptos::prelude::*;
use train::cpu::{Crew, Division};
use train::gpu::Resident;
use train::{Lesson, Split, Trainer};

use super::referee::Referee;
use super::turn::connected;
use crate::lab::core::Core;
use crate::lab::pool::hardware_threads;
use crate::lab::results::{Learned, Notice, Side, results};
use crate::lab::{Lab, replica};

/// A turn ends after this many seconds.
const TURN_SECONDS: f64 = 0.5;
/// A device trains this many times as long as its last sample took, before it writes another.
const SAMPLE_SPACING: f64 = 5.0;
/// The lessons whose curves are kept.
const KEPT_LESSONS: usize = 16;
/// In so many first steps, the devices' losses must agree to this share. Later, rounding could part them.
const CHECKED: (u32, f64) = (3, 0.01);
/// The passages of a sample that are shown.
const SHOWN_PASSAGES: usize = 2;

enum Device {
    Cpu(Crew<Core>),
    Gpu(Resident),
}

impl Trainer for Device {
    async fn advance(&mut self, most: usize, host: &impl Host) -> Result<Vec<f64>, Fault> {
        match self {
            Self::Cpu(crew) => crew.advance(most, host).await,
            Self::Gpu(resident) => resident.advance(most, host).await,
        }
    }

    async fn sample(&mut self, temperature: f32, host: &impl Host) -> Result<Vec<String>, Fault> {
        match self {
            Self::Cpu(crew) => crew.sample(temperature, host).await,
            Self::Gpu(resident) => resident.sample(temperature, host).await,
        }
    }

    fn split(&self) -> Split {
        match self {
            Self::Cpu(crew) => crew.split(),
            Self::Gpu(resident) => resident.split(),
        }
    }
}

#[derive(Default)]
struct Trainee {
    /// It is started at its first turn, and dropped when it fails.
    device: Option<Device>,
    /// It diverged or was wrong, and would be again.
    is_spent: bool,
    trace: Trace,
    /// The step of its samples, and its own time at which the next is due.
    sampled: (u32, f64),
}

pub struct Trainees {
    pub lesson: Lesson,
    flop: f64,
    sides: [Trainee; 2],
}

impl Trainees {
    pub fn new(lesson: Lesson) -> Self {
        Self { lesson, flop: 0.0, sides: Default::default() }
    }

    /// The step that a side would go on from, and its own seconds so far.
    pub fn standing(&self, side: Side) -> Option<(usize, f64)> {
        let Trainee { device, is_spent, trace, .. } = &self.sides[side as usize];
        let reached = if device.is_some() { trace.last() } else { Default::default() };
        (!is_spent).then_some((reached.0 as usize, reached.1))
    }

    pub fn has_started(&self, side: Side) -> bool {
        self.sides[side as usize].device.is_some()
    }

    /// Puts the untrained model on a side. Whatever it had learned before it failed is replaced.
    pub async fn start(&mut self, side: Side, lab: &mut Lab, referee: &Referee) -> Result<(), Fault> {
        let lesson = self.lesson.clone();
        let (flop, count, device) = if side == Side::Gpu {
            let resident = Resident::new(connected(lab)?.clone(), lesson, referee).await?;
            (resident.flop, resident.launches(), Device::Gpu(resident))
        } else {
            let divide = |threads: usize| Division::new(lesson.model(), lesson.recipe.batch, threads);
            let mut cores = lab.pool.recruit(divide(hardware_threads()).workers).await?;
            let division = divide(cores.len());
            cores.truncate(division.workers);
            results().machine.write().workers_blocked = cores.iter().any(Core::is_on_page);
            try_join_all(cores.iter().enumerate().map(|(worker, core)| replica::enlist(core, division, worker)))
                .await?;
            let crew = Crew::new(lesson, division, cores);
            (crew.flop, division.workers, Device::Cpu(crew))
        };
        self.flop = flop;
        self.sides[side as usize] =
            Trainee { device: Some(device), trace: Trace { count, ..Trace::default() }, ..Trainee::default() };
        Ok(())
    }

    /// One turn, towards step `goal`. Early turns are few steps long, so that a fast device is seen to learn.
    pub async fn turn(&mut self, side: Side, goal: usize, referee: &Referee) -> Result<Option<Notice>, Fault> {
        let Trainee { device: Some(device), trace, is_spent, .. } = &mut self.sides[side as usize] else {
            return Ok(None);
        };
        let done = |trace: &Trace| trace.last().0 as usize;
        let (goal, ends) = (goal.min(done(trace) + (done(trace) / 2).max(5)), referee.elapsed() + TURN_SECONDS);
        while done(trace) < goal && referee.elapsed() < ends {
            referee.checkpoint().await?;
            let started = referee.elapsed();
            let losses = device.advance(goal - done(trace), referee).await?;
            let each = (referee.elapsed() - started).max(referee.tick() / 2.0) / losses.len() as f64;
            trace.split = device.split();
            for loss in losses {
                if self.lesson.has_diverged(loss) {
                    *is_spent = true;
                    let step = done(trace) + 1;
                    // Where the CPU got through one of the first steps, the learning rate is not to blame.
                    let sound = self.sides[0].trace.loss_at(step as u32).filter(|_| step as u32 <= CHECKED.0);
                    let wrong = sound.map(|cpu| Notice::Disagreed(step as u32, cpu));
                    return Ok(Some(wrong.unwrap_or(Notice::Diverged(side, step))));
                }
                trace.push(each, loss);
            }
        }
        Ok(self.disagreement())
    }

    /// Ends the GPU's part, and forgets it, if its first losses are not the CPU's.
    fn disagreement(&mut self) -> Option<Notice> {
        let [cpu, gpu] = &mut self.sides;
        let losses = |step: u32| Some((step, [cpu.trace.loss_at(step)?, gpu.trace.loss_at(step)?]));
        let (step, losses) =
            (1..=CHECKED.0).filter_map(losses).find(|(_, [cpu, gpu])| (cpu - gpu).abs() > CHECKED.1 * cpu.max(1.0))?;
        *gpu = Trainee { is_spent: true, ..Trainee::default() };
        Some(Notice::Disagreed(step, losses[0]))
    }

    /// Has a side write at `temperature`, unless it has at this step. While it is `busy`, it writes only now and then.
    pub async fn sample(&mut self, side: Side, temperature: f64, busy: bool, host: &impl Host) -> Result<(), Fault> {
        let Trainee { device: Some(device), is_spent: false, trace, sampled } = &mut self.sides[side as usize] else {
            return Ok(());
        };
        let (reached, started) = (trace.last(), host.now());
        let has_one = trace.samples.iter().any(|sample| sample.0 == temperature);
        if has_one && (sampled.0 == reached.0 || busy && reached.1 < sampled.1) {
            return Ok(());
        }
        let passages = device.sample(temperature as f32, host).await?;
        trace.samples.retain(|_| sampled.0 == reached.0);
        trace.samples.push((temperature, passages[..SHOWN_PASSAGES].join(" … ")));
        *sampled = (reached.0, reached.1 + SAMPLE_SPACING * (host.now() - started));
        Ok(())
    }

    /// Drops a side's device. Its curve stays until it starts again.
    pub fn fail(&mut self, side: Side) {
        self.sides[side as usize].device = None;
    }

    /// Writes what has been learned to the results. Only the latest lesson can go on.
    pub fn publish(&self) {
        let [cpu, gpu] =
            self.sides.each_ref().map(|side| Some(side.trace.clone()).filter(|trace| !trace.points.is_empty()));
        let recipe = self.lesson.recipe;
        let run = Trained {
            size: recipe.size.name().into(),
            batch: recipe.batch,
            rounded: recipe.rounded,
            flop: self.flop,
            cpu,
            gpu,
        };
        let machine = results().machine.get_untracked();
        let exists = [machine.instructions.is_some(), machine.adapter.is_some_and(|adapter| adapter.is_ok())];
        let resumes = Side::BOTH.map(|side| Some(self.standing(side)?.0).filter(|_| exists[side as usize]));
        results().learned.update(|all| {
            all.iter_mut().for_each(|learned| learned.resumes = [None; 2]);
            if run.traces() != [None; 2] {
                all.retain(|learned| learned.lesson != self.lesson);
                all.drain(..all.len().saturating_sub(KEPT_LESSONS - 1));
                all.push(Learned { lesson: self.lesson.clone(), run, resumes });
            }
        });
    }
}
