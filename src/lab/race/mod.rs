//! Runs the race: both devices in turn, at one size or over a sweep.

mod referee;
mod turn;

use std::cell::Cell;

use kernels::measure::{Case, sweep};
use kernels::{Fault, Op};
use leptos::prelude::*;

use super::lab;
use super::pool::hardware_threads;
use super::results::{Activity, Notice, Point, Progress, Side, results};
use crate::js;
use referee::Referee;

/// Every run measures the same numbers.
const SEED: u64 = 2012;
/// A size above this is first approached through smaller ones, starting with this.
const PROBE_FROM: usize = 128;
/// A probe that takes this many seconds is long enough to predict from.
const PROBE_SECONDS: f64 = 0.05;
/// A device that is lost at a smaller size than this was not lost because of the size.
const SUSPECT_SIZE: usize = 768;

thread_local! {
    /// For each operation, the smallest size that has lost the device.
    static FATAL_SIZES: [Cell<usize>; 2] = const { [Cell::new(usize::MAX), Cell::new(usize::MAX)] };
}

/// Starts a race at one size, or a sweep, unless one is under way.
pub fn start(op: Op, size: Option<usize>) {
    let results = results();
    if results.progress.read_untracked().is_some() {
        return;
    }
    results.notices.set(Vec::new());
    results.progress.set(Some(Progress { op, activity: Activity::Starting, done: 0.0, paused: false }));
    let mut race = Race { op, referee: Referee::new(size.is_none()), sides: Vec::new(), replaces: size.is_none() };
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = match size {
            Some(size) => race.one_size(size).await,
            None => race.sweep().await,
        };
        if race.referee.was_hidden() {
            race.notify(Notice::TabWasHidden);
        }
        if let Err(notice) = outcome {
            race.notify(notice);
        }
        // A script may have the lab by now, and then its workers are in use.
        if let Some(mut lab) = lab().try_lock() {
            lab.pool.release();
        }
        results.progress.set(None);
    });
}

/// Ends the race that is under way, at its next checkpoint.
pub fn stop() {
    referee::stop();
}

struct Race {
    op: Op,
    referee: Referee,
    /// The devices that are still in the race.
    sides: Vec<Side>,
    /// The first new result replaces all the earlier points of this operation.
    replaces: bool,
}

impl Race {
    async fn sweep(&mut self) -> Result<(), Notice> {
        self.enter().await;
        let sizes = sweep::sizes(self.op);
        let mut last: Option<(usize, Vec<f64>)> = None;
        for (index, size) in sizes.into_iter().enumerate() {
            if let Some((last, runs)) = &last {
                if !sweep::has_time(self.op, *last, runs, size, sweep::PLANNED_SECONDS - self.referee.elapsed()) {
                    return Err(Notice::OutOfTime(*last));
                }
                if sweep::peak_bytes(&self.op.problem(size), hardware_threads()) > sweep::MEMORY_BYTES {
                    return Err(Notice::OutOfMemory(*last));
                }
            }
            self.avoid_fatal(size)?;
            let share = |index: usize| index as f64 / sizes.len() as f64;
            let point = match (self.heat(size, (share(index), share(index + 1))).await, &last) {
                (Err(Notice::Stopped), Some((last, _))) if self.referee.is_overdue() => Err(Notice::OutOfTime(*last)),
                (outcome, _) => outcome,
            }?;
            let gpu = point.gpu.iter().flat_map(|gpu| [&gpu.timing, &gpu.with_copies]);
            last = Some((
                size,
                point.cpu.iter().map(|cpu| &cpu.timing).chain(gpu).map(|timing| timing.median()).collect(),
            ));
            if self.sides.is_empty() {
                break;
            }
        }
        Ok(())
    }

    async fn one_size(&mut self, size: usize) -> Result<(), Notice> {
        let max_len = self.enter().await;
        self.avoid_fatal(size)?;
        let fits_gpu = |size: usize| max_len.is_none_or(|max_len| self.op.problem(size).validate(max_len).is_ok());
        let (memory, threads) = (memory_to_spare(), hardware_threads());
        let fits = |size: usize| fits_gpu(size) && sweep::peak_bytes(&self.op.problem(size), threads) <= memory;
        if !fits(size) {
            let largest = (1..size).collect::<Vec<_>>().partition_point(|&smaller| fits(smaller));
            return Err(Notice::TooLarge { size, largest, memory: fits_gpu(size).then_some(memory) });
        }
        self.announce(Activity::Probing(size), 0.0);
        for side in self.sides.clone() {
            self.probe(side, size).await?;
        }
        self.heat(size, (0.1, 1.0)).await.map(drop)
    }

