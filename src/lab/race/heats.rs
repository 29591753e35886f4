//! The race itself: both devices in turn, at one size or over a sweep.

use kernels::Op;
use kernels::measure::{Case, sweep};
use leptos::prelude::*;

use super::runner::{Runner, notice};
use super::{SEED, SUSPECT_SIZE, turn};
use crate::js;
use crate::lab::lab;
use crate::lab::pool::hardware_threads;
use crate::lab::results::{Activity, Notice, Point, Run, Side, results};

/// A size above this is first approached through smaller ones, starting with this.
const PROBE_FROM: usize = 128;
/// A probe that takes this many seconds is long enough to predict from.
const PROBE_SECONDS: f64 = 0.05;

/// Starts a race at one size, or a sweep, unless a run is under way.
pub fn start(op: Op, size: Option<usize>) {
    Runner::spawn(Run::Race(op), size.is_none(), async move |runner| {
        let mut race = Race { op, runner, replaces: size.is_none() };
        match size {
            Some(size) => race.one_size(size).await,
            None => race.sweep().await,
        }
    });
}

struct Race<'a> {
    op: Op,
    runner: &'a mut Runner,
    /// The first new result replaces all the earlier points of this operation.
    replaces: bool,
}

impl Race<'_> {
    async fn sweep(&mut self) -> Result<(), Notice> {
        self.runner.enter().await;
        let sizes = sweep::sizes(self.op);
        let mut last: Option<(usize, Vec<f64>)> = None;
        for (index, size) in sizes.into_iter().enumerate() {
            if let Some((last, runs)) = &last {
                if !sweep::has_time(self.op, *last, runs, size, sweep::PLANNED_SECONDS - self.runner.referee.elapsed())
                {
                    return Err(Notice::OutOfTime(*last));
                }
                if sweep::peak_bytes(&self.op.problem(size), hardware_threads()) > sweep::MEMORY_BYTES {
                    return Err(Notice::OutOfMemory(*last));
                }
            }
            self.runner.avoid_fatal(size)?;
            let share = |index: usize| index as f64 / sizes.len() as f64;
            let point = match (self.heat(size, (share(index), share(index + 1))).await, &last) {
                (Err(Notice::Stopped), Some((last, _))) if self.runner.referee.is_overdue() => {
                    Err(Notice::OutOfTime(*last))
                }
                (outcome, _) => outcome,
            }?;
            let gpu = point.gpu.iter().flat_map(|gpu| [&gpu.timing, &gpu.with_copies]);
            last = Some((
                size,
                point.cpu.iter().map(|cpu| &cpu.timing).chain(gpu).map(|timing| timing.median()).collect(),
            ));
            if self.runner.sides.is_empty() {
                break;
            }
        }
        Ok(())
    }

    async fn one_size(&mut self, size: usize) -> Result<(), Notice> {
        let max_len = self.runner.enter().await;
        self.runner.avoid_fatal(size)?;
        let fits_gpu = |size: usize| max_len.is_none_or(|max_len| self.op.problem(size).validate(max_len).is_ok());
        let (memory, threads) = (memory_to_spare(), hardware_threads());
        let fits = |size: usize| fits_gpu(size) && sweep::peak_bytes(&self.op.problem(size), threads) <= memory;
        if !fits(size) {
            let largest = (1..size).collect::<Vec<_>>().partition_point(|&smaller| fits(smaller));
            return Err(Notice::TooLarge { size, largest, memory: fits_gpu(size).then_some(memory) });
        }
        self.runner.announce(Activity::Probing(size), 0.0);
        for side in self.runner.sides.clone() {
            self.probe(side, size).await?;
        }
        self.heat(size, (0.1, 1.0)).await.map(drop)
    }

    /// Works up towards `size`, and refuses it if the speed on the way says that it would take too long.
    async fn probe(&mut self, side: Side, size: usize) -> Result<(), Notice> {
        let mut smaller = PROBE_FROM;
        while 2 * smaller <= size {
            let seconds = match turn::time_once(side, self.op.problem(smaller), &self.runner.referee).await {
                Ok(seconds) => seconds,
                Err(fault) => return self.runner.retire(side, smaller, smaller >= SUSPECT_SIZE, fault),
            };
            let predicted = sweep::predict(self.op, (smaller, seconds), size);
            if predicted <= sweep::LONGEST_RUN_SECONDS {
                break;
            }
            if seconds >= PROBE_SECONDS {
                let largest = sweep::largest_in_time(self.op, (smaller, seconds));
                return Err(Notice::TooSlow { side, size, seconds: predicted, largest });
            }
            smaller *= 2;
        }
        Ok(())
    }

    /// Measures each device at one size, publishing each result as it comes. `span` is this
    /// size's part of the progress bar.
    async fn heat(&mut self, size: usize, span: (f64, f64)) -> Result<Point, Notice> {
        let mut point = Point::default();
        let Some(&first) = self.runner.sides.first() else { return Ok(point) };
        let lab = lab();
        let mut lab = lab.lock().await;
        let mut case = Case::new(self.op.problem(size), SEED, &self.runner.referee)
            .await
            .map_err(|fault| notice(first, size, fault))?;
        for side in self.runner.sides.clone() {
            let done = if side == first { span.0 } else { (span.0 + span.1) / 2.0 };
            let outcome = match side {
                Side::Cpu => {
                    self.runner.announce(Activity::Timing(side, size), done);
                    turn::cpu(&mut lab, &mut case, &self.runner.referee).await.map(|cpu| point.cpu = Some(cpu))
                }
                Side::Gpu => {
                    self.runner.announce(Activity::ChoosingKernel, done);
                    let chosen = || self.runner.announce(Activity::Timing(side, size), done);
                    turn::gpu(&lab, &mut case, &chosen, &self.runner.referee).await.map(|gpu| point.gpu = Some(gpu))
                }
            };
            match outcome {
                Ok(()) => self.publish(size, &point),
                Err(fault) => self.runner.retire(side, size, size >= SUSPECT_SIZE, fault)?,
            }
        }
        Ok(point)
    }

    fn publish(&mut self, size: usize, point: &Point) {
        results().points.update(|points| {
            if std::mem::take(&mut self.replaces) {
                points.retain(|&(op, _), _| op != self.op);
            }
            // When one size is run again, each device's result stays until its new one is finished.
            let stored = points.entry((self.op, size)).or_default();
            *stored =
                Point { cpu: point.cpu.clone().or(stored.cpu.take()), gpu: point.gpu.clone().or(stored.gpu.take()) };
        });
    }
}

/// The bytes that one size may take. A phone ends a tab, with no message, at about 1.5 GB.
fn memory_to_spare() -> f64 {
    let gigabytes = js::get(&window().navigator(), "deviceMemory").as_f64().unwrap_or(4.0);
    gigabytes * 1e9 / 4.0
}
