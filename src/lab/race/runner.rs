//! What every run does: it takes the lab's one turn, finds the devices, and reports as it goes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use kernels::Fault;
use leptos::prelude::*;

use super::referee::Referee;
use crate::lab::lab;
use crate::lab::pool::hardware_threads;
use crate::lab::results::{Activity, Notice, Progress, Run, Side, results};

thread_local! {
    /// For each run, the smallest size that has lost the device.
    static FATAL_SIZES: RefCell<BTreeMap<Run, usize>> = RefCell::default();
}

pub struct Runner {
    run: Run,
    pub referee: Referee,
    /// The devices that are still in the run.
    pub sides: Vec<Side>,
}

impl Runner {
    /// Starts `work`, unless a run is under way. A `limited` run has the deadline of a sweep.
    pub fn spawn(run: Run, limited: bool, work: impl AsyncFnOnce(&mut Self) -> Result<(), Notice> + 'static) {
        let results = results();
        if results.progress.read_untracked().is_some() {
            return;
        }
        results.notices.set(Vec::new());
        let mut runner = Self { run, referee: Referee::new(limited), sides: Vec::new() };
        runner.announce(Activity::Starting, 0.0);
        wasm_bindgen_futures::spawn_local(async move {
            let outcome = work(&mut runner).await;
            if runner.referee.was_hidden() {
                runner.notify(Notice::TabWasHidden);
            }
            if let Err(notice) = outcome {
                runner.notify(notice);
            }
            // A script may have the lab by now, and then its workers are in use.
            if let Some(mut lab) = lab().try_lock() {
                lab.pool.release();
            }
            results.progress.set(None);
        });
    }

    /// Finds out which devices can race, and returns the GPU's longest array if it is one of them.
    pub async fn enter(&mut self) -> Option<usize> {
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

    /// Takes a failed device out of the run. The other goes on, unless the fault ends the run.
    /// A `suspect` size is large enough to have caused the loss of a device.
    pub fn retire(&mut self, side: Side, size: usize, suspect: bool, fault: Fault) -> Result<(), Notice> {
        if matches!(fault, Fault::Lost { destroyed: false, .. }) && suspect {
            FATAL_SIZES.with_borrow_mut(|sizes| sizes.insert(self.run.clone(), size));
        }
        if matches!(fault, Fault::Stopped | Fault::Lost { .. }) {
            return Err(notice(side, size, fault));
        }
        self.drop_out(side, notice(side, size, fault));
        Ok(())
    }

    /// Goes on without a device, and says why.
    pub fn drop_out(&mut self, side: Side, notice: Notice) {
        self.sides.retain(|&other| other != side);
        self.notify(notice);
    }

    pub fn avoid_fatal(&self, size: usize) -> Result<(), Notice> {
        match FATAL_SIZES.with_borrow(|sizes| sizes.get(&self.run).copied()) {
            Some(fatal) if size >= fatal => Err(Notice::LostBefore(fatal)),
            _ => Ok(()),
        }
    }

    pub fn announce(&self, activity: Activity, done: f64) {
        let done = done.max(self.referee.share_of_time_used());
        results().progress.set(Some(Progress { run: self.run.clone(), activity, done, paused: false }));
    }

    pub fn notify(&self, notice: Notice) {
        results().notices.write().push((self.run.clone(), notice));
    }
}

pub fn notice(side: Side, size: usize, fault: Fault) -> Notice {
    if fault == Fault::Stopped { Notice::Stopped } else { Notice::Failed(side, size, fault) }
}