    /// Finds out which devices can race, and returns the GPU's longest array if it is one of them.
    async fn enter(&mut self) -> Option<usize> {
        let lab = lab();
        let mut lab = lab.lock().await;
        let instructions = lab.pool.instructions().await.ok();
        let adapter = lab.adapter().await;
        if instructions.is_none() {
            self.notify(Notice::NoSimd);
        }
        self.sides = instructions.map(|_| Side::Cpu).into_iter().chain(adapter.is_ok().then_some(Side::Gpu)).collect();
        results().machine.update(|machine| {
            (machine.threads, machine.instructions) = (hardware_threads(), instructions);
            machine.adapter = Some(adapter.clone().map(|adapter| adapter.info.clone()));
        });
        adapter.ok().map(|adapter| adapter.gpu.max_len())
    }

    /// Works up towards `size`, and refuses it if the speed on the way says that it would take too long.
    async fn probe(&mut self, side: Side, size: usize) -> Result<(), Notice> {
        let mut smaller = PROBE_FROM;
        while 2 * smaller <= size {
            let seconds = match turn::time_once(side, self.op.problem(smaller), &self.referee).await {
                Ok(seconds) => seconds,
                Err(fault) => return self.retire(side, smaller, fault),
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
        let Some(&first) = self.sides.first() else { return Ok(point) };
        let lab = lab();
        let mut lab = lab.lock().await;
        let mut case =
            Case::new(self.op.problem(size), SEED, &self.referee).await.map_err(|fault| notice(first, size, fault))?;
        for side in self.sides.clone() {
            let done = if side == first { span.0 } else { (span.0 + span.1) / 2.0 };
            let outcome = match side {
                Side::Cpu => {
                    self.announce(Activity::Timing(side, size), done);
                    turn::cpu(&mut lab, &mut case, &self.referee).await.map(|cpu| point.cpu = Some(cpu))
                }
                Side::Gpu => {
                    self.announce(Activity::ChoosingKernel, done);
                    let chosen = || self.announce(Activity::Timing(side, size), done);
                    turn::gpu(&lab, &mut case, &chosen, &self.referee).await.map(|gpu| point.gpu = Some(gpu))
                }
            };
            match outcome {
                Ok(()) => self.publish(size, &point),
                Err(fault) => self.retire(side, size, fault)?,
            }
        }
        Ok(point)
    }

    /// Takes a failed device out of the race. The other goes on, unless the fault ends the run.
    fn retire(&mut self, side: Side, size: usize, fault: Fault) -> Result<(), Notice> {
        if matches!(fault, Fault::Lost { destroyed: false, .. }) && size >= SUSPECT_SIZE {
            FATAL_SIZES.with(|sizes| sizes[self.op as usize].set(size));
        }
        if matches!(fault, Fault::Stopped | Fault::Lost { .. }) {
            return Err(notice(side, size, fault));
        }
        self.sides.retain(|&other| other != side);
        self.notify(notice(side, size, fault));
        Ok(())
    }

    fn avoid_fatal(&self, size: usize) -> Result<(), Notice> {
        let fatal = FATAL_SIZES.with(|sizes| sizes[self.op as usize].get());
        if size >= fatal { Err(Notice::LostBefore(fatal)) } else { Ok(()) }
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

    fn announce(&self, activity: Activity, done: f64) {
        let done = done.max(self.referee.share_of_time_used());
        results().progress.set(Some(Progress { op: self.op, activity, done, paused: false }));
    }

    fn notify(&self, notice: Notice) {
        results().notices.write().push((self.op, notice));
    }
}

/// The bytes that one size may take. A phone ends a tab, with no message, at about 1.5 GB.
fn memory_to_spare() -> f64 {
    let gigabytes = js::get(&window().navigator(), "deviceMemory").as_f64().unwrap_or(4.0);
    gigabytes * 1e9 / 4.0
}

fn notice(side: Side, size: usize, fault: Fault) -> Notice {
    if fault == Fault::Stopped { Notice::Stopped } else { Notice::Failed(side, size, fault) }
}
